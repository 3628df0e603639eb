//! Moves a kernel's address arithmetic out of integers and casts and into pointer steps, so that
//! neighbouring accesses share all but the last step. No rewrite here adds an instruction.

use crate::opt::Uses;
use crate::rules::low_zero_bits;
use nirvana_ir::{Builder, Flags, Module, Op, Type, Value};

pub fn simplify(m: &mut Module, inst: Value, uses: &Uses) -> Option<Value> {
    move_offset(m, inst, uses).or_else(|| narrow_indices(m, inst, uses))
}

/// Indices are signed at any width, so they need no widening. This waits for use counts, as
/// `move_offset` finds more in the wide form.
fn narrow_indices(m: &mut Module, chain: Value, uses: &Uses) -> Option<Value> {
    if !uses.is_counted() || !matches!(m.op(chain), Op::Chain | Op::PtrChain) {
        return None;
    }
    let is_widened = |&index: &Value| {
        m.op(index) == Op::S2S
            && !m[index].flags.contains(Flags::DECORATED)
            && (m.ty(m.arg(index, 0)).bits(), m.ty(index).bits()) == (32, 64)
    };
    let at = m.args(chain).iter().position(is_widened)?;
    m.args_mut(chain)[at] = m.arg(m.arg(chain, at), 0);
    Some(chain)
}

fn move_offset(m: &mut Module, inst: Value, uses: &Uses) -> Option<Value> {
    let (ty, first) = (m.ty(inst), m.arg(inst, 0));
    m.types.pointee(ty)?;
    let is_own = |value: Value| uses.is_single(value) && !m[value].flags.contains(Flags::DECORATED);
    match (m.op(inst), m.args(inst), m.op(first)) {
        (Op::Bitcast, _, _) if m.ty(first) == ty => Some(first),
        (Op::Bitcast, _, Op::Bitcast)
            if m.types.storage_class(m.ty(m.arg(first, 0))) == m.types.storage_class(ty) =>
        {
            m.args_mut(inst)[0] = m.arg(first, 0);
            Some(inst)
        }
        (Op::Bitcast, _, Op::PtrChain) if is_own(first) && m.args(first).len() == 2 => {
            let [base, steps] = m.first_args(first);
            let size = element_size(m, m.ty(first))?;
            let Some(constant) = m.as_splat(steps) else {
                return (size == 1 && is_own(steps))
                    .then(|| scale_after_cast(m, inst, base, steps))?;
            };
            let bytes = constant.signed().checked_mul(size)?;
            step_after_cast(m, inst, base, bytes, m.ty(steps))
        }
        (Op::IntToPtr, _, Op::IAdd) if is_own(first) => {
            let [x, y] = m.first_args(first);
            let scaled = [(x, y), (y, x)]
                .into_iter()
                .find(|&(_, bytes)| m.op(bytes) == Op::Shl && is_own(bytes));
            if let Some((base, bytes)) = scaled {
                return scale_after_cast(m, inst, base, bytes);
            }
            let (base, offset) = split_sum(m, first, uses)?;
            step_after_cast(m, inst, base, m.as_splat(offset)?.signed(), m.ty(offset))
        }
        (Op::PtrChain, &[_, index], _) if is_own(index) && m.ty(first) == ty => {
            let is_widened = m.op(index) == Op::S2S && is_own(m.arg(index, 0));
            let sum = if is_widened { m.arg(index, 0) } else { index };
            // The two steps must wrap where the sum did.
            let agrees = m.ty(sum).bits() == 64 || m[sum].flags.contains(Flags::NO_SIGNED_WRAP);
            let (shared, own) = split_sum(m, sum, uses)
                .filter(|_| agrees && m.ty(sum).bits() <= m.ty(index).bits())?;
            let (index_type, constant) = (m.ty(index), m.as_splat(own));
            let own = match constant {
                Some(constant) => m.constant(index_type, constant.signed() as u64),
                None => Some(own).filter(|_| !is_widened)?,
            };
            let mut b = m.before(inst);
            let shared = b.resize(shared, index_type, true);
            let base = step(&mut b, first, shared);
            Some(step(&mut b, base, own))
        }
        _ => None,
    }
}

fn step(b: &mut Builder, base: Value, steps: Value) -> Value {
    b.emit(Op::PtrChain, b.ty(base), &[base, steps], 0)
}

/// A sum's term that other instructions use too, and its other term.
fn split_sum(m: &Module, sum: Value, uses: &Uses) -> Option<(Value, Value)> {
    let (Op::IAdd, &[x, y]) = (m.op(sum), m.args(sum)) else { return None };
    let sharing = |term: Value| if m.op(term) == Op::Const { 0 } else { uses[term] };
    Some(if sharing(x) >= sharing(y) { (x, y) } else { (y, x) })
        .filter(|&(shared, _)| sharing(shared) > 1)
}

fn element_size(m: &Module, pointer: Type) -> Option<i64> {
    let nirvana_ir::TypeKind::Pointer { pointee, stride: 0, .. } = *m.types.kind(pointer) else {
        return None;
    };
    (pointee.is_scalar() && !pointee.is_bool()).then(|| (pointee.bits() / 8).into())
}

/// Casts `base` as `cast` did its operand, and then moves by whole elements.
fn step_after_cast(
    m: &mut Module,
    cast: Value,
    base: Value,
    bytes: i64,
    index_type: Type,
) -> Option<Value> {
    let (op, ty) = (m.op(cast), m.ty(cast));
    let size = element_size(m, ty).filter(|size| bytes % size == 0 && index_type.bits() == 64)?;
    let steps = m.constant(index_type, (bytes / size) as u64);
    let mut b = m.before(cast);
    let base = b.emit(op, ty, &[base], 0);
    Some(step(&mut b, base, steps))
}

/// As [`step_after_cast`], for a shift that can count elements in place of bytes.
fn scale_after_cast(m: &mut Module, cast: Value, base: Value, bytes: Value) -> Option<Value> {
    let (op, ty) = (m.op(cast), m.ty(cast));
    let scale = u64::from(element_size(m, ty).filter(|_| m.ty(bytes).bits() == 64)?.ilog2());
    let (shift @ (Op::Shl | Op::SShr), &[x, count]) = (m.op(bytes), m.args(bytes)) else {
        return None;
    };
    let count = m.as_const(count).filter(|&count| count < 64 - scale)?;
    let count = match shift {
        Op::Shl => count.checked_sub(scale)?,
        _ => Some(count + scale).filter(|&count| count <= low_zero_bits(m, x).into())?,
    };
    let mut b = m.before(cast);
    let count = b.int_like(x, count);
    let (base, steps) = (b.emit(op, ty, &[base], 0), b.apply(shift, &[x, count]));
    Some(step(&mut b, base, steps))
}
