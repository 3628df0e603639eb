//! Entry points: their stage, workgroup size and interface.

use super::types::Structs;
use super::{TypeInfo, enumerant};
use nirvana_ir::spv::{Kind, built_in, decoration, execution_mode, execution_model};
use nirvana_ir::{Func, Modes, Module, Op, Table, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryPoint {
    pub name: String,
    /// SPIR-V's name for its execution model.
    pub stage: &'static str,
    pub modes: Vec<&'static str>,
    pub workgroup_size: Option<[Size; 3]>,
    /// Indices into [`Reflection::inputs`](super::Reflection::inputs).
    pub inputs: Vec<usize>,
    pub outputs: Vec<usize>,
    /// Indices into the descriptors. Only from SPIR-V 1.4 does an entry point list its own.
    pub descriptors: Option<Vec<usize>>,
    /// A kernel's parameters.
    pub parameters: Vec<TypeInfo>,
}

/// The length of an array, or a side of a workgroup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Fixed(u64),
    /// A specialization constant.
    Spec {
        id: u32,
        default: u64,
    },
    /// An operation on specialization constants.
    Computed,
    /// Whatever fits in the buffer, or the host binds.
    Runtime,
}

impl Size {
    pub(super) fn of(module: &Module, value: Value) -> Self {
        let value = module.resolve(value);
        match (module.op(value), module.decoration_word(value, decoration::SpecId)) {
            (Op::SpecConst, Some(id)) => Self::Spec { id, default: module[value].imm },
            (Op::Const | Op::SpecConst, _) => Self::Fixed(module[value].imm),
            _ => Self::Computed,
        }
    }

    /// The size if nothing is specialised.
    pub fn value(self) -> Option<u64> {
        match self {
            Self::Fixed(size) | Self::Spec { default: size, .. } => Some(size),
            Self::Computed | Self::Runtime => None,
        }
    }
}

pub(super) fn describe(
    module: &Module,
    structs: &mut Structs,
    positions: &Table<Value, Option<usize>>,
) -> Vec<EntryPoint> {
    // A constant that is this built-in overrides every entry point's execution mode.
    let is_size = |&&value: &&Value| {
        module.op(value) != Op::Variable
            && module.decoration_word(value, decoration::BuiltIn) == Some(built_in::WorkgroupSize)
    };
    let declared = module.globals.iter().chain(&module.pinned).find(is_size);
    let declared = declared.and_then(|&value| sizes(module, module.args(value)));
    let describe = |entry: &nirvana_ir::EntryPoint| {
        let listed = |modes: Modes| {
            let variables =
                entry.interface.iter().filter(|&&value| module.mode(value).intersects(modes));
            variables.filter_map(|&value| positions[value]).collect()
        };
        let function = &module[entry.function];
        use execution_model::*;
        let has_workgroups =
            [GLCompute, Kernel, TaskNV, MeshNV, TaskEXT, MeshEXT].contains(&entry.model);
        EntryPoint {
            name: entry.name.clone(),
            stage: enumerant(Kind::ExecutionModel, entry.model),
            modes: function
                .modes
                .iter()
                .map(|mode| enumerant(Kind::ExecutionMode, mode.mode))
                .collect(),
            workgroup_size: declared
                .filter(|_| has_workgroups)
                .or_else(|| local_size(module, entry.function)),
            inputs: listed(Modes::INPUT),
            outputs: listed(Modes::OUTPUT),
            descriptors: (module.header.version >= 4)
                .then(|| listed(!(Modes::INPUT | Modes::OUTPUT))),
            parameters: module
                .params(function.entry)
                .iter()
                .map(|&param| structs.describe(module.ty(param)))
                .collect(),
        }
    };
    module.entry_points.iter().map(describe).collect()
}

fn sizes(module: &Module, values: &[Value]) -> Option<[Size; 3]> {
    Some(values.first_chunk()?.map(|value| Size::of(module, value)))
}

fn local_size(module: &Module, function: Func) -> Option<[Size; 3]> {
    module[function].modes.iter().find_map(|mode| match mode.mode {
        execution_mode::LocalSize => {
            Some(mode.literals.first_chunk()?.map(|n| Size::Fixed(n.into())))
        }
        execution_mode::LocalSizeId => sizes(module, &mode.values),
        _ => None,
    })
}
