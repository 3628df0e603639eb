//! Turns each buffer that holds a removed narrow type, or a vector of 64-bit integers, into an
//! array of words. Its bytes stay where they were, so the host sees no change.

use super::refusal;
use super::types::{changes_layout, types_holding};
use super::word_access::WordAccess;
use super::words::Words;
use crate::Error;
use crate::lower::emit::{Term, Walk, all_instructions};
use crate::lower::int64::is_int64;
use crate::lower::layout::{Layout, Offsets, Place, Size, copy_as_load_and_store};
use crate::target::Features;
use nirvana_ir::spv::{decoration, storage_class};
use nirvana_ir::{Flags, Modes, Module, Note, NoteKind, Op, Props, Table, Type, TypeKind, Value};

/// Returns whether any device address was computed with.
pub fn to_words(module: &mut Module, remove: Features) -> Result<bool, Error> {
    // Shared memory goes with arithmetic, as few devices can store narrow types there alone.
    let outgrows_shared =
        |ty: Type| changes_layout(remove, ty) || (remove.removes_arithmetic(ty) && ty.bits() < 32);
    let mut pass = Buffers {
        needs_words: types_holding(module, |ty| changes_layout(remove, ty), |_| false),
        shared_needs_words: types_holding(module, outgrows_shared, |_| false),
        layout: Layout::new(&Size::natural),
        places: Table::default(),
        words: Words { remove },
        used_addresses: false,
    };
    for variable in module.globals.clone() {
        let made = pass.rebuild_variable(module, variable);
        made.map_err(|error| refusal(variable, format_args!("a buffer: {error}")))?;
    }
    let has_addresses = module
        .types
        .declared()
        .any(|ty| module.types.storage_class(ty) == Some(storage_class::PhysicalStorageBuffer));
    if !has_addresses && module.globals.iter().all(|&global| pass.places[global].is_none()) {
        return Ok(false);
    }
    let (walk, mut chains) = (Walk::default(), Vec::new());
    for inst in all_instructions(module) {
        // Only a pointer, which is not numeric, can lead into a buffer.
        let takes_numbers = module.args(inst).iter().all(|&arg| module.ty(arg).is_numeric());
        if takes_numbers && !module.op(inst).is(Props::TERMINATOR) {
            continue;
        }
        module.resolve_args(inst);
        let is_lowered = |at| pass.is_lowered(module, module.arg(inst, at));
        if module.op(inst) == Op::CopyMemory && (0..2).any(is_lowered) {
            let load = copy_as_load_and_store(module, inst);
            pass.lower(module, &walk, load, &mut chains)?;
        }
        pass.lower(module, &walk, inst, &mut chains)?;
    }
    chains.into_iter().for_each(|chain| module.remove(chain));
    module.resolve_aliases();
    Ok(pass.used_addresses)
}

struct Buffers {
    needs_words: Table<Type, bool>,
    shared_needs_words: Table<Type, bool>,
    layout: Layout<'static>,
    places: Table<Value, Option<Place>>,
    words: Words,
    used_addresses: bool,
}

fn is_address(module: &Module, pointer: Value) -> bool {
    module.types.storage_class(module.ty(pointer)) == Some(storage_class::PhysicalStorageBuffer)
}

impl Buffers {
    fn rebuild_variable(&mut self, module: &mut Module, variable: Value) -> Result<(), Error> {
        let TypeKind::Pointer { class, pointee, .. } = *module.types.kind(module.ty(variable))
        else {
            return Ok(());
        };
        let mode = module.mode(variable);
        let (outer_arrays, block) = Offsets::default().outer_arrays(module, variable);
        let laid_out =
            Modes::UNIFORM | Modes::STORAGE_BUFFER | Modes::PUSH_CONSTANT | Modes::SHADER_RECORD;
        let is_block = module.decoration(module.types.notes(block), decoration::Block).is_some();
        let needs_words = match mode {
            Modes::SHARED => is_block && self.shared_needs_words[block],
            _ => mode.intersects(laid_out) && self.needs_words[block],
        };
        if !needs_words {
            return Ok(());
        }
        // A push constant range need not start at 0, and the block must stay inside it.
        let mut start = if mode == Modes::PUSH_CONSTANT { u32::MAX } else { 0 };
        for member in 0..module.types.members(block).len() as u32 {
            start = start.min(self.layout.member_offset(module, block, member)? & !3);
        }
        let mut ty = self.word_block(module, block, mode, start)?;
        let levels = std::iter::successors(Some(pointee), |&ty| module.types.part(ty, 0));
        for array in levels.take(outer_arrays as usize).collect::<Vec<_>>().into_iter().rev() {
            ty = module.types.intern(match *module.types.kind(array) {
                TypeKind::Array { length, .. } => {
                    TypeKind::Array { element: ty, length, stride: 0 }
                }
                _ => TypeKind::RuntimeArray { element: ty, stride: 0 },
            });
        }
        module[variable].ty = module.types.pointer(class, ty);
        if let Some(&initial) = module.args(variable).first() {
            let zero =
                if module.op(initial) == Op::Undef { module.undef(ty) } else { module.zero(ty) };
            module.set_args(variable, &[zero]);
        }
        // Part of a word is written by atomics, which read.
        let readable = |note: Note| {
            (note.kind != NoteKind::Decoration(decoration::NonReadable)).then_some(note)
        };
        let notes = module.filter_notes(module.notes_of(variable), readable);
        module.set_notes(variable, notes);
        module[variable].flags -= Flags::WRITEONLY;

        let mut place = Place::new(variable, pointee, Type::U32);
        (place.outer_arrays, place.constant) = (outer_arrays, u64::from(start).wrapping_neg());
        self.places[variable] = Some(place);
        Ok(())
    }

