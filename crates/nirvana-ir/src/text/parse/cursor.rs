//! Stepping through tokens, and the smallest pieces of syntax.

use super::{ParseError, Parsed, Parser};
use crate::spv::{Category, Entries, Kind};
use crate::text::literal::{unquote, unsigned};

/// How deep types and constants may nest in one line. Naming the inner ones lifts the limit.
const MAX_NESTING: u32 = 128;

impl<'a> Parser<'a> {
    pub(super) fn peek_at(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    pub(super) fn peek(&self) -> &'a str {
        self.peek_at(self.at)
    }

    pub(super) fn next(&mut self) -> &'a str {
        self.at += 1;
        self.peek_at(self.at - 1)
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.peek() == text;
        self.at += usize::from(found);
        found
    }

    pub(super) fn fail_at<T>(&self, token: usize, message: impl Into<String>) -> Parsed<T> {
        let offset = self.tokens.get(token).map_or(self.source.len(), |token| token.offset);
        Err(ParseError::at(self.source, offset, message))
    }

    /// A token as a message shows it.
    pub(super) fn shown(&self, token: usize) -> String {
        match self.peek_at(token) {
            "" => "the end of the text".into(),
            "\n" => "the end of the line".into(),
            text if text.starts_with('"') => "a string".into(),
            text => format!("`{text:.64}`"),
        }
    }

    pub(super) fn expected<T>(&self, what: &str) -> Parsed<T> {
        self.fail_at(self.at, format!("expected {what}, found {}", self.shown(self.at)))
    }

    pub(super) fn defined_twice<T>(&self, token: usize) -> Parsed<T> {
        self.fail_at(token, format!("{} is defined twice", self.shown(token)))
    }

    pub(super) fn not_defined<T>(&self, token: usize) -> Parsed<T> {
        self.fail_at(token, format!("{} is not defined", self.shown(token)))
    }

    pub(super) fn expect(&mut self, text: &str) -> Parsed<()> {
        match text {
            _ if self.eat(text) => Ok(()),
            "" => self.expected("nothing more"),
            _ => self.expected(&format!("`{text}`")),
        }
    }

    /// Steps over a token that `read` makes something of.
    pub(super) fn take<T>(
        &mut self,
        what: &str,
        read: impl FnOnce(&'a str) -> Option<T>,
    ) -> Parsed<T> {
        let Some(item) = read(self.peek()) else { return self.expected(what) };
        self.at += 1;
        Ok(item)
    }

    pub(super) fn at_line_end(&self) -> bool {
        matches!(self.peek(), "\n" | "")
    }

    pub(super) fn end_line(&mut self) -> Parsed<()> {
        if self.eat("\n") || self.at_line_end() {
            Ok(())
        } else {
            self.expected("the end of the line")
        }
    }

    pub(super) fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_NESTING {
            return self.fail_at(self.at, format!("this nests more than {MAX_NESTING} deep"));
        }
        self.depth += 1;
        let item = inner(self);
        self.depth -= 1;
        item
    }

    /// Items with commas between them, and then `close`.
    pub(super) fn until<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self, usize) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self, items.len())?);
            if self.peek() != close && !self.eat(",") {
                return self.expected(&format!("`,` or `{close}`"));
            }
        }
        Ok(items)
    }

    pub(super) fn rest_of_line<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.at_line_end() && (items.is_empty() || self.eat(",")) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub(super) fn number<T: TryFrom<u64>>(&mut self) -> Parsed<T> {
        let number = self.take("a number", unsigned)?;
        self.narrow(number)
    }

    /// The number just read, in a type that may be too small for it.
    pub(super) fn narrow<T: TryFrom<u64>>(&self, number: u64) -> Parsed<T> {
        T::try_from(number)
            .or_else(|_| self.fail_at(self.at - 1, format!("{number} is too large here")))
    }

    pub(super) fn string(&mut self) -> Parsed<Vec<u8>> {
        let token = self.take("a string", |text| text.starts_with('"').then_some(text))?;
        unquote(token).or_else(|cause| self.fail_at(self.at - 1, cause))
    }

    pub(super) fn utf8_string(&mut self) -> Parsed<String> {
        String::from_utf8(self.string()?)
            .or_else(|_| self.fail_at(self.at - 1, "this must be UTF-8"))
    }

    /// A name from the SPIR-V grammar, or a number.
    pub(super) fn entry<T: TryFrom<u64>>(&mut self, entries: Entries, what: &str) -> Parsed<T> {
        let named = |text| entries.named(text).map(|entry| entry.number().into());
        let number = self.take(what, |text| unsigned(text).or_else(|| named(text)))?;
        self.narrow(number)
    }

    pub(super) fn enumerant<T: TryFrom<u64>>(&mut self, kind: Kind) -> Parsed<T> {
        let what = format!("one of SPIR-V's {kind:?} names");
        let mut number: u64 = self.entry(kind.enumerants(), &what)?;
        while kind.category() == Category::BitEnum && self.eat("|") {
            number |= self.entry::<u64>(kind.enumerants(), &what)?;
        }
        self.narrow(number)
    }
}
