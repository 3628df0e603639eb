//! Replaces calls with copies of the functions that they call.
//!
//! Callers go first, and copy each callee as it was written, so the work is in proportion to the
//! result however deep the calls go. A body that is wanted in only one place moves there.

mod call_graph;
mod locations;
mod returns;

use super::graph::{Copier, branch_along, forward};
use crate::{Context, Goal, Options, Output};
pub use call_graph::CallGraph;
use locations::InlinedAt;
use nirvana_ir::analysis::{Cfg, Constructs};
use nirvana_ir::spv::{decoration, function_control, function_parameter_attribute, storage_class};
use nirvana_ir::{Block, Edge, Flags, Func, Module, Op, Props, Table, Type, Value, Values};
pub use returns::merge_returns;

/// SPIR-V's limit on the nesting of constructs.
const MAX_DEPTH: u32 = 1023;
/// A function that is called twice or more stays one if it would be larger than this.
const MAX_SHARED_SIZE: u64 = 100_000;
/// What a function costs beside its body, in instructions: its start and end, label and return.
const OVERHEAD: u64 = 4;

#[derive(Clone, Copy, Default)]
struct Callee {
    inlines: bool,
    /// It has one call, of which there will be no copies.
    moves: bool,
    size: u64,
    depth: u32,
    /// Some path ends without returning, which a continue construct does not allow.
    aborts: bool,
}

struct Site {
    call: Value,
    depth: u32,
    continuing: bool,
}

pub fn inline(m: &mut Module, cx: &mut Context) -> bool {
    if m.functions().len() < 2 {
        return false;
    }
    let graph = CallGraph::new(m);
    let mut callees = choose(m, &graph, &cx.options);
    let chosen: Vec<Func> = graph.callers_first().filter(|&func| callees[func].inlines).collect();
    if chosen.is_empty() {
        return false;
    }
    returns::unify(m, &chosen);

    let (cfg, constructs) = (m.cfg(), m.constructs());
    for &func in &chosen {
        for &block in cfg.blocks_of(func) {
            let (merge, end) = (m[block].merge(), m.op(m[block].last()));
            let never_merges = merge != Default::default() && !cfg.is_reachable(merge.block());
            // Only SPIR-V's validator minds a merge that is never reached.
            callees[func].aborts |= (never_merges && !is_forced(&cx.options))
                || (m.edges(block).is_empty() && end != Op::Return);
            callees[func].depth = callees[func].depth.max(constructs.around(block).depth + 1);
        }
    }
    let budget = super::growth_budget(m) as u64;
    let mut inliner = Inliner {
        cfg: &cfg,
        constructs: &constructs,
        copier: Copier::default(),
        sites: Vec::new(),
        budget,
    };
    let mut needed = graph.roots(m);
    for func in graph.callers_first() {
        if !needed[func] {
            continue;
        }
        inliner.list_sites(m, func);
        while let Some(site) = inliner.sites.pop() {
            let func = m[site.call].callee();
            if inliner.admits(&site, &callees[func]) {
                inliner.expand(m, &site, func, callees[func].moves);
            } else {
                needed[func] = true;
            }
        }
    }
    m.retain_functions(|&func| needed[func]);
    true
}

/// A back end for scalar hardware has no calls.
fn is_forced(options: &Options) -> bool {
    options.output == Output::Ir && options.target.scalar
}

fn choose(m: &Module, graph: &CallGraph, options: &Options) -> Table<Func, Callee> {
    let mut callees = Table::new(m.function_bound(), Callee::default());
    let roots = graph.roots(m);
    let is_forced = is_forced(options);
    let is_illegal = m.types.declared().any(|ty| is_local_handle(m, ty));
    for func in graph.callers_first().rev() {
        let inlined = graph.callees(func).iter().map(|&callee| callees[callee]);
        let nested: u64 = inlined.filter(|callee| callee.inlines).map(|callee| callee.size).sum();
        let (size, calls) = (graph.size(func) + nested, u64::from(graph.calls(func)));
        let added = calls - u64::from(calls > 0 && !roots[func]);
        // A kernel's functions go to a compiler that inlines well, and only grow here.
        let worthwhile = if !is_forced && (options.goal == Goal::Size || m.header.is_kernel()) {
            let params = m.params(m[func].entry).len() as u64;
            added.saturating_mul(size.saturating_sub(1))
                <= calls * (1 + params / 2) + (calls - added) * OVERHEAD
        } else {
            added == 0 || size <= MAX_SHARED_SIZE
        };
        let allowed = m.is_defined(func)
            && (is_forced || m[func].control & function_control::DontInline == 0);
        let inlines = calls > 0
            && allowed
            && (worthwhile || passes_handles(m, func))
            && (is_forced || is_illegal || returns::can_unify(m, func));
        callees[func] = Callee { inlines, size: size.min(u32::MAX.into()), ..Callee::default() };
    }
    for func in graph.callers_first() {
        let is_copied = callees[func].inlines && !callees[func].moves;
        for &callee in graph.callees(func) {
            callees[callee].moves = !is_copied && graph.calls(callee) == 1 && !roots[callee];
        }
    }
    callees
}

/// Whether this points to a handle in a function's variable, which HLSL front ends leave for
/// inlining and `ssa` to remove.
fn is_local_handle(m: &Module, ty: Type) -> bool {
    m.types.storage_class(ty) == Some(storage_class::Function)
        && m.types.pointee(ty).is_some_and(|held| !m.types.is_data(held))
        && !m.header.is_kernel()
}

