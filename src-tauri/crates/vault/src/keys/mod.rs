//! The root key and all that it wraps. Only this folder touches cryptographic primitives.

pub(crate) mod file;
mod key;
pub(crate) mod os_keyring;
mod passphrase;
mod recovery;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use key::{Key, Sealed};
use passphrase::PassphraseWrap;
pub use passphrase::{MAX_PASSPHRASE_CHARS, MIN_PASSPHRASE_CHARS, check_passphrase};
pub use recovery::RecoveryKey;
use recovery::RecoveryWrap;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// What opens a key file.
#[derive(Clone, Copy)]
pub enum Secret<'a> {
    Passphrase(&'a str),
    Recovery(&'a RecoveryKey),
}

/// The labels of the home's own keys.
pub(crate) const CATALOGUE: &str = "catalogue";
pub(crate) const SEALING: &str = "sealing";
pub(crate) const SIGNING: &str = "signing";

/// An opaque name.
pub(crate) fn make_id() -> Result<String> {
    Ok(hex::encode(umc_record::make_random::<16>()?))
}

/// One vault in the key file.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Slot {
    /// The log's identity, which lasts through restores.
    pub vault: String,
    /// The file's name. A restore picks a new one, so that writing the key file swaps the files in one step.
    pub file: String,
    pub preferences: bool,
}

impl Slot {
    pub fn database_label(&self) -> String {
        format!("database/{}", self.vault)
    }

    pub fn signing_label(&self) -> String {
        format!("signing/{}", self.vault)
    }

    fn labels(&self) -> [String; 2] {
        [self.database_label(), self.signing_label()]
    }
}

/// What a key file says.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Contents {
    pub home: String,
    pub generation: u64,
    pub passphrase: PassphraseWrap,
    pub recovery: RecoveryWrap,
    /// The keyring account that holds the root key.
    pub keyring: Option<String>,
    /// Every other key, wrapped by the root and bound to its label.
    pub wrapped: BTreeMap<String, Sealed>,
    pub slots: Vec<Slot>,
    /// Vaults that no restore brings back.
    pub destroyed: Vec<String>,
    /// Files that are to be removed wherever they still exist.
    pub discarded: Vec<String>,
}

/// A key file with the root key that opened it.
#[derive(Clone)]
pub(crate) struct Keys {
    pub root: Arc<Key>,
    pub contents: Contents,
}

impl Keys {
    /// The keys of a new home.
    pub fn make(passphrase: &str, recovery: &RecoveryKey) -> Result<Self> {
        let mut keys = Self::with_new_root(Contents::default(), passphrase, &recovery.recipient())?;
        keys.contents.home = make_id()?;
        for label in [CATALOGUE, SEALING, SIGNING] {
            keys.put(label, &Key::make()?)?;
        }
        Ok(keys)
    }

    fn with_new_root(contents: Contents, passphrase: &str, recipient: &str) -> Result<Self> {
        let root = Key::make()?;
        let passphrase = PassphraseWrap::make(passphrase, &root)?;
        let recovery = RecoveryWrap::make(recipient, &root)?;
        Ok(Self {
            root: Arc::new(root),
            contents: Contents { passphrase, recovery, keyring: None, ..contents },
        })
    }

    /// The same keys under a new root, which the passphrase and the same recovery key open.
    pub fn rewrapped(&self, passphrase: &str) -> Result<Self> {
        let mut keys =
            Self::with_new_root(self.contents.clone(), passphrase, &self.contents.recovery.recipient)?;
        for label in self.contents.wrapped.keys() {
            keys.put(label, &self.get(label)?)?;
        }
        Ok(keys)
    }

    pub fn get(&self, label: &str) -> Result<Key> {
        let wrapped = self.contents.wrapped.get(label).ok_or(Error::SessionGone)?;
        self.root.open(label, wrapped).ok_or(Error::KeysDamaged)
    }

    fn put(&mut self, label: &str, key: &Key) -> Result<()> {
        self.contents.wrapped.insert(label.to_owned(), self.root.wrap(label, key)?);
        Ok(())
    }

    /// Adds a new vault with random keys.
    pub fn make_slot(&mut self, preferences: bool) -> Result<Slot> {
        let slot = Slot { vault: make_id()?, file: make_id()?, preferences };
        for label in slot.labels() {
            self.put(&label, &Key::make()?)?;
        }
        self.contents.slots.push(slot.clone());
        Ok(slot)
    }

    /// Adds a vault of another key file, under a new file name.
    pub fn adopt(&mut self, from: &Keys, slot: &Slot) -> Result<Slot> {
        let slot = Slot { file: make_id()?, ..slot.clone() };
        for label in slot.labels() {
            self.put(&label, &from.get(&label)?)?;
        }
        self.contents.slots.push(slot.clone());
        Ok(slot)
    }

    /// Drops a vault's keys and marks its file for removal.
    pub fn discard(&mut self, slot: &Slot) {
        for label in slot.labels() {
            self.contents.wrapped.remove(&label);
        }
        self.contents.slots.retain(|other| other != slot);
        self.contents.discarded.push(slot.file.clone());
    }

    pub fn names_file(&self, file: &str) -> bool {
        self.contents.slots.iter().any(|slot| slot.file == file)
    }
}
