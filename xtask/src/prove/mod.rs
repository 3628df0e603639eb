//! `cargo xtask prove`: shows that each algebraic rule holds at each bit size.
//!
//! The solver is asked first. Where it gives up, and for a rule marked `inexact`, values are tried.

mod claim;
mod controls;
mod solver;
mod symbol;
mod trial;

use crate::process::project_root;
use anyhow::{Result, bail, ensure};
use claim::{Case, Role};
use nirvana_ir::{Number, Op};
use nirvana_rules::{Id, Kind, Needs, Rule, Term, is_lanewise};
use solver::{Answer, Solver};
use std::collections::BTreeMap;
use symbol::{Floats, Formula, Symbol};

#[derive(clap::Args)]
pub struct Args {
    /// Only the rules whose names contain this
    filter: Option<String>,
    /// Give the solver far longer, try more values, and vectors of every length
    #[arg(long)]
    full: bool,
    /// Name the proved rules too
    #[arg(long)]
    verbose: bool,
}

struct Effort {
    /// The solver's steps for one question.
    steps: u64,
    exhaustive_bits: u32,
    samples: u64,
    most_lanes: usize,
}

const QUICK: Effort = Effort { steps: 250_000, exhaustive_bits: 16, samples: 2_000, most_lanes: 3 };
const FULL: Effort =
    Effort { steps: 5_000_000, exhaustive_bits: 24, samples: 100_000, most_lanes: 4 };
/// The steps for an integer rule at 8 bits, which must be proved.
const UNTIL_PROVED: u64 = 30_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Proved,
    /// Proved up to this width, and tested above it.
    ProvedUpTo(u32),
    Tested,
    Inexact,
}

struct Prover {
    solver: Solver,
    effort: Effort,
}

pub fn run(args: Args) -> Result<()> {
    let folder = project_root().join("crates/nirvana-passes/src/rules/algebra");
    let mut rules = nirvana_rules::load(&folder).map_err(anyhow::Error::msg)?;
    rules.retain(|rule| args.filter.as_ref().is_none_or(|part| rule.name.contains(part)));
    ensure!(!rules.is_empty(), "no rule has such a name");
    let effort = if args.full { FULL } else { QUICK };
    let mut prover = Prover { solver: Solver::start()?, effort };
    controls::check(&mut prover)?;
    let (mut verdicts, mut failures) = (BTreeMap::<_, Vec<_>>::new(), 0);
    for rule in &rules {
        match prover.prove(rule) {
            Ok(verdict) => verdicts.entry(verdict).or_default().push(rule.name.as_str()),
            Err(error) => {
                eprintln!("{error:#}");
                failures += 1;
            }
        }
    }
    for (verdict, names) in verdicts {
        let heading = match verdict {
            Verdict::Proved => "proved at every size".into(),
            Verdict::ProvedUpTo(bits) => format!("proved up to {bits} bits, tested above"),
            Verdict::Tested => "exact, only tested".into(),
            Verdict::Inexact => "marked inexact, only tested".into(),
        };
        println!("{:4} {heading}", names.len());
        if args.verbose || verdict != Verdict::Proved {
            names.chunks(4).for_each(|names| println!("       {}", names.join(" ")));
        }
    }
    ensure!(failures == 0, "{failures} of {} rules failed", rules.len());
    Ok(())
}

