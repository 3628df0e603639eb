//! Types of two modules that are alike, though structs are nominal.

use nirvana_ir::spv::decoration;
use nirvana_ir::{Builder, Module, NoteKind, Type, TypeKind, Value, Values};
use rustc_hash::FxHashSet;

/// The most parts of a struct that is passed by value between two types.
const MAX_CONVERTED_PARTS: u32 = 1024;

/// The decorations of a type that decide its layout, in a fixed order.
fn layout(m: &Module, ty: Type) -> Vec<(u32, u32, &[u32])> {
    use decoration::{CPacked, MatrixStride, Offset, RowMajor};
    let notes = m.notes(m.types.notes(ty)).filter_map(|note| match note.kind {
        NoteKind::Decoration(kind) if [CPacked, MatrixStride, Offset, RowMajor].contains(&kind) => {
            Some((note.member, kind, &m[note.words]))
        }
        _ => None,
    });
    let mut notes: Vec<_> = notes.collect();
    notes.sort_unstable();
    notes
}

/// If the lists hold like types, each struct within the first with its match in the second.
pub fn matching_structs(
    left: &Module,
    left_types: Vec<Type>,
    right: &Module,
    right_types: Vec<Type>,
) -> Option<Vec<(Type, Type)>> {
    use TypeKind::*;
    let mut alike = left_types.len() == right_types.len();
    let mut pending: Vec<_> = left_types.into_iter().zip(right_types).collect();
    let (mut seen, mut structs) = (FxHashSet::default(), Vec::new());
    let is_incomplete = |m: &Module, ty| matches!(*m.types.kind(ty), Opaque { opcode, .. } if opcode == nirvana_ir::spv::op::TypeOpaque);
    while let Some((x, y)) = pending.pop().filter(|_| alike) {
        if !seen.insert((x, y)) {
            continue;
        }
        alike = match (*left.types.kind(x), *right.types.kind(y)) {
            (Void | Numeric, _) => x == y,
            (Struct { members }, Struct { members: others }) => {
                structs.push((x, y));
                pending.extend(left[members].iter().copied().zip(right[others].iter().copied()));
                members.len() == others.len() && layout(left, x) == layout(right, y)
            }
            (Pointer { class, pointee, .. }, Pointer { class: other, pointee: target, .. }) => {
                let is_known = !is_incomplete(left, pointee) && !is_incomplete(right, target);
                pending.extend(is_known.then_some((pointee, target)));
                class == other
            }
            (Array { element, stride, .. }, Array { element: other, stride: step, .. })
            | (RuntimeArray { element, stride }, RuntimeArray { element: other, stride: step }) => {
                pending.push((element, other));
                stride == step && left.part_count(x) == right.part_count(y)
            }
            (SampledImage { image }, SampledImage { image: other }) => {
                pending.push((image, other));
                true
            }
            (Function { result, params }, Function { result: other, params: others }) => {
                pending.push((result, other));
                pending.extend(left[params].iter().copied().zip(right[others].iter().copied()));
                params.len() == others.len()
            }
            (Opaque { opcode, operands }, Opaque { opcode: other, operands: others }) => {
                let literal = |m: &Module, value| {
                    m.as_const(value)
                        .or((m.op(value) == nirvana_ir::Op::Literal).then_some(m[value].imm))
                };
                let literals = left[operands].iter().map(|&value| literal(left, value));
                opcode == other
                    && literals.eq(right[others].iter().map(|&value| literal(right, value)))
            }
            (one, other) => one == other,
        };
    }
    alike.then_some(structs)
}

/// A value as a like type, unless it has too many parts.
pub fn convert(b: &mut Builder, value: Value, to: Type) -> Option<Value> {
    convert_within(b, value, to, &mut { MAX_CONVERTED_PARTS })
}

fn convert_within(b: &mut Builder, value: Value, to: Type, budget: &mut u32) -> Option<Value> {
    if b.ty(value) == to || b.types.pointee(to).is_some() {
        return Some(b.bitcast(value, to));
    }
    let (count, mut parts) = (b.part_count(to)?, Values::new());
    *budget = budget.checked_sub(count)?;
    for index in 0..count {
        let part = b.extract(value, index);
        parts.push(convert_within(b, part, b.types.part(to, index)?, budget)?);
    }
    Some(b.construct(to, &parts))
}
