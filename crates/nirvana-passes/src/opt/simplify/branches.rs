//! What the walk knows of control flow: which edges are taken, what their conditions imply, and
//! which block parameters have only one value.

use crate::opt::Uses;
use crate::opt::graph::{branch_along, forward};
use nirvana_ir::analysis::{Cfg, Pred};
use nirvana_ir::{Block, Edge, Merge, Module, Op, Table, Value};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq)]
enum Taken {
    /// The block has not been reached.
    None,
    Only(u32),
    Any,
}

pub struct Branches {
    taken: Table<Block, Taken>,
    decided: Vec<Block>,
    /// A boolean's value in the blocks that a block dominates. Too few values have one for a table.
    facts: FxHashMap<Value, (Block, bool)>,
    params_by_hash: FxHashMap<u64, usize>,
}

/// How many conjunctions deep a condition is taken apart.
const MAX_FACT_DEPTH: u32 = 3;

impl Branches {
    pub fn new(m: &Module) -> Self {
        Self {
            taken: Table::new(m.block_bound(), Taken::None),
            decided: Vec::new(),
            facts: FxHashMap::default(),
            params_by_hash: FxHashMap::default(),
        }
    }

    /// Whether an edge may be taken. One from a block that comes later may always be.
    #[inline]
    fn is_live(&self, cfg: &Cfg, pred: &Pred, block: Block) -> bool {
        match self.taken[pred.block] {
            Taken::None => cfg.is_irreducible() || cfg.position(pred.block) >= cfg.position(block),
            Taken::Only(edge) => edge == pred.edge,
            Taken::Any => true,
        }
    }

    /// Returns whether control can get to a block.
    #[inline]
    pub fn enter(&mut self, m: &Module, cfg: &Cfg, block: Block) -> bool {
        let preds = cfg.preds(block);
        let is_forward =
            |pred: &&Pred| cfg.is_irreducible() || cfg.position(pred.block) < cfg.position(block);
        if !preds.is_empty()
            && !preds.iter().filter(is_forward).any(|pred| self.is_live(cfg, pred, block))
        {
            return false;
        }
        if let [pred] = preds
            && m.op(m[pred.block].last()) == Op::BranchIf
        {
            self.learn(m, m.arg(m[pred.block].last(), 0), pred.edge == 0, block, MAX_FACT_DEPTH);
        }
        true
    }

    fn learn(&mut self, m: &Module, condition: Value, holds: bool, block: Block, depth: u32) {
        if m[condition].block().is_none() && m.op(condition).is(nirvana_ir::Props::CONSTANT) {
            return;
        }
        if self.facts.is_empty() {
            self.facts.reserve(m.block_bound() / 2);
        }
        self.facts.insert(condition, (block, holds));
        let implied = match m.op(condition) {
            Op::And if holds => true,
            Op::Or if !holds => false,
            Op::Not => !holds,
            _ => return,
        };
        for &part in m.args(condition).iter().filter(|_| depth > 0) {
            self.learn(m, part, implied, block, depth - 1);
        }
    }

    #[inline]
    fn known(&self, cfg: &Cfg, condition: Value, block: Block) -> Option<bool> {
        let (from, holds) = *self.facts.get(&condition)?;
        cfg.dominates(from, block).then_some(holds)
    }

    /// Replaces the operands that a dominating branch has decided.
    #[inline]
    pub fn substitute(&self, m: &mut Module, cfg: &Cfg, inst: Value, block: Block) -> bool {
        let mut changed = false;
        for at in 0..m.args(inst).len() {
            if let Some(holds) = self.known(cfg, m.arg(inst, at), block) {
                m.args_mut(inst)[at] = m.const_bool(holds);
                changed = true;
            }
        }
        changed
    }

