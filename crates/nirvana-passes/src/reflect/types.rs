//! Types and their layout. Structs stand in one table, so that nothing here nests.

use super::{Size, enumerant};
use nirvana_ir::spv::{self, Kind, decoration, storage_class};
use nirvana_ir::{Module, Note, NoteKind, Table, Type, TypeKind};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TypeInfo {
    /// The type inside any arrays, such as `f32x4`, `f32x4x4`, `image2D` or a struct's name.
    pub name: String,
    /// The lengths of those arrays, outermost first.
    pub array: Vec<Size>,
    /// The stride of the outermost.
    pub array_stride: Option<u32>,
    /// The struct that it is or points to, in [`Reflection::structs`](super::Reflection::structs).
    pub structure: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Struct {
    pub name: Option<String>,
    /// The end of the last member, if it has offsets. A runtime array counts as empty.
    pub size: Option<u64>,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Member {
    pub name: Option<String>,
    pub ty: TypeInfo,
    pub offset: Option<u32>,
    pub matrix_stride: Option<u32>,
    pub row_major: bool,
    pub location: Option<u32>,
    pub component: Option<u32>,
    pub built_in: Option<&'static str>,
    pub(super) xfb_buffer: Option<u32>,
    pub(super) xfb_stride: Option<u32>,
}

/// Arrays nested deeper than this are not listed.
const MAX_DIMENSIONS: usize = 255;

/// The structs that the description has mentioned.
pub(super) struct Structs<'a> {
    module: &'a Module,
    types: Vec<Type>,
    /// One more than a struct's index in `types`.
    numbers: Table<Type, u32>,
    described: Vec<Struct>,
}

impl<'a> Structs<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, types: Vec::new(), numbers: Table::default(), described: Vec::new() }
    }

    pub fn describe(&mut self, mut ty: Type) -> TypeInfo {
        let (module, mut info) = (self.module, TypeInfo::default());
        while info.array.len() < MAX_DIMENSIONS {
            let (element, length, stride) = match *module.types.kind(ty) {
                TypeKind::Array { element, length, stride } => {
                    (element, Size::of(module, length), stride)
                }
                TypeKind::RuntimeArray { element, stride } => (element, Size::Runtime, stride),
                _ => break,
            };
            if info.array.is_empty() {
                info.array_stride = (stride != 0).then_some(stride);
            }
            info.array.push(length);
            ty = element;
        }
        info.name = name(module, ty, true);
        let structure = module.types.pointee(ty).unwrap_or(ty);
        if matches!(module.types.kind(structure), TypeKind::Struct { .. }) {
            if self.numbers[structure] == 0 {
                self.types.push(structure);
                self.numbers[structure] = self.types.len() as u32;
            }
            info.structure = Some(self.numbers[structure] as usize - 1);
        }
        info
    }

    /// The members of a struct that has been mentioned.
    pub fn members(&mut self, index: usize) -> &[Member] {
        while self.described.len() <= index {
            let ty = self.types[self.described.len()];
            let name = self.module.name(self.module.types.notes(ty), Note::WHOLE);
            let members = self.describe_members(ty);
            self.described.push(Struct { name, size: None, members });
        }
        &self.described[index].members
    }

    fn describe_members(&mut self, ty: Type) -> Vec<Member> {
        let module = self.module;
        let bare = |&ty| Member { ty: self.describe(ty), ..Member::default() };
        let mut members: Vec<Member> = module.types.members(ty).iter().map(bare).collect();
        for note in module.notes(module.types.notes(ty)) {
            let Some(member) = members.get_mut(note.member as usize) else { continue };
            let word = module[note.words].first().copied();
            match note.kind {
                NoteKind::Name => member.name = Some(Module::unpack_string(&module[note.words])),
                NoteKind::Decoration(decoration::Offset) => member.offset = word,
                NoteKind::Decoration(decoration::MatrixStride) => member.matrix_stride = word,
                NoteKind::Decoration(decoration::RowMajor) => member.row_major = true,
                NoteKind::Decoration(decoration::Location) => member.location = word,
                NoteKind::Decoration(decoration::Component) => member.component = word,
                NoteKind::Decoration(decoration::XfbBuffer) => member.xfb_buffer = word,
                NoteKind::Decoration(decoration::XfbStride) => member.xfb_stride = word,
                NoteKind::Decoration(decoration::BuiltIn) => {
                    member.built_in = word.map(|word| enumerant(Kind::BuiltIn, word));
                }
                _ => {}
            }
        }
        members
    }

    pub fn finish(mut self) -> Vec<Struct> {
        while self.described.len() < self.types.len() {
            self.members(self.described.len());
        }
        // A struct is declared after those that it holds.
        let mut order: Vec<usize> = (0..self.types.len()).collect();
        order.sort_unstable_by_key(|&index| self.types[index].0);
        for index in order {
            let members = self.described[index]
                .members
                .iter()
                .zip(self.module.types.members(self.types[index]));
            let mut ends = members
                .map(|(member, &ty)| u64::from(member.offset?).checked_add(self.size(member, ty)?));
            self.described[index].size = ends.try_fold(0, |size, end| Some(end?.max(size)));
        }
        self.described
    }

    fn size(&self, member: &Member, ty: Type) -> Option<u64> {
        match *self.module.types.kind(ty) {
            TypeKind::Numeric => Some((ty.lanes() * ty.bits() / 8).into()),
            TypeKind::Matrix { column, columns } => {
                let vectors = if member.row_major { column.lanes() } else { columns };
                Some(u64::from(member.matrix_stride?) * u64::from(vectors))
            }
            TypeKind::Array { stride, .. } => {
                member.ty.array[0].value()?.checked_mul(stride.into())
            }
            TypeKind::RuntimeArray { .. } => Some(0),
            TypeKind::Struct { .. } => self.described[member.ty.structure?].size,
            TypeKind::Pointer { class: storage_class::PhysicalStorageBuffer, .. } => Some(8),
            _ => None,
        }
    }
}

