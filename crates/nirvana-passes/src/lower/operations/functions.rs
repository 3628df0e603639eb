//! Transcendental functions from `exp2`, `log2`, `sin`, `cos` and `sqrt`.
//!
//! They are as accurate as Vulkan asks of a 32-bit float, which is less than OpenCL does.

use crate::lower::emit::{Term, expansions};
use nirvana_ir::Op;
use std::f64::consts::{FRAC_2_SQRT_PI, FRAC_PI_2, FRAC_PI_4, FRAC_PI_8};
use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2, PI};

expansions! { |inst|
    NativeSin(x) => x.sin(),
    NativeCos(x) => x.cos(),
    NativeExp2(x) => x.exp2(),
    NativeLog2(x) => x.log2(),
    NativeSqrt(x) => x.sqrt(),
    NativeRsqrt(x) => x.rsqrt(),
    NativeRecip(x) => x.float(1.0) / x,
    NativeDivide(x, y) => x / y,
    NativePowr(x, y) => (x.log2() * y).exp2(),
    Pow(x, y) => if inst.is_kernel() { power_of_any_base(x, y) } else { (x.log2() * y).exp2() },
    Rsqrt(x) => x.float(1.0) / x.sqrt(),
    Exp | NativeExp(x) => (x * LOG2_E).exp2(),
    Exp10 | NativeExp10(x) => (x * LOG2_10).exp2(),
    Log | NativeLog(x) => x.log2() * LN_2,
    Log10 | NativeLog10(x) => x.log2() * LOG10_2,
    Expm1(x) => {
        let series = x * polynomial(x, &[1.0, 1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0]);
        x.fabs().flt(0.25).select(series, x.exp() - 1.0)
    },
    Log1p(x) => {
        let s = x / (x + 2.0);
        let series = s * polynomial(s * s, &[2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0]);
        x.fabs().flt(0.25).select(series, (x + 1.0).log())
    },
    Cbrt(x) => (x.fabs().log2() * (1.0 / 3.0)).exp2().copysign(x),
    Hypot(x, y) => {
        let (greater, ratio) = greater_and_ratio(x, y);
        greater * (ratio * ratio + 1.0).sqrt()
    },
    Tan | NativeTan(x) => x.sin() / x.cos(),
    Atan(x) => x.atan2(1.0),
    Atan2(y, x) => angle(y, x),
    Asin(x) => x.atan2(other_leg(x)),
    Acos(x) => other_leg(x).atan2(x),
    Sinh(x) => (expm1(x) - expm1(-x)) * 0.5,
    Cosh(x) => (x.exp() + (-x).exp()) * 0.5,
    Tanh(x) => {
        let shrunk = expm1(x.fabs() * -2.0);
        (shrunk / (shrunk + 2.0)).copysign(x)
    },
    Asinh(x) => {
        let (size, root) = (x.fabs(), Term::apply(Op::Hypot, &[x, x.float(1.0)]));
        log1p(size + size * (size / (root + 1.0))).copysign(x)
    },
    Acosh(x) => log1p(x - 1.0 + (x - 1.0).sqrt() * (x + 1.0).sqrt()),
    Atanh(x) => (log1p(x) - log1p(-x)) * 0.5,
    Erf(x) => {
        let terms = [1.0, -1.0 / 3.0, 1.0 / 10.0, -1.0 / 42.0, 1.0 / 216.0, -1.0 / 1320.0];
        let series = x * FRAC_2_SQRT_PI * polynomial(x * x, &terms);
        x.fabs().flt(0.5).select(series, (x.float(1.0) - error_tail(x)).copysign(x))
    },
    Erfc(x) => {
        let tail = error_tail(x);
        x.flt(0.0).select(x.float(2.0) - tail, tail)
    },
    Lgamma(x) => {
        let (positive, sine) = reflected(x);
        let log = log_gamma(positive);
        x.flt(0.0).select((sine * x / PI).fabs().log() * -1.0 - log, log)
    },
    Tgamma(x) => {
        let (positive, sine) = reflected(x);
        let gamma = log_gamma(positive).exp();
        x.flt(0.0).select(x.float(-PI) / (sine * x * gamma), gamma)
    },
}

