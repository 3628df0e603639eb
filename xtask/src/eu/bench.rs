//! The CPU time of `asm` and `dis` on one large program, beside iga64's.

use super::corpus::{GENERATIONS, Sample};
use super::{iga64, nirvana};
use crate::process::{self, child_cpu_time, output};
use anyhow::{Result, ensure};
use std::fs;
use std::process::Command;

const RUNS: usize = 3;
const GOAL: f64 = 5.0;

pub fn run(sample: Sample) -> Result<()> {
    let (binary, scratch) = (process::nirvana()?, tempfile::tempdir()?);
    let [code, listing, result] =
        ["code.bin", "listing.asm", "result"].map(|name| scratch.path().join(name));
    let mut slowest = f64::INFINITY;
    for generation in GENERATIONS {
        // All of Mesa's programs end to end. Both tools assemble iga64's listing of them.
        let bytes: Vec<u8> =
            sample.mesa(generation)?.into_iter().flat_map(|program| program.code).collect();
        let count = nirvana_eu::binary::instructions(generation, &bytes).count();
        fs::write(&code, bytes)?;
        output(iga64("-d", generation).arg(&code).arg("-o").arg(&listing))?;
        for (verb, mode, input) in [("dis", "-d", &code), ("asm", "-a", &listing)] {
            let ours = least_seconds(
                nirvana(&binary, verb, generation).arg(input).arg("-o").arg(&result),
            )?;
            let theirs = least_seconds(iga64(mode, generation).arg(input).arg("-o").arg(&result))?;
            let ratio = theirs / ours;
            println!(
                "Gen{generation} {verb}, {count} instructions: {ours:.3} s, iga64 {theirs:.3} s, {ratio:.1} times as fast"
            );
            slowest = slowest.min(ratio);
        }
    }
    ensure!(slowest >= GOAL, "the goal is {GOAL} times as fast as iga64");
    Ok(())
}

fn least_seconds(command: &mut Command) -> Result<f64> {
    (0..RUNS).try_fold(f64::INFINITY, |least, _| {
        Ok(least.min(child_cpu_time(|| output(command).map(drop))?.as_secs_f64()))
    })
}
