//! Gives functions one return, outside every construct.
//!
//! The body becomes a region that runs once, and each return a break from it. A return inside a
//! loop or switch can only break from that, so it sets a flag, which is tested after each.

use crate::opt::facts::{is_handle, is_repeatable};
use crate::opt::graph::{branch_along, funnel, repair_dominance, undefined_edge};
use nirvana_ir::analysis::{Cfg, Constructs};
use nirvana_ir::{Block, Edge, Func, Merge, Module, Op, Type, Value, Values};
use rustc_hash::FxHashMap;

pub fn merge_returns(m: &mut Module) -> bool {
    let blocks = m.block_bound();
    let functions: Vec<Func> =
        m.functions().iter().copied().filter(|&func| can_unify(m, func)).collect();
    unify(m, &functions);
    m.block_bound() != blocks
}

/// The blocks that return, or none if there is just one, outside every construct.
fn early_returns(m: &Module, cfg: &Cfg, constructs: &Constructs, func: Func) -> Vec<Block> {
    let blocks = cfg.blocks_of(func).iter().copied();
    let mut returns: Vec<Block> =
        blocks.filter(|&block| m.op(m[block].last()) == Op::Return).collect();
    if matches!(returns[..], [only] if constructs.around(only).depth == 0) {
        returns.clear();
    }
    returns
}

/// Whether one return can be had without passing a handle through a parameter or a variable.
pub fn can_unify(m: &Module, func: Func) -> bool {
    let (cfg, constructs) = (m.cfg(), m.constructs());
    let returns = early_returns(m, &cfg, &constructs, func);
    let needs_flag = returns.iter().any(|&block| constructs.around(block).breakable.is_some());
    let mut insts = cfg.blocks_of(func).iter().flat_map(|&block| m.insts(block));
    let is_stuck = |inst: Value| is_handle(m, m.ty(inst)) && !is_repeatable(m, inst);
    returns.is_empty() || !(is_handle(m, m[func].result) || (needs_flag && insts.any(is_stuck)))
}

pub fn unify(m: &mut Module, functions: &[Func]) {
    let (cfg, constructs) = (m.cfg(), m.constructs());
    let mut flagged = Vec::new();
    for &func in functions {
        let returns = early_returns(m, &cfg, &constructs, func);
        if returns.is_empty() {
            continue;
        }
        let (exit, result) = (m.add_block(), m[func].result);
        let value = (result != Type::VOID).then(|| m.add_param(exit, result));
        m.append_to(exit).ret(value);
        let (direct, nested): (Vec<Block>, Vec<Block>) =
            returns.iter().partition(|&&block| constructs.around(block).breakable.is_none());
        for block in direct {
            let args = Values::from_slice(m.args(m[block].last()));
            let args = m.list(&args);
            branch_along(m, block, Edge { target: exit, args });
        }
        if !nested.is_empty() {
            Escape::new(m, func, exit, &cfg, &constructs).lead_out(m, &nested);
            flagged.push(func);
        }
        if !m.header.is_kernel() {
            let entry = m[func].entry;
            let body = m.split_block(m[entry].first());
            branch_along(m, entry, Edge::to(body));
            m.set_merge(entry, Merge::Switch(exit));
        }
    }
    if !flagged.is_empty() {
        repair_dominance(m, &flagged);
    }
}

struct Escape<'a> {
    cfg: &'a Cfg,
    constructs: &'a Constructs,
    exit: Block,
    returned: Value,
    result: Option<Value>,
    /// For each loop or switch that a return leaves, its new merge block, which tests the flag.
    tests: FxHashMap<Block, Block>,
    untested: Vec<Block>,
}

impl<'a> Escape<'a> {
    fn new(
        m: &mut Module,
        func: Func,
        exit: Block,
        cfg: &'a Cfg,
        constructs: &'a Constructs,
    ) -> Self {
        let (ty, no) = (m[func].result, m.const_bool(false));
        let mut b = m.before(m[m[func].entry].first());
        let (returned, result) = (b.local(Type::BOOL), (ty != Type::VOID).then(|| b.local(ty)));
        b.store(returned, no);
        Self {
            cfg,
            constructs,
            exit,
            returned,
            result,
            tests: FxHashMap::default(),
            untested: Vec::new(),
        }
    }

    fn lead_out(&mut self, m: &mut Module, returns: &[Block]) {
        let yes = m.const_bool(true);
        for &block in returns {
            let end = m[block].last();
            let mut b = m.before(end);
            b.store(self.returned, yes);
            if let Some(result) = self.result {
                b.store(result, b.arg(end, 0));
            }
            let edge = self.break_from(m, self.constructs.around(block).breakable, end);
            branch_along(m, block, edge);
        }
        while let Some(header) = self.untested.pop() {
            let test = self.tests[&header];
            let end = m[test].last();
            let leave = self.break_from(m, self.constructs.around(header).breakable, end);
            if let [stay] = *m.edges(test) {
                let returned = m.before(end).load(self.returned);
                m.terminate(test, Op::BranchIf, &[returned], &[leave, stay]);
            } else {
                branch_along(m, test, leave);
            }
        }
    }

    /// An edge, for the terminator `end`, out of a loop or switch, or with none, out of the body.
    fn break_from(&mut self, m: &mut Module, header: Block, end: Value) -> Edge {
        if header.is_none() {
            let result = self.result.map(|result| m.before(end).load(result));
            return Edge { target: self.exit, args: m.list(result.as_slice()) };
        }
        let test = *self.tests.entry(header).or_insert_with(|| {
            self.untested.push(header);
            let old = m[header].merge().block();
            let test = if self.cfg.is_reachable(old) {
                let preds = self.cfg.preds(old).iter().copied();
                funnel(
                    m,
                    old,
                    preds.filter(|pred| self.cfg.position(pred.block) < self.cfg.position(old)),
                )
            } else {
                let test = m.add_block();
                m.terminate(test, Op::Unreachable, &[], &[]);
                test
            };
            let merge = match m[header].merge() {
                Merge::Loop { continuing, .. } => Merge::Loop { merge: test, continuing },
                _ => Merge::Switch(test),
            };
            m.set_merge(header, merge);
            test
        });
        undefined_edge(m, test)
    }
}
