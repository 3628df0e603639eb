//! Which branches move the whole thread, and which make some channels wait.
//!
//! `jmpi` costs one instruction, but must not pass a place where channels wait. `goto` works for
//! any graph, but needs a `join` where its channels come back.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Further rounds only make the code a little smaller, so after these every branch is a `goto`.
const ROUNDS: usize = 8;

/// A branch between blocks, by their positions.
#[derive(Clone, Copy, Debug)]
pub struct Jump {
    pub from: usize,
    pub to: usize,
    pub conditional: bool,
    pub by_channel: bool,
}

impl Jump {
    pub fn is_backward(&self) -> bool {
        self.to <= self.from
    }
}

/// Makes a `goto` of each jump that could pass waiting channels. `jumps` is sorted by `from`.
pub fn settle(jumps: &mut [Jump]) {
    let loops = enclosing_loops(jumps);
    for _ in 0..ROUNDS {
        if !sweep(jumps, &loops) {
            return;
        }
    }
    jumps.iter_mut().for_each(|jump| jump.by_channel = true);
}

/// For each jump in a loop, the nearest branch back that passes it, and the earliest block that
/// any such branch leads to.
fn enclosing_loops(jumps: &[Jump]) -> Vec<Option<(usize, usize)>> {
    let mut open: Vec<(Jump, usize)> = Vec::new();
    let mut loops = vec![None; jumps.len()];
    let mut index = jumps.len();
    for same_block in jumps.chunk_by(|a, b| a.from == b.from).rev() {
        while open.last().is_some_and(|(back, _)| back.to > same_block[0].from) {
            open.pop();
        }
        for back in same_block.iter().filter(|jump| jump.is_backward()) {
            open.push((*back, open.last().map_or(back.to, |&(_, earliest)| earliest.min(back.to))));
        }
        index -= same_block.len();
        loops[index..][..same_block.len()]
            .fill(open.last().map(|&(back, earliest)| (back.from, earliest)));
    }
    loops
}

/// Returns whether it changed anything.
fn sweep(jumps: &mut [Jump], loops: &[Option<(usize, usize)>]) -> bool {
    // From which block on channels may wait, and where: `2 * block` is a block's start, and one
    // more is the place after its branch back.
    let wait = |jump: &Jump, enclosing: Option<(usize, usize)>| {
        let at = if jump.is_backward() { 2 * jump.from + 1 } else { 2 * jump.to };
        let since = enclosing
            .filter(|&(latch, _)| 2 * latch < at)
            .map_or(jump.from, |(_, earliest)| earliest);
        (jump.by_channel && (jump.conditional || !jump.is_backward())).then_some((since, at))
    };
    let mut waits: Vec<_> =
        jumps.iter().zip(loops).filter_map(|(jump, &enclosing)| wait(jump, enclosing)).collect();
    waits.sort_unstable();
    let mut waits = waits.into_iter().peekable();
    let (mut pending, mut changed) = (BinaryHeap::new(), false);
    for jump in jumps {
        while let Some((_, at)) = waits.next_if(|&(since, _)| since <= jump.from) {
            pending.push(Reverse(at));
        }
        while pending.peek().is_some_and(|&Reverse(at)| at <= 2 * jump.from) {
            pending.pop();
        }
        if !jump.by_channel && pending.peek().is_some_and(|&Reverse(at)| at < 2 * jump.to) {
            (jump.by_channel, changed) = (true, true);
            pending.push(Reverse(2 * jump.to));
        }
    }
    changed
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by_channel(jumps: &[(usize, usize, bool)]) -> Vec<bool> {
        let jump = |&(from, to, by_channel)| Jump { from, to, conditional: true, by_channel };
        let mut jumps: Vec<_> = jumps.iter().map(jump).collect();
        settle(&mut jumps);
        jumps.iter().map(|jump| jump.by_channel).collect()
    }

    #[test]
    fn a_uniform_jump_may_pass_a_whole_divergent_if_but_not_leave_one() {
        assert_eq!(by_channel(&[(0, 4, false), (1, 3, true)]), [false, true]);
        assert_eq!(by_channel(&[(0, 3, true), (1, 4, false)]), [true, true]);
    }

    #[test]
    fn channels_that_left_a_loop_wait_through_its_later_rounds() {
        assert_eq!(by_channel(&[(1, 5, false), (2, 4, true), (3, 1, false)]), [true, true, false]);
    }
}
