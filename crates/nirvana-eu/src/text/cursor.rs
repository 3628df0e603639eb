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

impl From<Box<SyntaxError>> for SyntaxError {
    fn from(error: Box<Self>) -> Self {
        *error
    }
}

const LETTER: u8 = 1;
const DIGIT: u8 = 2;
const UNDERSCORE: u8 = 4;
const DOT: u8 = 8;
/// What may start a space or a comment.
const BLANK: u8 = 16;

/// For each byte, which of those it is.
static CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0);
    while byte < classes.len() {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' => LETTER,
            b'0'..=b'9' => DIGIT,
            b'_' => UNDERSCORE,
            b'.' => DOT,
            b' ' | b'\t' | b'/' | 0xc2 => BLANK,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

fn is(byte: u8, classes: u8) -> bool {
    CLASSES[usize::from(byte)] & classes != 0
}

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

    #[cold]
    fn lacks(&self, position: usize, what: fmt::Arguments) -> Box<SyntaxError> {
        self.error_at(position, format!("expected {what}"))
    }

    pub fn expected<T>(&self, what: &str) -> Parsed<T> {
        Err(self.lacks(self.position, format_args!("{what}")))
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.position..).unwrap_or_default()
    }

    /// The next byte, or 0 at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.text.as_bytes().get(self.position).copied().unwrap_or(0)
    }

    /// Passes over spaces, and over comments that are closed, but not over the end of a line.
    #[inline]
    pub fn skip_blanks(&mut self) {
        // Most calls find nothing to skip, and listings are a third spaces.
        if is(self.peek(), BLANK) {
            self.skip_some_blanks();
        }
    }

    #[inline(never)]
    fn skip_some_blanks(&mut self) {
        loop {
            if let Some(&bytes) = self.rest().first_chunk() {
                let others = u128::from_le_bytes(bytes) ^ u128::from_le_bytes([b' '; 16]);
                self.position += others.trailing_zeros() as usize / 8;
                if !is(self.peek(), BLANK) {
                    return;
                }
            }
            match self.rest() {
                [b' ' | b'\t', ..] => self.position += 1,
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
        let rest = self.rest();
        self.position += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
    }

    /// Takes this byte if it comes next, with nothing before it.
    #[inline]
    pub fn eat_adjacent(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        self.position += usize::from(found);
        found
    }

    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        self.eat_adjacent(byte) || {
            self.skip_blanks();
            self.eat_adjacent(byte)
        }
    }

    #[inline(always)]
    pub fn eat_text(&mut self, text: &str) -> bool {
        self.skip_blanks();
        let found = self.rest().starts_with(text.as_bytes());
        self.position += if found { text.len() } else { 0 };
        found
    }

    #[inline(always)]
    pub fn expect(&mut self, byte: u8) -> Parsed<()> {
        if self.eat(byte) {
            return Ok(());
        }
        Err(self.lacks(self.position, format_args!("`{}`", char::from(byte))))
    }

    /// `accept` must treat all bytes beyond ASCII alike.
    #[inline]
    pub fn take_while(&mut self, accept: impl Fn(u8) -> bool) -> &'a str {
        let start = self.position;
        self.position += self.rest().iter().take_while(|&&byte| accept(byte)).count();
        &self.text[start..self.position]
    }

    #[inline]
    pub fn letters(&mut self) -> &'a str {
        self.take_while(|byte| is(byte, LETTER))
    }

    #[inline]
    pub fn word(&mut self) -> &'a str {
        self.take_while(|byte| is(byte, LETTER | DIGIT | UNDERSCORE))
    }

    pub fn dotted_word(&mut self) -> &'a str {
        self.take_while(|byte| is(byte, LETTER | DIGIT | DOT))
    }

    /// A word that `lookup` knows.
    #[inline(always)]
    pub fn name<T>(&mut self, what: &str, lookup: impl FnOnce(&str) -> Option<T>) -> Parsed<T> {
        self.skip_blanks();
        let start = self.position;
        lookup(self.word()).ok_or_else(|| self.lacks(start, format_args!("{what}")))
    }

    /// A decimal number of at most `limit`.
    #[inline(always)]
    pub fn small(&mut self, what: &str, limit: u8) -> Parsed<u8> {
        let (number, length) = match *self.rest() {
            [ones @ b'0'..=b'9', next, ..] if !next.is_ascii_digit() => (ones - b'0', 1),
            [tens @ b'0'..=b'9', ones @ b'0'..=b'9', next, ..] if !next.is_ascii_digit() => {
                (10 * (tens - b'0') + (ones - b'0'), 2)
            }
            _ => return self.any_small(what, limit),
        };
        if number > limit {
            return self.any_small(what, limit);
        }
        self.position += length;
        Ok(number)
    }

    #[inline(never)]
    fn any_small(&mut self, what: &str, limit: u8) -> Parsed<u8> {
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
