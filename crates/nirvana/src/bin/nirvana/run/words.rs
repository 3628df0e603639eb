//! Numbers as they are written on the command line.

use anyhow::{Result, anyhow, bail, ensure};
use nirvana_ir::{Scalar, Type};

#[derive(Clone, Copy, Debug)]
pub enum Word {
    /// In hexadecimal: these very bits, whatever the type.
    Bits(u64),
    Integer(i128),
    Float(f64),
}

impl std::str::FromStr for Word {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let word = match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
            Some(digits) => u64::from_str_radix(digits, 16).ok().map(Self::Bits),
            None if text == "true" || text == "false" => {
                Some(Self::Integer((text == "true").into()))
            }
            None => text.parse().map(Self::Integer).or(text.parse().map(Self::Float)).ok(),
        };
        word.ok_or_else(|| anyhow!("{text:?} is not a number"))
    }
}

impl Word {
    /// The bits of a scalar with this value, which must fit.
    pub fn as_type(self, ty: Type) -> Result<u64> {
        let integer = match self {
            Self::Bits(bits) => bits.into(),
            _ if ty.is_float() => return Ok(self.converted(ty)),
            Self::Integer(integer) => integer,
            Self::Float(float) => bail!("{float:?} is not an integer"),
        };
        let (bits, limit) = (ty.bits(), 1 << ty.bits());
        ensure!((-limit / 2..limit).contains(&integer), "{integer} does not fit in {bits} bits");
        Ok(integer.rem_euclid(limit) as u64)
    }

    /// The bits of the nearest scalar of a type.
    pub fn converted(self, ty: Type) -> u64 {
        match self {
            Self::Bits(bits) => bits,
            Self::Integer(integer) if ty.is_float() => Self::Float(integer as f64).converted(ty),
            Self::Integer(integer) => integer as u64,
            Self::Float(float) if ty.is_float() => Scalar::from_f64(float, ty.bits()).bits(),
            Self::Float(float) => float as i64 as u64,
        }
    }
}

/// Numbers with commas or spaces between them.
pub fn list(text: &str) -> Result<Vec<Word>> {
    let items = text.split(|c: char| c == ',' || c.is_whitespace());
    items.filter(|item| !item.is_empty()).map(str::parse).collect()
}

/// Each number as a little-endian 32-bit word: a float if it is written as one.
pub fn bytes(text: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for word in list(text)? {
        let ty = if matches!(word, Word::Float(_)) { Type::F32 } else { Type::U32 };
        bytes.extend((word.as_type(ty)? as u32).to_le_bytes());
    }
    Ok(bytes)
}
