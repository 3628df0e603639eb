//! How types lie in memory, and how many lanes they flatten to.
//!
//! Explicit offsets and strides are obeyed wherever they stand; the rest is laid out as in OpenCL C.

use crate::error::fail;
use crate::{Interpreter, Result};
use nirvana_ir::spv::{addressing_model, decoration};
use nirvana_ir::{Module, NoteKind, Table, Type, TypeKind};

/// SPIR-V's limit on the nesting of structs, which here counts arrays too.
const MAX_DEPTH: u32 = 255;
/// Sizes stop growing here, far beyond what can be allocated, so that sums cannot overflow.
const HUGE: u64 = 1 << 44;

/// A matrix stride in bytes, or 0 for tightly packed columns, and whether it separates rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MatrixLayout(u16);

impl MatrixLayout {
    fn stride(self) -> u64 {
        (self.0 >> 1).into()
    }

    fn is_row_major(self) -> bool {
        self.0 & 1 == 1 && self.stride() != 0
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    pub size: u64,
    pub align: u64,
    pub lanes: u64,
    /// How many parts it has; a runtime array has none.
    pub parts: u64,
    first_member: u32,
    depth: u32,
}

/// A part of a composite.
#[derive(Clone, Copy, Debug, Default)]
pub struct Part {
    pub ty: Type,
    pub offset: u64,
    pub first_lane: u64,
    pub matrix: MatrixLayout,
}

pub struct Layouts {
    declared: Table<Type, Option<Layout>>,
    members: Vec<Part>,
    pub pointer_size: u64,
}

impl Layouts {
    pub fn new(module: &Module) -> Self {
        let narrow = module.header.addressing == addressing_model::Physical32;
        let pointer_size = if narrow { 4 } else { 8 };
        Self { declared: Table::default(), members: Vec::new(), pointer_size }
    }

    /// The layout of a type that the module's values use.
    #[inline]
    pub fn of(&self, ty: Type) -> Layout {
        if !ty.is_numeric() {
            return self.declared[ty].unwrap_or_default();
        }
        let lanes = u64::from(ty.lanes());
        let size = u64::from(ty.bits().div_ceil(8)) * lanes.next_power_of_two();
        Layout { size, align: size, lanes, parts: lanes, ..Layout::default() }
    }

    /// The bytes from one part to the next of anything but a struct.
    #[inline]
    pub fn stride(&self, module: &Module, ty: Type, matrix: MatrixLayout) -> u64 {
        match *module.types.kind(ty) {
            TypeKind::Array { element, stride: 0, .. }
            | TypeKind::RuntimeArray { element, stride: 0 } => self.size(module, element, matrix),
            TypeKind::Array { stride, .. } | TypeKind::RuntimeArray { stride, .. } => stride.into(),
            TypeKind::Matrix { column, .. } if matrix.is_row_major() => self.of(column.lane()).size,
            TypeKind::Matrix { column, .. } if matrix.stride() == 0 => self.of(column).size,
            TypeKind::Matrix { .. } => matrix.stride(),
            _ if matrix.is_row_major() => matrix.stride(),
            _ => self.of(ty.lane()).size,
        }
    }

    fn size(&self, module: &Module, ty: Type, matrix: MatrixLayout) -> u64 {
        match *module.types.kind(ty) {
            _ if matrix.stride() == 0 => self.of(ty).size,
            TypeKind::Matrix { column, .. } if matrix.is_row_major() => {
                matrix.stride() * u64::from(column.lanes())
            }
            TypeKind::Matrix { .. } | TypeKind::Array { .. } => {
                times(self.stride(module, ty, matrix), self.of(ty).parts)
            }
            _ => self.of(ty).size,
        }
    }

    /// Where a part lies. Only a struct's index must be in range.
    #[inline]
    pub fn part(&self, module: &Module, whole: Type, index: u64, matrix: MatrixLayout) -> Part {
        if matches!(module.types.kind(whole), TypeKind::Struct { .. }) {
            return self.members[self.of(whole).first_member as usize + index as usize];
        }
        let ty = module.types.part(whole, 0).unwrap_or(whole);
        let offset = index.wrapping_mul(self.stride(module, whole, matrix));
        Part { ty, offset, first_lane: index.wrapping_mul(self.of(ty).lanes), matrix }
    }

