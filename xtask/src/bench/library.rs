//! The parts that time a library in process, with `nirvana-timer`.

use super::Bench;
use super::inputs::stress;
use super::report::{BESIDE_PEER, Ratio, Row, Table, Unit};
use super::tools::{peer_library, wasm_timer};
use crate::process::output;
use anyhow::{Context, Result, ensure};
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;

const UNCHECKED: &str = "--skip-validation";

/// For each file on which the engine succeeded, its seconds and the bytes of its output.
struct Timings {
    seconds: Vec<Option<f64>>,
    bytes: Vec<Option<f64>>,
}

impl Bench {
    fn run_timer(
        &self,
        timer: &mut Command,
        rounds: u32,
        flags: &[&str],
        files: &[PathBuf],
    ) -> Result<Timings> {
        let list = self.scratch.path().join("files");
        std::fs::write(
            &list,
            files.iter().map(|file| format!("{}\n", file.display())).collect::<String>(),
        )?;
        let printed =
            output(timer.arg(rounds.to_string()).args(flags).stdin(std::fs::File::open(list)?))?;
        let lines = String::from_utf8(printed)?;
        ensure!(lines.lines().count() == files.len(), "{timer:?} stopped early");
        let column = |index: usize, scale: f64| {
            let figure = |line: &str| line.split(' ').nth(index)?.parse::<f64>().ok();
            lines.lines().map(|line| Some(figure(line)? * scale)).collect()
        };
        Ok(Timings { seconds: column(0, 1e-9), bytes: column(1, 1.0) })
    }

    fn time(
        &self,
        engine: impl AsRef<OsStr>,
        flags: &[&str],
        files: &[PathBuf],
    ) -> Result<Timings> {
        self.run_timer(Command::new(self.tools.timer()).arg(engine), self.args.rounds, flags, files)
    }

    /// Times the corpus with the validator off.
    fn time_unchecked(&self, engine: impl AsRef<OsStr>, flags: &[&str]) -> Result<Timings> {
        self.time(engine, &[flags, &[UNCHECKED]].concat(), &self.corpus.files)
    }
}

pub fn against_peer(bench: &Bench) -> Result<Vec<Table>> {
    let flags = bench.flags();
    let ours = bench.time_unchecked("rust", &flags)?.seconds;
    let peer = bench.time_unchecked(peer_library(), &flags)?.seconds;
    let checked = bench.time("rust", &flags, &bench.corpus.files)?.seconds;
    let by_family =
        bench.corpus.rows(&ours, &peer, [0, 1].map(|at| bench.args.goals.get(at).copied()));
    let with_checks = vec![bench.corpus.total("total", &checked, &peer, None)];
    Ok(vec![
        Table::new("Library, neither side validating", BESIDE_PEER, Ratio::SpeedUp, by_family)
            .charted("Library"),
        Table::new("Library, only nirvana validating", BESIDE_PEER, Ratio::SpeedUp, with_checks),
    ])
}

/// Flags that `spirv-opt` has too.
const SHARED_FEATURES: &[&str] = &[
    "-Os",
    "--legalize-hlsl",
    "--strip-debug",
    "--freeze-spec-const -O",
    "--eliminate-dead-code-aggressive",
    "--trim-capabilities",
    "--graphics-robust-access",
    "--relax-float-ops --convert-relaxed-to-half",
    "--split-combined-image-sampler",
];

/// Flags of nirvana's own, each added to `-O`.
const OWN_FEATURES: &[&str] = &[
    "--lower=int64,int16,int8,float16",
    "--target=tgl",
    "--assume=robust-buffer-access",
    "--exact-float",
];

