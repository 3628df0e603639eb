//! Float arithmetic from sums, products, quotients, roundings and comparisons.

use crate::lower::emit::{Term, expansions};
use nirvana_ir::{Op, Type};
use std::f64::consts::PI;

expansions! { |inst|
    Mad(x, y, z) => x * y + z,
    Mix(x, y, t) => x * (t.float(1.0) - t) + y * t,
    Step(edge, x) => x.flt(edge).select(x.float(0.0), 1.0),
    SmoothStep(low, high, x) => {
        let unit = [(x - low) / (high - low), x.float(0.0), x.float(1.0)];
        let t = Term::apply(Op::FClamp, &unit);
        t * t * (t.float(3.0) - (t + t))
    },
    FClamp(x, low, high) => x.fmax(low).fmin(high),
    NClamp(x, low, high) => x.nmax(low).nmin(high),
    FMod(x, y) => x - y * (x / y).floor(),
    FRem(x, y) => x - y * (x / y).trunc(),
    Remainder(x, y) => x - y * (x / y).round_even(),
    FDim(x, y) => y.fge(x).select(x.float(0.0), x - y),
    FSign(x) => {
        let zero = x.feq(0.0).select(x, 0.0);
        x.flt(0.0).select(x.float(-1.0), x.float(0.0).flt(x).select(x.float(1.0), zero))
    },
    Fract(x) => x - x.floor(),
    Round(x) => x.round_even(),
    RoundAway(x) => {
        let whole = x.exactly().trunc();
        (x - whole).fabs().fge(0.5).select(whole + x.float(1.0).copysign(x), whole)
    },
    Radians(x) => x * (PI / 180.0),
    Degrees(x) => x * (180.0 / PI),
    CopySign(x, y) => if x.bits() == 32 {
        let bits = x.unsigned();
        ((bits & !bits.sign_mask()) | (y.unsigned() & bits.sign_mask())).cast(x.ty())
    } else {
        x.fabs().negate_if(Term::apply(Op::SignBitSet, &[y]))
    },
    // A conversion keeps the sign, and needs no integer type of another width.
    SignBitSet(x) => x.convert(Op::F2F, Type::F32).unsigned().slt(0),
    IsFinite(x) => !(x.is_nan() | x.is_inf()),
    Ordered(x, y) => !(x.is_nan() | y.is_nan()),
    Unordered(x, y) => x.is_nan() | y.is_nan(),
    Modf(x) => {
        let whole = x.exactly().trunc();
        inst.construct(inst.ty(), [x.is_inf().select(x.float(0.0), x - whole).copysign(x), whole])
    },
    Ldexp(x, exponent) => {
        let y = at_least_single(x).exactly();
        let (exponent, limit) = (exponent.resize(wide_enough(exponent), true), 3 * (bias(y) - 1));
        let limit = exponent.int(limit.into());
        let total = exponent.smin(limit).smax(-limit).resize(Type::U32, true);
        // Three factors span every exponent that does not overflow or vanish.
        let limit = total.int((bias(y) - 1).into());
        let last = total.smin(limit).smax(-limit);
        let middle = (total - last).smin(limit).smax(-limit);
        let steps = [total - last - middle, middle, last];
        steps.into_iter().fold(y, |y, step| y * power_of_two(y, step)).convert(Op::F2F, x.ty())
    },
    Frexp(x) => {
        let y = at_least_single(x).exactly();
        let is_tiny = y.fabs().flt(2f64.powi(1 - bias(y) as i32));
        let normal = is_tiny.select(y * 2f64.powi(64), y);
        let (field, mask) = (exponent_position(y), 2 * bias(y) + 1);
        let high = high_words(normal);
        let stored = (high >> field) & mask;
        let exponent = stored - is_tiny.select(stored.int(64), 0) - (bias(y) - 1);
        let high = (high & !(mask << field)) | ((bias(y) - 1) << field);
        let is_special = stored.ieq(0) | stored.ieq(mask);
        let significand = is_special.select(y, with_high_words(normal, high));
        let exponent_type = inst.module().types.members(inst.ty())[1];
        let exponent = is_special.select(exponent.int(0), exponent).resize(exponent_type, true);
        inst.construct(inst.ty(), [significand.convert(Op::F2F, x.ty()), exponent])
    },
}

fn wide_enough(x: Term) -> Type {
    x.ty().with_bits(x.bits().max(32))
}

fn at_least_single(x: Term) -> Term {
    x.convert(Op::F2F, wide_enough(x))
}

fn bias(x: Term) -> u32 {
    if x.bits() == 64 { 1023 } else { 127 }
}

/// Where the exponent starts in the highest word.
fn exponent_position(x: Term) -> u32 {
    if x.bits() == 64 { 20 } else { 23 }
}

const WORD_PAIR: Type = Type::U32.with_lanes(2);

/// The word of each lane that holds its sign and exponent.
fn high_words(x: Term) -> Term {
    if x.bits() == 32 {
        return x.unsigned();
    }
    let words = x.parts().into_iter().map(|lane| lane.cast(WORD_PAIR).part(1));
    x.construct(Type::U32.with_lanes(x.ty().lanes()), words)
}

fn with_high_words<'e>(x: Term<'e>, high: Term<'e>) -> Term<'e> {
    if x.bits() == 32 {
        return high.cast(x.ty());
    }
    let lane = |at| x.construct(WORD_PAIR, [x.part(at).cast(WORD_PAIR).part(0), high.part(at)]);
    x.construct(x.ty(), (0..x.ty().lanes()).map(lane))
}

/// Two to a power that a normal float of the type of `like` can hold.
fn power_of_two<'e>(like: Term<'e>, power: Term<'e>) -> Term<'e> {
    with_high_words(like.float(0.0), (power + bias(like)) << exponent_position(like))
}
