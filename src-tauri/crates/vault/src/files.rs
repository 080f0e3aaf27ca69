//! The home folder's layout, its lock, and owner-only files.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

fn owner_only() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.read(true).write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// A new owner-only file. SQLite gives its journals the same permissions.
pub(crate) fn create_new(path: &Path) -> io::Result<File> {
    owner_only().create_new(true).open(path)
}

/// Makes an owner-only folder, and any that are missing above it.
pub(crate) fn create_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Makes a folder's names durable. Windows has no such call, and journals them itself.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { umc_worker::flush(&File::open(folder)?) } else { Ok(()) }
}

/// The file that SQLite keeps beside a database under the given suffix.
pub(crate) fn beside(database: &Path, suffix: &str) -> PathBuf {
    let mut path = database.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

/// Held while the key file or the set of vault files changes. The system frees it when a process dies.
pub(crate) struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing isn't enough while a child that is being started shares the descriptor.
        let _ = self.0.unlock();
    }
}

/// Where a home's files are.
#[derive(Clone)]
pub(crate) struct Folder(PathBuf);

impl Folder {
    pub fn at(dir: &Path) -> Self {
        Self(std::path::absolute(dir).unwrap_or_else(|_| dir.to_owned()))
    }

    pub fn key_files(&self) -> [PathBuf; 2] {
        ["keys", "keys.copy"].map(|name| self.0.join(name))
    }

    pub fn catalogue(&self) -> PathBuf {
        self.0.join("catalogue.db")
    }

    pub fn certificates(&self) -> PathBuf {
        self.0.join("certificates")
    }

    pub fn vaults(&self) -> PathBuf {
        self.0.join("vaults")
    }

    pub fn vault(&self, file: &str) -> PathBuf {
        self.vaults().join(format!("{file}.db"))
    }

    /// Holds a folder for each vault whose prompts the built-in engine has read, under the vault's file name.
    pub fn engine_states(&self) -> PathBuf {
        self.0.join("engine-state")
    }

    /// Deletes the engine state of some vaults.
    pub fn drop_engine_states(&self, is_meant: impl Fn(&str) -> bool) {
        for file in names(&self.engine_states()).filter(|file| is_meant(file)) {
            crate::engine_state::remove(&self.engine_states().join(file));
        }
    }

    /// Where a vault is built. It counts only once the key file names it.
    pub fn staged(&self, file: &str) -> PathBuf {
        self.vaults().join(format!("{file}.new"))
    }

    /// Each name in the vaults folder, split at its dot.
    pub fn vault_files(&self) -> impl Iterator<Item = (String, String)> + use<> {
        names(&self.vaults())
            .filter_map(|name| name.split_once('.').map(|(a, b)| (a.to_owned(), b.to_owned())))
    }

    /// Whether there is anything here that a new home would overwrite or orphan.
    pub fn is_used(&self) -> bool {
        self.key_files().iter().any(|path| path.exists()) || self.vault_files().any(|(_, end)| end == "db")
    }

    /// Makes the folders, owner-only and durable.
    pub fn create(&self) -> io::Result<()> {
        fs::create_dir_all(self.vaults())?;
        #[cfg(unix)]
        for folder in [self.0.clone(), self.vaults()] {
            fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        }
        // The parent may be a folder that the user can enter but not read.
        let _ = self.0.parent().map(sync_folder);
        sync_folder(&self.0)
    }

    fn lock_file(&self) -> io::Result<File> {
        owner_only().create(true).open(self.0.join("lock"))
    }

    /// Waits for the lock. It isn't re-entrant.
    pub fn lock(&self) -> io::Result<Lock> {
        let file = self.lock_file()?;
        file.lock()?;
        Ok(Lock(file))
    }

    pub fn try_lock(&self) -> Option<Lock> {
        self.lock_file().ok().filter(|file| file.try_lock().is_ok()).map(Lock)
    }

    /// Gives a staged vault that the key file names its lasting name. Anyone may, since it is committed.
    pub fn settle(&self, file: &str) {
        if !self.vault(file).exists() && fs::rename(self.staged(file), self.vault(file)).is_ok() {
            let _ = sync_folder(&self.vaults());
        }
    }

    /// Finishes or undoes what a change left behind. What can't be removed now goes at the next sweep.
    /// A `.db` file goes only if the key file says so: one that it merely doesn't know may be wanted.
    pub fn sweep(&self, _: &Lock, is_current: impl Fn(&str) -> bool, discarded: &[String]) {
        for (file, end) in self.vault_files() {
            if end == "new" && is_current(&file) {
                self.settle(&file);
            } else if end.starts_with("new") || discarded.contains(&file) {
                let _ = fs::remove_file(self.vaults().join(format!("{file}.{end}")));
            }
        }
        self.drop_engine_states(|file| !is_current(file));
        crate::atomic::sweep(&self.0);
    }
}

pub(crate) fn names(folder: &Path) -> impl Iterator<Item = String> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok())
}
