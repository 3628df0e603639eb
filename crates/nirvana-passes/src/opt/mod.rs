//! Passes that make a module smaller or faster.

pub const PASSES: &[crate::Pass] = &[];
