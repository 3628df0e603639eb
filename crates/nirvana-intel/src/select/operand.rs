//! Operands as selection sees them: where each lane's element is.

use crate::machine::Virtual;
use nirvana_eu::{Destination, Place, Region, Source, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Constant(u64),
    Virtual(Virtual),
    Physical(Place),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    pub base: Base,
    /// In bytes, of lane 0. A payload for the later lanes starts before its register.
    pub offset: i32,
    /// In bytes. With 0, all lanes share one element, and it is written once, unmasked.
    pub stride: u8,
    pub ty: Type,
    pub negate: bool,
    pub abs: bool,
}

/// The pieces of a value, none wider than a dword. 64 bits and a pointer are two each.
pub type Parts = smallvec::SmallVec<[Operand; 4]>;

pub fn unsigned(bytes: u32) -> Type {
    match bytes {
        1 => Type::UB,
        2 => Type::UW,
        4 => Type::UD,
        _ => Type::UQ,
    }
}

impl Operand {
    pub const fn new(base: Base, stride: u8, ty: Type) -> Self {
        Self { base, offset: 0, stride, ty, negate: false, abs: false }
    }

    pub const fn constant(bits: u64, ty: Type) -> Self {
        Self::new(Base::Constant(bits), 0, ty)
    }

    pub const fn dword(bits: u32) -> Self {
        Self::constant(bits as u64, Type::UD)
    }

    pub const fn scalar(place: Place, ty: Type) -> Self {
        Self::new(Base::Physical(place), 0, ty)
    }

    /// A dword of the thread header.
    pub const fn header(dword: i32) -> Self {
        Self::scalar(Place::general(0), Type::UD).advanced(4 * dword)
    }

    pub const fn typed(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    pub const fn with_stride(self, stride: u8) -> Self {
        Self { stride, ..self }
    }

    pub const fn advanced(self, bytes: i32) -> Self {
        Self { offset: self.offset + bytes, ..self }
    }

    /// The part of each element, of this type, that starts at a byte.
    pub fn piece(self, byte: u32, ty: Type) -> Self {
        match self.base {
            Base::Constant(bits) => Self::constant(bits >> (8 * byte) & ty.immediate_mask(), ty),
            _ => self.advanced(byte as i32).typed(ty),
        }
    }

    pub fn halves(self) -> [Self; 2] {
        [self.piece(0, Type::UD), self.piece(4, Type::UD)]
    }

    /// One lane's element, for all lanes.
    pub fn lane(self, lane: u32) -> Self {
        self.advanced(lane as i32 * i32::from(self.stride)).with_stride(0)
    }

    pub fn negated(self) -> Self {
        let sign = 1 << (8 * self.ty.size() - 1);
        match self.base {
            Base::Constant(bits) if self.ty.is_float() => Self::constant(bits ^ sign, self.ty),
            Base::Constant(bits) => {
                Self::constant(bits.wrapping_neg() & self.ty.immediate_mask(), self.ty)
            }
            _ => Self { negate: !self.negate, ..self },
        }
    }

    pub fn as_constant(self) -> Option<u64> {
        if let Base::Constant(bits) = self.base { Some(bits) } else { None }
    }

    pub fn register(self) -> Option<Virtual> {
        if let Base::Virtual(register) = self.base { Some(register) } else { None }
    }

    pub fn is_uniform(self) -> bool {
        self.stride == 0
    }

    fn place(self, first_lane: u8) -> Place {
        let bytes = (self.offset + i32::from(first_lane) * i32::from(self.stride)) as u32;
        match self.base {
            Base::Constant(bits) => Place::Immediate(bits),
            Base::Virtual(_) => Place::general(0).advanced(bytes),
            Base::Physical(place) => place.advanced(bytes),
        }
    }

    /// With a region of width 1, for legalisation to reshape.
    pub fn source(self, first_lane: u8) -> Source {
        let (negate, abs) = (self.negate, self.abs);
        let source = match (self.base, self.ty) {
            // There are no byte immediates.
            (Base::Constant(bits), Type::B) => Source::immediate(bits as i8 as u64, Type::W),
            (Base::Constant(bits), Type::UB) => Source::immediate(bits & 0xff, Type::UW),
            (Base::Constant(bits), ty) => Source::immediate(bits, ty),
            (_, ty) => Source::new(
                self.place(first_lane),
                ty,
                Region::new(self.stride / ty.size() as u8, 1, 0),
            ),
        };
        Source { negate, abs, ..source }
    }

    pub fn destination(self, first_lane: u8) -> Destination {
        // One channel may write packed HF only at some offsets, but strided HF anywhere.
        let step = if self.is_uniform() { 4 } else { self.stride };
        Destination::new(self.place(first_lane), self.ty)
            .with_stride((step / self.ty.size() as u8).max(1))
    }
}
