//! The guard, the client-name check and the off-the-record phrases.
#![allow(clippy::unwrap_used)]

mod masking;
mod names;
mod notes;
mod phrase;