    /// A block of words from byte `start` to the end of `block`. Those of a uniform buffer come
    /// in fours, as its arrays have a stride of 16.
    fn word_block(
        &mut self,
        module: &mut Module,
        block: Type,
        mode: Modes,
        start: u32,
    ) -> Result<Type, Error> {
        let element = Type::U32.with_lanes(if mode == Modes::UNIFORM { 4 } else { 1 });
        let stride = 4 * element.lanes();
        let is_open =
            |&last: &Type| matches!(module.types.kind(last), TypeKind::RuntimeArray { .. });
        let kind = match self.layout.fixed_size(module, block) {
            Ok(size) if !module.types.members(block).last().is_some_and(is_open) => {
                let length = module.const_u32((size.size - start).div_ceil(stride).max(1));
                TypeKind::Array { element, length, stride }
            }
            Err(error) if mode != Modes::STORAGE_BUFFER => return Err(error),
            _ => TypeKind::RuntimeArray { element, stride },
        };
        let whole = |note: Note| (note.member == Note::WHOLE).then_some(note);
        let mut notes = module.filter_notes(module.types.notes(block), whole);
        notes = module.add_decoration(notes, 0, decoration::Offset, &[start]);
        for (flag, kind) in [
            (Flags::COHERENT, decoration::Coherent),
            (Flags::VOLATILE, decoration::Volatile),
            (Flags::RESTRICT, decoration::Restrict),
            (Flags::READONLY, decoration::NonWritable),
        ] {
            if module.types.access(block).contains(flag) {
                notes = module.add_decoration(notes, 0, kind, &[]);
            }
        }
        let array = module.types.intern(kind);
        Ok(module.add_struct(&[array], notes))
    }

    fn is_lowered(&self, module: &Module, pointer: Value) -> bool {
        let needs_words = |pointee| self.needs_words[pointee];
        self.places[pointer].is_some()
            || (is_address(module, pointer)
                && module.types.pointee(module.ty(pointer)).is_some_and(needs_words))
    }

    /// Whether a chain moves a device address by a 64-bit index, which its low half cannot do.
    fn moves_far(&self, module: &Module, inst: Value) -> bool {
        let is_far = |&index: &Value| {
            is_int64(module.ty(index)) && module.as_const(index).is_none_or(|bits| bits >> 31 != 0)
        };
        self.words.remove.contains(Features::INT64)
            && module.op(inst).is(Props::ADDRESS)
            && is_address(module, module.arg(inst, 0))
            && module.args(inst).iter().any(is_far)
    }

    /// The place of a pointer. A device address is the offset from a base of none.
    fn place(&mut self, pointer: Term) -> Place {
        self.places[pointer.value].unwrap_or_else(|| {
            self.used_addresses = true;
            let pointee = pointer.module().types.pointee(pointer.ty()).expect("it is a pointer");
            let mut place = Place::new(Value::NONE, pointee, Type::U64);
            place.dynamic = pointer.emit(Op::PtrToInt, Type::U64, &[pointer], 0).value;
            place.dynamic_align = 1;
            place
        })
    }

    fn lower(
        &mut self,
        module: &mut Module,
        walk: &Walk,
        inst: Value,
        chains: &mut Vec<Value>,
    ) -> Result<(), Error> {
        let op = module.op(inst);
        let is_access = op.is(Props::ADDRESS | Props::ATOMIC)
            || matches!(op, Op::Load | Op::Store | Op::ArrayLength | Op::Copy);
        let edges = if op.is(Props::TERMINATOR) { module.edges(module[inst].block()) } else { &[] };
        let passed = edges.iter().flat_map(|edge| &module[edge.args]);
        let mut others = module.args(inst)[usize::from(is_access)..].iter().chain(passed);
        if others
            .any(|&arg| self.places[module.resolve(arg)].is_some_and(|place| place.base.is_some()))
        {
            return Err(refusal(
                inst,
                format_args!("`{op}` of a pointer into a buffer with narrow members"),
            ));
        }
        if !is_access
            || !(self.is_lowered(module, module.arg(inst, 0)) || self.moves_far(module, inst))
        {
            return Ok(());
        }
        let lowered = walk.before(module, inst, |inst| {
            let mut place = self.place(inst.arg(0));
            if !op.is(Props::ADDRESS) && op != Op::Copy {
                let access = WordAccess { inst, place, words: self.words };
                return Ok(access.lower(&mut self.layout)?.value);
            }
            (place, _) = self.layout.follow(place, inst)?;
            let pointer = match place.base {
                Value::NONE => {
                    inst.emit(Op::IntToPtr, inst.ty(), &[place.offset(inst, 0)], 0).value
                }
                _ => inst.value,
            };
            self.places[pointer] = Some(place);
            Ok(pointer)
        });
        match lowered.map_err(|error: Error| refusal(inst, format_args!("`{op}`: {error}")))? {
            new if new == inst => chains.push(inst),
            new => module.replace(inst, new),
        }
        Ok(())
    }
}
