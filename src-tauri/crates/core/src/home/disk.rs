//! Whether a folder is in a place where an open vault can be damaged, and where copies outlast an erasure.

#[cfg_attr(target_os = "linux", path = "disk/linux.rs")]
#[cfg_attr(target_os = "macos", path = "disk/macos.rs")]
#[cfg_attr(windows, path = "disk/windows.rs")]
mod native;

use std::ffi::OsStr;
use std::path::Path;

const NETWORK_SHARE: &str = "a network share";
/// The first words in the name of a service's folder or disk.
const SYNC_SERVICES: [(&str, &str); 8] = [
    ("onedrive", "OneDrive"),
    ("dropbox", "Dropbox"),
    ("icloud", "iCloud"),
    ("iclouddrive", "iCloud"),
    ("mobile documents", "iCloud"),
    ("googledrive", "Google Drive"),
    ("google drive", "Google Drive"),
    ("my drive", "Google Drive"),
];

/// What the system says of the disk that holds a folder.
#[derive(Default)]
struct Disk {
    is_remote: bool,
    /// Empty where a disk's name is part of its path.
    label: String,
}

fn service_named(name: &OsStr) -> Option<&'static str> {
    let name = name.to_string_lossy().to_lowercase();
    let begins_with =
        |words| name.strip_prefix(words).is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
    SYNC_SERVICES.iter().find(|(words, _)| begins_with(words)).map(|(_, service)| *service)
}

/// The service that syncs a folder, or the words for a network share. The folder need not exist yet.
pub(super) fn unsafe_place(folder: &Path) -> Option<&'static str> {
    // Through links, for the part of the path that exists so far.
    let existing = folder.ancestors().find(|path| path.exists()).unwrap_or(folder);
    // Some virtual disks can't give a real path.
    let real = existing.canonicalize().unwrap_or_else(|_| existing.to_owned());
    let disk = native::disk_of(&real).unwrap_or_default();
    let service = real.iter().chain(folder).chain([disk.label.as_ref()]).find_map(service_named);
    service.or(disk.is_remote.then_some(NETWORK_SHARE))
}
