//! Division by a constant, as a high product and shifts (Granlund and Montgomery, 1994).

use super::emit::Term;
use super::scalars;
use nirvana_ir::Op;

/// The quotient or remainder of an instruction whose divisor is a constant other than zero.
pub fn lower(inst: Term) -> Option<Term> {
    let op = inst.op();
    if !matches!(op, Op::UDiv | Op::UMod | Op::SDiv | Op::SRem | Op::SMod) {
        return None;
    }
    let [x, y] = inst.args();
    if y.op() == Op::ConstComposite && y.known().is_none() {
        return Some(scalars::by_lane(inst));
    }
    let divisor = y.known().filter(|divisor| divisor.bits() != 0)?;
    Some(match op {
        Op::UDiv => unsigned_quotient(x, divisor.bits()),
        Op::UMod if divisor.bits().is_power_of_two() => x & (y - 1),
        Op::UMod => x - unsigned_quotient(x, divisor.bits()) * y,
        Op::SDiv => signed_quotient(x, divisor.signed()),
        Op::SRem => x - signed_quotient(x, divisor.signed()) * y,
        _ => return super::operations::expand(inst),
    })
}

fn unsigned_quotient(x: Term, divisor: u64) -> Term {
    let shift = divisor.ilog2();
    if divisor.is_power_of_two() {
        return x >> shift;
    }
    let (divisor, scale) = (u128::from(divisor), 1u128 << (x.bits() + shift));
    let factor = scale.div_ceil(divisor);
    if factor * divisor - scale <= 1 << shift {
        return x.umul_high(x.int(factor as u64)) >> shift;
    }
    // The factor needs one more bit than there is, which stands for adding `x` once.
    let high = x.umul_high(x.int(((((2 << shift) - divisor) << x.bits()) / divisor + 1) as u64));
    (high + ((x - high) >> 1)) >> shift
}

fn signed_quotient(x: Term, divisor: i64) -> Term {
    let size = divisor.unsigned_abs();
    let shift = size.ilog2();
    let quotient = if size.is_power_of_two() {
        (x + (x.sign_fill() & x.int(size - 1))).sshr(shift)
    } else {
        // The factor's top bit is set, so as a signed number it is short by one times `x`.
        let factor = (1u128 << (x.bits() + shift)) / u128::from(size) + 1;
        (x + x.smul_high(x.int(factor as u64))).sshr(shift) - x.sign_fill()
    };
    if divisor < 0 { -quotient } else { quotient }
}
