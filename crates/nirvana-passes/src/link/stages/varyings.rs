//! The inputs or outputs that have locations, flattened to one list of scalars.

use nirvana_ir::spv::{decoration, execution_model as model};
use nirvana_ir::{Modes, Module, Note, NoteKind, Notes, Table, Type, TypeKind, Value};
use std::collections::BTreeMap;
use std::ops::Range;

/// Far more than any device has, so that a huge array is given up on quickly.
const MAX_SCALARS: usize = 4096;
const MAX_DEPTH: u32 = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    location: u32,
    component: u32,
    per_patch: bool,
}

impl std::fmt::Display for Slot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let kind = if self.per_patch { "per-patch " } else { "" };
        write!(f, "{kind}location {}, component {}", self.location, self.component)
    }
}

#[derive(Clone, Copy)]
pub struct Scalar {
    pub slot: Slot,
    pub ty: Type,
}

pub struct Varying {
    pub variable: Value,
    pub scalars: Range<usize>,
    /// Its outermost array has an element for each vertex, and they share their locations.
    pub per_vertex: bool,
    /// Transform feedback records it.
    pub captured: bool,
}

#[derive(Default)]
pub struct Varyings {
    pub variables: Vec<Varying>,
    pub scalars: Vec<Scalar>,
    by_slot: BTreeMap<Slot, usize>,
    /// For each type inside a variable, where each part's scalars start, and where the last ends.
    starts: Table<Type, Vec<usize>>,
}

/// Whether a variable, or a member of its block, has a decoration whose word passes a test.
fn is_decorated(m: &Module, variable: Value, kind: u32, test: fn(&[u32]) -> bool) -> bool {
    let block = m.types.notes(m.types.without_arrays(m.variable(variable).ty));
    let mut notes = m.notes(m.notes_of(variable)).chain(m.notes(block));
    notes.any(|note| note.kind == NoteKind::Decoration(kind) && test(&m[note.words]))
}

impl Varyings {
    /// None if a size depends on specialization, or a type is not plain data.
    pub fn new(m: &Module, mode: Modes) -> Option<Self> {
        let (mut this, entry) = (Self::default(), &m.entry_points[0]);
        let mut listed = entry.interface.clone();
        listed.sort_unstable();
        listed.dedup();
        for variable in listed.into_iter().filter(|&variable| m.mode(variable) == mode) {
            let has = |kind| is_decorated(m, variable, kind, |_| true);
            // Only the first stream is rasterised.
            let is_aside = is_decorated(m, variable, decoration::Stream, |words| words != [0]);
            if has(decoration::BuiltIn) || is_aside || has(decoration::PerTaskNV) {
                continue;
            }
            if has(decoration::PerViewNV) || has(decoration::PassthroughNV) {
                return None;
            }
            let per_vertex = match entry.model {
                model::TessellationControl => !has(decoration::Patch),
                model::TessellationEvaluation => mode == Modes::INPUT && !has(decoration::Patch),
                model::Geometry => mode == Modes::INPUT,
                model::MeshNV | model::MeshEXT => true,
                _ => has(decoration::PerVertexKHR),
            };
            let (ty, first) = (m.variable(variable).ty, this.scalars.len());
            let mut next = Slot { per_patch: has(decoration::Patch), ..Slot::default() };
            next.follow(m, m.notes_of(variable), Note::WHOLE);
            this.flatten(m, if per_vertex { m.types.part(ty, 0)? } else { ty }, &mut next, 0)?;
            let (scalars, captured) = (first..this.scalars.len(), has(decoration::Offset));
            this.variables.push(Varying { variable, scalars, per_vertex, captured });
        }
        Some(this)
    }

    fn flatten(&mut self, m: &Module, ty: Type, next: &mut Slot, depth: u32) -> Option<()> {
        let first = self.scalars.len();
        if ty.is_numeric() {
            let words = ty.bits().div_ceil(32);
            for word in (0..ty.lanes()).map(|lane| next.component + lane * words) {
                let location = next.location.checked_add(word / 4)?;
                let slot = Slot { location, component: word % 4, ..*next };
                self.by_slot.insert(slot, self.scalars.len());
                self.scalars.push(Scalar { slot, ty: ty.lane() });
            }
            next.location = next.location.checked_add((ty.lanes() * words).div_ceil(4))?;
            return (self.scalars.len() <= MAX_SCALARS).then_some(());
        }
        let mut starts = vec![0];
        let fits = |&count: &u32| (1..=MAX_SCALARS as u32).contains(&count) && depth < MAX_DEPTH;
        for index in 0..m.part_count(ty).filter(fits)? {
            if matches!(m.types.kind(ty), TypeKind::Struct { .. }) {
                next.follow(m, m.types.notes(ty), index);
            }
            self.flatten(m, m.types.part(ty, index)?, next, depth + 1)?;
            starts.push(self.scalars.len() - first);
        }
        self.starts[ty] = starts;
        Some(())
    }

    pub fn at(&self, slot: Slot) -> Option<usize> {
        self.by_slot.get(&slot).copied()
    }

    /// The scalars of a part, counted from the start of its whole. None if there is no such part,
    /// or the type is neither a vector nor inside any variable.
    pub fn part(&self, whole: Type, index: u64) -> Option<Range<usize>> {
        let index = usize::try_from(index).ok()?;
        if whole.is_vector() {
            return (index < whole.lanes() as usize).then_some(index..index.wrapping_add(1));
        }
        Some(*self.starts[whole].get(index)?..*self.starts[whole].get(index + 1)?)
    }
}

impl Slot {
    /// Moves to where a variable or member says that it is.
    fn follow(&mut self, m: &Module, notes: Notes, member: u32) {
        let word = |kind| m.member_decoration(notes, member, kind)?.first().copied();
        self.location = word(decoration::Location).unwrap_or(self.location);
        self.component = word(decoration::Component).unwrap_or(0) % 4;
    }
}
