//! `nirvana compile`: compute shaders and kernels to Intel machine code.

use crate::files;
use anyhow::{Context, Result, anyhow, bail, ensure};
use nirvana::SpecValue;
use nirvana_eu::{Generation, text};
use nirvana_intel::{Kernel, Options};
use std::fmt::Write;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Args {
    /// SPIR-V or IR text, or - for standard input
    input: PathBuf,
    /// The chip
    #[arg(long)]
    target: Chip,
    /// Where the result goes. Without it, text goes to standard output
    #[arg(short, long)]
    output: Option<PathBuf>,
    /// What to write
    #[arg(long, value_name = "FORM", default_value = "bin")]
    emit: Form,
    /// Compile only this entry point
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// The lanes of a thread: 8, 16 or 32
    #[arg(long, value_name = "LANES")]
    simd: Option<u8>,
    /// The value of a specialization constant
    #[arg(long, value_name = "ID=VALUE", value_parser = specialization)]
    spec: Vec<(u32, SpecValue)>,
    /// Keep every float result bit for bit, and fuse no multiply-adds
    #[arg(long)]
    exact_float: bool,
    /// Print each entry point's width, instructions, sends, registers, spills and memory
    #[arg(long)]
    stats: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Chip {
    /// Skylake, Gen9
    Skl,
    /// Ice Lake, Gen11
    Icl,
    /// Tiger Lake, Gen12
    Tgl,
}

impl Chip {
    pub fn generation(self) -> Generation {
        [Generation::Gen9, Generation::Gen11, Generation::Gen12][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Form {
    /// Raw machine code, one entry point after another
    Bin,
    /// Assembly text
    Asm,
    /// The ELF container that Intel's runtime loads
    Zebin,
}

fn specialization(text: &str) -> Result<(u32, SpecValue)> {
    let (id, value) = text.split_once('=').context("expected ID=VALUE")?;
    Ok((
        id.parse().context("the id is not a number")?,
        value.parse().map_err(|why| anyhow!("{why}"))?,
    ))
}

pub fn run(args: Args) -> Result<ExitCode> {
    let standard = Path::new("-");
    let output = match (&args.output, args.emit) {
        (Some(path), _) => Some(path.as_path()),
        (None, Form::Asm) => Some(standard),
        (None, _) if args.stats => None,
        (None, _) => bail!("give -o FILE, --emit asm or --stats"),
    };
    let to_stream = output == Some(standard) && args.emit != Form::Asm;
    ensure!(
        !to_stream || !(args.stats || std::io::stdout().is_terminal()),
        "machine code needs standard output to itself; give -o FILE"
    );

    let options = Options {
        generation: args.target.generation(),
        simd: args.simd,
        entry: args.entry,
        spec: args.spec,
        exact_float: args.exact_float,
    };
    let module = files::load(&args.input)?;
    let kernels = nirvana_intel::compile(&module, &options)
        .with_context(|| files::name(&args.input).into_owned())?;
    if let Some(output) = output {
        let bytes = match args.emit {
            Form::Bin => kernels.iter().flat_map(|kernel| &kernel.code).copied().collect(),
            Form::Asm => listing(&kernels)?.into_bytes(),
            Form::Zebin => nirvana_intel::zebin::zebin(&kernels),
        };
        files::write(output, &bytes)?;
    }
    // After a listing, the figures are a comment in it.
    let margin = if output == Some(standard) { "// " } else { "" };
    let figures = kernels
        .iter()
        .filter(|_| args.stats)
        .map(|kernel| format!("{margin}{}\n", summary(kernel)));
    crate::print(figures.collect::<String>())
}

fn listing(kernels: &[Kernel]) -> Result<String> {
    let (mut out, mut listing) = (String::new(), text::Listing::default());
    for kernel in kernels {
        writeln!(out, "// kernel {}, SIMD{}", kernel.name.escape_debug(), kernel.simd)?;
        listing.base += text::disassemble(kernel.generation, &kernel.code, listing, &mut out)?;
    }
    Ok(out)
}

fn summary(kernel: &Kernel) -> String {
    let Kernel { simd, shared_bytes, scratch_bytes, stats, .. } = kernel;
    format!(
        "{}: SIMD{simd}, {} instructions, {} sends, {} registers, {} spills, {} fills, \
         {shared_bytes} bytes shared, {scratch_bytes} bytes scratch",
        kernel.name.escape_debug(),
        stats.instructions,
        stats.sends,
        stats.registers,
        stats.spills,
        stats.fills,
    )
}
