//! What each feature costs for each instruction that it writes, beside plain `-O`.

use super::corpus::{Shader, instructions, write};
use super::preamble::split;
use anyhow::{Result, ensure};
use nirvana_passes::{Options, Target};
use std::time::Instant;

const ROUNDS: usize = 5;
const GOAL: f64 = 2.0;

/// From SPIR-V to SPIR-V. It gives nothing for a module that it refuses.
type Feature<'f> = &'f dyn Fn(&Shader) -> Option<Vec<Vec<u32>>>;

type Applies = fn(&Shader) -> bool;

fn with_target(target: Target) -> impl Fn(&Shader) -> Option<Vec<Vec<u32>>> {
    let options = Options { target, ..Options::default() };
    move |shader| Some(vec![write(shader.lowered(&options).ok()?.ok()?).ok()?])
}

/// The least seconds of several runs, and the instructions written.
fn time(feature: Feature, shader: &Shader) -> Option<(f64, usize)> {
    let once = |_| {
        let start = Instant::now();
        let modules = feature(shader)?;
        Some((
            start.elapsed().as_secs_f64(),
            modules.iter().map(|words| instructions(words).count()).sum(),
        ))
    };
    (0..ROUNDS).map(once).reduce(|best, next| Some((best?.0.min(next?.0), next?.1)))?
}

pub fn measure(shaders: &[Shader]) -> Result<()> {
    let plain = with_target(Target::default());
    let preamble = |shader: &Shader| {
        let split = split(shader.read().ok()?, false).ok()?;
        Some(vec![write(split.main).ok()?, write(split.preamble).ok()?])
    };
    let is_real = |shader: &Shader| shader.name.starts_with("real/");
    let named = |name| Target::named(name).map(with_target);
    let features: [(&str, Feature, Applies); 5] = [
        (
            "--lower all, on modules with those types",
            &named("vulkan-minimal")?,
            Shader::has_optional_types,
        ),
        ("--target mali", &named("mali")?, is_real),
        ("--target skl", &named("skl")?, is_real),
        ("--target tgl", &named("tgl")?, is_real),
        ("--preamble", &preamble, is_real),
    ];
    let mut worst = 0.0;
    for (name, feature, applies) in features {
        let mut totals = [(0.0, 0); 2];
        for shader in shaders.iter().filter(|shader| applies(shader)) {
            if let Some(pair) = time(feature, shader).zip(time(&plain, shader)) {
                for (total, one) in totals.iter_mut().zip([pair.0, pair.1]) {
                    *total = (total.0 + one.0, total.1 + one.1);
                }
            }
        }
        let [with, without] = totals.map(|(seconds, count)| 1e9 * seconds / count as f64);
        println!(
            "{name}: {with:.0} ns an instruction, against {without:.0}: {:.2} times",
            with / without
        );
        worst = f64::max(worst, with / without);
    }
    ensure!(worst <= GOAL, "a feature costs more than {GOAL} times what -O does");
    Ok(())
}
