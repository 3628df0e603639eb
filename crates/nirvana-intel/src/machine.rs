//! EU instructions on virtual registers: what selection makes and register allocation consumes.

use nirvana_eu::{Generation, Instruction, Label, Program};
use rustc_hash::FxHashSet;

/// A run of bytes that the allocator places in the general registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Virtual(pub u32);

#[derive(Clone, Copy, Debug)]
pub struct Storage {
    pub bytes: u32,
    /// A power of two up to 32. Those of less than a register are scalars, and can share one.
    pub align: u32,
    /// For a part of the payload, its byte address in the registers. It is live from the start.
    pub fixed: Option<u32>,
    /// Whether it is addressed indirectly, and so cannot be spilled.
    pub pinned: bool,
}

/// An instruction whose operands may lie in virtual registers.
///
/// Where an operand has one, its place counts from the start of that: a general register and
/// offset, or an immediate to which the byte address is added. An indirect place stays as it is,
/// and only keeps the virtual register alive. Without one, the place is physical.
#[derive(Clone, Copy, Debug)]
pub struct Op {
    pub inst: Instruction,
    pub dst: Option<Virtual>,
    pub src: [Option<Virtual>; 3],
}

#[derive(Clone, Copy, Debug)]
#[allow(clippy::large_enum_variant, reason = "nearly all are operations")]
pub enum Item {
    Label(Label),
    Op(Op),
}

/// One entry point, in the order in which it is laid out. A loop is a branch to an earlier label.
#[derive(Clone, Debug)]
pub struct Function {
    pub generation: Generation,
    pub simd: u8,
    pub items: Vec<Item>,
    pub storage: Vec<Storage>,
    /// Holds the labels, and no instructions yet.
    pub program: Program,
    /// What each thread uses of scratch so far: a multiple of 32.
    pub scratch_bytes: u32,
    /// The labels after which code may run with no channel enabled.
    pub may_idle: FxHashSet<Label>,
}

impl Function {
    pub fn add_virtual(&mut self, bytes: u32, align: u32) -> Virtual {
        self.storage.push(Storage { bytes, align, fixed: None, pinned: false });
        Virtual(self.storage.len() as u32 - 1)
    }

    pub fn storage(&self, register: Virtual) -> &Storage {
        &self.storage[register.0 as usize]
    }
}
