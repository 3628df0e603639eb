//! Numbers, strings, names and enumerants, each with its way in and its way out.

use crate::spv::{Category, Entries, Kind};
use crate::{Number, Scalar, ScalarKind, Type};

pub fn unsigned(text: &str) -> Option<u64> {
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

/// The type of a scalar that neither its place nor its writer gives one.
pub fn default_type(text: &str) -> Type {
    match text {
        "true" | "false" => Type::BOOL,
        _ if unsigned(text).is_some() => Type::U32,
        _ if text.strip_prefix('-').and_then(unsigned).is_some() => Type::I32,
        _ => Type::F32,
    }
}

/// The bits of a scalar. For a float, hexadecimal gives the encoding.
pub fn parse_scalar(text: &str, ty: Type) -> Option<u64> {
    let (width, largest) = (ty.bits(), u64::MAX >> (64 - ty.bits()));
    if ty.is_bool() {
        return text.parse::<bool>().ok().map(u64::from);
    }
    if ty.is_float() && !text.starts_with("0x") {
        // Going through an `f64` would round an `f32` twice.
        let value = if width == 32 { text.parse::<f32>().map(f64::from) } else { text.parse() };
        return Some(Scalar::from_f64(value.ok()?, width).bits());
    }
    match text.strip_prefix('-') {
        Some(magnitude) => {
            let magnitude = unsigned(magnitude).filter(|&value| value <= largest / 2 + 1)?;
            Some(magnitude.wrapping_neg() & largest)
        }
        None => unsigned(text).filter(|&value| value <= largest),
    }
}

pub fn print_scalar(bits: u64, ty: Type) -> String {
    let scalar = Scalar::new(bits, ty.bits().max(1));
    match ty.scalar_kind() {
        ScalarKind::Bool => scalar.is_true().to_string(),
        ScalarKind::Signed => scalar.signed().to_string(),
        ScalarKind::Unsigned if bits <= 0xffff => bits.to_string(),
        ScalarKind::Float if scalar == Scalar::from_f64(f64::NAN, ty.bits()) => "nan".into(),
        ScalarKind::Float if scalar.to_f64().is_nan() => format!("{bits:#x}"),
        ScalarKind::Float if ty.bits() == 64 => format!("{:?}", scalar.to_f64()),
        ScalarKind::Float => format!("{:?}", scalar.to_f64() as f32),
        ScalarKind::Unsigned => format!("{bits:#x}"),
    }
}

const SCALARS: [(&str, Type); 12] = [
    ("bool", Type::BOOL),
    ("u8", Type::U8),
    ("u16", Type::U16),
    ("u32", Type::U32),
    ("u64", Type::U64),
    ("i8", Type::I8),
    ("i16", Type::I16),
    ("i32", Type::I32),
    ("i64", Type::I64),
    ("f16", Type::F16),
    ("f32", Type::F32),
    ("f64", Type::F64),
];

pub fn parse_numeric_type(text: &str) -> Option<Type> {
    let (lane, lanes) = match text.split_once('x') {
        Some((lane, lanes)) => {
            (lane, lanes.parse().ok().filter(|lanes| (2..=Type::MAX_LANES).contains(lanes))?)
        }
        None => (text, 1),
    };
    SCALARS.iter().find(|(name, _)| *name == lane).map(|(_, ty)| ty.with_lanes(lanes))
}

pub fn print_numeric_type(ty: Type) -> String {
    let lane = SCALARS.iter().find(|(_, known)| *known == ty.lane()).map_or("void", |row| row.0);
    if ty.is_vector() { format!("{lane}x{}", ty.lanes()) } else { lane.into() }
}

/// One line in quotes, whatever the bytes.
pub fn quote(bytes: &[u8]) -> String {
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("\\x{byte:02x}")).collect::<String>();
    let mut out = String::from('"');
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '"' | '\\' | '\n' | '\r' | '\t' => out.extend(character.escape_default()),
                ' '..='~' => out.push(character),
                _ if character.is_alphanumeric() => out.push(character),
                _ => out += &hex(character.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        out += &hex(chunk.invalid());
    }
    out + "\""
}

pub fn unquote(token: &str) -> Result<Vec<u8>, &'static str> {
    let (mut bytes, mut out) = (token[1..token.len() - 1].bytes(), Vec::new());
    while let Some(byte) = bytes.next() {
        out.push(match (byte == b'\\').then(|| bytes.next()).flatten() {
            None => byte,
            Some(b'n') => b'\n',
            Some(b'r') => b'\r',
            Some(b't') => b'\t',
            Some(escaped @ (b'"' | b'\\')) => escaped,
            Some(b'x') => {
                let mut digit = || char::from(bytes.next()?).to_digit(16);
                let (high, low) = digit().zip(digit()).ok_or(r"`\x` takes two hex digits")?;
                (high << 4 | low) as u8
            }
            Some(_) => return Err(r#"the escapes are \n, \r, \t, \", \\ and \xNN"#),
        });
    }
    if out.contains(&0) { Err("a string cannot hold a zero byte") } else { Ok(out) }
}

/// The source name that `%name` or `%name.2` stands for. `%7` stands for none.
pub fn implied_name(token: &str) -> Option<&str> {
    let name = match token[1..].rsplit_once('.') {
        Some((stem, count)) if count.bytes().all(|byte| byte.is_ascii_digit()) => stem,
        _ => &token[1..],
    };
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_').then_some(name)
}

/// A short word for a source name, which [`implied_name`] leaves whole.
pub fn stem(name: &str) -> Option<String> {
    // glslang appends the parameter types to a function's name.
    let bare = name.split('(').next().filter(|bare| !bare.is_empty())?;
    let tame = |c: char| if c.is_ascii_alphanumeric() || c == '.' { c } else { '_' };
    let mut word: String = std::iter::once('%').chain(bare.chars().take(48).map(tame)).collect();
    if implied_name(&word) != Some(&word[1..]) {
        word = word.replace('.', "_");
    }
    let lead = if implied_name(&word).is_some() { "" } else { "_" };
    Some(format!("{lead}{}", &word[1..]))
}

pub fn print_entry(entries: Entries, number: u32) -> String {
    entries.get(number).map_or_else(|| number.to_string(), |entry| entry.name().into())
}

/// An enumerant, or the bits of a mask joined by `|`. What has no name is a number.
pub fn print_enumerant(kind: Kind, word: u32) -> String {
    if kind.category() != Category::BitEnum || word == 0 {
        return print_entry(kind.enumerants(), word);
    }
    let bits = (0..32).map(|bit| word & 1 << bit).filter(|&bit| bit != 0);
    bits.map(|bit| print_entry(kind.enumerants(), bit)).collect::<Vec<_>>().join("|")
}
