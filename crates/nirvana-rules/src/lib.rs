//! The language of nirvana's algebraic rules. `docs/rules.md` is the reference.
//!
//! [`parse`] turns text into checked [`Rule`]s. [`compile`] writes them as the [`table`]s that the
//! matcher in `nirvana-passes` runs; the prover reads the same rules.

mod check;
mod compile;
mod rule;
mod syntax;
pub mod table;
mod types;

pub use compile::compile;
pub use rule::{Fact, Id, Kind, Needs, Node, Rule, Term, is_lanewise};

use std::path::Path;

/// The rules in a text. An error names the file, line and column, and shows the line.
pub fn parse(file: &str, text: &str) -> Result<Vec<Rule>, String> {
    let describe = |mistake: syntax::Mistake| {
        let (line, column) = syntax::position(text, mistake.at);
        let shown = text.lines().nth(line - 1).unwrap_or_default();
        format!("{file}:{line}:{column}: {}\n{shown}\n{:>column$}", mistake.message, "^")
    };
    let written = syntax::parse(text).map_err(describe)?;
    let place = |at| format!("{file}:{}", syntax::position(text, at).0);
    written.iter().map(|rule| check::check(rule, place(rule.at)).map_err(describe)).collect()
}

/// The rules of every `.rules` file in a folder.
pub fn load(folder: &Path) -> Result<Vec<Rule>, String> {
    let unreadable = |error| format!("{}: {error}", folder.display());
    let entries = folder.read_dir().map_err(unreadable)?.map(|entry| Ok(entry?.path()));
    let mut files = entries.collect::<Result<Vec<_>, _>>().map_err(unreadable)?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "rules"));
    files.sort();
    let mut rules = Vec::new();
    for file in files {
        let text = std::fs::read_to_string(&file).map_err(unreadable)?;
        rules.extend(parse(&file.display().to_string(), &text)?);
    }
    let mut places = std::collections::HashMap::new();
    for Rule { name, place, .. } in &rules {
        if let Some(first) = places.insert(name, place) {
            return Err(format!("{place}: the name `{name}` is taken by the rule at {first}"));
        }
    }
    Ok(rules)
}
