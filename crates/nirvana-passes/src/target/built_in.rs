//! The targets that have names.

use super::{Features, Int64Classes, MultiplyAdd, Target, TargetError};
use nirvana_ir::Op;

struct BuiltIn {
    name: &'static str,
    summary: &'static str,
    make: fn() -> Target,
}

const TARGETS: &[BuiltIn] = &[
    BuiltIn { name: "generic", summary: "Any device that runs the input", make: Target::default },
    BuiltIn {
        name: "vulkan-minimal",
        summary: "A Vulkan device with no 64-bit integers and no 8-bit or 16-bit types",
        make: vulkan_minimal,
    },
    BuiltIn {
        name: "mali",
        summary: "A Mali-like device: 64-bit integers in pairs, cheap unsigned derivatives",
        make: mali,
    },
    BuiltIn { name: "skl", summary: "Intel Gen9 (Skylake)", make: gen9 },
    BuiltIn { name: "icl", summary: "Intel Gen11 (Ice Lake)", make: gen11 },
    BuiltIn { name: "tgl", summary: "Intel Gen12 (Tiger Lake)", make: gen11 },
];

impl Target {
    /// The name and a summary of each built-in target.
    pub fn built_in() -> impl Iterator<Item = (&'static str, &'static str)> {
        TARGETS.iter().map(|target| (target.name, target.summary))
    }

    pub fn named(name: &str) -> Result<Self, TargetError> {
        let targets = TARGETS.iter().map(|target| (target.name, target.make));
        super::file::choose("target", name, targets).map(|make| make())
    }
}

fn vulkan_minimal() -> Target {
    Target { remove: Features::all(), ..Target::default() }
}

fn mali() -> Target {
    Target {
        lower_int64: Int64Classes::all(),
        split_phis64: true,
        lower_rotate: 8 + 16 + 32 + 64,
        lower_constant_division: true,
        multiply_add: MultiplyAdd::Fuse,
        unsigned_derivatives: true,
        conditional_discard: true,
        ..Target::default()
    }
}

/// What the EU of every generation does in one instruction, of the operations that can be lowered.
const EU_OPERATIONS: &[Op] = &[
    Op::IAbs,
    Op::UMin,
    Op::UMax,
    Op::SMin,
    Op::SMax,
    Op::UMulHigh,
    Op::SMulHigh,
    Op::UMulWide,
    Op::SMulWide,
    Op::UAddSat,
    Op::SAddSat,
    Op::URHAdd,
    Op::SRHAdd,
    Op::Rotl,
    Op::Rotr,
    Op::Clz,
    Op::FindLsb,
    Op::BitCount,
    Op::BitReverse,
    Op::ExtractU8,
    Op::ExtractI8,
    Op::ExtractU16,
    Op::ExtractI16,
    Op::BitFieldUExtract,
    Op::BitFieldSExtract,
    Op::Mad,
    Op::Fract,
    Op::Rsqrt,
    Op::NativeRecip,
    Op::FClamp,
    Op::NClamp,
    Op::PackHalf2x16,
    Op::UnpackHalf2x16,
];

fn gen9() -> Target {
    let lowered = crate::lower::lowerable_operations();
    Target {
        lower_int64: Int64Classes::MULTIPLY
            | Int64Classes::MULTIPLY_HIGH
            | Int64Classes::SIGN
            | Int64Classes::DIVIDE
            | Int64Classes::EXTRACT
            | Int64Classes::FIND_MSB
            | Int64Classes::FIND_LSB
            | Int64Classes::BIT_COUNT,
        min_integer_bits: 16,
        lower_operations: lowered.filter(|op| !EU_OPERATIONS.contains(op)).collect(),
        lower_rotate: 8 + 16 + 32 + 64,
        lower_constant_division: true,
        multiply_add: MultiplyAdd::Fuse,
        lower_conversions: true,
        scalar: true,
        conditional_discard: true,
        ..Target::default()
    }
}

/// Gen11 dropped 64-bit integers and gained rotates. Gen12 differs only below the IR.
fn gen11() -> Target {
    Target { lower_int64: Int64Classes::all(), split_phis64: true, lower_rotate: 8 + 64, ..gen9() }
}
