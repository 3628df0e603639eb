//! Block order, predecessors and dominance.

use crate::{Block, Func, Handle, Merge, Module, Value};
use std::ops::Range;

/// An edge, seen from its target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pred {
    pub block: Block,
    /// The edge's index among those of `block`.
    pub edge: u32,
}

impl Pred {
    #[inline]
    pub fn args(self, module: &Module) -> &[Value] {
        &module[module.edges(self.block)[self.edge as usize].args]
    }
}

const UNREACHED: u32 = u32::MAX;
const REACHED: u32 = u32::MAX - 1;
const ENTERED: u32 = u32::MAX - 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Node {
    position: u32,
    first_pred: u32,
    preds: u32,
    idom: Block,
    /// The block's subtree of the dominator tree is `pre..post` in preorder.
    pre: u32,
    post: u32,
}

const ABSENT: Node = Node {
    position: UNREACHED,
    first_pred: 0,
    preds: 0,
    idom: Block::NONE,
    pre: UNREACHED,
    post: 0,
};

/// The blocks that can be reached, and how they relate.
#[derive(Debug, PartialEq, Eq)]
pub struct Cfg {
    nodes: Vec<Node>,
    order: Vec<Block>,
    preorder: Vec<Block>,
    preds: Vec<Pred>,
    functions: Vec<Range<u32>>,
    back_edges: Vec<(Block, Block)>,
    irreducible: bool,
}

impl Cfg {
    pub(super) fn new(module: &Module) -> Self {
        let mut cfg = Self {
            nodes: vec![ABSENT; module.block_bound()],
            order: Vec::with_capacity(module.block_bound()),
            preorder: Vec::with_capacity(module.block_bound()),
            preds: Vec::new(),
            functions: vec![0..0; module.function_bound()],
            back_edges: Vec::new(),
            irreducible: false,
        };
        let mut stack = Vec::with_capacity(32);
        for &func in module.functions().iter().filter(|&&func| module.is_defined(func)) {
            let start = cfg.order.len();
            cfg.reach(module, module[func].entry, &mut stack);
            cfg.sort(module, module[func].entry, &mut stack);
            cfg.functions[func.index()] = start as u32..cfg.order.len() as u32;
        }
        cfg.list_preds(module);
        cfg.find_dominators();
        // In a reducible graph one round settles them, and each back edge leads to a dominator.
        while cfg.enters_a_cycle_sideways() {
            cfg.irreducible = true;
            if !cfg.find_dominators() {
                break;
            }
        }
        cfg
    }

    fn reach(&mut self, module: &Module, entry: Block, stack: &mut Vec<(Block, bool)>) {
        self.nodes[entry.index()].position = REACHED;
        stack.push((entry, false));
        while let Some((block, _)) = stack.pop() {
            for edge in module.edges(block) {
                let node = &mut self.nodes[edge.target.index()];
                node.preds += 1;
                if node.position == UNREACHED {
                    node.position = REACHED;
                    stack.push((edge.target, false));
                }
            }
        }
    }

    /// A reverse postorder. Going to the merge block first puts it after its whole construct.
    fn sort(&mut self, module: &Module, entry: Block, stack: &mut Vec<(Block, bool)>) {
        let start = self.order.len();
        stack.push((entry, false));
        while let Some((block, finished)) = stack.pop() {
            if finished {
                self.order.push(block);
            } else if self.nodes[block.index()].position == REACHED {
                self.nodes[block.index()].position = ENTERED;
                stack.push((block, true));
                let mut visit = |next: Block| {
                    if self.node(next).position == REACHED {
                        stack.push((next, false));
                    }
                };
                module.edges(block).iter().for_each(|edge| visit(edge.target));
                match module[block].merge() {
                    Merge::None => {}
                    merge => [merge.continuing(), merge.block()].into_iter().for_each(visit),
                }
            }
        }
        self.order[start..].reverse();
    }

    fn list_preds(&mut self, module: &Module) {
        let mut total = 0;
        for (position, block) in self.order.iter().enumerate() {
            let node = &mut self.nodes[block.index()];
            (node.position, node.first_pred) = (position as u32, total);
            total += std::mem::take(&mut node.preds);
        }
        self.preds = vec![Pred::default(); total as usize];
        for (position, &block) in self.order.iter().enumerate() {
            for (edge, to) in module.edges(block).iter().enumerate() {
                let node = &mut self.nodes[to.target.index()];
                self.preds[(node.first_pred + node.preds) as usize] =
                    Pred { block, edge: edge as u32 };
                node.preds += 1;
                if node.position as usize <= position {
                    self.back_edges.push((block, to.target));
                }
            }
        }
    }

