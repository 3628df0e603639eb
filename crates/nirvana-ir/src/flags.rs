//! The flags of an instruction, and the modes of memory.

use nirvana_grammar::storage_class as class;

bitflags::bitflags! {
    /// What an instruction promises or demands beyond its operation.
    ///
    /// Access flags stand on variables, on pointers derived from them, and on each access.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        /// SPIR-V's `NoContraction`: rounded as written.
        const EXACT = 1 << 0;
        /// SPIR-V's `RelaxedPrecision`.
        const RELAXED = 1 << 1;
        const NON_UNIFORM = 1 << 2;
        const NO_SIGNED_WRAP = 1 << 3;
        const NO_UNSIGNED_WRAP = 1 << 4;
        /// Feeds an `Invariant` output, so it is treated as exact.
        const INVARIANT = 1 << 5;
        /// An address that stays within its object.
        const IN_BOUNDS = 1 << 6;
        /// Has a decoration that no flag stands for, so passes neither rewrite nor merge it.
        const DECORATED = 1 << 7;

        const COHERENT = 1 << 8;
        const VOLATILE = 1 << 9;
        /// No other variable reaches the same memory.
        const RESTRICT = 1 << 10;
        /// Not written through this variable, though perhaps through another.
        const READONLY = 1 << 11;
        const WRITEONLY = 1 << 12;
        /// The memory does not change while the shader runs.
        const REORDERABLE = 1 << 13;
        /// Running the access needlessly is harmless, though its value may be garbage.
        const SPECULATABLE = 1 << 14;
        const NON_TEMPORAL = 1 << 15;
        /// Helper invocations perform the access too.
        const INCLUDE_HELPERS = 1 << 16;

        /// Has an `FPFastMathMode`, which grants only the flags below.
        const FAST_MATH = 1 << 17;
        const NOT_NAN = 1 << 18;
        const NOT_INF = 1 << 19;
        const NO_SIGNED_ZERO = 1 << 20;
        const ALLOW_RECIPROCAL = 1 << 21;
        const FAST = 1 << 22;
        const ALLOW_CONTRACT = 1 << 23;
        const ALLOW_REASSOCIATE = 1 << 24;
        const ALLOW_TRANSFORM = 1 << 25;

        /// Debug marks stand before the instruction. The module keeps this flag itself.
        const MARKED = 1 << 31;
    }
}

impl Flags {
    /// What an address or an access takes over from its pointer.
    pub const INHERITED: Self = Self::COHERENT
        .union(Self::VOLATILE)
        .union(Self::RESTRICT)
        .union(Self::READONLY)
        .union(Self::WRITEONLY)
        .union(Self::REORDERABLE);
    pub const FAST_MATH_MODE: Self = Self::from_bits_retain(0x1ff << 17);
    /// What the instructions that replace one take over from it.
    pub const ARITHMETIC: Self =
        Self::EXACT.union(Self::RELAXED).union(Self::INVARIANT).union(Self::FAST_MATH_MODE);

    /// The flags of one instruction that stands for two: the demands of either, and the
    /// permissions of both.
    #[inline]
    pub fn merged(self, other: Self) -> Self {
        let demands = Self::EXACT
            | Self::NON_UNIFORM
            | Self::INVARIANT
            | Self::COHERENT
            | Self::VOLATILE
            | Self::INCLUDE_HELPERS
            | Self::FAST_MATH;
        (self & other) | ((self | other) & demands) | (self & Self::MARKED)
    }

    pub fn from_fast_math_mode(mask: u32) -> Self {
        Self::FAST_MATH | Self::from_bits_retain((mask & 0x1f) << 18 | (mask >> 16 & 7) << 23)
    }

    pub fn fast_math_mode(self) -> Option<u32> {
        let mask = (self.bits() >> 18 & 0x1f) | (self.bits() >> 23 & 7) << 16;
        self.contains(Self::FAST_MATH).then_some(mask)
    }
}

bitflags::bitflags! {
    /// Kinds of memory. A variable has one; a pass may take several.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Modes: u32 {
        const FUNCTION = 1 << 0;
        const PRIVATE = 1 << 1;
        const INPUT = 1 << 2;
        const OUTPUT = 1 << 3;
        /// Images, samplers and other handles, and a kernel's constant data.
        const UNIFORM_CONSTANT = 1 << 4;
        const UNIFORM = 1 << 5;
        /// Also a `Uniform` variable whose type is a `BufferBlock`.
        const STORAGE_BUFFER = 1 << 6;
        const PUSH_CONSTANT = 1 << 7;
        const SHARED = 1 << 8;
        /// Device addresses, and a kernel's global memory.
        const GLOBAL = 1 << 9;
        const IMAGE = 1 << 10;
        /// Ray payloads, hit attributes, callable data and task payloads.
        const PAYLOAD = 1 << 11;
        const SHADER_RECORD = 1 << 12;
        const OTHER = 1 << 13;
    }
}

impl Modes {
    /// Memory of one invocation, which nothing outside the module sees.
    pub const LOCAL: Self = Self::FUNCTION.union(Self::PRIVATE);
    /// Memory that can be reached under several names, whatever the bindings.
    pub const DEVICE: Self = Self::STORAGE_BUFFER.union(Self::GLOBAL).union(Self::IMAGE);
    /// Memory that does not change while a shader runs.
    pub const CONSTANT: Self = Self::INPUT
        .union(Self::UNIFORM_CONSTANT)
        .union(Self::UNIFORM)
        .union(Self::PUSH_CONSTANT)
        .union(Self::SHADER_RECORD);

    /// The modes that a pointer of a SPIR-V storage class can point into.
    pub fn of_class(storage_class: u32) -> Self {
        match storage_class {
            class::Function => Self::FUNCTION,
            class::Private => Self::PRIVATE,
            class::Input => Self::INPUT,
            class::Output => Self::OUTPUT,
            class::UniformConstant => Self::UNIFORM_CONSTANT,
            class::Uniform => Self::UNIFORM | Self::STORAGE_BUFFER,
            class::StorageBuffer => Self::STORAGE_BUFFER,
            class::PushConstant => Self::PUSH_CONSTANT,
            class::Workgroup => Self::SHARED,
            class::CrossWorkgroup
            | class::PhysicalStorageBuffer
            | class::DeviceOnlyALTERA
            | class::HostOnlyALTERA => Self::GLOBAL,
            class::Generic => Self::FUNCTION | Self::SHARED | Self::GLOBAL,
            class::Image => Self::IMAGE,
            class::RayPayloadKHR
            | class::IncomingRayPayloadKHR
            | class::HitAttributeKHR
            | class::CallableDataKHR
            | class::IncomingCallableDataKHR
            | class::TaskPayloadWorkgroupEXT => Self::PAYLOAD,
            class::ShaderRecordBufferKHR => Self::SHADER_RECORD,
            _ => Self::OTHER,
        }
    }
}
