//! Fuses `x * y + z` into one operation, or takes such an operation apart.

use super::emit::{Term, Walk, all_instructions};
use nirvana_ir::{Flags, Module, Op, Table, Value};

/// Fuses each product that only one sum uses, unless either must be rounded as written.
pub fn fuse(module: &mut Module) -> bool {
    let mut uses: Table<Value, u32> = Table::new(module.value_bound(), 0);
    for inst in all_instructions(module) {
        let leaving =
            if module[inst].next().is_none() { module.edges(module[inst].block()) } else { &[] };
        let passed = leaving.iter().flat_map(|edge| &module[edge.args]);
        module.args(inst).iter().chain(passed).for_each(|&arg| uses[arg] += 1);
    }
    Walk::default().run(module, |inst| {
        if !matches!(inst.op(), Op::FAdd | Op::FSub) || !may_contract(inst) {
            return None;
        }
        let is_product = |x: Term| x.op() == Op::FMul && uses[x.value] == 1 && may_contract(x);
        let at = (0..2).find(|&at| is_product(inst.arg(at)))?;
        let ([x, y], z) = (inst.arg(at).args(), inst.arg(1 - at));
        let relaxed = inst.flags() & inst.arg(at).flags() & Flags::RELAXED;
        inst.builder().flags |= relaxed;
        let args = match (inst.op(), at) {
            (Op::FSub, 0) => [x, y, -z],
            (Op::FSub, _) => [-x, y, z],
            _ => [x, y, z],
        };
        Some(Term::apply(Op::Fma, &args))
    })
}

fn may_contract(inst: Term) -> bool {
    let flags = inst.flags();
    let is_granted = flags.intersects(Flags::ALLOW_CONTRACT | Flags::FAST);
    let needs_grant = inst.is_kernel() || flags.contains(Flags::FAST_MATH);
    !flags.intersects(Flags::EXACT | Flags::INVARIANT | Flags::DECORATED)
        && (is_granted || !needs_grant)
}

/// A product and a sum for a multiply-add. OpenCL's `fma` promises one rounding, and stays.
pub fn split(inst: Term) -> Option<Term> {
    let may_round_twice = inst.op() == Op::Mad || (inst.op() == Op::Fma && !inst.is_kernel());
    may_round_twice.then(|| inst.arg(0) * inst.arg(1) + inst.arg(2))
}
