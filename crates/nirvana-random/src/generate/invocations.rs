//! What invocations do together: subgroup operations, atomics and barriers.

use super::places::View;
use super::{Features, Generator, provided};
use nirvana_ir::spv::{group_operation, memory_semantics, scope};
use nirvana_ir::{Op, Type, Value};

impl Generator {
    fn in_subgroup(&mut self, op: Op, ty: Type, rest: &[Value], imm: u32) -> Value {
        let args = [&[self.module.const_u32(scope::Subgroup)], rest].concat();
        self.build().emit(op, ty, &args, imm.into())
    }

    pub fn subgroup_integer(&mut self, ty: Type) -> Option<Value> {
        use Op::*;
        use group_operation::{ExclusiveScan, InclusiveScan, Reduce};
        self.needs(Features::SUBGROUPS)?;
        let op = self.pick(&[
            GroupIAdd,
            GroupIAdd,
            GroupUMin,
            GroupSMax,
            GroupIXor,
            GroupIAnd,
            BroadcastFirst,
            LaneXor,
            Ballot,
        ]);
        if op == Ballot {
            let condition = (ty == Type::U32).then(|| self.value(Type::BOOL))?;
            let mask = self.in_subgroup(op, ty.with_lanes(4), &[condition], 0);
            return Some(self.build().extract(mask, 0));
        }
        let (x, one) = (self.value(ty), self.module.const_u32(1));
        let scan = self.pick(&[Reduce, Reduce, InclusiveScan, ExclusiveScan]);
        Some(match op {
            LaneXor if !self.is_uniform || self.interface.invocations == 1 => return None,
            GroupUMin if ty.is_signed() => return None,
            LaneXor => self.in_subgroup(op, ty, &[x, one], 0),
            BroadcastFirst => self.in_subgroup(op, ty, &[x], 0),
            _ => self.in_subgroup(op, ty, &[x], scan),
        })
    }

    pub fn subgroup_vote(&mut self, ty: Type) -> Option<Value> {
        provided(self.has(Features::SUBGROUPS) && ty.is_scalar())?;
        let op = self.pick(&[Op::Elect, Op::VoteAll, Op::VoteAny, Op::VoteEqual]);
        let x = (op != Op::Elect).then(|| self.value(ty));
        Some(self.in_subgroup(op, ty, x.as_slice(), 0))
    }

    fn atomic_on(&mut self, op: Op, pointer: Value) -> Value {
        let [scope, relaxed] = [scope::Device, 0].map(|word| self.module.const_u32(word));
        let args = [pointer, scope, relaxed, self.value(Type::U32)];
        self.build().emit(op, Type::U32, &args, 0)
    }

    /// The old value is used only of a word that is the invocation's own.
    pub fn atomic(&mut self, _: Type) -> Option<()> {
        let counters = self.interface.counters.some().filter(|_| self.has(Features::ATOMICS))?;
        let ops = [Op::AtomicIAdd, Op::AtomicUMax, Op::AtomicXor, Op::AtomicExchange];
        let choice = self.rng.usize(..ops.len());
        if choice < 3 && self.rng.bool() {
            let index = self.module.const_u32(choice as u32);
            let counter = self.element(counters, index);
            self.atomic_on(ops[choice], counter);
            return Some(());
        }
        let root = self.root(|_, root| root.is_writable_buffer())?;
        let is_struct = root.view == View::Slot;
        let pointer = if is_struct {
            let (first, id) = (self.module.const_u32(0), self.invocation());
            self.build().chain(root.pointer, &[first, id, first])
        } else {
            self.point_into(root, Type::U32)
        };
        let old = self.atomic_on(ops[choice], pointer);
        // A helper's atomics give no value.
        self.values.extend((!self.interface.may_demote).then_some(old));
        Some(())
    }

    fn barrier(&mut self, memory: u32) {
        let semantics = memory_semantics::AcquireRelease | memory;
        let args =
            [scope::Workgroup, scope::Workgroup, semantics].map(|word| self.module.const_u32(word));
        self.build().emit(Op::ControlBarrier, Type::VOID, &args, 0);
    }

    /// Each invocation's word is overwritten by its neighbour, which only the barriers tell.
    pub fn relay(&mut self, _: Type) -> Option<()> {
        let (tile, words) = (self.interface.tile.some()?, [(); 2].map(|()| self.leaf(Type::U32)));
        provided(self.is_uniform)?;
        let id = self.invocation();
        let indices = [id, self.with(Op::IAdd, id, 1)];
        let pointers = indices.map(|index| self.build().chain(tile, &[index]));
        for (pointer, word) in pointers.into_iter().zip(words) {
            self.build().store(pointer, word);
            self.barrier(memory_semantics::WorkgroupMemory);
        }
        let word = self.build().load(pointers[0]);
        self.observe(word);
        self.barrier(memory_semantics::WorkgroupMemory);
        Some(())
    }

    /// Each invocation writes a word of shared memory or of a buffer, and after a barrier reads any.
    pub fn exchange(&mut self, _: Type) -> Option<()> {
        let (tile, count) = (self.interface.tile.some()?, self.interface.invocations);
        provided(self.is_uniform)?;
        let (word, id, step) = (self.value(Type::U32), self.invocation(), self.rng.u64(..3));
        let next = self.with(Op::IAdd, id, step);
        let written = self.with(Op::UMod, next, count.into());
        let read = [id, self.index(count)];
        let buffer = self.interface.counters.some().filter(|_| !self.is_kernel() && self.one_in(3));
        let memory =
            buffer.map_or(memory_semantics::WorkgroupMemory, |_| memory_semantics::UniformMemory);
        let word_at = |g: &mut Self, index| match buffer {
            Some(buffer) => {
                let past_counters = g.with(Op::IAdd, index, 16);
                g.element(buffer, past_counters)
            }
            None => g.build().chain(tile, &[index]),
        };
        let pointer = word_at(self, written);
        self.build().store(pointer, word);
        self.barrier(memory);
        for index in read {
            let pointer = word_at(self, index);
            let word = self.build().load(pointer);
            self.observe(word);
            // Repeating the load itself, after the barrier, would race with the next store.
            let kept = self.build().emit(Op::Copy, Type::U32, &[word], 0);
            self.values.push(kept);
        }
        self.barrier(memory);
        Some(())
    }
}
