//! Loads, stores and atomics.

use super::message::Address;
use super::operand::{Operand, Parts, unsigned};
use super::values::part_type;
use super::{Selected, Selector, unsupported};
use crate::kernel::{self, Argument, ArgumentKind};
use nirvana_eu::send::{Addressing, AtomicOp, Operation, Surface};
use nirvana_eu::{Condition, Generation, Opcode, Type};
use nirvana_ir::spv::{memory_semantics, storage_class as class};
use nirvana_ir::{self as ir, Handle, MemoryAccess, Op, Value};
use std::iter::once;

const MAX_COPIED_BYTES: u64 = 4096;

impl Selector<'_> {
    pub(super) fn size_in_memory(&self, ty: ir::Type) -> u32 {
        match ty.bits() {
            0 => self.kernel.address_bytes,
            1 if !self.m.header.is_kernel() => 4 * ty.lanes(),
            bits => bits.div_ceil(8) * ty.lanes(),
        }
    }

    /// Runs `access` on the memory behind a pointer. A generic one may need two messages, each for
    /// some of the lanes.
    fn through(
        &mut self,
        at: Value,
        storage: u32,
        [low, high]: [Operand; 2],
        mut access: impl FnMut(&mut Self, Address) -> Parts,
    ) -> Selected<Parts> {
        let bound = |surface, predicate| Address { at: low, surface, predicate };
        let address = match storage {
            class::Uniform | class::StorageBuffer if !high.is_uniform() => {
                let step = |this: &mut Self, surface| access(this, bound(surface, Some(false)));
                return Ok(self.for_each_value(high, step));
            }
            class::Uniform | class::StorageBuffer => bound(high, None),
            class::PushConstant => {
                bound(self.bind(at, once(kernel::Surface::PushConstants))?, None)
            }
            class::UniformConstant if !self.m.header.is_kernel() => {
                bound(self.bind(at, once(kernel::Surface::ConstantData))?, None)
            }
            class::Workgroup => Address::plain(low, Surface::SHARED),
            class::Function | class::Private
                if high.as_constant().is_some_and(|parameter| parameter != 0) =>
            {
                return unsupported(at, "this use of a struct that is passed by value");
            }
            class::Function | class::Private => Address::plain(low, Surface::STATELESS),
            _ if self.is_far(storage) => Address::plain(self.join(low, high), Surface::STATELESS),
            _ if self.is_stateless(storage) => Address::plain(low, Surface::STATELESS),
            _ => return unsupported(at, "memory of this storage class"),
        };
        let is_shared =
            |argument: &Argument| matches!(argument.kind, ArgumentKind::SharedPointer { .. });
        let has_shared = self.frame.shared_bytes > 0 || self.kernel.arguments.iter().any(is_shared);
        if storage != class::Generic || !has_shared {
            return Ok(access(self, address));
        }
        let (condition, test) = self.shared_test([low, high]);
        let in_shared = Address::plain(self.shared_offset(low), Surface::SHARED);
        if let [Some(tested), Some(tag)] = test.map(Operand::as_constant) {
            return Ok(access(
                self,
                if tested == tag || tested > tag && condition != Condition::Equal {
                    in_shared
                } else {
                    address
                },
            ));
        }
        self.set_flag(condition, test);
        let shared = access(self, Address { predicate: Some(false), ..in_shared });
        let global = access(self, Address { predicate: Some(true), ..address });
        Ok(shared
            .into_iter()
            .zip(global)
            .map(|(shared, global)| self.pick(test[0].is_uniform(), shared, global))
            .collect())
    }

    /// The size of the pieces in which some bytes can be moved: 1, 2, or 4 for up to four dwords.
    fn piece_size(bytes: u32, alignment: u32) -> u32 {
        1 << (bytes | alignment | 4).trailing_zeros()
    }

    /// The promised alignment of an access, or else that of its lanes.
    fn alignment(&self, inst: Value, ty: ir::Type) -> u32 {
        let promised = if self.m.op(inst).is(ir::Props::ATOMIC) {
            0
        } else {
            MemoryAccess::from_imm(self.m[inst].imm).alignment
        };
        if promised == 0 { self.size_in_memory(ty.lane()) } else { promised }
    }

    /// Reads `bytes` as pieces of `size` bytes.
    fn read(&mut self, inst: Value, pointer: Value, bytes: u32, size: u32) -> Selected<Parts> {
        let (storage, start) = self.pointer(pointer)?;
        let payload = match (storage, start.map(Operand::as_constant)) {
            (class::PushConstant, [Some(from), _]) => Some((from as u32, None)),
            (class::Function, [Some(from), Some(parameter @ 1..)]) => {
                Some((from as u32, Some(parameter as u32 - 1)))
            }
            _ => None,
        };
        if let Some((from, parameter)) = payload {
            let piece = |byte: u32| {
                let from = byte & !3;
                let kind = parameter.map_or(ArgumentKind::PushConstants { from }, |index| {
                    ArgumentKind::Value { index, from }
                });
                Ok(self.argument(inst, kind, 4)?.piece(byte % 4, unsigned(size)))
            };
            return (from..from.saturating_add(bytes)).step_by(size as usize).map(piece).collect();
        }
        // Gen12 needs the predicate of a uniform message for its guard, and a generic one has it taken.
        let is_taken = storage == class::Generic && self.f.generation == Generation::Gen12;
        let uniform = start.iter().all(|half| half.is_uniform()) && !is_taken;
        let (most, mut pieces) = (if size == 4 { 16 } else { size }, Parts::new());
        for byte in (0..bytes).step_by(most as usize) {
            let (count, at) = (
                (bytes - byte).min(most) / size,
                self.advance(storage, start, Operand::dword(byte)),
            );
            let read = |this: &mut Self, address| {
                this.send(address, &[], (count, Type::UD), uniform, transfer(false, size, count))
            };
            pieces.extend(
                self.through(inst, storage, at, read)?
                    .iter()
                    .map(|piece| piece.typed(unsigned(size))),
            );
        }
        Ok(pieces)
    }

    fn write(&mut self, inst: Value, pointer: Value, pieces: &[Operand]) -> Selected {
        let ((storage, start), size) = (self.pointer(pointer)?, pieces[0].ty.size());
        let each = if size == 4 { 4 } else { 1 };
        for (index, data) in (0..).zip(pieces.chunks(each as usize)) {
            let at = self.advance(storage, start, Operand::dword(index * each * size));
            self.through(inst, storage, at, |this, address| {
                this.send(
                    address,
                    data,
                    (0, Type::UD),
                    false,
                    transfer(true, size, data.len() as u32),
                )
            })?;
        }
        Ok(())
    }

    pub(super) fn load(&mut self, inst: Value) -> Selected<Parts> {
        let (ty, pointer) = (self.m.ty(inst), self.m.arg(inst, 0));
        let count = self.part_count(inst, ty)?;
        if self.m.types.storage_class(self.m.ty(pointer)) == Some(class::Input) {
            return self.built_in(inst);
        }
        let bytes = self.size_in_memory(ty);
        let pieces = self.ordered(inst, |this| {
            this.read(inst, pointer, bytes, Self::piece_size(bytes, this.alignment(inst, ty)))
        })?;
        if ty.is_bool() {
            let lanes = self.regroup(&pieces, unsigned(bytes / ty.lanes()));
            return Ok(lanes
                .into_iter()
                .map(|lane| self.compare(Condition::NotEqual, [lane, Operand::dword(0)]))
                .collect());
        }
        let mut parts = self.regroup(&pieces, part_type(ty));
        // A pointer of 32 bits has a second part all the same.
        parts.resize(count as usize, Operand::dword(0));
        Ok(parts)
    }

    pub(super) fn store(&mut self, inst: Value) -> Selected {
        let (pointer, value) = (
            self.m.arg(inst, 0),
            self.m.arg(inst, if self.m.op(inst) == Op::Store { 1 } else { 3 }),
        );
        let (ty, mut parts) = (self.m.ty(value), self.parts(value)?);
        let bytes = self.size_in_memory(ty);
        if !ty.is_numeric() {
            parts.truncate(bytes as usize / 4);
        }
        let part = unsigned(bytes / parts.len() as u32);
        for lane in &mut parts {
            *lane = if ty.is_bool() {
                self.compute(Opcode::And, Type::UD, &[*lane, Operand::dword(1)])
            } else {
                *lane
            }
            .typed(part);
        }
        let pieces =
            self.regroup(&parts, unsigned(Self::piece_size(bytes, self.alignment(inst, ty))));
        self.ordered(inst, |this| this.write(inst, pointer, &pieces))
    }

    pub(super) fn copy_bytes(&mut self, inst: Value) -> Selected {
        let [to, from, bytes] = self.m.first_args(inst);
        match self.m.as_const(bytes) {
            Some(0) => Ok(()),
            Some(bytes @ ..=MAX_COPIED_BYTES) => {
                let pieces = self.read(
                    inst,
                    from,
                    bytes as u32,
                    Self::piece_size(bytes as u32, self.alignment(inst, ir::Type::U8)),
                )?;
                self.write(inst, to, &pieces)
            }
            _ => unsupported(
                inst,
                format_args!("a copy of a computed size, or of more than {MAX_COPIED_BYTES} bytes"),
            ),
        }
    }

    /// Puts the fences around an access that its semantics ask for, if it is atomic.
    fn ordered<T>(
        &mut self,
        inst: Value,
        access: impl FnOnce(&mut Self) -> Selected<T>,
    ) -> Selected<T> {
        use memory_semantics::{Acquire, AcquireRelease, Release, SequentiallyConsistent};
        let is_atomic = self.m.op(inst).is(ir::Props::ATOMIC);
        let semantics = if is_atomic {
            self.m.as_const(self.m.arg(inst, 2)).map_or(!0, |bits| bits as u32)
        } else {
            0
        };
        let when = |order| {
            if semantics & (order | AcquireRelease | SequentiallyConsistent) != 0 {
                semantics
            } else {
                0
            }
        };
        self.fence(when(Release));
        let result = access(self);
        self.fence(when(Acquire));
        result
    }

    pub(super) fn atomic(&mut self, inst: Value) -> Selected<Parts> {
        let (m, args, ty) = (self.m, self.m.args(inst), self.m.ty(inst));
        let (storage, pointer) = self.pointer(args[0])?;
        let op = match m.op(inst) {
            Op::AtomicExchange => AtomicOp::Exchange,
            Op::AtomicCompareExchange => AtomicOp::CompareExchange,
            Op::AtomicIncrement => AtomicOp::Increment,
            Op::AtomicDecrement => AtomicOp::Decrement,
            Op::AtomicIAdd => AtomicOp::Add,
            Op::AtomicISub => AtomicOp::Subtract,
            Op::AtomicSMin => AtomicOp::SignedMin,
            Op::AtomicUMin => AtomicOp::UnsignedMin,
            Op::AtomicSMax => AtomicOp::SignedMax,
            Op::AtomicUMax => AtomicOp::UnsignedMax,
            Op::AtomicAnd => AtomicOp::And,
            Op::AtomicOr => AtomicOp::Or,
            Op::AtomicXor => AtomicOp::Xor,
            Op::AtomicFMin if ty.bits() == 32 => AtomicOp::FloatMin,
            Op::AtomicFMax if ty.bits() == 32 => AtomicOp::FloatMax,
            op => return unsupported(inst, format_args!("`{op}`, which the hardware lacks")),
        };
        if ty.bits() != 32 && !(ty.bits() == 64 && self.is_far(storage)) {
            return unsupported(inst, format_args!("atomics of {} bits in this memory", ty.bits()));
        }
        let data = args
            .iter()
            .rev()
            .take(op.operand_count().into())
            .map(|&arg| self.scalar(arg))
            .collect::<Selected<Parts>>()?;
        let (size, returns) = (ty.bits() / 8, self.prepared.uses[inst.index()] > 0);
        let send = |this: &mut Self, address: Address| {
            // Shared memory has no atomics of 64 bits, so a generic pointer cannot lead there.
            if size == 8 && address.at.ty.size() == 4 {
                return [Operand::dword(0); 2][..].into();
            }
            let operation = |addressing, lanes| Operation::Atomic {
                op,
                addressing,
                lanes,
                size: size as u8,
                returns,
            };
            let old = this.send(address, &data, (returns.into(), unsigned(size)), false, operation);
            old.first().map_or_else(Parts::new, |&old| Self::split(old, ty))
        };
        self.ordered(inst, |this| this.through(inst, storage, pointer, send))
    }
}

/// The message that moves `count` dwords, or one smaller piece.
fn transfer(write: bool, size: u32, count: u32) -> impl Fn(Addressing, u8) -> Operation {
    move |addressing, lanes| match size {
        4 => Operation::Untyped { write, addressing, lanes, components: (1 << count) - 1 },
        _ => Operation::Scattered { write, addressing, lanes, size: 1, count: size as u8 },
    }
}
