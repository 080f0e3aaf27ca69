//! A local socket that only this user can open. Its name is random, so nobody can take it first, and is kept in a
//! file in the home for as long as it is open. A path in the home itself could be too long for a socket.

#[cfg_attr(unix, path = "socket/unix.rs")]
#[cfg_attr(windows, path = "socket/windows.rs")]
mod native;

use std::io;
use std::path::{Path, PathBuf};

pub(super) use self::native::Stream;
use crate::Result;

const ADDRESS_FILE: &str = "relay-address";

pub(super) struct Socket(native::Listener);

/// Where a socket can be reached. Once this is dropped, it can't be found.
pub(super) struct Address {
    file: PathBuf,
    name: native::Name,
    #[cfg(windows)]
    _held: std::fs::File,
}

impl Socket {
    pub fn open(home: &Path) -> Result<(Self, Address)> {
        let (listener, name) = native::listen()?;
        let file = home.join(ADDRESS_FILE);
        crate::save_text(&file, &name.text())?;
        let address = Address {
            #[cfg(windows)]
            _held: native::hold(&file)?,
            file,
            name,
        };
        Ok((Self(listener), address))
    }

    pub fn accept(&self) -> io::Result<Stream> {
        native::accept(&self.0)
    }
}

impl Address {
    pub fn exists(&self) -> bool {
        self.file.exists() && self.name.exists()
    }

    pub fn connect(&self) -> io::Result<Stream> {
        native::connect(&self.name.text())
    }
}

impl Drop for Address {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.file);
    }
}

/// Connects to the window of a home.
pub(super) fn connect(home: &Path) -> io::Result<Stream> {
    let file = home.join(ADDRESS_FILE);
    let name = std::fs::read_to_string(&file)?;
    native::check_owner(&name, &file)?;
    native::connect(&name)
}
