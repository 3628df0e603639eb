//! From instructions to text.

use super::{CHANNEL_NAMES, END_OF_THREAD_BIT, OPTION_NAMES, first_macro_accumulator, immediate};
use crate::isa::Generation::{self, Gen12};
use crate::isa::{File, Format, Instruction, Opcode, Options, Place, PredicateMode};
use crate::isa::{Register, Target, TokenUse, Type};
use crate::send::Descriptor;
use std::fmt::Write;

/// Appends a line of a listing. `label` gives the offset that a target's label is named after.
pub(super) fn print_line(
    generation: Generation,
    instruction: &Instruction,
    label: &dyn Fn(Target) -> Option<u32>,
    out: &mut String,
) {
    let mut line = Line { generation, instruction, start: Some(out.len()), out };
    line.instruction(label);
    line.comments();
    out.push('\n');
}

/// One instruction, without columns or comments. Its targets should be offsets.
pub fn print_instruction(generation: Generation, instruction: &Instruction) -> String {
    let mut out = String::new();
    Line { generation, instruction, start: None, out: &mut out }.instruction(&|_| None);
    out
}

struct Line<'a> {
    generation: Generation,
    instruction: &'a Instruction,
    /// Where the line starts in `out`, if its parts go in columns.
    start: Option<usize>,
    out: &'a mut String,
}

