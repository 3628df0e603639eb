//! Does with one vector or matrix instruction what several did, where that is shorter.

mod groups;
mod packs;
mod sums;

use super::Uses;
use crate::Context;
use crate::rules::FloatMode;
use nirvana_ir::{Flags, Module, Op};

/// Needs exact `uses`, and keeps them so.
pub fn vectorize(m: &mut Module, cx: &mut Context, uses: &mut Uses) -> bool {
    let floats = FloatMode::of(m, cx.options.exact_float);
    let (cfg, mut changed) = (m.cfg(), false);
    let mut packer = packs::Packer::new(m);
    let mut sums = Vec::with_capacity(m.value_bound() / 8);
    for &block in cfg.blocks() {
        let mut next = m[block].first();
        while let Some(inst) = next.some() {
            next = m[inst].next();
            let data = &m[inst];
            if data.flags.intersects(Flags::INVARIANT | Flags::DECORATED) {
                continue;
            }
            if data.op == Op::FAdd && sums::has_products(m, inst, uses) {
                sums.push(inst);
            }
            packer.consider(m, inst);
        }
    }
    // Outer sums first, so that each is taken whole.
    let mut released = Vec::with_capacity(64);
    for &sum in sums.iter().rev() {
        let bound = m.value_bound();
        if let Some(total) = sums::contract(m, sum, uses, &floats) {
            uses.add_made(m, bound);
            uses.morph(m, sum, (Op::Copy, total, 0), &mut released);
            uses.release(m, &mut released);
            changed = true;
        }
    }
    let bound = m.value_bound();
    let lanes = packer.pack(m, uses);
    uses.add_made(m, bound);
    for &(member, vector, lane) in &lanes {
        uses.morph(m, member, (Op::Extract, vector, lane), &mut released);
        m[member].flags &= Flags::MARKED | Flags::NON_UNIFORM | Flags::RELAXED;
    }
    uses.release(m, &mut released);
    changed || !lanes.is_empty()
}
