//! Random programs, in the simulator and in the interpreter.

use super::{CHIPS, Chip, Selection, trial};
use anyhow::{Context, Result, anyhow, bail, ensure};
use nirvana_interp::{Interpreter, Launch};
use nirvana_ir::{Module, text, verify};
use nirvana_random::{Features, Scene, generate, shrink};
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// How many programs for each chip
    #[arg(long, default_value_t = 10_000)]
    count: u64,
    /// The first program's seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Features to leave out, such as kernel,floats
    #[arg(long, value_delimiter = ',', value_parser = crate::random::feature)]
    without: Vec<Features>,
    /// How many failures of each kind to shrink
    #[arg(long, value_name = "N", default_value_t = 1)]
    shrink: usize,
    /// Where the shrunk failures go
    #[arg(long, default_value = "target/random")]
    out: PathBuf,
}

/// Whether it spilled. An error's first word says what kind of failure it is.
fn check(selection: &Selection, chip: &Chip, module: &Module, seed: u64) -> Result<bool> {
    let (scene, launch) = (Scene::ALL[(seed % 3) as usize], Launch::default());
    let mut options = trial::options(chip, &scene.options().spec);
    // The widest threads have the fewest registers for each lane.
    options.simd = [None, Some(8), Some(16), Some(32)][(seed % 4) as usize];
    let kernel =
        trial::compile(module, &options)?.map_err(|why| anyhow!("refused: {why}"))?.remove(0);
    let given = scene.resources();
    let mut expected = given.clone();
    let reference =
        nirvana_interp::Options { subgroup_size: kernel.simd.into(), ..scene.options() };
    Interpreter::new(module, &reference)
        .and_then(|mut it| it.run(&launch, &mut expected))
        .context("unusable")?;
    ensure!(
        expected.buffers.values().all(|buffer| buffer.first_poison().is_none()),
        "unusable: poison"
    );
    let results = selection.launch(&kernel, &launch, &given, false)?;
    for (binding, theirs) in &expected.buffers {
        if let Some(word) = theirs.first_difference(&results.buffers[binding]).map(|byte| byte / 4)
        {
            let [ours, theirs] = [&results.buffers[binding], theirs]
                .map(|buffer| buffer.read(4 * word, 4).get().unwrap_or(0));
            bail!(
                "differs: at SIMD{}, word {word} of {binding} is {ours:#x}, not {theirs:#x}",
                kernel.simd
            );
        }
    }
    Ok(kernel.stats.spills != 0)
}

/// The message up to its first number or second colon.
fn kind(error: &anyhow::Error) -> String {
    let message = format!("{error:#}");
    let (head, rest) = message.split_once(':').unwrap_or((&message, ""));
    format!(
        "{head}:{}",
        rest.split(|c: char| c.is_ascii_digit() || ":%\n".contains(c)).next().unwrap_or("")
    )
}

pub fn run(args: Args) -> Result<()> {
    std::panic::set_hook(Box::new(|_| {}));
    // The hardware's functions round otherwise than the interpreter's.
    let foreign = Features::FRAGMENT | Features::VERTEX | Features::IMAGES | Features::ROUNDING;
    let mut failed = 0;
    for chip in CHIPS.iter().filter(|chip| args.selection.includes(chip, "")) {
        let mut features = Features::all() - foreign - args.without.iter().copied().collect();
        features.set(Features::FLOAT64, features.contains(Features::FLOAT64) && chip.name == "skl");
        let (mut failures, mut spilling) = (BTreeMap::<String, Vec<u64>>::new(), 0);
        for seed in args.seed..args.seed + args.count {
            let judge = |module: &Module| check(&args.selection, chip, module, seed);
            let module = generate(seed, features);
            let error = match judge(&module) {
                Ok(spilled) => {
                    spilling += u64::from(spilled);
                    continue;
                }
                Err(error) => error,
            };
            let seeds = failures.entry(kind(&error)).or_default();
            seeds.push(seed);
            if seeds.len() <= args.shrink {
                let small = shrink(module, |module| {
                    verify(module).is_ok()
                        && judge(module).is_err_and(|again| kind(&again) == kind(&error))
                });
                let path = args.out.join(format!("{}-{seed}.nir", chip.name));
                std::fs::create_dir_all(&args.out)?;
                std::fs::write(&path, text::print(&small))?;
                println!("{}: {:#}", path.display(), judge(&small).err().unwrap_or(error));
            } else if seeds.len() == 1 {
                println!("{} seed {seed}: {error:#}", chip.name);
            }
        }
        for (kind, seeds) in &failures {
            println!(
                "{} {kind} {} times, first on seeds {:?}",
                chip.name,
                seeds.len(),
                &seeds[..seeds.len().min(8)]
            );
        }
        let here: usize = failures.values().map(Vec::len).sum();
        println!("{}: {} programs, {spilling} with spills, {here} failed", chip.name, args.count);
        failed += here;
    }
    ensure!(failed == 0, "{failed} random programs failed");
    Ok(())
}
