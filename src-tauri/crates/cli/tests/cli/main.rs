//! Tests of the cli crate.
