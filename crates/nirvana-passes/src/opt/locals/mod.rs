//! Passes over memory that only one function can reach: its own variables, and for an entry point,
//! the private ones that no called function uses.

mod frontiers;
mod privates;
mod split;
mod ssa;
mod survey;
mod tables;

pub use privates::localize_privates;
pub use split::split_aggregates;
pub use ssa::{Promotion, build_ssa};
pub use tables::constant_tables;
