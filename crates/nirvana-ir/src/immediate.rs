//! What the 64-bit immediates of some operations hold.

/// The lanes that a `shuffle` picks. Those of its second operand follow those of its first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Swizzle(pub u64);

impl Swizzle {
    pub const MAX_LANES: usize = 8;
    /// A lane of the result that may hold anything.
    pub const UNDEFINED: u32 = 0xff;

    #[inline]
    pub fn new(picks: impl IntoIterator<Item = u32>) -> Self {
        let placed =
            picks.into_iter().enumerate().map(|(at, pick)| u64::from(pick as u8) << (8 * at));
        Self(placed.fold(0, |all, one| all | one))
    }

    #[inline]
    pub fn get(self, lane: u32) -> u32 {
        u32::from((self.0 >> (8 * lane)) as u8)
    }
}

/// SPIR-V's memory operands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MemoryAccess {
    /// Without `Volatile` and `Nontemporal`, which are flags, and without `Aligned`.
    pub mask: u32,
    /// In bytes, or 0 if none is promised.
    pub alignment: u32,
}

impl MemoryAccess {
    #[inline]
    pub fn from_imm(imm: u64) -> Self {
        Self { mask: imm as u32, alignment: (imm >> 32) as u32 }
    }

    #[inline]
    pub fn to_imm(self) -> u64 {
        u64::from(self.mask) | u64::from(self.alignment) << 32
    }
}

/// Which SPIR-V instruction a generic one is. Its operands are the instruction's after the result,
/// with `literal`, `text`, `type_ref` and `func_ref` values for those that are not values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Generic {
    pub opcode: u16,
    /// For an extended instruction, the index of its set in [`Header::imports`](crate::Header).
    pub set: u16,
    /// For an extended instruction, its number in that set.
    pub number: u32,
}

impl Generic {
    pub fn core(opcode: u32) -> Self {
        Self { opcode: opcode as u16, set: 0, number: 0 }
    }

    pub fn is_extended(self) -> bool {
        use nirvana_grammar::op::{ExtInst, ExtInstWithForwardRefsKHR};
        [ExtInst, ExtInstWithForwardRefsKHR].contains(&self.opcode.into())
    }

    pub fn from_imm(imm: u64) -> Self {
        Self { opcode: imm as u16, set: (imm >> 16) as u16, number: (imm >> 32) as u32 }
    }

    pub fn to_imm(self) -> u64 {
        u64::from(self.opcode) | u64::from(self.set) << 16 | u64::from(self.number) << 32
    }
}

/// A sampler that an OpenCL kernel declares in its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InlineSampler {
    /// One of [`spv::sampler_addressing_mode`](crate::spv::sampler_addressing_mode).
    pub addressing: u32,
    pub normalized: bool,
    /// One of [`spv::sampler_filter_mode`](crate::spv::sampler_filter_mode).
    pub filter: u32,
}

impl InlineSampler {
    pub fn from_imm(imm: u64) -> Self {
        let [addressing, normalized, filter, ..] = imm.to_le_bytes().map(u32::from);
        Self { addressing, normalized: normalized != 0, filter }
    }

    pub fn to_imm(self) -> u64 {
        u64::from(self.addressing | u32::from(self.normalized) << 8 | self.filter << 16)
    }
}
