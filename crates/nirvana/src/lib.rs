//! A fast SPIR-V optimiser and shader compiler.
//!
//! ```
//! # let words = nirvana::example();
//! let optimised: Vec<u32> = nirvana::optimize(&words)?;
//! assert!(optimised.len() < words.len());
//! # Ok::<(), nirvana::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | optimise many modules, or choose how | [`Optimizer`] and [`Options`] |
//! | take `spirv-opt`'s flags | [`Options::from_flags`] |
//! | specialise at run time | [`Prepared`] |
//! | optimise the stages of a pipeline together | [`link::stages`] |
//! | list a module's interface and resources | [`load`] and [`reflect()`] |
//! | write a pass or a back end | [`ir`], [`passes`] and [`Step::Pass`] |
//!
//! The default feature `cli` builds the command; turn it off in a library. The feature `json`
//! adds `to_json`, and `naga` adds the module `naga`, for WGSL and GLSL.

mod adjust;
mod environment;
mod error;
pub mod flags;
mod input;
#[cfg(feature = "json")]
mod json;
#[cfg(feature = "naga")]
pub mod naga;
mod optimizer;
mod options;
mod prepared;

pub use environment::Environment;
pub use error::{Error, ErrorKind, Place};
pub use input::{Input, decode_text, load};
#[cfg(feature = "json")]
pub use json::to_json;
pub use nirvana_ir as ir;
pub use nirvana_passes as passes;
pub use nirvana_passes::edit::SpecValue;
pub use nirvana_passes::{Goal, Output, Pass, Target, link, reflect, reflect::reflect};
pub use nirvana_spirv as spirv;
pub use optimizer::{Code, Compiled, Optimizer, Preamble};
pub use options::{Options, PreambleOptions, Step, Validation};
pub use prepared::Prepared;

/// Validates a SPIR-V module and optimises it for speed, as `-O` does.
pub fn optimize(words: &[u32]) -> Result<Vec<u32>, Error> {
    Optimizer::new(Options::speed()).run(words)
}

/// The fragment shader that the examples in these pages use.
#[doc(hidden)]
pub fn example() -> Vec<u32> {
    spirv::words_from_bytes(include_bytes!("../shaders/lit.frag.spv")).unwrap_or_default()
}
