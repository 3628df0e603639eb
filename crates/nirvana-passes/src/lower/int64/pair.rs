//! Arithmetic on a 64-bit integer that is held in two words.

use crate::lower::emit::Term;
use nirvana_ir::{Op, Type};

const WORDS: Type = Type::U32.with_lanes(2);

#[derive(Clone, Copy)]
pub struct Pair<'e> {
    pub low: Term<'e>,
    pub high: Term<'e>,
}

impl<'e> Pair<'e> {
    /// The halves of a 64-bit scalar, or of a device address.
    pub fn of(whole: Term<'e>) -> Self {
        if let Some(known) = whole.known() {
            let [low, high] = [0, 32].map(|shift| whole.word((known.bits() >> shift) as u32));
            return Self { low, high };
        }
        let words = whole.cast(WORDS);
        Self { low: words.part(0), high: words.part(1) }
    }

    pub fn from_low(low: Term<'e>) -> Self {
        Self { low, high: low.word(0) }
    }

    pub fn from_signed(low: Term<'e>) -> Self {
        Self { low, high: low.sign_fill() }
    }

    pub fn join(self, ty: Type) -> Term<'e> {
        match (self.low.known(), self.high.known()) {
            (Some(low), Some(high)) if ty.is_scalar() => {
                self.low.constant(ty, high.bits() << 32 | low.bits())
            }
            _ => self.low.construct(WORDS, self.halves()).cast(ty),
        }
    }

    pub fn halves(self) -> [Term<'e>; 2] {
        [self.low, self.high]
    }

    pub fn swapped(self) -> Self {
        Self { low: self.high, high: self.low }
    }

    pub fn map(self, map: impl Fn(Term<'e>) -> Term<'e>) -> Self {
        Self { low: map(self.low), high: map(self.high) }
    }

    pub fn zip(self, other: Self, zip: impl Fn(Term<'e>, Term<'e>) -> Term<'e>) -> Self {
        Self { low: zip(self.low, other.low), high: zip(self.high, other.high) }
    }

    /// This number if the condition holds, else the other.
    pub fn select(self, condition: Term<'e>, other: Self) -> Self {
        self.zip(other, |yes, no| condition.select(yes, no))
    }

    /// This number, negated if `sign` is all ones rather than zero.
    pub fn with_sign(self, sign: Term<'e>) -> Self {
        self.map(|half| half ^ sign) - Self { low: sign, high: sign }
    }

    pub fn equals(self, other: Self) -> Term<'e> {
        self.low.ieq(other.low) & self.high.ieq(other.high)
    }

    /// `less` is the signed or the unsigned comparison.
    pub fn less(self, other: Self, less: Op) -> Term<'e> {
        let by_high = Term::apply(less, &[self.high, other.high]);
        self.high.ieq(other.high).select(self.low.ult(other.low), by_high)
    }

    /// The whole product of two words.
    fn product(x: Term<'e>, y: Term<'e>) -> Self {
        Self { low: x * y, high: x.umul_high(y) }
    }

    /// The high half of the 128-bit unsigned product. No sum here overflows.
    pub fn high_product(self, y: Self) -> Self {
        let first = Self::product(self.high, y.low) + Self::from_low(self.low.umul_high(y.low));
        let second = Self::product(self.low, y.high) + Self::from_low(first.low);
        Self::product(self.high, y.high) + Self::from_low(first.high) + Self::from_low(second.high)
    }

    /// Shifts by fewer than 32 bits. The bits that cross go in two steps, as none may be of 32.
    pub fn shift_left_within(self, count: Term<'e>) -> Self {
        let crossing = match count.known() {
            Some(known) if known.bits() != 0 => self.low >> (count.word(32) - count),
            _ => (self.low >> 1) >> (count ^ 31),
        };
        Self { low: self.low << count, high: (self.high << count) | crossing }
    }

    pub fn shift_left(self, count: Term<'e>) -> Self {
        let near = self.shift_left_within(count & 31);
        near.select(count.ult(32), Self::from_low(near.low).swapped())
    }

    /// `shift` is the signed or the unsigned shift.
    pub fn shift_right(self, count: Term<'e>, shift: Op) -> Self {
        let within = count & 31;
        let crossing = match within.known() {
            Some(known) if known.bits() != 0 => self.high << (count.word(32) - within),
            _ => (self.high << 1) << (within ^ 31),
        };
        let high = Term::apply(shift, &[self.high, within]);
        let far = if shift == Op::SShr { Self::from_signed(high) } else { Self::from_low(high) };
        Self { low: (self.low >> within) | crossing, high }.select(count.ult(32), far)
    }
}

impl std::ops::Add for Pair<'_> {
    type Output = Self;

    fn add(self, y: Self) -> Self {
        let low = self.low + y.low;
        Self { low, high: self.high + y.high + low.ult(y.low).count(low) }
    }
}

impl std::ops::Sub for Pair<'_> {
    type Output = Self;

    fn sub(self, y: Self) -> Self {
        let borrow = self.low.ult(y.low).count(y.low);
        Self { low: self.low - y.low, high: self.high - y.high - borrow }
    }
}

impl std::ops::Mul for Pair<'_> {
    type Output = Self;

    fn mul(self, y: Self) -> Self {
        let Self { low, high } = Self::product(self.low, y.low);
        Self { low, high: high + self.low * y.high + self.high * y.low }
    }
}
