//! Removes what only tools read. Either pass alone leaves no source text.

use super::all_values;
use super::notes::{decoration_of, retain_notes};
use nirvana_ir::spv::{decoration, op};
use nirvana_ir::{Generic, Location, Module, NoteKind, Op, Value};
use rustc_hash::FxHashSet;

pub fn debug(module: &mut Module) -> bool {
    let had_debug_info = !module.debug.sources.is_empty()
        || !module.debug.declarations.is_empty()
        || all_values(module).any(|value| module[value].loc.is_some());
    module.clear_debug_info();
    retain_notes(module, |note| note.kind != NoteKind::Name) || had_debug_info
}

pub fn non_semantic(module: &mut Module) -> bool {
    let mut changed = remove_debug_set(module) | remove_source_text(module);
    changed |= module
        .rewrite(|b, value| is_non_semantic(b, value).then(|| b.remove(value)).map(|()| value));
    let mut globals = std::mem::take(&mut module.globals);
    let before = globals.len();
    globals.retain(|&global| !is_non_semantic(module, global));
    changed |= globals.len() != before;
    module.globals = globals;
    changed | remove_reflection(module)
}

fn is_non_semantic(module: &Module, value: Value) -> bool {
    let generic = Generic::from_imm(module[value].imm);
    module.op(value) == Op::Generic
        && generic.is_extended()
        && module.header.imports[usize::from(generic.set)].starts_with("NonSemantic.")
}

/// Removes the declarations of a debug set with their scopes and marks. `OpLine` stays.
fn remove_debug_set(module: &mut Module) -> bool {
    if module.debug.declarations.is_empty() {
        return false;
    }
    let plain_line = |value: Value| {
        let Location { file, line, column, .. } = *module.debug.location(module[value].loc)?;
        let location = Location { file, line, column, ..Location::default() };
        (module.op(file.some()?) == Op::String).then_some((value, location))
    };
    let lines: Vec<_> = all_values(module).filter_map(plain_line).collect();
    let sources = std::mem::take(&mut module.debug.sources);
    module.clear_debug_info();
    module.debug.sources = sources;
    for (value, location) in lines {
        module[value].loc = module.debug.add_location(location);
    }
    true
}

fn remove_source_text(module: &mut Module) -> bool {
    let mut changed = false;
    for source in std::mem::take(&mut module.debug.sources) {
        match (Generic::from_imm(module[source].imm).opcode.into(), module.args(source)) {
            (op::SourceContinued, _) => {
                changed = true;
                continue;
            }
            (op::Source, &[language, version, file, _]) => {
                changed = true;
                module.set_args(source, &[language, version, file]);
            }
            _ => {}
        }
        module.debug.sources.push(source);
    }
    changed
}

fn remove_reflection(module: &mut Module) -> bool {
    let (mut counters, mut has_strings) = (Vec::new(), false);
    let changed = retain_notes(module, |note| match decoration_of(note) {
        Some(decoration::UserSemantic | decoration::UserTypeGOOGLE) => false,
        Some(decoration::CounterBuffer) => {
            counters.push(note.words);
            false
        }
        _ => {
            has_strings |= matches!(note.kind, NoteKind::DecorationString(_));
            true
        }
    });
    let counters: FxHashSet<u32> = counters.iter().flat_map(|&ids| &module[ids]).copied().collect();
    module.pinned.retain(|pinned| !counters.contains(&pinned.0));
    let extensions = &mut module.header.extensions;
    let before = extensions.len();
    extensions.retain(|name| match name.as_str() {
        "SPV_KHR_non_semantic_info"
        | "SPV_KHR_relaxed_extended_instruction"
        | "SPV_GOOGLE_user_type" => false,
        "SPV_GOOGLE_hlsl_functionality1" | "SPV_GOOGLE_decorate_string" => has_strings,
        _ => true,
    });
    changed || extensions.len() != before
}
