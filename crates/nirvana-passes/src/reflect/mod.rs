//! Describes a module: what a host must know to build a pipeline for it.

mod entry_points;
mod types;
mod variables;

pub use entry_points::{EntryPoint, Size};
pub use types::{Member, Struct, TypeInfo};
pub use variables::{Capture, Descriptor, Interface, PushConstants, SpecConstant};

use crate::lower::{self, Offsets};
use nirvana_ir::spv::Kind;
use nirvana_ir::{InlineSampler, Modes, Module, Op, Value};

/// Everything is in the order in which the module declares it, used or not.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reflection {
    /// The minor version of SPIR-V 1.
    pub version: u32,
    pub capabilities: Vec<&'static str>,
    pub extensions: Vec<String>,
    pub entry_points: Vec<EntryPoint>,
    pub inputs: Vec<Interface>,
    pub outputs: Vec<Interface>,
    pub descriptors: Vec<Descriptor>,
    pub push_constants: Vec<PushConstants>,
    pub spec_constants: Vec<SpecConstant>,
    pub transform_feedback: Vec<Capture>,
    pub inline_samplers: Vec<Sampler>,
    /// Absent if a variable's size is not known before specialization.
    pub sizes: Option<Sizes>,
    /// What [`TypeInfo::structure`] indexes.
    pub structs: Vec<Struct>,
}

/// What the variables take: memory in bytes, naturally aligned, and the interface in slots of four
/// words. [`Offsets`] takes other rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sizes {
    pub shared_size: u32,
    pub scratch_size: u32,
    pub num_inputs: u32,
    pub num_outputs: u32,
    pub num_uniforms: u32,
}

/// A sampler that an OpenCL kernel declares in its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampler {
    pub addressing: &'static str,
    pub normalized: bool,
    pub filter: &'static str,
}

pub fn reflect(module: &Module) -> Reflection {
    let header = &module.header;
    let mut structs = types::Structs::new(module);
    let mut reflection = Reflection {
        version: header.version,
        capabilities: header.capabilities.iter().map(|&c| enumerant(Kind::Capability, c)).collect(),
        extensions: header.extensions.clone(),
        inline_samplers: inline_samplers(module),
        sizes: sizes(module),
        ..Reflection::default()
    };
    let positions = variables::describe(module, &mut structs, &mut reflection);
    reflection.entry_points = entry_points::describe(module, &mut structs, &positions);
    reflection.structs = structs.finish();
    reflection
}

fn sizes(module: &Module) -> Option<Sizes> {
    let bytes = if module.header.is_kernel() { lower::Size::opencl } else { lower::Size::natural };
    let Offsets { shared_size, scratch_size, .. } =
        Offsets::assign(module, Modes::SHARED | Modes::LOCAL, &bytes).ok()?;
    let interface = Modes::INPUT | Modes::OUTPUT | Modes::UNIFORM | Modes::PUSH_CONSTANT;
    let Offsets { num_inputs, num_outputs, num_uniforms, .. } =
        Offsets::assign(module, interface, &lower::Size::slots).ok()?;
    Some(Sizes { shared_size, scratch_size, num_inputs, num_outputs, num_uniforms })
}

fn enumerant(kind: Kind, number: u32) -> &'static str {
    kind.enumerants().get(number).map_or("Unknown", |entry| entry.name())
}

fn inline_samplers(module: &Module) -> Vec<Sampler> {
    let samplers = (0..module.value_bound() as u32).map(|index| &module[Value(index)]);
    let samplers = samplers.filter(|inst| inst.op == Op::ConstSampler);
    samplers
        .map(|inst| {
            let InlineSampler { addressing, normalized, filter } =
                InlineSampler::from_imm(inst.imm);
            Sampler {
                addressing: enumerant(Kind::SamplerAddressingMode, addressing),
                normalized,
                filter: enumerant(Kind::SamplerFilterMode, filter),
            }
        })
        .collect()
}
