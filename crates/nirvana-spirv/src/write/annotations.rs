//! Names and decorations, from notes and flags.

use super::{Words, Writer};
use crate::read::annotations::FLAG_DECORATIONS;
use nirvana_ir::spv::{capability, decoration, op};
use nirvana_ir::{Flags, Handle, Inst, Note, NoteKind, Notes, Op, Type, Value};

const WRAPS: Flags = Flags::NO_SIGNED_WRAP.union(Flags::NO_UNSIGNED_WRAP);
const DECORATIONS: Flags = WRAPS
    .union(Flags::RELAXED)
    .union(Flags::EXACT)
    .union(Flags::NON_UNIFORM)
    .union(Flags::FAST_MATH);

impl<'m> Writer<'m> {
    /// Gives a value its id, and writes its names and decorations.
    #[inline(always)]
    pub(super) fn define(&mut self, value: Value, inst: &Inst) -> u32 {
        let id = self.fresh();
        self.value_ids[value.index()] = id;
        self.annotate(id, value, inst);
        id
    }

    #[inline(always)]
    pub(super) fn annotate(&mut self, id: u32, value: Value, inst: &Inst) {
        let (flags, notes) = (inst.flags & DECORATIONS, self.module.notes_of(value));
        if !flags.is_empty() {
            let is_shader = !self.module.header.is_kernel();
            if flags == Flags::RELAXED && notes.is_none() && inst.ty != Type::VOID && is_shader {
                return self.decorations.add(op::Decorate, [id, decoration::RelaxedPrecision]);
            }
            self.flags(id, value, inst);
        }
        self.notes(id, notes);
    }

    /// Writes the flags that SPIR-V allows on this instruction.
    #[inline(never)]
    fn flags(&mut self, id: u32, value: Value, inst: &Inst) {
        let (module, mut flags) = (self.module, inst.flags & (DECORATIONS | Flags::FAST_MATH_MODE));
        if inst.ty == Type::VOID {
            return;
        }
        if flags.intersects(Flags::EXACT | Flags::RELAXED)
            && module.header.is_kernel()
            && !module.header.has(capability::Shader)
        {
            flags -= Flags::EXACT | Flags::RELAXED;
        }
        if flags.intersects(WRAPS) && !can_wrap(inst.op) {
            flags -= WRAPS;
        }
        if flags.contains(Flags::EXACT | Flags::FAST_MATH) {
            // One instruction cannot have both decorations.
            flags -= Flags::EXACT | Flags::FAST | Flags::ALLOW_CONTRACT;
            flags -= Flags::ALLOW_REASSOCIATE | Flags::ALLOW_TRANSFORM;
        }
        if let Some(mode) = flags.fast_math_mode() {
            self.decorations.add(op::Decorate, [id, decoration::FPFastMathMode, mode]);
        }
        let notes = module.notes_of(value);
        for (flag, kind) in FLAG_DECORATIONS {
            if flags.contains(flag) && (notes.is_none() || module.decoration(notes, kind).is_none())
            {
                self.decorations.add(op::Decorate, [id, kind]);
            }
        }
    }

    #[inline(always)]
    pub(super) fn notes(&mut self, id: u32, notes: Notes) {
        if notes.is_some() {
            self.each_note(id, notes);
        }
    }

    fn each_note(&mut self, id: u32, notes: Notes) {
        self.module.notes(notes).for_each(|note| self.notes.push(note));
        while let Some(note) = self.notes.pop() {
            if matches!(note.kind, NoteKind::DecorationId(_)) {
                self.late_notes.push((id, note));
            } else {
                self.note(id, note, &self.module[note.words]);
            }
        }
    }

    #[inline(always)]
    fn note(&mut self, id: u32, note: &Note, words: &[u32]) {
        let ([whole, member], kind) = match note.kind {
            NoteKind::Name if note.member == Note::WHOLE => {
                return self.names.add_with(op::Name, [id], words);
            }
            NoteKind::Name => return self.names.add_with(op::MemberName, [id, note.member], words),
            NoteKind::Decoration(kind) => ([op::Decorate, op::MemberDecorate], kind),
            NoteKind::DecorationString(kind) => {
                ([op::DecorateString, op::MemberDecorateString], kind)
            }
            NoteKind::DecorationId(kind) => ([op::DecorateId, op::MemberDecorateIdEXT], kind),
        };
        if note.member == Note::WHOLE {
            self.decorations.add_with(whole, [id, kind], words);
        } else {
            self.decorations.add_with(member, [id, note.member, kind], words);
        }
    }

    /// Writes the decorations that name values, which may declare more.
    pub(super) fn late_notes(&mut self) {
        while let Some((id, note)) = self.late_notes.pop() {
            let values = &self.module[note.words];
            let ids: Words = values.iter().map(|&value| self.id(Value(value))).collect();
            self.note(id, note, &ids);
        }
    }
}

fn can_wrap(op: Op) -> bool {
    matches!(op, Op::IAdd | Op::ISub | Op::IMul | Op::Shl | Op::INeg | Op::IAbs | Op::Generic)
}
