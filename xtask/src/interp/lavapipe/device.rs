//! Lavapipe's choices where Vulkan leaves some, and errors that Vulkan allows any device.

use super::replay::number;
use crate::interp::noise;
use nirvana_interp::{Buffer, Device};
use nirvana_ir::{Number, Op, Props, Scalar, Type};

/// Lavapipe's logarithm is exact at each power of two, and a straight line in between.
fn level_of_detail(squared: f64) -> f64 {
    let whole = squared.log2().floor();
    if whole.is_finite() { (whole + squared / whole.exp2() - 1.0) / 2.0 } else { whole }
}

/// A result that is off by a unit in the last place, or by more for a transcendental function.
fn error<const SEED: u32>(op: Op, x: Scalar) -> Scalar {
    use Op::*;
    let ulps: u64 = match op {
        Sin | Cos | Tan | Asin | Acos | Atan | Atan2 => 1024,
        Pow | Exp | Exp2 | Log | Log2 => 16,
        FNeg | FAbs | Fract | FClamp | NClamp | Bitcast => 0,
        _ => (!op.is(Props::SELECTION)).into(),
    };
    // A float with few digits is most likely exact.
    if x.bits().trailing_zeros() >= 12 || !x.is_finite().is_true() {
        return x;
    }
    x + x.int((noise((SEED, op, x)) % 3).wrapping_sub(1).wrapping_mul(ulps))
}

/// Changes a replay by rounding errors, to find the results that they move.
#[derive(Clone, Copy, Default)]
pub struct Disturbance {
    /// Each float input is off by up to this many units in the last place.
    ulps: i64,
    error: Option<fn(Op, Scalar) -> Scalar>,
}

impl Disturbance {
    pub const ALL: [Self; 8] = [
        Self { ulps: 0, error: Some(error::<0>) },
        Self { ulps: 0, error: Some(error::<1>) },
        Self { ulps: 1, error: Some(error::<2>) },
        Self { ulps: -1, error: Some(error::<3>) },
        Self { ulps: 4, error: Some(error::<4>) },
        Self { ulps: -4, error: Some(error::<5>) },
        Self { ulps: 16, error: Some(error::<6>) },
        Self { ulps: -16, error: Some(error::<7>) },
    ];

    pub fn device(self) -> Device {
        Device {
            flush_denormals: 32,
            coarse_derivatives: false,
            level_of_detail,
            error: self.error,
        }
    }

    pub fn apply(self, data: &mut Buffer, fields: impl IntoIterator<Item = (usize, Type)>) {
        for (at, ty) in fields.into_iter().filter(|field| field.1 == Type::F32 && self.ulps != 0) {
            let bits = number(data, at, ty).unwrap_or(0);
            let step = (noise((at, self.ulps)) % 3) as i64 - 1;
            if f32::from_bits(bits as u32).is_normal() {
                data.write(at, 4, bits.wrapping_add_signed(step * self.ulps).into());
            }
        }
    }
}