    /// Drops each parameter that always has one value, or the same values as another.
    pub fn simplify_params(
        &mut self,
        m: &mut Module,
        cfg: &Cfg,
        block: Block,
        uses: &mut Uses,
    ) -> bool {
        if cfg.preds(block).is_empty() || cfg.is_irreducible() {
            return false;
        }
        let live: smallvec::SmallVec<[Pred; 4]> = cfg
            .preds(block)
            .iter()
            .copied()
            .filter(|pred| self.is_live(cfg, pred, block))
            .collect();
        let (mut changed, seen) = (false, &mut self.params_by_hash);
        seen.clear();
        seen.shrink_to(4 * m.params(block).len() + 64);
        for at in 0..m.params(block).len() {
            let param = m.params(block)[at];
            let incoming = |at: usize| live.iter().map(move |pred| (pred, at));
            let value_of = |m: &Module, (pred, at): (&Pred, usize)| m.resolve(pred.args(m)[at]);
            let (mut only, mut several, mut undefined, mut hash) =
                (Value::NONE, false, false, 0u64);
            for value in incoming(at).map(|edge| value_of(m, edge)) {
                hash =
                    (hash.rotate_left(23) ^ u64::from(value.0)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                if m.op(value) == Op::Undef {
                    undefined = true;
                } else if value != param {
                    several |= only.is_some() && only != value;
                    only = value;
                }
            }
            let is_available =
                |home: Block| home.is_none() || (home != block && cfg.dominates(home, block));
            let same = if only.is_none() {
                m.undef(m.ty(param))
            } else if !several && (!undefined || is_available(m[only].block())) {
                only
            } else if m.params(block).len() > 1 {
                let twin = *seen.entry(hash).or_insert(at);
                let is_equal =
                    incoming(at).zip(incoming(twin)).all(|(a, b)| value_of(m, a) == value_of(m, b));
                if twin == at || !is_equal {
                    continue;
                }
                let twin = m.params(block)[twin];
                m[twin].flags = m[twin].flags.merged(m[param].flags);
                twin
            } else {
                continue;
            };
            uses.transfer(m, param, same, m.value_bound());
            forward(m, param, same);
            changed = true;
        }
        if changed {
            m.retain_params(block, cfg.incoming(block), |m, param| m.op(param) == Op::Param);
        }
        changed
    }

    /// Notes which edges a finished block can take.
    #[inline]
    pub fn leave(&mut self, m: &mut Module, cfg: &Cfg, block: Block) -> bool {
        let end = m[block].last();
        self.taken[block] = Taken::Any;
        if !matches!(m.op(end), Op::BranchIf | Op::Switch) {
            return false;
        }
        let changed = self.substitute(m, cfg, end, block);
        let selector = m.arg(end, 0);
        let edge = match (m.op(end), m.as_const(selector)) {
            (Op::BranchIf, Some(holds)) => u32::from(holds == 0),
            (_, Some(value)) => {
                m.cases(block).iter().find(|case| case.value == value).map_or(0, |case| case.edge)
            }
            _ if m.edges(block).len() == 1 => 0,
            _ => {
                if m.op(selector) == Op::Not {
                    self.decided.push(block);
                }
                return changed;
            }
        };
        if can_decide(m, cfg, block, edge) {
            self.taken[block] = Taken::Only(edge);
            self.decided.push(block);
        }
        changed
    }

    /// Edits the graph, which had to wait until the walk was over.
    pub fn fold(&self, m: &mut Module) -> bool {
        for &block in &self.decided {
            let end = m[block].last();
            if let Taken::Only(edge) = self.taken[block] {
                let edge: Edge = m.edges(block)[edge as usize];
                branch_along(m, block, edge);
            } else if let [yes, no] = *m.edges(block) {
                m.args_mut(end)[0] = m.arg(m.arg(end, 0), 0);
                m.set_edges(block, &[no, yes]);
            }
        }
        !self.decided.is_empty()
    }
}

/// A continue construct must still end in its back edge. `clean-cfg` removes that where it can.
fn can_decide(m: &Module, cfg: &Cfg, block: Block, edge: u32) -> bool {
    if !cfg.has_cycles() || m.header.is_kernel() {
        return true;
    }
    let is_back_edge = |edge: &Edge| cfg.position(edge.target) <= cfg.position(block);
    let edges = m.edges(block);
    if edges.iter().any(is_back_edge) && !is_back_edge(&edges[edge as usize]) {
        return false;
    }
    let constructs = m.constructs();
    let is_header = matches!(m[block].merge(), Merge::Loop { .. });
    let innermost = if is_header { block } else { constructs.around(block).innermost_loop };
    !constructs.around(innermost).continuing
}
