//! Bit fields, and reading and writing them with a record of which bits were used.

use super::Unencodable;
use crate::isa::Slot;

/// Ranges `(high, low)` of an instruction's bits, which together make one number, most
/// significant first. A field that a format lacks has none, and holds only zero.
#[derive(Clone, Copy)]
pub struct Field {
    pub mask: u128,
    /// All but the last range. Most fields have only one.
    upper: &'static [(u8, u8)],
    /// The last range: a bit for each of its own, and where it starts.
    ones: u64,
    low: u8,
    count: u8,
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
        match *ranges {
            [] => Self { mask, upper: ranges, ones: 0, low: 0, count: 0 },
            [ref upper @ .., (high, low)] => {
                Self { mask, upper, ones: ones(high - low + 1), low, count: high - low + 1 }
            }
        }
    }

    pub const fn exists(&self) -> bool {
        self.mask != 0
    }

    #[inline(always)]
    pub fn get(&self, bits: u128) -> u64 {
        let last = (bits >> self.low) as u64 & self.ones;
        if self.upper.is_empty() { last } else { self.get_upper(bits) << self.count | last }
    }

    fn get_upper(&self, bits: u128) -> u64 {
        self.upper.iter().fold(0, |value, &(high, low)| {
            let count = high - low + 1;
            value << count | (bits >> low) as u64 & ones(count)
        })
    }

    /// The value at its position, and whether it fits.
    #[inline(always)]
    const fn split(&self, value: u64) -> (u128, bool) {
        if value <= self.ones {
            return ((value as u128) << self.low, true);
        }
        self.split_among_ranges(value)
    }

    #[inline(never)]
    const fn split_among_ranges(&self, value: u64) -> (u128, bool) {
        let (mut bits, mut upper) = (((value & self.ones) as u128) << self.low, self.upper);
        let mut rest = value >> self.count;
        while let [ref higher @ .., (high, low)] = *upper {
            bits |= ((rest & ones(high - low + 1)) as u128) << low;
            (rest, upper) = (rest >> (high - low + 1), higher);
        }
        (bits, rest == 0)
    }

    /// The value at its position, cut to fit.
    #[inline(always)]
    pub const fn place(&self, value: u64) -> u128 {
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

    #[inline(always)]
    pub fn put(
        &mut self,
        field: &Field,
        value: impl Into<u64>,
        what: Unencodable,
    ) -> Result<(), Unencodable> {
        let (bits, fits) = field.split(value.into());
        self.value |= bits;
        self.used |= field.mask;
        if fits { Ok(()) } else { Err(what) }
    }

    #[inline(always)]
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

#[inline]
pub fn code_of<T: PartialEq>(table: &[Option<T>], value: T) -> Option<u64> {
    table.iter().position(|entry| entry.as_ref() == Some(&value)).map(|code| code as u64)
}

impl Slot {
    pub(super) const fn cannot(self, what: &'static str) -> Unencodable {
        Unencodable { slot: self, what }
    }
}
