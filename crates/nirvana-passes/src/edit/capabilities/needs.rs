//! The capabilities and extensions that a module's contents call for.
//!
//! Most come from the grammar. Where any of several would do, all count as needed.

use crate::edit::notes::decoration_of;
use nirvana_ir::spv::capability::*;
use nirvana_ir::spv::{self, Entry, Kind, decoration, dim, image_format, storage_class};
use nirvana_ir::{
    Flags, Generic, ImageType, Immediate, Module, Notes, Op, Props, Table, Type, TypeKind, Value,
};
use std::collections::BTreeSet;

pub struct Needs<'m> {
    module: &'m Module,
    pub capabilities: BTreeSet<u32>,
    pub extensions: BTreeSet<&'static str>,
    seen_values: Table<Value, bool>,
    values: Vec<Value>,
    /// Types to look at, each with the storage class that it is in, if any.
    types: Vec<(Type, Option<u32>)>,
}

/// The capabilities that let 8-bit and 16-bit numbers be in a storage class.
fn storage_capabilities(bits: u32, class: Option<u32>) -> &'static [u32] {
    use storage_class::*;
    match (bits, class) {
        (16, Some(Input | Output)) => &[StorageInputOutput16],
        (16, Some(PushConstant)) => &[StoragePushConstant16],
        (16, Some(Uniform)) => &[UniformAndStorageBuffer16BitAccess, StorageBuffer16BitAccess],
        (16, Some(StorageBuffer | PhysicalStorageBuffer | ShaderRecordBufferKHR)) => {
            &[StorageBuffer16BitAccess]
        }
        (8, Some(PushConstant)) => &[StoragePushConstant8],
        (8, Some(Uniform)) => &[UniformAndStorageBuffer8BitAccess, StorageBuffer8BitAccess],
        (8, Some(StorageBuffer | PhysicalStorageBuffer | ShaderRecordBufferKHR)) => {
            &[StorageBuffer8BitAccess]
        }
        _ => &[],
    }
}

impl<'m> Needs<'m> {
    pub fn of(module: &'m Module) -> Self {
        let mut needs = Self {
            module,
            capabilities: BTreeSet::new(),
            extensions: BTreeSet::new(),
            seen_values: Table::new(module.value_bound(), false),
            values: module.globals.iter().chain(&module.debug.declarations).copied().collect(),
            types: Vec::new(),
        };
        needs.functions();
        let mut seen_types = rustc_hash::FxHashSet::default();
        while !needs.values.is_empty() || !needs.types.is_empty() {
            while let Some(value) = needs.values.pop() {
                needs.value(module.resolve(value));
            }
            while let Some((ty, class)) = needs.types.pop() {
                if seen_types.insert((ty, class)) {
                    needs.ty(ty, class);
                }
            }
        }
        needs
    }

    fn need(&mut self, capabilities: &[u32]) {
        self.capabilities.extend(capabilities);
    }

    fn need_if(&mut self, condition: bool, capability: u32) {
        self.capabilities.extend(condition.then_some(capability));
    }

    fn entry(&mut self, entry: Option<&'static Entry>) {
        if let Some(entry) = entry {
            self.need(entry.capabilities());
            self.extensions.extend(entry.extensions());
        }
    }

    fn enumerant(&mut self, kind: Kind, number: u32) {
        self.entry(kind.enumerants().get(number));
    }

    /// An instruction whose literal operands are not looked at, and so may be anything.
    fn carried(&mut self, entry: Option<&'static Entry>) {
        self.entry(entry);
        for operand in entry.map_or(&[][..], Entry::operands) {
            operand.0.enumerants().all().iter().for_each(|enumerant| self.entry(Some(enumerant)));
        }
    }

    fn functions(&mut self) {
        let (module, cfg) = (self.module, self.module.cfg());
        self.need_if(module.entry_points.is_empty(), Linkage);
        self.enumerant(Kind::AddressingModel, module.header.addressing);
        self.enumerant(Kind::MemoryModel, module.header.memory_model);
        for entry in &module.entry_points {
            self.enumerant(Kind::ExecutionModel, entry.model);
        }
        for &func in module.functions() {
            self.notes(module[func].notes);
            self.types.push((module[func].result, None));
            self.values.extend(module.params(module[func].entry));
            for mode in &module[func].modes {
                self.enumerant(Kind::ExecutionMode, mode.mode);
                self.values.extend(&mode.values);
            }
        }
        for &block in cfg.blocks() {
            self.values.extend(module.params(block));
            self.values.extend(module.edges(block).iter().flat_map(|edge| &module[edge.args]));
            for inst in module.insts(block) {
                self.values.push(inst);
                let marked = module.marks(inst).map(|mark| module.resolve(module.arg(mark, 1)));
                self.values.extend(marked.filter(|&value| module.op(value).is(Props::CONSTANT)));
            }
        }
    }

    fn notes(&mut self, notes: Notes) {
        for note in self.module.notes(notes) {
            let Some(kind) = decoration_of(note) else { continue };
            self.enumerant(Kind::Decoration, kind);
            if let (decoration::BuiltIn, &[built_in]) = (kind, &self.module[note.words]) {
                self.enumerant(Kind::BuiltIn, built_in);
            }
        }
    }

