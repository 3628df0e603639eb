//! Concrete numbers, exact at every width.

use super::{Number, Rounding};

/// One lane of a constant or of a running program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scalar {
    bits: u64,
    width: u32,
}

const HALF_INFINITY: u64 = 0x7c00;
const HALF_NAN: u64 = 0x7e00;

/// Rounds once, to nearest even.
fn half_from_f64(value: f64) -> u64 {
    if value.is_nan() {
        return HALF_NAN;
    }
    let sign = u64::from(value.is_sign_negative()) << 15;
    let exponent = libm::ilogb(value).clamp(-14, 16);
    let significand = libm::scalbn(value.abs(), 10 - exponent).round_ties_even().min(2048.0);
    // The implicit one, or a carry out of the significand, adds itself to the exponent.
    sign | ((((exponent + 14) as u64) << 10) + significand as u64).min(HALF_INFINITY)
}

fn half_to_f64(bits: u64) -> f64 {
    let (exponent, fraction) = ((bits >> 10 & 31) as i32, (bits & 0x3ff) as f64);
    let magnitude = match exponent {
        0 => libm::scalbn(fraction, -24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => libm::scalbn(1024.0 + fraction, exponent - 25),
    };
    if bits >> 15 == 0 { magnitude } else { -magnitude }
}

impl Scalar {
    #[inline]
    pub fn bits(self) -> u64 {
        self.bits
    }

    #[inline]
    pub fn signed(self) -> i64 {
        (self.bits << (64 - self.width)) as i64 >> (64 - self.width)
    }

    #[inline]
    pub fn is_true(self) -> bool {
        self.bits != 0
    }

    #[inline]
    pub fn from_bool(value: bool) -> Self {
        Self { bits: value.into(), width: 1 }
    }

    #[inline]
    pub fn to_f64(self) -> f64 {
        match self.width {
            16 => half_to_f64(self.bits),
            32 => f32::from_bits(self.bits as u32).into(),
            _ => f64::from_bits(self.bits),
        }
    }

    /// The nearest float of a width. Every NaN becomes the same one, so that results do not
    /// depend on the host's processor.
    #[inline]
    pub fn from_f64(value: f64, width: u32) -> Self {
        let bits = match width {
            16 => half_from_f64(value),
            32 if value.is_nan() => 0x7fc0_0000,
            32 => (value as f32).to_bits().into(),
            _ if value.is_nan() => 0x7ff8 << 48,
            _ => value.to_bits(),
        };
        Self { bits, width }
    }

    /// An `f64` has more than twice the digits of the narrower floats, so for sums, products,
    /// quotients and roots, rounding to it first does not change the result.
    #[inline]
    fn rounded(self, value: f64) -> Self {
        Self::from_f64(value, self.width)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident |$x:ident $(, $y:ident)?| $bits:expr;)*) => {$(
        impl std::ops::$operator for Scalar {
            type Output = Self;

            #[inline]
            fn $method(self $(, $y: Self)?) -> Self {
                let $x = self.bits;
                $(let $y = $y.bits;)?
                self.int($bits)
            }
        }
    )*};
}

operators! {
    Add add |x, y| x.wrapping_add(y);
    Sub sub |x, y| x.wrapping_sub(y);
    Mul mul |x, y| x.wrapping_mul(y);
    Neg neg |x| x.wrapping_neg();
    Not not |x| !x;
    BitAnd bitand |x, y| x & y;
    BitOr bitor |x, y| x | y;
    BitXor bitxor |x, y| x ^ y;
    Shl shl |x, y| x.unbounded_shl(y.min(64) as u32);
    Shr shr |x, y| x.unbounded_shr(y.min(64) as u32);
}

impl Number for Scalar {
    #[inline]
    fn new(bits: u64, width: u32) -> Self {
        Self { bits: bits & (u64::MAX >> (64 - width)), width }
    }

    #[inline]
    fn width(self) -> u32 {
        self.width
    }

    #[inline]
    fn zext(self, width: u32) -> Self {
        Self::new(self.bits, width)
    }

    #[inline]
    fn sext(self, width: u32) -> Self {
        Self::new(self.signed() as u64, width)
    }

    fn ashr(self, count: Self) -> Self {
        self.int((self.signed() >> count.bits.min(63)) as u64)
    }

    fn udiv(self, divisor: Self) -> Self {
        self.int(self.bits.checked_div(divisor.bits).unwrap_or(0))
    }

    fn urem(self, divisor: Self) -> Self {
        self.int(self.bits.checked_rem(divisor.bits).unwrap_or(0))
    }

    fn sdiv(self, divisor: Self) -> Self {
        self.int(self.signed().checked_div(divisor.signed()).unwrap_or(0) as u64)
    }

