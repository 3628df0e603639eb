//! Rules for the cases of a switch: distinct values, and where control may fall through.

use super::{Rule, require};
use crate::analysis::Cfg;
use crate::{Block, Case, Module};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn distinct_values(cases: &[Case]) -> Rule {
    let are_distinct = cases.is_sorted_by(|a, b| a.value < b.value)
        || cases.iter().map(|case| case.value).collect::<FxHashSet<_>>().len() == cases.len();
    require(are_distinct, "two cases have the same value")
}

/// A case may fall only into the one that is listed next. A default that has no value of its own
/// can stand between any two. `starts_case` is false for a target that is a break or a continue.
pub fn fall_throughs(
    module: &Module,
    cfg: &Cfg,
    header: Block,
    starts_case: impl Fn(Block) -> bool,
) -> Rule {
    let falls = find_falls(module, cfg, header, starts_case)?;
    if falls.is_empty() {
        return Ok(());
    }
    let (edges, cases) = (module.edges(header), module.cases(header));
    let unlisted_default = cases.iter().all(|case| case.edge != 0).then_some(edges[0].target);
    let target = |case: &Case| edges[case.edge as usize].target;
    let mut runs = cases.chunk_by(|a, b| a.edge == b.edge).map(|run| target(&run[0])).peekable();
    while let Some(case) = runs.next() {
        let mut next = falls.get(&case);
        if next == unlisted_default.as_ref() {
            next = next.and_then(|default| falls.get(default));
        }
        require(next.is_none() || next == runs.peek(), "a case may fall only into the next one")?;
    }
    Ok(())
}

/// For each case that falls through, the case that it falls into.
fn find_falls(
    module: &Module,
    cfg: &Cfg,
    header: Block,
    starts_case: impl Fn(Block) -> bool,
) -> Rule<FxHashMap<Block, Block>> {
    let mut falls = FxHashMap::default();
    for case in module.edges(header).iter().map(|edge| edge.target).filter(|&it| starts_case(it)) {
        let preds = cfg.preds(case).iter().map(|pred| pred.block);
        let mut entering = preds.filter(|&pred| pred != header && !cfg.dominates(case, pred));
        let Some(first) = entering.next() else { continue };
        let dominators = std::iter::successors(Some(first), |&block| cfg.idom(block).some());
        let Some(source) = dominators.take_while(|&block| block != header).last() else { continue };
        require(entering.all(|pred| cfg.dominates(source, pred)), "two cases fall into one")?;
        require(falls.insert(source, case).is_none(), "a case falls into two others")?;
    }
    Ok(falls)
}
