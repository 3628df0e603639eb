//! One instruction: `%name: type = op operands [attributes]`.

use super::attributes::Attributes;
use super::{Parsed, Parser};
use crate::spv::{self, Kind, storage_class};
use crate::text::infer::{Inferred, Known, inherited_access};
use crate::text::literal::default_type;
use crate::{
    Block, Flags, Generic, Immediate, InlineSampler, Merge, Op, Props, Swizzle, Type, Value,
};

enum Operand {
    Named(Value),
    /// A constant, by its first token and the one after its last.
    Inline(usize, usize),
}

/// An instruction as it is read, before it has a value.
struct Draft {
    /// The token of its name.
    name: Option<usize>,
    op: Op,
    ty: Option<Type>,
    imm: u64,
    picks: u32,
    operands: Vec<Operand>,
    args: Vec<Value>,
    attributes: Attributes,
}

impl Parser<'_> {
    /// Reads an instruction. A terminator's edges and merge go straight to `block`.
    pub(super) fn instruction(&mut self, block: Block) -> Parsed<Value> {
        let Draft { name, op, ty, mut imm, args, mut attributes, .. } = self.draft(block)?;
        let ty = ty.unwrap_or(Type::VOID);
        let value = match name {
            Some(token) => self.define(token)?,
            None => self.blank(),
        };
        if let Some(token) = name.filter(|_| !op.is(Props::CONSTANT)) {
            attributes.notes = self.with_implied_name(attributes.notes, self.peek_at(token));
        }
        let mut inherited = inherited_access(self.module, op, &args);
        if op == Op::Variable {
            let model = self.module.make_variable(ty, None, attributes.notes);
            (imm, inherited) = (self.module[model].imm, self.module[model].flags);
        }
        if !attributes.is_plain && !attributes.flags.intersects(Flags::INHERITED) {
            attributes.flags |= inherited;
        }
        self.module.morph(value, op, &args, imm);
        self.module[value].ty = ty;
        self.apply(value, &attributes);
        Ok(value)
    }

    /// `const %name = ...`, which is the same value as that constant written in place.
    pub(super) fn named_constant(&mut self) -> Parsed<()> {
        let start = self.at;
        let Draft { name, op, ty, imm, args, attributes, .. } = self.draft(Block::NONE)?;
        let (Some(name), Some(ty), true) = (name, ty, op.is(Props::CONSTANT)) else {
            return self
                .fail_at(start, "expected a constant, as in `const %four: u32 = constant 4`");
        };
        let value = match op {
            Op::String | Op::Text => self.module.make(op, ty, &[], imm),
            Op::Null => self.module.zero(ty),
            _ => self.module.intern(op, ty, &args, imm),
        };
        self.apply(value, &attributes);
        match self.globals.insert(self.peek_at(name), value) {
            Some(earlier) if self.undefined.contains_key(&earlier) => {
                self.fail_at(name, format!("{} must stand above its uses", self.shown(name)))
            }
            Some(_) => self.defined_twice(name),
            None => Ok(()),
        }
    }

    fn draft(&mut self, block: Block) -> Parsed<Draft> {
        let name = self.peek().starts_with('%').then_some(self.at);
        let mut ty = None;
        if name.is_some() {
            self.at += 1;
            ty = if self.eat(":") { Some(self.ty()?) } else { None };
            self.expect("=")?;
        }
        let start = self.at;
        let has_no_line = [Op::Alias, Op::Param, Op::Literal, Op::TypeRef, Op::FuncRef];
        let op = self
            .take("an operation", |text| Op::named(text).filter(|op| !has_no_line.contains(op)))?;
        let (operands, args, attributes) = Default::default();
        let mut draft = Draft { name, op, ty, imm: 0, picks: 0, operands, args, attributes };
        self.operand_list(&mut draft)?;
        self.check_operand_count(start, draft.operands.len())?;
        self.type_operands(&mut draft, start)?;

        let mut header = Block::NONE;
        if op.is(Props::TERMINATOR) && block.is_some() {
            self.successors(block, op, draft.args.first().copied())?;
            header = if self.module[block].merge() == Merge::None { header } else { block };
        }
        draft.attributes = self.attributes(op, header)?;
        draft.imm |= draft.attributes.imm;
        Ok(draft)
    }

    fn push_operand(&mut self, draft: &mut Draft) {
        let start = self.at;
        draft.operands.push(if self.peek().starts_with('%') {
            Operand::Named(self.named_value())
        } else {
            self.skip_operand();
            Operand::Inline(start, self.at)
        });
    }

    fn all_operands(&mut self, draft: &mut Draft) {
        let mut more = !self.at_line_end() && !matches!(self.peek(), "[" | "merge" | "}");
        while more {
            self.push_operand(draft);
            more = self.eat(",");
        }
    }

    /// The operands that the table names, each with a comma after it.
    fn leading_operands(&mut self, draft: &mut Draft) -> Parsed<()> {
        draft.op.info().operands().iter().try_for_each(|_| {
            self.push_operand(draft);
            self.expect(",")
        })
    }

    fn operand_list(&mut self, draft: &mut Draft) -> Parsed<()> {
        match draft.op {
            Op::Const | Op::SpecConst => {
                let ty = *draft.ty.get_or_insert(default_type(self.peek()));
                draft.imm = self.scalar(ty)?;
            }
            Op::String | Op::Text => {
                let bytes = self.string()?;
                draft.imm = self.module.pack_string(&bytes).to_bits();
            }
            Op::ConstSampler => draft.imm = self.inline_sampler()?.to_imm(),
            Op::Generic | Op::GenericExit => {
                draft.imm = self.generic()?.to_imm();
                self.all_operands(draft);
            }
            Op::Call => {
                draft.imm = self.function_name()?.0.into();
                self.expect("(")?;
                self.until(")", |parser, _| {
                    parser.push_operand(draft);
                    Ok(())
                })?;
            }
            Op::Variable if draft.ty.is_none() => {
                let class = if self.at_type() {
                    storage_class::Function
                } else {
                    self.enumerant(Kind::StorageClass)?
                };
                let pointee = self.ty()?;
                draft.ty = Some(self.module.types.pointer(class, pointee));
                if self.eat(",") {
                    self.push_operand(draft);
                }
            }
            Op::Shuffle => {
                self.leading_operands(draft)?;
                let picks = self.picks()?;
                draft.picks = picks.len() as u32;
                draft.imm = Swizzle::new(picks).0;
            }
            Op::Branch | Op::BranchIf | Op::Switch => self.leading_operands(draft)?,
            op if matches!(op, Op::Extract | Op::Insert)
                || op.info().immediate == Immediate::Word =>
            {
                self.leading_operands(draft)?;
                draft.imm = self.number::<u32>()?.into();
            }
            _ => self.all_operands(draft),
        }
        Ok(())
    }

    fn picks(&mut self) -> Parsed<Vec<u32>> {
        let start = self.at;
        self.expect("(")?;
        let picks = self.until(")", |parser, _| {
            if parser.eat("_") {
                Ok(Swizzle::UNDEFINED)
            } else {
                parser.number::<u8>().map(u32::from)
            }
        })?;
        if !(2..=Swizzle::MAX_LANES).contains(&picks.len()) {
            return self
                .fail_at(start, format!("a shuffle picks 2 to {} lanes", Swizzle::MAX_LANES));
        }
        Ok(picks)
    }

    fn inline_sampler(&mut self) -> Parsed<InlineSampler> {
        let addressing = self.enumerant::<u8>(Kind::SamplerAddressingMode)?.into();
        self.expect(",")?;
        let normalized = self.eat("normalized");
        if !normalized && !self.eat("unnormalized") {
            return self.expected("`normalized` or `unnormalized`");
        }
        self.expect(",")?;
        Ok(InlineSampler {
            addressing,
            normalized,
            filter: self.enumerant::<u8>(Kind::SamplerFilterMode)?.into(),
        })
    }

    fn generic(&mut self) -> Parsed<Generic> {
        let opcode = self.entry(spv::instructions(), "a SPIR-V instruction, without `Op`")?;
        let mut generic = Generic { opcode, set: 0, number: 0 };
        if generic.is_extended() {
            generic.set = self.number()?;
            let Some(import) = self.module.header.imports.get(usize::from(generic.set)) else {
                return self.fail_at(self.at - 1, "there is no `import` with this index above");
            };
            generic.number = match spv::extended_set(import) {
                Some(set) => self.entry(set, "an instruction of that import")?,
                None => self.number()?,
            };
        }
        Ok(generic)
    }

    /// Reads the constants, now that the named operands are known, and settles the result's type.
    fn type_operands(&mut self, draft: &mut Draft, start: usize) -> Parsed<()> {
        let (resume, func, op, imm) = (self.at, self.func, draft.op, draft.imm);
        let type_of = |operand: &Operand| match *operand {
            Operand::Named(value) => self.module.ty(value),
            Operand::Inline(..) => Type::NONE,
        };
        let mut types: Vec<Type> = draft.operands.iter().map(type_of).collect();
        for (index, operand) in draft.operands.iter().enumerate() {
            draft.args.push(match *operand {
                Operand::Named(value) => value,
                Operand::Inline(first, end) => {
                    let known = Known { module: self.module, func, op, imm, operands: &types };
                    let expected = known.constant_type(index, draft.ty);
                    self.at = first;
                    let value = self.operand(expected)?;
                    if self.at != end {
                        return self.expected("`,`");
                    }
                    types[index] = self.module.ty(value);
                    value
                }
            });
        }
        self.at = resume;
        if draft.ty.is_none() {
            let known = Known { module: self.module, func, op, imm, operands: &types };
            draft.ty = Some(match known.result(&draft.args, draft.picks) {
                Some(Inferred::Type(ty)) => ty,
                Some(Inferred::Pointer { class, pointee }) => {
                    self.module.types.pointer(class, pointee)
                }
                None => return self.cannot_infer(draft, start),
            });
        }
        Ok(())
    }

    fn cannot_infer<T>(&self, draft: &Draft, start: usize) -> Parsed<T> {
        match draft.args.iter().find_map(|arg| self.undefined.get(arg)) {
            Some(&token) => {
                self.fail_at(token, format!("{} is not defined above", self.shown(token)))
            }
            None => {
                let example = format!("`%name: type = {} ...`", draft.op);
                self.fail_at(
                    start,
                    format!("these operands do not tell the result's type; write {example}"),
                )
            }
        }
    }
}
