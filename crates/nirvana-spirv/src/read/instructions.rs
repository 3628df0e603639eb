//! The instructions of a block that the opcode table covers.

use super::globals::misplaced;
use super::{Forward, Reader, Result, leading};
use nirvana_ir::spv::{image_operands, memory_access, op};
use nirvana_ir::{Class, Flags, Immediate, Loc, MemoryAccess, Op, Props, Type, TypeKind, Value};

/// The opcodes of SPIR-V itself, as opposed to its extensions, are below this.
const CORE_OPCODES: usize = 416;

/// For each opcode, its operation and whether the operands are swapped.
static BY_OPCODE: [Option<(Op, bool)>; CORE_OPCODES] = {
    let mut table = [None; CORE_OPCODES];
    let mut at = 0;
    while at < Op::ALL.len() {
        let (op, info) = (Op::ALL[at], Op::ALL[at].info());
        if let Some(opcode) = info.spirv
            && (opcode as usize) < CORE_OPCODES
        {
            table[opcode as usize] = Some((op, false));
        }
        if let Some(opcode) = info.mirror {
            table[opcode as usize] = Some((op, true));
        }
        at += 1;
    }
    table
};

#[inline]
fn table_op(opcode: u32) -> Option<(Op, bool)> {
    BY_OPCODE.get(opcode as usize).copied().unwrap_or_else(|| {
        Op::ALL.iter().find(|op| op.info().spirv == Some(opcode)).map(|&op| (op, false))
    })
}

