//! Where things lie in memory: sizes of types, offsets of variables, and addresses as numbers.

mod explicit;
mod offsets;
mod place;

pub use explicit::explicit_layout;
pub use offsets::Offsets;
pub use place::{Leaf, Place, copy_as_load_and_store};

use crate::Error;
use nirvana_ir::spv::{addressing_model, decoration};
use nirvana_ir::{Module, NoteKind, Number, Op, Scalar, Table, Type, TypeKind, Value};
use std::rc::Rc;

/// SPIR-V's limit on the nesting of structs, which here counts arrays too.
const MAX_DEPTH: u32 = 255;

/// The room that something takes, in a unit of the caller's choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub size: u32,
    pub align: u32,
}

/// Gives the size of a scalar or vector. Those of other types follow from it.
pub type SizeOf<'f> = &'f dyn Fn(Type) -> Size;

impl Size {
    /// Bytes, with a vector aligned as its lanes are and a boolean in a word.
    pub fn natural(ty: Type) -> Self {
        let align = if ty.is_bool() { 4 } else { ty.bits() / 8 };
        Self { size: align * ty.lanes(), align }
    }

    /// Bytes, as in OpenCL C: a vector is aligned to its size, and three lanes count as four.
    pub fn opencl(ty: Type) -> Self {
        let size = ty.bits().div_ceil(8) * ty.lanes().next_power_of_two();
        Self { size, align: size }
    }

    /// Interface locations, each of four words.
    pub fn slots(ty: Type) -> Self {
        Self { size: (ty.bits().max(32) * ty.lanes()).div_ceil(128), align: 1 }
    }
}

/// What a struct says of the matrices in a member. A stride of 0 packs the columns.
#[derive(Clone, Copy, Debug, Default)]
pub struct MatrixLayout {
    stride: u32,
    row_major: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Member {
    offset: u32,
    matrix: MatrixLayout,
}

#[derive(Clone, Copy, Debug)]
struct Measure {
    size: Size,
    depth: u32,
    /// How many scalars it holds, or as many as can be counted.
    scalars: u32,
    /// Whether a specialization constant's default went into it.
    is_provisional: bool,
}

type StructLayout = (Measure, Rc<[Member]>);

/// The sizes and member offsets of a module's types, worked out on demand.
pub struct Layout<'f> {
    size_of: SizeOf<'f>,
    /// Whether offsets and strides in the module are obeyed.
    obeys_decorations: bool,
    structs: Table<Type, Option<StructLayout>>,
    defaults: Option<Table<Value, Option<Scalar>>>,
}

fn refusal(message: &str) -> Error {
    Error::at(Value::NONE, message)
}

fn too_large() -> Error {
    refusal("a type or variable ends beyond offset 4294967295")
}

impl<'f> Layout<'f> {
    /// The module's own offsets are in bytes, so they count only if `size_of` is too.
    pub fn new(size_of: SizeOf<'f>) -> Self {
        Self { obeys_decorations: size_of(Type::U32).size == 4, ..Self::undecorated(size_of) }
    }

    /// For inputs and outputs, whose offsets are those of transform feedback.
    pub fn undecorated(size_of: SizeOf<'f>) -> Self {
        Self { size_of, obeys_decorations: false, structs: Table::default(), defaults: None }
    }

    /// Whether each lane of a vector has an offset of its own.
    fn counts_lanes(&self) -> bool {
        (self.size_of)(Type::U32.with_lanes(2)).size > (self.size_of)(Type::U32).size
    }

    /// The size of a type, in which a runtime array is empty.
    pub fn size(&mut self, module: &Module, ty: Type) -> Result<Size, Error> {
        Ok(self.measure(module, ty, MatrixLayout::default(), 0)?.size)
    }

    /// As [`size`](Self::size), refusing a type that specialization can change.
    pub fn fixed_size(&mut self, module: &Module, ty: Type) -> Result<Size, Error> {
        let measure = self.measure(module, ty, MatrixLayout::default(), 0)?;
        if measure.is_provisional {
            return Err(refusal("an array's length is a specialization constant; set it first"));
        }
        Ok(measure.size)
    }

    fn measure(
        &mut self,
        module: &Module,
        ty: Type,
        matrix: MatrixLayout,
        depth: u32,
    ) -> Result<Measure, Error> {
        let too_deep = || refusal("types are nested more than 255 deep");
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let leaf = |ty: Type| {
            let Size { size, align } = (self.size_of)(ty);
            let size = Size { size, align: align.max(1) };
            Measure { size, depth: 0, scalars: ty.lanes(), is_provisional: false }
        };
        let (part, count, stride, is_provisional) = match *module.types.kind(ty) {
            TypeKind::Numeric => return Ok(leaf(ty)),
            TypeKind::Struct { .. } => {
                let measure = self.lay_out_struct(module, ty, depth)?.0;
                return if measure.depth > MAX_DEPTH { Err(too_deep()) } else { Ok(measure) };
            }
            TypeKind::Matrix { column, columns } if matrix.row_major => {
                (column.with_lanes(columns), column.lanes(), matrix.stride, false)
            }
            TypeKind::Matrix { column, columns } => (column, columns, matrix.stride, false),
            TypeKind::RuntimeArray { element, stride } => (element, 0, stride, false),
            TypeKind::Array { element, stride, .. } => match module.part_count(ty) {
                Some(count) => (element, count, stride, false),
                None => (element, self.default_length(module, ty)?, stride, true),
            },
            _ if module.header.addressing == addressing_model::Physical32 => {
                return Ok(leaf(Type::U32));
            }
            _ => return Ok(leaf(Type::U64)),
        };
        let part = self.measure(module, part, matrix, depth + 1)?;
        let size = self.stride_or(stride, part.size)?.checked_mul(count).ok_or_else(too_large)?;
        Ok(Measure {
            size: Size { size, ..part.size },
            depth: part.depth + 1,
            scalars: part.scalars.saturating_mul(count),
            is_provisional: is_provisional || part.is_provisional,
        })
    }

