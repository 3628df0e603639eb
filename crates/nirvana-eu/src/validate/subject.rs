//! An instruction under judgement, with the questions that many rules ask of it.

use super::rule::{Fault, destination};
use crate::isa::{File, Format, Generation, Instruction, Opcode, Options, Slot, Source, Type};

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub generation: Generation,
    instruction: &'a Instruction,
    /// The sources that are read.
    pub inputs: &'a [Source],
    /// One or two sources, and a destination.
    pub basic: bool,
    pub ternary: bool,
    pub mixed: bool,
    pub align16: bool,
    /// The bytes of the execution type.
    pub execution_bytes: u32,
}

impl std::ops::Deref for Subject<'_> {
    type Target = Instruction;

    fn deref(&self) -> &Instruction {
        self.instruction
    }
}

impl<'a> Subject<'a> {
    pub fn new(generation: Generation, instruction: &'a Instruction) -> Self {
        let (opcode, sources) = (instruction.opcode, instruction.sources());
        let without_second = opcode == Opcode::Movi && instruction.src[1].place.is_null();
        Self {
            generation,
            instruction,
            inputs: if without_second { &sources[..1] } else { sources },
            basic: matches!(opcode.format(), Format::Unary | Format::Binary),
            ternary: opcode.format() == Format::Ternary,
            mixed: instruction.is_mixed_float(),
            align16: instruction.has(Options::ALIGN16)
                || opcode.is_macro() && generation < Generation::Gen11,
            execution_bytes: instruction.execution_size_bytes(),
        }
    }

    pub fn is_arithmetic(&self) -> bool {
        self.basic || self.ternary
    }

    pub fn is_basic_align1(&self) -> bool {
        self.basic && !self.align16
    }

    pub fn is_basic_align16(&self) -> bool {
        self.basic && self.align16
    }

    /// Whether the rules that tie the destination to the sources' types apply.
    pub fn converts_many(&self) -> bool {
        self.basic && self.exec_size > 1
    }

    /// The first source that is `broken`, provided that the rule `applies`.
    pub fn any_source(&self, applies: bool, broken: impl Fn(&Source) -> bool) -> Fault {
        if applies { self.inputs.iter().position(broken).map(Slot::source) } else { None }
    }

    /// The same among the sources that are not immediates.
    pub fn any_register(&self, applies: bool, broken: impl Fn(&Source) -> bool) -> Fault {
        self.any_source(applies, |source| !source.place.is_immediate() && broken(source))
    }

    /// The first operand whose type is `broken`, provided that the rule `applies`.
    pub fn any_type(&self, applies: bool, broken: impl Fn(Type) -> bool) -> Fault {
        destination(applies && broken(self.dst.ty))
            .or_else(|| self.any_source(applies, |s| broken(s.ty)))
    }

    pub fn reads_type(&self, wanted: impl Fn(Type) -> bool) -> bool {
        self.inputs.iter().any(|source| wanted(source.ty))
    }

    pub fn reads_accumulator(&self) -> bool {
        self.opcode.reads_accumulator() || self.inputs.iter().any(is_accumulator)
    }

    pub fn is_dword_multiply(&self) -> bool {
        self.opcode == Opcode::Mul && self.inputs.iter().all(|source| source.ty.is_dword())
    }

    /// The bytes from one element of the destination to the next.
    pub fn destination_step(&self) -> u32 {
        self.dst.element_offset(1)
    }

    /// Where a channel's result starts, in bytes from the start of the destination's register.
    pub fn destination_byte(&self, channel: u32) -> u32 {
        self.dst.place.offset() + self.dst.element_offset(channel)
    }

    pub fn last_channel(&self) -> u32 {
        u32::from(self.exec_size).saturating_sub(1)
    }

    /// Where a source's furthest element starts, in bytes from the start of its register.
    pub fn furthest_byte(&self, source: &Source) -> u32 {
        source.place.offset() + source.region.element(self.last_channel()) * source.ty.size()
    }
}

pub fn is_accumulator(source: &Source) -> bool {
    source.place.is(File::Accumulator)
}
