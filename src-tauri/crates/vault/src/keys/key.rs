//! A 256-bit key, and sealing under it with XChaCha20-Poly1305.

use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use serde::{Deserialize, Serialize};
use umc_record::{SigningKey, make_random, without_trace};
use zeroize::Zeroizing;

use crate::{Error, Result};

const NONCE_BYTES: usize = 24;

/// On the heap, so that a move leaves no copy, and wiped when dropped.
pub(crate) struct Key(Box<Zeroizing<[u8; 32]>>);

/// A nonce, then the ciphertext and its tag.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Sealed(#[serde(with = "hex")] pub Vec<u8>);

impl Key {
    /// A key whose bytes are written straight into their lasting place.
    pub fn filled<E>(fill: impl FnOnce(&mut [u8]) -> Result<(), E>) -> Result<Self, E> {
        let mut key = Self(Box::default());
        fill(key.0.as_mut_slice())?;
        Ok(key)
    }

    pub fn make() -> Result<Self> {
        Self::filled(getrandom::fill).map_err(|_| umc_record::Error::NoRandomness.into())
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        Self::filled(|key| (key.len() == bytes.len()).then(|| key.copy_from_slice(bytes)).ok_or(())).ok()
    }

    pub fn bytes(&self) -> &[u8; 32] {
        &self.0
    }

    pub fn hex(&self) -> Result<Zeroizing<Vec<u8>>> {
        let mut text = Zeroizing::new(vec![0; 64]);
        hex::encode_to_slice(self.bytes(), &mut text)
            .map_err(|_| Error::Internal("a key has no text form"))?;
        Ok(text)
    }

    pub fn derive_signing_key(&self) -> SigningKey {
        SigningKey::derive_from(self.bytes())
    }

    fn cipher(&self) -> XChaCha20Poly1305 {
        XChaCha20Poly1305::new(self.bytes().into())
    }

    /// `label` is authenticated, so that what was sealed for one purpose can't serve another.
    pub fn seal(&self, label: &[u8], plain: &[u8]) -> Result<Sealed> {
        let nonce = make_random::<NONCE_BYTES>()?;
        let sealed =
            without_trace(|| self.cipher().encrypt(&nonce.into(), Payload { msg: plain, aad: label }))
                .map_err(|_| Error::Internal("there is too much to seal"))?;
        Ok(Sealed([&nonce[..], &sealed].concat()))
    }

    pub fn unseal(&self, label: &[u8], sealed: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
        let (nonce, msg) = sealed.split_first_chunk::<NONCE_BYTES>()?;
        without_trace(|| self.cipher().decrypt(nonce.into(), Payload { msg, aad: label }))
            .ok()
            .map(Zeroizing::new)
    }

    pub fn wrap(&self, label: &str, key: &Key) -> Result<Sealed> {
        self.seal(label.as_bytes(), key.bytes())
    }

    pub fn open(&self, label: &str, wrapped: &Sealed) -> Option<Key> {
        Self::from_bytes(&self.unseal(label.as_bytes(), &wrapped.0)?)
    }
}
