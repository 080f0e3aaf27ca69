//! One open session: its file, and how that stands against the catalogue's checkpoint.
//! Writing is in `append`, reading in `read`, and the full check in `verify`.

mod append;
mod conversations;
mod documents;
pub(crate) mod read;
mod verify;

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rusqlite::{Connection, OpenFlags};
use umc_record::{Actor, Checkpoint, Content, Digest, Draft, EntryNo, Profile, SigningKey, Tree, Via};
use zeroize::Zeroizing;

pub(crate) use conversations::turn;
pub use conversations::{
    ImportKey, ImportedTurn, Keeping, KeptConversation, KeptTurn, NewTurn, ProposalNo, TurnNo,
};
pub use documents::{DocumentFile, Reading};
pub use read::{LogFilter, MemoryFilter};
pub(crate) use verify::verify;

use crate::catalogue::Summary;
use crate::database::{self, SCRUB_TABLE, Schema, from_json, to_json};
use crate::files::{Folder, sync_folder};
use crate::keys::{Keys, Slot};
use crate::{Error, Home, Result, engine_state, search};

pub(crate) const SCHEMA: Schema = Schema { name: "session's file", steps: &[format_1, format_2] };

fn format_1(db: &Connection) -> Result<()> {
    db.execute_batch(SCRUB_TABLE)?;
    db.execute_batch(
        "CREATE TABLE head (vault TEXT NOT NULL, tree TEXT NOT NULL, profile TEXT NOT NULL);
         CREATE TABLE log (
             number INTEGER PRIMARY KEY, kind TEXT NOT NULL, time INTEGER NOT NULL,
             root BLOB NOT NULL, header TEXT NOT NULL, body TEXT);
         CREATE INDEX log_by_kind ON log (kind);
         CREATE INDEX log_by_time ON log (time);
         CREATE TABLE memory (
             entry INTEGER PRIMARY KEY, kind TEXT NOT NULL, scope TEXT, supersedes INTEGER, ended_by INTEGER);
         CREATE INDEX memory_live ON memory (kind, entry, scope) WHERE ended_by IS NULL;
         CREATE TABLE document_files (entry INTEGER PRIMARY KEY, bytes BLOB NOT NULL);
         CREATE TABLE document_pages (
             entry INTEGER NOT NULL, page INTEGER NOT NULL, text TEXT NOT NULL, PRIMARY KEY (entry, page));",
    )?;
    Ok(())
}

fn format_2(db: &Connection) -> Result<()> {
    db.execute_batch(&format!(
        "CREATE INDEX IF NOT EXISTS log_with_deadlines ON log (number) WHERE {}",
        read::HAS_DEADLINES
    ))?;
    conversations::format_2(db)?;
    documents::format_2(db)?;
    search::format_2(db)
}

/// How a vault stands against the last checkpoint that the catalogue saw, which had `known` entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Soundness {
    Sound,
    RolledBack { known: EntryNo },
    Forked { known: EntryNo },
}

impl Soundness {
    /// Whether the log in `db` extends `known`. Read `known` first, or a busy log may look short.
    pub(crate) fn of(db: &Connection, known: &Checkpoint) -> Result<Self> {
        Ok(match read::value(db, "SELECT root FROM log WHERE number = ?1", [known.size])?.map(Digest) {
            Some(root) if root == known.root => Self::Sound,
            Some(_) => Self::Forked { known: known.size },
            None => Self::RolledBack { known: known.size },
        })
    }

    /// The size of the checkpoint that the vault fails to extend.
    pub(crate) fn known(self) -> Option<EntryNo> {
        match self {
            Self::Sound => None,
            Self::RolledBack { known } | Self::Forked { known } => Some(known),
        }
    }

    /// The error that a write would meet.
    pub fn ensure_sound(self) -> Result<()> {
        match self {
            Self::Sound => Ok(()),
            Self::RolledBack { known } => Err(Error::RolledBack { known }),
            Self::Forked { known } => Err(Error::Forked { known }),
        }
    }
}

