//! What debug information may refer to. The verifier leaves it alone, as its references are weak.

use super::{Parsed, Parser};
use crate::{Generic, Op, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    /// An instruction of a debug set, outside any function.
    Declaration,
    /// That, or a string.
    File,
    /// `OpSource` or one of its kin.
    Source,
}

/// It is checked last, since it may be to a later line.
pub struct Reference {
    token: usize,
    value: Value,
    wanted: Wanted,
}

impl Parser<'_> {
    pub(super) fn want(&mut self, token: usize, value: Value, wanted: Wanted) {
        if !self.is_as_wanted(value, wanted) {
            self.doubtful.push(Reference { token, value, wanted });
        }
    }

    pub(super) fn debug_operand(&mut self, wanted: Wanted) -> Parsed<Value> {
        let (token, value) = (self.at, self.operand(None)?);
        self.want(token, value, wanted);
        Ok(value)
    }

    pub(super) fn check_mark(&mut self, token: usize, mark: Value) -> Parsed<()> {
        let &[variable, _, _, ..] = self.module.args(mark) else {
            return self.fail_at(token, "a mark needs a variable, a value and an expression");
        };
        self.want(token, variable, Wanted::Declaration);
        Ok(())
    }

    fn is_as_wanted(&self, value: Value, wanted: Wanted) -> bool {
        let inst = &self.module[value];
        match inst.op {
            Op::String => wanted == Wanted::File,
            Op::Generic if inst.block().is_none() => {
                Generic::from_imm(inst.imm).is_extended() == (wanted != Wanted::Source)
            }
            _ => false,
        }
    }

    pub(super) fn check_debug_references(&self) -> Parsed<()> {
        let wrong = self.doubtful.iter().find(|it| !self.is_as_wanted(it.value, it.wanted));
        let Some(&Reference { token, wanted, .. }) = wrong else { return Ok(()) };
        let what = match wanted {
            Wanted::Declaration => "a debug declaration, which is a `generic ExtInst`",
            Wanted::File => "a `string` or a debug declaration",
            Wanted::Source => "`generic Source` or one of its kin",
        };
        self.fail_at(token, format!("this needs {what}"))
    }
}
