//! Which operand fields an instruction uses, and what goes in those that it does not.

use super::field::{Field, bits, code_of};
use super::layout::{self, Header, Layout, Operand, Operands};
use super::values::{self, Bank};
use crate::isa::Generation::{self, Gen11, Gen12};
use crate::isa::{Format, Instruction, Opcode, Options, Place, PredicateMode, Type};
use crate::send::Descriptor;

/// The fields of one instruction's format.
#[derive(Clone, Copy)]
pub struct Shape {
    pub generation: Generation,
    pub layout: &'static Layout,
    pub opcode: Opcode,
    /// Whether the operands have Align16's fields.
    pub align16: bool,
}

impl Shape {
    /// `align16` is the instruction's bit.
    pub fn new(generation: Generation, opcode: Opcode, align16: bool) -> Self {
        let only_align16 = opcode.format() == Format::Ternary && generation < Gen11;
        Self {
            generation,
            layout: layout::of(generation),
            opcode,
            align16: align16 || only_align16,
        }
    }

    /// Whether Align16 is how this operation is encoded, without its text saying so.
    pub fn implies_align16(generation: Generation, opcode: Opcode) -> bool {
        generation < Gen11 && (opcode.format() == Format::Ternary || opcode.is_macro())
    }

    pub fn is_ternary(self) -> bool {
        self.opcode.format() == Format::Ternary
    }

