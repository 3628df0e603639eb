//! Makes the output of an HLSL front end legal.
//!
//! HLSL keeps resources in locals, structs and parameters, and SPIR-V cannot. Inlining and SSA
//! construction remove nearly all of that. The remedies here are for what they leave.

use super::storage_class;
use crate::{Context, Error, Goal, opt};
use nirvana_ir::analysis::Cfg;
use nirvana_ir::spv::{self, capability, function_control, loop_control};
use nirvana_ir::{
    Block, Func, Modes, Module, Note, Op, Props, Table, Type, TypeKind, Value, Values,
};

/// Each round may uncover work for another, as when unrolling decides a choice.
const MAX_ROUNDS: usize = 4;

/// Legalises and optimises a module that passed the verifier's relaxed rules, or says which
/// construct prevents that.
pub fn legalize_hlsl(module: &mut Module, cx: &mut Context) -> Result<bool, Error> {
    let goal = std::mem::replace(&mut cx.options.goal, Goal::Speed);
    let outcome = legalize(module, cx);
    cx.options.goal = goal;
    outcome.map(|()| true)
}

fn legalize(module: &mut Module, cx: &mut Context) -> Result<(), Error> {
    allow_inlining(module);
    for round in 0.. {
        for pass in [&opt::INLINE, &opt::SSA] {
            cx.run(pass, module)?;
            storage_class::fix(module)?;
        }
        crate::optimize(module, cx)?;
        storage_class::fix(module)?;
        let holds = resource_types(module);
        let Some(obstacle) = find_obstacle(module, &holds) else { break };
        let helped = forward_copies(module, &holds)
            | reload_merged(module, &holds)
            | split_merged(module, &holds)
            | split_selects(module, &holds)
            | outline_kills(module, &holds);
        if round == MAX_ROUNDS || !(helped || ask_to_unroll(module)) {
            return Err(explain(module, obstacle));
        }
    }
    Ok(())
}

/// Which types are, or have as a part, a handle or a pointer that has no representation in memory.
fn resource_types(module: &Module) -> Table<Type, bool> {
    let mut holds = Table::new(module.types.bound(), false);
    for ty in module.types.declared() {
        holds[ty] = match *module.types.kind(ty) {
            TypeKind::Image(_) | TypeKind::Sampler | TypeKind::SampledImage { .. } => true,
            TypeKind::Opaque { opcode, .. } => opcode == spv::op::TypeAccelerationStructureKHR,
            TypeKind::Pointer { class, .. } => {
                class != spv::storage_class::PhysicalStorageBuffer
                    && !module.header.is_kernel()
                    && !module.header.has(capability::VariablePointers)
                    && !module.header.has(capability::VariablePointersStorageBuffer)
            }
            TypeKind::Array { element, .. } => holds[element],
            TypeKind::Struct { members } => module[members].iter().any(|&member| holds[member]),
            _ => false,
        };
    }
    holds
}

fn is_local_resource(module: &Module, holds: &Table<Type, bool>, value: Value) -> bool {
    module.mode(value).intersects(Modes::LOCAL)
        && module.types.pointee(module.ty(value)).is_some_and(|held| holds[held])
}

/// Chooses each member of a struct by itself, since both sides may hold the same resource.
fn split_selects(module: &mut Module, holds: &Table<Type, bool>) -> bool {
    module.rewrite(|b, inst| {
        let ty = b.ty(inst);
        let count = b.part_count(ty).filter(|_| b.op(inst) == Op::Select && holds[ty])?;
        let [condition, yes, no] = b.first_args(inst);
        let part = |index| {
            let (yes, no) = (b.extract(yes, index), b.extract(no, index));
            b.select(condition, yes, no)
        };
        let parts: Values = (0..count).map(part).collect();
        Some(b.construct(ty, &parts))
    })
}

fn instructions(module: &Module) -> Vec<Value> {
    module.cfg().blocks().iter().flat_map(|&block| module.insts(block)).collect()
}

/// Whether a call passes or returns a resource, or a pointer of another class than declared.
fn must_inline(module: &Module, holds: &Table<Type, bool>, call: Value) -> bool {
    let is_misfit = |(&arg, &param): (&Value, &Value)| {
        let ty = module.ty(param);
        ty != module.ty(arg) || holds[module.types.pointee(ty).unwrap_or(ty)]
    };
    module.op(call) == Op::Call && {
        let params = module.params(module[module[call].callee()].entry);
        holds[module.ty(call)] || module.args(call).iter().zip(params).any(is_misfit)
    }
}

