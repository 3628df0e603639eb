//! Packing and unpacking from conversions, shifts and logic on 32-bit words.

use crate::lower::emit::{Term, expansions};
use nirvana_ir::{Op, Type};

expansions! { |inst|
    PackUnorm4x8 | PackUnorm2x16(x) => pack(normalised(x, 0.0, Op::F2U)),
    PackSnorm4x8 | PackSnorm2x16(x) => pack(normalised(x, -1.0, Op::F2S) & field_mask(x)),
    UnpackUnorm4x8 | UnpackUnorm2x16(x) => {
        unpack(inst, x, false).convert(Op::U2F, Type::F32) / f64::from(field_mask(inst))
    },
    UnpackSnorm4x8 | UnpackSnorm2x16(x) => {
        (unpack(inst, x, true).convert(Op::S2F, Type::F32) / f64::from(field_mask(inst) / 2)).fmax(-1.0)
    },
    PackHalf2x16(x) => pack(half_bits(x)),
    UnpackHalf2x16(x) => half_value(unpack(inst, x, false)),
    QuantizeF16(x) => {
        let rounded = half_value(half_bits(x));
        rounded.fabs().flt(LEAST_NORMAL_HALF).select(x.float(0.0).copysign(x), rounded)
    },
    PackDouble2x32 | UnpackDouble2x32(x) => x.cast(inst.ty()),
}

const LEAST_NORMAL_HALF: f64 = 1.0 / (1 << 14) as f64;
const LEAST_HALF: f64 = 1.0 / (1 << 24) as f64;
/// The difference of the two exponent biases, where a 32-bit float has its exponent.
const REBIAS: u32 = (127 - 15) << 23;

fn field_width(vector: Term) -> u32 {
    32 / vector.ty().lanes()
}

fn field_mask(vector: Term) -> u32 {
    (1 << field_width(vector)) - 1
}

fn normalised(x: Term, least: f64, conversion: Op) -> Term {
    let scale = field_mask(x) >> u32::from(least < 0.0);
    (x.nmax(least).nmin(1.0) * f64::from(scale)).round_even().convert(conversion, Type::U32)
}

fn pack(fields: Term) -> Term {
    let place = |word, lane| word | (fields.part(lane) << (lane * field_width(fields)));
    (0..fields.ty().lanes()).fold(fields.word(0), place)
}

/// One field of the word for each lane of `inst`.
fn unpack<'e>(inst: Term<'e>, word: Term<'e>, signed: bool) -> Term<'e> {
    let (width, lanes) = (field_width(inst), inst.ty().lanes());
    let field = |lane| match signed {
        true => (word << (32 - width - lane * width)).sshr(32 - width),
        false => (word >> (lane * width)) & field_mask(inst),
    };
    inst.construct(Type::U32.with_lanes(lanes), (0..lanes).map(field))
}

/// The encoding of the nearest 16-bit float.
fn half_bits(x: Term) -> Term {
    let (bits, size) = (x.exactly().unsigned(), x.fabs());
    let magnitude = bits & 0x7fff_ffff;
    let to_even = magnitude + 0xfff + ((magnitude >> 13) & 1);
    let normal = ((to_even - REBIAS) >> 13).umin(0x7c00);
    let steps = size.nmin(LEAST_NORMAL_HALF) * LEAST_HALF.recip();
    let subnormal = steps.round_even().convert(Op::F2U, Type::U32);
    let finite = magnitude.ult(REBIAS + (1 << 23)).select(subnormal, normal);
    magnitude.ult(0x7f80_0001).select(finite | ((bits >> 16) & 0x8000), 0x7e00)
}

fn half_value(bits: Term) -> Term {
    let magnitude = bits.exactly() & 0x7fff;
    let normal =
        (magnitude << 13) + magnitude.ult(0x7c00).select(bits.int(REBIAS.into()), 2 * REBIAS);
    let subnormal = (magnitude.convert(Op::U2F, Type::F32) * LEAST_HALF).unsigned();
    let single = magnitude.ult(0x400).select(subnormal, normal) | ((bits & 0x8000) << 16);
    single.cast(Type::F32.with_lanes(bits.ty().lanes()))
}
