//! Sends: payloads, replies, fences and barriers.

use super::operand::{Base, Operand, Parts};
use super::{Selected, Selector};
use crate::machine::Op;
use nirvana_eu::send::{Addressing, Descriptor, Lengths, Message, Operation, Surface};
use nirvana_eu::{File, Flag, Generation, Instruction, Opcode, Options, Place, Source, Type};
use nirvana_ir::spv::{memory_semantics, scope};
use nirvana_ir::{self as ir, Value};

/// Where a message goes.
#[derive(Clone, Copy)]
pub struct Address {
    /// An offset, or a qword that is an address.
    pub at: Operand,
    /// A binding table index, which is uniform.
    pub surface: Operand,
    /// Only the lanes where `f0` is set, or with `true` those where it is clear.
    pub predicate: Option<bool>,
}

impl Address {
    pub fn plain(at: Operand, surface: Surface) -> Self {
        Self { at, surface: Operand::dword(surface.0.into()), predicate: None }
    }

    fn addressing(&self) -> Addressing {
        let surface = Surface(self.surface.as_constant().unwrap_or(0) as u8);
        if self.at.ty.size() == 8 {
            Addressing::Address(surface)
        } else {
            Addressing::Offset(surface)
        }
    }
}

impl Selector<'_> {
    /// Sends `data`, and returns `replies` values of `reply_type`, which is a dword or a qword.
    /// With `uniform`, one lane does it for all.
    pub(super) fn send(
        &mut self,
        address: Address,
        data: &[Operand],
        (replies, reply_type): (u32, Type),
        uniform: bool,
        operation: impl Fn(Addressing, u8) -> Operation,
    ) -> Parts {
        let widest = self.f.simd.min(16);
        let lanes = if uniform || operation(address.addressing(), widest).encode().is_none() {
            8
        } else {
            widest
        };
        let operation = operation(address.addressing(), lanes);
        let (step, whole) = (reply_type.size(), uniform || lanes == self.f.simd);
        let column = step * u32::from(lanes);
        let mut results: Parts =
            (0..replies).filter(|_| !whole).map(|_| self.fresh(false, reply_type)).collect();
        let mut once = |this: &mut Self| {
            let first = this.payload(&[address.at], uniform, None);
            let second = (!data.is_empty()).then(|| this.payload(data, uniform, Some(first.0)));
            let reply = match results[..] {
                [only] => Some(only),
                _ => (replies > 0).then(|| {
                    this.window_registers(replies * column / 32, step, uniform).typed(reply_type)
                }),
            };
            let lengths = Lengths {
                header: false,
                payloads: [first.1, second.map_or(0, |second| second.1)],
                reply: (replies * column / 32) as u8,
            };
            let send = this.message(
                operation,
                lengths,
                address.surface,
                [reply, Some(first.0), second.map(|second| second.0)],
                uniform,
            );
            if let Some(invert) = address.predicate {
                *send = send.predicated(Flag(0), invert);
            }
            let columns =
                (0..replies).filter_map(|index| Some(reply?.advanced((index * column) as i32)));
            if whole {
                results = columns.collect();
            } else if replies > 1 {
                results
                    .iter()
                    .zip(columns)
                    .for_each(|(&result, column)| _ = this.emit(Opcode::Mov, result, &[column]));
            }
        };
        if uniform {
            self.window = (0, 8);
            once(self);
            self.window = (0, self.f.simd);
        } else {
            self.in_groups(lanes, once);
        }
        results
    }

    /// New registers whose start belongs to the first lane of the window.
    fn window_registers(&mut self, count: u32, step: u32, uniform: bool) -> Operand {
        let stride = if uniform { 0 } else { step as u8 };
        self.registers(count)
            .with_stride(stride)
            .advanced(-i32::from(self.window.0) * i32::from(stride))
    }

    /// The window's lanes of each column, one column after another, and the registers they fill.
    fn payload(
        &mut self,
        columns: &[Operand],
        uniform: bool,
        apart_from: Option<Operand>,
    ) -> (Operand, u8) {
        let (first, step) = (columns[0], columns[0].ty.size().max(4));
        let bytes = step * u32::from(self.window.1);
        let length = columns.len() as u32 * bytes / 32;
        let in_place = u32::from(first.stride) == step
            && first.offset % 32 == 0
            && apart_from.is_none_or(|other| other.base != first.base)
            && (0..)
                .zip(columns)
                .all(|(index, &column)| column == first.advanced(index * bytes as i32));
        if in_place {
            return (first, length as u8);
        }
        let payload = self.window_registers(length, step, uniform);
        for (index, &column) in (0..).zip(columns) {
            let to = payload.advanced(index * bytes as i32);
            if step == 8 && !self.has_64_bits() {
                to.halves()
                    .into_iter()
                    .zip(column.halves())
                    .for_each(|(to, from)| _ = self.emit(Opcode::Mov, to, &[from]));
            } else {
                self.emit(Opcode::Mov, if step == 8 { to.typed(Type::UQ) } else { to }, &[column]);
            }
        }
        (payload, length as u8)
    }

    /// `operands` are the reply and the two payloads.
    fn message(
        &mut self,
        operation: Operation,
        lengths: Lengths,
        surface: Operand,
        operands: [Option<Operand>; 3],
        uniform: bool,
    ) -> &mut Instruction {
        let mut message =
            Message::new(operation, lengths).expect("selection asks only for messages that exist");
        if let (None, Some(descriptor)) = (surface.as_constant(), message.descriptor.immediate()) {
            let index = self.compute(Opcode::And, Type::UD, &[surface, Operand::dword(0xff)]);
            self.emit(
                Opcode::Or,
                Operand::scalar(Place::register(File::Address, 0, 0), Type::UD),
                &[index, Operand::dword(descriptor)],
            );
            message.descriptor = Descriptor::Register(0);
        }
        let (first_channel, exec_size) = if uniform { (0, 1) } else { self.window };
        let [reply, first, second] = operands.map(|operand| {
            operand.map_or(Place::NULL, |operand| operand.source(first_channel).place)
        });
        let mut inst = Instruction {
            first_channel,
            ..Instruction::send(self.f.generation, exec_size, reply, [first, second], message)
        };
        inst.options.set(Options::NO_MASK, uniform);
        let [dst, first, second] = operands.map(|operand| operand?.register());
        self.push(Op { inst, dst, src: [first, second, None] })
    }

    /// Waits until the earlier accesses to the memory that `semantics` names are visible.
    pub(super) fn fence(&mut self, semantics: u32) {
        let shared = semantics & memory_semantics::WorkgroupMemory != 0;
        let global = semantics
            & (memory_semantics::UniformMemory
                | memory_semantics::CrossWorkgroupMemory
                | memory_semantics::ImageMemory)
            != 0;
        // Before Gen11 shared memory is part of the cache, and one fence covers both.
        let apart = self.f.generation >= Generation::Gen11;
        let surfaces =
            [(global || shared && !apart, Surface(0)), (shared && apart, Surface::SHARED)];
        for (_, surface) in surfaces.into_iter().filter(|&(needed, _)| needed) {
            let (done, lengths) = (
                self.registers(1).with_stride(0),
                Lengths { header: true, payloads: [1, 0], reply: 1 },
            );
            let fence = Operation::Fence { surface, commit: true, flush: 0 };
            self.message(
                fence,
                lengths,
                Operand::dword(0),
                [Some(done), Some(Operand::header(0)), None],
                true,
            );
            self.emit(Opcode::Mov, Operand::new(Base::Physical(Place::NULL), 0, Type::UD), &[done]);
        }
    }

    pub(super) fn barrier(&mut self, inst: Value) -> Selected {
        let (m, args) = (self.m, self.m.args(inst));
        let invocations = self.kernel.workgroup_size.map(|size| size.iter().product::<u32>());
        let one_thread = invocations.is_some_and(|count| count <= self.simd());
        let reaches_others = |scope: Value| match m.as_const(scope).map(|scope| scope as u32) {
            Some(scope::Subgroup | scope::Invocation) => false,
            Some(scope::Workgroup) => !one_thread,
            _ => true,
        };
        if reaches_others(args[args.len() - 2]) {
            self.fence(m.as_const(args[args.len() - 1]).map_or(!0, |semantics| semantics as u32));
        }
        if m.op(inst) == ir::Op::ControlBarrier && !one_thread && reaches_others(args[0]) {
            self.wait_for_workgroup();
        }
        Ok(())
    }

    pub(super) fn wait_for_workgroup(&mut self) {
        self.kernel.has_barrier = true;
        let (payload, id_bits) = (
            self.registers(1),
            if self.f.generation < Generation::Gen11 { 0x8f00_0000 } else { 0x7f00_0000 },
        );
        self.window = (0, 8);
        self.emit_unmasked(Opcode::Mov, payload, &[Operand::dword(0)]);
        self.window = (0, self.f.simd);
        self.emit(Opcode::And, payload.lane(2), &[Operand::header(2), Operand::dword(id_bits)]);
        let lengths = Lengths { payloads: [1, 0], ..Lengths::default() };
        self.message(
            Operation::Barrier,
            lengths,
            Operand::dword(0),
            [None, Some(payload), None],
            true,
        );
        let mut wait = Instruction::bare(Opcode::SyncBarrier);
        if self.f.generation < Generation::Gen12 {
            wait = Instruction::bare(Opcode::Wait);
            wait.src[0] = Source::scalar(Place::register(File::Notification, 0, 0), Type::UD);
        }
        self.push_plain(wait.with(Options::NO_MASK));
    }
}
