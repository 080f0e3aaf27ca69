//! Tests of the documents crate.
