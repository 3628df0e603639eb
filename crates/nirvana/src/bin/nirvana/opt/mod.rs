//! `nirvana opt`.

mod arguments;
mod batch;
pub mod help;
mod report;

use crate::{files, messages};
use anyhow::{Context, Result, bail, ensure};
use arguments::Arguments;
use nirvana::{Input, Optimizer, Preamble};
use report::Report;
use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::Path;
use std::process::ExitCode;

pub fn run(words: &[OsString]) -> Result<ExitCode> {
    let mut arguments = Arguments::default();
    let parsed = arguments.parse(words);
    if arguments.help {
        return crate::print(help::text());
    }
    if arguments.version {
        // As spirv-opt does.
        messages::say(concat!("nirvana ", env!("CARGO_PKG_VERSION"), "\n"));
        return Ok(ExitCode::SUCCESS);
    }
    parsed?;
    if arguments.options.preamble.is_some() {
        ensure!(arguments.preamble.is_some(), "the preamble's flags need --preamble FILE");
        ensure!(arguments.out_dir.is_none(), "--preamble takes one module, not --out-dir");
        ensure!(arguments.preamble != arguments.output, "--preamble and -o name the same file");
    }
    let input = arguments.input.as_deref().unwrap_or(Path::new("-"));
    let report = Report::default();
    let code = match (&arguments.output, &arguments.out_dir) {
        (Some(output), None) => {
            let waits = arguments.input.is_none() && std::io::stdin().is_terminal();
            ensure!(!waits, "no input; name a file, or - for standard input");
            Worker::new(&arguments, &report).convert(input, output)?;
            ExitCode::SUCCESS
        }
        (None, Some(folder)) => batch::run(&arguments, input, folder, &report)?,
        (Some(_), Some(_)) => bail!("give either -o or --out-dir, not both"),
        (None, None) => bail!("no output; give -o FILE, or --out-dir DIR for a folder"),
    };
    report.print(&arguments);
    Ok(code)
}

/// Optimises files one after another, on one thread.
struct Worker<'a> {
    optimizer: Optimizer,
    arguments: &'a Arguments,
    report: &'a Report,
}

impl<'a> Worker<'a> {
    fn new(arguments: &'a Arguments, report: &'a Report) -> Self {
        let mut optimizer = Optimizer::new(arguments.options.clone());
        report.attach(&mut optimizer, arguments);
        Self { optimizer, arguments, report }
    }

    fn convert(&mut self, from: &Path, to: &Path) -> Result<()> {
        let bytes = files::read(from).or_else(|error| {
            ensure!(!from.is_dir(), "{} is a folder; give --out-dir, not -o", from.display());
            Err(error)
        })?;
        let name = || files::name(from).into_owned();
        let input = Input::from_bytes(&bytes).with_context(name)?;
        self.report.start_module();
        let compiled = self.optimizer.compile(&input).with_context(name)?;
        if let Some(warning) = &compiled.warning {
            messages::warning(format_args!("{}: {warning}", name()));
        }
        if let Some((preamble, path)) =
            compiled.preamble.as_ref().zip(self.arguments.preamble.as_ref())
        {
            files::write(path, &preamble.code.as_bytes())?;
            let Preamble { set, binding, size, .. } = preamble;
            messages::say(&format!("preamble: set {set}, binding {binding}, {size} bytes\n"));
        }
        let output = compiled.code.as_bytes();
        files::write(to, &output)?;
        self.report.finish_module(&mut self.optimizer, bytes.len(), output.len());
        Ok(())
    }
}
