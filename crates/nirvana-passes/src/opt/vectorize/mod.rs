//! Does with one vector or matrix instruction what several did, where that is shorter.

mod packs;
mod sums;

use super::Uses;
use crate::Context;
use crate::rules::FloatMode;
use nirvana_ir::{Flags, Module, Op};

/// Leaves dead code behind, and `uses` out of date.
pub fn vectorize(m: &mut Module, cx: &mut Context, uses: &mut Uses) -> bool {
    let floats = FloatMode::of(m, cx.options.exact_float);
    let (cfg, mut changed) = (m.cfg(), false);
    let mut packer = packs::Packer::default();
    let mut sums = Vec::new();
    for &block in cfg.blocks() {
        let mut next = m[block].first();
        while let Some(inst) = next.some() {
            next = m[inst].next();
            let data = &m[inst];
            if data.flags.intersects(Flags::INVARIANT | Flags::DECORATED) {
                continue;
            }
            if data.op == Op::FAdd {
                sums.push(inst);
            }
            packer.consider(m, inst);
        }
    }
    // Outer sums first, so that each is taken whole.
    for &sum in sums.iter().rev() {
        changed |= sums::contract(m, sum, uses, &floats);
    }
    changed | packer.pack(m, uses)
}