fn allow_inlining(module: &mut Module) {
    let holds = resource_types(module);
    for call in instructions(module) {
        if must_inline(module, &holds, call) {
            let callee = module[call].callee();
            module[callee].control &= !function_control::DontInline;
        }
    }
}

fn find_obstacle(module: &Module, holds: &Table<Type, bool>) -> Option<Value> {
    let cfg = module.cfg();
    let joins = cfg.blocks().iter().filter(|&&block| !cfg.preds(block).is_empty());
    let phis = joins.flat_map(|&block| module.params(block)).copied();
    let mut values = module.globals.iter().copied().chain(instructions(module)).chain(phis);
    values.find(|&value| match module.op(value) {
        Op::Param | Op::Select => holds[module.ty(value)],
        Op::Call => {
            let params = module.params(module[module[value].callee()].entry);
            module.args(value).iter().zip(params).any(|(&arg, &param)| {
                module.types.pointee(module.ty(arg)).is_some() && module.ty(arg) != module.ty(param)
            })
        }
        _ => is_local_resource(module, holds, value),
    })
}

fn explain(module: &Module, obstacle: Value) -> Error {
    let name = module.name(module.notes_of(obstacle), Note::WHOLE);
    let name = name.map_or(String::new(), |name| format!(" `{name}`"));
    let cause = match module.op(obstacle) {
        Op::Variable => format!(
            "the resource in the variable{name} is decided at run time, or passed to a function \
             that cannot be inlined"
        ),
        Op::Call => "a function that cannot be inlined takes a pointer of another class".into(),
        _ => format!("which resource{name} is used is decided at run time"),
    };
    Error::at(obstacle, format!("cannot legalize: {cause}"))
}

/// Replaces a local that only ever holds one whole global resource by that global.
fn forward_copies(module: &mut Module, holds: &Table<Type, bool>) -> bool {
    let (all, mut changed) = (instructions(module), false);
    let copied = |module: &Module, write: Value| match (module.op(write), module.args(write)) {
        (Op::Store, &[local, loaded]) if is_local_resource(module, holds, local) => {
            fixed_source(module, loaded).filter(|path| path.len() == 1).map(|path| path[0])
        }
        _ => None,
    };
    // For each variable that is written, the one global that it is given, if there is just one.
    let mut sources: Table<Value, Option<Value>> = Table::new(module.value_bound(), None);
    for &write in all.iter().filter(|&&inst| module.op(inst).is(Props::WRITES)) {
        let source = copied(module, write).unwrap_or_default();
        for &arg in module.args(write) {
            let known = &mut sources[module.root(arg)];
            *known = Some(if known.is_none_or(|it| it == source) { source } else { Value::NONE });
        }
    }
    for store in all {
        if module.op(store) == Op::Store
            && let local = module.arg(store, 0)
            && let Some(source) = sources[local].and_then(Value::some)
        {
            module.remove(store);
            if module.op(local) != Op::Alias {
                module.replace(local, source);
            }
            changed = true;
        }
    }
    module.resolve_aliases();
    let mut globals = std::mem::take(&mut module.globals);
    globals.retain(|&global| module.op(global) != Op::Alias);
    module.globals = globals;
    let mut entry_points = std::mem::take(&mut module.entry_points);
    for entry in &mut entry_points {
        entry.interface.retain(|&variable| module.op(variable) != Op::Alias);
    }
    module.entry_points = entry_points;
    changed
}

/// The global and the constant indices that a resource is loaded through.
fn fixed_source(module: &Module, resource: Value) -> Option<Values> {
    let pointer = (module.op(resource) == Op::Load).then(|| module.arg(resource, 0))?;
    let path: Values = match module.op(pointer) {
        Op::Chain => module.args(pointer).into(),
        _ => [pointer][..].into(),
    };
    let is_fixed = path[1..].iter().all(|&index| module.op(index) == Op::Const);
    (is_fixed && module.mode(path[0]) == Modes::UNIFORM_CONSTANT).then_some(path)
}

