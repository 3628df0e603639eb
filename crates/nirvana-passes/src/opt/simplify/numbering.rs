//! Value numbering: finds an earlier instruction that computes the same.

use crate::opt::facts::{can_speculate, cost, drop_promises};
use nirvana_ir::analysis::Cfg;
use nirvana_ir::{Block, Flags, Module, Op, Props, Value};

/// The latest instruction of each form. In preorder, if that one does not dominate a block, no
/// earlier one that it replaced in the table does either.
///
/// Nearly every search fails and then adds, which in a sparse table with linear probing is one load
/// and one store.
pub struct Numbering {
    /// A power of two long, and at most half full.
    slots: Vec<Value>,
    len: usize,
}

#[inline(always)]
fn hash(op: Op, imm: u64, args: &[Value]) -> usize {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |hash: u64, word: u64| (hash.rotate_left(26) ^ word).wrapping_mul(ODD);
    // The same in either order, as a commutative operation needs.
    let pair = |a: Value, b: Value| u64::from(a.0.min(b.0)) << 32 | u64::from(a.0.max(b.0));
    let start = mix(op as u64, imm);
    let hash = match *args {
        [a] => mix(start, a.0.into()),
        [a, b] => mix(start, pair(a, b)),
        [a, b, ref rest @ ..] => {
            rest.iter().fold(mix(start, pair(a, b)), |hash, arg| mix(hash, arg.0.into()))
        }
        [] => start,
    };
    // Handles rise in regular steps, which would pile up in runs without a second mixing.
    ((hash ^ hash >> 32).wrapping_mul(ODD) >> 32) as usize
}

#[inline]
fn is_form(m: &Module, known: Value, op: Op, imm: u64, args: &[Value]) -> bool {
    let theirs = m.args(known);
    if m.op(known) != op || m[known].imm != imm || theirs.len() != args.len() {
        return false;
    }
    let same = |from: usize| theirs[from..].iter().zip(&args[from..]).all(|(a, b)| a == b);
    same(0)
        || (op.is(Props::COMMUTATIVE) && theirs[0] == args[1] && theirs[1] == args[0] && same(2))
}

/// The nearby branch above both an instruction and a block, if it may as well run there.
fn shared_place(m: &Module, cfg: &Cfg, inst: Value, block: Block) -> Option<Block> {
    const MAX_STEPS: usize = 3;
    let above = |block: Block| {
        std::iter::successors(cfg.idom(block).some(), |&block| cfg.idom(block).some())
            .take(MAX_STEPS)
    };
    let fork = above(m[inst].block()).find(|&fork| above(block).any(|other| other == fork))?;
    let is_cheap = m.op(inst).is_pure()
        && cost(m, inst) <= 4
        && (m.ty(inst).is_numeric() || m.op(inst).is(Props::ADDRESS));
    // Behind a decided branch, an operand can come from a block that does not dominate yet.
    let is_ready = |&arg: &Value| m[arg].block().is_none() || cfg.dominates(m[arg].block(), fork);
    let can_move = is_cheap && can_speculate(m, inst) && m.args(inst).iter().all(is_ready);
    let stays_in_loop = || m.loops().depth(fork) <= m.loops().depth(block);
    (can_move && (!cfg.has_cycles() || stays_in_loop())).then_some(fork)
}

impl Numbering {
    pub fn new(m: &Module) -> Self {
        Self { slots: vec![Value::NONE; m.value_bound().max(8).next_power_of_two()], len: 0 }
    }

    /// The slot of the first instruction that matches, or else the empty one where it would go.
    #[inline(always)]
    fn probe(&self, mut at: usize, matches: impl Fn(Value) -> bool) -> (usize, Value) {
        loop {
            at &= self.slots.len() - 1;
            if self.slots[at].some().is_none_or(&matches) {
                return (at, self.slots[at]);
            }
            at = at.wrapping_add(1);
        }
    }

    #[cold]
    fn grow(&mut self, m: &Module) {
        let wider = vec![Value::NONE; 2 * self.slots.len()];
        for known in std::mem::replace(&mut self.slots, wider).into_iter().filter_map(Value::some) {
            let (at, _) = self.probe(hash(m.op(known), m[known].imm, m.args(known)), |_| false);
            self.slots[at] = known;
        }
    }

    /// The latest instruction of this form, whatever its type.
    pub fn find(&self, m: &Module, op: Op, args: &[Value]) -> Option<Value> {
        self.probe(hash(op, 0, args), |known| is_form(m, known, op, 0, args)).1.some()
    }

    /// An earlier instruction that can stand for this one. It may have been moved to do so.
    #[inline]
    pub fn find_or_add(&mut self, m: &mut Module, cfg: &Cfg, inst: Value) -> Option<Value> {
        let data = &m[inst];
        let (op, args) = (data.op, &m[data.args()]);
        if op == Op::Variable || op.is(Props::CONVERGENT) || data.flags.contains(Flags::DECORATED) {
            return None;
        }
        let matches = |known: Value| m.op(known) == op && is_twin(m, known, inst);
        let (at, twin) = self.probe(hash(op, data.imm, args), matches);
        if twin.is_some() && make_available(m, cfg, twin, m[inst].block()) {
            return Some(twin);
        }
        self.slots[at] = inst;
        self.len += usize::from(twin.is_none());
        if 2 * self.len > self.slots.len() {
            self.grow(m);
        }
        None
    }
}

#[inline(never)]
fn is_twin(m: &Module, known: Value, inst: Value) -> bool {
    let (theirs, ours) = (&m[known], &m[inst]);
    // An invariant result's precision must not depend on what else the shader happens to compute.
    let splits_precision = (theirs.flags ^ ours.flags).contains(Flags::RELAXED)
        && (theirs.flags | ours.flags).contains(Flags::INVARIANT);
    theirs.ty == ours.ty
        && !splits_precision
        && is_form(m, known, ours.op, ours.imm, &m[ours.args()])
}

/// Whether a block can use an instruction, once that has been moved if it must be.
#[inline(never)]
fn make_available(m: &mut Module, cfg: &Cfg, inst: Value, block: Block) -> bool {
    let home = m[inst].block();
    // Lanes that left a loop at different times took their derivatives apart.
    let may_have_looped = m.op(inst).is(Props::DERIVATIVE) && cfg.has_cycles();
    if home == block || (cfg.dominates(home, block) && !may_have_looped) {
        return true;
    }
    let Some(fork) = shared_place(m, cfg, inst, block) else { return false };
    drop_promises(m, inst);
    m.move_before(inst, m[fork].last());
    true
}
