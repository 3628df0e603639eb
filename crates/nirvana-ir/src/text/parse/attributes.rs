//! The lists in square brackets: flags, immediates, names, decorations and locations.

use super::debug::Wanted;
use super::{Parsed, Parser};
use crate::spv::{Category, Kind};
use crate::text::literal::implied_name;
use crate::{
    Block, ExecutionMode, Flags, Func, Immediate, Location, MemoryAccess, Module, Note, NoteKind,
    Notes, Op, Value,
};

/// What the list after an instruction or a parameter says.
#[derive(Default)]
pub struct Attributes {
    pub imm: u64,
    pub flags: Flags,
    /// Whether it has no access flags, whatever its pointer or its decorations say.
    pub is_plain: bool,
    pub notes: Notes,
    pub location: Option<Location>,
}

impl Parser<'_> {
    fn bracketed(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        if self.eat("[") { self.until("]", |parser, _| item(parser)).map(drop) } else { Ok(()) }
    }

    fn at_item_end(&self) -> bool {
        matches!(self.peek(), "," | "]" | "")
    }

    fn with_parameters(&mut self, kind: Kind) -> Parsed<(u32, Vec<u32>)> {
        let number = self.enumerant(kind)?;
        let entry =
            kind.enumerants().get(number).filter(|_| kind.category() == Category::ValueEnum);
        let mut kinds =
            entry.map_or(&[][..], |entry| entry.operands()).iter().map(|operand| operand.0);
        let mut words = Vec::new();
        while !self.at_item_end() {
            match kinds.next().map(|kind| (kind, kind.category())) {
                _ if self.peek().starts_with('"') => {
                    words.extend(Module::string_to_words(&self.string()?))
                }
                Some((kind, Category::BitEnum | Category::ValueEnum)) => {
                    words.push(self.enumerant(kind)?)
                }
                _ => words.push(self.number()?),
            }
        }
        Ok((number, words))
    }

    fn with_values(&mut self, kind: Kind) -> Parsed<(u32, Vec<Value>)> {
        let (number, mut values) = (self.enumerant(kind)?, Vec::new());
        while !self.at_item_end() {
            values.push(self.operand(None)?);
        }
        Ok((number, values))
    }

    fn note(&mut self, rest: Notes, member: u32) -> Parsed<Notes> {
        let member = if self.eat("member") { self.number()? } else { member };
        let (kind, words) = if self.eat("name") {
            (NoteKind::Name, Module::string_to_words(&self.string()?).collect())
        } else if self.eat("id") {
            let (number, values) = self.with_values(Kind::Decoration)?;
            (NoteKind::DecorationId(number), values.iter().map(|value| value.0).collect())
        } else if self.eat("string") {
            let (number, words) = self.with_parameters(Kind::Decoration)?;
            (NoteKind::DecorationString(number), words)
        } else if self.peek().starts_with(|first: char| first.is_ascii_lowercase()) {
            return self
                .fail_at(self.at, format!("{} is not an attribute here", self.shown(self.at)));
        } else {
            let (number, words) = self.with_parameters(Kind::Decoration)?;
            (NoteKind::Decoration(number), words)
        };
        let words = self.module.word_list(&words);
        Ok(self.module.add_note(rest, kind, member, words))
    }

    /// A list of nothing but names and decorations.
    pub(super) fn notes(&mut self, mut notes: Notes, member: u32) -> Parsed<Notes> {
        self.bracketed(|parser| parser.note(notes, member).map(|longer| notes = longer))?;
        Ok(notes)
    }

    pub(super) fn with_implied_name(&mut self, notes: Notes, label: &str) -> Notes {
        match implied_name(label) {
            Some(name) if self.module.name(notes, Note::WHOLE).is_none() => {
                self.module.add_name(notes, Note::WHOLE, name)
            }
            _ => notes,
        }
    }

    pub(super) fn function_attributes(&mut self, func: Func) -> Parsed<()> {
        self.bracketed(|parser| {
            if parser.eat("control") {
                parser.module[func].control = parser.enumerant(Kind::FunctionControl)?;
            } else if parser.eat("mode") {
                let (mode, words) = parser.with_parameters(Kind::ExecutionMode)?;
                let mode = ExecutionMode { mode, literals: words.into(), values: Vec::new() };
                parser.module[func].modes.push(mode);
            } else if parser.eat("mode_id") {
                let (mode, values) = parser.with_values(Kind::ExecutionMode)?;
                let mode = ExecutionMode { mode, literals: Default::default(), values };
                parser.module[func].modes.push(mode);
            } else if parser.eat("debug") {
                parser.module[func].debug = parser.debug_operand(Wanted::Declaration)?;
            } else {
                parser.module[func].notes = parser.note(parser.module[func].notes, Note::WHOLE)?;
            }
            Ok(())
        })
    }

    fn line_and_column(&mut self) -> Parsed<(u32, u32)> {
        Ok((self.number()?, if self.eat(":") { self.number()? } else { 0 }))
    }

    fn location(&mut self) -> Parsed<Location> {
        let mut at = Location::default();
        (at.line, at.column) = self.line_and_column()?;
        if self.eat("to") {
            (at.end_line, at.end_column) = self.line_and_column()?;
        }
        for (word, slot) in
            [("in", &mut at.file), ("scope", &mut at.scope), ("inlined_at", &mut at.inlined_at)]
        {
            if self.eat(word) {
                let wanted = if word == "in" { Wanted::File } else { Wanted::Declaration };
                *slot = self.debug_operand(wanted)?;
            }
        }
        Ok(at)
    }

    fn control(&mut self, header: Block) -> Parsed<()> {
        let is_loop = self.module[header].merge().is_loop();
        let kind = if is_loop { Kind::LoopControl } else { Kind::SelectionControl };
        let (mask, parameters) = self.with_parameters(kind)?;
        self.module[header].control = self.module.word_list(&[&[mask], &parameters[..]].concat());
        Ok(())
    }

    /// `header` is the block that the instruction ends, if that heads a construct.
    pub(super) fn attributes(&mut self, op: Op, header: Block) -> Parsed<Attributes> {
        let (mut found, mut access) = (Attributes::default(), MemoryAccess::default());
        self.bracketed(|parser| {
            let word = parser.next();
            let is_lower_case = !word.bytes().any(|byte| byte.is_ascii_uppercase());
            let flag = Flags::from_name(&word.to_ascii_uppercase()).filter(|_| is_lower_case);
            match (word, op.info().immediate) {
                ("group", Immediate::GroupOperation) => {
                    found.imm = parser.enumerant::<u32>(Kind::GroupOperation)?.into();
                }
                ("image", Immediate::ImageOperands) => {
                    found.imm = parser.enumerant::<u32>(Kind::ImageOperands)?.into();
                }
                ("memory", Immediate::MemoryAccess) => {
                    access.mask = parser.enumerant(Kind::MemoryAccess)?
                }
                ("align", Immediate::MemoryAccess) => access.alignment = parser.number()?,
                ("control", _) if header.is_some() => parser.control(header)?,
                ("plain", _) => found.is_plain = true,
                ("at", _) => found.location = Some(parser.location()?),
                _ => match flag.filter(|&flag| flag != Flags::MARKED) {
                    Some(flag) => found.flags |= flag,
                    None => {
                        parser.at -= 1;
                        found.notes = parser.note(found.notes, Note::WHOLE)?;
                    }
                },
            }
            Ok(())
        })?;
        found.imm |= access.to_imm();
        Ok(found)
    }

    /// Gives a value its flags, notes and location.
    pub(super) fn apply(&mut self, value: Value, attributes: &Attributes) {
        self.module[value].flags |= attributes.flags;
        if attributes.notes.is_some() {
            self.module.set_notes(value, attributes.notes);
        }
        if let Some(location) = attributes.location {
            self.module[value].loc = self.module.debug.add_location(location);
        }
    }
}
