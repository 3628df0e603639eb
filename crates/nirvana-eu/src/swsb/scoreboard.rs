//! What is in flight, what an instruction must wait for, and what its waits settle.

use super::{Access, State, Unit};
use crate::isa::{
    Footprint, Format, GENERAL_REGISTERS, Instruction, Opcode, Place, Slot, Swsb, TokenUse,
};

/// An in-order instruction has finished once this many more have issued after it.
pub const IN_ORDER_WINDOW: u8 = 10;

/// One thing that an instruction can wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// The in-order instruction this far back, and so all before it.
    Distance(u8),
    /// A token's holder having read its sources.
    Source(u8),
    /// A token's holder having finished.
    Destination(u8),
}

impl std::fmt::Display for Wait {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Distance(distance) => write!(f, "@{distance}"),
            Self::Source(token) => write!(f, "${token}.src"),
            Self::Destination(token) => write!(f, "${token}.dst"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HazardKind {
    ReadAfterWrite,
    WriteAfterWrite,
    WriteAfterRead,
}

/// A dependency on an instruction that may still be in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hazard {
    pub kind: HazardKind,
    pub slot: Slot,

    pub register: u32,
    /// The number that the earlier instruction was issued under.
    pub earlier: usize,
    /// What would resolve it.
    pub wait: Wait,
    /// Whether it is on an in-order instruction, and only by way of a jump forward.
    pub across_jump: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Owner {
    InOrder { distance: u8 },
    Token(u8),
}

/// Bytes of one register that an unfinished instruction reads or writes.
#[derive(Clone, Copy, Debug)]
struct Pending {
    owner: Owner,
    unit: Option<Unit>,
    register: u8,
    is_write: bool,
    across_jump: bool,
    /// The tokens of later instructions that use this register in the same unit, and so after it.
    followers: u16,
    bytes: u32,
    issued_as: u32,
}

impl Pending {
    /// All that tells one entry from another, as a number to sort by.
    fn key(&self) -> u64 {
        let owner = match self.owner {
            Owner::InOrder { distance } => distance,
            Owner::Token(token) => 0x80 | token,
        };
        let [function, first_channel, exec_size] = self.unit.map_or([0; 3], Unit::key);
        let [is_write, across] = [self.is_write, self.across_jump].map(u8::from);
        u64::from_be_bytes([
            owner,
            function,
            first_channel,
            exec_size,
            self.register,
            is_write,
            across,
            0,
        ])
    }

    /// Takes in another with the same key, and says whether that changed it.
    fn absorb(&mut self, other: &Self) -> bool {
        let before = (self.bytes, self.followers);
        (self.bytes, self.followers) = (self.bytes | other.bytes, self.followers & other.followers);
        before != (self.bytes, self.followers)
    }

    fn is_settled_by(&self, wait: Wait) -> bool {
        match (self.owner, wait) {
            (Owner::InOrder { distance }, Wait::Distance(waited)) => distance >= waited,
            (_, Wait::Source(waited) | Wait::Destination(waited))
                if self.followers & 1 << (waited % 16) != 0 =>
            {
                true
            }
            (Owner::Token(token), Wait::Source(waited)) => token == waited && !self.is_write,
            (Owner::Token(token), Wait::Destination(waited)) => token == waited,
            _ => false,
        }
    }

    fn wait(&self) -> Wait {
        match self.owner {
            Owner::InOrder { distance } => Wait::Distance(distance.min(7)),
            Owner::Token(token) if self.is_write => Wait::Destination(token),
            Owner::Token(token) => Wait::Source(token),
        }
    }
}

/// The register accesses that may not have happened yet.
#[derive(Clone, Debug, Default)]
pub struct Scoreboard {
    pending: Vec<Pending>,
}

impl Scoreboard {
    /// Carries out an instruction's waits and issues it under the number `id`. Returns a
    /// dependency that the waits left open, if there is one.
    pub fn execute(
        &mut self,
        instruction: &Instruction,
        access: &Access,
        id: usize,
    ) -> Option<Hazard> {
        waits(instruction).for_each(|wait| self.settle(wait));
        let urgency = |hazard: &Hazard| match hazard.wait {
            Wait::Destination(_) => (hazard.across_jump, 0),
            Wait::Source(_) => (hazard.across_jump, 1),
            Wait::Distance(distance) => (hazard.across_jump, 1 + distance),
        };
        let worst = |board: &Self| board.hazards(instruction.opcode, access).min_by_key(urgency);
        let first = worst(self);
        // Settling them keeps one fault from being reported by every later reader.
        let mut open = first;
        while let Some(hazard) = open {
            self.settle(hazard.wait);
            open = worst(self);
        }
        self.issue(instruction.opcode, instruction.swsb, access, id);
        first
    }

    /// The open dependencies of an instruction.
    fn hazards(&self, opcode: Opcode, access: &Access) -> impl Iterator<Item = Hazard> {
        let touched = access.read_registers() | access.writes.register_set();
        let open = self.pending.iter().filter(move |pending| touched >> pending.register & 1 != 0);
        open.filter_map(move |pending| {
            let register = pending.register.into();
            let touches = |footprint: &Footprint| footprint.bytes_of(register) & pending.bytes != 0;
            let hazard = |kind, slot| {
                Some(Hazard {
                    kind,
                    slot,
                    register,
                    earlier: pending.issued_as as usize,
                    wait: pending.wait(),
                    across_jump: pending.across_jump,
                })
            };
            if let Some(index) =
                access.reads.iter().position(|read| pending.is_write && touches(read))
            {
                return hazard(HazardKind::ReadAfterWrite, Slot::source(index));
            }
            // The in-order pipeline reads and writes in the order of the program.
            let in_order =
                matches!(pending.owner, Owner::InOrder { .. }) && !opcode.is_out_of_order();
            match pending.is_write {
                _ if in_order || !touches(&access.writes) => None,
                true => hazard(HazardKind::WriteAfterWrite, Slot::Destination),
                false if pending.unit.is_some() && pending.unit == access.unit => None,
                false => hazard(HazardKind::WriteAfterRead, Slot::Destination),
            }
        })
    }

    fn settle(&mut self, wait: Wait) {
        self.pending.retain(|pending| !pending.is_settled_by(wait));
    }

    fn issue(&mut self, opcode: Opcode, swsb: Swsb, access: &Access, id: usize) {
        let owner = match swsb.token {
            _ if opcode.format() == Format::Sync => return,
            Some(token) if opcode.is_out_of_order() && token.usage == TokenUse::Set => {
                let same_unit = |pending: &&mut Pending| {
                    let mut touched = access.reads.iter().chain([&access.writes]);
                    !pending.is_write
                        && pending.unit.is_some()
                        && pending.unit == access.unit
                        && touched.any(|later| later.bytes_of(pending.register.into()) != 0)
                };
                self.pending
                    .iter_mut()
                    .filter(same_unit)
                    .for_each(|pending| pending.followers |= 1 << (token.id % 16));
                Owner::Token(token.id)
            }
            // Nothing can wait for it, which is a fault of its own.
            _ if opcode.is_out_of_order() => return,
            _ => {
                self.advance();
                Owner::InOrder { distance: 1 }
            }
        };
        let reads = access.reads.iter().map(|footprint| (footprint, false));
        for (footprint, is_write) in reads.chain([(&access.writes, true)]) {
            for register in
                footprint.registers().take_while(|&register| register < GENERAL_REGISTERS)
            {
                let (bytes, register, issued_as) =
                    (footprint.bytes_of(register), register as u8, id as u32);
                self.pending.push(Pending {
                    owner,
                    unit: access.unit,
                    register,
                    is_write,
                    across_jump: false,
                    followers: 0,
                    bytes,
                    issued_as,
                });
            }
        }
    }

    fn advance(&mut self) {
        self.pending.retain_mut(|pending| match &mut pending.owner {
            Owner::InOrder { distance } => {
                *distance += 1;
                *distance <= IN_ORDER_WINDOW
            }
            Owner::Token(_) => true,
        });
    }

    /// Leaves one entry for each key, in the order that merging needs.
    fn sort(&mut self) {
        self.pending.sort_by_cached_key(Pending::key);
        self.pending.dedup_by(|later, kept| {
            let same = later.key() == kept.key();
            if same {
                kept.absorb(later);
            }
            same
        });
    }
}

impl State for Scoreboard {
    fn end_block(&mut self) {
        self.sort();
    }

    fn jump_forward(&mut self) {
        for pending in &mut self.pending {
            pending.across_jump = matches!(pending.owner, Owner::InOrder { .. });
        }
        self.sort();
    }

    fn merge(&mut self, other: &Self) -> bool {
        let (mut changed, mut at, count) = (false, 0, self.pending.len());
        if count == 0 {
            self.pending.clone_from(&other.pending);
            return !other.pending.is_empty();
        }
        for theirs in &other.pending {
            let key = theirs.key();
            at += self.pending[at..count].iter().take_while(|own| own.key() < key).count();
            match self.pending[..count].get_mut(at).filter(|own| own.key() == key) {
                Some(own) => changed |= own.absorb(theirs),
                None => self.pending.push(*theirs),
            }
        }
        if self.pending.len() > count {
            // A stable sort merges two sorted runs in one pass.
            self.pending.sort_by_key(Pending::key);
        }
        changed || self.pending.len() > count
    }
}

impl Swsb {
    /// What it waits for. Taking a token waits for its last holder.
    pub fn waits(self) -> impl Iterator<Item = Wait> {
        let token = self.token.map(|token| match token.usage {
            TokenUse::Source => Wait::Source(token.id),
            TokenUse::Destination | TokenUse::Set => Wait::Destination(token.id),
        });
        (self.distance != 0).then_some(Wait::Distance(self.distance)).into_iter().chain(token)
    }
}

/// What an instruction waits for, by its annotation or as a `sync`.
pub fn waits(instruction: &Instruction) -> impl Iterator<Item = Wait> + use<> {
    let (opcode, mask) = (instruction.opcode, instruction.src[0].place);
    let count = if matches!(opcode, Opcode::SyncAllRead | Opcode::SyncAllWrite) { 16 } else { 0 };
    let listed =
        (0..count).filter(move |id| !matches!(mask, Place::Immediate(mask) if mask >> id & 1 == 0));
    let wait = if opcode == Opcode::SyncAllRead { Wait::Source } else { Wait::Destination };
    instruction.swsb.waits().chain(listed.map(wait))
}