/// Where every way into a block brings the same resource or none, loads it anew there.
fn reload_merged(module: &mut Module, holds: &Table<Type, bool>) -> bool {
    let (cfg, mut changed) = (module.cfg(), false);
    for &block in cfg.blocks().iter().filter(|&&block| !cfg.preds(block).is_empty()) {
        for (at, param) in module.params(block).to_vec().into_iter().enumerate() {
            let args = cfg.preds(block).iter().map(|pred| module.resolve(pred.args(module)[at]));
            let mut sources = args
                .filter(|&arg| arg != param && module.op(arg) != Op::Undef)
                .map(|arg| fixed_source(module, arg));
            if holds[module.ty(param)]
                && let Some(Some(path)) = sources.next()
                && sources.all(|other| other.as_ref() == Some(&path))
            {
                let mut b = module.before(module[block].first());
                let pointer = if path.len() > 1 { b.chain(path[0], &path[1..]) } else { path[0] };
                let resource = b.load(pointer);
                module.replace(param, resource);
                changed = true;
            }
        }
        drop_replaced_params(module, &cfg, block);
    }
    module.resolve_aliases();
    changed
}

/// Passes the members of a struct with resources into a block one by one.
fn split_merged(module: &mut Module, holds: &Table<Type, bool>) -> bool {
    let (cfg, mut changed) = (module.cfg(), false);
    for &block in cfg.blocks().iter().filter(|&&block| !cfg.preds(block).is_empty()) {
        for (at, param) in module.params(block).to_vec().into_iter().enumerate() {
            let (ty, members) = (module.ty(param), module.types.members(module.ty(param)).to_vec());
            if !holds[ty] || members.is_empty() {
                continue;
            }
            for pred in cfg.preds(block) {
                let whole = pred.args(module)[at];
                let mut b = module.before(module[pred.block].last());
                let parts: Values =
                    (0..members.len()).map(|at| b.extract(whole, at as u32)).collect();
                module.extend_edge_args(pred.block, pred.edge as usize, &parts);
            }
            let parts: Values = members.iter().map(|&ty| module.add_param(block, ty)).collect();
            let whole = module.before(module[block].first()).construct(ty, &parts);
            module.replace(param, whole);
            changed = true;
        }
        drop_replaced_params(module, &cfg, block);
    }
    module.resolve_aliases();
    changed
}

fn drop_replaced_params(module: &mut Module, cfg: &Cfg, block: Block) {
    module.retain_params(block, cfg.incoming(block), |module, param| module.op(param) == Op::Param);
}

/// A function that kills cannot be inlined into a continue construct, but one that calls a
/// function to do it can.
fn outline_kills(module: &mut Module, holds: &Table<Type, bool>) -> bool {
    let (cfg, mut killers) = (module.cfg(), Vec::<(Op, Func)>::new());
    let calls = instructions(module).into_iter().filter(|&call| must_inline(module, holds, call));
    let mut callees: Vec<Func> = calls.map(|call| module[call].callee()).collect();
    callees.sort_unstable();
    callees.dedup();
    for func in callees {
        for &block in cfg.blocks_of(func) {
            let (end, result) = (module[block].last(), module[func].result);
            let op @ (Op::Kill | Op::Terminate) = module.op(end) else { continue };
            if !killers.iter().any(|killer| killer.0 == op) {
                let killer = module.add_function(Type::VOID, &[]);
                module[killer].control = function_control::DontInline;
                module.terminate(module[killer].entry, op, &[], &[]);
                killers.push((op, killer));
            }
            let mut b = module.before(end);
            killers
                .iter()
                .filter(|killer| killer.0 == op)
                .for_each(|killer| _ = b.call(killer.1, &[]));
            let undefined = (result != Type::VOID).then(|| b.undef(result));
            b.ret(undefined);
        }
    }
    !killers.is_empty()
}

/// Marks every loop without a hint for unrolling, which may make an index constant.
fn ask_to_unroll(module: &mut Module) -> bool {
    let mut changed = false;
    for &block in module.cfg().blocks() {
        if module[block].merge().is_loop() && module[block].control.is_empty() {
            module[block].control = module.word_list(&[loop_control::Unroll]);
            changed = true;
        }
    }
    changed
}
