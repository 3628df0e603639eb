//! Refuses, by name, what cannot take the new types.

use super::refusal;
use super::types::{TypeMap, types_holding};
use crate::Error;
use crate::lower::int64::is_int64;
use nirvana_ir::spv::{self, decoration};
use nirvana_ir::{Generic, Modes, Module, Op, Props, Type, Value};

fn describe(ty: Type) -> String {
    match ty {
        _ if ty.is_float() => format!("{}-bit floats", ty.bits()),
        _ if ty.is_int() => format!("{}-bit integers", ty.bits()),
        _ => "a removed type".to_owned(),
    }
}

pub fn check_globals(
    module: &Module,
    map: &TypeMap,
    is_removed: impl Fn(Type) -> bool,
) -> Result<(), Error> {
    if !module.globals.iter().any(|&global| map.changes[module.ty(global)]) {
        return Ok(());
    }
    let is_wide_vector = |ty: Type| is_removed(ty) && is_int64(ty) && ty.is_vector();
    let takes_more_locations = types_holding(module, is_wide_vector, |_| false);
    let is_narrow = types_holding(module, |ty| is_removed(ty) && ty.bits() < 32, |_| false);
    for &global in module.globals.iter().filter(|&&global| map.changes[module.ty(global)]) {
        let (ty, mode) = (module.ty(global), module.mode(global));
        let pointee = module.types.pointee(ty).unwrap_or(ty);
        let is_captured = module.decoration_word(global, decoration::XfbBuffer).is_some();
        let what = match module.op(global) {
            _ if map.stuck[ty] => "an image or opaque type that holds a removed type".to_owned(),
            Op::Variable
                if mode.intersects(Modes::INPUT | Modes::OUTPUT)
                    && takes_more_locations[pointee] =>
            {
                "an input or output that is a vector of 64-bit integers".to_owned()
            }
            Op::Variable if is_captured && is_narrow[pointee] => {
                "transform feedback of a narrow type".to_owned()
            }
            Op::Variable => continue,
            Op::SpecConst => {
                format!("a specialization constant of {}; set its value first", describe(ty))
            }
            _ => format!(
                "a constant that is computed in {}; set the values of its operands first",
                describe(ty)
            ),
        };
        return Err(refusal(global, what));
    }
    Ok(())
}

/// Refuses an instruction that does more with a changed type than carry or convert it.
pub fn check_instruction(module: &Module, inst: Value, ty: Type) -> Result<(), Error> {
    use Op::*;
    let (op, generic) = (module.op(inst), nirvana_ir::Generic::from_imm(module[inst].imm));
    let is_widened_operand = ty.bits() == 16 && ty != module.ty(inst) && op.is(Props::DESCRIPTOR);
    let is_fine = matches!(op, Copy | CopyLogical | Construct | Extract | Insert | Shuffle | Select)
        || matches!(op, ExtractDynamic | InsertDynamic | Bitcast | U2U | S2S | F2F | Call | Return)
        || matches!(op, Variable | Chain | PtrChain | Load | Store | CopyMemory | ArrayLength)
        || matches!(op, PtrEq | PtrNe | PtrToInt | IntToPtr | LifetimeStart | LifetimeStop)
        || matches!(op, InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset)
        || (op.is(Props::ATOMIC) && !touches_number(module, inst))
        || is_widened_operand
        // The clock can be read as two words.
        || (op == Generic && u32::from(generic.opcode) == spv::op::ReadClockKHR);
    if is_fine {
        return Ok(());
    }
    let ty = module.types.pointee(ty).unwrap_or(ty);
    Err(refusal(inst, format_args!("`{}` on {}", name(module, inst), describe(ty))))
}

/// Whether an atomic works on anything but a word.
fn touches_number(module: &Module, atomic: Value) -> bool {
    module.types.pointee(module.ty(module.arg(atomic, 0))).is_none_or(|ty| ty.bits() != 32)
}

fn name(module: &Module, inst: Value) -> &'static str {
    let (op, generic) = (module.op(inst), Generic::from_imm(module[inst].imm));
    let entry = match op {
        Op::Generic if generic.is_extended() => {
            (module.header.imports.get(usize::from(generic.set)))
                .and_then(|import| spv::extended_set(import)?.get(generic.number))
        }
        Op::Generic => spv::instructions().get(generic.opcode.into()),
        _ => None,
    };
    entry.map_or(op.name(), spv::Entry::name)
}
