//! Turns a small `if` into selects: both arms run, one after the other, and the condition chooses
//! among their results. Inner ones go first, so a nest can go as a whole.
//!
//! Only edges change here; `clean-cfg` then joins the blocks.

use super::facts::{can_select, can_speculate, cost, drop_promises};
use super::graph::{branch_along, owners};
use crate::Context;
use nirvana_ir::spv::selection_control;
use nirvana_ir::{Block, Edge, Flags, Merge, Module, Op, Props, Table, Type, Value, Values};
use smallvec::SmallVec;

/// What both arms and the selects together may cost; four times this if the source asks for it,
/// and in a kernel, whose compiler rebuilds its control flow anyway.
/// More than this raises register pressure enough to make large shaders spill.
const MAX_COST: u32 = 6;
const MAX_BLOCKS: usize = 24;
const MAX_INSTS: usize = 128;

/// The blocks that only one edge of a branch leads through, and the edge out of them.
struct Arm {
    blocks: SmallVec<[Block; 4]>,
    first: Edge,
    exit: Edge,
}

pub fn flatten(m: &mut Module, cx: &mut Context) -> bool {
    let cfg = m.cfg();
    let mut preds = Table::new(m.block_bound(), 0u32);
    cfg.blocks().iter().for_each(|&block| preds[block] = cfg.preds(block).len() as u32);
    let mut owners = owners(m, &cfg);
    let mut changed = false;
    for &header in cfg.blocks().iter().rev() {
        let (merge, end) = (m[header].merge(), m[header].last());
        let hint = m[m[header].control].first().copied().unwrap_or(0);
        if m.op(end) != Op::BranchIf
            || !matches!(merge, Merge::None | Merge::If(_))
            || hint & selection_control::DontFlatten != 0
        {
            continue;
        }
        let passes =
            |block: Block| preds[block] == 1 && (owners[block].is_none() || block == merge.block());
        let [yes, no] = [0, 1].map(|index| follow(m, m.edges(header)[index], passes));
        let is_eager = hint & selection_control::Flatten != 0 || m.header.is_kernel();
        let mut budget = if is_eager { 4 * MAX_COST } else { MAX_COST };
        let join = yes.exit.target;
        if cx.options.target.conditional_discard && make_discard_conditional(m, header, [&yes, &no])
        {
            preds[join] -= u32::from(join == no.exit.target);
        } else if join == no.exit.target {
            // A latch must stay the one block with a back edge.
            let is_forward = cfg.position(join) > cfg.position(header);
            if !is_forward
                || !affords(m, &yes, &mut budget)
                || !affords(m, &no, &mut budget)
                || !affords_selects(m, &yes, &no, budget)
            {
                continue;
            }
            run_both(m, header, &yes, &no);
            preds[join] -= 1;
        } else {
            changed |= merge_conditions(m, header, [&yes, &no], &mut preds, budget);
            continue;
        }
        if let Some(own) = merge.block().some() {
            owners[own] = Block::NONE;
        }
        m.set_merge(header, Merge::None);
        changed = true;
    }
    changed
}

fn follow(m: &Module, first: Edge, passes: impl Fn(Block) -> bool) -> Arm {
    let mut arm = Arm { blocks: SmallVec::new(), first, exit: first };
    while arm.blocks.len() < MAX_BLOCKS {
        let block = arm.exit.target;
        if !passes(block) || m[block].merge() != Merge::None || m.op(m[block].last()) != Op::Branch
        {
            break;
        }
        arm.blocks.push(block);
        arm.exit = m.edges(block)[0];
    }
    arm
}

fn body(m: &Module, block: Block) -> impl Iterator<Item = Value> {
    m.insts(block).filter(|&inst| !m.op(inst).is(Props::TERMINATOR))
}

fn affords_blocks(m: &Module, blocks: &[Block], budget: &mut u32) -> bool {
    blocks.iter().flat_map(|&block| body(m, block)).enumerate().all(|(count, inst)| {
        let left = budget
            .checked_sub(cost(m, inst))
            .filter(|_| count < MAX_INSTS && can_speculate(m, inst));
        left.map(|left| *budget = left).is_some()
    })
}

fn affords(m: &Module, arm: &Arm, budget: &mut u32) -> bool {
    affords_blocks(m, &arm.blocks, budget)
}

/// A select takes the place of a move in each arm, so only very many count against the budget.
fn affords_selects(m: &Module, yes: &Arm, no: &Arm, budget: u32) -> bool {
    let differing = m[yes.exit.args].iter().zip(&m[no.exit.args]).filter(|(yes, no)| yes != no);
    let mut left = Some(budget + MAX_COST);
    differing.map(|(&value, _)| m.ty(value)).all(|ty| {
        left = left
            .and_then(|left| left.checked_sub(if ty.is_numeric() { ty.lanes() } else { MAX_COST }));
        left.is_some() && can_select(m, ty)
    })
}

fn speculate(m: &mut Module, blocks: &[Block]) {
    for inst in blocks.iter().flat_map(|&block| body(m, block)).collect::<Values>() {
        drop_promises(m, inst);
    }
}