pub fn features(bench: &Bench) -> Result<Vec<Table>> {
    let mut shared = Vec::new();
    for feature in SHARED_FEATURES {
        let flags: Vec<&str> = feature.split(' ').collect();
        let ours = bench.time_unchecked("rust", &flags)?.seconds;
        let peer = bench.time_unchecked(peer_library(), &flags)?.seconds;
        shared.push(bench.corpus.total(feature, &ours, &peer, None));
    }
    let plain = bench.time_unchecked("rust", &["-O"])?;
    let mut own = Vec::new();
    for feature in OWN_FEATURES {
        let with = bench.time_unchecked("rust", &["-O", feature])?;
        // What plain -O would take to write as much.
        let scaled =
            |file: usize| Some(plain.seconds[file]? * with.bytes[file]? / plain.bytes[file]?);
        let scaled: Vec<_> = (0..bench.corpus.files.len()).map(scaled).collect();
        own.push(bench.corpus.total(feature, &with.seconds, &scaled, Some(2.0)));
    }
    Ok(vec![
        Table::new(
            "Other flags in the library, neither side validating",
            BESIDE_PEER,
            Ratio::SpeedUp,
            shared,
        ),
        Table::new(
            "Flags added to -O, for an equal amount of output",
            ["with it", "-O alone"],
            Ratio::Cost,
            own,
        ),
        super::commands::other_commands(bench)?,
    ])
}

/// Takes turns between the Rust library and another way to it, so that both meet the same load.
fn beside_rust(
    bench: &Bench,
    name: &'static str,
    goal: f64,
    other: impl Fn() -> Result<Timings>,
) -> Result<Vec<Table>> {
    let mut best = [other()?.seconds, bench.time_unchecked("rust", &bench.flags())?.seconds];
    for _ in 0..2 {
        let next = [other()?.seconds, bench.time_unchecked("rust", &bench.flags())?.seconds];
        for (best, next) in best.iter_mut().flatten().zip(next.iter().flatten()) {
            *best = best.zip(*next).map(|(best, next)| best.min(next));
        }
    }
    let succeeded = |times: &[Option<f64>]| times.iter().flatten().count();
    ensure!(succeeded(&best[0]) == succeeded(&best[1]), "{name} and Rust fail on different files");
    let rows = vec![bench.corpus.total("total", &best[0], &best[1], Some(goal))];
    Ok(vec![Table::new(format!("The library through {name}"), [name, "Rust"], Ratio::Cost, rows)])
}

pub fn through_c(bench: &Bench) -> Result<Vec<Table>> {
    let library = bench.tools.c_library();
    beside_rust(bench, "C", 1.1, || bench.time_unchecked(&library, &bench.flags()))
}

pub fn through_wasm(bench: &Bench) -> Result<Vec<Table>> {
    let (script, flags) = (wasm_timer()?, [bench.flags(), vec![UNCHECKED]].concat());
    beside_rust(bench, "WebAssembly", 3.0, || {
        bench.run_timer(
            Command::new("node").arg(&script),
            bench.args.rounds,
            &flags,
            &bench.corpus.files,
        )
    })
}

pub fn variant(bench: &Bench) -> Result<Vec<Table>> {
    const FEATURES: usize = 500;
    let file = [stress("uber", FEATURES, false)?];
    let (mut times, mut sizes) = (Vec::new(), Vec::new());
    for (case, on_in_100) in [("half the features on", 50), ("a tenth on", 10), ("all on", 100)] {
        let mut random = fastrand::Rng::with_seed(1);
        let mode = |id| (id, if random.u32(..100) < on_in_100 { random.u32(1..=3) } else { 0 });
        let modes: Vec<(usize, u32)> = (0..FEATURES).map(mode).collect();
        let list = |within: char, between: &str| {
            modes
                .iter()
                .map(|(id, mode)| format!("{id}{within}{mode}"))
                .collect::<Vec<_>>()
                .join(between)
        };
        let ours = bench.time("prepared", &["-O", "--spec", &list('=', ",")], &file)?;
        let defaults = format!("--set-spec-const-default-value={}", list(':', " "));
        let peer = bench.time(
            peer_library(),
            &[&defaults, "--freeze-spec-const", "--fold-spec-const-op-composite", "-O", UNCHECKED],
            &file,
        )?;
        let both = |ours: Option<f64>, peer| {
            ours.zip(peer).map(<[f64; 2]>::from).context("a variant failed")
        };
        times.push(Row::new(
            case,
            both(ours.seconds[0], peer.seconds[0])?,
            Unit::Seconds,
            Some(100.0),
        ));
        sizes.push(Row::new(case, both(ours.bytes[0], peer.bytes[0])?, Unit::Bytes, Some(1.0)));
    }
    Ok(vec![
        Table::new("A variant of uber 500", BESIDE_PEER, Ratio::SpeedUp, times)
            .charted("Variant of a prepared module"),
        Table::new("The size of that variant", BESIDE_PEER, Ratio::Cost, sizes),
    ])
}
