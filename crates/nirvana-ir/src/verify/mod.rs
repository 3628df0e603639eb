//! Checks that a module is well formed.

/// A broken rule, and where.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct VerifyError {
    /// The instruction at fault, or `Value::NONE`.
    pub value: crate::Value,
    pub message: String,
}