    pub fn operands(self) -> &'static Operands {
        match (self.is_ternary(), self.align16) {
            _ if self.opcode.is_send() => &self.send().operands,
            (true, true) => &self.layout.ternary_align16,
            (true, false) => &self.layout.ternary_align1,
            (false, true) => &self.layout.align16,
            (false, false) => &self.layout.align1,
        }
    }

    pub fn is_split_send(self) -> bool {
        self.opcode.is_split_send(self.generation)
    }

    pub fn send(self) -> &'static layout::Send {
        if self.is_split_send() { &self.layout.split_send } else { &self.layout.send }
    }

    /// The number of sources with fields, for an operation that is not a branch.
    pub fn source_count(self) -> usize {
        match self.opcode.format() {
            Format::Binary if self.opcode == Opcode::Movi && self.generation < Gen11 => 1,
            Format::Binary => 2,
            Format::Ternary => 3,
            Format::Send => 1 + usize::from(self.is_split_send()),
            _ => 1,
        }
    }

    /// The operand whose fields hold a branch's target register, or say that there is none.
    pub fn branch_operand(self) -> &'static Operand {
        let second = matches!(self.opcode, Opcode::Jmpi | Opcode::Call | Opcode::Calla);
        &self.layout.align1.src[usize::from(second && self.generation < Gen12)]
    }

    fn is_arithmetic(self) -> bool {
        matches!(self.opcode.format(), Format::Unary | Format::Binary | Format::Ternary)
    }

    pub fn has_access_mode(self) -> bool {
        self.is_arithmetic() || self.opcode.is_send()
    }

    /// On Gen12 a 64-bit immediate takes the place of the condition.
    pub fn has_condition(self, instruction: &Instruction) -> bool {
        let first = &instruction.src[0];
        let displaced =
            self.generation == Gen12 && first.place.is_immediate() && first.ty.size() == 8;
        self.is_arithmetic() && !self.opcode.is_math() && !displaced
    }

    /// The options that have a bit each; an empty one means that this operation ignores the bit.
    #[inline(always)]
    pub fn option_fields(self, header: &'static Header) -> [(&'static Field, Options); 7] {
        let opcode = self.opcode;
        let when = |applies, option| if applies { option } else { Options::empty() };
        let shared = match opcode.format() {
            Format::Send if self.generation == Gen12 => Options::SERIALIZE,
            Format::Send => Options::NO_SRC_DEP_SET,
            Format::Branch => when(opcode.has_branch_control(), Options::BRANCH_CONTROL),
            _ => when(self.is_arithmetic(), Options::ACC_WRITE),
        };
        [
            (&layout::BREAKPOINT, Options::BREAKPOINT),
            (
                &header.no_mask,
                when(!matches!(opcode, Opcode::Nop | Opcode::Jmpi), Options::NO_MASK),
            ),
            (&header.no_dd_check, when(self.has_access_mode(), Options::NO_DD_CHECK)),
            (&header.no_dd_clear, when(self.has_access_mode(), Options::NO_DD_CLEAR)),
            (&header.saturate, when(self.is_arithmetic(), Options::SATURATE)),
            (&self.send().end_of_thread, when(opcode.is_send(), Options::END_OF_THREAD)),
            (&header.acc_write, shared),
        ]
    }

    pub fn thread_controls(self) -> &'static [Options] {
        &values::THREAD_CONTROLS[..if self.generation == Gen11 { 4 } else { 3 }]
    }

    pub fn predicates(self) -> &'static [Option<PredicateMode>] {
        if self.align16 { values::ALIGN16_PREDICATES } else { values::ALIGN1_PREDICATES }
    }

    pub fn destination_strides(self) -> &'static [Option<u8>] {
        if self.is_ternary() || self.opcode.is_send() {
            values::TERNARY_DESTINATION_STRIDES
        } else {
            values::HORIZONTAL_STRIDES
        }
    }

    /// On Gen11, what would be a three-source immediate is the accumulator if its type is NF.
    pub fn files(self, fields: &Operand, ty: Type) -> &'static [Option<Bank>] {
        let accumulator = ty == Type::NF && fields.short_immediate.exists();
        if accumulator { values::GENERAL_OR_ARCHITECTURE } else { fields.files }
    }

    /// Where an immediate of this type goes, if this source can be one.
    pub fn immediate_field(self, index: usize, ty: Type) -> Option<&'static Field> {
        let bytes = if ty.is_vector() { 4 } else { ty.size() };
        match bytes {
            2 if self.is_ternary() => Some(&self.operands().src[index].short_immediate),
            _ if !self.is_arithmetic() || self.is_ternary() || self.opcode.is_macro() => None,
            _ if index + 1 < self.source_count() => None,
            2 => Some(&layout::IMMEDIATE_16),
            4 => Some(&layout::IMMEDIATE_32),
            _ => (index == 0 && !(self.generation == Gen12 && self.opcode.is_math()))
                .then_some(&self.layout.immediate_64),
        }
    }

    /// The value of a send's `descriptor_file` field.
    pub fn descriptor_file(self, immediate: bool) -> u64 {
        if self.is_split_send() { u64::from(!immediate) } else { 3 * u64::from(immediate) }
    }

    pub fn types(self, bank: Bank) -> &'static [Option<Type>] {
        match bank {
            _ if self.is_ternary() && self.align16 => values::ALIGN16_TERNARY_TYPES,
            Bank::Immediate if !self.is_ternary() => self.layout.types.immediate,
            _ => self.layout.types.register,
        }
    }

    /// What `jmpi` counts its offset from, relative to itself.
    pub fn jump_origin(self, instruction: &Instruction) -> i32 {
        let after = self.opcode == Opcode::Jmpi && self.generation < Gen12;
        if after { instruction.size() as i32 } else { 0 }
    }

    /// The customary contents of the bits that mean nothing: those of Intel's assembler.
    pub fn filler(self, instruction: &Instruction) -> u128 {
        let Operands { dst, src } = self.operands();
        let no_mask = self.layout.header.no_mask.place(u64::from(self.opcode == Opcode::Jmpi));
        let last = &instruction.src[self.source_count() - 1];
        let rest = match self.opcode.format() {
            Format::Branch => self.branch_filler(instruction),
            Format::Send => self.send_filler(instruction),
            Format::Wait => {
                bits![63:48].place(0x3200 | u64::from(instruction.src[0].place.offset()))
            }
            Format::Sync if instruction.src[0].place.is_immediate() => {
                dst.horizontal.place(1) | src[0].ty.place(2)
            }
            Format::Sync => dst.horizontal.place(1),
            _ if self.opcode.is_macro() => self.macro_filler(instruction.dst.ty),
            Format::Ternary => {
                src.iter().fold(0, |bits, source| bits | source.channels.place(0xe4))
            }
            // A 16-bit immediate is given twice.
            _ => match last.place {
                Place::Immediate(value) => bits![127:112].place(value),
                _ => 0,
            },
        };
        no_mask | rest
    }

    fn branch_filler(self, instruction: &Instruction) -> u128 {
        let Operands { dst, src } = &self.layout.align1;
        if self.generation == Gen12 {
            let targets = instruction.branch_targets().len();
            return src[0].is_immediate.place(u64::from(targets > 0))
                | src[1].is_immediate.place(u64::from(targets > 1));
        }
        let dword = code_of(self.layout.types.register, Type::D).unwrap_or(0);
        let immediate = |operand: &Operand| operand.file.place(3) | operand.ty.place(dword);
        let ip = |operand: &Operand| operand.number.place(0xa0);
        let row = |vertical, width| {
            src[0].vertical.place(vertical) | src[0].width.place(width) | src[0].horizontal.place(1)
        };
        let to_dword = dst.ty.place(dword);
        dst.horizontal.place(1)
            | match self.opcode {
                Opcode::Jmpi => ip(dst) | ip(&src[0]) | immediate(&src[1]),
                Opcode::Endif | Opcode::While | Opcode::Join => immediate(&src[1]),
                Opcode::Brd => ip(dst) | to_dword | immediate(&src[0]),
                Opcode::Brc => ip(dst) | to_dword | immediate(&src[0]) | row(2, 1),
                Opcode::Calla if self.generation == Gen11 => to_dword | immediate(&src[1]),
                Opcode::Call if self.generation == Gen11 => {
                    to_dword | immediate(&src[1]) | row(2, 2)
                }
                Opcode::Call | Opcode::Calla => to_dword | immediate(&src[1]) | row(2, 1),
                Opcode::Ret => immediate(&src[0]) | row(2, 1),
                _ => immediate(&src[0]),
            }
    }

    fn send_filler(self, instruction: &Instruction) -> u128 {
        let Operands { dst, src } = &self.layout.align1;
        let function = self.layout.header.condition.place(instruction.message.function as u64);
        match instruction.message.descriptor {
            _ if self.is_split_send() => function,
            Descriptor::Immediate(_) => dst.horizontal.place(1),
            Descriptor::Register(_) => dst.horizontal.place(1) | src[1].number.place(0x10),
        }
    }

    /// A macro step's operands are always packed, but the fields of their regions are still there.
    fn macro_filler(self, ty: Type) -> u128 {
        let Operands { dst, src } = self.operands();
        let [vertical, width, horizontal] = match (self.generation, self.is_ternary()) {
            (Gen12, _) => [1, 0, 0],
            (Gen11, _) => [2, 1, 1],
            _ => [if ty == Type::DF { 2 } else { 3 }, 0, 0],
        };
        let stride = dst.horizontal.place(u64::from(!self.align16 && !self.is_ternary()));
        src[..self.source_count()].iter().fold(stride, |bits, source| {
            bits | source.vertical.place(vertical)
                | source.width.place(width)
                | source.horizontal.place(horizontal)
        })
    }
}