/// One open session. It can't name another. Other processes may write to the same session.
pub struct Store {
    pub(crate) db: Connection,
    pub(crate) index: search::Cache,
    home: Home,
    slot: Slot,
    soundness: Soundness,
}

/// A vault with an empty log.
pub(crate) fn create(path: &Path, keys: &Keys, slot: &Slot) -> Result<Connection> {
    let db = SCHEMA.create(path, &keys.get(&slot.database_label())?)?;
    let head = (&slot.vault, to_json(&Tree::default())?, to_json(&Profile::default())?);
    db.execute("INSERT INTO head VALUES (?1, ?2, ?3)", head)?;
    Ok(db)
}

/// Appends to a staged vault, and leaves it as one durable file that can be renamed.
pub(crate) fn finish_staged(
    folder: &Folder,
    db: Connection,
    drafts: &[Draft],
    consent: Option<Via>,
) -> Result<()> {
    let transaction = database::write(&db)?;
    append::append(&transaction, drafts, consent, None)?;
    transaction.commit()?;
    database::empty_journal(&db)?;
    db.close().map_err(|(_, error)| error)?;
    Ok(sync_folder(&folder.vaults())?)
}

/// The profile and the tree, as of the latest entry.
fn head(db: &Connection) -> Result<(Profile, Tree)> {
    let mut query = db.prepare_cached("SELECT profile, tree FROM head")?;
    let (profile, tree): (String, String) = query.query_row([], |row| row.try_into())?;
    Ok((from_json(&profile)?, from_json(&tree)?))
}

pub(crate) fn summary(db: &Connection) -> Result<Summary> {
    let sql = "SELECT vault, profile, number, root, time FROM head, log WHERE number = (SELECT max(number) FROM log)";
    let row = read::rows(db, sql, [], |row| Ok(row.try_into()?))?.pop();
    let (vault, profile, size, root, time): (String, String, _, _, _) = row.ok_or(Error::Damaged)?;
    Ok(Summary {
        profile: from_json(&profile)?,
        checkpoint: Checkpoint { origin: format!("umc-vault/{vault}"), size, root: Digest(root) },
        changed: Timestamp::from_millisecond(time).map_err(|_| Error::Damaged)?,
    })
}

impl Store {
    pub(crate) fn open(home: &Home, keys: &Keys, slot: &Slot) -> Result<Self> {
        home.folder().settle(&slot.file);
        let path = home.folder().vault(&slot.file);
        let opens_with = |other: &Slot| {
            let db = database::connect(
                &path,
                &keys.get(&other.database_label())?,
                OpenFlags::SQLITE_OPEN_READ_ONLY,
            )?;
            Ok::<_, Error>(database::format_of(&db)?)
        };
        let db = match SCHEMA.open(&path, &keys.get(&slot.database_label())?) {
            Err(Error::Damaged)
                if keys.contents.slots.iter().any(|it| it != slot && opens_with(it).is_ok()) =>
            {
                return Err(Error::Swapped);
            }
            db => db?,
        };
        let known = home.catalogue().summary(&slot.file)?;
        let soundness =
            known.as_ref().map_or(Ok(Soundness::Sound), |it| Soundness::of(&db, &it.checkpoint))?;
        let summary = summary(&db)?;
        // Catch up on what a crash cut short. A failure here mustn't keep the user from reading.
        let _ = match known {
            None => home.catalogue().add(&slot.file, &summary),
            Some(known) if soundness == Soundness::Sound && known.checkpoint != summary.checkpoint => {
                home.catalogue().advance(&slot.file, &summary)
            }
            Some(_) => Ok(()),
        };
        let store = Self { db, index: Default::default(), home: home.clone(), slot: slot.clone(), soundness };
        let _ = store.scrub();
        Ok(store)
    }