    fn stride_or(&self, declared: u32, part: Size) -> Result<u32, Error> {
        if declared != 0 && self.obeys_decorations {
            return Ok(declared);
        }
        part.size.checked_next_multiple_of(part.align).ok_or_else(too_large)
    }

    fn lay_out_struct(
        &mut self,
        module: &Module,
        ty: Type,
        depth: u32,
    ) -> Result<StructLayout, Error> {
        if let Some(known) = &self.structs[ty] {
            return Ok(known.clone());
        }
        let (types, notes) = (module.types.members(ty), module.types.notes(ty));
        let mut members = vec![(None, MatrixLayout::default()); types.len()];
        for note in module.notes(notes).filter(|_| self.obeys_decorations) {
            let Some((offset, matrix)) = members.get_mut(note.member as usize) else { continue };
            let word = module[note.words].first().copied();
            match note.kind {
                NoteKind::Decoration(decoration::Offset) => *offset = word,
                NoteKind::Decoration(decoration::MatrixStride) => matrix.stride = word.unwrap_or(0),
                NoteKind::Decoration(decoration::RowMajor) => matrix.row_major = true,
                _ => {}
            }
        }
        let is_packed = module.decoration(notes, decoration::CPacked).is_some();
        let size = Size { size: 0, align: 1 };
        let mut whole = Measure { size, depth: 0, scalars: 0, is_provisional: false };
        let place = |(&ty, (offset, matrix)): (&Type, (Option<u32>, _))| {
            let part = self.measure(module, ty, matrix, depth + 1)?;
            let align = if is_packed { 1 } else { part.size.align };
            let offset = offset.or(whole.size.size.checked_next_multiple_of(align));
            let end = offset.and_then(|at| at.checked_add(part.size.size)).ok_or_else(too_large)?;
            whole.size =
                Size { size: whole.size.size.max(end), align: whole.size.align.max(align) };
            whole.depth = whole.depth.max(part.depth + 1);
            whole.scalars = whole.scalars.saturating_add(part.scalars);
            whole.is_provisional |= part.is_provisional;
            Ok(Member { offset: end - part.size.size, matrix })
        };
        let members = types.iter().zip(members).map(place).collect::<Result<_, Error>>()?;
        whole.size.size = self.stride_or(0, whole.size)?;
        Ok(self.structs[ty].insert((whole, members)).clone())
    }

    /// The offset of a struct's member.
    pub fn member_offset(&mut self, module: &Module, ty: Type, index: u32) -> Result<u32, Error> {
        Ok(self.lay_out_struct(module, ty, 0)?.1[index as usize].offset)
    }

    /// The distance from one part to the next of anything but a struct.
    pub fn stride(
        &mut self,
        module: &Module,
        ty: Type,
        matrix: MatrixLayout,
    ) -> Result<u32, Error> {
        let (part, declared) = match *module.types.kind(ty) {
            TypeKind::Array { element, stride, .. }
            | TypeKind::RuntimeArray { element, stride } => (element, stride),
            TypeKind::Matrix { column, .. } if matrix.row_major => (column.lane(), 0),
            TypeKind::Matrix { column, .. } => (column, matrix.stride),
            _ => (ty.lane(), if matrix.row_major { matrix.stride } else { 0 }),
        };
        let part = self.measure(module, part, matrix, 0)?;
        self.stride_or(declared, part.size)
    }

    /// An array's length while no specialization constant is set.
    fn default_length(&mut self, module: &Module, array: Type) -> Result<u32, Error> {
        let defaults = self.defaults.get_or_insert_with(|| default_values(module));
        let length = match *module.types.kind(array) {
            TypeKind::Array { length, .. } => defaults[module.resolve(length)],
            _ => None,
        };
        let length = length.ok_or_else(|| refusal("an array's length cannot be computed"))?;
        length.bits().try_into().map_err(|_| too_large())
    }
}

/// The scalar specialization constants, and what is computed from them, at their defaults.
fn default_values(module: &Module) -> Table<Value, Option<Scalar>> {
    let mut defaults: Table<Value, Option<Scalar>> = Table::default();
    for &global in module.globals.iter().filter(|&&global| module.ty(global).is_scalar()) {
        let (inst, known) = (&module[global], |&arg| module.as_splat(arg).or(defaults[arg]));
        defaults[global] = match inst.op {
            Op::SpecConst => Some(Scalar::new(inst.imm, inst.ty.bits())),
            Op::Bitcast => known(&module.arg(global, 0)),
            Op::Extract => {
                module.args(module.arg(global, 0)).get(inst.imm as usize).and_then(known)
            }
            op => (module.args(global).iter().map(known).collect::<Option<Vec<_>>>())
                .and_then(|args| Some(op.eval(&args, inst.ty.bits())?.value)),
        };
    }
    defaults
}
