//! Flushing and replacing a file, on whatever kind of disk it is.

use std::fs::File;
use std::io;
use std::path::Path;

/// Waits until a file or folder is as safely stored as its disk can promise.
///
/// `File::sync_all` alone won't do. On macOS it asks for a full flush, which most network shares refuse although
/// they take a plain one, and some virtual disks know no flush at all.
pub fn flush(file: &File) -> io::Result<()> {
    #[allow(clippy::disallowed_methods)]
    let flushed = file.sync_all();
    #[cfg(unix)]
    let flushed = flushed.or_else(|error| match is_unsupported(&error) {
        true => Ok(rustix::io::retry_on_intr(|| rustix::fs::fsync(file))?),
        false => Err(error),
    });
    flushed.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Each file system has its own way to say so.
#[cfg(unix)]
fn is_unsupported(error: &io::Error) -> bool {
    use rustix::io::Errno;
    let refusals = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::INVAL, Errno::NOTTY, Errno::NOSYS];
    Errno::from_io_error(error).is_some_and(|code| refusals.contains(&code))
}

#[cfg(windows)]
fn is_unsupported(error: &io::Error) -> bool {
    use windows_sys::Win32::Foundation::{ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED};
    matches!(error.raw_os_error().map(i32::cast_unsigned), Some(ERROR_INVALID_FUNCTION | ERROR_NOT_SUPPORTED))
}

/// Renames a file, over any that is there.
#[cfg(unix)]
pub fn replace(from: &Path, to: &Path) -> io::Result<()> {
    std::fs::rename(from, to)
}

/// Renames a file, over any that is there. A virus scanner or the indexer may have either open for a moment.
#[cfg(windows)]
pub fn replace(from: &Path, to: &Path) -> io::Result<()> {
    use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION};
    // Two and a half seconds in all.
    for milliseconds in [10, 20, 40, 80, 160, 320, 640, 1280, 0] {
        let renamed = std::fs::rename(from, to);
        let code = renamed.as_ref().err().and_then(io::Error::raw_os_error).map(i32::cast_unsigned);
        if !matches!(code, Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION)) {
            return renamed;
        }
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
    }
    Err(io::Error::new(io::ErrorKind::ResourceBusy, "the file is open in another program, or is read-only"))
}
