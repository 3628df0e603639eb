//! Blocks, their parameters and edges, and the edits to the graph.
//!
//! Each edit that changes the graph drops the analyses of it.

use super::Module;
use crate::{Block, Flags, Handle, List, Op, Type, Value};

/// The construct that a block heads. A merge or continue block that is absent or cannot be
/// reached counts as one that control never gets to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Merge {
    #[default]
    None,
    /// Only the end of an arm leads to the merge block.
    If(Block),
    /// Nested `If`s may also break to the merge block. With a plain branch for a terminator,
    /// this is a region that runs once.
    Switch(Block),
    Loop {
        merge: Block,
        continuing: Block,
    },
}

impl Merge {
    /// Where control goes on after the construct.
    #[inline]
    pub fn block(self) -> Block {
        match self {
            Self::None => Block::NONE,
            Self::If(merge) | Self::Switch(merge) | Self::Loop { merge, .. } => merge,
        }
    }

    #[inline]
    pub fn continuing(self) -> Block {
        if let Self::Loop { continuing, .. } = self { continuing } else { Block::NONE }
    }

    #[inline]
    pub fn is_loop(self) -> bool {
        matches!(self, Self::Loop { .. })
    }

    pub fn map(self, mut map: impl FnMut(Block) -> Block) -> Self {
        let mut map = |block: Block| if block.is_some() { map(block) } else { block };
        match self {
            Self::None => Self::None,
            Self::If(merge) => Self::If(map(merge)),
            Self::Switch(merge) => Self::Switch(map(merge)),
            Self::Loop { merge, continuing } => {
                Self::Loop { merge: map(merge), continuing: map(continuing) }
            }
        }
    }
}

/// A way out of a block. A block has at most one edge to each target, and no two edges share
/// their list of arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub target: Block,
    pub args: List<Value>,
}

impl Edge {
    /// An edge without arguments.
    #[inline]
    pub fn to(target: Block) -> Self {
        Self { target, args: List::EMPTY }
    }
}

/// A value of a switch's selector, zero-extended, and the index of the edge that it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Case {
    pub value: u64,
    pub edge: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct BlockData {
    /// The words of SPIR-V's selection or loop control, if they are not just 0.
    pub control: List<u32>,
    pub(super) first: Value,
    pub(super) last: Value,
    params: List<Value>,
    edges: List<Edge>,
    cases: List<Case>,
    merge: Merge,
}

impl BlockData {
    #[inline]
    pub fn first(&self) -> Value {
        self.first
    }

    /// The terminator, once the block is complete.
    #[inline]
    pub fn last(&self) -> Value {
        self.last
    }

    #[inline]
    pub fn params(&self) -> List<Value> {
        self.params
    }

    #[inline]
    pub fn merge(&self) -> Merge {
        self.merge
    }
}

impl Module {
    #[inline]
    pub fn add_block(&mut self) -> Block {
        self.analyses.clear();
        self.blocks.push(BlockData::default());
        Block::from_index(self.blocks.len() - 1)
    }

