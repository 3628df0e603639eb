//! A compiled entry point, and what a driver must supply in order to run it.

use nirvana_eu::Generation;

/// The payload is laid out as for Intel's OpenCL runtime: r0 is the thread header, from r1 come
/// the local ids (16 bits a lane; all x, then y, then z, each in whole registers), and then one
/// block of [`arguments`](Self::arguments) that is the same for every thread.
#[derive(Clone, Debug)]
pub struct Kernel {
    pub name: String,
    pub generation: Generation,
    pub code: Vec<u8>,
    /// The lanes of a thread, which is also the size of a subgroup.
    pub simd: u8,
    /// `None` if each dispatch chooses.
    pub workgroup_size: Option<[u32; 3]>,
    /// Without what arguments point to, which follows it.
    pub shared_bytes: u32,
    /// For each thread: its private variables, and then its spills.
    pub scratch_bytes: u32,
    pub has_barrier: bool,
    pub arguments: Vec<Argument>,
    /// The binding table.
    pub surfaces: Vec<Surface>,
    /// The module's constants. Empty if this entry point reads none.
    pub constant_data: Vec<u8>,
    /// The module's own variables in global memory, as they start out. One copy serves all its
    /// entry points and dispatches. Empty if this entry point uses none.
    pub global_data: Vec<u8>,
    /// 8, or 4 for a kernel with 32-bit addresses, which count from the general state's base.
    pub address_bytes: u32,
    pub stats: Stats,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Argument {
    /// In bytes, from the start of the block.
    pub offset: u32,
    pub size: u32,
    pub kind: ArgumentKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArgumentKind {
    /// The push constants from this byte on.
    PushConstants {
        from: u32,
    },
    /// Three dwords, like the next two.
    GroupCount,
    LocalSize,
    GlobalOffset,
    /// One dword: how many axes the dispatch has.
    Dimensions,
    /// The bytes of a kernel's parameter from this one on. A struct is passed by value.
    Value {
        index: u32,
        from: u32,
    },
    /// The address that a kernel's parameter points to.
    GlobalPointer {
        index: u32,
    },
    /// The 32-bit offset in shared memory that a kernel's parameter points to.
    SharedPointer {
        index: u32,
    },
    /// The size in bytes of the buffer at this index of the binding table, as a dword.
    BufferSize {
        surface: u8,
    },
    /// The address of [`Kernel::constant_data`].
    ConstantData,
    /// The address of [`Kernel::global_data`].
    GlobalData,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Surface {
    Binding {
        set: u32,
        binding: u32,
        element: u32,
    },
    /// A copy of the push constants, for reads at computed offsets.
    PushConstants,
    /// A shader's [`Kernel::constant_data`].
    ConstantData,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Without `nop` and the `sync`s that only wait, as Mesa counts.
    pub instructions: u32,
    pub sends: u32,
    /// The general registers that are used.
    pub registers: u32,
    /// The messages that write and read spilled registers.
    pub spills: u32,
    pub fills: u32,
}
