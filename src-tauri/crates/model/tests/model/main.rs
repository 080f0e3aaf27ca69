//! Tests of the model crate.
