//! Immediates as text, in both directions.

use super::cursor::{Cursor, Parsed};
use crate::isa::{Source, Type};
use std::fmt::Write;

/// The bits of an IEEE float's fraction, and its sign bit.
fn float_layout(ty: Type) -> Option<(u32, u64)> {
    let fraction_bits = match ty {
        Type::HF => 10,
        Type::F => 23,
        Type::DF => 52,
        _ => return None,
    };
    Some((fraction_bits, 1 << (8 * ty.size() - 1)))
}

fn infinity(fraction_bits: u32, sign: u64) -> u64 {
    (sign - 1) >> fraction_bits << fraction_bits
}

fn half_value(magnitude: u64) -> f64 {
    let (exponent, fraction) = ((magnitude >> 10) as i32, (magnitude & 0x3ff) as f64);
    if exponent == 0 {
        fraction * 2f64.powi(-24)
    } else {
        (1024.0 + fraction) * 2f64.powi(exponent - 25)
    }
}

/// The bits of the nearest half, which are those of infinity or beyond if it is too large.
fn half_bits(magnitude: f64) -> u64 {
    let exponent = ((magnitude.to_bits() >> 52) as i32 - 1023).clamp(-14, 16);
    let steps = (magnitude * 2f64.powi(10 - exponent)).round_ties_even() as u64;
    steps.saturating_add(((exponent + 14) as u64) << 10)
}

pub fn print(out: &mut String, bits: u64, ty: Type) {
    _ = match float_layout(ty) {
        Some((fraction_bits, sign)) => print_float(out, bits, ty, fraction_bits, sign),
        None if ty.is_signed_integer() && !ty.is_vector() => {
            let unused = 64 - 8 * ty.size();
            write!(out, "{}", (bits as i64) << unused >> unused)
        }
        None => write!(out, "0x{bits:X}"),
    };
}

fn print_float(
    out: &mut String,
    bits: u64,
    ty: Type,
    fraction_bits: u32,
    sign: u64,
) -> std::fmt::Result {
    let (magnitude, infinity) = (bits & !sign, infinity(fraction_bits, sign));
    // A subnormal is more likely an integer that is moved as a float.
    if magnitude != 0 && magnitude >> fraction_bits == 0 {
        return write!(out, "0x{bits:X}");
    }
    out.push_str(if bits & sign != 0 { "-" } else { "" });
    let quiet = 1 << (fraction_bits - 1);
    match ty {
        _ if magnitude == infinity => write!(out, "inf"),
        _ if magnitude > infinity => {
            write!(
                out,
                "{}nan(0x{:X})",
                if bits & quiet != 0 { 'q' } else { 's' },
                bits & (quiet - 1)
            )
        }
        Type::HF => write!(out, "{:?}", half_value(magnitude) as f32),
        Type::F => write!(out, "{:?}", f32::from_bits(magnitude as u32)),
        _ => write!(out, "{:?}", f64::from_bits(magnitude)),
    }
}

/// An immediate before its type is known.
enum Literal<'a> {
    Integer { value: i128, decimal: bool },
    Decimal(&'a str),
    Infinity,
    NotANumber { quiet: bool, payload: u64 },
}

pub fn starts_special_float(cursor: &Cursor) -> bool {
    ["inf", "qnan", "snan", "nan"].iter().any(|name| cursor.rest().starts_with(name.as_bytes()))
}

#[inline]
pub fn parse_type(cursor: &mut Cursor) -> Parsed<Type> {
    if !cursor.eat(b':') {
        return cursor.expected("a type, such as `:f`");
    }
    cursor.name("one of the types ub b uw w ud d uq q hf f df nf uv v vf", Type::from_name)
}

pub fn parse(cursor: &mut Cursor) -> Parsed<Source> {
    let start = cursor.position;
    let negative = cursor.eat(b'-');
    let literal = literal(cursor, start)?;
    let ty = parse_type(cursor)?;
    let bits = bits(literal, negative, ty);
    let error = || cursor.error_at(start, format!("this is not a value of type :{ty}"));
    Ok(Source::immediate(bits.ok_or_else(error)?, ty))
}

fn literal<'a>(cursor: &mut Cursor<'a>, start: usize) -> Parsed<Literal<'a>> {
    if starts_special_float(cursor) {
        let name = cursor.letters();
        let mut payload = 0;
        if name != "inf" && cursor.eat(b'(') {
            payload = cursor.ranged("the payload", Cursor::expression)?;
            cursor.expect(b')')?;
        }
        return match name {
            "inf" => Ok(Literal::Infinity),
            "nan" | "qnan" | "snan" => Ok(Literal::NotANumber { quiet: name != "snan", payload }),
            _ => Err(cursor.error_at(start, "expected a register or a number")),
        };
    }
    let digits_start = cursor.position;
    let digits = cursor.take_while(|byte| byte.is_ascii_digit());
    let next = cursor.peek();
    if !digits.is_empty() && matches!(next, b'.' | b'e' | b'E') {
        cursor.take_while(|byte| byte.is_ascii_digit() || b".eE+-".contains(&byte));
        return Ok(Literal::Decimal(&cursor.text[digits_start..cursor.position]));
    }
    cursor.position = start;
    Ok(Literal::Integer {
        value: cursor.expression()?,
        decimal: !digits.is_empty() && next == b':',
    })
}

fn bits(literal: Literal, negative: bool, ty: Type) -> Option<u64> {
    let Some((fraction_bits, sign)) = float_layout(ty) else {
        let Literal::Integer { value, .. } = literal else { return None };
        let largest = i128::from(ty.immediate_mask());
        return (-(largest + 1) / 2..=largest).contains(&value).then_some(value as u64);
    };
    let infinity = infinity(fraction_bits, sign);
    let finite = |text: &str| {
        let bits = match ty {
            Type::HF => half_bits(text.parse().ok()?),
            Type::F => text.parse::<f32>().ok()?.to_bits().into(),
            _ => text.parse::<f64>().ok()?.to_bits(),
        };
        (bits < infinity).then_some(bits)
    };
    let magnitude = match literal {
        Literal::Integer { value, decimal: true } => finite(&value.unsigned_abs().to_string())?,
        // In hexadecimal, a float is given by its bits.
        Literal::Integer { value, .. } => {
            return u64::try_from(value).ok().filter(|&bits| bits <= ty.immediate_mask());
        }
        Literal::Decimal(text) => finite(text)?,
        Literal::Infinity => infinity,
        Literal::NotANumber { quiet, payload } => {
            let quiet_bit = 1 << (fraction_bits - 1);
            let fits = payload < quiet_bit && (quiet || payload != 0);
            fits.then_some(infinity | if quiet { quiet_bit } else { 0 } | payload)?
        }
    };
    Some(magnitude | if negative { sign } else { 0 })
}
