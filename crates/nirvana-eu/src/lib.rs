//! Intel EU instructions.
