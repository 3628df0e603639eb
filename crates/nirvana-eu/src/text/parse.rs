//! From text to instructions: statements, labels and everything around the operands.

use super::cursor::{Cursor, Parsed};
use super::parse_operand::Operands;
use super::{OPTION_NAMES, SyntaxError};
use crate::isa::{Condition, Flag, Generation, Instruction, Label, Opcode, Options, Predicate};
use crate::isa::{PredicateMode, Token, TokenUse};
use crate::send::SharedFunction;
use rustc_hash::FxHashMap;

/// Where an instruction was written, and what its text says beyond it.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    /// Of each [`Slot`](crate::Slot).
    pub positions: [u32; 5],
    pub no_compact: bool,
}

pub struct Parser<'a> {
    cursor: Cursor<'a>,
    generation: Generation,
    labels: Labels<'a>,
    /// Of the instruction that was read last.
    pub origin: Origin,
}

#[derive(Default)]
pub struct Labels<'a> {
    /// Each label, with the position where it was first named.
    by_name: FxHashMap<&'a str, (Label, u32)>,
    places: Vec<Option<u32>>,
}

impl<'a> Labels<'a> {
    pub fn named(&mut self, name: &'a str, position: usize) -> Label {
        let new = || {
            self.places.push(None);
            (Label::from_index(self.places.len() - 1), position as u32)
        };
        self.by_name.entry(name).or_insert_with(new).0
    }
}

impl<'a> Parser<'a> {
    pub fn new(generation: Generation, text: &'a str) -> Result<Self, SyntaxError> {
        let cursor = Cursor::new(text);
        if u32::try_from(text.len()).is_err() {
            return Err(*cursor.error_at(0, "the text is longer than 4 GiB"));
        }
        Ok(Self { cursor, generation, labels: Labels::default(), origin: Origin::default() })
    }

