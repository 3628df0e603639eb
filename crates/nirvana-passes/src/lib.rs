//! The passes of nirvana, one to a file, and the pipelines that run them.
//!
//! - [`opt`] makes a module smaller or faster, with the algebra of [`rules`].
//! - [`lower`] rewrites what a [`target`] lacks.
//! - [`edit`] makes the changes that a user asks for by name.
//! - [`link`] works on several modules at once, and [`reflect`] describes one.

pub mod analysis;
pub mod edit;
pub mod link;
pub mod lower;
pub mod opt;
mod pass;
mod pipeline;
pub mod reflect;
pub mod rules;
pub mod target;

pub use pass::{Context, Error, Goal, Observer, Options, Output, Pass, Stats};
pub use pipeline::optimize;
pub use target::Target;
