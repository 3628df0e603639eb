//! The parts that time whole processes. Both programs validate their input, as they do by default.

use super::Bench;
use super::report::{BESIDE_PEER, Ratio, Row, Table, Unit};
use super::tools::{best_of, peer_command};
use anyhow::Result;
use std::path::Path;
use std::process::Command;

impl Bench {
    /// The least CPU time of `program arguments FILE [-o OUT]`, for each file.
    fn time_each(
        &self,
        program: &Path,
        arguments: &[&str],
        writes: bool,
        rounds: u32,
    ) -> Vec<Option<f64>> {
        let out = self.scratch.path().join("out.spv");
        let mut best = vec![Some(f64::MAX); self.corpus.files.len()];
        for _ in 0..rounds {
            for (file, best) in self.corpus.files.iter().zip(&mut best) {
                let _ = std::fs::remove_file(&out);
                let mut command = Command::new(program);
                command.args(arguments).arg(file);
                if writes {
                    command.arg("-o").arg(&out);
                }
                *best = best
                    .zip(best_of(1, &mut command).ok())
                    .map(|(best, usage)| best.min(usage.cpu));
            }
        }
        best
    }

    /// Measured once, for both parts that need it.
    fn peer_processes(&self) -> &[Option<f64>] {
        self.peer_processes
            .get_or_init(|| self.time_each(&peer_command(), &self.flags(), true, self.args.rounds))
    }

    fn opt(&self) -> Vec<&str> {
        [vec!["opt"], self.flags()].concat()
    }
}

pub fn one_process_a_file(bench: &Bench) -> Result<Vec<Table>> {
    let ours = bench.time_each(&bench.tools.nirvana(), &bench.opt(), true, bench.args.rounds);
    let rows = bench.corpus.rows(&ours, bench.peer_processes(), [None, Some(10.0)]);
    Ok(vec![
        Table::new("One process a file", BESIDE_PEER, Ratio::SpeedUp, rows)
            .charted("One process a file"),
    ])
}

pub fn batch(bench: &Bench) -> Result<Vec<Table>> {
    let (input, out) = (bench.scratch.path().join("in"), bench.scratch.path().join("out"));
    let timed = bench.corpus.files.iter().zip(bench.peer_processes());
    for (file, _) in timed.filter(|(_, time)| time.is_some()) {
        let copy = input.join(file.strip_prefix(&bench.args.folder)?);
        std::fs::create_dir_all(copy.parent().unwrap_or(&input))?;
        std::fs::copy(file, copy)?;
    }
    let nirvana = bench.tools.nirvana();
    let (mut cpu, mut walls) = (f64::MAX, [f64::MAX; 2]);
    for round in 0..bench.args.rounds {
        for (jobs, wall) in ["2", "1"].into_iter().zip(&mut walls) {
            let mut command = Command::new(&nirvana);
            let out = out.join(format!("{round}-{jobs}"));
            let usage = best_of(
                1,
                command.args(bench.opt()).args(["-j", jobs]).arg(&input).arg("--out-dir").arg(out),
            )?;
            *wall = wall.min(usage.wall);
            cpu = if jobs == "1" { cpu.min(usage.cpu) } else { cpu };
        }
    }
    let peer = bench.peer_processes().iter().flatten().sum();
    let serial = vec![Row::new("total", [cpu, peer], Unit::Seconds, Some(40.0))];
    let parallel = vec![Row::new("total", walls, Unit::Seconds, Some(0.6))];
    Ok(vec![
        Table::new(
            "A folder with -j 1, against one spirv-opt a file",
            BESIDE_PEER,
            Ratio::SpeedUp,
            serial,
        )
        .charted("A folder, one thread"),
        Table::new("A folder, in wall time", ["-j 2", "-j 1"], Ratio::Cost, parallel),
    ])
}

/// The commands that `spirv-opt` has no match for.
pub fn other_commands(bench: &Bench) -> Result<Table> {
    let nirvana = bench.tools.nirvana();
    let preamble = bench.scratch.path().join("preamble.spv");
    let time = |arguments: &[&str]| {
        bench.time_each(&nirvana, arguments, arguments[0] == "opt", bench.args.rounds)
    };
    let plain = time(&["opt", "-O"]);
    let commands: [(&str, &[&str]); 4] = [
        ("print", &["print"]),
        ("info --json", &["info", "--json"]),
        ("opt -O --emit ir", &["opt", "-O", "--emit", "ir"]),
        ("opt -O --preamble", &["opt", "-O", "--preamble", &preamble.to_string_lossy()]),
    ];
    let rows = commands
        .iter()
        .map(|(case, arguments)| bench.corpus.total(case, &time(arguments), &plain, Some(2.0)));
    Ok(Table::new(
        "Other commands, one process a file",
        ["it", "opt -O"],
        Ratio::Cost,
        rows.collect(),
    ))
}
