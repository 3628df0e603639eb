//! Operands: names, and constants written in place.

use super::{Parsed, Parser};
use crate::text::lex::is_word;
use crate::text::literal::{default_type, parse_scalar, print_numeric_type};
use crate::{Func, Inst, Op, Type, Value};

impl<'a> Parser<'a> {
    fn scope(&mut self) -> &mut super::Scope<'a, Value> {
        if self.func.is_some() { &mut self.locals } else { &mut self.globals }
    }

    /// A value that its definition will fill in.
    pub(super) fn blank(&mut self) -> Value {
        self.module.make(Op::Param, Type::NONE, &[], 0)
    }

    pub(super) fn named_value(&mut self) -> Value {
        let name = self.next();
        if let Some(&value) = self.locals.get(name).or_else(|| self.globals.get(name)) {
            return value;
        }
        let value = self.blank();
        self.scope().insert(name, value);
        self.undefined.insert(value, self.at - 1);
        value
    }

    /// The value that the name at a token defines, which earlier lines may have used.
    pub(super) fn define(&mut self, token: usize) -> Parsed<Value> {
        let name = self.peek_at(token);
        match self.scope().get(name).copied() {
            Some(value) if self.undefined.remove(&value).is_some() => Ok(value),
            Some(_) => self.defined_twice(token),
            None => {
                let value = self.blank();
                self.scope().insert(name, value);
                Ok(value)
            }
        }
    }

    pub(super) fn check_values_defined(&self) -> Parsed<()> {
        if self.undefined.is_empty() {
            return Ok(());
        }
        self.not_defined(self.undefined.values().copied().min().unwrap_or_default())
    }

    pub(super) fn function_name(&mut self) -> Parsed<Func> {
        let name =
            self.take("a name such as `@main`", |text| text.starts_with('@').then_some(text))?;
        self.functions.get(name).map_or_else(|| self.not_defined(self.at - 1), |&func| Ok(func))
    }

    /// Steps over a constant, to come back when the other operands have told its type.
    pub(super) fn skip_operand(&mut self) {
        let mut depth = 0;
        loop {
            match self.peek() {
                "" | "\n" => return,
                "," | ")" | "[" | "merge" | "merge_if" | "merge_switch" if depth == 0 => return,
                "(" | "<" => depth += 1,
                ")" | ">" if depth > 0 => depth -= 1,
                _ => {}
            }
            self.at += 1;
        }
    }

    pub(super) fn operand(&mut self, expected: Option<Type>) -> Parsed<Value> {
        match self.peek().bytes().next() {
            Some(b'%') => Ok(self.named_value()),
            Some(b'@') => self.function_name().map(|func| self.module.func_ref(func)),
            Some(b'"') => {
                let bytes = self.string()?;
                let words = self.module.pack_string(&bytes);
                Ok(self.module.add_string(Op::Text, words))
            }
            _ if self.eat("#") => self.number().map(|word| self.module.literal(word)),
            _ if self.eat("type") => self.ty().map(|ty| self.module.type_ref(ty)),
            _ if self.eat("gone") => Ok(self.module.make(Op::Param, Type::VOID, &[], 0)),
            _ if self.at_type() => self.nested(Self::typed_constant),
            _ if self.eat("(") => self.nested(|parser| parser.composite(expected)),
            _ => self.word_constant(expected),
        }
    }

    fn typed_constant(&mut self) -> Parsed<Value> {
        let ty = self.ty()?;
        self.expect("(")?;
        let is_lone_word = is_word(self.peek()) && self.peek_at(self.at + 1) == ")";
        let value = match self.peek() {
            "gone" => {
                self.at += 1;
                self.module.make(Op::Param, ty, &[], 0)
            }
            "undef" | "null" if is_lone_word => self.word_constant(Some(ty))?,
            _ if ty.is_scalar() || (ty.is_vector() && is_lone_word) => {
                self.word_constant(Some(ty))?
            }
            _ => return self.composite(Some(ty)),
        };
        self.expect(")")?;
        Ok(value)
    }

    pub(super) fn scalar(&mut self, ty: Type) -> Parsed<u64> {
        if !ty.is_numeric() {
            return self.expected("a name, `null`, `undef` or parts in parentheses");
        }
        match parse_scalar(self.peek(), ty.lane()) {
            Some(bits) => self.take("", |_| Some(bits)),
            None => self.expected(&format!("a value of type {}", print_numeric_type(ty))),
        }
    }

    fn word_constant(&mut self, expected: Option<Type>) -> Parsed<Value> {
        let word = self.peek();
        match (word, expected) {
            ("undef", Some(ty)) => self.take("", |_| Some(ty)).map(|ty| self.module.undef(ty)),
            ("null", Some(ty)) => self.take("", |_| Some(ty)).map(|ty| self.module.zero(ty)),
            ("undef" | "null", None) => self.fail_at(
                self.at,
                format!("nothing here tells the type; write it as in `u32({word})`"),
            ),
            _ if expected.is_none()
                && word.parse::<f64>().is_err()
                && default_type(word) == Type::F32 =>
            {
                self.expected("an operand")
            }
            _ => {
                let ty = expected.unwrap_or_else(|| default_type(word));
                self.scalar(ty).map(|bits| self.module.constant(ty, bits))
            }
        }
    }

    /// The parts after an opening parenthesis. With no type to go by, they make a vector.
    fn composite(&mut self, ty: Option<Type>) -> Parsed<Value> {
        let start = self.at - 1;
        let parts = self.until(")", |parser, index| {
            parser.operand(ty.and_then(|ty| parser.module.types.part(ty, index as u32)))
        })?;
        self.check_operand_count(start, parts.len())?;
        let lane = parts.first().map(|&part| self.module.ty(part)).filter(|lane| lane.is_scalar());
        let is_short = (2..=Type::MAX_LANES as usize).contains(&parts.len());
        let Some(ty) =
            ty.or_else(|| Some(lane.filter(|_| is_short)?.with_lanes(parts.len() as u32)))
        else {
            return self
                .fail_at(start, "nothing here tells the type; write it before the parenthesis");
        };
        Ok(self.module.const_composite(ty, &parts))
    }

    pub(super) fn check_operand_count(&self, token: usize, count: usize) -> Parsed<()> {
        if count > Inst::MAX_ARGS {
            return self.fail_at(token, format!("there are more than {} operands", Inst::MAX_ARGS));
        }
        Ok(())
    }
}
