//! Lowered modules are valid, lack what their target lacks, and compute what they did.

use super::corpus::{OPTIONAL_TYPES, Shader, check_each, declares, instructions, save, write};
use crate::process::shared;
use anyhow::{Result, ensure};
use nirvana_ir::spv::{capability, op};
use nirvana_ir::verify;
use nirvana_passes::{Options, Output, Target, lower};
use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

fn removing(features: &str, exact_float: bool) -> Result<Options> {
    let mut options = Options { exact_float, ..Options::default() };
    options.target.lower_features(features)?;
    Ok(options)
}

pub fn removal(shaders: &[Shader]) -> Result<()> {
    let (scratch, mut refusals) = (tempfile::tempdir()?, BTreeMap::<String, usize>::new());
    let valid = check_each(shaders, |shader| {
        let is_exact = !declares(&shader.words, capability::Float16);
        let folder = scratch.path().join(if is_exact { "exact" } else { "close" });
        let mut first = None;
        let storage_stays = "int64,int16-arithmetic,int8-arithmetic,float16-arithmetic";
        for (kind, features) in [("all", "int64,int16,int8,float16"), ("arithmetic", storage_stays)]
        {
            let module = match shader.lowered(&removing(features, is_exact)?)? {
                Ok(module) => module,
                Err(refusal) => {
                    *refusals.entry(refusal.message).or_default() += 1;
                    return Ok(());
                }
            };
            verify(&module)?;
            let words = write(module)?;
            ensure!(
                !OPTIONAL_TYPES.iter().any(|&cap| declares(&words, cap)),
                "a capability is left"
            );
            let is_removed = |inst: &[u32]| match inst[0] & 0xffff {
                op::TypeInt => inst[2] != 32,
                op::TypeFloat => inst[2] < 32,
                _ => false,
            };
            ensure!(kind != "all" || !instructions(&words).any(is_removed), "a type is left");
            let name = Path::new(kind).join(&shader.name);
            shader.validate(&words, &folder.join("after").join(&name))?;
            // Where no narrow type is stored, both ways give the same module.
            if first.replace(words.clone()).is_none_or(|first| first != words) {
                save(&shader.words, &folder.join("before").join(&name))?;
            }
        }
        Ok(())
    });
    let lowered = shaders.len() - refusals.values().sum::<usize>();
    println!("{lowered} of {} modules were lowered", shaders.len());
    refusals.iter().for_each(|(cause, count)| println!("{count:5} {cause}"));
    let compare = |(kind, folder, flags): (&str, &str, &[&str])| {
        print!("{kind}, {folder}: ");
        same_results(&scratch.path().join(folder), kind, flags)
    };
    let pairs =
        ["all", "arithmetic"].map(|kind| [(kind, "exact", &["--exact"][..]), (kind, "close", &[])]);
    let verdicts: Vec<Result<()>> = pairs.into_iter().flatten().map(compare).collect();
    ensure!(10 * lowered >= 9 * shaders.len(), "fewer than 90% were lowered");
    verdicts.into_iter().chain([valid]).collect()
}

/// At least a third must run and agree, so that the check cannot pass by running none.
fn same_results(folder: &Path, kind: &str, flags: &[&str]) -> Result<()> {
    if !folder.join("before").join(kind).exists() {
        println!("none");
        return Ok(());
    }
    let mut command = Command::new(shared("tools/shader-diff"));
    command
        .args(flags)
        .arg("--dirs")
        .args(["before", "after"].map(|side| folder.join(side).join(kind)));
    let ended = command.output()?;
    let verdicts = String::from_utf8_lossy(&ended.stdout);
    println!("{}", verdicts.lines().last().unwrap_or_default());
    verdicts.lines().filter(|line| line.starts_with("differ")).for_each(|line| println!("{line}"));
    ensure!(ended.status.success(), "shader-diff: {}", String::from_utf8_lossy(&ended.stderr));
    let same = verdicts.lines().filter(|line| line.starts_with("same")).count();
    ensure!(kind != "all" || 3 * same >= verdicts.lines().count(), "only {same} are the same");
    Ok(())
}

/// Each target on each module, both as SPIR-V and as a back end would take it.
pub fn targets(shaders: &[Shader]) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    check_each(shaders, |shader| {
        for name in ["mali", "skl", "tgl"] {
            let options = Options { target: Target::named(name)?, ..Options::default() };
            let module = shader.lowered(&options)??;
            shader.validate(&write(module)?, &scratch.path().join(format!("{name}.spv")))?;
            let mut module = shader.lowered(&Options { output: Output::Ir, ..options })??;
            verify(&module)?;
            let size_of =
                if shader.is_kernel() { lower::Size::opencl } else { lower::Size::natural };
            // Arrays of unknown length are refused, which is no failure.
            if lower::explicit_layout(&mut module, nirvana_ir::Modes::all(), &size_of).is_ok() {
                verify(&module)?;
            }
        }
        Ok(())
    })?;
    println!("{} modules are valid for each target", shaders.len());
    Ok(())
}
