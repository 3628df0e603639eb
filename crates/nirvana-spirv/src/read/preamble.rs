//! What comes before the types: capabilities, imports, entry points and sources.

use super::generic::Set;
use super::ids::Kind;
use super::operands::{self, Part, enumerant, only_text, split_text};
use super::{Forward, Reader, Result, exactly, leading};
use nirvana_ir::spv::{self, Operand, Quantity, op};
use nirvana_ir::{EntryPoint, ExecutionMode, Generic, Module, Op, Type};

impl Reader<'_> {
    /// An instruction outside any function.
    #[inline(never)]
    pub(super) fn at_top_level(&mut self, opcode: u32, words: &[u32]) -> Result {
        if !self.is_past_preamble {
            if self.annotation(opcode, words)? || self.preamble(opcode, words)? {
                return Ok(());
            }
            self.is_past_preamble = true;
        }
        self.declaration(opcode, words)
    }

    /// Reads an instruction if it is of the preamble, and says whether it was.
    fn preamble(&mut self, opcode: u32, words: &[u32]) -> Result<bool> {
        let header = &mut self.module.header;
        match opcode {
            op::Nop => {}
            op::Capability => {
                let [capability] = exactly(words)?;
                header.require(enumerant(spv::Kind::Capability, capability)?.number());
            }
            op::Extension => header.extensions.push(Module::unpack_string(only_text(words)?)),
            op::ExtInstImport => {
                let ([id], name) = leading(words)?;
                let name = Module::unpack_string(only_text(name)?);
                self.ids.define(id, Kind::Set, self.sets.len() as u32)?;
                self.sets.push((Set::named(&name), name));
            }
            op::MemoryModel => {
                [header.addressing, header.memory_model] = exactly(words)?;
                enumerant(spv::Kind::AddressingModel, header.addressing)?;
                enumerant(spv::Kind::MemoryModel, header.memory_model)?;
                if std::mem::replace(&mut self.has_memory_model, true) {
                    return Err(invalid!("the module already has a memory model"));
                }
            }
            op::EntryPoint | op::ExecutionMode | op::ExecutionModeId => {
                self.defer(Forward::Instruction);
            }
            op::String => {
                let ([id], text) = leading(words)?;
                let text = self.module.word_list(only_text(text)?);
                let string = self.module.add_string(Op::String, text);
                self.ids.define(id, Kind::Value, string.0)?;
            }
            op::Source | op::SourceContinued | op::SourceExtension | op::ModuleProcessed => {
                let parts = operands::split(operands::instruction(opcode)?.operands(), words)?;
                let source = self.make_generic(Generic::core(opcode), Type::VOID, &parts, false)?;
                self.module.debug.sources.push(source);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn entry_point(&mut self, words: &[u32]) -> Result {
        let ([model, function], rest) = leading(words)?;
        enumerant(spv::Kind::ExecutionModel, model)?;
        let function = self.ids.func(function)?;
        let (name, listed) = split_text(rest)?;
        let mut interface = Vec::with_capacity(listed.len());
        for &id in listed {
            let variable = self.ids.value(id)?;
            let inst = &self.module[variable];
            if !matches!(inst.op, Op::Variable | Op::Generic) || inst.block().is_some() {
                return Err(invalid!("%{id} is not a global variable"));
            }
            interface.push(variable);
        }
        let name = Module::unpack_string(name);
        self.module.entry_points.push(EntryPoint { model, name, function, interface });
        Ok(())
    }

    pub(super) fn execution_mode(&mut self, opcode: u32, words: &[u32]) -> Result {
        let ([function, mode], operands) = leading(words)?;
        let function = self.ids.func(function)?;
        let grammar = [Operand(spv::Kind::ExecutionMode, Quantity::One)];
        let parts = operands::split(&grammar, &words[1..])?;
        let takes_ids = parts.iter().any(|part| matches!(part, Part::Id(_)));
        let mut mode = ExecutionMode { mode, literals: Default::default(), values: Vec::new() };
        if takes_ids != (opcode == op::ExecutionModeId) {
            return Err(invalid!("a mode takes OpExecutionModeId exactly if its operands are ids"));
        } else if takes_ids {
            for &id in operands {
                mode.values.push(self.pinned_operand(id)?);
            }
        } else {
            mode.literals.extend_from_slice(operands);
        }
        self.module[function].modes.push(mode);
        Ok(())
    }
}
