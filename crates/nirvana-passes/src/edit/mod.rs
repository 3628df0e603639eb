//! Passes that change what a module needs or means, and run only when asked for.

pub const PASSES: &[crate::Pass] = &[];
