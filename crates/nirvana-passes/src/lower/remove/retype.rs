//! Gives the values of removed types their new ones.
//!
//! A narrow integer becomes a word, extended as its type's signedness says. A 16-bit float becomes
//! the 32-bit one of the same value. Conversions are what keeps it so.

use super::refusal;
use super::types::{TypeMap, types_holding};
use crate::Error;
use crate::lower::emit::{Term, Terms, Walk, all_instructions, all_values};
use crate::lower::int64::is_int64;
use crate::lower::layout::{Layout, Place, Size, copy_as_load_and_store};
use crate::target::Features;
use nirvana_ir::spv::{self, decoration, storage_class};
use nirvana_ir::{Generic, MemoryAccess, Modes, Module, Number, Op, Props, Scalar};
use nirvana_ir::{Table, Type, Value, Values};

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// The types that the device lacks altogether.
    Everywhere,
    /// The types that it can load and store, which stay in buffers and in the interface.
    OutsideMemory,
}

/// Whether a storage class is one that the 8-bit and 16-bit storage capabilities cover.
fn is_storage(class: u32) -> bool {
    use storage_class::*;
    [Uniform, StorageBuffer, PushConstant, PhysicalStorageBuffer, Input, Output].contains(&class)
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
    for inst in all_instructions(module) {
        let types = module.args(inst).iter().chain([&inst]).map(|&value| module.ty(value));
        if let Some(ty) = types.clone().find(|&ty| map.changes(ty)) {
            check_instruction(module, inst, ty)?;
            let source = usize::from(module.op(inst) == Op::Store);
            changed.push((inst, types.clone().nth(source).unwrap_or(ty), module.ty(inst)));
        }
    }
    change_types(module, &map);
    for (inst, from, to) in changed {
        module.resolve_args(inst);
        walk.replace(module, inst, |inst| repair(inst, from, to, is_removed));
    }
    if is_removed(Type::F16) {
        walk.run(module, pack_without_rounding_twice);
    }
    module.resolve_aliases();
    Ok(())
}

fn describe(ty: Type) -> String {
    match ty {
        _ if ty.is_float() => format!("{}-bit floats", ty.bits()),
        _ if ty.is_int() => format!("{}-bit integers", ty.bits()),
        _ => "a removed type".to_owned(),
    }
}

fn check_globals(
    module: &Module,
    map: &TypeMap,
    is_removed: impl Fn(Type) -> bool,
) -> Result<(), Error> {
    let is_wide_vector = |ty: Type| is_removed(ty) && is_int64(ty) && ty.is_vector();
    let takes_more_locations = types_holding(module, is_wide_vector, |_| false);
    let is_narrow = types_holding(module, |ty| is_removed(ty) && ty.bits() < 32, |_| false);
    for &global in module.globals.iter().filter(|&&global| map.changes(module.ty(global))) {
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
            _ => format!("a specialization constant of {}; set its value first", describe(ty)),
        };
        return Err(refusal(global, what));
    }
    Ok(())
}