    /// Gives `visit` the offset and size of each scalar of an object, in the order of its lanes.
    pub fn scalars(
        &self,
        module: &Module,
        ty: Type,
        offset: u64,
        matrix: MatrixLayout,
        visit: &mut impl FnMut(u64, usize) -> Result<()>,
    ) -> Result<()> {
        let layout = self.of(ty);
        if ty.is_numeric() {
            let (size, stride) = (self.of(ty.lane()).size, self.stride(module, ty, matrix));
            let at = |lane| offset.wrapping_add(lane * stride);
            return (0..layout.lanes).try_for_each(|lane| visit(at(lane), size as usize));
        }
        if layout.lanes == 0 {
            return Ok(());
        }
        if layout.parts == 0 {
            return visit(offset, layout.size as usize);
        }
        (0..layout.parts).try_for_each(|index| {
            let part = self.part(module, ty, index, matrix);
            self.scalars(module, part.ty, offset.wrapping_add(part.offset), part.matrix, visit)
        })
    }

    fn add_struct(&mut self, module: &Module, ty: Type) -> Layout {
        let (types, first) = (module.types.members(ty), self.members.len());
        let unplaced = |&ty| Part { ty, offset: u64::MAX, ..Part::default() };
        self.members.extend(types.iter().map(unplaced));
        let notes = module.types.notes(ty);
        for note in module.notes(notes).filter(|note| (note.member as usize) < types.len()) {
            let member = &mut self.members[first + note.member as usize];
            let word = module[note.words].first().copied().unwrap_or(0);
            match note.kind {
                NoteKind::Decoration(decoration::Offset) => member.offset = word.into(),
                NoteKind::Decoration(decoration::MatrixStride) => {
                    member.matrix.0 |= (word as u16) << 1;
                }
                NoteKind::Decoration(decoration::RowMajor) => member.matrix.0 |= 1,
                _ => {}
            }
        }
        let packed = module.decoration(notes, decoration::CPacked).is_some();
        let (parts, first_member) = (types.len() as u64, first as u32);
        let mut whole = Layout { align: 1, parts, first_member, ..Layout::default() };
        for at in first..self.members.len() {
            let mut member = self.members[at];
            let layout = self.of(member.ty);
            let align = if packed { 1 } else { layout.align.max(1) };
            if member.offset == u64::MAX {
                member.offset = whole.size.next_multiple_of(align);
            }
            member.first_lane = whole.lanes;
            let end = member.offset + self.size(module, member.ty, member.matrix);
            whole.size = whole.size.max(end).min(HUGE);
            whole.align = whole.align.max(align);
            whole.lanes = (whole.lanes + layout.lanes).min(HUGE);
            whole.depth = whole.depth.max(layout.depth + 1);
            self.members[at] = member;
        }
        Layout { size: whole.size.next_multiple_of(whole.align), ..whole }
    }
}

fn times(x: u64, y: u64) -> u64 {
    x.saturating_mul(y).min(HUGE)
}

impl Interpreter<'_> {
    /// Works out the layout of a type and its parts. An array's length must have been computed.
    #[inline]
    pub(crate) fn lay_out(&mut self, ty: Type, depth: u32) -> Result<Layout> {
        if !ty.is_numeric() && ty != Type::VOID && self.layouts.declared[ty].is_none() {
            let layout = (depth <= MAX_DEPTH).then(|| self.new_layout(ty, depth)).transpose()?;
            if layout.is_none_or(|layout| layout.depth > MAX_DEPTH) {
                fail!(Unsupported, "types are nested more than {MAX_DEPTH} deep");
            }
            self.layouts.declared[ty] = layout;
        }
        Ok(self.layouts.of(ty))
    }

    fn new_layout(&mut self, ty: Type, depth: u32) -> Result<Layout> {
        let module = self.module;
        let single = |size| Layout { size, align: size, lanes: 1, ..Layout::default() };
        let (element, parts) = match *module.types.kind(ty) {
            TypeKind::Matrix { column, columns } => (column, columns.into()),
            TypeKind::Array { element, length, .. } => (element, self.constant_bits(length)?),
            TypeKind::RuntimeArray { element, .. } => (element, 0),
            TypeKind::Struct { .. } => {
                for &member in module.types.members(ty) {
                    self.lay_out(member, depth + 1)?;
                }
                return Ok(self.layouts.add_struct(module, ty));
            }
            TypeKind::Pointer { .. } => return Ok(single(self.layouts.pointer_size)),
            _ => return Ok(single(8)),
        };
        let part = self.lay_out(element, depth + 1)?;
        let size = times(self.layouts.stride(module, ty, MatrixLayout::default()), parts);
        Ok(Layout { size, lanes: times(part.lanes, parts), parts, depth: part.depth + 1, ..part })
    }
}
