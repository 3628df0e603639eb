//! Gives each variable an offset among those of its kind.

use super::{Layout, SizeOf, too_large};
use crate::Error;
use crate::lower::emit::all_instructions;
use nirvana_ir::spv::{decoration, execution_model as model};
use nirvana_ir::{Modes, Module, NoteKind, Op, Table, Type, Value};

pub(super) const INTERFACE: Modes = Modes::INPUT.union(Modes::OUTPUT);

/// The offsets of variables, and the room that each kind takes, in the size function's unit.
/// Built-ins and handles take none.
#[derive(Clone, Debug, Default)]
pub struct Offsets {
    pub shared_size: u32,
    /// Private variables, and those of all functions.
    pub scratch_size: u32,
    /// For one vertex, where a stage sees several.
    pub num_inputs: u32,
    pub num_outputs: u32,
    /// Uniform blocks, push constants and constant data.
    pub num_uniforms: u32,
    /// A kernel's own variables in global memory.
    pub global_size: u32,
    offsets: Table<Value, Option<u32>>,
    per_vertex: Table<Value, bool>,
}

impl Offsets {
    /// Places the variables of these modes one after another, and changes nothing in the module.
    /// An array whose length is a specialization constant counts at its default.
    pub fn assign(module: &Module, modes: Modes, size_of: SizeOf) -> Result<Self, Error> {
        let mut all = Self { per_vertex: per_vertex_variables(module), ..Self::default() };
        let (mut memory, mut interface) = (Layout::new(size_of), Layout::undecorated(size_of));
        let mut variables = variables(module);
        variables.retain(|&variable| has_offset(module, variable, modes));
        // The blocks of shared memory all start at zero, so they come before the rest.
        variables.sort_by_key(|&variable| !is_shared_block(module, variable));
        for variable in variables {
            let (mode, (_, ty)) = (module.mode(variable), all.outer_arrays(module, variable));
            let layout = if INTERFACE.contains(mode) { &mut interface } else { &mut memory };
            let size =
                layout.size(module, ty).map_err(|error| Error { value: variable, ..error })?;
            let total = match mode {
                Modes::SHARED => &mut all.shared_size,
                Modes::GLOBAL => &mut all.global_size,
                Modes::INPUT => &mut all.num_inputs,
                Modes::OUTPUT => &mut all.num_outputs,
                _ if Modes::LOCAL.contains(mode) => &mut all.scratch_size,
                _ => &mut all.num_uniforms,
            };
            let align = size
                .align
                .max(module.decoration_word(variable, decoration::Alignment).unwrap_or(1));
            let start = if is_shared_block(module, variable) { 0 } else { *total };
            let start = start.checked_next_multiple_of(align).ok_or_else(too_large)?;
            *total = start.checked_add(size.size).ok_or_else(too_large)?.max(*total);
            all.offsets[variable] = Some(start);
        }
        Ok(all)
    }

    pub fn of(&self, variable: Value) -> Option<u32> {
        self.offsets[variable]
    }

    /// How many arrays around a variable's type choose a descriptor or a vertex, and the type
    /// inside them.
    pub(crate) fn outer_arrays(&self, module: &Module, variable: Value) -> (u32, Type) {
        let mut ty = module.types.pointee(module.ty(variable)).unwrap_or(Type::VOID);
        let is_buffer = module.mode(variable).intersects(Modes::UNIFORM | Modes::STORAGE_BUFFER);
        let (inside, mut levels) = (module.types.without_arrays(ty), 0);
        while ty != inside && (is_buffer || (levels == 0 && self.per_vertex[variable])) {
            (ty, levels) = (module.types.part(ty, 0).expect("it is an array"), levels + 1);
        }
        (levels, ty)
    }
}

pub(super) fn variables(module: &Module) -> Vec<Value> {
    let all = module.globals.iter().copied().chain(all_instructions(module));
    all.filter(|&value| module.op(value) == Op::Variable).collect()
}

/// Whether a variable holds data of the application's, rather than a built-in or a handle.
pub(super) fn holds_data(module: &Module, variable: Value) -> bool {
    let ty = module
        .types
        .without_arrays(module.types.pointee(module.ty(variable)).unwrap_or(Type::VOID));
    let is_data = module.types.is_data(ty) || module.types.pointee(ty).is_some();
    is_data && !is_decorated(module, variable, decoration::BuiltIn)
}

/// Whether a variable, or a member of its block, has a decoration.
fn is_decorated(module: &Module, variable: Value, kind: u32) -> bool {
    let ty = module
        .types
        .without_arrays(module.types.pointee(module.ty(variable)).unwrap_or(Type::VOID));
    let mut notes =
        module.notes(module.notes_of(variable)).chain(module.notes(module.types.notes(ty)));
    notes.any(|note| note.kind == NoteKind::Decoration(kind))
}

fn has_offset(module: &Module, variable: Value, modes: Modes) -> bool {
    let counted = Modes::LOCAL
        | Modes::SHARED
        | Modes::GLOBAL
        | Modes::OUTPUT
        | (Modes::CONSTANT - Modes::SHADER_RECORD);
    (modes & counted).contains(module.mode(variable)) && holds_data(module, variable)
}

fn is_shared_block(module: &Module, variable: Value) -> bool {
    module.mode(variable) == Modes::SHARED && is_decorated(module, variable, decoration::Block)
}

fn per_vertex_variables(module: &Module) -> Table<Value, bool> {
    let mut per_vertex = Table::default();
    for entry in &module.entry_points {
        let modes = match entry.model {
            model::TessellationControl => INTERFACE,
            model::TessellationEvaluation | model::Geometry => Modes::INPUT,
            model::MeshEXT | model::MeshNV => Modes::OUTPUT,
            _ => Modes::empty(),
        };
        for &variable in &entry.interface {
            let has = |kind| is_decorated(module, variable, kind);
            per_vertex[variable] |= has(decoration::PerVertexKHR)
                || (modes.intersects(module.mode(variable)) && !has(decoration::Patch));
        }
    }
    per_vertex
}
