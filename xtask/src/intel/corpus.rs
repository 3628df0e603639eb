//! The compute shaders and kernels of a folder: do they compile, is the code legal, and does it
//! give the interpreter's results on made-up inputs?

use super::{CHIPS, Chip, Selection, trial};
use crate::eu::peers::{iga64, intel_peer, ocloc, ocloc_from_spirv};
use crate::interp::{close, float_between, noise};
use crate::process::{files_under, output, shared};
use anyhow::{Result, ensure};
use nirvana_eu::sim::{Cause, Fault};
use nirvana_intel::{kernel::Kernel, launch::LaunchError, zebin::zebin};
use nirvana_interp::{Binding, Interpreter, Launch, Options, Resources};
use nirvana_ir::spv::execution_model;
use nirvana_ir::{Module, Type, TypeKind};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// The modules [default: the real shaders of the shared corpus]
    folder: Option<PathBuf>,
    /// Only every Nth of them
    #[arg(long, value_name = "N", default_value_t = 1)]
    every: usize,
    /// Also give the code to Mesa's validator and iga64, and the container to ocloc
    #[arg(long)]
    peers: bool,
    /// Fail unless this many agree on each chip
    #[arg(long, value_name = "N", default_value_t = 1)]
    at_least: usize,
    /// With --peers, fail unless we compile this percentage of what we or the peer do, images aside
    #[arg(long, value_name = "PERCENT", default_value_t = 80.0)]
    share: f64,
}

/// Makes up an integer from noise, given whether it is a push constant.
type Integers = fn(u64, bool) -> u64;

/// What is a count to one module is an index, a flag or two packed floats to another, so each
/// module runs once with each of these.
const INTEGERS: [Integers; 7] = [
    |bits, _| 1 + bits % 7,
    |bits, _| bits % 3,
    |bits, _| 16 << (bits % 3),
    |_, _| 1024,
    |bits, is_pushed| if is_pushed { 1 + bits % 7 } else { 0x3f00_3f00 | bits & 0xc0_00c0 },
    |_, _| 1,
    |_, _| 0,
];

/// A module gets the last in this order of the verdicts on its runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    /// Refused, for an image or a sampler.
    UsesImages,
    Refused,
    /// Compiled, but the inputs lead to undefined behaviour or too long a run.
    NotRun,
    /// Compiled, but the run changes no buffer.
    NothingToCompare,
    Agrees,
    /// What differs also moves in the interpreter, with other rounding or another order of invocations.
    Unstable,
    Fails,
}

/// The modules under a folder that have only compute entry points, with their relative paths.
pub fn modules(folder: &Path) -> Result<Vec<(String, Module)>> {
    let mut found = Vec::new();
    for path in files_under(folder, "spv")? {
        let Ok(module) = nirvana::load(&std::fs::read(&path)?) else { continue };
        let mut models = module.entry_points.iter().map(|entry| entry.model);
        if models.len() > 0
            && models
                .all(|model| matches!(model, execution_model::GLCompute | execution_model::Kernel))
        {
            found.push((path.strip_prefix(folder)?.display().to_string(), module));
        }
    }
    Ok(found)
}