impl Prover {
    fn cases<'r>(&self, rule: &'r Rule) -> Vec<Case<'r>> {
        let has = |ops: &[Op]| rule.operations().any(|op| ops.contains(&op));
        let lanes = match () {
            () if rule.operations().all(is_lanewise) => 1..=1,
            () if has(&[Op::Cross]) => 3..=3,
            () if has(&[Op::Dot, Op::Any, Op::All]) => 2..=self.effort.most_lanes,
            () => 1..=self.effort.most_lanes,
        };
        let cases = |sizing: Vec<u32>| {
            lanes.clone().map(move |lanes| Case { rule, sizing: sizing.clone(), lanes })
        };
        rule.sizings().into_iter().flat_map(cases).collect()
    }

    fn prove(&mut self, rule: &Rule) -> Result<Verdict> {
        let Effort { steps, exhaustive_bits, samples, .. } = self.effort;
        let (mut cases, is_inexact) = (self.cases(rule), rule.needs.contains(Needs::INEXACT));
        if is_inexact {
            // Narrower floats would hide a small mistake among the errors of rounding.
            let floats = || (0..rule.nodes.len()).filter(|&at| rule.nodes[at].kind == Kind::Float);
            cases.retain(|case| floats().any(|at| case.sizing[at] == 64));
        }
        let widest =
            |case: &Case| case.sizing[..rule.pattern_len].iter().copied().max().unwrap_or(1);
        let (mut proved, mut applied) = (0, 0);
        // Once the solver has given up, it is not asked about wider types.
        while let Some(case) = cases.get(proved).filter(|_| !is_inexact) {
            let is_required = !rule.has_floats() && widest(case) <= 8;
            // A first proof is worth more than one at yet another width.
            let steps = if proved == 0 { 8 * steps } else { steps };
            if !self.solve(case, if is_required { UNTIL_PROVED } else { steps })? {
                ensure!(!is_required, "{}: `{}` is not proved at 8 bits", rule.place, rule.name);
                break;
            }
            proved += 1;
        }
        let (proved, rest) = cases.split_at(proved);
        for case in rest {
            applied += trial::test(case, if is_inexact { 0 } else { exhaustive_bits }, samples)?;
        }
        let Some(first_tested) = rest.first().map(widest) else { return Ok(Verdict::Proved) };
        match proved.iter().map(widest).filter(|&bits| bits < first_tested).max() {
            Some(bits) => Ok(Verdict::ProvedUpTo(bits)),
            None if applied == 0 => bail!("{}: no trial met `{}`", rule.place, rule.name),
            None => Ok(if is_inexact { Verdict::Inexact } else { Verdict::Tested }),
        }
    }

    /// Whether the solver proves a case. Fails if it finds a real counterexample.
    fn solve(&mut self, case: &Case, steps: u64) -> Result<bool> {
        // With a select's condition fixed, the two sides are often the very same term.
        let condition = case.rule.pattern().iter().find_map(|node| match node.term {
            Term::Apply(Op::Select, [condition, ..]) => Some(condition),
            _ => None,
        });
        let condition =
            condition.filter(|&id| case.rule.node(id).term == Term::Input && case.lanes == 1);
        let Some(id) = condition else { return self.solve_given(case, None, steps) };
        Ok(self.solve_given(case, Some((id, 0)), steps)?
            && self.solve_given(case, Some((id, 1)), steps)?)
    }

    fn solve_given(&mut self, case: &Case, given: Option<(Id, u64)>, steps: u64) -> Result<bool> {
        let mut asked = String::new();
        for floats in [Floats::BySymmetry, Floats::InFull] {
            let mut variables = Vec::new();
            let formula = Formula::of(floats, || {
                let claim = case.claim(&mut |unknown| match given {
                    Some((id, bit)) if id == unknown.node && unknown.role == Role::Value => {
                        variables.push(format!("#b{bit}"));
                        Symbol::new(bit, 1)
                    }
                    _ => {
                        variables.push(format!("v{}", variables.len()));
                        Symbol::unknown(&variables[variables.len() - 1], &[], unknown.width)
                    }
                });
                claim.fails(|old, new| case.same(old, new))
            });
            if formula == asked {
                break;
            }
            match self.solver.solve(&formula, &variables, steps)? {
                Answer::Impossible => return Ok(true),
                // The example may rest on a function that the solver made up.
                Answer::Example(mut values) => {
                    values.reverse();
                    trial::try_values(case, |_| values.pop().unwrap_or(0))?;
                }
                Answer::GaveUp => {}
            }
            asked = formula;
        }
        Ok(false)
    }
}
