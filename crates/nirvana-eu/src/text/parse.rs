//! From text to instructions: statements, labels and everything around the operands.

use super::cursor::{Cursor, Parsed, line_breaks};
use super::parse_operand::Operands;
use super::{OPTION_NAMES, SyntaxError};
use crate::isa::{Condition, Flag, Generation, Instruction, Label, Opcode, Options, Predicate};
use crate::isa::{PredicateMode, Program, Target, Token, TokenUse};
use crate::send::SharedFunction;
use rustc_hash::FxHashMap;

/// A parsed program, which remembers where its parts were written.
pub struct Assembly<'a> {
    pub program: Program,
    generation: Generation,
    text: &'a str,
    /// One for each instruction.
    origins: Vec<Origin>,
}

#[derive(Clone, Copy)]
struct Origin {
    /// Of each [`Slot`](crate::Slot).
    positions: [u32; 5],
    no_compact: bool,
}

impl Assembly<'_> {
    /// Compacts all that can be, unless marked `{NoCompact}`.
    pub fn compact(&mut self) {
        self.program.compact(self.generation);
        for (instruction, origin) in self.program.instructions.iter_mut().zip(&self.origins) {
            if origin.no_compact {
                instruction.options.remove(Options::COMPACTED);
            }
        }
    }

    /// Sets the dependency annotations of a Gen12 program.
    pub fn annotate(&mut self) {
        let sources = crate::swsb::annotate(&mut self.program);
        self.origins = sources.iter().map(|&index| self.origins[index]).collect();
    }

    pub fn encode(&self) -> Result<Vec<u8>, SyntaxError> {
        self.program.encode(self.generation).map_err(|error| {
            let position =
                self.origins.get(error.index).map_or(0, |o| o.positions[error.cause.slot as usize]);
            let message =
                format!("Gen{} has no encoding for {}", self.generation, error.cause.what);
            SyntaxError::new(self.text, position as usize, message)
        })
    }

    /// The line of each instruction, counted from 1.
    pub fn lines(&self) -> Vec<usize> {
        let (mut line, mut counted) = (1, 0);
        let mut advance = |position: usize| {
            line += line_breaks(&self.text[std::mem::replace(&mut counted, position)..position]);
            line
        };
        self.origins.iter().map(|origin| advance(origin.positions[0] as usize)).collect()
    }
}

pub fn parse(generation: Generation, text: &str) -> Result<Assembly<'_>, SyntaxError> {
    let cursor = Cursor::new(text);
    if u32::try_from(text.len()).is_err() {
        return Err(*cursor.error_at(0, "the text is longer than 4 GiB"));
    }
    let (program, origins) = Default::default();
    let assembly = Assembly { program, generation, text: cursor.text, origins };
    let mut parser = Parser { cursor, assembly, labels: FxHashMap::default() };
    parser.statements().map_err(|error| *error)?;
    Ok(parser.assembly)
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    assembly: Assembly<'a>,
    /// Each label, with the position where it was first named.
    labels: FxHashMap<&'a str, (Label, usize)>,
}

impl<'a> Parser<'a> {
    fn statements(&mut self) -> Parsed<()> {
        loop {
            self.cursor.skip_blanks();
            match self.cursor.rest() {
                [] => break,
                [b'\n' | b'\r' | b';', ..] => self.cursor.position += 1,
                [b'/', b'/', ..] => self.cursor.skip_to_end_of_line(),
                [b'/', b'*', ..] => {
                    return self.cursor.expected("this comment to be closed by `*/`");
                }
                _ => self.statement()?,
            }
        }
        let program = &self.assembly.program;
        let missing =
            self.labels.iter().filter(|(_, (l, _))| program.index_of(Target::Label(*l)).is_none());
        match missing.min_by_key(|(_, (_, position))| position) {
            Some((name, &(_, at))) => {
                Err(self.cursor.error_at(at, format!("label `{name}` is not defined")))
            }
            None => Ok(()),
        }
    }

    fn statement(&mut self) -> Parsed<()> {
        let start = self.cursor.position;
        let name = self.cursor.word();
        if name.starts_with(|c: char| !c.is_ascii_digit()) && self.cursor.eat(b':') {
            let program = &mut self.assembly.program;
            let label = label(&mut self.labels, program, name, start);
            if program
                .index_of(Target::Label(label))
                .is_some_and(|at| at != program.instructions.len())
            {
                return Err(self
                    .cursor
                    .error_at(start, format!("label `{name}` is defined twice")));
            }
            program.place(label);
            return Ok(());
        }
        self.cursor.position = start;
        let mut instruction = self.head()?;
        let Self { cursor, assembly: Assembly { program, generation, .. }, labels } = self;
        let mut operands = Operands {
            cursor,
            generation: *generation,
            instruction: &mut instruction,
            positions: [start as u32; 5],
        };
        operands.parse(&mut |name, position| label(labels, program, name, position))?;
        let positions = operands.positions;
        self.assembly.origins.push(Origin { positions, no_compact: false });
        self.tail(&mut instruction)?;
        self.assembly.program.push(instruction);
        Ok(())
    }

    /// Everything before the operands.
    fn head(&mut self) -> Parsed<Instruction> {
        let (options, predicate) = self.predicate()?;
        let mut instruction = self.mnemonic()?.with(options);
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
        self.condition(&mut instruction)?;
        Ok(instruction)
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

    fn mnemonic(&mut self) -> Parsed<Instruction> {
        let (cursor, generation) = (&mut self.cursor, self.assembly.generation);
        cursor.skip_blanks();
        let start = cursor.position;
        let name = cursor.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'.');
        let known = match name.split_once('.') {
            Some((base @ ("send" | "sendc"), function)) if generation == Generation::Gen12 => {
                Opcode::from_name(base).zip(SharedFunction::from_name(function)).map(
                    |(opcode, function)| {
                        let mut send = Instruction::bare(opcode);
                        send.message.function = function;
                        send
                    },
                )
            }
            Some((base, "b")) => Opcode::from_name(base)
                .filter(|opcode| opcode.has_branch_control())
                .map(|opcode| Instruction::bare(opcode).with(Options::BRANCH_CONTROL)),
            _ => Opcode::from_name(name).map(Instruction::bare),
        };
        let message = match known.filter(|known| known.opcode.exists_on(generation)) {
            None if name.is_empty() => "expected an instruction or a label".to_owned(),
            None => format!("Gen{generation} has no operation `{name}`"),
            Some(_) if generation == Generation::Gen12 && matches!(name, "send" | "sendc") => {
                format!("on Gen12 a send names its shared function, as in `{name}.dc1`")
            }
            Some(instruction) => return Ok(instruction),
        };
        Err(cursor.error_at(start, message))
    }

    fn exec_size(&mut self) -> Parsed<(u8, u8)> {
        let cursor = &mut self.cursor;
        cursor.expect(b'(')?;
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
                            self.assembly.origins.last_mut()?.no_compact = true;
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

fn label<'a>(
    labels: &mut FxHashMap<&'a str, (Label, usize)>,
    program: &mut Program,
    name: &'a str,
    position: usize,
) -> Label {
    labels.entry(name).or_insert_with(|| (program.new_label(), position)).0
}