pub fn run(args: Args) -> Result<()> {
    let folder = args.folder.clone().unwrap_or_else(|| shared("corpus/real")).canonicalize()?;
    let modules = modules(&folder)?;
    let mut passed = true;
    for chip in &CHIPS {
        let (mut counts, mut compiled) = (BTreeMap::<Verdict, usize>::new(), Vec::new());
        let mut missed = 0;
        for (name, module) in modules
            .iter()
            .step_by(args.every)
            .filter(|(name, _)| args.selection.includes(chip, name))
        {
            let (verdict, note) = match trial::compile(module, &trial::options(chip, &[])) {
                Ok(Err(why))
                    if has_images(module) && (why.contains("mage") || why.contains("ampler")) =>
                {
                    (Verdict::UsesImages, String::new())
                }
                Ok(Err(why)) if args.peers && peer_compiles(chip, module, &folder.join(name))? => {
                    missed += 1;
                    (Verdict::Refused, why + "; the peer compiles it")
                }
                Ok(Err(why)) => (Verdict::Refused, why),
                Ok(Ok(kernels)) => {
                    let verdicts = kernels.iter().flat_map(|kernel| {
                        INTEGERS.map(|integers| {
                            judge(&args.selection, module, kernel, integers).unwrap_or_else(failure)
                        })
                    });
                    let worst = verdicts.max().unwrap_or((Verdict::NotRun, String::new()));
                    compiled.push(kernels);
                    worst
                }
                Err(error) => failure(error),
            };
            if !note.is_empty() {
                println!("{verdict:?} {}/{name}: {note}", chip.name);
            }
            *counts.entry(verdict).or_default() += 1;
        }
        if counts.is_empty() && !args.selection.filter.is_empty() {
            continue;
        }
        println!("{}: {counts:?}", chip.name);
        passed &= !counts.contains_key(&Verdict::Fails)
            && counts.get(&Verdict::Agrees) >= Some(&args.at_least);
        if args.peers {
            show_to_peers(chip, &compiled)?;
            let share = 100.0 * compiled.len() as f64 / (compiled.len() + missed) as f64;
            println!(
                "{}: {missed} more compile only with the peer; we have {share:.1}%",
                chip.name
            );
            passed &= share >= args.share;
        }
    }
    ensure!(passed, "some modules fail, or too few compile or agree");
    Ok(())
}

fn has_images(module: &Module) -> bool {
    let mut kinds = module.types.declared().map(|ty| module.types.kind(ty));
    kinds.any(|kind| matches!(kind, TypeKind::Image(_) | TypeKind::Sampler))
}

fn failure(error: anyhow::Error) -> (Verdict, String) {
    (Verdict::Fails, format!("{error:#}"))
}

/// Moves each made-up float by a share of `wobble`.
fn interpret(
    module: &Module,
    launch: &Launch,
    subgroup_size: u32,
    integers: Integers,
    wobble: f64,
) -> Result<(Resources, Resources)> {
    let options = Options {
        subgroup_size,
        robust_buffer_access: true,
        // Vulkan lets a device flush these, and the hardware does.
        device: nirvana_interp::Device {
            flush_denormals: if module.header.is_kernel() { 0 } else { 32 },
            ..Default::default()
        },
        step_limit: 3_000_000,
        ..Options::default()
    };
    let (mut interpreter, mut given) = (Interpreter::new(module, &options)?, Resources::default());
    let contents = |binding: Option<Binding>, offset, ty: Type| match noise((
        binding.map(|at| [at.set, at.binding, at.element]),
        offset,
    )) {
        bits if ty.is_float() => {
            float_between(0.125, 2.0 + wobble * ((bits & 15) as f64 - 7.5), bits, ty)
        }
        bits => integers(bits, binding.is_none()),
    };
    interpreter.complete(launch.entry, &mut given, Some(&contents))?;
    let mut results = given.clone();
    interpreter.run(launch, &mut results)?;
    Ok((given, results))
}

