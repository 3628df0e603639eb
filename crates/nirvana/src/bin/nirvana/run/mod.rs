//! `nirvana run`: interprets a shader or kernel.

mod options;
mod picture;
mod resources;
mod results;
mod simulate;
mod words;

pub use options::Args;

use crate::files;
use anyhow::{Context, Result, anyhow, bail, ensure};
use nirvana_interp::{Device, Interpreter, Launch, Options, Slot};
use nirvana_ir::spv::{decoration, execution_mode, execution_model};
use nirvana_ir::{Module, Op, Type};
use options::Assumption;
use std::process::ExitCode;

pub fn run(args: &Args) -> Result<ExitCode> {
    let module = files::load(&args.input)?;
    let text = interpret(&module, args).with_context(|| files::name(&args.input).into_owned())?;
    crate::print(text)
}

/// Gives what is to be printed.
fn interpret(module: &Module, args: &Args) -> Result<String> {
    let entry = entry_point(module, args.entry.as_deref())?;
    let modes = module[module.entry_points[entry].function].modes.iter();
    let flushing = modes.filter(|mode| mode.mode == execution_mode::DenormFlushToZero);
    let flush_denormals =
        flushing.flat_map(|mode| &mode.literals).fold(0, |all, width| all | width);
    let options = Options {
        spec: specialization(module, args)?,
        robust_buffer_access: args.assume.contains(&Assumption::RobustBufferAccess),
        lenient: args.lenient,
        step_limit: args.steps,
        subgroup_size: args.subgroup_size,
        device: Device { flush_denormals, ..Device::default() },
    };
    let mut interpreter = Interpreter::new(module, &options)?;
    let mut resources = resources::gather(&interpreter, entry, args)?;
    let (mut outputs, mut rendered) = (Vec::new(), None);
    let model = module.entry_points[entry].model;
    let given = &|slot, ty| input(args, slot, ty);
    if let Some(path) = &args.png {
        ensure!(model == execution_model::Fragment, "--png needs a fragment shader");
        let pixels = picture::render(&mut interpreter, entry, args.size, given, &mut resources)?;
        rendered = Some((path, pixels));
    } else {
        let (groups, local_size, invocations) = (args.groups, args.local_size, args.invocations);
        let inputs = &|_, slot, ty| given(slot, ty);
        let launch =
            Launch { entry, groups, local_size, invocations: invocations as usize, inputs };
        if !args.simulation.run(module, &interpreter, &options, &launch, &mut resources)? {
            outputs = interpreter.run(&launch, &mut resources)?;
        }
    }
    let fields = interpreter.slots(entry, nirvana_ir::Modes::OUTPUT);
    let text = results::printed(module, &args.print, &resources, &outputs, &fields)?;
    let mut saved = results::saved(module, args, &resources)?;
    if let Some((path, pixels)) = rendered {
        saved.push((path, picture::encode(module, &pixels)?));
    }
    results::warn_of_poison(module, &resources);
    saved.iter().try_for_each(|(path, bytes)| files::write(path, bytes))?;
    Ok(text)
}

fn entry_point(module: &Module, name: Option<&str>) -> Result<usize> {
    let entries = &module.entry_points;
    let names = || entries.iter().map(|entry| format!("{:?}", entry.name)).collect::<Vec<_>>();
    match name {
        _ if entries.is_empty() => bail!("the module has no entry point"),
        None if entries.len() == 1 => Ok(0),
        None => bail!("choose an entry point with --entry: {}", names().join(", ")),
        Some(name) => (entries.iter().position(|entry| entry.name == name)).ok_or_else(|| {
            anyhow!("there is no entry point {name:?}; the module has {}", names().join(", "))
        }),
    }
}

/// A constant that the module lacks is ignored, since optimising can remove one.
fn specialization(module: &Module, args: &Args) -> Result<Vec<(u32, u64)>> {
    let mut values = Vec::new();
    for &constant in module.globals.iter().filter(|&&value| module.op(value) == Op::SpecConst) {
        let id = module.decoration_word(constant, decoration::SpecId);
        if let Some((id, word)) = args.spec.iter().rfind(|given| Some(given.0) == id) {
            let bits = word.as_type(module.ty(constant));
            values.push((*id, bits.with_context(|| format!("specialization constant {id}"))?));
        }
    }
    Ok(values)
}

fn input(args: &Args, slot: Slot, ty: Type) -> Option<u64> {
    let Slot::Location { location, component } = slot else { return None };
    let (_, words) = args.inputs.iter().rfind(|given| given.0 == location)?;
    words.get((component / ty.bits().div_ceil(32)) as usize).map(|word| word.converted(ty))
}
