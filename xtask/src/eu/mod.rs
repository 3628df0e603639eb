//! `cargo xtask eu`: the EU tools against Mesa, Intel's compiler and Intel's assembler.

mod bench;
mod cases;
mod corpus;
pub mod growth;
mod neighbours;
pub mod peers;
mod programs;
mod random;
mod redundancy;
mod swsb;

use crate::process;
use anyhow::{Result, ensure};
use nirvana_eu::Generation;
use peers::{iga64, intel_peer};
use std::process::Command;

#[derive(clap::Subcommand)]
pub enum Check {
    /// Mesa's assembler tests keep their bytes through `dis` and `asm`
    Vectors,
    /// `check --each` reports exactly the rules that each recorded case breaks
    Cases,
    /// Compiled programs keep their bytes and text, mean the same to iga64, and are legal
    Programs(corpus::Sample),
    /// The validator agrees with Mesa's on random instructions near the border of legality
    Random {
        /// Instructions for each generation
        #[arg(long, default_value_t = 100_000)]
        count: usize,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Removing a needed SWSB annotation from Mesa's programs is caught, and ours are complete
    Swsb {
        #[command(flatten)]
        sample: corpus::Sample,
        /// Remove only one annotation in this many
        #[arg(long, default_value_t = 1)]
        one_in: u32,
    },
    /// The CPU time of `asm` and `dis`, beside iga64's
    Bench(corpus::Sample),
    /// Ten times the program costs each tool at most 13 times the time and the memory
    Growth {
        /// The steps of the larger programs
        #[arg(long, default_value_t = 50_000)]
        size: usize,
    },
    /// Feeds the parsers mutated text and machine code
    Fuzz {
        /// Inputs for each parser
        #[arg(long, default_value_t = 10_000_000)]
        count: usize,
    },
}

pub fn run(check: Check) -> Result<()> {
    match check {
        Check::Vectors => cases::vectors(),
        Check::Cases => cases::rules(),
        Check::Programs(sample) => programs::run(sample),
        Check::Random { count, seed } => random::run(count, seed),
        Check::Swsb { sample, one_in } => swsb::run(sample, one_in),
        Check::Bench(sample) => bench::run(sample),
        Check::Growth { size } => growth::run(size),
        Check::Fuzz { count } => fuzz(count),
    }
}

/// The tests that `cargo test` runs briefly, at length and still with overflow checks.
fn fuzz(count: usize) -> Result<()> {
    let mut tests = Command::new("cargo");
    tests.args(["test", "-p", "nirvana-eu", "--test", "fuzz", "--", "--nocapture"]);
    tests.env("NIRVANA_FUZZ_INPUTS", count.to_string()).current_dir(process::project_root());
    ensure!(tests.status()?.success(), "a parser failed");
    Ok(())
}

/// `nirvana eu VERB --gen G`.
fn nirvana(binary: &std::path::Path, verb: &str, generation: Generation) -> Command {
    let mut command = Command::new(binary);
    command.args(["eu", verb, "--gen", generation.name()]);
    command
}
