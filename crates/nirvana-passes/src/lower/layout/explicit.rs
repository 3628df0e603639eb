//! Turns addresses into offsets, and loads and stores of composites into those of their pieces.
//!
//! Each access ends up behind `ptr_chain (bitcast base), offset`, on a pointer type whose stride
//! is 1. The base is a variable, one descriptor or vertex of it, or a pointer that came from
//! elsewhere. A back end adds [`Offsets::of`] the variable.

use super::offsets::{INTERFACE, holds_data, variables};
use super::{Layout, Leaf, Offsets, Place, SizeOf, copy_as_load_and_store};
use crate::Error;
use crate::lower::emit::{Term, Terms, Walk, all_instructions};
use nirvana_ir::spv::addressing_model;
use nirvana_ir::{MemoryAccess, Modes, Module, Op, Props, Table, Type, TypeKind, Value};

/// Lowers the memory of these modes to offsets in the unit of `size_of`. The result is for a back
/// end: Vulkan's SPIR-V cannot express it.
pub fn explicit_layout(
    module: &mut Module,
    modes: Modes,
    size_of: SizeOf,
) -> Result<Offsets, Error> {
    store_initializers(module, modes & Modes::LOCAL);
    let offsets = Offsets::assign(module, modes, size_of)?;
    let layouts = [Layout::new(size_of), Layout::undecorated(size_of)];
    let mut pass = Explicit { modes, layouts, places: Table::default() };
    for variable in variables(module) {
        if !holds_data(module, variable) || !modes.contains(module.mode(variable)) {
            pass.places[variable] = State::Untouched;
            continue;
        }
        let (outer_arrays, ty) = offsets.outer_arrays(module, variable);
        if offsets.of(variable).is_some() {
            let size = pass.layout(module, variable).fixed_size(module, ty);
            size.map_err(|error| Error { value: variable, ..error })?;
        }
        if let Some(place) = pass.place(module, variable) {
            pass.places[variable] = State::At(Place { outer_arrays, ..place });
        }
    }
    let walk = Walk::default();
    for inst in all_instructions(module) {
        module.resolve_args(inst);
        let is_lowered = |at| pass.place(module, module.arg(inst, at)).is_some();
        if module.op(inst) == Op::CopyMemory && (0..2).any(is_lowered) {
            let load = copy_as_load_and_store(module, inst);
            pass.lower(module, &walk, load)?;
        }
        pass.lower(module, &walk, inst)?;
    }
    module.resolve_aliases();
    Ok(offsets)
}

#[derive(Clone, Copy, Default)]
enum State {
    /// Its own base, if it is a pointer of the right mode.
    #[default]
    Unseen,
    Untouched,
    At(Place),
}

struct Explicit<'f> {
    modes: Modes,
    layouts: [Layout<'f>; 2],
    places: Table<Value, State>,
}

impl<'f> Explicit<'f> {
    fn layout(&mut self, module: &Module, pointer: Value) -> &mut Layout<'f> {
        &mut self.layouts[usize::from(INTERFACE.contains(module.modes_behind(pointer)))]
    }

    fn place(&self, module: &Module, pointer: Value) -> Option<Place> {
        let pointee = module.types.pointee(module.ty(pointer))?;
        match self.places[pointer] {
            State::At(place) => Some(place),
            State::Untouched => None,
            State::Unseen => {
                let modes = module.modes_behind(pointer);
                let is_far = modes.contains(Modes::GLOBAL)
                    && module.header.addressing != addressing_model::Physical32;
                let offset_type = if is_far { Type::U64 } else { Type::U32 };
                self.modes.contains(modes).then(|| Place::new(pointer, pointee, offset_type))
            }
        }
    }

    fn lower(&mut self, module: &mut Module, walk: &Walk, inst: Value) -> Result<(), Error> {
        let op = module.op(inst);
        if !op.is(Props::ADDRESS | Props::ATOMIC) && !matches!(op, Op::Load | Op::Store) {
            return Ok(());
        }
        let pointer = module.arg(inst, 0);
        let Some(place) = self.place(module, pointer) else {
            if op.is(Props::ADDRESS) {
                self.places[inst] = State::Untouched;
            }
            return Ok(());
        };
        let layout = self.layout(module, pointer);
        let lowered = walk.before(module, inst, |inst| match op {
            Op::Load | Op::Store => Ok((split_access(layout, &place, inst)?.value, State::Unseen)),
            _ if op.is(Props::ATOMIC) => {
                Ok((inst.set_arg(0, address(inst, &place, place.ty, 0)).value, State::Unseen))
            }
            _ => lower_chain(layout, place, inst),
        });
        let (new, state) = lowered.map_err(|error| Error { value: inst, ..error })?;
        if op.is(Props::ADDRESS) {
            self.places[new] = state;
        }
        if new != inst {
            module.replace(inst, new);
        }
        Ok(())
    }
}

