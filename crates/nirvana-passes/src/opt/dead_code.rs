//! The backward walk: finds which values, and which lanes of vectors, are needed.
//!
//! Instructions and parameters with no needed lane go. Inserts and shuffles that only fill lanes
//! which nothing needs are bypassed, and other unneeded operands become `undef`. A branch whose arms
//! come to the same place without doing anything gets a constant condition, for `simplify` to decide.

use super::uses::{Uses, used_by};
use nirvana_ir::analysis::Cfg;
use nirvana_ir::{Block, Flags, Handle, Inst, Module, Op, Props, Swizzle, Table, Value};

/// One bit for each lane. A value of any other type is needed if any bit is set.
type Lanes = u16;
const ALL: Lanes = Lanes::MAX;

#[derive(Clone, Copy, Default)]
struct Need {
    lanes: Lanes,
    /// The lanes that were not needed when the walk went by, and must be passed on by hand.
    missed: Lanes,
    uses: u32,
}

pub struct Outcome {
    pub changed: bool,
    /// Lanes or conditions were cut out, which can give `simplify` more to do.
    pub trimmed: bool,
    pub uses: Uses,
}

pub fn remove_dead_code(m: &mut Module) -> Outcome {
    let cfg = m.cfg();
    let mut walk = Walk {
        needs: vec![Need::default(); m.value_bound()],
        late: Vec::new(),
        partial: Vec::new(),
        cfg: &cfg,
    };
    let mut unneeded = Vec::with_capacity(m.value_bound() / 4);
    let (mut arrivals, mut idle_branches) = (Table::new(m.block_bound(), Block::NONE), Vec::new());
    // The position of the outermost loop header whose back edge the walk has passed.
    let mut open_loop = usize::MAX;
    for &block in cfg.blocks().iter().rev() {
        // What follows a loop has been walked, so most needs of its back edge are known by now.
        for edge in m.edges(block).iter().filter(|_| cfg.has_cycles()) {
            if cfg.position(edge.target) <= cfg.position(block) {
                open_loop = open_loop.min(cfg.position(edge.target));
                for (&param, &arg) in m.params(edge.target).iter().zip(&m[edge.args]) {
                    walk.need(arg, walk.needs[param.index()].lanes, false);
                }
            }
        }
        let (mut inst, mut arrival) = (m[block].last(), common_arrival(m, block, &arrivals));
        if arrival.is_some() {
            if m.args(inst).iter().any(|&selector| m.op(selector) != Op::Const) {
                idle_branches.push(inst);
            }
            inst = m[inst].prev();
        }
        while inst.is_some() {
            let data = &m[inst];
            let forced = if data.has_effects() { ALL } else { 0 };
            if walk.visit(m, (inst, data), forced, true) {
                arrival = Block::NONE;
            } else {
                unneeded.push(inst);
            }
            inst = data.prev();
        }
        // Inside a loop, a parameter may yet turn out to be needed.
        let (mut tells_edges_apart, is_in_loop) = (false, open_loop <= cfg.position(block));
        for &param in m.params(block) {
            tells_edges_apart |= walk.visit(m, (param, &m[param]), 0, true) | is_in_loop;
        }
        if !tells_edges_apart && !cfg.is_irreducible() {
            arrivals[block] = arrival.some().unwrap_or(block);
        }
        if open_loop == cfg.position(block) {
            open_loop = usize::MAX;
        }
        while let Some(value) = walk.late.pop() {
            walk.revisit(m, value);
        }
    }

    let Walk { needs, partial, .. } = walk;
    let mut counts: Table<Value, u32> = needs.iter().map(|need| need.uses).collect();
    let lanes_of = |value: Value| needs[value.index()].lanes;
    let mut trimmed = !idle_branches.is_empty();
    for branch in idle_branches {
        m.args_mut(branch)[0] = m.zero(m.ty(m.arg(branch, 0)));
    }
    for inst in partial {
        trimmed |= trim(m, inst, lanes_of(inst), &mut counts);
    }
    let mut changed = trimmed;
    for inst in unneeded.into_iter().filter(|&inst| lanes_of(inst) == 0) {
        m.remove(inst);
        changed = true;
    }
    for &block in cfg.blocks().iter().filter(|&&block| !cfg.preds(block).is_empty()) {
        if m.params(block).iter().any(|&param| lanes_of(param) == 0) {
            m.retain_params(block, cfg.incoming(block), |_, param| lanes_of(param) != 0);
            changed = true;
        }
    }
    Outcome { changed, trimmed, uses: Uses::from_counts(counts) }
}

/// The block that all of a block's edges lead to, if nothing that is needed lies on the way there.
/// `arrivals` gives that for the later blocks, or none if it matters by which edge they are entered.
#[inline]
fn common_arrival(m: &Module, block: Block, arrivals: &Table<Block, Block>) -> Block {
    let mut all = m.edges(block).iter().map(|edge| arrivals[edge.target]);
    let first = all.next().unwrap_or_default();
    if all.all(|other| other == first) { first } else { Block::NONE }
}

