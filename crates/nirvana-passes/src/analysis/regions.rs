//! The stretches of the block order that a walk can step over, which keeps nested walks linear.

use nirvana_ir::analysis::{Cfg, Loops};
use nirvana_ir::{Block, Merge, Module, Op, Table};

/// For each header whose construct is entered only there and left only by its merge, that merge.
pub fn closed_constructs(m: &Module, cfg: &Cfg) -> Table<Block, Block> {
    /// The least and the greatest position that its blocks have an edge from or to.
    type Reach = [usize; 2];
    let widen = |[low, high]: Reach, at: usize| [low.min(at), high.max(at)];
    let mut merges = Table::new(m.block_bound(), Block::NONE);
    let mut open: Vec<(Block, usize, Reach)> = Vec::new();
    for (at, &block) in cfg.blocks().iter().enumerate() {
        let sources = cfg.preds(block).iter().map(|pred| cfg.position(pred.block));
        let sources = sources.fold([at; 2], widen);
        while let Some((header, end, reach)) = open.pop_if(|&mut (_, end, _)| end <= at) {
            let [low, high] = sources.into_iter().fold(reach, widen);
            if end == at && low >= cfg.position(header) && high <= at {
                merges[header] = block;
            }
            if let Some((_, _, outer)) = open.last_mut() {
                *outer = reach.into_iter().fold(*outer, widen);
            }
        }
        if let Some((_, _, reach)) = open.last_mut() {
            *reach = sources.into_iter().fold(*reach, widen);
        }
        let merge = m[block].merge();
        if merge != Merge::default() && cfg.is_reachable(merge.block()) {
            open.push((block, cfg.position(merge.block()), [at; 2]));
        }
        if let Some((_, _, reach)) = open.last_mut() {
            let ends = m.edges(block).is_empty() && m.op(m[block].last()) != Op::Unreachable;
            let targets = m.edges(block).iter().map(|edge| cfg.position(edge.target));
            *reach = targets.chain(ends.then_some(usize::MAX)).fold(*reach, widen);
        }
    }
    merges
}

/// How far out of the loops around it anything in a loop leads.
#[derive(Clone, Copy, Default)]
pub struct Nest {
    /// How many loops' stretches hold this one's.
    pub depth: usize,
    /// How many of those, from the outermost, nothing in this stretch leaves.
    pub kept: usize,
}

/// `ends` gives each loop's last position, and `reached` the blocks that a block's values or edges
/// lead to.
pub fn nests<Reached: Iterator<Item = Block>>(
    cfg: &Cfg,
    loops: &Loops,
    ends: &Table<Block, usize>,
    reached: impl Fn(Block) -> Reached,
) -> Table<Block, Nest> {
    let (mut nests, mut open) = (Table::<Block, Nest>::default(), Vec::new());
    for (at, &block) in cfg.blocks().iter().enumerate() {
        if loops.innermost(block) == block {
            nests[block] = Nest { depth: open.len(), kept: open.len() };
            open.push(block);
        }
        let Some(&innermost) = open.last() else { continue };
        for target in reached(block) {
            let kept = &mut nests[innermost].kept;
            while *kept > 0 && !loops.contains(open[*kept - 1], target) {
                *kept -= 1;
            }
        }
        while let Some(inner) = open.pop_if(|&mut header| ends[header] <= at) {
            if let Some(&outer) = open.last() {
                nests[outer].kept = nests[outer].kept.min(nests[inner].kept);
            }
        }
    }
    nests
}
