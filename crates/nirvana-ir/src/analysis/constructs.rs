//! How the structured constructs nest.

use super::Cfg;
use crate::{Block, Merge, Module, Table};

/// The constructs around a block, each named by its header. A header is outside its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Nest {
    /// The innermost construct.
    pub header: Block,
    /// The innermost loop or switch, which a break leaves.
    pub breakable: Block,
    pub innermost_loop: Block,
    /// Whether the block is in the continue construct of any loop.
    pub continuing: bool,
    pub depth: u32,
}

#[derive(Debug)]
pub struct Constructs(Table<Block, Nest>);

impl Constructs {
    pub(super) fn new(module: &Module, cfg: &Cfg) -> Self {
        let mut nests: Table<Block, Nest> = Table::new(module.block_bound(), Nest::default());
        let mut placed = Table::new(module.block_bound(), false);
        for &block in cfg.blocks() {
            let (outside, merge) = (nests[block], module[block].merge());
            let mut inside = outside;
            if merge != Merge::None {
                (inside.header, inside.depth) = (block, outside.depth + 1);
            }
            if matches!(merge, Merge::Switch(_) | Merge::Loop { .. }) {
                inside.breakable = block;
            }
            if merge.is_loop() {
                inside.innermost_loop = block;
            }
            placed[block] = true;
            let mut place = |block: Block, nest: Nest| {
                if block.is_some() && !std::mem::replace(&mut placed[block], true) {
                    nests[block] = nest;
                }
            };
            place(merge.block(), outside);
            place(merge.continuing(), Nest { continuing: true, ..inside });
            module.edges(block).iter().for_each(|edge| place(edge.target, inside));
        }
        Self(nests)
    }

    #[inline]
    pub fn around(&self, block: Block) -> &Nest {
        &self.0[block]
    }
}
