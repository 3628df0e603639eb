//! Dominance frontiers: where what a block defines meets other definitions.

use super::survey::NONE;
use nirvana_ir::analysis::Cfg;
use nirvana_ir::{Block, Module, Table};

pub struct Frontiers {
    first: Table<Block, u32>,
    links: Vec<(Block, u32)>,
}

impl Frontiers {
    pub fn new(m: &Module, cfg: &Cfg) -> Self {
        let mut first = Table::new(m.block_bound(), NONE);
        let mut links: Vec<(Block, u32)> = Vec::with_capacity(m.block_bound());
        for &join in cfg.blocks().iter().filter(|&&block| cfg.preds(block).len() > 1) {
            for pred in cfg.preds(join) {
                let mut block = pred.block;
                while block != cfg.idom(join)
                    && links.get(first[block] as usize).is_none_or(|link| link.0 != join)
                {
                    links.push((join, first[block]));
                    first[block] = links.len() as u32 - 1;
                    block = cfg.idom(block);
                }
            }
        }
        Self { first, links }
    }

    pub fn of(&self, block: Block) -> impl Iterator<Item = Block> {
        follow(&self.links, self.first[block])
    }
}

/// The items of a list that is linked by index.
pub fn follow<T: Copy>(links: &[(T, u32)], first: u32) -> impl Iterator<Item = T> {
    std::iter::successors(links.get(first as usize), |link| links.get(link.1 as usize))
        .map(|link| link.0)
}
