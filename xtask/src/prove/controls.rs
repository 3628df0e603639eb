//! Checks the prover itself before it is trusted: it must reject wrong rules, and its terms must
//! mean what the folder computes.

use super::Prover;
use super::solver::Answer;
use super::symbol::{Floats, Formula, Symbol};
use anyhow::{Result, bail, ensure};
use fastrand::Rng;
use nirvana_ir::{Class, Number, Op, Scalar};

/// Each with what its counterexample must show.
const WRONG_RULES: [(&str, &str); 6] = [
    ("wraps: ult(x, iadd(x, 1)) => true;", "x = 0xff"),
    ("signed_zero: fadd(x, 0.0) => x;", "x = -0.0"),
    // The values are equal; only the poison that the select hid differs.
    ("exposes_poison: select(c, x, false) => and(c, x);", "the result poison"),
    ("overshifts: rotl(x, n) => ior(shl(x, n), ushr(x, isub(N, n)));", "the result poison"),
    ("divides: umod(x, ior(y, 1)) => iadd(umod(x, ior(y, 1)), imul(udiv(x, y), 0));", "undefined"),
    ("needs_finite: fsub(fadd(x, y), y) => x if inexact;", "the pattern gives NaN"),
];

pub fn check(prover: &mut Prover) -> Result<()> {
    for (text, expected) in WRONG_RULES {
        let rules = nirvana_rules::parse("a control", text).map_err(anyhow::Error::msg)?;
        match prover.prove(&rules[0]) {
            Ok(verdict) => bail!("the prover accepts `{text}` as {verdict:?}"),
            Err(why) => ensure!(why.to_string().contains(expected), "for `{text}`: {why}"),
        }
    }
    Op::ALL.into_iter().try_for_each(|op| check_encoding(prover, op))
}

/// The terms of an operation on constants must be able to equal the folded values.
fn check_encoding(prover: &mut Prover, op: Op) -> Result<()> {
    const EDGES: [u64; 8] = [0, 1, 3, 0x8000, 0xffff, 0x7c00, 0x3c00, 0xc100];
    let classes = op.info().operands();
    if classes.iter().any(|class| matches!(class, Class::Any | Class::Bool))
        || op == Op::QuantizeF16
    {
        return Ok(());
    }
    let mut rng = Rng::with_seed(op as u64);
    let mut pick = |_| Scalar::new(EDGES.get(rng.usize(..12)).copied().unwrap_or(rng.u64(..)), 16);
    let samples: Vec<Vec<_>> = (0..24).map(|_| classes.iter().map(&mut pick).collect()).collect();
    for floats in [Floats::BySymmetry, Floats::InFull] {
        let agrees = |inputs: &Vec<Scalar>| {
            let expected = op.eval(inputs, 32)?;
            let symbols: Vec<_> = inputs.iter().map(|x| Symbol::new(x.bits(), 16)).collect();
            let found = op.eval(&symbols, 32)?.value;
            let is_defined = !expected.undefined.is_some_and(Scalar::is_true);
            is_defined.then(|| found.equals(found.int(expected.value.bits())))
        };
        let all = || samples.iter().filter_map(agrees).fold(Symbol::new(1, 1), |a, b| a & b);
        let answer = prover.solver.solve(&Formula::of(floats, all), &[], super::UNTIL_PROVED)?;
        ensure!(matches!(answer, Answer::Example(_)), "the solver's `{op}` is not the table's");
    }
    Ok(())
}
