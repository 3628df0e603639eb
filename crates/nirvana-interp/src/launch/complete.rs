//! Supplies the resources that a module declares and a host has not given.

use crate::error::fail;
use crate::layout::MatrixLayout;
use crate::memory::MAX_BANK;
use crate::{Binding, Buffer, Format, Image, ImageShape, Interpreter, Lane, Resources, Result};
use nirvana_ir::spv::{dim, storage_class};
use nirvana_ir::{ImageType, Modes, Number, Type, TypeKind, Value};

/// The least size of a buffer.
const BUFFER_BYTES: u64 = 4096;
const IMAGE_SIDE: u32 = 16;
/// How many elements a runtime array of descriptors gets, and the most that any gets.
const RUNTIME_DESCRIPTORS: u64 = 16;
const MAX_DESCRIPTORS: u64 = 4096;

/// Gives the bits of a scalar that is made up, from its binding (none for a push constant), its
/// offset and its type.
pub type Contents<'a> = &'a dyn Fn(Option<Binding>, usize, Type) -> u64;

impl Interpreter<'_> {
    /// The module's resources and an entry point's arguments: where each is bound, and what
    /// declares it. An array is listed once.
    pub fn bindings(&self, entry: usize) -> Vec<(Binding, Value)> {
        let module = self.module;
        if module.header.is_kernel() {
            let entry = module.entry_points.get(entry).map(|entry| module[entry.function].entry);
            let params = entry.iter().flat_map(|&block| module.params(block));
            return (0..).zip(params).map(|(n, &param)| (Binding::new(0, n), param)).collect();
        }
        let modes = Modes::UNIFORM | Modes::STORAGE_BUFFER | Modes::UNIFORM_CONSTANT;
        let bound = module.globals.iter().filter(|&&value| modes.intersects(module.mode(value)));
        bound.map(|&value| (Binding::of(module, value), value)).collect()
    }

    /// What one descriptor of a variable, or a kernel's argument, holds.
    pub fn bound_type(&self, declared: Value) -> Type {
        let (types, ty) = (&self.module.types, self.module.ty(declared));
        let ty = types.pointee(ty).unwrap_or(ty);
        if self.module.header.is_kernel() { ty } else { types.without_arrays(ty) }
    }

    /// The declared size in bytes of what one descriptor or argument holds.
    pub fn bound_size(&self, declared: Value) -> u64 {
        self.layouts.of(self.bound_type(declared)).size
    }

    /// The offset and type of each number in the first `size` bytes of a buffer.
    pub fn buffer_fields(&self, declared: Value, size: usize) -> Vec<(usize, Type)> {
        let (ty, mut fields) = (self.bound_type(declared), Vec::new());
        let class = self.module.types.storage_class(self.module.ty(declared));
        let repeats = self.module.header.is_kernel() && class.is_some();
        let step = if repeats { self.layouts.of(ty).size.max(1) as usize } else { usize::MAX };
        for start in (0..size as u64).step_by(step) {
            self.list_fields(ty, start..size as u64, MatrixLayout::default(), &mut fields);
        }
        fields
    }

    fn list_fields(
        &self,
        ty: Type,
        room: std::ops::Range<u64>,
        matrix: MatrixLayout,
        fields: &mut Vec<(usize, Type)>,
    ) {
        let (layout, kind) = (self.layouts.of(ty), self.module.types.kind(ty));
        if ty.is_scalar() {
            fields.extend(
                (room.start + layout.size <= room.end).then_some((room.start as usize, ty)),
            );
            return;
        }
        let parts =
            if matches!(kind, TypeKind::RuntimeArray { .. }) { room.end } else { layout.parts };
        for index in 0..parts.min(room.end) {
            let part = self.layouts.part(self.module, ty, index, matrix);
            if room.start + part.offset < room.end {
                self.list_fields(part.ty, room.start + part.offset..room.end, part.matrix, fields);
            } else if !matches!(kind, TypeKind::Struct { .. }) {
                break;
            }
        }
    }

    /// Binds whatever is missing, and grows each buffer to its declared size and at least 4,096
    /// bytes. What is added holds `contents`, or zeros.
    pub fn complete(
        &self,
        entry: usize,
        resources: &mut Resources,
        contents: Option<Contents>,
    ) -> Result<()> {
        let (module, mut budget) = (self.module, 4 * MAX_BANK);
        let mut grow = |buffer: &mut Buffer, binding, declared| {
            let old = buffer.bytes().len();
            let size = self.bound_size(declared).max(BUFFER_BYTES);
            let Some(left) = budget.checked_sub(size) else {
                fail!(Unsupported, "the buffers are declared with over {} bytes", 4 * MAX_BANK);
            };
            budget = left;
            buffer.resize(old.max(size as usize));
            let Some(contents) = contents else { return Ok(()) };
            for (offset, ty) in self.buffer_fields(declared, size as usize) {
                if offset >= old {
                    let bits = contents(binding, offset, ty);
                    buffer.write(offset, ty.bits().div_ceil(8) as usize, bits.into());
                }
            }
            Ok(())
        };
        for &value in module.globals.iter().filter(|&&v| module.mode(v) == Modes::PUSH_CONSTANT) {
            grow(&mut resources.push_constants, None, value)?;
        }
        for (first, declared) in self.bindings(entry) {
            let ty = self.bound_type(declared);
            let kind = *module.types.kind(ty);
            for element in 0..self.descriptor_count(declared) {
                let binding = Binding { element, ..first };
                if matches!(kind, TypeKind::Sampler | TypeKind::SampledImage { .. }) {
                    resources.samplers.entry(binding).or_default();
                }
                let class = module.types.storage_class(module.ty(declared));
                if let Some(image) = self.image_type(declared) {
                    let made = || made_up_image(image, binding, contents);
                    resources.images.entry(binding).or_insert_with(made);
                } else if kind != TypeKind::Sampler
                    && (class != Some(storage_class::UniformConstant) || module.header.is_kernel())
                    && !resources.aliases.contains_key(&binding)
                {
                    grow(resources.buffers.entry(binding).or_default(), Some(binding), declared)?;
                }
            }
        }
        Ok(())
    }

    /// The image type of a variable or argument, if it has one.
    pub fn image_type(&self, declared: Value) -> Option<ImageType> {
        let (types, mut ty) = (&self.module.types, self.bound_type(declared));
        if let TypeKind::SampledImage { image } = *types.kind(ty) {
            ty = image;
        }
        if let TypeKind::Image(image) = *types.kind(ty) { Some(image) } else { None }
    }

    fn descriptor_count(&self, declared: Value) -> u32 {
        let types = &self.module.types;
        let ty = types.pointee(self.module.ty(declared)).unwrap_or(Type::VOID);
        (match types.kind(ty) {
            _ if self.module.header.is_kernel() => 1,
            TypeKind::Array { .. } => self.layouts.of(ty).parts.min(MAX_DESCRIPTORS),
            TypeKind::RuntimeArray { .. } => RUNTIME_DESCRIPTORS,
            _ => 1,
        }) as u32
    }
}

fn made_up_image(ty: ImageType, binding: Binding, contents: Option<Contents>) -> Image {
    let (format, side) = (Format::declared(ty.format.into(), ty.texel), IMAGE_SIDE);
    let (extent, layers) = match ty.dim.into() {
        dim::Buffer => ([side * side, 1, 1], 1),
        dim::Dim1D => ([side, 1, 1], 1),
        dim::Dim3D => ([side; 3], 1),
        dim::Cube => ([side, side, 1], 6),
        _ => ([side, side, 1], 1),
    };
    let shape = ImageShape { layers, ..ImageShape::plain(format, extent) };
    let mut data = Buffer::from(vec![0; shape.bytes() as usize]);
    if let Some(contents) = contents {
        for offset in (0..shape.bytes() as usize).step_by(format.bytes()) {
            let channel = |at: usize| match format.is_integer() {
                true => Lane::from(contents(Some(binding), offset + at, Type::U32)),
                false => {
                    let bits = contents(Some(binding), offset + at, Type::F32);
                    Lane::from(bits).number(32).float_to_float(64).into()
                }
            };
            format.write(&mut data, offset, std::array::from_fn(channel));
        }
    }
    Image { shape, data }
}
