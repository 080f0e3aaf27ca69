//! Checkpoints, and the SSH signatures that a vault makes.

use hex::FromHex;
use serde::{Deserialize, Serialize};
use ssh_key::{HashAlg, LineEnding, PrivateKey, PublicKey, SshSig, private::Ed25519Keypair};
use zeroize::Zeroizing;

use crate::{Digest, EntryNo, Error, without_trace};

/// A log's size and root at one moment. It holds no content.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// `umc-vault/` and the vault's opaque id.
    pub origin: String,
    pub size: EntryNo,
    pub root: Digest,
}

impl Checkpoint {
    /// The three lines that are signed.
    pub fn to_text(&self) -> String {
        format!("{}\n{}\n{}\n", self.origin, self.size, self.root)
    }

    /// Reads exactly what [`Self::to_text`] writes.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let mut lines = text.lines();
        let mut read = || {
            let (origin, size) = (lines.next()?.to_owned(), lines.next()?.parse().ok()?);
            Some(Self { origin, size, root: Digest(FromHex::from_hex(lines.next()?).ok()?) })
        };
        read().filter(|checkpoint| checkpoint.to_text() == text).ok_or(Error::Malformed("checkpoint"))
    }
}

/// What a signature is for, so that one can't stand in for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    Checkpoint,
    Bundle,
    Certificate,
    Index,
}

impl Namespace {
    /// As `ssh-keygen -n` takes it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Checkpoint => "umc-checkpoint-v1",
            Self::Bundle => "umc-bundle-v1",
            Self::Certificate => "umc-certificate-v1",
            Self::Index => "umc-index-v1",
        }
    }
}

/// A vault's own Ed25519 key. Its seed is on the heap, so that a move leaves no copy, and is wiped when dropped.
pub struct SigningKey(Box<Zeroizing<[u8; 32]>>);

impl SigningKey {
    /// The key that a stored random seed stands for.
    pub fn derive_from(seed: &[u8; 32]) -> Self {
        let mut key = Self(Box::default());
        key.0.copy_from_slice(seed);
        key
    }

    /// The public half.
    pub fn signer(&self) -> Signer {
        Signer(without_trace(|| Ed25519Keypair::from_seed(&self.0).public).into())
    }

    /// An armoured signature, as `ssh-keygen -Y sign` writes it.
    pub fn sign(&self, namespace: Namespace, message: &[u8]) -> Result<String, Error> {
        let signature = without_trace(|| {
            let key = PrivateKey::from(Ed25519Keypair::from_seed(&self.0));
            key.sign(namespace.as_str(), HashAlg::Sha512, message).ok()?.to_pem(LineEnding::LF).ok()
        });
        signature.ok_or(Error::Malformed("signing key"))
    }
}

/// The public half of a [`SigningKey`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signer(PublicKey);

impl Signer {
    /// Reads `ssh-ed25519 AAAA…`.
    pub fn parse(openssh: &str) -> Result<Self, Error> {
        PublicKey::from_openssh(openssh).map(Self).map_err(|_| Error::Malformed("public key"))
    }

    /// Writes `ssh-ed25519 AAAA…`.
    pub fn to_openssh(&self) -> Result<String, Error> {
        self.0.to_openssh().map_err(|_| Error::Malformed("public key"))
    }

    /// `SHA256:…`, as `ssh-keygen -l` prints it.
    pub fn fingerprint(&self) -> String {
        self.0.fingerprint(HashAlg::Sha256).to_string()
    }

    /// Checks an armoured signature.
    pub fn verify(&self, namespace: Namespace, message: &[u8], signature: &str) -> Result<(), Error> {
        let signature = SshSig::from_pem(signature).map_err(|_| Error::Malformed("signature"))?;
        self.0.verify(namespace.as_str(), message, &signature).map_err(|_| Error::BadSignature)
    }
}
