//! Runs one case.

use crate::eval::Eval;
use crate::{Case, directive, pattern};
use anyhow::{Context as _, Result, anyhow, bail, ensure};
use nirvana_ir::spv::{decoration, linkage_type};
use nirvana_ir::text::{VERSION, parse, print};
use nirvana_ir::{Func, Module, Note, Op, verify_with};
use nirvana_random::{Behaviour, Failure, FailureKind, Recipe};

const EXPECTATIONS: [&str; 6] = ["check", "check-not", "count", "eval", "compare", "error"];
const SETTINGS: [&str; 4] = ["case", "run", "options", "target"];

impl Case {
    fn directives(&self) -> impl Iterator<Item = (usize, &str, &str)> {
        let lines = self.text.lines().zip(1..);
        lines.filter_map(|(line, number)| directive(line).map(|(word, rest)| (number, word, rest)))
    }

    fn all<'a>(&'a self, wanted: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
        self.directives().filter(move |found| found.1 == wanted).map(|(line, _, rest)| (line, rest))
    }

    fn words<'a>(&'a self, wanted: &'a str) -> impl Iterator<Item = &'a str> {
        self.all(wanted)
            .flat_map(|(_, rest)| rest.split([',', ' ']))
            .filter(|word| !word.is_empty())
    }

    pub fn run(&self) -> Result<()> {
        for (line, word, _) in self.directives() {
            ensure!(
                EXPECTATIONS.contains(&word) || SETTINGS.contains(&word),
                "line {line}: unknown directive `{word}`"
            );
        }
        ensure!(
            self.directives().any(|found| EXPECTATIONS.contains(&found.1)),
            "the case expects nothing"
        );
        ensure!(self.all("run").next().is_some(), "the case has no `; run:` line");
        let recipe = self.recipe();
        let mut module = self.module()?;
        verify_with(&module, recipe.rules()).context("the input is broken")?;

        let mut evals = Vec::new();
        for (line, text) in self.all("eval") {
            let eval = Eval::parse(&module, text).with_context(|| format!("line {line}"))?;
            eval.check(&module).with_context(|| format!("line {line}, before any pass: {text}"))?;
            evals.push((line, text, eval));
        }
        export_roots(&mut module, evals.iter().map(|(_, _, eval)| eval.func).collect());

        let before = self.all("compare").next().map(|_| Behaviour::of(&module)).transpose();
        let before = before.context("the entry point does not run")?;

        let is_refusal = |failure: &Failure| failure.kind == FailureKind::Refused;
        match (recipe.run(&mut module, |_, _| {}), self.all("error").next()) {
            (Err(failure), Some((_, wanted)))
                if is_refusal(&failure) && failure.cause.contains(wanted) =>
            {
                return Ok(());
            }
            (Err(failure), _) if failure.kind == FailureKind::Panicked => bail!(failure),
            (Err(failure), _) => bail!("{failure}\n\n{}", print(&module)),
            (Ok(_), Some((line, _))) => bail!("line {line}: no pass failed"),
            (Ok(_), None) => {}
        }
        let text = print(&module);
        let check = || {
            ensure!(print(&parse(&text)?) == text, "the result does not print the same twice");
            for (line, text, eval) in &evals {
                eval.check(&module).with_context(|| format!("line {line}: {text}"))?;
            }
            if let Some(before) = &before {
                before.check(&module, recipe.is_robust()).map_err(anyhow::Error::msg)?;
            }
            self.check_text(&text)
        };
        check().map_err(|error| anyhow!("{error:#}\n\n{text}"))
    }

    /// The version line may be left out, as these files change with the code.
    fn module(&self) -> Result<Module> {
        if self.text.lines().any(|line| line.starts_with("nirvana ")) {
            return Ok(parse(&self.text)?);
        }
        parse(&format!("nirvana {VERSION}\n{}", self.text)).map_err(|mut error| {
            error.line -= 1;
            error.into()
        })
    }

    fn recipe(&self) -> Recipe {
        Recipe {
            steps: self.words("run").map(String::from).collect(),
            options: self.words("options").map(String::from).collect(),
            target: self.all("target").map(|(_, line)| line.into()).collect(),
        }
    }

    fn check_text(&self, text: &str) -> Result<()> {
        let mut unread = text.lines();
        for (line, word, rest) in self.directives() {
            let count =
                |pattern| text.lines().filter(|line| pattern::matches(line, pattern)).count();
            match word {
                "check" => ensure!(
                    unread.any(|line| pattern::matches(line, rest)),
                    "line {line}: `{rest}` is not there, below the line that the last check found"
                ),
                "check-not" => ensure!(count(rest) == 0, "line {line}: `{rest}` is there"),
                "count" => {
                    let parts = rest
                        .split_once(' ')
                        .and_then(|(number, rest)| Some((number.parse().ok()?, rest)));
                    let (wanted, pattern): (usize, _) = parts
                        .with_context(|| format!("line {line}: expected `count: N pattern`"))?;
                    let found = count(pattern.trim());
                    ensure!(
                        found == wanted,
                        "line {line}: wanted {wanted} of `{pattern}`, found {found}"
                    );
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// Exports the evaluated functions, and without an entry point those that nothing calls, so that
/// passes keep them and their signatures.
fn export_roots(module: &mut Module, evaluated: Vec<Func>) {
    let cfg = module.cfg();
    let insts = cfg.blocks().iter().flat_map(|&block| module.insts(block));
    let called: Vec<Func> = insts
        .filter(|&inst| module.op(inst) == Op::Call)
        .map(|call| module[call].callee())
        .collect();
    for func in module.functions().to_vec() {
        let notes = module[func].notes;
        let is_root = evaluated.contains(&func)
            || (module.entry_points.is_empty() && !called.contains(&func));
        if is_root
            && module.is_defined(func)
            && module.decoration(notes, decoration::LinkageAttributes).is_none()
        {
            let name = module.name(notes, Note::WHOLE).unwrap_or_default();
            let words: Vec<u32> = Module::string_to_words(format!("exported.{name}").as_bytes())
                .chain([linkage_type::Export])
                .collect();
            module[func].notes =
                module.add_decoration(notes, Note::WHOLE, decoration::LinkageAttributes, &words);
        }
    }
}
