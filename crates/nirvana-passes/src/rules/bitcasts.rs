//! Removes bitcasts that change nothing. These are about types alone, which rules do not see.
//!
//! - A bitcast of a bitcast is one bitcast, or none.
//! - Most integer operations take operands of either signedness, and give either.

use super::keep_non_uniform;
use crate::Context;
use nirvana_ir::{Builder, Class, Flags, Module, Op, Props, Table, Value, Values};

#[inline(never)]
pub fn simplify(
    b: &mut Builder,
    inst: Value,
    uses: &Table<Value, u32>,
    cx: &mut Context,
) -> Option<Value> {
    let (name, new) = match b.op(inst) {
        Op::Bitcast => match shorten_chain(b, inst) {
            Some(new) => ("bitcast_chain", new),
            None => ("result_signedness", retype_result(b, inst, uses)?),
        },
        _ => ("operand_signedness", strip_operands(b, inst)?),
    };
    cx.count(name);
    Some(new)
}

/// What a value is a bitcast of.
fn source(module: &Module, value: Value) -> Option<Value> {
    let inst = &module[value];
    let is_plain = inst.op == Op::Bitcast && !inst.flags.contains(Flags::DECORATED);
    is_plain.then(|| module.resolve(module.arg(value, 0)))
}

fn shorten_chain(module: &mut Module, inst: Value) -> Option<Value> {
    let (operand, ty) = (module.arg(inst, 0), module.ty(inst));
    let flags = module[inst].flags | module[operand].flags;
    let first = source(module, operand).filter(|_| module.ty(operand) != ty).unwrap_or(operand);
    let from = module.ty(first);
    let class = |ty| module.types.storage_class(ty);
    // A pointer that went through an integer may have been given another object's address.
    let keeps_kind = class(from) == class(ty) && class(module.ty(operand)) == class(ty);
    let are_numbers = from.is_numeric() && ty.is_numeric();
    let new = if from == ty && keeps_kind {
        first
    } else if first != operand && keeps_kind && (class(ty).is_some() || are_numbers) {
        module.morph(inst, Op::Bitcast, &[first], 0);
        inst
    } else {
        return None;
    };
    keep_non_uniform(module, new, flags);
    Some(new)
}

/// The operand of a bitcast that changes only signedness.
fn same_bits(module: &Module, value: Value) -> Option<Value> {
    let ty = module.ty(value);
    let differs_in_sign = |&first: &Value| {
        ty.is_int() && module.ty(first).is_int() && module.ty(first).unsigned() == ty.unsigned()
    };
    // A relaxed integer may lose its high bits, in a way that depends on its signedness.
    source(module, value).filter(differs_in_sign).filter(|_| !is_relaxed(module, value))
}

fn is_relaxed(module: &Module, value: Value) -> bool {
    module[value].flags.contains(Flags::RELAXED)
}

fn strip_operands(module: &mut Module, inst: Value) -> Option<Value> {
    let (op, mut changed) = (module.op(inst), None);
    if !op.is(Props::PER_COMPONENT) || is_relaxed(module, inst) {
        return None;
    }
    for (at, class) in op.info().operands().iter().enumerate() {
        let operand = module.arg(inst, at);
        if matches!(class, Class::Int | Class::AnyInt | Class::ScalarInt)
            && let Some(first) = same_bits(module, operand)
        {
            module.args_mut(inst)[at] = first;
            keep_non_uniform(module, inst, module[operand].flags);
            changed = Some(inst);
        }
    }
    changed
}

/// Computes a value in the signedness that its only use wants.
fn retype_result(module: &mut Module, inst: Value, uses: &Table<Value, u32>) -> Option<Value> {
    let value = same_bits(module, inst).filter(|&value| uses[value] == 1)?;
    let (op, flags) = (module.op(value), module[value].flags);
    if !op.is(Props::PER_COMPONENT)
        || !matches!(op.info().result, Class::Int | Class::AnyInt)
        || flags.intersects(Flags::DECORATED | Flags::RELAXED | Flags::INVARIANT)
        || module[value].block() != module[inst].block()
    {
        return None;
    }
    let args = Values::from_slice(module.args(value));
    module.morph(inst, op, &args, 0);
    module[inst].flags |= flags - Flags::MARKED;
    Some(inst)
}
