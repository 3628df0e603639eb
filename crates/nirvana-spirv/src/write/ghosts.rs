//! The blocks that SPIR-V's structure demands although control never gets to them.

use super::Writer;
use nirvana_ir::spv::op;
use nirvana_ir::{Block, Handle, Merge, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Continue,
    Merge,
    /// The second arm of an `if` that has only one way.
    Arm,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Ghost {
    header: Block,
    role: Role,
    pub label: u32,
    /// The label that it branches to, or 0.
    target: u32,
}

impl Writer<'_> {
    /// What a block heads as it is written. One that leaves the function heads nothing.
    #[inline]
    pub(super) fn merge_of(&self, block: Block) -> Merge {
        let (module, cfg) = (self.module, self.cfg);
        match self.simplest_merge(block) {
            Merge::None => Merge::None,
            _ if module.edges(block).is_empty() => Merge::None,
            // A continue target that does not lead back is none; a back edge always has one.
            Merge::Loop { merge, continuing } => match cfg.back_edges(block).next() {
                Some(latch) if !cfg.is_reachable(continuing) => {
                    Merge::Loop { merge, continuing: latch.block }
                }
                None if !self.spins_in_continue(block, continuing) => {
                    Merge::Loop { merge, continuing: Block::NONE }
                }
                _ => Merge::Loop { merge, continuing },
            },
            merge => merge,
        }
    }

    /// An `if` with one way needs a construct only if something leaves it early.
    #[inline]
    fn simplest_merge(&self, block: Block) -> Merge {
        let module = self.module;
        let is_plain = |block: Block| module.op(module[block].last()) == Op::Branch;
        match module[block].merge() {
            Merge::If(merge) if is_plain(block) => match *self.cfg.preds(merge) {
                [] => Merge::None,
                [pred] if is_plain(pred.block) => Merge::None,
                // A second arm could not end there, nor join the merge without changing dominance.
                _ if self.is_directly_continuing(block) => Merge::Switch(merge),
                _ => Merge::If(merge),
            },
            merge => merge,
        }
    }

    /// Whether a block is in a continue construct, with no switch or loop there to break from.
    fn is_directly_continuing(&self, block: Block) -> bool {
        let constructs = self.module.constructs();
        let nest = constructs.around(block);
        let continuing =
            nest.breakable.some().map(|header| self.module[header].merge().continuing());
        nest.continuing && continuing.is_some_and(|start| self.cfg.dominates(start, block))
    }

    /// Whether a loop's continue construct ends in a construct that is never left. The ghost of
    /// that one's merge block then has the back edge.
    fn spins_in_continue(&self, header: Block, continuing: Block) -> bool {
        if continuing == header || !self.cfg.is_reachable(continuing) {
            return false;
        }
        let mut block = continuing;
        loop {
            let next = match (self.simplest_merge(block), self.module.edges(block)) {
                (Merge::None, [edge]) => edge.target,
                (Merge::None, _) => return false,
                (merge, _) if !self.cfg.is_reachable(merge.block()) => return true,
                (merge, _) => merge.block(),
            };
            let is_onward = self.cfg.position(next) > self.cfg.position(block);
            if !is_onward || next == self.module[header].merge().block() {
                return false;
            }
            block = next;
        }
    }

    /// Labels a function's blocks, and plans its ghosts.
    pub(super) fn plan_blocks(&mut self, blocks: &[Block]) {
        let (module, cfg) = (self.module, self.cfg);
        self.ghosts.clear();
        for &block in blocks {
            self.labels[block.index()] = self.fresh();
            let merge = self.merge_of(block);
            if merge == Merge::None {
                continue;
            }
            let has_one_arm =
                matches!(merge, Merge::If(_)) && module.op(module[block].last()) == Op::Branch;
            for (role, is_needed) in [
                (Role::Continue, merge.is_loop() && !cfg.is_reachable(merge.continuing())),
                (Role::Merge, !cfg.is_reachable(merge.block())),
                (Role::Arm, has_one_arm),
            ] {
                if is_needed {
                    let label = self.fresh();
                    self.ghosts.push(Ghost { header: block, role, label, target: 0 });
                }
            }
        }
        if !self.ghosts.is_empty() {
            self.ghosts.sort_unstable_by_key(|ghost| (ghost.header, ghost.role));
            for at in 0..self.ghosts.len() {
                self.ghosts[at].target = self.ghost_target(self.ghosts[at]);
            }
        }
        self.ghost_edges.clear();
        self.ghost_edges.extend(self.ghosts.iter().map(|ghost| (ghost.target, ghost.label)));
        self.ghost_edges.sort_unstable();
    }

    /// Every path through a continue construct must reach its back edge, so there a ghost goes on.
    fn ghost_target(&self, Ghost { header, role, .. }: Ghost) -> u32 {
        if role == Role::Continue {
            return self.labels[header.index()];
        }
        let constructs = self.module.constructs();
        let mut nest = constructs.around(header);
        if !nest.continuing {
            return 0;
        }
        // A switch in its place would capture the breaks, so this arm leads into the real one.
        if role == Role::Arm {
            return self.labels[self.module.edges(header)[0].target.index()];
        }
        while nest.continuing && self.merge_of(nest.header) == Merge::None {
            nest = constructs.around(nest.header);
        }
        if nest.header.is_none() {
            return 0;
        }
        match self.merge_of(nest.header) {
            Merge::Loop { continuing, .. }
                if continuing == nest.header || !self.cfg.dominates(continuing, header) =>
            {
                self.label_for(nest.header, Role::Continue, continuing)
            }
            Merge::Loop { .. } if self.cfg.is_loop_header(nest.header) => 0,
            Merge::Loop { .. } => self.labels[nest.header.index()],
            outer => self.label_for(nest.header, Role::Merge, outer.block()),
        }
    }

    /// The label of `block`, or of the ghost that has its role for a header.
    #[inline]
    pub(super) fn label_for(&self, header: Block, role: Role, block: Block) -> u32 {
        if self.cfg.is_reachable(block) {
            return self.labels[block.index()];
        }
        let found = self.ghosts.binary_search_by_key(&(header, role), |it| (it.header, it.role));
        found.map_or(0, |at| self.ghosts[at].label)
    }

    /// Where in `ghost_edges` those to a block stand.
    pub(super) fn ghost_edges_to(&self, block: Block) -> std::ops::Range<usize> {
        let label = self.labels[block.index()];
        let start = self.ghost_edges.partition_point(|edge| edge.0 < label);
        start..self.ghost_edges.partition_point(|edge| edge.0 <= label)
    }

    pub(super) fn write_ghosts(&mut self) {
        // Inner constructs come first, as their ghosts lead to those of outer ones.
        self.ghosts.sort_unstable_by_key(|ghost| {
            (
                std::cmp::Reverse(self.cfg.position(ghost.header)),
                ghost.role == Role::Merge,
                ghost.role,
            )
        });
        for ghost in &self.ghosts {
            self.code.add(op::Label, [ghost.label]);
            match ghost.target {
                0 => self.code.add(op::Unreachable, []),
                target => self.code.add(op::Branch, [target]),
            }
        }
    }
}
