//! Integer arithmetic from sums, products, shifts, logic and comparisons.

use crate::lower::emit::{Term, expansions};
use nirvana_ir::{Op, Type};

expansions! { |inst|
    IAbs(x) => x.negate_if(x.slt(0)),
    ISign(x) => x.sign_fill() | x.ine(0).count(x),
    UMin(x, y) => x.ult(y).select(x, y),
    UMax(x, y) => x.ult(y).select(y, x),
    SMin(x, y) => x.slt(y).select(x, y),
    SMax(x, y) => x.slt(y).select(y, x),
    UClamp(x, low, high) => x.umax(low).umin(high),
    SClamp(x, low, high) => x.smax(low).smin(high),
    SMod(x, y) => {
        let rest = Term::apply(Op::SRem, &[x, y]);
        rest + (rest.ine(0) & (rest ^ y).slt(0)).select(y, 0)
    },
    UAddSat(x, y) => x + y.umin(!x),
    USubSat(x, y) => x - y.umin(x),
    SAddSat(x, y) => {
        let sum = x + y;
        saturated(x, sum, (sum ^ x) & (sum ^ y))
    },
    SSubSat(x, y) => {
        let difference = x - y;
        saturated(x, difference, (x ^ y) & (x ^ difference))
    },
    UHAdd(x, y) => (x & y) + ((x ^ y) >> 1),
    SHAdd(x, y) => (x & y) + (x ^ y).sshr(1),
    URHAdd(x, y) => (x | y) - ((x ^ y) >> 1),
    SRHAdd(x, y) => (x | y) - (x ^ y).sshr(1),
    UAbsDiff(x, y) => (x - y).negate_if(x.ult(y)),
    SAbsDiff(x, y) => (x - y).negate_if(x.slt(y)),
    IAddCarry(x, y) => {
        let sum = x + y;
        inst.construct(inst.ty(), [sum, sum.ult(x).count(x)])
    },
    ISubBorrow(x, y) => inst.construct(inst.ty(), [x - y, x.ult(y).count(x)]),
    UMulExtended(x, y) => inst.construct(inst.ty(), [x * y, x.umul_high(y)]),
    SMulExtended(x, y) => inst.construct(inst.ty(), [x * y, x.smul_high(y)]),
    UMulWide(x, y) => x.resize(inst.ty(), false) * y.resize(inst.ty(), false),
    SMulWide(x, y) => x.resize(inst.ty(), true) * y.resize(inst.ty(), true),
    UMulHigh(x, y) => narrow_high_product(x, y, false).unwrap_or_else(|| high_product(x, y)),
    // Read as unsigned, a negative factor is too great by one more than the greatest number.
    SMulHigh(x, y) => narrow_high_product(x, y, true)
        .unwrap_or_else(|| x.umul_high(y) - (x.sign_fill() & y) - (y.sign_fill() & x)),
}

/// `result`, or the limit on the side of `x` if the sign of `overflow` is set.
fn saturated<'e>(x: Term<'e>, result: Term<'e>, overflow: Term<'e>) -> Term<'e> {
    overflow.slt(0).select(x.sign_fill() ^ !x.sign_mask(), result)
}

fn narrow_high_product<'e>(x: Term<'e>, y: Term<'e>, signed: bool) -> Option<Term<'e>> {
    (x.bits() < 32).then(|| {
        let product = x.resize(Type::U32, signed) * y.resize(Type::U32, signed);
        (product >> x.bits()).resize(x.ty(), false)
    })
}

/// Long multiplication in digits of half the width. No sum here overflows.
fn high_product<'e>(x: Term<'e>, y: Term<'e>) -> Term<'e> {
    let half = x.bits() / 2;
    let mask = x.int((1 << half) - 1);
    let [(x0, x1), (y0, y1)] = [x, y].map(|factor| (factor & mask, factor >> half));
    let first = x1 * y0 + ((x0 * y0) >> half);
    let second = x0 * y1 + (first & mask);
    x1 * y1 + (first >> half) + (second >> half)
}