fn run_both(m: &mut Module, header: Block, yes: &Arm, no: &Arm) {
    let (condition, loc) = (m.arg(m[header].last(), 0), m[m[header].last()].loc);
    let mut last = header;
    for arm in [yes, no] {
        if let Some(&end) = arm.blocks.last() {
            speculate(m, &arm.blocks);
            branch_along(m, last, arm.first);
            last = end;
        }
    }
    let join = yes.exit.target;
    let mut b = m.before(m[last].last());
    b.loc = loc;
    let mut args = Values::new();
    for at in 0..yes.exit.args.len() {
        let (a, c, flags) =
            (b[yes.exit.args][at], b[no.exit.args][at], b[b.params(join)[at]].flags);
        b.flags = flags & Flags::ARITHMETIC;
        args.push(match (b.op(a), b.op(c)) {
            (Op::Undef, _) => c,
            (_, op) if op == Op::Undef || a == c => a,
            _ => b.select(condition, a, c),
        });
    }
    let edge = b.edge(join, &args);
    branch_along(m, last, edge);
}

/// Turns `if (a) { if (b) { work } }` into `if (a && b) { work }`, likewise with `else` for either.
fn merge_conditions(
    m: &mut Module,
    header: Block,
    arms: [&Arm; 2],
    preds: &mut Table<Block, u32>,
    mut budget: u32,
) -> bool {
    let Merge::If(merge) = m[header].merge() else { return false };
    let Some(skip) = arms.iter().position(|arm| {
        arm.exit.target == merge && arm.blocks.iter().all(|&block| body(m, block).next().is_none())
    }) else {
        return false;
    };
    let (arm, inner) = (arms[1 - skip], arms[1 - skip].exit.target);
    let (Merge::If(inner_merge), Op::BranchIf, 1) =
        (m[inner].merge(), m.op(m[inner].last()), preds[inner])
    else {
        return false;
    };
    let passes = |block: Block| preds[block] == 1 && block != inner_merge;
    let inner_arms = [0, 1].map(|index| follow(m, m.edges(inner)[index], passes));
    let is_idle = |arm: &Arm| {
        arm.exit.target == inner_merge
            && arm.blocks.iter().all(|&block| body(m, block).next().is_none())
    };
    let Some(inner_skip) = inner_arms.iter().position(is_idle) else { return false };
    // The inner merge block must do nothing but hand its parameters to the outer one.
    let hands_on = body(m, inner_merge).next().is_none()
        && m[inner_merge].merge() == Merge::None
        && matches!(m.edges(inner_merge), [edge] if edge.target == merge && m[edge.args] == *m.params(inner_merge))
        && m[inner_arms[inner_skip].exit.args] == m[arms[skip].exit.args];
    let has_params = |block: &Block| !m.params(*block).is_empty();
    let mut blocks = arm.blocks.clone();
    blocks.push(inner);
    if !hands_on
        || preds[merge] != 2
        || !m[inner].control.is_empty()
        || arms[skip].blocks.iter().chain(&inner_arms[inner_skip].blocks).any(has_params)
        || !affords_blocks(m, &blocks, &mut budget)
    {
        return false;
    }
    speculate(m, &blocks);
    let (outer_condition, end) = (m.arg(m[header].last(), 0), m[inner].last());
    let mut b = m.before(end);
    // Unlike `and` and `or`, a select hides poison in the test that would not have run.
    let (inner_condition, skips) = (b.arg(end, 0), b.const_bool(inner_skip == 0));
    let [yes, no] = if skip == 0 { [skips, inner_condition] } else { [inner_condition, skips] };
    let both = b.select(outer_condition, yes, no);
    m.args_mut(end)[0] = both;
    branch_along(m, header, arm.first);
    m.set_merge(header, Merge::None);
    preds[merge] = 1;
    true
}

/// Turns an `if` whose one arm only discards into a conditional discard.
fn make_discard_conditional(m: &mut Module, header: Block, arms: [&Arm; 2]) -> bool {
    let (end, merge) = (m[header].last(), m[header].merge().block());
    let conditional_form = |index: usize| {
        let (arm, other) = (arms[index], arms[1 - index]);
        let first = m[arm.first.target].first();
        let only_rejoins = || {
            arm.blocks.len() == 1
                && m[first].next() == m[arm.first.target].last()
                && arm.exit.target == merge
                && arm.exit.args.is_empty()
        };
        let op = match m.op(first) {
            _ if other.first.target != merge => return None,
            Op::Kill | Op::Terminate => Op::TerminateIf,
            Op::Demote if only_rejoins() => Op::DemoteIf,
            _ => return None,
        };
        Some((index, op))
    };
    let Some((index, op)) = conditional_form(0).or_else(|| conditional_form(1)) else {
        return false;
    };
    let mut b = m.before(end);
    let condition = b.arg(end, 0);
    let condition = if index == 0 { condition } else { b.not(condition) };
    b.emit(op, Type::VOID, &[condition], 0);
    branch_along(m, header, arms[1 - index].first);
    true
}
