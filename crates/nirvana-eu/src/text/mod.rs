//! Assembly text, in the syntax of Intel's `iga64`.

mod assemble;
mod cursor;
pub mod hex;
mod immediate;
mod listing;
mod parse;
mod parse_operand;
mod print;

pub use assemble::{Assembly, assemble, parse};
pub use cursor::SyntaxError;
pub use listing::{Listing, disassemble, print};
pub use print::print_instruction;

use crate::isa::{Generation, Options};

/// The options that are written in braces, in the order in which they are printed.
const OPTION_NAMES: [(&str, Options); 13] = [
    ("AccWrEn", Options::ACC_WRITE),
    ("Align1", Options::ALIGN1),
    ("Align16", Options::ALIGN16),
    ("Atomic", Options::ATOMIC),
    ("Breakpoint", Options::BREAKPOINT),
    ("Compacted", Options::COMPACTED),
    ("EOT", Options::END_OF_THREAD),
    ("NoDDChk", Options::NO_DD_CHECK),
    ("NoDDClr", Options::NO_DD_CLEAR),
    ("NoPreempt", Options::NO_PREEMPT),
    ("NoSrcDepSet", Options::NO_SRC_DEP_SET),
    ("Serialize", Options::SERIALIZE),
    ("Switch", Options::SWITCH),
];

const CHANNEL_NAMES: [u8; 4] = *b"xyzw";

/// Before Gen12 the extended descriptor is written with this bit for the end of the thread.
const END_OF_THREAD_BIT: u32 = 0x20;

/// The accumulator that is called `mme0`.
fn first_macro_accumulator(generation: Generation) -> u8 {
    if generation == Generation::Gen12 { 8 } else { 2 }
}
