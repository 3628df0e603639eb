//! The lists in square brackets: flags, immediates, names, decorations and locations.

use super::Printer;
use crate::spv::{Category, Kind};
use crate::text::infer::inherited_access;
use crate::text::literal::{implied_name, print_enumerant, quote};
use crate::{
    Flags, Func, Immediate, Location, MemoryAccess, Modes, Module, Note, NoteKind, Notes, Op,
    Props, Type, Value,
};

fn bracketed(attributes: Vec<String>) -> String {
    if attributes.is_empty() { String::new() } else { format!(" [{}]", attributes.join(", ")) }
}

/// An enumerant with its parameters, which are numbers where the grammar has nothing better.
fn with_parameters(kind: Kind, number: u32, mut words: &[u32]) -> String {
    let mut text = print_enumerant(kind, number);
    let entry = kind.enumerants().get(number).filter(|_| kind.category() == Category::ValueEnum);
    for operand in entry.map_or(&[][..], |entry| entry.operands()) {
        let Some(&word) = words.first() else { break };
        let (item, taken) = match operand.0.category() {
            Category::BitEnum | Category::ValueEnum => (print_enumerant(operand.0, word), 1),
            _ if operand.0 == Kind::LiteralString => {
                let bytes: Vec<u8> = Module::string_bytes(words).collect();
                let packed: Vec<u32> = Module::string_to_words(&bytes).collect();
                if !words.starts_with(&packed) {
                    break;
                }
                (quote(&bytes), packed.len())
            }
            _ => (word.to_string(), 1),
        };
        text += &format!(" {item}");
        words = &words[taken..];
    }
    words.iter().fold(text, |text, word| text + &format!(" {word}"))
}

