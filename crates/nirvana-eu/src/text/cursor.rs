//! A position in text, the small things that can be read there, and errors that point at it.

use std::fmt;

/// A fault in text, shown as its line with a caret beneath.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// Counted from 1, like `column`.
    pub line: usize,
    pub column: usize,
    pub message: String,
    excerpt: String,
    caret: usize,
}

impl SyntaxError {
    pub(super) fn new(text: &str, position: usize, message: impl Into<String>) -> Self {
        const CONTEXT: usize = 160;
        let position = (0..=position).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let (before, after) = text.split_at(position);
        let start = before.rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let column = before[start..].chars().count();
        let caret = column.min(CONTEXT);
        let rest = after.chars().take_while(|c| !matches!(c, '\n' | '\r')).take(CONTEXT);
        let shown = before[start..].chars().skip(column - caret).chain(rest);
        let excerpt = shown.map(|c| if c.is_control() { ' ' } else { c }).collect();
        Self {
            line: 1 + line_breaks(before),
            column: column + 1,
            message: message.into(),
            excerpt,
            caret,
        }
    }
}

/// A line ends with LF, CRLF or CR.
pub fn line_breaks(text: &str) -> usize {
    text.matches(['\n', '\r']).count() - text.matches("\r\n").count()
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { line, column, message, excerpt, caret } = self;
        write!(f, "{line}:{column}: {message}\n    {excerpt}\n    {:caret$}^", "")
    }
}

impl std::error::Error for SyntaxError {}

/// Boxed, so that results stay small on the path without errors.
pub type Parsed<T> = Result<T, Box<SyntaxError>>;

pub struct Cursor<'a> {
    pub text: &'a str,
    pub position: usize,
}

impl<'a> Cursor<'a> {
    /// Passes over a byte order mark.
    pub fn new(text: &'a str) -> Self {
        Self { text: text.strip_prefix('\u{feff}').unwrap_or(text), position: 0 }
    }

    #[cold]
    pub fn error_at(&self, position: usize, message: impl Into<String>) -> Box<SyntaxError> {
        Box::new(SyntaxError::new(self.text, position, message))
    }

