//! Operations spelt in simpler ones, at any width and any number of lanes.
//!
//! An expansion may use operations that have expansions of their own, but never in a circle.

mod bitfield;
mod float;
mod functions;
mod geometry;
mod integer;
mod matrix;
mod pack;

use super::emit::Term;
use nirvana_ir::Op;

type Expansion = fn(Term) -> Option<Term>;

const GROUPS: [(&[Op], Expansion); 7] = [
    (integer::OPERATIONS, integer::expand),
    (bitfield::OPERATIONS, bitfield::expand),
    (float::OPERATIONS, float::expand),
    (functions::OPERATIONS, functions::expand),
    (geometry::OPERATIONS, geometry::expand),
    (matrix::OPERATIONS, matrix::expand),
    (pack::OPERATIONS, pack::expand),
];

/// The operations that a target can ask to have lowered.
pub fn lowerable_operations() -> impl Iterator<Item = Op> {
    GROUPS.iter().flat_map(|(ops, _)| ops.iter().copied())
}

/// An instruction's value from simpler operations, if it is a lowerable one.
pub fn expand(inst: Term) -> Option<Term> {
    GROUPS.iter().find_map(|(_, expand)| expand(inst))
}
