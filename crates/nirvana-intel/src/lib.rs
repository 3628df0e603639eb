//! Compiles compute shaders and kernels for Intel GPUs.

pub mod allocate;
mod coalesce;
mod compile;
mod dead_code;
mod fusion;
pub mod kernel;
pub mod launch;
mod legalize;
pub mod machine;
mod prepare;
pub mod schedule;
mod select;
pub mod zebin;

pub use compile::{Options, compile};
pub use kernel::Kernel;
