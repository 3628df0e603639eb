//! Analyses that passes share.

pub mod alias;
mod divergence;
mod regions;

pub use divergence::{Divergence, Scope};
