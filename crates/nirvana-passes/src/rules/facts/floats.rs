//! Bounds on floats. They hold however a device rounds or fuses, so they say little of the
//! functions that it only approximates.

use super::{Knowledge, describe};
use nirvana_ir::{Module, Op, Scalar, Value};

/// The value is NaN or lies within the bounds.
#[derive(Clone, Copy, PartialEq)]
pub struct Range {
    pub least: f64,
    pub greatest: f64,
    pub never_nan: bool,
    /// Rounding to a whole number changes nothing.
    pub whole: bool,
}

const INFINITY: f64 = f64::INFINITY;

impl Range {
    fn between(least: f64, greatest: f64) -> Self {
        Self { least, greatest, never_nan: false, whole: false }
    }

    fn negated(self) -> Self {
        Self { least: -self.greatest, greatest: -self.least, ..self }
    }

    /// Of the greater value, where a NaN gives way to the other.
    fn max(self, other: Self) -> Self {
        let mut range = self.either(other);
        for sure in [self, other].into_iter().filter(|side| side.never_nan) {
            (range.least, range.never_nan) = (range.least.max(sure.least), true);
        }
        range
    }

    fn min(self, other: Self) -> Self {
        self.negated().max(other.negated()).negated()
    }

    /// Whole bounds up to this size survive any rounding, even to 16 bits.
    fn rounded(least: f64, greatest: f64) -> Self {
        const LIMIT: f64 = 2048.0;
        let least = if least >= -LIMIT { least.floor().min(LIMIT) } else { -INFINITY };
        Self::between(least, if greatest <= LIMIT { greatest.ceil().max(-LIMIT) } else { INFINITY })
    }

    fn plus(self, other: Self) -> Self {
        let sum = Self::rounded(self.least + other.least, self.greatest + other.greatest);
        Self { whole: self.whole && other.whole, never_nan: self.are_finite(other), ..sum }
    }

    fn times(self, other: Self) -> Self {
        let product = |x: f64, y: f64| if x == 0.0 || y == 0.0 { 0.0 } else { x * y };
        let by = |x| [product(x, other.least), product(x, other.greatest)];
        let corners = [by(self.least), by(self.greatest)].into_iter().flatten();
        let least = corners.clone().fold(INFINITY, f64::min);
        let range = Self::rounded(least, corners.fold(-INFINITY, f64::max));
        Self { whole: self.whole && other.whole, never_nan: self.are_finite(other), ..range }
    }

    fn are_finite(self, other: Self) -> bool {
        let both = self.either(other);
        both.never_nan && both.least.is_finite() && both.greatest.is_finite()
    }
}

impl Knowledge for Range {
    fn nothing(_: u32) -> Self {
        Self::between(-INFINITY, INFINITY)
    }

    fn exactly(value: Scalar) -> Self {
        let value = value.to_f64();
        if value.is_nan() {
            return Self::nothing(0);
        }
        Self { least: value, greatest: value, never_nan: true, whole: value.trunc() == value }
    }

    fn either(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            greatest: self.greatest.max(other.greatest),
            never_nan: self.never_nan && other.never_nan,
            whole: self.whole && other.whole,
        }
    }

    fn of_result(module: &Module, inst: Value, depth: u32) -> Option<Self> {
        let operand = |at| describe::<Self>(module, module.arg(inst, at), depth);
        let is_square = || module.arg(inst, 0) == module.arg(inst, 1);
        let counting = |range| Self { never_nan: true, whole: true, ..range };
        Some(match module.op(inst) {
            Op::FNeg => operand(0).negated(),
            Op::FAbs => {
                let x = operand(0);
                Self { least: x.least.max(0.0), greatest: x.greatest.max(-x.least), ..x }
            }
            op @ (Op::FMax | Op::NMax | Op::FMin | Op::NMin | Op::FClamp | Op::NClamp) => {
                let (x, y) = (operand(0), operand(1));
                let (range, all) = match op {
                    Op::FMax | Op::NMax => (x.max(y), x.either(y)),
                    Op::FMin | Op::NMin => (x.min(y), x.either(y)),
                    _ => {
                        let high = operand(2);
                        (x.max(y).min(high), x.either(y).either(high))
                    }
                };
                // Only the N forms promise that a NaN gives way.
                let drops_nan = matches!(op, Op::NMax | Op::NMin | Op::NClamp);
                Self { never_nan: range.never_nan && (drops_nan || all.never_nan), ..range }
            }
            Op::FAdd => operand(0).plus(operand(1)),
            Op::FSub => operand(0).plus(operand(1).negated()),
            Op::FMul if is_square() => {
                let x = operand(0);
                Self { least: 0.0, ..x.times(x) }
            }
            Op::FMul | Op::Scale => operand(0).times(operand(1)),
            Op::Dot if is_square() => Self::between(0.0, INFINITY),
            Op::Floor | Op::Ceil | Op::Trunc | Op::Round | Op::RoundEven | Op::RoundAway => {
                let x = operand(0);
                Self { least: x.least.floor(), greatest: x.greatest.ceil(), whole: true, ..x }
            }
            Op::Fract => Self::between(0.0, 1.0),
            Op::Sqrt | Op::Exp | Op::Exp2 | Op::Length | Op::Distance => {
                Self::between(0.0, INFINITY)
            }
            Op::Step => counting(Self::between(0.0, 1.0)),
            Op::U2F => counting(Self::between(0.0, INFINITY)),
            Op::S2F => counting(Self::nothing(0)),
            Op::UnpackUnorm4x8 | Op::UnpackUnorm2x16 => {
                Self { never_nan: true, ..Self::between(0.0, 1.0) }
            }
            _ => return None,
        })
    }
}
