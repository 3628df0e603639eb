//! How the time and memory of the EU tools grow, on programs aimed at their algorithms.

use super::nirvana;
use crate::bench::best_of;
use crate::process::{self, output};
use anyhow::{Context, Result, ensure};
use nirvana_eu::Generation::Gen12;
use std::process::Command;

/// What ten times the size may cost.
const GOAL: f64 = 13.0;
const ROUNDS: u32 = 3;
const END: &str = "(W) send.ts (8|M0) null r127 null 0x0 0x02000000 {EOT}\n";

/// An in-order and an out-of-order instruction, on registers that vary with `n`.
fn work(n: usize) -> String {
    let [a, b, c] = [7, 11, 13].map(|step| 2 + n * step % 120);
    format!(
        "add (8|M0) r{a}.0<1>:f r{b}.0<8;8,1>:f 1.0:f\nmath.exp (8|M0) r{c}.0<1>:f r{a}.0<8;8,1>:f\n"
    )
}

/// The text of step `n` of `count`, and what follows all steps, in the opposite order.
type Shape = fn(usize, usize) -> [String; 2];

const SHAPES: [(&str, Shape); 7] = [
    ("straight", |n, _| [work(n), String::new()]),
    ("ifs", |n, _| {
        let text =
            format!("(f0.0) if (8|M0) a{n} a{n}\n{}a{n}: endif (8|M0) b{n}\nb{n}:\n", work(n));
        [text, String::new()]
    }),
    ("nested ifs", |n, _| {
        let close = format!("a{n}: endif (8|M0) b{n}\nb{n}:\n");
        [format!("(f0.0) if (8|M0) a{n} a{n}\n{}", work(n)), close]
    }),
    ("nested loops", |n, _| [format!("a{n}: {}", work(n)), format!("(f0.0) while (8|M0) a{n}\n")]),
    ("jumps to one place", |n, _| {
        [format!("{}(W&f0.0) jmpi a\n", work(n)), if n == 0 { "a:\n" } else { "" }.into()]
    }),
    ("a chain of jumps back", |n, _| {
        [format!("a{n}: {}(W&f0.0) jmpi a{}\n", work(n), n.saturating_sub(1)), String::new()]
    }),
    ("scattered jumps", |n, count| {
        [format!("a{n}: {}(W&f0.0) jmpi a{}\n", work(n), n * 7919 % count), String::new()]
    }),
];

pub fn run(size: usize) -> Result<()> {
    let (binary, scratch, mut growth) =
        (process::nirvana()?, tempfile::tempdir()?, Growth::default());
    let file = |name: &str, count: usize| scratch.path().join(format!("{count}.{name}"));
    let tool = |verb, input, count| {
        let mut command = nirvana(&binary, verb, Gen12);
        command.arg(file(input, count));
        command
    };
    for (name, shape) in SHAPES {
        let counts = [size / 10, size];
        for count in counts {
            let (first, last): (String, Vec<_>) =
                (0..count).map(|n| shape(n, count).into()).unzip();
            let text: String = [first].into_iter().chain(last.into_iter().rev()).collect();
            std::fs::write(file("bare", count), text + END)?;
            output(tool("asm", "bare", count).args(["--swsb", "-o"]).arg(file("bin", count)))?;
            output(tool("dis", "bin", count).arg("-o").arg(file("asm", count)))?;
        }
        for (verb, input, flags) in [
            ("asm", "asm", &[][..]),
            ("asm", "bare", &["--swsb", "--compact"]),
            ("dis", "bin", &[]),
            ("check", "asm", &[]),
        ] {
            let mut commands = counts.map(|count| tool(verb, input, count));
            commands.iter_mut().for_each(|command| _ = command.args(flags));
            growth.measure(&format!("{name}: {verb} {}", flags.join(" ")), commands)?;
        }
    }
    growth.finish()
}

/// The worst ratios so far: of time, of work, and of memory.
#[derive(Default)]
pub struct Growth([f64; 3]);

impl Growth {
    /// The second command has ten times the input of the first. Work is time, unless that misses
    /// the goal; then it is instructions, which tell an algorithm from the caches that it outgrew.
    pub fn measure(&mut self, case: &str, mut commands: [Command; 2]) -> Result<()> {
        let (small, large) =
            (best_of(ROUNDS, &mut commands[0])?, best_of(ROUNDS, &mut commands[1])?);
        let [time, memory] = [large.cpu / small.cpu, large.peak_memory / small.peak_memory];
        let (milliseconds, megabytes) = (large.cpu * 1e3, large.peak_memory / 1e6);
        print!(
            "{case:48} {milliseconds:6.0} ms, {time:4.1} times; {megabytes:5.0} MB, {memory:4.1} times"
        );
        let mut work = time;
        if time > GOAL {
            work = instructions(&commands[1])? / instructions(&commands[0])?;
            print!("; {work:.1} times the instructions");
        }
        println!();
        self.0 = [self.0[0].max(time), self.0[1].max(work), self.0[2].max(memory)];
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        let [time, work, memory] = self.0;
        println!(
            "at worst {time:.1} times the time, {work:.1} the work and {memory:.1} the memory"
        );
        ensure!(work.max(memory) <= GOAL, "the goal is {GOAL} times");
        Ok(())
    }
}

fn instructions(command: &Command) -> Result<f64> {
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]);
    let log = valgrind.arg(command.get_program()).args(command.get_args()).output()?.stderr;
    let log = String::from_utf8_lossy(&log);
    let count = log
        .lines()
        .find_map(|line| line.split_once("refs:"))
        .context("valgrind counted nothing")?;
    Ok(count.1.trim().replace(',', "").parse()?)
}