fn expm1(x: Term) -> Term {
    Term::apply(Op::Expm1, &[x])
}

fn log1p(x: Term) -> Term {
    Term::apply(Op::Log1p, &[x])
}

/// The coefficients start with the constant term.
fn polynomial<'e>(x: Term<'e>, coefficients: &[f64]) -> Term<'e> {
    let terms = coefficients.iter().rev().map(|&coefficient| x.float(coefficient));
    terms.reduce(|sum, coefficient| sum * x + coefficient).expect("there are coefficients")
}

/// OpenCL's power, which takes a negative base to a whole exponent.
fn power_of_any_base<'e>(x: Term<'e>, y: Term<'e>) -> Term<'e> {
    let is_one = y.feq(0.0) | x.feq(1.0);
    let magnitude = is_one.select(x.float(1.0), (x.fabs().log2() * y).exp2());
    let (half, is_whole) = (y * 0.5, y.trunc().feq(y));
    let signed = (is_whole & !half.trunc().feq(half)).select(magnitude.copysign(x), magnitude);
    (x.flt(0.0) & !is_whole).select(x.float(f64::NAN), signed)
}

/// The greater magnitude, and the lesser one divided by it.
fn greater_and_ratio<'e>(x: Term<'e>, y: Term<'e>) -> (Term<'e>, Term<'e>) {
    let (x, y) = (x.fabs(), y.fabs());
    let greater = x.fmax(y);
    (greater, x.feq(y).select(x.fmin(1.0).ceil(), x.fmin(y) / greater))
}

fn other_leg(x: Term) -> Term {
    ((x.float(1.0) - x) * (x + 1.0)).sqrt()
}

/// Folds the angle into the first sixteenth of a turn, where Taylor's series is short.
fn angle<'e>(y: Term<'e>, x: Term<'e>) -> Term<'e> {
    let (_, ratio) = greater_and_ratio(x, y);
    let is_far = ratio.fge(FRAC_PI_8.tan());
    let t = is_far.select((ratio - 1.0) / (ratio + 1.0), ratio);
    let terms = [1.0, -3.0, 5.0, -7.0, 9.0, -11.0, 13.0, -15.0].map(f64::recip);
    let octant = t * polynomial(t * t, &terms) + is_far.select(t.float(FRAC_PI_4), 0.0);
    let quadrant = x.fabs().flt(y.fabs()).select(t.float(FRAC_PI_2) - octant, octant);
    Term::apply(Op::SignBitSet, &[x]).select(t.float(PI) - quadrant, quadrant).copysign(y)
}

/// `erfc(|x|)`, by a Chebyshev fit whose relative error is below 1.2e-7.
fn error_tail(x: Term) -> Term {
    const FIT: [f64; 10] = [
        -1.26551223,
        1.00002368,
        0.37409196,
        0.09678418,
        -0.18628806,
        0.27886807,
        -1.13520398,
        1.48851587,
        -0.82215223,
        0.17087277,
    ];
    let t = x.float(2.0) / (x.fabs() + 2.0);
    t * (polynomial(t, &FIT) - x * x).exp()
}

/// `|x|` and `sin(πx)`, which give the gamma function of a negative number.
fn reflected(x: Term) -> (Term, Term) {
    (x.fabs(), ((x - (x * 0.5).round_even() * 2.0) * PI).sin())
}

/// Stirling's series, after three steps of the recurrence have moved `x` away from zero.
fn log_gamma(x: Term) -> Term {
    let moved = x + 3.0;
    let r = x.float(1.0) / moved;
    let series = r * polynomial(r * r, &[1.0 / 12.0, -1.0 / 360.0, 1.0 / 1260.0, -1.0 / 1680.0]);
    let steps = (x * r * ((x + 1.0) * r) * ((x + 2.0) * r)).log();
    (x - 0.5) * moved.log() - moved + series + (2.0 * PI).sqrt().ln() - steps
}
