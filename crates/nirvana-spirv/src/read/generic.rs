//! Extended instructions, and those that the opcode table lacks.

use super::ids::Kind;
use super::operands::{self, Part, Parts};
use super::{Forward, Reader, Result, leading};
use crate::{GLSL_SET, OPENCL_SET};
use nirvana_ir::spv::{self, op};
use nirvana_ir::{Func, Generic, Op, Props, Type, Value};

/// What the reader knows of an imported set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Set {
    Glsl,
    OpenCl,
    /// `NonSemantic.Shader.DebugInfo`, in any version.
    ShaderDebug,
    /// The older sets of debug information, which have literal operands.
    KernelDebug,
    NonSemantic,
    Other,
}

impl Set {
    pub fn named(name: &str) -> Self {
        match name {
            GLSL_SET => Self::Glsl,
            OPENCL_SET => Self::OpenCl,
            "OpenCL.DebugInfo.100" | "DebugInfo" => Self::KernelDebug,
            _ if name.starts_with("NonSemantic.Shader.DebugInfo.") => Self::ShaderDebug,
            _ if name.starts_with("NonSemantic.") => Self::NonSemantic,
            _ => Self::Other,
        }
    }
}

/// The operations by their numbers in `GLSL.std.450`, and in `OpenCL.std`.
static BY_NUMBER: [[Option<Op>; 256]; 2] = {
    let mut tables = [[None; 256]; 2];
    let mut at = 0;
    while at < Op::ALL.len() {
        let op = Op::ALL[at];
        if let Some(number) = op.info().glsl {
            tables[0][number as usize] = Some(op);
        }
        if let Some(number) = op.info().opencl {
            tables[1][number as usize] = Some(op);
        }
        at += 1;
    }
    tables
};

impl Reader<'_> {
    pub(super) fn extended(&mut self, opcode: u32, words: &[u32]) -> Result {
        let ([ty, id, import, number], operands) = leading(words)?;
        let import = self.ids.get(import, Kind::Set)? as usize;
        let (set, is_kernel) = (self.sets[import].0, self.module.header.is_kernel());
        let is_debug = matches!(set, Set::ShaderDebug | Set::KernelDebug);
        if self.block.is_none() && !is_debug && set != Set::NonSemantic {
            return Err(super::globals::misplaced());
        }
        if set == if is_kernel { Set::OpenCl } else { Set::Glsl }
            && let Some(&Some(op)) = BY_NUMBER[usize::from(is_kernel)].get(number as usize)
            && self.computation(op, [ty, id], operands, false)?
        {
            return Ok(());
        }
        if is_debug && self.local_debug_info(set, id, number, operands)? {
            return Ok(());
        }
        let name = &self.sets[import].1;
        let parts: Parts = if matches!(set, Set::ShaderDebug | Set::NonSemantic) {
            operands.iter().map(|&id| Part::Id(id)).collect()
        } else {
            let entries = spv::extended_set(name)
                .ok_or_else(|| unsupported!("unknown instruction set {name:?}"))?;
            let entry = entries
                .get(number)
                .ok_or_else(|| unsupported!("unknown instruction {number} of {name}"))?;
            operands::split(entry.operands(), operands)?
        };
        let generic = Generic { opcode: opcode as u16, set: self.import(import)?, number };
        let value = self.make_generic(generic, self.ids.ty(ty)?, &parts, is_debug)?;
        if is_debug {
            self.module.debug.declarations.push(value);
            return self.ids.define(id, Kind::Value, value.0).map(drop);
        }
        self.put(value);
        self.define(id, value)
    }

    /// The index of a set among the header's imports, which take it if they lack it.
    fn import(&mut self, set: usize) -> Result<u16> {
        const MAX_SETS: usize = 256;
        let (name, imports) = (&self.sets[set].1, &mut self.module.header.imports);
        if let Some(index) = imports.iter().position(|known| known == name) {
            return Ok(index as u16);
        }
        if imports.len() == MAX_SETS {
            return Err(unsupported!("more than {MAX_SETS} instruction sets"));
        }
        imports.push(name.clone());
        Ok(imports.len() as u16 - 1)
    }

    /// Carries an instruction as the grammar describes it.
    #[inline(never)]
    pub(super) fn generic(&mut self, opcode: u32, words: &[u32]) -> Result {
        let entry = operands::instruction(opcode)?;
        let (ty, id, operands) = match crate::result_shape(entry) {
            (true, _) => {
                let ([ty, id], operands) = leading(words)?;
                (self.ids.ty(ty)?, Some(id), operands)
            }
            (false, true) => leading(words).map(|([id], rest)| (Type::VOID, Some(id), rest))?,
            (false, false) => (Type::VOID, None, words),
        };
        let parts = operands::split(entry.operands(), operands)?;
        let value = self.make_generic(Generic::core(opcode), ty, &parts, false)?;
        self.put(value);
        if let op::IgnoreIntersectionKHR
        | op::TerminateRayKHR
        | op::EmitMeshTasksEXT
        | op::AbortKHR = opcode
        {
            self.module[value].op = Op::GenericExit;
            self.end_block();
        }
        id.map_or(Ok(()), |id| self.define(id, value))
    }

    pub(super) fn make_generic(
        &mut self,
        generic: Generic,
        ty: Type,
        parts: &[Part],
        is_debug: bool,
    ) -> Result<Value> {
        let is_forward = |reader: &Self, part| matches!(part, Part::Id(id) if reader.ids.kind(id) == Kind::Undefined);
        self.args.clear();
        for &part in parts {
            let arg = if is_forward(self, part) { Value::NONE } else { self.pseudo_operand(part)? };
            self.args.push(arg);
        }
        let user = self.module.make(Op::Generic, ty, &self.args, generic.to_imm());
        for (index, &part) in parts.iter().enumerate() {
            if let (Part::Id(id), Value::NONE) = (part, self.args[index]) {
                self.defer(Forward::Operand { user, index, id, is_debug });
            }
        }
        Ok(user)
    }

    pub(super) fn pseudo_operand(&mut self, part: Part) -> Result<Value> {
        Ok(match part {
            Part::Id(id) => self.any_operand(id)?,
            Part::Literal(word) => self.module.literal(word),
            Part::Text(words) => {
                let words = self.module.word_list(words);
                self.module.add_string(Op::Text, words)
            }
        })
    }

    /// A value, or a reference to a type or a function.
    pub(super) fn any_operand(&mut self, id: u32) -> Result<Value> {
        if let Some(ty) = self.ids.find(id, Kind::Type) {
            return Ok(self.module.type_ref(Type(ty)));
        }
        match self.ids.find(id, Kind::Function) {
            Some(func) => Ok(self.module.func_ref(Func(func))),
            None => self.ids.value(id),
        }
    }

    /// An operand of a type, a decoration or a mode, which no pass would see as a use.
    pub(super) fn pinned_operand(&mut self, id: u32) -> Result<Value> {
        let value = self.any_operand(id)?;
        let inst = &self.module[value];
        if inst.block().is_some() {
            return Err(invalid!("%{id} is not global"));
        }
        if !inst.op.is(Props::CONSTANT) && self.module.pinned.last() != Some(&value) {
            self.module.pinned.push(value);
        }
        Ok(value)
    }
}
