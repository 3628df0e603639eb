//! The kinds of result and operands that each expansion needs. The IR's verifier does not look
//! into carried instructions; it judges the details once they are expanded.

use super::Name;
use nirvana_ir::spv::{glsl, op, opencl as cl};
use nirvana_ir::{Module, Op, Type, Value};

/// A letter for the result and for each operand: `f`loats, `i`ntegers, either kind of `n`umber,
/// `b`ooleans, any `v`alue of those kinds, a `p`ointer to numbers, a `l`iteral, or `_` for anything.
/// A capital is a scalar. `*` repeats the letter before it any number of times.
fn signature(name: Name) -> Option<&'static str> {
    Some(match name {
        Name::Glsl(glsl::Modf | glsl::Frexp) => "ffp",
        Name::OpenCl(number) => match number {
            cl::half_divide | cl::half_powr | cl::powr | cl::fast_distance | cl::fmod => "fff",
            cl::atan2pi | cl::maxmag | cl::minmag | cl::nextafter => "fff",
            cl::half_cos..=cl::half_tan | cl::fast_length | cl::fast_normalize | cl::logb => "ff",
            cl::asinpi | cl::acospi | cl::atanpi | cl::sinpi | cl::cospi | cl::tanpi => "ff",
            cl::pown | cl::rootn => "ffi",
            cl::ilogb => "if",
            cl::nan => "fi",
            cl::modf | cl::frexp | cl::sincos | cl::fract => "ffp",
            cl::u_abs | cl::popcount => "ii",
            cl::s_mul24 | cl::u_mul24 | cl::s_upsample | cl::u_upsample => "iii",
            cl::s_mad24 | cl::u_mad24 | cl::s_mad_hi | cl::u_mad_hi => "iiii",
            cl::s_mad_sat | cl::u_mad_sat => "iiii",
            cl::bitselect => "nnnn",
            cl::select | cl::shuffle2 => "nnni",
            cl::shuffle => "nni",
            cl::vloadn => "nIpl",
            cl::vload_half | cl::vload_halfn | cl::vloada_halfn => "fIpl*",
            cl::vstoren => "_nIp",
            cl::vstore_half..=cl::vstorea_halfn_r => "_fIpl*",
            _ => return None,
        },
        Name::Core(opcode) => match opcode {
            op::GroupAll | op::GroupAny => "BIB",
            op::GroupBroadcast => "vIvi",
            op::GroupIAdd | op::GroupUMin | op::GroupUMax | op::GroupSMin | op::GroupSMax => "iIli",
            op::GroupFAdd | op::GroupFMin | op::GroupFMax => "fIlf",
            op::SubgroupBallotKHR => "iB",
            op::SubgroupAllKHR | op::SubgroupAnyKHR | op::SubgroupAllEqualKHR => "Bv",
            op::SubgroupFirstInvocationKHR => "vv",
            op::SubgroupReadInvocationKHR => "vvI",
            op::SubgroupShuffleINTEL | op::SubgroupShuffleXorINTEL => "vvI",
            op::GroupAsyncCopy => "_IppII_",
            op::GroupWaitEvents => "_II_",
            op::AtomicCompareExchangeWeak => "IpIIIII",
            op::AtomicFlagTestAndSet => "BpII",
            op::AtomicFlagClear => "_pII",
            op::ExpectKHR => "vvv",
            op::LessOrGreater => "bff",
            op::IsNormal => "bf",
            op::VectorShuffle => "vvvll*",
            op::SDot | op::UDot | op::SUDot => "Iiil*",
            op::SDotAccSat | op::UDotAccSat | op::SUDotAccSat => "IiiIl*",
            _ => return None,
        },
        _ => return None,
    })
}

/// `None` if it has no expansion.
pub fn fits(m: &Module, name: Name, inst: Value) -> Option<bool> {
    let is_number = |ty: Type| ty.is_numeric() && !ty.is_bool();
    let is_kind = |letter: u8, value: Value| match (letter.to_ascii_lowercase(), m.ty(value)) {
        (_, ty) if letter.is_ascii_uppercase() && !ty.is_scalar() => false,
        (b'f', ty) => ty.is_float(),
        (b'i', ty) => ty.is_int(),
        (b'n', ty) => is_number(ty),
        (b'b', ty) => ty.is_bool(),
        (b'v', ty) => ty.is_numeric(),
        (b'p', ty) => m.types.pointee(ty).is_some_and(is_number),
        (b'l', _) => m.op(value) == Op::Literal,
        _ => true,
    };
    let (fixed, repeated) = match signature(name)?.as_bytes() {
        [fixed @ .., repeated, b'*'] => (fixed, Some(*repeated)),
        fixed => (fixed, None),
    };
    let values = || std::iter::once(inst).chain(m.args(inst).iter().copied());
    let letter = |at: usize| fixed.get(at).copied().or(repeated);
    let all_fit = values()
        .enumerate()
        .all(|(at, value)| letter(at).is_some_and(|it| is_kind(it, m.resolve(value))));
    Some(all_fit && values().count() >= fixed.len())
}
