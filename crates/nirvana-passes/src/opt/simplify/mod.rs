//! The forward walk: folds, applies the rules, numbers values, forwards stores and decides branches.
//!
//! Blocks are visited in preorder of the dominator tree, so each operand is already as simple as it
//! will get, and blocks that only decided branches led to are never looked at.

mod address;
mod aggregates;
mod branches;
mod lanes;
mod memory;
mod numbering;
mod offsets;

pub(super) use lanes::{Lane, trace_lane};

use super::Uses;
use super::graph::forward;
use crate::Context;
use crate::rules::Algebra;
use branches::Branches;
use memory::Memory;
use nirvana_ir::analysis::Cfg;
use nirvana_ir::{Block, Flags, Inst, Module, Op, Props, Value};
use numbering::Numbering;

/// How many rewrites one instruction may set off. The rules end by themselves; this is a guard.
const FUEL: u32 = 64;

/// `uses` guides only what is worth doing, and may be rough or empty.
pub fn simplify(m: &mut Module, cx: &mut Context, uses: &mut Uses) -> bool {
    let cfg = m.cfg();
    if cfg.is_irreducible() {
        m.resolve_aliases();
    }
    let mut walk = Walk {
        algebra: Algebra::new(m, cx),
        numbering: Numbering::new(m),
        memory: Memory::new(m),
        branches: Branches::new(m),
        indices: Default::default(),
        cfg: &cfg,
        cx,
        uses,
        changed: false,
    };
    for at in 0..m.functions().len() {
        for &block in cfg.preorder(m.functions()[at]) {
            if walk.branches.enter(m, &cfg, block) {
                walk.visit_block(m, block);
            }
        }
    }
    // In an irreducible graph a block can come before a value that it passes on is replaced.
    if !cfg.is_irreducible() {
        m.declare_resolved();
    }
    m.resolve_aliases();
    walk.branches.fold(m) | walk.changed
}

struct Walk<'a> {
    cfg: &'a Cfg,
    cx: &'a mut Context,
    uses: &'a mut Uses,
    algebra: Algebra,
    numbering: Numbering,
    memory: Memory,
    branches: Branches,
    indices: address::Indices,
    changed: bool,
}

impl Walk<'_> {
    fn visit_block(&mut self, m: &mut Module, block: Block) {
        if !m[block].params().is_empty() {
            self.changed |= self.branches.simplify_params(m, self.cfg, block, self.uses);
        }
        self.memory.enter(m, self.cfg, block);
        let (mut inst, end) = (m[block].first(), m[block].last());
        let (mut frontier, mut fuel) = (inst, 0);
        while inst != end {
            let data = m[inst];
            let (prev, next) = (data.prev(), data.next());
            if inst == frontier {
                (frontier, fuel) = (next, FUEL);
            }
            m.resolve_list(data.args());
            let bound = m.value_bound();
            let rewritten = if fuel > 0 { self.rewrite(m, inst, &data) } else { None };
            let Some(new) = rewritten else {
                self.settle(m, inst, data.op);
                inst = next;
                continue;
            };
            (self.changed, fuel) = (true, fuel - 1);
            if new != inst {
                self.replace(m, inst, new, bound);
            } else if m[inst].prev() == prev && matches!(m.op(inst), Op::Shuffle | Op::Chain) {
                // These come out of their rewrites as simple as they get.
                fuel = 0;
            }
            // Go back to whatever the rewrite put before the instruction.
            inst = if prev.is_some() { m[prev].next() } else { m[block].first() };
        }
        m.resolve_args(end);
        m.resolve_edge_args(block);
        self.memory.clobber(m, end);
        self.changed |= self.branches.leave(m, self.cfg, block);
    }

    /// A simpler value, or the instruction itself if it was changed where it stands.
    #[inline]
    fn rewrite(&mut self, m: &mut Module, inst: Value, data: &Inst) -> Option<Value> {
        let (op, ty) = (data.op, data.ty);
        if data.flags.contains(Flags::DECORATED) {
            return None;
        }
        match op {
            Op::Extract | Op::Insert | Op::Construct | Op::Shuffle => {
                let whole = if op == Op::Extract { m.ty(m.arg(inst, 0)) } else { ty };
                if whole.is_vector() {
                    lanes::simplify(m, inst)
                } else {
                    aggregates::simplify(m, inst, self.uses)
                }
            }
            Op::Copy | Op::CopyLogical | Op::ExtractDynamic | Op::InsertDynamic => {
                aggregates::simplify(m, inst, self.uses)
            }
            Op::Chain | Op::PtrChain => address::simplify(m, inst, &mut self.indices)
                .or_else(|| m.header.is_kernel().then(|| offsets::simplify(m, inst, self.uses))?),
            Op::Bitcast | Op::IntToPtr if !ty.is_numeric() && m.header.is_kernel() => {
                offsets::simplify(m, inst, self.uses)
            }
            Op::Load => self.memory.reuse(m, self.cfg, &self.numbering, inst),
            Op::Image if m.op(m.arg(inst, 0)) == Op::SampledImage => {
                Some(m.arg(m.arg(inst, 0), 0)).filter(|&image| m.ty(image) == ty)
            }
            // The rules on floats seldom open up anything, so they wait for a walk that has counts.
            _ if op.is(Props::FOLDS)
                && !self.uses.is_counted()
                && op != Op::Bitcast
                && m.ty(m.arg(inst, 0)).is_float() =>
            {
                self.algebra.fold(m, inst, self.cx)
            }
            _ if op.is(Props::FOLDS | Props::DERIVATIVE) => {
                if matches!(op, Op::Select | Op::And | Op::Or | Op::Not) {
                    self.changed |= self.branches.substitute(m, self.cfg, inst, data.block());
                }
                self.algebra.apply(&mut m.before(inst), inst, self.uses, self.cx)
            }
            _ => None,
        }
    }

    /// Notes what an instruction that stays tells of memory, or merges it with an earlier one.
    #[inline]
    fn settle(&mut self, m: &mut Module, inst: Value, op: Op) {
        if op.is(Props::EFFECTS | Props::READS) && !memory::reads_only_texture(m, inst) {
            self.changed |= self.memory.record(m, self.cfg, inst);
        } else if let Some(earlier) = self.numbering.find_or_add(m, self.cfg, inst) {
            m[earlier].flags = m[earlier].flags.merged(m[inst].flags);
            self.replace(m, inst, earlier, m.value_bound());
            self.changed = true;
        }
    }

    /// Values from `bound` on are new, and took over the operands of the old one.
    #[inline]
    fn replace(&mut self, m: &mut Module, old: Value, new: Value, bound: usize) {
        self.uses.transfer(m, old, new, bound);
        forward(m, old, new);
    }
}
