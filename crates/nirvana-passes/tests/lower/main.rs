//! Each lowering against the instruction that it replaces, which the interpreter computes in
//! Rust's own arithmetic. `LOWER_CASES=1000000` sets how many random inputs each gets.

mod conversions;
mod floats;
mod harness;
mod integers;
mod memory;
mod preamble;
mod subgroups;
