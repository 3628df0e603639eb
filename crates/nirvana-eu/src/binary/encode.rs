//! From an instruction to its 128 bits.

use super::field::{Bits, Field, code_of};
use super::layout::{self, Header, Operand, Operands};
use super::shape::Shape;
use super::values::{self, Bank};
use super::{Unencodable, ternary};
use crate::isa::Generation::{self, Gen12};
use crate::isa::{Destination, File, Format, Instruction, Opcode, Options, Place, Region, Slot};
use crate::isa::{Source, Swizzle, Target, Type};
use crate::send::Descriptor;

type Outcome = Result<(), Unencodable>;

/// The uncompacted bits. A label counts as offset 0.
pub fn encode(generation: Generation, instruction: &Instruction) -> Result<Bits, Unencodable> {
    let opcode = instruction.opcode;
    if !opcode.exists_on(generation) {
        return Err(Slot::Whole.cannot("this operation"));
    }
    let implied = Shape::implies_align16(generation, opcode);
    let align16 = instruction.has(Options::ALIGN16) || implied && !instruction.has(Options::ALIGN1);
    let shape = Shape::new(generation, opcode, align16);
    if align16 && generation == Gen12 {
        return Err(Slot::Whole.cannot("Align16"));
    }
    let converted;
    let instruction = if implied && !opcode.is_macro() && !instruction.has(Options::ALIGN16) {
        converted = ternary::to_align16(*instruction)?;
        &converted
    } else {
        instruction
    };

    let mut encoder = Encoder { shape, instruction, bits: Bits::default() };
    // Naming the commonest fields here lets the compiler fold their positions into the code.
    match generation {
        Gen12 => encoder.header(&layout::GEN12.header, align16)?,
        _ => encoder.header(&layout::GEN8.header, align16)?,
    }
    match opcode.format() {
        Format::Unary | Format::Binary if generation == Gen12 => {
            encoder.operands(&layout::GEN12.align1)?
        }
        Format::Unary | Format::Binary if !align16 => encoder.operands(&layout::GEN8.align1)?,
        Format::Unary | Format::Binary | Format::Ternary => encoder.arithmetic()?,
        Format::Send => encoder.send()?,
        Format::Branch => encoder.branch()?,
        Format::Sync => encoder.sync()?,
        Format::Wait => encoder.source(&shape.operands().src[0], 0)?,
        Format::Bare => {}
    }
    let mut bits = encoder.bits;
    bits.value |= (shape.filler(instruction) ^ instruction.unused_bits) & !bits.used;
    Ok(bits)
}

struct Encoder<'a> {
    shape: Shape,
    instruction: &'a Instruction,
    bits: Bits,
}

