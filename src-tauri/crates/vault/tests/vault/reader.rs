//! A second reader of the format, written from `docs/vault-format.md` and using nothing of the crate's own.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use rusqlite::Connection;
use serde_json::Value;
use umc_record::Digest;
use umc_vault::RecoveryKey;

pub struct Database {
    pub path: PathBuf,
    pub key: Vec<u8>,
}

pub fn key_file(dir: &Path) -> Value {
    serde_json::from_str(fs::read_to_string(dir.join("keys")).unwrap().lines().nth(3).unwrap()).unwrap()
}

/// Edits both copies, and mends their checksums.
pub fn edit_key_files(dir: &Path, edit: impl Fn(&str) -> String) {
    for name in ["keys", "keys.copy"] {
        let rest = edit(&fs::read_to_string(dir.join(name)).unwrap()[65..]);
        fs::write(dir.join(name), format!("{}\n{rest}", Digest::of(rest.as_bytes()))).unwrap();
    }
}

fn bytes(value: &Value) -> Vec<u8> {
    hex::decode(value.as_str().unwrap()).unwrap()
}

fn unwrap(key: &[u8], label: &str, sealed: &Value) -> Vec<u8> {
    let sealed = bytes(sealed);
    let (nonce, msg) = sealed.split_first_chunk::<24>().unwrap();
    let cipher = XChaCha20Poly1305::new_from_slice(key).unwrap();
    cipher.decrypt(nonce.into(), Payload { msg, aad: label.as_bytes() }).unwrap()
}

pub fn root_by_recovery_key(keys: &Value, recovery: &RecoveryKey) -> Vec<u8> {
    let identity: age::pq::Identity = recovery.reveal().parse().unwrap();
    age::decrypt(&identity, &bytes(&keys["recovery"]["root"])).unwrap()
}

pub fn passphrase_key(keys: &Value, passphrase: &str) -> Vec<u8> {
    let (wrap, mut key) = (&keys["passphrase"], [0; 32]);
    let number = |name: &str| wrap[name].as_u64().unwrap() as u32;
    let params = argon2::Params::new(number("memory_kib"), number("passes"), 1, None).unwrap();
    argon2::Argon2::from(params)
        .hash_password_into(passphrase.as_bytes(), &bytes(&wrap["salt"]), &mut key)
        .unwrap();
    key.into()
}

pub fn root_by_passphrase(keys: &Value, passphrase: &str) -> Vec<u8> {
    unwrap(&passphrase_key(keys, passphrase), "root", &keys["passphrase"]["root"])
}

pub fn key(keys: &Value, recovery: &RecoveryKey, label: &str) -> Vec<u8> {
    unwrap(&root_by_recovery_key(keys, recovery), label, &keys["wrapped"][label])
}

pub fn vault(dir: &Path, recovery: &RecoveryKey, vault: &str) -> Database {
    let keys = key_file(dir);
    let slot = keys["slots"].as_array().unwrap().iter().find(|slot| slot["vault"] == vault).unwrap();
    let path = dir.join("vaults").join(format!("{}.db", slot["file"].as_str().unwrap()));
    Database { path, key: key(&keys, recovery, &format!("database/{vault}")) }
}

pub fn catalogue(dir: &Path, recovery: &RecoveryKey) -> Database {
    Database { path: dir.join("catalogue.db"), key: key(&key_file(dir), recovery, "catalogue") }
}

impl Database {
    pub fn connect(&self) -> Connection {
        let db = Connection::open(&self.path).unwrap();
        db.execute_batch(&format!("PRAGMA key = \"x'{}'\"", hex::encode(&self.key))).unwrap();
        db
    }

    /// Every page of the file and of its journal, in use or not. Each page is AES-CBC, so one pass over
    /// them all gets right everything but a page's first block, which holds no row.
    pub fn decrypted(&self) -> Vec<u8> {
        let mut pages = tempfile::tempfile().unwrap();
        pages.write_all(&fs::read(&self.path).unwrap()).unwrap();
        let journal = fs::read(self.path.with_extension("db-wal")).unwrap_or_default();
        for frame in journal.get(32..).unwrap_or_default().chunks_exact(24 + 4096) {
            pages.write_all(&frame[24..]).unwrap();
        }
        pages.rewind().unwrap();
        let output = Command::new("openssl")
            .args([
                "enc",
                "-d",
                "-aes-256-cbc",
                "-nopad",
                "-iv",
                &"0".repeat(32),
                "-K",
                &hex::encode(&self.key),
            ])
            .stdin(pages)
            .output()
            .expect("this test needs openssl on PATH");
        assert!(output.status.success());
        output.stdout
    }
}