struct Walk<'a> {
    cfg: &'a Cfg,
    needs: Vec<Need>,
    /// Values whose need grew, by way of a back edge, after the walk had passed them.
    late: Vec<Value>,
    /// Vectors that were assembled with some operand unneeded, when they were first met.
    partial: Vec<Value>,
}

impl Walk<'_> {
    #[inline(always)]
    fn need(&mut self, value: Value, lanes: Lanes, is_new_use: bool) {
        let need = &mut self.needs[value.index()];
        need.uses += u32::from(is_new_use);
        need.lanes |= lanes;
        if lanes & need.missed != 0 {
            self.late.push(value);
        }
    }

    /// Passes a value's need on to its operands. Returns whether it has any.
    #[inline(always)]
    fn visit(
        &mut self,
        m: &Module,
        (value, inst): (Value, &Inst),
        forced: Lanes,
        is_first: bool,
    ) -> bool {
        let need = &mut self.needs[value.index()];
        need.lanes |= forced;
        let (lanes, missed) = (need.lanes, std::mem::replace(&mut need.missed, !need.lanes));
        if lanes == 0 {
            return false;
        }
        // Its operands' uses are counted when it is first found to be needed.
        let is_new = is_first || missed == ALL;
        let args = &m[inst.args()];
        match (inst.op, args) {
            (Op::Param, _) => self.visit_param(m, value, lanes, is_new),
            (Op::Extract, &[whole]) if m.ty(whole).is_vector() => {
                self.need(whole, 1 << inst.imm, is_new)
            }
            (Op::Shuffle | Op::Insert | Op::Construct, _) if inst.ty.is_vector() => {
                self.visit_assembly(m, value, lanes, is_new);
            }
            (op, _) => {
                // A lane that is no longer computed could make a division undefined.
                let is_lanewise =
                    op.props() & (Props::PER_COMPONENT | Props::PARTIAL) == Props::PER_COMPONENT;
                let lanes = if is_lanewise && inst.ty.is_vector() { lanes } else { ALL };
                if let [x, y] = *args {
                    self.need(x, lanes, is_new);
                    self.need(y, lanes, is_new);
                } else {
                    args.iter().for_each(|&arg| self.need(arg, lanes, is_new));
                }
            }
        }
        true
    }

    #[inline(never)]
    fn revisit(&mut self, m: &Module, value: Value) {
        let need = self.needs[value.index()];
        if need.lanes & need.missed != 0 {
            self.visit(m, (value, &m[value]), 0, false);
        }
    }

    #[inline(never)]
    fn visit_param(&mut self, m: &Module, param: Value, lanes: Lanes, is_new: bool) {
        for pred in self.cfg.preds(m[param].block()) {
            self.need(pred.args(m)[m[param].imm as usize], lanes, is_new);
        }
    }

    #[inline(never)]
    fn visit_assembly(&mut self, m: &Module, inst: Value, lanes: Lanes, is_new: bool) {
        let (args, mut idle) = (m.args(inst), 0);
        for (&arg, needed) in args.iter().zip(operand_lanes(m, inst, lanes)) {
            idle += usize::from(needed == 0 && m[arg].block().is_some());
            self.need(arg, needed, is_new);
        }
        // The one vector of a swizzle is used once, and is needed if either side of it is.
        let repeats = args.len() - used_by(m, inst).len();
        self.needs[args[0].index()].uses -= u32::from(is_new && repeats > 0);
        if idle > repeats && is_new {
            self.partial.push(inst);
        }
    }
}

/// For each operand of a shuffle, insert or construct, the lanes that give these of its result.
#[inline(always)]
fn operand_lanes(m: &Module, inst: Value, lanes: Lanes) -> impl Iterator<Item = Lanes> {
    let (op, imm, width) = (m.op(inst), m[inst].imm, m.ty(inst).lanes());
    let lanes = u64::from(lanes) & ((1 << width) - 1);
    // The operands' lanes, one after another.
    let mut rest = match op {
        Op::Shuffle => {
            // An undefined pick lands on a bit beyond the operands.
            let picked = |lane: u32| (lanes >> lane & 1) << (Swizzle(imm).get(lane) % 64);
            let four =
                |from: u32| picked(from) | picked(from + 1) | picked(from + 2) | picked(from + 3);
            four(0) | if width > 4 { four(4) } else { 0 }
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
fn trim(m: &mut Module, inst: Value, lanes: Lanes, counts: &mut Table<Value, u32>) -> bool {
    let needed: smallvec::SmallVec<[Lanes; 4]> = operand_lanes(m, inst, lanes).collect();
    let (uses, mut changed) = (used_by(m, inst).len(), false);
    for (at, _) in needed.iter().enumerate().filter(|&(_, &lanes)| lanes == 0) {
        let arg = m.arg(inst, at);
        if m[arg].block().is_some()
            && !m.args(inst).iter().zip(&needed).any(|(&other, &lanes)| other == arg && lanes != 0)
        {
            let undef = m.undef(m.ty(arg));
            counts[arg] -= u32::from(at < uses);
            counts[undef] += 1;
            m.args_mut(inst)[at] = undef;
            m[inst].flags -= Flags::DECORATED;
            changed = true;
        }
    }
    changed
}
