//! Natural loops, in shaders and kernels alike. A loop is named by its header.

use super::Cfg;
use crate::{Block, Module, Table};

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    innermost: Block,
    /// For a header, the loop around its own.
    parent: Block,
    depth: u32,
    /// For a header, its loop's subtree of the loop tree is `pre..post` in preorder.
    pre: u32,
    post: u32,
}

/// A loop holds the blocks from which its back edges can be reached without passing its header,
/// so not those that only break out of it. A cycle with two ways in is not a loop.
#[derive(Debug, Default)]
pub struct Loops {
    nodes: Table<Block, Node>,
    headers: Vec<Block>,
}

impl Loops {
    pub(super) fn new(module: &Module, cfg: &Cfg) -> Self {
        if !cfg.has_cycles() {
            return Self::default();
        }
        let mut nodes: Table<Block, Node> = Table::new(module.block_bound(), Node::default());
        let mut outermost: Table<Block, Block> = Table::new(module.block_bound(), Block::NONE);
        let (mut headers, mut pending) = (Vec::new(), Vec::new());
        for &header in cfg.blocks().iter().rev() {
            let latches = cfg.back_edges(header).map(|pred| pred.block);
            pending.extend(latches.filter(|&latch| cfg.dominates(header, latch)));
            if pending.is_empty() {
                continue;
            }
            headers.push(header);
            (nodes[header].innermost, nodes[header].post) = (header, 1);
            while let Some(start) = pending.pop() {
                let mut block = start;
                while let Some(outer) = outermost[block].some() {
                    outermost[block] = outermost[outer].some().unwrap_or(outer);
                    block = outer;
                }
                if block == header {
                    continue;
                }
                outermost[block] = header;
                if nodes[block].innermost.is_none() {
                    nodes[block].innermost = header;
                } else {
                    nodes[block].parent = header;
                    nodes[header].post += nodes[block].post;
                }
                pending.extend(cfg.preds(block).iter().map(|pred| pred.block));
            }
        }
        headers.reverse();
        // `post` holds each subtree's size, and becomes the next free number inside it.
        let mut next_root = 0;
        for &header in &headers {
            let Node { parent, post: size, .. } = nodes[header];
            let depth = nodes[parent].depth + 1;
            let next = if parent.is_some() { &mut nodes[parent].post } else { &mut next_root };
            let pre = std::mem::replace(next, *next + size);
            nodes[header] = Node { innermost: header, parent, depth, pre, post: pre + 1 };
        }
        Self { nodes, headers }
    }

    /// Every loop, each before those inside it.
    #[inline]
    pub fn headers(&self) -> &[Block] {
        &self.headers
    }

    /// The innermost loop that holds a block, if any. A header is in its own loop.
    #[inline]
    pub fn innermost(&self, block: Block) -> Block {
        self.nodes[block].innermost
    }

    #[inline]
    pub fn parent(&self, header: Block) -> Block {
        self.nodes[header].parent
    }

    /// How many loops hold a block.
    #[inline]
    pub fn depth(&self, block: Block) -> u32 {
        self.nodes[self.innermost(block)].depth
    }

    #[inline]
    pub fn contains(&self, header: Block, block: Block) -> bool {
        let (outer, inner) = (&self.nodes[header], self.innermost(block));
        inner.is_some() && (outer.pre..outer.post).contains(&self.nodes[inner].pre)
    }
}
