//! `cargo xtask lower`: the lowerings on the corpus and on random programs.

mod corpus;
mod cost;
mod preamble;
mod random;
mod types;

use anyhow::Result;
use corpus::Shader;

#[derive(clap::Args)]
pub struct Args {
    check: Check,
    /// Take only every Nth module or program
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    every: u32,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Check {
    /// Remove 64-bit and narrow types, then ask spirv-val and shader-diff
    Types,
    /// Lower for each built-in target, then ask the verifier and spirv-val
    Targets,
    /// Interpret each preamble and main shader beside the original, and count what was saved
    Preamble,
    /// Interpret random programs before and after each 64-bit class, alone and together
    Random,
    /// Time each feature beside plain -O, for each instruction that it writes
    Cost,
}

pub fn run(args: Args) -> Result<()> {
    let every = args.every as usize;
    let corpus = |is_wanted: fn(&Shader) -> bool| -> Result<Vec<Shader>> {
        Ok(Shader::corpus()?.into_iter().filter(is_wanted).step_by(every).collect())
    };
    match args.check {
        Check::Types => types::removal(&corpus(Shader::has_optional_types)?),
        Check::Targets => types::targets(&corpus(|_| true)?),
        Check::Preamble => preamble::check(&corpus(|shader| !shader.is_kernel())?),
        Check::Random => random::check(every),
        Check::Cost => cost::measure(&corpus(|_| true)?),
    }
}
