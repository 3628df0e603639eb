//! Type declarations.

use super::{Words, Writer};
use nirvana_ir::spv::{decoration, op};
use nirvana_ir::{Handle, ImageType, Type, TypeKind};

impl Writer<'_> {
    /// Queues what a type is made of.
    pub(super) fn await_parts(&mut self, ty: Type) {
        let module = self.module;
        match *module.types.kind(ty) {
            TypeKind::Numeric if ty.is_vector() => self.await_type(ty.lane()),
            TypeKind::Void | TypeKind::Numeric | TypeKind::Sampler => {}
            TypeKind::Matrix { column: part, .. }
            | TypeKind::RuntimeArray { element: part, .. }
            | TypeKind::Pointer { pointee: part, .. }
            | TypeKind::Image(ImageType { texel: part, .. })
            | TypeKind::SampledImage { image: part } => self.await_type(part),
            TypeKind::Array { element, length, .. } => {
                self.await_type(element);
                self.await_value(length);
            }
            TypeKind::Struct { members } => {
                module[members].iter().for_each(|&member| self.await_type(member));
            }
            TypeKind::Function { result, params } => {
                self.await_type(result);
                module[params].iter().for_each(|&param| self.await_type(param));
            }
            TypeKind::Opaque { operands, .. } => {
                module[operands].iter().for_each(|&operand| self.await_value(operand));
            }
        }
    }

    pub(super) fn function_type(
        &mut self,
        result: Type,
        params: impl Iterator<Item = Type>,
    ) -> u32 {
        let mut words = Words::from_slice(&[self.type_id(result)]);
        words.extend(params.map(|param| self.type_id(param)));
        self.shared(op::TypeFunction, None, &words)
    }

    /// Writes a type whose parts are declared.
    pub(super) fn write_type(&mut self, ty: Type) -> u32 {
        let module = self.module;
        let id = match *module.types.kind(ty) {
            TypeKind::Void => self.fixed_type(ty, op::TypeVoid, []),
            TypeKind::Numeric if ty.is_vector() => {
                self.type_of_part(ty, op::TypeVector, ty.lane(), &[ty.lanes()])
            }
            TypeKind::Numeric if ty.is_bool() => self.fixed_type(ty, op::TypeBool, []),
            TypeKind::Numeric if ty.is_float() => self.fixed_type(ty, op::TypeFloat, [ty.bits()]),
            TypeKind::Numeric => {
                self.fixed_type(ty, op::TypeInt, [ty.bits(), ty.is_signed().into()])
            }
            TypeKind::Matrix { column, columns } => {
                self.type_of_part(ty, op::TypeMatrix, column, &[columns])
            }
            TypeKind::Array { element, length, stride } => {
                let length = self.id(length);
                let id = self.type_of_part(ty, op::TypeArray, element, &[length]);
                self.with_stride(id, stride)
            }
            TypeKind::RuntimeArray { element, stride } => {
                let id = self.type_of_part(ty, op::TypeRuntimeArray, element, &[]);
                self.with_stride(id, stride)
            }
            TypeKind::Struct { members } => {
                let members: Words = module[members].iter().map(|&ty| self.type_id(ty)).collect();
                let id = self.claim_type_id(ty);
                self.declarations.add_with(op::TypeStruct, [id], &members);
                id
            }
            TypeKind::Pointer { class, pointee, stride } => {
                let pointee = self.type_id(pointee);
                let id = self.fixed_type(ty, op::TypePointer, [class, pointee]);
                self.with_stride(id, stride)
            }
            TypeKind::Image(image) => {
                let mut words = Words::from_slice(&[
                    image.dim.into(),
                    image.depth.into(),
                    image.arrayed.into(),
                    image.multisampled.into(),
                    image.sampled.into(),
                    image.format.into(),
                ]);
                words.extend(image.access.map(u32::from));
                self.type_of_part(ty, op::TypeImage, image.texel, &words)
            }
            TypeKind::Sampler => self.fixed_type(ty, op::TypeSampler, []),
            TypeKind::SampledImage { image } => {
                self.type_of_part(ty, op::TypeSampledImage, image, &[])
            }
            TypeKind::Function { result, params } => {
                self.function_type(result, module[params].iter().copied())
            }
            // Two of these become equal when their constants do, and SPIR-V allows only one.
            TypeKind::Opaque { opcode, operands } => {
                let words = self.generic_operands(&module[operands], Self::id);
                self.shared(opcode, None, &words)
            }
        };
        self.type_ids[ty.index()] = id;
        self.notes(id, module.types.notes(ty));
        id
    }

    #[inline]
    fn fixed_type<const N: usize>(&mut self, ty: Type, opcode: u32, operands: [u32; N]) -> u32 {
        let id = self.claim_type_id(ty);
        self.declarations.add_with(opcode, [id], &operands);
        id
    }

    fn type_of_part(&mut self, ty: Type, opcode: u32, part: Type, rest: &[u32]) -> u32 {
        let (part, id) = (self.type_id(part), self.claim_type_id(ty));
        self.declarations.add_with(opcode, [id, part], rest);
        id
    }

    fn with_stride(&mut self, id: u32, stride: u32) -> u32 {
        if stride != 0 {
            self.decorations.add(op::Decorate, [id, decoration::ArrayStride, stride]);
        }
        id
    }
}
