//! Removes the outputs, stores and lanes that the next stage does not read.

use super::Boundary;
use nirvana_ir::spv::{execution_model, storage_class};
use nirvana_ir::{Module, Op, Type, Value, Values};

/// Returns whether the producer changed. With `keep_variables`, only their stores go.
pub fn drop_unread(boundary: &Boundary, m: &mut Module, keep_variables: bool) -> bool {
    let Boundary { outputs, writes, reads, .. } = boundary;
    // An input that is declared needs its output, even if it is not read.
    let (mut declared, mut wanted) =
        (vec![false; writes.is_read.len()], vec![false; writes.is_read.len()]);
    for (input, &is_read) in reads.is_read.iter().enumerate() {
        if let Some(output) = boundary.output_of(input) {
            (declared[output], wanted[output]) = (true, wanted[output] | is_read);
        }
    }
    let mut goes = Vec::new();
    for (output, &escapes) in outputs.variables.iter().zip(&writes.escapes) {
        let scalars = || output.scalars.clone();
        let stays = escapes || output.captured;
        let reads_back = scalars().any(|at| writes.is_read[at]);
        let is_own = super::stage(m) != execution_model::TessellationControl;
        let is_plain =
            m.types.members(m.types.without_arrays(m.variable(output.variable).ty)).is_empty();
        let can_go = !stays && !keep_variables && (!reads_back || (is_own && is_plain));
        goes.push(can_go && !scalars().any(|at| declared[at]));
        scalars().for_each(|at| wanted[at] |= stays || writes.is_read[at]);
    }
    let mut changed = false;
    for (store, view) in &writes.stores {
        let wanted = &wanted[view.scalars.clone()];
        if !wanted.contains(&true) {
            m.remove(*store);
            changed = true;
        } else if view.is_exact() && wanted.contains(&false) {
            changed |= blank_lanes(m, *store, wanted);
        }
    }
    // What is left of a variable that goes is private, for the optimiser to promote or remove.
    let make_private = |m: &mut Module, pointer: Value| {
        let pointee = m.types.pointee(m.ty(pointer)).unwrap_or(Type::VOID);
        m.types.pointer(storage_class::Private, pointee)
    };
    for (address, _) in writes.addresses.iter().filter(|(_, view)| goes[view.varying]) {
        m[*address].ty = make_private(m, *address);
    }
    for (output, _) in outputs.variables.iter().zip(&goes).filter(|(_, goes)| **goes) {
        let (old, ty) = (output.variable, make_private(m, output.variable));
        let private = m.make_variable(ty, m.args(old).first().copied(), Default::default());
        let lists_private = m.header.version >= 4;
        let interface = &mut m.entry_points[0].interface;
        interface.retain(|&listed| listed != old);
        interface.extend(lists_private.then_some(private));
        m.globals.iter_mut().filter(|global| **global == old).for_each(|global| *global = private);
        m.replace(old, private);
        changed = true;
    }
    m.resolve_aliases();
    changed
}

/// Stores a vector that is built from parts without those that hold only unwanted lanes.
fn blank_lanes(m: &mut Module, store: Value, wanted: &[bool]) -> bool {
    let value = m.arg(store, 1);
    if m.op(value) != Op::Construct || !m.ty(value).is_vector() {
        return false;
    }
    let (mut parts, mut lanes) = (Values::from_slice(m.args(value)), wanted.iter());
    for part in &mut parts {
        let ty = m.ty(*part);
        let is_wanted =
            lanes.by_ref().take(ty.lanes() as usize).fold(false, |any, &lane| any | lane);
        // A constant costs nothing to keep.
        if !is_wanted && m[*part].block().is_some() {
            *part = m.undef(ty);
        }
    }
    let changed = parts[..] != *m.args(value);
    if changed {
        let mut b = m.before(store);
        let blanked = b.construct(b.ty(value), &parts);
        b.args_mut(store)[1] = blanked;
    }
    changed
}
