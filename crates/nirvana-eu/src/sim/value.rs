//! Bits together with which of them are undefined.
//!
//! Compilers copy and spill whole registers of which only some lanes were written, so a read alone
//! is no fault. Undefined bits travel with the data, and are reported where they have an effect.

/// What undefined bytes hold: large as an integer and as a float, so that a leak shows.
const FILLER: u8 = 0xcd;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Value {
    pub bits: u64,
    pub undefined: u64,
}

impl Value {
    pub const UNDEFINED: Self = Self { bits: u64::from_le_bytes([FILLER; 8]), undefined: u64::MAX };

    pub const fn known(bits: u64) -> Self {
        Self { bits, undefined: 0 }
    }

    pub const fn is_defined(self) -> bool {
        self.undefined == 0
    }

    pub const fn undefined_if(self, condition: bool) -> Self {
        if condition { Self { undefined: u64::MAX, ..self } } else { self }
    }

    pub const fn truncated(self, size: usize) -> Self {
        Self { bits: self.bits & low_bytes(size), undefined: self.undefined & low_bytes(size) }
    }

    /// The low `size` bytes, and above them undefined ones.
    pub const fn padded(self, size: usize) -> Self {
        let kept = low_bytes(size);
        Self {
            bits: self.bits & kept | Self::UNDEFINED.bits & !kept,
            undefined: self.undefined | !kept,
        }
    }
}

/// A mask of 1 to 8 bytes.
pub const fn low_bytes(size: usize) -> u64 {
    u64::MAX >> (64 - 8 * size)
}

pub fn read_bits(bytes: &[u8]) -> u64 {
    match *bytes {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        _ => bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
    }
}

pub fn write_bits(bytes: &mut [u8], bits: u64) {
    bytes.copy_from_slice(&bits.to_le_bytes()[..bytes.len()]);
}

/// Storage that remembers which of its bits are undefined.
#[derive(Clone, Default)]
pub struct Cells {
    bytes: Vec<u8>,
    undefined: Vec<u8>,
}

impl Cells {
    pub fn undefined(size: usize) -> Self {
        Self { bytes: vec![FILLER; size], undefined: vec![0xff; size] }
    }

    pub fn get(&self, at: usize, size: usize) -> Option<Value> {
        let range = at..at.checked_add(size)?;
        Some(Value {
            bits: read_bits(self.bytes.get(range.clone())?),
            undefined: read_bits(&self.undefined[range]),
        })
    }

    pub fn set(&mut self, at: usize, size: usize, value: Value) -> Option<()> {
        let range = at..at.checked_add(size)?;
        write_bits(self.bytes.get_mut(range.clone())?, value.bits);
        write_bits(&mut self.undefined[range], value.undefined);
        Some(())
    }

    pub fn fill(&mut self, at: usize, bytes: &[u8]) {
        self.bytes[at..][..bytes.len()].copy_from_slice(bytes);
        self.undefined[at..][..bytes.len()].fill(0);
    }
}
