//! Types. Structs are nominal; the rest are equal when their handles are.

use crate::handle::emptied;
use crate::{Flags, Handle, List, Notes, Type, Value};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarKind {
    Bool,
    Unsigned,
    Signed,
    Float,
}

/// Below this, a handle is `lanes - 1` in four bits, the kind in two, and the width in two.
const FIRST_DECLARED: u32 = 256;

impl Type {
    pub const BOOL: Self = Self(0);
    pub const VOID: Self = Self(1);
    pub const U8: Self = Self::uint(8);
    pub const U16: Self = Self::uint(16);
    pub const U32: Self = Self::uint(32);
    pub const U64: Self = Self::uint(64);
    pub const I8: Self = Self::sint(8);
    pub const I16: Self = Self::sint(16);
    pub const I32: Self = Self::sint(32);
    pub const I64: Self = Self::sint(64);
    pub const F16: Self = Self::float(16);
    pub const F32: Self = Self::float(32);
    pub const F64: Self = Self::float(64);
    pub const MAX_LANES: u32 = 16;

    /// A scalar of 8, 16, 32 or 64 bits, or a boolean.
    #[inline]
    pub const fn scalar(kind: ScalarKind, bits: u32) -> Self {
        match kind {
            ScalarKind::Bool => Self::BOOL,
            _ => Self((kind as u32) << 2 | (bits.trailing_zeros() - 3)),
        }
    }

    #[inline]
    pub const fn uint(bits: u32) -> Self {
        Self::scalar(ScalarKind::Unsigned, bits)
    }

    #[inline]
    pub const fn sint(bits: u32) -> Self {
        Self::scalar(ScalarKind::Signed, bits)
    }

    #[inline]
    pub const fn float(bits: u32) -> Self {
        Self::scalar(ScalarKind::Float, bits)
    }

    /// Whether this is a scalar or a vector, booleans included.
    #[inline]
    pub const fn is_numeric(self) -> bool {
        self.0 < FIRST_DECLARED && self.0 != Self::VOID.0
    }

    #[inline]
    pub const fn is_scalar(self) -> bool {
        self.0 < 16 && self.0 != Self::VOID.0
    }

    #[inline]
    pub const fn is_vector(self) -> bool {
        self.0 >= 16 && self.0 < FIRST_DECLARED
    }

    /// Whether this is a boolean or a vector of them.
    #[inline]
    pub const fn is_bool(self) -> bool {
        self.0 & !0xf0 == 0
    }

    #[inline]
    pub const fn is_unsigned(self) -> bool {
        self.0 & !0xf3 == 4
    }

    #[inline]
    pub const fn is_signed(self) -> bool {
        self.0 & !0xf3 == 8
    }

    #[inline]
    pub const fn is_int(self) -> bool {
        self.is_unsigned() || self.is_signed()
    }

    #[inline]
    pub const fn is_float(self) -> bool {
        self.0 & !0xf3 == 12
    }

    /// The kind of a numeric type's lanes.
    #[inline]
    pub const fn scalar_kind(self) -> ScalarKind {
        use ScalarKind::*;
        [Bool, Unsigned, Signed, Float][(self.0 >> 2 & 3) as usize]
    }

    /// The width of a lane: 1 for a boolean, and 0 if the type is not numeric.
    #[inline]
    pub const fn bits(self) -> u32 {
        if !self.is_numeric() {
            0
        } else if self.is_bool() {
            1
        } else {
            8 << (self.0 & 3)
        }
    }

    /// A test of one bit, which passes every numeric type of under 32 bits and no wider one.
    #[inline]
    pub(crate) const fn may_be_narrow(self) -> bool {
        self.0 & 2 == 0
    }

    /// The number of lanes of a vector, and 1 for any other type.
    #[inline]
    pub const fn lanes(self) -> u32 {
        if self.0 < FIRST_DECLARED { (self.0 >> 4) + 1 } else { 1 }
    }

    /// The type of one lane of a vector; any other type is its own.
    #[inline]
    pub const fn lane(self) -> Self {
        if self.0 < FIRST_DECLARED { Self(self.0 & 15) } else { self }
    }