/// Refuses an instruction that does more with a changed type than carry or convert it.
fn check_instruction(module: &Module, inst: Value, ty: Type) -> Result<(), Error> {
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

/// Parts come before the constants that hold them, so one pass in order of age finds them ready.
fn change_types(module: &mut Module, map: &TypeMap) {
    for value in all_values(module) {
        let (old, op, imm) = (module.ty(value), module.op(value), module[value].imm);
        if !map.changes(old) || op == Op::Alias {
            continue;
        }
        let (ty, number) = (map.get(old), || Scalar::new(imm, old.bits()));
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
        module[func].result = map.get(module[func].result);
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

const SINGLES: Type = Type::F32.with_lanes(2);

/// The unpacking that a scalar is a lane of, and which lane.
fn unpacked_from(x: Term) -> Option<(Term, u32)> {
    (x.op() == Op::Extract && x.arg(0).op() == Op::UnpackHalf2x16)
        .then(|| (x.arg(0), x.imm() as u32))
}

/// The nearest 16-bit floats. Unlike `quantize_f16`, packing keeps subnormal ones.
fn round_to_half(x: Term) -> Term {
    let round = |pair: Term<'_>| {
        let packed = x.emit(Op::PackHalf2x16, Type::U32, &[x.with(pair.value)], 0);
        x.emit(Op::UnpackHalf2x16, SINGLES, &[packed], 0)
    };
    match x.ty() {
        _ if unpacked_from(x).is_some() => x,
        SINGLES => round(x),
        ty => {
            let lanes = x.parts();
            let pair = |lanes: &[Term<'_>]| {
                let pair = [lanes[0], lanes[lanes.len() - 1]].map(|lane| x.with(lane.value));
                let rounded = round(x.construct(SINGLES, pair));
                (0..lanes.len() as u32).map(move |lane| rounded.part(lane))
            };
            x.construct(ty, lanes.chunks(2).flat_map(pair))
        }
    }
}

/// Packs a float itself, rather than what packing and unpacking made of it.
fn pack_without_rounding_twice(inst: Term) -> Option<Term> {
    if inst.op() != Op::PackHalf2x16 || inst.arg(0).op() != Op::Construct {
        return None;
    }
    let source = |lane| {
        let (unpacking, lane) = unpacked_from(lane)?;
        (unpacking.arg(0).op() == Op::PackHalf2x16).then(|| unpacking.arg(0).arg(0).part(lane))
    };
    let lanes = inst.arg(0).parts();
    let sources: [Option<Term>; 2] = [source(lanes[0]), source(lanes[1])];
    sources.iter().flatten().next()?;
    let pair = sources.into_iter().zip(lanes).map(|(source, lane)| source.unwrap_or(lane));
    Some(inst.set_arg(0, inst.construct(SINGLES, pair)))
}

/// Splits each access to a composite with narrow parts in a buffer or the interface, as only
/// scalars and vectors can be converted.
fn split_stored_composites(
    module: &mut Module,
    walk: &Walk,
    holds: &Table<Type, bool>,
) -> Result<(), Error> {
    let is_stored = |module: &Module, pointer| {
        let ty = module.ty(pointer);
        module.types.storage_class(ty).is_some_and(is_storage)
            && module.types.pointee(ty).is_some_and(|pointee| holds[pointee])
    };
    let mut layout = Layout::new(&Size::natural);
    for inst in all_instructions(module) {
        let pointers = match module.op(inst) {
            Op::Load | Op::Store => 1,
            Op::CopyMemory => 2,
            _ => 0,
        };
        if let Some(&pointer) =
            module.args(inst)[..pointers].iter().find(|&&arg| is_stored(module, arg))
        {
            // Listing the pieces refuses what is too deep or too long to split.
            let pointee = module.types.pointee(module.ty(pointer)).unwrap_or(Type::VOID);
            let pieces = layout.leaves(module, &Place::new(pointer, pointee, Type::U32), true);
            pieces
                .map_err(|error| refusal(inst, format_args!("an access to a buffer: {error}")))?;
            if pointers == 2 {
                copy_as_load_and_store(module, inst);
            }
        }
    }
    walk.run(module, |inst| {
        let is_load = inst.op() == Op::Load;
        if !(is_load || inst.op() == Op::Store) || !is_stored(&inst.module(), inst.arg(0).value) {
            return None;
        }
        let whole = if is_load { inst } else { inst.arg(1) };
        let part = |at| {
            let mut args = inst.all_args();
            args[0] = args[0].chain(&[inst.word(at)]);
            let ty = inst.module().types.pointee(args[0].ty()).expect("it is a pointer");
            if !is_load {
                args[1] = whole.part(at);
            }
            let (part, access) = (
                inst.again(if is_load { ty } else { Type::VOID }, &args),
                MemoryAccess::from_imm(inst.imm()),
            );
            let least = if ty.is_numeric() { ty.bits() / 8 } else { access.alignment };
            inst.builder()[part.value].imm =
                MemoryAccess { alignment: access.alignment.min(least), ..access }.to_imm();
            part
        };
        let parts: Terms =
            (!whole.ty().is_numeric()).then(|| (0..whole.part_count()).map(part).collect())?;
        Some(if is_load { inst.construct(whole.ty(), parts) } else { *parts.first()? })
    });
    Ok(())
}
