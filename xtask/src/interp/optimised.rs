//! Interprets each module of a corpus before and after optimising it.
//!
//! A driver cannot show what this does: new undefined behaviour, and new poison.

use super::{close, moderate, noise, show};
use crate::process::{files_under, shared};
use anyhow::{Context, Result, bail, ensure};
use nirvana_interp::{Binding, Interpreter, Lane, Launch, Options, Resources, Slot, describe};
use nirvana_ir::{Modes, Module, Type};
use std::collections::BTreeMap;
use std::path::PathBuf;

const STEP_LIMIT: u64 = 300_000;

#[derive(clap::Args)]
pub struct Args {
    /// The modules [default: the shared corpus]
    corpus: Option<PathBuf>,
    /// Only every Nth module
    #[arg(long, default_value_t = 1)]
    every: usize,
    /// Only the modules whose paths hold this
    #[arg(long, default_value = "")]
    filter: String,
    /// Optimise with -Os
    #[arg(long)]
    size: bool,
    /// Fail unless this many modules give the same results
    #[arg(long, default_value_t = 1)]
    at_least: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Memory(Binding, usize),
    Output(usize, Slot),
    Discarded(usize),
}

type Results = BTreeMap<Place, (Type, Lane)>;

/// The numbers of each writable resource: where they are, and their types.
type Fields = Vec<(Binding, Vec<(usize, Type)>)>;

fn interpret(
    interpreter: &mut Interpreter,
    entry: usize,
    mut resources: Resources,
    fields: &Fields,
    seed: u32,
) -> Result<Results> {
    let inputs = &|index, slot, ty| {
        matches!(slot, Slot::Location { .. }).then(|| moderate(noise((seed, index, slot)), ty))
    };
    let launch = Launch { entry, local_size: [4, 1, 1], inputs, ..Launch::default() };
    let (types, mut results) = (interpreter.slots(entry, Modes::OUTPUT), Results::new());
    for (index, outputs) in interpreter.run(&launch, &mut resources)?.iter().enumerate() {
        results.insert(Place::Discarded(index), (Type::BOOL, outputs.discarded.into()));
        for (&(slot, lane), &(_, ty)) in outputs.values.iter().zip(&types) {
            results.insert(Place::Output(index, slot), (ty, lane));
        }
    }
    for (binding, fields) in fields {
        let image = resources.images.get(binding).map(|image| &image.data);
        let data = image.unwrap_or_else(|| &resources.buffers[binding]);
        for &(at, ty) in fields {
            results.insert(
                Place::Memory(*binding, at),
                (ty, data.read(at, ty.bits().div_ceil(8) as usize)),
            );
        }
    }
    Ok(results)
}

fn writable_fields(
    module: &Module,
    interpreter: &Interpreter,
    entry: usize,
    resources: &Resources,
) -> Fields {
    let fields = |(binding, declared)| {
        if let Some(image) = resources.images.get(&binding) {
            let words = (0..image.data.bytes().len() / 4).map(|word| (4 * word, Type::F32));
            return (interpreter.image_type(declared)?.sampled != 1)
                .then(|| (binding, words.collect()));
        }
        let size = resources.buffers.get(&binding)?.bytes().len().min(1 << 16);
        let is_result = module.modes_behind(declared).intersects(Modes::DEVICE);
        is_result.then(|| (binding, interpreter.buffer_fields(declared, size)))
    };
    interpreter.bindings(entry).into_iter().filter_map(fields).collect()
}

/// Whether the original could be run. Without leniency a run shows more, so that is tried first.
fn compare(before: &Module, after: &Module, entry: usize, seed: u32) -> Result<bool> {
    for lenient in [false, true] {
        let options = Options { lenient, step_limit: STEP_LIMIT, ..Options::default() };
        let (Ok(mut original), mut resources) =
            (Interpreter::new(before, &options), Resources::default())
        else {
            break;
        };
        let contents = &|binding: Option<Binding>, at, ty| moderate(noise((seed, binding, at)), ty);
        if original.complete(entry, &mut resources, Some(contents)).is_err() {
            break;
        }
        let fields = writable_fields(before, &original, entry, &resources);
        let Ok(wanted) = interpret(&mut original, entry, resources.clone(), &fields, seed) else {
            continue;
        };
        let mut optimised =
            Interpreter::new(after, &Options { step_limit: 10 * STEP_LIMIT, ..options })?;
        let got = interpret(&mut optimised, entry, resources, &fields, seed)?;
        for (place, (ty, wanted)) in wanted {
            let Some(wanted) = wanted.get() else { continue };
            let got = got.get(&place).with_context(|| format!("{place:?} is gone"))?.1;
            if let Some(origin) = got.poison() {
                bail!("{place:?} becomes poison, from {}", describe(after, origin));
            }
            let [got, wanted] = [got.get().unwrap_or(0), wanted];
            ensure!(
                close(got, wanted, ty, 0.0, 0.0),
                "{place:?} is {}, not {}",
                show(got, ty),
                show(wanted, ty)
            );
        }
        return Ok(true);
    }
    Ok(false)
}

pub fn run(args: Args) -> Result<()> {
    let corpus = args.corpus.unwrap_or_else(|| shared("corpus"));
    let mut options = if args.size { nirvana::Options::size() } else { nirvana::Options::speed() };
    options.exact_float = true;
    let (mut optimizer, [mut same, mut not_run, mut differ]) =
        (nirvana::Optimizer::new(options), [0; 3]);
    let paths = files_under(&corpus, "spv")?.into_iter();
    for path in
        paths.filter(|path| path.to_string_lossy().contains(&args.filter)).step_by(args.every)
    {
        let bytes = std::fs::read(&path)?;
        let mut check = || {
            let code = optimizer.compile(&nirvana::Input::from_bytes(&bytes)?)?.code;
            let (before, after) = (nirvana::load(&bytes)?, nirvana::load(&code.as_bytes())?);
            let mut ran = false;
            for (entry, point) in before.entry_points.iter().enumerate().take(8) {
                for seed in 0..2 {
                    ran |= compare(&before, &after, entry, seed).context(point.name.clone())?;
                }
            }
            anyhow::Ok(ran)
        };
        match check() {
            Ok(true) => same += 1,
            Ok(false) => not_run += 1,
            Err(error) => {
                println!("{}: {error:#}", path.strip_prefix(&corpus)?.display());
                differ += 1;
            }
        }
    }
    println!("{same} modules give the same results, {differ} differ, {not_run} cannot be run");
    ensure!(differ == 0, "optimising changes results");
    ensure!(same >= args.at_least, "fewer than {} modules give the same results", args.at_least);
    Ok(())
}
