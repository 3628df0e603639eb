//! Which values are live into and out of each block.
//!
//! Each value has a sorted list of runs of blocks, in structured order, so one that lives across
//! thousands of blocks takes one entry, and one that never leaves its block takes none.

use super::Cfg;
use crate::{Block, Module, Table, Value};
use std::ops::Range;

/// Constants and globals are never counted as live.
#[derive(Debug, PartialEq, Eq)]
pub struct Liveness {
    /// Points are `2 * position` for a block's start, and one more for its end.
    runs: Vec<(Value, Range<u32>)>,
    positions: Table<Block, u32>,
}

impl Liveness {
    pub(super) fn new(module: &Module, cfg: &Cfg) -> Self {
        let mut positions = Table::new(module.block_bound(), u32::MAX / 2);
        let mut uses = Vec::new();
        for (position, &block) in cfg.blocks().iter().enumerate() {
            positions[block] = position as u32;
            let operands = module.insts(block).flat_map(|inst| module.args(inst));
            let passed = module.edges(block).iter().flat_map(|edge| &module[edge.args]);
            let is_foreign =
                |value: &&Value| ![block, Block::NONE].contains(&module[**value].block());
            uses.extend(operands.chain(passed).filter(is_foreign).map(|&value| (value, block)));
        }
        uses.sort_unstable();
        uses.dedup();

        let mut runs: Vec<(Value, Range<u32>)> = Vec::new();
        let mut seen = vec![Value::NONE; 2 * cfg.blocks().len()];
        let (mut points, mut pending) = (Vec::new(), Vec::new());
        for uses in uses.chunk_by(|a, b| a.0 == b.0) {
            let value = uses[0].0;
            let mut reach = |point: u32| {
                let is_new = std::mem::replace(&mut seen[point as usize], value) != value;
                points.extend(is_new.then_some(point));
                is_new
            };
            pending.extend(uses.iter().map(|&(_, block)| block));
            while let Some(block) = pending.pop() {
                if block != module[value].block() && reach(2 * positions[block]) {
                    let preds = cfg.preds(block).iter().map(|pred| pred.block);
                    pending.extend(preds.filter(|&pred| reach(2 * positions[pred] + 1)));
                }
            }
            points.sort_unstable();
            let consecutive = points.chunk_by(|a, b| a + 1 == *b);
            runs.extend(consecutive.map(|run| (value, run[0]..run[0] + run.len() as u32)));
            points.clear();
        }
        Self { runs, positions }
    }

    fn is_live_at(&self, value: Value, point: u32) -> bool {
        let at = self.runs.partition_point(|(known, run)| (*known, run.end) <= (value, point));
        self.runs.get(at).is_some_and(|(known, run)| *known == value && run.contains(&point))
    }

    /// Whether a value from another block is used in or after this one.
    pub fn is_live_in(&self, value: Value, block: Block) -> bool {
        self.is_live_at(value, 2 * self.positions[block])
    }

    /// Whether a value is live into a successor. Passing it as an argument is a use in the block.
    pub fn is_live_out(&self, value: Value, block: Block) -> bool {
        self.is_live_at(value, 2 * self.positions[block] + 1)
    }

    /// Every run, by value: `2 * p` is the start of the block at position `p`, `2 * p + 1` its end.
    pub fn runs(&self) -> &[(Value, Range<u32>)] {
        &self.runs
    }
}
