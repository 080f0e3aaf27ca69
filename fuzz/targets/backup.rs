//! A real backup after edits. The recovery key opens it, which takes no hashing.
#![no_main]

use std::io::Write;
use std::sync::LazyLock;

use umc_fuzz::{Edits, edited, fixture};
use umc_vault::{Backup, Error, RecoveryKey, Secret};

static FILE: LazyLock<Vec<u8>> = LazyLock::new(|| fixture("backup"));
static KEY: LazyLock<RecoveryKey> =
    LazyLock::new(|| RecoveryKey::parse(str::from_utf8(&fixture("recovery-key")).unwrap()).unwrap());

libfuzzer_sys::fuzz_target!(|edits: Edits| {
    let bytes = edited(&FILE, &edits);
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(&bytes).unwrap();
    match Backup::open(file.path(), Secret::Recovery(&KEY)) {
        Ok(_) => assert!(bytes == *FILE),
        Err(Error::NotABackup | Error::BackupDamaged | Error::NewerFormat { .. }) => assert!(bytes != *FILE),
        Err(error) => panic!("{error}"),
    }
});
