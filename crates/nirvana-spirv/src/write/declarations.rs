//! Constants and globals, and the order of all declarations: each after those it uses.

use super::{Words, Writer};
use nirvana_ir::spv::{op, storage_class};
use nirvana_ir::{Generic, Handle, InlineSampler, Modes, Op, Props, Type, TypeKind, Value};

/// In place of an id: the declaration waits for those that it uses.
const WAITING: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) enum Node {
    Type(Type),
    Value(Value),
    /// The full declaration of a pointer that was declared forward.
    Completion(Type),
}

/// Whether `OpSpecConstantOp` can hold this core opcode, in a shader or a kernel.
pub(crate) fn is_spec_operation(opcode: u32) -> bool {
    matches!(
        opcode,
        op::AccessChain..=op::PtrAccessChain
            | op::InBoundsPtrAccessChain
            | op::VectorShuffle
            | op::CompositeExtract
            | op::CompositeInsert
            | op::ConvertFToU..=op::ConvertPtrToU
            | op::ConvertUToPtr..=op::GenericCastToPtr
            | op::Bitcast..=op::FMod
            | op::LogicalEqual..=op::SLessThanEqual
            | op::ShiftRightLogical..=op::Not
    )
}

/// A number's one or two words. A narrow signed one is sign-extended.
pub(super) fn literal(ty: Type, bits: u64) -> ([u32; 2], usize) {
    let spare = if ty.is_signed() { 64 - ty.bits() } else { 0 };
    let bits = (bits << spare) as i64 >> spare;
    ([bits as u32, (bits >> 32) as u32], ty.bits().div_ceil(32) as usize)
}

