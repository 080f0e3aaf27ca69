//! Tests of the vault crate.
