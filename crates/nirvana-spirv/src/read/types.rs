//! Type declarations.

use super::annotations::Annotation;
use super::ids::Kind;
use super::operands::{self, Part, enumerant};
use super::{Forward, Reader, Result, exactly, leading, wrong_count};
use nirvana_ir::spv::{self, op, storage_class};
use nirvana_ir::{Flags, ImageType, Notes, Op, Type, TypeKind, Values};
use smallvec::SmallVec;

type Members = SmallVec<[Type; 16]>;

impl Reader<'_> {
    pub(super) fn declare_type(&mut self, opcode: u32, words: &[u32]) -> Result {
        let ([id], operands) = leading(words)?;
        let annotation = self.annotation_of(id)?;
        annotation.check_members(if opcode == op::TypeStruct { operands.len() } else { 0 })?;
        let ty = match (opcode, operands) {
            (op::TypeVoid, []) => Type::VOID,
            (op::TypeBool, []) => Type::BOOL,
            (op::TypeInt, &[bits @ (8 | 16 | 32 | 64), 0]) => Type::uint(bits),
            (op::TypeInt, &[bits @ (8 | 16 | 32 | 64), 1]) => Type::sint(bits),
            (op::TypeFloat, &[bits @ (16 | 32 | 64)]) => Type::float(bits),
            (op::TypeVector, &[lane, lanes @ 2..=Type::MAX_LANES])
                if self.ids.ty(lane)?.is_scalar() =>
            {
                self.ids.ty(lane)?.with_lanes(lanes)
            }
            (op::TypeStruct, _) => {
                let members = self.members(operands)?;
                self.module.add_struct(&members, annotation.notes)
            }
            (op::TypeFunction, [result, params @ ..]) => {
                let (result, params) = (self.ids.ty(*result)?, self.members(params)?);
                let params = self.module.types.list(&params);
                self.module.types.add(TypeKind::Function { result, params }, Notes::NONE)
            }
            _ => {
                let kind = self.type_kind(opcode, operands, annotation.stride)?;
                if opcode == op::TypePointer && self.is_incomplete_pointer(id) {
                    return self.complete_pointer(id, kind, annotation.notes);
                }
                self.add_type(kind, annotation)
            }
        };
        self.ids.define(id, Kind::Type, ty.0).map(drop)
    }

    fn members(&self, ids: &[u32]) -> Result<Members> {
        let mut members = Members::with_capacity(ids.len());
        for &id in ids {
            members.push(self.object_type(id)?);
        }
        Ok(members)
    }

    /// A type that a value can have.
    #[inline]
    pub(super) fn object_type(&self, id: u32) -> Result<Type> {
        match self.ids.ty(id)? {
            Type::VOID => Err(invalid!("%{id} is void")),
            ty => Ok(ty),
        }
    }

    /// Types that differ only in id or name become one. Other decorations keep them apart.
    #[inline]
    fn add_type(&mut self, kind: TypeKind, annotation: Annotation) -> Type {
        let types = &mut self.module.types;
        if annotation.flags.contains(Flags::DECORATED) {
            return types.add(kind, annotation.notes);
        }
        let ty = types.intern(kind);
        if annotation.notes.is_some() && types.notes(ty).is_none() {
            types.set_notes(ty, annotation.notes);
        }
        ty
    }

    #[inline]
    fn type_kind(&mut self, opcode: u32, words: &[u32], stride: u32) -> Result<TypeKind> {
        Ok(match (opcode, words) {
            (op::TypePointer, &[class, pointee]) => {
                if class > storage_class::StorageBuffer {
                    enumerant(spv::Kind::StorageClass, class)?;
                }
                TypeKind::Pointer { class, pointee: self.ids.ty(pointee)?, stride }
            }
            (op::TypeMatrix, &[column, columns]) => {
                let column = self.ids.ty(column)?;
                if !column.is_vector() || !column.is_float() || !(2..=4).contains(&columns) {
                    return Err(invalid!("a matrix has two to four columns, each a float vector"));
                }
                TypeKind::Matrix { column, columns }
            }
            (op::TypeArray, &[element, length_id]) => {
                let (element, length) =
                    (self.object_type(element)?, self.pinned_operand(length_id)?);
                let inst = &self.module[length];
                let is_unusable = matches!((inst.op, inst.imm), (Op::Const, 0) | (Op::Undef, _));
                if !inst.ty.is_int() || !inst.ty.is_scalar() || is_unusable {
                    return Err(invalid!("its length %{length_id} is not a positive integer"));
                }
                TypeKind::Array { element, length, stride }
            }
            (op::TypeRuntimeArray, &[element]) => {
                TypeKind::RuntimeArray { element: self.object_type(element)?, stride }
            }
            (op::TypeImage, _) => TypeKind::Image(self.image_type(words)?),
            (op::TypeSampler, []) => TypeKind::Sampler,
            (op::TypeSampledImage, &[id]) => {
                let image = self.ids.ty(id)?;
                if !matches!(self.module.types.kind(image), TypeKind::Image(_)) {
                    return Err(invalid!("%{id} is not an image type"));
                }
                TypeKind::SampledImage { image }
            }
            (op::TypeVector, &[_, 0 | 1]) => return Err(invalid!("it has fewer than two lanes")),
            _ => self.opaque_type(opcode, words)?,
        })
    }

    fn image_type(&self, words: &[u32]) -> Result<ImageType> {
        let ([texel, dim, depth, arrayed, multisampled, sampled, format], access) = leading(words)?;
        if access.len() > 1 {
            return Err(wrong_count());
        }
        enumerant(spv::Kind::Dim, dim)?;
        enumerant(spv::Kind::ImageFormat, format)?;
        if depth.max(sampled) > 2 || arrayed.max(multisampled) > 1 || access > [2].as_slice() {
            return Err(invalid!("one of its literals is out of range"));
        }
        Ok(ImageType {
            texel: self.ids.ty(texel)?,
            dim: dim as u16,
            format: format as u16,
            depth: depth as u8,
            arrayed: arrayed == 1,
            multisampled: multisampled == 1,
            sampled: sampled as u8,
            access: access.first().map(|&access| access as u8),
        })
    }

    fn opaque_type(&mut self, opcode: u32, words: &[u32]) -> Result<TypeKind> {
        let mut operands = Values::new();
        for part in operands::split(operands::instruction(opcode)?.operands(), words)? {
            operands.push(match part {
                Part::Id(id) => self.pinned_operand(id)?,
                _ => self.pseudo_operand(part)?,
            });
        }
        self.has_opaque_types = true;
        Ok(TypeKind::Opaque { opcode, operands: self.module.list(&operands) })
    }

    #[inline]
    pub(super) fn is_opaque(&self, ty: Type) -> bool {
        matches!(self.module.types.kind(ty), TypeKind::Opaque { .. })
    }

    pub(super) fn forward_pointer(&mut self, words: &[u32]) -> Result {
        let [id, class] = exactly(words)?;
        if self.ids.kind(id) != Kind::Type {
            // The id in place of a stride keeps it apart from other incomplete pointers.
            let incomplete = TypeKind::Pointer { class, pointee: Type::NONE, stride: id };
            let ty = self.module.types.intern(incomplete);
            self.ids.define(id, Kind::Type, ty.0)?;
            self.defer(Forward::Pointer(id));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn is_incomplete_pointer(&self, id: u32) -> bool {
        let is_incomplete = |ty| self.module.types.pointee(Type(ty)) == Some(Type::NONE);
        self.ids.find(id, Kind::Type).is_some_and(is_incomplete)
    }

    fn complete_pointer(&mut self, id: u32, kind: TypeKind, notes: Notes) -> Result {
        let (ty, types) = (self.ids.ty(id)?, &mut self.module.types);
        let TypeKind::Pointer { pointee, .. } = kind else { return Err(wrong_count()) };
        // So that every cycle of types passes through a struct.
        if pointee >= ty && !matches!(types.kind(pointee), TypeKind::Struct { .. })
            || types.pointee(types.without_arrays(pointee)).is_some()
        {
            return Err(invalid!("a forward pointer must point to a struct"));
        }
        types.redefine(ty, kind);
        types.set_notes(ty, notes);
        Ok(())
    }
}
