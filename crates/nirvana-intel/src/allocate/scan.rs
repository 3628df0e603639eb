//! Gives each interval a place, in the order of their starts, and chooses what to spill.

use super::{Intervals, lines_up, occupied_bytes};
use crate::machine::{Function, Item, Virtual};
use nirvana_eu::{GENERAL_REGISTERS, REGISTER_BYTES};
use smallvec::SmallVec;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

const COUNT: usize = GENERAL_REGISTERS as usize;
const NOWHERE: u32 = u32::MAX;

pub struct Placed {
    /// In bytes. They mean nothing if anything was spilled.
    pub addresses: Vec<u32>,
    pub spilled: Vec<Virtual>,
    /// A bit for each register.
    pub used: u128,
}

struct Scan<'a> {
    function: &'a Function,
    intervals: &'a Intervals,
    /// The virtual registers from this one on must not be spilled.
    first_kept: usize,
    /// For each register, a bit for each byte that is taken, and by whom.
    taken: [u32; COUNT],
    holders: [SmallVec<[Virtual; 2]>; COUNT],
    /// A bit for each register of which nothing is taken, and for each of which only a part is.
    empty: u128,
    partial: u128,
    placed: Placed,
}

/// `None` if what must not be spilled does not fit.
pub fn scan(function: &Function, intervals: &Intervals, first_kept: usize) -> Option<Placed> {
    let placed =
        Placed { addresses: vec![NOWHERE; function.storage.len()], spilled: Vec::new(), used: 1 };
    let holders = std::array::from_fn(|_| SmallVec::new());
    let mut scan = Scan {
        function,
        intervals,
        first_kept,
        taken: [0; COUNT],
        holders,
        empty: !1,
        partial: 0,
        placed,
    };
    let mut order: Vec<_> = (0..function.storage.len() as u32).map(Virtual).collect();
    order.retain(|&register| intervals.get(register).weight != 0.0);
    order.sort_by_key(|&register| {
        (function.storage(register).fixed.is_none(), intervals.get(register).start)
    });
    let mut ends = BinaryHeap::new();
    for register in order {
        let interval = intervals.get(register);
        while let Some(&Reverse((end, index))) = ends.peek()
            && end < interval.start
        {
            ends.pop();
            scan.release(Virtual(index));
        }
        scan.place(register)?;
        ends.push(Reverse((interval.end, register.0)));
    }
    Some(scan.placed)
}

fn set_bits(mut bits: u128) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(bit)
    })
}

/// Each register that a range of bytes touches, with a bit for each of those bytes.
fn pieces(bytes: Range<u32>) -> impl Iterator<Item = (usize, u32)> {
    (bytes.start / REGISTER_BYTES..bytes.end.div_ceil(REGISTER_BYTES)).map(move |number| {
        let below =
            |end: u32| ((1u64 << end.saturating_sub(number * REGISTER_BYTES).min(32)) - 1) as u32;
        (number as usize, below(bytes.end) & !below(bytes.start))
    })
}

