//! The printable recovery key: an age identity, so that wrapping a new root needs only its public half.

use age::pq::{Identity, Recipient};
use age::secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use umc_record::without_trace;
use zeroize::Zeroizing;

use super::{Key, Sealed};
use crate::{Error, Result};

const PREFIX: &str = "AGE-SECRET-KEY-PQ-1";
const CHARS_AFTER_PREFIX: usize = 58;

/// Opens a home or a backup without the passphrase. It is wiped when dropped.
pub struct RecoveryKey(Box<Identity>);

impl RecoveryKey {
    /// A new random key.
    pub fn make() -> Self {
        without_trace(|| Self(Box::new(Identity::generate())))
    }

    /// Reads a key as people retype or save it: in any case, with any spaces, dashes and line breaks,
    /// and with other text around it. The key's own checksum catches a slip.
    pub fn parse(text: &str) -> Result<Self> {
        let mut typed = Zeroizing::new(String::with_capacity(text.len()));
        typed.extend(text.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_uppercase()));
        // The alphabet has no B, I, O or 1, so each of them is a misreading.
        let mend = |c| match c {
            'B' => '8',
            'I' | '1' => 'L',
            'O' => '0',
            c => c,
        };
        let read = |rest: &str| {
            let mut key = Zeroizing::new(String::with_capacity(PREFIX.len() + CHARS_AFTER_PREFIX));
            key.extend(PREFIX.chars().chain(rest.chars().take(CHARS_AFTER_PREFIX).map(mend)));
            without_trace(|| key.parse().ok().map(Box::new))
        };
        let identity = typed.split(&PREFIX.replace('-', "")).find_map(read);
        identity.map(Self).ok_or(Error::MalformedRecoveryKey)
    }

    /// The text to print or write down.
    pub fn reveal(&self) -> Zeroizing<String> {
        without_trace(|| Zeroizing::new(self.0.to_string().expose_secret().to_owned()))
    }

    pub(crate) fn recipient(&self) -> String {
        without_trace(|| self.0.to_public().to_string())
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct RecoveryWrap {
    pub recipient: String,
    /// An age file.
    root: Sealed,
}

impl RecoveryWrap {
    pub fn make(recipient: &str, root: &Key) -> Result<Self> {
        let parsed: Recipient = recipient.parse().map_err(|_| Error::KeysDamaged)?;
        let root = without_trace(|| age::encrypt(&parsed, root.bytes())).map_err(|_| Error::KeysDamaged)?;
        Ok(Self { recipient: recipient.to_owned(), root: Sealed(root) })
    }

    pub fn open(&self, key: &RecoveryKey) -> Result<Key> {
        let root =
            without_trace(|| age::decrypt(&*key.0, &self.root.0)).map_err(|_| Error::WrongRecoveryKey)?;
        Key::from_bytes(&Zeroizing::new(root)).ok_or(Error::KeysDamaged)
    }
}
