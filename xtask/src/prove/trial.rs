//! Tries a rule on concrete values: the solver's example, all values, or edge and random ones.

use super::claim::{Case, Claim, Lane, Role, Unknown};
use anyhow::{Result, bail};
use fastrand::Rng;
use nirvana_ir::{Number, Scalar};
use nirvana_rules::{Kind, Needs};

/// Fails, and shows the values, if the rule is wrong on them. Gives whether it applied.
pub fn try_values(case: &Case, mut bits: impl FnMut(Unknown) -> u64) -> Result<bool> {
    let mut inputs = Vec::new();
    let claim = case.claim(&mut |unknown| {
        inputs.push((unknown, Scalar::new(bits(unknown), unknown.width)));
        inputs[inputs.len() - 1].1
    });
    let rounds = case.rule.needs.contains(Needs::INEXACT) && case.rule.node(0).kind == Kind::Float;
    if claim
        .fails(|old, new| if rounds { is_close(old, new) } else { case.same(old, new) })
        .is_true()
    {
        bail!("{}", counterexample(case, &inputs, &claim));
    }
    Ok(claim.applies.is_true())
}

/// An inexact rule may not turn a number into an infinity or a NaN, nor one of those into another.
fn is_close(old: Scalar, new: Scalar) -> Scalar {
    let (x, y) = (old.to_f64(), new.to_f64());
    let is_near = x.is_finite() && (x - y).abs() <= 1e-7 * (1.0 + x.abs());
    Scalar::from_bool(is_near || x.is_nan() && y.is_nan() || x.is_infinite() && y.is_infinite())
}

fn show(kind: Kind, value: Scalar) -> String {
    match kind {
        Kind::Bool => value.is_true().to_string(),
        Kind::Float => format!("{:?} (f{})", value.to_f64(), value.width()),
        _ => format!("{:#x} (i{})", value.bits(), value.width()),
    }
}

fn counterexample(case: &Case, inputs: &[(Unknown, Scalar)], claim: &Claim<Scalar>) -> String {
    let rule = case.rule;
    let mut lines = vec![format!("{}: `{}` is wrong for", rule.place, rule.name)];
    for &(Unknown { node, role, kind, .. }, value) in inputs {
        let variable = rule.variables.iter().find(|variable| variable.1 == node);
        let name = variable.map_or_else(|| format!("{:?}", rule.node(node).term), |v| v.0.clone());
        lines.extend(match role {
            Role::Poison => value.is_true().then(|| format!("  {name} is poison")),
            _ => Some(format!("  {name} = {}", show(kind, value))),
        });
    }
    let lane = |Lane { value, poison }: Lane<Scalar>| {
        if poison.is_true() { "poison".into() } else { show(rule.node(0).kind, value) }
    };
    for &(old, new) in &claim.lanes {
        let new = if claim.undefined.is_true() { "undefined behaviour".into() } else { lane(new) };
        lines.push(format!("  the pattern gives {}, and the result {new}", lane(old)));
    }
    lines.join("\n")
}

/// Tries every value if the inputs have few enough bits, and else a sample. Gives how often the
/// rule applied.
pub fn test(case: &Case, exhaustive_bits: u32, samples: u64) -> Result<u64> {
    let (mut rng, mut bits) = (Rng::with_seed(1), 0);
    case.claim(&mut |unknown| {
        bits += if unknown.role == Role::Poison { 0 } else { unknown.width };
        Scalar::new(0, unknown.width)
    });
    let mut applied = 0;
    for mut rest in 0..if bits <= exhaustive_bits { 1u64 << bits } else { 0 } {
        applied += u64::from(try_values(case, |unknown| match unknown.role {
            Role::Poison => 0,
            _ => {
                let low = rest;
                rest >>= unknown.width;
                low
            }
        })?);
    }
    let is_inexact = case.rule.needs.contains(Needs::INEXACT);
    for _ in 0..samples {
        applied += u64::from(try_values(case, |unknown| sample(&mut rng, unknown, is_inexact))?);
    }
    Ok(applied)
}

/// `moderate` floats are special or near 1, where other rounding makes little difference.
fn sample(rng: &mut Rng, Unknown { role, kind, width, .. }: Unknown, moderate: bool) -> u64 {
    const EDGES: [f64; 8] = [0.0, 1.0, 2.0, 0.5, 3.0, 4.0, f64::INFINITY, f64::NAN];
    let (power, sign) = (1u64 << rng.u32(..width), if rng.bool() { 1.0 } else { -1.0 });
    let float = |value: f64| Scalar::from_f64(sign * value, width).bits();
    match (kind, rng.u8(..8)) {
        _ if role == Role::Poison => (rng.u8(..16) == 0).into(),
        (Kind::Float, 0..3) => float(EDGES[rng.usize(..EDGES.len())]),
        (Kind::Float, pick) if moderate || pick < 6 => float(0.1 + 4.0 * rng.f64()),
        (Kind::Int, 0..4) if role == Role::Choice => 0,
        (_, 0 | 1) => rng.u64(..=u64::from(width)),
        (_, 2) => power,
        (_, 3 | 6) => power - 1,
        (_, 4) => power.wrapping_neg(),
        _ => rng.u64(..),
    }
}
