//! Analyses that passes share.

pub mod alias;
mod divergence;

pub use divergence::{Divergence, Scope};