    pub fn expected<T>(&self, what: &str) -> Parsed<T> {
        Err(self.error_at(self.position, format!("expected {what}")))
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.position..]
    }

    /// The next byte, or 0 at the end.
    pub fn peek(&self) -> u8 {
        self.text.as_bytes().get(self.position).copied().unwrap_or(0)
    }

    /// Passes over spaces, and over comments that are closed, but not over the end of a line.
    #[inline]
    pub fn skip_blanks(&mut self) {
        // Most calls find nothing to skip, and listings are a third spaces.
        if matches!(self.peek(), b' ' | b'\t' | b'/' | 0xc2) {
            self.skip_some_blanks();
        }
    }

    fn skip_some_blanks(&mut self) {
        loop {
            self.position += self.rest().iter().take_while(|&&byte| byte == b' ').count();
            match self.rest() {
                [b'\t', ..] => self.position += 1,
                // A no-break space, as left by copying from a document.
                [0xc2, 0xa0, ..] => self.position += 2,
                [b'/', b'*', ..] => match self.text[self.position + 2..].find("*/") {
                    Some(length) => self.position += length + 4,
                    None => return,
                },
                _ => return,
            }
        }
    }

    pub fn skip_to_end_of_line(&mut self) {
        self.take_while(|byte| !matches!(byte, b'\n' | b'\r'));
    }

    /// Takes this byte if it comes next, with nothing before it.
    pub fn eat_adjacent(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        self.position += usize::from(found);
        found
    }

    pub fn eat(&mut self, byte: u8) -> bool {
        self.skip_blanks();
        self.eat_adjacent(byte)
    }

    pub fn eat_text(&mut self, text: &str) -> bool {
        self.skip_blanks();
        let found = self.rest().starts_with(text.as_bytes());
        self.position += if found { text.len() } else { 0 };
        found
    }

    pub fn expect(&mut self, byte: u8) -> Parsed<()> {
        if self.eat(byte) { Ok(()) } else { self.expected(&format!("`{}`", char::from(byte))) }
    }

    /// `accept` must treat all bytes beyond ASCII alike.
    pub fn take_while(&mut self, accept: impl Fn(u8) -> bool) -> &'a str {
        let start = self.position;
        self.position += self.rest().iter().take_while(|&&byte| accept(byte)).count();
        &self.text[start..self.position]
    }

    pub fn letters(&mut self) -> &'a str {
        self.take_while(|byte| byte.is_ascii_alphabetic())
    }

    pub fn word(&mut self) -> &'a str {
        self.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    }

    /// A word that `lookup` knows.
    pub fn name<T>(&mut self, what: &str, lookup: impl FnOnce(&str) -> Option<T>) -> Parsed<T> {
        self.skip_blanks();
        let start = self.position;
        lookup(self.word()).ok_or_else(|| self.error_at(start, format!("expected {what}")))
    }

    /// A decimal number of at most `limit`.
    pub fn small(&mut self, what: &str, limit: u8) -> Parsed<u8> {
        self.skip_blanks();
        let start = self.position;
        let mut number = 0u32;
        while self.peek().is_ascii_digit() {
            number = (number * 10 + u32::from(self.peek() - b'0')).min(1000);
            self.position += 1;
        }
        if self.position == start || number > limit.into() {
            return Err(self.error_at(start, format!("expected {what} from 0 to {limit}")));
        }
        Ok(number as u8)
    }

    /// A decimal, hexadecimal or binary number, perhaps negated.
    pub fn integer(&mut self) -> Parsed<i128> {
        let sign = if self.eat(b'-') { -1 } else { 1 };
        let magnitude = self.name("a number of at most 64 bits", |word| match word.as_bytes() {
            [b'0', b'x' | b'X', ..] => u64::from_str_radix(&word[2..], 16).ok(),
            [b'0', b'b', ..] => u64::from_str_radix(&word[2..], 2).ok(),
            _ => word.parse().ok(),
        })?;
        Ok(sign * i128::from(magnitude))
    }

    /// Integer arithmetic, with the operators and precedence of C.
    pub fn expression(&mut self) -> Parsed<i128> {
        self.binary(0, 0)
    }

    fn binary(&mut self, weakest: u8, depth: u8) -> Parsed<i128> {
        type Apply = fn(i128, i128) -> Option<i128>;
        let mut value = self.unary(depth)?;
        loop {
            self.skip_blanks();
            let (strength, length, apply): (u8, usize, Apply) = match self.rest() {
                [b'|', ..] => (0, 1, |a, b| Some(a | b)),
                [b'^', ..] => (1, 1, |a, b| Some(a ^ b)),
                [b'&', ..] => (2, 1, |a, b| Some(a & b)),
                [b'<', b'<', ..] => {
                    (3, 2, |a, b| a.checked_mul(2i128.checked_pow(b.try_into().ok()?)?))
                }
                [b'>', b'>', ..] => (3, 2, |a, b| a.checked_shr(b.try_into().ok()?)),
                [b'+', ..] => (4, 1, i128::checked_add),
                [b'-', ..] => (4, 1, i128::checked_sub),
                [b'*', ..] => (5, 1, i128::checked_mul),
                [b'%', ..] => (5, 1, i128::checked_rem),
                [b'/', next, ..] if !matches!(next, b'/' | b'*') => (5, 1, i128::checked_div),
                _ => return Ok(value),
            };
            if strength < weakest {
                return Ok(value);
            }
            let operator = self.position;
            self.position += length;
            let result = apply(value, self.binary(strength + 1, depth)?);
            value = result.ok_or_else(|| self.error_at(operator, "this has no integer result"))?;
        }
    }

    fn unary(&mut self, depth: u8) -> Parsed<i128> {
        if depth > 32 {
            Err(self.error_at(self.position, "this expression is nested more than 32 deep"))
        } else if self.eat(b'-') {
            Ok(self.unary(depth + 1)?.saturating_neg())
        } else if self.eat(b'~') {
            Ok(!self.unary(depth + 1)?)
        } else if self.eat(b'(') {
            let value = self.binary(0, depth + 1)?;
            self.expect(b')').map(|()| value)
        } else {
            self.integer()
        }
    }

    /// What `read` gives, if that fits `T`.
    pub fn ranged<T: TryFrom<i128>>(
        &mut self,
        what: &str,
        read: fn(&mut Self) -> Parsed<i128>,
    ) -> Parsed<T> {
        self.skip_blanks();
        let start = self.position;
        read(self)?.try_into().map_err(|_| self.error_at(start, format!("{what} is out of range")))
    }
}
