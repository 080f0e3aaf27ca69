//! A real key file after edits, with its checksum mended. The recovery key opens it, which takes no hashing.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use umc_fuzz::{Edits, edited, fixture};
use umc_record::Digest;
use umc_vault::{Error, Home, RecoveryKey};

static FILE: LazyLock<Vec<u8>> = LazyLock::new(|| fixture("home/keys"));
static KEY: LazyLock<RecoveryKey> =
    LazyLock::new(|| RecoveryKey::parse(str::from_utf8(&fixture("recovery-key")).unwrap()).unwrap());

libfuzzer_sys::fuzz_target!(|edits: Edits| {
    let checksum_line = Digest::of(&[]).to_string().len() + 1;
    let rest = edited(&FILE[checksum_line..], &edits);
    let file = [format!("{}\n", Digest::of(&rest)).as_bytes(), &rest].concat();
    if file == *FILE {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let copies = ["keys", "keys.copy"].map(|name| folder.path().join(name));
    copies.iter().for_each(|path| fs::write(path, &file).unwrap());
    let contents = |file: &[u8]| file.splitn(4, |&byte| byte == b'\n').last().map(<[u8]>::to_vec);
    match Home::recover(folder.path(), &KEY, "a new passphrase") {
        // Only the spelling of the format's number or of the tag can differ.
        Ok(_) => assert_eq!(contents(&file), contents(&FILE)),
        Err(Error::KeysDamaged | Error::WrongRecoveryKey | Error::NewerFormat { .. }) => {
            assert!(copies.iter().all(|path| fs::read(path).unwrap() == file));
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), copies.len());
        }
        Err(error) => panic!("{error}"),
    }
});