impl Reader<'_> {
    #[inline(always)]
    pub(super) fn in_block(&mut self, opcode: u32, words: &[u32]) -> Result {
        match (opcode, words) {
            (op::Load, &[ty, id, pointer]) if !self.has_opaque_types => {
                let (ty, pointer) = (self.ids.ty(ty)?, self.ids.value(pointer)?);
                let load = self.emit_access(Op::Load, ty, &[pointer], Flags::empty());
                self.define(id, load)
            }
            (op::Store, &[pointer, value]) if !self.has_opaque_types => {
                let (pointer, value) = (self.ids.value(pointer)?, self.ids.value(value)?);
                self.emit_access(Op::Store, Type::VOID, &[pointer, value], Flags::empty());
                Ok(())
            }
            (op::Variable, _) => self.variable(words),
            (op::ExtInst | op::ExtInstWithForwardRefsKHR, _) => self.extended(opcode, words),
            (op::FunctionCall, _) => self.call(words),
            (op::Phi, _) => self.phi(words),
            (op::LoopMerge | op::SelectionMerge, _) => self.merge(opcode, words),
            (op::Branch..=op::Unreachable | op::TerminateInvocation, _) => {
                self.terminator(opcode, words)
            }
            _ if self.operation(opcode, words)? => Ok(()),
            (op::Line | op::NoLine, _) => self.line(opcode, words),
            (op::Undef, _) => self.null_or_undef(opcode, words),
            (op::Nop, _) => Ok(()),
            (op::Label | op::FunctionEnd, _) => Err(invalid!("the block before it does not end")),
            (..=op::FunctionParameter | op::Decorate..=op::GroupMemberDecorate, _) => {
                Err(misplaced())
            }
            _ => self.generic(opcode, words),
        }
    }

    /// Reads an instruction as an operation of the table, and says whether it is one.
    #[inline(always)]
    pub(super) fn operation(&mut self, opcode: u32, words: &[u32]) -> Result<bool> {
        match opcode {
            op::AccessChain
            | op::InBoundsAccessChain
            | op::PtrAccessChain
            | op::InBoundsPtrAccessChain => self.chain(opcode, words),
            op::CompositeExtract => self.extract(words),
            op::CompositeInsert => self.insert(words),
            op::VectorShuffle => self.shuffle(words),
            _ => match table_op(opcode) {
                Some((op, is_swapped)) if op.info().result != Class::Void => {
                    let ([ty, id], operands) = leading(words)?;
                    self.computation(op, [ty, id], operands, is_swapped)
                }
                Some((op, _)) => Ok(self.table_instruction(op, Type::VOID, words)?.is_some()),
                None => Ok(false),
            },
        }
    }

    /// An operation with a result, given the ids of the result's type and the result.
    #[inline(always)]
    pub(super) fn computation(
        &mut self,
        op: Op,
        [ty, id]: [u32; 2],
        words: &[u32],
        is_swapped: bool,
    ) -> Result<bool> {
        let ty = self.ids.ty(ty)?;
        let value = match *words {
            [x, y] if op.is(Props::FOLDS) && op.info().operands().len() == 2 => {
                let (x, y) = (self.ids.value(x)?, self.ids.value(y)?);
                let args = if is_swapped { [y, x] } else { [x, y] };
                if self.has_opaque_types && self.looks_into_opaque(op, ty, &args) {
                    return Ok(false);
                }
                self.emit(op, ty, &args, 0)
            }
            _ => match self.table_instruction(op, ty, words)? {
                Some(value) => value,
                None => return Ok(false),
            },
        };
        self.define(id, value).map(|()| true)
    }

    /// Makes an operation from the words after its result, if they fit it.
    fn table_instruction(&mut self, op: Op, ty: Type, words: &[u32]) -> Result<Option<Value>> {
        let (info, named) = (op.info(), op.info().operands().len());
        let (mut imm, mut flags) = (0, Flags::empty());
        let Some((first, rest)) = words.split_at_checked(named) else { return Ok(None) };
        let (first, rest): (&[u32], &[u32]) = match (info.immediate, rest) {
            (Immediate::Own, _) if info.variadic => (first, rest),
            (Immediate::Own | Immediate::ImageOperands | Immediate::MemoryAccess, []) => {
                (first, rest)
            }
            (Immediate::Word, &[word]) => {
                imm = word.into();
                (first, &[])
            }
            (Immediate::ImageOperands, [mask, ids @ ..]) if fits_image_mask(*mask, ids) => {
                imm = (*mask).into();
                flags.set(Flags::VOLATILE, mask & image_operands::VolatileTexel != 0);
                (first, ids)
            }
            (Immediate::MemoryAccess, _) => {
                let Some((access, own_flags, ids)) = memory_operands(rest) else { return Ok(None) };
                (imm, flags) = (access.to_imm(), own_flags);
                (first, ids)
            }
            (Immediate::GroupOperation, [_, more @ ..]) if more.len() <= info.variadic.into() => {
                imm = words[1].into();
                (&words[..1], &words[2..])
            }
            _ => return Ok(None),
        };
        self.gather(first)?;
        for &id in rest {
            self.args.push(self.ids.value(id)?);
        }
        if self.has_opaque_types && self.looks_into_opaque(op, ty, &self.args) {
            return Ok(None);
        }
        let value = self.emit_gathered(op, ty, imm);
        if op.is(Props::READS | Props::WRITES) || op == Op::Copy {
            let flags = self.access_of(op, ty, flags);
            self.module[value].flags |= flags;
        }
        Ok(Some(value))
    }

    /// The flags of the access whose operands were just gathered.
    fn access_of(&self, op: Op, ty: Type, own: Flags) -> Flags {
        let (module, contagious) = (&self.module, Flags::VOLATILE | Flags::COHERENT);
        let flags = own
            | match op {
                Op::Copy if module.types.pointee(ty).is_none() => Flags::empty(),
                Op::CopyMemory | Op::CopyBytes => {
                    module.access_through(self.args[0])
                        | module.access_through(self.args[1]) & contagious
                }
                // An image is a value, and the load of it has its variable's flags.
                _ if op.is(Props::DESCRIPTOR) => module[self.args[0]].flags & contagious,
                _ => module.access_through(self.args[0]),
            };
        if flags.contains(Flags::VOLATILE) { flags - Flags::REORDERABLE } else { flags }
    }

    /// Whether an operation would have to know what is inside a type that the IR only carries.
    fn looks_into_opaque(&self, op: Op, ty: Type, args: &[Value]) -> bool {
        let is_opaque = |&arg: &Value| self.is_opaque(self.module.ty(arg));
        match op {
            Op::Copy => false,
            Op::Construct => self.is_opaque(ty),
            Op::Load | Op::Store => is_opaque(&args[0]),
            Op::Chain | Op::PtrChain => {
                let types = &self.module.types;
                let step = |whole, &index| {
                    types.part(whole, self.module.as_const(index).unwrap_or(0) as u32).ok_or(whole)
                };
                let TypeKind::Pointer { pointee, .. } = *types.kind(self.module.ty(args[0])) else {
                    return is_opaque(&args[0]);
                };
                let end = args[op.info().operands().len()..].iter().try_fold(pointee, step);
                end.is_err_and(|whole| self.is_opaque(whole)) || args.iter().any(is_opaque)
            }
            _ => self.is_opaque(ty) || args.iter().any(is_opaque),
        }
    }

    #[inline(always)]
    fn chain(&mut self, opcode: u32, words: &[u32]) -> Result<bool> {
        let (op, flags) = match opcode {
            op::AccessChain => (Op::Chain, Flags::empty()),
            op::InBoundsAccessChain => (Op::Chain, Flags::IN_BOUNDS),
            op::PtrAccessChain => (Op::PtrChain, Flags::empty()),
            _ => (Op::PtrChain, Flags::IN_BOUNDS),
        };
        let ([ty, id], operands) = leading(words)?;
        let ty = self.ids.ty(ty)?;
        if let (&[base, index], false) = (operands, self.has_opaque_types) {
            let args = [self.ids.value(base)?, self.ids.value(index)?];
            let address = self.emit_access(op, ty, &args, flags);
            return self.define(id, address).map(|()| true);
        }
        self.gather(operands)?;
        if self.args.len() < op.info().operands().len()
            || self.has_opaque_types && self.looks_into_opaque(op, ty, &self.args)
        {
            return Ok(false);
        }
        let address = self.emit_gathered(op, ty, 0);
        let flags = flags | self.module.access_through(self.args[0]);
        self.module[address].flags |= flags;
        self.define(id, address).map(|()| true)
    }

    fn call(&mut self, words: &[u32]) -> Result {
        let ([ty, id, callee], args) = leading(words)?;
        let ty = self.ids.ty(ty)?;
        self.gather(args)?;
        let call = self.emit_gathered(Op::Call, ty, 0);
        self.defer(Forward::Callee { call, id: callee });
        self.define(id, call)
    }

    /// Emits an instruction in a block, which takes over the access flags of its first operand.
    #[inline(always)]
    fn emit_access(&mut self, op: Op, ty: Type, args: &[Value], flags: Flags) -> Value {
        let flags = flags | self.module.access_through(args[0]);
        let value = self.module.append(self.block, (op, ty, 0), args, (flags, self.loc));
        self.finish_value(value)
    }

    /// Looks up operands, into `args`.
    #[inline]
    pub(super) fn gather(&mut self, ids: &[u32]) -> Result {
        self.args.clear();
        for &id in ids {
            self.args.push(self.ids.value(id)?);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn emit(&mut self, op: Op, ty: Type, args: &[Value], imm: u64) -> Value {
        let value = self.module.append(self.block, (op, ty, imm), args, (Flags::empty(), self.loc));
        self.finish_value(value)
    }

    #[inline(always)]
    pub(super) fn emit_gathered(&mut self, op: Op, ty: Type, imm: u64) -> Value {
        let value =
            self.module.append(self.block, (op, ty, imm), &self.args, (Flags::empty(), self.loc));
        self.finish_value(value)
    }

    /// Lists a new value among the globals if it is in no block, and else gives it the marks that wait.
    #[inline(always)]
    fn finish_value(&mut self, value: Value) -> Value {
        if self.block.is_none() {
            self.module[value].loc = Loc::NONE;
            self.module.globals.push(value);
        } else if !self.marks.is_empty() {
            self.hand_marks_to(value);
        }
        value
    }

    /// As [`emit`](Self::emit), for a value that has been made already.
    pub(super) fn put(&mut self, value: Value) {
        if self.block.is_some() {
            self.module[value].loc = self.loc;
            self.module.place(value, self.block, Value::NONE);
        }
        self.finish_value(value);
    }
}

fn fits_image_mask(mask: u32, ids: &[u32]) -> bool {
    use image_operands::*;
    let without_id = NonPrivateTexel | VolatileTexel | SignExtend | ZeroExtend | Nontemporal;
    let with_id = (MakeTexelVisible * 2 - 1) | Offsets;
    let count = (mask & with_id).count_ones() + (mask & Grad).count_ones();
    mask & !(with_id | without_id) == 0 && count as usize == ids.len()
}

/// One set of memory operands, as an immediate, flags and ids.
fn memory_operands(words: &[u32]) -> Option<(MemoryAccess, Flags, &[u32])> {
    use memory_access::*;
    let (&mask, mut ids) = words.split_first()?;
    let mut alignment = 0;
    if mask & Aligned != 0 {
        (alignment, ids) = (*ids.first()?, &ids[1..]);
    }
    let mut flags = Flags::empty();
    flags.set(Flags::VOLATILE, mask & Volatile != 0);
    flags.set(Flags::NON_TEMPORAL, mask & Nontemporal != 0);
    let mask = mask & !(Volatile | Aligned | Nontemporal);
    let with_id =
        MakePointerAvailable | MakePointerVisible | AliasScopeINTELMask | NoAliasINTELMask;
    let fits = mask & !(with_id | NonPrivatePointer) == 0
        && (mask & with_id).count_ones() as usize == ids.len();
    fits.then_some((MemoryAccess { mask, alignment }, flags, ids))
}
