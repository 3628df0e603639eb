//! Moves virtual registers to scratch. Each mention gets a short-lived copy of just the registers
//! that it touches, which is filled before a read and written back after a write.

use super::{Allocation, Intervals, occupied_bytes};
use crate::machine::{Function, Item, Op, Virtual};
use nirvana_eu::send::{Addressing, Lengths, Message, Operation, Surface};
use nirvana_eu::{
    Destination, Footprint, Format, Instruction, Opcode, Options, Place, REGISTER_BYTES, Register,
    Source, Type,
};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// A copy of up to this many registers serves later mentions for this many operations.
const REUSED_REGISTERS: usize = 2;
const REUSE_DISTANCE: u32 = 6;
/// The same for the header of messages beyond [`REACH`].
const HEADER_DISTANCE: u32 = 32;
/// What the offset of a scratch message can reach, in registers.
const REACH: u32 = 1 << 12;
const MAX_SCRATCH_BYTES: u32 = 2 << 20;

#[derive(Clone, Copy)]
struct Home {
    /// In registers.
    slot: u32,
    /// A bit for each of its registers that something earlier in the layout writes.
    written: u128,
}

struct Copy {
    of: Virtual,
    registers: Range<u32>,
    temporary: Virtual,
    last_used: u32,
}

struct Rewriter<'a> {
    function: &'a mut Function,
    intervals: &'a Intervals,
    homes: Vec<Option<Home>>,
    copies: Vec<Copy>,
    /// A copy of r0, and where it was made.
    header: Option<(Virtual, u32)>,
    position: u32,
    counts: &'a mut Allocation,
}

/// `None` if the slots do not fit a thread's scratch space.
pub fn rewrite(
    function: &mut Function,
    intervals: &Intervals,
    spilled: Vec<Virtual>,
    counts: &mut Allocation,
) -> Option<()> {
    let homes = homes(function, intervals, spilled);
    if function.scratch_bytes > MAX_SCRATCH_BYTES {
        return None;
    }
    let items = std::mem::take(&mut function.items);
    let mut rewriter = Rewriter {
        function,
        intervals,
        homes,
        copies: Vec::new(),
        header: None,
        position: 0,
        counts,
    };
    for item in items {
        match item {
            Item::Op(op) => rewriter.operation(op)?,
            Item::Label(_) => rewriter.function.items.push(item),
        }
        let straight = matches!(item, Item::Op(op) if op.inst.opcode.format() != Format::Branch);
        let position = rewriter.position;
        rewriter.copies.retain(|copy| {
            straight
                && copy.registers.len() <= REUSED_REGISTERS
                && position - copy.last_used < REUSE_DISTANCE
        });
        rewriter.header = rewriter.header.filter(|_| straight);
        rewriter.position += 1;
    }
    Some(())
}

fn register_count(function: &Function, register: Virtual) -> u32 {
    occupied_bytes(function, register).div_ceil(REGISTER_BYTES)
}

/// Those of one size take turns at a slot.
fn homes(
    function: &mut Function,
    intervals: &Intervals,
    mut spilled: Vec<Virtual>,
) -> Vec<Option<Home>> {
    let mut homes = vec![None; function.storage.len()];
    let mut by_size = FxHashMap::<u32, BinaryHeap<Reverse<(u32, u32)>>>::default();
    spilled.sort_by_key(|&register| intervals.get(register).start);
    for register in spilled {
        let (count, interval) = (register_count(function, register), intervals.get(register));
        let slots = by_size.entry(count).or_default();
        let slot = match slots.peek() {
            Some(&Reverse((end, slot))) if end < interval.start => {
                slots.pop();
                slot
            }
            _ => {
                function.scratch_bytes += count * REGISTER_BYTES;
                function.scratch_bytes / REGISTER_BYTES - count
            }
        };
        slots.push(Reverse((interval.end, slot)));
        homes[register.0 as usize] = Some(Home { slot, written: 0 });
    }
    homes
}

/// Makes a place count from a later register.
fn rebase(place: &mut Place, first: u32) {
    if let Place::Direct(Register { number, .. }) = place {
        *number -= first as u8;
    }
}

