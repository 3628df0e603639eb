//! What an instruction reads and writes of the general registers.

use crate::flow;
use crate::isa::{File, Footprint, GENERAL_REGISTERS, Instruction, Opcode, Place, Program, Source};
use crate::send::{Descriptor, SharedFunction};

/// What to assume where only running the program would tell, or where compilers differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// Only what must be so, so that every hazard found is real.
    Least,
    /// All that might be so, so that none is missed.
    Most,
}

/// A unit outside the in-order pipeline. It reads the sources of instructions on the same
/// channels in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    /// `None` for `math`.
    function: Option<SharedFunction>,
    first_channel: u8,
    exec_size: u8,
}

impl Unit {
    pub(super) fn key(self) -> [u8; 3] {
        [self.function.map_or(0, |function| 1 + function as u8), self.first_channel, self.exec_size]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    pub reads: [Footprint; 3],
    pub writes: Footprint,
    /// The unit whose order it may rely on.
    pub unit: Option<Unit>,
}

impl Access {
    /// A bit for each.
    pub(super) fn read_registers(&self) -> u128 {
        self.reads.iter().fold(0, |all, read| all | read.register_set())
    }

    pub fn of(instruction: &Instruction, doubt: Doubt) -> Self {
        let guess = |place: Place, longest| match (place.in_file(File::General), doubt) {
            (Some(register), Doubt::Least) => Footprint::whole(register.number.into(), 1),
            (Some(register), Doubt::Most) => Footprint::whole(register.number.into(), longest),
            (None, Doubt::Least) => Footprint::EMPTY,
            (None, Doubt::Most) => Footprint::whole(0, GENERAL_REGISTERS as u16),
        };
        let read = |index| {
            instruction.read(index).unwrap_or_else(|| guess(instruction.src[index].place, 15))
        };
        let Instruction { opcode, first_channel, exec_size, .. } = *instruction;
        if doubt == Doubt::Least && opcode == Opcode::Csel && is_filler(instruction) {
            return Self::default();
        }
        let function = opcode.is_send().then_some(instruction.message.function);
        let ordered = doubt == Doubt::Least && opcode.is_out_of_order();
        let unit = ordered.then_some(Unit { function, first_channel, exec_size });
        let writes = instruction.written().unwrap_or_else(|| guess(instruction.dst.place, 16));
        Self { reads: [0, 1, 2].map(read), writes, unit }
    }
}

/// Intel's compiler works around an erratum with a `csel` that selects a register into itself.
fn is_filler(csel: &Instruction) -> bool {
    let copies = |source: &Source| {
        let stride = source.region.stride() == Some(csel.dst.stride);
        stride
            && (source.place, source.ty) == (csel.dst.place, csel.dst.ty)
            && !source.has_modifier()
    };
    csel.src.iter().all(copies)
}

/// The access of every instruction. Compilers build a descriptor by `or`ing a surface into a
/// constant that has the lengths; where that is in the send's own block, those lengths are used.
pub fn accesses(program: &Program, doubt: Doubt) -> Vec<Access> {
    let mut accesses = Vec::with_capacity(program.instructions.len());
    for block in flow::block_starts(program).windows(2) {
        let mut constants = [None; 8];
        for &(mut instruction) in &program.instructions[block[0]..block[1]] {
            for descriptor in
                [&mut instruction.message.descriptor, &mut instruction.message.extended]
            {
                if let Descriptor::Register(dword) = *descriptor {
                    *descriptor = constants[usize::from(dword % 8)]
                        .map_or(*descriptor, Descriptor::Immediate);
                }
            }
            accesses.push(Access::of(&instruction, doubt));
            if let Some(address) = instruction.dst.place.in_file(File::Address) {
                for channel in 0..instruction.exec_size.into() {
                    let byte = u32::from(address.offset) + instruction.dst.element_offset(channel);
                    constants[byte as usize / 4 % 8] = constant_part(&instruction);
                }
            }
        }
    }
    accesses
}

fn constant_part(instruction: &Instruction) -> Option<u32> {
    let Place::Immediate(bits) = instruction.sources().last()?.place else { return None };
    let plain = instruction.predicate.is_none() && instruction.dst.ty.is_dword();
    (plain && matches!(instruction.opcode, Opcode::Mov | Opcode::Or)).then_some(bits as u32)
}
