//! Gives the values of removed types their new ones.
//!
//! A narrow integer becomes a word, extended as its type's signedness says. A 16-bit float becomes
//! the 32-bit one of the same value. Conversions are what keeps it so.

use super::halves::{pack_without_rounding_twice, round_to_half};
use super::limits::{check_globals, check_instruction};
use super::storage::{is_storage, split_stored_composites};
use super::types::{TypeMap, touches, types_holding};
use crate::Error;
use crate::lower::emit::{Term, Walk, all_values, instructions, is};
use crate::target::Features;
use nirvana_ir::{Module, Number, Op, Scalar, Type, Values};

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// The types that the device lacks altogether.
    Everywhere,
    /// The types that it can load and store, which stay in buffers and in the interface.
    OutsideMemory,
}

pub fn retype(module: &mut Module, remove: Features, reach: Reach) -> Result<(), Error> {
    let is_removed = |ty| {
        remove.removes_arithmetic(ty) && remove.removes_storage(ty) == (reach == Reach::Everywhere)
    };
    if ![Type::U64, Type::U16, Type::U8, Type::F16].into_iter().any(is_removed) {
        return Ok(());
    }
    let follows = |class| reach == Reach::Everywhere || !is_storage(class);
    let walk = Walk::default();
    if reach == Reach::OutsideMemory {
        split_stored_composites(module, &walk, &types_holding(module, is_removed, |_| false))?;
    }
    let map = TypeMap::new(module, is_removed, follows);
    check_globals(module, &map, is_removed)?;
    let mut changed = Vec::new();
    for inst in instructions(module, &module.cfg()).filter(|&it| touches(module, it, &map.changes))
    {
        let (args, to) = (module.args(inst), module.ty(inst));
        let culprit = args.iter().map(|&arg| module.ty(arg)).find(|&ty| map.changes[ty]);
        check_instruction(module, inst, culprit.unwrap_or(to))?;
        let source = args.get(usize::from(module.op(inst) == Op::Store));
        changed.extend(source.map(|&source| (inst, module.ty(source), to)));
    }
    change_types(module, &map);
    for (inst, from, to) in changed {
        module.resolve_args(inst);
        walk.replace(module, inst, |inst| repair(inst, from, to, is_removed));
    }
    if is_removed(Type::F16) {
        walk.run_on(module, is(Op::PackHalf2x16), pack_without_rounding_twice);
    }
    module.resolve_aliases();
    Ok(())
}

/// Parts come before the constants that hold them, so one pass in order of age finds them ready.
fn change_types(module: &mut Module, map: &TypeMap) {
    for value in all_values(module) {
        let (old, op, imm) = (module.ty(value), module.op(value), module[value].imm);
        if !map.changes[old] || op == Op::Alias {
            continue;
        }
        let (ty, number) = (map.get(module, old), || Scalar::new(imm, old.bits()));
        let constant = match op {
            Op::Const if old.bits() == 64 => {
                module.const_lanes(ty, &[imm, imm >> 32].map(|half| Scalar::new(half, 32)))
            }
            Op::Const if old.is_float() => module.const_float(ty, number().to_f64()),
            Op::Const if old.is_signed() => module.constant(ty, number().signed() as u64),
            Op::Const => module.constant(ty, imm),
            Op::ConstComposite => {
                let parts: Values =
                    module.args(value).iter().map(|&part| module.resolve(part)).collect();
                module.const_composite(ty, &parts)
            }
            Op::Null => module.zero(ty),
            Op::Undef => module.undef(ty),
            _ => {
                module[value].ty = ty;
                continue;
            }
        };
        if constant != value {
            module.replace(value, constant);
        }
    }
    for func in module.functions().to_vec() {
        let result = module[func].result;
        module[func].result = map.get(module, result);
    }
}

/// Makes an instruction right for its new types. Its source and result had those given.
fn repair(inst: Term, from: Type, to: Type, is_removed: impl Fn(Type) -> bool) -> Option<Term> {
    let op = inst.op();
    let in_memory = || inst.module().types.pointee(inst.arg(0).ty()).expect("it is a pointer");
    match op {
        Op::Bitcast if to.bits() >= 32 || !to.is_numeric() => Some(inst.arg(0).cast(inst.ty())),
        Op::CopyLogical => (inst.arg(0).ty() == inst.ty()).then(|| inst.arg(0)),
        Op::F2F => {
            let x = inst.arg(0).convert(op, inst.ty());
            Some(if is_removed(to) { round_to_half(x) } else { x })
        }
        Op::U2U | Op::S2S | Op::Bitcast => {
            let (mut x, signed, grows) = (inst.arg(0), op == Op::S2S, to.bits() > from.bits());
            if grows && is_removed(from) && from.is_signed() != signed {
                x = extend(x, from.bits(), signed);
            }
            x = x.resize(inst.ty(), signed);
            let is_in_range = grows && (to.is_signed() || !signed);
            Some(if is_removed(to) && !is_in_range {
                extend(x, to.bits(), to.is_signed())
            } else {
                x
            })
        }
        Op::Load if in_memory() != inst.ty() => {
            Some(convert(inst.again(to, &inst.all_args()), inst.ty()))
        }
        Op::Store if in_memory() != inst.arg(1).ty() => {
            // A module that only stores a narrow type has no constants of it, so nothing may fold.
            let op = conversion(from);
            Some(inst.set_arg(1, inst.emit(op, from, &[inst.arg(1)], 0)))
        }
        _ => None,
    }
}

fn conversion(narrow: Type) -> Op {
    match narrow {
        _ if narrow.is_float() => Op::F2F,
        _ if narrow.is_signed() => Op::S2S,
        _ => Op::U2U,
    }
}

fn convert(x: Term, to: Type) -> Term {
    x.convert(conversion(to), to)
}

/// The low bits of a word, extended over the rest.
fn extend(x: Term, bits: u32, signed: bool) -> Term {
    match signed {
        true => Term::apply(Op::BitFieldSExtract, &[x, x.word(0), x.word(bits)]),
        false => x & ((1 << bits) - 1),
    }
}
