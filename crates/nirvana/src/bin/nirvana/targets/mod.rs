//! `nirvana targets`.

use nirvana_passes::Target;
use std::path::Path;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Args {
    /// The target to print as TOML, which `opt --target FILE.toml` reads back
    name: Option<String>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let text = match args.name {
        Some(name) => Target::named(&name)?.to_toml(),
        None => Target::built_in().map(|(name, about)| format!("{name:16}{about}\n")).collect(),
    };
    crate::files::write(Path::new("-"), text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
