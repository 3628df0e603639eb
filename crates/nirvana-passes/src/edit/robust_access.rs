//! Clamps every index to its array, matrix or vector, as `robustBufferAccess` allows.
//!
//! `chain(base, i)` becomes `chain(base, umin(i, length - 1))`, so a negative index names the last
//! element. What cannot be bounded is an error.

use crate::Error;
use nirvana_ir::spv::storage_class;
use nirvana_ir::{Builder, Flags, Module, Op, Type, TypeKind, Value, Values};

pub fn clamp_indices(module: &mut Module) -> Result<bool, Error> {
    if module.header.is_kernel() {
        return Err(Error::at(Value::NONE, "a kernel's accesses cannot be made robust"));
    }
    let mut fault = None;
    let changed = module.rewrite(|b, value| {
        let outcome = match b.op(value) {
            Op::Chain => clamp_chain(b, value),
            Op::ExtractDynamic | Op::InsertDynamic => {
                let lanes = b.ty(b.arg(value, 0)).lanes();
                Ok(clamp_to_count(b, value, b.args(value).len() - 1, lanes))
            }
            Op::PtrChain => Err("pointer arithmetic has no bound"),
            _ => Ok(false),
        };
        let changed = outcome.unwrap_or_else(|cause| {
            fault.get_or_insert(Error::at(
                value,
                format!("cannot make this access robust: {cause}"),
            ));
            false
        });
        changed.then_some(value)
    });
    fault.map_or(Ok(changed), Err)
}

fn clamp_chain(b: &mut Builder, chain: Value) -> Result<bool, &'static str> {
    let base = b.ty(b.arg(chain, 0));
    if b.types.storage_class(base) == Some(storage_class::PhysicalStorageBuffer) {
        return Err("a device address has no bound");
    }
    let (mut ty, mut changed) = (b.types.pointee(base).unwrap_or(Type::VOID), false);
    for at in 1..b.args(chain).len() {
        let index = b.as_const(b.arg(chain, at)).unwrap_or(0) as u32;
        changed |= match (*b.types.kind(ty), b.part_count(ty)) {
            (TypeKind::Struct { .. }, _) => false,
            (_, Some(count)) => clamp_to_count(b, chain, at, count),
            (TypeKind::Array { length, .. }, _) => clamp_to_length(b, chain, at, length),
            _ => {
                let length = runtime_length(b, chain, at)
                    .ok_or("the length of its runtime array cannot be asked for")?;
                let one = b.const_u32(1);
                let length = b.umax(length, one);
                clamp_to_length(b, chain, at, length)
            }
        };
        ty = b.types.part(ty, index).unwrap_or(Type::VOID);
    }
    Ok(changed)
}

/// The length of the runtime array that the operand `at` of a chain indexes.
fn runtime_length(b: &mut Builder, mut chain: Value, mut at: usize) -> Option<Value> {
    let non_uniform = b[chain].flags & Flags::NON_UNIFORM;
    while at == 1 {
        chain = Some(b.arg(chain, 0)).filter(|&base| matches!(b.op(base), Op::Chain | Op::Copy))?;
        at = b.args(chain).len();
    }
    let path = Values::from_slice(&b.args(chain)[..at]);
    let member = b.as_const(path[at - 1])?;
    let mut block = path[0];
    if at > 2 {
        block = b.chain(block, &path[1..at - 1]);
        b[block].flags |= non_uniform;
    }
    let is_struct = !b.types.members(b.types.pointee(b.ty(block))?).is_empty();
    is_struct.then(|| b.emit(Op::ArrayLength, Type::U32, &[block], member))
}

fn clamp_to_count(b: &mut Builder, user: Value, at: usize, count: u32) -> bool {
    let index = b.arg(user, at);
    let Some(known) = b.as_splat(index) else {
        let length = b.const_u32(count);
        return clamp_to_length(b, user, at, length);
    };
    let is_outside = !(0..count.into()).contains(&known.signed());
    if is_outside {
        b.args_mut(user)[at] = b.const_u32(count - 1);
    }
    is_outside
}

fn clamp_to_length(b: &mut Builder, user: Value, at: usize, length: Value) -> bool {
    let index = b.arg(user, at);
    let bits = b.ty(index).bits().max(b.ty(length).bits()).max(32);
    let ty = b.ty(index).with_bits(bits);
    let last = match b.as_const(length) {
        Some(length) => b.constant(ty, length - 1),
        None => {
            let (length, one) = (b.resize(length, ty, false), b.constant(ty, 1));
            b.isub(length, one)
        }
    };
    let wide = b.resize(index, ty, true);
    let (clamped, non_uniform) = (b.umin(wide, last), b[index].flags & Flags::NON_UNIFORM);
    b[clamped].flags = non_uniform;
    b.args_mut(user)[at] = clamped;
    true
}
