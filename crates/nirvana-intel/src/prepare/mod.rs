//! From any valid module to scalar IR with explicit addresses, in the operations that the EU has.

pub mod addresses;
mod carried;
mod data;
mod doubles;
pub mod frames;
pub mod loops;
pub mod merge;
mod tables;

use crate::compile::{Options, refuse};
use nirvana_eu::Generation;
use nirvana_ir::spv::{built_in, decoration, execution_mode};
use nirvana_ir::{Block, Func, Handle, Modes, Module, Op, Value};
use nirvana_passes::analysis::{Divergence, Scope};
use nirvana_passes::lower::{self, Size};
use nirvana_passes::target::Int64Classes;
use nirvana_passes::{Context, Error, Output, Pass, Target, edit, opt, optimize};

pub struct Prepared {
    pub module: Module,
    pub divergence: Divergence,
    /// On Gen12, whose threads run in pairs: the same across a whole dispatch.
    pub between_threads: Option<Divergence>,
    pub constants: data::Segment,
    pub globals: data::Segment,
    /// For each entry point, like the next.
    pub frames: Vec<frames::Frame>,
    pub workgroup_sizes: Vec<Option<[u32; 3]>>,
    /// For each value, how many operands it is.
    pub uses: Vec<u32>,
}

fn target(generation: Generation) -> Result<Target, Error> {
    let name = match generation {
        Generation::Gen9 => "skl",
        Generation::Gen11 => "icl",
        Generation::Gen12 => "tgl",
        other => return refuse(format!("there is no code generator for Gen{other}")),
    };
    let mut target = Target::named(name).or_else(|error| refuse(error.to_string()))?;
    // Every lane has a dword of its own, so narrower arithmetic would gain nothing.
    target.min_integer_bits = 32;
    target.lower_int64 |= Int64Classes::SUBGROUP;
    if generation == Generation::Gen9 {
        // Its 64-bit arithmetic is not split, and `avg` stops at 32 bits.
        target.lower_operations =
            target.lower_operations.iter().chain([Op::URHAdd, Op::SRHAdd]).collect();
    }
    // These are reached through bound surfaces, whose bounds the hardware checks.
    target.assume.robust_buffer_access = true;
    target.assume.safe_loads = Modes::UNIFORM | Modes::STORAGE_BUFFER | Modes::PUSH_CONSTANT;
    Ok(target)
}

pub fn prepare(mut module: Module, options: &Options) -> Result<Prepared, Error> {
    let m = &mut module;
    let (target, exact_float) = (target(options.generation)?, options.exact_float);
    let cx = &mut Context::new(nirvana_passes::Options {
        output: Output::Ir,
        target,
        exact_float,
        ..Default::default()
    });
    edit::specialize(m, &options.spec)?;
    for pass in ["strip-debug", "freeze-spec-const", "fold-spec-const-op-composite"]
        .into_iter()
        .filter_map(Pass::named)
    {
        cx.run(pass, m)?;
    }
    let workgroup_sizes =
        m.entry_points.iter().map(|entry| workgroup_size(m, entry.function)).collect();
    let size_of = if m.header.is_kernel() { Size::opencl } else { Size::natural };
    carried::expand(m)?;
    data::make_built_ins_inputs(m);
    data::copy_value_parameters(m);
    allow_inlining(m);
    optimize(m, cx)?;

    tables::share(m);
    addresses::expand_differences(m);
    let mut constants = data::Segment::begin(m, Modes::UNIFORM_CONSTANT, &size_of)?;
    let mut globals = data::Segment::begin(m, Modes::GLOBAL, &size_of)?;
    let modes = Modes::all() - Modes::INPUT - Modes::OUTPUT - Modes::IMAGE - Modes::OTHER;
    let offsets = lower::explicit_layout(m, modes, &size_of)?;
    constants.collect(m, &size_of)?;
    globals.collect(m, &size_of)?;
    tidy(m, cx)?;
    merge::merge_accesses(m);
    addresses::to_integers(m);
    lower::for_target(m, cx)?;
    if options.generation == Generation::Gen9 && doubles::expand(m) {
        lower::for_target(m, cx)?;
    }
    cx.run(&opt::INLINE, m)?;
    tidy(m, cx)?;

    loops::unify_latches(m);
    let (divergence, uses) = (Divergence::new(m, Scope::Subgroup), count_uses(m));
    let is_fused = options.generation == Generation::Gen12;
    let between_threads = is_fused.then(|| Divergence::new(m, Scope::Draw));
    let frames = frames::frames(m, &offsets);
    Ok(Prepared {
        module,
        divergence,
        between_threads,
        constants,
        globals,
        frames,
        workgroup_sizes,
        uses,
    })
}

/// There are no calls in the machine code, and nothing links with it afterwards.
fn allow_inlining(m: &mut Module) {
    for function in m.functions().to_vec() {
        if m.is_defined(function) {
            (m[function].control, m[function].notes) = Default::default();
        }
    }
    opt::remove_dead_functions(m);
}

fn tidy(m: &mut Module, cx: &mut Context) -> Result<(), Error> {
    [opt::SIMPLIFY, opt::DEAD_CODE].iter().try_for_each(|pass| cx.run(pass, m).map(drop))
}

/// Those of a block's instructions and of its edges.
fn operands(m: &Module, block: Block) -> impl Iterator<Item = Value> {
    let passed = m.edges(block).iter().flat_map(|edge| &m[edge.args]);
    m.insts(block).flat_map(|inst| m.args(inst)).chain(passed).copied()
}

fn count_uses(m: &Module) -> Vec<u32> {
    let mut uses = vec![0; m.value_bound()];
    for &block in m.cfg().blocks() {
        operands(m, block).for_each(|value| uses[value.index()] += 1);
    }
    uses
}

fn workgroup_size(m: &Module, function: Func) -> Option<[u32; 3]> {
    let is_size = |&value: &Value| {
        m.decoration_word(value, decoration::BuiltIn) == Some(built_in::WorkgroupSize)
    };
    let constant = m.pinned.iter().chain(&m.globals).copied().filter(is_size).find_map(|value| {
        let lane = |lane| Some(m.as_const(m.resolve(*m.args(value).get(lane)?))? as u32);
        Some([lane(0)?, lane(1)?, lane(2)?])
    });
    constant.or_else(|| {
        m[function].modes.iter().find_map(|mode| {
            let size = |axis: usize| match mode.mode {
                execution_mode::LocalSize => mode.literals.get(axis).copied(),
                execution_mode::LocalSizeId => {
                    Some(m.as_const(m.resolve(*mode.values.get(axis)?))? as u32)
                }
                _ => None,
            };
            Some([size(0)?, size(1)?, size(2)?])
        })
    })
}

impl Prepared {
    /// The subgroup size that a kernel asks for.
    pub fn required_simd(&self, entry: usize) -> Option<u8> {
        let modes = &self.module[self.module.entry_points[entry].function].modes;
        let mode = modes.iter().find(|mode| mode.mode == execution_mode::SubgroupSize)?;
        Some((*mode.literals.first()?).min(255) as u8)
    }
}
