//! Our instruction counts and compile time, beside Mesa's and ocloc's.

use super::{CHIPS, Selection, corpus, trial};
use crate::process::{child_cpu_time, nirvana, output, shared};
use anyhow::{Result, ensure};
use std::process::Command;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Only every Nth module
    #[arg(long, value_name = "N", default_value_t = 1)]
    every: usize,
    /// Also time one `nirvana compile` for each shader and kernel
    #[arg(long)]
    time: bool,
    /// List each shader's counts
    #[arg(long)]
    each: bool,
}

pub fn run(args: Args) -> Result<()> {
    let (real, kernels, scratch) =
        (shared("corpus/real"), shared("corpus/kernels"), tempfile::tempdir()?);
    let shaders = corpus::modules(&real)?;
    let command = if args.time { nirvana()? } else { Default::default() };
    for chip in CHIPS.iter().filter(|chip| args.selection.includes(chip, "")) {
        let compiles =
            |module| matches!(trial::compile(module, &trial::options(chip, &[])), Ok(Ok(_)));
        let our_time = |path: &std::path::Path| {
            let mut compile = Command::new(&command);
            compile
                .args(["compile", "--target", chip.name, "--emit", "zebin"])
                .arg(path)
                .arg("-o")
                .arg(scratch.path().join("out"));
            child_cpu_time(|| output(&mut compile).map(drop)).map(|time| time.as_secs_f64() * 1e3)
        };
        let (mut ours, mut theirs, mut times, mut count) = ([0; 3], [0; 3], [0.0; 2], 0);
        for (name, module) in
            shaders.iter().step_by(args.every).filter(|(_, module)| compiles(module))
        {
            let table = Command::new(shared("tools/intel-peer"))
                .args(["-d", chip.name])
                .arg(real.join(name))
                .output()?
                .stdout;
            let table = String::from_utf8_lossy(&table);
            for row in table
                .lines()
                .map(|row| row.split('\t').collect::<Vec<_>>())
                .filter(|row| row.last() == Some(&"ok"))
            {
                let mut options = trial::options(chip, &[]);
                (options.entry, options.simd) = (Some(row[1].into()), Some(row[3].parse()?));
                let stats = trial::compile(module, &options)?.map_err(anyhow::Error::msg)?[0].stats;
                let (our_row, their_row) =
                    ([stats.instructions, stats.sends, stats.spills], [row[4], row[5], row[8]]);
                for column in 0..3 {
                    ours[column] += our_row[column];
                    theirs[column] += their_row[column].parse::<u32>()?;
                }
                if args.each {
                    println!(
                        "{}/{name} SIMD{}: {our_row:?}, Mesa {}",
                        chip.name,
                        row[3],
                        their_row.join(", ")
                    );
                }
                times[1] += row[11].parse().unwrap_or(0.0);
                count += 1;
            }
            times[0] += if args.time { our_time(&real.join(name))? } else { 0.0 };
        }
        ensure!(count > 0, "nothing was compared");
        println!(
            "{}: {count} programs; instructions, sends and spills {ours:?}, Mesa {theirs:?}",
            chip.name
        );
        if !args.time {
            continue;
        }
        println!(
            "{}: {:.0} ms, Mesa {:.0} ms: {:.1} times as fast",
            chip.name,
            times[0],
            times[1],
            times[1] / times[0]
        );
        let (mut times, mut count) = ([0.0; 2], 0);
        for (name, _) in
            corpus::modules(&kernels)?.iter().step_by(args.every).filter(|(_, module)| {
                matches!(trial::compile(module, &trial::options(chip, &[])), Ok(Ok(_)))
            })
        {
            let mut ocloc = Command::new("ocloc");
            ocloc
                .args(["compile", "-q", "-spirv_input", "-device", chip.device, "-file"])
                .arg(kernels.join(name));
            if let Ok(time) = child_cpu_time(|| output(ocloc.current_dir(scratch.path())).map(drop))
            {
                times = [
                    times[0] + our_time(&kernels.join(name))?,
                    times[1] + time.as_secs_f64() * 1e3,
                ];
                count += 1;
            }
        }
        println!(
            "{}: {count} kernel modules in {:.0} ms, ocloc {:.0} ms: {:.1} times as fast",
            chip.name,
            times[0],
            times[1],
            times[1] / times[0]
        );
    }
    Ok(())
}
