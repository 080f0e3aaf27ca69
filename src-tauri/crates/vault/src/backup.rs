//! The backup file: each vault's encrypted pages, the key file, and a sealed manifest that vouches for both.
//! Putting one back is in `restore`.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use jiff::Timestamp;
use parking_lot::Mutex;
use rusqlite::backup::StepResult;
use rusqlite::{Connection, OpenFlags};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};
use umc_record::{Digest, EntryNo};
use umc_worker::Job;

use crate::catalogue::Summary;
use crate::database::{self, to_json};
use crate::files::create_new;
use crate::keys::file::{KeyFile, MAX_KEY_FILE_BYTES};
use crate::keys::{Keys, Slot, make_id};
use crate::sessions::{Known, unless_damaged};
use crate::store::{self, Store};
use crate::{Error, Home, Result, Secret, write_atomically};

const MAGIC: &str = "umc-backup ";
const FORMAT: u32 = 1;
const MAX_MANIFEST_BYTES: u64 = 64 << 20;
/// The lengths of the key file and of the manifest.
const FOOTER_BYTES: u64 = 16;
const PAGES_A_STEP: i32 = 1024;

#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest {
    made: Timestamp,
    pub vaults: Vec<Item>,
    pub settings: Vec<(String, String)>,
}

/// One vault in a backup.
#[derive(Serialize, Deserialize)]
pub(crate) struct Item {
    pub slot: Slot,
    pub summary: Summary,
    /// The size of the catalogue's checkpoint, if the vault didn't extend it.
    pub known_size: Option<EntryNo>,
    offset: u64,
    bytes: u64,
    sha256: Digest,
}

/// What went into a backup.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use = "the user must hear of sessions that were left out"]
pub struct BackedUp {
    /// How many sessions it holds, besides My preferences.
    pub sessions: usize,
    /// The ids of sessions that were too damaged to copy.
    pub left_out: Vec<String>,
}

/// Copies a stream, and gives its length and digest.
fn copy(mut from: impl Read, mut to: impl Write, job: &Job) -> Result<(u64, Digest)> {
    let (mut buffer, mut hash, mut total) = (vec![0; 1 << 18], Sha256::new(), 0);
    loop {
        job.check()?;
        let count = from.read(&mut buffer)?;
        if count == 0 {
            return Ok((total, Digest(hash.finalize().into())));
        }
        hash.update(&buffer[..count]);
        to.write_all(&buffer[..count])?;
        total += count as u64;
    }
}

impl Home {
    /// Writes everything to one encrypted file, which the passphrase of this moment or the recovery key opens.
    /// Others may go on saving. A damaged session is left out, unless that would replace an older backup.
    pub fn backup(&self, path: &Path, job: &Job) -> Result<BackedUp> {
        self.change(|_, keys| {
            write_atomically(path, |file| self.write_backup(&keys, file, path.exists(), job))
        })
    }

    fn write_backup(&self, keys: &Keys, file: &mut File, replaces: bool, job: &Job) -> Result<BackedUp> {
        file.write_all(format!("{MAGIC}{FORMAT}\n").as_bytes())?;
        let (known, mut vaults, mut left_out) = (self.known(keys)?, Vec::new(), Vec::new());
        for (done, vault) in (0..).zip(&known) {
            job.step(done, known.len() as u64)?;
            match unless_damaged(self.write_vault(keys, vault, file, job))? {
                Some(item) => vaults.push(item),
                None if replaces => return Err(Error::BackupWouldLose),
                None => left_out.push(vault.id().to_owned()),
            }
        }
        let sessions = vaults.iter().filter(|item| !item.slot.preferences).count();
        let manifest = Manifest { made: Timestamp::now(), vaults, settings: self.catalogue().settings()? };
        let key_file = keys.to_text()?.into_bytes();
        let manifest = keys.root.seal(&key_file, to_json(&manifest)?.as_bytes())?.0;
        let footer = [&key_file, &manifest].map(|part| (part.len() as u64).to_be_bytes()).concat();
        file.write_all(&[key_file, manifest, footer].concat())?;
        Ok(BackedUp { sessions, left_out })
    }

