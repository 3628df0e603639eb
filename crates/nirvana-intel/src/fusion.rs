//! Gen12 runs two threads as one, so a thread may pass through code that only its partner needs.
//! No channel is enabled there, but unmasked instructions still run. Those that would send a
//! message, or overwrite a scalar that the thread needs later, are made to test for a channel.

use crate::allocate::Intervals;
use crate::machine::{Function, Item, Op, Virtual};
use nirvana_eu::send::Operation;
use nirvana_eu::{Condition, Destination, File, Flag, Format, Instruction, Opcode, Options};
use nirvana_eu::{Place, Predicate, PredicateMode, Region, Source, Type};

/// Holds the enabled channels. Nothing else uses it on Gen12.
const ENABLED: Flag = Flag(2);

pub fn guard(f: &mut Function) {
    if f.may_idle.is_empty() {
        return;
    }
    let (intervals, items) = (Intervals::of(f), std::mem::take(&mut f.items));
    let (mut may_idle, mut block_start, mut flag_is_set) = (false, 0, false);
    f.items.reserve(items.len() + items.len() / 8);
    for (position, item) in (0..).zip(items) {
        let needs_guard = |op: &Op| {
            let holds_something = |register: Virtual| {
                intervals.get(register).start < block_start
                    || intervals.repeats_within(position, register)
            };
            let is_access = op.inst.opcode.is_send()
                && !op.inst.has(Options::END_OF_THREAD)
                && !matches!(
                    op.inst.message.operation(),
                    Some(Operation::Barrier | Operation::Fence { .. })
                );
            op.inst.has(Options::NO_MASK) && (is_access || op.dst.is_some_and(holds_something))
        };
        match item {
            Item::Label(label) => {
                (may_idle, block_start, flag_is_set) =
                    (f.may_idle.contains(&label), position, false);
            }
            Item::Op(op) if op.inst.opcode.format() == Format::Branch => flag_is_set = false,
            Item::Op(op) if may_idle && needs_guard(&op) => {
                if !std::mem::replace(&mut flag_is_set, true) {
                    find_enabled(f);
                }
                push_guarded(f, op);
                continue;
            }
            Item::Op(_) => {}
        }
        f.items.push(item);
    }
}

fn find_enabled(f: &mut Function) {
    let flag = Destination::new(Place::register(File::Flag, ENABLED.0 / 2, 0), Type::UD);
    let clear = Instruction::new(Opcode::Mov, 1, flag, &[Source::immediate(0, Type::UD)]);
    let (null, any) =
        (Destination::new(Place::NULL, Type::UW), Source::scalar(Place::general(0), Type::UW));
    let set = Instruction::new(Opcode::Cmp, f.simd, null, &[any, any]);
    for inst in [clear.with(Options::NO_MASK), set.with_condition(Condition::Equal, ENABLED)] {
        f.items.push(Item::Op(Op { inst, dst: None, src: [None; 3] }));
    }
}

fn push_guarded(f: &mut Function, mut op: Op) {
    // An instruction has one flag, so one that uses it leaves its result for a move to take.
    if let Some(register) = op.dst.filter(|_| op.inst.uses_flag()) {
        let (storage, dst) = (*f.storage(register), op.inst.dst);
        let result = Source::new(dst.place, dst.ty, Region::new(dst.stride, 1, 0));
        if op.inst.opcode == Opcode::Mov && op.inst.predicate.is_some() {
            (op.inst.opcode, op.inst.src[1], op.src[1]) = (Opcode::Sel, result, op.dst);
        }
        op.dst = Some(f.add_virtual(storage.bytes, storage.align));
        f.items.push(Item::Op(op));
        let inst = Instruction::new(Opcode::Mov, op.inst.exec_size, dst, &[result]);
        op = Op {
            inst: inst.with(Options::NO_MASK),
            dst: Some(register),
            src: [op.dst, None, None],
        };
    }
    let mode = match f.simd {
        8 => PredicateMode::Any8H,
        16 => PredicateMode::Any16H,
        _ => PredicateMode::Any32H,
    };
    (op.inst.predicate, op.inst.flag) = (Some(Predicate { mode, invert: false }), ENABLED);
    f.items.push(Item::Op(op));
}
