//! The arithmetic in which the opcode table is written.
//!
//! The folder and the interpreter run it on [`Scalar`](super::Scalar)s, the prover on solver terms.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Shl, Shr, Sub};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    Down,
    Up,
    Zero,
    /// To nearest, a half to the even neighbour.
    Even,
    /// To nearest, a half away from zero.
    Away,
}

/// A string of up to 64 bits. A boolean has one; a float is its IEEE 754 encoding.
///
/// The operators wrap, `>>` fills with zeros, and a shift by the width or more leaves only the
/// fill. Operands have equal widths unless a method says otherwise. Nothing here panics: where the
/// table calls a result undefined, any will do.
pub trait Number:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Neg<Output = Self>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<Output = Self>
    + Shr<Output = Self>
{
    /// The low `width` bits of `bits`.
    fn new(bits: u64, width: u32) -> Self;
    fn width(self) -> u32;
    /// Truncates, or extends with zeros.
    fn zext(self, width: u32) -> Self;
    /// Truncates, or extends with the sign.
    fn sext(self, width: u32) -> Self;
    fn ashr(self, count: Self) -> Self;
    fn udiv(self, divisor: Self) -> Self;
    fn urem(self, divisor: Self) -> Self;
    fn sdiv(self, divisor: Self) -> Self;
    fn srem(self, divisor: Self) -> Self;
    fn umul_high(self, other: Self) -> Self;
    fn smul_high(self, other: Self) -> Self;
    fn count_ones(self) -> Self;
    fn leading_zeros(self) -> Self;
    fn reverse_bits(self) -> Self;
    fn equals(self, other: Self) -> Self;
    fn ult(self, other: Self) -> Self;
    fn slt(self, other: Self) -> Self;
    /// `yes` if this boolean is true, else `no`.
    fn select(self, yes: Self, no: Self) -> Self;

    fn fadd(self, other: Self) -> Self;
    fn fmul(self, other: Self) -> Self;
    fn fdiv(self, other: Self) -> Self;
    fn fma(self, factor: Self, addend: Self) -> Self;
    fn sqrt(self) -> Self;
    /// Rounds to a whole number.
    fn round(self, rounding: Rounding) -> Self;
    fn feq(self, other: Self) -> Self;
    fn flt(self, other: Self) -> Self;
    fn float_to_float(self, width: u32) -> Self;
    fn int_to_float(self, signed: bool, width: u32) -> Self;
    fn float_to_int(self, signed: bool, width: u32) -> Self;
    /// A function of real numbers, which a solver knows only by name.
    fn real(self, name: &'static str, function: fn(f64) -> f64) -> Self;
    fn real2(self, other: Self, name: &'static str, function: fn(f64, f64) -> f64) -> Self;

    /// An integer of this one's width.
    fn int(self, value: u64) -> Self {
        Self::new(value, self.width())
    }

    /// The nearest float of this one's width.
    fn float(self, value: f64) -> Self {
        Self::new(super::Scalar::from_f64(value, self.width()).bits(), self.width())
    }

    fn ones(self) -> Self {
        self.int(u64::MAX)
    }

    fn sign_mask(self) -> Self {
        self.int(1 << (self.width() - 1))
    }

    fn is_zero(self) -> Self {
        self.equals(self.int(0))
    }

    fn sign_bit(self) -> Self {
        self.slt(self.int(0))
    }

    /// The signed integer furthest from zero on this one's side.
    fn signed_limit(self) -> Self {
        self.sign_bit().select(self.sign_mask(), !self.sign_mask())
    }

    fn sdiv_fails(self, divisor: Self) -> Self {
        divisor.is_zero() | (self.equals(self.sign_mask()) & divisor.equals(self.ones()))
    }

    fn umin(self, other: Self) -> Self {
        self.ult(other).select(self, other)
    }

    fn umax(self, other: Self) -> Self {
        self.ult(other).select(other, self)
    }

    fn smin(self, other: Self) -> Self {
        self.slt(other).select(self, other)
    }

    fn smax(self, other: Self) -> Self {
        self.slt(other).select(other, self)
    }

    /// Whether a count, of any width, is this value's width or more.
    fn overshifted(self, count: Self) -> Self {
        !count.ult(count.int(self.width().into()))
    }

    fn rotl(self, count: Self) -> Self {
        let mask = self.int(u64::from(self.width()) - 1);
        (self << (count & mask)) | (self >> (-count & mask))
    }

    /// The position of the highest one, or -1.
    fn highest_bit(self) -> Self {
        self.int(u64::from(self.width()) - 1) - self.leading_zeros()
    }

    /// The lowest `count` bits set; `count` may have any width.
    fn low_mask(self, count: Self) -> Self {
        !(self.ones() << count.zext(self.width()))
    }

    fn field_overflows(self, offset: Self, count: Self) -> Self {
        let (offset, count) = (offset.zext(64), count.zext(64));
        let width = Self::new(self.width().into(), 64);
        width.ult(offset) | width.ult(count) | width.ult(offset + count)
    }

    fn lacks_part(self, index: Self, part_width: u32) -> Self {
        !index.ult(self.int((self.width() / part_width).into()))
    }

    fn fneg(self) -> Self {
        self ^ self.sign_mask()
    }

    fn fabs(self) -> Self {
        self & !self.sign_mask()
    }

    fn copysign(self, sign: Self) -> Self {
        self.fabs() | (sign & self.sign_mask())
    }

    fn fsub(self, other: Self) -> Self {
        self.fadd(other.fneg())
    }

    fn fge(self, other: Self) -> Self {
        other.flt(self) | self.feq(other)
    }

    fn is_nan(self) -> Self {
        self.float(f64::INFINITY).ult(self.fabs())
    }

    fn is_infinite(self) -> Self {
        self.fabs().equals(self.float(f64::INFINITY))
    }

    fn is_finite(self) -> Self {
        self.fabs().ult(self.float(f64::INFINITY))
    }

    /// The lesser, or the one that is not NaN. Negative zero is the lesser zero.
    fn fmin(self, other: Self) -> Self {
        let unequal = (self.flt(other) | other.is_nan()).select(self, other);
        self.feq(other).select(self | other, unequal)
    }

    fn fmax(self, other: Self) -> Self {
        self.fneg().fmin(other.fneg()).fneg()
    }

    /// This float times two to the power of a signed integer of any width.
    fn ldexp(self, exponent: Self) -> Self {
        let scale = |x, n: f64| libm::scalbn(x, n as i32);
        let exponent = exponent.int_to_float(true, 64);
        self.float_to_float(64).real2(exponent, "ldexp", scale).float_to_float(self.width())
    }

    /// Whether this float's whole part lies in the range of an integer type.
    fn fits_int(self, signed: bool, width: u32) -> Self {
        let whole = self.float_to_float(64).round(Rounding::Zero);
        let limit = libm::scalbn(1.0, (width - u32::from(signed)) as i32);
        whole.fge(whole.float(if signed { -limit } else { 0.0 })) & whole.flt(whole.float(limit))
    }
}
