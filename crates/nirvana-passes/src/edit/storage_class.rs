//! Gives each address the storage class and the pointee that follow from its base.
//!
//! HLSL front ends type an address by where its variable will be after inlining, and take structs
//! that differ only in layout for one type. A value of such a type is converted where it is loaded
//! or stored.

use crate::Error;
use nirvana_ir::{Builder, Flags, Module, Op, Type, TypeKind, Value, Values};

/// Before SPIR-V 1.4 a conversion is written part by part, for at most this many.
const MAX_CONVERTED_PARTS: u32 = 4096;
const MAX_CONVERTED_DEPTH: u32 = 64;

pub fn fix(module: &mut Module) -> Result<bool, Error> {
    let mut fault = None;
    let changed = module.rewrite(|b, value| {
        let pointer = *b.args(value).first()?;
        let TypeKind::Pointer { class, pointee, .. } = *b.types.kind(b.ty(pointer)) else {
            return None;
        };
        let mut convert = |b: &mut Builder, from: Value, to: Type| {
            let converted = convert(b, from, to, &mut { MAX_CONVERTED_PARTS }, 0);
            if converted.is_none() {
                fault.get_or_insert(Error::at(value, "its type does not match its pointer's"));
            }
            converted
        };
        match b.op(value) {
            Op::Chain | Op::Copy => retype_address(b, value, class, pointee).then_some(value),
            Op::Load if b.ty(value) != pointee => {
                let (inst, args) = (b[value], Values::from_slice(b.args(value)));
                let load = b.emit(Op::Load, pointee, &args, inst.imm);
                b[load].flags |= inst.flags - Flags::MARKED;
                // A pointer that was loaded takes its new class on to its users.
                if b.types.pointee(pointee).is_some() {
                    Some(load)
                } else {
                    convert(b, load, inst.ty)
                }
            }
            Op::Store if b.ty(b.arg(value, 1)) != pointee && b.types.is_data(pointee) => {
                b.args_mut(value)[1] = convert(b, b.arg(value, 1), pointee)?;
                Some(value)
            }
            Op::Load | Op::Store => {
                let access = b.access_through(pointer);
                b[value].flags |= access;
                None
            }
            _ => None,
        }
    });
    fault.map_or(Ok(changed), Err)
}

fn retype_address(b: &mut Builder, address: Value, class: u32, whole: Type) -> bool {
    let step = |ty, &index| b.types.part(ty, b.as_const(index).unwrap_or(0) as u32);
    let Some(pointee) = b.args(address)[1..].iter().try_fold(whole, step) else { return false };
    let (old, access) = (b.ty(address), b.access_through(b.arg(address, 0)));
    b[address].flags |= access;
    let is_wrong =
        (b.types.storage_class(old), b.types.pointee(old)) != (Some(class), Some(pointee));
    if is_wrong {
        b[address].ty = b.types.pointer(class, pointee);
    }
    is_wrong
}

/// A value as another type of the same shape.
fn convert(b: &mut Builder, value: Value, to: Type, budget: &mut u32, depth: u32) -> Option<Value> {
    let from = b.ty(value);
    if from == to {
        return Some(value);
    }
    let count = b.part_count(to).filter(|&count| Some(count) == b.part_count(from))?;
    if to.is_numeric() || depth > MAX_CONVERTED_DEPTH {
        return None;
    }
    if b.header.version >= 4 {
        return Some(b.emit(Op::CopyLogical, to, &[value], 0));
    }
    *budget = budget.checked_sub(count)?;
    let mut parts = Values::new();
    for index in 0..count {
        let part = b.extract(value, index);
        parts.push(convert(b, part, b.types.part(to, index)?, budget, depth + 1)?);
    }
    Some(b.construct(to, &parts))
}