/// The pointer that a chain gives, for those that use it as a value, and its place.
fn lower_chain(layout: &mut Layout, from: Place, chain: Term) -> Result<(Value, State), Error> {
    let (place, lane) = layout.follow(from, chain)?;
    if let Some(lane) = lane {
        let vector = address(chain, &place, place.ty, 0);
        return Ok((chain.emit(Op::Chain, chain.ty(), &[vector, lane], 0).value, State::Untouched));
    }
    let pointer = match place.outer_arrays {
        0 => address(chain, &place, place.ty, 0).cast(chain.ty()),
        _ => chain.with(place.base),
    };
    Ok((pointer.value, State::At(place)))
}

fn address<'e>(at: Term<'e>, place: &Place, pointee: Type, more: u32) -> Term<'e> {
    let base = at.with(place.base);
    let class = at.module().types.storage_class(base.ty()).expect("the base is a pointer");
    let ty = at.builder().types.intern(TypeKind::Pointer { class, pointee, stride: 1 });
    at.emit(Op::PtrChain, ty, &[base.cast(ty), place.offset(at, more)], 0)
}

fn split_access<'e>(layout: &mut Layout, place: &Place, inst: Term<'e>) -> Result<Term<'e>, Error> {
    if place.outer_arrays > 0 {
        return split_outer_array(layout, place, inst);
    }
    let leaves = layout.leaves(&inst.module(), place, true)?;
    let stored = (inst.op() == Op::Store).then(|| Leaf::values(&leaves, inst.arg(1)));
    let access = MemoryAccess::from_imm(inst.imm());
    let piece = |(at, leaf): (usize, &Leaf)| {
        let mut args = inst.all_args();
        args[0] = address(inst, place, leaf.ty, leaf.offset);
        if let Some(values) = &stored {
            args[1] = values[at];
        }
        let piece = inst.again(if stored.is_some() { Type::VOID } else { leaf.ty }, &args);
        let alignment = access.alignment.min(1 << leaf.offset.trailing_zeros().min(31));
        inst.builder()[piece.value].imm = MemoryAccess { alignment, ..access }.to_imm();
        piece
    };
    let pieces: Terms = leaves.iter().enumerate().map(piece).collect();
    Ok(if stored.is_some() { pieces[0] } else { Leaf::assemble(place.ty, &mut &pieces[..]) })
}

/// One access for each vertex or descriptor.
fn split_outer_array<'e>(
    layout: &mut Layout,
    place: &Place,
    inst: Term<'e>,
) -> Result<Term<'e>, Error> {
    layout.leaves(&inst.module(), place, true)?;
    let count = inst.module().part_count(place.ty).unwrap_or(0);
    let mut element = |at| {
        let chain = inst.with(place.base).chain(&[inst.word(at)]);
        let (place, _) = layout.follow(*place, chain)?;
        let mut args = inst.all_args();
        if inst.op() == Op::Store {
            args[1] = args[1].part(at);
        }
        let whole = inst.again(if inst.op() == Op::Store { Type::VOID } else { place.ty }, &args);
        let split = split_access(layout, &place, whole)?;
        // `whole` was only the pattern of its pieces.
        inst.builder().remove(whole.value);
        Ok(split)
    };
    let elements = (0..count).map(&mut element).collect::<Result<Terms, Error>>()?;
    Ok(if inst.op() == Op::Store { elements[0] } else { inst.construct(place.ty, elements) })
}

/// Initial values become stores: a local's where it stands, a global's as each entry point starts.
fn store_initializers(module: &mut Module, modes: Modes) {
    let mut starts: Vec<Value> = module
        .entry_points
        .iter()
        .map(|entry| module[module[entry.function].entry].first())
        .collect();
    starts.sort_unstable();
    starts.dedup();
    for variable in variables(module) {
        let Some(&initial) = module.args(variable).first() else { continue };
        if !modes.contains(module.mode(variable)) {
            continue;
        }
        let own = module[variable].block().some().map(|_| module[variable].next());
        for &before in own.as_ref().map_or(&starts[..], std::slice::from_ref) {
            module.before(before).store(variable, initial);
        }
        module.set_args(variable, &[]);
    }
}
