//! Shell completions and the manual page, from the same definitions as the parsers.

use crate::opt;
use clap::{Arg, ArgAction, CommandFactory, ValueHint};
use nirvana::flags::Takes;

/// The whole command, with the flags of `opt` that clap can describe.
fn described() -> clap::Command {
    let flags = opt::help::sections().flat_map(|section| section.rows);
    let arguments = flags.filter(|row| !row.refused && row.name != "--help").filter_map(|row| {
        let argument = Arg::new(row.name).help(row.help);
        let argument = match (row.name.strip_prefix("--"), row.name.as_bytes()) {
            (Some(long), _) => argument.long(long),
            (_, &[_, letter]) if letter != b'h' => argument.short(char::from(letter)),
            _ => return None,
        };
        Some(match row.takes {
            Takes::Value(value) => argument.value_name(value).value_hint(ValueHint::AnyPath),
            _ => argument.action(ArgAction::SetTrue),
        })
    });
    let input = Arg::new("input").value_hint(ValueHint::AnyPath);
    crate::Command::command().mut_subcommand("opt", |opt| opt.args(arguments).arg(input))
}

pub fn completions(shell: clap_complete::Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut described(), "nirvana", &mut script);
    script
}

pub fn page() -> std::io::Result<Vec<u8>> {
    let mut command = crate::Command::command().disable_help_subcommand(true);
    command.build();
    let mut page = Vec::new();
    let summary = clap_mangen::Man::new(command.clone());
    summary.render_title(&mut page)?;
    summary.render_name_section(&mut page)?;
    summary.render_synopsis_section(&mut page)?;
    let mut roff = clap_mangen::roff::Roff::new();
    let mut pending: Vec<_> = command.get_subcommands().cloned().collect();
    pending.reverse();
    while let Some(mut command) = pending.pop() {
        let name = command.get_bin_name().unwrap_or_default().to_owned();
        let help = match command.get_name() {
            "opt" => opt::help::text(),
            _ => command.render_long_help().to_string(),
        };
        roff.control("SH", [name.to_uppercase().as_str()]).control("nf", []);
        for line in help.lines() {
            roff.text([clap_mangen::roff::roman(line)]);
        }
        roff.control("fi", []);
        let inner: Vec<_> = command.get_subcommands().cloned().collect();
        pending.extend(inner.into_iter().rev());
    }
    roff.to_writer(&mut page)?;
    Ok(page)
}
