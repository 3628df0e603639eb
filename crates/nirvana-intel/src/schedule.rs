//! Hides the latency of messages, by list scheduling within each straight run of operations.
//!
//! An operation moves up only while the registers that this ties up are to spare.

use crate::allocate::{Intervals, occupied_bytes};
use crate::machine::{Function, Item, Op, Virtual};
use nirvana_eu::send::{Descriptor, Operation};
use nirvana_eu::{File, Format, Instruction, Options, Place, REGISTER_BYTES};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The longest run that is scheduled as one, so that a bit set can hold what each operation needs.
const WINDOW: usize = 64;
/// What may be alive at once, with some registers left for the gaps between values.
const BUDGET: u32 = 96 * REGISTER_BYTES;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Resource {
    Virtual(u32),
    File(File),
    Memory,
}

pub fn schedule(function: &mut Function) {
    let intervals = Intervals::of(function);
    let mut changes = vec![0i32; function.items.len() + 1];
    for (index, interval) in
        (0..).zip(&intervals.all).filter(|(_, interval)| interval.weight != 0.0)
    {
        let bytes = occupied_bytes(function, Virtual(index)) as i32;
        changes[interval.start as usize] += bytes;
        changes[interval.end as usize + 1] -= bytes;
    }
    let (mut run, mut start, mut alive, mut peak) = (Vec::with_capacity(WINDOW), 0, 0, 0);
    for (position, change) in changes.into_iter().enumerate() {
        let movable = match function.items.get(position) {
            Some(Item::Op(op)) if can_move(op) => Some(*op),
            _ => None,
        };
        if movable.is_none() || run.len() == WINDOW {
            if run.iter().any(|op: &Op| op.inst.opcode.is_out_of_order() && op.dst.is_some()) {
                // What an operation that moves up makes alive, counted as if nothing died sooner.
                let growth = |index: usize| {
                    let fresh =
                        run[index].dst.filter(|&dst| intervals.get(dst).start as usize >= start);
                    fresh.map_or(0, |dst| occupied_bytes(function, dst))
                };
                let order = list_schedule(&run, BUDGET.saturating_sub(peak as u32), growth);
                for (item, index) in function.items[start..].iter_mut().zip(order) {
                    *item = Item::Op(run[index]);
                }
            }
            run.clear();
            (start, peak) = (position + usize::from(movable.is_none()), 0);
        }
        alive += change;
        peak = peak.max(alive);
        run.extend(movable);
    }
}

/// Nothing crosses a branch, a wait, or an operation on the thread's state or on a register that
/// is not virtual.
fn can_move(op: &Op) -> bool {
    let inst = &op.inst;
    let plain = |place: Place| {
        place.direct().is_none_or(|found| {
            matches!(
                found.file,
                File::General | File::Null | File::Flag | File::Accumulator | File::Address
            )
        })
    };
    matches!(inst.opcode.format(), Format::Unary | Format::Binary | Format::Ternary | Format::Send)
        && !inst.has(Options::END_OF_THREAD)
        && (op.dst.is_some() || !inst.dst.place.is(File::General))
        && inst.sources().iter().map(|source| source.place).chain([inst.dst.place]).all(plain)
}

/// What an operation touches, and whether it writes it.
fn resources(op: &Op) -> SmallVec<[(Resource, bool); 8]> {
    let inst = &op.inst;
    let mut touched: SmallVec<_> =
        op.src.iter().flatten().map(|source| (Resource::Virtual(source.0), false)).collect();
    touched.extend(op.dst.map(|dst| (Resource::Virtual(dst.0), true)));
    let mut note = |applies: bool, file, writes| {
        touched.extend(applies.then_some((Resource::File(file), writes)))
    };
    let places = inst.sources().iter().map(|source| (source.place, false));
    for (place, writes) in places.chain([(inst.dst.place, true)]) {
        note(place.is_indirect(), File::Address, false);
        for file in [File::Flag, File::Accumulator, File::Address] {
            note(place.is(file), file, writes);
        }
    }
    note(inst.uses_flag(), File::Flag, inst.condition.is_some() || inst.opcode.is_macro());
    note(
        inst.opcode.reads_accumulator() || inst.has(Options::ACC_WRITE) || inst.opcode.is_macro(),
        File::Accumulator,
        true,
    );
    let descriptors = [inst.message.descriptor, inst.message.extended];
    note(
        descriptors.iter().any(|descriptor| matches!(descriptor, Descriptor::Register(_))),
        File::Address,
        false,
    );
    touched.extend(inst.opcode.is_send().then(|| (Resource::Memory, !is_load(inst))));
    touched
}

fn is_load(inst: &Instruction) -> bool {
    use Operation::{Block, Scattered, Untyped};
    matches!(
        inst.message.operation(),
        Some(
            Untyped { write: false, .. }
                | Scattered { write: false, .. }
                | Block { write: false, .. }
        )
    )
}

/// Roughly, in the time that an ordinary instruction takes to issue.
fn latency(op: &Op) -> u32 {
    match op.inst.opcode {
        opcode if opcode.is_send() && op.dst.is_some() => 60,
        opcode if opcode.is_math() => 6,
        _ => 1,
    }
}

/// The indices of the operations in their new order. Those that go before their turn may together
/// grow what is alive by `room` bytes.
fn list_schedule(run: &[Op], room: u32, growth: impl Fn(usize) -> u32) -> Vec<usize> {
    // For each resource, a bit for its last writer and for each reader since.
    let mut users = FxHashMap::<Resource, (u64, u64)>::default();
    let mut needs = vec![0u64; run.len()];
    for (index, op) in run.iter().enumerate() {
        for (resource, writes) in resources(op) {
            let (writer, readers) = users.entry(resource).or_default();
            needs[index] |= (*writer | if writes { *readers } else { 0 }) & !(1 << index);
            (*writer, *readers) =
                if writes { (1 << index, 0) } else { (*writer, *readers | 1 << index) };
        }
    }
    let members = |mut set: u64| {
        std::iter::from_fn(move || {
            let index = (set != 0).then(|| set.trailing_zeros() as usize)?;
            set &= set - 1;
            Some(index)
        })
    };
    // The longest chain of latencies from each operation to the end.
    let mut heights: Vec<u32> = run.iter().map(latency).collect();
    for index in (0..run.len()).rev() {
        for earlier in members(needs[index]) {
            heights[earlier] = heights[earlier].max(heights[index] + latency(&run[earlier]));
        }
    }
    let (mut left, mut order) = (u64::MAX >> (64 - run.len()), Vec::with_capacity(run.len()));
    let (mut finishes, mut early, mut spent, mut now) = (vec![0; run.len()], 0u64, 0, 0);
    while let Some(first) = members(left).next() {
        for index in members(early).take_while(|&index| index < first) {
            (early, spent) = (early & !(1 << index), spent - growth(index));
        }
        let starts = |index: usize| {
            members(needs[index]).map(|earlier| finishes[earlier]).fold(now, u32::max)
        };
        let ready = members(left).filter(|&index| {
            needs[index] & left == 0 && (index == first || spent + growth(index) <= room)
        });
        let chosen = ready.min_by_key(|&index| (starts(index), !heights[index])).unwrap_or(first);
        now = starts(chosen) + 1;
        finishes[chosen] = now - 1 + latency(&run[chosen]);
        if chosen != first {
            (early, spent) = (early | 1 << chosen, spent + growth(chosen));
        }
        left &= !(1 << chosen);
        order.push(chosen);
    }
    order
}
