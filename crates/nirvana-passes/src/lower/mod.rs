//! Passes that rewrite what a target lacks.

pub const PASSES: &[crate::Pass] = &[];
