//! `nirvana eu check`.

use super::input::{self, Input};
use crate::files;
use anyhow::{Context, Result};
use nirvana_eu::validate::{self, Finding, Scope, Severity};
use nirvana_eu::{Generation, Slot, text};
use serde_json::json;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Args {
    /// Assembly text, raw code or zebin files, or - for standard input
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    reading: input::Options,
    /// Judge each instruction alone: leave out control flow, the end of the thread and SWSB
    #[arg(long)]
    each: bool,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

/// A finding, and where it is.
struct Located {
    finding: Finding,
    generation: Generation,
    file: String,
    kernel: Option<String>,
    line: Option<usize>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let mut found = Vec::new();
    for path in &args.inputs {
        check(&Input::read(path)?, args, &mut found)?;
    }
    let errors =
        found.iter().filter(|found| found.finding.rule.severity == Severity::Error).count();
    let warnings = found.len() - errors;
    let mut out = String::new();
    if args.json {
        let findings: Vec<_> = found.iter().map(Located::json).collect();
        writeln!(
            out,
            "{:#}",
            json!({ "errors": errors, "warnings": warnings, "findings": findings })
        )?;
    } else if !found.is_empty() {
        found.iter().try_for_each(|found| writeln!(out, "{found}"))?;
        let plural = |count| if count == 1 { "" } else { "s" };
        writeln!(out, "{errors} error{}, {warnings} warning{}", plural(errors), plural(warnings))?;
    }
    files::write(Path::new("-"), out.as_bytes())?;
    Ok(if errors == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn check(input: &Input, args: &Args, found: &mut Vec<Located>) -> Result<()> {
    let scope = if args.each { Scope::Each } else { Scope::Program };
    let mut add = |generation, kernel: Option<&str>, lines: &[usize], findings: Vec<Finding>| {
        found.extend(findings.into_iter().map(|finding| {
            let (file, kernel) = (input.name.clone(), kernel.map(str::to_owned));
            Located { line: lines.get(finding.index).copied(), finding, generation, file, kernel }
        }));
    };
    if input.is_text() && !args.reading.hex {
        let generation = args.reading.generation().with_context(|| input.name.clone())?;
        let source = input.text()?;
        let mut assembly = input.parse(generation, &source)?;
        assembly.program.label_targets();
        add(
            generation,
            None,
            &assembly.lines(),
            validate::check(generation, &assembly.program, scope),
        );
        return Ok(());
    }
    for code in input.code(&args.reading)? {
        let findings = validate::check_code(code.generation, &code.bytes, scope);
        add(code.generation, code.kernel, &[], findings.with_context(|| input.place(code.kernel))?);
    }
    Ok(())
}

impl Located {
    fn instruction(&self) -> Option<String> {
        Some(text::print_instruction(self.generation, self.finding.instruction.as_ref()?))
    }

    fn operand(&self) -> Option<&'static str> {
        (self.finding.slot != Slot::Whole).then(|| self.finding.slot.name())
    }

    fn json(&self) -> serde_json::Value {
        let Finding { rule, offset, detail, .. } = &self.finding;
        json!({
            "file": self.file,
            "kernel": self.kernel,
            "line": self.line,
            "offset": offset,
            "code": rule.code,
            "severity": rule.severity.name(),
            "instruction": self.instruction(),
            "operand": self.operand(),
            "message": rule.statement,
            "detail": detail,
            "fix": rule.remedy,
        })
    }
}

impl std::fmt::Display for Located {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Finding { rule, offset, detail, .. } = &self.finding;
        f.write_str(&self.file)?;
        self.kernel.iter().try_for_each(|kernel| write!(f, "({})", kernel.escape_debug()))?;
        self.line.iter().try_for_each(|line| write!(f, ":{line}"))?;
        write!(f, ": {}[{}] at offset {offset:#x}", rule.severity.name(), rule.code)?;
        self.operand().iter().try_for_each(|operand| write!(f, ", {operand}"))?;
        writeln!(f, ": {}", rule.statement)?;
        self.instruction().iter().try_for_each(|instruction| writeln!(f, "    {instruction}"))?;
        detail.iter().try_for_each(|detail| writeln!(f, "    here: {detail}"))?;
        write!(f, "    fix: {}", rule.remedy)
    }
}
