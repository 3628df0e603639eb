//! Register allocation: a linear scan over intervals, repeated with spill code until all fits.

mod intervals;
mod scan;
mod spill;
#[cfg(test)]
mod tests;

pub(crate) use intervals::Intervals;

use crate::machine::{Function, Item, Op, Virtual};
use nirvana_eu::{Instruction, Opcode, Options, Place, REGISTER_BYTES};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Allocation {
    /// The general registers that are used.
    pub registers: u32,
    /// The messages that write and read spilled registers.
    pub spills: u32,
    pub fills: u32,
}

/// Fills the function's program with physical instructions. `None` if that needs spills and may
/// not have them, or more than scratch can hold.
pub fn allocate(function: &mut Function, may_spill: bool) -> Option<Allocation> {
    let (mut allocation, first_temporary) = (Allocation::default(), function.storage.len());
    loop {
        let intervals = Intervals::of(function);
        let placed = scan::scan(function, &intervals, if may_spill { first_temporary } else { 0 })?;
        if placed.spilled.is_empty() {
            emit(function, &placed.addresses);
            return Some(Allocation { registers: placed.used.count_ones(), ..allocation });
        }
        spill::rewrite(function, &intervals, placed.spilled, &mut allocation)?;
    }
}

impl Op {
    pub(crate) fn virtuals(&self) -> impl Iterator<Item = Virtual> + use<> {
        self.src.into_iter().chain([self.dst]).flatten()
    }
}

/// The bytes that it keeps from others: whole registers, unless it is smaller than one.
pub(crate) fn occupied_bytes(function: &Function, register: Virtual) -> u32 {
    match function.storage(register).bytes.max(1) {
        bytes if bytes < REGISTER_BYTES => bytes,
        bytes => bytes.next_multiple_of(REGISTER_BYTES),
    }
}

fn emit(function: &mut Function, addresses: &[u32]) {
    let resolve = |place: &mut Place, register: Option<Virtual>| {
        let Some(address) = register.map(|register| addresses[register.0 as usize]) else { return };
        *place = match *place {
            Place::Immediate(bits) => Place::Immediate(bits + u64::from(address)),
            Place::Direct(_) => place.advanced(address),
            Place::Indirect { .. } => *place,
        };
    };
    function.program.instructions.reserve(function.items.len());
    for item in &function.items {
        match *item {
            Item::Label(label) => function.program.place(label),
            Item::Op(Op { mut inst, dst, src }) => {
                resolve(&mut inst.dst.place, dst);
                inst.src
                    .iter_mut()
                    .zip(src)
                    .for_each(|(source, register)| resolve(&mut source.place, register));
                if dst.is_none() || !copies_onto_itself(&inst) {
                    function.program.push(inst);
                }
            }
        }
    }
}

/// Whether each channel of a source is the very element that the destination has for it.
fn lines_up(inst: &Instruction, index: usize) -> bool {
    let (source, dst) = (&inst.src[index], &inst.dst);
    source.place == dst.place
        && !dst.place.is_indirect()
        && source.ty.size() == dst.ty.size()
        && (inst.exec_size == 1 || source.region.stride() == Some(dst.stride))
}

fn copies_onto_itself(inst: &Instruction) -> bool {
    inst.opcode == Opcode::Mov
        && lines_up(inst, 0)
        && inst.src[0].ty == inst.dst.ty
        && !inst.src[0].has_modifier()
        && inst.condition.is_none()
        && !inst.has(Options::SATURATE | Options::ACC_WRITE)
}
