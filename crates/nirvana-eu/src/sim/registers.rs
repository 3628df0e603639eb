//! A thread's registers, and the elements that operands name in them.

use super::float::{self, Controls};
use super::value::{Cells, Value, low_bytes};
use super::{Cause, Origin};
use crate::isa::{Destination, File, Place, REGISTER_BYTES, Register, Source, Type};
use std::ops::Range;

/// The modelled files lie one after another, in this order, with these sizes in bytes.
const FILES: [(File, usize); 8] = [
    (File::General, 4096),
    (File::Accumulator, 64),
    (File::Address, 32),
    (File::Flag, 8),
    (File::Control, 12),
    (File::State, 16),
    (File::Notification, 4),
    (File::ChannelEnable, 4),
];
const TOTAL_BYTES: usize = extent(File::ChannelEnable).unwrap().end;
const ACCUMULATORS: Range<usize> = extent(File::Accumulator).unwrap();

const fn extent(file: File) -> Option<Range<usize>> {
    let (mut index, mut start) = (0, 0);
    while index < FILES.len() {
        let end = start + FILES[index].1;
        if FILES[index].0 as u8 == file as u8 {
            return Some(start..end);
        }
        (index, start) = (index + 1, end);
    }
    None
}

/// Where a modelled file starts.
pub const fn start(file: File) -> usize {
    extent(file).unwrap().start
}

const fn register_bytes(file: File) -> usize {
    if matches!(file, File::Flag) { 4 } else { REGISTER_BYTES as usize }
}

/// The position of `size` bytes, `offset` further on than a register.
pub fn locate(register: Register, offset: u32, size: usize) -> Result<usize, Cause> {
    let Register { file, number, .. } = register;
    let Some(extent) = extent(file) else {
        return Cause::not_modelled(format_args!("register {file}{number}"));
    };
    let at = extent.start
        + usize::from(number) * register_bytes(file)
        + usize::from(register.offset)
        + offset as usize;
    if at + size <= extent.end { Ok(at) } else { Err(Cause::OutsideRegisters) }
}

fn register_at(at: usize) -> Option<Register> {
    let &(file, _) = FILES.iter().rfind(|&&(file, _)| start(file) <= at)?;
    let (within, size) = (at - start(file), register_bytes(file));
    Some(Register { file, number: (within / size) as u8, offset: (within % size) as u8 })
}

pub struct Registers {
    cells: Cells,
    /// For each dword that was given undefined bits, where they came from.
    origins: Vec<Option<Origin>>,
    /// For each word of the accumulators, all the bits of the integer that starts there.
    wide: [i128; 32],
    /// The offset of the running instruction.
    pub reader: u32,
    /// Where the undefined bits that were last read came from.
    pub suspect: Origin,
    pub allow_unwritten: bool,
}

impl Registers {
    pub fn new(allow_unwritten: bool) -> Self {
        let (cells, origins) = (Cells::undefined(TOTAL_BYTES), vec![None; TOTAL_BYTES / 4]);
        Self {
            cells,
            origins,
            wide: [0; 32],
            reader: 0,
            suspect: Origin::default(),
            allow_unwritten,
        }
    }

    pub fn fill(&mut self, at: usize, bytes: &[u8]) {
        self.cells.fill(at, bytes);
    }

    /// Looks without counting as a read.
    pub fn peek(&self, at: usize, size: usize) -> Value {
        self.cells.get(at, size).unwrap_or(Value::UNDEFINED)
    }

    pub fn get(&mut self, at: usize, size: usize) -> Value {
        let value = self.peek(at, size);
        if !value.is_defined() {
            self.blame(at + value.undefined.trailing_zeros() as usize / 8);
        }
        value
    }

    fn blame(&mut self, at: usize) {
        let inherited = self.origins.get(at / 4).copied().flatten();
        self.suspect =
            inherited.unwrap_or_else(|| Origin { offset: self.reader, register: register_at(at) });
    }

    pub fn set(&mut self, at: usize, size: usize, value: Value) {
        if self.cells.set(at, size, value).is_some() && value.undefined & low_bytes(size) != 0 {
            self.origins[at / 4..=(at + size - 1) / 4].fill(Some(self.suspect));
        }
    }

    /// The bits of a value that is about to have an effect.
    pub fn require(&self, value: Value, what: &'static str) -> Result<u64, Cause> {
        if value.is_defined() || self.allow_unwritten {
            Ok(value.bits)
        } else {
            Err(Cause::Unwritten { what, origin: self.suspect })
        }
    }

