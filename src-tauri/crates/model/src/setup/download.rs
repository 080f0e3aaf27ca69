//! Downloads a model from the hub. The file gets its real name only once its digest is right.

use std::fs::{self, File, TryLockError};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use reqwest::{Method, Response, StatusCode};
use umc_record::Digest;
use umc_worker::Job;

use crate::http::{self, Address};
use crate::{Error, Proxy, Recommendation, Result, Timeouts, digest_of};

/// Where recommended models come from.
pub const HUB: &str = "https://huggingface.co";

const MAX_REDIRECTS: usize = 5;

/// Downloads `model` into `folder`, with progress in bytes. After a cancel or an error, another call resumes.
pub fn download(
    hub: &str,
    proxy: Option<Proxy>,
    model: &Recommendation,
    folder: impl AsRef<Path>,
    job: &Job,
) -> Result<PathBuf> {
    let hub = Address::parse(hub)?.through(proxy);
    let source = hub.beside(hub.at(&format!("/{}/resolve/main/{}", model.repo, model.file)))?;
    let head = http::run(job, follow(&source, Method::HEAD, 0)).map_err(reworded)?;
    let (digest, size) = published(&head).ok_or(Error::NoDigest)?;

    let target = folder.as_ref().join(&model.file);
    fetch(&source, digest, size, &target, job).map(|()| target)
}

/// Downloads a file of this digest and size, unless `target` is that file already.
pub(super) fn fetch(source: &Address, digest: Digest, size: u64, target: &Path, job: &Job) -> Result<()> {
    if let Ok(file) = File::open(target)
        && digest_of(&file, job)? == digest
    {
        return Ok(());
    }
    target.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::Save)?;
    let partial = target.with_added_extension("part");
    let mut file = File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(&partial)
        .map_err(Error::Save)?;
    // Some network drives have no locks; the digest still guards the result there.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Err(Error::AlreadyDownloading);
    }
    http::run(job, fill(&mut file, source, size, job)).map_err(reworded)?;
    if digest_of(&file, job)? != digest {
        fs::remove_file(&partial).map_err(Error::Save)?;
        return Err(Error::WrongDigest);
    }
    umc_worker::flush(&file).and_then(|()| umc_worker::replace(&partial, target)).map_err(Error::Save)
}

/// A chat server's errors would have the user check an address that they never gave.
fn reworded(error: Error) -> Error {
    Error::Download(match error {
        Error::Unreachable { host, cause } => format!("{host} couldn't be reached: {cause}"),
        Error::CutOff | Error::Stalled => "the connection was lost".into(),
        Error::Redirected => "it was sent on to an address that isn't allowed".into(),
        other => return other,
    })
}

/// The hub gives a large file's SHA-256 and size with its redirect to the file.
fn published(response: &Response) -> Option<(Digest, u64)> {
    let digest = hex::FromHex::from_hex(http::header(response, "x-linked-etag")?.trim_matches('"')).ok()?;
    Some((Digest(digest), http::header(response, "x-linked-size")?.parse().ok()?))
}

async fn fill(file: &mut File, source: &Address, size: u64, job: &Job) -> Result<()> {
    let mut done = file.seek(SeekFrom::End(0)).map_err(Error::Save)?;
    if done >= size {
        return Ok(());
    }
    let mut response = follow(source, Method::GET, done).await?;
    if response.status() != StatusCode::PARTIAL_CONTENT {
        file.set_len(0).and_then(|()| file.rewind()).map_err(Error::Save)?;
        done = 0;
    }
    while done < size {
        let chunk = http::within(Timeouts::default().stall, response.chunk()).await?;
        let chunk = chunk.ok().flatten().ok_or(Error::CutOff)?;
        file.write_all(&chunk).map_err(Error::Save)?;
        done += chunk.len() as u64;
        job.step(done, size)?;
    }
    Ok(())
}

/// The only request that follows redirects: it carries no key and nothing of the user's.
async fn follow(source: &Address, method: Method, from_byte: u64) -> Result<Response> {
    let mut address = source.clone();
    for _ in 0..=MAX_REDIRECTS {
        let mut request = address.client()?.request(method.clone(), address.url().clone());
        if from_byte > 0 {
            request = request.header("range", format!("bytes={from_byte}-"));
        }
        let response = address.send(request, Timeouts::default().stall).await?;
        let status = response.status();
        if status.is_success() || (method == Method::HEAD && published(&response).is_some()) {
            return Ok(response);
        }
        let Some(location) = http::header(&response, "location").filter(|_| status.is_redirection()) else {
            return Err(Error::Download(format!(
                "{} answered with status {}",
                address.host(),
                status.as_u16()
            )));
        };
        let next = address.url().join(location).ok().and_then(|url| source.beside(url).ok());
        address = next.filter(|next| next.is_loopback() == source.is_loopback()).ok_or(Error::Redirected)?;
    }
    Err(Error::Redirected)
}