impl Line<'_> {
    fn text(&mut self, text: &str) {
        self.out.push_str(text);
    }

    /// Far quicker than `write!`, which would be most of a listing's cost.
    fn number(&mut self, prefix: &str, number: u8) {
        self.text(prefix);
        let digits = [number / 100, number / 10 % 10, number % 10];
        for digit in &digits[usize::from(number < 100) + usize::from(number < 10)..] {
            self.out.push(char::from(b'0' + digit));
        }
    }

    fn column(&mut self, column: usize) {
        const SPACES: &str = "                                                ";
        let gap = match self.start {
            Some(start) => (start + column).saturating_sub(self.out.len()).clamp(1, SPACES.len()),
            None => usize::from(!self.out.is_empty()),
        };
        self.text(&SPACES[..gap]);
    }

    fn instruction(&mut self, label: &dyn Fn(Target) -> Option<u32>) {
        let (instruction, opcode) = (self.instruction, self.instruction.opcode);
        self.predicate();
        self.column(8);
        self.text(opcode.name());
        if instruction.has(Options::BRANCH_CONTROL) {
            self.text(".b");
        } else if opcode.is_send() && self.generation == Gen12 {
            self.text(".");
            self.text(instruction.message.function.name());
        }
        if opcode.has_exec_size() {
            self.number(" (", instruction.exec_size);
            self.number("|M", instruction.first_channel);
            self.text(")");
        }
        let early_out = opcode.is_math() && opcode.is_macro();
        if let Some(name) = instruction.condition.map(|c| c.name()).or(early_out.then_some("eo")) {
            self.column(21);
            self.text("(");
            self.text(name);
            self.flag(")");
        }
        match opcode.format() {
            Format::Bare => {}
            Format::Send => self.send(),
            Format::Branch => self.branch(label),
            Format::Sync => self.sync(),
            Format::Wait => self.source(0),
            Format::Unary | Format::Binary | Format::Ternary => {
                self.destination();
                let old_movi = opcode == Opcode::Movi && self.generation < Generation::Gen11;
                (0..instruction.sources().len() - usize::from(old_movi))
                    .for_each(|i| self.source(i));
            }
        }
        self.options();
    }

    fn flag(&mut self, prefix: &str) {
        self.text(prefix);
        self.number("f", self.instruction.flag.0 / 2);
        self.number(".", self.instruction.flag.0 % 2);
    }

    fn predicate(&mut self) {
        let no_mask = self.instruction.has(Options::NO_MASK);
        let Some(predicate) = self.instruction.predicate else {
            return self.text(if no_mask { "(W)" } else { "" });
        };
        self.text(if no_mask { "(W&" } else { "(" });
        self.flag(if predicate.invert { "~" } else { "" });
        self.text(if predicate.mode == PredicateMode::Normal { "" } else { "." });
        self.text(predicate.mode.name());
        self.text(")");
    }

    /// `element` is the size of what the subregister counts, if one is written.
    fn place(&mut self, place: Place, element: Option<u32>) {
        match place {
            Place::Direct(register) => self.register(register, element),
            Place::Indirect { address, offset } => {
                self.number("r[a0.", address);
                _ = if offset == 0 {
                    write!(self.out, "]")
                } else {
                    write!(self.out, ",{offset}]")
                };
            }
            Place::Immediate(bits) => _ = write!(self.out, "0x{bits:X}"),
        }
    }

    fn register(&mut self, Register { file, number, offset }: Register, element: Option<u32>) {
        let bare = matches!(file, File::Null | File::ChannelEnable | File::InstructionPointer);
        let first_macro = first_macro_accumulator(self.generation);
        match file {
            File::Accumulator if number >= first_macro => self.number("mme", number - first_macro),
            _ if number == 0 && (bare || file == File::StackPointer) => self.text(file.name()),
            _ => self.number(file.name(), number),
        }
        match element.map(|size| size as u8) {
            Some(size) if offset % size != 0 => self.number("+", offset),
            // In a branch, a name alone would be a label.
            Some(size)
                if offset != 0 || !bare || self.instruction.opcode.format() == Format::Branch =>
            {
                self.number(".", offset / size)
            }
            _ => {}
        }
    }

    fn ty(&mut self, ty: Type) {
        self.text(":");
        self.text(ty.name());
    }

    fn macro_operand(&mut self, place: Place, register: Option<u8>) {
        self.place(place, None);
        match register {
            Some(register) => self.number(".mme", register),
            None => self.text(".nomme"),
        }
    }

    fn channels(&mut self, channels: impl Iterator<Item = u32>) {
        self.text(".");
        self.out.extend(channels.map(|channel| char::from(CHANNEL_NAMES[channel as usize])));
    }

    fn destination(&mut self) {
        let dst = &self.instruction.dst;
        self.column(30);
        self.text(if self.instruction.has(Options::SATURATE) { "(sat)" } else { "" });
        if self.instruction.opcode.is_macro() {
            self.macro_operand(dst.place, dst.macro_register);
        } else {
            self.place(dst.place, Some(dst.ty.size()));
            self.number("<", dst.stride);
            self.text(">");
            if self.instruction.has(Options::ALIGN16) {
                self.channels((0..4).filter(|channel| dst.write_mask >> channel & 1 != 0));
            }
        }
        self.ty(dst.ty);
    }

    fn source(&mut self, index: usize) {
        let (source, opcode) = (&self.instruction.src[index], self.instruction.opcode);
        self.column(44 + 18 * index);
        if source.negate {
            self.text(if opcode.is_logic() { "~" } else { "-" });
        }
        self.text(if source.abs { "(abs)" } else { "" });
        match source.place {
            Place::Immediate(bits) => immediate::print(self.out, bits, source.ty),
            place if opcode.is_macro() => self.macro_operand(place, source.macro_register),
            place => {
                self.place(place, Some(source.ty.size()));
                self.region(index);
            }
        }
        self.ty(source.ty);
    }

    fn region(&mut self, index: usize) {
        let source = &self.instruction.src[index];
        let region = source.region;
        if self.instruction.has(Options::ALIGN16) {
            self.number("<", region.vertical);
            self.text(">");
            return self.channels((0..4).map(|channel| source.swizzle.select(channel)));
        }
        if self.instruction.opcode.format() == Format::Ternary {
            let (vertical, horizontal) =
                crate::binary::ternary_strides(self.generation, index, region);
            if index < 2 {
                self.number("<", vertical);
            }
            self.number(if index < 2 { ";" } else { "<" }, horizontal);
        } else {
            if !region.has_address_per_row() {
                self.number("<", region.vertical);
            }
            self.number(if region.has_address_per_row() { "<" } else { ";" }, region.width);
            self.number(",", region.horizontal);
        }
        self.text(">");
    }

    fn send(&mut self) {
        let Instruction { opcode, dst, src, message, .. } = self.instruction;
        let split = opcode.is_split_send(self.generation);
        self.column(30);
        self.place(dst.place, None);
        if self.generation < Gen12 && (split || dst.ty != Type::UD) {
            self.ty(dst.ty);
        }
        self.column(38);
        self.place(src[0].place, None);
        if split {
            self.column(44);
            self.place(src[1].place, None);
        } else if src[0].ty != Type::UD {
            self.ty(src[0].ty);
        }
        let ends = if self.instruction.has(Options::END_OF_THREAD) { END_OF_THREAD_BIT } else { 0 };
        let low_bits = if self.generation < Gen12 { message.function as u32 | ends } else { 0 };
        for (column, descriptor, low_bits, digits) in
            [(50, message.extended, low_bits, 1), (58, message.descriptor, 0, 8)]
        {
            self.column(column);
            match descriptor {
                Descriptor::Immediate(bits) => {
                    _ = write!(self.out, "0x{:0digits$X}", bits | low_bits)
                }
                Descriptor::Register(dword) => self.number("a0.", dword),
            }
        }
    }

    fn branch(&mut self, label: &dyn Fn(Target) -> Option<u32>) {
        let instruction = self.instruction;
        let dst = instruction.opcode.has_destination().then_some(instruction.dst.place);
        for place in dst.into_iter().chain(instruction.sources().iter().map(|source| source.place))
        {
            self.column(30);
            self.place(place, Some(4));
        }
        for (index, &target) in instruction.branch_targets().iter().enumerate() {
            self.column(30 + 12 * index);
            _ = match (label(target), target) {
                (Some(offset), _) => write!(self.out, "L{offset}"),
                (None, Target::Offset(offset)) => write!(self.out, "{offset}"),
                (None, Target::Label(_)) => write!(self.out, "label"),
            };
        }
    }

    fn sync(&mut self) {
        self.column(30);
        match self.instruction.src[0].place {
            Place::Immediate(mask @ 1..0x1_0000) => {
                for token in (0..16).filter(|token| mask >> token & 1 != 0) {
                    self.number(
                        if u32::from(token) == mask.trailing_zeros() { "($" } else { ",$" },
                        token,
                    );
                }
                self.text(")");
            }
            Place::Immediate(_) => self.source(0),
            _ => self.text("null"),
        }
    }

    /// `iga64` reads a compacted `nop`, but cannot write one.
    fn private_options(&self) -> Options {
        let hidden = if self.instruction.opcode == Opcode::Nop {
            Options::COMPACTED
        } else {
            Options::empty()
        };
        self.instruction.options & hidden
    }

    fn options(&mut self) {
        let (options, swsb) =
            (self.instruction.options - self.private_options(), self.instruction.swsb);
        let mut opened = false;
        let mut separate = |line: &mut Self| {
            if !opened {
                line.column(0);
            }
            line.text(if std::mem::replace(&mut opened, true) { "," } else { "{" });
        };
        for (name, _) in OPTION_NAMES.iter().filter(|(_, option)| options.contains(*option)) {
            separate(self);
            self.text(name);
        }
        if swsb.distance != 0 {
            separate(self);
            self.number("@", swsb.distance);
        }
        if let Some(token) = swsb.token {
            separate(self);
            self.number("$", token.id);
            self.text(match token.usage {
                TokenUse::Set => "",
                TokenUse::Source => ".src",
                TokenUse::Destination => ".dst",
            });
        }
        self.text(if opened { "}" } else { "" });
    }

    fn comments(&mut self) {
        let mut unused = self.instruction.unused_bits;
        if unused != 0 || !self.private_options().is_empty() {
            self.column(0);
            self.text(if self.private_options().is_empty() { "//!" } else { "//! Compacted" });
            self.text(if unused != 0 { " Unused" } else { "" });
        }
        while unused != 0 {
            let first = unused.trailing_zeros();
            let count = (unused >> first).trailing_ones();
            self.number(" ", first as u8);
            if count > 1 {
                self.number("-", (first + count - 1) as u8);
            }
            unused &= u128::MAX.unbounded_shl(first + count);
        }
        if self.instruction.opcode.is_send() {
            self.column(0);
            _ = write!(self.out, "// {}", self.instruction.message);
        }
    }
}
