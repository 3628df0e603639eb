//! `nirvana link`: optimises a pipeline's stages together, and joins programs with libraries.

use crate::files;
use anyhow::{Context as _, Result, anyhow, bail, ensure};
use nirvana::passes::{self, Context, Goal, link};
use nirvana::{Optimizer, Options};
use nirvana_ir::Module;
use nirvana_ir::spv::execution_model::{GLCompute, Kernel};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const EXAMPLES: &str = "\
Each input with an entry point is written under its own name. The others are libraries.

Examples:
  nirvana link mesh.vert.spv lit.frag.spv --out-dir linked
  nirvana link kernel.spv maths.spv --out-dir linked";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// SPIR-V or IR text: all the stages of one pipeline, or kernels, and any libraries
    #[arg(required = true, num_args = 2..)]
    inputs: Vec<PathBuf>,
    /// Where the linked modules go
    #[arg(long, value_name = "DIR")]
    out_dir: PathBuf,
    /// Optimise for speed, which is the default
    #[arg(short = 'O')]
    speed: bool,
    /// Optimise for size; also written -Os
    #[arg(long, short = 's')]
    size: bool,
    /// Keep the imports that no library exports
    #[arg(long)]
    allow_partial_linkage: bool,
    /// Keep every float result bit for bit
    #[arg(long)]
    exact_float: bool,
    /// Keep unused descriptors
    #[arg(long)]
    preserve_bindings: bool,
    /// Keep every input and output variable
    #[arg(long)]
    preserve_interface: bool,
    /// Keep unused specialization constants
    #[arg(long)]
    preserve_spec_constants: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let inputs = args.inputs.iter().map(|path| files::load(path)).collect::<Result<Vec<_>>>()?;
    let mut roots: Vec<usize> =
        (0..inputs.len()).filter(|&at| !inputs[at].entry_points.is_empty()).collect();
    if roots.is_empty() {
        roots.push(0);
    }
    let paths: Vec<&Path> = roots.iter().map(|&root| args.inputs[root].as_path()).collect();
    let outputs = output_paths(&paths, &args.out_dir)?;
    let linked = roots.iter().map(|&root| with_imports(&args, &inputs, root));
    let mut modules = linked.collect::<Result<Vec<_>>>()?;
    optimize(&args, &mut modules).map_err(|error| blame(paths[error.module], error))?;

    let (mut writer, mut codes) = (Optimizer::new(Options::default()), Vec::new());
    for (module, path) in modules.iter_mut().zip(&paths) {
        codes.push(writer.write(module).with_context(|| files::name(path).into_owned())?);
    }
    std::fs::create_dir_all(&args.out_dir)
        .with_context(|| format!("cannot create {}", args.out_dir.display()))?;
    outputs.iter().zip(codes).try_for_each(|(path, code)| files::write(path, &code.as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}

fn blame(path: &Path, error: link::Error) -> anyhow::Error {
    anyhow!("{}: {error}", files::name(path))
}

fn output_paths(inputs: &[&Path], folder: &Path) -> Result<Vec<PathBuf>> {
    let mut outputs = Vec::new();
    for input in inputs {
        let name = input.file_name().filter(|_| !files::is_stream(input));
        let mut output =
            folder.join(name.context("a module with an entry point needs a file name")?);
        if output.extension().is_some_and(|extension| extension == "nir") {
            output.set_extension("spv");
        }
        ensure!(
            !outputs.contains(&output),
            "two inputs would both be written to {}",
            output.display()
        );
        outputs.push(output);
    }
    Ok(outputs)
}

/// One of the inputs, with what it imports from the others.
fn with_imports(args: &Args, inputs: &[Module], root: usize) -> Result<Module> {
    let order: Vec<usize> =
        [root].into_iter().chain((0..inputs.len()).filter(|&at| at != root)).collect();
    let libraries: Vec<&Module> = order[1..].iter().map(|&at| &inputs[at]).collect();
    let mut module = inputs[root].clone();
    let missing = link::import(&mut module, &libraries)
        .map_err(|error| blame(&args.inputs[order[error.module]], error))?;
    // Drivers define the translator's own functions.
    let mut missing = missing.iter().filter(|name| !name.contains("__spirv_"));
    if let Some(name) = missing.next().filter(|_| !args.allow_partial_linkage) {
        bail!(
            "{}: no input exports {name:?}; --allow-partial-linkage keeps the import",
            files::name(&args.inputs[root])
        );
    }
    Ok(module)
}

fn optimize(args: &Args, modules: &mut [Module]) -> Result<(), link::Error> {
    let mut cx = Context::new(passes::Options {
        goal: if args.size { Goal::Size } else { Goal::Speed },
        exact_float: args.exact_float,
        preserve_bindings: args.preserve_bindings,
        preserve_interface: args.preserve_interface,
        preserve_spec_constants: args.preserve_spec_constants,
        ..passes::Options::default()
    });
    let entries = || modules.iter().flat_map(|module| &module.entry_points);
    if modules.len() > 1 && entries().any(|entry| ![GLCompute, Kernel].contains(&entry.model)) {
        return link::stages(modules, &mut cx);
    }
    for (module, m) in modules.iter_mut().enumerate() {
        passes::optimize(m, &mut cx)
            .map_err(|error| link::Error { module, message: error.message })?;
    }
    Ok(())
}
