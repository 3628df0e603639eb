//! The `nirvana` command.

mod compile;
mod eu;
mod files;
mod info;
mod link;
mod manual;
mod messages;
mod opt;
mod run;
mod targets;

use anyhow::Result;
use clap::Parser;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  nirvana opt -O shader.spv -o out.spv
  nirvana opt -Os shaders/ --out-dir build/shaders
  nirvana print shader.spv";

/// A fast SPIR-V optimiser and shader compiler.
#[derive(Parser)]
#[command(name = "nirvana", version, after_help = EXAMPLES)]
enum Command {
    /// Optimise SPIR-V, with the flags of spirv-opt
    Opt,
    /// Optimise a pipeline's stages together, or join kernels with libraries
    Link(link::Args),
    /// Write a module as IR text on standard output
    Print {
        /// SPIR-V or IR text, or - for standard input
        input: PathBuf,
    },
    /// Describe entry points, interface, resources and sizes
    Info(info::Args),
    /// Run a shader or kernel in the interpreter
    Run(Box<run::Args>),
    /// List the built-in targets, or print one as TOML
    Targets(targets::Args),
    /// Compile compute shaders and kernels for an Intel GPU
    Compile(compile::Args),
    /// Assemble, disassemble and validate Intel EU instructions
    Eu(eu::Args),
    /// Write a completion script for a shell on standard output
    Completions { shell: clap_complete::Shell },
    /// Write the manual page on standard output
    Man,
}

fn main() -> ExitCode {
    // A panic reaches the user as an error, which says all that the default hook would.
    std::panic::set_hook(Box::new(|panic| {
        if std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0") {
            messages::say(&format!("{panic}\n{}", std::backtrace::Backtrace::capture()));
        }
    }));
    let outcome = nirvana::Error::catching(|| Ok(dispatch(std::env::args_os().collect())));
    match outcome.unwrap_or_else(|panic| Err(panic.into())) {
        Ok(code) => code,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            messages::error(error);
            ExitCode::FAILURE
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref())
        .any(|cause: &io::Error| cause.kind() == ErrorKind::BrokenPipe)
}

fn dispatch(arguments: Vec<OsString>) -> Result<ExitCode> {
    // `opt` has spirv-opt's syntax, and starts too often to wait for clap.
    match &arguments[..] {
        [program, rest @ ..] if Path::new(program).file_stem() == Some("spirv-opt".as_ref()) => {
            return opt::run(rest);
        }
        [_, command, rest @ ..] if command == "opt" => return opt::run(rest),
        [_, help, command] if help == "help" && command == "opt" => {
            return opt::run(&["--help".into()]);
        }
        _ => {}
    }
    let command = match Command::try_parse_from(arguments) {
        Ok(command) => command,
        Err(usage) => {
            usage.print()?;
            return Ok(if usage.use_stderr() { ExitCode::FAILURE } else { ExitCode::SUCCESS });
        }
    };
    match command {
        Command::Opt => opt::run(&[]),
        Command::Print { input } => print(nirvana::ir::text::print(&files::load(&input)?)),
        Command::Link(args) => link::run(args),
        Command::Info(args) => info::run(args),
        Command::Run(args) => run::run(&args),
        Command::Targets(args) => targets::run(args),
        Command::Compile(args) => compile::run(args),
        Command::Eu(args) => eu::run(args),
        Command::Completions { shell } => print(manual::completions(shell)),
        Command::Man => print(manual::page()?),
    }
}

/// Ends a command whose result is text on standard output.
fn print(text: impl AsRef<[u8]>) -> Result<ExitCode> {
    files::write(Path::new("-"), text.as_ref())?;
    Ok(ExitCode::SUCCESS)
}
