//! A model file as the app sees it: four magic bytes and a digest.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use sha2::{Digest as _, Sha256};
use umc_record::Digest;
use umc_worker::Job;

use crate::{Error, Result};

/// Opens a GGUF file, and gives its absolute path.
pub(super) fn open(path: &Path) -> Result<(PathBuf, File)> {
    let path = std::path::absolute(path).map_err(Error::Unreadable)?;
    if path.to_str().is_none() {
        return Err(Error::Unreadable(io::ErrorKind::InvalidFilename.into()));
    }
    // Opening a pipe would block.
    if !fs::metadata(&path).map_err(Error::Unreadable)?.is_file() {
        return Err(Error::NotGguf);
    }
    let mut file = File::open(&path).map_err(Error::Unreadable)?;
    let mut magic = Vec::new();
    (&mut file).take(4).read_to_end(&mut magic).map_err(Error::Unreadable)?;
    if magic == b"GGUF" { Ok((path, file)) } else { Err(Error::NotGguf) }
}

/// The SHA-256 of a whole file, with progress in bytes.
pub fn digest_of(mut file: &File, job: &Job) -> Result<Digest> {
    let total = file.metadata().map_err(Error::Unreadable)?.len();
    file.rewind().map_err(Error::Unreadable)?;
    let (mut hasher, mut buffer, mut done) = (Sha256::new(), vec![0; 256 << 10], 0);
    loop {
        job.step(done, total)?;
        match file.read(&mut buffer).map_err(Error::Unreadable)? {
            0 => return Ok(Digest(hasher.finalize().into())),
            read => {
                hasher.update(&buffer[..read]);
                done += read as u64;
            }
        }
    }
}

/// Hashing gigabytes takes seconds, so it is done once for each path, size and time of change.
pub(super) fn cached_digest(path: &Path, file: File, cache: &Path, job: &Job) -> Result<Digest> {
    let metadata = file.metadata().map_err(Error::Unreadable)?;
    let version = format!("{path:?} {} {:?}", metadata.len(), metadata.modified().ok());
    let note = cache.join(format!("{}.sha256", Digest::of(version.as_bytes())));
    // The digest goes into the record, so a damaged note must not pass for one.
    let checked = |digest: Digest| format!("{digest} {}", Digest::of(&digest.0));
    let noted = fs::read_to_string(&note).unwrap_or_default();
    if let Some(digest) = noted.get(..64).and_then(|text| hex::FromHex::from_hex(text).ok()).map(Digest)
        && checked(digest) == noted
    {
        return Ok(digest);
    }
    let digest = digest_of(&file, job)?;
    // Without a cache the model still works.
    let _ = fs::create_dir_all(cache).and_then(|()| fs::write(note, checked(digest)));
    Ok(digest)
}
