//! Describes a module.
