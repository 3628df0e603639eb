//! Picks the values that save the most work for each byte that they take.

use super::block::stored_size;
use super::uniformity::{Step, Uniformity};
use crate::lower::emit::all_instructions;
use nirvana_ir::{Block, Edge, Merge, Module, Op, Props, Table, Type, TypeKind, Value};

/// A struct has no more members than this.
const MAX_MEMBERS: usize = 16_383;

/// What the main shader no longer does once a value is stored, in simple operations on one lane.
#[derive(Clone, Copy, Default)]
struct Saving {
    arithmetic: f32,
    loads: f32,
}

fn scalars(module: &Module, ty: Type) -> f32 {
    match *module.types.kind(ty) {
        TypeKind::Matrix { column, columns } => (column.lanes() * columns) as f32,
        _ => ty.lanes() as f32,
    }
}

fn load_cost(module: &Module, ty: Type) -> f32 {
    scalars(module, ty) + 1.0
}

fn arithmetic_cost(module: &Module, value: Value) -> f32 {
    let (op, size) = (module.op(value), scalars(module, module.ty(value)));
    let operand = module.args(value).first().map_or(1.0, |&arg| scalars(module, module.ty(arg)));
    match op {
        Op::Bitcast => 0.0,
        Op::Param => size,
        Op::Inverse | Op::Determinant | Op::MatrixTimesMatrix => 2.0 * operand * operand.sqrt(),
        Op::UDiv | Op::UMod | Op::SDiv | Op::SRem | Op::SMod => 16.0 * size,
        Op::FDiv | Op::FMod | Op::FRem | Op::Sqrt | Op::Rsqrt | Op::Pow => 4.0 * size,
        _ if (Op::Atan2..=Op::NativePowr).contains(&op) => 4.0 * size,
        _ if op.is(Props::PER_COMPONENT) => size,
        _ if op.is(Props::FOLDS) => 2.0 * operand.max(size),
        _ => 0.0,
    }
}

/// The value of a step, and its operands.
fn computed(module: &Module, step: &Step) -> Option<(Value, Vec<Value>)> {
    match step {
        Step::Instruction(inst, _) => Some((*inst, module.args(*inst).to_vec())),
        Step::Param(param, ways) => Some((*param, ways.iter().map(|way| way.1).collect())),
        _ => None,
    }
}

/// Whether a value is better rebuilt from its operands than stored.
fn is_splat(module: &Module, value: Value) -> bool {
    module.op(value) == Op::Construct
        && module.args(value).windows(2).all(|pair| pair[0] == pair[1])
}

pub fn choose(module: &Module, uniformity: &Uniformity, budget: u32) -> Vec<Value> {
    let values: Vec<_> =
        uniformity.steps.iter().filter_map(|step| computed(module, step)).collect();
    let is_needed = needed_by_main(module, uniformity, &values);
    let mut uses: Table<Value, u32> = Table::default();
    values.iter().flat_map(|(_, args)| args).for_each(|&arg| uses[arg] += 1);

    // Each value shares what it saves among its users, unless the main shader needs it anyway.
    let (mut savings, mut varies) =
        (Table::<Value, Saving>::default(), Table::<Value, bool>::default());
    let mut candidates = Vec::new();
    for (value, args) in &values {
        let (value, ty, is_load) = (*value, module.ty(*value), module.op(*value) == Op::Load);
        // A driver folds what depends on constants alone.
        varies[value] =
            is_load || module.op(value) == Op::Param || args.iter().any(|&arg| varies[arg]);
        let mut saving = Saving::default();
        if varies[value] {
            saving.arithmetic = arithmetic_cost(module, value);
            saving.loads = if is_load { load_cost(module, ty) } else { 0.0 };
        }
        for &arg in args.iter().filter(|&&arg| !is_needed[arg]) {
            saving.arithmetic += savings[arg].arithmetic / uses[arg] as f32;
            saving.loads += savings[arg].loads / uses[arg] as f32;
        }
        savings[value] = saving;
        // A boolean is stored as an integer, and takes a comparison to read.
        let reading = load_cost(module, ty) + if ty.is_bool() { scalars(module, ty) } else { 0.0 };
        let gain = saving.arithmetic + saving.loads - reading;
        let is_worth_it = is_needed[value] && gain > 0.0 && saving.arithmetic > 0.0;
        if let Some(size) =
            stored_size(module, ty).filter(|_| is_worth_it && !is_splat(module, value))
        {
            candidates.push((gain / size.size as f32, size.size, value));
        }
    }
    candidates.sort_by(|x, y| y.0.total_cmp(&x.0));
    let mut room = budget;
    candidates.retain(|&(_, size, _)| room.checked_sub(size).map(|left| room = left).is_some());
    candidates.into_iter().map(|(.., value)| value).take(MAX_MEMBERS).collect()
}

/// For each header, whether its construct does anything but choose among uniform values. If not,
/// it goes with them, and the main shader has no use for its condition.
fn busy_constructs(module: &Module, stays: impl Fn(Value) -> bool) -> Table<Block, bool> {
    let (cfg, constructs) = (module.cfg(), module.constructs());
    let mut is_busy = Table::new(module.block_bound(), false);
    for &block in cfg.blocks().iter().rev() {
        let (merge, end) = (module[block].merge(), module[block].last());
        let outer = constructs.around(block).header;
        let inner = if merge == Merge::None { outer } else { block };
        let Some(inner) = inner.some() else { continue };
        let is_plain = |edge: &Edge| {
            let is_inside = constructs.around(edge.target).header == inner;
            (is_inside || edge.target == module[inner].merge().block())
                && !module.params(edge.target).iter().any(|&param| stays(param))
        };
        is_busy[inner] |= !matches!(merge, Merge::None | Merge::If(_))
            || !matches!(module.op(end), Op::Branch | Op::BranchIf)
            || !module.edges(block).iter().all(is_plain);
        if outer.is_some() {
            is_busy[outer] |=
                is_busy[block] || module.insts(block).any(|it| it != end && stays(it));
        }
    }
    is_busy
}

/// The values that something which stays in the main shader uses.
fn needed_by_main(
    module: &Module,
    uniformity: &Uniformity,
    values: &[(Value, Vec<Value>)],
) -> Table<Value, bool> {
    let mut is_needed = Table::new(module.value_bound(), false);
    let stays = |value| uniformity.step_of[value].is_none();
    let is_busy = busy_constructs(module, stays);
    let is_idle_branch = |inst: Value| {
        let block = module[inst].block();
        module.op(inst) == Op::BranchIf && module[block].merge() != Merge::None && !is_busy[block]
    };
    for inst in all_instructions(module).into_iter().filter(|&it| stays(it) && !is_idle_branch(it))
    {
        module.args(inst).iter().for_each(|&arg| is_needed[arg] = true);
    }
    for edge in module.cfg().blocks().iter().flat_map(|&block| module.edges(block)) {
        for (&arg, &param) in module[edge.args].iter().zip(module.params(edge.target)) {
            is_needed[arg] |= stays(param);
        }
    }
    for &(value, ref args) in values.iter().rev() {
        if is_needed[value]
            && (stored_size(module, module.ty(value)).is_none() || is_splat(module, value))
        {
            args.iter().for_each(|&arg| is_needed[arg] = true);
        }
    }
    is_needed
}
