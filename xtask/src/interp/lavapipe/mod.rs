//! The interpreter beside lavapipe, on the runs that `shader-diff --dump` records.

pub mod dump;
mod replay;

use super::{close, show};
use crate::process::{files_under, output, shared};
use anyhow::{Result, ensure};
use dump::Dump;
use nirvana_ir::Module;
use replay::{Disturbance, Pair, replay};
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
    /// The results that differ also move when the run is disturbed.
    Unstable,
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
    let mut counts: BTreeMap<Verdict, BTreeMap<String, usize>> = BTreeMap::new();
    for path in files_under(&corpus, "spv")? {
        let name = path.strip_prefix(&corpus)?;
        let runs = files_under(&dumps.join(name).join("a"), "txt").unwrap_or_default();
        if runs.is_empty() || !name.to_string_lossy().contains(&args.filter) {
            continue;
        }
        let (verdict, stage, note) = judge(&nirvana::load(&std::fs::read(&path)?)?, &runs)?;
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
    let rounding = [4, -16, 64].map(|ulps| Disturbance { ulps, subgroup_size: None });
    for disturbance in rounding.into_iter().chain([Disturbance { ulps: 0, subgroup_size: Some(4) }])
    {
        if let Ok(other) = replay(module, dump, disturbance) {
            wrong.retain(|&at| other[at].ours.is_some_and(|moved| agrees(&pairs[at], moved)));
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
