//! Instructions: making them, placing them in blocks, and replacing them.

use super::{Loc, Module};
use crate::{Block, Flags, Func, Handle, List, Op, Props, Type, Value};
use std::borrow::Cow;

/// An instruction, or whatever else defines a value.
#[derive(Clone, Copy, Debug)]
pub struct Inst {
    /// Literal data; the operation says what it means.
    pub imm: u64,
    pub ty: Type,
    pub flags: Flags,
    pub loc: Loc,
    first_arg: u32,
    arg_count: u16,
    pub op: Op,
    pub(super) block: Block,
    pub(super) prev: Value,
    pub(super) next: Value,
}

impl Inst {
    /// The most operands that an instruction can have, as in SPIR-V.
    pub const MAX_ARGS: usize = u16::MAX as usize;

    #[inline(always)]
    fn new(op: Op, ty: Type, args: List<Value>, imm: u64) -> Self {
        debug_assert!(args.len() <= Self::MAX_ARGS);
        Self {
            imm,
            ty,
            flags: Flags::empty(),
            loc: Loc::NONE,
            first_arg: args.range().start as u32,
            arg_count: args.len() as u16,
            op,
            block: Block::NONE,
            prev: Value::NONE,
            next: Value::NONE,
        }
    }

    #[inline]
    pub fn args(&self) -> List<Value> {
        List::new(self.first_arg as usize, self.arg_count.into())
    }

    /// The block that holds it. Constants, globals and removed instructions have none.
    #[inline]
    pub fn block(&self) -> Block {
        self.block
    }

    #[inline]
    pub fn prev(&self) -> Value {
        self.prev
    }

    #[inline]
    pub fn next(&self) -> Value {
        self.next
    }

    /// Whether it must stay even if nothing uses its result.
    #[inline]
    pub fn has_effects(&self) -> bool {
        self.op.is(Props::EFFECTS)
            | (self.op.is(Props::READS) & self.flags.contains(Flags::VOLATILE))
    }

    /// The function of a `call` or a `func_ref`.
    #[inline]
    pub fn callee(&self) -> Func {
        Func(self.imm as u32)
    }
}

impl Module {
    /// Makes an instruction that is in no block yet.
    #[inline(always)]
    pub fn make(&mut self, op: Op, ty: Type, args: &[Value], imm: u64) -> Value {
        let args = self.list(args);
        self.make_with(op, ty, args, imm)
    }

    /// As [`make`](Self::make), taking over a list that nothing else uses.
    #[inline]
    pub fn make_with(&mut self, op: Op, ty: Type, args: List<Value>, imm: u64) -> Value {
        let value = Value::from_index(self.insts.len());
        self.insts.push(Inst::new(op, ty, args, imm));
        value
    }

    /// Makes an instruction at the end of a block, or with none, in no block.
    #[inline(always)]
    pub fn append(
        &mut self,
        block: Block,
        (op, ty, imm): (Op, Type, u64),
        args: &[Value],
        (flags, loc): (Flags, Loc),
    ) -> Value {
        let (args, value) = (self.list(args), Value::from_index(self.insts.len()));
        let mut prev = Value::NONE;
        if let Some(data) = self.blocks.get_mut(block.index()) {
            prev = std::mem::replace(&mut data.last, value);
            *self.insts.get_mut(prev.index()).map_or(&mut data.first, |prev| &mut prev.next) =
                value;
        }
        self.insts.push(Inst { flags, loc, block, prev, ..Inst::new(op, ty, args, imm) });
        value
    }

    /// A copy of an instruction, in no block, with each operand passed through `map`.
    #[inline]
    pub fn duplicate(&mut self, value: Value, mut map: impl FnMut(Value) -> Value) -> Value {
        let (inst, start) = (self[value], self.operands.len());
        for at in inst.args().range() {
            self.operands.push(map(self.resolve(self.operands[at])));
        }
        let copy = self.make_with(inst.op, inst.ty, List::new(start, inst.args().len()), inst.imm);
        (self[copy].flags, self[copy].loc) = (inst.flags - Flags::MARKED, inst.loc);
        if inst.flags.contains(Flags::DECORATED) {
            self.set_notes(copy, self.notes_of(value));
        }
        copy
    }

    #[inline]
    pub fn op(&self, value: Value) -> Op {
        self[value].op
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self[value].ty
    }

    #[inline]
    pub fn args(&self, value: Value) -> &[Value] {
        &self[self[value].args()]
    }

    #[inline]
    pub fn args_mut(&mut self, value: Value) -> &mut [Value] {
        let args = self[value].args();
        &mut self[args]
    }

    #[inline]
    pub fn arg(&self, value: Value, index: usize) -> Value {
        debug_assert!(index < self[value].args().len());
        self.operands[self[value].first_arg as usize + index]
    }

    /// The first `N` operands.
    #[inline]
    pub fn first_args<const N: usize>(&self, value: Value) -> [Value; N] {
        *self.args(value).first_chunk().expect("the operation has that many operands")
    }

