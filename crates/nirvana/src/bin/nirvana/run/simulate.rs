//! `nirvana run --target`: compiles for an Intel GPU, and runs the code in the simulator.

use crate::compile::Chip;
use anyhow::{Context, Result};
use nirvana::SpecValue;
use nirvana_eu::sim;
use nirvana_intel::{compile, launch::simulate};
use nirvana_interp::{Interpreter, Launch, Resources};
use nirvana_ir::Module;
use std::io::Write;

#[derive(clap::Args)]
#[group(id = "simulation")]
pub struct Args {
    /// Compile for this Intel GPU, and run the code in the simulator
    #[arg(long, value_name = "CHIP", conflicts_with_all = ["png", "subgroup_size"])]
    target: Option<Chip>,
    /// The lanes of a thread, and so of a subgroup: 8, 16 or 32
    #[arg(long, value_name = "N", requires = "target")]
    simd: Option<u8>,
    /// List each instruction that the simulator runs, on standard error
    #[arg(long, requires = "target")]
    trace: bool,
}

impl Args {
    /// Returns false, having done nothing, if no target is given.
    pub fn run(
        &self,
        module: &Module,
        interpreter: &Interpreter,
        options: &nirvana_interp::Options,
        launch: &Launch,
        resources: &mut Resources,
    ) -> Result<bool> {
        let Some(chip) = self.target else { return Ok(false) };
        let mut wanted = nirvana_intel::Options::new(chip.generation());
        wanted.simd = self.simd;
        wanted.entry = Some(module.entry_points[launch.entry].name.to_string());
        wanted.spec = options.spec.iter().map(|&(id, bits)| (id, SpecValue::Bits(bits))).collect();
        let kernel = compile(module, &wanted)?.pop().context("nothing was compiled")?;

        let mut errors = std::io::BufWriter::new(std::io::stderr().lock());
        let mut trace = |line: &str| _ = writeln!(errors, "{line}");
        let watch = sim::Options {
            step_limit: options.step_limit,
            allow_unwritten: options.lenient,
            trace: self.trace.then_some(&mut trace),
            ..sim::Options::default()
        };
        simulate(
            &kernel,
            launch,
            resources,
            &|resources, binding| interpreter.address(resources, binding),
            watch,
        )?;
        Ok(true)
    }
}
