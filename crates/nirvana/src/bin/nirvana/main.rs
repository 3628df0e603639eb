//! The `nirvana` command.

mod eu;
mod files;

use clap::Parser;
use std::process::ExitCode;

/// A fast SPIR-V optimiser and shader compiler.
#[derive(Parser)]
#[command(name = "nirvana", version)]
enum Command {
    /// Assemble, disassemble and validate Intel EU instructions
    Eu(eu::Args),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Eu(args) => eu::run(args),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
