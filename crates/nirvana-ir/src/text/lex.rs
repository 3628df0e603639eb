//! Splits IR text into tokens.

use super::ParseError;

/// A word, a name with its sigil, a string with its quotes, a sign, or `"\n"`. The end is empty.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub offset: usize,
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_.+-".contains(&byte)
}

fn ends_line(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

pub fn is_word(text: &str) -> bool {
    text != "->" && text.bytes().next().is_some_and(is_word_byte)
}

/// Comments and blank lines give no tokens, nor does a line break within `(...)` or `[...]`.
pub fn tokens(source: &str) -> Result<Vec<Token<'_>>, ParseError> {
    let bytes = source.as_bytes();
    let run = |from: usize, goes_on: fn(u8) -> bool| {
        from + bytes[from..].iter().take_while(|&&byte| goes_on(byte)).count()
    };
    let mut tokens: Vec<Token> = Vec::with_capacity(source.len() / 4);
    let mut at = source.len() - source.trim_start_matches('\u{feff}').len();
    let mut open = 0usize;
    while let Some(&byte) = bytes.get(at) {
        let offset = at;
        at += 1;
        match byte {
            b' ' | b'\t' => continue,
            b';' => {
                at = run(at, |byte| !ends_line(byte));
                continue;
            }
            _ if ends_line(byte) => {
                if open == 0 && tokens.last().is_some_and(|last| last.text != "\n") {
                    tokens.push(Token { text: "\n", offset });
                }
                continue;
            }
            b'(' | b'[' => open += 1,
            b')' | b']' => open = open.saturating_sub(1),
            b'{' | b'}' | b'<' | b'>' | b',' | b':' | b'=' | b'|' | b'#' => {}
            b'-' if bytes.get(at) == Some(&b'>') => at += 1,
            b'"' => {
                let unclosed = || ParseError::at(source, offset, "the string has no closing quote");
                at = string_end(bytes, at).ok_or_else(unclosed)?;
            }
            b'%' | b'@' | b'$' if run(at, is_word_byte) > at => at = run(at, is_word_byte),
            _ if is_word_byte(byte) => at = run(at, is_word_byte),
            _ => {
                let found = source[offset..].chars().next().unwrap_or_default();
                if !found.is_whitespace() {
                    return Err(ParseError::at(source, offset, format!("unexpected {found:?}")));
                }
                at = offset + found.len_utf8();
                continue;
            }
        }
        tokens.push(Token { text: &source[offset..at], offset });
    }
    tokens.push(Token { text: "", offset: source.len() });
    Ok(tokens)
}

fn string_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        match bytes.get(at)? {
            b'"' => return Some(at + 1),
            &byte if ends_line(byte) => return None,
            b'\\' if !ends_line(*bytes.get(at + 1)?) => at += 2,
            _ => at += 1,
        }
    }
}
