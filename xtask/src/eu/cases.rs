//! The recorded instructions, through the command.

use super::nirvana;
use crate::process::{self, files_under, output, shared};
use anyhow::{Context, Result, anyhow, ensure};
use nirvana_eu::{Generation, text};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

pub fn vectors() -> Result<()> {
    let (binary, scratch) = (process::nirvana()?, tempfile::tempdir()?);
    let listing = scratch.path().join("listing.asm");
    for generation in [Generation::Gen8, Generation::Gen9, Generation::Gen11] {
        let (mut count, mut broken) = (0, Vec::new());
        for file in files_under(&shared(&format!("intel/vectors/gen{generation}")), "expected")? {
            output(
                nirvana(&binary, "dis", generation).arg("--hex").arg(&file).arg("-o").arg(&listing),
            )?;
            let code = output(nirvana(&binary, "asm", generation).arg(&listing))?;
            ensure!(
                code == text::hex::parse(&fs::read_to_string(&file)?)?,
                "{} changed",
                file.display()
            );
            count += code.len() / 16;
            broken.extend(findings(&binary, generation, &file, true)?.0);
        }
        println!(
            "Gen{generation}: {count} instructions keep their bytes; rules broken: {broken:?}"
        );
        let expected: &[&str] = if generation == Generation::Gen8 { &["M2"] } else { &[] };
        ensure!(broken == expected, "only one `mov` of Gen8 is illegal");
    }
    Ok(())
}

/// The codes that `check --each` reports, and whether it succeeds.
fn findings(
    binary: &Path,
    generation: Generation,
    file: &Path,
    hex: bool,
) -> Result<(Vec<String>, bool)> {
    let mut check = nirvana(binary, "check", generation);
    let ended = check.args(["--each", "--json"]).args(hex.then_some("--hex")).arg(file).output()?;
    let report: serde_json::Value = serde_json::from_slice(&ended.stdout)
        .with_context(|| String::from_utf8_lossy(&ended.stderr).into_owned())?;
    let findings = report["findings"].as_array().context("no list of findings")?;
    Ok((
        findings.iter().filter_map(|f| Some(f["code"].as_str()?.to_owned())).collect(),
        ended.status.success(),
    ))
}

pub fn rules() -> Result<()> {
    let (binary, scratch) = (process::nirvana()?, tempfile::tempdir()?);
    let file = scratch.path().join("case");
    let table = fs::read_to_string(shared("intel/validator-cases.tsv"))?;
    let (mut rows, mut wrong) = (0, 0);
    for row in table.lines().skip(1) {
        let [generation, _, source, hex, _, broken, edit] = row.split('\t').collect::<Vec<_>>()[..]
        else {
            anyhow::bail!("not seven columns: {row}");
        };
        let generation: Generation = generation.parse().map_err(|why| anyhow!("{row}: {why}"))?;
        let expected: BTreeSet<_> = broken.split(',').filter(|&code| code != "-").collect();
        let only_warnings = expected.iter().all(|&code| matches!(code, "U7" | "U8"));
        // The text is the same instruction unless its bits were edited afterwards.
        for (input, is_hex) in
            [(hex, true), (source, false)].into_iter().take(if edit == "-" { 2 } else { 1 })
        {
            fs::write(&file, input)?;
            let (codes, succeeded) =
                findings(&binary, generation, &file, is_hex).context(row.to_owned())?;
            if codes.iter().map(String::as_str).collect::<BTreeSet<_>>() != expected
                || succeeded != only_warnings
            {
                println!(
                    "Gen{generation} {source} ({edit}, hex: {is_hex}): {codes:?}, not {expected:?}"
                );
                wrong += 1;
            }
        }
        rows += 1;
    }
    println!("{rows} cases, as bytes and as text: {wrong} wrong");
    ensure!(rows > 0 && wrong == 0, "the validator disagrees with the cases");
    Ok(())
}