/// `opens` says whether to name what a pointer or a sampled image holds.
fn name(module: &Module, ty: Type, opens: bool) -> String {
    match *module.types.kind(ty) {
        TypeKind::Void | TypeKind::Numeric => nirvana_ir::text::describe_type(module, ty),
        TypeKind::Matrix { column, columns } => {
            format!("{}x{columns}", name(module, column, false))
        }
        TypeKind::Struct { .. } => {
            let name = module.name(module.types.notes(ty), Note::WHOLE);
            name.filter(|name| !name.is_empty()).unwrap_or_else(|| "struct".to_owned())
        }
        TypeKind::Image(image) => format!(
            "image{}{}{}<{}>",
            enumerant(Kind::Dim, image.dim.into()),
            if image.multisampled { "MS" } else { "" },
            if image.arrayed { "Array" } else { "" },
            name(module, image.texel, false),
        ),
        TypeKind::Sampler => "sampler".to_owned(),
        TypeKind::SampledImage { image } if opens => {
            format!("sampled {}", name(module, image, false))
        }
        TypeKind::Pointer { class, pointee, .. } if opens => {
            format!(
                "ptr<{}, {}>",
                enumerant(Kind::StorageClass, class),
                name(module, pointee, false)
            )
        }
        TypeKind::Opaque { opcode, .. } => {
            let entry = spv::instructions().get(opcode);
            entry.map_or("opaque", |entry| entry.name().trim_start_matches("Type")).to_owned()
        }
        TypeKind::Pointer { .. } => "ptr".to_owned(),
        TypeKind::Array { .. } | TypeKind::RuntimeArray { .. } => "array".to_owned(),
        TypeKind::SampledImage { .. } | TypeKind::Function { .. } => "opaque".to_owned(),
    }
}
