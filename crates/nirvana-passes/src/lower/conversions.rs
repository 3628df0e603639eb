//! Conversions that saturate or name a rounding mode, from plain ones.

use super::emit::Term;
use super::scalars;
use nirvana_ir::spv::{decoration, fp_rounding_mode as mode, op};
use nirvana_ir::{Flags, Generic, Op, Type};

/// A conversion without its decorations, or without OpenCL's saturating instructions.
pub fn lower(inst: Term) -> Option<Term> {
    let (op, to) = (inst.op(), inst.ty());
    if op == Op::Generic {
        return match Generic::from_imm(inst.imm()).opcode.into() {
            op::SatConvertSToU => Some(saturate_integer(inst.arg(0), true, to, false)),
            op::SatConvertUToS => Some(saturate_integer(inst.arg(0), false, to, true)),
            _ => None,
        };
    }
    if !inst.flags().contains(Flags::DECORATED) {
        return None;
    }
    let (rounding, saturates) = {
        let module = inst.module();
        let saturation =
            module.decoration(module.notes_of(inst.value), decoration::SaturatedConversion);
        (module.decoration_word(inst.value, decoration::FPRoundingMode), saturation.is_some())
    };
    if rounding.is_none() && !saturates {
        return None;
    }
    let x = inst.arg(0).exactly();
    Some(match op {
        Op::U2U | Op::S2S if saturates => saturate_integer(x, op == Op::S2S, to, op == Op::S2S),
        Op::F2U | Op::F2S => {
            let whole = match rounding {
                Some(mode::RTE) => x.round_even(),
                Some(mode::RTP) => x.ceil(),
                Some(mode::RTN) => x.floor(),
                _ => x,
            };
            if saturates { saturate_float(whole, op, to) } else { whole.convert(op, to) }
        }
        Op::U2F | Op::S2F | Op::F2F if rounding == Some(mode::RTE) => x.convert(op, to),
        Op::U2F | Op::S2F | Op::F2F if to.is_vector() => scalars::by_lane(inst),
        Op::U2F | Op::S2F | Op::F2F => round_directed(x, op, to, rounding?),
        _ => return None,
    })
}

fn greatest(bits: u32, signed: bool) -> u64 {
    u64::MAX >> (64 - bits + u32::from(signed))
}

fn saturate_integer(mut x: Term, signed: bool, to: Type, to_signed: bool) -> Term {
    let limit = greatest(to.bits(), to_signed);
    if signed && (!to_signed || to.bits() < x.bits()) {
        x = x.smax(x.int(if to_signed { !limit } else { 0 }));
    }
    if limit < greatest(x.bits(), signed) {
        x = if signed { x.smin(x.int(limit)) } else { x.umin(x.int(limit)) };
    }
    x.resize(to, signed)
}

/// No operand out of range reaches the conversion, where it would be undefined.
fn saturate_float(x: Term, op: Op, to: Type) -> Term {
    let (signed, x) = (op == Op::F2S, x.convert(Op::F2F, Type::float(x.bits().max(32))));
    let bound = 2f64.powi((to.bits() - u32::from(signed)) as i32);
    let is_above = x.fge(bound);
    let safe =
        (is_above | x.is_nan()).select(x.float(0.0), x.nmax(if signed { -bound } else { 0.0 }));
    is_above.select(x.constant(to, greatest(to.bits(), signed)), safe.convert(op, to))
}

/// Rounds to nearest, and steps to the neighbour if that went the wrong way.
fn round_directed(x: Term, op: Op, to: Type, rounding: u32) -> Term {
    let nearest = x.convert(op, to);
    let (went_up, went_down) = if op == Op::F2F {
        let back = nearest.convert(Op::F2F, x.ty());
        (x.flt(back), back.flt(x))
    } else {
        let (signed, less) = (op == Op::S2F, if op == Op::S2F { Op::SLt } else { Op::ULt });
        let back = saturate_float(nearest, if signed { Op::F2S } else { Op::F2U }, x.ty());
        let is_beyond = nearest.fge(2f64.powi((x.bits() - u32::from(signed)) as i32));
        (Term::apply(less, &[x, back]) | is_beyond, Term::apply(less, &[back, x]))
    };
    let bits = encoding(nearest);
    let is_negative = (bits & bits.int(1 << (to.bits() - 1))).ine(0);
    let is_wrong = match rounding {
        mode::RTP => went_down,
        mode::RTN => went_up,
        _ => is_negative.select(went_down, went_up),
    };
    let shrinks = is_negative.select(went_down, went_up);
    decode(is_wrong.select(shrinks.select(bits - 1, bits + 1), bits), to)
}

/// The bits of a scalar float. Those of a half are in a word, as there may be no 16-bit integers.
fn encoding(x: Term) -> Term {
    if x.bits() > 16 {
        return x.unsigned();
    }
    x.construct(Type::F16.with_lanes(2), [x, x.float(0.0)]).cast(Type::U32)
}

fn decode(bits: Term, to: Type) -> Term {
    if to.bits() > 16 { bits.cast(to) } else { bits.cast(Type::F16.with_lanes(2)).part(0) }
}
