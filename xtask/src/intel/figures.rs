//! Our instruction counts and compile time, beside Mesa's and ocloc's.

use super::{CHIPS, Chip, Selection, corpus, trial};
use crate::eu::peers::{intel_peer, ocloc_from_spirv};
use crate::process::{child_cpu_time, nirvana, output, shared};
use anyhow::{Context, Result, ensure};
use nirvana_ir::Module;
use std::path::{Path, PathBuf};
use std::process::Command;

/// How many times as fast as Mesa, and as ocloc, we mean to be.
const GOALS: [f64; 2] = [10.0, 20.0];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Only every Nth module
    #[arg(long, value_name = "N", default_value_t = 1)]
    every: usize,
    /// Also time one `nirvana compile` for each shader and kernel
    #[arg(long)]
    time: bool,
    /// List each shader's counts
    #[arg(long)]
    each: bool,
}

pub fn run(args: Args) -> Result<()> {
    let (scratch, mut passed) = (tempfile::tempdir()?, true);
    let binary = if args.time { nirvana()? } else { PathBuf::new() };
    for chip in CHIPS.iter().filter(|chip| args.selection.includes(chip, "")) {
        let our_time = |path: &Path| {
            let mut compile = Command::new(&binary);
            compile.args(["compile", "--target", chip.name, "--emit", "zebin", "-o", "out"]);
            milliseconds(compile.arg(path).current_dir(scratch.path()))
        };
        let shaders = args.compiling(chip, "corpus/real")?;
        let (is_smaller, mesa_time) = args.beside_mesa(chip, &shaders)?;
        passed &= is_smaller;
        if !args.time {
            continue;
        }
        let ours = shaders.iter().map(|(path, _)| our_time(path)).sum::<Result<_>>()?;
        passed &= speed(chip, shaders.len(), ours, "Mesa", mesa_time) >= GOALS[0];

        let mut times = Vec::new();
        for (path, _) in args.compiling(chip, "corpus/kernels")? {
            let mut ocloc = ocloc_from_spirv(chip.generation);
            if let Ok(theirs) = milliseconds(ocloc.arg(&path).current_dir(scratch.path())) {
                times.push((our_time(&path)?, theirs));
            }
        }
        // One large module can outweigh all others, so the sums are also given without it.
        times.sort_by(|a, b| a.1.total_cmp(&b.1));
        for times in [&times[..], &times[..times.len().saturating_sub(1)]] {
            let (ours, theirs) =
                times.iter().fold((0.0, 0.0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
            passed &= speed(chip, times.len(), ours, "ocloc", theirs) >= GOALS[1];
        }
    }
    ensure!(passed, "the goals are no more code than Mesa's, and {GOALS:?} times the peers' speed");
    Ok(())
}

fn milliseconds(command: &mut Command) -> Result<f64> {
    Ok(child_cpu_time(|| output(command).map(drop))?.as_secs_f64() * 1e3)
}

fn speed(chip: &Chip, count: usize, ours: f64, peer: &str, theirs: f64) -> f64 {
    let (name, ratio) = (chip.name, theirs / ours);
    println!(
        "{name}: {count} modules in {ours:.0} ms, {peer} {theirs:.0} ms: {ratio:.1} times as fast"
    );
    ratio
}

impl Args {
    /// The modules of a shared folder that we compile.
    fn compiling(&self, chip: &Chip, folder: &str) -> Result<Vec<(PathBuf, Module)>> {
        let (folder, options) = (shared(folder), trial::options(chip, &[]));
        let sample = corpus::modules(&folder)?.into_iter().step_by(self.every);
        let compiling =
            sample.filter(|(_, module)| matches!(trial::compile(module, &options), Ok(Ok(_))));
        Ok(compiling.map(|(name, module)| (folder.join(name), module)).collect())
    }

    /// Whether no total is above Mesa's at Mesa's widths, and Mesa's time in milliseconds.
    fn beside_mesa(&self, chip: &Chip, shaders: &[(PathBuf, Module)]) -> Result<(bool, f64)> {
        let table = output(intel_peer(chip.generation).args(shaders.iter().map(|(path, _)| path)))?;
        let table = String::from_utf8_lossy(&table);
        let rows = table.lines().map(|row| row.split('\t').collect::<Vec<_>>());
        let (mut ours, mut theirs, mut time, mut count) = ([0; 3], [0; 3], 0.0, 0);
        for row in rows.filter(|row| row.last() == Some(&"ok")) {
            let shader = shaders.iter().find(|(path, _)| path.ends_with(row[0]));
            let mut options = trial::options(chip, &[]);
            (options.entry, options.simd) = (Some(row[1].into()), Some(row[3].parse()?));
            let compiled = trial::compile(&shader.context("Mesa names another file")?.1, &options)?;
            let stats = compiled.map_err(anyhow::Error::msg)?[0].stats;
            let our_row = [stats.instructions, stats.sends, stats.spills];
            let their_row = [row[4].parse::<u32>()?, row[5].parse()?, row[8].parse()?];
            for column in 0..3 {
                ours[column] += our_row[column];
                theirs[column] += their_row[column];
            }
            if self.each {
                println!(
                    "{} {} SIMD{}: {our_row:?}, Mesa {their_row:?}",
                    chip.name, row[0], row[3]
                );
            }
            time += row[11].parse().unwrap_or(0.0);
            count += 1;
        }
        ensure!(count > 0, "nothing was compared");
        println!(
            "{}: {count} programs; instructions, sends and spills {ours:?}, Mesa {theirs:?}",
            chip.name
        );
        Ok(((0..3).all(|column| ours[column] <= theirs[column]), time))
    }
}
