//! Steps and options, in the words of a file test, and running them with every pass verified.

use nirvana_ir::text::{parse, print};
use nirvana_ir::{Module, Rules, verify_with};
use nirvana_passes::{Context, Goal, Options, Output, Pass, Stats, Target, lower, optimize};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Recipe {
    /// Names of passes, `O` and `Os`, and `spirv` and `text` for a trip through those forms.
    pub steps: Vec<String>,
    pub options: Vec<String>,
    /// Lines of a target description.
    pub target: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// The recipe or the program is itself at fault.
    Setup,
    /// A step returned an error.
    Refused,
    Panicked,
    /// The verifier, or a [`Judge`](crate::Judge), does not accept what a step left.
    Invalid,
    Differs,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub kind: FailureKind,
    /// The pass at fault, or if that is not known, the step that it is part of.
    pub pass: String,
    pub cause: String,
}

impl Failure {
    pub(crate) fn new(kind: FailureKind, pass: &str, cause: impl ToString) -> Self {
        Self { kind, pass: pass.into(), cause: cause.to_string() }
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let verb = match self.kind {
            FailureKind::Setup => "is unusable",
            FailureKind::Refused => "failed",
            FailureKind::Panicked => "panicked",
            FailureKind::Invalid => "left an invalid module",
            FailureKind::Differs => "changed a result",
        };
        write!(f, "{} {verb}: {}", self.pass, self.cause)
    }
}

impl std::error::Error for Failure {}

impl Recipe {
    pub fn has(&self, option: &str) -> bool {
        self.options.iter().any(|word| word == option)
    }

    pub fn rules(&self) -> Rules {
        Rules { relaxed: self.has("relaxed") }
    }

    /// Whether passes may count on loads out of range being harmless.
    pub fn is_robust(&self) -> bool {
        let assume = self.pass_options().unwrap_or_default().target.assume;
        assume.robust_buffer_access || !assume.safe_loads.is_empty()
    }

    pub(crate) fn pass_options(&self) -> Result<Options, Failure> {
        let read = || -> Result<_, Box<dyn std::error::Error>> {
            let mut options = Options::default();
            if !self.target.is_empty() {
                options.target =
                    Target::from_toml(&format!("version = 1\n{}", self.target.join("\n")))?;
            }
            for word in &self.options {
                match word.split_once('=').unwrap_or((word, "")) {
                    ("exact-float", "") => options.exact_float = true,
                    ("preserve-bindings", "") => options.preserve_bindings = true,
                    ("preserve-interface", "") => options.preserve_interface = true,
                    ("preserve-spec-constants", "") => options.preserve_spec_constants = true,
                    ("bound-descriptors", "") => options.target.assume.bound_descriptors = true,
                    ("robust-buffer-access", "") => {
                        options.target.assume.robust_buffer_access = true
                    }
                    ("emit-ir", "") => options.output = Output::Ir,
                    ("size", "") => options.goal = Goal::Size,
                    ("relaxed", "") => {}
                    ("target", name) => options.target = Target::named(name)?,
                    ("lower", feature) => options.target.lower_features(feature)?,
                    _ => return Err(format!("unknown option `{word}`").into()),
                }
            }
            Ok(options)
        };
        read().map_err(|error| Failure::new(FailureKind::Setup, "the recipe", error))
    }

    /// Runs the steps, and shows `watch` the module after each pass, once it is verified.
    /// After a failure the module is as that pass left it.
    pub fn run(
        &self,
        module: &mut Module,
        mut watch: impl FnMut(&'static str, &Module) + Send + 'static,
    ) -> Result<Stats, Failure> {
        let (mut cx, rules) = (Context::new(self.pass_options()?), self.rules());
        cx.stats = Some(Stats::default());
        cx.observer = Some(Box::new(move |pass, module| match verify_with(module, rules) {
            Ok(()) => watch(pass, module),
            // No later pass may see it, and an observer has no other way to stop them.
            Err(error) => resume_unwind(Box::new(Failure::new(FailureKind::Invalid, pass, error))),
        }));
        for step in &self.steps {
            catch_unwind(AssertUnwindSafe(|| run_step(step, module, &mut cx))).unwrap_or_else(
                |thrown| {
                    let text = thrown.downcast_ref::<String>().map(String::as_str);
                    let text = text.or(thrown.downcast_ref::<&str>().copied()).unwrap_or_default();
                    let panic = Failure::new(FailureKind::Panicked, step, text);
                    Err(thrown.downcast().map_or(panic, |failure| *failure))
                },
            )?;
        }
        Ok(cx.stats.unwrap_or_default())
    }

    /// The lines of a file test that say the same.
    pub fn directives(&self) -> String {
        let options =
            (!self.options.is_empty()).then(|| format!("; options: {}\n", self.options.join(", ")));
        let target = self.target.iter().map(|line| format!("; target: {line}\n"));
        [format!("; run: {}\n", self.steps.join(", "))]
            .into_iter()
            .chain(options)
            .chain(target)
            .collect()
    }
}

fn run_step(step: &str, module: &mut Module, cx: &mut Context) -> Result<(), Failure> {
    let refused = |error: &dyn std::error::Error| Failure::new(FailureKind::Refused, step, error);
    let (form, copy) = match step {
        "O" | "Os" => {
            cx.options.goal = if step == "O" { Goal::Speed } else { Goal::Size };
            return optimize(module, cx).map_err(|error| refused(&error));
        }
        "spirv" => {
            lower::for_spirv(module, cx).map_err(|error| refused(&error))?;
            let words = nirvana_spirv::write(module).map_err(|error| refused(&error))?;
            ("spirv", nirvana_spirv::read(&words).map_err(|error| refused(&error))?)
        }
        "text" => ("text", parse(&print(module)).map_err(|error| refused(&error))?),
        _ => {
            let unknown =
                || Failure::new(FailureKind::Setup, "the recipe", format!("unknown pass `{step}`"));
            let pass = Pass::named(step).ok_or_else(unknown)?;
            return cx.run(pass, module).map(drop).map_err(|error| refused(&error));
        }
    };
    *module = copy;
    cx.observer.iter_mut().for_each(|observer| observer(form, module));
    Ok(())
}
