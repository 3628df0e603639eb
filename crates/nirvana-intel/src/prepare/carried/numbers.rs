//! OpenCL's functions of numbers and vectors.

use nirvana_ir::spv::opencl as cl;
use nirvana_ir::{Op, Type};
use nirvana_passes::lower::{Term, Terms};
use std::f64::consts::{FRAC_1_PI, PI};

pub fn expand(number: u32, inst: Term) -> Option<Term> {
    let (ty, args) = (inst.ty(), inst.all_args());
    let (x, y, z) = (*args.first()?, args[1.min(args.len() - 1)], args[args.len() - 1]);
    let same = |op| Term::apply(op, &args);
    Some(match number {
        cl::half_sin => same(Op::NativeSin),
        cl::half_cos => same(Op::NativeCos),
        cl::half_tan => same(Op::NativeTan),
        cl::half_exp => same(Op::NativeExp),
        cl::half_exp2 => same(Op::NativeExp2),
        cl::half_exp10 => same(Op::NativeExp10),
        cl::half_log => same(Op::NativeLog),
        cl::half_log2 => same(Op::NativeLog2),
        cl::half_log10 => same(Op::NativeLog10),
        cl::half_sqrt => same(Op::NativeSqrt),
        cl::half_rsqrt => same(Op::NativeRsqrt),
        cl::half_recip => same(Op::NativeRecip),
        cl::half_divide => same(Op::NativeDivide),
        cl::powr | cl::half_powr => same(Op::NativePowr),
        cl::fast_length => same(Op::Length),
        cl::fast_distance => same(Op::Distance),
        cl::fast_normalize => same(Op::Normalize),
        cl::fmod => same(Op::FRem),
        cl::asinpi => same(Op::Asin) * FRAC_1_PI,
        cl::acospi => same(Op::Acos) * FRAC_1_PI,
        cl::atanpi => same(Op::Atan) * FRAC_1_PI,
        cl::atan2pi => same(Op::Atan2) * FRAC_1_PI,
        cl::sinpi => half_turns(x).sin(),
        cl::cospi => half_turns(x).cos(),
        cl::tanpi => Term::apply(Op::Tan, &[half_turns(x)]),
        cl::pown => whole_power(x, y),
        cl::rootn => {
            let root =
                Term::apply(Op::NativePowr, &[x.fabs(), x.float(1.0) / y.convert(Op::S2F, ty)]);
            let even = (y.ieq(0) | x.flt(0.0)).select(x.float(f64::NAN), root);
            (y & 1).ieq(0).select(even, root.copysign(x))
        }
        cl::maxmag => y.fabs().flt(x.fabs()).select(x, x.fabs().flt(y.fabs()).select(y, x.nmax(y))),
        cl::minmag => x.fabs().flt(y.fabs()).select(x, y.fabs().flt(x.fabs()).select(y, x.nmin(y))),
        cl::ilogb => {
            let exponent = exponent(x);
            let finite = x.feq(0.0).select(exponent.sign_mask(), exponent);
            Term::apply(Op::IsFinite, &[x]).select(finite, i32::MAX as u32)
        }
        cl::logb => {
            let finite =
                x.feq(0.0).select(x.float(f64::NEG_INFINITY), exponent(x).convert(Op::S2F, ty));
            Term::apply(Op::IsFinite, &[x]).select(finite, x.fabs())
        }
        cl::nan => inst.float(f64::NAN),
        cl::nextafter => {
            let (bits, grows) = (x.unsigned(), x.flt(y) ^ x.flt(0.0));
            let least = (y.unsigned() & bits.sign_mask()) | 1;
            let next = x.feq(0.0).select(least, grows.select(bits + 1, bits - 1)).cast(ty);
            (x.feq(y) | y.is_nan()).select(y, x.is_nan().select(x, next))
        }
        cl::u_abs => x,
        cl::popcount => same(Op::BitCount),
        cl::s_mul24 | cl::u_mul24 => x * y,
        cl::s_mad24 | cl::u_mad24 => x * y + z,
        cl::s_mad_hi => x.smul_high(y) + z,
        cl::u_mad_hi => x.umul_high(y) + z,
        cl::u_mad_sat => {
            x.umul_high(y).ieq(0).select(Term::apply(Op::UAddSat, &[x * y, z]), x.int(u64::MAX))
        }
        cl::s_mad_sat => {
            let low = x * y + z;
            let high = x.smul_high(y) + z.sign_fill() + low.ult(z).count(low);
            high.ieq(low.sign_fill()).select(low, !high.sign_fill() ^ low.sign_mask())
        }
        cl::s_upsample | cl::u_upsample => (x.resize(ty, false) << x.bits()) | y.resize(ty, false),
        cl::bitselect => Term::apply(Op::BitSelect, &[x, y, z].map(Term::unsigned)),
        cl::select => if ty.is_vector() { z.slt(0) } else { z.ine(0) }.select(y, x),
        cl::shuffle | cl::shuffle2 => {
            let lanes: Terms = args[..args.len() - 1].iter().flat_map(|arg| arg.parts()).collect();
            inst.construct(ty, z.parts().into_iter().map(|pick| pick_by_bits(&lanes, pick)))
        }
        _ => return None,
    })
}

/// The angle of so many half turns, between -π and π.
fn half_turns(x: Term) -> Term {
    (x.exactly() - (x * 0.5).round_even() * 2.0) * PI
}

fn whole_power<'e>(x: Term<'e>, power: Term<'e>) -> Term<'e> {
    match power.known().map(|known| known.signed()) {
        Some(small @ 0..=4) => (0..small).map(|_| x).reduce(|a, b| a * b).unwrap_or(x.float(1.0)),
        _ => Term::apply(Op::Pow, &[x, power.convert(Op::S2F, x.ty())]),
    }
}

/// A significand in [0.5, 1), and the power of two that goes with it.
pub fn frexp(x: Term) -> [Term; 2] {
    let pair =
        x.emit(Op::Frexp, x.pair_type([x.ty(), Type::U32.with_lanes(x.ty().lanes())]), &[x], 0);
    [pair.part(0), pair.part(1)]
}

fn exponent(x: Term) -> Term {
    frexp(x)[1] - 1
}

/// The lane that the low bits of `pick` name, of a number of them that is a power of two.
fn pick_by_bits<'e>(lanes: &[Term<'e>], pick: Term<'e>) -> Term<'e> {
    let (low, high) = lanes.split_at(lanes.len() / 2);
    if low.is_empty() {
        return high[0];
    }
    (pick & low.len() as u32).ieq(0).select(pick_by_bits(low, pick), pick_by_bits(high, pick))
}
