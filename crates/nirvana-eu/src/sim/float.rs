//! Floats of three widths under the four rounding modes.

use crate::isa::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    NearestEven,
    Up,
    Down,
    TowardZero,
}

/// The float controls in `cr0.0`.
#[derive(Clone, Copy)]
pub struct Controls(pub u32);

impl Controls {
    pub fn rounding(self) -> Rounding {
        [Rounding::NearestEven, Rounding::Up, Rounding::Down, Rounding::TowardZero]
            [self.0 as usize >> 4 & 3]
    }

    /// The mode without infinities and NaNs.
    pub fn is_alternative(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn keeping_half_denormals(self) -> Self {
        Self(self.0 | 1 << 10)
    }

    /// Turns a denormal into zero, unless they are kept for this type.
    pub fn flush(self, bits: u64, ty: Type) -> u64 {
        let keep_bit = match ty {
            Type::HF => 10,
            Type::DF => 6,
            _ => 7,
        };
        let layout = Layout::of(ty);
        if self.0 >> keep_bit & 1 == 0 && bits & layout.infinity() == 0 {
            bits & layout.sign
        } else {
            bits
        }
    }
}

struct Layout {
    fraction: u32,
    sign: u64,
    bias: i32,
}

impl Layout {
    fn of(ty: Type) -> Self {
        let (fraction, bias) = match ty {
            Type::HF => (10, 15),
            Type::DF => (52, 1023),
            _ => (23, 127),
        };
        Self { fraction, sign: 1 << (8 * ty.size() - 1), bias }
    }

    fn infinity(&self) -> u64 {
        self.sign - (1 << self.fraction)
    }
}

pub fn decode(bits: u64, ty: Type) -> f64 {
    match ty {
        Type::DF => f64::from_bits(bits),
        Type::HF => {
            let moved = (bits as u32 & 0x8000) << 16 | (bits as u32 & 0x7fff) << 13;
            let special = bits & 0x7c00 == 0x7c00;
            let single = f32::from_bits(if special { moved | 0x7f80_0000 } else { moved });
            f64::from(single) * 2f64.powi(127 - 15)
        }
        _ => f32::from_bits(bits as u32).into(),
    }
}

/// An element of a `:vf` immediate, as the bits of an `f32`.
pub fn widen_restricted(byte: u8) -> u32 {
    let (sign, magnitude) = (u32::from(byte & 0x80) << 24, u32::from(byte & 0x7f));
    if magnitude == 0 { sign } else { sign | ((magnitude << 19) + (124 << 23)) }
}

/// A result before rounding: the nearest `f64`, and which way the true value lies from it.
#[derive(Clone, Copy, Debug)]
pub struct Real {
    pub nearest: f64,
    excess: f64,
}

fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let from_b = sum - a;
    (sum, (a - (sum - from_b)) + (b - from_b))
}

impl From<f64> for Real {
    fn from(nearest: f64) -> Self {
        Self { nearest, excess: 0.0 }
    }
}

impl Real {
    pub fn from_integer(integer: i128) -> Self {
        let nearest = integer as f64;
        Self { nearest, excess: integer.wrapping_sub(nearest as i128) as f64 }
    }

    /// `a * b + c`, with the error term of Boldo and Muller.
    pub fn fused(a: f64, b: f64, c: f64, rounding: Rounding) -> Self {
        let (nearest, product) = (a.mul_add(b, c), a * b);
        let (partial, low) = two_sum(c, a.mul_add(b, -product));
        let (high, middle) = two_sum(product, partial);
        let excess = (high - nearest) + middle + low;
        // Terms that cancel give -0 when rounding down.
        let nearest = if nearest == 0.0 && rounding == Rounding::Down {
            -(-a).mul_add(b, -c)
        } else {
            nearest
        };
        Self { nearest, excess: if excess.is_finite() { excess } else { 0.0 } }
    }

    pub fn quotient(a: f64, b: f64) -> Self {
        let nearest = a / b;
        let excess = (-nearest).mul_add(b, a) / b;
        Self { nearest, excess: if excess.is_finite() { excess } else { 0.0 } }
    }

    pub fn encode(self, ty: Type, rounding: Rounding) -> u64 {
        let layout = Layout::of(ty);
        let negative = self.nearest.is_sign_negative();
        let sign = if negative { layout.sign } else { 0 };
        let magnitude = self.nearest.abs().to_bits();
        if !self.nearest.is_finite() {
            let quiet = u64::from(self.nearest.is_nan()) << (layout.fraction - 1);
            return sign
                | layout.infinity()
                | quiet
                | (magnitude & ((1 << 52) - 1)) >> (52 - layout.fraction);
        }
        // Two more bits below the significand say on which side of it the true value lies.
        let field = (magnitude >> 52) as i32;
        let significand = (magnitude & ((1 << 52) - 1) | u64::from(field != 0) << 52) << 2;
        let significand = match if negative { -self.excess } else { self.excess } {
            outward if outward > 0.0 => significand + 1,
            outward if outward < 0.0 => significand.saturating_sub(1),
            _ => significand,
        };
        let exponent = field.max(1) - 1023 + layout.bias;
        let dropped = (54 - layout.fraction + (1 - exponent).max(0) as u32).min(63);
        let (kept, rest, half) =
            (significand >> dropped, significand & ((1 << dropped) - 1), 1 << (dropped - 1));
        let truncated = (((exponent.max(1) - 1) as u64) << layout.fraction) + kept;
        let outward = rounding == if negative { Rounding::Down } else { Rounding::Up };
        sign | match rounding {
            Rounding::NearestEven => (truncated
                + u64::from(rest > half || rest == half && kept & 1 != 0))
            .min(layout.infinity()),
            _ if outward => (truncated + u64::from(rest != 0)).min(layout.infinity()),
            _ => truncated.min(layout.infinity() - 1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_survives_decoding_and_encoding() {
        for bits in (0..=0xffff).filter(|&bits| !decode(bits, Type::HF).is_nan()) {
            assert_eq!(
                Real::from(decode(bits, Type::HF)).encode(Type::HF, Rounding::TowardZero),
                bits
            );
        }
    }

    #[test]
    fn fused_results_agree_with_the_host_and_lie_between_the_directed_ones() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let [a, b, c] = [(); 3].map(|()| f32::from_bits(random.u32(..) & !0x0080_0000));
            let round = |mode| {
                f32::from_bits(
                    Real::fused(a.into(), b.into(), c.into(), mode).encode(Type::F, mode) as u32,
                )
            };
            let (nearest, down, up) =
                (round(Rounding::NearestEven), round(Rounding::Down), round(Rounding::Up));
            assert_eq!(nearest.to_bits(), a.mul_add(b, c).to_bits());
            assert!((nearest == down || nearest == up) && (up == down || up == down.next_up()));
            assert_eq!(round(Rounding::TowardZero), if up > 0.0 { down } else { up });
        }
    }

    #[test]
    fn a_tiny_addend_moves_a_directed_result() {
        let sum = |c, mode| f64::from_bits(Real::fused(1.0, 1.0, c, mode).encode(Type::DF, mode));
        assert_eq!(sum(-1e-200, Rounding::TowardZero), 1f64.next_down());
        assert_eq!(sum(1e-200, Rounding::Up), 1f64.next_up());
        assert_eq!(sum(-1e-200, Rounding::NearestEven), 1.0);
    }
}
