//! Keeps 32-bit floats at the values that 16-bit ones would have.

use super::words::SINGLES;
use crate::lower::emit::Term;
use nirvana_ir::{Flags, Op, Type};

/// How many moves may lie between a conversion to 16 bits and the one back.
const MAX_MOVES: usize = 8;

fn may_skip(conversion: Term) -> bool {
    !conversion.flags().intersects(Flags::EXACT | Flags::INVARIANT | Flags::DECORATED)
}

/// The 32-bit number that a 16-bit lane was converted from, as a float.
fn before_rounding(mut lane: Term) -> Option<Term> {
    for _ in 0..MAX_MOVES {
        let is_lane = lane.op() == Op::Extract && lane.arg(0).ty().is_vector();
        let (whole, index) = if is_lane { (lane.arg(0), lane.imm() as u32) } else { (lane, 0) };
        match whole.op() {
            op @ (Op::F2F | Op::S2F | Op::U2F) if whole.arg(0).bits() == 32 && may_skip(whole) => {
                return Some(whole.arg(0).part(index).convert(op, Type::F32));
            }
            Op::Construct | Op::Shuffle | Op::Insert => lane = whole.part(index),
            _ => break,
        }
    }
    None
}

/// A number that goes to 16 bits and straight back keeps its digits, as it does in Mesa's drivers.
pub fn skip_round_trip(inst: Term) -> Option<Term> {
    if inst.op() != Op::F2F || inst.bits() != 32 || inst.arg(0).bits() != 16 || !may_skip(inst) {
        return None;
    }
    let lanes: Vec<_> = inst.arg(0).parts().into_iter().map(|x| (x, before_rounding(x))).collect();
    lanes.iter().find_map(|lane| lane.1)?;
    let widened =
        lanes.into_iter().map(|(x, old)| old.unwrap_or_else(|| x.convert(Op::F2F, Type::F32)));
    Some(inst.construct(inst.ty(), widened))
}

/// The unpacking that a scalar is a lane of, and which lane.
fn unpacked_from(x: Term) -> Option<(Term, u32)> {
    (x.op() == Op::Extract && x.arg(0).op() == Op::UnpackHalf2x16)
        .then(|| (x.arg(0), x.imm() as u32))
}

/// The nearest 16-bit floats. Unlike `quantize_f16`, packing keeps subnormal ones.
pub fn round_to_half(x: Term) -> Term {
    let round = |pair: Term<'_>| {
        let packed = x.emit(Op::PackHalf2x16, Type::U32, &[x.with(pair.value)], 0);
        x.emit(Op::UnpackHalf2x16, SINGLES, &[packed], 0)
    };
    match x.ty() {
        _ if unpacked_from(x).is_some() => x,
        SINGLES => round(x),
        ty => {
            let lanes = x.parts();
            let pair = |lanes: &[Term<'_>]| {
                let pair = [lanes[0], lanes[lanes.len() - 1]].map(|lane| x.with(lane.value));
                let rounded = round(x.construct(SINGLES, pair));
                (0..lanes.len() as u32).map(move |lane| rounded.part(lane))
            };
            x.construct(ty, lanes.chunks(2).flat_map(pair))
        }
    }
}

/// Packs a float itself, rather than what packing and unpacking made of it.
pub fn pack_without_rounding_twice(inst: Term) -> Option<Term> {
    if inst.op() != Op::PackHalf2x16 || inst.arg(0).op() != Op::Construct {
        return None;
    }
    let source = |lane| {
        let (unpacking, lane) = unpacked_from(lane)?;
        (unpacking.arg(0).op() == Op::PackHalf2x16).then(|| unpacking.arg(0).arg(0).part(lane))
    };
    let lanes = inst.arg(0).parts();
    let sources: [Option<Term>; 2] = [source(lanes[0]), source(lanes[1])];
    sources.iter().flatten().next()?;
    let pair = sources.into_iter().zip(lanes).map(|(source, lane)| source.unwrap_or(lane));
    Some(inst.set_arg(0, inst.construct(SINGLES, pair)))
}
