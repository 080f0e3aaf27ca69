//! Homes, stores and backups, on real files.
#![allow(clippy::unwrap_used)]

mod backup;
mod concurrency;
mod damage;
mod erasure;
mod keys;
mod reader;
mod store;
mod support;
