//! Multiplies by a power of two with a shift. It saves no instruction, so `-O` leaves it to drivers.

use nirvana_ir::{Module, Op};

pub fn reduce_strength(m: &mut Module) -> bool {
    m.rewrite(|b, inst| {
        let (Op::IMul, &[x, y]) = (b.op(inst), b.args(inst)) else { return None };
        let power = |factor| {
            b.as_splat(factor).map(|factor| factor.bits()).filter(|bits| bits.is_power_of_two())
        };
        let (value, factor) =
            power(y).map(|factor| (x, factor)).or(power(x).map(|factor| (y, factor)))?;
        let (ty, count) = (b.ty(inst), b.int_like(value, factor.trailing_zeros().into()));
        Some(b.apply_as(Op::Shl, ty, &[value, count]))
    })
}
