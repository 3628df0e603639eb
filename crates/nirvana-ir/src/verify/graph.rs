//! The shape of control flow and of calls.
//!
//! The analyses assume a sound graph, so this walks it by itself before it asks for any of them.

use super::{Checked, MAX_NESTING, Rule, fault, function_fault, require, switches};
use crate::analysis::Cfg;
use crate::{Block, Func, Handle, Merge, Module, Op, Props, Value};
use std::sync::Arc;

/// The inside of a function, a selection, a loop's body or a continue construct.
#[derive(Clone, Copy, Default)]
struct Construct {
    merge: Block,
    /// The merge block of the innermost switch or loop.
    break_target: Block,
    loop_header: Block,
    /// Whether it is part of the innermost loop's continue construct.
    continuing: bool,
    depth: u32,
}

#[derive(Clone, Copy, Default)]
struct Node {
    func: Func,
    /// The index of its innermost construct.
    construct: u32,
    is_reached: bool,
    /// Whether a header names it as a merge or continue block, so that only exits lead to it.
    is_claimed: bool,
    /// How many blocks choose between it and another, other than as an exit.
    choosers: u32,
    last_pred: Block,
    /// For a loop's header, the block with the back edge.
    latch: Block,
}

struct Walk<'m> {
    module: &'m Module,
    is_structured: bool,
    nodes: Vec<Node>,
    constructs: Vec<Construct>,
    pending: Vec<Block>,
    /// Blocks that choose between two ways on, without a merge block.
    unmerged: Vec<Block>,
    switches: Vec<Block>,
    func: Func,
}

pub fn check(module: &Module) -> Checked<Arc<Cfg>> {
    let mut walk = Walk {
        module,
        is_structured: !module.header.is_kernel(),
        nodes: vec![Node::default(); module.block_bound()],
        constructs: Vec::with_capacity(module.block_bound() / 2 + 1),
        pending: Vec::with_capacity(16),
        unmerged: Vec::new(),
        switches: Vec::new(),
        func: Func::NONE,
    };
    walk.constructs.push(Construct::default());
    for &func in module.functions() {
        walk.nodes[module[func].entry.index()] = Node { func, is_reached: true, ..Node::default() };
    }
    let at = |block: Block, cause| fault(module, module[block].last(), cause);
    for &func in module.functions().iter().filter(|&&func| module.is_defined(func)) {
        walk.func = func;
        walk.pending.push(module[func].entry);
        while let Some(block) = walk.pending.pop() {
            if module[block].last().is_none() {
                return Err(function_fault(module, func, "a block has no instructions"));
            }
            walk.block(block).map_err(|cause| at(block, cause))?;
        }
    }
    for &block in &walk.unmerged {
        // A conditional fall through to another case needs no merge.
        if module.edges(block).iter().all(|edge| walk.nodes[edge.target.index()].choosers == 1) {
            return Err(at(block, "a branch that is no break or continue needs a merge block"));
        }
    }
    let cfg = module.cfg();
    if walk.is_structured && cfg.has_cycles() {
        for &block in cfg.blocks() {
            let latch = walk.nodes[block.index()].latch;
            if let Some(stray) = cfg.back_edges(block).find(|pred| pred.block != latch) {
                return Err(at(
                    stray.block,
                    "only a continue construct may branch back, and only to its loop's header",
                ));
            }
        }
    }
    for &header in &walk.switches {
        let depth = walk.depth_inside(header);
        let starts_case = |block: Block| {
            let node = &walk.nodes[block.index()];
            !node.is_claimed && walk.constructs[node.construct as usize].depth == depth
        };
        switches::fall_throughs(module, &cfg, header, starts_case)
            .map_err(|cause| at(header, cause))?;
    }
    Ok(cfg)
}

