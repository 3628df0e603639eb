//! What can go wrong, and where.

use nirvana_ir::{Module, Value};
use nirvana_spirv::ReadError;
use std::fmt;

/// Why a module was refused, or options were.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    pub kind: ErrorKind,
    pub place: Place,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A flag is unknown or not supported, or its value is wrong.
    Flag,
    /// The input is not a valid module.
    Invalid,
    /// The input uses something newer than nirvana's SPIR-V grammar.
    TooNew,
    /// The module's SPIR-V version is beyond the target environment's.
    Version,
    /// The module cannot be changed or written as asked.
    Refused,
    /// A fault in nirvana, or invalid input that was not validated.
    Internal,
}

/// The part of the input that an error is about.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    #[default]
    Whole,
    Instruction(nirvana_spirv::Place),
    /// A position in text, counted from 1.
    Text {
        line: usize,
        column: usize,
    },
    /// An instruction of the IR, as text.
    Ir(String),
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, place: Place::Whole, message: message.into() }
    }

    pub(crate) fn at(self, place: Place) -> Self {
        Self { place, ..self }
    }

    /// Runs `work`, and turns a panic into an error.
    pub fn catching<T>(work: impl FnOnce() -> Result<T, Self>) -> Result<T, Self> {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let cause = panic.downcast_ref::<String>().map(String::as_str);
            let cause = cause.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown");
            let message = format!(
                "internal error ({cause}); if spirv-val accepts the module, this is a bug in nirvana"
            );
            Err(Self::new(ErrorKind::Internal, message))
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.place {
            Place::Whole => {}
            Place::Instruction(place) => write!(f, "{place}: ")?,
            Place::Text { line, column } => write!(f, "line {line}, column {column}: ")?,
            Place::Ir(text) => write!(f, "`{text}`: ")?,
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        let kind = if error.is_unsupported() { ErrorKind::TooNew } else { ErrorKind::Invalid };
        Self {
            kind,
            place: error.place.map_or(Place::Whole, Place::Instruction),
            message: error.cause,
        }
    }
}

impl Place {
    pub(crate) fn of(module: &Module, value: Value) -> Self {
        value
            .some()
            .map_or(Self::Whole, |value| Self::Ir(nirvana_ir::text::describe(module, value)))
    }
}
