//! Names and decorations, in lists that are never changed and so can be shared.

use super::Module;
use crate::handle::handles;
use crate::{Flags, Handle, List, Type, TypeKind, Value};
use nirvana_grammar::decoration;

handles! {
    /// A list of names and decorations, the latest first.
    Notes "n";
}

/// What a note is. The numbers are those of [`spv::decoration`](crate::spv::decoration).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum NoteKind {
    Name,
    Decoration(u32),
    /// A decoration whose words are a string, as `OpDecorateString` gives it.
    DecorationString(u32),
    /// A decoration whose words are the indices of pinned values or constants.
    DecorationId(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Note {
    pub kind: NoteKind,
    /// The member of a struct that it is about, or [`Note::WHOLE`].
    pub member: u32,
    pub words: List<u32>,
    rest: Notes,
}

impl Note {
    pub const WHOLE: u32 = u32::MAX;

    /// The access flag that a decoration stands for.
    fn access(&self) -> Flags {
        match self.kind {
            NoteKind::Decoration(decoration::Volatile) => Flags::VOLATILE,
            NoteKind::Decoration(decoration::Coherent) => Flags::COHERENT,
            NoteKind::Decoration(decoration::Restrict) => Flags::RESTRICT,
            NoteKind::Decoration(decoration::NonWritable) => Flags::READONLY,
            NoteKind::Decoration(decoration::NonReadable) => Flags::WRITEONLY,
            _ => Flags::empty(),
        }
    }
}

impl Module {
    /// The list `rest` with one more note in front.
    #[inline]
    pub fn add_note(
        &mut self,
        rest: Notes,
        kind: NoteKind,
        member: u32,
        words: List<u32>,
    ) -> Notes {
        self.notes.push(Note { kind, member, words, rest });
        Notes::from_index(self.notes.len() - 1)
    }

    pub fn add_decoration(&mut self, rest: Notes, member: u32, kind: u32, words: &[u32]) -> Notes {
        let words = self.word_list(words);
        self.add_note(rest, NoteKind::Decoration(kind), member, words)
    }

    pub fn add_name(&mut self, rest: Notes, member: u32, name: &str) -> Notes {
        let words = self.pack_string(name.as_bytes());
        self.add_note(rest, NoteKind::Name, member, words)
    }

    #[inline]
    pub fn notes(&self, notes: Notes) -> impl Iterator<Item = &Note> + Clone {
        std::iter::successors(self.notes.get(notes.index()), |note| {
            self.notes.get(note.rest.index())
        })
    }

    /// A new list with what `map` makes of each note, in the same order.
    pub fn filter_notes(&mut self, notes: Notes, map: impl FnMut(Note) -> Option<Note>) -> Notes {
        let kept: Vec<Note> = self.notes(notes).copied().filter_map(map).collect();
        let add = |rest, note: &Note| self.add_note(rest, note.kind, note.member, note.words);
        kept.iter().rfold(Notes::NONE, add)
    }

    #[inline]
    pub fn notes_of(&self, value: Value) -> Notes {
        self.value_notes[value]
    }

    #[inline]
    pub fn set_notes(&mut self, value: Value, notes: Notes) {
        self.value_notes[value] = notes;
    }

    pub fn decorate(&mut self, value: Value, kind: u32, words: &[u32]) {
        let notes = self.add_decoration(self.notes_of(value), Note::WHOLE, kind, words);
        self.set_notes(value, notes);
    }

    fn find_note(&self, notes: Notes, member: u32, kind: NoteKind) -> Option<&[u32]> {
        let note = self.notes(notes).find(|note| note.kind == kind && note.member == member)?;
        Some(&self[note.words])
    }

    /// The operands of a decoration on the whole of something, if it has that decoration.
    pub fn decoration(&self, notes: Notes, kind: u32) -> Option<&[u32]> {
        self.member_decoration(notes, Note::WHOLE, kind)
    }

    /// This searches the whole list; to ask about every member, walk [`notes`](Self::notes) once.
    pub fn member_decoration(&self, notes: Notes, member: u32, kind: u32) -> Option<&[u32]> {
        self.find_note(notes, member, NoteKind::Decoration(kind))
    }

    /// The one operand of a decoration on a value.
    pub fn decoration_word(&self, value: Value, kind: u32) -> Option<u32> {
        self.decoration(self.notes_of(value), kind)?.first().copied()
    }

    pub fn name(&self, notes: Notes, member: u32) -> Option<String> {
        self.find_note(notes, member, NoteKind::Name).map(Self::unpack_string)
    }

    /// Packs bytes as a SPIR-V string: four to a word, lowest first, and then a zero.
    pub fn pack_string(&mut self, bytes: &[u8]) -> List<u32> {
        let start = self.words.len();
        self.words.extend(Self::string_to_words(bytes));
        List::new(start, self.words.len() - start)
    }

    pub fn string_to_words(bytes: &[u8]) -> impl Iterator<Item = u32> {
        let pack = |chunk: &[u8]| chunk.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte));
        bytes.chunks(4).map(pack).chain(bytes.len().is_multiple_of(4).then_some(0))
    }

    /// The bytes of a SPIR-V string, up to its zero.
    pub fn string_bytes(words: &[u32]) -> impl Iterator<Item = u8> {
        words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0)
    }

    pub fn unpack_string(words: &[u32]) -> String {
        String::from_utf8_lossy(&Self::string_bytes(words).collect::<Vec<_>>()).into_owned()
    }

    /// The access flags that the decorations of a variable or parameter stand for.
    pub fn declared_access(&self, notes: Notes) -> Flags {
        self.notes(notes).fold(Flags::empty(), |all, note| all | note.access())
    }

    /// A new struct. It is volatile or coherent if any part is, and has the other access flags if
    /// all its members do.
    pub fn add_struct(&mut self, members: &[Type], notes: Notes) -> Type {
        let contagious = Flags::VOLATILE | Flags::COHERENT;
        let nested = members.iter().map(|&member| self.types.access(member) & contagious);
        let mut access = nested.fold(Flags::empty(), Flags::union);
        let mut by_member = Vec::new();
        for note in self.notes(notes).filter(|note| !note.access().is_empty()) {
            access |= note.access() & contagious;
            by_member.resize(members.len(), Flags::empty());
            if let Some(flags) = by_member.get_mut(note.member as usize) {
                *flags |= note.access();
            }
        }
        access |= by_member.into_iter().reduce(Flags::intersection).unwrap_or_default();
        let members = self.types.list(members);
        let ty = self.types.add(TypeKind::Struct { members }, notes);
        self.types.set_access(ty, access);
        ty
    }
}
