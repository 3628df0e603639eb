//! Skips loops that have no effect, and whose results nothing uses. A shader's loops must end.

use super::construct;
use crate::opt::facts::tells_access;
use crate::opt::graph::branch_along;
use nirvana_ir::analysis::Cfg;
use nirvana_ir::{Block, Edge, Flags, MemoryAccess, Merge, Module, Op, Props, Table, Value};

pub fn remove_dead_loops(m: &mut Module) -> bool {
    let cfg = m.cfg();
    if m.header.is_kernel()
        || !m.loops().headers().iter().any(|&header| may_be_dead(m, &cfg, header))
    {
        return false;
    }
    m.resolve_aliases();
    // For each block, the position of the last that depends on it having run.
    let mut needed_until = Table::new(m.block_bound(), 0);
    for (position, &block) in cfg.blocks().iter().enumerate() {
        let mut need = |value: Value, until: usize| {
            if let Some(home) = m[value].block().some() {
                needed_until[home] = until.max(needed_until[home]);
            }
        };
        m.edges(block).iter().flat_map(|edge| &m[edge.args]).for_each(|&arg| need(arg, position));
        for inst in m.insts(block) {
            m.args(inst).iter().for_each(|&arg| need(arg, position));
            if must_run(m, inst) {
                need(inst, usize::MAX);
            }
        }
    }
    let mut changed = false;
    let mut skipped_until = 0;
    for &header in m.loops().headers() {
        let Some(blocks) =
            construct(m, &cfg, header).filter(|_| cfg.position(header) >= skipped_until)
        else {
            continue;
        };
        let (merge, end) = (m[header].merge().block(), cfg.position(header) + blocks.len());
        let is_idle = |&block: &Block| needed_until[block] < end;
        if m.params(merge).is_empty() && blocks.iter().all(is_idle) {
            branch_along(m, header, Edge::to(merge));
            m.set_merge(header, Merge::None);
            (changed, skipped_until) = (true, end);
        }
    }
    changed
}

/// A quick look at a loop's start and at what follows it, which finds most loops to be needed.
fn may_be_dead(m: &Module, cfg: &Cfg, header: Block) -> bool {
    const GLANCE: usize = 64;
    let Some(blocks) = construct(m, cfg, header) else { return false };
    let inside = cfg.position(header)..cfg.position(header) + blocks.len();
    let is_result = |&arg: &Value| inside.contains(&cfg.position(m[m.resolve(arg)].block()));
    let after = &cfg.blocks()[inside.end..];
    let passes_result =
        |&block: &Block| m.edges(block).iter().any(|edge| m[edge.args].iter().any(is_result));
    let start = |from: usize, to: usize| {
        cfg.blocks()[from..to].iter().flat_map(|&block| m.insts(block)).take(GLANCE)
    };
    m.params(after[0]).is_empty()
        && !after.iter().take(2).any(passes_result)
        && !start(inside.end, cfg.blocks().len()).any(|inst| m.args(inst).iter().any(is_result))
        && !start(inside.start, inside.end).any(|inst| must_run(m, inst))
}

fn must_run(m: &Module, inst: Value) -> bool {
    let is_jump = matches!(m.op(inst), Op::Branch | Op::BranchIf | Op::Switch);
    (m[inst].has_effects() && !is_jump) || may_wait(m, inst)
}

/// Whether a read can see another invocation's write, so that waiting is the loop's effect.
fn may_wait(m: &Module, inst: Value) -> bool {
    match m.op(inst) {
        Op::Load => {
            m[inst].flags.contains(Flags::COHERENT)
                || MemoryAccess::from_imm(m[inst].imm).mask != 0
                || !tells_access(m, m.resolve(m.arg(inst, 0)))
        }
        op => op.is(Props::READS) && !matches!(op, Op::Fetch | Op::SparseFetch),
    }
}
