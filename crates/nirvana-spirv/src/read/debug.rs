//! Lines, scopes and marks: the debug information that stands among the code.

use super::generic::Set;
use super::ids::Kind;
use super::{Reader, Result, exactly, leading, wrong_count};
use nirvana_ir::spv::{debug_info, op};
use nirvana_ir::{Loc, Location, Op, Type, Value};

impl Reader<'_> {
    pub(super) fn line(&mut self, opcode: u32, words: &[u32]) -> Result {
        let (file, line, column) = if opcode == op::NoLine {
            exactly::<0>(words).map(|_| (Value::NONE, 0, 0))?
        } else {
            let [id, line, column] = exactly(words)?;
            let file = self.ids.value(id)?;
            if self.module.op(file) != Op::String {
                return Err(invalid!("%{id} is not a string"));
            }
            (file, line, column)
        };
        // An instruction has one location, and `DebugLine` says more.
        if !self.has_debug_lines {
            self.move_to(Location { file, line, column, ..self.location });
        }
        Ok(())
    }

    pub(super) fn move_to(&mut self, location: Location) {
        self.location = location;
        let is_known = location.file.is_some() || location.scope.is_some();
        self.loc = if is_known { self.module.debug.add_location(location) } else { Loc::NONE };
    }

    /// Reads an instruction of a debug set unless it is a declaration, and says whether it did.
    pub(super) fn local_debug_info(
        &mut self,
        set: Set,
        id: u32,
        number: u32,
        words: &[u32],
    ) -> Result<bool> {
        let Location { scope, inlined_at, .. } = self.location;
        let only_scope = Location { scope, inlined_at, ..Location::default() };
        match (number, set) {
            (debug_info::DebugScope, _) => {
                let ([scope], inlined_at) = leading(words)?;
                let inlined_at = match *inlined_at {
                    [] => Value::NONE,
                    [id] => self.debug_declaration(id)?,
                    _ => return Err(wrong_count()),
                };
                let scope = self.debug_declaration(scope)?;
                self.move_to(Location { scope, inlined_at, ..self.location });
            }
            (debug_info::DebugNoScope, _) => {
                let (scope, inlined_at) = (Value::NONE, Value::NONE);
                self.move_to(Location { scope, inlined_at, ..self.location });
            }
            (debug_info::DebugLine, Set::ShaderDebug) => {
                let [file, line, end_line, column, end_column] = exactly(words)?;
                self.has_debug_lines = true;
                self.move_to(Location {
                    file: self.debug_declaration(file)?,
                    line: self.line_number(line)?,
                    end_line: self.line_number(end_line)?,
                    column: self.line_number(column)?,
                    end_column: self.line_number(end_column)?,
                    ..only_scope
                });
            }
            (debug_info::DebugNoLine, Set::ShaderDebug) => self.move_to(only_scope),
            (debug_info::DebugDeclare, _) => self.mark(Op::DebugDeclare, words)?,
            (debug_info::DebugValue, _) => self.mark(Op::DebugValue, words)?,
            (debug_info::DebugFunctionDefinition, Set::ShaderDebug) => {
                let [description, function] = exactly(words)?;
                let func = self.ids.func(function)?;
                self.module[func].debug = self.debug_declaration(description)?;
            }
            _ => return Ok(false),
        }
        // Nothing uses the result, but it may have a name.
        self.ids.define(id, Kind::Group, 0).map(|_| true)
    }

    fn debug_declaration(&self, id: u32) -> Result<Value> {
        let value = self.ids.value(id)?;
        let inst = &self.module[value];
        let is_extended = nirvana_ir::Generic::from_imm(inst.imm).is_extended();
        if inst.op != Op::Generic || inst.block().is_some() || !is_extended {
            return Err(invalid!("%{id} is not debug information"));
        }
        Ok(value)
    }

    fn line_number(&self, id: u32) -> Result<u32> {
        let number = self.module.as_const(self.ids.value(id)?);
        Ok(number.ok_or_else(|| invalid!("%{id} is not a constant"))? as u32)
    }

    fn mark(&mut self, op: Op, words: &[u32]) -> Result {
        let ([variable, subject, expression], _) = leading(words)?;
        self.debug_declaration(variable)?;
        self.debug_declaration(expression)?;
        // Some front ends declare a variable before its storage, or outside any block.
        if self.block.is_some() && self.ids.kind(subject) != Kind::Undefined {
            self.gather(words)?;
            let mark = self.module.make(op, Type::VOID, &self.args, 0);
            self.module[mark].loc = self.loc;
            self.marks.push(mark);
        }
        Ok(())
    }

    #[cold]
    pub(super) fn hand_marks_to(&mut self, value: Value) {
        for mark in self.marks.drain(..) {
            self.module.add_mark(value, mark);
        }
    }
}
