//! Compiles compute shaders and kernels for Intel GPUs.

pub mod allocate;
pub mod kernel;
pub mod launch;
pub mod machine;
pub mod schedule;
pub mod zebin;
