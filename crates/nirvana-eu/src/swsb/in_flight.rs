//! All that might be in flight, for setting waits. It is coarser than the checker's
//! [`Scoreboard`](super::Scoreboard), and so takes the same time for every instruction.

use super::{Access, IN_ORDER_WINDOW, State, Wait};
use crate::isa::{Footprint, Format, Instruction, Opcode, Options, Swsb, TokenUse};

const WINDOW: usize = IN_ORDER_WINDOW as usize;
/// The in-order instructions by distance, and then the tokens.
const OWNERS: usize = WINDOW + 16;

/// A bit for each register.
#[derive(Clone, Copy, Default, PartialEq)]
struct Registers {
    read: u128,
    written: u128,
}

impl std::ops::BitOr for Registers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { read: self.read | other.read, written: self.written | other.written }
    }
}

impl From<&Access> for Registers {
    fn from(access: &Access) -> Self {
        Self { read: access.read_registers(), written: access.writes.register_set() }
    }
}

#[derive(Clone, Default)]
pub struct InFlight {
    /// What nothing has waited for.
    open: [Registers; OWNERS],
    /// That, and what was waited for only by instructions that are dropped if no channel is enabled.
    doubted: [Registers; OWNERS],
    /// The part of that which unmasked instructions use. They run where those waits are dropped.
    unmasked: [Registers; OWNERS],
    /// By distance, the exact bytes that this block's in-order instructions write.
    written_here: [Option<Footprint>; WINDOW],
}

impl InFlight {
    /// What an instruction must wait for. `certain` is whether it runs even with no channel enabled.
    pub fn waits(&self, opcode: Opcode, access: &Access, certain: bool, mut add: impl FnMut(Wait)) {
        let (own, owners) =
            (Registers::from(access), if certain { &self.doubted } else { &self.open });
        // The in-order pipeline reads and writes in the order of the program.
        let overtakes = if opcode.is_out_of_order() { own.written } else { 0 };
        let conflicts = |(earlier, exact): (&Registers, &Option<Footprint>)| {
            let reads =
                |exact: Footprint| access.reads.iter().any(|read| read.overlap(exact).is_some());
            earlier.written & own.read != 0 && exact.is_none_or(reads)
                || (earlier.read | earlier.written) & overtakes != 0
        };
        if let Some(nearest) = owners.iter().zip(&self.written_here).position(conflicts) {
            add(Wait::Distance((nearest as u8 + 1).min(7)));
        }
        for (token, earlier) in (0..).zip(&owners[WINDOW..]) {
            if earlier.written & (own.read | own.written) != 0 {
                add(Wait::Destination(token));
            } else if earlier.read & own.written != 0 {
                add(Wait::Source(token));
            }
        }
    }

    /// What would leave nothing in flight.
    pub fn outstanding(&self, add: impl FnMut(Wait)) {
        let everything = Access { writes: Footprint::whole(0, 128), ..Access::default() };
        self.waits(Opcode::Send, &everything, true, add);
    }

    pub fn settle(&mut self, wait: Wait, certain: bool) {
        let all = [&mut self.open, &mut self.doubted, &mut self.unmasked];
        for owners in all.into_iter().take(if certain { 3 } else { 1 }) {
            match wait {
                Wait::Distance(distance) => {
                    owners[usize::from(distance) - 1..WINDOW].fill(Registers::default())
                }
                Wait::Source(token) => owners[WINDOW + usize::from(token)].read = 0,
                Wait::Destination(token) => {
                    owners[WINDOW + usize::from(token)] = Registers::default()
                }
            }
        }
    }

    pub fn issue(&mut self, instruction: &Instruction, swsb: Swsb, access: &Access) {
        let (own, opcode) = (Registers::from(access), instruction.opcode);
        let unmasked = if instruction.has(Options::NO_MASK) { own } else { Registers::default() };
        let all = [(&mut self.open, own), (&mut self.doubted, own), (&mut self.unmasked, unmasked)];
        if let Some(token) = swsb.token.filter(|token| token.usage == TokenUse::Set) {
            for (owners, own) in all {
                let holders = &mut owners[WINDOW + usize::from(token.id)];
                *holders = *holders | own;
            }
        } else if !opcode.is_out_of_order() && opcode.format() != Format::Sync {
            for (owners, own) in all {
                owners.copy_within(..WINDOW - 1, 1);
                owners[0] = own;
            }
            self.written_here.copy_within(..WINDOW - 1, 1);
            self.written_here[0] = Some(access.writes);
        }
        // Channels may come back here, after all the waits before were dropped.
        if opcode.format() == Format::Branch && !matches!(opcode, Opcode::If | Opcode::Goto) {
            add(&mut self.open, &self.unmasked);
        }
    }
}

/// Says whether any of the other's was new.
fn add(own: &mut [Registers; OWNERS], other: &[Registers; OWNERS]) -> bool {
    let mut changed = false;
    for (own, &other) in own.iter_mut().zip(other) {
        changed |= *own | other != *own;
        *own = *own | other;
    }
    changed
}

impl State for InFlight {
    fn merge(&mut self, other: &Self) -> bool {
        add(&mut self.open, &other.open)
            | add(&mut self.doubted, &other.doubted)
            | add(&mut self.unmasked, &other.unmasked)
    }
}
