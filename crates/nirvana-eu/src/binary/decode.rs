//! From 128 bits to an instruction.

use super::field::Bits;
use super::layout::{self, Operand};
use super::shape::Shape;
use super::values::{self, Bank};
use super::{Undecodable, ternary};
use crate::isa::Generation::{self, Gen12};
use crate::isa::{Destination, File, Flag, Format, Instruction, Opcode, Options, Place, Predicate};
use crate::isa::{Region, Slot, Source, Swizzle, Target, Type};
use crate::send::{Descriptor, SharedFunction};

type Decoded<T> = Result<T, Undecodable>;

fn reserved(slot: Slot, field: &'static str) -> Undecodable {
    Undecodable::Reserved { slot, field }
}

/// Decodes the uncompacted form. `options` says whether it was compacted.
pub fn decode(generation: Generation, value: u128, options: Options) -> Decoded<Instruction> {
    let mut bits = Bits { value, used: layout::COMPACTED.mask };
    let header = &layout::of(generation).header;
    let code = bits.take(&layout::OPCODE) as u8;
    let mut opcode = Opcode::from_code(generation, code).ok_or(Undecodable::Opcode(code))?;
    if opcode.function().is_some() {
        let function = opcode.with_function(generation, bits.take(&header.condition) as u8);
        opcode = function.ok_or(reserved(Slot::Whole, "function"))?;
    }
    let instruction = Instruction::bare(opcode).with(options);
    if opcode == Opcode::Illegal {
        return if value == 0 && options.is_empty() {
            Ok(instruction)
        } else {
            Err(Undecodable::Opcode(0))
        };
    }
    let align16 =
        Shape::new(generation, opcode, false).has_access_mode() && bits.take_flag(&header.align16);
    let shape = Shape::new(generation, opcode, align16);

    let mut decoder = Decoder { shape, instruction, bits };
    decoder.header()?;
    match opcode.format() {
        Format::Unary | Format::Binary | Format::Ternary => decoder.operands()?,
        Format::Send => decoder.send()?,
        Format::Branch => decoder.branch()?,
        Format::Sync => decoder.sync(),
        Format::Wait => decoder.instruction.src[0] = decoder.source(0)?,
        Format::Bare => {}
    }
    decoder.flags()?;

    let Decoder { mut instruction, bits, .. } = decoder;
    instruction.unused_bits = (value ^ shape.filler(&instruction)) & !bits.used;
    let implied = Shape::implies_align16(generation, opcode);
    instruction.options.set(Options::ALIGN1, implied && !align16);
    instruction.options.set(Options::ALIGN16, shape.align16 && !(implied && opcode.is_macro()));
    if implied && !opcode.is_macro() {
        match ternary::from_align16(&instruction) {
            Some(plain) => instruction = plain,
            None if align16 => {}
            None => return Err(reserved(Slot::Whole, "access mode")),
        }
    }
    Ok(instruction)
}

struct Decoder {
    shape: Shape,
    instruction: Instruction,
    bits: Bits,
}

impl Decoder {
    fn header(&mut self) -> Decoded<()> {
        let Self { shape, instruction, bits } = self;
        let (header, opcode) = (&shape.layout.header, shape.opcode);
        for (field, option) in shape.option_fields(header) {
            if !option.is_empty() && bits.take_flag(field) {
                instruction.options |= option;
            }
        }
        if opcode != Opcode::Nop {
            let control = shape.thread_controls().get(bits.take(&header.thread_control) as usize);
            instruction.options |= *control.ok_or(reserved(Slot::Whole, "thread control"))?;
        }
        let swsb = values::decode_swsb(bits.take(&header.swsb) as u8, opcode.is_out_of_order());
        instruction.swsb = swsb.ok_or(reserved(Slot::Whole, "SWSB"))?;
        if opcode.has_exec_size() {
            let size = bits.take_one_of(&header.exec_size, values::EXEC_SIZES);
            instruction.exec_size = size.ok_or(reserved(Slot::Whole, "execution size"))?;
            instruction.first_channel = 4 * bits.take(&header.first_channel) as u8;
        }
        Ok(())
    }

    fn flags(&mut self) -> Decoded<()> {
        let Self { shape, instruction, bits } = self;
        let header = &shape.layout.header;
        if shape.opcode != Opcode::Nop && bits.take_flag(&header.predicate) {
            let mode = bits.take_one_of(&header.predicate, shape.predicates());
            let mode = mode.ok_or(reserved(Slot::Whole, "predicate"))?;
            instruction.predicate =
                Some(Predicate { mode, invert: bits.take_flag(&header.invert_predicate) });
        }
        if shape.has_condition(instruction) && bits.take_flag(&header.condition) {
            let condition = bits.take_one_of(&header.condition, values::CONDITIONS);
            instruction.condition = Some(condition.ok_or(reserved(Slot::Whole, "condition"))?);
        }
        if instruction.uses_flag() {
            instruction.flag = Flag(bits.take(&header.flag) as u8);
        }
        Ok(())
    }

