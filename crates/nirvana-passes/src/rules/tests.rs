//! Tests of the rules through the matcher.