impl Rewriter<'_> {
    fn operation(&mut self, mut op: Op) -> Option<()> {
        let original = op.inst;
        for index in 0..3 {
            if let Some((register, home)) = self.spilled(op.src[index]) {
                let registers =
                    self.touched(register, original.src[index].place, original.read(index));
                rebase(&mut op.inst.src[index].place, registers.start);
                op.src[index] = Some(self.copy(register, home, registers, true)?);
            }
        }
        let Some((register, mut home)) = self.spilled(op.dst) else {
            self.function.items.push(Item::Op(op));
            return Some(());
        };
        let footprint = original.written();
        let registers = self.touched(register, original.dst.place, footprint);
        let set = Footprint::whole(registers.start as u16, registers.len() as u16).register_set();
        let overwrites_all = original.has(Options::NO_MASK)
            && !original.opcode.is_send()
            && (original.predicate.is_none() || original.opcode == Opcode::Sel)
            && footprint.is_some_and(|bytes| {
                registers.clone().all(|number| bytes.bytes_of(number) == u32::MAX)
            });
        let holds_something =
            home.written & set != 0 || self.intervals.repeats_within(self.position, register);
        let temporary =
            self.copy(register, home, registers.clone(), holds_something && !overwrites_all)?;
        self.copies.retain(|copy| {
            let apart =
                copy.registers.end <= registers.start || registers.end <= copy.registers.start;
            copy.of != register || copy.temporary == temporary || apart
        });
        home.written |= set;
        self.homes[register.0 as usize] = Some(home);
        rebase(&mut op.inst.dst.place, registers.start);
        self.function.items.push(Item::Op(Op { dst: Some(temporary), ..op }));
        self.transfer(true, temporary, home.slot + registers.start)
    }

    fn spilled(&self, register: Option<Virtual>) -> Option<(Virtual, Home)> {
        Some((register?, (*self.homes.get(register?.0 as usize)?)?))
    }

    /// A send whose lengths are in `a0` is taken to reach the end of the virtual register.
    fn touched(&self, register: Virtual, place: Place, footprint: Option<Footprint>) -> Range<u32> {
        let (first, count) = (
            place.direct().map_or(0, |found| found.number.into()),
            register_count(self.function, register),
        );
        first..footprint.map_or(count, |known| known.registers().end.min(count)).max(first + 1)
    }

    fn copy(
        &mut self,
        of: Virtual,
        home: Home,
        registers: Range<u32>,
        fill: bool,
    ) -> Option<Virtual> {
        if let Some(copy) =
            self.copies.iter_mut().find(|copy| copy.of == of && copy.registers == registers)
        {
            copy.last_used = self.position;
            return Some(copy.temporary);
        }
        let temporary =
            self.function.add_virtual(registers.len() as u32 * REGISTER_BYTES, REGISTER_BYTES);
        if fill {
            self.transfer(false, temporary, home.slot + registers.start)?;
        }
        self.copies.push(Copy { of, registers, temporary, last_used: self.position });
        Some(temporary)
    }

    /// The message that moves some registers, and its header unless r0 serves.
    fn message(&mut self, write: bool, slot: u32, registers: u8) -> (Operation, Option<Virtual>) {
        if slot + u32::from(registers) <= REACH {
            let (offset, dword_channels, invalidate) = (slot as u16, false, false);
            return (
                Operation::Scratch { write, offset, registers, dword_channels, invalidate },
                None,
            );
        }
        // A block message has its offset in the header, in units of 16 bytes.
        let start = Place::general(0);
        let known = self.header.filter(|&(_, since)| self.position - since < HEADER_DISTANCE);
        let (header, _) = *self.header.insert(known.unwrap_or_else(|| {
            (self.function.add_virtual(REGISTER_BYTES, REGISTER_BYTES), self.position)
        }));
        let mut set = |count, to, from| {
            let inst =
                Instruction::new(Opcode::Mov, count, Destination::new(to, Type::UD), &[from]);
            let op = Op { inst: inst.with(Options::NO_MASK), dst: Some(header), src: [None; 3] };
            self.function.items.push(Item::Op(op));
        };
        if known.is_none() {
            set(8, start, Source::packed(start, Type::UD, 8));
        }
        set(1, start.advanced(8), Source::immediate(u64::from(2 * slot), Type::UD));
        let (addressing, words) = (Addressing::Offset(Surface::STATELESS), 2 * registers);
        let (high, unaligned, constant_cache) = (false, false, false);
        (
            Operation::Block { write, addressing, words, high, unaligned, constant_cache },
            Some(header),
        )
    }

    /// Moves all of a temporary, in every channel.
    fn transfer(&mut self, write: bool, temporary: Virtual, slot: u32) -> Option<()> {
        let (count, mut done) = (register_count(self.function, temporary), 0);
        while done < count {
            let registers = 1 << (count - done).ilog2().min(2);
            let (operation, header) = self.message(write, slot + done, registers);
            let [_, sent, reply] = operation.registers();
            let message =
                Message::new(operation, Lengths { header: true, payloads: [1, sent], reply })?;
            let (data, nothing) =
                ((Place::general(done as u8), Some(temporary)), (Place::NULL, None));
            let (dst, src) = if write { (nothing, data) } else { (data, nothing) };
            let inst = Instruction::send(
                self.function.generation,
                16,
                dst.0,
                [Place::general(0), src.0],
                message,
            );
            self.function.items.push(Item::Op(Op {
                inst: inst.with(Options::NO_MASK),
                dst: dst.1,
                src: [header, src.1, None],
            }));
            *(if write { &mut self.counts.spills } else { &mut self.counts.fills }) += 1;
            done += u32::from(registers);
        }
        Some(())
    }
}