    /// The text that positions count in.
    pub fn text(&self) -> &'a str {
        self.cursor.text
    }

    /// Reads the next instruction, if there is one. The labels before it are placed `here`.
    pub fn next(&mut self, here: u32, instruction: &mut Instruction) -> Parsed<bool> {
        loop {
            self.cursor.skip_blanks();
            match self.cursor.rest() {
                [] => return Ok(false),
                [b'\n' | b'\r' | b';', ..] => self.cursor.position += 1,
                [b'/', b'/', ..] => self.cursor.skip_to_end_of_line(),
                [b'/', b'*', ..] => {
                    return self.cursor.expected("this comment to be closed by `*/`");
                }
                _ if self.label(here)? => {}
                _ => return self.instruction(instruction).map(|()| true),
            }
        }
    }

    /// The place of each label, which all must have.
    pub fn finish(self) -> Parsed<Vec<Option<u32>>> {
        let Labels { by_name, places } = self.labels;
        let missing = by_name.iter().filter(|(_, (label, _))| places[label.index()].is_none());
        match missing.min_by_key(|(_, (_, position))| position) {
            Some((name, &(_, at))) => {
                Err(self.cursor.error_at(at as usize, format!("label `{name}` is not defined")))
            }
            None => Ok(places),
        }
    }

    /// Defines a label, if one comes next.
    fn label(&mut self, here: u32) -> Parsed<bool> {
        let (start, is_number) = (self.cursor.position, self.cursor.peek().is_ascii_digit());
        let name = self.cursor.word();
        if name.is_empty() || is_number || !self.cursor.eat(b':') {
            self.cursor.position = start;
            return Ok(false);
        }
        let label = self.labels.named(name, start);
        if self.labels.places[label.index()].replace(here).is_some_and(|other| other != here) {
            return Err(self.cursor.error_at(start, format!("label `{name}` is defined twice")));
        }
        Ok(true)
    }

    fn instruction(&mut self, instruction: &mut Instruction) -> Parsed<()> {
        self.origin = Origin { positions: [self.cursor.position as u32; 5], no_compact: false };
        self.head(instruction)?;
        let Self { cursor, generation, labels, origin: Origin { positions, .. } } = self;
        Operands { cursor, generation: *generation, instruction, positions }.parse(labels)?;
        self.tail(instruction)
    }

    /// Everything before the operands.
    fn head(&mut self, instruction: &mut Instruction) -> Parsed<()> {
        let (options, predicate) = self.predicate()?;
        self.mnemonic(instruction)?;
        instruction.options |= options;
        if let Some((predicate, flag)) = predicate {
            (instruction.predicate, instruction.flag) = (Some(predicate), flag);
        }
        let cursor = &mut self.cursor;
        cursor.skip_blanks();
        let sized = cursor.peek() == b'(' && !matches!(cursor.rest().get(1), Some(b'$'));
        if instruction.opcode.has_exec_size() {
            if !sized {
                return cursor.expected("an execution size, such as `(8|M0)`");
            }
            (instruction.exec_size, instruction.first_channel) = self.exec_size()?;
        } else if sized {
            self.exec_size()?;
        }
        self.condition(instruction)
    }

    fn predicate(&mut self) -> Parsed<(Options, Option<(Predicate, Flag)>)> {
        let (mut options, mut predicate) = (Options::empty(), None);
        if !self.cursor.eat(b'(') {
            return Ok((options, predicate));
        }
        options.set(Options::NO_MASK, self.cursor.eat(b'W'));
        if options.is_empty() || self.cursor.eat(b'&') {
            let invert = self.cursor.eat(b'~');
            let flag = self.flag()?;
            let mode = match self.cursor.eat(b'.') {
                true => self
                    .cursor
                    .name("a predicate mode, such as `any16h`", PredicateMode::from_name)?,
                false => PredicateMode::Normal,
            };
            predicate = Some((Predicate { mode, invert }, flag));
        }
        self.cursor.expect(b')').map(|()| (options, predicate))
    }

    fn flag(&mut self) -> Parsed<Flag> {
        if !self.cursor.eat(b'f') {
            return self.cursor.expected("a flag register, such as `f0.0`");
        }
        let register = self.cursor.small("a flag register", 1)?;
        let halved = matches!(self.cursor.rest(), [b'.', b'0'..=b'9', ..]) && self.cursor.eat(b'.');
        Ok(Flag(
            2 * register + if halved { self.cursor.small("a flag subregister", 1)? } else { 0 },
        ))
    }

    /// Starts the instruction afresh.
    fn mnemonic(&mut self, instruction: &mut Instruction) -> Parsed<()> {
        let (cursor, generation) = (&mut self.cursor, self.generation);
        cursor.skip_blanks();
        let start = cursor.position;
        let name = cursor.dotted_word();
        let (mut function, mut options) = (SharedFunction::Null, Options::empty());
        let known = Opcode::from_name(name).or_else(|| match name.split_once('.')? {
            (base @ ("send" | "sendc"), unit) if generation == Generation::Gen12 => {
                function = SharedFunction::from_name(unit)?;
                Opcode::from_name(base)
            }
            (base, "b") => {
                options = Options::BRANCH_CONTROL;
                Opcode::from_name(base).filter(|opcode| opcode.has_branch_control())
            }
            _ => None,
        });
        let message = match known.filter(|opcode| opcode.exists_on(generation)) {
            None if name.is_empty() => "expected an instruction or a label".to_owned(),
            None => format!("Gen{generation} has no operation `{name}`"),
            Some(_) if generation == Generation::Gen12 && matches!(name, "send" | "sendc") => {
                format!("on Gen12 a send names its shared function, as in `{name}.dc1`")
            }
            Some(opcode) => {
                *instruction = Instruction::bare(opcode);
                instruction.options |= options;
                instruction.message.function = function;
                return Ok(());
            }
        };
        Err(cursor.error_at(start, message))
    }

    fn exec_size(&mut self) -> Parsed<(u8, u8)> {
        let cursor = &mut self.cursor;
        cursor.expect(b'(')?;
        let (size, length) = match cursor.rest() {
            [b'1', b'|', b'M', b'0', b')', ..] => (1, 5),
            [b'8', b'|', b'M', b'0', b')', ..] => (8, 5),
            [b'1', b'6', b'|', b'M', b'0', b')', ..] => (16, 6),
            _ => return self.any_exec_size(),
        };
        cursor.position += length;
        Ok((size, 0))
    }

    fn any_exec_size(&mut self) -> Parsed<(u8, u8)> {
        let cursor = &mut self.cursor;
        let is_size = |size: &u8| size.is_power_of_two() && *size <= 32;
        let size = cursor.name("1, 2, 4, 8, 16 or 32", |word| word.parse().ok().filter(is_size))?;
        let channel = |word: &str| {
            word.strip_prefix('M')?.parse().ok().filter(|c: &u8| c.is_multiple_of(4) && *c < 32)
        };
        let first = if cursor.eat(b'|') {
            cursor.name("M0, M4, M8 and so on to M28", channel)?
        } else {
            0
        };
        cursor.expect(b')').map(|()| (size, first))
    }

    fn condition(&mut self, instruction: &mut Instruction) -> Parsed<()> {
        let cursor = &mut self.cursor;
        cursor.skip_blanks();
        if !instruction.opcode.has_destination()
            || cursor.rest().starts_with(b"(sat")
            || !cursor.eat(b'(')
        {
            return Ok(());
        }
        let early_out = instruction.opcode.is_math() && instruction.opcode.is_macro();
        instruction.condition =
            cursor.name("one of eq ne gt ge lt le ov un", |name| match name {
                "eo" if early_out => Some(None),
                "z" | "e" => Some(Some(Condition::Equal)),
                "nz" => Some(Some(Condition::NotEqual)),
                _ => Condition::from_name(name).map(Some),
            })?;
        cursor.expect(b')')?;
        let start = cursor.position;
        let flag = self.flag()?;
        if instruction.predicate.is_some() && flag != instruction.flag {
            return Err(self
                .cursor
                .error_at(start, "the predicate and the condition must share one flag"));
        }
        instruction.flag = flag;
        Ok(())
    }

    /// Everything after the operands.
    fn tail(&mut self, instruction: &mut Instruction) -> Parsed<()> {
        if self.cursor.eat(b'{') && !self.cursor.eat(b'}') {
            self.option(instruction)?;
            while self.cursor.eat(b',') {
                self.option(instruction)?;
            }
            self.cursor.expect(b'}')?;
        }
        if self.cursor.eat_text("//!") {
            self.private_options(instruction)?;
            self.cursor.skip_to_end_of_line();
        }
        match self.cursor.rest() {
            [] | [b'\n' | b'\r' | b';', ..] | [b'/', b'/' | b'*', ..] => Ok(()),
            _ => self.cursor.expected("the end of the instruction"),
        }
    }

    fn option(&mut self, instruction: &mut Instruction) -> Parsed<()> {
        let (cursor, swsb) = (&mut self.cursor, &mut instruction.swsb);
        cursor.skip_blanks();
        match cursor.peek() {
            b'@' if swsb.distance == 0 => {
                cursor.position += 1;
                swsb.distance = cursor.small("a distance", 7)?;
            }
            b'$' if swsb.token.is_none() => {
                cursor.position += 1;
                let id = cursor.small("a token", 15)?;
                let usage = match () {
                    () if cursor.eat_text(".dst") => TokenUse::Destination,
                    () if cursor.eat_text(".src") => TokenUse::Source,
                    () => TokenUse::Set,
                };
                swsb.token = Some(Token { id, usage });
            }
            b'@' | b'$' => return cursor.expected("at most one distance and one token"),
            _ => {
                instruction.options |=
                    cursor.name("an option, such as `Compacted`", |name| match name {
                        "NoMask" => Some(Options::NO_MASK),
                        "NoCompact" | "Uncompacted" => {
                            self.origin.no_compact = true;
                            Some(Options::empty())
                        }
                        _ => OPTION_NAMES
                            .iter()
                            .find(|option| option.0 == name)
                            .map(|option| option.1),
                    })?;
            }
        }
        Ok(())
    }

    /// What follows `//!`, which to `iga64` is a comment.
    fn private_options(&mut self, instruction: &mut Instruction) -> Parsed<()> {
        let cursor = &mut self.cursor;
        if cursor.eat_text("Compacted") {
            instruction.options |= Options::COMPACTED;
        }
        if cursor.eat_text("Unused") {
            cursor.skip_blanks();
            while cursor.peek().is_ascii_digit() {
                let first = cursor.small("a bit", 127)?;
                let last = if cursor.eat(b'-') { cursor.small("a bit", 127)? } else { first };
                instruction.unused_bits |= u128::MAX << first & u128::MAX >> (127 - last);
                cursor.skip_blanks();
            }
        }
        Ok(())
    }
}
