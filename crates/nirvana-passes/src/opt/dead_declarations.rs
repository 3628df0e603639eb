//! Removes functions, variables and specialization constants that nothing uses, and trims each
//! entry point's interface. Types and plain constants need no pass: only those in use are written.

use super::Uses;
use super::facts::is_exported;
use super::inline::CallGraph;
use crate::Options;
use nirvana_ir::spv::decoration;
use nirvana_ir::{Func, Modes, Module, NoteKind, Op, Props, Table, TypeKind, Value};

pub fn remove_dead_functions(m: &mut Module) -> bool {
    call_graph(m).is_some_and(|graph| remove_uncalled(m, &graph))
}

/// A module of one function has no calls to search for.
fn call_graph(m: &Module) -> Option<CallGraph> {
    (m.functions().len() > 1).then(|| CallGraph::new(m))
}

fn remove_uncalled(m: &mut Module, graph: &CallGraph) -> bool {
    let (before, mut needed) = (m.functions().len(), graph.roots(m));
    for func in graph.callers_first() {
        if needed[func] {
            graph.callees(func).iter().for_each(|&callee| needed[callee] = true);
        }
    }
    m.retain_functions(|&func| needed[func]);
    m.functions().len() != before
}

/// With exact `uses`, a module of one function need not be searched.
pub fn remove_dead_declarations(m: &mut Module, options: &Options, uses: Option<&Uses>) -> bool {
    let mut used_by: Table<Func, Vec<Value>> = Table::new(m.function_bound(), Vec::new());
    let (graph, mut changed) = (call_graph(m), false);
    if let (&[func], Some(uses)) = (m.functions(), uses) {
        used_by[func] = m.globals.clone();
        used_by[func].retain(|&global| uses[global] > 0);
    } else {
        changed = graph.as_ref().is_some_and(|graph| remove_uncalled(m, graph));
        list_used_globals(m, &mut used_by);
    }
    let mut needed = Table::new(global_bound(m), false);
    let mut pending = Vec::with_capacity(2 * m.globals.len() + 16);
    pending.extend(&m.pinned);
    pending.extend(m.globals.iter().filter(|&&global| must_stay(m, global, options)));
    for &func in m.functions() {
        pending.extend(&used_by[func]);
        pending.extend(m[func].modes.iter().flat_map(|mode| &mode.values));
    }
    pending.extend(sizes_in_types(m));
    changed |= trim_interfaces(m, options, &used_by, graph.as_ref());
    pending.extend(m.entry_points.iter().flat_map(|entry| &entry.interface));
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut needed[value], true) {
            pending.extend(m.args(value));
        }
    }
    let before = m.globals.len();
    m.globals.retain(|&global| needed[global]);
    changed || m.globals.len() != before
}

/// Globals are mostly the first values, so tables over them can be short.
fn global_bound(m: &Module) -> usize {
    m.globals.last().map_or(0, |last| last.0 as usize + 1)
}

/// For each function, its operands that stand in no block.
fn list_used_globals(m: &Module, used_by: &mut Table<Func, Vec<Value>>) {
    let (cfg, mut last_user) = (m.cfg(), Table::new(m.value_bound(), Func::NONE));
    for &func in m.functions() {
        let mut note = |value: Value| {
            if m[value].block().is_none()
                && std::mem::replace(&mut last_user[value], func) != func
                && m.op(value) != Op::Const
            {
                used_by[func].push(value);
            }
        };
        for &block in cfg.blocks_of(func) {
            for inst in m.insts(block) {
                m.args(inst).iter().copied().for_each(&mut note);
            }
            m.edges(block).iter().flat_map(|edge| &m[edge.args]).copied().for_each(&mut note);
        }
    }
}

/// The specialization constants that types depend on.
fn sizes_in_types(m: &Module) -> Vec<Value> {
    let mut sizes = Vec::new();
    for ty in m.types.declared() {
        match *m.types.kind(ty) {
            TypeKind::Array { length, .. } => sizes.push(m.resolve(length)),
            TypeKind::Opaque { operands, .. } => sizes.extend(&m[operands]),
            _ => {}
        }
    }
    sizes.retain(|&size| !m.op(size).is(Props::CONSTANT));
    sizes
}

fn must_stay(m: &Module, global: Value, options: &Options) -> bool {
    let notes = m.notes_of(global);
    let has = |kind| m.decoration(notes, kind).is_some();
    match m.op(global) {
        // `OpTraceNV` names its payload by location.
        Op::Variable if m.mode(global) == Modes::PAYLOAD && has(decoration::Location) => true,
        Op::Variable => {
            (options.preserve_bindings && has(decoration::Binding)) || is_exported(m, notes)
        }
        Op::SpecConst if options.preserve_spec_constants && has(decoration::SpecId) => true,
        // A declaration without a result, or one for tools to read.
        Op::Generic => m.ty(global) == nirvana_ir::Type::VOID,
        _ => has(decoration::BuiltIn),
    }
}

/// Whether an entry point's variable means something even if no instruction names it.
fn shapes_the_interface(m: &Module, variable: Value, options: &Options) -> bool {
    use nirvana_ir::spv::built_in;
    match m.mode(variable) {
        Modes::OUTPUT | Modes::PAYLOAD | Modes::OTHER => true,
        // These inputs turn on shading by sample.
        Modes::INPUT => {
            options.preserve_interface
                || m.notes_with_block(variable).any(|note| match note.kind {
                    NoteKind::Decoration(decoration::BuiltIn) => {
                        matches!(m[note.words], [built_in::SampleId | built_in::SamplePosition])
                    }
                    kind => kind == NoteKind::Decoration(decoration::Sample),
                })
        }
        _ => must_stay(m, variable, options),
    }
}

fn trim_interfaces(
    m: &mut Module,
    options: &Options,
    used_by: &Table<Func, Vec<Value>>,
    graph: Option<&CallGraph>,
) -> bool {
    let (mut changed, mut entry_points) = (false, std::mem::take(&mut m.entry_points));
    let mut reached = Table::new(m.function_bound(), 0);
    let mut used = Table::new(global_bound(m), 0);
    for (index, entry) in (1u32..).zip(&mut entry_points) {
        let (mut functions, mut values) = (vec![entry.function], Vec::new());
        while let Some(func) = functions.pop() {
            if std::mem::replace(&mut reached[func], index) != index {
                functions.extend(graph.iter().flat_map(|graph| graph.callees(func)));
                values.extend(&used_by[func]);
            }
        }
        while let Some(value) = values.pop() {
            if m.op(value) == Op::FuncRef {
                // What an indirect call reaches is not followed, so everything listed stays.
                entry.interface.iter().for_each(|&listed| used[listed] = index);
            } else if !m.op(value).is(Props::CONSTANT)
                && std::mem::replace(&mut used[value], index) != index
            {
                values.extend(m.args(value));
            }
        }
        let before = entry.interface.len();
        entry.interface.retain(|&variable| {
            used[variable] == index
                || m.op(variable) != Op::Variable
                || shapes_the_interface(m, variable, options)
        });
        changed |= entry.interface.len() != before;
    }
    m.entry_points = entry_points;
    changed
}
