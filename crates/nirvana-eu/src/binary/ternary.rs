//! Three-source instructions before Gen11, which exist only in Align16.
//!
//! Nearly all of them use plain regions, so they are shown as later generations would write them:
//! a replicated source is a scalar, and four channels masked down to one are a single channel.

use super::field::code_of;
use super::values::ALIGN1_PREDICATES;
use super::{Unencodable, layout};
use crate::isa::{
    Destination, Generation, Instruction, Options, Place, Region, Register, Slot, Swizzle, Type,
};

/// An Align16 source that is not replicated.
pub const ROWS_OF_FOUR: Region = Region::new(4, 4, 1);
/// The same elements, as Intel's tools write them for each source.
const PACKED: [Region; 3] = [Region::new(2, 2, 1), Region::new(2, 2, 1), Region::new(1, 1, 0)];

/// The elements that share a write mask, and the mask of the first.
fn group(ty: Type) -> (u8, u8) {
    if ty == Type::DF { (2, 0b11) } else { (4, 0b1) }
}

/// Moves a place back to the start of its group, and says how many elements that was.
fn round_down(place: &mut Place, ty: Type) -> u8 {
    let Place::Direct(Register { offset, .. }) = place else { return 0 };
    let element = *offset / ty.size() as u8 % group(ty).0;
    *offset -= element * ty.size() as u8;
    element
}

/// The Align16 instruction that does the same as a plain one.
pub fn to_align16(mut instruction: Instruction) -> Result<Instruction, Unencodable> {
    let dst = &mut instruction.dst;
    if instruction.exec_size == 1 {
        let (channels, first_mask) = group(dst.ty);
        dst.write_mask = first_mask << (round_down(&mut dst.place, dst.ty) * (4 / channels));
        instruction.exec_size = channels;
    }
    for (index, source) in instruction.src.iter_mut().enumerate() {
        match source.region.stride() {
            // 64 bits cannot be replicated, but a swizzle does as well.
            Some(0) if source.ty == Type::DF => {
                let second = round_down(&mut source.place, source.ty) != 0;
                source.swizzle = if second { Swizzle::ZWZW } else { Swizzle::XYXY };
                source.region = ROWS_OF_FOUR;
            }
            Some(0) => source.region = Region::SCALAR,
            Some(1) => source.region = ROWS_OF_FOUR,
            _ => {
                return Err(
                    Slot::source(index).cannot("a region that is neither packed nor scalar")
                );
            }
        }
    }
    Ok(instruction.with(Options::ALIGN16))
}

/// The plain instruction of which [`to_align16`] makes this one, if there is one.
pub fn from_align16(original: &Instruction) -> Option<Instruction> {
    let mut plain = *original;
    plain.options.remove(Options::ALIGN16);
    if let Some(predicate) = plain.predicate {
        code_of(ALIGN1_PREDICATES, predicate.mode)?;
    }
    let dst = &mut plain.dst;
    if dst.write_mask != Destination::FULL_MASK {
        let element = dst.write_mask.trailing_zeros() / u32::from(4 / group(dst.ty).0);
        dst.place = dst.place.advanced(element * dst.ty.size());
        dst.write_mask = Destination::FULL_MASK;
        plain.exec_size = 1;
    }
    for (source, packed) in plain.src.iter_mut().zip(PACKED) {
        if source.swizzle != Swizzle::XYZW {
            source.place =
                source.place.advanced(if source.swizzle == Swizzle::ZWZW { 8 } else { 0 });
            (source.region, source.swizzle) = (Region::SCALAR, Swizzle::XYZW);
        } else if source.region == ROWS_OF_FOUR {
            source.region = packed;
        }
    }
    (to_align16(plain).ok()? == *original).then_some(plain)
}

/// The `<vertical; horizontal>` that stands for a region on a source of a three-source instruction.
pub fn strides(generation: Generation, index: usize, region: Region) -> (u8, u8) {
    let Region { vertical, horizontal, .. } = region;
    let as_given = index < 2
        && region == Region::ternary(vertical, horizontal)
        && layout::of(generation).ternary_vertical_strides.contains(&Some(vertical));
    match region.stride() {
        Some(stride) if !as_given => (if index < 2 && stride != 0 { 8 } else { 0 }, stride),
        _ => (vertical, horizontal),
    }
}
