//! `cargo xtask random`: random programs must do the same after any recipe.

use anyhow::{Context as _, Result, ensure};
use nirvana_ir::Module;
use nirvana_passes::{Context, lower};
use nirvana_random::{Features, Judge, Trial};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, default_value_t = 2000)]
    count: u64,
    /// The first program's seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Give every Nth output to spirv-val
    #[arg(long, value_name = "N")]
    validate_every: Option<u64>,
    /// Features to leave out, such as kernel,floats
    #[arg(long, value_delimiter = ',', value_parser = feature)]
    without: Vec<Features>,
    /// Steps in place of the random ones, such as inline,ssa
    #[arg(long, value_delimiter = ',')]
    run: Vec<String>,
    /// More options, as in a file test, such as lower=int64
    #[arg(long, value_delimiter = ',')]
    options: Vec<String>,
    /// How many failures of each pass and kind to shrink
    #[arg(long, value_name = "N", default_value_t = 1)]
    shrink: u32,
    /// Where the shrunk failures go
    #[arg(long, default_value = "target/random")]
    out: PathBuf,
    /// Print each program as a file test, and run nothing
    #[arg(long)]
    print: bool,
    /// Count the programs in which each pass made progress and each rule fired
    #[arg(long)]
    stats: bool,
}

pub fn feature(name: &str) -> Result<Features> {
    Features::from_name(&name.to_uppercase().replace('-', "_")).context("there is no such feature")
}

/// The inner error is the validator's verdict.
fn validate(module: &Module) -> Result<Result<(), String>> {
    let mut module = module.clone();
    lower::for_spirv(&mut module, &mut Context::default())?;
    let bytes = nirvana_spirv::bytes_from_words(&nirvana_spirv::write(&module)?);
    let environment = match module.header.version {
        version if module.header.is_kernel() => format!("spv1.{version}"),
        version => format!("vulkan1.{}", [0, 1, 1, 1, 2, 2, 3][version as usize]),
    };
    let mut command = Command::new("spirv-val");
    command.args(["--target-env", &environment, "-"]).stdin(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().context("cannot run spirv-val")?;
    child.stdin.take().context("spirv-val has no input")?.write_all(&bytes)?;
    let ended = child.wait_with_output()?;
    let verdict =
        String::from_utf8_lossy(&ended.stderr).split_whitespace().collect::<Vec<_>>().join(" ");
    Ok(if ended.status.success() { Ok(()) } else { Err(format!("spirv-val: {verdict}")) })
}

/// Ends the process if no seed is sent for a while: a pass that hangs may also eat all memory.
fn watchdog() -> mpsc::Sender<u64> {
    const PATIENCE: Duration = Duration::from_secs(15);
    let (sender, seeds) = mpsc::channel();
    std::thread::spawn(move || {
        let mut seed = 0;
        loop {
            match seeds.recv_timeout(PATIENCE) {
                Ok(next) => seed = next,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    eprintln!("seed {seed} hangs; `--seed {seed} --count 1 --print` shows it");
                    std::process::exit(1);
                }
            }
        }
    });
    sender
}

impl Args {
    fn trial(&self, seed: u64) -> Trial {
        let mut trial = Trial::new(seed, Features::all() - self.without.iter().copied().collect());
        if !self.run.is_empty() {
            trial.recipe.steps.clone_from(&self.run);
            trial.recipe.options.retain(|word| word == "exact-float");
        }
        trial.recipe.options.extend(self.options.iter().cloned());
        trial
    }

    fn report(&self, seed: u64, trial: &Trial, judge: Judge) -> Result<()> {
        let (small, failure) = trial.shrunk(judge).context("the failure did not come again")?;
        let path = self.out.join(format!("{seed}.nir"));
        std::fs::create_dir_all(&self.out)?;
        std::fs::write(&path, format!("; Seed {seed}: {failure}\n{}", small.to_file_test()))?;
        println!("{}: {failure}", path.display());
        Ok(())
    }
}

pub fn run(args: Args) -> Result<()> {
    // A failure holds the panic's message, and shrinking would repeat it thousands of times.
    if args.count > 1 || args.shrink > 0 {
        std::panic::set_hook(Box::new(|_| {}));
    }
    let (mut failures, mut fired) = (BTreeMap::<_, Vec<u64>>::new(), BTreeMap::<_, u64>::new());
    let (mut validated, progress) = (0, (!args.print).then(watchdog));
    for (seed, number) in (args.seed..).zip(0..args.count) {
        let trial = std::panic::catch_unwind(|| args.trial(seed)).ok();
        let trial = trial.with_context(|| format!("the generator panicked on seed {seed}"))?;
        if args.print {
            print!("{}", trial.to_file_test());
            continue;
        }
        // What is lowered for a back end need not be SPIR-V any more.
        let is_due = args.validate_every.is_some_and(|every| validated * every <= number);
        let validates = is_due && !trial.recipe.has("emit-ir");
        validated += u64::from(validates);
        let beat = || progress.as_ref().map(|progress| progress.send(seed));
        beat();
        let judge = |module: &Module| {
            beat();
            let verdict = if validates { validate(module) } else { Ok(Ok(())) };
            verdict.unwrap_or_else(|error| Err(format!("{error:#}")))
        };
        match trial.run(&judge) {
            Ok(stats) => stats.0.into_keys().for_each(|name| *fired.entry(name).or_default() += 1),
            Err(failure) => {
                let seeds =
                    failures.entry(format!("{} {:?}", failure.pass, failure.kind)).or_default();
                seeds.push(seed);
                if seeds.len() <= args.shrink as usize {
                    args.report(seed, &trial, &judge)?;
                } else if seeds.len() == 1 {
                    println!("seed {seed}: {failure}");
                }
            }
        }
    }
    if args.stats {
        fired.iter().for_each(|(name, count)| println!("{count:8} {name}"));
    }
    for (kind, seeds) in &failures {
        println!(
            "{kind}: {} times, first on seeds {:?}",
            seeds.len(),
            &seeds[..seeds.len().min(8)]
        );
    }
    let failed: usize = failures.values().map(Vec::len).sum();
    if !args.print {
        println!("{} programs, {validated} given to spirv-val, {failed} failed", args.count);
    }
    ensure!(failed == 0, "{failed} random programs failed");
    Ok(())
}
