//! One instruction and its operands.

use super::declare::Spelling;
use super::{Printer, joined};
use crate::spv::{self, Kind, storage_class};
use crate::text::infer::{Inferred, Known};
use crate::text::literal::{default_type, print_entry, print_enumerant, print_scalar};
use crate::{
    Block, Edge, Generic, Immediate, InlineSampler, Merge, Op, Props, Swizzle, Type, TypeKind,
    Value,
};

impl Printer<'_> {
    /// A constant goes without its type if the parser would give it that one.
    pub(super) fn operand(&self, value: Value, expected: Option<Type>) -> String {
        let value = self.module.resolve(value);
        let ty = self.module.ty(value);
        if let Some(name) = self.name(value) {
            return name;
        }
        let (text, is_bare) = match &self.values[value] {
            Spelling::Inline(text) if expected.is_some() => (text.as_str(), expected == Some(ty)),
            Spelling::Inline(text) => {
                (text.as_str(), self.module.op(value) == Op::Const && default_type(text) == ty)
            }
            _ => ("gone", false),
        };
        if is_bare || (ty == Type::VOID && self.module.op(value) != Op::Undef) {
            text.into()
        } else if text.starts_with('(') {
            self.ty(ty) + text
        } else {
            format!("{}({text})", self.ty(ty))
        }
    }

    pub(super) fn operands(&self, values: &[Value], separator: &str) -> String {
        joined(values.iter().map(|&value| self.operand(value, None)), separator)
    }

    fn plain_pointer(&self, ty: Type) -> Option<(u32, Type)> {
        match *self.module.types.kind(ty) {
            TypeKind::Pointer { class, pointee, stride: 0 } if self.is_plain(ty) => {
                Some((class, pointee))
            }
            _ => None,
        }
    }

    /// The operands, and whether they leave the result's type to be written.
    fn typed_operands(&self, value: Value) -> (Vec<String>, bool) {
        let (module, inst) = (self.module, &self.module[value]);
        let args: Vec<Value> = module.args(value).iter().map(|&arg| module.resolve(arg)).collect();
        let type_of = |&arg: &Value| if self.ahead[arg] { Type::NONE } else { module.ty(arg) };
        let mut types: Vec<Type> = args.iter().map(type_of).collect();
        let known = Known { module, func: self.func, op: inst.op, imm: inst.imm, operands: &[] };

        let pointer = self.plain_pointer(inst.ty);
        let is_inferred = match (Known { operands: &types, ..known }).result(&args, inst.ty.lanes())
        {
            Some(Inferred::Type(ty)) => ty == inst.ty,
            Some(Inferred::Pointer { class, pointee }) => pointer == Some((class, pointee)),
            None => inst.op == Op::Variable && pointer.is_some(),
        };
        let result = (!is_inferred || inst.op == Op::Variable).then_some(inst.ty);
        let is_inline = |arg: Value| self.name(arg).is_none();
        for (ty, _) in types.iter_mut().zip(&args).filter(|&(_, &arg)| is_inline(arg)) {
            *ty = Type::NONE;
        }
        let mut texts = Vec::with_capacity(args.len() + 1);
        for (index, &arg) in args.iter().enumerate() {
            let expected = Known { operands: &types, ..known }.constant_type(index, result);
            texts.push(self.operand(arg, expected));
            types[index] = type_of(&arg);
        }
        (texts, !is_inferred)
    }

    pub(super) fn instruction(&self, value: Value) -> String {
        let inst = &self.module[value];
        let (mut operands, shows_type) = self.typed_operands(value);
        let mut head = inst.op.name().to_owned();
        match inst.op {
            Op::Const | Op::SpecConst => operands.push(print_scalar(inst.imm, inst.ty)),
            Op::String | Op::Text => operands.push(self.string(value)),
            Op::ConstSampler => {
                let InlineSampler { addressing, normalized, filter } =
                    InlineSampler::from_imm(inst.imm);
                operands.push(print_enumerant(Kind::SamplerAddressingMode, addressing));
                operands.push(if normalized { "normalized" } else { "unnormalized" }.into());
                operands.push(print_enumerant(Kind::SamplerFilterMode, filter));
            }
            Op::Generic | Op::GenericExit => head += &self.generic(Generic::from_imm(inst.imm)),
            Op::Call => {
                head += &format!(" {}({})", self.func_name(inst.callee()), operands.join(", "));
                operands.clear();
            }
            Op::Variable => {
                if let Some((class, pointee)) = self.plain_pointer(inst.ty) {
                    if class != storage_class::Function {
                        head += &format!(" {}", print_enumerant(Kind::StorageClass, class));
                    }
                    operands.insert(0, self.ty(pointee));
                }
            }
            Op::Shuffle => {
                let pick = |lane| match Swizzle(inst.imm).get(lane) {
                    Swizzle::UNDEFINED => "_".into(),
                    pick => pick.to_string(),
                };
                let lanes = 0..inst.ty.lanes().min(Swizzle::MAX_LANES as u32);
                operands.push(format!("({})", joined(lanes.map(pick), ", ")));
            }
            Op::Extract | Op::Insert => operands.push(inst.imm.to_string()),
            op if op.info().immediate == Immediate::Word => operands.push(inst.imm.to_string()),
            _ => {}
        }
        let mut merge = String::new();
        if inst.op.is(Props::TERMINATOR) && inst.block().is_some() {
            operands.extend(self.edges(inst.block()));
            merge = self.merge(inst.block(), inst.op);
        }
        let name = self.name(value).unwrap_or_default();
        let result = match (name.is_empty(), shows_type) {
            (true, _) => String::new(),
            (false, true) => format!("{name}: {} = ", self.ty(inst.ty)),
            (false, false) => format!("{name} = "),
        };
        let space = if operands.is_empty() { "" } else { " " };
        let attributes = self.attributes(value, &name);
        format!("{result}{head}{space}{}{merge}{attributes}", operands.join(", "))
    }

    fn generic(&self, generic: Generic) -> String {
        let opcode = print_entry(spv::instructions(), generic.opcode.into());
        if !generic.is_extended() {
            return format!(" {opcode}");
        }
        let import = self.module.header.imports.get(usize::from(generic.set));
        let number = match import.and_then(|name| spv::extended_set(name)) {
            Some(set) => print_entry(set, generic.number),
            None => generic.number.to_string(),
        };
        format!(" {opcode} {} {number}", generic.set)
    }

    fn edge(&self, edge: &Edge) -> String {
        let (module, label) = (self.module, self.label(edge.target));
        if edge.args.is_empty() {
            return label;
        }
        let expected = |index| module.params(edge.target).get(index).map(|&to| module.ty(to));
        let args = module[edge.args].iter().enumerate();
        format!("{label}({})", joined(args.map(|(at, &arg)| self.operand(arg, expected(at))), ", "))
    }

    /// A target's first mention makes its edge, so if the cases are in another order than the
    /// edges, all the edges come first.
    fn edges(&self, block: Block) -> Vec<String> {
        let (module, edges, cases) =
            (self.module, self.module.edges(block), self.module.cases(block));
        let count = |seen: u32, edge: u32| (edge <= seen).then_some(seen.max(edge + 1));
        let in_order =
            cases.iter().map(|case| case.edge).try_fold(1, count) == Some(edges.len() as u32);
        let mut shown = if in_order { 1 } else { edges.len() };
        let mut texts: Vec<String> = edges[..shown].iter().map(|edge| self.edge(edge)).collect();
        let selector =
            module.args(module[block].last()).first().map_or(Type::U64, |&arg| module.ty(arg));
        for case in cases {
            let target = match edges.get(case.edge as usize) {
                Some(edge) if case.edge as usize == shown => {
                    shown += 1;
                    self.edge(edge)
                }
                edge => self.label(edge.map_or(Block::NONE, |edge| edge.target)),
            };
            texts.push(format!("{}: {target}", print_scalar(case.value, selector)));
        }
        texts
    }

    fn merge(&self, block: Block, terminator: Op) -> String {
        let merge = self.module[block].merge();
        let label = self.label(merge.block());
        match merge {
            Merge::None => String::new(),
            Merge::If(_) if terminator == Op::Switch => format!(" merge_if {label}"),
            Merge::Switch(_) if terminator != Op::Switch => format!(" merge_switch {label}"),
            Merge::If(_) | Merge::Switch(_) => format!(" merge {label}"),
            Merge::Loop { continuing, .. } => {
                format!(" merge {label} continue {}", self.label(continuing))
            }
        }
    }
}
