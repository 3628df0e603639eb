//! Turns operations on specialization constants that pass through a removed type, such as
//! `uint64_t(COUNT) << 32`, into instructions. The driver folds what they are lowered to.

use crate::lower::emit::{Term, Terms, Walk};
use nirvana_ir::{Class, Func, Module, Op, Props, Table, Type, TypeKind, Value};
use rustc_hash::FxHashMap;

/// Those that must be constants, such as an array's length, stay among the globals.
pub fn move_into_functions(module: &mut Module, removed: &Table<Type, bool>) {
    let (mut moves, mut any) = (Table::<Value, bool>::default(), false);
    for &global in &module.globals {
        let is_affected = |&value: &Value| removed[module.ty(value)] || moves[value];
        let is_operation = module.op(global).is_pure() && !module.args(global).is_empty();
        if is_operation && module.args(global).iter().chain([&global]).any(is_affected) {
            (moves[global], any) = (true, true);
        }
    }
    if !any {
        return;
    }
    let mut stays = Table::default();
    for func in module.functions().to_vec() {
        copy_into(module, func, &moves, &mut stays);
    }
    let lengths = module.types.declared().filter_map(|ty| match *module.types.kind(ty) {
        TypeKind::Array { length, .. } => Some(length),
        _ => None,
    });
    let modes = module.functions().iter().flat_map(|&func| &module[func].modes);
    let named = modes.flat_map(|mode| &mode.values).chain(&module.pinned).copied();
    named.chain(lengths).for_each(|value| stays[module.resolve(value)] = true);
    for &global in module.globals.iter().rev() {
        if !moves[global] || stays[global] {
            module.args(global).iter().for_each(|&arg| stays[arg] = true);
        }
    }
    module.globals.retain(|&global| !moves[global] || stays[global]);
}

/// Whether an operand may be a scope, a cluster's size, an offset or the like.
fn may_need_constant(module: &Module, inst: Value, at: usize) -> bool {
    let op = module.op(inst);
    let is_data = matches!(op.info().operands().get(at), Some(Class::Any));
    match op {
        Op::Generic | Op::MemoryBarrier => true,
        Op::Gather | Op::SparseGather => at >= 2,
        _ if op.is(Props::DESCRIPTOR) => at >= op.info().operands().len(),
        _ => op.is(Props::CONVERGENT | Props::ATOMIC) && !is_data,
    }
}

/// Computes at the start of a function each global that moves and that it uses.
fn copy_into(
    module: &mut Module,
    func: Func,
    moves: &Table<Value, bool>,
    stays: &mut Table<Value, bool>,
) {
    let (cfg, walk, mut copies) = (module.cfg(), Walk::default(), FxHashMap::default());
    let start = module[module[func].entry].first();
    let mut copy_of = |module: &mut Module, global: Value| {
        let mut pending = vec![global];
        while let Some(&next) = pending.last() {
            let is_missing = |arg: &&Value| moves[**arg] && !copies.contains_key(*arg);
            let waiting = pending.len();
            pending.extend(module.args(next).iter().filter(is_missing));
            if pending.len() == waiting && !copies.contains_key(&pending.remove(waiting - 1)) {
                let copy =
                    walk.before(module, start, |at| instruction(at.with(next), &copies).value);
                copies.insert(next, copy);
            }
        }
        copies[&global]
    };
    for &block in cfg.blocks_of(func) {
        for inst in module.insts(block).collect::<Vec<_>>() {
            for at in 0..module.args(inst).len() {
                match module.arg(inst, at) {
                    arg if !moves[arg] => {}
                    arg if may_need_constant(module, inst, at) => stays[arg] = true,
                    arg => module.args_mut(inst)[at] = copy_of(module, arg),
                }
            }
        }
        for edge in 0..module.edges(block).len() {
            let list = module.edges(block)[edge].args;
            for at in 0..list.len() {
                if let Some(arg) = Some(module[list][at]).filter(|&arg| moves[arg]) {
                    module[list][at] = copy_of(module, arg);
                }
            }
        }
    }
}

/// Among constants, unsigned operations also take and give signed numbers.
fn instruction<'e>(global: Term<'e>, copies: &FxHashMap<Value, Value>) -> Term<'e> {
    let (info, ty) = (global.op().info(), global.ty());
    let is_unsigned = |class: Option<&Class>| matches!(class, Some(Class::Uint | Class::AnyUint));
    let operand = |(at, arg): (usize, Term<'e>)| {
        let arg = copies.get(&arg.value).map_or(arg, |&copy| arg.with(copy));
        if is_unsigned(info.operands().get(at)) { arg.unsigned() } else { arg }
    };
    let args: Terms = global.all_args().into_iter().enumerate().map(operand).collect();
    let result = if is_unsigned(Some(&info.result)) { ty.unsigned() } else { ty };
    global.emit(global.op(), result, &args, global.imm()).cast(ty)
}
