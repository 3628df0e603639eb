//! Trip counts, found by running a loop's exit test on constants.

use nirvana_ir::analysis::{Cfg, Pred};
use nirvana_ir::{Block, Flags, Module, Number, Op, Scalar, Value};
use smallvec::SmallVec;

/// How many operations the test and the counters' steps may take together.
const MAX_STEPS: u32 = 32;

/// The header's parameters that the test depends on, with their present values.
struct Counters<'a> {
    m: &'a Module,
    header: Block,
    entry: &'a [Value],
    values: SmallVec<[(usize, Scalar); 4]>,
    /// Counters can still be discovered, since all have their first values.
    is_first_trip: bool,
    steps: u32,
}

impl Counters<'_> {
    fn eval(&mut self, value: Value) -> Option<Scalar> {
        let (m, value) = (self.m, self.m.resolve(value));
        let inst = &m[value];
        self.steps = self
            .steps
            .checked_sub(1)
            .filter(|_| inst.ty.is_scalar() && !inst.flags.contains(Flags::DECORATED))?;
        match inst.op {
            Op::Const => m.as_splat(value),
            Op::Bitcast => self.eval(m.arg(value, 0)),
            Op::Select => {
                let holds = self.eval(m.arg(value, 0))?.is_true();
                self.eval(m.arg(value, if holds { 1 } else { 2 }))
            }
            Op::Param if inst.block() == self.header => {
                let position = inst.imm as usize;
                if self.is_first_trip && self.values.iter().all(|&(known, _)| known != position) {
                    self.values.push((position, m.as_splat(m.resolve(self.entry[position]))?));
                }
                self.values.iter().find(|&&(known, _)| known == position).map(|&(_, value)| value)
            }
            op => {
                let args: SmallVec<[Scalar; 4]> =
                    m.args(value).iter().map(|&arg| self.eval(arg)).collect::<Option<_>>()?;
                let outcome = op.eval(&args, inst.ty.bits())?;
                let is_sound = [outcome.undefined, outcome.poison]
                    .iter()
                    .flatten()
                    .all(|fails| !fails.is_true());
                // A device may round differently, so only whole numbers are trusted.
                let is_whole = |x: Scalar| x.to_f64().fract() == 0.0 && x.to_f64().abs() < 1024.0;
                let is_exact = !inst.ty.is_float()
                    || (matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::S2F | Op::U2F)
                        && is_whole(outcome.value)
                        && m.args(value)
                            .iter()
                            .zip(&args)
                            .all(|(&arg, &x)| !m.ty(arg).is_float() || is_whole(x)));
                (is_sound && is_exact && outcome.value.width() == inst.ty.bits())
                    .then_some(outcome.value)
            }
        }
    }
}

/// Whether a header's parameter, given its first value and no other's, gets that value again.
pub fn keeps_first_value(m: &Module, header: Block, entry: Pred, latch: Pred, at: usize) -> bool {
    let entry = entry.args(m);
    let Some(first) = m.as_splat(m.resolve(entry[at])) else { return false };
    let values = SmallVec::from_slice(&[(at, first)]);
    let mut counters =
        Counters { m, header, entry, values, is_first_trip: false, steps: MAX_STEPS };
    counters.eval(latch.args(m)[at]) == Some(first)
}

/// How often a loop takes its back edge before it takes `exit`, if that is at most `limit`. The
/// exit's block must run once in every trip. Each trip that is tried costs one of `budget`.
pub fn count_trips(
    m: &Module,
    cfg: &Cfg,
    header: Block,
    exit: Pred,
    limit: usize,
    budget: &mut usize,
) -> Option<usize> {
    let (&[entry, latch], test) = (cfg.preds(header), m[exit.block].last()) else { return None };
    if m.op(test) != Op::BranchIf {
        return None;
    }
    let mut counters = Counters {
        m,
        header,
        entry: entry.args(m),
        values: SmallVec::new(),
        is_first_trip: true,
        steps: 0,
    };
    for trips in 0..=limit {
        counters.steps = MAX_STEPS;
        *budget = budget.checked_sub(1)?;
        if counters.eval(m.arg(test, 0))?.is_true() == (exit.edge == 0) {
            return Some(trips);
        }
        let mut next = SmallVec::new();
        while let Some(&(position, _)) = counters.values.get(next.len()) {
            next.push((position, counters.eval(latch.args(m)[position])?));
        }
        (counters.values, counters.is_first_trip) = (next, false);
    }
    None
}
