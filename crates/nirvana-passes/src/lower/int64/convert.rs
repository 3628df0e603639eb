//! Conversions between 64-bit integers and floats, rounded once.

use super::Pair;
use crate::lower::emit::Term;
use nirvana_ir::{Op, Type};

const WORD_RANGE: f64 = (1u64 << 32) as f64;

pub fn to_float(x: Term, signed: bool, to: Type) -> Term {
    let x = Pair::of(x.exactly());
    if to == Type::F64 {
        // Both halves convert exactly, so only their sum rounds.
        let high = x.high.convert(if signed { Op::S2F } else { Op::U2F }, to);
        return high * WORD_RANGE + x.low.convert(Op::U2F, to);
    }
    let single = match signed {
        true => unsigned_to_single(x.with_sign(x.high.sign_fill())).negate_if(x.high.slt(0)),
        false => unsigned_to_single(x),
    };
    // Whatever 32 bits round is far beyond the range of 16.
    single.convert(Op::F2F, to)
}

/// Converts the top 32 bits, the last of them set if any below is, and scales the result.
fn unsigned_to_single(x: Pair) -> Term {
    let shift = x.high.clz() & 31;
    let top = x.shift_left_within(shift);
    let scale = ((shift.word(127 + 32) - shift) << 23).cast(Type::F32);
    let long = (top.high | top.low.umin(1)).convert(Op::U2F, Type::F32) * scale;
    x.high.ieq(0).select(x.low.convert(Op::U2F, Type::F32), long)
}

/// Every step is exact: the low half has no more digits than the float that it comes from.
pub fn from_float(x: Term, signed: bool) -> Pair {
    let x = x.exactly().convert(Op::F2F, Type::float(x.bits().max(32)));
    let size = x.fabs().trunc();
    let high = (size * WORD_RANGE.recip()).floor();
    let size = Pair { low: size - high * WORD_RANGE, high }.map(|x| x.convert(Op::F2U, Type::U32));
    if signed { size.with_sign(x.flt(0.0).select(x.word(u32::MAX), 0)) } else { size }
}
