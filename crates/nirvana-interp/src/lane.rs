//! One scalar of a running program.

use crate::layout::MatrixLayout;
use nirvana_ir::{Number, Scalar, Value};

/// A number, a pointer or a handle. Composites are flattened to these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lane {
    pub(crate) bits: u64,
    /// What made the unknown bytes so.
    pub(crate) origin: Value,
    /// A bit for each byte that is poison.
    pub(crate) unknown: u8,
    /// For a pointer into a member of a struct, how that member's matrices lie in memory.
    pub(crate) matrix: MatrixLayout,
}

impl Default for Lane {
    #[inline]
    fn default() -> Self {
        0.into()
    }
}

impl From<u64> for Lane {
    #[inline]
    fn from(bits: u64) -> Self {
        Self { bits, origin: Value::NONE, unknown: 0, matrix: MatrixLayout::default() }
    }
}

impl From<bool> for Lane {
    #[inline]
    fn from(value: bool) -> Self {
        u64::from(value).into()
    }
}

impl From<Scalar> for Lane {
    #[inline]
    fn from(number: Scalar) -> Self {
        number.bits().into()
    }
}

impl Lane {
    /// The bits, zero-extended, unless any is poison.
    #[inline]
    pub fn get(self) -> Option<u64> {
        (self.unknown == 0).then_some(self.bits)
    }

    /// The instruction or variable that made this poison, if it is.
    #[inline]
    pub fn poison(self) -> Option<Value> {
        (self.unknown != 0).then_some(self.origin)
    }

    #[inline]
    pub fn poisoned(origin: Value) -> Self {
        Self::default().tainted(Some(origin))
    }

    /// This lane, or poison if there is an origin.
    #[inline]
    pub(crate) fn tainted(self, origin: Option<Value>) -> Self {
        origin.map_or(self, |origin| Self { origin, unknown: u8::MAX, ..self })
    }

    #[inline]
    pub(crate) fn number(self, width: u32) -> Scalar {
        Scalar::new(self.bits, width)
    }

    /// The number with all its unknown bits clear, or all set.
    pub(crate) fn extreme(self, width: u32, set: bool) -> Scalar {
        let bytes = std::array::from_fn(|byte| (self.unknown >> byte & 1) * u8::MAX);
        let unknown = u64::from_le_bytes(bytes);
        Scalar::new(if set { self.bits | unknown } else { self.bits & !unknown }, width)
    }

    /// The bytes on which two numbers agree; the others are poison.
    pub(crate) fn between(low: Scalar, high: Scalar, origin: Value) -> Self {
        let differing = (low ^ high).bits().to_le_bytes();
        let unknown = differing.iter().rfold(0, |all, &byte| all << 1 | u8::from(byte != 0));
        Self { origin: if unknown == 0 { Value::NONE } else { origin }, unknown, ..low.into() }
    }
}

/// The origin of the first of these lanes that is poison.
#[inline]
pub(crate) fn first_poison(lanes: &[Lane]) -> Option<Value> {
    lanes.iter().find_map(|lane| lane.poison())
}
