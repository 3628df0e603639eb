//! `cargo xtask fuzz`: seeded mutants of valid modules, through a parser and all that follows it.

mod mutate;
mod trial;
mod watch;

use crate::process::{files_under, peers, project_root, shared};
use anyhow::{Result, ensure};
use mutate::{Seed, mutant};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use trial::{Outcome, Peer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Spirv,
    Text,
}

#[derive(clap::Args)]
pub struct Args {
    format: Format,
    /// Folders of modules to mutate [default: the corpus and the traps]
    folders: Vec<PathBuf>,
    /// How many inputs to try
    #[arg(long, default_value_t = 100_000)]
    count: u64,
    /// Stop early after this many seconds
    #[arg(long)]
    seconds: Option<u64>,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Leave out larger modules, in bytes
    #[arg(long, default_value_t = 6000)]
    max_size: u64,
    /// Also demand that what spirv-val accepts is read, and is still accepted afterwards (slow)
    #[arg(long)]
    peer: bool,
}

#[derive(Default)]
struct Tally {
    refused: u64,
    accepted: u64,
    /// For each kind of fault, how often it was met, and the shortest input with its message.
    faults: BTreeMap<String, (u64, Vec<u8>, String)>,
}

impl Tally {
    fn add(&mut self, input: Vec<u8>, outcome: Outcome) {
        match outcome {
            Outcome::Refused => self.refused += 1,
            Outcome::Accepted => self.accepted += 1,
            Outcome::Fault { kind, message } => {
                let known = self.faults.entry(kind).or_default();
                known.0 += 1;
                if known.0 == 1 || input.len() < known.1.len() {
                    (known.1, known.2) = (input, message);
                }
            }
        }
    }
}

/// The valid inputs that mutants are made from.
enum Originals {
    Binaries(Vec<Vec<u32>>),
    Texts(Vec<String>),
}

impl Originals {
    fn new(format: Format, modules: Vec<Vec<u32>>) -> Result<Self> {
        let print = |words: &Vec<u32>| Ok(nirvana_ir::text::print(&nirvana_spirv::read(words)?));
        Ok(match format {
            Format::Spirv => Self::Binaries(modules),
            Format::Text => Self::Texts(modules.iter().map(print).collect::<Result<_>>()?),
        })
    }

    fn seeds(&self) -> Vec<Seed<'_>> {
        match self {
            Self::Binaries(all) => all.iter().map(|words| Seed::binary(words)).collect(),
            Self::Texts(all) => all.iter().map(|text| Seed::text(text)).collect(),
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let defaults = [shared("corpus"), shared("cases/traps")];
    let mut modules = Vec::new();
    for folder in if args.folders.is_empty() { &defaults[..] } else { &args.folders } {
        for path in files_under(folder, "spv")? {
            if path.metadata()?.len() <= args.max_size {
                modules.push(nirvana_spirv::words_from_bytes(&std::fs::read(path)?)?);
            }
        }
    }
    ensure!(!modules.is_empty(), "no module is under {} bytes", args.max_size);
    let originals = Originals::new(args.format, modules)?;
    let seeds = originals.seeds();
    let extension = if args.format == Format::Spirv { "spv" } else { "nir" };
    let folder = project_root().join("target/fuzz");
    std::fs::create_dir_all(&folder)?;
    let watch =
        watch::Watch::start(&format!("running-{}.{extension}", std::process::id()), &folder)?;
    let peer = args.peer.then(|| Peer(peers().join("bin/spirv-val")));
    trial::quieten_panics();

    let (mut tally, mut rng) = (Tally::default(), fastrand::Rng::with_seed(args.seed));
    let (start, limit) = (Instant::now(), args.seconds.map_or(Duration::MAX, Duration::from_secs));
    let mut tried = 0;
    while tried < args.count && start.elapsed() < limit {
        let input = mutant(&seeds, &mut rng);
        watch.begin(&input)?;
        let outcome = trial::run(args.format, &input, &mut rng, peer.as_ref());
        tally.add(input, outcome);
        tried += 1;
    }
    watch.finish()?;
    let Tally { refused, accepted, faults } = tally;
    println!("{tried} inputs from {} seeds: {refused} refused, {accepted} accepted", seeds.len());
    for (number, (count, input, message)) in faults.values().enumerate() {
        let path = folder.join(format!("fault-{}-{number}.{extension}", args.seed));
        std::fs::write(&path, input)?;
        println!("{count} like {}: {message}", path.canonicalize()?.display());
    }
    ensure!(faults.is_empty(), "{} kinds of fault", faults.len());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn survives_mutants(format: Format) {
        let originals = Originals::new(format, vec![nirvana::example()]).unwrap();
        let seeds = originals.seeds();
        let (mut tally, mut rng) = (Tally::default(), fastrand::Rng::with_seed(1));
        for _ in 0..3000 {
            let input = mutant(&seeds, &mut rng);
            let outcome = trial::run(format, &input, &mut rng, None);
            tally.add(input, outcome);
        }
        let messages: Vec<_> = tally.faults.values().map(|fault| &fault.2).collect();
        assert!(messages.is_empty(), "{messages:#?}");
        assert!(tally.accepted > 30 && tally.refused > 30, "the mutants are all alike");
    }

    #[test]
    fn mutants_of_a_binary_are_refused_or_compiled() {
        survives_mutants(Format::Spirv);
    }

    #[test]
    fn mutants_of_text_are_refused_or_compiled() {
        survives_mutants(Format::Text);
    }
}
