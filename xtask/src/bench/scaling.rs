//! How time and memory grow with the input, on the shapes of `make-stress` and on our own.

use super::Bench;
use super::inputs::stress;
use super::report::{BESIDE_PEER, Ratio, Row, Table, Unit};
use super::shapes::{self, OWN_SHAPES, Shape};
use super::tools::{best_of, peer_command};
use crate::process::output;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Each shape, with the largest size that it allows or that glslang compiles in reasonable time.
pub const SHAPES: &[(&str, usize)] = &[
    ("straight", 30_000),
    ("ifs", 10_000),
    ("nesting", 1_000),
    ("locals", 10_000),
    ("switch", 10_000),
    ("functions", 10_000),
    ("callchain", 10_000),
    ("calltree", 50_000),
    ("constarray", 60_000),
    ("localarray", 20_000),
    ("loops", 10_000),
    ("longloop", 100_000),
    ("uber", 2_000),
];

/// Shapes and sizes that give over 1 MB, and that `spirv-opt` finishes within a minute.
const LARGE: &[(&str, usize)] =
    &[("straight", 10_000), ("constarray", 60_000), ("switch", 10_000), ("localarray", 10_000)];

/// Below this many seconds a process's time is mostly its start, so instructions are counted.
const MEASURABLE: f64 = 0.005;

impl Bench {
    fn includes(&self, shape: &str) -> bool {
        self.args.shapes.is_empty() || self.args.shapes.iter().any(|name| name == shape)
    }

    fn assemble(&self, &(name, _, write): &Shape, size: usize) -> Result<PathBuf> {
        let path = self.scratch.path().join(format!("{name}-{size}.nir"));
        std::fs::write(&path, shapes::text(write(size)))?;
        let binary = path.with_extension("spv");
        output(Command::new(self.tools.nirvana()).arg("opt").arg(path).arg("-o").arg(&binary))?;
        Ok(binary)
    }

    /// Each case's name, and its input at full size and at a tenth.
    fn growing_inputs(&self) -> Result<Vec<(String, [PathBuf; 2])>> {
        let mut cases = Vec::new();
        for &(shape, size) in SHAPES.iter().filter(|shape| self.includes(shape.0)) {
            for (debug, suffix) in [(false, ""), (true, " --debug")] {
                let inputs = [stress(shape, size, debug)?, stress(shape, size / 10, debug)?];
                cases.push((format!("{shape} {size}{suffix}"), inputs));
            }
        }
        for shape @ &(name, size, _) in OWN_SHAPES.iter().filter(|shape| self.includes(shape.0)) {
            let inputs = [self.assemble(shape, size)?, self.assemble(shape, size / 10)?];
            cases.push((format!("{name} {size}"), inputs));
        }
        Ok(cases)
    }

    fn add_job(&self, mut command: Command, input: &Path) -> Command {
        command.args(self.flags()).arg(input).arg("-o").arg(self.scratch.path().join("out.spv"));
        command
    }

    fn ours_on(&self, input: &Path) -> Command {
        let mut command = Command::new(self.tools.nirvana());
        command.arg("opt");
        self.add_job(command, input)
    }

    fn count_instructions(&self, command: &Command) -> Result<f64> {
        let log = self.scratch.path().join("callgrind");
        let mut valgrind = Command::new("valgrind");
        valgrind.arg("--tool=callgrind").arg(format!("--callgrind-out-file={}", log.display()));
        output(valgrind.arg(command.get_program()).args(command.get_args()))?;
        let log = std::fs::read_to_string(log)?;
        let total = log.lines().find_map(|line| line.strip_prefix("summary: "));
        Ok(total.context("callgrind wrote no summary")?.trim().parse()?)
    }
}

pub fn growth(bench: &Bench) -> Result<Vec<Table>> {
    let (mut times, mut memories) = (Vec::new(), Vec::new());
    for (case, inputs) in bench.growing_inputs()? {
        let [mut large, mut small] = inputs.map(|input| bench.ours_on(&input));
        let usages =
            [best_of(bench.args.rounds, &mut large)?, best_of(bench.args.rounds, &mut small)?];
        times.push(if usages[1].cpu >= MEASURABLE {
            Row::new(&case, usages.map(|usage| usage.cpu), Unit::Seconds, Some(13.0))
        } else {
            let counts = [bench.count_instructions(&large)?, bench.count_instructions(&small)?];
            let note = format!("{:.1} ms at full size", usages[0].cpu * 1e3);
            Row { note, ..Row::new(&case, counts, Unit::Instructions, Some(13.0)) }
        });
        memories.push(Row::new(
            case,
            usages.map(|usage| usage.peak_memory),
            Unit::Bytes,
            Some(13.0),
        ));
    }
    let columns = ["full size", "a tenth"];
    Ok(vec![
        Table::new("Growth of time", columns, Ratio::Cost, times),
        Table::new("Growth of peak memory", columns, Ratio::Cost, memories),
    ])
}

pub fn peak_memory(bench: &Bench) -> Result<Vec<Table>> {
    let chosen = LARGE.iter().filter(|shape| bench.includes(shape.0));
    let generated = chosen.map(|&(shape, size)| stress(shape, size, false));
    let mut rows = Vec::new();
    for file in generated.chain(bench.corpus.files.iter().cloned().map(Ok)) {
        let file = file?;
        let size = file.metadata()?.len();
        if size > 1_000_000 {
            let ours = best_of(1, &mut bench.ours_on(&file))?;
            let peer = best_of(1, &mut bench.add_job(Command::new(peer_command()), &file))?;
            let case = file.file_stem().unwrap_or_default().to_string_lossy();
            let note = format!(
                "{:.1} MB in; {:.3} s against {:.1} s",
                size as f64 / 1e6,
                ours.cpu,
                peer.cpu
            );
            rows.push(Row {
                note,
                ..Row::new(case, [ours.peak_memory, peer.peak_memory], Unit::Bytes, Some(0.25))
            });
        }
    }
    Ok(vec![Table::new("Peak memory on inputs over 1 MB", BESIDE_PEER, Ratio::Cost, rows)])
}
