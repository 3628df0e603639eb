//! Tidies control flow: drops constructs that no longer branch or loop, bypasses empty blocks, and
//! joins blocks that follow one another.

use super::graph::{branch_along, own};
use nirvana_ir::analysis::{Cfg, Constructs, Pred};
use nirvana_ir::{Block, Edge, Merge, Module, Op, Table};
use std::sync::Arc;

/// How far the changes went.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tidied {
    Nothing,
    /// Every value and every use of one is as it was.
    Blocks,
    /// Parameters or back edges went, so there may be more to simplify.
    Values,
}

pub fn clean_cfg(m: &mut Module) -> bool {
    tidy(m) > Tidied::Nothing
}

pub fn tidy(m: &mut Module) -> Tidied {
    let cfg = m.cfg();
    if cfg.blocks().len() <= m.functions().len() {
        return Tidied::Nothing;
    }
    let mut graph = Graph {
        constructs: m.constructs(),
        preds: Table::new(m.block_bound(), 0),
        owners: Table::new(m.block_bound(), Block::NONE),
        done: Tidied::Nothing,
        cfg,
    };
    let cfg = graph.cfg.clone();
    cfg.blocks().iter().for_each(|&block| {
        graph.preds[block] = cfg.preds(block).len() as u32 | u32::from(cfg.idom(block).is_none())
    });
    // Inner constructs first, since one that goes can free the one around it.
    for &block in cfg.blocks().iter().rev() {
        graph.review_construct(m, block);
    }
    for &block in cfg.blocks() {
        while graph.preds[block] > 0
            && (graph.join(m, block) || graph.bypass(m, block) || graph.unwrap_exit(m, block))
        {
            graph.done = graph.done.max(Tidied::Blocks);
        }
    }
    graph.done
}

struct Graph {
    /// These two describe the graph as it was.
    cfg: Arc<Cfg>,
    constructs: Arc<Constructs>,
    /// How many edges lead to each block now.
    preds: Table<Block, u32>,
    /// For a merge or continue block, its header.
    owners: Table<Block, Block>,
    done: Tidied,
}

impl Graph {
    /// Whether a block lies in a header's construct, and in no other inside that which remains.
    fn is_directly_in(&self, m: &Module, block: Block, header: Block) -> bool {
        const MAX_DISSOLVED: usize = 32;
        let outward = std::iter::successors(Some(block), |&inner| {
            self.constructs.around(inner).header.some()
        });
        let remaining = outward
            .skip(1)
            .take(MAX_DISSOLVED)
            .find(|&outer| outer == header || m[outer].merge() != Merge::None);
        block == header || remaining == Some(header)
    }

    fn review_construct(&mut self, m: &mut Module, header: Block) {
        let old = m[header].merge();
        if old == Merge::None {
            return;
        }
        let mut merge =
            old.map(|block| if self.cfg.is_reachable(block) { block } else { Block::NONE });
        if let Merge::Loop { merge: exit, continuing } = merge
            && self.never_repeats(m, header, continuing)
        {
            let leaves_directly = |pred: &Pred| {
                pred.block == header || self.constructs.around(pred.block).breakable == header
            };
            let is_plain = m.op(m[header].last()) == Op::Branch;
            let ends_at_exit = m.edges(header).iter().any(|edge| edge.target == exit);
            merge = match self.forward_preds(exit).all(leaves_directly) {
                true if is_plain => Merge::Switch(exit),
                true if ends_at_exit && self.only_ends_reach(m, header, exit) => Merge::If(exit),
                _ => Merge::Loop { merge: exit, continuing: Block::NONE },
            };
            if !merge.is_loop() {
                m[header].control = Default::default();
            }
        }
        if !merge.is_loop()
            && m.op(m[header].last()) == Op::Branch
            && self.is_straight(m, header, merge.block())
        {
            merge = Merge::None;
        }
        if let Some(earlier) = self.earlier_merge(m, header, merge) {
            merge = Merge::If(earlier);
        }
        own(&mut self.owners, header, merge);
        if merge != old {
            m.set_merge(header, merge);
            self.done = self.done.max(Tidied::Blocks);
        }
    }