    pub fn controls(&self) -> Controls {
        Controls(self.peek(start(File::Control), 4).bits as u32)
    }

    /// All 64 flag bits. Those in `used` count as read.
    pub fn flags(&mut self, used: u64) -> Value {
        let flags = self.peek(start(File::Flag), 8);
        if flags.undefined & used != 0 {
            self.blame(start(File::Flag) + (flags.undefined & used).trailing_zeros() as usize / 8);
        }
        flags
    }

    /// Sets one flag bit to the lowest of a value.
    pub fn set_flag(&mut self, bit: u32, value: Value) {
        let (at, shift) = (start(File::Flag) + bit as usize / 8 % 8, bit % 8);
        let old = self.peek(at, 1);
        let merge = |old: u64, new: u64| old & !(1 << shift) | (new & 1) << shift;
        self.cells.set(
            at,
            1,
            Value {
                bits: merge(old.bits, value.bits),
                undefined: merge(old.undefined, value.undefined),
            },
        );
        if value.undefined & 1 != 0 {
            self.origins[at / 4] = Some(self.suspect);
        }
    }

    /// The integer at a position in the accumulators, with the bits that no register could hold.
    pub fn wide(&self, at: usize) -> i128 {
        self.wide[(at - ACCUMULATORS.start) / 2]
    }

    pub fn set_wide(&mut self, at: usize, integer: i128) {
        if ACCUMULATORS.contains(&at) {
            self.wide[(at - ACCUMULATORS.start) / 2] = integer;
        }
    }

    /// The byte of the general registers that a word of `a0` and an offset point at.
    pub fn pointed_at(&mut self, word: u32, offset: i16) -> Value {
        let pointer = self.get(start(File::Address) + 2 * (word as usize % 16), 2);
        Value { bits: (pointer.bits as u16).wrapping_add_signed(offset).into(), ..pointer }
    }

    /// A channel's element of a source, before any modifier.
    pub fn read(&mut self, source: &Source, channel: u32) -> Result<Value, Cause> {
        let size = source.ty.size() as usize;
        Ok(match source.place {
            Place::Immediate(bits) => Value::known(match source.ty {
                Type::UV => bits >> (channel % 8 * 4) & 0xf,
                Type::V => ((bits << (60 - channel % 8 * 4)) as i64 >> 60) as u64 & 0xffff,
                Type::VF => float::widen_restricted((bits >> (channel % 4 * 8)) as u8).into(),
                _ => bits,
            }),
            Place::Direct(register) if register.file == File::Null => self.nothing(size),
            Place::Direct(register) => {
                self.get(locate(register, source.element_offset(channel), size)?, size)
            }
            Place::Indirect { address, offset } => {
                let per_row = source.region.has_address_per_row();
                let row = if per_row { channel / u32::from(source.region.width.max(1)) } else { 0 };
                let pointer = self.pointed_at(u32::from(address) + row, offset);
                let at = pointer.bits as usize + source.element_offset(channel) as usize;
                // Shuffles run in all channels, and those that are off may point anywhere.
                match pointer.is_defined() {
                    true if at + size <= ACCUMULATORS.start => self.get(at, size),
                    true => self.nothing(size),
                    false => Value::UNDEFINED.truncated(size),
                }
            }
        })
    }

    fn nothing(&mut self, size: usize) -> Value {
        self.suspect = Origin { offset: self.reader, register: Place::NULL.direct() };
        Value::UNDEFINED.truncated(size)
    }

    /// The position of a channel's element of a destination, unless that is `null`.
    pub fn target(&mut self, dst: &Destination, channel: u32) -> Result<Option<usize>, Cause> {
        let (offset, size) = (dst.element_offset(channel), dst.ty.size() as usize);
        match dst.place {
            Place::Direct(register) if register.file != File::Null => {
                locate(register, offset, size).map(Some)
            }
            Place::Indirect { address, offset: from_pointer } => {
                let pointer = self.pointed_at(address.into(), from_pointer);
                let first = Register { file: File::General, number: 0, offset: 0 };
                locate(
                    first,
                    self.require(pointer, "an indirect destination")? as u32 + offset,
                    size,
                )
                .map(Some)
            }
            _ => Ok(None),
        }
    }
}
