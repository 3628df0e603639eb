//! Bit fields, and reading and writing them with a record of which bits were used.

use super::Unencodable;
use crate::isa::Slot;

/// Ranges `(high, low)` of an instruction's bits, which together make one number, most
/// significant first. A field that a format lacks has none, and holds only zero.
#[derive(Clone, Copy)]
pub struct Field {
    ranges: &'static [(u8, u8)],
    pub mask: u128,
}

/// `bits![95, 72:64]` is the field of bit 95 followed by bits 72 to 64.
macro_rules! bits {
    ($($high:literal $(: $low:literal)?),*) => {
        const { $crate::binary::field::Field::new(&[$(($high, [$($low,)? $high][0])),*]) }
    };
}
pub(super) use bits;

const fn ones(count: u8) -> u64 {
    u64::MAX >> (64 - count)
}

impl Field {
    pub const fn new(ranges: &'static [(u8, u8)]) -> Self {
        let (mut mask, mut index) = (0, 0);
        while index < ranges.len() {
            let (high, low) = ranges[index];
            mask |= (ones(high - low + 1) as u128) << low;
            index += 1;
        }
        Self { ranges, mask }
    }

    pub const fn exists(&self) -> bool {
        self.mask != 0
    }

    #[inline]
    pub fn get(&self, bits: u128) -> u64 {
        self.ranges.iter().fold(0, |value: u64, &(high, low)| {
            let count = high - low + 1;
            value.unbounded_shl(count.into()) | (bits >> low) as u64 & ones(count)
        })
    }

    /// The value at its position, and whatever of it did not fit.
    #[inline]
    fn split(&self, value: u64) -> (u128, u64) {
        self.ranges.iter().rfold((0, value), |(bits, rest), &(high, low)| {
            let count = high - low + 1;
            (bits | u128::from(rest & ones(count)) << low, rest.unbounded_shr(count.into()))
        })
    }

    /// The value at its position, cut to fit.
    pub fn place(&self, value: u64) -> u128 {
        self.split(value).0
    }
}

/// An instruction's bits, and which of them mean something.
#[derive(Clone, Copy, Default)]
pub struct Bits {
    pub value: u128,
    pub used: u128,
}

impl Bits {
    #[inline]
    pub fn take(&mut self, field: &Field) -> u64 {
        self.used |= field.mask;
        field.get(self.value)
    }

    pub fn take_flag(&mut self, field: &Field) -> bool {
        self.take(field) != 0
    }

    /// Looks the field up in a table of what its values mean.
    pub fn take_one_of<T: Copy>(&mut self, field: &Field, table: &[Option<T>]) -> Option<T> {
        *table.get(self.take(field) as usize)?
    }

    #[inline]
    pub fn put(
        &mut self,
        field: &Field,
        value: impl Into<u64>,
        what: Unencodable,
    ) -> Result<(), Unencodable> {
        let (bits, rest) = field.split(value.into());
        self.value |= bits;
        self.used |= field.mask;
        if rest == 0 { Ok(()) } else { Err(what) }
    }

    pub fn put_one_of<T: PartialEq>(
        &mut self,
        field: &Field,
        table: &[Option<T>],
        value: T,
        what: Unencodable,
    ) -> Result<(), Unencodable> {
        self.put(field, code_of(table, value).ok_or(what)?, what)
    }
}

pub fn code_of<T: PartialEq>(table: &[Option<T>], value: T) -> Option<u64> {
    table.iter().position(|entry| entry.as_ref() == Some(&value)).map(|code| code as u64)
}

impl Slot {
    pub(super) const fn cannot(self, what: &'static str) -> Unencodable {
        Unencodable { slot: self, what }
    }
}
