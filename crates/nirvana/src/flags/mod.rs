//! `spirv-opt`'s flag syntax, and the flags that set [`Options`].
//!
//! One table drives parsing, help, completions and the C and JavaScript interfaces.

mod table;
mod values;

pub use table::GROUPS;
pub use values::{number, on, two_numbers};

use crate::{Error, ErrorKind, Options, Step};
use nirvana_passes::Pass;

/// Flags that belong together, under a heading of the help.
pub struct Group<T: 'static> {
    pub title: &'static str,
    pub flags: &'static [Flag<T>],
}

/// A flag that changes settings of type `T`.
pub struct Flag<T> {
    /// With its dashes.
    pub name: &'static str,
    pub takes: Takes,
    pub help: &'static str,
    pub action: Action<T>,
}

/// Whether a flag has a value, and what the help calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    /// After `=`, or as the next argument.
    Value(&'static str),
    /// After `=`, or not at all.
    Optional(&'static str),
}

pub enum Action<T> {
    Set(fn(&mut T, &str) -> Result<(), String>),
    /// Runs these passes.
    Passes(&'static [&'static str]),
    /// Runs these passes, and keeps unused inputs, descriptors and specialization constants.
    PassesKeepingInterface(&'static [&'static str]),
    /// The flag's help says why.
    Refuse,
}

impl<T> Flag<T> {
    pub const fn new(name: &'static str, help: &'static str, action: Action<T>) -> Self {
        Self { name, takes: Takes::Nothing, help, action }
    }

    pub const fn set(
        name: &'static str,
        help: &'static str,
        set: fn(&mut T, &str) -> Result<(), String>,
    ) -> Self {
        Self::new(name, help, Action::Set(set))
    }

    pub const fn taking(mut self, takes: Takes) -> Self {
        self.takes = takes;
        self
    }

    /// The flag as the help shows it, with its value.
    pub fn usage(&self) -> String {
        match self.takes {
            Takes::Nothing => self.name.to_owned(),
            Takes::Value(value) => format!("{} {value}", self.name),
            Takes::Optional(value) => format!("{}[={value}]", self.name),
        }
    }
}

impl<T: AsMut<Options>> Flag<T> {
    /// The flag that an argument names, with or without a value.
    pub fn find<'a>(groups: &'a [Group<T>], argument: &str) -> Option<&'a Self> {
        let name = split(argument).0;
        groups.iter().flat_map(|group| group.flags).find(|flag| flag.name == name)
    }

    /// Applies the flag as `argument` spells it. `next` supplies the next argument, if needed.
    pub fn apply(
        &self,
        settings: &mut T,
        argument: &str,
        next: impl FnOnce() -> Option<String>,
    ) -> Result<(), Error> {
        self.act(settings, split(argument).1, next)
            .map_err(|why| Error::new(ErrorKind::Flag, format!("{}: {why}", self.name)))
    }

    fn act(
        &self,
        settings: &mut T,
        attached: Option<&str>,
        next: impl FnOnce() -> Option<String>,
    ) -> Result<(), String> {
        let value = || match (self.takes, attached) {
            (Takes::Nothing, Some(_)) => Err("this flag takes no value".to_owned()),
            (Takes::Value(what), None) => next().ok_or(format!("a value is missing: {what}")),
            _ => Ok(attached.unwrap_or_default().to_owned()),
        };
        let (names, step): (_, fn(Pass) -> Step) = match self.action {
            Action::Set(set) => return set(settings, &value()?),
            Action::Refuse => return Err(format!("not supported: {}", self.help)),
            Action::Passes(names) => (names, Step::Pass),
            Action::PassesKeepingInterface(names) => (names, Step::PassKeepingInterface),
        };
        // The value of a pass's flag is a tuning number, which nirvana's budgets replace.
        let value = value()?;
        if (attached.is_some() || !value.is_empty())
            && !value.parse::<f64>().is_ok_and(|n| n >= 0.0)
        {
            return Err(format!("`{value}` is not a number of 0 or more"));
        }
        for name in names {
            settings.as_mut().steps.push(step(*Pass::named(name).ok_or("not supported")?));
        }
        Ok(())
    }
}

fn split(argument: &str) -> (&str, Option<&str>) {
    argument.split_once('=').map_or((argument, None), |(name, value)| (name, Some(value)))
}

/// The error for an argument that names no flag. It suggests one of [`GROUPS`] or of `others`.
pub fn unknown(argument: &str, others: impl IntoIterator<Item = &'static str>) -> Error {
    let name = split(argument).0;
    let own = GROUPS.iter().flat_map(|group| group.flags).map(|flag| flag.name);
    let hint = match name {
        "-O0" => "; to change nothing, name no pass".to_owned(),
        "-O1" | "-O2" | "-O3" => "; did you mean -O?".to_owned(),
        "-Oz" => "; did you mean -Os?".to_owned(),
        _ if name == "--output" || name.starts_with("-o") => "; did you mean -o FILE?".to_owned(),
        _ => suggestion(name, own.chain(others)),
    };
    Error::new(ErrorKind::Flag, format!("unknown flag `{argument}`{hint}"))
}

/// A clause that names the candidate nearest to a mistyped name, if any is near.
fn suggestion(typed: &str, candidates: impl Iterator<Item = &'static str>) -> String {
    let scored = candidates.map(|name| (strsim::damerau_levenshtein(typed, name), name));
    let near = scored.filter(|&(distance, name)| {
        distance <= typed.len() / 3 || typed.len() > 5 && name.starts_with(typed)
    });
    near.min().map(|(_, name)| format!("; did you mean {name}?")).unwrap_or_default()
}

impl AsMut<Options> for Options {
    fn as_mut(&mut self) -> &mut Options {
        self
    }
}

impl Options {
    /// The options that these flags of `nirvana opt` or `spirv-opt` stand for.
    ///
    /// ```
    /// let options = nirvana::Options::from_flags(["-Os", "--target-env=vulkan1.3"])?;
    /// assert_eq!(options.steps.len(), 1);
    /// # Ok::<(), nirvana::Error>(())
    /// ```
    pub fn from_flags(flags: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, Error> {
        let mut options = Self::default();
        options.apply_flags(flags)?;
        Ok(options)
    }

    /// Applies more flags. Their passes run after those already named.
    pub fn apply_flags(&mut self, flags: impl IntoIterator<Item: AsRef<str>>) -> Result<(), Error> {
        let mut flags = flags.into_iter();
        while let Some(argument) = flags.next() {
            let argument = argument.as_ref();
            let flag = Flag::find(GROUPS, argument).ok_or_else(|| unknown(argument, []))?;
            flag.apply(self, argument, || Some(flags.next()?.as_ref().to_owned()))?;
        }
        Ok(())
    }
}
