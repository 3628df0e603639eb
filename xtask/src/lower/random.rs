//! Random programs do the same after each lowering.

use anyhow::{Result, ensure};
use nirvana_ir::{Modes, Op, verify};
use nirvana_passes::lower::{Size, explicit_layout, for_target};
use nirvana_passes::target::{self, Int64Classes};
use nirvana_passes::{Context, Options, Output, Target};
use nirvana_random::{Behaviour, Features, Recipe, Trial, generate, generate_with};

/// For each setting, how many programs it should change, and how many are tried for each of those.
const PROGRAMS: u64 = 1000;
const TRIES: u64 = 50;
const LOWER: &str = "lower-for-target";

/// Each setting's line of a target description, and the programs that it suits.
fn settings() -> Vec<(String, Features)> {
    let class = |(name, _): (&str, _)| {
        format!("lower.int64 = ['{}']", name.to_lowercase().replace('_', "-"))
    };
    let classes = Int64Classes::all().iter_names().map(class);
    let others = ["lower.int64 = ['all']", "lower.phis64 = true", "lower.min-integer-bits = 32"];
    let exact = classes.chain(others.map(String::from)).map(|line| (line, Features::all()));
    let rounds_anew = Features::all() - Features::ROUNDING;
    let targets = ["skl", "tgl", "mali"].map(|name| (format!("base = '{name}'"), rounds_anew));
    // A pointer into a buffer with narrow members is refused.
    let removable = rounds_anew - Features::KERNEL - Features::POINTERS;
    let removals = ["all", "int64", "int16", "int8", "float16", "int16-arithmetic"]
        .map(|name| (format!("lower.features = ['{name}']"), removable));
    exact.chain(targets).chain(removals).collect()
}

/// Returns whether the lowering changes the program; only then is it interpreted.
fn try_setting(line: &str, features: Features, seed: u64) -> Result<bool> {
    let target = Target::from_toml(&format!("version = 1\n{line}"))?;
    let removes = target.remove.contains(target::Features::INT64);
    let classes = if removes { Int64Classes::all() } else { target.lower_int64 };
    let is_lowered = |&op: &Op| classes.intersects(Int64Classes::of(op));
    let lowered: Vec<Op> = Op::ALL.into_iter().filter(is_lowered).collect();
    let module = generate_with(seed, features, &lowered);
    let mut cx = Context::new(Options { target, output: Output::Ir, ..Options::default() });
    if !for_target(&mut module.clone(), &mut cx)? {
        return Ok(false);
    }
    let steps: &[&str] = if seed.is_multiple_of(2) { &[LOWER] } else { &["O", LOWER, "O"] };
    let recipe = Recipe {
        steps: steps.iter().map(|&step| step.into()).collect(),
        options: vec!["emit-ir".into(), "exact-float".into()],
        target: vec![line.to_owned()],
    };
    Trial { module, recipe }.run(&|_| Ok(()))?;
    Ok(true)
}

fn try_layout(seed: u64) -> Result<bool> {
    let mut module = generate(seed, Features::all() - Features::SPEC_CONSTANTS);
    let behaviour = Behaviour::of(&module)?;
    // The interpreter lays variables out as OpenCL does.
    explicit_layout(&mut module, !(Modes::INPUT | Modes::OUTPUT | Modes::IMAGE), &Size::opencl)?;
    verify(&module)?;
    behaviour.check(&module, false).map(|()| true).map_err(anyhow::Error::msg)
}

pub fn check(every: usize) -> Result<()> {
    let (mut failures, mut first_seed) = (0, 0);
    let mut run = |name: &str, trial: &dyn Fn(u64) -> Result<bool>| {
        let (count, mut changed) = (PROGRAMS.div_ceil(every as u64), 0);
        for seed in first_seed..first_seed + count * TRIES {
            if changed == count {
                break;
            }
            changed += u64::from(trial(seed).unwrap_or_else(|error| {
                println!("FAILED {name}, seed {seed}: {error:#}");
                failures += 1;
                false
            }));
        }
        first_seed += PROGRAMS * TRIES;
        println!("{name}: {changed} changed programs do the same");
        // A setting that changes too few has not been tested.
        failures += usize::from(changed < count);
    };
    for (line, features) in settings() {
        run(&line, &|seed| try_setting(&line, features, seed));
    }
    run("explicit layout", &try_layout);
    ensure!(failures == 0, "{failures} random programs failed");
    Ok(())
}
