//! Modules with operands exchanged at random. If the verifier accepts one, it must compile to legal
//! code or be refused, without a panic.

use super::{CHIPS, corpus, kernels, trial};
use crate::process::{project_root, shared};
use anyhow::{Result, ensure};
use fastrand::Rng;
use nirvana_ir::{Module, Op, Value, text, verify};
use std::collections::BTreeSet;

const MAX_VALUES: usize = 3000;

pub fn run(count: u64, seed: u64) -> Result<()> {
    let mut seeds: Vec<_> =
        corpus::modules(&shared("corpus"))?.into_iter().map(|it| it.1).collect();
    seeds.retain(|module| module.value_bound() < MAX_VALUES);
    let cases =
        nirvana::load(&std::fs::read(kernels::compiled_by_ocloc(&CHIPS[0])?.join("kernels.spv"))?)?;
    for entry in &cases.entry_points {
        let mut module = cases.clone();
        module.entry_points = vec![entry.clone()];
        nirvana_passes::opt::remove_dead_functions(&mut module);
        seeds.push(text::parse(&text::print(&module))?);
    }
    std::panic::set_hook(Box::new(|_| {}));
    let (mut rng, mut faults, mut counts) = (Rng::with_seed(seed), BTreeSet::new(), [0; 2]);
    for round in 0..count {
        let mut module = seeds[rng.usize(..seeds.len())].clone();
        (0..rng.u8(1..4)).for_each(|_| mutate(&mut module, &mut rng));
        if verify(&module).is_err() {
            continue;
        }
        let chip = &CHIPS[rng.usize(..CHIPS.len())];
        let mut options = trial::options(chip, &[]);
        options.simd = [None, Some(8), Some(32)][rng.usize(..3)];
        let fault = match trial::compile(&module, &options) {
            Ok(Err(why)) if why.starts_with("internal error") => why,
            Ok(outcome) => {
                counts[usize::from(outcome.is_err())] += 1;
                continue;
            }
            // A mutant may loop for ever, which the validator rightly finds.
            Err(error) if error.to_string().starts_with("illegal P4") => continue,
            Err(error) => error.to_string(),
        };
        if faults.insert(fault.replace(|c: char| c.is_ascii_digit(), "")) {
            let path = project_root().join(format!("target/fuzz-{}-{seed}-{round}.nir", chip.name));
            std::fs::write(&path, text::print(&module))?;
            println!("{} at width {:?}: {fault}", path.display(), options.simd);
        }
    }
    println!("{count} mutants: {} compiled, {} valid but refused", counts[0], counts[1]);
    ensure!(faults.is_empty(), "{} kinds of fault", faults.len());
    Ok(())
}

fn mutate(m: &mut Module, rng: &mut Rng) {
    let insts: Vec<_> = m.cfg().blocks().iter().flat_map(|&block| m.insts(block)).collect();
    // Nothing checks what the IR only carries, so that gets more than its share.
    let carried: Vec<_> = insts.iter().copied().filter(|&inst| m.op(inst) == Op::Generic).collect();
    let pool = if rng.bool() && !carried.is_empty() { &carried } else { &insts };
    let Some(&inst) = rng.choice(pool) else { return };
    let mut args = m.args(inst).to_vec();
    if args.is_empty() {
        return;
    }
    let (at, keeps_type) = (rng.usize(..args.len()), rng.bool());
    let earlier = insts.iter().take_while(|&&other| other != inst);
    let mut choices: Vec<Value> =
        earlier.flat_map(|other| m.args(*other).iter().chain([other])).copied().collect();
    choices.retain(|&value| !keeps_type || m.ty(value) == m.ty(args[at]));
    match (rng.u8(..10), rng.choice(choices)) {
        (0, _) | (_, None) => args.truncate(at),
        (1, _) => args[at] = m.undef(m.ty(args[at])),
        (2, _) => args[at] = m.zero(m.ty(args[at])),
        (_, Some(other)) => args[at] = other,
    }
    m.set_args(inst, &args);
}
