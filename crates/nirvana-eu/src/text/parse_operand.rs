//! From text to operands.

use super::cursor::{Cursor, Parsed};
use super::parse::Labels;
use super::{CHANNEL_NAMES, END_OF_THREAD_BIT, first_macro_accumulator, immediate};
use crate::isa::Generation::{self, Gen11, Gen12};
use crate::isa::{Destination, File, Format, Instruction, Opcode, Options, Place, Region};
use crate::isa::{REGISTER_BYTES, Slot, Source, Swizzle, Target, Type};
use crate::send::{Descriptor, SharedFunction};

pub struct Operands<'p, 'a> {
    pub cursor: &'p mut Cursor<'a>,
    pub generation: Generation,
    pub instruction: &'p mut Instruction,
    pub positions: &'p mut [u32; 5],
}

/// Which numbers a region is written with.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Absent,
    /// `<1>`
    Stride,
    /// `<8;1>`
    TwoStrides,
    /// `<1,0>`
    Rows,
    /// `<8;8,1>`
    Whole,
}

/// A register as written, before its type says how large a subregister is.
struct Named {
    place: Place,
    subregister: Option<u8>,
    macro_register: Option<u8>,
    start: usize,
}

impl<'a> Operands<'_, 'a> {
    pub fn parse(&mut self, labels: &mut Labels<'a>) -> Parsed<()> {
        match self.instruction.opcode.format() {
            Format::Bare => Ok(()),
            Format::Send => self.send(),
            Format::Branch => self.branch(labels),
            Format::Sync => self.sync(),
            Format::Wait => {
                self.begin(Slot::Source0);
                let (named, ty) = self.untyped_register()?;
                self.instruction.src[0] = Source::scalar(self.place(&named, ty.size())?, ty);
                Ok(())
            }
            Format::Unary | Format::Binary | Format::Ternary => {
                self.destination()?;
                let old_movi = self.instruction.opcode == Opcode::Movi && self.generation < Gen11;
                (0..self.instruction.sources().len() - usize::from(old_movi))
                    .try_for_each(|i| self.source(i))
            }
        }
    }

    fn begin(&mut self, slot: Slot) {
        self.cursor.skip_blanks();
        self.positions[slot as usize] = self.cursor.position as u32;
    }

    #[inline(always)]
    fn register(&mut self) -> Parsed<Named> {
        let cursor = &mut *self.cursor;
        cursor.skip_blanks();
        let start = cursor.position;
        let name = cursor.letters();
        let mut named =
            Named { place: Place::NULL, subregister: None, macro_register: None, start };
        if name == "r" && cursor.eat_adjacent(b'[') {
            named.place = self.indirect()?;
            return Ok(named);
        }
        let (file, base) = match File::from_name(name) {
            Some(file) => (file, 0),
            None if name == "mme" => (File::Accumulator, first_macro_accumulator(self.generation)),
            None => return Err(cursor.error_at(start, "expected a register")),
        };
        let numbered = file == File::General || cursor.peek().is_ascii_digit();
        let limit = if file == File::General { u8::MAX } else { 15 - base };
        let number = base + if numbered { cursor.small("a register number", limit)? } else { 0 };
        let last_byte = REGISTER_BYTES as u8 - 1;
        let offset =
            if cursor.eat_adjacent(b'+') { cursor.small("a byte offset", last_byte)? } else { 0 };
        named.place = Place::register(file, number, offset);
        if self.instruction.opcode.is_macro() {
            if cursor.eat_text(".mme") {
                named.macro_register = Some(cursor.small("a macro register", 7)?);
            } else if !cursor.eat_text(".nomme") {
                return cursor.expected("`.mme0` to `.mme7`, or `.nomme`");
            }
        } else if offset == 0 && matches!(cursor.rest(), [b'.', b'0'..=b'9', ..]) {
            cursor.position += 1;
            named.subregister = Some(cursor.small("a subregister", last_byte)?);
        }
        Ok(named)
    }

    fn indirect(&mut self) -> Parsed<Place> {
        let cursor = &mut *self.cursor;
        if !cursor.eat_text("a0.") {
            return cursor.expected("an address register, such as `a0.0`");
        }
        let address = cursor.small("an address subregister", 15)?;
        let has_offset = cursor.eat(b',') || cursor.eat(b'+') || cursor.peek() == b'-';
        let offset = if has_offset { cursor.ranged("the offset", Cursor::expression)? } else { 0 };
        cursor.expect(b']').map(|()| Place::Indirect { address, offset })
    }

    #[inline]
    fn place(&self, named: &Named, size: u32) -> Parsed<Place> {
        let offset = u32::from(named.subregister.unwrap_or(0)) * size;
        if offset >= REGISTER_BYTES {
            let last = REGISTER_BYTES / size - 1;
            let message = format!("the subregisters of this type run from 0 to {last}");
            return Err(self.cursor.error_at(named.start, message));
        }
        Ok(match (named.place, named.subregister) {
            (Place::Direct(register), Some(_)) => {
                Place::register(register.file, register.number, offset as u8)
            }
            (place, _) => place,
        })
    }

    /// The numbers between `<` and `>`, and the separators between them.
    #[inline(always)]
    fn strides(&mut self) -> Parsed<([u8; 3], Form)> {
        let (mut numbers, mut form) = ([0; 3], Form::Absent);
        if self.cursor.eat(b'<') {
            numbers[0] = self.cursor.small("a stride", u8::MAX)?;
            form = Form::Stride;
            if self.cursor.eat(b';') {
                (numbers[1], form) = (self.cursor.small("a width", u8::MAX)?, Form::TwoStrides);
            }
            if self.cursor.eat(b',') {
                numbers[2] = self.cursor.small("a stride", u8::MAX)?;
                form = if form == Form::Stride { Form::Rows } else { Form::Whole };
            }
            self.cursor.expect(b'>')?;
        }
        Ok((numbers, form))
    }

    /// The channels named after a dot, which make the instruction Align16.
    #[inline]
    fn channels(&mut self) -> Parsed<Option<Vec<u8>>> {
        if self.cursor.eat_adjacent(b'.') { self.channel_names().map(Some) } else { Ok(None) }
    }

    #[cold]
    fn channel_names(&mut self) -> Parsed<Vec<u8>> {
        self.instruction.options |= Options::ALIGN16;
        let channel =
            |letter| CHANNEL_NAMES.iter().position(|&name| name == letter).map(|at| at as u8);
        let channels = |word: &str| {
            word.bytes().map(channel).collect::<Option<_>>().filter(|_| word.len() <= 4)
        };
        self.cursor.name("up to four of the channels x, y, z and w", channels)
    }

    fn destination(&mut self) -> Parsed<()> {
        self.begin(Slot::Destination);
        if self.cursor.eat_text("(sat)") {
            self.instruction.options |= Options::SATURATE;
        }
        let named = self.register()?;
        let region_start = self.cursor.position;
        let stride = match self.strides()? {
            (_, Form::Absent) => 1,
            ([stride, ..], Form::Stride) => stride,
            _ => {
                return Err(self
                    .cursor
                    .error_at(region_start, "a destination has one stride, such as `<1>`"));
            }
        };
        let mask = |channels: Vec<u8>| channels.iter().fold(0, |mask, channel| mask | 1 << channel);
        let write_mask = self.channels()?.map_or(Destination::FULL_MASK, mask);
        let ty = immediate::parse_type(self.cursor)?;
        let place = self.place(&named, ty.size())?;
        self.instruction.dst =
            Destination { place, ty, stride, write_mask, macro_register: named.macro_register };
        Ok(())
    }

    fn source(&mut self, index: usize) -> Parsed<()> {
        self.begin(Slot::source(index));
        let cursor = &mut *self.cursor;
        let start = cursor.position;
        if matches!(cursor.rest(), [] | [b'\n' | b'\r' | b';' | b'{' | b'/', ..]) {
            return cursor.expected(&format!("source {index} of `{}`", self.instruction.opcode));
        }
        let negate = cursor.eat(b'-') || cursor.eat(b'~');
        let abs = cursor.eat_text("(abs)");
        cursor.skip_blanks();
        if !abs && (!cursor.peek().is_ascii_alphabetic() || immediate::starts_special_float(cursor))
        {
            cursor.position = start;
            return immediate::parse(cursor).map(|source| self.instruction.src[index] = source);
        }
        let named = self.register()?;
        let region_start = self.cursor.position;
        let strides = self.strides()?;
        let channels = self.channels()?;
        let ty = immediate::parse_type(self.cursor)?;
        let region = self.region(index, &named, strides, channels.is_some(), ty);
        let error = |what| self.cursor.error_at(region_start, format!("expected {what}"));
        let swizzle = match channels.as_deref() {
            None => Swizzle::XYZW,
            Some(&[all]) => Swizzle(all * 0b0101_0101),
            Some(&[x, y, z, w]) => Swizzle(x | y << 2 | z << 4 | w << 6),
            Some(_) => return Err(error("a swizzle of one or four channels")),
        };
        let source = Source::new(self.place(&named, ty.size())?, ty, region.map_err(error)?);
        self.instruction.src[index] =
            Source { negate, abs, swizzle, macro_register: named.macro_register, ..source };
        Ok(())
    }

    /// The region, or what it should have looked like.
    fn region(
        &self,
        index: usize,
        named: &Named,
        ([first, second, third], form): ([u8; 3], Form),
        swizzled: bool,
        ty: Type,
    ) -> Result<Region, &'static str> {
        let Instruction { opcode, exec_size, .. } = *self.instruction;
        let ternary = opcode.format() == Format::Ternary;
        Ok(match form {
            _ if opcode.is_macro() => Region::strided(1, ty, exec_size),
            Form::Absent if swizzled => Region::new(4, 4, 1),
            Form::Stride if swizzled && ternary && first == 0 => Region::SCALAR,
            Form::Stride if swizzled => Region::new(first, 4, 1),
            _ if swizzled => {
                return Err("only a vertical stride before a swizzle, such as `<4>.xyzw`");
            }
            // Without a region, naming a subregister means that one element.
            Form::Absent if exec_size == 1 || named.subregister.is_some() => Region::SCALAR,
            Form::Absent if ternary && index < 2 && self.generation < Gen12 => {
                Region::ternary(2, 1)
            }
            Form::Absent => Region::new(1, 1, 0),
            Form::Whole => Region::new(first, second, third),
            Form::Rows if !ternary => Region::new(Region::ADDRESS_PER_ROW, first, third),
            Form::TwoStrides if ternary && index < 2 => Region::ternary(first, second),
            Form::Stride if ternary && index == 2 => Region::new(first, 1, 0),
            _ if !ternary => return Err("a region such as `<8;8,1>`"),
            _ if index < 2 => return Err("a region such as `<8;1>`"),
            _ => return Err("a region such as `<1>`"),
        })
    }

    /// A register whose region, if written, means nothing, and whose type is optional.
    fn untyped_register(&mut self) -> Parsed<(Named, Type)> {
        let named = self.register()?;
        self.strides()?;
        let typed = self.cursor.peek() == b':';
        Ok((named, if typed { immediate::parse_type(self.cursor)? } else { Type::UD }))
    }

    /// The same, with subregisters that count dwords.
    fn plain_register(&mut self) -> Parsed<(Place, Type)> {
        let (named, ty) = self.untyped_register()?;
        Ok((self.place(&named, 4)?, ty))
    }

    fn send(&mut self) -> Parsed<()> {
        let split = self.instruction.opcode.is_split_send(self.generation);
        self.begin(Slot::Destination);
        let (place, ty) = self.plain_register()?;
        self.instruction.dst =
            Destination::new(place, if self.generation < Gen12 { ty } else { Type::UD });
        for index in 0..1 + usize::from(split) {
            self.begin(Slot::source(index));
            let (place, ty) = self.plain_register()?;
            self.instruction.src[index] = Source::scalar(place, if split { Type::UD } else { ty });
        }
        let mut extended = self.descriptor()?;
        let Instruction { message, options, .. } = self.instruction;
        if let Descriptor::Immediate(bits) = &mut extended {
            let function = SharedFunction::ALL[*bits as usize & 0xf];
            if self.generation < Gen12 || function == message.function {
                options.set(Options::END_OF_THREAD, *bits & END_OF_THREAD_BIT != 0);
                message.function = function;
                *bits &= !(END_OF_THREAD_BIT | 0xf);
            }
        }
        message.extended = extended;
        self.descriptor().map(|descriptor| self.instruction.message.descriptor = descriptor)
    }

    fn descriptor(&mut self) -> Parsed<Descriptor> {
        if self.cursor.eat_text("a0.") {
            return self.cursor.small("an address subregister", 7).map(Descriptor::Register);
        }
        self.cursor.ranged("the descriptor", Cursor::expression).map(Descriptor::Immediate)
    }

    fn branch(&mut self, labels: &mut Labels<'a>) -> Parsed<()> {
        let opcode = self.instruction.opcode;
        if opcode.has_destination() {
            self.begin(Slot::Destination);
            self.instruction.dst.place = self.plain_register()?.0;
        }
        self.begin(Slot::Source0);
        if opcode == Opcode::Ret || opcode.may_branch_by_register() && self.register_follows() {
            return self.plain_register().map(|(place, _)| self.instruction.src[0].place = place);
        }
        for index in 0..opcode.target_count() {
            self.cursor.skip_blanks();
            let start = self.cursor.position;
            self.instruction.targets[index] = match self.cursor.peek() {
                b'-' | b'0'..=b'9' => {
                    Target::Offset(self.cursor.ranged("the offset", Cursor::integer)?)
                }
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                    Target::Label(labels.named(self.cursor.word(), start))
                }
                _ => return self.cursor.expected(["a label", "a second label"][index]),
            };
        }
        Ok(())
    }

    /// Tells a register from a label: it has a subregister, or is `r` and a number.
    fn register_follows(&mut self) -> bool {
        let start = self.cursor.position;
        let word = self.cursor.word();
        let numbered = word.strip_prefix('r').is_some_and(|number| number.parse::<u8>().is_ok());
        let follows = numbered || matches!(self.cursor.peek(), b'.' | b'+');
        self.cursor.position = start;
        follows
    }

    fn sync(&mut self) -> Parsed<()> {
        self.begin(Slot::Source0);
        let cursor = &mut *self.cursor;
        if cursor.eat_text("null") {
            return Ok(());
        }
        let mut mask = 0;
        if cursor.eat(b'(') {
            while mask == 0 || cursor.eat(b',') {
                cursor.expect(b'$')?;
                mask |= 1 << cursor.small("a token", 15)?;
            }
            cursor.expect(b')')?;
        } else if cursor.peek().is_ascii_digit() {
            mask = cursor.ranged::<u32>("the mask", Cursor::expression)?;
            cursor.eat_text(":ud");
        } else {
            return cursor.expected("`null`, or tokens such as `($1,$2)`");
        }
        self.instruction.src[0] = Source::immediate(mask.into(), Type::UD);
        Ok(())
    }
}
