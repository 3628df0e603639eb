//! The order in which a kernel's blocks run when its invocations have parted.

use nirvana_ir::analysis::Cfg;
use nirvana_ir::{Block, Table};

/// For each block, the earliest position that it leads to without repeating a loop. That is its
/// own, unless it lies on a cycle with two ways in, whose blocks must all run before its exits do.
pub fn earliest_reached(cfg: &Cfg) -> Table<Block, u32> {
    let (mut earliest, mut pending) = (Table::new(0, u32::MAX), Vec::new());
    for (position, &start) in (0..).zip(cfg.blocks()) {
        pending.push(start);
        while let Some(block) = pending.pop() {
            if earliest[block] == u32::MAX {
                earliest[block] = position;
                let preds = cfg.preds(block).iter().map(|pred| pred.block);
                pending.extend(preds.filter(|&pred| !cfg.dominates(block, pred)));
            }
        }
    }
    earliest
}
