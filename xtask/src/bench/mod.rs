//! `cargo xtask bench`: nirvana beside `spirv-opt`, in one run. `docs/performance.md` has the method.

mod chart;
mod commands;
mod inputs;
mod library;
mod report;
mod scaling;
mod shapes;
mod tools;

pub use {inputs::stress, scaling::SHAPES, tools::best_of};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use inputs::Corpus;
use std::path::PathBuf;
use tools::Tools;

#[derive(clap::Args)]
pub struct Args {
    /// A folder of .spv files; each subfolder is a family
    folder: PathBuf,
    /// What to measure
    #[arg(long, value_delimiter = ',', default_value = "library,process,batch")]
    parts: Vec<Part>,
    /// Measure every part
    #[arg(long)]
    all: bool,
    /// Take only this many files, evenly spread and the same every time
    #[arg(long)]
    sample: Option<usize>,
    /// Keep the best of this many runs of each side
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// The flags of both optimisers
    #[arg(long, default_value = "-O", allow_hyphen_values = true)]
    flags: String,
    /// For growth and memory: only these shapes
    #[arg(long, value_delimiter = ',')]
    shapes: Vec<String>,
    /// Take the command, the C library and the timer from this folder, and skip their release build
    #[arg(long, value_name = "DIR")]
    built: Option<PathBuf>,
    /// Draw the speed-ups of the library, process, batch and variant parts as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// The library's goals: the speed-up on each family, and in total
    #[arg(long, value_delimiter = ',', num_args = 1, default_value = "25,50")]
    goals: Vec<f64>,
    /// Fail if a figure misses its goal
    #[arg(long)]
    check: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    /// The Rust library against spvOptimizerRun
    Library,
    /// One process for each file
    Process,
    /// One process for the folder
    Batch,
    /// Other flags and commands
    Features,
    /// The C library against the Rust one
    C,
    /// WebAssembly under Node against the Rust library
    Wasm,
    /// A variant of a prepared uber-shader
    Variant,
    /// Time and memory on inputs ten times as large
    Growth,
    /// Peak memory on inputs over 1 MB
    Memory,
}

/// What every part works with.
struct Bench {
    args: Args,
    corpus: Corpus,
    tools: Tools,
    scratch: tempfile::TempDir,
    peer_processes: std::cell::OnceCell<Vec<Option<f64>>>,
}

impl Bench {
    fn flags(&self) -> Vec<&str> {
        self.args.flags.split_whitespace().collect()
    }
}

pub fn run(args: Args) -> Result<()> {
    let parts = if args.all { Part::value_variants().to_vec() } else { args.parts.clone() };
    let corpus = Corpus::find(&args.folder, args.sample)?;
    println!("{} files, {} instructions", corpus.files.len(), corpus.instructions());
    let tools = Tools::build(args.built.as_deref())?;
    let bench = Bench {
        args,
        corpus,
        tools,
        scratch: tempfile::tempdir()?,
        peer_processes: Default::default(),
    };
    let mut tables = Vec::new();
    for part in parts {
        let measured = match part {
            Part::Library => library::against_peer(&bench),
            Part::Process => commands::one_process_a_file(&bench),
            Part::Batch => commands::batch(&bench),
            Part::Features => library::features(&bench),
            Part::C => library::through_c(&bench),
            Part::Wasm => library::through_wasm(&bench),
            Part::Variant => library::variant(&bench),
            Part::Growth => scaling::growth(&bench),
            Part::Memory => scaling::peak_memory(&bench),
        }?;
        measured.iter().for_each(|table| print!("\n{table}"));
        tables.extend(measured);
    }
    if let Some(path) = &bench.args.chart {
        std::fs::write(path, chart::draw(&tables))?;
    }
    let misses: Vec<String> = tables.iter().flat_map(report::Table::misses).collect();
    println!("\n{} figures miss their goal", misses.len());
    ensure!(!bench.args.check || misses.is_empty(), "missed: {}", misses.join("; "));
    Ok(())
}