fn judge(
    selection: &Selection,
    module: &Module,
    kernel: &Kernel,
    integers: Integers,
) -> Result<(Verdict, String)> {
    let entry =
        module.entry_points.iter().position(|entry| *entry.name == *kernel.name).unwrap_or(0);
    let launch = Launch { entry, groups: [2, 1, 1], local_size: [12, 1, 1], ..Launch::default() };
    let (given, expected) = match interpret(module, &launch, kernel.simd.into(), integers, 0.0) {
        Ok(buffers) => buffers,
        Err(why) => return Ok((Verdict::NotRun, why.to_string().lines().take(1).collect())),
    };
    let results = match selection.launch(kernel, &launch, &given, true) {
        // Returning before a barrier is undefined, although the interpreter lets it pass.
        Err(error)
            if matches!(
                error.downcast_ref(),
                Some(LaunchError::Fault(Fault { cause: Cause::Deadlock, .. }))
            ) =>
        {
            return Ok((Verdict::NotRun, "not every thread reaches a barrier".into()));
        }
        results => results?,
    };
    let (interpreter, mut types) =
        (Interpreter::new(module, &Options::default())?, BTreeMap::new());
    for (binding, declared) in interpreter.bindings(entry) {
        let size = expected.buffers.get(&binding).map_or(0, |buffer| buffer.bytes().len());
        types.extend(
            interpreter
                .buffer_fields(declared, size)
                .into_iter()
                .map(|(at, ty)| ((binding, at), ty)),
        );
    }
    // Where no type is declared, or floats are stored as integers, a word must be equal.
    let agrees = |other: &Resources, (binding, at, ty): (_, usize, Type)| {
        let [theirs, other] = [&expected, other]
            .map(|run| run.buffers[&binding].read(at, ty.bits().div_ceil(8) as usize).get());
        theirs.is_none_or(|theirs| other.is_some_and(|other| close(other, theirs, ty, 1e-4, 0.1)))
    };
    let (mut wrong, mut changed) = (Vec::new(), false);
    for (&binding, buffer) in &expected.buffers {
        changed |= buffer.first_difference(&given.buffers[&binding]).is_some();
        let mut at = 0;
        while at < buffer.bytes().len() {
            let ty = types.get(&(binding, at)).copied().unwrap_or(Type::uint(8));
            wrong.extend(Some((binding, at, ty)).filter(|&field| !agrees(&results, field)));
            at += ty.bits().div_ceil(8) as usize;
        }
    }
    let count = wrong.len();
    if count == 0 {
        let unchanged = (Verdict::NothingToCompare, "no buffer changes".into());
        return Ok(if changed { (Verdict::Agrees, String::new()) } else { unchanged });
    }
    let simd = kernel.simd.into();
    for (subgroup_size, wobble) in [(4, 0.0), (64, 0.0), (simd, 2e-7), (simd, -1e-6), (simd, 1e-5)]
    {
        if let Ok((_, other)) = interpret(module, &launch, subgroup_size, integers, wobble) {
            wrong.retain(|&field| agrees(&other, field));
        }
    }
    let Some(&(binding, at, ty)) = wrong.first() else {
        return Ok((Verdict::Unstable, format!("{count} values")));
    };
    let [ours, theirs] = [&results, &expected].map(|run| {
        run.buffers[&binding].read(at, ty.bits().div_ceil(8) as usize).get().unwrap_or(0)
    });
    Ok((
        Verdict::Fails,
        format!(
            "{}: {} values; byte {at} of {binding} is {ours:#x}, not {theirs:#x}",
            kernel.name,
            wrong.len()
        ),
    ))
}

/// Whether ocloc compiles a kernel, or Mesa a shader.
fn peer_compiles(chip: &Chip, module: &Module, path: &Path) -> Result<bool> {
    if module.header.is_kernel() {
        let scratch = tempfile::tempdir()?;
        let ended = ocloc_from_spirv(chip.generation).arg(path).current_dir(&scratch).output()?;
        return Ok(ended.status.success());
    }
    let table = intel_peer(chip.generation).arg(path).output()?.stdout;
    Ok(String::from_utf8_lossy(&table).lines().any(|row| row.ends_with("\tok")))
}

fn show_to_peers(chip: &Chip, modules: &[Vec<Kernel>]) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (raw, container) = (scratch.path().join("raw"), scratch.path().join("zebin"));
    std::fs::create_dir(&raw)?;
    for (index, kernel) in modules.iter().flatten().enumerate() {
        let path = raw.join(format!("{index}.bin"));
        std::fs::write(&path, &kernel.code)?;
        output(iga64("-d", chip.generation).arg(path))?;
    }
    let verdict = intel_peer(chip.generation).arg("--validate").arg(&raw).output()?;
    let listing = String::from_utf8_lossy(&verdict.stdout);
    let lines: Vec<_> = listing.lines().collect();
    let errors: Vec<_> =
        lines.windows(2).filter(|pair| pair[1].contains("ERROR")).take(10).collect();
    ensure!(
        verdict.status.success(),
        "Mesa's validator refuses code for {}: {errors:#?}",
        chip.name
    );
    for (index, kernels) in modules.iter().enumerate() {
        let dump = scratch.path().join(format!("dump{index}"));
        std::fs::write(&container, zebin(kernels))?;
        std::fs::create_dir(&dump)?;
        output(
            ocloc("disasm", chip.generation).arg("-file").arg(&container).arg("-dump").arg(&dump),
        )?;
        let sections = std::fs::read_to_string(dump.join("sections.txt"))?;
        ensure!(sections.matches(".text.").count() == kernels.len(), "ocloc misses a kernel");
    }
    println!("{}: iga64, Mesa's validator and ocloc accept {} modules", chip.name, modules.len());
    Ok(())
}