impl Printer<'_> {
    fn with_values(&self, kind: Kind, number: u32, values: &[Value]) -> String {
        format!("{} {}", print_enumerant(kind, number), self.operands(values, " "))
            .trim_end()
            .into()
    }

    fn note(&self, note: &Note) -> String {
        let words = &self.module[note.words];
        match note.kind {
            NoteKind::Name => {
                format!("name {}", quote(&Module::string_bytes(words).collect::<Vec<_>>()))
            }
            NoteKind::Decoration(number) => with_parameters(Kind::Decoration, number, words),
            NoteKind::DecorationString(number) => {
                format!("string {}", with_parameters(Kind::Decoration, number, words))
            }
            NoteKind::DecorationId(number) => {
                let values: Vec<Value> = words.iter().map(|&word| Value(word)).collect();
                format!("id {}", self.with_values(Kind::Decoration, number, &values))
            }
        }
    }

    /// The notes on the whole and on each of `members` parts, oldest first, less a name that
    /// `label` implies.
    fn sort_notes(
        &self,
        notes: Notes,
        members: usize,
        label: &str,
    ) -> (Vec<String>, Vec<Vec<String>>) {
        let notes: Vec<&Note> = self.module.notes(notes).collect();
        let is_name = |note: &Note| note.kind == NoteKind::Name && note.member == Note::WHOLE;
        let has_one_name = notes.iter().filter(|note| is_name(note)).count() == 1;
        let implied = (has_one_name && !label.is_empty()).then(|| implied_name(label)).flatten();
        let (mut whole, mut by_member) = (Vec::new(), vec![Vec::new(); members]);
        for note in notes.into_iter().rev() {
            let bytes = || Module::string_bytes(&self.module[note.words]);
            if is_name(note) && implied.is_some_and(|name| bytes().eq(name.bytes())) {
                continue;
            }
            match by_member.get_mut(note.member as usize) {
                Some(list) => list.push(self.note(note)),
                None if note.member == Note::WHOLE => whole.push(self.note(note)),
                None => whole.push(format!("member {} {}", note.member, self.note(note))),
            }
        }
        (whole, by_member)
    }

    pub(super) fn struct_attributes(
        &self,
        notes: Notes,
        members: usize,
        name: &str,
    ) -> (String, Vec<String>) {
        let (whole, by_member) = self.sort_notes(notes, members, name);
        (bracketed(whole), by_member.into_iter().map(bracketed).collect())
    }

    pub(super) fn type_attributes(&self, notes: Notes) -> String {
        bracketed(self.sort_notes(notes, 0, "").0)
    }

    pub(super) fn function_attributes(&self, func: Func) -> String {
        let function = &self.module[func];
        let mut list = self.sort_notes(function.notes, 0, &self.func_name(func)).0;
        if function.control != 0 {
            list.push(format!(
                "control {}",
                print_enumerant(Kind::FunctionControl, function.control)
            ));
        }
        list.extend(function.modes.iter().map(|mode| {
            if mode.values.is_empty() {
                format!("mode {}", with_parameters(Kind::ExecutionMode, mode.mode, &mode.literals))
            } else {
                format!(
                    "mode_id {}",
                    self.with_values(Kind::ExecutionMode, mode.mode, &mode.values)
                )
            }
        }));
        list.extend(
            function.debug.some().map(|debug| format!("debug {}", self.operand(debug, None))),
        );
        bracketed(list)
    }

    /// Whether the parser would give access flags to a value that is written with none.
    fn may_inherit(&self, value: Value) -> bool {
        let module = self.module;
        if module.op(value) != Op::Variable {
            let first = module.args(value).first().map(|&arg| module.resolve(arg));
            return !inherited_access(module, module.op(value), first.as_slice()).is_empty();
        }
        let pointee = module.types.pointee(module.ty(value)).unwrap_or(Type::VOID);
        let declared =
            module.declared_access(module.notes_of(value)) | module.types.access(pointee);
        !declared.is_empty() || Modes::CONSTANT.contains(module.mode(value))
    }

    fn immediate(&self, value: Value, list: &mut Vec<String>) {
        let (op, imm) = (self.module.op(value), self.module[value].imm);
        let named = |word, kind| format!("{word} {}", print_enumerant(kind, imm as u32));
        match op.info().immediate {
            Immediate::GroupOperation => list.push(named("group", Kind::GroupOperation)),
            Immediate::ImageOperands if imm != 0 => list.push(named("image", Kind::ImageOperands)),
            Immediate::MemoryAccess => {
                let MemoryAccess { mask, alignment } = MemoryAccess::from_imm(imm);
                list.extend((mask != 0).then(|| named("memory", Kind::MemoryAccess)));
                list.extend((alignment != 0).then(|| format!("align {alignment}")));
            }
            _ => {}
        }
    }

    fn location(&self, at: &Location) -> String {
        let mut text = format!("at {}:{}", at.line, at.column);
        if (at.end_line, at.end_column) != (0, 0) {
            text += &format!(" to {}:{}", at.end_line, at.end_column);
        }
        for (word, value) in [("in", at.file), ("scope", at.scope), ("inlined_at", at.inlined_at)] {
            if value.is_some() {
                text += &format!(" {word} {}", self.operand(value, None));
            }
        }
        text
    }

    pub(super) fn attributes(&self, value: Value, name: &str) -> String {
        let (module, inst) = (self.module, &self.module[value]);
        let mut list = Vec::new();
        self.immediate(value, &mut list);
        let flags = inst.flags - Flags::MARKED;
        list.extend(flags.iter_names().map(|(name, _)| name.to_ascii_lowercase()));
        if !flags.intersects(Flags::INHERITED) && self.may_inherit(value) {
            list.push("plain".into());
        }
        if inst.op.is(Props::TERMINATOR)
            && let Some(block) = inst.block().some()
            && let [mask, parameters @ ..] = &module[module[block].control]
        {
            let is_loop = module[block].merge().is_loop();
            let kind = if is_loop { Kind::LoopControl } else { Kind::SelectionControl };
            list.push(format!("control {}", with_parameters(kind, *mask, parameters)));
        }
        let label = if inst.op.is(Props::CONSTANT) { "" } else { name };
        list.extend(self.sort_notes(module.notes_of(value), 0, label).0);
        list.extend(
            module.debug.location(inst.loc).filter(|_| !self.brief).map(|at| self.location(at)),
        );
        bracketed(list)
    }
}
