//! Whether a program is still safe without one annotation.
//!
//! This shares no logic with the checker's scoreboard. It follows each instruction that the
//! annotation could have waited for along every path, and doubts more: an indirect operand touches
//! every register, no unit keeps any order, and under a branch a masked instruction's wait does
//! not protect an unmasked one.

use nirvana_eu::swsb::{Access, Doubt, IN_ORDER_WINDOW, Wait, accesses, waits};
use nirvana_eu::{
    File, Footprint, Format, Instruction, Opcode, Options, Program, Swsb, TokenUse, flow,
};
use std::collections::HashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// On every path, other waits or the passing of the pipeline come before any conflict.
    RedundantByOtherWaits,
    /// It kept apart accesses to different bytes of one register.
    RedundantByBytes,
    /// It ordered two writes of the in-order pipeline.
    RedundantByOrder,
    Needed,
}

/// `program` already lacks the annotation `removed` at `index`.
pub fn judge(program: &Program, index: usize, removed: Swsb) -> Verdict {
    let instructions = &program.instructions;
    let drains = instructions[index.saturating_sub(1)..=index].iter().any(uses_thread_state);
    if drains || removed.token.is_some_and(|token| token.usage == TokenUse::Set) {
        return Verdict::Needed;
    }
    let awaited = |earlier: &Instruction| match removed.token {
        Some(token) => {
            earlier.swsb.token.is_some_and(|own| own.id == token.id && own.usage == TokenUse::Set)
        }
        None => is_in_order(earlier),
    };
    let search = Search {
        program,
        accesses: accesses(program, Doubt::Most),
        under_branches: under_branches(program),
        index,
        removed,
    };
    let earlier = (0..instructions.len()).filter(|&earlier| awaited(&instructions[earlier]));
    earlier.map(|earlier| search.follow(earlier)).max().unwrap_or(Verdict::RedundantByOtherWaits)
}

fn uses_thread_state(instruction: &Instruction) -> bool {
    let places = instruction.src.iter().map(|source| source.place).chain([instruction.dst.place]);
    places
        .filter_map(|place| place.direct())
        .any(|r| [File::State, File::Control, File::ChannelEnable].contains(&r.file))
}

fn is_in_order(instruction: &Instruction) -> bool {
    !instruction.opcode.is_out_of_order() && instruction.opcode.format() != Format::Sync
}

/// For each instruction, whether it lies under a branch, where no channel may be enabled.
fn under_branches(program: &Program) -> Vec<bool> {
    let mut change = vec![0; program.instructions.len() + 2];
    for index in 0..program.instructions.len() {
        let is_endif = program.instructions[index].opcode == Opcode::Endif;
        for landing in flow::jumps(program, index).filter(|_| !is_endif) {
            change[index.min(landing)] += 1;
            change[index.max(landing) + 1] -= 1;
        }
    }
    let depths = change.iter().scan(0, |depth, change| {
        *depth += change;
        Some(*depth)
    });
    depths.map(|depth| depth > 0).collect()
}

struct Search<'a> {
    program: &'a Program,
    accesses: Vec<Access>,
    under_branches: Vec<bool>,
    index: usize,
    removed: Swsb,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Stage {
    #[default]
    Issued,
    SourcesRead,
    Finished,
}

/// How far the followed instruction is known to have got.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Progress {
    /// As a masked and as an unmasked instruction sees it.
    stage: [Stage; 2],
    /// The same by the removed annotation alone.
    by_removed: [Stage; 2],
    distance: u8,
    /// Whether the channels that ran it are still the ones enabled.
    same_channels: bool,
}

impl Search<'_> {
    fn follow(&self, earlier: usize) -> Verdict {
        let instructions = &self.program.instructions;
        let first = &instructions[earlier];
        let token = first.swsb.token.filter(|_| !is_in_order(first)).map(|token| token.id);
        let same_channels = !first.has(Options::NO_MASK);
        let start =
            Progress { distance: token.is_none().into(), same_channels, ..Progress::default() };
        let next = |index, progress| {
            flow::channel_successors(self.program, index).map(move |next| (next, progress))
        };
        let mut pending: Vec<_> = next(earlier, start).collect();
        let (mut seen, mut worst) = (HashSet::new(), Verdict::RedundantByOtherWaits);
        while let Some((index, mut progress)) = pending.pop() {
            if index == instructions.len() || !seen.insert((index, progress)) {
                continue;
            }
            let instruction = &instructions[index];
            let unmasked = instruction.has(Options::NO_MASK);
            let certain = unmasked || progress.same_channels || !self.under_branches[index];
            let distance = progress.distance;
            let apply = |stages: &mut [Stage; 2], wait| {
                let reached = match wait {
                    Wait::Distance(back) if token.is_none() && back <= distance => Stage::Finished,
                    Wait::Destination(id) if token == Some(id) => Stage::Finished,
                    Wait::Source(id) if token == Some(id) => Stage::SourcesRead,
                    _ => Stage::Issued,
                };
                stages[..=certain.into()].iter_mut().for_each(|stage| *stage = reached.max(*stage));
            };
            waits(instruction).for_each(|wait| apply(&mut progress.stage, wait));
            if index == self.index {
                self.removed.waits().for_each(|wait| apply(&mut progress.by_removed, wait));
            }

            let view = usize::from(unmasked);
            let lost = |stage| progress.stage[view] < stage && progress.by_removed[view] >= stage;
            let ordered = token.is_none() && is_in_order(instruction);
            let (from, to) = (&self.accesses[earlier], &self.accesses[index]);
            if lost(Stage::Finished) {
                let both_write = if ordered { Verdict::RedundantByOrder } else { Verdict::Needed };
                worst = worst.max(conflict(&[from.writes], &[to.writes], both_write));
                worst = worst.max(conflict(&[from.writes], &to.reads, Verdict::Needed));
            }
            if lost(Stage::SourcesRead) && !ordered {
                worst = worst.max(conflict(&from.reads, &[to.writes], Verdict::Needed));
            }

            progress.distance += u8::from(token.is_none() && is_in_order(instruction));
            progress.same_channels &= instruction.opcode.format() != Format::Branch;
            if progress.stage[1] < Stage::Finished && progress.distance <= IN_ORDER_WINDOW {
                pending.extend(next(index, progress));
            }
        }
        worst
    }
}

fn conflict(earlier: &[Footprint], later: &[Footprint], if_same_bytes: Verdict) -> Verdict {
    let between = |a: &Footprint, b: &Footprint| match a.overlap(*b) {
        Some(_) => if_same_bytes,
        None if a.register_set() & b.register_set() != 0 => Verdict::RedundantByBytes,
        None => Verdict::RedundantByOtherWaits,
    };
    let verdicts = earlier.iter().flat_map(|a| later.iter().map(move |b| between(a, b)));
    verdicts.fold(Verdict::RedundantByOtherWaits, Verdict::max)
}
