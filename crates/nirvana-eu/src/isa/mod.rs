//! What an instruction is, apart from how it is encoded or written.

mod control;
mod footprint;
mod generation;
mod instruction;
mod opcode;
mod operand;
mod program;
mod types;

pub use control::{Condition, Flag, Options, Predicate, PredicateMode, Swsb, Token, TokenUse};
pub use footprint::Footprint;
pub use generation::{Generation, Generations};
pub use instruction::{Instruction, Slot, Target};
pub use opcode::{Format, Opcode};
pub use operand::{Destination, File, Place, Region, Register, Source, Swizzle};
pub use program::{Label, Program};
pub use types::Type;

/// The size of a register in bytes.
pub const REGISTER_BYTES: u32 = 32;
/// The number of general registers.
pub const GENERAL_REGISTERS: u32 = 128;

/// Declares a plain enum together with the names that its variants have in text.
macro_rules! named_enum {
    ($(#[$meta:meta])* $enum:ident { $($(#[$doc:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $enum { $($(#[$doc])* $variant,)* }

        impl $enum {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }
        }

        impl std::fmt::Display for $enum {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}
pub(crate) use named_enum;
