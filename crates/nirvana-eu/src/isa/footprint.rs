//! Which bytes of the general registers an operand touches.

use super::{File, Format, Instruction, Opcode, Place, REGISTER_BYTES, Swizzle};
use std::ops::Range;

/// Bytes of consecutive general registers: exact for the first two, and all of any others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    first: u16,
    count: u16,
    bytes: u64,
}

impl Footprint {
    pub const EMPTY: Self = Self::whole(0, 0);

    /// Every byte of `count` registers.
    pub const fn whole(first: u16, count: u16) -> Self {
        Self { first, count, bytes: u64::MAX }
    }

    /// Elements of `size` bytes, at these offsets from the start of a register.
    pub fn of_elements(first: u16, size: u32, offsets: impl Iterator<Item = u32>) -> Self {
        let (mut bytes, mut end) = (0, 0);
        for offset in offsets {
            bytes |= ((1u64 << size) - 1).checked_shl(offset).unwrap_or(0);
            end = end.max(offset + size);
        }
        Self { first, count: end.div_ceil(REGISTER_BYTES) as u16, bytes }
    }

    /// The same for `count` elements that lie `step` bytes apart.
    fn of_run(first: u16, size: u32, start: u32, step: u32, count: u8) -> Self {
        let count = if step == 0 { count.min(1) } else { count };
        Self::of_elements(first, size, (0..count.into()).map(|index: u32| start + index * step))
    }

    pub fn registers(self) -> Range<u32> {
        self.first.into()..u32::from(self.first) + u32::from(self.count)
    }

    /// One bit for each byte that it touches of a register.
    pub fn bytes_of(self, register: u32) -> u32 {
        match register.wrapping_sub(self.first.into()) {
            index if index >= self.count.into() => 0,
            index @ 0..2 => (self.bytes >> (32 * index)) as u32,
            _ => u32::MAX,
        }
    }

    /// The first register of which both touch the same byte.
    pub fn overlap(self, other: Self) -> Option<u32> {
        let (ours, theirs) = (self.registers(), other.registers());
        (ours.start.max(theirs.start)..ours.end.min(theirs.end))
            .find(|&register| self.bytes_of(register) & other.bytes_of(register) != 0)
    }

    /// One bit for each general register that it touches.
    pub fn register_set(self) -> u128 {
        let below = |count: u32| 1u128.checked_shl(count).map_or(u128::MAX, |bit| bit - 1);
        below(self.registers().end) & !below(self.registers().start)
    }
}

impl Instruction {
    /// The general registers that it writes. `None` if only running it would tell: the
    /// destination is indirect, or the length of a reply is in the address register.
    pub fn written(&self) -> Option<Footprint> {
        let dst = &self.dst;
        footprint(dst.place, |first, offset| {
            Some(match self.opcode {
                opcode if !opcode.has_destination() => Footprint::EMPTY,
                opcode if opcode.is_send() => {
                    Footprint::whole(first, self.message.reply_length()?.into())
                }
                Opcode::Call | Opcode::Calla => {
                    Footprint::of_elements(first, 8, [offset].into_iter())
                }
                // The remainder goes to the registers after the quotient.
                Opcode::MathDivide => {
                    Footprint::whole(first, 2 * u16::from(self.exec_size.div_ceil(8)))
                }
                _ => {
                    let channels =
                        (0..self.exec_size.into()).filter(|c| dst.write_mask >> (c % 4) & 1 != 0);
                    let offsets = channels.map(|channel| offset + dst.element_offset(channel));
                    Footprint::of_elements(first, dst.ty.size(), offsets)
                }
            })
        })
    }

    /// The general registers that one source reads, or `None` as for [`written`](Self::written).
    pub fn read(&self, index: usize) -> Option<Footprint> {
        let Some(source) = self.sources().get(index) else { return Some(Footprint::EMPTY) };
        footprint(source.place, |first, offset| {
            let run = |size| Footprint::of_elements(first, size, [offset].into_iter());
            Some(match (self.opcode, index) {
                (opcode, _) if opcode.is_send() => {
                    Footprint::whole(first, self.message.payload_length(index)?.into())
                }
                (Opcode::Ret | Opcode::Brc, _) => run(8),
                (opcode, _) if opcode.format() == Format::Branch => run(4),
                // Four coefficients, and two barycentric coordinates for each channel.
                (Opcode::Line | Opcode::Pln, 0) => run(16),
                (Opcode::Pln, _) => {
                    Footprint::whole(first, 2 * u16::from(self.exec_size.div_ceil(8)))
                }
                _ if source.swizzle == Swizzle::XYZW && source.region.stride().is_some() => {
                    let step = source.element_offset(1);
                    Footprint::of_run(first, source.ty.size(), offset, step, self.exec_size)
                }
                _ => {
                    let offsets =
                        (0..self.exec_size.into()).map(|c| offset + source.element_offset(c));
                    Footprint::of_elements(first, source.ty.size(), offsets)
                }
            })
        })
    }
}

fn footprint(
    place: Place,
    direct: impl FnOnce(u16, u32) -> Option<Footprint>,
) -> Option<Footprint> {
    match place.in_file(File::General) {
        Some(register) => direct(register.number.into(), register.offset.into()),
        None => (!place.is_indirect()).then_some(Footprint::EMPTY),
    }
}
