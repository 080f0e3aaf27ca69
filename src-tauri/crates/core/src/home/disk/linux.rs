//! The table of mounts, which also tells one kind of FUSE disk from another.

use std::path::Path;

use super::Disk;

const REMOTE_KINDS: &str = "9p afs ceph cifs davfs fuse.glusterfs fuse.google-drive-ocamlfuse fuse.gvfsd-fuse \
    fuse.kio-fuse fuse.rclone fuse.s3fs fuse.sshfs lustre nfs nfs4 smb3";

pub(super) fn disk_of(path: &Path) -> Option<Disk> {
    let table = std::fs::read("/proc/self/mounts").ok()?;
    let table = String::from_utf8_lossy(&table);
    let mounts = table.lines().filter_map(|line| {
        let mut fields = line.split(' ').skip(1);
        Some((fields.next()?.replace(r"\040", " "), fields.next()?))
    });
    // Of two at one place, the later hides the earlier.
    let (_, kind) =
        mounts.filter(|(place, _)| path.starts_with(place)).max_by_key(|(place, _)| place.len())?;
    Some(Disk { is_remote: REMOTE_KINDS.split(' ').any(|it| it == kind), ..Disk::default() })
}
