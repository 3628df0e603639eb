//! Code motion: hoists what a loop does not change, and sinks values into the branch that uses them.
//!
//! Derivatives and convergent operations are never moved, so they keep their lanes.

use super::Uses;
use super::facts::{can_speculate, cost, drop_promises};
use nirvana_ir::{Flags, Module, Op, Props, Table, Value};

/// Each value hoisted stays in a register for the whole loop.
const MAX_HOISTED: u32 = 16;

/// Whether an instruction gives the same wherever it stands.
fn is_movable(m: &Module, inst: Value) -> bool {
    let op = m.op(inst);
    op.is_pure()
        || (op == Op::Load
            && m[inst].flags.contains(Flags::REORDERABLE)
            && !m[inst].flags.contains(Flags::VOLATILE))
}

pub fn hoist(m: &mut Module) -> bool {
    let (cfg, loops) = (m.cfg(), m.loops());
    let mut hoisted = Table::new(0, 0);
    let mut changed = false;
    for &block in cfg.blocks().iter().filter(|&&block| loops.innermost(block).is_some()) {
        let header = loops.innermost(block);
        // What only some trips run is cheaper where it is.
        if !cfg.back_edges(header).all(|latch| cfg.dominates(block, latch.block)) {
            continue;
        }
        let outside = cfg.idom(header);
        // A loop that starts where another ends has no place between them.
        if loops.innermost(outside) != loops.parent(header) {
            continue;
        }
        let mut next = m[block].first();
        while let Some(inst) = next.some().filter(|_| hoisted[header] < MAX_HOISTED) {
            next = m[inst].next();
            let is_outside =
                |&arg: &Value| m[arg].block().is_none() || cfg.dominates(m[arg].block(), outside);
            // An address or a handle costs nothing, and belongs beside its use.
            let is_worthwhile = m.ty(inst).is_numeric() || m.op(inst).is(Props::ADDRESS);
            if m.args(inst).iter().all(is_outside)
                && is_worthwhile
                && is_movable(m, inst)
                && can_speculate(m, inst)
            {
                drop_promises(m, inst);
                m.move_before(inst, m[outside].last());
                hoisted[header] += u32::from(cost(m, inst) > 0);
                changed = true;
            }
        }
    }
    changed
}

/// A value sinks if it has one use, in a branch, and at most one operand that it would keep alive.
pub fn sink(m: &mut Module, uses: &Uses) -> bool {
    let (cfg, loops, mut changed) = (m.cfg(), m.loops(), false);
    if cfg.is_irreducible() {
        return false;
    }
    let mut pending = Vec::new();
    for &block in cfg.blocks().iter().rev() {
        // Only a block that one arm of a branch leads to runs less often than its dominators.
        let &[pred] = cfg.preds(block) else { continue };
        if m.edges(pred.block).len() < 2 || m[pred.block].merge().block() == block {
            continue;
        }
        // Shaders count on a derivative's operands having been computed for the whole quad.
        let mut has_derivatives = None;
        let mut next = m[block].last();
        while let Some(user) = pending.pop().or_else(|| {
            let user = next.some()?;
            next = m[user].prev();
            Some(user)
        }) {
            for at in 0..m.args(user).len() {
                let value = m.arg(user, at);
                let home = m[value].block();
                if (home.is_some() & (home != block) & uses.is_single(value))
                    && loops.innermost(home) == loops.innermost(block)
                    && is_movable(m, value)
                    && shortens_lives(m, value)
                    && !*has_derivatives.get_or_insert_with(|| {
                        m.insts(block).any(|inst| m.op(inst).is(Props::DERIVATIVE))
                    })
                {
                    m.move_before(value, user);
                    pending.push(value);
                    changed = true;
                }
            }
        }
    }
    changed
}

fn shortens_lives(m: &Module, value: Value) -> bool {
    let is_held = |arg: &&Value| m[**arg].block().is_some() && m.op(**arg) != Op::Variable;
    let held: u32 = m.args(value).iter().filter(is_held).map(|&arg| m.ty(arg).lanes()).sum();
    // A sample has a long latency, which is hidden best by starting it early.
    held <= m.ty(value).lanes()
        && !m.op(value).is(Props::DESCRIPTOR)
        && m.args(value)
            .iter()
            .filter(is_held)
            .all(|&arg| m.ty(arg).is_numeric() || m.op(arg).is(Props::ADDRESS))
}
