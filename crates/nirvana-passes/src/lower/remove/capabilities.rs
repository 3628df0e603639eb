//! Takes the capabilities, extensions and execution modes of removed types out of the header.

use super::refusal;
use super::types::types_holding;
use crate::Error;
use crate::lower::emit::all_values;
use crate::target::Features;
use nirvana_ir::spv::{capability as cap, execution_mode as mode, storage_class as class};
use nirvana_ir::{ExecutionMode, Modes, Module, Op, Table, Type, Value};

/// What declaring narrow storage of one width takes.
struct Storage {
    bits: u32,
    extension: &'static str,
    /// The minor version of SPIR-V from which the extension is not needed.
    core_since: u32,
    /// For storage buffers, uniform buffers, push constants, the interface and shared blocks.
    capabilities: [Option<u32>; 5],
}

const STORAGE: [Storage; 2] = [
    Storage {
        bits: 16,
        extension: "SPV_KHR_16bit_storage",
        core_since: 3,
        capabilities: [
            Some(cap::StorageBuffer16BitAccess),
            Some(cap::UniformAndStorageBuffer16BitAccess),
            Some(cap::StoragePushConstant16),
            Some(cap::StorageInputOutput16),
            Some(cap::WorkgroupMemoryExplicitLayout16BitAccessKHR),
        ],
    },
    Storage {
        bits: 8,
        extension: "SPV_KHR_8bit_storage",
        core_since: 5,
        capabilities: [
            Some(cap::StorageBuffer8BitAccess),
            Some(cap::UniformAndStorageBuffer8BitAccess),
            Some(cap::StoragePushConstant8),
            None,
            Some(cap::WorkgroupMemoryExplicitLayout8BitAccessKHR),
        ],
    },
];

const ARITHMETIC: [(Type, &[u32], &[&str]); 4] = [
    (
        Type::U64,
        &[cap::Int64, cap::Int64Atomics, cap::Int64ImageEXT],
        &["SPV_EXT_shader_image_int64"],
    ),
    (Type::U16, &[cap::Int16], &["SPV_AMD_gpu_shader_int16"]),
    (Type::U8, &[cap::Int8], &[]),
    (
        Type::F16,
        &[
            cap::Float16,
            cap::Float16ImageAMD,
            cap::AtomicFloat16AddEXT,
            cap::AtomicFloat16MinMaxEXT,
        ],
        &["SPV_AMD_gpu_shader_half_float", "SPV_AMD_gpu_shader_half_float_fetch"],
    ),
];

/// Returns whether the header changed.
pub fn remove(module: &mut Module, remove: Features) -> Result<bool, Error> {
    if module.header.is_kernel() {
        return Ok(false);
    }
    let before = module.header.clone();
    for (_, capabilities, extensions) in
        ARITHMETIC.iter().filter(|row| remove.removes_arithmetic(row.0))
    {
        module.header.capabilities.retain(|capability| !capabilities.contains(capability));
        module.header.extensions.retain(|name| !extensions.contains(&name.as_str()));
    }
    for storage in &STORAGE {
        let is_declared = |&capability: &u32| before.has(capability);
        let arithmetic: &[u32] =
            if storage.bits == 8 { &[cap::Int8] } else { &[cap::Int16, cap::Float16] };
        let is_used = storage.capabilities.iter().flatten().chain(arithmetic).any(is_declared);
        let types = [Type::uint(storage.bits), Type::float(storage.bits)];
        if is_used && types.into_iter().any(|ty| remove.removes_arithmetic(ty)) {
            declare_storage(module, storage);
        }
    }
    if remove.removes_arithmetic(Type::F16) {
        drop_half_modes(module)?;
    }
    Ok(module.header != before)
}

/// Declares exactly the storage capabilities of one width that the module still needs.
fn declare_storage(module: &mut Module, storage: &Storage) {
    let holds = types_holding(module, |ty| ty.bits() == storage.bits, |_| false);
    let mut needed = [false; 5];
    let mut pointers = Table::new(module.types.bound(), false);
    for ty in module.types.declared() {
        pointers[ty] = module.types.pointee(ty).is_some_and(|pointee| holds[pointee]);
    }
    let points_there = |ty| pointers[ty];
    let is_placed =
        |&value: &Value| module[value].block().is_some() && module.op(value) != Op::Param;
    let made = all_values(module).filter(|&value| points_there(module.ty(value))).filter(is_placed);
    for value in module.globals.iter().copied().chain(made) {
        let ty = module.ty(value);
        if points_there(ty) {
            let kind = match module.types.storage_class(ty).unwrap_or(class::Function) {
                class::Uniform if module.modes_behind(value) != Modes::STORAGE_BUFFER => 1,
                class::Uniform | class::StorageBuffer | class::PhysicalStorageBuffer => 0,
                class::PushConstant => 2,
                class::Input | class::Output => 3,
                class::Workgroup
                    if storage.capabilities[4].is_some_and(|c| module.header.has(c)) =>
                {
                    4
                }
                _ => continue,
            };
            needed[kind] = true;
        }
    }
    let header = &mut module.header;
    for (&capability, is_needed) in storage.capabilities.iter().zip(needed) {
        match capability {
            Some(capability) if is_needed => header.require(capability),
            _ => header.capabilities.retain(|&declared| Some(declared) != capability),
        }
    }
    let is_declared = header.extensions.iter().any(|name| name == storage.extension);
    if !needed.contains(&true) {
        header.extensions.retain(|name| name != storage.extension);
    } else if header.version < storage.core_since && !is_declared {
        header.extensions.push(storage.extension.to_owned());
    }
}

/// Whether an execution mode says how 16-bit floats behave.
fn is_of_halves(module: &Module, entry: &ExecutionMode) -> bool {
    const BY_WIDTH: [u32; 5] = [
        mode::DenormPreserve,
        mode::DenormFlushToZero,
        mode::SignedZeroInfNanPreserve,
        mode::RoundingModeRTE,
        mode::RoundingModeRTZ,
    ];
    let names_half =
        |&value: &Value| module.op(value) == Op::TypeRef && module[value].imm == Type::F16.0.into();
    (BY_WIDTH.contains(&entry.mode) && entry.literals[..] == [16])
        || entry.values.iter().any(names_half)
}

pub fn controls_halves(module: &Module) -> bool {
    module
        .functions()
        .iter()
        .flat_map(|&func| &module[func].modes)
        .any(|entry| is_of_halves(module, entry))
}

fn drop_half_modes(module: &mut Module) -> Result<(), Error> {
    for func in module.functions().to_vec() {
        let (dropped, kept): (Vec<_>, _) =
            module[func].modes.iter().cloned().partition(|entry| is_of_halves(module, entry));
        if dropped.iter().any(|entry| entry.mode == mode::RoundingModeRTZ) {
            return Err(refusal(Value::NONE, "16-bit floats that round toward zero"));
        }
        module[func].modes = kept;
    }
    Ok(())
}
