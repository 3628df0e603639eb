//! Gen12's dependency checker on Mesa's programs with one annotation removed, and the annotator
//! on programs with all removed.

use super::corpus::Sample;
use super::redundancy::{self, Verdict};
use anyhow::{Result, ensure};
use nirvana_eu::Generation::Gen12;
use nirvana_eu::validate::{self, Scope};
use nirvana_eu::{Format, Opcode, Program, Swsb, TokenUse, swsb};
use std::collections::BTreeMap;

const GOAL: f64 = 95.0;

pub fn run(sample: Sample, one_in: u32) -> Result<()> {
    let decode = |compiled: Vec<super::corpus::Compiled>| -> Result<Vec<Program>> {
        compiled.iter().map(|program| Ok(Program::decode(Gen12, &program.code)?)).collect()
    };
    let mut mesa = decode(sample.mesa(Gen12)?)?;
    removals(&mut mesa, one_in)?;
    annotate("Mesa", mesa)?;
    annotate("ocloc", decode(sample.ocloc(Gen12)?)?)
}

fn is_faulted(program: &Program) -> bool {
    validate::check(Gen12, program, Scope::Program)
        .iter()
        .any(|finding| finding.rule.code.starts_with('W'))
}

fn removals(programs: &mut [Program], one_in: u32) -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut caught, mut warned) = (0, 0);
    let mut passed = BTreeMap::<Verdict, usize>::new();
    for program in programs {
        ensure!(!is_faulted(program), "a program is faulted as Mesa wrote it");
        for index in 0..program.instructions.len() {
            let whole = program.instructions[index].swsb;
            for rest in [Swsb { distance: 0, ..whole }, Swsb { token: None, ..whole }] {
                if rest == whole || rng.u32(..one_in.max(1)) != 0 {
                    continue;
                }
                let removed = if rest.token == whole.token {
                    Swsb { token: None, ..whole }
                } else {
                    Swsb { distance: 0, ..whole }
                };
                let took_token = removed.token.is_some_and(|token| token.usage == TokenUse::Set);
                program.instructions[index].swsb = rest;
                // Running only the dependency check is quicker, where that is the one that matters.
                let hazards = if took_token { Vec::new() } else { swsb::missing(program) };
                let verdict = redundancy::judge(program, index, removed);
                if took_token && is_faulted(program)
                    || hazards.iter().any(|(_, hazard)| !hazard.across_jump)
                {
                    ensure!(
                        verdict == Verdict::Needed,
                        "the checker and the search for redundancy disagree"
                    );
                    caught += 1;
                } else {
                    warned += usize::from(verdict == Verdict::Needed && !hazards.is_empty());
                    *passed.entry(verdict).or_default() += 1;
                }
                program.instructions[index].swsb = whole;
            }
        }
    }
    let missed = passed.get(&Verdict::Needed).copied().unwrap_or(0);
    let share = 100.0 * caught as f64 / (caught + missed) as f64;
    println!(
        "{} annotations removed, {caught} caught; the others: {passed:#?}",
        caught + passed.values().sum::<usize>()
    );
    println!(
        "{share:.2}% of those not shown to be redundant are errors; {warned} more get a warning"
    );
    ensure!(share >= GOAL, "the goal is {GOAL}%");
    Ok(())
}

fn annotate(compiler: &str, programs: Vec<Program>) -> Result<()> {
    let is_wait =
        |opcode| matches!(opcode, Opcode::SyncNop | Opcode::SyncAllRead | Opcode::SyncAllWrite);
    let syncs = |program: &Program| {
        program.instructions.iter().filter(|i| i.opcode.format() == Format::Sync).count()
    };
    let (count, mut theirs, mut ours) = (programs.len(), 0, 0);
    for mut program in programs {
        theirs += syncs(&program);
        program.expand(|_, instruction, out| {
            out.extend((!is_wait(instruction.opcode)).then_some(instruction))
        });
        swsb::annotate(&mut program);
        ours += syncs(&program);
        let program = Program::decode(Gen12, &program.encode(Gen12)?)?;
        ensure!(!is_faulted(&program), "a program of {compiler} is faulted with our annotations");
    }
    println!(
        "{count} programs of {compiler} annotated afresh pass, with {ours} syncs in place of {theirs}"
    );
    Ok(())
}
