//! Setting the annotations of a whole program.

use super::in_flight::InFlight;
use super::{Doubt, Wait, accesses, along_all_paths};
use crate::isa::{
    File, Format, Instruction, Opcode, Options, Program, Source, Swsb, Token, TokenUse, Type,
};

/// An instruction's own annotation, and the waits that do not fit in it.
#[derive(Clone, Copy, Default)]
struct Plan {
    swsb: Swsb,
    sources: u16,
    destinations: u16,
}

/// Replaces every annotation of a Gen12 program: hands out tokens, and makes each instruction wait
/// for what it depends on along any path, with a `sync` before it where one annotation cannot.
///
/// Returns for each instruction the index that it, or the one that it waits on behalf of, had.
pub fn annotate(program: &mut Program) -> Vec<usize> {
    // Inserting a `sync` must not move a target.
    program.label_targets();
    let accesses = accesses(program, Doubt::Most);
    let instructions = &program.instructions;
    let mut turns = (0..16).cycle();
    let takes_token =
        |i: &Instruction| i.opcode.is_out_of_order() && !i.has(Options::END_OF_THREAD);
    let tokens: Vec<_> =
        instructions.iter().map(|i| takes_token(i).then(|| turns.next())?).collect();
    // Without branches some channel is always enabled, and so no instruction is dropped.
    let straight = instructions.iter().all(|i| i.opcode.format() != Format::Branch);

    let plans = along_all_paths(program, Doubt::Most, |in_flight: &mut InFlight, index| {
        let (instruction, access) = (&instructions[index], &accesses[index]);
        let certain = straight || instruction.has(Options::NO_MASK);
        let mut plan = Plan::default();
        in_flight.waits(instruction.opcode, access, certain, |wait| plan.add(wait));
        if leaves_sight(instruction) {
            in_flight.outstanding(|wait| plan.add(wait));
        }
        if instructions[index.saturating_sub(1)..=index].iter().any(touches_thread_state) {
            plan.add(Wait::Distance(1));
        }
        plan.fit(instruction.opcode, tokens[index]);
        plan.settle(in_flight, certain);
        // Compilers disagree on whether these count; a distance that is too short is always safe.
        if !matches!(instruction.opcode, Opcode::Nop | Opcode::Halt) {
            in_flight.issue(instruction, plan.swsb, access);
        }
        plan
    });

    let mut origins = Vec::new();
    program.expand(|index, instruction, out| {
        let plan = plans[index];
        out.extend(sync(plan.sources, Opcode::SyncAllRead, TokenUse::Source));
        out.extend(sync(plan.destinations, Opcode::SyncAllWrite, TokenUse::Destination));
        out.push(Instruction { swsb: plan.swsb, ..instruction });
        origins.resize(out.len(), index);
    });
    origins
}

/// Whether it goes somewhere that the paths of this program do not follow.
fn leaves_sight(instruction: &Instruction) -> bool {
    instruction.branches_by_register() || matches!(instruction.opcode, Opcode::Call | Opcode::Calla)
}

/// The pipeline is not coherent with these registers, so it is drained around their use.
fn touches_thread_state(instruction: &Instruction) -> bool {
    let places =
        instruction.sources().iter().map(|source| source.place).chain([instruction.dst.place]);
    places
        .filter_map(|place| place.direct())
        .any(|r| matches!(r.file, File::State | File::Control | File::ChannelEnable))
}

impl Plan {
    fn add(&mut self, wait: Wait) {
        match wait {
            Wait::Distance(distance) if self.swsb.distance == 0 => self.swsb.distance = distance,
            Wait::Distance(distance) => self.swsb.distance = self.swsb.distance.min(distance),
            Wait::Source(token) => self.sources |= 1 << token,
            Wait::Destination(token) => self.destinations |= 1 << token,
        }
    }

    /// Gives the instruction its own token, or else one of the waits if there is room.
    fn fit(&mut self, opcode: Opcode, own: Option<u8>) {
        self.sources &= !self.destinations;
        let take = |mask: &mut u16, usage| {
            let id = mask.trailing_zeros() as u8;
            *mask &= *mask - 1;
            Some(Token { id, usage })
        };
        let alone = self.swsb.distance == 0;
        self.swsb.token = match own {
            Some(id) => Some(Token { id, usage: TokenUse::Set }),
            None if opcode.is_out_of_order() => None,
            None if self.sources.count_ones() == 1 && alone => {
                take(&mut self.sources, TokenUse::Source)
            }
            None if self.destinations != 0 => take(&mut self.destinations, TokenUse::Destination),
            None => None,
        };
    }

    fn settle(&self, in_flight: &mut InFlight, certain: bool) {
        for token in 0..16 {
            if self.destinations >> token & 1 != 0 {
                in_flight.settle(Wait::Destination(token), true);
            } else if self.sources >> token & 1 != 0 {
                in_flight.settle(Wait::Source(token), true);
            }
        }
        self.swsb.waits().for_each(|wait| in_flight.settle(wait, certain));
    }
}

/// One instruction that waits for all these tokens.
fn sync(tokens: u16, for_several: Opcode, usage: TokenUse) -> Option<Instruction> {
    let mut sync = Instruction::bare(Opcode::SyncNop).with(Options::NO_MASK);
    match tokens.count_ones() {
        0 => return None,
        1 => sync.swsb.token = Some(Token { id: tokens.trailing_zeros() as u8, usage }),
        _ => (sync.opcode, sync.src[0]) = (for_several, Source::immediate(tokens.into(), Type::UD)),
    }
    Some(sync)
}