    fn write_vault(&self, keys: &Keys, known: &Known, file: &mut File, job: &Job) -> Result<Item> {
        let store = Store::open(self, keys, &known.slot)?;
        let path = self.folder().staged(&make_id()?);
        let mut pages = create_new(&path)?;
        let key = keys.get(&known.slot.database_label())?;
        let target = database::connect(&path, &key, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        let summary = copy_pages(&store.db, target, job)?;
        let offset = file.stream_position()?;
        let (bytes, sha256) = copy(&mut pages, file, job)?;
        drop(pages);
        fs::remove_file(path)?;
        Ok(Item {
            slot: known.slot.clone(),
            summary,
            known_size: store.soundness().known(),
            offset,
            bytes,
            sha256,
        })
    }
}

/// Copies a vault as of one moment. It is verified first, so that no backup holds what can't be restored.
fn copy_pages(from: &Connection, mut to: Connection, job: &Job) -> Result<Summary> {
    let _moment = database::snapshot(from)?;
    store::verify(from, job)?;
    let summary = store::summary(from)?;
    to.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")?;
    let copy = rusqlite::backup::Backup::new(from, &mut to)?;
    loop {
        match copy.step(PAGES_A_STEP)? {
            StepResult::Done => return database::guarded(from, || Ok(summary)),
            StepResult::More => job.check()?,
            _ => return Err(Error::Busy),
        }
    }
}

/// An opened backup, every byte of which has been checked.
pub struct Backup {
    file: Mutex<File>,
    pub(crate) keys: Keys,
    pub(crate) manifest: Manifest,
}

fn read_at(mut file: &File, offset: u64, count: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    file.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Checks the first line, and gives the offset after it.
fn read_format(file: &File) -> Result<u64> {
    let start = read_at(file, 0, 32)?;
    let rest = start.strip_prefix(MAGIC.as_bytes()).ok_or(Error::NotABackup)?;
    let line = String::from_utf8_lossy(rest);
    match line.split_once('\n').and_then(|(format, _)| Some((format.parse().ok()?, format.len()))) {
        Some((FORMAT, digits)) => Ok((MAGIC.len() + digits + 1) as u64),
        Some((format, _)) if format > FORMAT => Err(Error::NewerFormat { what: "backup", format }),
        _ => Err(Error::BackupDamaged),
    }
}

/// The offset of the key file, the key file, and the sealed manifest.
fn read_end(file: &File) -> Result<(u64, Vec<u8>, Vec<u8>)> {
    let footer = file.metadata()?.len().checked_sub(FOOTER_BYTES).ok_or(Error::BackupDamaged)?;
    let length = |offset, limit| {
        let length = read_at(file, offset, 8)?.try_into().map(u64::from_be_bytes);
        length.ok().filter(|length| *length <= limit).ok_or(Error::BackupDamaged)
    };
    let (keys, manifest) = (length(footer, MAX_KEY_FILE_BYTES)?, length(footer + 8, MAX_MANIFEST_BYTES)?);
    let offset = footer.checked_sub(keys + manifest).ok_or(Error::BackupDamaged)?;
    Ok((offset, read_at(file, offset, keys)?, read_at(file, offset + keys, manifest)?))
}

impl Backup {
    /// Opens a backup and reads it through, so that any alteration or truncation shows now.
    pub fn open(path: &Path, secret: Secret) -> Result<Self> {
        let file = File::open(path)?;
        let mut offset = read_format(&file)?;
        let (end, key_file, manifest) = read_end(&file)?;
        let keys = match KeyFile::parse(&key_file).and_then(|file| file.open(secret)) {
            Err(Error::KeysDamaged) => return Err(Error::BackupDamaged),
            keys => keys?,
        };
        let manifest =
            keys.root.unseal(&key_file, &manifest).and_then(|json| serde_json::from_slice(&json).ok());
        let backup = Self { file: Mutex::new(file), keys, manifest: manifest.ok_or(Error::BackupDamaged)? };
        for item in &backup.manifest.vaults {
            if item.offset != offset {
                return Err(Error::BackupDamaged);
            }
            backup.copy_vault(item, io::sink(), &Job::default())?;
            offset += item.bytes;
        }
        if offset == end { Ok(backup) } else { Err(Error::BackupDamaged) }
    }

    /// When it was written.
    pub fn made(&self) -> Timestamp {
        self.manifest.made
    }

    /// The ids of its sessions, without My preferences.
    pub fn sessions(&self) -> impl Iterator<Item = String> {
        let sessions = self.manifest.vaults.iter().filter(|item| !item.slot.preferences);
        sessions.map(|item| item.summary.profile.id.clone())
    }

    fn copy_vault(&self, item: &Item, to: impl Write, job: &Job) -> Result<()> {
        let mut file = self.file.lock();
        file.seek(SeekFrom::Start(item.offset))?;
        let copied = copy((&mut *file).take(item.bytes), to, job)?;
        if copied == (item.bytes, item.sha256) { Ok(()) } else { Err(Error::BackupDamaged) }
    }

    /// Writes one vault, still encrypted, to a new file and opens it.
    pub(crate) fn extract(&self, item: &Item, path: &Path, job: &Job) -> Result<Connection> {
        let file = create_new(path)?;
        self.copy_vault(item, &file, job)?;
        umc_worker::flush(&file)?;
        drop(file);
        let db = store::SCHEMA.open(path, &self.keys.get(&item.slot.database_label())?);
        let verified = db.and_then(|db| store::verify(&db, job).map(|_| db));
        unless_damaged(verified)?.ok_or(Error::BackupDamaged)
    }
}
