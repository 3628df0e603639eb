//! Makes one type of structs whose members and decorations all match, and so of the types that
//! are built on them. The first one's names stay. Blocks must agree in their names too, since
//! hosts find their members by name.

use nirvana_ir::spv::decoration::{Block, BufferBlock};
use nirvana_ir::{Module, NoteKind, Table, Type, TypeKind};
use rustc_hash::FxHashMap;

type Decorations = Vec<(u32, NoteKind, Vec<u32>)>;

pub fn merge_types(m: &mut Module) -> bool {
    let mut merged: Table<Type, Type> = Table::default();
    let mut seen: FxHashMap<(TypeKind, Vec<Type>, Decorations), Type> = FxHashMap::default();
    let mut changed = false;
    for ty in m.types.declared() {
        let current = |ty: Type| merged[ty].some().unwrap_or(ty);
        let (mut kind, members) = (
            *m.types.kind(ty),
            m.types.members(ty).iter().map(|&member| current(member)).collect(),
        );
        match &mut kind {
            TypeKind::Struct { members } => *members = Default::default(),
            TypeKind::Array { element: inner, .. }
            | TypeKind::RuntimeArray { element: inner, .. }
            | TypeKind::Pointer { pointee: inner, .. } => {
                *inner = current(*inner);
            }
            _ => continue,
        }
        let notes = m.types.notes(ty);
        let is_block = [Block, BufferBlock].iter().any(|&kind| m.decoration(notes, kind).is_some());
        let notes = m.notes(notes).filter(|note| is_block || note.kind != NoteKind::Name);
        let mut decorations: Decorations =
            notes.map(|note| (note.member, note.kind, m[note.words].to_vec())).collect();
        decorations.sort_unstable();
        let first = *seen.entry((kind, members, decorations)).or_insert(ty);
        if first != ty {
            merged[ty] = first;
            changed = true;
        }
    }
    if changed {
        m.substitute_types(|ty| merged[ty].some().unwrap_or(ty));
    }
    changed
}
