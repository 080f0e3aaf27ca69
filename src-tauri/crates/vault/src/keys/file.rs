//! The key file on disk: two copies, each with a checksum and a tag that only the root key can make.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use umc_record::Digest;

use super::{Contents, Key, Keys, Secret};
use crate::files::{Folder, Lock};
use crate::{Error, Result, write_atomically};

const MAGIC: &str = "umc-keys ";
const FORMAT: u32 = 1;
/// Room for about 40,000 sessions.
pub(crate) const MAX_KEY_FILE_BYTES: u64 = 16 << 20;

/// A key file whose checksum holds. Nothing in it is trusted until a root key has opened it.
pub(crate) struct KeyFile {
    pub contents: Contents,
    json: String,
    tag: Vec<u8>,
}

fn read_start(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The two copies' checksum lines: a cheap way to see that another process has written.
pub(crate) type Stamp = [Vec<u8>; 2];

pub(crate) fn stamp(folder: &Folder) -> Stamp {
    folder.key_files().map(|path| read_start(&path, 64).unwrap_or_default())
}

/// Whether one copy is lost, damaged or behind.
pub(crate) fn copies_differ(folder: &Folder) -> bool {
    let [first, second] = folder.key_files().map(|path| read_start(&path, MAX_KEY_FILE_BYTES).ok());
    first != second
}

impl KeyFile {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let split = || {
            let (checksum, rest) = str::from_utf8(bytes).ok()?.split_once('\n')?;
            let (format, body) = rest.strip_prefix(MAGIC)?.split_once('\n')?;
            (Digest::of(rest.as_bytes()).to_string() == checksum).then_some((format.parse().ok()?, body))
        };
        let read = |body: &str| {
            let (tag, json) = body.split_once('\n')?;
            let contents = serde_json::from_str(json).ok()?;
            Some(Self { contents, json: json.to_owned(), tag: hex::decode(tag).ok()? })
        };
        match split() {
            Some((FORMAT, body)) => read(body).ok_or(Error::KeysDamaged),
            Some((format, _)) if format > FORMAT => Err(Error::NewerFormat { what: "key file", format }),
            _ => Err(Error::KeysDamaged),
        }
    }

    /// The newer of the good copies.
    pub fn read(folder: &Folder) -> Result<Self> {
        let [first, second] = folder.key_files().map(|path| match read_start(&path, MAX_KEY_FILE_BYTES) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(Error::KeysMissing),
            bytes => Self::parse(&bytes?),
        });
        match (first, second) {
            (Err(newer @ Error::NewerFormat { .. }), _) | (_, Err(newer @ Error::NewerFormat { .. })) => {
                Err(newer)
            }
            (Ok(a), Ok(b)) if a.contents.home != b.contents.home => Err(Error::KeysMixed),
            (Ok(a), Ok(b)) => Ok(std::cmp::max_by_key(a, b, |file| file.contents.generation)),
            (Ok(good), _) | (_, Ok(good)) => Ok(good),
            (Err(Error::KeysMissing), Err(Error::KeysMissing)) if !folder.is_used() => Err(Error::NoHome),
            (Err(Error::KeysMissing), Err(error)) | (Err(error), _) => Err(error),
        }
    }

    pub fn open(self, secret: Secret) -> Result<Keys> {
        let root = match secret {
            Secret::Passphrase(passphrase) => self.contents.passphrase.open(passphrase)?,
            Secret::Recovery(key) => self.contents.recovery.open(key)?,
        };
        self.open_with_root(Arc::new(root)).ok_or(Error::KeysDamaged)
    }

    /// `None` if the file was altered or belongs to another root key.
    pub fn open_with_root(self, root: Arc<Key>) -> Option<Keys> {
        root.unseal(self.json.as_bytes(), &self.tag)?;
        Some(Keys { root, contents: self.contents })
    }
}

impl Keys {
    pub fn to_text(&self) -> Result<String> {
        let json = crate::database::to_json(&self.contents)? + "\n";
        let tag = hex::encode(self.root.seal(json.as_bytes(), &[])?.0);
        let rest = format!("{MAGIC}{FORMAT}\n{tag}\n{json}");
        Ok(format!("{}\n{rest}", Digest::of(rest.as_bytes())))
    }

    /// Replaces both copies with the next generation. The first rename is the commit, so a failure after it is
    /// [`Error::Unfinished`].
    pub fn write(&mut self, folder: &Folder, _: &Lock) -> Result<()> {
        self.contents.generation += 1;
        let text = self.to_text()?;
        let [first, second] = folder.key_files();
        // Nested, so that a full disk shows before either copy is replaced.
        let written = write_atomically(second, |file| {
            file.write_all(text.as_bytes())?;
            umc_worker::flush(file)?;
            write_atomically(&first, |file| file.write_all(text.as_bytes()))
        });
        written.map_err(|error| match std::fs::read_to_string(&first).is_ok_and(|stored| stored == text) {
            true => Error::Unfinished(Box::new(error.into())),
            false => error.into(),
        })
    }
}
