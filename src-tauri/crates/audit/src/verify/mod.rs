//! Checking a file that anyone may have made: telling what it is, and holding it to what the reader expects.

mod archive;
mod bag;
mod bundle;

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Serialize;
use ts_rs::TS;
use umc_record::{Checkpoint, EntryNo};
use umc_worker::Job;

use crate::signed::Signed;
use crate::tally::Tally;
use crate::text::{clip, one_line};
use crate::{Error, Indexed, MAX_SIGNED_BYTES};

/// An age file names its own cost. This one takes 1 GiB, four times what `age` asks for.
const MAX_SCRYPT_LOG_N: u8 = 20;
const MAX_ZIP_BYTES: u64 = u32::MAX as u64;

/// What the reader knows from elsewhere.
#[derive(Clone, Default)]
pub struct Expect {
    /// An older bundle or receipt, which this bundle must continue.
    pub extends: Option<PathBuf>,
    /// The key's fingerprint, with or without `SHA256:`.
    pub signer: Option<String>,
    /// For an encrypted bundle, and for the older one.
    pub passphrase: Option<String>,
}

/// The four things that UMC Vault signs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Artifact {
    #[default]
    Bundle,
    Receipt,
    Certificate,
    Index,
}

impl std::fmt::Display for Artifact {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Bundle => "bundle",
            Self::Receipt => "receipt",
            Self::Certificate => "certificate of destruction",
            Self::Index => "index",
        })
    }
}

/// A file that passed every check. Its texts are single lines, free of control characters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Verified {
    pub what: Artifact,
    /// Of the key that signed it. Only comparing it with a trusted copy shows whose key that is.
    pub fingerprint: String,
    pub client: Option<String>,
    pub session: Option<String>,
    pub title: Option<String>,
    pub prepared_by: Option<String>,
    /// By the signer's own clock.
    #[ts(type = "string")]
    pub created: Timestamp,
    /// The size of the log; 0 for an index.
    pub entries: u32,
    pub disclosed: u32,
    pub withheld: u32,
    pub erased: u32,
    /// A bundle's filter in words.
    pub filter: String,
    /// The size of the older log that this one was shown to continue.
    pub extends: Option<EntryNo>,
    /// What an index lists.
    pub bundles: Vec<Indexed>,
}

/// A sound file, and the checkpoint in it. Only an index has none.
type Checked = (Verified, Option<Checkpoint>);

/// Checks a bundle (a zip, or an age file of one), a receipt, a certificate or an index.
pub fn verify(path: &Path, expect: &Expect, job: &Job) -> Result<Verified, Error> {
    let passphrase = expect.passphrase.as_deref();
    let earlier = expect.extends.as_deref().map(|path| match check(path, passphrase, None, job) {
        Ok((verified, Some(checkpoint))) => Ok((verified.fingerprint, checkpoint)),
        Ok(_) => Err(Error::NotAnExtension("that is an index; choose a bundle or a receipt")),
        Err(error @ (Error::Cancelled(_) | Error::NeedsPassphrase)) => Err(error),
        Err(error) => Err(Error::Earlier(error.into())),
    });
    let earlier = earlier.transpose()?;
    let (mut verified, checkpoint) = check(path, passphrase, earlier.as_ref().map(|(_, old)| old), job)?;

    let bare = |fingerprint: &str| fingerprint.trim().trim_start_matches("SHA256:").to_owned();
    if expect.signer.as_ref().is_some_and(|signer| bare(signer) != bare(&verified.fingerprint)) {
        return Err(Error::OtherSigner(verified.fingerprint));
    }
    let Some((old_fingerprint, old)) = earlier else { return Ok(verified) };
    let fault = match checkpoint {
        Some(new) if new.origin != old.origin => "the two are records of different vaults",
        Some(_) if verified.fingerprint != old_fingerprint => "the two were signed by different keys",
        Some(new) if new.size < old.size => "it has fewer entries; it is the older one, or was rolled back",
        Some(new) if new == old || verified.extends.is_some() => {
            verified.extends = Some(old.size);
            return Ok(verified);
        }
        Some(new) if new.size == old.size || verified.what == Artifact::Bundle => {
            "entries that the earlier file vouches for have been rewritten"
        }
        _ => "only a bundle holds the entries that could show it",
    };
    Err(Error::NotAnExtension(fault))
}

