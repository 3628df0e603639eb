//! Removes local arrays that only hold a copy of something which does not change while they are read.
//!
//! Front ends index an array value by storing it in a variable first. A constant becomes one
//! initialised variable; an array in a uniform block, or in another variable, is read in place.

use super::survey::{Local, Survey, path};
use crate::opt::facts::can_take_apart;
use nirvana_ir::analysis::Cfg;
use nirvana_ir::spv::storage_class;
use nirvana_ir::{Flags, MemoryAccess, Modes, Module, Op, Props, Table, Value};
use rustc_hash::FxHashMap;

pub fn is_candidate(local: &Local) -> bool {
    local.indexed && !local.escapes && !local.is_split && local.stores == 1 && local.loads > 0
}

#[derive(Clone, Copy, Default)]
struct Replica {
    store: Value,
    source: Value,
    redirected: u32,
}

pub fn constant_tables(m: &mut Module) -> bool {
    let cfg = m.cfg();
    let mut survey = Survey::new(m, &cfg);
    read_in_place(m, &cfg, &mut survey)
}

/// Passes over the survey's accesses that have gone since, and keeps its counts and chains current.
pub(super) fn read_in_place(m: &mut Module, cfg: &Cfg, survey: &mut Survey) -> bool {
    if !survey.locals.iter().any(is_candidate) {
        return false;
    }
    let accesses = survey.instructions();
    let is_transfer =
        |&inst: &Value| matches!(m.op(inst), Op::Load | Op::Store) && m[inst].block().is_some();
    let accesses: Vec<Value> = accesses.map(|access| access.inst).filter(is_transfer).collect();
    let mut stores_left: Vec<u32> = survey.locals.iter().map(|local| local.stores).collect();
    let mut copies = vec![Replica::default(); survey.locals.len()];
    // A load after its variable's last store in preorder dominates none of them, so none can come
    // between it and what it dominates.
    let mut is_final: Table<Value, bool> = Table::default();
    let mut tables = FxHashMap::default();
    let (mut entry, mut entries) = (nirvana_ir::Block::NONE, m.functions().to_vec().into_iter());
    let mut changed = false;
    for inst in accesses {
        while !cfg.dominates(entry, m[inst].block()) {
            entry = m[entries.next().expect("accesses are in the order of functions")].entry;
            tables.clear();
        }
        let pointer = m.arg(inst, 0);
        let index = survey.pointers[pointer].local as usize;
        let (local, copy) = (&survey.locals[index], &mut copies[index]);
        if m.op(inst) == Op::Store {
            stores_left[index] -= 1;
            let value = m.resolve(m.arg(inst, 1));
            if !is_candidate(local) || pointer != local.variable {
                continue;
            }
            copy.store = inst;
            if m.op(value).is(Props::CONSTANT) && m.op(value) != Op::Undef {
                copy.source = *tables.entry(value).or_insert_with(|| {
                    let table = m.before(m[entry].first()).local(local.ty);
                    m.set_args(table, &[value]);
                    table
                });
            } else if is_final[value] || is_unchanging(m, value) {
                copy.source = m.resolve(m.arg(value, 0));
            }
        } else if copy.source.is_some() && cfg.dominates(m[copy.store].block(), m[inst].block()) {
            let indices = path(m, pointer);
            let pointer = m.before(inst).chain(copy.source, &indices);
            m.args_mut(inst)[0] = pointer;
            m[inst].imm =
                MemoryAccess { alignment: 0, ..MemoryAccess::from_imm(m[inst].imm) }.to_imm();
            if m.op(pointer) == Op::Chain && m.modes_behind(pointer).intersects(Modes::LOCAL) {
                survey.computed_chains.push(pointer);
            }
            m[inst].flags = (m[inst].flags - Flags::SPECULATABLE) | m.access_through(pointer);
            (changed, copy.redirected) = (true, copy.redirected + 1);
            if copy.redirected == local.loads {
                m.remove(copy.store);
            }
        } else if stores_left[index] == 0
            && !local.escapes
            && !local.expires
            && !is_candidate(local)
            && !m.ty(inst).is_numeric()
        {
            is_final[inst] = true;
        }
    }
    for (local, copy) in survey.locals.iter_mut().zip(copies) {
        local.loads -= copy.redirected;
    }
    changed
}

/// Whether a value was loaded from a buffer, and loading it again gives the same.
fn is_unchanging(m: &Module, value: Value) -> bool {
    if m.op(value) != Op::Load || !m[value].flags.contains(Flags::REORDERABLE) {
        return false;
    }
    let pointer = m.resolve(m.arg(value, 0));
    // Not every stage may index its inputs, and a divergent descriptor would need decorations.
    let class = m.types.storage_class(m.ty(pointer));
    matches!(class, Some(storage_class::Uniform | storage_class::StorageBuffer))
        && !m[pointer].flags.contains(Flags::NON_UNIFORM)
        && MemoryAccess::from_imm(m[value].imm) == MemoryAccess::default()
        && can_take_apart(m, m.ty(value))
}