impl Scan<'_> {
    fn place(&mut self, register: Virtual) -> Option<()> {
        let free = self
            .function
            .storage(register)
            .fixed
            .or_else(|| self.inherit(register))
            .or_else(|| self.find(register));
        if let Some(address) = free {
            return self.take(register, address);
        }
        let count = occupied_bytes(self.function, register).div_ceil(REGISTER_BYTES) as usize;
        let now = self.intervals.get(register).start;
        let own = self.spill_cost(register, now);
        let costs: Vec<f32> = match self.first_kept {
            0 => return None,
            _ => self
                .holders
                .iter()
                .map(|holders| holders.iter().map(|&holder| self.spill_cost(holder, now)).sum())
                .collect(),
        };
        let windows =
            costs.windows(count).map(|window| window.iter().sum::<f32>()).enumerate().skip(1);
        match windows.min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((first, cost)) if cost < own * count as f32 => {
                for number in first..first + count {
                    while let Some(&holder) = self.holders[number].last() {
                        self.release(holder);
                        self.placed.spilled.push(holder);
                    }
                }
                self.take(register, first as u32 * REGISTER_BYTES)
            }
            _ => own.is_finite().then(|| self.placed.spilled.push(register)),
        }
    }

    /// The messages that spilling it would add, for each position at which that frees a register.
    fn spill_cost(&self, register: Virtual, now: u32) -> f32 {
        let (storage, interval) = (self.function.storage(register), self.intervals.get(register));
        if register.0 as usize >= self.first_kept || storage.pinned || storage.fixed.is_some() {
            return f32::INFINITY;
        }
        interval.weight / (interval.end - now + 1) as f32
    }

    /// The place of a source that dies where this is first written, if they can overlap.
    fn inherit(&mut self, register: Virtual) -> Option<u32> {
        let interval = self.intervals.get(register);
        let Item::Op(op) = &self.function.items[interval.start as usize] else { return None };
        if interval.inherits || op.dst != Some(register) || op.inst.opcode.is_out_of_order() {
            return None;
        }
        let source = op.src.into_iter().flatten().find(|&source| {
            let address = self.placed.addresses[source.0 as usize];
            self.intervals.get(source).end == interval.start
                && self.holds(source)
                && address.is_multiple_of(self.function.storage(register).align)
                && occupied_bytes(self.function, source) == occupied_bytes(self.function, register)
                && (0..3).all(|index| op.src[index] != Some(source) || lines_up(&op.inst, index))
        })?;
        self.release(source);
        Some(self.placed.addresses[source.0 as usize])
    }

    /// Small values gather at the top and the others at the bottom, so that long runs stay free.
    fn find(&self, register: Virtual) -> Option<u32> {
        let (bytes, align) =
            (occupied_bytes(self.function, register), self.function.storage(register).align);
        if bytes < REGISTER_BYTES {
            let gap = |number: u32| {
                let mut offsets = (0..=REGISTER_BYTES - bytes).step_by(align.max(1) as usize);
                let offset = offsets.find(|offset| {
                    self.taken[number as usize] & ((1 << bytes) - 1) << offset == 0
                })?;
                Some(number * REGISTER_BYTES + offset)
            };
            return set_bits(self.partial)
                .find_map(gap)
                .or_else(|| gap(self.empty.checked_ilog2()?));
        }
        let count = bytes / REGISTER_BYTES;
        let starts = (0..count.min(GENERAL_REGISTERS))
            .fold(u128::MAX, |starts, next| starts & self.empty >> next);
        // Wide values start at even registers, and a single one first fills the other half of a pair.
        let even = u128::MAX / 3;
        let whole_pairs = (self.empty & self.empty >> 1 & even) * 3;
        let preferred = starts & if count == 1 { !whole_pairs } else { even };
        set_bits(preferred).chain(set_bits(starts)).next().map(|number| number * REGISTER_BYTES)
    }

    fn holds(&self, register: Virtual) -> bool {
        let first = self.placed.addresses[register.0 as usize] / REGISTER_BYTES;
        self.holders.get(first as usize).is_some_and(|holders| holders.contains(&register))
    }

    /// `None` if that is beyond the registers, as a large payload can be.
    fn take(&mut self, register: Virtual, address: u32) -> Option<()> {
        self.placed.addresses[register.0 as usize] = address;
        for (number, bytes) in pieces(address..address + occupied_bytes(self.function, register)) {
            self.holders.get_mut(number)?.push(register);
            self.placed.used |= 1 << number;
            self.set_taken(number, self.taken[number] | bytes);
        }
        Some(())
    }

    fn release(&mut self, register: Virtual) {
        if self.holds(register) {
            let address = self.placed.addresses[register.0 as usize];
            for (number, bytes) in
                pieces(address..address + occupied_bytes(self.function, register))
            {
                self.holders[number].retain(|holder| *holder != register);
                self.set_taken(number, self.taken[number] & !bytes);
            }
        }
    }

    fn set_taken(&mut self, number: usize, bytes: u32) {
        // r0 is never handed out.
        let bit = 1 << number & !1;
        self.taken[number] = bytes;
        self.empty = self.empty & !bit | if bytes == 0 { bit } else { 0 };
        self.partial = self.partial & !bit | if bytes != 0 && bytes != u32::MAX { bit } else { 0 };
    }
}
