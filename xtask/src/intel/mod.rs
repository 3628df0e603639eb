//! `cargo xtask intel`: the simulator on other compilers' code, and our code in the simulator.

mod corpus;
mod figures;
mod fuzz;
mod growth;
mod igc;
mod kernels;
mod mesa;
mod random;
mod trial;

use crate::process::cache;
use anyhow::{Result, ensure};
use nirvana_eu::Generation;
use nirvana_eu::sim::{Dispatch, Memory, Options, Simulator};
use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
pub enum Check {
    /// Simulate kernels that ocloc compiled, and compare with pocl
    Igc(Selection),
    /// Simulate shaders that Mesa compiled, and compare with lavapipe
    Mesa(Selection),
    /// Compile the same kernels ourselves at each width, and compare with pocl
    Kernels(Selection),
    /// Compile a folder's compute shaders and kernels, and compare with the interpreter
    Corpus(corpus::Args),
    /// Compile random programs, and compare with the interpreter
    Random(random::Args),
    /// Count instructions beside Mesa, and time the compiler beside Mesa and ocloc
    Figures(figures::Args),
    /// Ten times the shader costs at most 13 times the time and the memory
    Growth(Selection),
    /// Compile mutated modules, which must never panic or give illegal code
    Fuzz {
        #[arg(long, default_value_t = 100_000)]
        count: u64,
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
}

#[derive(Clone, clap::Args)]
pub struct Selection {
    /// Only the programs whose chip and name, as in tgl/loops, hold this
    #[arg(long, default_value = "")]
    filter: String,
    /// Print each instruction that runs
    #[arg(long)]
    trace: bool,
    #[arg(skip)]
    jumps_drain: bool,
}

pub fn run(check: Check) -> Result<()> {
    match check {
        Check::Igc(selection) => igc::run(&selection),
        Check::Mesa(selection) => mesa::run(&selection),
        Check::Kernels(selection) => kernels::run(&selection),
        Check::Growth(selection) => growth::run(&selection),
        Check::Fuzz { count, seed } => fuzz::run(count, seed),
        Check::Corpus(args) => corpus::run(args),
        Check::Random(args) => random::run(args),
        Check::Figures(args) => figures::run(args),
    }
}

struct Chip {
    name: &'static str,
    generation: Generation,
}

const CHIPS: [Chip; 3] = [
    Chip { name: "skl", generation: Generation::Gen9 },
    Chip { name: "icl", generation: Generation::Gen11 },
    Chip { name: "tgl", generation: Generation::Gen12 },
];

impl Selection {
    fn includes(&self, chip: &Chip, name: &str) -> bool {
        format!("{}/{name}", chip.name).contains(&self.filter)
    }

    fn simulate(
        &self,
        chip: &Chip,
        code: &[u8],
        dispatch: &Dispatch,
        memory: &mut Memory,
    ) -> Result<()> {
        let mut print = |line: &str| println!("{line}");
        let options = Options {
            jumps_drain: self.jumps_drain,
            // Intel's compiler jumps with whole threads, which the model of fusion leaves out.
            fused: chip.generation == Generation::Gen12 && !self.jumps_drain,
            trace: self.trace.then_some(&mut print),
            ..Options::default()
        };
        Simulator::new(chip.generation, code)?.run(dispatch, memory, options)?;
        Ok(())
    }
}

/// A folder that `fill` fills once for each key, and that later runs find.
fn cached(name: &str, key: impl Hash, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let root = cache().join("nirvana-intel");
    let folder = root.join(format!(
        "{name}-{:016x}",
        BuildHasherDefault::<DefaultHasher>::default().hash_one(key)
    ));
    if !folder.exists() {
        std::fs::create_dir_all(&root)?;
        let unfinished = tempfile::tempdir_in(&root)?;
        fill(unfinished.path())?;
        // This fails only if another run has finished first.
        _ = std::fs::rename(unfinished.path(), &folder);
    }
    Ok(folder)
}

fn words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word))
}

fn bytes(words: impl IntoIterator<Item = u32>) -> Vec<u8> {
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

/// Bit for bit, unless the program's name says that it approximates.
fn compare(name: &str, ours: &[u8], theirs: &[u8]) -> Result<()> {
    for (index, (ours, theirs)) in words(ours).zip(words(theirs)).enumerate() {
        let close =
            || crate::interp::close(ours.into(), theirs.into(), nirvana_ir::Type::F32, 1e-4, 0.0);
        ensure!(
            ours == theirs || name.starts_with("approx_") && close(),
            "word {index} is {ours:#x}, not {theirs:#x}"
        );
    }
    Ok(())
}

/// How many programs passed and failed on each chip.
#[derive(Default)]
struct Tally(BTreeMap<&'static str, [usize; 2]>);

impl Tally {
    fn add(&mut self, chip: &Chip, name: &str, result: Result<()>) {
        self.0.entry(chip.name).or_default()[usize::from(result.is_err())] += 1;
        if let Err(error) = result {
            println!("{}/{name}: {error:#}", chip.name);
        }
    }

    fn finish(self, peer: &str) -> Result<()> {
        for (chip, [passed, failed]) in &self.0 {
            println!("{chip}: {passed} agree with {peer}, {failed} do not");
        }
        ensure!(!self.0.is_empty(), "nothing was run");
        ensure!(
            self.0.values().all(|[_, failed]| *failed == 0),
            "the simulated results differ from those of {peer}"
        );
        Ok(())
    }
}
