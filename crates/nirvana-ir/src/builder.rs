//! Adding instructions at a position, and rewriting every instruction of a module.

use crate::{
    Block, Class, Edge, Flags, Func, Loc, Merge, Module, Notes, Op, Props, Swizzle, Type, Value,
    Values,
};
use nirvana_grammar::storage_class;

/// A position in a module. The opcode table gives it a method for each arithmetic operation.
///
/// Those methods add the bitcasts that SPIR-V needs where signedness is mixed, and fold nothing.
pub struct Builder<'m> {
    module: &'m mut Module,
    block: Block,
    before: Value,
    /// What each new instruction gets.
    pub loc: Loc,
    /// What each new arithmetic instruction gets.
    pub flags: Flags,
}

impl std::ops::Deref for Builder<'_> {
    type Target = Module;

    #[inline]
    fn deref(&self) -> &Module {
        self.module
    }
}

impl std::ops::DerefMut for Builder<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Module {
        self.module
    }
}

impl Module {
    /// A builder that appends to a block without a terminator.
    #[inline]
    pub fn append_to(&mut self, block: Block) -> Builder<'_> {
        Builder { module: self, block, before: Value::NONE, loc: Loc::NONE, flags: Flags::empty() }
    }

    /// A builder that inserts before an instruction, with its location and float flags.
    #[inline]
    pub fn before(&mut self, value: Value) -> Builder<'_> {
        let inst = &self[value];
        let (block, loc, flags) = (inst.block(), inst.loc, inst.flags & Flags::ARITHMETIC);
        Builder { module: self, block, before: value, loc, flags }
    }

    /// Offers each instruction to `lower`, definitions before uses, with its operands resolved and
    /// a builder before it. Returns whether any was changed.
    ///
    /// `lower` gives the replacement, or the instruction itself if it changed or removed it. It
    /// does not see what it builds, and leaves the graph alone.
    pub fn rewrite(&mut self, mut lower: impl FnMut(&mut Builder, Value) -> Option<Value>) -> bool {
        let (cfg, mut changed) = (self.cfg(), false);
        for &block in cfg.blocks() {
            let mut next = self[block].first();
            while let Some(value) = next.some() {
                next = self[value].next();
                self.resolve_args(value);
                if let Some(new) = lower(&mut self.before(value), value) {
                    changed = true;
                    if new != value {
                        self.replace(value, new);
                    }
                }
            }
        }
        self.resolve_aliases();
        changed
    }
}

