//! The `nirvana` command.

mod eu;
mod files;
mod run;
mod targets;

use clap::Parser;
use std::process::ExitCode;

/// A fast SPIR-V optimiser and shader compiler.
#[derive(Parser)]
#[command(name = "nirvana", version)]
enum Command {
    /// Assemble, disassemble and validate Intel EU instructions
    Eu(eu::Args),
    /// Run a shader or kernel in the interpreter
    Run(run::Args),
    /// List the built-in targets, or print one as TOML
    Targets(targets::Args),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Eu(args) => eu::run(args),
        Command::Run(args) => run::run(args),
        Command::Targets(args) => targets::run(args),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