    /// The instructions of a block, ending with its terminator.
    #[inline]
    pub fn insts(&self, block: Block) -> impl Iterator<Item = Value> + '_ {
        std::iter::successors(self[block].first.some(), |&value| self[value].next.some())
    }

    #[inline]
    pub fn params(&self, block: Block) -> &[Value] {
        &self[self[block].params]
    }

    /// Adds a parameter; the caller gives each incoming edge its argument. Adding many to one
    /// block is linear only if no other list is made in between.
    pub fn add_param(&mut self, block: Block, ty: Type) -> Value {
        let param = self.make_with(Op::Param, ty, List::EMPTY, self[block].params.len() as u64);
        self[param].block = block;
        self.blocks[block.index()].params.extend(&mut self.operands, &[param]);
        param
    }

    /// Gives a block these parameters, each made by `make(Op::Param, ..)` or taken from a block.
    pub fn set_params(&mut self, block: Block, params: &[Value]) {
        self[block].params = self.list(params);
        self.number_params(block);
    }

    fn number_params(&mut self, block: Block) {
        for (position, at) in self[block].params.range().enumerate() {
            let param = &mut self.insts[self.operands[at].index()];
            if param.op == Op::Param {
                (param.imm, param.block) = (position as u64, block);
            }
        }
    }

    /// Drops the parameters that `keep` refuses, and their arguments on the edges, each given as
    /// a block and an index. These must be all the edges that still lead here.
    pub fn retain_params(
        &mut self,
        block: Block,
        incoming: impl IntoIterator<Item = (Block, usize)>,
        keep: impl Fn(&Self, Value) -> bool,
    ) {
        let params = self[block].params;
        let compact = |module: &mut Self, list: List<Value>| {
            let mut len = 0;
            for at in 0..list.len() {
                if keep(module, module[params][at]) {
                    module[list][len] = module[list][at];
                    len += 1;
                }
            }
            list.slice(0..len)
        };
        for (from, index) in incoming {
            let args = compact(self, self.edges(from)[index].args);
            self.set_edge_args(from, index, args);
        }
        for at in params.range() {
            let param = self.operands[at];
            if !keep(self, param) {
                self[param].block = Block::NONE;
            }
        }
        self[block].params = compact(self, params);
        self.number_params(block);
    }

    #[inline]
    pub fn edges(&self, block: Block) -> &[Edge] {
        &self.edges[self[block].edges.range()]
    }

    #[inline]
    pub fn cases(&self, block: Block) -> &[Case] {
        &self.cases[self[block].cases.range()]
    }

    #[inline]
    pub fn set_edges(&mut self, block: Block, edges: &[Edge]) {
        self.analyses.clear();
        self[block].edges = List::add(&mut self.edges, edges);
    }

    pub fn set_cases(&mut self, block: Block, cases: &[Case]) {
        self[block].cases = List::add(&mut self.cases, cases);
    }

    #[inline]
    pub fn set_edge(&mut self, block: Block, index: usize, edge: Edge) {
        self.analyses.clear();
        *self.edge_mut(block, index) = edge;
    }

    #[inline]
    pub fn set_edge_args(&mut self, block: Block, index: usize, args: List<Value>) {
        self.edge_mut(block, index).args = args;
    }

    pub fn extend_edge_args(&mut self, block: Block, index: usize, args: &[Value]) {
        let mut list = self.edges(block)[index].args;
        list.extend(&mut self.operands, args);
        self.set_edge_args(block, index, list);
    }

    #[inline]
    fn edge_mut(&mut self, block: Block, index: usize) -> &mut Edge {
        let edges = self[block].edges;
        &mut self.edges[edges.range()][index]
    }

    #[inline]
    pub fn resolve_edge_args(&mut self, block: Block) {
        for at in self[block].edges.range() {
            self.resolve_list(self.edges[at].args);
        }
    }

    #[inline]
    pub fn set_merge(&mut self, block: Block, merge: Merge) {
        self.analyses.clear();
        self[block].merge = merge;
        if merge == Merge::None {
            self[block].control = List::EMPTY;
        }
    }

    /// Ends a block with this terminator, in place of any that it has.
    pub fn terminate(&mut self, block: Block, op: Op, args: &[Value], edges: &[Edge]) -> Value {
        let last = self[block].last;
        if last.is_some() && self.op(last).is(crate::Props::TERMINATOR) {
            self.morph(last, op, args, 0);
            self[last].flags &= Flags::MARKED;
        } else {
            let terminator = self.make(op, Type::VOID, args, 0);
            self.place(terminator, block, Value::NONE);
        }
        self[block].cases = List::EMPTY;
        self.set_edges(block, edges);
        self[block].last
    }

    /// Moves the instructions from `first` to the end of its block to the end of `to`.
    fn move_tail(&mut self, first: Value, to: Block) {
        let (from, prev, end) = (self[first].block, self[first].prev, self[to].last);
        *self.link_after(prev, from) = Value::NONE;
        *self.link_after(end, to) = first;
        self[first].prev = end;
        self[to].last = std::mem::replace(&mut self[from].last, prev);
        let mut at = first;
        while at.is_some() {
            self[at].block = to;
            at = self[at].next;
        }
        self[to].edges = std::mem::take(&mut self[from].edges);
        self[to].cases = std::mem::take(&mut self[from].cases);
    }

    fn move_merge(&mut self, from: Block, to: Block) {
        self[to].merge = std::mem::take(&mut self[from].merge);
        self[to].control = std::mem::take(&mut self[from].control);
    }

    /// Moves `first` and what follows it to a new block, and leaves the old one without a
    /// terminator. It costs as much as it moves, so split one block from its end backwards.
    ///
    /// A selection's merge goes with the terminator. A loop's header stays one, and the caller
    /// gives it a plain branch; first see [`isolate_loop_header`](Self::isolate_loop_header).
    pub fn split_block(&mut self, first: Value) -> Block {
        let (old, new) = (self[first].block, self.add_block());
        self.move_tail(first, new);
        match self[old].merge {
            Merge::Loop { merge, continuing } if continuing == old => {
                self[old].merge = Merge::Loop { merge, continuing: new };
            }
            Merge::Loop { .. } => {}
            _ => self.move_merge(old, new),
        }
        new
    }

    /// Moves the instructions of a loop's header to a block after it, which can then head a
    /// selection, and returns that block.
    pub fn isolate_loop_header(&mut self, header: Block) -> Block {
        let Merge::Loop { merge, continuing } = self[header].merge else { return header };
        let body = self.split_block(self[header].first);
        self.terminate(header, Op::Branch, &[], &[Edge::to(body)]);
        let edges = self.edges(body);
        let stays_inside = |edge: &Edge| ![merge, continuing, header].contains(&edge.target);
        if continuing == header {
            // The continue construct must not hold what the caller is about to add.
            let latch = self.split_block(self[body].last);
            self.terminate(body, Op::Branch, &[], &[Edge::to(latch)]);
            self.set_merge(header, Merge::Loop { merge, continuing: latch });
        } else if edges.len() > 1 && edges.iter().all(stays_inside) {
            self.set_merge(body, Merge::If(Block::NONE));
        }
        body
    }

    /// Joins a block that ends in a plain branch with its target, which has no other predecessor.
    /// The target's parameters become aliases of the arguments, and its construct the block's.
    pub fn join_successor(&mut self, block: Block) {
        self.analyses.clear();
        let Edge { target, args } = self.edges(block)[0];
        for at in 0..args.len() {
            let param = self.params(target)[at];
            if self.op(param) == Op::Param {
                self.replace(param, self[args][at]);
            }
        }
        self[target].params = List::EMPTY;
        let branch = self[block].last;
        self.move_tail(self[target].first, block);
        self.remove(branch);
        if self[target].merge != Merge::None {
            self.move_merge(target, block);
        }
    }
}
