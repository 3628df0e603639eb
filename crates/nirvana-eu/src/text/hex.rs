//! Machine code written as hexadecimal text.

use super::SyntaxError;
use super::cursor::Cursor;
use std::fmt::Write;

/// Reads bytes in memory order, run together or apart. A number with `0x` and 4, 8 or 16 digits
/// is a little-endian word, as in a C array. `//` and `#` start comments.
pub fn parse(text: &str) -> Result<Vec<u8>, SyntaxError> {
    let mut cursor = Cursor::new(text);
    let mut code = Vec::new();
    loop {
        cursor.skip_blanks();
        let start = cursor.position;
        match cursor.rest() {
            [] => return Ok(code),
            [b'\n' | b'\r' | b',', ..] => cursor.position += 1,
            [b'#', ..] | [b'/', b'/', ..] => cursor.skip_to_end_of_line(),
            _ => {
                let error = "expected pairs of hexadecimal digits";
                push_bytes(cursor.word(), &mut code)
                    .ok_or_else(|| *cursor.error_at(start, error))?;
            }
        }
    }
}

fn push_bytes(word: &str, code: &mut Vec<u8>) -> Option<()> {
    if let Some(digits) = word.strip_prefix("0x").or(word.strip_prefix("0X")) {
        let bytes = u64::from_str_radix(digits, 16).ok()?.to_le_bytes();
        let length =
            matches!(digits.len(), 1 | 2 | 4 | 8 | 16).then_some(digits.len().div_ceil(2))?;
        code.extend_from_slice(&bytes[..length]);
        return Some(());
    }
    for start in (0..word.len().max(1)).step_by(2) {
        code.push(u8::from_str_radix(word.get(start..start + 2)?, 16).ok()?);
    }
    Some(())
}

/// Sixteen bytes to a line.
pub fn print(code: &[u8]) -> String {
    let mut text = String::with_capacity(3 * code.len());
    for (index, byte) in code.iter().enumerate() {
        let last = index % 16 == 15 || index + 1 == code.len();
        _ = write!(text, "{byte:02x}{}", if last { '\n' } else { ' ' });
    }
    text
}
