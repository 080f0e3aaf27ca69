//! Tests of the audit crate.
