//! A mount's flags.

use std::path::Path;

use super::Disk;

/// `MNT_LOCAL` in `sys/mount.h`.
const IS_LOCAL: u32 = 0x1000;

pub(super) fn disk_of(path: &Path) -> Option<Disk> {
    Some(Disk { is_remote: rustix::fs::statfs(path).ok()?.f_flags & IS_LOCAL == 0, ..Disk::default() })
}
