//! `cargo xtask roundtrip DIR`: every module survives the text form.

use crate::process::{files_under, output};
use anyhow::{Context, Result, ensure};
use nirvana_ir::text::{parse, print};
use nirvana_ir::{Module, verify};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Args {
    /// A folder of valid SPIR-V. A MANIFEST.tsv in it gives each file's flags for spirv-val
    folder: PathBuf,
    /// Run spirv-val on every Nth module that is written from its parsed text
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    validate_every: u32,
}

#[derive(Default)]
struct Totals {
    instructions: usize,
    verify: Duration,
    print: Duration,
    parse: Duration,
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *total += start.elapsed();
    result
}

fn instructions(module: &Module) -> usize {
    let in_blocks: usize =
        module.cfg().blocks().iter().map(|&block| module.insts(block).count()).sum();
    in_blocks + module.globals.len()
}

/// The SPIR-V that a module's text gives.
fn through_text(path: &Path, totals: &mut Totals) -> Result<Vec<u32>> {
    let module = nirvana_spirv::read(&nirvana_spirv::words_from_bytes(&std::fs::read(path)?)?)?;
    timed(&mut totals.verify, || verify(&module)).context("the verifier refuses it")?;
    totals.instructions += instructions(&module);
    let text = timed(&mut totals.print, || print(&module));
    let parsed = timed(&mut totals.parse, || parse(&text)).map_err(|error| {
        let line = text.lines().nth(error.line - 1).unwrap_or_default();
        anyhow::anyhow!("{error}, in `{line:.200}`")
    })?;
    verify(&parsed).context("the verifier refuses the parsed text")?;
    let again = print(&parsed);
    let (first, second) = text.lines().zip(again.lines()).find(|(a, b)| a != b).unwrap_or_default();
    ensure!(text == again, "`{first:.200}` came back as `{second:.200}`");
    let [direct, written] = [&module, &parsed].map(nirvana_spirv::write);
    let (direct, written) = (direct?, written?);
    ensure!(
        direct.len() == written.len(),
        "it has {} words, but {} after the text form",
        direct.len(),
        written.len()
    );
    Ok(written)
}

pub fn run(args: Args) -> Result<()> {
    let manifest = std::fs::read_to_string(args.folder.join("MANIFEST.tsv")).unwrap_or_default();
    let flags: HashMap<PathBuf, &str> = manifest
        .lines()
        .filter_map(|row| row.split_once('\t'))
        .map(|(file, flags)| (args.folder.join(file), flags))
        .collect();
    let (files, scratch) = (files_under(&args.folder, "spv")?, tempfile::NamedTempFile::new()?);
    let (mut totals, mut validated, mut failures) = (Totals::default(), 0, 0);
    for (path, number) in files.iter().zip(0..) {
        let outcome = through_text(path, &mut totals).and_then(|words| {
            if number % args.validate_every == 0 {
                std::fs::write(scratch.path(), nirvana_spirv::bytes_from_words(&words))?;
                let flags = flags.get(path).copied().unwrap_or_default().split_whitespace();
                output(Command::new("spirv-val").args(flags).arg(scratch.path()))?;
                validated += 1;
            }
            Ok(())
        });
        if let Err(error) = outcome {
            println!("{}: {error:#}", path.display());
            failures += 1;
        }
    }
    let Totals { instructions, verify, print, parse } = totals;
    let [verify, print, parse] =
        [verify, print, parse].map(|time| time.as_nanos() / instructions.max(1) as u128);
    println!("{} modules, {validated} validated, {failures} failed", files.len());
    println!(
        "ns for each of {instructions} IR instructions: verify {verify}, print {print}, parse {parse}"
    );
    ensure!(failures == 0, "{failures} modules do not survive the text form");
    Ok(())
}
