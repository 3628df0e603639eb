//! Rotates, bit fields and bit searches from shifts and logic. No shift here reaches the width.

use crate::lower::emit::{Term, expansions};
use nirvana_ir::Op;

expansions! { |inst|
    Rotl(x, count) => (x << wrapped(count)) | (x >> wrapped(-count)),
    Rotr(x, count) => (x >> wrapped(count)) | (x << wrapped(-count)),
    BitSelect(x, y, mask) => x ^ ((x ^ y) & mask),
    BitFieldInsert(x, bits, offset, count) => {
        let at = wrapped(offset.like(x));
        x ^ ((x ^ (bits << at)) & (low_mask(count.like(x)) << at))
    },
    BitFieldUExtract(x, offset, count) => (x >> wrapped(offset.like(x))) & low_mask(count.like(x)),
    BitFieldSExtract(x, offset, count) => {
        let (offset, count) = (offset.like(x), count.like(x));
        count.ine(0).select((x << wrapped(-count - offset)).sshr(wrapped(-count)), 0)
    },
    ExtractU8(x, index) => (x >> (index << 3)) & 0xff,
    ExtractU16(x, index) => (x >> (index << 4)) & 0xffff,
    ExtractI8(x, index) => (x << (index.int((x.bits() - 8).into()) - (index << 3))).sshr(x.bits() - 8),
    ExtractI16(x, index) => {
        let spare = x.bits() - 16;
        (x << (index.int(spare.into()) - (index << 4))).sshr(spare)
    },
    Clz(x) => top_bit(x) - x.find_umsb(),
    Ctz(x) => x.find_lsb().umin(x.bits()),
    FindLsb(x) => (x & -x).find_umsb(),
    FindSMsb(x) => (x ^ x.sign_fill()).find_umsb(),
    FindUMsb(x) => if inst.can_use(Op::Clz) { top_bit(x) - x.clz() } else { search_highest(x) },
    BitReverse(x) => steps(x).fold(x, |x, step| {
        let mask = x.int(alternating(step));
        ((x >> step) & mask) | ((x & mask) << step)
    }),
    BitCount(x) => {
        let total = steps(x).fold(x, |x, step| {
            let mask = x.int(alternating(step));
            (x & mask) + ((x >> step) & mask)
        });
        total.resize(inst.ty(), false)
    },
}

fn top_bit(x: Term) -> Term {
    x.int((x.bits() - 1).into())
}

/// A count modulo the width.
fn wrapped(count: Term) -> Term {
    count & top_bit(count)
}

/// The lowest `count` bits set, for any count up to the width.
fn low_mask(count: Term) -> Term {
    count.ine(0).select(count.int(u64::MAX) >> wrapped(-count), 0)
}

/// The powers of two below the width.
fn steps(x: Term) -> impl DoubleEndedIterator<Item = u32> {
    (0..x.bits().ilog2()).map(|power| 1 << power)
}

/// Runs of `step` ones and `step` zeros, from the lowest bit up.
fn alternating(step: u32) -> u64 {
    u64::MAX / ((1 << step) + 1)
}

fn search_highest(x: Term) -> Term {
    let position = steps(x).rev().fold(x.int(0), |position, step| {
        let higher = position | step;
        (x >> higher).ine(0).select(higher, position)
    });
    position - x.ieq(0).count(x)
}
