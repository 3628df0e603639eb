//! Rules for variables, pointers and accesses.

use super::signature::{Signature, is_scalar_int};
use super::{Rule, require};
use crate::spv::{memory_access, storage_class as class};
use crate::{MemoryAccess, Op, Type, TypeKind};

impl Signature<'_> {
    /// An opaque type may be an untyped pointer.
    pub fn is_pointer(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Pointer { .. } | TypeKind::Opaque { .. })
    }

    /// The class of a pointer and what it points to, unless it is untyped.
    #[inline]
    fn behind(&self, ty: Type) -> Rule<Option<(u32, Type)>> {
        match *self.kind(ty) {
            TypeKind::Pointer { class, pointee, .. } => Ok(Some((class, pointee))),
            TypeKind::Opaque { .. } => Ok(None),
            _ => Err("it needs a pointer"),
        }
    }

    fn points_to(&self, pointer: Type, ty: Type) -> Rule {
        let fits = self.behind(pointer)?.is_none_or(|(_, pointee)| self.fits(ty, pointee));
        require(fits && ty != Type::VOID, "the pointer points to another type")
    }

    fn is_writable(&self, pointer: Type) -> Rule {
        let class = self.behind(pointer)?.map(|(class, _)| class);
        let is_constant =
            matches!(class, Some(class::UniformConstant | class::Input | class::PushConstant));
        require(!is_constant || self.verifier.rules.relaxed, "that storage class is read-only")
    }

    /// The scopes that follow the named operands.
    #[inline]
    fn scopes(&self, named: usize) -> Rule {
        if self.inst.imm == 0 && self.types.len() == named {
            return Ok(());
        }
        let scoped = memory_access::MakePointerAvailable | memory_access::MakePointerVisible;
        let scopes = (MemoryAccess::from_imm(self.inst.imm).mask & scoped).count_ones() as usize;
        let types = self.types[named..].get(..scopes).ok_or("its memory operands lack a scope")?;
        require(types.iter().copied().all(is_scalar_int), "a scope must be one integer")
    }

    #[inline]
    pub fn load(&self) -> Rule {
        self.points_to(self.types[0], self.result)?;
        self.scopes(1)
    }

    #[inline]
    pub fn store(&self) -> Rule {
        self.points_to(self.types[0], self.types[1])?;
        self.is_writable(self.types[0])?;
        self.gives(Type::VOID)?;
        self.scopes(2)
    }

    /// The operands from `first` on are indices.
    #[inline]
    pub fn chain(&self, first: usize) -> Rule {
        let (class, mut ty) =
            self.behind(self.types[0])?.ok_or("the base must be a typed pointer")?;
        let (result_class, pointee) =
            self.behind(self.result)?.ok_or("the result must be a typed pointer")?;
        require(
            class == result_class || self.verifier.rules.relaxed,
            "it must keep the storage class",
        )?;
        for (&index, &index_type) in self.args().iter().zip(self.types).skip(first) {
            require(is_scalar_int(index_type), "an index must be one integer")?;
            ty = match *self.kind(ty) {
                TypeKind::Struct { members } => {
                    let index = self
                        .module
                        .as_const(index)
                        .ok_or("an index into a struct must be a constant")?;
                    let member =
                        usize::try_from(index).ok().and_then(|at| self.module[members].get(at));
                    *member.ok_or("the struct has no such member")?
                }
                TypeKind::Opaque { .. } => return Ok(()),
                _ => self.module.types.part(ty, 0).ok_or("there are more indices than levels")?,
            };
        }
        require(self.fits(ty, pointee), "the indices lead to another type")
    }

    fn variable(&self) -> Rule {
        let (class, pointee) =
            self.behind(self.result)?.ok_or("a variable's type must be a typed pointer")?;
        require(
            (class == class::Function) == self.inst.block().is_some(),
            "variables of the class Function, and no others, stand in functions",
        )?;
        require(pointee != Type::VOID, "a variable cannot hold void")?;
        match *self.types {
            [] => Ok(()),
            [initial] => require(self.fits(initial, pointee), "the initial value has another type"),
            _ => Err("it has more than one initial value"),
        }
    }

    pub fn memory(&self, op: Op) -> Rule {
        let (types, result) = (self.types, self.result);
        let pointers =
            |all: &[Type]| require(all.iter().all(|&ty| self.is_pointer(ty)), "it needs a pointer");
        match op {
            Op::Variable => self.variable(),
            Op::PtrChain => self.chain(2),
            Op::CopyMemory => {
                if let (Some((_, from)), Some(_)) = (self.behind(types[1])?, self.behind(types[0])?)
                {
                    self.points_to(types[0], from)?;
                }
                self.is_writable(types[0]).and(self.scopes(2))
            }
            Op::CopyBytes => pointers(&types[..2]).and(self.scopes(3)),
            Op::ArrayLength => {
                let members =
                    self.behind(types[0])?.map_or(&[][..], |(_, ty)| self.module.types.members(ty));
                let is_open = members
                    .last()
                    .is_some_and(|&ty| matches!(self.kind(ty), TypeKind::RuntimeArray { .. }));
                require(
                    is_open && self.inst.imm + 1 == members.len() as u64,
                    "it needs the runtime array that ends a struct",
                )?;
                require(is_scalar_int(result), "the result must be one integer")
            }
            Op::IntToPtr => pointers(&[result]),
            Op::ToGeneric | Op::FromGeneric => pointers(&[types[0], result]),
            Op::PtrEq | Op::PtrNe => pointers(types).and(self.gives(Type::BOOL)),
            Op::PtrToInt | Op::PtrDiff => pointers(types)
                .and(require(is_scalar_int(result), "the result must be one integer")),
            _ => pointers(&types[..1]),
        }
    }

    pub fn atomic(&self) -> Rule {
        let info = self.inst.op.info();
        let ty = if self.inst.op == Op::AtomicStore { self.types[3] } else { self.result };
        let is_float = info.combines.map(|op| op.info().result == crate::Class::Float);
        let is_number = ty.is_float() || ty.is_int();
        require(
            is_number && is_float.is_none_or(|wanted| wanted == ty.is_float()),
            "it cannot work on that type",
        )?;
        let mut operands = info.operands().iter().zip(self.types).skip(1);
        let agrees = operands.all(|(&class, &given)| class != crate::Class::Any || given == ty);
        require(agrees, "its operands must have the type that it works on")?;
        self.points_to(self.types[0], ty)
    }

    pub fn interpolation(&self) -> Rule {
        require(self.result.is_float(), "it needs floats")?;
        let has_offset = self.inst.op != Op::InterpolateAtOffset
            || (self.types[1].is_float() && self.types[1].lanes() == 2);
        require(has_offset, "the offset must be two floats")?;
        // DXC passes the loaded value, which legalisation turns back into its pointer.
        if self.types[0] == self.result {
            Ok(())
        } else {
            self.points_to(self.types[0], self.result)
        }
    }
}