    fn value(&mut self, value: Value) {
        if std::mem::replace(&mut self.seen_values[value], true) {
            return;
        }
        let module = self.module;
        let (inst, info, args) = (&module[value], module.op(value).info(), module.args(value));
        self.values.extend(args);
        self.types
            .push((if inst.op == Op::TypeRef { Type(inst.imm as u32) } else { inst.ty }, None));
        self.notes(module.notes_of(value));
        self.need_if(inst.flags.contains(Flags::NON_UNIFORM), ShaderNonUniform);
        self.entry(info.spirv.and_then(|opcode| spv::instructions().get(opcode)));
        self.entry(info.glsl.and_then(|number| spv::extended_set("GLSL.std.450")?.get(number)));
        match info.immediate {
            Immediate::GroupOperation => self.enumerant(Kind::GroupOperation, inst.imm as u32),
            Immediate::ImageOperands => {
                let bits = (0..32).map(|bit| inst.imm as u32 & 1 << bit).filter(|&bit| bit != 0);
                bits.for_each(|bit| self.enumerant(Kind::ImageOperands, bit));
            }
            _ => {}
        }
        let is_wide = |&value: &Value| module.ty(value).is_int() && module.ty(value).bits() == 64;
        let has_wide_operand = || args.iter().chain([&value]).any(is_wide);
        match inst.op {
            Op::Generic | Op::GenericExit => self.generic(value, has_wide_operand()),
            Op::DemoteIf => self.need(&[DemoteToHelperInvocation]),
            Op::ImageRead | Op::SparseImageRead => {
                self.need_if(self.lacks_format(args[0]), StorageImageReadWithoutFormat);
            }
            Op::ImageWrite => {
                self.need_if(self.lacks_format(args[0]), StorageImageWriteWithoutFormat)
            }
            op => self.need_if(op.is(Props::ATOMIC) && has_wide_operand(), Int64Atomics),
        }
    }

    fn generic(&mut self, value: Value, has_wide_operand: bool) {
        let generic = Generic::from_imm(self.module[value].imm);
        self.carried(spv::instructions().get(generic.opcode.into()));
        if generic.is_extended() {
            let set = spv::extended_set(&self.module.header.imports[usize::from(generic.set)]);
            self.carried(set.and_then(|set| set.get(generic.number)));
        } else {
            // Atomics and image accesses through untyped pointers come here.
            self.need_if(has_wide_operand, Int64Atomics);
            if self.module.args(value).iter().any(|&arg| self.lacks_format(arg)) {
                self.need(&[StorageImageReadWithoutFormat, StorageImageWriteWithoutFormat]);
            }
        }
    }

    fn lacks_format(&self, image: Value) -> bool {
        matches!(self.module.types.kind(self.module.ty(image)), TypeKind::Image(image)
            if u32::from(image.format) == image_format::Unknown && u32::from(image.dim) != dim::SubpassData)
    }

    fn ty(&mut self, ty: Type, class: Option<u32>) {
        let module = self.module;
        self.notes(module.types.notes(ty));
        match *module.types.kind(ty) {
            TypeKind::Void | TypeKind::Sampler => {}
            TypeKind::Numeric => self.number(ty.lane(), class),
            TypeKind::Matrix { column: part, .. }
            | TypeKind::RuntimeArray { element: part, .. }
            | TypeKind::SampledImage { image: part } => self.types.push((part, class)),
            TypeKind::Array { element, length, .. } => {
                self.types.push((element, class));
                self.values.push(length);
            }
            TypeKind::Struct { members } => {
                self.types.extend(module[members].iter().map(|&member| (member, class)));
            }
            TypeKind::Function { result, params } => {
                self.types.extend(module[params].iter().chain([&result]).map(|&ty| (ty, None)));
            }
            TypeKind::Pointer { class, pointee, .. } => {
                self.enumerant(Kind::StorageClass, class);
                self.types.push((pointee, Some(class)));
            }
            TypeKind::Image(image) => self.image(image),
            TypeKind::Opaque { opcode, operands } => {
                self.carried(spv::instructions().get(opcode));
                self.values.extend(&module[operands]);
                // It may be, or point to, a narrow number in any storage.
                self.any_storage(8);
                self.any_storage(16);
            }
        }
    }

    fn any_storage(&mut self, bits: u32) {
        use storage_class::*;
        for class in [Input, PushConstant, Uniform] {
            self.need(storage_capabilities(bits, Some(class)));
        }
    }

    fn number(&mut self, ty: Type, class: Option<u32>) {
        let capability = match (ty.is_float(), ty.bits()) {
            (true, 16) => Float16,
            (true, 64) => Float64,
            (false, 8) => Int8,
            (false, 16) => Int16,
            (false, 64) => Int64,
            _ => return,
        };
        self.need(&[capability]);
        self.need(storage_capabilities(ty.bits(), class));
        // Without its own capability, the type is declared by virtue of those for storage.
        if !self.module.header.has(capability) {
            self.any_storage(ty.bits());
        }
    }

    fn image(&mut self, image: ImageType) {
        self.types.push((image.texel, None));
        self.enumerant(Kind::Dim, image.dim.into());
        self.enumerant(Kind::ImageFormat, image.format.into());
        let is_storage = image.sampled != 1;
        self.need_if(is_storage && image.multisampled, StorageImageMultisample);
        self.need_if(is_storage && image.multisampled && image.arrayed, ImageMSArray);
        let (sampled, storage) = match image.dim.into() {
            dim::Dim1D => (Sampled1D, Image1D),
            dim::Buffer => (SampledBuffer, ImageBuffer),
            dim::Cube if image.arrayed => (SampledCubeArray, ImageCubeArray),
            _ => return,
        };
        self.need(&[sampled]);
        self.need_if(is_storage, storage);
    }
}