    fn srem(self, divisor: Self) -> Self {
        self.int(self.signed().checked_rem(divisor.signed()).unwrap_or(0) as u64)
    }

    fn umul_high(self, other: Self) -> Self {
        self.int(((u128::from(self.bits) * u128::from(other.bits)) >> self.width) as u64)
    }

    fn smul_high(self, other: Self) -> Self {
        self.int(((i128::from(self.signed()) * i128::from(other.signed())) >> self.width) as u64)
    }

    fn count_ones(self) -> Self {
        self.int(self.bits.count_ones().into())
    }

    fn leading_zeros(self) -> Self {
        self.int((self.bits.leading_zeros() - (64 - self.width)).into())
    }

    fn reverse_bits(self) -> Self {
        self.int(self.bits.reverse_bits() >> (64 - self.width))
    }

    #[inline]
    fn equals(self, other: Self) -> Self {
        Self::from_bool(self.bits == other.bits)
    }

    #[inline]
    fn ult(self, other: Self) -> Self {
        Self::from_bool(self.bits < other.bits)
    }

    #[inline]
    fn slt(self, other: Self) -> Self {
        Self::from_bool(self.signed() < other.signed())
    }

    #[inline]
    fn select(self, yes: Self, no: Self) -> Self {
        if self.is_true() { yes } else { no }
    }

    fn fadd(self, other: Self) -> Self {
        self.rounded(self.to_f64() + other.to_f64())
    }

    fn fmul(self, other: Self) -> Self {
        self.rounded(self.to_f64() * other.to_f64())
    }

    fn fdiv(self, other: Self) -> Self {
        self.rounded(self.to_f64() / other.to_f64())
    }

    fn fma(self, factor: Self, addend: Self) -> Self {
        let [x, y, z] = [self, factor, addend].map(Self::to_f64);
        self.rounded(match self.width {
            32 => libm::fmaf(x as f32, y as f32, z as f32).into(),
            _ => libm::fma(x, y, z),
        })
    }

    fn sqrt(self) -> Self {
        self.rounded(self.to_f64().sqrt())
    }

    fn round(self, rounding: Rounding) -> Self {
        let value = self.to_f64();
        self.rounded(match rounding {
            Rounding::Down => value.floor(),
            Rounding::Up => value.ceil(),
            Rounding::Zero => value.trunc(),
            Rounding::Even => value.round_ties_even(),
            Rounding::Away => value.round(),
        })
    }

    fn feq(self, other: Self) -> Self {
        Self::from_bool(self.to_f64() == other.to_f64())
    }

    fn flt(self, other: Self) -> Self {
        Self::from_bool(self.to_f64() < other.to_f64())
    }

    fn float_to_float(self, width: u32) -> Self {
        Self::from_f64(self.to_f64(), width)
    }

    fn int_to_float(self, signed: bool, width: u32) -> Self {
        let value = if signed { i128::from(self.signed()) } else { self.bits.into() };
        // By way of `f64`, a wide integer would round twice on its way to `f32`.
        Self::from_f64(if width == 32 { (value as f32).into() } else { value as f64 }, width)
    }

    fn float_to_int(self, signed: bool, width: u32) -> Self {
        let value = self.to_f64();
        Self::new(if signed { value as i64 as u64 } else { value as u64 }, width)
    }

    fn real(self, _: &'static str, function: fn(f64) -> f64) -> Self {
        self.rounded(function(self.to_f64()))
    }

    fn real2(self, other: Self, _: &'static str, function: fn(f64, f64) -> f64) -> Self {
        self.rounded(function(self.to_f64(), other.to_f64()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_survives_a_trip_through_f64() {
        for bits in (0..=0xffff).filter(|bits| bits & 0x7fff <= HALF_INFINITY) {
            assert_eq!(half_from_f64(half_to_f64(bits)), bits);
        }
    }

    #[test]
    fn halves_round_once() {
        let tie = 1.0 + 2f64.powi(-11);
        assert_eq!(half_from_f64(tie), 0x3c00);
        // By way of `f32` this would become the tie, and round down.
        assert_eq!(half_from_f64(tie + 2f64.powi(-40)), 0x3c01);
        assert_eq!(half_from_f64(65519.9), 0x7bff);
        assert_eq!(half_from_f64(65520.0), HALF_INFINITY);
        assert_eq!(half_from_f64(2f64.powi(-25)), 0);
    }

    #[test]
    fn wide_integers_round_once() {
        let above_tie = Scalar::new((1 << 60) + (1 << 36) + 1, 64);
        assert_eq!(above_tie.int_to_float(false, 32).to_f64(), 2f64.powi(60) + 2f64.powi(37));
    }
}
