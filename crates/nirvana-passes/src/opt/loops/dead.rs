//! Skips loops that have no effect, and whose results nothing uses. A shader's loops must end.

use super::construct;
use crate::opt::facts::has_effects;
use crate::opt::graph::branch_along;
use nirvana_ir::{Block, Edge, Flags, MemoryAccess, Merge, Module, Op, Props, Table, Value};

pub fn remove_dead_loops(m: &mut Module) -> bool {
    let cfg = m.cfg();
    if !cfg.has_cycles() || m.header.is_kernel() {
        return false;
    }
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
            let is_jump = matches!(m.op(inst), Op::Branch | Op::BranchIf | Op::Switch);
            if (has_effects(m, inst) && !is_jump) || may_wait(m, inst) {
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

/// Whether a read can see another invocation's write, so that waiting is the loop's effect.
fn may_wait(m: &Module, inst: Value) -> bool {
    match m.op(inst) {
        Op::Load => {
            m[inst].flags.contains(Flags::COHERENT) || MemoryAccess::from_imm(m[inst].imm).mask != 0
        }
        op => op.is(Props::READS) && !matches!(op, Op::Fetch | Op::SparseFetch),
    }
}