    /// This numeric type with another number of lanes.
    #[inline]
    pub const fn with_lanes(self, lanes: u32) -> Self {
        Self(self.0 & 15 | (lanes - 1) << 4)
    }

    #[inline]
    pub const fn with_bits(self, bits: u32) -> Self {
        Self::scalar(self.scalar_kind(), bits).with_lanes(self.lanes())
    }

    #[inline]
    pub const fn with_kind(self, kind: ScalarKind) -> Self {
        Self::scalar(kind, self.bits()).with_lanes(self.lanes())
    }

    /// The unsigned type of this numeric type's width and lanes.
    #[inline]
    pub const fn unsigned(self) -> Self {
        Self(self.0 & !12 | 4)
    }

    /// Booleans with this type's lanes.
    #[inline]
    pub const fn bools(self) -> Self {
        Self::BOOL.with_lanes(self.lanes())
    }
}

/// The operands of `OpTypeImage`, with their SPIR-V numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageType {
    pub texel: Type,
    pub dim: u16,
    pub format: u16,
    pub depth: u8,
    pub arrayed: bool,
    pub multisampled: bool,
    /// 1 if it is used with a sampler, 2 if it is a storage image, 0 if that is not known.
    pub sampled: u8,
    pub access: Option<u8>,
}

/// What a type is made of. A stride is in bytes, or 0 if there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    /// A scalar or vector, which its handle describes.
    Numeric,
    Matrix {
        column: Type,
        columns: u32,
    },
    /// The length is a constant or a specialization constant.
    Array {
        element: Type,
        length: Value,
        stride: u32,
    },
    RuntimeArray {
        element: Type,
        stride: u32,
    },
    Struct {
        members: List<Type>,
    },
    Pointer {
        class: u32,
        pointee: Type,
        stride: u32,
    },
    Image(ImageType),
    Sampler,
    SampledImage {
        image: Type,
    },
    /// Only what a function pointer points to; a function's own type follows from its parameters.
    Function {
        result: Type,
        params: List<Type>,
    },
    /// A type that no pass looks into, with operands as for a generic instruction.
    Opaque {
        opcode: u32,
        operands: List<Value>,
    },
}

#[derive(Clone, Copy, Debug)]
struct Declared {
    kind: TypeKind,
    notes: Notes,
    access: Flags,
}

/// The types of a module.
#[derive(Clone, Debug, Default)]
pub struct Types {
    declared: Vec<Declared>,
    interned: FxHashMap<TypeKind, Type>,
    pub(crate) lists: Vec<Type>,
}

impl Types {
    pub(crate) fn recycled(self, types: usize) -> Self {
        let interned = FxHashMap::with_capacity_and_hasher(types, Default::default());
        Self {
            declared: emptied(self.declared, types),
            interned,
            lists: emptied(self.lists, types),
        }
    }

    /// One more than the greatest handle's index.
    pub fn bound(&self) -> usize {
        FIRST_DECLARED as usize + self.declared.len()
    }

    /// Every type that is not void, a scalar or a vector, whether or not it is in use.
    pub fn declared(&self) -> impl DoubleEndedIterator<Item = Type> + use<> {
        (FIRST_DECLARED as usize..self.bound()).map(Type::from_index)
    }

    #[inline]
    fn get(&self, ty: Type) -> Option<&Declared> {
        self.declared.get(ty.0.wrapping_sub(FIRST_DECLARED) as usize)
    }

    #[inline]
    pub fn kind(&self, ty: Type) -> &TypeKind {
        match self.get(ty) {
            Some(declared) => &declared.kind,
            None if ty.is_numeric() => &TypeKind::Numeric,
            None => &TypeKind::Void,
        }
    }

    /// The one undecorated type of this kind.
    pub fn intern(&mut self, kind: TypeKind) -> Type {
        let next = Type::from_index(self.bound());
        let ty = *self.interned.entry(kind).or_insert(next);
        if ty == next {
            self.add(kind, Notes::NONE);
        }
        ty
    }

