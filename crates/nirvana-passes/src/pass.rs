//! What a pass is, and what it is given.

use crate::Target;
use nirvana_ir::analysis::Keeps;
use nirvana_ir::{Module, Value};
use std::collections::BTreeMap;

/// Why a module cannot be changed as asked.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// The instruction or variable at fault, or `Value::NONE`.
    pub value: Value,
    pub message: String,
}

impl Error {
    pub fn at(value: Value, message: impl Into<String>) -> Self {
        Self { value, message: message.into() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    /// `-O`: few instructions, and no calls.
    #[default]
    Speed,
    /// `-Os`: few bytes.
    Size,
}

/// What the module will be written as. Passes form only operations that it can express.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Output {
    #[default]
    SpirV,
    /// IR text, or the input of a back end.
    Ir,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub goal: Goal,
    pub output: Output,
    pub target: Target,
    /// Keeps every float result bit for bit.
    pub exact_float: bool,
    pub preserve_bindings: bool,
    pub preserve_interface: bool,
    pub preserve_spec_constants: bool,
}

/// How often each pass made progress and each rule fired, by name.
#[derive(Clone, Debug, Default)]
pub struct Stats(pub BTreeMap<&'static str, u64>);

/// Is shown the module after each pass, with the pass's name.
pub type Observer = Box<dyn FnMut(&'static str, &Module) + Send>;

#[derive(Default)]
pub struct Context {
    pub options: Options,
    /// Counts are kept only if this is set.
    pub stats: Option<Stats>,
    pub observer: Option<Observer>,
}

impl Context {
    pub fn new(options: Options) -> Self {
        Self { options, stats: None, observer: None }
    }

    #[inline]
    pub fn count(&mut self, name: &'static str) {
        if let Some(stats) = &mut self.stats {
            *stats.0.entry(name).or_default() += 1;
        }
    }

    /// Runs a pass, and returns whether it changed anything.
    pub fn run(&mut self, pass: &Pass, module: &mut Module) -> Result<bool, Error> {
        // A pass that fails may leave the module half changed, which no observer is shown.
        let changed = module.run_keeping(pass.keeps, |module| (pass.run)(module, self))?;
        self.report(pass, module, changed);
        Ok(changed)
    }

    /// Runs a pass through a function that takes or gives more than the named pass does. Aliases
    /// may be left among the operands.
    pub(crate) fn run_as<T>(
        &mut self,
        pass: &Pass,
        module: &mut Module,
        run: impl FnOnce(&mut Module, &mut Self) -> T,
        changed: impl FnOnce(&T) -> bool,
    ) -> T {
        let outcome = module.run_leaving_aliases(pass.keeps, |module| run(module, self));
        self.report(pass, module, changed(&outcome));
        outcome
    }

    fn report(&mut self, pass: &Pass, module: &Module, changed: bool) {
        if changed {
            self.count(pass.name);
        }
        if let Some(observer) = &mut self.observer {
            observer(pass.name, &module.resolved());
        }
    }
}

/// A pass takes a valid module and leaves one.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    pub keeps: Keeps,
    pub run: fn(&mut Module, &mut Context) -> Result<bool, Error>,
}

impl Pass {
    pub fn all() -> impl Iterator<Item = &'static Pass> {
        [crate::opt::PASSES, crate::lower::PASSES, crate::edit::PASSES].into_iter().flatten()
    }

    pub fn named(name: &str) -> Option<&'static Pass> {
        Self::all().find(|pass| pass.name == name)
    }
}