fn passes_handles(m: &Module, func: Func) -> bool {
    m.params(m[func].entry).iter().any(|&param| is_local_handle(m, m.ty(param)))
}

struct Inliner<'a> {
    /// Of the functions as they were before anything was inlined into them.
    cfg: &'a Cfg,
    constructs: &'a Constructs,
    copier: Copier,
    /// Later calls come off first, so that splitting a block moves each instruction once.
    sites: Vec<Site>,
    budget: u64,
}

impl Inliner<'_> {
    fn list_sites(&mut self, m: &Module, func: Func) {
        let outermost = Site { call: Value::NONE, depth: 0, continuing: false };
        for &block in self.cfg.blocks_of(func) {
            self.list_block_sites(m, block, block, &outermost);
        }
    }

    fn list_block_sites(&mut self, m: &Module, original: Block, block: Block, around: &Site) {
        let nest = self.constructs.around(original);
        let depth = around.depth + nest.depth + u32::from(m[block].merge().is_loop());
        let continuing = around.continuing || nest.continuing;
        let calls = m.insts(block).filter(|&inst| m.op(inst) == Op::Call);
        self.sites.extend(calls.map(|call| Site { call, depth, continuing }));
    }

    fn admits(&self, site: &Site, callee: &Callee) -> bool {
        callee.inlines
            && site.depth + callee.depth < MAX_DEPTH
            && !(site.continuing && callee.aborts)
            && (self.budget > 0 || callee.moves)
    }

    fn expand(&mut self, m: &mut Module, site: &Site, func: Func, moves: bool) {
        let (call, entry, blocks) = (site.call, m[func].entry, self.cfg.blocks_of(func));
        let before = m.isolate_loop_header(m[call].block());
        m.resolve_args(call);
        self.copier.start();
        for at in 0..m.params(entry).len() {
            let param = m.params(entry)[at];
            let argument = pass_argument(m, param, call, at);
            if moves { m.replace(param, argument) } else { self.copier.bind(param, argument) }
        }
        let after = m.split_block(call);

        let (mut inlined_at, bound) = (InlinedAt::new(m, call), m.value_bound());
        let (mut initialized, mut exit) = (Values::new(), Value::NONE);
        let mut has_calls = false;
        let mut adopt = |m: &mut Module, inst: Value| {
            inlined_at.relocate(m, inst);
            match m.op(inst) {
                Op::Variable if !m.args(inst).is_empty() => initialized.push(inst),
                Op::Return => exit = inst,
                Op::Call => has_calls = true,
                _ => {}
            }
        };
        if moves {
            m.set_params(entry, &[]);
            blocks.iter().for_each(|&block| each_with_marks(m, block, &mut adopt));
        } else {
            self.copier.copy(m, blocks, adopt);
        }
        self.budget = self.budget.saturating_sub((m.value_bound() - bound) as u64);
        // Each call starts its variables afresh, also in a loop.
        for variable in initialized {
            let initial = m.arg(variable, 0);
            m.set_args(variable, &[]);
            m.before(m[variable].next()).store(variable, initial);
        }

        branch_along(m, before, Edge::to(self.copier.block(entry)));
        let mut result = m.undef(m.ty(call));
        if exit.is_some() {
            result = m.args(exit).first().copied().unwrap_or(result);
            branch_along(m, m[exit].block(), Edge::to(after));
        }
        forward(m, call, result);
        for &block in blocks.iter().filter(|_| has_calls) {
            self.list_block_sites(m, block, self.copier.block(block), site);
        }
    }
}

fn each_with_marks(m: &mut Module, block: Block, mut visit: impl FnMut(&mut Module, Value)) {
    let mut next = m[block].first();
    while let Some(inst) = next.some() {
        next = m[inst].next();
        if m[inst].flags.contains(Flags::MARKED) {
            m.marks(inst).collect::<Values>().into_iter().for_each(|mark| visit(m, mark));
        }
        visit(m, inst);
    }
}

/// The argument itself, or for a kernel's `ByVal` parameter, a pointer to a copy.
fn pass_argument(m: &mut Module, param: Value, call: Value, at: usize) -> Value {
    let argument = m.arg(call, at);
    if m[argument].block().is_some()
        && !m.op(argument).is(Props::CONSTANT)
        && m.op(argument) != Op::Variable
    {
        let non_uniform = m[param].flags & Flags::NON_UNIFORM;
        m[argument].flags |= non_uniform;
    }
    let by_value = m.notes(m.notes_of(param)).any(|note| {
        note.kind == nirvana_ir::NoteKind::Decoration(decoration::FuncParamAttr)
            && m[note.words] == [function_parameter_attribute::ByVal]
    });
    match m.types.pointee(m.ty(param)) {
        Some(pointee) if by_value => {
            let mut b = m.before(call);
            let (copy, value) = (b.local(pointee), b.load(argument));
            b.store(copy, value);
            let promised =
                [param, m.root(argument)].map(|it| m.decoration_word(it, decoration::Alignment));
            if let Some(alignment) = promised[0].max(promised[1]) {
                m.decorate(copy, decoration::Alignment, &[alignment]);
            }
            copy
        }
        _ => argument,
    }
}
