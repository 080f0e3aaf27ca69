//! The root key under a passphrase, with Argon2id.

use std::ops::RangeInclusive;

use argon2::{Algorithm, Argon2, Params, Version};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

use super::{Key, Sealed};
use crate::{Error, Result};

/// The shortest passphrase that is accepted.
pub const MIN_PASSPHRASE_CHARS: usize = 10;
/// The longest passphrase that is accepted.
pub const MAX_PASSPHRASE_CHARS: usize = 4096;

const MEMORY_KIB: u32 = 128 * 1024;
const PASSES: u32 = 3;
/// What a file may demand: enough to slow guessing, and too little to hang the computer.
const ALLOWED_MEMORY_KIB: RangeInclusive<u32> = 64 * 1024..=1024 * 1024;
const ALLOWED_PASSES: RangeInclusive<u32> = 2..=16;

/// Checks that a new passphrase is of an acceptable length.
pub fn check_passphrase(passphrase: &str) -> Result<()> {
    match passphrase.nfc().take(MAX_PASSPHRASE_CHARS + 1).count() {
        ..MIN_PASSPHRASE_CHARS => Err(Error::PassphraseTooShort),
        MIN_PASSPHRASE_CHARS..=MAX_PASSPHRASE_CHARS => Ok(()),
        _ => Err(Error::PassphraseTooLong),
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct PassphraseWrap {
    memory_kib: u32,
    passes: u32,
    #[serde(with = "hex")]
    salt: [u8; 16],
    root: Sealed,
}

impl PassphraseWrap {
    pub fn make(passphrase: &str, root: &Key) -> Result<Self> {
        check_passphrase(passphrase)?;
        let salt = umc_record::make_random()?;
        let mut wrap = Self { memory_kib: MEMORY_KIB, passes: PASSES, salt, root: Sealed::default() };
        wrap.root = wrap.derive(passphrase)?.wrap("root", root)?;
        Ok(wrap)
    }

    pub fn open(&self, passphrase: &str) -> Result<Key> {
        self.derive(passphrase)?.open("root", &self.root).ok_or(Error::WrongPassphrase)
    }

    fn derive(&self, passphrase: &str) -> Result<Key> {
        if !ALLOWED_MEMORY_KIB.contains(&self.memory_kib) || !ALLOWED_PASSES.contains(&self.passes) {
            return Err(Error::KeysDamaged);
        }
        // NFC at most triples a text, and a string that never grows leaves no copies.
        let mut normal = Zeroizing::new(String::with_capacity(passphrase.len() * 3));
        normal.extend(passphrase.nfc());
        Key::filled(|key| {
            let params = Params::new(self.memory_kib, self.passes, 1, None)?;
            let argon2 = Argon2::new(Algorithm::Argon2id, Version::V0x13, params);
            umc_record::without_trace(|| argon2.hash_password_into(normal.as_bytes(), &self.salt, key))
        })
        .map_err(|_| std::io::Error::from(std::io::ErrorKind::OutOfMemory).into())
    }
}
