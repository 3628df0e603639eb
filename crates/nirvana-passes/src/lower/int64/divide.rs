//! 64-bit division without branches: long division in 16-bit digits, on three 32-bit quotients.

use super::Pair;
use crate::lower::emit::Term;
use nirvana_ir::Op;

pub fn lower(inst: Term) -> Term {
    let (op, [x, y]) = (inst.op(), inst.args().map(Pair::of));
    let result = match op {
        Op::UDiv => divide(x, y).0,
        Op::UMod => divide(x, y).1,
        _ => {
            let [x_sign, y_sign] = [x, y].map(|number| number.high.sign_fill());
            let (quotient, rest) = divide(x.with_sign(x_sign), y.with_sign(y_sign));
            if op == Op::SDiv {
                quotient.with_sign(x_sign ^ y_sign)
            } else {
                rest.with_sign(x_sign)
            }
        }
    };
    result.join(inst.ty())
}

/// The unsigned quotient and remainder.
///
/// A divisor of one word takes two steps, the first of them a plain division. A longer one leaves
/// a quotient of one word, which its top 32 bits give to within one.
fn divide<'e>(x: Pair<'e>, y: Pair<'e>) -> (Pair<'e>, Pair<'e>) {
    let is_short = y.high.ieq(0);
    let leading = Pair::from_low(y.low).swapped().select(is_short, y);
    let shift = leading.high.clz() & 31;
    let divisor = leading.shift_left_within(shift).high;

    let high = is_short.select(x.high / leading.high, 0);
    let short = Pair { low: x.low, high: x.high - high * y.low }.shift_left_within(shift);
    let dividend = short.select(is_short, x.shift_right(shift.word(1), Op::UShr));
    let (upper, rest) = digit(dividend.high, dividend.low >> 16, divisor);
    let (lower, _) = digit(rest, dividend.low & 0xffff, divisor);
    let word = (upper << 16) | lower;

    let estimate = (word >> (shift ^ 31)).umax(1) - 1;
    let quotient = Pair { low: is_short.select(word, estimate), high };
    let rest = x - quotient * y;
    let is_enough = rest.less(y, Op::ULt);
    let low = is_enough.select(quotient.low, quotient.low + 1);
    (Pair { low, high }, rest.select(is_enough, rest - y))
}

/// The quotient and remainder of `rest * 65536 + next`, for a divisor that exceeds `rest` and
/// has its top bit set. The estimate from the divisor's top half is at most two too great.
fn digit<'e>(rest: Term<'e>, next: Term<'e>, divisor: Term<'e>) -> (Term<'e>, Term<'e>) {
    let top = divisor >> 16;
    let estimate = rest / top;
    let available = ((rest - estimate * top) << 16) | next;
    let needed = estimate * (divisor & 0xffff);
    let excess = divisor.ult(needed - available).select(top.int(2), 1);
    let quotient = estimate - available.ult(needed).select(excess, 0);
    (quotient, ((rest << 16) | next) - quotient * divisor)
}
