//! Changes to a module's declarations that a flag spells out.

use nirvana_ir::spv::{decoration, execution_mode};
use nirvana_ir::{ExecutionMode, Module, Note, NoteKind};

pub(crate) fn switch_descriptor_set(module: &mut Module, from: u32, to: u32) {
    let words = module.word_list(&[to]);
    for global in module.globals.clone() {
        if module.decoration_word(global, decoration::DescriptorSet) == Some(from) {
            let notes = module.filter_notes(module.notes_of(global), |mut note: Note| {
                if note.kind == NoteKind::Decoration(decoration::DescriptorSet) {
                    note.words = words;
                }
                Some(note)
            });
            module.set_notes(global, notes);
        }
    }
}

pub(crate) fn set_maximal_reconvergence(module: &mut Module, wanted: bool) {
    const EXTENSION: &str = "SPV_KHR_maximal_reconvergence";
    let mode = execution_mode::MaximallyReconvergesKHR;
    module.header.extensions.retain(|name| name != EXTENSION);
    module.header.extensions.extend(wanted.then(|| EXTENSION.to_owned()));
    for index in 0..module.entry_points.len() {
        let function = module.entry_points[index].function;
        let modes = &mut module[function].modes;
        modes.retain(|known| known.mode != mode);
        modes.extend(wanted.then(|| ExecutionMode {
            mode,
            literals: Default::default(),
            values: Vec::new(),
        }));
    }
}
