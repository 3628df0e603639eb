//! `nirvana opt --help`.

use super::arguments;
use nirvana::flags::{self, Action, Group, Takes};
use nirvana::passes::Pass;

const INTRODUCTION: &str = "\
Optimise SPIR-V, with the flags of spirv-opt

Usage: nirvana opt [FLAGS] [IN] -o OUT
       nirvana opt [FLAGS] DIR --out-dir OUT [-j N]

IN is SPIR-V or IR text. Without it, or with -, standard input is read.
Passes run in the order given. Named spirv-opt, the program acts as nirvana opt.

Examples:
  nirvana opt -O shader.spv -o out.spv
  nirvana opt -Os --strip-debug shaders/ --out-dir build/shaders
  nirvana opt --spec 0=true --spec 3=16 shader.spv -o variant.spv
  nirvana opt --passes inline,ssa --emit ir shader.spv -o -
";

pub struct Section {
    title: &'static str,
    pub rows: Vec<Row>,
}

/// What the help says of a flag, whichever settings it changes.
pub struct Row {
    pub name: &'static str,
    pub takes: Takes,
    pub help: &'static str,
    pub refused: bool,
    usage: String,
}

impl Section {
    fn of<T>(group: &Group<T>) -> Self {
        let rows = group.flags.iter().map(|flag| Row {
            name: flag.name,
            takes: flag.takes,
            help: flag.help,
            refused: matches!(flag.action, Action::Refuse),
            usage: flag.usage(),
        });
        Self { title: group.title, rows: rows.collect() }
    }
}

pub fn sections() -> impl Iterator<Item = Section> {
    arguments::GROUPS.iter().map(Section::of).chain(flags::GROUPS.iter().map(Section::of))
}

pub fn text() -> String {
    let mut text = INTRODUCTION.to_owned();
    for section in sections() {
        text += &format!("\n{}:\n", section.title);
        text.extend(section.rows.iter().map(|row| line(&row.usage, row.help)));
    }
    text += "\nNames for --passes:\n";
    text.extend(Pass::all().map(|pass| line(pass.name, pass.summary)));
    text
}

fn line(term: &str, help: &str) -> String {
    const WIDTH: usize = 34;
    if term.len() > WIDTH {
        return format!("  {term}\n  {:WIDTH$}  {help}\n", "");
    }
    format!("  {term:WIDTH$}  {help}\n")
}