    fn operands(&mut self) -> Decoded<()> {
        self.instruction.dst = self.destination()?;
        for index in 0..self.shape.source_count() {
            self.instruction.src[index] = self.source(index)?;
        }
        Ok(())
    }

    fn destination(&mut self) -> Decoded<Destination> {
        let (fields, slot) = (&self.shape.operands().dst, Slot::Destination);
        let ty = self.ty(fields, slot, Bank::General)?;
        let place = self.place(fields, slot, ty)?.ok_or(reserved(slot, "register file"))?;
        let mut dst = Destination::new(place, ty);
        if self.shape.opcode.is_macro() {
            dst.macro_register = self.macro_register(fields, slot)?;
            return Ok(dst);
        }
        let stride = self.bits.take_one_of(&fields.horizontal, self.shape.destination_strides());
        dst.stride = stride.ok_or(reserved(slot, "stride"))?;
        if fields.channels.exists() {
            dst.write_mask = self.bits.take(&fields.channels) as u8;
        }
        Ok(dst)
    }

    fn source(&mut self, index: usize) -> Decoded<Source> {
        let (fields, slot) = (&self.shape.operands().src[index], Slot::source(index));
        let register_type = self.ty(fields, slot, Bank::General);
        let Some(place) = self.place(fields, slot, register_type.unwrap_or(Type::UD))? else {
            let ty = self.ty(fields, slot, Bank::Immediate)?;
            let field =
                self.shape.immediate_field(index, ty).ok_or(reserved(slot, "register file"))?;
            return Ok(Source::immediate(self.bits.take(field), ty));
        };
        let mut source = Source::scalar(place, register_type?);
        if self.shape.opcode == Opcode::Wait {
            return Ok(source);
        }
        source.abs = self.bits.take_flag(&fields.abs);
        source.negate = self.bits.take_flag(&fields.negate);
        match self.shape.opcode {
            opcode if opcode.is_macro() => {
                source.region = Region::strided(1, source.ty, self.instruction.exec_size);
                source.macro_register = self.macro_register(fields, slot)?;
            }
            opcode if opcode.is_send() => {}
            _ => {
                source.region = self.region(fields).ok_or(reserved(slot, "region"))?;
                if self.shape.align16 && source.region != Region::SCALAR {
                    source.swizzle = Swizzle(self.bits.take(&fields.channels) as u8);
                }
            }
        }
        Ok(source)
    }

    fn region(&mut self, fields: &Operand) -> Option<Region> {
        let Self { shape, bits, .. } = self;
        let horizontal = bits.take_one_of(&fields.horizontal, values::HORIZONTAL_STRIDES)?;
        Some(match (shape.is_ternary(), shape.align16) {
            (false, align16) => {
                let vertical = bits.take_one_of(&fields.vertical, values::VERTICAL_STRIDES)?;
                let width = bits.take_one_of(&fields.width, values::WIDTHS)?;
                if align16 {
                    Region::new(vertical, 4, 1)
                } else {
                    Region::new(vertical, width, horizontal)
                }
            }
            (true, true) if bits.take_flag(&fields.replicate) => Region::SCALAR,
            (true, true) => ternary::ROWS_OF_FOUR,
            (true, false) if fields.vertical.exists() => {
                let verticals = shape.layout.ternary_vertical_strides;
                Region::ternary(bits.take_one_of(&fields.vertical, verticals)?, horizontal)
            }
            (true, false) => Region::new(horizontal, 1, 0),
        })
    }

    fn macro_register(&mut self, fields: &Operand, slot: Slot) -> Decoded<Option<u8>> {
        match self.bits.take(&fields.macro_register) as u8 {
            register @ ..values::NO_MACRO_REGISTER => Ok(Some(register)),
            values::NO_MACRO_REGISTER => Ok(None),
            _ => Err(reserved(slot, "macro register")),
        }
    }

