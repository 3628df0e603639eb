//! Makes constant data of the variables that start as a constant and are only read. Each
//! invocation would otherwise fill a copy of its own in scratch.

use nirvana_ir::spv::storage_class::UniformConstant;
use nirvana_ir::{Flags, Modes, Module, Op, Props, Table, Value};
use rustc_hash::FxHashMap;

pub fn share(m: &mut Module) {
    let cfg = m.cfg();
    let insts = || cfg.blocks().iter().flat_map(|&block| m.insts(block));
    let is_table = |&value: &Value| {
        m.op(value) == Op::Variable
            && Modes::LOCAL.contains(m.mode(value))
            && m.args(value).first().is_some_and(|&initial| m.op(initial).is(Props::CONSTANT))
            && m.types.is_data(m.variable(value).ty)
    };
    let mut tables: Vec<_> = m.globals.iter().copied().chain(insts()).filter(is_table).collect();
    if tables.is_empty() {
        return;
    }

    // For each pointer into one of them, which that is.
    let mut roots = Table::new(m.value_bound(), Value::NONE);
    tables.iter().for_each(|&table| roots[table] = table);
    let (mut escapes, mut users) = (Table::<Value, bool>::default(), Vec::new());
    let mut escape = |root: Value| root.some().into_iter().for_each(|root| escapes[root] = true);
    for inst in insts() {
        let reads = matches!(m.op(inst), Op::Chain | Op::Load);
        m.args(inst)[usize::from(reads)..].iter().for_each(|&arg| escape(roots[arg]));
        if reads && roots[m.arg(inst, 0)].is_some() {
            users.push((inst, roots[m.arg(inst, 0)]));
            if m.op(inst) == Op::Chain {
                roots[inst] = roots[m.arg(inst, 0)];
            }
        }
    }
    let edges = cfg.blocks().iter().flat_map(|&block| m.edges(block));
    edges.flat_map(|edge| &m[edge.args]).for_each(|&arg| escape(roots[arg]));
    tables.retain(|&table| !escapes[table]);

    let is_kept = |&value: &Value| roots[value] != value || escapes[value];
    m.globals.retain(is_kept);
    m.entry_points.iter_mut().for_each(|entry| entry.interface.retain(is_kept));
    let mut shared = FxHashMap::default();
    for table in tables {
        let (ty, initial) = (m.variable(table).ty, m.arg(table, 0));
        let add = || m.add_global(UniformConstant, ty, Some(initial));
        let data = *shared.entry(initial).or_insert_with(add);
        m.replace(table, data);
    }
    for (user, _) in users.into_iter().filter(|&(_, root)| !escapes[root]) {
        m[user].flags |= Flags::READONLY | Flags::REORDERABLE;
        if let (Op::Chain, Some(pointee)) = (m.op(user), m.types.pointee(m.ty(user))) {
            m[user].ty = m.types.pointer(UniformConstant, pointee);
        }
    }
    m.resolve_aliases();
}
