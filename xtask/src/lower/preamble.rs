//! A preamble followed by its main shader computes what the original did, bit for bit.

use super::corpus::{Shader, check_each, write};
use anyhow::{Result, ensure};
use nirvana_interp::{Binding, Buffer, Interpreter, Launch, Outputs, Resources};
use nirvana_ir::{Modes, Module, Op, Scalar, Type, Value, verify};
use nirvana_passes::lower::{PreambleSlot, preamble};
use nirvana_passes::{Context, Options, optimize};
use std::hash::{DefaultHasher, Hash, Hasher};

pub struct Split {
    pub before: usize,
    pub preamble: Module,
    pub main: Module,
    block: Binding,
    pub size: u32,
}

fn instruction_count(module: &Module) -> usize {
    module.cfg().blocks().iter().map(|&block| module.insts(block).count()).sum()
}

/// How many products and inverses take only matrices at fixed places of uniform memory.
fn uniform_matrix_work(module: &Module) -> usize {
    let is_uniform = |&matrix: &Value| {
        let is_constant = |&index: &Value| module.as_const(index).is_some();
        module.op(matrix) == Op::Load && {
            let pointer = module.arg(matrix, 0);
            (Modes::UNIFORM | Modes::PUSH_CONSTANT).contains(module.modes_behind(pointer))
                && module.args(pointer).iter().skip(1).all(is_constant)
        }
    };
    let is_counted = |&inst: &Value| {
        matches!(module.op(inst), Op::MatrixTimesMatrix | Op::Inverse)
            && module.args(inst).iter().all(is_uniform)
    };
    module.cfg().blocks().iter().flat_map(|&block| module.insts(block)).filter(is_counted).count()
}

pub fn split(mut main: Module, exact_float: bool) -> Result<Split> {
    let mut cx = Context::new(Options { exact_float, ..Options::default() });
    let slot = PreambleSlot::free_in(&main);
    optimize(&mut main, &mut cx)?;
    let before = instruction_count(&main);
    let mut made = preamble(&mut main, &mut cx, slot)?;
    ensure!(made.size <= slot.budget, "the block is over its budget");
    if made.size > 0 {
        optimize(&mut main, &mut cx)?;
    }
    optimize(&mut made.module, &mut cx)?;
    let block = Binding::new(slot.set, slot.binding);
    Ok(Split { before, preamble: made.module, main, block, size: made.size })
}

/// A moderate number that depends only on the seed and on where it goes.
fn made_up(seed: u64, place: impl Hash, ty: Type) -> u64 {
    let mut hasher = DefaultHasher::new();
    (seed, place).hash(&mut hasher);
    let bits = hasher.finish();
    match ty {
        _ if ty.is_float() => {
            Scalar::from_f64((bits % 4096) as f64 / 1024.0 - 1.5, ty.bits()).bits()
        }
        _ => bits % (2 + seed),
    }
}

fn run(
    module: &Module,
    seed: u64,
    resources: &mut Resources,
) -> nirvana_interp::Result<Vec<Outputs>> {
    let inputs = |invocation, slot, ty| {
        matches!(slot, nirvana_interp::Slot::Location { .. })
            .then(|| made_up(seed, (invocation, slot), ty))
    };
    let options = nirvana_interp::Options { step_limit: 2_000_000, ..Default::default() };
    nirvana_interp::run(
        module,
        &options,
        &Launch { inputs: &inputs, ..Launch::default() },
        resources,
    )
}

/// Returns whether the original ran without undefined behaviour.
fn compare(original: &Module, split: &Split, seed: u64) -> Result<bool> {
    let contents = |binding: Option<Binding>, offset, ty| {
        made_up(seed, (binding.map(|at| (at.set, at.binding, at.element)), offset), ty)
    };
    let mut old = Resources::default();
    let Ok(interpreter) = Interpreter::new(original, &Default::default()) else { return Ok(false) };
    let is_complete = interpreter.complete(0, &mut old, Some(&contents)).is_ok();
    let mut new = old.clone();
    let Some(expected) = run(original, seed, &mut old).ok().filter(|_| is_complete) else {
        return Ok(false);
    };
    new.buffers.insert(split.block, Buffer::from(vec![0; split.size as usize]));
    run(&split.preamble, seed, &mut new)?;
    let found = run(&split.main, seed, &mut new)?;
    for (expected, found) in expected.iter().zip(&found) {
        ensure!(expected.discarded == found.discarded, "only one is discarded");
        ensure!(
            expected.first_difference(found).is_none(),
            "{:?} differs",
            expected.first_difference(found)
        );
    }
    for (binding, buffer) in &old.buffers {
        ensure!(
            buffer.first_difference(&new.buffers[binding]).is_none(),
            "buffer {binding} differs"
        );
    }
    for (binding, image) in &old.images {
        ensure!(
            image.data.first_difference(&new.images[binding].data).is_none(),
            "image {binding} differs"
        );
    }
    Ok(true)
}

#[derive(Default)]
struct Tally {
    shaders: usize,
    gaining: usize,
    before: usize,
    after: usize,
    bytes: u32,
    /// Products and inverses of matrices in preambles.
    matrices: usize,
    /// Those of uniform matrices that are still in main shaders.
    matrices_left: usize,
    interpreted: usize,
}

pub fn check(shaders: &[Shader]) -> Result<()> {
    let (scratch, mut tallies) = (tempfile::tempdir()?, <[Tally; 2]>::default());
    let outcome = check_each(shaders, |shader| {
        let (original, tally) =
            (shader.read()?, &mut tallies[usize::from(!shader.name.starts_with("real/"))]);
        let usual = split(original.clone(), false)?;
        tally.shaders += 1;
        let left = uniform_matrix_work(&usual.main);
        tally.matrices_left += left;
        if left > 0 {
            println!(
                "{}: {left} matrix operations stay, beside a block of {} bytes",
                shader.name, usual.size
            );
        }
        if usual.size == 0 {
            return Ok(());
        }
        tally.gaining += 1;
        tally.before += usual.before;
        tally.after += instruction_count(&usual.main);
        tally.bytes += usual.size;
        tally.matrices += uniform_matrix_work(&usual.preamble);
        for (name, module) in [("preamble.spv", usual.preamble), ("main.spv", usual.main)] {
            verify(&module)?;
            shader.validate(&write(module)?, &scratch.path().join(name))?;
        }
        let exact = split(original.clone(), true)?;
        let runs =
            (0..3).map(|seed| compare(&original, &exact, seed)).collect::<Result<Vec<_>>>()?;
        tally.interpreted += usize::from(runs.contains(&true));
        Ok(())
    });
    for (name, tally) in ["real", "conformance"].iter().zip(&tallies) {
        let Tally { shaders, gaining, before, after, bytes, matrices, matrices_left, interpreted } =
            tally;
        println!(
            "{name}: {gaining} of {shaders} shaders gain; their {before} instructions become {after}, \
             for {bytes} bytes; {matrices} matrix products and inverses move and {matrices_left} stay; \
             {interpreted} were interpreted"
        );
    }
    ensure!(tallies[0].interpreted > 0, "nothing was interpreted");
    outcome
}
