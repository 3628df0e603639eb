//! Narrow types that leave arithmetic but stay in buffers and in the interface.

use super::refusal;
use crate::Error;
use crate::lower::emit::{Terms, Walk, all_instructions};
use crate::lower::layout::{Layout, Place, Size, copy_as_load_and_store};
use nirvana_ir::spv::storage_class;
use nirvana_ir::{MemoryAccess, Module, Op, Table, Type};

/// Whether a storage class is one that the 8-bit and 16-bit storage capabilities cover.
pub fn is_storage(class: u32) -> bool {
    use storage_class::*;
    [Uniform, StorageBuffer, PushConstant, PhysicalStorageBuffer, Input, Output].contains(&class)
}

/// Splits each access to a composite with narrow parts in a buffer or the interface, as only
/// scalars and vectors can be converted.
pub fn split_stored_composites(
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
