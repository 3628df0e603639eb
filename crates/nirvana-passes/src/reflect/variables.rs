//! The global variables and specialization constants.

use super::types::Structs;
use super::{Reflection, TypeInfo, enumerant};
use nirvana_ir::spv::{Kind, decoration, dim, op};
use nirvana_ir::{
    Flags, Modes, Module, Note, Number, Op, Scalar, ScalarKind, Table, Type, TypeKind, Value,
    Variable,
};

/// An input or an output. The members of a block may have locations and built-ins of their own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interface {
    pub name: Option<String>,
    pub ty: TypeInfo,
    pub location: Option<u32>,
    pub component: Option<u32>,
    /// The index of a dual-source blending output.
    pub index: Option<u32>,
    pub built_in: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Descriptor {
    pub name: Option<String>,
    pub ty: TypeInfo,
    pub set: u32,
    pub binding: u32,
    /// As `VkDescriptorType` names it, in lower case: `uniform_buffer`, `sampled_image` and so on.
    pub kind: &'static str,
    pub image_format: Option<&'static str>,
    pub input_attachment_index: Option<u32>,
    pub readonly: bool,
    pub writeonly: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PushConstants {
    pub name: Option<String>,
    pub ty: TypeInfo,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpecConstant {
    pub name: Option<String>,
    pub ty: Type,
    pub type_name: String,
    pub id: u32,
    pub default: Scalar,
}

impl SpecConstant {
    /// The default, as `--spec` would take it.
    pub fn default_text(&self) -> String {
        match self.ty.scalar_kind() {
            ScalarKind::Bool => (self.default.bits() != 0).to_string(),
            ScalarKind::Unsigned => self.default.bits().to_string(),
            ScalarKind::Signed => self.default.signed().to_string(),
            ScalarKind::Float if self.ty == Type::F64 => format!("{:?}", self.default.to_f64()),
            ScalarKind::Float => format!("{:?}", self.default.to_f64() as f32),
        }
    }
}

/// An output, or a member of one, that transform feedback captures.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Capture {
    pub name: Option<String>,
    pub ty: TypeInfo,
    pub buffer: u32,
    pub offset: u32,
    pub stride: Option<u32>,
    pub stream: u32,
}

/// Returns the index of each input, output and descriptor in its list.
pub(super) fn describe(
    module: &Module,
    structs: &mut Structs,
    out: &mut Reflection,
) -> Table<Value, Option<usize>> {
    let mut positions = Table::default();
    for &global in &module.globals {
        let name =
            module.name(module.notes_of(global), Note::WHOLE).filter(|name| !name.is_empty());
        let word = |kind| module.decoration_word(global, kind);
        if let (Op::SpecConst, Some(id)) = (module.op(global), word(decoration::SpecId)) {
            let ty = module.ty(global);
            let (type_name, default) =
                (structs.describe(ty).name, Scalar::new(module[global].imm, ty.bits()));
            out.spec_constants.push(SpecConstant { name, ty, type_name, id, default });
            continue;
        }
        if module.op(global) != Op::Variable {
            continue;
        }
        let variable = module.variable(global);
        if variable.mode.intersects(Modes::INPUT | Modes::OUTPUT) {
            let interface = Interface {
                name,
                ty: structs.describe(variable.ty),
                location: variable.location,
                component: variable.component,
                index: word(decoration::Index),
                built_in: variable.built_in.map(|number| enumerant(Kind::BuiltIn, number)),
            };
            let is_output = variable.mode == Modes::OUTPUT;
            if is_output {
                add_captures(&interface, &variable, structs, &mut out.transform_feedback);
            }
            let list = if is_output { &mut out.outputs } else { &mut out.inputs };
            positions[global] = Some(list.len());
            list.push(interface);
        } else if variable.mode == Modes::PUSH_CONSTANT {
            out.push_constants.push(PushConstants { name, ty: structs.describe(variable.ty) });
        } else if let Some(binding) = variable.binding {
            let format = variable.image_format.filter(|&format| format != 0);
            positions[global] = Some(out.descriptors.len());
            out.descriptors.push(Descriptor {
                name,
                ty: structs.describe(variable.ty),
                set: variable.set.unwrap_or(0),
                binding,
                kind: descriptor_kind(module, &variable),
                image_format: format.map(|format| enumerant(Kind::ImageFormat, format)),
                input_attachment_index: word(decoration::InputAttachmentIndex),
                readonly: declares(module, global, &variable, Flags::READONLY),
                writeonly: declares(module, global, &variable, Flags::WRITEONLY),
            });
        }
    }
    positions
}

/// The variable's own flags would call every image read-only, since its handle is.
fn declares(module: &Module, global: Value, variable: &Variable, access: Flags) -> bool {
    (module.declared_access(module.notes_of(global)) | module.types.access(variable.ty))
        .contains(access)
}

fn add_captures(
    output: &Interface,
    variable: &Variable,
    structs: &mut Structs,
    out: &mut Vec<Capture>,
) {
    let whole = variable.transform_feedback;
    let (stride, stream) = (whole.and_then(|xfb| xfb.stride), whole.map_or(0, |xfb| xfb.stream));
    if let Some((buffer, offset)) = whole.and_then(|xfb| Some((xfb.buffer, xfb.offset?))) {
        out.push(Capture {
            name: output.name.clone(),
            ty: output.ty.clone(),
            buffer,
            offset,
            stride,
            stream,
        });
    } else if let Some(block) = output.ty.structure {
        out.extend(structs.members(block).iter().filter_map(|member| {
            Some(Capture {
                buffer: member.xfb_buffer.or(whole.map(|xfb| xfb.buffer))?,
                offset: member.offset?,
                stride: member.xfb_stride.or(stride),
                stream,
                name: member.name.clone(),
                ty: member.ty.clone(),
            })
        }));
    }
}

fn descriptor_kind(module: &Module, variable: &Variable) -> &'static str {
    let is_texel_buffer = |ty| matches!(module.types.kind(ty), TypeKind::Image(image) if u32::from(image.dim) == dim::Buffer);
    let ty = module.types.without_arrays(variable.ty);
    match *module.types.kind(ty) {
        _ if variable.mode == Modes::UNIFORM => "uniform_buffer",
        _ if variable.mode == Modes::STORAGE_BUFFER => "storage_buffer",
        TypeKind::Sampler => "sampler",
        TypeKind::SampledImage { image } if is_texel_buffer(image) => "uniform_texel_buffer",
        TypeKind::SampledImage { .. } => "combined_image_sampler",
        TypeKind::Image(image) if u32::from(image.dim) == dim::SubpassData => "input_attachment",
        TypeKind::Image(image) => match (image.sampled == 2, is_texel_buffer(ty)) {
            (true, true) => "storage_texel_buffer",
            (true, false) => "storage_image",
            (false, true) => "uniform_texel_buffer",
            (false, false) => "sampled_image",
        },
        TypeKind::Opaque { opcode: op::TypeAccelerationStructureKHR, .. } => {
            "acceleration_structure"
        }
        _ => "other",
    }
}
