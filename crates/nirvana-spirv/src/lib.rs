//! Reads SPIR-V into nirvana's IR, and writes it back. `docs/spirv.md` says what maps to what.

// The grammar's constants keep the specification's spelling, also in patterns.
#![allow(non_upper_case_globals)]

mod error;
mod read;
mod write;

pub use error::{Place, ReadError, ReadErrorKind, WriteError};
pub use read::{locate, read, read_reusing, words_from_bytes};
pub use write::write;

/// The first word of every module.
pub const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;
const GLSL_SET: &str = "GLSL.std.450";
const OPENCL_SET: &str = "OpenCL.std";

/// The bytes of a module, lowest first.
pub fn bytes_from_words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Whether an instruction has a result type, and whether it has a result.
fn result_shape(entry: &nirvana_ir::spv::Entry) -> (bool, bool) {
    use nirvana_ir::spv::Kind;
    let has = |kind| entry.operands().iter().take(2).any(|operand| operand.0 == kind);
    (has(Kind::IdResultType), has(Kind::IdResult))
}
