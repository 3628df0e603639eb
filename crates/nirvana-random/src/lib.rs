//! Random programs that test nirvana's passes. `docs/testing.md` is the manual.
//!
//! [`generate`] makes a valid module that ends and has no undefined behaviour. A [`Recipe`] changes
//! it, its [`Behaviour`] must stay the same, and a [`Trial`] that fails can be shrunk to a file test.
//!
//! ```
//! use nirvana_random::{Behaviour, Features, generate};
//!
//! let before = generate(7, Features::COMPUTE | Features::LOOPS | Features::INT64);
//! let after = nirvana_spirv::read(&nirvana_spirv::write(&before)?)?;
//! assert_eq!(Behaviour::of(&before)?.check(&after, false), Ok(()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod behaviour;
mod generate;
mod recipe;
mod shrink;
mod trial;

pub use behaviour::{Behaviour, Scene};
pub use generate::{generate, generate_with};
pub use recipe::{Failure, FailureKind, Recipe};
pub use shrink::shrink;
pub use trial::{Judge, Trial};

bitflags::bitflags! {
    /// What a program may use. Each takes one of the stages and a random part of the rest.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Features: u32 {
        const COMPUTE = 1 << 0;
        const FRAGMENT = 1 << 1;
        const VERTEX = 1 << 2;
        const KERNEL = 1 << 3;

        const INT8 = 1 << 4;
        const INT16 = 1 << 5;
        const INT64 = 1 << 6;
        /// Floats with so few digits that no order of operations rounds them. Only the sign of
        /// zero can differ, and it reaches no result.
        const FLOATS = 1 << 7;
        /// With `FLOATS`: any value and any function. Only exact optimisation keeps the results.
        const ROUNDING = 1 << 8;
        const FLOAT16 = 1 << 9;
        const FLOAT64 = 1 << 10;
        const VECTORS = 1 << 11;
        /// Structs and arrays, and with `FLOATS` matrices.
        const AGGREGATES = 1 << 12;

        const LOOPS = 1 << 13;
        const SWITCHES = 1 << 14;
        const CALLS = 1 << 15;
        /// Breaks, continues and early returns.
        const EXITS = 1 << 16;
        /// In a kernel, jumps in any direction.
        const GOTOS = 1 << 17;

        const PRIVATE_GLOBALS = 1 << 18;
        /// Writable buffers, two of which may be the same memory.
        const STORAGE = 1 << 19;
        const ATOMICS = 1 << 20;
        /// Shared memory and barriers.
        const SHARED = 1 << 21;
        const SUBGROUPS = 1 << 22;
        const DISCARDS = 1 << 23;
        const DERIVATIVES = 1 << 24;
        const SPEC_CONSTANTS = 1 << 25;
        /// A texture, and with `STORAGE` two storage images.
        const IMAGES = 1 << 26;
        /// Pointers that are selected, and in a kernel also stored and cast.
        const POINTERS = 1 << 27;
    }
}
