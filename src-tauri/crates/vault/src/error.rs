//! What can go wrong, in words for the user. No variant holds a client's text or a secret.

use std::io;

use rusqlite::ErrorCode;
use umc_record::EntryNo;

use crate::{MAX_PASSPHRASE_CHARS, MIN_PASSPHRASE_CHARS};

/// The result of anything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the vault refused or failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no vault in this folder yet; set one up, or restore a backup")]
    NoHome,
    #[error(
        "this folder already holds a vault, which is never overwritten; unlock it, or choose another folder"
    )]
    HomeExists,
    #[error("the passphrase is too short; use at least {MIN_PASSPHRASE_CHARS} characters")]
    PassphraseTooShort,
    #[error("the passphrase is too long; use at most {MAX_PASSPHRASE_CHARS} characters")]
    PassphraseTooLong,
    #[error("the passphrase is wrong; try again, or use your recovery key")]
    WrongPassphrase,
    #[error("that isn't a whole recovery key; check it for a missing or mistyped character")]
    MalformedRecoveryKey,
    #[error("that recovery key belongs to another vault; use the one from when this vault was set up")]
    WrongRecoveryKey,
    #[error("the passphrase was changed elsewhere; lock, then unlock again with the new one")]
    UnlockAgain,
    #[error("the system's keyring isn't available, or doesn't hold this vault's key; use your passphrase")]
    Keyring,
    #[error("the system's keyring can't be changed; start or unlock it, and try again")]
    KeyringRefused,
    #[error("both copies of the key file are missing; restore a backup into an empty folder")]
    KeysMissing,
    #[error("the key file is damaged and has no good copy; restore a backup into an empty folder")]
    KeysDamaged,
    #[error("the files keys and keys.copy come from different vaults; move away the one that was copied in")]
    KeysMixed,
    #[error("the list of engagements is damaged; lock and unlock again to have it rebuilt")]
    CatalogueDamaged,
    #[error(
        "the {what} is in format {format}, which needs a newer version of UMC Vault; nothing was changed"
    )]
    NewerFormat { what: &'static str, format: u32 },
    #[error("there is no such session; check its id against the list of sessions")]
    NoSession,
    #[error("a session with that id already exists (capitals don't count); choose another id")]
    SessionExists,
    #[error("the change was made, but its last step waits for the next unlock: {0}")]
    Unfinished(Box<Error>),
    #[error("this engagement was destroyed or replaced by a restore; open it again from the list")]
    SessionGone,
    #[error("this engagement's file is missing; restore the engagement from a backup")]
    Missing,
    #[error("this engagement's file is cut short; restore the engagement from a backup")]
    Truncated,
    #[error("this engagement's file was swapped with another's; swap them back, or restore from a backup")]
    Swapped,
    #[error("this engagement's file is damaged; restore the engagement from a backup")]
    Damaged,
    #[error("this engagement's record was altered ({0}); restore the engagement from a backup")]
    Altered(String),
    #[error(
        "this engagement's file is an older copy (it once had {known} entries), so it is read-only; \
         restore a newer backup, or accept this copy"
    )]
    RolledBack { known: EntryNo },
    #[error(
        "this engagement's file differs from the one last seen (with {known} entries), so it is read-only; \
         restore a backup, or accept this copy"
    )]
    Forked { known: EntryNo },
    #[error("entry {0} isn't a current note or anchor, so it can't be replaced; look at the memory again")]
    Stale(EntryNo),
    #[error("there is no entry {0} in this engagement; check the number")]
    NoEntry(EntryNo),
    #[error("entry {0} holds no client's text, so it can't be erased")]
    NotErasable(EntryNo),
    #[error("entry {0} isn't a stored document, or has no such page")]
    NoDocument(EntryNo),
    #[error("this engagement is closed; reopen it to add to its memory")]
    Closed,
    #[error("nothing can be erased, destroyed or replaced by less while {0}")]
    Preserved(String),
    #[error(
        "the backup holds less than the damaged engagement, whose record must be preserved; \
         move the file vaults/{0}.db to a safe place, then restore again"
    )]
    PreservedDamaged(String),
    #[error("this file isn't a backup made by UMC Vault; choose another")]
    NotABackup,
    #[error("the backup is damaged or cut short; use another copy, or an older backup")]
    BackupDamaged,
    #[error("that engagement was destroyed here, so a backup can't bring it back")]
    Destroyed,
    #[error("an engagement is damaged, so an existing backup isn't overwritten; back up under a new name")]
    BackupWouldLose,
    #[error("the sealed data is damaged, or comes from another vault")]
    Unsealable,
    #[error("the disk is full; free some space and try again")]
    DiskFull,
    #[error("the folder is read-only or isn't yours to use; check its permissions and try again")]
    ReadOnly,
    #[error("the disk refused to read or write; check that it is connected, has room and isn't read-only")]
    Disk,
    #[error("another program has kept this engagement busy for too long; close it and try again")]
    Busy,
    #[error("a file couldn't be read or written: {0}")]
    Io(#[source] io::Error),
    #[error("the database failed ({0}); run a check, and restore a backup if it finds damage")]
    Database(#[source] rusqlite::Error),
    #[error("this is a fault in UMC Vault, and nothing was changed: {0}")]
    Internal(&'static str),
    #[error(transparent)]
    Record(#[from] umc_record::Error),
    #[error(transparent)]
    Cancelled(#[from] umc_worker::Cancelled),
}

impl Error {
    /// Whether a session's file can't be used as it is, so that a backup is the way on.
    pub fn is_damage(&self) -> bool {
        matches!(self, Self::Missing | Self::Truncated | Self::Swapped | Self::Damaged | Self::Altered(_))
    }

    /// For a fault found in entries that were read back from a vault.
    pub(crate) fn stored(error: umc_record::Error) -> Self {
        match error {
            umc_record::Error::NewerFormat(format) => Self::NewerFormat { what: "record", format },
            error => Self::Altered(error.to_string()),
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::DiskFull,
            io::ErrorKind::ReadOnlyFilesystem | io::ErrorKind::PermissionDenied => Self::ReadOnly,
            _ => Self::Io(error),
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        let detail = error.sqlite_error().map(|error| error.extended_code);
        match error.sqlite_error_code() {
            // Even reading needs room for the journal's index.
            _ if detail == Some(rusqlite::ffi::SQLITE_IOERR_SHMSIZE) => Self::DiskFull,
            Some(ErrorCode::SystemIoFailure | ErrorCode::CannotOpen) => Self::Disk,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged,
            Some(ErrorCode::DiskFull) => Self::DiskFull,
            Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => Self::ReadOnly,
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Busy,
            _ => Self::Database(error),
        }
    }
}
