//! The use cases, against real vaults and a scripted model.
#![allow(clippy::unwrap_used)]

mod bindings;
