//! For each virtual register, the stretch of the layout over which it holds something.
//!
//! Channels that branch apart run one after another, so a value that is dead on one path may be
//! alive in other channels. Only the layout and its loops say what may share a register.

use crate::machine::{Function, Item, Virtual};
use nirvana_eu::Target;
use rustc_hash::FxHashMap;

/// Positions count items, and both ends are included.
#[derive(Clone, Copy, Debug, Default)]
pub struct Interval {
    pub start: u32,
    pub end: u32,
    /// How often it is mentioned, with more for each loop around a mention. 0 if it never is.
    pub weight: f32,
    /// Whether it holds something before its first mention.
    pub inherits: bool,
}

#[derive(Clone, Copy)]
struct Loop {
    start: u32,
    end: u32,
    parent: Option<u32>,
    depth: u32,
}

pub struct Intervals {
    pub all: Vec<Interval>,
    loops: Vec<Loop>,
    innermost: Vec<Option<u32>>,
}

/// The spans of backward branches, outer ones first. One that crosses another is made to hold it,
/// and its true start goes to `hidden_starts`.
fn nested_spans(function: &Function, hidden_starts: &mut Vec<u32>) -> Vec<(u32, u32)> {
    let (mut labels, mut outermost, mut spans) =
        (FxHashMap::default(), Vec::<(u32, u32)>::new(), Vec::new());
    for (position, item) in (0..).zip(&function.items) {
        match item {
            Item::Label(label) => drop(labels.insert(Target::Label(*label), position)),
            Item::Op(op) => {
                let earlier =
                    op.inst.branch_targets().iter().filter_map(|target| labels.get(target));
                let Some(mut start) = earlier.min().copied() else { continue };
                while let Some((inner, _)) = outermost.pop_if(|&mut (_, end)| end >= start) {
                    hidden_starts.extend((inner < start).then_some(start));
                    start = start.min(inner);
                }
                outermost.push((start, position));
                spans.push((start, position));
            }
        }
    }
    hidden_starts.sort_unstable();
    spans.sort_unstable_by_key(|&(start, end)| (start, !end));
    spans
}

impl Intervals {
    pub fn of(function: &Function) -> Self {
        let mut this = Self {
            all: vec![Interval::default(); function.storage.len()],
            loops: Vec::new(),
            innermost: Vec::new(),
        };
        let mut hidden_starts = Vec::new();
        let (mut spans, mut open) =
            (nested_spans(function, &mut hidden_starts).into_iter().peekable(), None);
        for (position, item) in (0..).zip(&function.items) {
            open =
                this.around(open).find(|&(_, found)| found.end >= position).map(|(index, _)| index);
            let depth = |loops: &[Loop], open: Option<u32>| {
                open.map_or(0, |index| loops[index as usize].depth)
            };
            while let Some((start, end)) = spans.next_if(|&(start, _)| start == position) {
                this.loops.push(Loop {
                    start,
                    end,
                    parent: open,
                    depth: depth(&this.loops, open) + 1,
                });
                open = Some(this.loops.len() as u32 - 1);
            }
            this.innermost.push(open);
            let Item::Op(op) = item else { continue };
            for register in op.virtuals() {
                let interval = &mut this.all[register.0 as usize];
                if interval.weight == 0.0 {
                    (interval.start, interval.inherits) =
                        (position, op.src.contains(&Some(register)));
                }
                interval.end = position;
                interval.weight += (1 << (2 * depth(&this.loops, open).min(6))) as f32;
            }
        }
        for (index, storage) in function.storage.iter().enumerate() {
            let mut interval = this.all[index];
            if interval.weight != 0.0 {
                if storage.fixed.is_some() {
                    (interval.start, interval.inherits) = (0, true);
                }
                let wide = this.widened(interval);
                let next = hidden_starts.partition_point(|&start| start <= wide.start);
                let enters = hidden_starts.get(next).is_some_and(|&start| start <= wide.end);
                this.all[index] =
                    if enters { this.widened(Interval { inherits: true, ..wide }) } else { wide };
            }
        }
        this
    }

    /// A loop and those around it.
    fn around(&self, first: Option<u32>) -> impl Iterator<Item = (u32, Loop)> {
        let indices = std::iter::successors(first, |&index| self.loops[index as usize].parent);
        indices.map(|index| (index, self.loops[index as usize]))
    }

    /// Covers each loop that it enters or leaves. If it is read before it is written, an earlier
    /// round of any loop around it may have written it.
    fn widened(&self, mut interval: Interval) -> Interval {
        let Interval { start, end, inherits, .. } = interval;
        for position in [start, end] {
            let loops = self.around(self.innermost[position as usize]).map(|(_, found)| found);
            if let Some(outer) =
                loops.take_while(|found| inherits || found.start > start || found.end < end).last()
            {
                (interval.start, interval.end) =
                    (interval.start.min(outer.start), interval.end.max(outer.end));
            }
        }
        interval.inherits |= interval.start < start;
        interval
    }

    pub fn get(&self, register: Virtual) -> Interval {
        self.all[register.0 as usize]
    }

    /// Whether execution can come back to this position while the register is alive.
    pub fn repeats_within(&self, position: u32, register: Virtual) -> bool {
        let interval = self.get(register);
        let innermost = self.around(self.innermost[position as usize]).next();
        interval.inherits || innermost.is_some_and(|(_, found)| found.start > interval.start)
    }
}
