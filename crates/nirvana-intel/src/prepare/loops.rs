//! Keeps the channels that are in a loop in the same round of it.
//!
//! Whatever is laid out first runs first. Channels that went round again would overwrite the
//! scalars of those that wait further on in the loop, and channels that left would pass a barrier
//! without them. So each loop is laid out in one piece, and its only branch back comes last. A
//! shader's structure ensures that already; a kernel has none.

use nirvana_ir::{Block, Edge, Func, Module, Op};
use std::collections::BinaryHeap;

/// For each block of a function, the header of the loop around it, both by their positions. A
/// header counts as outside its own loop. A cycle with two ways in is headed by its first block.
fn enclosing_headers(m: &Module, function: Func) -> Vec<Option<usize>> {
    let cfg = m.cfg();
    let blocks = cfg.blocks_of(function);
    let position = |block| cfg.position(block) - cfg.position(blocks[0]);
    // The blocks that lead to each block, and later to its whole loop.
    let mut sources: Vec<BinaryHeap<usize>> = blocks
        .iter()
        .map(|&block| cfg.preds(block).iter().map(|pred| position(pred.block)).collect())
        .collect();
    let mut around = vec![None; blocks.len()];
    let mut outermost: Vec<_> = (0..blocks.len()).collect();
    for header in (0..blocks.len()).rev() {
        let mut pending = std::mem::take(&mut sources[header]);
        while let Some(&(mut member)) = pending.peek().filter(|&&source| source >= header) {
            pending.pop();
            while outermost[member] != member {
                outermost[member] = outermost[outermost[member]];
                member = outermost[member];
            }
            if member != header {
                (outermost[member], around[member]) = (header, Some(header));
                pending.append(&mut sources[member]);
            }
        }
        sources[header] = pending;
    }
    around
}

/// Leaves each loop one edge back, from a block that no inner loop holds.
pub fn unify_latches(m: &mut Module) {
    if !m.header.is_kernel() {
        return;
    }
    let mut back_edges = Vec::new();
    for &function in m.functions() {
        let (cfg, around) = (m.cfg(), enclosing_headers(m, function));
        for (at, &header) in cfg.blocks_of(function).iter().enumerate() {
            let edges: Vec<_> = cfg.back_edges(header).copied().collect();
            let is_own = |block| {
                let distance = cfg.position(block) - cfg.position(header);
                block == header || around[at + distance] == Some(at) && !cfg.is_loop_header(block)
            };
            if edges.len() > 1 || edges.iter().any(|pred| !is_own(pred.block)) {
                back_edges.push((header, edges));
            }
        }
    }
    for (header, edges) in back_edges {
        let types: Vec<_> = m.params(header).iter().map(|&param| m.ty(param)).collect();
        let latch = m.add_block();
        let params: Vec<_> = types.into_iter().map(|ty| m.add_param(latch, ty)).collect();
        let args = m.list(&params);
        m.terminate(latch, Op::Branch, &[], &[Edge { target: header, args }]);
        for pred in edges {
            let edge = m.edges(pred.block)[pred.edge as usize];
            m.set_edge(pred.block, pred.edge as usize, Edge { target: latch, ..edge });
        }
    }
}

/// A function's blocks in the order of the code: each loop's are gathered at its header.
pub fn layout(m: &Module, function: Func) -> Vec<Block> {
    let cfg = m.cfg();
    let blocks = cfg.blocks_of(function);
    let mut order = blocks.to_vec();
    if !m.header.is_kernel() {
        return order;
    }
    let around = enclosing_headers(m, function);
    let mut sizes = vec![1; blocks.len()];
    for (at, header) in around.iter().enumerate().rev() {
        if let Some(header) = *header {
            sizes[header] += sizes[at];
        }
    }
    // The next free place in each loop, and outside all of them.
    let (mut inside, mut outside) = (vec![0; blocks.len()], 0);
    for (at, header) in around.into_iter().enumerate() {
        let free = header.map_or(&mut outside, |header| &mut inside[header]);
        let place = std::mem::replace(free, *free + sizes[at]);
        (order[place], inside[at]) = (blocks[at], place + 1);
    }
    order
}
