//! Work on several modules at once.
