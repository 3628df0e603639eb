//! Operations on 64-bit integers in terms of their 32-bit halves, class by class.
//!
//! The values keep their types, and a `bitcast` to or from two words stands at each end of what
//! is rewritten. An expansion may use 64-bit operations of other classes, which are lowered in
//! turn if the target lacks them too.

mod convert;
mod divide;
mod pair;
mod subgroup;

pub use pair::Pair;
pub use subgroup::outline_scans;

use super::emit::Term;
use super::{constant_division, conversions, operations, scalars};
use crate::target::Int64Classes;
use nirvana_ir::{Class, Op, Props, Type};

pub fn is_int64(ty: Type) -> bool {
    ty.is_int() && ty.bits() == 64
}

/// The replacement of an instruction that touches a 64-bit integer and is in one of the classes.
pub fn lower(inst: Term, classes: Int64Classes) -> Option<Term> {
    let op = inst.op();
    if !classes.intersects(Int64Classes::of(op)) {
        return None;
    }
    if !inst.touches(is_int64) {
        return None;
    }
    let args = inst.all_args();
    if let Some(plain) = conversions::lower(inst) {
        return Some(plain);
    }
    // No count, offset or lane needs its high half.
    let is_count = |at: usize| {
        let class = op.info().operands().get(at);
        is_int64(args[at].ty()) && matches!(class, Some(Class::AnyInt | Class::ScalarInt))
    };
    if let Some(at) = (0..args.len()).find(|&at| is_count(at)) {
        let mut count = args[at];
        if op == Op::Ldexp {
            count = count.smin(0x7fff_ffff).smax(count.int(!0x7fff_ffff));
        }
        return Some(inst.set_arg(at, low_words(count)));
    }
    if op.is(Props::CONVERGENT) {
        return subgroup::lower(inst);
    }
    if inst.ty().is_vector() {
        return Some(scalars::by_lane(inst));
    }
    on_halves(inst).or_else(|| operations::expand(inst))
}

/// The low half of each lane.
pub fn low_words(x: Term) -> Term {
    let lows = x.parts().into_iter().map(|lane| Pair::of(lane).low);
    x.construct(Type::U32.with_lanes(x.ty().lanes()), lows)
}

fn on_halves(inst: Term) -> Option<Term> {
    let (op, ty) = (inst.op(), inst.ty());
    let (x, y) = (|| Pair::of(inst.arg(0)), || Pair::of(inst.arg(1)));
    let result = match op {
        Op::IAnd | Op::IOr | Op::IXor => x().zip(y(), |x, y| Term::apply(op, &[x, y])),
        Op::INot => x().map(|half| !half),
        Op::IAdd => x() + y(),
        Op::ISub => x() - y(),
        Op::INeg => Pair::from_low(inst.word(0)) - x(),
        Op::IMul => x() * y(),
        Op::UMulHigh => x().high_product(y()),
        Op::UMulWide | Op::SMulWide => {
            let [x, y] = inst.args().map(|x| x.resize(Type::U32, op == Op::SMulWide));
            Pair {
                low: x * y,
                high: if op == Op::SMulWide { x.smul_high(y) } else { x.umul_high(y) },
            }
        }
        Op::Shl => x().shift_left(inst.arg(1).resize(Type::U32, false)),
        Op::UShr | Op::SShr => x().shift_right(inst.arg(1).resize(Type::U32, false), op),
        Op::BitReverse => x().swapped().map(Term::bit_reverse),
        Op::Select => y().select(inst.arg(0), Pair::of(inst.arg(2))),
        Op::U2U | Op::S2S if !is_int64(ty) => return Some(x().low.resize(ty, op == Op::S2S)),
        Op::U2U => Pair::from_low(inst.arg(0).resize(Type::U32, false)),
        Op::S2S => Pair::from_signed(inst.arg(0).resize(Type::U32, true)),
        Op::IEq => return Some(x().equals(y())),
        Op::INe => return Some(!x().equals(y())),
        Op::ULt | Op::SLt => return Some(x().less(y(), op)),
        Op::UGe | Op::SGe => return Some(!x().less(y(), op.info().inverse?)),
        // With no bit found in a half, its -1 is unchanged by the 32.
        Op::FindUMsb => {
            let x = x();
            Pair::from_signed((x.high.find_umsb() | 32).smax(x.low.find_umsb()))
        }
        Op::FindLsb => {
            let x = x();
            Pair::from_signed((x.high.find_lsb() | 32).umin(x.low.find_lsb()))
        }
        Op::BitCount => {
            let count = |x: Term<'_>| inst.with(x.convert(Op::BitCount, Type::U32).value);
            let total = match inst.arg(0) {
                whole if is_int64(whole.ty()) => Term::sum(x().halves().map(count)),
                narrow => count(narrow),
            };
            return Some(total.resize(ty, false));
        }
        Op::UDiv | Op::UMod | Op::SDiv | Op::SRem => {
            return constant_division::lower(inst).or_else(|| Some(divide::lower(inst)));
        }
        Op::U2F | Op::S2F => return Some(convert::to_float(inst.arg(0), op == Op::S2F, ty)),
        Op::F2U | Op::F2S => convert::from_float(inst.arg(0), op == Op::F2S),
        _ => return None,
    };
    Some(result.join(ty))
}
