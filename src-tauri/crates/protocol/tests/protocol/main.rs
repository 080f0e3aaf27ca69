//! Tests of the protocol crate.
