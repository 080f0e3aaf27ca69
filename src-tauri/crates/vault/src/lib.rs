//! Keys, SQLCipher stores and the search index.
//! A [`Home`] is the unlocked folder, and a [`Store`] one open session in it. What an entry means is in
//! `umc-record`, and the bytes on disk are in `docs/vault-format.md`.

mod atomic;
mod backup;
mod catalogue;
mod certificates;
mod database;
mod engine_state;
mod error;
mod files;
mod home;
mod keys;
mod restore;
mod search;
mod sessions;
mod store;

pub use atomic::write_atomically;
pub use backup::{BackedUp, Backup};
pub use certificates::Certificate;
pub use engine_state::{StateFile, StateFolder};
pub use error::{Error, Result};
pub use home::Home;
pub use keys::{MAX_PASSPHRASE_CHARS, MIN_PASSPHRASE_CHARS, RecoveryKey, Secret, check_passphrase};
pub use restore::{Comparison, Offer};
pub use search::{Among, Found, Hit, INDEXED, Passage, Pending, Query, Recalled, Sought, bearing_on};
pub use sessions::{Checked, Listing, PREFERENCES_ID, Remains};
pub use store::{
    DocumentFile, ImportKey, ImportedTurn, Keeping, KeptConversation, KeptTurn, LogFilter, MemoryFilter,
    NewTurn, ProposalNo, Reading, Soundness, Store, TurnNo,
};

// OpenSSL takes its random bytes from this library, and names it only to Microsoft's linker.
#[cfg(all(windows, target_env = "gnu"))]
#[allow(unsafe_code)]
#[link(name = "bcrypt")]
unsafe extern "C" {}