    /// A type distinct from every other. [`Module::add_struct`](crate::Module::add_struct) also
    /// takes in what the members' decorations say of access.
    pub fn add(&mut self, kind: TypeKind, notes: Notes) -> Type {
        let access = match kind {
            TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element, .. } => {
                self.access(element)
            }
            _ => Flags::empty(),
        };
        self.declared.push(Declared { kind, notes, access });
        Type::from_index(self.bound() - 1)
    }

    /// Changes a declared type under all its users, as to complete a forward pointer.
    pub fn redefine(&mut self, ty: Type, kind: TypeKind) {
        let old = std::mem::replace(&mut self.declared_mut(ty).kind, kind);
        if self.interned.get(&old) == Some(&ty) {
            self.interned.remove(&old);
            self.interned.entry(kind).or_insert(ty);
        }
    }

    pub(crate) fn substitute(&mut self, map: impl Fn(Type) -> Type) {
        self.lists.iter_mut().for_each(|ty| *ty = map(*ty));
        let substituted = |mut kind: TypeKind| {
            if let TypeKind::Array { element: inner, .. }
            | TypeKind::RuntimeArray { element: inner, .. }
            | TypeKind::Pointer { pointee: inner, .. }
            | TypeKind::Function { result: inner, .. } = &mut kind
            {
                *inner = map(*inner);
            }
            kind
        };
        self.declared.iter_mut().for_each(|declared| declared.kind = substituted(declared.kind));
        self.interned =
            self.interned.drain().map(|(kind, ty)| (substituted(kind), map(ty))).collect();
    }

    fn declared_mut(&mut self, ty: Type) -> &mut Declared {
        &mut self.declared[(ty.0 - FIRST_DECLARED) as usize]
    }

    #[inline]
    pub fn notes(&self, ty: Type) -> Notes {
        self.get(ty).map_or(Notes::NONE, |declared| declared.notes)
    }

    pub fn set_notes(&mut self, ty: Type, notes: Notes) {
        self.declared_mut(ty).notes = notes;
    }

    /// The access flags that hold for all of an object of this type.
    #[inline]
    pub fn access(&self, ty: Type) -> Flags {
        self.get(ty).map_or(Flags::empty(), |declared| declared.access)
    }

    pub(crate) fn set_access(&mut self, ty: Type, access: Flags) {
        self.declared_mut(ty).access = access;
    }

    pub fn list(&mut self, types: &[Type]) -> List<Type> {
        List::add(&mut self.lists, types)
    }

    pub fn pointer(&mut self, class: u32, pointee: Type) -> Type {
        self.intern(TypeKind::Pointer { class, pointee, stride: 0 })
    }

    /// What a typed pointer points to.
    #[inline]
    pub fn pointee(&self, ty: Type) -> Option<Type> {
        match *self.kind(ty) {
            TypeKind::Pointer { pointee, .. } => Some(pointee),
            _ => None,
        }
    }

    #[inline]
    pub fn storage_class(&self, ty: Type) -> Option<u32> {
        match *self.kind(ty) {
            TypeKind::Pointer { class, .. } => Some(class),
            _ => None,
        }
    }

    /// A struct's members; other types have none.
    #[inline]
    pub fn members(&self, ty: Type) -> &[Type] {
        match self.kind(ty) {
            TypeKind::Struct { members } => &self.lists[members.range()],
            _ => &[],
        }
    }

    /// The type of a composite's part. The index matters, and is checked, only for a struct.
    #[inline]
    pub fn part(&self, ty: Type, index: u32) -> Option<Type> {
        match *self.kind(ty) {
            TypeKind::Numeric if ty.is_vector() => Some(ty.lane()),
            TypeKind::Matrix { column: part, .. }
            | TypeKind::Array { element: part, .. }
            | TypeKind::RuntimeArray { element: part, .. } => Some(part),
            TypeKind::Struct { members } => {
                self.lists[members.range()].get(index as usize).copied()
            }
            _ => None,
        }
    }

    /// The type inside any number of arrays.
    pub fn without_arrays(&self, mut ty: Type) -> Type {
        while let TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element, .. } =
            *self.kind(ty)
        {
            ty = element;
        }
        ty
    }

    /// Whether a value of this type is a number or made of parts, rather than a pointer or handle.
    #[inline]
    pub fn is_data(&self, ty: Type) -> bool {
        use TypeKind::*;
        matches!(self.kind(ty), Numeric | Matrix { .. } | Array { .. } | Struct { .. })
    }
}
