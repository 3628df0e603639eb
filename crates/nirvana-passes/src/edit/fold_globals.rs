//! Folds the operations on specialization constants whose operands have become plain, and gives
//! arrays the lengths that follow.

use crate::Error;
use nirvana_ir::spv::decoration;
use nirvana_ir::{Module, Op, Props, Scalar, Swizzle, Type, TypeKind, Value, Values};

/// A null composite with more parts than this is not spelled out to change one of them.
const MAX_SPELLED_PARTS: u32 = 4096;

pub fn fold_globals(module: &mut Module) -> Result<bool, Error> {
    let mut changed = false;
    for global in std::mem::take(&mut module.globals) {
        module.resolve_args(global);
        if let Some(constant) = fold(module, global) {
            // The workgroup size is still declared, though the code now uses a plain constant.
            let notes = module.notes_of(global);
            if module.decoration(notes, decoration::BuiltIn).is_some() {
                let declaration = module.duplicate(global, |part| part);
                module.set_notes(declaration, notes);
                module.globals.push(declaration);
            } else {
                changed = true;
            }
            module.replace(global, constant);
        } else if module.op(global) != Op::Alias {
            module.globals.push(global);
        }
    }
    module.resolve_aliases();
    let mut pinned = std::mem::take(&mut module.pinned);
    pinned.retain(|&value| module.op(value) != Op::Alias);
    module.pinned = pinned;
    for func in module.functions().to_vec() {
        let mut modes = std::mem::take(&mut module[func].modes);
        let values = modes.iter_mut().flat_map(|mode| &mut mode.values);
        values.for_each(|value| *value = module.resolve(*value));
        module[func].modes = modes;
    }
    fix_array_lengths(module)?;
    Ok(changed)
}

fn fix_array_lengths(module: &mut Module) -> Result<(), Error> {
    for ty in module.types.declared() {
        if let TypeKind::Array { element, length: old, stride } = *module.types.kind(ty)
            && module.op(old) == Op::Alias
        {
            let length = module.resolve(old);
            let number = module.as_splat(length).map_or(0, |number| {
                if module.ty(length).is_signed() {
                    number.signed().into()
                } else {
                    i128::from(number.bits())
                }
            });
            if number < 1 {
                let message = format!("with these constants, an array has the length {number}");
                return Err(Error::at(old, message));
            }
            module.types.redefine(ty, TypeKind::Array { element, length, stride });
        }
    }
    Ok(())
}

fn fold(module: &mut Module, global: Value) -> Option<Value> {
    let (inst, args) = (module[global], Values::from_slice(module.args(global)));
    if args.is_empty() || !args.iter().all(|&arg| module.op(arg).is(Props::CONSTANT)) {
        return None;
    }
    let parts: Values = match inst.op {
        Op::Construct => args,
        Op::Extract => return part(module, args[0], inst.imm as u32),
        Op::Select if module.ty(args[0]).is_scalar() => {
            return Some(args[if module.as_const(args[0])? != 0 { 1 } else { 2 }]);
        }
        Op::Insert => {
            let count = module.part_count(inst.ty).filter(|&count| count <= MAX_SPELLED_PARTS)?;
            let pick = |at| {
                if u64::from(at) == inst.imm { Some(args[1]) } else { part(module, args[0], at) }
            };
            (0..count).map(pick).collect::<Option<_>>()?
        }
        Op::Shuffle => {
            let first = module.ty(args[0]).lanes();
            let pick = |lane| match Swizzle(inst.imm).get(lane) {
                Swizzle::UNDEFINED => Some(module.undef(inst.ty.lane())),
                pick if pick < first => part(module, args[0], pick),
                pick => part(module, args[1], pick - first),
            };
            (0..inst.ty.lanes()).map(pick).collect::<Option<_>>()?
        }
        op => return evaluate(module, op, inst.ty, &args),
    };
    Some(module.const_composite(inst.ty, &parts))
}

fn part(module: &mut Module, whole: Value, index: u32) -> Option<Value> {
    let ty = module.types.part(module.ty(whole), index)?;
    match module.op(whole) {
        Op::Null => Some(module.zero(ty)),
        Op::Undef => Some(module.undef(ty)),
        _ => module.args(whole).get(index as usize).copied(),
    }
}

/// An operation whose behaviour is undefined, such as a division by zero, is left as it is.
fn evaluate(module: &mut Module, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
    let keeps_lanes = op == Op::Bitcast && module.ty(args[0]).lanes() == ty.lanes();
    if !ty.is_numeric() || !(op.is(Props::PER_COMPONENT) || keeps_lanes) {
        return None;
    }
    let lane = |lane| {
        let operands: Vec<Scalar> =
            args.iter().map(|&arg| module.const_lane(arg, lane)).collect::<Option<_>>()?;
        if keeps_lanes {
            return Some(operands[0]);
        }
        let outcome = op.eval(&operands, ty.bits())?;
        (!outcome.undefined.is_some_and(Scalar::is_true)).then_some(outcome.value)
    };
    let lanes: Vec<Scalar> = (0..ty.lanes()).map(lane).collect::<Option<_>>()?;
    Some(module.const_lanes(ty, &lanes))
}
