//! Unrolls a loop whose trip count is known, if it asks for that or would be no larger.
//!
//! Each trip but the last becomes a copy in front of the loop. The loop's own blocks become the
//! last, so what is used after the loop needs no repair.

use super::construct;
use super::trips::count_trips;
use crate::opt::graph::{Copier, branch_along, funnel, owners};
use crate::{Context, Goal};
use nirvana_ir::analysis::{Cfg, Constructs, Pred};
use nirvana_ir::spv::loop_control;
use nirvana_ir::{Block, Edge, Merge, Module, Props};

/// How many instructions a loop that asks to be unrolled may become.
const MAX_SIZE: usize = 1 << 20;
/// What a loop spends on itself: its merge, counter, step, test, labels and branches.
const OVERHEAD: usize = 10;

/// Inner loops go in one run, the loops around them in the next. `budget` is how many
/// instructions all runs together may still add.
pub fn unroll(m: &mut Module, cx: &mut Context, budget: &mut usize) -> bool {
    let cfg = m.cfg();
    if !cfg.has_cycles() || m.header.is_kernel() {
        return false;
    }
    let (constructs, mut copier) = (m.constructs(), Copier::default());
    // The position of the earliest block that will be edited.
    let (mut edited, mut chosen) = (usize::MAX, Vec::new());
    for &header in m.loops().headers().iter().rev() {
        let Some(blocks) = construct(m, &cfg, header) else { continue };
        let Some(exit) = sole_exit(m, &cfg, &constructs, header)
            .filter(|_| cfg.position(header) + blocks.len() < edited)
        else {
            continue;
        };
        let hint = m[m[header].control].first().copied().unwrap_or(0);
        let is_wanted = hint & loop_control::Unroll != 0 && cx.options.goal == Goal::Speed;
        let size: usize = blocks.iter().map(|&block| m.insts(block).count()).sum();
        let limit = if is_wanted { MAX_SIZE.min(*budget) / size } else { OVERHEAD };
        let Some(trips) = count_trips(m, &cfg, header, exit, limit, budget)
            .filter(|&trips| trips == 0 || hint & loop_control::DontUnroll == 0)
        else {
            continue;
        };
        let is_smaller = || trips.saturating_sub(1) * lasting_size(m, blocks) <= OVERHEAD;
        if trips * size <= MAX_SIZE.min(*budget) && (is_wanted || is_smaller()) {
            *budget -= trips * size;
            chosen.push((blocks, exit, trips));
            edited = cfg.position(header);
        }
    }
    if chosen.is_empty() {
        return false;
    }
    // A loop's header can be the merge or continue block of another construct.
    let owners = owners(m, &cfg);
    // In program order, so that later walks meet the copies in the order of memory.
    for &(blocks, exit, trips) in chosen.iter().rev() {
        let header = blocks[0];
        let entry = Pred { block: funnel(m, header, [cfg.preds(header)[0]]), edge: 0 };
        if let Some(owner) = owners[header].some() {
            m.set_merge(
                owner,
                m[owner].merge().map(|role| if role == header { entry.block } else { role }),
            );
        }
        peel(m, &cfg, blocks, entry, exit, trips, &mut copier);
    }
    true
}

/// Roughly what is left of one trip after folding, in SPIR-V instructions.
fn lasting_size(m: &Module, blocks: &[Block]) -> usize {
    let size = |&block: &Block| {
        let body = m.insts(block).filter(|&inst| !m.op(inst).is(Props::TERMINATOR)).count();
        body + if matches!(m[block].merge(), Merge::If(_) | Merge::Switch(_)) { 5 } else { 0 }
    };
    blocks.iter().map(size).sum::<usize>().saturating_sub(2)
}

/// The one break of a loop, if each trip passes it and its `continue`s can become breaks.
fn sole_exit(m: &Module, cfg: &Cfg, constructs: &Constructs, header: Block) -> Option<Pred> {
    let Merge::Loop { merge, continuing } = m[header].merge() else { return None };
    let is_forward = |pred: &&Pred| cfg.position(pred.block) < cfg.position(merge);
    let mut exits = cfg.preds(merge).iter().filter(is_forward);
    let (&exit, &[_, latch]) =
        (exits.next().filter(|_| exits.next().is_none())?, cfg.preds(header))
    else {
        return None;
    };
    let is_on_spine = exit.block == header
        || (constructs.around(exit.block).header == header && m[exit.block].merge() == Merge::None);
    let can_break =
        |pred: &Pred| pred.block == header || constructs.around(pred.block).breakable == header;
    let can_continue = continuing == header || cfg.preds(continuing).iter().all(can_break);
    let only_continues = exit.block == header
        || m.edges(header).len() == 1
        || m.edges(header).iter().any(|edge| edge.target == continuing);
    (is_on_spine && only_continues && cfg.dominates(exit.block, latch.block) && can_continue)
        .then_some(exit)
}

fn peel(
    m: &mut Module,
    cfg: &Cfg,
    blocks: &[Block],
    mut entry: Pred,
    exit: Pred,
    trips: usize,
    copier: &mut Copier,
) {
    let header = blocks[0];
    let latch = cfg.preds(header)[1];
    let continuing = m[header].merge().continuing();
    m.set_merge(header, Merge::None);
    // Each `continue` becomes a break from a region around its trip.
    let has_continues = continuing != header;
    let mut enter =
        |m: &mut Module, start: Block, continuing: Block, latch: Pred, needs_region: bool| {
            let edge = m.edges(entry.block)[entry.edge as usize];
            let mut way_in = Edge { target: start, ..edge };
            if needs_region {
                let region = m.add_block();
                branch_along(m, region, way_in);
                m.set_merge(region, Merge::Switch(continuing));
                way_in = Edge::to(region);
            }
            m.set_edge(entry.block, entry.edge as usize, way_in);
            entry = latch;
        };
    for _ in 0..trips {
        copier.start();
        copier.copy(m, blocks, |_, _| {});
        let test = copier.block(exit.block);
        branch_along(m, test, m.edges(test)[1 - exit.edge as usize]);
        let edge = if latch.block == exit.block { 0 } else { latch.edge };
        enter(
            m,
            copier.block(header),
            copier.block(continuing),
            Pred { block: copier.block(latch.block), edge },
            has_continues,
        );
    }
    enter(m, header, continuing, latch, has_continues && cfg.dominates(continuing, exit.block));
    branch_along(m, exit.block, m.edges(exit.block)[exit.edge as usize]);
}
