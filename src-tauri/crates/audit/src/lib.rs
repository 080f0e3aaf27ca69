//! The bundle writer and verifier.