    #[inline]
    pub fn set_args(&mut self, value: Value, args: &[Value]) {
        debug_assert!(args.len() <= Inst::MAX_ARGS);
        let old = self[value].args();
        match (&mut self[old], args) {
            (_, []) => {}
            ([first, ..], &[x]) => *first = x,
            ([first, second, ..], &[x, y]) => (*first, *second) = (x, y),
            (slots, _) if args.len() <= slots.len() => slots[..args.len()].copy_from_slice(args),
            _ => self[value].first_arg = self.list(args).range().start as u32,
        }
        self[value].arg_count = args.len() as u16;
    }

    /// Turns an instruction into another with the same result, where it stands.
    #[inline]
    pub fn morph(&mut self, value: Value, op: Op, args: &[Value], imm: u64) {
        self.set_args(value, args);
        let inst = &mut self[value];
        (inst.op, inst.imm) = (op, imm);
    }

    /// Puts an instruction that is in no block before `before`, or with none, at the block's end.
    #[inline(always)]
    pub fn place(&mut self, value: Value, block: Block, before: Value) {
        debug_assert!(self[value].block.is_none());
        let behind = if before.is_some() { &mut self[before].prev } else { &mut self[block].last };
        let prev = std::mem::replace(behind, value);
        *self.link_after(prev, block) = value;
        let inst = &mut self[value];
        (inst.block, inst.prev, inst.next) = (block, prev, before);
    }

    #[inline]
    pub(super) fn link_after(&mut self, prev: Value, block: Block) -> &mut Value {
        if prev.is_some() { &mut self[prev].next } else { &mut self[block].first }
    }

    /// Takes an instruction out of its block. Its debug marks stay, on the next one.
    #[inline(always)]
    pub fn remove(&mut self, value: Value) {
        let inst = &mut self[value];
        let (prev, next, marked) = (inst.prev, inst.next, inst.flags.contains(Flags::MARKED));
        let block = std::mem::take(&mut inst.block);
        *self.link_after(prev, block) = next;
        *(if next.is_some() { &mut self[next].prev } else { &mut self[block].last }) = prev;
        if marked {
            self.move_marks(value, next);
        }
    }

    /// Moves an instruction to just before another.
    pub fn move_before(&mut self, value: Value, before: Value) {
        self.remove(value);
        self.place(value, self[before].block, before);
    }

    /// Makes `old` an alias of `new`, and takes it out of its block. A parameter stays in its
    /// block's list until [`retain_params`](Self::retain_params) drops it.
    ///
    /// Operands still name `old` until they are resolved. After a pass that is run by name, none does.
    #[inline]
    pub fn replace(&mut self, old: Value, new: Value) {
        debug_assert!(self.resolve(new) != old);
        if self[old].block.is_some() && self[old].op != Op::Param {
            self.remove(old);
        }
        let inst = &mut self[old];
        (inst.op, inst.imm, inst.arg_count) = (Op::Alias, new.0.into(), 0);
        self.has_aliases = true;
    }

    /// What stands for a value now.
    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while self[value].op == Op::Alias {
            value = Value(self[value].imm as u32);
        }
        value
    }

    /// Replaces the aliases in a list, and shortens their chains.
    #[inline(always)]
    pub fn resolve_list(&mut self, list: List<Value>) {
        for slot in &mut self.operands[list.range()] {
            let inst = &self.insts[slot.index()];
            if inst.op == Op::Alias {
                let next = Value(inst.imm as u32);
                let is_last = self.insts[next.index()].op != Op::Alias;
                *slot = if is_last { next } else { shorten_aliases(&mut self.insts, *slot) };
            }
        }
    }

    #[inline]
    pub fn resolve_args(&mut self, value: Value) {
        self.resolve_list(self[value].args());
    }

    /// Replaces every operand that is an alias, if there may be any.
    pub fn resolve_aliases(&mut self) {
        if std::mem::take(&mut self.has_aliases) {
            self.resolve_list(List::new(0, self.operands.len()));
        }
    }

    /// The module without aliases among its operands, copied if it may have any.
    pub fn resolved(&self) -> Cow<'_, Self> {
        let mut module = Cow::Borrowed(self);
        if self.has_aliases {
            module.to_mut().resolve_aliases();
        }
        module
    }

    /// For a pass that has resolved all operands in blocks by itself. Those of debug marks may
    /// always be aliases.
    pub fn declare_resolved(&mut self) {
        self.has_aliases = false;
    }
}

#[inline(never)]
fn shorten_aliases(insts: &mut [Inst], start: Value) -> Value {
    let mut end = start;
    while insts[end.index()].op == Op::Alias {
        end = Value(insts[end.index()].imm as u32);
    }
    let mut at = start;
    while at != end {
        at = Value(std::mem::replace(&mut insts[at.index()].imm, end.0.into()) as u32);
    }
    end
}
