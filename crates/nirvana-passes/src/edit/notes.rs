//! Removing names and decorations wherever they stand.

use nirvana_ir::{Flags, Module, Note, NoteKind, Notes};

/// Keeps the notes that `keep` accepts, and returns whether any went.
pub fn retain_notes(module: &mut Module, mut keep: impl FnMut(&Note) -> bool) -> bool {
    let mut filtered = |module: &mut Module, notes: Notes| {
        let loses_some = !module.notes(notes).all(&mut keep);
        loses_some.then(|| module.filter_notes(notes, |note| keep(&note).then_some(note)))
    };
    let mut changed = false;
    for value in super::all_values(module) {
        if let Some(notes) = filtered(module, module.notes_of(value)) {
            module.set_notes(value, notes);
            if module.notes(notes).all(|note| note.kind == NoteKind::Name) {
                module[value].flags -= Flags::DECORATED;
            }
            changed = true;
        }
    }
    for ty in module.types.declared() {
        if let Some(notes) = filtered(module, module.types.notes(ty)) {
            module.types.set_notes(ty, notes);
            changed = true;
        }
    }
    for func in module.functions().to_vec() {
        if let Some(notes) = filtered(module, module[func].notes) {
            module[func].notes = notes;
            changed = true;
        }
    }
    changed
}

/// The number of a decoration, whatever its operands are.
pub fn decoration_of(note: &Note) -> Option<u32> {
    match note.kind {
        NoteKind::Name => None,
        NoteKind::Decoration(kind)
        | NoteKind::DecorationString(kind)
        | NoteKind::DecorationId(kind) => Some(kind),
    }
}
