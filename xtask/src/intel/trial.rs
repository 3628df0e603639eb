//! Compiling for a chip, and judging the code by the validator and in the simulator.

use super::{Chip, Selection};
use anyhow::{Context, Result, anyhow, bail};
use nirvana::SpecValue;
use nirvana_eu::validate::{self, Scope, Severity};
use nirvana_eu::{sim, text};
use nirvana_intel::kernel::Kernel;
use nirvana_intel::{Options, launch};
use nirvana_interp::{Launch, Resources};
use nirvana_ir::Module;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub fn options(chip: &Chip, spec: &[(u32, u64)]) -> Options {
    let mut options = Options::new(chip.generation);
    options.spec = spec.iter().map(|&(id, bits)| (id, SpecValue::Bits(bits))).collect();
    options
}

/// The inner error is the compiler's refusal; a panic or illegal code is the outer one.
pub fn compile(module: &Module, options: &Options) -> Result<Result<Vec<Kernel>, String>> {
    let compiled = catch_unwind(AssertUnwindSafe(|| nirvana_intel::compile(module, options)))
        .map_err(|panic| {
            let message = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied());
            anyhow!("panic: {}", message.unwrap_or("?"))
        })?;
    for kernel in compiled.iter().flatten() {
        let findings = validate::check_code(kernel.generation, &kernel.code, Scope::Program)?;
        if let Some(finding) =
            findings.iter().find(|finding| finding.rule.severity == Severity::Error)
        {
            let shown =
                finding.instruction.map(|found| text::print_instruction(kernel.generation, &found));
            bail!(
                "illegal {}: at {:#x}, {}",
                finding.rule.code,
                finding.offset,
                shown.unwrap_or_default()
            );
        }
    }
    Ok(compiled.map_err(|error| error.to_string()))
}

impl Selection {
    /// The resources after a run.
    pub fn launch(
        &self,
        kernel: &Kernel,
        launch: &Launch,
        given: &Resources,
        allow_unwritten: bool,
    ) -> Result<Resources> {
        let (mut resources, mut print) = (given.clone(), |line: &str| println!("{line}"));
        let trace = self.trace.then_some(&mut print as _);
        let options = sim::Options {
            allow_unwritten,
            trace,
            step_limit: 3_000_000,
            ..sim::Options::default()
        };
        launch::simulate(kernel, launch, &mut resources, &|_, _| None, options).context("fault")?;
        Ok(resources)
    }
}