    /// One round of intersecting the predecessors' dominators. Returns whether any changed.
    fn find_dominators(&mut self) -> bool {
        let mut changed = false;
        for position in 0..self.order.len() {
            let (block, mut idom) = (self.order[position], Block::NONE);
            if let [only] = *self.preds(block) {
                changed |= std::mem::replace(&mut self.nodes[block.index()].idom, only.block)
                    != only.block;
                continue;
            }
            // From the last backwards, so that a run of breaks climbs the tree only once. Until
            // the tree is numbered, `post` marks the blocks already climbed through for this one.
            for at in self.pred_range(block).rev() {
                let mut other = self.preds[at].block;
                if self.position(other) >= position && !self.irreducible {
                    continue;
                }
                idom = idom.some().unwrap_or(other);
                while other != idom {
                    let climbs_other = self.position(other) > self.position(idom);
                    let finger = if climbs_other { &mut other } else { &mut idom };
                    let node = &mut self.nodes[finger.index()];
                    if std::mem::replace(&mut node.post, !block.0) == !block.0 && climbs_other {
                        break;
                    }
                    *finger = node.idom;
                }
            }
            changed |= std::mem::replace(&mut self.nodes[block.index()].idom, idom) != idom;
        }
        self.number_tree();
        changed
    }

    fn number_tree(&mut self) {
        // `post` holds first each subtree's size, then the next free number inside it.
        self.order.iter().for_each(|block| self.nodes[block.index()].post = 1);
        for block in self.order.iter().rev() {
            let Node { idom, post: size, .. } = self.nodes[block.index()];
            if idom.is_some() {
                self.nodes[idom.index()].post += size;
            }
        }
        self.preorder.resize(self.order.len(), Block::NONE);
        for &block in &self.order {
            let Node { idom, post: size, position: mut pre, .. } = self.nodes[block.index()];
            if idom.is_some() {
                pre = self.nodes[idom.index()].post;
                self.nodes[idom.index()].post += size;
            }
            let node = &mut self.nodes[block.index()];
            (node.pre, node.post) = (pre, pre + 1);
            self.preorder[pre as usize] = block;
        }
    }

    fn enters_a_cycle_sideways(&self) -> bool {
        self.back_edges.iter().any(|&(from, to)| !self.dominates(to, from))
    }

    #[inline]
    fn node(&self, block: Block) -> &Node {
        self.nodes.get(block.index()).unwrap_or(&ABSENT)
    }

    #[inline]
    fn pred_range(&self, block: Block) -> Range<usize> {
        let node = self.node(block);
        node.first_pred as usize..(node.first_pred + node.preds) as usize
    }

    #[inline]
    fn span(&self, func: Func) -> Range<usize> {
        self.functions.get(func.index()).map_or(0..0, |span| span.start as usize..span.end as usize)
    }

    /// Every block, function by function, in structured order: each after its dominators and
    /// forward predecessors, and each construct in one piece.
    #[inline]
    pub fn blocks(&self) -> &[Block] {
        &self.order
    }

    #[inline]
    pub fn blocks_of(&self, func: Func) -> &[Block] {
        &self.order[self.span(func)]
    }

    /// A function's blocks in preorder of the dominator tree. Unless the graph is irreducible,
    /// each also follows its forward predecessors.
    #[inline]
    pub fn preorder(&self, func: Func) -> &[Block] {
        &self.preorder[self.span(func)]
    }

    /// False for the absent block, too.
    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.node(block).position != UNREACHED
    }

    /// The block's index in [`blocks`](Self::blocks).
    #[inline]
    pub fn position(&self, block: Block) -> usize {
        self.node(block).position as usize
    }

    /// The edges that lead to a block, in the order of their blocks.
    #[inline]
    pub fn preds(&self, block: Block) -> &[Pred] {
        &self.preds[self.pred_range(block)]
    }

    /// The same, as [`Module::retain_params`] takes them.
    pub fn incoming(&self, block: Block) -> impl Iterator<Item = (Block, usize)> {
        self.preds(block).iter().map(|pred| (pred.block, pred.edge as usize))
    }

    /// The edges that lead to a block from itself or a later one.
    #[inline]
    pub fn back_edges(&self, block: Block) -> impl Iterator<Item = &Pred> {
        let position = self.position(block);
        self.preds(block).iter().rev().take_while(move |pred| self.position(pred.block) >= position)
    }

    #[inline]
    pub fn is_loop_header(&self, block: Block) -> bool {
        self.has_cycles() && self.back_edges(block).next().is_some()
    }

    /// The immediate dominator; an entry block has none.
    #[inline]
    pub fn idom(&self, block: Block) -> Block {
        self.node(block).idom
    }

    /// Whether every path to `block` passes `dominator`, as it does if they are the same.
    #[inline]
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let outer = self.node(dominator);
        (outer.pre..outer.post).contains(&self.node(block).pre)
    }

    #[inline]
    pub fn has_cycles(&self) -> bool {
        !self.back_edges.is_empty()
    }

    /// Whether some cycle has two ways in, which only a kernel's can.
    #[inline]
    pub fn is_irreducible(&self) -> bool {
        self.irreducible
    }
}
