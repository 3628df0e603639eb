//! Removes local arrays that only hold a copy of something unchanging.
//!
//! Front ends index a constant array, or one in a uniform block, by storing it in a variable first.
//! The first kind becomes one initialised variable for each constant; the second is read in place.

use super::survey::{Local, Survey, path};
use nirvana_ir::spv::storage_class;
use nirvana_ir::{Flags, MemoryAccess, Module, Op, Props, Value, Values};
use rustc_hash::FxHashMap;

pub fn is_candidate(local: &Local) -> bool {
    local.indexed && !local.escapes && local.stores == 1
}

pub fn constant_tables(m: &mut Module) -> bool {
    let cfg = m.cfg();
    let survey = Survey::new(m, &cfg);
    if !survey.locals.iter().any(is_candidate) {
        return false;
    }
    let (mut changed, mut sources) = (false, vec![Value::NONE; survey.locals.len()]);
    let mut unread: Vec<u32> = survey.locals.iter().map(|local| local.loads).collect();
    let mut stores = vec![Value::NONE; survey.locals.len()];
    for at in 0..m.functions().len() {
        let (func, mut tables) = (m.functions()[at], FxHashMap::default());
        let insts = cfg.preorder(func).iter().flat_map(|&block| m.insts(block));
        let accesses: Vec<Value> =
            insts.filter(|&inst| matches!(m.op(inst), Op::Load | Op::Store)).collect();
        for inst in accesses {
            let pointer = m.arg(inst, 0);
            let Some(local) = survey.local_of(pointer).filter(|local| is_candidate(local)) else {
                continue;
            };
            let index = survey.pointers[pointer].local as usize;
            if m.op(inst) == Op::Store && pointer == local.variable {
                let (value, start) = (m.arg(inst, 1), m[m[func].entry].first());
                sources[index] = if is_initializer(m, value) {
                    *tables.entry(value).or_insert_with(|| {
                        let table = m.before(start).local(local.ty);
                        m.set_args(table, &[value]);
                        table
                    })
                } else {
                    unchanging_source(m, value).unwrap_or_default()
                };
                stores[index] = inst;
            } else if m.op(inst) == Op::Load
                && sources[index].is_some()
                && cfg.dominates(m[stores[index]].block(), m[inst].block())
            {
                let indices: Values = path(m, pointer);
                let pointer = m.before(inst).chain(sources[index], &indices);
                m.args_mut(inst)[0] = pointer;
                m[inst].flags = (m[inst].flags - Flags::SPECULATABLE) | m.access_through(pointer);
                (changed, unread[index]) = (true, unread[index] - 1);
                if unread[index] == 0 {
                    m.remove(stores[index]);
                }
            }
        }
    }
    changed
}

fn is_initializer(m: &Module, value: Value) -> bool {
    m.op(value).is(Props::CONSTANT) && m.op(value) != Op::Undef
}

/// The pointer that a value was loaded from, if loading it again gives the same.
fn unchanging_source(m: &Module, value: Value) -> Option<Value> {
    if m.op(value) != Op::Load || !m[value].flags.contains(Flags::REORDERABLE) {
        return None;
    }
    let (pointer, access) = (m.arg(value, 0), MemoryAccess::from_imm(m[value].imm));
    let class = m.types.storage_class(m.ty(pointer))?;
    // Not every stage may index its inputs, and a divergent descriptor would need decorations.
    let is_buffer = [storage_class::Uniform, storage_class::StorageBuffer].contains(&class);
    let is_uniform = !m[pointer].flags.contains(Flags::NON_UNIFORM);
    (is_buffer
        && is_uniform
        && access == MemoryAccess::default()
        && crate::opt::facts::can_take_apart(m, m.ty(value)))
    .then_some(pointer)
}
