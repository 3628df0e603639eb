//! What the flags do with their values.

use super::suggestion;
use crate::{Options, SpecValue, Step};
use nirvana_passes::{Pass, Target};
use std::collections::BTreeSet;

type Outcome = Result<(), String>;

/// The action of a flag that switches a setting on.
pub fn on(setting: &mut bool) -> Outcome {
    *setting = true;
    Ok(())
}

pub(super) fn step(options: &mut Options, step: Step) -> Outcome {
    options.steps.push(step);
    Ok(())
}

pub(super) fn legalize_hlsl(options: &mut Options, _: &str) -> Outcome {
    options.validation.relaxed = true;
    step(options, Step::LegalizeHlsl)
}

pub(super) fn named_passes(options: &mut Options, list: &str) -> Outcome {
    list.split(',').map(str::trim).try_for_each(|name| {
        let hint = || suggestion(name, Pass::all().map(|pass| pass.name));
        let pass = Pass::named(name).ok_or_else(|| format!("unknown pass `{name}`{}", hint()))?;
        step(options, Step::Pass(*pass))
    })
}

/// Decimal, or hexadecimal after `0x`.
pub fn number(text: &str) -> Result<u32, String> {
    let hex = text.strip_prefix("0x").or(text.strip_prefix("0X"));
    hex.map_or_else(|| text.parse(), |digits| u32::from_str_radix(digits, 16))
        .map_err(|_| format!("`{text}` is not a number from 0 to {}", u32::MAX))
}

/// Such as `1:3`.
pub fn two_numbers(pair: &str) -> Result<(u32, u32), String> {
    let (first, second) =
        pair.split_once(':').ok_or(format!("`{pair}` is not two numbers with a colon between"))?;
    Ok((number(first)?, number(second)?))
}

/// Adds pairs such as `3:1.5` to `values`, where no id may stand twice.
fn add_spec_values<'a>(
    values: &mut Vec<(u32, SpecValue)>,
    pairs: impl Iterator<Item = &'a str>,
    separator: char,
) -> Outcome {
    let mut ids: BTreeSet<u32> = values.iter().map(|(id, _)| *id).collect();
    let before = values.len();
    for pair in pairs.filter(|pair| !pair.is_empty()) {
        let (id, value) =
            pair.split_once(separator).ok_or(format!("`{pair}` is not ID{separator}VALUE"))?;
        let id = number(id.trim())?;
        if !ids.insert(id) {
            return Err(format!("id {id} is given twice"));
        }
        values.push((id, value.trim().parse()?));
    }
    if values.len() == before { Err(format!("expected ID{separator}VALUE")) } else { Ok(()) }
}

pub(super) fn specialize(options: &mut Options, list: &str) -> Outcome {
    add_spec_values(&mut options.specialization, list.split(','), '=')
}

pub(super) fn set_defaults(options: &mut Options, list: &str) -> Outcome {
    let mut values = Vec::new();
    add_spec_values(&mut values, list.split_whitespace(), ':')?;
    step(options, Step::SetSpecDefaults(values))
}

pub(super) fn target(options: &mut Options, name: &str) -> Outcome {
    let mut target = if name.ends_with(".toml") || name.contains(std::path::is_separator) {
        let bytes = std::fs::read(name).map_err(|error| format!("cannot read {name}: {error}"))?;
        let text = crate::decode_text(&bytes).ok_or(format!("{name} is not text"))?;
        Target::from_toml(&text).map_err(|error| format!("{name}: {error}"))?
    } else {
        Target::named(name).map_err(|error| error.to_string())?
    };
    // `--lower` and `--assume` hold wherever they stand.
    let earlier = &options.target;
    target.remove |= earlier.remove;
    target.assume.bound_descriptors |= earlier.assume.bound_descriptors;
    target.assume.robust_buffer_access |= earlier.assume.robust_buffer_access;
    options.target = target;
    Ok(())
}

pub(super) fn assume(options: &mut Options, list: &str) -> Outcome {
    let assume = &mut options.target.assume;
    list.split(',').try_for_each(|name| match name.trim() {
        "bound-descriptors" => on(&mut assume.bound_descriptors),
        "robust-buffer-access" => on(&mut assume.robust_buffer_access),
        _ => Err(format!(
            "unknown guarantee `{name}`; use bound-descriptors or robust-buffer-access"
        )),
    })
}

pub(super) fn switch_set(options: &mut Options, pair: &str) -> Outcome {
    let (from, to) = two_numbers(pair)?;
    step(options, Step::SwitchDescriptorSet { from, to })
}

pub(super) fn reconvergence(options: &mut Options, change: &str) -> Outcome {
    match change {
        "add" | "remove" => step(options, Step::MaximalReconvergence(change == "add")),
        _ => Err(format!("`{change}` is neither add nor remove")),
    }
}

pub(super) fn environment(options: &mut Options, name: &str) -> Outcome {
    options.environment = Some(name.parse().map_err(|error: crate::Error| error.message)?);
    Ok(())
}

pub(super) fn max_id_bound(options: &mut Options, bound: &str) -> Outcome {
    options.max_id_bound = number(bound)?;
    if options.max_id_bound < Options::UNIVERSAL_ID_BOUND {
        return Err(format!("the bound must be at least {}", Options::UNIVERSAL_ID_BOUND));
    }
    Ok(())
}
