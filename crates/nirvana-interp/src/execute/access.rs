//! Pointers, loads, stores and atomics.

use super::arithmetic::apply;
use crate::error::fail;
use crate::memory::{Kind, Memory, PRIVATE, SHARED};
use crate::{Interpreter, Lane, Result, describe};
use nirvana_ir::spv::storage_class;
use nirvana_ir::{Flags, Module, Op, Props, Type, TypeKind, Value};

/// The error for an access that misses its object.
fn out_of_bounds(module: &Module, memory: &Memory, address: u64, size: usize) -> Result<()> {
    let (object, offset) = (memory.object(address), memory.offset(address));
    let name = object.variable.some().map_or("the buffer".into(), |value| describe(module, value));
    match object.kind {
        Kind::Unbound if object.variable.is_some() => fail!(Undefined, "{name} is not bound"),
        Kind::Unbound => fail!(Undefined, "the pointer is null, wild, or to an unbound descriptor"),
        _ if offset < -(1 << 19) => fail!(Undefined, "an index into {name} is out of bounds"),
        _ => fail!(
            Undefined,
            "{size} bytes at offset {offset} are out of bounds of {name}, which has {}",
            object.size
        ),
    }
}

impl Interpreter<'_> {
    pub(super) fn pointee(&self, pointer: Value) -> Type {
        self.module.types.pointee(self.module.ty(pointer)).unwrap_or(Type::VOID)
    }

    /// An index, sign-extended.
    pub(super) fn index(&self, value: Value, seat: usize) -> i128 {
        self.scalar(value, seat).number(self.width(self.module.ty(value))).signed().into()
    }

    /// The bytes between the objects of an array that a pointer points into.
    fn element_stride(&self, pointer: Value) -> u64 {
        match *self.module.types.kind(self.module.ty(pointer)) {
            TypeKind::Pointer { stride, .. } if stride != 0 => stride.into(),
            _ => self.layouts.of(self.pointee(pointer)).size,
        }
    }

    /// The result of an operation on pointers that accesses nothing, if this is one.
    pub(super) fn address_arithmetic(&self, inst: Value, seat: usize) -> Option<Lane> {
        let (module, args) = (self.module, self.module.args(inst));
        let bits = |at: usize| self.scalar(args[at], seat).bits;
        let number = |bits: u64| Lane::from(Lane::from(bits).number(self.width(module.ty(inst))));
        let result = match module.op(inst) {
            Op::Chain | Op::PtrChain => self.chain(inst, seat),
            Op::PtrToInt | Op::IntToPtr => number(bits(0)),
            Op::PtrEq => (bits(0) == bits(1)).into(),
            Op::PtrNe => (bits(0) != bits(1)).into(),
            Op::PtrDiff => {
                let bytes = bits(0).wrapping_sub(bits(1)) as i64;
                number((bytes / self.element_stride(args[0]).max(1) as i64) as u64)
            }
            Op::ArrayLength => {
                let block = self.pointee(args[0]);
                let array = self.layouts.part(module, block, module[inst].imm, Default::default());
                let stride = self.layouts.stride(module, array.ty, array.matrix).max(1);
                let object = self.memory.object(bits(0));
                let length = number((object.size as u64).saturating_sub(array.offset) / stride);
                length.tainted((object.kind == Kind::Unbound).then_some(inst))
            }
            _ => return None,
        };
        Some(result.tainted(args.iter().find_map(|&arg| self.scalar(arg, seat).poison())))
    }

    fn chain(&self, inst: Value, seat: usize) -> Lane {
        let (module, base, memory) = (self.module, self.module.arg(inst, 0), &self.memory);
        let (mut indices, mut ty) = (&module.args(inst)[1..], self.pointee(base));
        let Lane { bits: mut address, mut matrix, .. } = self.scalar(base, seat);
        if module.op(inst) == Op::PtrChain {
            let bytes = self.index(indices[0], seat) * i128::from(self.element_stride(base));
            (address, indices) = (memory.advance(address, bytes), &indices[1..]);
        }
        // Only a logical pointer must stay inside each array that it passes through.
        let is_logical = !module.header.is_kernel()
            && module.types.storage_class(module.ty(base))
                != Some(storage_class::PhysicalStorageBuffer);
        for &index in indices {
            let index = self.index(index, seat);
            let part = self.layouts.part(module, ty, index as u64, matrix);
            let parts = i128::from(self.layouts.of(ty).parts);
            address = if memory.object(address).kind == Kind::Descriptors {
                let entry = memory.locate(memory.advance(address, 8 * index), 8, seat);
                entry.map_or(0, |(bank, range)| memory.banks[bank].read(range.start, 8).bits)
            } else if matches!(module.types.kind(ty), TypeKind::Struct { .. }) {
                memory.advance(address, part.offset.into())
            } else if is_logical && (index < 0 || (parts > 0 && index >= parts)) {
                memory.stray(address)
            } else {
                memory.advance(address, index * i128::from(self.layouts.stride(module, ty, matrix)))
            };
            (ty, matrix) = (part.ty, part.matrix);
        }
        Lane { matrix, ..address.into() }
    }

    pub(super) fn moved(&self, pointer: Lane, bytes: i128) -> Lane {
        Lane { bits: self.memory.advance(pointer.bits, bytes), ..pointer }
    }

    fn is_checked(&self, pointer: Lane) -> bool {
        self.options.robust_buffer_access && self.memory.object(pointer.bits).kind == Kind::Buffer
    }

    /// Puts what a pointer points to in the scratch lanes. Where the load may miss, it gives
    /// poison that names `inst`.
    pub(crate) fn load(&mut self, pointer: Lane, ty: Type, inst: Value, seat: usize) -> Result<()> {
        let is_argument = self.module.op(inst) == Op::Param;
        let may_miss = self.is_checked(pointer) || (self.options.lenient && !is_argument);
        if !may_miss {
            self.defined(pointer, "address")?;
        }
        let Self { module, memory, layouts, scratch, .. } = self;
        scratch.clear();
        layouts.scalars(module, ty, pointer.bits, pointer.matrix, &mut |address, size| {
            let lane = match memory.locate(address, size, seat) {
                Some((bank, range)) => memory.banks[bank].read(range.start, size),
                None if may_miss => Lane::poisoned(inst),
                None => return out_of_bounds(module, memory, address, size),
            };
            scratch.push(lane.tainted(pointer.poison()));
            Ok(())
        })
    }

    /// Writes the scratch lanes behind a pointer.
    pub(crate) fn store(&mut self, pointer: Lane, ty: Type, seat: usize) -> Result<()> {
        let (may_miss, start) = (self.is_checked(pointer), self.defined(pointer, "address")?);
        let Self { module, memory, layouts, scratch, .. } = self;
        let mut lanes = scratch.iter().copied();
        layouts.scalars(module, ty, start, pointer.matrix, &mut |address, size| {
            let lane = lanes.next().unwrap_or_default();
            match memory.locate(address, size, seat) {
                Some((bank, range)) => memory.banks[bank].write(range.start, size, lane),
                None if may_miss => {}
                None => return out_of_bounds(module, memory, address, size),
            }
            Ok(())
        })
    }

    pub(crate) fn copy_bytes(
        &mut self,
        to: Lane,
        from: Lane,
        size: u64,
        seat: usize,
    ) -> Result<()> {
        if size == 0 {
            return Ok(());
        }
        let size = usize::try_from(size).unwrap_or(usize::MAX);
        let mut places = [(0, 0); 2];
        for (place, pointer) in places.iter_mut().zip([to, from]) {
            let address = self.defined(pointer, "address")?;
            let Some((bank, range)) = self.memory.locate(address, size, seat) else {
                return out_of_bounds(self.module, &self.memory, address, size);
            };
            *place = (bank, range.start);
        }
        let ([(to_bank, to), (from_bank, from)], banks) = (places, &mut self.memory.banks);
        let bytes: Vec<Lane> = (0..size).map(|at| banks[from_bank].read(from + at, 1)).collect();
        (to..).zip(bytes).for_each(|(at, byte)| banks[to_bank].write(at, 1, byte));
        Ok(())
    }

    /// Gives a variable its initial value, or poison. A kernel's global data starts as zeros.
    pub(crate) fn initialise(&mut self, variable: Value, seat: usize) -> Result<()> {
        let (pointer, initial) = (self.scalar(variable, seat), self.module.args(variable).first());
        let is_data = self.memory.object(pointer.bits).bank == SHARED
            && self.module.mode(variable) != nirvana_ir::Modes::SHARED;
        self.memory.clear(pointer.bits, seat, if is_data { Value::NONE } else { variable });
        let Some(&initial) = initial else { return Ok(()) };
        self.fetch(initial, seat);
        self.store(pointer, self.module.ty(initial), seat)
    }

    /// Makes a variable poison, unless the marker covers only a part of it.
    pub(super) fn end_lifetime(&mut self, inst: Value, seat: usize) {
        let (module, pointer) = (self.module, self.module.arg(inst, 0));
        let address = self.scalar(pointer, seat).bits;
        let size = match (module[inst].imm, module.types.pointee(module.ty(pointer))) {
            (0, Some(pointee)) => self.layouts.of(pointee).size,
            (size, _) => size,
        };
        let object = self.memory.object(address);
        if object.bank == PRIVATE && size >= object.size as u64 {
            self.memory.clear(address, seat, inst);
        }
    }

    /// Runs an instruction that reads or writes through a pointer.
    pub(super) fn access(&mut self, inst: Value, seat: usize, is_helper: bool) -> Result<()> {
        let (module, op, args) = (self.module, self.module.op(inst), self.module.args(inst));
        let pointer = self.scalar(args[0], seat);
        if is_helper
            && op.is(Props::WRITES)
            && op != Op::AtomicLoad
            && self.memory.object(pointer.bits).bank != PRIVATE
            && !module[inst].flags.contains(Flags::INCLUDE_HELPERS)
        {
            self.fill(inst, seat, Lane::poisoned(inst));
            return Ok(());
        }
        match op {
            Op::Load | Op::AtomicLoad => {
                self.load(pointer, module.ty(inst), inst, seat)?;
                self.set(inst, seat);
                Ok(())
            }
            Op::Store | Op::AtomicStore => {
                let value = args[if op == Op::Store { 1 } else { 3 }];
                self.fetch(value, seat);
                self.store(pointer, module.ty(value), seat)
            }
            Op::CopyMemory => {
                self.load(self.scalar(args[1], seat), self.pointee(args[1]), inst, seat)?;
                self.store(pointer, self.pointee(args[0]), seat)
            }
            Op::CopyBytes => {
                let size = self.defined(self.scalar(args[2], seat), "size")?;
                self.copy_bytes(pointer, self.scalar(args[1], seat), size, seat)
            }
            _ => self.atomic(op, inst, pointer, seat),
        }
    }

    pub(super) fn atomic(&mut self, op: Op, inst: Value, pointer: Lane, seat: usize) -> Result<()> {
        let (ty, args) = (self.module.ty(inst), self.module.args(inst));
        self.load(pointer, ty, inst, seat)?;
        self.set(inst, seat);
        let width = self.width(ty);
        for lane in 0..self.scratch.len() {
            let (old, operand) = (self.scratch[lane], |at: usize| self.read(args[at], seat)[lane]);
            self.scratch[lane] = match (op, op.info().combines) {
                (_, Some(combine)) => self.combine(combine, [old, operand(3)], width),
                (Op::AtomicIncrement, _) => apply(Op::IAdd, &[old, 1.into()], width),
                (Op::AtomicDecrement, _) => apply(Op::ISub, &[old, 1.into()], width),
                (Op::AtomicCompareExchange, _) => {
                    let equal = apply(Op::IEq, &[old, operand(5)], width);
                    if equal.bits == 1 { operand(4) } else { old }.tainted(equal.poison())
                }
                _ => operand(3),
            };
        }
        self.store(pointer, ty, seat)
    }

    /// As `apply`, but a mask can give a value to some bytes of a word that had none.
    fn combine(&self, op: Op, args: [Lane; 2], width: u32) -> Lane {
        match (op, crate::lane::first_poison(&args)) {
            (Op::IAnd | Op::IOr, Some(origin)) => {
                let [low, high] = [false, true].map(|set| {
                    apply(op, &args.map(|lane| lane.extreme(width, set).into()), width)
                        .number(width)
                });
                Lane::between(low, high, origin)
            }
            _ => apply(op, &args, width),
        }
    }
}
