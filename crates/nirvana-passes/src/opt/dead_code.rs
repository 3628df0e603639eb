//! The backward walk: finds which values, and which lanes of vectors, are needed.
//!
//! Instructions and parameters with no needed lane go. Inserts and shuffles that only fill lanes
//! which nothing needs are bypassed, and other unneeded operands become `undef`.

use super::Uses;
use super::facts::has_effects;
use nirvana_ir::analysis::Cfg;
use nirvana_ir::{Flags, Module, Op, Props, Swizzle, Table, Value};

/// One bit for each lane. Any other type has the lowest.
type Lanes = u16;
const ALL: Lanes = Lanes::MAX;

#[derive(Clone, Copy, Default)]
struct Need {
    lanes: Lanes,
    /// The walk has gone by, so a new need must be passed on by hand.
    passed: bool,
    /// Its operands' uses have been counted.
    counted: bool,
}

pub struct Outcome {
    pub changed: bool,
    /// Lanes were cut out, which can give `simplify` more to do.
    pub trimmed: bool,
    pub uses: Uses,
}

pub fn remove_dead_code(m: &mut Module) -> Outcome {
    let cfg = m.cfg();
    let mut walk = Walk {
        needs: Table::new(m.value_bound(), Need::default()),
        counts: Table::new(m.value_bound(), 0),
        late: Vec::new(),
        partial: Vec::new(),
        cfg: &cfg,
    };
    let mut unneeded = Vec::with_capacity(m.value_bound() / 4);
    for &block in cfg.blocks().iter().rev() {
        let mut inst = m[block].last();
        while inst.is_some() {
            if has_effects(m, inst) {
                walk.needs[inst].lanes = ALL;
            }
            if !walk.visit(m, inst) {
                unneeded.push(inst);
            }
            inst = m[inst].prev();
        }
        for &param in m.params(block) {
            walk.visit(m, param);
        }
        while let Some(value) = walk.late.pop() {
            walk.visit(m, value);
        }
    }

    let Walk { needs, mut counts, partial, .. } = walk;
    let mut trimmed = false;
    for inst in partial {
        trimmed |= trim(m, inst, &needs, &mut counts);
    }
    let mut changed = trimmed;
    for inst in unneeded.into_iter().filter(|&inst| needs[inst].lanes == 0) {
        m.remove(inst);
        changed = true;
    }
    for &block in cfg.blocks().iter().filter(|&&block| !cfg.preds(block).is_empty()) {
        if m.params(block).iter().any(|&param| needs[param].lanes == 0) {
            m.retain_params(block, cfg.incoming(block), |_, param| needs[param].lanes != 0);
            changed = true;
        }
    }
    Outcome { changed, trimmed, uses: Uses::from_counts(counts) }
}

struct Walk<'a> {
    cfg: &'a Cfg,
    needs: Table<Value, Need>,
    counts: Table<Value, u32>,
    /// Values whose need grew, by way of a back edge, after the walk had passed them.
    late: Vec<Value>,
    /// Vectors that were assembled with some operand unneeded, when they were first met.
    partial: Vec<Value>,
}

impl Walk<'_> {
    #[inline]
    fn need(&mut self, value: Value, lanes: Lanes, is_new_use: bool) {
        self.counts[value] += u32::from(is_new_use);
        let need = &mut self.needs[value];
        if lanes & !need.lanes != 0 {
            need.lanes |= lanes;
            if need.passed {
                self.late.push(value);
            }
        }
    }

    /// Passes a value's need on to its operands. Returns whether it has any.
    #[inline]
    fn visit(&mut self, m: &Module, value: Value) -> bool {
        let need = &mut self.needs[value];
        need.passed = true;
        if need.lanes == 0 {
            return false;
        }
        let (lanes, is_new) = (need.lanes, !std::mem::replace(&mut need.counted, true));
        let (inst, args) = (&m[value], m.args(value));
        match inst.op {
            Op::Param => {
                for pred in self.cfg.preds(inst.block()) {
                    self.need(pred.args(m)[inst.imm as usize], lanes, is_new);
                }
            }
            Op::Extract if inst.ty.is_scalar() && m.ty(args[0]).is_vector() => {
                self.need(args[0], 1 << inst.imm, is_new)
            }
            Op::Shuffle | Op::Insert | Op::Construct if inst.ty.is_vector() => {
                let mut is_partial = false;
                for (at, needed) in operand_lanes(m, value, lanes).enumerate() {
                    is_partial |= needed == 0 && m[args[at]].block().is_some();
                    self.need(args[at], needed, is_new);
                }
                if is_partial && is_new {
                    self.partial.push(value);
                }
            }
            // A lane that is no longer computed could make a division undefined, and spoil a
            // derivative or a decorated result in ways that are not known.
            op if inst.ty.is_vector()
                && op.props() & (Props::PER_COMPONENT | Props::PARTIAL) == Props::PER_COMPONENT =>
            {
                for &arg in args {
                    self.need(arg, if m.ty(arg).is_vector() { lanes } else { ALL }, is_new);
                }
            }
            _ => args.iter().for_each(|&arg| self.need(arg, ALL, is_new)),
        }
        true
    }
}

/// For each operand of a shuffle, insert or construct, the lanes that give these of its result.
#[inline]
fn operand_lanes(m: &Module, inst: Value, lanes: Lanes) -> impl Iterator<Item = Lanes> {
    let (op, imm, width) = (m.op(inst), m[inst].imm, m.ty(inst).lanes());
    let lanes = u64::from(lanes) & ((1 << width) - 1);
    // The operands' lanes, one after another.
    let mut rest = match op {
        Op::Shuffle => {
            let picks =
                (0..width).filter(|lane| lanes >> lane & 1 != 0).map(|lane| Swizzle(imm).get(lane));
            picks.fold(0, |all, pick| all | 1u64.unbounded_shl(pick))
        }
        Op::Insert => (lanes & !(1 << imm)) | (lanes >> imm & 1) << width,
        _ => lanes,
    };
    m.args(inst).iter().map(move |&arg| {
        let width = m.ty(arg).lanes();
        let needed = rest & ((1 << width) - 1);
        rest >>= width;
        needed as Lanes
    })
}

/// Frees an instruction from the operands that it turned out not to need.
fn trim(
    m: &mut Module,
    inst: Value,
    needs: &Table<Value, Need>,
    counts: &mut Table<Value, u32>,
) -> bool {
    let needed: smallvec::SmallVec<[Lanes; 4]> =
        operand_lanes(m, inst, needs[inst].lanes).collect();
    let mut changed = false;
    for (at, _) in needed.iter().enumerate().filter(|&(_, &lanes)| lanes == 0) {
        let arg = m.arg(inst, at);
        // A shuffle of one vector names it twice.
        let is_repeated =
            m.args(inst).iter().zip(&needed).any(|(&other, &lanes)| other == arg && lanes != 0);
        if is_repeated {
            counts[arg] -= u32::from(m.op(inst) == Op::Shuffle);
        } else if m[arg].block().is_some() {
            counts[arg] -= 1;
            m.args_mut(inst)[at] = m.undef(m.ty(arg));
            m[inst].flags -= Flags::DECORATED;
            changed = true;
        }
    }
    changed
}
