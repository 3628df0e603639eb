//! Conditions.

use super::{Features, Form, Generator, provided};
use nirvana_ir::{Op, Type, Value};

pub const FORMS: &[Form] = &[
    (40, |g, ty| {
        let (of, op) = (g.type_like(ty, Type::is_int)?, g.integer_comparison());
        let mut args = [g.value(of), g.second(of)];
        g.rng.shuffle(&mut args);
        Some(g.apply(op, &args))
    }),
    (15, Generator::float_comparison),
    (15, |g, ty| {
        let op = g.pick(&[Op::And, Op::And, Op::Or, Op::Or, Op::Xor, Op::Xnor]);
        let args = [g.value(ty), g.value(ty)];
        Some(g.apply(op, &args))
    }),
    (8, |g, ty| {
        let x = g.value(ty);
        Some(g.apply(Op::Not, &[x]))
    }),
    (6, Generator::short_circuit),
    (4, |g, ty| {
        provided(ty.is_scalar() && g.has(Features::VECTORS))?;
        let (op, lanes) = (g.pick(&[Op::Any, Op::All]), g.rng.u32(2..=4));
        let x = g.value(ty.with_lanes(lanes));
        Some(g.apply(op, &[x]))
    }),
    (3, Generator::subgroup_vote),
];

impl Generator {
    pub fn integer_comparison(&mut self) -> Op {
        self.pick(&[Op::IEq, Op::INe, Op::ULt, Op::UGe, Op::SLt, Op::SGe])
    }

    /// `a && b` or `a || b`, which runs `b` only if it must.
    fn short_circuit(&mut self, ty: Type) -> Option<Value> {
        provided(ty.is_scalar())?;
        let first = self.value(ty);
        let needs_second = if self.rng.bool() { first } else { self.apply(Op::Not, &[first]) };
        Some(self.either(needs_second, ty, |g| g.value(ty), first))
    }
}