impl Walk<'_> {
    fn terminator(&self, block: Block) -> Rule<Op> {
        let module = self.module;
        let (op, edges) = (module.op(module[block].last()), module.edges(block).len());
        require(op.is(Props::TERMINATOR), "a block must end with a terminator")?;
        let fits = match op {
            Op::Branch => edges == 1,
            Op::BranchIf => edges == 2,
            Op::Switch => edges >= 1,
            _ => edges == 0,
        };
        require(fits, "it has the wrong number of edges")?;
        let cases = module.cases(block);
        require(cases.is_empty() || op == Op::Switch, "only a switch has cases")?;
        require(cases.iter().all(|case| (case.edge as usize) < edges), "a case has no edge")?;
        Ok(op)
    }

    fn block(&mut self, block: Block) -> Rule {
        let (module, op) = (self.module, self.terminator(block)?);
        let inside = if self.is_structured { self.open(block, op)? } else { 0 };
        let (edges, mut onward) = (module.edges(block), 0);
        for edge in edges {
            let target = edge.target;
            let node = self.nodes.get_mut(target.index()).ok_or("an edge has no target")?;
            require(node.last_pred != block, "two of its edges lead to the same block")?;
            require(target != module[self.func].entry, "no edge may lead to the entry block")?;
            if node.func.is_none() {
                (node.func, node.construct) = (self.func, inside);
            }
            require(node.func == self.func, "it branches to a block of another function")?;
            node.last_pred = block;
            if !std::mem::replace(&mut node.is_reached, true) {
                self.pending.push(target);
            }
            if self.is_structured && !self.is_exit(block, inside, target)? && edges.len() > 1 {
                self.nodes[target.index()].choosers += 1;
                onward += 1;
            }
        }
        if onward > 1 && op == Op::Switch {
            self.switches.push(block);
        } else if onward > 1 && module[block].merge() == Merge::None {
            self.unmerged.push(block);
        }
        Ok(())
    }

    fn claim(&mut self, block: Block, construct: u32) -> Rule {
        if let Some(node) = self.nodes.get_mut(block.index()) {
            require(!node.is_claimed, "its merge or continue block is already another's")?;
            require(node.func.is_none(), "its merge or continue block can be reached without it")?;
            (node.func, node.construct, node.is_claimed) = (self.func, construct, true);
        }
        Ok(())
    }

    fn add(&mut self, construct: Construct) -> u32 {
        self.constructs.push(construct);
        self.constructs.len() as u32 - 1
    }

    /// The construct that the block's edges start in: its own, if it heads one.
    fn open(&mut self, block: Block, op: Op) -> Rule<u32> {
        let (around, merge) = (self.nodes[block.index()].construct, self.module[block].merge());
        let outer = self.constructs[around as usize];
        let mut inner = Construct { merge: merge.block(), depth: outer.depth + 1, ..outer };
        match (merge, op) {
            (Merge::None, Op::Switch) => return Err("a switch needs a merge block"),
            (Merge::None, Op::Branch | Op::BranchIf | Op::Unreachable) => return Ok(around),
            (Merge::None, _) if outer.continuing => {
                return Err("it cannot stand in a continue construct");
            }
            (Merge::None, _) => return Ok(around),
            (Merge::If(_), Op::Branch | Op::BranchIf) => {}
            (Merge::Switch(merge), Op::Branch | Op::Switch) => inner.break_target = merge,
            (Merge::Loop { merge, continuing }, Op::Branch | Op::BranchIf) => {
                require(
                    merge != continuing || merge.is_none(),
                    "a loop cannot continue at its merge block",
                )?;
                (inner.break_target, inner.loop_header, inner.continuing) = (merge, block, false);
                if continuing != block {
                    let construct = self.add(Construct { continuing: true, ..inner });
                    self.claim(continuing, construct)?;
                }
            }
            _ => return Err("this terminator cannot head that kind of construct"),
        }
        const _: () = assert!(MAX_NESTING == 16_384);
        require(inner.depth <= MAX_NESTING, "control flow nests more than 16,384 deep")?;
        self.claim(merge.block(), around)?;
        Ok(self.add(inner))
    }

    /// Whether an edge leaves its construct, which it may only as a merge, break or continue.
    fn is_exit(&mut self, from: Block, inside: u32, target: Block) -> Rule<bool> {
        let construct = self.constructs[inside as usize];
        if let Some(header) = construct.loop_header.some() {
            let merge = self.module[header].merge();
            if target == header {
                let ends_construct =
                    construct.continuing && construct.depth == self.depth_inside(header);
                require(
                    ends_construct || merge.continuing() == header,
                    "only the end of a loop's continue construct may branch to its header",
                )?;
                let earlier = std::mem::replace(&mut self.nodes[header.index()].latch, from);
                return require(earlier.is_none(), "a loop has only one back edge").map(|()| true);
            }
            if target == merge.block() && construct.continuing {
                let is_latch = self.module.edges(from).iter().any(|edge| edge.target == header);
                require(
                    is_latch,
                    "only the last block of a continue construct may leave the loop",
                )?;
            }
            if target == merge.block() || target == merge.continuing() {
                return Ok(true);
            }
        }
        if target == construct.merge || target == construct.break_target {
            return Ok(true);
        }
        let node = &self.nodes[target.index()];
        require(
            node.construct == inside && !node.is_claimed,
            "it leaves or enters a construct other than by a merge, a break or a continue",
        )?;
        Ok(false)
    }

    fn depth_inside(&self, header: Block) -> u32 {
        self.constructs[self.nodes[header.index()].construct as usize].depth + 1
    }
}

/// Refuses recursion. The calls are grouped by the function that makes them.
pub fn check_calls(module: &Module, calls: &[(Func, Value)]) -> Checked {
    if calls.is_empty() {
        return Ok(());
    }
    // For each function, its calls that are still to be followed, and whether it is on the stack.
    let mut states = vec![(&calls[..0], false); module.function_bound()];
    for group in calls.chunk_by(|a, b| a.0 == b.0) {
        states[group[0].0.index()].0 = group;
    }
    let mut stack = module.functions().to_vec();
    while let Some(&func) = stack.last() {
        let state = &mut states[func.index()];
        let Some((&(_, call), rest)) = state.0.split_first() else {
            state.1 = false;
            stack.pop();
            continue;
        };
        *state = (rest, true);
        let callee = module[call].callee();
        if states[callee.index()].1 {
            return Err(fault(module, call, "the call is recursive"));
        }
        stack.push(callee);
    }
    Ok(())
}
