//! Names and decorations, which wait for the definition of their id.

use super::ids::Kind;
use super::operands::{self, only_text};
use super::{Forward, Reader, Result, exactly, leading, wrong_count};
use nirvana_ir::spv::{self, decoration, op};
use nirvana_ir::{Flags, Note, NoteKind, Notes, Op, Value};

/// The decorations without operands that are flags on an instruction.
pub(crate) const FLAG_DECORATIONS: [(Flags, u32); 5] = [
    (Flags::RELAXED, decoration::RelaxedPrecision),
    (Flags::EXACT, decoration::NoContraction),
    (Flags::NON_UNIFORM, decoration::NonUniform),
    (Flags::NO_SIGNED_WRAP, decoration::NoSignedWrap),
    (Flags::NO_UNSIGNED_WRAP, decoration::NoUnsignedWrap),
];

/// A group is copied to each of its targets, so this keeps that linear.
const MAX_GROUP_SIZE: usize = 256;

/// All that is said of one id.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Annotation {
    /// With `DECORATED` if the notes are more than names.
    pub flags: Flags,
    pub notes: Notes,
    pub stride: u32,
    /// One more than the last member that the notes speak of.
    pub members: u32,
    id: u32,
    /// Where the id was first named.
    offset: u32,
}

impl Reader<'_> {
    /// Reads an instruction if it is a name or a decoration, and says whether it was.
    #[inline]
    pub(super) fn annotation(&mut self, opcode: u32, words: &[u32]) -> Result<bool> {
        match opcode {
            op::Name => {
                let ([id], name) = leading(words)?;
                self.note(id, None, NoteKind::Name, only_text(name)?)?;
            }
            op::MemberName => {
                let ([id, member], name) = leading(words)?;
                self.note(id, Some(member), NoteKind::Name, only_text(name)?)?;
            }
            op::Decorate => {
                let ([id], decoration) = leading(words)?;
                self.decorate(id, decoration)?;
            }
            op::MemberDecorate => {
                let ([id, member], decoration) = leading(words)?;
                let (kind, operands) = checked(decoration)?;
                self.note(id, Some(member), NoteKind::Decoration(kind), operands)?;
            }
            op::DecorateString | op::DecorateId => {
                let ([id], decoration) = leading(words)?;
                self.decorate_with_more(id, None, decoration, opcode == op::DecorateId)?;
            }
            op::MemberDecorateString | op::MemberDecorateIdEXT => {
                let ([id, member], decoration) = leading(words)?;
                let has_ids = opcode == op::MemberDecorateIdEXT;
                self.decorate_with_more(id, Some(member), decoration, has_ids)?;
            }
            op::DecorationGroup => {
                let [id] = exactly(words)?;
                self.ids.define(id, Kind::Group, 0)?;
            }
            op::GroupDecorate | op::GroupMemberDecorate => {
                self.apply_group(words, opcode == op::GroupMemberDecorate)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The index of an id's annotation, which is made if there is none.
    #[inline]
    fn annotate(&mut self, id: u32) -> Result<usize> {
        let index = self.ids.annotation(id)?;
        if *index == 0 {
            *index = self.annotations.len() as u32;
            let offset = self.offset as u32;
            self.annotations.push(Annotation { id, offset, ..Annotation::default() });
        }
        Ok(*index as usize)
    }

    #[inline]
    pub(super) fn annotation_of(&mut self, id: u32) -> Result<Annotation> {
        Ok(self.annotations[*self.ids.annotation(id)? as usize])
    }

    #[inline(always)]
    fn note(&mut self, id: u32, member: Option<u32>, kind: NoteKind, words: &[u32]) -> Result {
        let words = self.module.word_list(words);
        if matches!(kind, NoteKind::DecorationId(_)) {
            self.defer(Forward::Decoration(words));
        }
        self.shared_note(id, member, kind, words)
    }

    #[inline(always)]
    fn shared_note(
        &mut self,
        id: u32,
        member: Option<u32>,
        kind: NoteKind,
        words: nirvana_ir::List<u32>,
    ) -> Result {
        let index = self.annotate(id)?;
        let target = &mut self.annotations[index];
        target.notes =
            self.module.add_note(target.notes, kind, member.unwrap_or(Note::WHOLE), words);
        target.members = target.members.max(member.map_or(0, |member| member.saturating_add(1)));
        if kind != NoteKind::Name {
            target.flags |= Flags::DECORATED;
        }
        Ok(())
    }

    #[inline]
    fn decorate(&mut self, id: u32, words: &[u32]) -> Result {
        let (kind, operands) = checked(words)?;
        let index = self.annotate(id)?;
        let target = &mut self.annotations[index];
        if let Some(&(flag, _)) = FLAG_DECORATIONS.iter().find(|known| known.1 == kind) {
            target.flags |= flag;
            return Ok(());
        }
        match (kind, operands) {
            (decoration::ArrayStride, &[stride]) => target.stride = stride,
            (decoration::FPFastMathMode, &[mode]) => {
                target.flags |= Flags::from_fast_math_mode(mode);
            }
            _ => self.note(id, None, NoteKind::Decoration(kind), operands)?,
        }
        Ok(())
    }

    /// A decoration whose operands are ids, or else strings.
    fn decorate_with_more(
        &mut self,
        id: u32,
        member: Option<u32>,
        words: &[u32],
        has_ids: bool,
    ) -> Result {
        operands::check(spv::Kind::Decoration, words)?;
        let kind = if has_ids { NoteKind::DecorationId } else { NoteKind::DecorationString };
        self.note(id, member, kind(words[0]), &words[1..])
    }

    fn apply_group(&mut self, words: &[u32], to_members: bool) -> Result {
        let ([group], targets) = leading(words)?;
        self.ids.get(group, Kind::Group)?;
        let mut group = self.annotation_of(group)?;
        if to_members {
            if targets.len() % 2 != 0 {
                return Err(wrong_count());
            }
            group = Annotation { notes: self.as_notes(group), ..Annotation::default() };
        }
        let mut notes: Vec<Note> =
            self.module.notes(group.notes).take(MAX_GROUP_SIZE + 1).copied().collect();
        if notes.len() > MAX_GROUP_SIZE {
            return Err(unsupported!("a group of more than {MAX_GROUP_SIZE} decorations"));
        }
        notes.retain(|note| note.kind != NoteKind::Name);
        for target in targets.chunks(1 + usize::from(to_members)) {
            for note in notes.iter().rev() {
                self.shared_note(target[0], target.get(1).copied(), note.kind, note.words)?;
            }
            let index = self.annotate(target[0])?;
            let target = &mut self.annotations[index];
            target.flags |= group.flags;
            target.stride = target.stride.max(group.stride);
        }
        Ok(())
    }

    /// An annotation as notes alone, for something that has no flags.
    #[inline]
    pub(super) fn as_notes(&mut self, annotation: Annotation) -> Notes {
        let Annotation { flags, mut notes, .. } = annotation;
        if !(flags - Flags::DECORATED).is_empty() {
            for &(_, kind) in FLAG_DECORATIONS.iter().filter(|known| flags.contains(known.0)) {
                notes = self.module.add_decoration(notes, Note::WHOLE, kind, &[]);
            }
        }
        notes
    }

    /// Makes `value` the result with this id, and gives it what was said of the id.
    #[inline(always)]
    pub(super) fn define(&mut self, id: u32, value: Value) -> Result {
        let index = self.ids.define(id, Kind::Value, value.0)?;
        if index != 0 {
            let (annotation, inst) = (&self.annotations[index as usize], &mut self.module[value]);
            if annotation.notes.is_some() || inst.block().is_none() {
                return self.attach(index, value);
            }
            inst.flags |= annotation.flags;
        }
        Ok(())
    }

    #[inline(never)]
    fn attach(&mut self, index: u32, value: Value) -> Result {
        let annotation = self.annotations[index as usize];
        annotation.check_members(0)?;
        let inst = &mut self.module[value];
        let mut notes = annotation.notes;
        if inst.block().is_some() {
            inst.flags |= annotation.flags;
        } else {
            if inst.op != Op::SpecConst {
                inst.flags |= annotation.flags & Flags::DECORATED;
            }
            notes = self.as_notes(annotation);
        }
        if notes.is_some() {
            self.module.set_notes(value, notes);
        }
        Ok(())
    }

    pub(super) fn check_annotated_ids(&mut self) -> Result {
        let is_undefined = |known: &&Annotation| self.ids.kind(known.id) == Kind::Undefined;
        let Some(orphan) = self.annotations[1..].iter().find(is_undefined) else { return Ok(()) };
        self.offset = orphan.offset as usize;
        Err(self.ids.misuse(orphan.id, Kind::Value))
    }
}

impl Annotation {
    #[inline]
    pub fn check_members(&self, members: usize) -> Result {
        if self.members as usize > members {
            let (id, member) = (self.id, self.members - 1);
            return Err(invalid!("%{id} has no member {member} to name or decorate"));
        }
        Ok(())
    }
}

/// A decoration and its operands. The common ones need no look at the grammar.
#[inline]
fn checked(words: &[u32]) -> Result<(u32, &[u32])> {
    use decoration::*;
    match *words {
        [RelaxedPrecision | NoContraction | Block | ColMajor | RowMajor | NonWritable] => {}
        [Offset | Location | Binding | DescriptorSet | ArrayStride | MatrixStride, _] => {}
        [Flat | NonReadable | BufferBlock | NonUniform | Restrict] | [SpecId, _] => {}
        [BuiltIn, built_in] => _ = operands::enumerant(spv::Kind::BuiltIn, built_in)?,
        _ => check_uncommon(words)?,
    }
    Ok((words[0], &words[1..]))
}

fn check_uncommon(words: &[u32]) -> Result {
    let grammar = [spv::Operand(spv::Kind::Decoration, spv::Quantity::One)];
    if operands::split(&grammar, words)?.iter().any(|part| matches!(part, operands::Part::Id(_))) {
        return Err(unsupported!("decoration {} with ids outside OpDecorateId", words[0]));
    }
    Ok(())
}
