//! Turns a switch that can go only two ways into an `if`, which other passes know more about.

use nirvana_ir::analysis::Cfg;
use nirvana_ir::{Block, Merge, Module, Op, Value};

pub fn narrow_switches(m: &mut Module) -> bool {
    let cfg = m.cfg();
    let is_switch = |&block: &Block| m.op(m[block].last()) == Op::Switch;
    let candidates: Vec<Block> = cfg
        .blocks()
        .iter()
        .copied()
        .filter(is_switch)
        .filter(|&block| has_plain_arms(m, &cfg, block))
        .collect();
    let mut changed = false;
    for block in candidates {
        let Some((condition, edges)) = two_ways(m, block) else { continue };
        let edges = edges.map(|edge| m.edges(block)[edge as usize]);
        m.terminate(block, Op::BranchIf, &[condition], &edges);
        if let Merge::Switch(merge) = m[block].merge() {
            m.set_merge(block, Merge::If(merge));
        }
        changed = true;
    }
    changed
}

/// Whether no case falls through, and none breaks from inside a construct of its own.
fn has_plain_arms(m: &Module, cfg: &Cfg, header: Block) -> bool {
    let (merge, constructs) = (m[header].merge().block(), m.constructs());
    let is_end = |block: Block| {
        block == header
            || (constructs.around(block).header == header && m[block].merge() == Merge::None)
    };
    m.edges(header).iter().all(|edge| edge.target == merge || cfg.preds(edge.target).len() == 1)
        && cfg.preds(merge).iter().all(|pred| is_end(pred.block))
}

/// A condition, and the edges that are taken if it holds and if not.
fn two_ways(m: &mut Module, block: Block) -> Option<(Value, [u32; 2])> {
    let end = m[block].last();
    let (selector, cases) = (m.arg(end, 0), m.cases(block));
    let chosen = if m.op(selector) == Op::Bitcast { m.arg(selector, 0) } else { selector };
    if m.op(chosen) == Op::Select && m.ty(chosen).is_scalar() {
        let edge_for = |at| {
            let value = m.as_const(m.arg(chosen, at))?;
            Some(cases.iter().find(|case| case.value == value).map_or(0, |case| case.edge))
        };
        if let (Some(yes), Some(no)) = (edge_for(1), edge_for(2)) {
            return (yes != no).then_some((m.arg(chosen, 0), [yes, no]));
        }
    }
    let &[case] = cases else { return None };
    let mut b = m.before(end);
    (case.edge != 0).then(|| {
        let value = b.int_like(selector, case.value);
        (b.ieq(selector, value), [case.edge, 0])
    })
}