impl Builder<'_> {
    pub fn block(&self) -> Block {
        self.block
    }

    /// Goes on at the end of a block without a terminator.
    pub fn move_to(&mut self, block: Block) {
        (self.block, self.before) = (block, Value::NONE);
    }

    /// Inserts an instruction exactly as given.
    #[inline]
    pub fn emit(&mut self, op: Op, ty: Type, args: &[Value], imm: u64) -> Value {
        let value = self.module.make(op, ty, args, imm);
        let mut flags = Flags::empty();
        if op.is(Props::FOLDS) {
            let applies = if ty.is_bool() { !Flags::RELAXED } else { Flags::all() };
            flags = self.flags & applies;
        } else if op.is(Props::ADDRESS | Props::READS | Props::WRITES) && !op.is(Props::OPAQUE) {
            flags = self.access_through(args[0]);
        }
        (self.module[value].loc, self.module[value].flags) = (self.loc, flags);
        self.module.place(value, self.block, self.before);
        value
    }

    /// An arithmetic operation whose operands decide its type.
    pub fn apply(&mut self, op: Op, args: &[Value]) -> Value {
        let first = self.ty(args[0]);
        let ty = match op.info().result {
            Class::Bool => first.bools(),
            Class::Lane => first.lane(),
            _ if op == Op::Select => self.ty(args[1]),
            _ => first,
        };
        self.apply_as(op, ty, args)
    }

    /// An arithmetic operation with a result of the given type.
    pub fn apply_as(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        let info = op.info();
        let result =
            if matches!(info.result, Class::Uint | Class::AnyUint) { ty.unsigned() } else { ty };
        let mut args = Values::from_slice(args);
        for (at, (arg, class)) in args.iter_mut().zip(info.operands()).enumerate() {
            *arg = match class {
                Class::Uint => self.bitcast(*arg, self.ty(*arg).unsigned()),
                Class::Same => self.bitcast(*arg, result),
                _ if op == Op::Select && at > 0 => self.bitcast(*arg, result),
                _ => *arg,
            };
        }
        // Before SPIR-V 1.4, a vector is selected by a vector of conditions.
        if op == Op::Select && self.header.version < 4 && self.ty(args[0]).is_scalar() {
            args[0] = self.splat(args[0], ty.lanes());
        }
        let value = self.emit(op, result, &args, 0);
        self.bitcast(value, ty)
    }

    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.apply(Op::Select, &[condition, yes, no])
    }

    /// The same bits as another type; the value itself if it has that type.
    #[inline]
    pub fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        if self.ty(value) == ty {
            return value;
        }
        match self.as_splat(value) {
            Some(lane) if self.ty(value).bits() == ty.bits() => self.constant(ty, lane.bits()),
            _ => self.emit(Op::Bitcast, ty, &[value], 0),
        }
    }

    /// An integer at any width, truncated or extended.
    pub fn resize(&mut self, value: Value, ty: Type, signed: bool) -> Value {
        if self.ty(value).bits() == ty.bits() {
            return self.bitcast(value, ty);
        }
        self.apply_as(if signed { Op::S2S } else { Op::U2U }, ty, &[value])
    }

    /// An integer constant with the type of `like`.
    pub fn int_like(&mut self, like: Value, bits: u64) -> Value {
        self.module.constant(self.module.ty(like), bits)
    }

    pub fn float_like(&mut self, like: Value, value: f64) -> Value {
        self.module.const_float(self.module.ty(like), value)
    }

    /// A composite of these parts; a scalar "composite" is its one part.
    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        if ty.is_scalar() { parts[0] } else { self.emit(Op::Construct, ty, parts, 0) }
    }

    /// A scalar in each of a number of lanes.
    pub fn splat(&mut self, scalar: Value, lanes: u32) -> Value {
        if lanes == 1 {
            return scalar;
        }
        let ty = self.ty(scalar).with_lanes(lanes);
        self.construct(ty, &[scalar; Type::MAX_LANES as usize][..lanes as usize])
    }

    /// A part of a composite. A scalar is each of its own lanes.
    pub fn extract(&mut self, whole: Value, index: u32) -> Value {
        match self.types.part(self.ty(whole), index) {
            Some(ty) => self.emit(Op::Extract, ty, &[whole], index.into()),
            None => whole,
        }
    }

    pub fn insert(&mut self, whole: Value, part: Value, index: u32) -> Value {
        self.emit(Op::Insert, self.ty(whole), &[whole, part], index.into())
    }

    /// Two or more lanes of two vectors.
    pub fn shuffle(&mut self, x: Value, y: Value, picks: &[u32]) -> Value {
        let ty = self.ty(x).with_lanes(picks.len() as u32);
        self.emit(Op::Shuffle, ty, &[x, y], Swizzle::new(picks.iter().copied()).0)
    }

    /// A function's own variable.
    pub fn local(&mut self, ty: Type) -> Value {
        let pointer = self.types.pointer(storage_class::Function, ty);
        let variable = self.make_variable(pointer, None, Notes::NONE);
        self.module.place(variable, self.block, self.before);
        variable
    }

    /// A pointer to a part. An index into a struct is a constant.
    pub fn chain(&mut self, base: Value, indices: &[Value]) -> Value {
        let class = self.types.storage_class(self.ty(base)).expect("the base is a pointer");
        let part = |ty, &index| self.types.part(ty, self.as_const(index).unwrap_or(0) as u32);
        let pointee = self.types.pointee(self.ty(base));
        let pointee = pointee.and_then(|whole| indices.iter().try_fold(whole, part));
        let ty = self.types.pointer(class, pointee.expect("the indices name a part"));
        let args: Values = std::iter::once(base).chain(indices.iter().copied()).collect();
        self.emit(Op::Chain, ty, &args, 0)
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        let ty = self.types.pointee(self.ty(pointer)).expect("a load needs a pointer");
        self.emit(Op::Load, ty, &[pointer], 0)
    }

    pub fn store(&mut self, pointer: Value, value: Value) -> Value {
        self.emit(Op::Store, Type::VOID, &[pointer, value], 0)
    }

    pub fn call(&mut self, callee: Func, args: &[Value]) -> Value {
        self.emit(Op::Call, self[callee].result, args, callee.0.into())
    }

    pub fn edge(&mut self, target: Block, args: &[Value]) -> Edge {
        Edge { target, args: self.list(args) }
    }

    /// Ends the block, in place of any terminator that it has.
    pub fn end(&mut self, op: Op, args: &[Value], edges: &[Edge]) {
        let terminator = self.module.terminate(self.block, op, args, edges);
        self.module[terminator].loc = self.loc;
    }

    pub fn branch(&mut self, target: Block, args: &[Value]) {
        let edge = self.edge(target, args);
        self.end(Op::Branch, &[], &[edge]);
    }

    /// Ends the block with a two-way branch. A kernel needs no `merge`, nor does a break.
    pub fn branch_if(&mut self, condition: Value, yes: Edge, no: Edge, merge: Option<Block>) {
        self.end(Op::BranchIf, &[condition], &[yes, no]);
        if let Some(merge) = merge {
            self.module.set_merge(self.block, Merge::If(merge));
        }
    }

    pub fn ret(&mut self, result: Option<Value>) {
        self.end(Op::Return, result.as_slice(), &[]);
    }
}
