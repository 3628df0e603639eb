//! The values that a user gives to specialization constants.

use nirvana_ir::{Scalar, Type};
use std::fmt;

/// A value for a specialization constant. It must suit the constant's type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpecValue {
    Bool(bool),
    /// Suits an integer type that can hold it, or a float type.
    Int(i128),
    /// Suits an integer type, signed or not, with that many bits. It is written in hexadecimal.
    Bits(u64),
    Float(f64),
}

impl SpecValue {
    /// The bits of this value as a scalar type, if it suits that type.
    pub(super) fn bits(self, ty: Type) -> Option<u64> {
        let width = ty.bits();
        match self {
            Self::Bool(value) => ty.is_bool().then_some(value.into()),
            Self::Int(value) if ty.is_float() => Self::Float(value as f64).bits(ty),
            Self::Int(value) => {
                let low = if ty.is_signed() { -1 << (width - 1) } else { 0 };
                let fits = ty.is_int() && (low..low + (1 << width)).contains(&value);
                fits.then_some(value as u64 & u64::MAX >> (64 - width))
            }
            Self::Bits(bits) => (ty.is_int() && u128::from(bits) >> width == 0).then_some(bits),
            Self::Float(value) => {
                let rounded = ty.is_float().then(|| Scalar::from_f64(value, width))?;
                (rounded.to_f64().is_finite() == value.is_finite()).then_some(rounded.bits())
            }
        }
    }
}

impl std::str::FromStr for SpecValue {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let hex = |digits: &str| {
            let digits = digits.strip_prefix("0x").or_else(|| digits.strip_prefix("0X"))?;
            u64::from_str_radix(digits, 16).ok()
        };
        let value = (text.parse().ok().map(Self::Bool))
            .or_else(|| hex(text).map(Self::Bits))
            .or_else(|| hex(text.strip_prefix('-')?).map(|bits| Self::Int(-i128::from(bits))))
            .or_else(|| text.parse().ok().map(Self::Int))
            .or_else(|| text.parse().ok().map(Self::Float));
        value.ok_or_else(|| format!("`{text}` is not a number, `true` or `false`"))
    }
}

impl fmt::Display for SpecValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Bits(bits) => write!(f, "{bits:#x}"),
            Self::Float(value) => write!(f, "{value:?}"),
        }
    }
}

macro_rules! conversions {
    ($($variant:ident: $($from:ty),*;)*) => {$($(
        impl From<$from> for SpecValue {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*)*};
}

conversions! {
    Bool: bool;
    Int: u8, i8, u16, i16, u32, i32, u64, i64;
    Float: f32, f64;
}
