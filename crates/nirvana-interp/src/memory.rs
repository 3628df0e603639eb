//! The address space.
//!
//! An address holds an object's number above an offset, so every access is checked against the
//! object that its pointer came from. As on a GPU, an invocation's own variable has the same address
//! in all invocations, which makes every variable's pointer a constant.

use crate::error::fail;
use crate::{Buffer, Result};
use nirvana_ir::Value;
use std::ops::Range;

/// The bank of what each invocation has for itself.
pub const PRIVATE: usize = 0;
/// The bank of what a workgroup shares, and of the module's own data.
pub const SHARED: usize = 1;
pub const PUSH_CONSTANTS: usize = 2;
/// The most bytes that the private bank, or the shared one, may have.
pub const MAX_BANK: u64 = 1 << 28;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Unbound,
    Plain,
    /// Checked by the device under robust buffer access.
    Buffer,
    /// An array of descriptors, which holds the addresses of its buffers.
    Descriptors,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Object {
    pub kind: Kind,
    pub bank: usize,
    pub start: usize,
    pub size: usize,
    pub variable: Value,
}

pub struct Memory {
    pub banks: Vec<Buffer>,
    /// The variables' objects, and then those of the current run's resources. The first is null.
    pub objects: Vec<Object>,
    /// The bytes of the private bank that one invocation takes.
    pub private_size: usize,
    offset_bits: u32,
}

impl Memory {
    pub fn new(pointer_size: u64) -> Self {
        Self {
            banks: vec![Buffer::default(); PUSH_CONSTANTS + 1],
            objects: vec![Object::default()],
            private_size: 0,
            offset_bits: if pointer_size == 4 { 21 } else { 42 },
        }
    }

    /// An object starts in the middle of its addresses, so that a kernel's pointer can step before
    /// it and back.
    pub fn start_of(&self, number: usize) -> u64 {
        (2 * number as u64 + 1) << (self.offset_bits - 1)
    }

    /// Adds an object, and gives the address of its start.
    pub fn add(&mut self, object: Object) -> Result<u64> {
        let (number, middle) = (self.objects.len(), 1 << (self.offset_bits - 1));
        if number >= 2 << (self.offset_bits / 2) || object.size as u64 >= middle {
            fail!(Unsupported, "the objects are too many or too large for the module's pointers");
        }
        self.objects.push(object);
        Ok(self.start_of(number))
    }

    /// Adds an object at the end of the private or the shared bank.
    pub fn allocate(&mut self, bank: usize, size: u64, variable: Value) -> Result<u64> {
        let start =
            if bank == PRIVATE { self.private_size } else { self.banks[bank].bytes().len() };
        if start as u64 + size > MAX_BANK {
            fail!(Unsupported, "the variables take more than {MAX_BANK} bytes");
        }
        let size = size as usize;
        if bank == PRIVATE {
            self.private_size += size;
        } else {
            self.banks[bank].resize(start + size);
        }
        self.add(Object { kind: Kind::Plain, bank, start, size, variable })
    }

    #[inline]
    pub fn number(&self, address: u64) -> usize {
        (address >> self.offset_bits) as usize
    }

    #[inline]
    pub fn object(&self, address: u64) -> &Object {
        self.objects.get(self.number(address)).unwrap_or(&self.objects[0])
    }

    #[inline]
    pub fn offset(&self, address: u64) -> i64 {
        (address & ((1 << self.offset_bits) - 1)) as i64 - (1 << (self.offset_bits - 1))
    }

    /// An address of the same object that is out of bounds, and stays so.
    pub fn stray(&self, address: u64) -> u64 {
        address >> self.offset_bits << self.offset_bits
    }

    /// An address some bytes on, which never reaches another object.
    #[inline]
    pub fn advance(&self, address: u64, bytes: i128) -> u64 {
        let moved = i128::from(address).saturating_add(bytes);
        let stays = moved >> self.offset_bits == i128::from(address >> self.offset_bits);
        let is_plain_number = self.number(address) == 0;
        let stray = self.stray(address);
        if is_plain_number || (stays && address != stray) { moved as u64 } else { stray }
    }

    /// The bank and range of some bytes, if they all lie in the object.
    #[inline]
    pub fn locate(&self, address: u64, size: usize, seat: usize) -> Option<(usize, Range<usize>)> {
        let (object, offset) = (self.object(address), usize::try_from(self.offset(address)).ok()?);
        let own = if object.bank == PRIVATE { seat * self.private_size } else { 0 };
        let start = own + object.start + offset;
        (offset.checked_add(size)? <= object.size).then(|| (object.bank, start..start + size))
    }

    /// Makes a whole object poison, or with no origin, zero.
    pub fn clear(&mut self, address: u64, seat: usize, origin: Value) {
        if let Some((bank, range)) = self.locate(address, self.object(address).size, seat) {
            self.banks[bank].clear(range, origin);
        }
    }
}