impl Encoder<'_> {
    #[inline(always)]
    fn put(&mut self, field: &Field, value: impl Into<u64>, what: &'static str) -> Outcome {
        self.bits.put(field, value, Slot::Whole.cannot(what))
    }

    #[inline(always)]
    fn header(&mut self, header: &'static Header, align16: bool) -> Outcome {
        let Self { shape, instruction, .. } = *self;
        let opcode = shape.opcode;
        self.put(&layout::OPCODE, opcode.code(shape.generation), "this operation")?;
        self.bits.used |= layout::COMPACTED.mask;
        let mut left = instruction.options - Options::COMPACTED;
        if opcode == Opcode::Illegal {
            self.bits.used = u128::MAX;
            let plain = *instruction == Instruction::bare(opcode);
            return if plain { Ok(()) } else { Err(Slot::Whole.cannot("options on `illegal`")) };
        }

        for (field, option) in shape.option_fields(header) {
            if field.exists() && !option.is_empty() {
                self.put(field, instruction.has(option), "this option")?;
                left -= option;
            }
        }
        if opcode == Opcode::Jmpi {
            left -= Options::NO_MASK;
        }
        if shape.has_access_mode() {
            self.put(&header.align16, align16, "Align16")?;
            left -= Options::ALIGN16;
            if Shape::implies_align16(shape.generation, opcode) {
                left -= Options::ALIGN1;
            }
        }
        if opcode != Opcode::Nop {
            let code = shape.thread_controls().iter().position(|&control| control == left);
            let code = code.ok_or(Slot::Whole.cannot("these options on this operation"))?;
            self.put(&header.thread_control, code as u64, "these options")?;
        } else if !left.is_empty() || instruction.predicate.is_some() {
            return Err(Slot::Whole.cannot("options or a predicate on `nop`"));
        }

        let swsb = values::encode_swsb(instruction.swsb, opcode.is_out_of_order());
        let swsb = swsb.ok_or(Slot::Whole.cannot("this distance and token in one instruction"))?;
        self.put(&header.swsb, swsb, "SWSB annotations")?;
        if opcode.has_exec_size() {
            let size = Slot::Whole.cannot("this execution size");
            self.bits.put_one_of(
                &header.exec_size,
                values::EXEC_SIZES,
                instruction.exec_size,
                size,
            )?;
            let first = instruction.first_channel;
            self.put(&header.first_channel, first.rotate_right(2), "this first channel")?;
        }
        if let Some(function) = opcode.function() {
            self.put(&header.condition, function, "this function")?;
        }
        if opcode == Opcode::Nop { Ok(()) } else { self.flags(header) }
    }

    #[inline(always)]
    fn flags(&mut self, header: &Header) -> Outcome {
        let Self { shape, instruction, .. } = *self;
        self.bits.used |= header.predicate.mask;
        if let Some(predicate) = instruction.predicate {
            let what = Slot::Whole.cannot("this kind of predicate");
            self.bits.put_one_of(&header.predicate, shape.predicates(), predicate.mode, what)?;
            self.bits.put(&header.invert_predicate, predicate.invert, what)?;
        }
        let what = Slot::Whole.cannot("a condition on this instruction");
        match (instruction.condition, shape.has_condition(instruction)) {
            (Some(condition), true) => {
                self.bits.put_one_of(&header.condition, values::CONDITIONS, condition, what)?;
            }
            (Some(_), false) => return Err(what),
            (None, true) => self.bits.used |= header.condition.mask,
            (None, false) => {}
        }
        if instruction.uses_flag() {
            self.put(&header.flag, instruction.flag.0, "this flag register")?;
        }
        Ok(())
    }

    fn arithmetic(&mut self) -> Outcome {
        let Self { shape, instruction, .. } = *self;
        if shape.is_ternary() && !shape.align16 {
            self.put(&shape.layout.ternary_float, instruction.dst.ty.is_float(), "this type")?;
        }
        self.any_operands()
    }

    fn any_operands(&mut self) -> Outcome {
        self.operands(self.shape.operands())
    }

    #[inline(always)]
    fn operands(&mut self, fields: &Operands) -> Outcome {
        self.destination(&fields.dst)?;
        let count = self.shape.source_count();
        if self.instruction.sources().iter().skip(count).any(|source| !source.place.is_null()) {
            return Err(Slot::Source1.cannot("a second source on this operation"));
        }
        self.source(&fields.src[0], 0)?;
        if count > 1 {
            self.source(&fields.src[1], 1)?;
        }
        if count > 2 { self.source(&fields.src[2], 2) } else { Ok(()) }
    }

    #[inline(always)]
    fn destination(&mut self, fields: &Operand) -> Outcome {
        let (dst, slot) = (&self.instruction.dst, Slot::Destination);
        if dst.place.is_immediate() {
            return Err(slot.cannot("an immediate"));
        }
        let bank = self.place(fields, slot, dst.place, dst.ty)?;
        self.ty(fields, slot, bank, dst.ty)?;
        if self.shape.opcode.is_macro() {
            return self.macro_register(fields, slot, dst.macro_register);
        }
        let strides = self.shape.destination_strides();
        self.bits.put_one_of(
            &fields.horizontal,
            strides,
            dst.stride,
            slot.cannot("this stride"),
        )?;
        if fields.channels.exists() || dst.write_mask != Destination::FULL_MASK {
            let what = slot.cannot("this write mask");
            self.bits.put(&fields.channels, dst.write_mask, what)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn source(&mut self, fields: &Operand, index: usize) -> Outcome {
        let (source, slot) = (&self.instruction.src[index], Slot::source(index));
        let bank = self.place(fields, slot, source.place, source.ty)?;
        self.ty(fields, slot, bank, source.ty)?;
        if let Place::Immediate(value) = source.place {
            let field = self.shape.immediate_field(index, source.ty);
            let field = field.ok_or(slot.cannot("an immediate of this type in this position"))?;
            if source.has_modifier() {
                return Err(slot.cannot("a modifier on an immediate"));
            }
            return self.bits.put(field, value, slot.cannot("an immediate this large"));
        }
        if self.shape.opcode == Opcode::Wait {
            return Ok(());
        }
        self.bits.put(&fields.abs, source.abs, slot.cannot("a modifier"))?;
        self.bits.put(&fields.negate, source.negate, slot.cannot("a modifier"))?;
        match self.shape.opcode {
            opcode if opcode.is_macro() => self.macro_register(fields, slot, source.macro_register),

            opcode if opcode.is_send() => Ok(()),
            _ => self.region(fields, slot, source),
        }
    }

    #[inline(always)]
    fn region(&mut self, fields: &Operand, slot: Slot, source: &Source) -> Outcome {
        let (Self { shape, bits, .. }, region) = (self, source.region);
        let what = slot.cannot("this region");
        if !shape.align16 && source.swizzle != Swizzle::XYZW {
            return Err(slot.cannot("a swizzle outside Align16"));
        }
        match (shape.is_ternary(), shape.align16) {
            (false, false) => {
                bits.put_one_of(&fields.vertical, values::VERTICAL_STRIDES, region.vertical, what)?;
                bits.put_one_of(&fields.width, values::WIDTHS, region.width, what)?;
                bits.put_one_of(
                    &fields.horizontal,
                    values::HORIZONTAL_STRIDES,
                    region.horizontal,
                    what,
                )
            }
            (false, true) if (region.width, region.horizontal) == (4, 1) => {
                bits.put_one_of(&fields.vertical, values::VERTICAL_STRIDES, region.vertical, what)?;
                bits.put(&fields.channels, source.swizzle.0, what)
            }
            (true, true) if region == Region::SCALAR => bits.put(&fields.replicate, true, what),
            (true, true) if region == ternary::ROWS_OF_FOUR => {
                bits.put(&fields.replicate, false, what)?;
                bits.put(&fields.channels, source.swizzle.0, what)
            }
            (_, true) => Err(what),
            (true, false) => {
                let verticals = shape.layout.ternary_vertical_strides;
                let index = slot as usize - Slot::Source0 as usize;
                let (vertical, horizontal) = ternary::strides(shape.generation, index, region);
                if region.stride().is_none() && region != Region::ternary(vertical, horizontal) {
                    return Err(what);
                }
                bits.put_one_of(&fields.vertical, verticals, vertical, what)?;
                bits.put_one_of(&fields.horizontal, values::HORIZONTAL_STRIDES, horizontal, what)
            }
        }
    }

    fn macro_register(&mut self, fields: &Operand, slot: Slot, register: Option<u8>) -> Outcome {
        let what = slot.cannot("this macro register");
        match register {
            Some(values::NO_MACRO_REGISTER..) => Err(what),
            _ => self.bits.put(
                &fields.macro_register,
                register.unwrap_or(values::NO_MACRO_REGISTER),
                what,
            ),
        }
    }

    #[inline(always)]
    fn ty(&mut self, fields: &Operand, slot: Slot, bank: Bank, ty: Type) -> Outcome {
        let Self { shape, instruction, .. } = *self;
        let what = slot.cannot("this type");
        let code = code_of(shape.types(bank), ty).ok_or(what);
        match (shape.is_ternary(), shape.align16, slot) {
            (true, true, Slot::Source1 | Slot::Source2) => {
                let first = instruction.src[0].ty;
                match (first, ty) {
                    (Type::F | Type::HF, Type::F | Type::HF) if fields.ty.exists() => {
                        self.bits.put(&fields.ty, ty == Type::HF, what)
                    }
                    _ if first == ty => Ok(()),
                    _ => Err(slot.cannot("a type other than that of source 0")),
                }
            }
            (true, false, _) if ty.is_float() != instruction.dst.ty.is_float() => {
                Err(slot.cannot("floats and integers in one three-source instruction"))
            }
            (true, false, _) => self.bits.put(&fields.ty, code? & 7, what),
            _ if fields.ty.exists() => self.bits.put(&fields.ty, code?, what),
            _ => Ok(()),
        }
    }

    /// Writes the file, and the register or address.
    #[inline(always)]
    fn place(
        &mut self,
        fields: &Operand,
        slot: Slot,
        place: Place,
        ty: Type,
    ) -> Result<Bank, Unencodable> {
        let Self { shape, bits, .. } = self;
        let bank = match place {
            Place::Immediate(_) => Bank::Immediate,
            Place::Direct(register) if register.file != File::General => Bank::Architecture,
            _ => Bank::General,
        };
        let what = slot.cannot(match bank {
            Bank::Immediate => "an immediate in this position",
            _ => "this kind of register in this position",
        });
        if fields.is_immediate.exists() {
            bits.put(&fields.is_immediate, bank == Bank::Immediate, what)?;
        }
        let file_is_overlaid = match place {
            Place::Immediate(_) => fields.is_immediate.exists(),
            Place::Indirect { .. } => shape.generation == Gen12,
            Place::Direct(_) => false,
        };
        if !file_is_overlaid {
            bits.put_one_of(&fields.file, shape.files(fields, ty), bank, what)?;
        }

        let unit = fields.offset_unit;
        match place {
            Place::Immediate(_) => {}
            Place::Direct(register) => {
                bits.used |= fields.indirect.mask;
                let what = slot.cannot("this register number");
                let number = match code_of(values::ARCHITECTURE_FILES, register.file) {
                    None => register.number.into(),
                    Some(_) if register.number > 15 => return Err(what),
                    Some(file) => file << 4 | u64::from(register.number),
                };
                bits.put(&fields.number, number, what)?;
                let what = slot.cannot("this subregister");
                if register.offset % unit != 0 || shape.opcode.is_macro() && register.offset != 0 {
                    return Err(what);
                } else if !shape.opcode.is_macro() {
                    bits.put(&fields.offset, register.offset / unit, what)?;
                }
            }
            Place::Indirect { address, offset } => {
                let what = slot.cannot("indirect addressing");
                if shape.opcode.is_macro() {
                    return Err(what);
                }
                bits.put(&fields.indirect, true, what)?;
                bits.put(&fields.address, address, slot.cannot("this address register"))?;
                let what = slot.cannot("this address offset");
                if !(-512..512).contains(&offset) || offset % i16::from(unit) != 0 {
                    return Err(what);
                }
                bits.put(&fields.address_offset, (offset as u16 & 0x3ff) / u16::from(unit), what)?;
            }
        }
        Ok(bank)
    }

    fn send(&mut self) -> Outcome {
        let Self { shape, instruction, .. } = *self;
        let (fields, message) = (shape.send(), instruction.message);
        if instruction.src[0].place.is_immediate() {
            return Err(Slot::Source0.cannot("an immediate payload"));
        }
        self.any_operands()?;

        let file = shape.descriptor_file(message.descriptor.immediate().is_some());
        self.put(&fields.descriptor_file, file, "this descriptor")?;
        match message.descriptor {
            Descriptor::Immediate(bits) => self.put(&fields.descriptor, bits, "this descriptor")?,
            Descriptor::Register(0) => {}
            Descriptor::Register(_) => return Err(Slot::Whole.cannot("a descriptor outside a0.0")),
        }

        let what = "this extended descriptor";
        self.put(&fields.extended_in_register, message.extended.immediate().is_none(), what)?;
        match message.extended {
            Descriptor::Immediate(bits) if bits & 0x3f != 0 => return Err(Slot::Whole.cannot(what)),
            Descriptor::Immediate(bits) => {
                self.put(&fields.extended_high, bits >> 16, what)?;
                self.put(&fields.extended_low, (bits & 0xffff) >> 6, what)?;
            }
            Descriptor::Register(dword) => self.put(&fields.extended_register, dword, what)?,
        }
        if shape.generation == Gen12 || message.extended.immediate().is_some() {
            self.put(&shape.layout.header.condition, message.function as u8, "this function")?;
        }
        Ok(())
    }

    fn branch(&mut self) -> Outcome {
        let Self { shape, instruction, .. } = *self;
        let direct = |slot: Slot, place: Place| {
            place.direct().map(|_| place).ok_or(slot.cannot("anything but a direct register"))
        };
        if shape.opcode.has_destination() {
            let place = direct(Slot::Destination, instruction.dst.place)?;
            self.place(&shape.layout.align1.dst, Slot::Destination, place, Type::D)?;
        }
        if instruction.branches_by_register() {
            let place = direct(Slot::Source0, instruction.src[0].place)?;
            return self.place(shape.branch_operand(), Slot::Source0, place, Type::D).map(drop);
        }
        if shape.opcode.may_branch_by_register() {
            self.place(shape.branch_operand(), Slot::Source0, Place::Immediate(0), Type::D)?;
        }
        for (field, target) in [layout::JIP, layout::UIP].iter().zip(instruction.branch_targets()) {
            let offset = if let Target::Offset(offset) = *target { offset } else { 0 };
            let offset = offset.wrapping_sub(shape.jump_origin(instruction));
            self.put(field, offset as u32, "this target")?;
        }
        Ok(())
    }

    fn sync(&mut self) -> Outcome {
        let place = self.instruction.src[0].place;
        let what = Slot::Source0.cannot("anything but `null` or a mask of tokens");
        self.bits.put(&self.shape.layout.align1.src[0].is_immediate, place.is_immediate(), what)?;
        match place {
            Place::Immediate(mask) => self.bits.put(&layout::IMMEDIATE_32, mask, what),
            Place::NULL => Ok(()),
            _ => Err(what),
        }
    }
}
