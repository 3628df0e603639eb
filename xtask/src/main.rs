//! Development tasks: `cargo xtask --help`.

mod bench;
mod eu;
mod fuzz;
mod grammar;
mod intel;
mod interp;
mod lower;
mod process;
mod prove;
mod random;
mod roundtrip;

use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Check the Intel EU tools against their peers
    #[command(subcommand)]
    Eu(eu::Check),
    /// Time nirvana beside spirv-opt
    Bench(bench::Args),
    /// Prove the algebraic rules
    Prove(prove::Args),
    /// Compare the interpreter with drivers
    Interp(interp::Args),
    /// Interpret random programs before and after optimising
    Random(random::Args),
    /// Print, parse and write every module in a folder
    Roundtrip(roundtrip::Args),
    /// Feed the parsers mutated input
    Fuzz(fuzz::Args),
    /// Check the lowerings on the corpus
    Lower(lower::Args),
    /// Check the simulator and the Intel back end against their peers
    #[command(subcommand)]
    Intel(intel::Check),
    /// Regenerate the SPIR-V grammar tables
    Grammar(grammar::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Eu(args) => eu::run(args),
        Task::Bench(args) => bench::run(args),
        Task::Prove(args) => prove::run(args),
        Task::Interp(args) => interp::run(args),
        Task::Random(args) => random::run(args),
        Task::Roundtrip(args) => roundtrip::run(args),
        Task::Fuzz(args) => fuzz::run(args),
        Task::Lower(args) => lower::run(args),
        Task::Intel(args) => intel::run(args),
        Task::Grammar(args) => grammar::run(args),
    }
}
