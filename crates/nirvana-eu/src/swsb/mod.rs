//! Gen12's software scoreboard: the hardware does not track dependencies through the general
//! registers, so each instruction says what it waits for.
//!
//! [`Scoreboard`] is the exact model of what is still in flight. [`missing`] runs it over every path
//! of a program to find what is not waited for. [`annotate`] adds waits, by a coarser model.

mod access;
mod annotate;
mod in_flight;
mod scoreboard;

pub use access::{Access, Doubt, Unit, accesses};
pub use annotate::annotate;
pub use scoreboard::{Hazard, HazardKind, IN_ORDER_WINDOW, Scoreboard, Wait, waits};

use crate::flow;
use crate::isa::Program;
use smallvec::SmallVec;
use std::collections::BTreeSet;

/// Each instruction, by index, that may run before something that it depends on has finished.
pub fn missing(program: &Program) -> Vec<(usize, Hazard)> {
    let accesses = accesses(program, Doubt::Least);
    let step = |scoreboard: &mut Scoreboard, index: usize| {
        scoreboard.execute(&program.instructions[index], &accesses[index], index)
    };
    let hazards = along_all_paths(program, Doubt::Least, step).into_iter().enumerate();
    hazards.filter_map(|(index, hazard)| Some((index, hazard?))).collect()
}

/// What is in flight at one place.
trait State: Clone + Default {
    fn end_block(&mut self) {}

    fn jump_forward(&mut self) {}

    /// Adds what is in flight on another path, and says whether any of it was new.
    fn merge(&mut self, other: &Self) -> bool;
}

/// What `step` says of each instruction, given everything that may be in flight before it.
fn along_all_paths<S: State, T: Clone + Default>(
    program: &Program,
    doubt: Doubt,
    mut step: impl FnMut(&mut S, usize) -> T,
) -> Vec<T> {
    let starts = flow::block_starts(program);
    let blocks = starts.len() - 1;
    let successors = |block: usize| {
        let (last, mut found) = (starts[block + 1] - 1, SmallVec::<[usize; 4]>::new());
        let others = flow::successors(program, last).filter(|_| doubt == Doubt::Most);
        for index in flow::channel_successors(program, last).chain(others) {
            let successor = starts.partition_point(|&start| start < index);
            found.extend(Some(successor).filter(|new| *new < blocks && !found.contains(new)));
        }
        found
    };
    let successors: Vec<_> = (0..blocks).map(successors).collect();
    // For each block, the first that it or a later one leads to.
    let mut earliest = vec![blocks; blocks + 1];
    for block in (0..blocks).rev() {
        earliest[block] = successors[block].iter().fold(earliest[block + 1], |a, &b| a.min(b));
    }

    let mut results = vec![T::default(); program.instructions.len()];
    // What may be in flight on entry only ever grows, and is bounded, so this ends.
    let mut entries: Vec<Option<Box<S>>> = vec![None; blocks];
    let (mut start, mut stale) = (0, BTreeSet::new());
    // Each stretch that no later branch leads back into is settled, and then forgotten.
    for end in (1..=blocks).filter(|&end| earliest[end] >= end) {
        stale.extend(start..end);
        let mut next = start;
        while let Some(&block) = stale.range(next..).next().or(stale.first()) {
            stale.remove(&block);
            next = block + 1;
            let mut state = entries[block].as_deref().cloned().unwrap_or_default();
            for (index, result) in (starts[block]..).zip(&mut results[starts[block]..starts[next]])
            {
                *result = step(&mut state, index);
            }
            state.end_block();
            // The jump comes after the fall-through, so marking it does not affect that.
            for &successor in &successors[block] {
                if successor > next {
                    state.jump_forward();
                }
                if entries[successor].get_or_insert_default().merge(&state) && successor < end {
                    stale.insert(successor);
                }
            }
        }
        entries[start..end].fill(None);
        start = end;
    }
    results
}
