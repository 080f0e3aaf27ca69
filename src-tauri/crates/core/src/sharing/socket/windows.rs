//! A named pipe that only its owner can open, and only from this computer.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;

use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{GenericNamespaced, ListenerOptions};
pub(crate) use interprocess::local_socket::{Listener, Stream};
use interprocess::os::windows::local_socket::ListenerOptionsExt;
use interprocess::os::windows::security_descriptor::SecurityDescriptor;
use windows_sys::Win32::Foundation::ERROR_SHARING_VIOLATION;
use windows_sys::Win32::Storage::FileSystem::{FILE_SHARE_DELETE, FILE_SHARE_READ};

pub(super) struct Name(String);

impl Name {
    pub fn text(&self) -> String {
        self.0.clone()
    }

    /// A pipe lasts for as long as it is open.
    pub fn exists(&self) -> bool {
        true
    }
}

pub(super) fn listen() -> io::Result<(Listener, Name)> {
    let name = format!("umc-vault-{:016x}", RandomState::new().hash_one(()));
    let owner_only = SecurityDescriptor::deserialize(widestring::u16cstr!("D:P(A;;GA;;;OW)"))?;
    let options = ListenerOptions::new().name(name.as_str().to_ns_name::<GenericNamespaced>()?);
    let listener = options.security_descriptor(owner_only).create_sync()?;
    Ok((listener, Name(name)))
}

pub(super) fn accept(listener: &Listener) -> io::Result<Stream> {
    listener.accept()
}

/// Keeps writers out of the address file, which shows [`check_owner`] that the window lives.
pub(super) fn hold(address_file: &Path) -> io::Result<File> {
    File::options().read(true).share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE).open(address_file)
}

/// The address outlives a window that was killed, and another user may have made a pipe of that name since.
pub(super) fn check_owner(_: &str, address_file: &Path) -> io::Result<()> {
    match File::options().write(true).open(address_file) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION.cast_signed()) => Ok(()),
        _ => Err(io::ErrorKind::PermissionDenied.into()),
    }
}

pub(super) fn connect(name: &str) -> io::Result<Stream> {
    Stream::connect(name.to_ns_name::<GenericNamespaced>()?)
}
