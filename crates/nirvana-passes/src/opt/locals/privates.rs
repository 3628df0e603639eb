//! Makes a private variable local to the one entry point that uses it.
//!
//! `ssa` needs no help to turn such a variable into values. This is for those that stay in memory.

use super::survey::Survey;
use nirvana_ir::spv::storage_class::Function;
use nirvana_ir::{Block, Modes, Module, Op, Table, Value};

pub fn localize_privates(m: &mut Module) -> bool {
    let cfg = m.cfg();
    let survey = Survey::new(m, &cfg);
    let mut entries = Table::new(m.block_bound(), Block::NONE);
    for &func in m.functions() {
        cfg.blocks_of(func).iter().for_each(|&block| entries[block] = m[func].entry);
    }
    let accesses = survey.instructions();
    let of_private = |access: &super::survey::Access| {
        let local = survey.local_of(access.pointer(m))?;
        (!local.escapes && m.mode(local.variable) == Modes::PRIVATE).then_some((access.inst, local))
    };
    let accesses: Vec<_> = accesses.filter_map(of_private).collect();
    let (mut users, mut is_shared) =
        (Table::<Value, Block>::default(), Table::<Value, bool>::default());
    for &(inst, local) in &accesses {
        let entry = entries[m[inst].block()];
        let earlier = std::mem::replace(&mut users[local.variable], entry);
        is_shared[local.variable] |= earlier.is_some() && earlier != entry;
    }

    let mut moved: Table<Value, Value> = Table::default();
    for (inst, local) in accesses.into_iter().filter(|(_, local)| !is_shared[local.variable]) {
        let old = local.variable;
        if moved[old].is_none() {
            let (ty, entry) = (m.types.pointer(Function, local.ty), users[old]);
            moved[old] = m.make_variable(ty, m.args(old).first().copied(), m.notes_of(old));
            m.place(moved[old], entry, m[entry].first());
        }
        if m.arg(inst, 0) == old {
            m.args_mut(inst)[0] = moved[old];
        }
        if let (Op::Chain, Some(pointee)) = (m.op(inst), m.types.pointee(m.ty(inst))) {
            m[inst].ty = m.types.pointer(Function, pointee);
        }
    }
    let (before, stays) = (m.globals.len(), |&global: &Value| moved[global].is_none());
    m.globals.retain(stays);
    m.entry_points.iter_mut().for_each(|entry| entry.interface.retain(stays));
    m.globals.len() != before
}
