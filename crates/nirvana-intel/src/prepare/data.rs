//! Data that a driver supplies: a module's constants, and structs passed by value.

use crate::compile::refuse;
use nirvana_ir::spv::storage_class;
use nirvana_ir::{Modes, Module, Op, Type, Value};
use nirvana_passes::Error;
use nirvana_passes::lower::Offsets;

const MAX_CONSTANT_BYTES: u32 = 64 << 20;

/// Gives each invocation its own copy of a struct passed by value, so that what is left of the
/// parameter is only read, and at constant offsets.
pub fn copy_value_parameters(m: &mut Module) {
    for function in m.entry_points.iter().map(|entry| entry.function).collect::<Vec<_>>() {
        let entry = m[function].entry;
        for old in m.params(entry).to_vec() {
            let pointee = m.types.pointee(m.ty(old));
            let in_function = m.types.storage_class(m.ty(old)) == Some(storage_class::Function);
            let Some(pointee) = pointee.filter(|_| in_function) else { continue };
            let mut params = m.params(entry).to_vec();
            let new = m.add_param(entry, m.ty(old));
            params.iter_mut().filter(|param| **param == old).for_each(|param| *param = new);
            m.set_params(entry, &params);
            let mut b = m.before(m[entry].first());
            let copy = b.local(pointee);
            let whole = b.load(new);
            b.store(copy, whole);
            m.replace(old, copy);
        }
    }
    m.resolve_aliases();
}

/// Stores each constant's initial value to it, for the layout to take apart. Returns the variables.
pub fn store_initializers(m: &mut Module) -> Vec<Value> {
    let is_data =
        |m: &Module, value| m.op(value) == Op::Variable && m.mode(value) == Modes::UNIFORM_CONSTANT;
    let mut variables = m.globals.clone();
    variables.retain(|&variable| is_data(m, variable) && !m.args(variable).is_empty());
    let start = m[m[m.entry_points[0].function].entry].first();
    for &variable in &variables {
        let initial = m.arg(variable, 0);
        m.before(start).store(variable, initial);
    }
    variables
}

/// Removes the pieces of those stores, and returns the bytes that they would have written.
pub fn collect(m: &mut Module, offsets: &Offsets, variables: &[Value]) -> Result<Vec<u8>, Error> {
    if variables.is_empty() {
        return Ok(Vec::new());
    } else if offsets.num_uniforms > MAX_CONSTANT_BYTES {
        return refuse("there are more than 64 MiB of constant data");
    }
    let mut data = vec![0; (offsets.num_uniforms as usize).next_multiple_of(4)];
    let entry = m[m.entry_points[0].function].entry;
    let is_piece = |m: &Module, inst| {
        m.op(inst) == Op::Store && m.modes_behind(m.arg(inst, 0)) == Modes::UNIFORM_CONSTANT
    };
    for store in m.insts(entry).filter(|&inst| is_piece(m, inst)).collect::<Vec<_>>() {
        let [pointer, value] = m.first_args(store);
        let (base, offset) = super::merge::base_and_offset(m, pointer);
        let (Some(start), Some(offset)) = (offsets.of(base), m.as_const(offset)) else {
            return Err(Error::at(store, "this constant has no fixed layout"));
        };
        let mut at = start as usize + offset as usize;
        let ty: Type = m.ty(value);
        if !ty.is_numeric() {
            return Err(Error::at(store, "a pointer in constant data is not supported"));
        }
        for lane in 0..ty.lanes() {
            let part = if ty.is_vector() {
                m.args(value).get(lane as usize).copied()
            } else {
                Some(value)
            };
            let bits = part.and_then(|part| m.as_const(part)).unwrap_or(0);
            let size = ty.bits().div_ceil(8) as usize;
            data[at..at + size].copy_from_slice(&bits.to_le_bytes()[..size]);
            at += size;
        }
        m.remove(store);
    }
    Ok(data)
}
