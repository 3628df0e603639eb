//! Development tasks: `cargo xtask --help`.

mod eu;
mod process;

use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Check the Intel EU tools against their peers
    Eu(eu::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Eu(args) => eu::run(args),
    }
}
