//! Value numbering: finds an earlier instruction that computes the same.

use crate::opt::facts::{can_speculate, cost, drop_promises};
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use nirvana_ir::analysis::Cfg;
use nirvana_ir::{Block, Flags, Module, Op, Props, Type, Value};

/// The latest instruction of each form. In preorder, if that one does not dominate a block, no
/// earlier one that it replaced in the table does either.
pub struct Numbering(HashTable<Value>);

#[inline]
fn hash(op: Op, imm: u64, args: &[Value]) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |hash: u64, word: u64| (hash.rotate_left(26) ^ word).wrapping_mul(ODD);
    let start = mix(op as u64, imm);
    let hash = match *args {
        // The pair is the same in either order, as a commutative operation needs.
        [a, b, ref rest @ ..] => {
            let pair = mix(start, u64::from(a.0.min(b.0)) << 32 | u64::from(a.0.max(b.0)));
            rest.iter().fold(pair, |hash, arg| mix(hash, arg.0.into()))
        }
        [a] => mix(start, a.0.into()),
        [] => start,
    };
    hash ^ hash >> 32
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
        Self(HashTable::with_capacity(m.value_bound() / 2))
    }

    /// The latest instruction of this form, whatever its type.
    pub fn find(&self, m: &Module, op: Op, args: &[Value]) -> Option<Value> {
        self.0.find(hash(op, 0, args), |&known| is_form(m, known, op, 0, args)).copied()
    }

    /// An earlier instruction that can stand for this one. It may have been moved to do so.
    #[inline]
    pub fn find_or_add(
        &mut self,
        m: &mut Module,
        cfg: &Cfg,
        inst: Value,
        block: Block,
    ) -> Option<Value> {
        let (op, ty, imm, args): (Op, Type, u64, _) =
            (m.op(inst), m.ty(inst), m[inst].imm, m.args(inst));
        if op == Op::Variable
            || op.is(Props::CONVERGENT)
            || m[inst].flags.contains(Flags::DECORATED)
        {
            return None;
        }
        // An invariant result's precision must not depend on what else the shader happens to compute.
        let flags = m[inst].flags & (Flags::INVARIANT | Flags::RELAXED);
        let matches = |&known: &Value| {
            let theirs = m[known].flags & (Flags::INVARIANT | Flags::RELAXED);
            m.ty(known) == ty
                && is_form(m, known, op, imm, args)
                && !((theirs ^ flags).contains(Flags::RELAXED)
                    && (theirs | flags).contains(Flags::INVARIANT))
        };
        let rehash = |&known: &Value| hash(m.op(known), m[known].imm, m.args(known));
        match self.0.entry(hash(op, imm, args), matches, rehash) {
            Entry::Vacant(slot) => drop(slot.insert(inst)),
            Entry::Occupied(mut slot) => {
                let home = m[*slot.get()].block();
                // Lanes that left a loop at different times took their derivatives apart.
                let may_have_looped = op.is(Props::DERIVATIVE) && cfg.has_cycles();
                if home == block || (cfg.dominates(home, block) && !may_have_looped) {
                    return Some(*slot.get());
                }
                let twin = *slot.get();
                if let Some(fork) = shared_place(m, cfg, twin, block) {
                    drop_promises(m, twin);
                    m.move_before(twin, m[fork].last());
                    return Some(twin);
                }
                *slot.get_mut() = inst;
            }
        }
        None
    }
}
