//! The root key in the operating system's keyring, under an opaque account name.

use keyring::Entry;
use zeroize::Zeroizing;

use super::{Key, make_id};
use crate::{Error, Result};

const SERVICE: &str = "UMC Vault";

fn entry(account: &str) -> keyring::Result<Entry> {
    // This also selects the platform's store.
    let entry = Entry::new(SERVICE, account);
    // Windows would otherwise let the key roam to other computers.
    #[cfg(windows)]
    let entry = entry.and_then(|_| {
        let local = std::collections::HashMap::from([("persistence", "Local")]);
        keyring_core::Entry::new_with_modifiers(SERVICE, account, &local).map(|inner| Entry { inner })
    });
    entry
}

/// Stores the key under a new account, so that the old one works until the key file has moved on.
pub(crate) fn store(root: &Key) -> Result<String> {
    let (account, text) = (make_id()?, root.hex()?);
    entry(&account).and_then(|entry| entry.set_secret(&text)).map_err(|_| Error::KeyringRefused)?;
    Ok(account)
}

pub(crate) fn load(account: &str) -> Result<Key> {
    let text = entry(account).and_then(|entry| entry.get_secret()).map(Zeroizing::new);
    let text = text.map_err(|_| Error::Keyring)?;
    Key::filled(|key| hex::decode_to_slice(&*text, key)).map_err(|_| Error::Keyring)
}

pub(crate) fn remove(account: &str) -> Result<()> {
    match entry(account).and_then(|entry| entry.delete_credential()) {
        Ok(()) | Err(keyring::Error::NoEntry) => Ok(()),
        Err(_) => Err(Error::KeyringRefused),
    }
}