/// Sets `extends` if the file is a bundle whose log passes through the root of `earlier`.
fn check(
    path: &Path,
    passphrase: Option<&str>,
    earlier: Option<&Checkpoint>,
    job: &Job,
) -> Result<Checked, Error> {
    let mut file = open(path)?;
    let mut start = Vec::new();
    file.by_ref().take(32).read_to_end(&mut start).and_then(|_| file.rewind()).map_err(Error::Read)?;
    if start.starts_with(b"PK") {
        bundle::check(file, earlier, job)
    } else if start.starts_with(b"age-encryption.org/") {
        bundle::check(decrypt(file, passphrase.ok_or(Error::NeedsPassphrase)?)?, earlier, job)
    } else {
        let mut text = Vec::new();
        file.take(MAX_SIGNED_BYTES + 1).read_to_end(&mut text).map_err(Error::Read)?;
        if text.len() as u64 > MAX_SIGNED_BYTES {
            return Err(Error::Unrecognised);
        }
        check_signed(&Signed::open(&String::from_utf8_lossy(&text))?, path, job)
    }
}

fn open(path: &Path) -> Result<BufReader<File>, Error> {
    // Asked before opening, because opening a pipe waits for ever.
    let metadata = path.metadata().map_err(Error::Read)?;
    if !metadata.is_file() {
        return Err(Error::Request("that isn't a file; choose the zip itself, not a folder".into()));
    }
    if metadata.len() > MAX_ZIP_BYTES {
        return Err(Error::Limit(4, "GiB in a file"));
    }
    File::open(path).map(BufReader::new).map_err(Error::Read)
}

fn decrypt(mut file: BufReader<File>, passphrase: &str) -> Result<impl Read + Seek + use<>, Error> {
    // The library reads a header of any length, and a passphrase's takes 150 bytes.
    age::Decryptor::new_buffered(file.by_ref().take(4096)).map_err(|_| Error::Undecryptable)?;
    file.rewind().map_err(Error::Read)?;
    let mut identity = age::scrypt::Identity::new(passphrase.into());
    identity.set_max_work_factor(MAX_SCRYPT_LOG_N);
    let mut zip = age::Decryptor::new_buffered(file)
        .and_then(|decryptor| decryptor.decrypt(std::iter::once(&identity as &dyn age::Identity)))
        .map_err(|error| match error {
            age::DecryptError::DecryptionFailed | age::DecryptError::NoMatchingKeys => Error::WrongPassphrase,
            _ => Error::Undecryptable,
        })?;
    zip.seek(io::SeekFrom::End(0)).map_err(|_| Error::Undecryptable)?;
    Ok(zip)
}

fn check_signed(signed: &Signed, path: &Path, job: &Job) -> Result<Checked, Error> {
    let malformed = || Error::Record(umc_record::Error::Malformed("signed file"));
    let (checkpoint, mut bundles) = match signed.what {
        Artifact::Index => (None, signed.bundles().ok_or_else(malformed)?),
        _ => (Some(signed.checkpoint().ok_or_else(malformed)?), Vec::new()),
    };
    for bundle in &mut bundles {
        job.check()?;
        let beside = path.with_file_name(&bundle.file);
        bundle.found = beside.is_file();
        if bundle.found {
            let mut file = Tally::new(open(&beside)?);
            io::copy(&mut file, &mut io::sink()).map_err(Error::Read)?;
            if file.digest() != bundle.sha256 {
                return Err(Error::file(&bundle.file, "isn't the one that the index lists"));
            }
        }
    }
    let field = |name| signed.field(name).map(shown);
    let verified = Verified {
        what: signed.what,
        fingerprint: signed.signer.fingerprint(),
        client: field("Client"),
        session: field("Session"),
        title: field("Engagement"),
        prepared_by: field("Prepared-By"),
        created: signed.field("Issued").and_then(|time| time.parse().ok()).ok_or_else(malformed)?,
        entries: checkpoint.as_ref().map_or(0, |checkpoint| checkpoint.size),
        bundles,
        ..Verified::default()
    };
    Ok((verified, checkpoint))
}

/// A stranger's text, made fit for a terminal or a dialog.
fn shown(text: &str) -> String {
    one_line(&clip(text, 500))
}
