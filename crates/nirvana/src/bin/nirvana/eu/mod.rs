//! `nirvana eu`: assembles, disassembles and validates Intel EU instructions.

mod check;
mod explain;
mod input;

use crate::files;
use anyhow::{Context, Result, ensure};
use input::Input;
use nirvana_eu::{Generation, text};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Assemble text in the syntax of iga64 to raw machine code
    Asm(Assemble),
    /// Disassemble raw machine code, hex text or a zebin file
    Dis(Disassemble),
    /// Report what is illegal in machine code or text; exit 1 if anything is
    Check(check::Args),
    /// Print a rule with a legal and an illegal example, or list all rules
    Explain {
        /// A finding's code, such as M3
        code: Option<String>,
    },
}

#[derive(clap::Args)]
struct Assemble {
    /// The text, or - for standard input
    input: PathBuf,
    /// The generation: 8, 9, 9lp, 11 or 12
    #[arg(long = "gen", value_name = "GEN")]
    generation: Generation,
    /// Where the code goes
    #[arg(short, long, default_value = "-")]
    output: PathBuf,
    /// Write hex text in place of raw bytes
    #[arg(long)]
    hex: bool,
    /// Compact every instruction that has an 8-byte form, unless it is marked {NoCompact}
    #[arg(long)]
    compact: bool,
    /// On Gen12, replace all dependency annotations with computed ones
    #[arg(long)]
    swsb: bool,
}

#[derive(clap::Args)]
struct Disassemble {
    /// The code, or - for standard input
    input: PathBuf,
    #[command(flatten)]
    reading: input::Options,
    /// Where the text goes
    #[arg(short, long, default_value = "-")]
    output: PathBuf,
    /// Start each line with its byte offset
    #[arg(long)]
    offsets: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    match args.command {
        Command::Asm(args) => assemble(&args)?,
        Command::Dis(args) => disassemble(&args)?,
        Command::Check(args) => return check::run(&args),
        Command::Explain { code } => explain::run(code.as_deref())?,
    }
    Ok(ExitCode::SUCCESS)
}

fn assemble(args: &Assemble) -> Result<()> {
    ensure!(!args.swsb || args.generation == Generation::Gen12, "--swsb is only for --gen 12");
    let to_screen = args.output == Path::new("-") && std::io::stdout().is_terminal();
    ensure!(args.hex || !to_screen, "machine code is not for a terminal; give -o FILE or --hex");

    let input = Input::read(&args.input)?;
    let source = input.text()?;
    let code = if args.swsb || args.compact {
        let mut assembly = input.parse(args.generation, &source)?;
        if args.swsb {
            assembly.annotate();
        }
        if args.compact {
            assembly.compact();
        }
        assembly.encode()
    } else {
        text::assemble(args.generation, &source)
    };
    let code = input.locate(code)?;
    ensure!(!code.is_empty(), "{} has no instructions", input.name);
    files::write(&args.output, &if args.hex { text::hex::print(&code).into_bytes() } else { code })
}

fn disassemble(args: &Disassemble) -> Result<()> {
    let input = Input::read(&args.input)?;
    let mut out = String::new();
    let mut listing = text::Listing { base: 0, offsets: args.offsets };
    for code in input.code(&args.reading)? {
        if let Some(kernel) = code.kernel {
            out += &format!("// kernel {}\n", kernel.escape_debug());
        }
        let listed = text::disassemble(code.generation, &code.bytes, listing, &mut out);
        // Counting on through the kernels keeps their labels apart.
        listing.base += listed.with_context(|| input.place(code.kernel))?;
    }
    files::write(&args.output, out.as_bytes())
}
