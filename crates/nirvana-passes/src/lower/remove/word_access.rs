//! One load, store or atomic on a buffer that has become an array of words.

use super::words::{Words, width};
use crate::Error;
use crate::lower::emit::{Term, Terms};
use crate::lower::layout::{Layout, Leaf, Place};
use nirvana_ir::spv::{memory_model, scope, storage_class};
use nirvana_ir::{Flags, MemoryAccess, Modes, Op, Type, Value};
use std::collections::BTreeMap;

pub struct WordAccess<'e> {
    pub inst: Term<'e>,
    pub place: Place,
    pub words: Words,
}

/// Where a scalar starts: in the word that holds byte `byte` of the object, `shift` bits up.
struct Position<'e> {
    byte: u32,
    shift: Term<'e>,
}

impl<'e> WordAccess<'e> {
    pub fn lower(&self, layout: &mut Layout) -> Result<Term<'e>, Error> {
        let refuse = |why| Err(Error::at(Value::NONE, why));
        match self.inst.op() {
            _ if self.place.outer_arrays > 0 => refuse("it takes a whole array of buffers"),
            Op::ArrayLength => self.array_length(layout),
            Op::Load | Op::Store => {
                let leaves = layout.leaves(&self.inst.module(), &self.place, false)?;
                Ok(if self.inst.op() == Op::Load {
                    self.load(&leaves)
                } else {
                    self.store(&leaves)
                })
            }
            op if self.place.ty.bits() != 32
                || (self.place.ty.is_float() && op.info().combines.is_some()) =>
            {
                refuse("a buffer with narrow members can have only 32-bit integer atomics")
            }
            _ => Ok(self.atomic()),
        }
    }

    /// A pointer to the word that holds a byte of the object.
    fn pointer(&self, byte: u32) -> Term<'e> {
        let (inst, place) = (self.inst, &self.place);
        if place.base.is_none() {
            let address = place.offset(inst, byte);
            let ty = inst.builder().types.pointer(storage_class::PhysicalStorageBuffer, Type::U32);
            return inst.emit(Op::IntToPtr, ty, &[address & address.int(!3)], 0);
        }
        let word = match place.dynamic.some().filter(|_| place.dynamic_align >= 4) {
            Some(dynamic) => {
                let constant = inst.word((place.constant as u32).wrapping_add(byte));
                (inst.with(dynamic) >> 2) + constant.sshr(2)
            }
            None => place.offset(inst, byte) >> 2,
        };
        let is_in_fours = inst.module().modes_behind(place.base) == Modes::UNIFORM;
        let pointer = match is_in_fours {
            true => inst.with(place.base).chain(&[inst.word(0), word >> 2, word & 3]),
            false => inst.with(place.base).chain(&[inst.word(0), word]),
        };
        let non_uniform = (inst.arg(0).flags() | inst.flags()) & Flags::NON_UNIFORM;
        inst.builder()[pointer.value].flags |= non_uniform;
        pointer
    }

    /// Where in its word the object starts, if that is the same in every run.
    fn phase(&self, leaves: &[Leaf]) -> Option<u32> {
        if self.place.dynamic_align >= 4 {
            return Some(self.place.constant as u32 % 4);
        }
        let whole_word = leaves.iter().find(|leaf| width(leaf.ty) >= 32);
        let is_promised = MemoryAccess::from_imm(self.inst.imm()).alignment >= 4;
        whole_word.map(|leaf| leaf.offset.wrapping_neg() % 4).or(is_promised.then_some(0))
    }

    /// With a known phase, the scalars of one word get the same byte.
    fn position(&self, phase: Option<u32>, leaf: &Leaf) -> Position<'e> {
        let Some(phase) = phase else {
            let offset = self.place.offset(self.inst, leaf.offset).resize(Type::U32, false);
            return Position { byte: leaf.offset, shift: (offset & 3) << 3 };
        };
        let within = (phase + leaf.offset % 4) % 4;
        Position { byte: leaf.offset.saturating_sub(within), shift: self.inst.word(8 * within) }
    }

    /// The instruction again, on one word.
    fn on_word(&self, ty: Type, replaced: &[Term<'e>]) -> Term<'e> {
        let mut args = self.inst.all_args();
        args[..replaced.len()].copy_from_slice(replaced);
        let (access, old) = (self.inst.again(ty, &args), MemoryAccess::from_imm(self.inst.imm()));
        let data = &mut self.inst.builder()[access.value];
        data.imm =
            MemoryAccess { alignment: if old.alignment > 0 { 4 } else { 0 }, ..old }.to_imm();
        data.flags -= Flags::RELAXED | Flags::WRITEONLY;
        access
    }

    fn load(&self, leaves: &[Leaf]) -> Term<'e> {
        let (phase, mut loaded) = (self.phase(leaves), BTreeMap::new());
        let mut word = |byte| {
            *loaded.entry(byte).or_insert_with(|| self.on_word(Type::U32, &[self.pointer(byte)]))
        };
        let scalar = |leaf: &Leaf| {
            let Position { byte, shift } = self.position(phase, leaf);
            let words: Terms =
                (0..width(leaf.ty).div_ceil(32)).map(|at| word(byte + 4 * at) >> shift).collect();
            self.words.scalar(&words, leaf.ty)
        };
        let scalars: Terms = leaves.iter().map(scalar).collect();
        Leaf::assemble(self.place.ty, &mut &scalars[..])
    }

    fn store(&self, leaves: &[Leaf]) -> Term<'e> {
        let (phase, zero) = (self.phase(leaves), self.inst.word(0));
        let mut writes = BTreeMap::new();
        for (leaf, value) in leaves.iter().zip(Leaf::values(leaves, self.inst.arg(1))) {
            let Position { byte, shift } = self.position(phase, leaf);
            let own = zero.word(u32::MAX >> (32 - width(leaf.ty).min(32))) << shift;
            for (at, word) in (0..).zip(self.words.of_scalar(value)) {
                let (mask, bits) = writes.entry(byte + 4 * at).or_insert((zero, zero));
                (*mask, *bits) = (*mask | own, *bits | (word << shift));
            }
        }
        let write = |(byte, (mask, bits))| self.write(self.pointer(byte), mask, bits);
        writes.into_iter().map(write).fold(zero, |_, last| last)
    }

    /// Other invocations may be writing the rest of the word, so a part is cleared and set by
    /// atomics, which leave their bytes alone.
    fn write(&self, pointer: Term<'e>, mask: Term<'e>, bits: Term<'e>) -> Term<'e> {
        if mask.known().is_some_and(|mask| mask.bits() == u32::MAX.into()) {
            return self.on_word(Type::VOID, &[pointer, bits]);
        }
        let scope = match pointer.module() {
            module if module.modes_behind(pointer.value) == Modes::SHARED => scope::Workgroup,
            module if module.header.memory_model == memory_model::Vulkan => scope::QueueFamily,
            _ => scope::Device,
        };
        let [scope, relaxed] = [scope, 0].map(|word| pointer.word(word));
        pointer.emit(Op::AtomicAnd, Type::U32, &[pointer, scope, relaxed, !mask], 0);
        pointer.emit(Op::AtomicOr, Type::U32, &[pointer, scope, relaxed, bits], 0)
    }

    fn atomic(&self) -> Term<'e> {
        let (inst, mut args) = (self.inst, self.inst.all_args());
        args[0] = self.pointer(0);
        let is_value = |at: &usize| inst.op().info().operands()[*at] == nirvana_ir::Class::Any;
        (1..args.len()).filter(is_value).for_each(|at| args[at] = args[at].cast(Type::U32));
        inst.again(if inst.ty() == Type::VOID { Type::VOID } else { Type::U32 }, &args)
            .cast(inst.ty())
    }

    fn array_length(&self, layout: &mut Layout) -> Result<Term<'e>, Error> {
        let (inst, block, member) = (self.inst, self.place.ty, self.inst.imm() as u32);
        let start = layout.member_offset(&inst.module(), block, member)?;
        let array = inst.module().types.members(block)[member as usize];
        let stride = layout.stride(&inst.module(), array, Default::default())?;
        let words = inst.emit(Op::ArrayLength, Type::U32, &[inst.with(self.place.base)], 0);
        Ok((((words << 2).umax(start) - start) / stride.max(1)).resize(inst.ty(), false))
    }
}
