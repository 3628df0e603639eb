//! Questions about types and instructions that several passes ask.

use nirvana_ir::spv::{decoration, linkage_type, storage_class};
use nirvana_ir::{Flags, Modes, Module, Notes, Op, Props, Type, Value};

/// Whether values of a type may meet in a block parameter.
pub fn can_merge(m: &Module, ty: Type) -> bool {
    match m.types.storage_class(ty) {
        Some(class) => class == storage_class::PhysicalStorageBuffer || m.header.is_kernel(),
        None => m.types.is_data(m.types.without_arrays(ty)) && m.header.can_compute(ty),
    }
}

/// Whether this is an image, a sampler or the like, or an array of them. Neither a parameter of a block
/// nor a variable of a function can carry it.
pub fn is_handle(m: &Module, ty: Type) -> bool {
    ty != Type::VOID
        && m.types.storage_class(ty).is_none()
        && !m.types.is_data(m.types.without_arrays(ty))
}

/// Whether an instruction gives the same if it is run again further on.
pub fn is_repeatable(m: &Module, inst: Value) -> bool {
    let is_unchanging = || {
        m[inst].flags.contains(Flags::REORDERABLE)
            || m.types.storage_class(m.ty(m.arg(inst, 0))) == Some(storage_class::UniformConstant)
    };
    m.op(inst).is_pure() || (m.op(inst) == Op::Load && is_unchanging())
}

/// Whether an access through a pointer has the flags of its variable. A parameter may point into
/// one that is volatile or coherent, and does not say so.
#[inline]
pub fn tells_access(m: &Module, pointer: Value) -> bool {
    m.op(m.root(pointer)) == Op::Variable
        || Modes::GLOBAL.union(Modes::LOCAL).contains(m.modes_behind(pointer))
        || m.header.is_kernel()
}

/// Whether a `select` may give this type.
pub fn can_select(m: &Module, ty: Type) -> bool {
    let is_aggregate = !ty.is_numeric() && m.types.is_data(ty);
    can_merge(m, ty) && (!is_aggregate || (m.header.version >= 4 && can_take_apart(m, ty)))
}

/// Whether the parts of a composite may be extracted and put together. They may not if the module
/// declares a narrow type for storage alone, and this might hold one.
#[inline]
pub fn can_take_apart(m: &Module, ty: Type) -> bool {
    use nirvana_ir::spv::capability::*;
    if ty.is_numeric() {
        return m.header.can_compute(ty);
    }
    let declares = |range: std::ops::RangeInclusive<u32>| {
        m.header.capabilities.iter().any(|capability| range.contains(capability))
    };
    let has_16 = declares(StorageBuffer16BitAccess..=StorageInputOutput16);
    let has_8 = declares(StorageBuffer8BitAccess..=StoragePushConstant8);
    (!has_16 || (m.header.has(Int16) && m.header.has(Float16))) && (!has_8 || m.header.has(Int8))
}

/// Whether other modules can name what has these notes.
pub fn is_exported(m: &Module, notes: Notes) -> bool {
    let linkage = m.decoration(notes, decoration::LinkageAttributes);
    linkage.is_some_and(|words| words.last() != Some(&linkage_type::Import))
}

/// Whether it does no harm to run an instruction on paths that did not run it, once
/// [`drop_promises`] has been applied.
pub fn can_speculate(m: &Module, inst: Value) -> bool {
    let (op, flags) = (m.op(inst), m[inst].flags);
    if op.is(Props::EFFECTS | Props::CONVERGENT | Props::DESCRIPTOR | Props::DIVERGENT) {
        return false;
    }
    if op.is(Props::READS) {
        return flags.contains(Flags::SPECULATABLE) && !flags.contains(Flags::VOLATILE);
    }
    // Merely forming a logical pointer out of bounds is undefined.
    if op.is(Props::ADDRESS) && !can_merge(m, m.ty(inst)) {
        return flags.contains(Flags::SPECULATABLE);
    }
    if op.is(Props::PARTIAL) {
        let is_harmless = |divisor: nirvana_ir::Scalar| ![0, -1].contains(&divisor.signed());
        let divisor = m.args(inst).get(1).and_then(|&divisor| m.as_splat(divisor));
        return divisor.is_some_and(is_harmless);
    }
    // SPIR-V leaves the behaviour, not just the result, undefined if the index is out of range.
    !matches!(op, Op::ExtractDynamic | Op::InsertDynamic) && !flags.contains(Flags::DECORATED)
}

/// Drops the flags whose truth may have rested on the path to an instruction.
pub fn drop_promises(m: &mut Module, inst: Value) {
    m[inst].flags -= Flags::NO_SIGNED_WRAP | Flags::NO_UNSIGNED_WRAP | Flags::IN_BOUNDS;
}

/// Roughly what an instruction costs a GPU, in simple operations on one lane.
pub fn cost(m: &Module, inst: Value) -> u32 {
    let op = m.op(inst);
    let lanes = |value: Value| if m.ty(value).is_numeric() { m.ty(value).lanes() } else { 16 };
    if op.is(Props::READS) {
        1 + lanes(inst)
    } else if !op.is(Props::FOLDS | Props::DERIVATIVE) || op == Op::Bitcast {
        0
    } else if op.is(Props::PER_COMPONENT) {
        lanes(inst)
    } else {
        2 * m.args(inst).iter().map(|&arg| lanes(arg)).max().unwrap_or(1)
    }
}