    /// If only one arm of an `if` goes on to its merge block, the arm can come after the `if`.
    fn earlier_merge(&self, m: &Module, header: Block, merge: Merge) -> Option<Block> {
        let (Merge::If(merge), [_, _]) = (merge, m.edges(header)) else { return None };
        let end = self.forward_preds(merge).next()?.block;
        let mut arms = m.edges(header).iter().map(|edge| edge.target);
        let arm = arms.find(|&arm| self.cfg.dominates(arm, end) && self.cfg.idom(arm) == header)?;
        let is_plain =
            self.preds[arm] == 1 && self.owners[arm].is_none() && !m[arm].merge().is_loop();
        (is_plain && self.is_straight(m, header, merge)).then_some(arm)
    }

    fn forward_preds(&self, block: Block) -> impl Iterator<Item = &Pred> {
        self.cfg
            .preds(block)
            .iter()
            .filter(move |pred| self.cfg.position(pred.block) < self.cfg.position(block))
    }

    fn only_ends_reach(&self, m: &Module, header: Block, exit: Block) -> bool {
        let is_end =
            |block: Block| self.is_directly_in(m, block, header) && m[block].merge() == Merge::None;
        self.forward_preds(exit).all(|pred| pred.block == header || is_end(pred.block))
    }

    /// Whether at most one plain branch, at the end of a construct, leads to its merge block.
    fn is_straight(&self, m: &Module, header: Block, merge: Block) -> bool {
        let mut preds = self.forward_preds(merge);
        match (preds.next(), preds.next()) {
            (None, _) => true,
            (Some(pred), None) => {
                let end = pred.block;
                end == header
                    || (self.is_directly_in(m, end, header)
                        && m[end].merge() == Merge::None
                        && m.edges(end).len() == 1)
            }
            _ => false,
        }
    }

    /// Whether a loop has no back edge, once one under a false condition has been removed.
    fn never_repeats(&mut self, m: &mut Module, header: Block, continuing: Block) -> bool {
        let latch = self.cfg.back_edges(header).next().copied();
        let is_dead = |latch: Pred| {
            let end = m[latch.block].last();
            m.op(end) == Op::BranchIf && m.as_const(m.arg(end, 0)) == Some(latch.edge.into())
        };
        // A `continue` would have nowhere to go.
        if !latch.is_none_or(is_dead)
            || (continuing != header && !self.is_straight(m, header, continuing))
        {
            return false;
        }
        let Some(latch) = latch else { return true };
        // Without its continue block, a header that branches two ways needs its way out.
        let exit = m[header].merge().block();
        if m.edges(header).len() > 1 && m.edges(header).iter().all(|edge| edge.target != exit) {
            return false;
        }
        branch_along(m, latch.block, m.edges(latch.block)[1 - latch.edge as usize]);
        self.preds[header] -= 1;
        self.done = Tidied::Values;
        true
    }

    /// Joins a block with the one that it always goes on to, if nothing else leads there.
    fn join(&mut self, m: &mut Module, block: Block) -> bool {
        let [Edge { target, .. }] = *m.edges(block) else { return false };
        if self.preds[target] != 1 || m.op(m[block].last()) != Op::Branch || target == block {
            return false;
        }
        let (ours, theirs, owner) = (m[block].merge(), m[target].merge(), self.owners[target]);
        // A loop's header can end in any branch that needs no merge of its own.
        let fits_header =
            theirs == Merge::None && matches!(m.op(m[target].last()), Op::Branch | Op::BranchIf);
        let mut owners_merge = if owner.is_some() { m[owner].merge() } else { Merge::None };
        let allowed = match ours {
            Merge::Loop { continuing, .. } if continuing == target => {
                fits_header && m.edges(target).iter().any(|edge| edge.target == block)
            }
            Merge::Loop { .. } => fits_header && owner.is_none(),
            Merge::None if owner.is_none() => !theirs.is_loop() || self.cfg.idom(block).is_some(),
            // The block takes over the role. Not that of a loop's or switch's merge, since lanes
            // that break at different times would then run its instructions together.
            Merge::None => {
                let is_movable =
                    matches!(owners_merge, Merge::If(_)) || owners_merge.continuing() == target;
                is_movable
                    && self.owners[block].is_none()
                    && !theirs.is_loop()
                    && self.can_take_role(m, block, owner)
            }
            _ => false,
        };
        if !allowed {
            return false;
        }
        if !m.params(target).is_empty() {
            self.done = Tidied::Values;
        }
        m.join_successor(block);
        self.preds[target] = 0;
        if owner.is_some() {
            owners_merge = owners_merge.map(|role| if role == target { block } else { role });
            m.set_merge(owner, owners_merge);
            own(&mut self.owners, owner, owners_merge);
        }
        if theirs != Merge::None {
            m.set_merge(block, theirs.map(|role| if role == target { block } else { role }));
            own(&mut self.owners, block, m[block].merge());
        }
        true
    }

