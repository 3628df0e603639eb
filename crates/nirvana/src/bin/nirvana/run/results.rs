//! What a run prints and saves. Poison that would be shown is an error, and elsewhere, where it may
//! be padding, a warning.

use super::options::{Args, Print};
use super::picture;
use anyhow::{Context, Result, bail, ensure};
use nirvana_interp::{Binding, Buffer, Lane, Outputs, Resources, Slot, describe};
use nirvana_ir::{Module, Number, Op, Scalar, Type};
use std::path::PathBuf;

pub fn defined(module: &Module, lane: Lane, what: impl FnOnce() -> String) -> Result<u64> {
    match lane.poison() {
        Some(origin) => bail!("{} is poison, from {}", what(), describe(module, origin)),
        None => Ok(lane.get().unwrap_or_default()),
    }
}

fn contents(resources: &Resources, binding: Binding) -> Result<&Buffer> {
    let image = resources.images.get(&binding).map(|image| &image.data);
    image
        .or(resources.buffers.get(&binding))
        .with_context(|| format!("nothing is bound at {binding}"))
}

pub fn printed(
    module: &Module,
    prints: &[Print],
    resources: &Resources,
    outputs: &[Outputs],
    fields: &[(Slot, Type)],
) -> Result<String> {
    let mut lines = Vec::new();
    for print in prints {
        let Print::Words(binding, count) = *print else {
            ensure!(!outputs.is_empty(), "only vertices and fragments have outputs to print");
            for (number, outputs) in outputs.iter().enumerate() {
                lines.push(format!("{number}: {}", output_line(module, outputs, fields)?));
            }
            continue;
        };
        let words = contents(resources, binding)?.words().take(count).enumerate();
        let hex = words.map(|(at, word)| {
            Ok(format!("{:#x}", defined(module, word, || format!("word {at} of {binding}"))?))
        });
        let hex = hex.collect::<Result<Vec<_>>>()?;
        ensure!(hex.len() == count, "{binding} has only {} words", hex.len());
        lines.push(hex.join(" "));
    }
    Ok(lines.into_iter().map(|line| line + "\n").collect())
}

/// The outputs that were written, grouped by location or built-in.
fn output_line(module: &Module, outputs: &Outputs, fields: &[(Slot, Type)]) -> Result<String> {
    if outputs.discarded {
        return Ok("discarded".into());
    }
    let mut groups: Vec<(String, Vec<String>)> = Vec::new();
    for (&(slot, lane), &(_, ty)) in outputs.values.iter().zip(fields) {
        let is_unwritten = |origin| {
            module.op(origin) == Op::Variable && module.mode(origin) == nirvana_ir::Modes::OUTPUT
        };
        let text = if lane.poison().is_some_and(is_unwritten) {
            "_".into()
        } else {
            let number = Scalar::new(defined(module, lane, || slot.to_string())?, ty.bits());
            match ty {
                Type::F64 => format!("{:?}", number.to_f64()),
                _ if ty.is_float() => format!("{:?}", number.to_f64() as f32),
                _ if ty.is_signed() => number.signed().to_string(),
                _ => number.bits().to_string(),
            }
        };
        match groups.last_mut() {
            Some((name, values)) if *name == slot.group() => values.push(text),
            _ => groups.push((slot.group(), vec![text])),
        }
    }
    groups.retain(|(_, values)| values.iter().any(|value| value != "_"));
    let group = |(name, values): &(String, Vec<_>)| format!("{name} = ({})", values.join(", "));
    Ok(groups.iter().map(group).collect::<Vec<_>>().join(", "))
}

/// The files to write, with their bytes.
pub fn saved<'a>(
    module: &Module,
    args: &'a Args,
    resources: &Resources,
) -> Result<Vec<(&'a PathBuf, Vec<u8>)>> {
    let mut saved = Vec::new();
    for (binding, path) in &args.save {
        let is_png =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
        let bytes = match resources.images.get(binding) {
            Some(image) if is_png => picture::encode(module, image)?,
            None if is_png => bail!("{binding} is not an image, so cannot be saved as a PNG"),
            _ => contents(resources, *binding)?.bytes().to_vec(),
        };
        saved.push((path, bytes));
    }
    Ok(saved)
}

pub fn warn_of_poison(module: &Module, resources: &Resources) {
    let images = resources.images.iter().map(|(binding, image)| (binding, &image.data));
    for (binding, data) in resources.buffers.iter().chain(images) {
        // A kernel's local memory starts as poison, and is no result.
        let poison = data.first_poison().filter(|&(_, origin)| module.op(origin) != Op::Param);
        if let Some((at, origin)) = poison {
            let origin = describe(module, origin);
            crate::messages::warning(format!("byte {at} of {binding} is poison, from {origin}"));
        }
    }
}
