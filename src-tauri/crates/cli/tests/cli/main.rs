//! The real `umc` program, used as a user would, and then starved, killed and searched.
//! The tests need Linux: they use strace, script, faketime, prlimit, setpriv, taskset and unshare.
#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used)]

mod chat;
mod conversation;
mod crashes;
mod damage;
mod days;
mod disks;
mod documents;
mod drafts;
mod engine_state;
mod everyday_words;
mod find;
mod format_1;
mod format_2;
mod history;
mod import;
mod leaks;
mod limits;
mod mcp;
mod memory;
mod models;
mod passphrase;
#[path = "../../../vault/tests/vault/process.rs"]
mod process;
#[allow(dead_code)]
#[path = "../../../vault/tests/vault/reader.rs"]
mod reader;
mod reading;
mod record;
mod support;
mod talk;
mod windows;
