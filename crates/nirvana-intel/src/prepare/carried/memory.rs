//! Library functions that go through a pointer.

use super::numbers::frexp;
use nirvana_ir::spv::{decoration, glsl, opencl as cl};
use nirvana_ir::{Flags, Op, Type};
use nirvana_passes::lower::Term;

pub fn glsl(number: u32, inst: Term) -> Option<Term> {
    match number {
        glsl::Modf => opencl(cl::modf, inst),
        glsl::Frexp => opencl(cl::frexp, inst),
        _ => None,
    }
}

pub fn opencl(number: u32, inst: Term) -> Option<Term> {
    let (ty, args) = (inst.ty(), inst.all_args());
    let x = *args.first()?;
    let [result, second] = match number {
        cl::vloadn | cl::vload_half | cl::vload_halfn | cl::vloada_halfn => {
            let places = lane_places(ty, x, args[1], number == cl::vloada_halfn);
            let lanes = places.map(|place| place.build(|b| b.load(place.value)));
            let widened =
                |lane| if number == cl::vloadn { lane } else { Term::convert(lane, Op::F2F, ty) };
            return Some(inst.construct(ty, lanes.map(widened)));
        }
        cl::vstoren..=cl::vstorea_halfn_r => {
            let aligned = matches!(number, cl::vstorea_halfn | cl::vstorea_halfn_r);
            let narrowed =
                |lane| if number == cl::vstoren { lane } else { to_half(lane, args.get(3)) };
            let places = lane_places(x.ty(), args[1], args[2], aligned);
            let stores = places.zip(x.parts()).map(|(place, lane)| store(place, narrowed(lane)));
            return stores.reduce(|_, last| last);
        }
        cl::modf => {
            let pair = x.emit(Op::Modf, x.pair_type([ty, ty]), &[x], 0);
            [pair.part(0), pair.part(1)]
        }
        cl::frexp => frexp(x),
        cl::sincos => [x.sin(), x.cos()],
        cl::fract => {
            let (whole, below_one) = (x.floor(), (x.float(1.0).unsigned() - 1).cast(ty));
            let is_signed_zero = x.is_inf() | x.feq(0.0);
            let rest = is_signed_zero.select(x.float(0.0).copysign(x), (x - whole).fmin(below_one));
            [x.is_nan().select(x, rest), whole]
        }
        _ => return None,
    };
    store(args[1], second);
    Some(result)
}

fn store<'e>(pointer: Term<'e>, value: Term<'e>) -> Term<'e> {
    let ty = pointer.module().types.pointee(pointer.ty()).unwrap_or(value.ty());
    let value = if ty.is_int() { value.resize(ty, true) } else { value };
    pointer.build(|b| b.store(pointer.value, value.value))
}

/// Where each lane of the vector at an index lies. If `aligned`, three lanes take the room of four.
fn lane_places<'e>(
    ty: Type,
    index: Term<'e>,
    pointer: Term<'e>,
    aligned: bool,
) -> impl Iterator<Item = Term<'e>> {
    let step = if aligned { ty.lanes().next_power_of_two() } else { ty.lanes() };
    let moved = |pointer: Term<'e>, by| pointer.emit(Op::PtrChain, pointer.ty(), &[pointer, by], 0);
    let first = moved(pointer, index * step);
    (0..ty.lanes()).map(move |lane| moved(first, index.int(lane.into())))
}

fn to_half<'e>(x: Term<'e>, rounding: Option<&Term>) -> Term<'e> {
    let half = x.emit(Op::F2F, Type::F16, &[x], 0);
    if let Some(mode) = rounding.map(|mode| mode.imm() as u32) {
        let mut b = x.builder();
        b.decorate(half.value, decoration::FPRoundingMode, &[mode]);
        b[half.value].flags |= Flags::DECORATED;
    }
    half
}
