//! One decoded instruction.

use super::{Condition, Flag, Options, Predicate, PredicateMode, Swsb};
use super::{Destination, Format, Generation, Label, Opcode, Place, Source, Type};
use crate::send::Message;

/// Where a branch goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// Bytes from the start of the branch itself; for `calla`, an address.
    Offset(i32),
    Label(Label),
}

super::named_enum! {
    /// The part of an instruction that an error is about.
    Slot {
        Whole = "instruction",
        Destination = "dst",
        Source0 = "src0",
        Source1 = "src1",
        Source2 = "src2",
    }
}

impl Slot {
    pub const fn source(index: usize) -> Self {
        [Self::Source0, Self::Source1, Self::Source2][index]
    }
}

/// An instruction of any generation. Fields that its operation lacks keep the values that
/// [`Instruction::bare`] gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub opcode: Opcode,
    /// The number of channels.
    pub exec_size: u8,
    /// The first bit of the execution mask and of the flag that it uses: a multiple of 4.
    pub first_channel: u8,
    pub predicate: Option<Predicate>,
    pub condition: Option<Condition>,
    /// What the predicate reads and the condition writes.
    pub flag: Flag,
    pub options: Options,
    pub swsb: Swsb,
    pub dst: Destination,
    /// A send's payloads, or a branch's target register, are here too.
    pub src: [Source; 3],
    pub message: Message,
    /// JIP, where execution goes on if no channel is left, and UIP, where the channels that
    /// branch come back.
    pub targets: [Target; 2],
    /// Which of the bits that mean nothing to this instruction differ from the encoder's own
    /// choice. The decoder notes them so that encoding gives the same bytes again.
    pub unused_bits: u128,
}

impl Instruction {
    /// An instruction of one channel whose operands are all `null`.
    pub const fn bare(opcode: Opcode) -> Self {
        Self {
            opcode,
            exec_size: 1,
            first_channel: 0,
            predicate: None,
            condition: None,
            flag: Flag(0),
            options: if matches!(opcode, Opcode::Jmpi) {
                Options::NO_MASK
            } else {
                Options::empty()
            },
            swsb: Swsb { distance: 0, token: None },
            dst: Destination::NULL,
            src: [Source::NULL; 3],
            message: Message::NONE,
            targets: [Target::Offset(0); 2],
            unused_bits: 0,
        }
    }

    /// An operation on up to three sources.
    pub fn new(opcode: Opcode, exec_size: u8, dst: Destination, sources: &[Source]) -> Self {
        let mut src = [Source::NULL; 3];
        src[..sources.len()].copy_from_slice(sources);
        Self { exec_size, dst, src, ..Self::bare(opcode) }
    }

    /// A branch to JIP and, if the operation has one, UIP.
    pub fn branch(opcode: Opcode, exec_size: u8, labels: &[Label]) -> Self {
        let mut branch = Self { exec_size, ..Self::bare(opcode) };
        for (target, &label) in branch.targets.iter_mut().zip(labels) {
            *target = Target::Label(label);
        }
        branch
    }

    /// A send in the form that the generation needs for these payloads; the second may be
    /// [`Place::NULL`], and so may the reply.
    pub fn send(
        generation: Generation,
        exec_size: u8,
        reply: Place,
        payloads: [Place; 2],
        message: Message,
    ) -> Self {
        let split = Opcode::Sends.exists_on(generation);
        let opcode = if split { Opcode::Sends } else { Opcode::Send };
        let payloads = payloads.map(|place| Source::scalar(place, Type::UD));
        Self {
            message,
            ..Self::new(opcode, exec_size, Destination::new(reply, Type::UD), &payloads)
        }
    }

    pub fn with(self, options: Options) -> Self {
        Self { options: self.options | options, ..self }
    }

    pub fn predicated(self, flag: Flag, invert: bool) -> Self {
        Self { flag, predicate: Some(Predicate { mode: PredicateMode::Normal, invert }), ..self }
    }

    pub fn with_condition(self, condition: Condition, flag: Flag) -> Self {
        Self { flag, condition: Some(condition), ..self }
    }

    /// Whether any of these options is set.
    pub const fn has(&self, options: Options) -> bool {
        self.options.intersects(options)
    }

    /// The bytes that it takes in a program.
    pub const fn size(&self) -> u32 {
        if self.has(Options::COMPACTED) { 8 } else { 16 }
    }

    /// The sources that its operation has. The second of a send or a `movi` may be `null`.
    pub fn sources(&self) -> &[Source] {
        let count = match self.opcode.format() {
            Format::Unary | Format::Sync | Format::Wait => 1,
            Format::Binary | Format::Send => 2,
            Format::Ternary => 3,
            Format::Branch => usize::from(self.branches_by_register()),
            Format::Bare => 0,
        };
        &self.src[..count]
    }

    /// Whether this is a branch whose target is in source 0.
    pub fn branches_by_register(&self) -> bool {
        self.opcode == Opcode::Ret
            || self.opcode.may_branch_by_register() && !self.src[0].place.is_null()
    }

    /// The targets that it has.
    pub fn branch_targets(&self) -> &[Target] {
        &self.targets[..if self.branches_by_register() { 0 } else { self.opcode.target_count() }]
    }

    /// Whether [`flag`](Self::flag) means anything.
    pub fn uses_flag(&self) -> bool {
        self.predicate.is_some()
            || self.condition.is_some()
            || self.opcode.is_math() && self.opcode.is_macro()
    }

    /// Whether F and HF meet among the operands. A send or an instruction without a destination
    /// is never mixed. With three sources HF is the only way to write a float constant, and such
    /// an immediate does not count.
    pub fn is_mixed_float(&self) -> bool {
        let counts = |source: &&Source| {
            self.opcode.format() != Format::Ternary || !source.place.is_immediate()
        };
        let occurs = |ty| {
            self.dst.ty == ty || self.sources().iter().filter(counts).any(|source| source.ty == ty)
        };
        matches!(self.opcode.format(), Format::Unary | Format::Binary | Format::Ternary)
            && occurs(Type::HF)
            && occurs(Type::F)
    }

    /// The size in bytes of the type that the operation is carried out in.
    pub fn execution_size_bytes(&self) -> u32 {
        match self.sources() {
            [only] if only.ty == Type::HF => self.dst.ty.size(),
            _ if self.is_mixed_float() => self.widest_source().max(4),
            _ => self.widest_source().max(2),
        }
    }

    fn widest_source(&self) -> u32 {
        let read =
            self.sources().iter().filter(|s| self.opcode != Opcode::Movi || !s.place.is_null());
        read.map(|source| source.ty.size()).max().unwrap_or(0)
    }
}
