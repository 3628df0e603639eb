//! The arguments of `nirvana opt`: the command's own flags, and the library's.

use crate::{files, messages};
use anyhow::{Context, Result, bail, ensure};
use nirvana::Options;
use nirvana::flags::{self, Flag, Group, Takes, number, on, two_numbers};
use nirvana::passes::Output;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Arguments {
    pub options: Options,
    pub input: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub out_dir: Option<PathBuf>,
    pub preamble: Option<PathBuf>,
    pub jobs: Option<NonZeroUsize>,
    pub quiet: bool,
    pub stats: bool,
    pub print_all: bool,
    pub time_report: bool,
    pub help: bool,
    pub version: bool,
    in_flag_file: bool,
}

impl AsMut<Options> for Arguments {
    fn as_mut(&mut self) -> &mut Options {
        &mut self.options
    }
}

fn once(setting: &mut Option<PathBuf>, path: impl Into<PathBuf>) -> Result<(), String> {
    setting.replace(path.into()).map_or(Ok(()), |_| Err("given twice".to_owned()))
}

type Own = Flag<Arguments>;

#[rustfmt::skip]
pub static GROUPS: &[Group<Arguments>] = &[
    Group { title: "Files", flags: &[
        Own::set("-o", "Write this file, or standard output for -", |a, path| once(&mut a.output, path))
            .taking(Takes::Value("FILE")),
        Own::set("--out-dir", "Write every .spv under the input to this folder", |a, path| once(&mut a.out_dir, path))
            .taking(Takes::Value("DIR")),
        Own::set("-j", "Work on N files at once (default: one for each core)", Arguments::set_jobs)
            .taking(Takes::Value("N")),
        Own::set("--emit", "Write spirv (the default) or ir text", Arguments::set_format)
            .taking(Takes::Value("FORMAT")),
        Own::set("-Oconfig", "Splice in the flags of a file; # starts a comment", Arguments::splice)
            .taking(Takes::Value("FILE")),
    ] },
    Group { title: "Preambles", flags: &[
        Own::set("--preamble", "Move uniform work to a shader that runs once a draw", Arguments::set_preamble)
            .taking(Takes::Value("FILE")),
        Own::set("--preamble-budget", "The most that its block may take (default: 256)", |a, bytes| {
            number(bytes).map(|bytes| a.options.preamble.get_or_insert_default().budget = Some(bytes))
        }).taking(Takes::Value("BYTES")),
        Own::set("--preamble-binding", "Where its block is bound (default: a free place)", |a, pair| {
            two_numbers(pair).map(|pair| a.options.preamble.get_or_insert_default().binding = Some(pair))
        }).taking(Takes::Value("SET:BINDING")),
    ] },
    Group { title: "Reports", flags: &[
        Own::set("--stats", "Count what each pass and rule did", |a, _| on(&mut a.stats)),
        Own::set("--print-all", "Print the IR after each pass", |a, _| on(&mut a.print_all)),
        Own::set("--time-report", "Print the time that each pass took", |a, _| on(&mut a.time_report)),
        Own::set("--quiet", "Show no progress or summary for a folder", |a, _| on(&mut a.quiet)),
        Own::set("-h", "Print this help", |a, _| on(&mut a.help)),
        Own::set("--help", "Print this help", |a, _| on(&mut a.help)),
        Own::set("--version", "Print the version", |a, _| on(&mut a.version)),
    ] },
];

impl Arguments {
    pub fn parse(&mut self, arguments: &[OsString]) -> Result<()> {
        let mut arguments = arguments.iter();
        while let Some(argument) = arguments.next() {
            match &*argument.to_string_lossy() {
                "--" => arguments.by_ref().try_for_each(|path| self.set_input(path))?,
                // These paths need not be Unicode, which the values in the table are.
                flag @ ("-o" | "--out-dir") if arguments.len() > 0 => {
                    let setting = if flag == "-o" { &mut self.output } else { &mut self.out_dir };
                    let path = arguments.next().cloned().unwrap_or_default();
                    ensure!(once(setting, path).is_ok(), "{flag}: given twice");
                }
                flag if flag.len() > 1 && flag.starts_with('-') => {
                    self.apply(flag, || Some(arguments.next()?.to_string_lossy().into_owned()))?;
                }
                _ => self.set_input(argument)?,
            }
        }
        Ok(())
    }

    fn apply(&mut self, argument: &str, next: impl FnOnce() -> Option<String>) -> Result<()> {
        if let Some(flag) = Flag::find(flags::GROUPS, argument) {
            return Ok(flag.apply(&mut self.options, argument, next)?);
        }
        if let Some(flag) = Flag::find(GROUPS, argument).filter(|_| !argument.starts_with("-o=")) {
            return Ok(flag.apply(self, argument, next)?);
        }
        if let Some(jobs) = argument.strip_prefix("-j").and_then(|jobs| jobs.parse().ok()) {
            self.jobs = Some(jobs);
            return Ok(());
        }
        let own = GROUPS.iter().flat_map(|group| group.flags).map(|flag| flag.name);
        Err(flags::unknown(argument, own).into())
    }

    fn set_input(&mut self, path: &OsString) -> Result<()> {
        let Some(first) = self.input.replace(path.into()) else { return Ok(()) };
        bail!(
            "two inputs, {} and {}; for many files, name their folder and --out-dir",
            first.display(),
            path.display()
        )
    }

    fn set_preamble(&mut self, path: &str) -> Result<(), String> {
        self.options.preamble.get_or_insert_default();
        once(&mut self.preamble, path)
    }

    fn set_jobs(&mut self, count: &str) -> Result<(), String> {
        self.jobs = Some(count.parse().map_err(|_| format!("`{count}` is not a number above 0"))?);
        Ok(())
    }

    fn set_format(&mut self, format: &str) -> Result<(), String> {
        self.options.output = match format {
            "spirv" | "spv" => Output::SpirV,
            "ir" => Output::Ir,
            _ => return Err(format!("unknown format `{format}`; use spirv or ir")),
        };
        Ok(())
    }

    fn splice(&mut self, path: &str) -> Result<(), String> {
        if std::mem::replace(&mut self.in_flag_file, true) {
            return Err("a flag file cannot name another".to_owned());
        }
        let outcome = read_flag_file(Path::new(path))
            .and_then(|flags| self.parse(&flags).with_context(|| path.to_owned()));
        self.in_flag_file = false;
        outcome.map_err(|error| format!("{error:#}"))
    }
}

/// The words of a flag file. Quotes keep a value with spaces in one piece.
fn read_flag_file(path: &Path) -> Result<Vec<OsString>> {
    let bytes = files::read(path)?;
    let text =
        nirvana::decode_text(&bytes).with_context(|| format!("{} is not text", path.display()))?;
    let mut words = Vec::new();
    for (number, line) in text.lines().enumerate() {
        let (mut word, mut quote) = (None::<String>, None);
        for c in line.chars() {
            match (c, quote) {
                ('#', None) if word.is_none() => break,
                ('"' | '\'', None) => (quote, _) = (Some(c), word.get_or_insert_default()),
                _ if quote == Some(c) => quote = None,
                (_, None) if c.is_whitespace() => words.extend(word.take().map(OsString::from)),
                _ => word.get_or_insert_default().push(c),
            }
        }
        ensure!(quote.is_none(), "{}: line {}: a quote is not closed", path.display(), number + 1);
        words.extend(word.map(OsString::from));
    }
    if words.is_empty() {
        // `spirv-opt` accepts it, but a build that optimises nothing is seldom what was meant.
        messages::warning(format_args!("{} holds no flags", path.display()));
    }
    Ok(words)
}
