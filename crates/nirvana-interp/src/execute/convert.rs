//! Conversions that saturate, or that name their rounding.

use nirvana_ir::spv::fp_rounding_mode as mode;
use nirvana_ir::{Number, Op, Rounding, Scalar};
use std::cmp::Ordering;

pub fn rounding(number: u32) -> Rounding {
    match number {
        mode::RTZ => Rounding::Zero,
        mode::RTP => Rounding::Up,
        mode::RTN => Rounding::Down,
        _ => Rounding::Even,
    }
}

pub fn integer(x: Scalar, signed: bool) -> i128 {
    if signed { x.signed().into() } else { x.bits().into() }
}

/// The nearest integer of a width.
pub fn saturate(value: i128, signed: bool, width: u32) -> Scalar {
    let limit = 1 << (width - u32::from(signed));
    Scalar::new(value.clamp(if signed { -limit } else { 0 }, limit - 1) as u64, width)
}

/// The float next to this one on the way up or down.
pub fn next_float(x: Scalar, up: bool) -> Scalar {
    match x.fabs().bits() {
        0 if up => x.int(1),
        0 => x.int(1).fneg(),
        _ if x.sign_bit().is_true() == up => x - x.int(1),
        _ => x + x.int(1),
    }
}

/// Corrects the nearest float, given how it compares with the exact value.
fn directed(nearest: Scalar, error: Option<Ordering>, rounding: Rounding) -> Scalar {
    let negative = nearest.sign_bit().is_true();
    match (rounding, error, negative) {
        (Rounding::Down, Some(Ordering::Greater), _)
        | (Rounding::Zero, Some(Ordering::Greater), false) => next_float(nearest, false),
        (Rounding::Up, Some(Ordering::Less), _) | (Rounding::Zero, Some(Ordering::Less), true) => {
            next_float(nearest, true)
        }
        _ => nearest,
    }
}

pub fn narrow_float(x: Scalar, width: u32, rounding: Rounding) -> Scalar {
    let nearest = x.float_to_float(width);
    directed(nearest, nearest.to_f64().partial_cmp(&x.to_f64()), rounding)
}

/// A decorated conversion, or none if it is out of range or is no conversion.
pub fn convert(
    op: Op,
    x: Scalar,
    width: u32,
    rounding: Option<Rounding>,
    saturates: bool,
) -> Option<Scalar> {
    let signed = matches!(op, Op::S2S | Op::S2F | Op::F2S);
    match op {
        Op::U2U | Op::S2S if saturates => Some(saturate(integer(x, signed), signed, width)),
        Op::F2U | Op::F2S => {
            let whole = x.round(rounding.unwrap_or(Rounding::Zero));
            let defined = saturates || whole.fits_int(signed, width).is_true();
            defined.then(|| saturate(whole.to_f64() as i128, signed, width))
        }
        Op::U2F | Op::S2F => {
            let nearest = x.int_to_float(signed, width);
            let error = (nearest.to_f64() as i128).cmp(&integer(x, signed));
            Some(directed(nearest, Some(error), rounding?))
        }
        Op::F2F => Some(narrow_float(x, width, rounding?)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directed_rounding_picks_the_neighbour_on_its_side() {
        let to_float = |value: i64, rounding| {
            let x = Scalar::new(value as u64, 64);
            convert(Op::S2F, x, 32, Some(rounding), false).unwrap().to_f64() as i64
        };
        let odd = (1 << 24) + 1;
        assert_eq!(to_float(odd, Rounding::Up), odd + 1);
        assert_eq!(to_float(odd + 2, Rounding::Zero), odd + 1);
        assert_eq!(to_float(-odd, Rounding::Down), -odd - 1);
        assert_eq!(to_float(-odd - 2, Rounding::Zero), -odd - 1);
        let half = |value, rounding| narrow_float(Scalar::from_f64(value, 32), 16, rounding).bits();
        assert_eq!(half(1e9, Rounding::Zero), 0x7bff);
        assert_eq!(half(1e-20, Rounding::Up), 1);
        assert_eq!(half(-1e-20, Rounding::Down), 0x8001);
    }
}
