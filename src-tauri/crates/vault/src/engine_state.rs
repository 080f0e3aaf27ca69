//! Where the built-in engine keeps what it has read for one session, so that it needn't read it again.
//!
//! The files are sealed under a random key, which lies beside them, wrapped by the session's own. Dropping the
//! state deletes that key too, so what a worker still writes afterwards can never be read.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use umc_record::make_random;
use zeroize::Zeroizing;

use crate::Result;
use crate::files::{create_folder, create_new, names};
use crate::keys::{Key, Sealed};

/// What the state of all sessions may take together. Nor does it take over a quarter of the disk's free space.
const MAX_ENGINE_STATE_BYTES: u64 = 4 << 30;
const KEY_FILE: &str = "key";
const KEY_LABEL: &str = "engine state";
const TITLE_LABEL: &[u8] = b"title";

/// One session's folder. Each file has a short title, which can be read without its body.
pub struct StateFolder {
    path: PathBuf,
    key: Key,
}

/// A file in a [`StateFolder`].
pub struct StateFile {
    path: PathBuf,
    pub title: Zeroizing<Vec<u8>>,
}

/// The key of a session's folder. Without one that `own` opens, the folder starts afresh.
pub(crate) fn key_in(folder: &Path, own: &Key) -> Result<Key> {
    let wrapped = fs::read(folder.join(KEY_FILE)).map(Sealed);
    if let Some(key) = wrapped.ok().and_then(|it| own.open(KEY_LABEL, &it)) {
        return Ok(key);
    }
    let key = Key::make()?;
    remove(folder);
    create_folder(folder)?;
    create_new(&folder.join(KEY_FILE))?.write_all(&own.wrap(KEY_LABEL, &key)?.0)?;
    Ok(key)
}

/// Deletes one session's state, the key first.
pub(crate) fn remove(folder: &Path) {
    let _ = fs::remove_file(folder.join(KEY_FILE));
    let _ = fs::remove_dir_all(folder);
}

fn files_in(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    names(&folder).filter(|name| name != KEY_FILE).map(move |name| folder.join(name))
}

/// Reads the sealed title, after its length.
fn sealed_title(file: &mut File) -> io::Result<Vec<u8>> {
    let (mut length, mut title) = ([0; 4], Vec::new());
    file.read_exact(&mut length)?;
    file.take(u32::from_le_bytes(length).into()).read_to_end(&mut title)?;
    Ok(title)
}

impl StateFolder {
    /// From what [`crate::Store::engine_state`] gave.
    pub fn new(path: PathBuf, key: &[u8; 32]) -> Option<Self> {
        Some(Self { path, key: Key::from_bytes(key)? })
    }

    /// The files that its key opens.
    pub fn list(&self) -> Vec<StateFile> {
        let open = |path: PathBuf| {
            let sealed = sealed_title(&mut File::open(&path).ok()?).ok()?;
            Some(StateFile { title: self.key.unseal(TITLE_LABEL, &sealed)?, path })
        };
        files_in(self.path.clone()).filter_map(open).collect()
    }

    /// A file's body, unless it is gone or damaged.
    pub fn read(&self, file: &StateFile) -> Option<Zeroizing<Vec<u8>>> {
        let (mut opened, mut body) = (File::open(&file.path).ok()?, Vec::new());
        sealed_title(&mut opened).and_then(|_| opened.read_to_end(&mut body)).ok()?;
        self.key.unseal(&file.title, &body)
    }

    /// Adds a file. To make room, files of any session that were last used before `needed_since` are deleted.
    pub fn write(&self, title: Vec<u8>, body: &[u8], needed_since: SystemTime) -> Result<StateFile> {
        self.make_room((title.len() + body.len()) as u64, needed_since)?;
        let path = self.path.join(hex::encode(make_random::<16>()?));
        let (head, body) = (self.key.seal(TITLE_LABEL, &title)?.0, self.key.seal(&title, body)?.0);
        let file = StateFile { path, title: title.into() };
        let mut out = create_new(&file.path)?;
        let parts = [&(head.len() as u32).to_le_bytes()[..], &head, &body];
        let written = parts.iter().try_for_each(|part| out.write_all(part));
        written.and_then(|()| out.set_modified(SystemTime::now())).inspect_err(|_| file.delete())?;
        Ok(file)
    }

    fn make_room(&self, bytes: u64, needed_since: SystemTime) -> io::Result<()> {
        let all = self.path.parent().ok_or(io::ErrorKind::NotFound)?;
        let described = |path: PathBuf| {
            let metadata = path.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), path))
        };
        let mut files: Vec<_> =
            names(all).flat_map(|name| files_in(all.join(name))).filter_map(described).collect();
        files.sort_unstable();
        let mut taken: u64 = files.iter().map(|(_, length, _)| length).sum();
        let most = MAX_ENGINE_STATE_BYTES.min((fs4::available_space(&self.path)? + taken) / 4);
        let mut spare = files.iter().take_while(|(used, ..)| *used < needed_since);
        while taken + bytes > most {
            let (_, length, path) = spare.next().ok_or(io::ErrorKind::StorageFull)?;
            fs::remove_file(path)?;
            taken -= length;
        }
        Ok(())
    }
}

impl StateFile {
    /// Marks it as just used. False if it is gone.
    pub fn touch(&self) -> bool {
        let file = File::options().write(true).open(&self.path);
        file.and_then(|file| file.set_modified(SystemTime::now())).is_ok()
    }

    pub fn delete(&self) {
        let _ = fs::remove_file(&self.path);
    }
}
