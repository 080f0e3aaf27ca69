//! Files that appear whole or not at all, and leave no part of themselves behind when the process dies.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::{Builder, NamedTempFile};

use crate::files::{create_new, names, sync_folder};

const PREFIX: &str = ".umc-";
const SUFFIX: &str = ".tmp";

/// Writes an owner-only file, so that `path` holds all of it or stays as it was.
/// On Linux the file has no name until it is whole. Elsewhere it has a temporary one, and what a killed
/// writer left is deleted by the next write to that folder.
pub fn write_atomically<T, E: From<io::Error>>(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut File) -> Result<T, E>,
) -> Result<T, E> {
    let path = std::path::absolute(path)?;
    let folder =
        path.parent().filter(|_| !path.is_dir()).ok_or(io::Error::from(io::ErrorKind::IsADirectory))?;
    sweep(folder);
    let (mut file, mut name) = match unnamed::create(folder) {
        Some(file) => (file, None),
        None => temporary(folder, create_new).map(NamedTempFile::into_parts).map(|(a, b)| (a, Some(b)))?,
    };
    // Tells `sweep` that the writer lives. Where locks don't work, it deletes nothing.
    let _ = file.try_lock();
    let value = write(&mut file)?;
    umc_worker::flush(&file)?;
    // A link replaces nothing, so only a new file can do without a temporary name.
    if name.is_none() && unnamed::link(&file, &path).is_err() {
        name = Some(temporary(folder, |name| unnamed::link(&file, name))?.into_temp_path());
    }
    // On Windows the lock would keep readers out of the renamed file.
    let _locked = cfg!(unix).then_some(file);
    if let Some(mut name) = name {
        // Unlike `persist`, this also replaces a file that a reader has open on Windows.
        umc_worker::replace(&name, &path)?;
        name.disable_cleanup(true);
    }
    sync_folder(folder)?;
    Ok(value)
}

fn temporary<F>(folder: &Path, make: impl FnMut(&Path) -> io::Result<F>) -> io::Result<NamedTempFile<F>> {
    Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(folder, make)
}

/// Deletes the temporary files of writers that died. An empty one may be too new to have its lock.
pub(crate) fn sweep(folder: &Path) {
    let ours = names(folder).filter(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX));
    for path in ours.map(|name| folder.join(name)) {
        let has_content = path.symlink_metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
        if has_content && File::open(&path).is_ok_and(|file| file.try_lock().is_ok()) {
            let _ = fs::remove_file(path);
        }
    }
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, io};

    fn handle(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }

    /// `None` on a file system that has no such files, such as a USB stick's.
    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::RUSR | Mode::WUSR).ok()?);
        Path::new(&handle(&file)).exists().then_some(file)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{File, Path, io};

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