    /// Whether a block hangs directly from a header, which is then all that leads to it.
    fn can_take_role(&self, m: &Module, block: Block, header: Block) -> bool {
        let ends_invocation = || {
            m.insts(block)
                .any(|inst| m.op(inst) == Op::Call || m.op(inst).is(nirvana_ir::Props::KILLS))
        };
        self.preds[block] == 1
            && m.edges(header).iter().any(|edge| edge.target == block)
            && !(m[header].merge().is_loop() && ends_invocation())
    }

    /// Where an edge leads after an empty block that has no part in the structure.
    fn beyond_empty(&self, m: &Module, edge: Edge) -> Option<Edge> {
        let block = &m[edge.target];
        let is_empty = block.first() == block.last()
            && block.params().is_empty()
            && m.op(block.last()) == Op::Branch;
        let is_plain = block.merge() == Merge::None && self.owners[edge.target].is_none();
        (is_empty && is_plain && self.preds[edge.target] == 1).then(|| m.edges(edge.target)[0])
    }

    fn bypass(&mut self, m: &mut Module, block: Block) -> bool {
        if m.op(m[block].last()) == Op::Switch {
            return self.bypass_default(m, block);
        }
        let [yes, no] = *m.edges(block) else { return false };
        let merge = m[block].merge();
        for (index, edge, other) in [(0, yes, no), (1, no, yes)] {
            let Some(onward) = self.beyond_empty(m, edge) else { continue };
            let is_exit = self.owners[onward.target].is_some();
            let allowed = match merge {
                _ if m.header.is_kernel() && merge == Merge::None => true,
                // A break needs no construct, so `unwrap_exit` then drops this one.
                Merge::If(own) => {
                    onward.target == own || (is_exit && other.target == own && self.preds[own] == 1)
                }
                _ => is_exit && self.cfg.position(onward.target) > self.cfg.position(block),
            };
            if allowed && onward.target != other.target {
                m.set_edge(block, index, onward);
                self.preds[edge.target] = 0;
                return true;
            }
        }
        false
    }

    /// A driver that turns phis into variables then sets them before the switch, and so sees that
    /// they hold nothing from an earlier trip of a loop around it.
    fn bypass_default(&mut self, m: &mut Module, block: Block) -> bool {
        let default = m.edges(block)[0];
        let Some(onward) = self.beyond_empty(m, default) else { return false };
        // A run of empty blocks is for `join`, which spares a search of the edges for each.
        let allowed = self.preds[onward.target] > 1
            && (m.header.is_kernel() || onward.target == m[block].merge().block())
            && m.edges(block).iter().all(|edge| edge.target != onward.target);
        if allowed {
            m.set_edge(block, 0, onward);
            self.preds[default.target] = 0;
        }
        allowed
    }

    /// Drops the construct of an `if` that either breaks or goes straight to its merge block.
    fn unwrap_exit(&mut self, m: &mut Module, block: Block) -> bool {
        let (Merge::If(merge), &[yes, no]) = (m[block].merge(), m.edges(block)) else {
            return false;
        };
        let other = if yes.target == merge { no.target } else { yes.target };
        let breaks = self.owners[other].is_some() && self.owners[other] != block;
        if !breaks || (yes.target != merge && no.target != merge) || self.preds[merge] != 1 {
            return false;
        }
        m.set_merge(block, Merge::None);
        self.owners[merge] = Block::NONE;
        true
    }
}
