//! The text form of the IR, which `docs/ir.md` defines.
//!
//! ```
//! use nirvana_ir::text::{parse, print};
//!
//! let module = parse("nirvana 1
//!     fn @double(%x: u32) -> u32 {
//!         %twice = imul %x, 2
//!         return %twice
//!     }")?;
//! assert!(print(&module).contains("%twice = imul %x, 2"));
//! # Ok::<(), nirvana_ir::text::ParseError>(())
//! ```

mod infer;
mod lex;
mod literal;
mod parse;
mod print;

pub use parse::{parse, parse_constant};
pub use print::{describe, describe_constant, describe_type, print};

/// The number on the first line of IR text. Text of every earlier version stays readable.
pub const VERSION: u32 = 1;

/// Why text is not IR. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub struct ParseError {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl ParseError {
    fn at(source: &str, offset: usize, message: impl Into<String>) -> Self {
        let before = source[..offset].replace("\r\n", "\n").replace('\r', "\n");
        let line = before.rsplit('\n').next().unwrap_or_default();
        Self {
            line: before.matches('\n').count() + 1,
            column: line.trim_start_matches('\u{feff}').chars().count() + 1,
            message: message.into(),
        }
    }
}