    fn ty(&mut self, fields: &Operand, slot: Slot, bank: Bank) -> Decoded<Type> {
        let Self { shape, instruction, bits } = self;
        let ty = match (shape.is_ternary(), shape.align16, slot) {
            (true, true, Slot::Source1 | Slot::Source2) => Some(match instruction.src[0].ty {
                Type::F | Type::HF if fields.ty.exists() => {
                    if bits.take_flag(&fields.ty) {
                        Type::HF
                    } else {
                        Type::F
                    }
                }
                first => first,
            }),
            (true, false, _) => {
                let code = bits.take(&shape.layout.ternary_float) << 3 | bits.take(&fields.ty);
                shape.types(bank).get(code as usize).copied().flatten()
            }
            _ if fields.ty.exists() => bits.take_one_of(&fields.ty, shape.types(bank)),
            _ => Some(Type::UD),
        };
        ty.ok_or(reserved(slot, "type"))
    }

    /// `None` for an immediate.
    fn place(&mut self, fields: &Operand, slot: Slot, ty: Type) -> Decoded<Option<Place>> {
        let Self { shape, bits, .. } = self;
        if bits.take_flag(&fields.is_immediate) {
            return Ok(None);
        }
        let bank = if shape.generation == Gen12 && fields.indirect.get(bits.value) != 0 {
            Some(Bank::General)
        } else {
            bits.take_one_of(&fields.file, shape.files(fields, ty))
        };
        let bank = bank.ok_or(reserved(slot, "register file"))?;
        if bank == Bank::Immediate {
            return Ok(None);
        }
        if bits.take_flag(&fields.indirect) {
            if bank != Bank::General
                || shape.opcode.is_macro()
                || shape.opcode.format() == Format::Branch
            {
                return Err(reserved(slot, "addressing mode"));
            }
            let offset = bits.take(&fields.address_offset) as i16 * i16::from(fields.offset_unit);
            let address = bits.take(&fields.address) as u8;
            return Ok(Some(Place::Indirect { address, offset: offset << 6 >> 6 }));
        }
        let number = bits.take(&fields.number) as u8;
        let units = if shape.opcode.is_macro() { 0 } else { bits.take(&fields.offset) as u8 };
        let (file, number) = match bank {
            Bank::General => (Some(File::General), number),
            _ => (values::ARCHITECTURE_FILES[usize::from(number >> 4)], number & 0xf),
        };
        let file = file.ok_or(reserved(slot, "register number"))?;
        Ok(Some(Place::register(file, number, units * fields.offset_unit)))
    }

    fn send(&mut self) -> Decoded<()> {
        self.operands()?;
        let Self { shape, instruction, bits } = self;
        let (fields, message) = (shape.send(), &mut instruction.message);
        message.descriptor = match bits.take(&fields.descriptor_file) {
            file if file == shape.descriptor_file(false) => Descriptor::Register(0),
            file if file == shape.descriptor_file(true) => {
                Descriptor::Immediate(bits.take(&fields.descriptor) as u32)
            }
            _ => return Err(reserved(Slot::Whole, "descriptor's register file")),
        };
        message.extended = if bits.take_flag(&fields.extended_in_register) {
            Descriptor::Register(bits.take(&fields.extended_register) as u8)
        } else {
            let extended =
                bits.take(&fields.extended_high) << 16 | bits.take(&fields.extended_low) << 6;
            Descriptor::Immediate(extended as u32)
        };
        if shape.generation == Gen12 || message.extended.immediate().is_some() {
            message.function =
                SharedFunction::ALL[bits.take(&shape.layout.header.condition) as usize];
        }
        Ok(())
    }

    fn branch(&mut self) -> Decoded<()> {
        let (shape, opcode) = (self.shape, self.shape.opcode);
        if opcode.has_destination() {
            let place = self.place(&shape.layout.align1.dst, Slot::Destination, Type::D)?;
            self.instruction.dst.place =
                place.ok_or(reserved(Slot::Destination, "register file"))?;
        }
        if opcode.may_branch_by_register() {
            match self.place(shape.branch_operand(), Slot::Source0, Type::D)? {
                Some(place) if !place.is_null() => self.instruction.src[0].place = place,
                None if opcode != Opcode::Ret => {}
                _ => return Err(reserved(Slot::Source0, "register file")),
            }
        }
        let origin = shape.jump_origin(&self.instruction);
        for index in 0..self.instruction.branch_targets().len() {
            let offset = self.bits.take(&[layout::JIP, layout::UIP][index]) as i32;
            self.instruction.targets[index] = Target::Offset(offset.wrapping_add(origin));
        }
        Ok(())
    }

    fn sync(&mut self) {
        if self.bits.take_flag(&self.shape.layout.align1.src[0].is_immediate) {
            self.instruction.src[0] =
                Source::immediate(self.bits.take(&layout::IMMEDIATE_32), Type::UD);
        }
    }
}
