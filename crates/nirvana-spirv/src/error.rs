//! Why a module cannot be read or written.

use nirvana_ir::{Value, spv};
use std::fmt;

/// An instruction of a binary module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// How many instructions come before it.
    pub index: usize,
    /// How many words come before it, the header's included.
    pub offset: usize,
    pub opcode: u32,
}

impl Place {
    /// The instruction that starts at a word. Those before it have sound lengths.
    pub(crate) fn at(words: &[u32], offset: usize) -> Self {
        let next = |&at: &usize| (at < offset).then(|| at + (words[at] >> 16) as usize);
        let index = std::iter::successors(Some(crate::HEADER_WORDS), next).count() - 1;
        Self { index, offset, opcode: words[offset] & 0xffff }
    }

    /// Such as `OpLoad`, or `opcode 9999` for one that the grammar lacks.
    pub fn opcode_name(&self) -> String {
        match spv::instructions().get(self.opcode) {
            Some(entry) => format!("Op{}", entry.name()),
            None => format!("opcode {}", self.opcode),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "instruction {} ({}, word {})", self.index, self.opcode_name(), self.offset)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadErrorKind {
    /// The input is not valid SPIR-V.
    Invalid,
    /// The input may be valid, but uses something newer than the grammar.
    Unsupported,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    pub kind: ReadErrorKind,
    /// Absent if the fault is the header's or the whole module's.
    pub place: Option<Place>,
    pub cause: String,
}

impl ReadError {
    pub fn is_unsupported(&self) -> bool {
        self.kind == ReadErrorKind::Unsupported
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Some(place) => write!(f, "{place}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for ReadError {}

/// Something in a module that SPIR-V cannot express.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct WriteError {
    /// The value at fault, or `Value::NONE`.
    pub value: Value,
    pub message: String,
}