    /// Removes the traces of deletions, if any are due.
    fn scrub(&self) -> Result<()> {
        if database::scrub_due(&self.db)?.is_some() {
            self.drop_engine_state();
        }
        database::scrub(&self.db)
    }

    /// Deletes what the built-in engine has saved of this session's prompts. Preferences are in every session's.
    pub fn drop_engine_state(&self) {
        self.home.folder().drop_engine_states(|file| self.slot.preferences || file == self.slot.file);
    }

    /// The folder for that state, and its key. Both are made if they aren't there.
    pub fn engine_state(&self) -> Result<(PathBuf, Zeroizing<[u8; 32]>)> {
        let folder = self.home.folder().engine_states().join(&self.slot.file);
        let key = engine_state::key_in(&folder, &self.home.keys()?.get(&self.slot.database_label())?)?;
        Ok((folder, Zeroizing::new(*key.bytes())))
    }

    /// Keeps other writers out until the store is dropped.
    pub(crate) fn freeze(self) -> Result<Self> {
        database::guarded(&self.db, || Ok(self.db.execute_batch("BEGIN IMMEDIATE")?))?;
        Ok(self)
    }

    pub(crate) fn summary(&self) -> Result<Summary> {
        summary(&self.db)
    }

    /// The vault's opaque id.
    pub fn vault(&self) -> &str {
        &self.slot.vault
    }

    /// The session's names and rules as they are now.
    pub fn profile(&self) -> Result<Profile> {
        Ok(self.summary()?.profile)
    }

    /// The number of entries now.
    pub fn size(&self) -> Result<EntryNo> {
        Ok(self.checkpoint()?.size)
    }

    /// The log's size and root now.
    pub fn checkpoint(&self) -> Result<Checkpoint> {
        Ok(self.summary()?.checkpoint)
    }

    /// The vault's own key.
    pub fn signing_key(&self) -> Result<SigningKey> {
        Ok(self.home.keys()?.get(&self.slot.signing_label())?.derive_signing_key())
    }

    /// How the vault stood when it was opened or last written to. Only a sound one takes new entries.
    pub fn soundness(&self) -> Soundness {
        self.soundness
    }

    /// Whether erased text may still be in the file, because a long reader or a full disk put off the
    /// rewrite. It is tried again at the next open or erase.
    pub fn erase_is_unfinished(&self) -> Result<bool> {
        Ok(database::scrub_due(&self.db)?.is_some())
    }

    /// Goes on from a rolled-back or forked copy, and logs that. It does nothing to a sound one.
    pub fn accept(&mut self, consent: Via) -> Result<()> {
        let transaction = database::write(&self.db)?;
        if let Some(known) = self.current_soundness()?.known() {
            let content = Content::Restore { from_backup: false, known_size: Some(known) };
            append::append(&transaction, &[Draft::new(Actor::User, content)], Some(consent), None)?;
            let summary = self.summary()?;
            transaction.commit()?;
            self.home.catalogue().accept(&self.slot.file, &summary)?;
        }
        self.soundness = Soundness::Sound;
        Ok(())
    }

    /// For a writer that holds the write lock. It fails if the file is no longer the session's, since
    /// what was written there would be lost.
    fn current_soundness(&self) -> Result<Soundness> {
        if !self.home.keys()?.names_file(&self.slot.file) {
            return Err(Error::SessionGone);
        }
        if !self.home.folder().vault(&self.slot.file).exists() {
            return Err(Error::Missing);
        }
        match self.home.catalogue().summary(&self.slot.file) {
            Ok(Some(known)) => Soundness::of(&self.db, &known.checkpoint),
            _ => Ok(self.soundness),
        }
    }
}

/// A kind or a scope as the record spells it, which is also how tables do.
pub(crate) fn word(value: impl serde::Serialize) -> Result<String> {
    Ok(to_json(&value)?.trim_matches('"').to_owned())
}
