//! Debug information. It keeps nothing alive, so what it names may be gone.

use super::{Section, Words, Writer};
use nirvana_ir::spv::{debug_info, op};
use nirvana_ir::{Generic, Handle, Loc, Location, Op, Props, Type, Value};

impl Writer<'_> {
    /// The sections of `OpSource` and its kin, and of `OpModuleProcessed`.
    pub(super) fn sources(&mut self) -> (Section, Section) {
        let module = self.module;
        let (mut sources, mut processes) = (Section::default(), Section::default());
        for &source in &module.debug.sources {
            let opcode = Generic::from_imm(module[source].imm).opcode.into();
            let words = self.generic_operands(module.args(source), Self::id);
            let section = if opcode == op::ModuleProcessed { &mut processes } else { &mut sources };
            section.add_with(opcode, [], &words);
        }
        (sources, processes)
    }

    pub(super) fn debug_declarations(&mut self) {
        let module = self.module;
        // They may name later ones.
        for declaration in &module.debug.declarations {
            self.value_ids[declaration.index()] = self.fresh();
        }
        for &declaration in &module.debug.declarations {
            let generic = Generic::from_imm(module[declaration].imm);
            let (ty, set) = (self.type_id(module.ty(declaration)), self.set_of(declaration));
            let words = self.generic_operands(module.args(declaration), |writer, operand| {
                writer.weak_id(operand, generic.number).unwrap_or_else(|| {
                    writer.shared(op::ExtInst, Some(ty), &[set, debug_info::DebugInfoNone])
                })
            });
            let first = [ty, self.value_ids[declaration.index()], set, generic.number];
            self.declarations.add_with(generic.opcode.into(), first, &words);
        }
    }

    /// The id of what a declaration with this number names, unless that is gone.
    fn weak_id(&mut self, operand: Value, number: u32) -> Option<u32> {
        let operand = self.module.resolve(operand);
        let inst = &self.module[operand];
        let id = match inst.op {
            Op::FuncRef => self.function_ids[inst.callee().index()],
            Op::Variable | Op::Param => self.value_ids[operand.index()],
            _ if inst.block().is_some() => 0,
            // glslang describes a specialization constant as a variable.
            op if number == debug_info::DebugGlobalVariable && !op.is(Props::CONSTANT) => {
                self.value_ids[operand.index()]
            }
            _ => self.id(operand),
        };
        (id != 0).then_some(id)
    }

    /// Writes an instruction of the set that `declaration` is from.
    fn debug_instruction(&mut self, declaration: Value, number: u32, operands: &[u32]) {
        let first = [self.type_id(Type::VOID), self.fresh(), self.set_of(declaration), number];
        self.code.add_with(op::ExtInst, first, operands);
    }

    pub(super) fn function_definition(&mut self) {
        if let Some(description) = self.module[self.func].debug.some() {
            let operands = [self.id(description), self.function_ids[self.func.index()]];
            self.debug_instruction(description, debug_info::DebugFunctionDefinition, &operands);
        }
    }

    /// Writes what changes from the current location to another.
    #[inline(never)]
    pub(super) fn move_to(&mut self, loc: Loc) {
        let module = self.module;
        let [old, new] = [std::mem::replace(&mut self.loc, loc), loc]
            .map(|loc| module.debug.location(loc).copied().unwrap_or_default());
        if (old.scope, old.inlined_at) != (new.scope, new.inlined_at) {
            if new.scope.is_some() {
                let named = [new.scope, new.inlined_at].into_iter().filter(|it| it.is_some());
                let operands: Words = named.map(|value| self.id(value)).collect();
                self.debug_instruction(new.scope, debug_info::DebugScope, &operands);
            } else if old.scope.is_some() {
                self.debug_instruction(old.scope, debug_info::DebugNoScope, &[]);
            }
        }
        if (Location { scope: new.scope, inlined_at: new.inlined_at, ..old }) == new {
            return;
        }
        let kind = |file: Value| file.some().map(|file| module.op(file));
        match kind(old.file).filter(|&old| Some(old) != kind(new.file)) {
            Some(Op::String) => self.code.add(op::NoLine, []),
            Some(_) => self.debug_instruction(old.file, debug_info::DebugNoLine, &[]),
            None => {}
        }
        match kind(new.file) {
            Some(Op::String) => {
                let file = self.id(new.file);
                self.code.add(op::Line, [file, new.line, new.column]);
            }
            Some(_) => {
                let [line, end_line, column, end_column] =
                    [new.line, new.end_line, new.column, new.end_column]
                        .map(|number| self.scalar(Type::U32, number));
                let operands = [self.id(new.file), line, end_line, column, end_column];
                self.debug_instruction(new.file, debug_info::DebugLine, &operands);
            }
            None => {}
        }
    }

    /// Whether a mark at this point of the code can name a value.
    fn is_visible(&self, value: Value) -> bool {
        let inst = &self.module[value];
        let is_written = self.value_ids[value.index()] != 0;
        match inst.block().some() {
            Some(block) => is_written && self.cfg.dominates(block, self.block),
            None if inst.op.is(Props::CONSTANT) => self.module.header.can_compute(inst.ty),
            None => is_written,
        }
    }

    #[inline(never)]
    pub(super) fn marks(&mut self, before: Value) {
        let module = self.module;
        for mark in module.marks(before) {
            let args = module.args(mark).iter().map(|&arg| module.resolve(arg));
            let subject = module.resolve(module.arg(mark, 1));
            let (number, can_be_subject) = match module.op(mark) {
                Op::DebugDeclare => {
                    let is_parameter = module.op(subject) == Op::Param
                        && module[subject].block() == module[self.func].entry;
                    (debug_info::DebugDeclare, is_parameter || module.op(subject) == Op::Variable)
                }
                _ => (debug_info::DebugValue, true),
            };
            if can_be_subject && args.clone().all(|arg| self.is_visible(arg)) {
                if module[mark].loc != self.loc {
                    self.move_to(module[mark].loc);
                }
                let operands: Words = args.map(|arg| self.id(arg)).collect();
                self.debug_instruction(module.arg(mark, 0), number, &operands);
            }
        }
    }
}
