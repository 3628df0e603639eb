//! Constants, specialization constants and variables.

use super::ids::Kind;
use super::operands::{self, enumerant};
use super::{Reader, Result, exactly, leading, wrong_count};
use nirvana_ir::spv::{self, op, storage_class};
use nirvana_ir::{Flags, InlineSampler, Op, Props, Type, Value};

impl Reader<'_> {
    /// An instruction after the preamble and outside any function.
    pub(super) fn declaration(&mut self, opcode: u32, words: &[u32]) -> Result {
        match opcode {
            op::TypeVoid..=op::TypePipe => self.declare_type(opcode, words),
            op::TypeForwardPointer => self.forward_pointer(words),
            op::Variable => self.variable(words),
            op::Constant | op::SpecConstant => self.number(opcode, words),
            op::ConstantTrue | op::ConstantFalse | op::SpecConstantTrue | op::SpecConstantFalse => {
                let [ty, id] = exactly(words)?;
                if self.ids.ty(ty)? != Type::BOOL {
                    return Err(invalid!("%{ty} is not the boolean type"));
                }
                let bit = matches!(opcode, op::ConstantTrue | op::SpecConstantTrue);
                self.scalar(id, Type::BOOL, bit.into(), opcode >= op::SpecConstantTrue)
            }
            op::ConstantComposite | op::SpecConstantComposite => self.composite(opcode, words),
            op::ConstantNull | op::Undef => self.null_or_undef(opcode, words),
            op::ConstantSampler => {
                let [ty, id, addressing, normalized, filter] = exactly(words)?;
                enumerant(spv::Kind::SamplerAddressingMode, addressing)?;
                enumerant(spv::Kind::SamplerFilterMode, filter)?;
                let imm = InlineSampler { addressing, normalized: normalized != 0, filter };
                let ty = self.object_type(ty)?;
                let sampler = self.module.intern(Op::ConstSampler, ty, &[], imm.to_imm());
                self.define_constant(id, sampler)
            }
            op::SpecConstantOp => self.spec_operation(words),
            op::Function => self.begin_function(words),
            op::ExtInst | op::ExtInstWithForwardRefsKHR => self.extended(opcode, words),
            op::Line | op::NoLine => self.line(opcode, words),
            op::Nop => Ok(()),
            _ => self.other_declaration(opcode, words),
        }
    }

    fn other_declaration(&mut self, opcode: u32, words: &[u32]) -> Result {
        let entry = operands::instruction(opcode)?;
        let has_result = crate::result_shape(entry).1;
        match entry.name() {
            _ if opcode < op::TypePipeStorage => Err(misplaced()),
            name if name.starts_with("Type") && has_result => self.declare_type(opcode, words),
            name if has_result && is_declaration(name) => self.generic(opcode, words),
            name if name.contains("Decorate") || opcode < op::TypeTensorARM => Err(misplaced()),
            name => Err(unsupported!("Op{name} outside a function")),
        }
    }

    pub(super) fn null_or_undef(&mut self, opcode: u32, words: &[u32]) -> Result {
        let [ty, id] = exactly(words)?;
        let ty = self.object_type(ty)?;
        let value = if opcode == op::Undef { self.module.undef(ty) } else { self.module.zero(ty) };
        self.define_constant(id, value)
    }

    /// Equal constants are one value, which can keep a name but no decoration.
    #[inline]
    fn define_constant(&mut self, id: u32, constant: Value) -> Result {
        let index = self.ids.define(id, Kind::Value, constant.0)?;
        let annotation = &self.annotations[index as usize];
        if annotation.notes.is_some() && !annotation.flags.contains(Flags::DECORATED) {
            annotation.check_members(0)?;
            self.module.set_notes(constant, annotation.notes);
        }
        Ok(())
    }

    fn number(&mut self, opcode: u32, words: &[u32]) -> Result {
        let ([ty_id, id], literal) = leading(words)?;
        let ty = self.ids.ty(ty_id)?;
        if !ty.is_scalar() || ty.is_bool() {
            if self.is_opaque(ty) {
                return self.generic(opcode, words);
            }
            return Err(invalid!("%{ty_id} is not an integer or float type"));
        }
        self.scalar(id, ty, literal_bits(ty, literal)?, opcode == op::SpecConstant)
    }

    #[inline]
    fn scalar(&mut self, id: u32, ty: Type, bits: u64, is_spec: bool) -> Result {
        if is_spec {
            let value = self.emit(Op::SpecConst, ty, &[], bits);
            return self.define(id, value);
        }
        let value = self.module.intern(Op::Const, ty, &[], bits);
        self.define_constant(id, value)
    }

    fn composite(&mut self, opcode: u32, words: &[u32]) -> Result {
        let ([ty_id, id], parts) = leading(words)?;
        let ty = self.ids.ty(ty_id)?;
        if self.is_opaque(ty) {
            return self.generic(opcode, words);
        }
        self.gather(parts)?;
        let module = &self.module;
        let is_composite = module.types.is_data(ty) && !ty.is_scalar();
        if !is_composite || module.part_count(ty).is_some_and(|len| len as usize != parts.len()) {
            return Err(invalid!("%{ty_id} is not a composite of {} parts", parts.len()));
        }
        let mut is_plain = opcode == op::ConstantComposite;
        for (index, &part) in self.args.iter().enumerate() {
            if module.types.part(ty, index as u32) != Some(module.ty(part)) {
                return Err(invalid!("its part %{} has the wrong type", parts[index]));
            }
            is_plain &= module.op(part).is(Props::CONSTANT);
        }
        if !is_plain {
            let value = self.emit_gathered(Op::Construct, ty, 0);
            return self.define(id, value);
        }
        // The workgroup size is an ordinary constant to the code, and a declaration besides.
        let annotation = self.annotation_of(id)?;
        if annotation.flags.contains(Flags::DECORATED) {
            annotation.check_members(0)?;
            let declaration = self.emit_gathered(Op::Construct, ty, 0);
            self.module[declaration].flags = Flags::DECORATED;
            self.module.set_notes(declaration, annotation.notes);
        }
        let value = self.module.const_composite(ty, &self.args);
        self.define_constant(id, value)
    }

    fn spec_operation(&mut self, words: &[u32]) -> Result {
        let ([ty, id, opcode], operands) = leading(words)?;
        if !crate::write::is_spec_operation(opcode) {
            let name = operands::instruction(opcode)?.name();
            if opcode < op::TypeTensorARM {
                return Err(invalid!("Op{name} cannot make a specialization constant"));
            }
            return self.generic(op::SpecConstantOp, words);
        }
        let plain: smallvec::SmallVec<[u32; 8]> =
            [ty, id].iter().chain(operands).copied().collect();
        if self.operation(opcode, &plain)? {
            Ok(())
        } else {
            self.generic(op::SpecConstantOp, words)
        }
    }

    pub(super) fn variable(&mut self, words: &[u32]) -> Result {
        let ([ty_id, id, class], initializer) = leading(words)?;
        let initializer = match *initializer {
            [] => None,
            [id] => Some(self.ids.value(id)?),
            _ => return Err(wrong_count()),
        };
        let ty = self.ids.ty(ty_id)?;
        if self.module.types.storage_class(ty) != Some(class) || self.is_incomplete_pointer(ty_id) {
            return Err(invalid!("%{ty_id} is not a pointer of the variable's storage class"));
        }
        if (class == storage_class::Function) != self.block.is_some() {
            return Err(invalid!("a variable is in a function exactly if its class is Function"));
        }
        let annotation = self.annotation_of(id)?;
        annotation.check_members(0)?;
        let notes = self.as_notes(annotation);
        let variable = self.module.make_variable(ty, initializer, notes);
        self.put(variable);
        self.ids.define(id, Kind::Value, variable.0).map(drop)
    }
}

pub(super) fn misplaced() -> Box<crate::ReadError> {
    invalid!("it is out of place")
}

/// Whether an instruction with this name, which the table lacks, declares something global.
fn is_declaration(name: &str) -> bool {
    ["Constant", "SpecConstant", "UntypedVariable", "Alias", "AsmTarget", "AsmINTEL", "Poison"]
        .iter()
        .any(|prefix| name.starts_with(prefix))
        && !name.contains("Continued")
}

/// A number of one or two words, zero-extended.
#[inline]
pub(super) fn literal_bits(ty: Type, words: &[u32]) -> Result<u64> {
    match (ty.bits(), words) {
        (64, &[low, high]) => Ok(u64::from(low) | u64::from(high) << 32),
        (bits @ 8..=32, &[word]) => Ok((word & u32::MAX >> (32 - bits)).into()),
        _ => Err(wrong_count()),
    }
}
