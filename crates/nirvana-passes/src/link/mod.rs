//! Work on several modules at once: the stages of a pipeline, and a program with its libraries.

mod library;
mod stages;

pub use library::import;
pub use stages::stages;

/// Why modules cannot be linked.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// The index of the module at fault.
    pub module: usize,
    pub message: String,
}

impl Error {
    fn new(module: usize, message: impl Into<String>) -> Self {
        Self { module, message: message.into() }
    }
}
