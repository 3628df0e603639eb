//! One program put through one recipe, and the search for the pass at fault.

use crate::{Behaviour, Failure, FailureKind, Features, Recipe, generate, shrink};
use nirvana_ir::text::print;
use nirvana_ir::{Module, verify};
use nirvana_passes::{Pass, Stats, Target, opt};
use std::sync::mpsc;

/// A further check of a module, such as a validator's.
pub type Judge<'a> = &'a dyn Fn(&Module) -> Result<(), String>;

#[derive(Clone, Debug)]
pub struct Trial {
    pub module: Module,
    pub recipe: Recipe,
}

/// Returns whether types are removed, which they cannot be from a kernel.
fn random_target(rng: &mut fastrand::Rng, recipe: &mut Recipe) -> bool {
    let name = rng.choice(Target::built_in().collect::<Vec<_>>()).unwrap_or_default().0;
    recipe.options.push(format!("target={name}"));
    let lowered = ["int64", "int16", "int8", "float16"].into_iter().filter(|_| rng.u32(..8) == 0);
    recipe.options.extend(lowered.map(|feature| format!("lower={feature}")));
    recipe.options.extend(rng.bool().then(|| "emit-ir".into()));
    recipe
        .steps
        .extend(["O", "lower-for-target", "O"][rng.usize(..2)..].iter().map(|&step| step.into()));
    recipe.pass_options().is_ok_and(|options| !options.target.remove.is_empty())
}

impl Trial {
    /// Most trials optimise as the command does. Some lower for a target, and some run passes in
    /// an order of their own.
    pub fn new(seed: u64, mut features: Features) -> Self {
        let (mut rng, mut recipe) = (fastrand::Rng::with_seed(!seed), Recipe::default());
        recipe
            .steps
            .extend(["spirv", "spirv", "text"].get(rng.usize(..6)).map(|&form| form.into()));
        let mut is_exact = rng.u32(..3) == 0;
        match rng.u32(..10) {
            0..5 => recipe.steps.push("O".into()),
            5 => recipe.steps.push("Os".into()),
            6 => {
                if random_target(&mut rng, &mut recipe) {
                    // Types are not removed from kernels, nor from behind a selected pointer.
                    features -= Features::KERNEL | Features::POINTERS;
                }
                is_exact = false;
            }
            _ => {
                let start = ["inline", "ssa"].into_iter().filter(|_| rng.u32(..4) != 0);
                recipe.steps.extend(start.map(String::from));
                let passes =
                    (0..rng.u32(2..12)).map(|_| opt::PASSES[rng.usize(..opt::PASSES.len())].name);
                recipe.steps.extend(passes.map(String::from));
            }
        }
        if !recipe.has("emit-ir") {
            recipe.steps.push("spirv".into());
        }
        features.set(Features::ROUNDING, is_exact && features.contains(Features::ROUNDING));
        recipe.options.extend(is_exact.then(|| "exact-float".into()));
        let assumptions = ["robust-buffer-access", "bound-descriptors"];
        recipe.options.extend(assumptions.get(rng.usize(..5)).map(|&word| word.into()));
        Self { module: generate(seed, features), recipe }
    }

    fn behaviour(&self) -> Result<Behaviour, Failure> {
        let unusable = |cause: String| Failure::new(FailureKind::Setup, "the program", cause);
        verify(&self.module).map_err(|error| unusable(error.to_string()))?;
        let behaviour = Behaviour::of(&self.module).map_err(|error| unusable(error.to_string()))?;
        if behaviour.is_defined() {
            Ok(behaviour)
        } else {
            Err(unusable("a result is poison".into()))
        }
    }

    /// Runs the recipe, and compares the results before and after. The judge sees the module first
    /// and last.
    pub fn run(&self, judge: Judge) -> Result<Stats, Failure> {
        self.examine(judge).map_err(|(failure, _)| failure)
    }

    /// A failure comes with the module that the pass at fault was given, if that is known.
    fn examine(&self, judge: Judge) -> Result<Stats, (Failure, Option<Box<Module>>)> {
        let behaviour = self.behaviour().map_err(|failure| (failure, None))?;
        let is_robust = self.recipe.is_robust();
        let check = |pass: &str, module: &Module| {
            behaviour
                .check(module, is_robust)
                .map_err(|cause| Failure::new(FailureKind::Differs, pass, cause))?;
            judge(module).map_err(|cause| Failure::new(FailureKind::Invalid, pass, cause))
        };
        let mut module = self.module.clone();
        let outcome = self.recipe.run(&mut module, |_, _| {});
        let failure = match outcome.and_then(|stats| check("the recipe", &module).map(|()| stats)) {
            Ok(stats) => return Ok(stats),
            Err(failure) => failure,
        };

        judge(&self.module)
            .map_err(|cause| (Failure::new(FailureKind::Setup, "the program", cause), None))?;
        let (keep, history) = mpsc::channel();
        let watch = move |pass, module: &Module| drop(keep.send((pass, module.clone())));
        self.recipe.run(&mut self.module.clone(), watch).ok();
        let mut given = Box::new(self.module.clone());
        for (pass, module) in history {
            if let Err(failure) = check(pass, &module) {
                return Err((failure, Some(given)));
            }
            *given = module;
        }
        Err((failure, Some(given)))
    }

    /// The smallest trial found that fails in the same way, and its failure.
    pub fn shrunk(&self, judge: Judge) -> Option<(Self, Failure)> {
        let (first, given) = self.examine(judge).err()?;
        if first.kind == FailureKind::Setup {
            return Some((self.clone(), first));
        }
        let fails =
            |trial: &Self| trial.run(judge).is_err_and(|failure| failure.kind == first.kind);
        // A panic does not say which pass it came from, so each is tried.
        let suspects =
            Pass::all().map(|pass| pass.name).filter(|_| first.kind == FailureKind::Panicked);
        let alone = |module: &Module| {
            let with = |pass: &str| Recipe { steps: vec![pass.into()], ..self.recipe.clone() };
            let steps = [first.pass.as_str()]
                .into_iter()
                .filter(|_| first.kind != FailureKind::Panicked)
                .chain(suspects);
            steps.map(|pass| Self { module: module.clone(), recipe: with(pass) }).find(fails)
        };
        let mut best = given.as_deref().and_then(alone).unwrap_or_else(|| self.clone());
        for at in (0..best.recipe.steps.len()).rev() {
            let mut shorter = best.clone();
            shorter.recipe.steps.remove(at);
            best = if fails(&shorter) { shorter } else { best };
        }
        let recipe = best.recipe;
        let module = shrink::shrink(best.module, |module| {
            fails(&Self { module: module.clone(), recipe: recipe.clone() })
        });
        let best = Self { module, recipe };
        best.run(judge).err().map(|failure| (best, failure))
    }

    pub fn to_file_test(&self) -> String {
        format!("{}; compare:\n{}", self.recipe.directives(), print(&self.module))
    }
}