impl Writer<'_> {
    /// The id of an operand that has none yet.
    #[inline(never)]
    pub(super) fn first_use(&mut self, value: Value) -> u32 {
        let module = self.module;
        let inst = &module[value];
        match inst.op {
            Op::Const => self.declare_scalar(value),
            Op::Alias => self.id(module.resolve(value)),
            Op::SampledImage if inst.block().is_some() => self.sampled_image(value),
            Op::Variable if inst.block().is_some() => self.local_variable(value),
            op if inst.block().is_some() => {
                self.fail(value, format!("a `{op}` is used before it is defined"));
                0
            }
            _ => self.declare(Node::Value(value)),
        }
    }

    fn state(&mut self, node: Node) -> &mut u32 {
        match node {
            Node::Type(ty) | Node::Completion(ty) => &mut self.type_ids[ty.index()],
            Node::Value(value) => &mut self.value_ids[value.index()],
        }
    }

    /// Declares something and all that it uses, with a stack of its own for any depth.
    #[inline(never)]
    pub(super) fn declare(&mut self, root: Node) -> u32 {
        if let Node::Type(ty) = root
            && !matches!(self.module.types.kind(ty), TypeKind::Struct { .. })
            && self.is_ready(ty)
        {
            return self.write_type(ty);
        }
        self.pending.push((root, false));
        while let Some((node, is_expanded)) = self.pending.pop().or_else(|| self.next_completion())
        {
            match node {
                Node::Completion(_) if !is_expanded => self.expand(node),
                _ if !is_expanded => match *self.state(node) {
                    0 => self.expand(node),
                    WAITING => self.break_cycle(),
                    _ => {}
                },
                Node::Type(ty) | Node::Completion(ty) => drop(self.write_type(ty)),
                // Only a type may use a pointer that is incomplete.
                Node::Value(value) if !self.module.ty(value).is_numeric() => {
                    match self.next_completion() {
                        Some(completion) => self.pending.extend([(node, true), completion]),
                        None => self.write_global(value),
                    }
                }
                Node::Value(value) => self.write_global(value),
            }
        }
        *self.state(root)
    }

    /// Whether a type is one of the simple kinds, and all that it uses is declared.
    fn is_ready(&self, ty: Type) -> bool {
        let is_declared = |ty: Type| !matches!(self.type_ids[ty.index()], 0 | WAITING);
        match *self.module.types.kind(ty) {
            TypeKind::Numeric => ty.is_scalar() || is_declared(ty.lane()),
            TypeKind::Pointer { pointee, .. } => is_declared(pointee),
            TypeKind::Void | TypeKind::Sampler => true,
            _ => false,
        }
    }

    fn next_completion(&mut self) -> Option<(Node, bool)> {
        self.incomplete.pop().map(|pointer| (Node::Completion(pointer), false))
    }

    /// Puts a node back, under those that it waits for.
    fn expand(&mut self, node: Node) {
        let module = self.module;
        if !matches!(node, Node::Completion(_)) {
            *self.state(node) = WAITING;
        }
        self.pending.push((node, true));
        let first = self.pending.len();
        match node {
            Node::Type(ty) | Node::Completion(ty) => self.await_parts(ty),
            Node::Value(value) => {
                let inst = &module[value];
                match inst.op {
                    Op::TypeRef => self.await_type(Type(inst.imm as u32)),
                    Op::String | Op::FuncRef => {}
                    _ => self.await_type(inst.ty),
                }
                if !self.is_zero_vector(value) {
                    module.args(value).iter().for_each(|&arg| self.await_value(arg));
                }
            }
        }
        self.pending[first..].reverse();
    }

    #[inline]
    pub(super) fn await_type(&mut self, ty: Type) {
        if matches!(self.type_ids[ty.index()], 0 | WAITING) {
            self.pending.push((Node::Type(ty), false));
        }
    }

    pub(super) fn await_value(&mut self, value: Value) {
        let value = self.module.resolve(value);
        let is_word = matches!(self.module.op(value), Op::Literal | Op::Text);
        if !is_word && matches!(self.value_ids[value.index()], 0 | WAITING) {
            self.pending.push((Node::Value(value), false));
        }
    }

    /// Goes back to the nearest pointer to a struct, and declares it forward.
    fn break_cycle(&mut self) {
        let types = &self.module.types;
        while let Some((node, is_expanded)) = self.pending.pop() {
            if !is_expanded || matches!(node, Node::Completion(_)) {
                continue;
            }
            *self.state(node) = 0;
            if let Node::Type(ty) = node
                && let TypeKind::Pointer { class, pointee, .. } = *types.kind(ty)
                && matches!(types.kind(pointee), TypeKind::Struct { .. })
            {
                let id = self.fresh();
                self.type_ids[ty.index()] = id;
                self.declarations.add(op::TypeForwardPointer, [id, class]);
                return self.incomplete.push(ty);
            }
        }
        self.incomplete.clear();
        self.fail(Value::NONE, "a type or a constant contains itself".into());
    }

    /// The id that a type already has from a forward declaration, or else a new one.
    pub(super) fn claim_type_id(&mut self, ty: Type) -> u32 {
        if matches!(self.type_ids[ty.index()], 0 | WAITING) {
            self.type_ids[ty.index()] = self.fresh();
        }
        self.type_ids[ty.index()]
    }

    fn is_zero_vector(&self, value: Value) -> bool {
        let module = self.module;
        let is_zero = |&lane: &Value| module.as_const(lane) == Some(0);
        module.op(value) == Op::ConstComposite
            && module.ty(value).is_vector()
            && module.args(value).iter().all(is_zero)
    }

    /// Whether a part leaves a composite an ordinary constant, with nothing to specialize.
    fn is_plain(&self, part: Value) -> bool {
        let inst = &self.module[self.module.resolve(part)];
        let opcode = Generic::from_imm(inst.imm).opcode.into();
        inst.op.is(Props::CONSTANT)
            || inst.op == Op::Generic && matches!(opcode, op::Constant | op::ConstantComposite)
    }

    fn declare_scalar(&mut self, value: Value) -> u32 {
        let inst = &self.module[value];
        // The writer makes such constants for lines and for selections that have one way.
        let may_exist = inst.ty == Type::BOOL
            || inst.ty == Type::U32
                && (inst.imm == 0 || !self.module.debug.declarations.is_empty());
        let id = if may_exist {
            self.scalar(inst.ty, inst.imm as u32)
        } else {
            let (ty, id) = (self.type_id(inst.ty), self.fresh());
            let (words, len) = literal(inst.ty, inst.imm);
            self.declarations.add_with(op::Constant, [ty, id], &words[..len]);
            id
        };
        self.value_ids[value.index()] = id;
        self.notes(id, self.module.notes_of(value));
        id
    }

    /// A boolean or 32-bit constant, whether or not the module has it.
    pub(super) fn scalar(&mut self, ty: Type, word: u32) -> u32 {
        let type_id = Some(self.type_id(ty));
        match (ty, word) {
            (Type::BOOL, 0) => self.shared(op::ConstantFalse, type_id, &[]),
            (Type::BOOL, _) => self.shared(op::ConstantTrue, type_id, &[]),
            _ => self.shared(op::Constant, type_id, &[word]),
        }
    }

    pub(super) fn undef(&mut self, ty: Type) -> u32 {
        let ty = self.type_id(ty);
        self.shared(op::Undef, Some(ty), &[])
    }

    /// The one declaration with this opcode, result type and operands.
    pub(super) fn shared(&mut self, opcode: u32, ty: Option<u32>, operands: &[u32]) -> u32 {
        let mut key = Words::from_slice(&[opcode, ty.unwrap_or(0)]);
        key.extend_from_slice(operands);
        let id = *self.shared.entry(key).or_insert(self.bound);
        if id == self.bound {
            self.bound += 1;
            match ty {
                Some(ty) => self.declarations.add_with(opcode, [ty, id], operands),
                None => self.declarations.add_with(opcode, [id], operands),
            }
        }
        id
    }

    /// Writes a value that stands in no block. All that it uses is declared.
    fn write_global(&mut self, value: Value) {
        let module = self.module;
        let (inst, args) = (&module[value], module.args(value));
        let mut words = Words::new();
        let opcode = match inst.op {
            Op::Const => {
                self.declare_scalar(value);
                return;
            }
            Op::Undef | Op::TypeRef | Op::FuncRef | Op::String => {
                self.value_ids[value.index()] = self.leaf(value);
                return;
            }
            Op::Null => op::ConstantNull,
            Op::ConstComposite if self.is_zero_vector(value) => op::ConstantNull,
            Op::ConstComposite | Op::Construct => {
                words.extend(args.iter().map(|&part| self.id(part)));
                let is_plain = args.iter().all(|&part| self.is_plain(part));
                if is_plain { op::ConstantComposite } else { op::SpecConstantComposite }
            }
            Op::ConstSampler => {
                let sampler = InlineSampler::from_imm(inst.imm);
                words.extend([sampler.addressing, sampler.normalized.into(), sampler.filter]);
                op::ConstantSampler
            }
            Op::SpecConst if inst.ty == Type::BOOL => {
                if inst.imm == 0 {
                    op::SpecConstantFalse
                } else {
                    op::SpecConstantTrue
                }
            }
            Op::SpecConst => {
                let (literal, len) = literal(inst.ty, inst.imm);
                words.extend_from_slice(&literal[..len]);
                op::SpecConstant
            }
            Op::Variable if module.mode(value) != Modes::FUNCTION => {
                words.push(module.types.storage_class(inst.ty).unwrap_or(storage_class::Private));
                words.extend(args.iter().map(|&initializer| self.initializer(value, initializer)));
                op::Variable
            }
            _ => return self.global_operation(value),
        };
        let (ty, id) = (self.type_id(inst.ty), self.define(value, inst));
        self.declarations.add_with(opcode, [ty, id], &words);
    }

    /// Vulkan wants the zero that shared memory starts with spelled `OpConstantNull`.
    fn initializer(&mut self, variable: Value, initializer: Value) -> u32 {
        let module = self.module;
        if module.mode(variable) == Modes::SHARED && module.as_const(initializer) == Some(0) {
            let ty = self.type_id(module.ty(initializer));
            return self.shared(op::ConstantNull, Some(ty), &[]);
        }
        self.id(initializer)
    }

    fn leaf(&mut self, value: Value) -> u32 {
        let module = self.module;
        let inst = &module[value];
        match inst.op {
            Op::Undef => self.undef(inst.ty),
            Op::TypeRef => self.type_id(Type(inst.imm as u32)),
            Op::FuncRef => self.function_id(inst.callee()),
            _ => {
                let id = self.fresh();
                self.strings.add_with(op::String, [id], &module[module.string_words(value)]);
                id
            }
        }
    }

    /// Encodes a generic global or an operation on specialization constants as if it were code,
    /// and then moves it.
    fn global_operation(&mut self, value: Value) {
        let inst = &self.module[value];
        let (open, start) = (self.open, self.code.words.len());
        if inst.block().is_none() {
            self.operation(value, inst);
        }
        match self.code.words[start..] {
            [_, ..] if inst.op == Op::Generic => {
                self.declarations.words.extend_from_slice(&self.code.words[start..]);
            }
            [first, ty, id, ref operands @ ..] if is_spec_operation(first & 0xffff) => {
                self.declarations.add_with(op::SpecConstantOp, [ty, id, first & 0xffff], operands);
            }
            _ => {
                self.value_ids[value.index()] = self.fresh();
                self.fail(value, format!("a `{}` cannot stand outside a function", inst.op));
            }
        }
        self.code.words.truncate(start);
        self.open = open;
    }
}
