//! A fast SPIR-V optimiser and shader compiler.
