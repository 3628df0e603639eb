//! The interpreter beside lavapipe, on the runs that `shader-diff --dump` records.

mod device;
pub mod dump;
mod replay;

use super::{close, show};
use crate::process::{files_under, output, project_root, shared};
use anyhow::{Result, ensure};
use device::Disturbance;
use dump::Dump;
use nirvana_ir::Module;
use replay::{Pair, replay};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Floats agree within this share of their size, or of `FLOOR` if they are smaller.
const TOLERANCE: f64 = 1e-3;
const FLOOR: f64 = 0.1;

#[derive(clap::Args)]
pub struct Args {
    /// The modules [default: the real shaders of the shared corpus]
    corpus: Option<PathBuf>,
    /// Only this many of them
    #[arg(long)]
    sample: Option<u32>,
    /// Keep the dumps here, or use those that are here
    #[arg(long)]
    dumps: Option<PathBuf>,
    /// Only the modules whose paths hold this
    #[arg(long, default_value = "")]
    filter: String,
    /// Fail unless this many agree
    #[arg(long, default_value_t = 1)]
    at_least: usize,
}

/// From the best to the worst, but for the first: a module gets the worst of its runs'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    /// The interpreter refuses it, or finds undefined behaviour.
    NotRun,
    /// Lavapipe wrote only zeros, or the results are poison.
    NothingToCompare,
    Agrees,
    /// Rounding errors move each result that differs.
    Unstable,
    /// It differs for a cause that `explained.txt` gives.
    Explained,
    Differs,
}

pub fn run(args: Args) -> Result<()> {
    let (corpus, scratch) =
        (args.corpus.unwrap_or_else(|| shared("corpus/real")), tempfile::tempdir()?);
    let dumps = args.dumps.unwrap_or_else(|| scratch.path().join("dumps"));
    if !dumps.exists() {
        let mut command = Command::new(shared("tools/shader-diff"));
        command.args(["--seeds", "2", "--size", "16", "--dirs"]).args([&corpus, &corpus]);
        command
            .args(args.sample.map(|count| ["--sample".into(), count.to_string()]).iter().flatten());
        output(command.arg("--dump").arg(&dumps))?;
    }
    let explained =
        std::fs::read_to_string(project_root().join("xtask/src/interp/lavapipe/explained.txt"))?;
    let mut counts: BTreeMap<Verdict, BTreeMap<String, usize>> = BTreeMap::new();
    for path in files_under(&corpus, "spv")? {
        let name = path.strip_prefix(&corpus)?;
        let runs = files_under(&dumps.join(name).join("a"), "txt").unwrap_or_default();
        if runs.is_empty() || !name.to_string_lossy().contains(&args.filter) {
            continue;
        }
        let (mut verdict, stage, note) = judge(&nirvana::load(&std::fs::read(&path)?)?, &runs)?;
        if verdict == Verdict::Differs && explained.lines().any(|line| Path::new(line) == name) {
            verdict = Verdict::Explained;
        }
        if !note.is_empty() {
            println!("{verdict:?} {}: {note}", name.display());
        }
        *counts.entry(verdict).or_default().entry(stage).or_default() += 1;
    }
    let total = |verdict| counts.get(&verdict).map_or(0, |stages| stages.values().sum::<usize>());
    counts
        .iter()
        .for_each(|(&verdict, stages)| println!("{verdict:?}: {} {stages:?}", total(verdict)));
    ensure!(total(Verdict::Differs) == 0, "the interpreter disagrees with lavapipe");
    ensure!(total(Verdict::Agrees) >= args.at_least, "fewer than {} modules agree", args.at_least);
    Ok(())
}

/// The worst verdict of a module's runs, the stage of that run, and what to say of it.
fn judge(module: &Module, runs: &[PathBuf]) -> Result<(Verdict, String, String)> {
    let mut verdicts = Vec::new();
    for run in runs {
        let dump = Dump::read(run.parent().unwrap_or(Path::new(".")))?;
        let (verdict, note) = match replay(module, &dump, Disturbance::default()) {
            Ok(pairs) => compare(module, &dump, &pairs),
            Err(error) => (Verdict::NotRun, format!("{error:#}")),
        };
        verdicts.push((verdict, dump.one("entry")?.text("stage")?.to_owned(), note));
    }
    Ok(verdicts.into_iter().max().expect("there is a run"))
}

fn agrees(pair: &Pair, other: u64) -> bool {
    pair.ours.is_none_or(|ours| {
        // Vulkan leaves most results that are not finite undefined.
        let is_finite = |bits| !pair.ty.is_float() || super::real(bits, pair.ty).is_finite();
        !is_finite(ours)
            || ours.abs_diff(other) <= pair.slack
            || close(ours, other, pair.ty, TOLERANCE, FLOOR)
    })
}

/// Whether a disturbance moves our result by a fair part of its distance from lavapipe's.
fn explains(pair: &Pair, moved: u64) -> bool {
    let [ours, theirs] = [pair.ours.unwrap_or(0), pair.theirs];
    let distance = |bits| (super::real(bits, pair.ty) - super::real(ours, pair.ty)).abs();
    !agrees(pair, moved)
        || (pair.ty.is_float() && 4.0 * distance(moved) >= distance(theirs))
        || (!pair.ty.is_float() && moved != ours)
}

fn compare(module: &Module, dump: &Dump, pairs: &[Pair]) -> (Verdict, String) {
    let mut wrong: Vec<usize> =
        (0..pairs.len()).filter(|&at| !agrees(&pairs[at], pairs[at].theirs)).collect();
    let (count, telling) =
        (wrong.len(), pairs.iter().filter(|pair| pair.telling && pair.ours.is_some()).count());
    if wrong.is_empty() {
        return (
            if telling == 0 { Verdict::NothingToCompare } else { Verdict::Agrees },
            String::new(),
        );
    }
    for disturbance in Disturbance::ALL {
        if let Ok(other) = replay(module, dump, disturbance) {
            wrong.retain(|&at| other[at].ours.is_some_and(|moved| !explains(&pairs[at], moved)));
        }
        if wrong.is_empty() {
            return (Verdict::Unstable, format!("{count} of {telling} values"));
        }
    }
    let Pair { place, ty, ours, theirs, .. } = pairs[wrong[0]];
    let [ours, theirs] = [ours.unwrap_or(0), theirs].map(|bits| show(bits, ty));
    (
        Verdict::Differs,
        format!("{} of {telling} values; {place} is {ours}, not {theirs}", wrong.len()),
    )
}
