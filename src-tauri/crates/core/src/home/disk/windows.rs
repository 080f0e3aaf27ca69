//! A volume's kind and label. Google Drive's virtual disk passes for a fixed one, and its folders' names are
//! translated, so only its label gives it away.
#![allow(unsafe_code)]

use std::path::{Component, Path, Prefix};
use std::ptr::null_mut;

use widestring::{U16CStr, U16CString};
use windows_sys::Win32::Foundation::MAX_PATH;
use windows_sys::Win32::Storage::FileSystem::{GetDriveTypeW, GetVolumeInformationW};
use windows_sys::Win32::System::WindowsProgramming::DRIVE_REMOTE;

use super::Disk;

pub(super) fn disk_of(path: &Path) -> Option<Disk> {
    let Component::Prefix(prefix) = path.components().next()? else { return None };
    let root = match prefix.kind() {
        Prefix::UNC(..) | Prefix::VerbatimUNC(..) => {
            return Some(Disk { is_remote: true, ..Disk::default() });
        }
        Prefix::Disk(letter) | Prefix::VerbatimDisk(letter) => format!("{}:\\", char::from(letter)),
        _ => format!("{}\\", prefix.as_os_str().to_str()?),
    };
    let (root, mut label) = (U16CString::from_str(root).ok()?, [0; MAX_PATH as usize]);
    // SAFETY: `root` ends in a NUL, `label` is as long as it is said to be, and the other outputs are optional.
    let kind = unsafe {
        let (root, label) = (root.as_ptr(), label.as_mut_ptr());
        GetVolumeInformationW(root, label, MAX_PATH, null_mut(), null_mut(), null_mut(), null_mut(), 0);
        GetDriveTypeW(root)
    };
    let label = U16CStr::from_slice_truncate(&label).ok()?.to_string_lossy();
    Some(Disk { is_remote: kind == DRIVE_REMOTE, label })
}
