//! Homes, stores and backups, on real files.
#![allow(clippy::unwrap_used)]

mod backup;
mod concurrency;
mod conversations;
mod damage;
mod erasure;
mod keys;
#[cfg(target_os = "linux")]
mod memory;
#[cfg(target_os = "linux")]
mod process;
mod reader;
mod store;
mod support;
#[cfg(windows)]
mod windows;
