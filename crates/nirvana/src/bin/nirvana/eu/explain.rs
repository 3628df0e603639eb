//! `nirvana eu explain`.

use crate::files;
use anyhow::{Context, Result};
use nirvana_eu::validate::{self, Rule};
use std::path::Path;

pub fn run(code: Option<&str>) -> Result<()> {
    let text = match code {
        Some(code) => {
            let unknown = || format!("there is no rule {code}; `nirvana eu explain` lists them");
            in_full(validate::rule(code).with_context(unknown)?)
        }
        None => validate::rules().map(in_one_line).collect(),
    };
    files::write(Path::new("-"), text.as_bytes())
}

fn generations(rule: &Rule) -> String {
    rule.generations.iter().map(|generation| generation.name()).collect::<Vec<_>>().join(", ")
}

fn in_one_line(rule: &Rule) -> String {
    format!(
        "{:4} {:8} {:18} {}\n",
        rule.code,
        rule.severity.name(),
        generations(rule),
        rule.statement
    )
}

fn in_full(rule: &Rule) -> String {
    let Rule { code, statement, remedy, .. } = rule;
    let (severity, generations) = (rule.severity.name(), generations(rule));
    let scope = if rule.whole_program { "; left out by --each" } else { "" };
    let [legal, illegal] =
        [rule.legal, rule.illegal].map(|example| example.replace('\n', "\n    "));
    format!(
        "{code} ({severity} on Gen {generations}{scope})\n\n{statement}\n\nFix: {remedy}\n\n\
         Legal:\n    {legal}\nIllegal:\n    {illegal}\n"
    )
}
