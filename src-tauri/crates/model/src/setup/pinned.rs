//! Getting a small model whose every file is known beforehand. Nothing is parsed or kept unless it matches.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use umc_record::Digest;
use umc_worker::Job;

use super::bert;
use super::download::fetch;
use crate::http::Address;
use crate::{Error, Proxy, Result, digest_of};

/// A file with exactly this content.
#[derive(Clone, Copy)]
pub struct Pinned<'a> {
    pub name: &'a str,
    pub bytes: u64,
    pub sha256: &'a str,
}

/// How the app's files are made from the publisher's.
#[derive(Clone, Copy)]
pub enum Recipe<'a> {
    ConvertBert,
    Unzip { archive: &'a str, folder: &'a str },
}

/// A model that one of the app's features rests on.
#[derive(Clone, Copy)]
pub struct SmallModel<'a> {
    pub name: &'a str,
    pub licence: &'a str,
    /// What the user loses, as a clause.
    pub without_it: &'a str,
    /// The publisher's folder.
    pub address: &'a str,
    pub published: &'a [Pinned<'a>],
    pub recipe: Recipe<'a>,
    /// What the app uses.
    pub files: &'a [Pinned<'a>],
}

impl Pinned<'_> {
    fn digest(&self) -> Result<Digest> {
        hex::FromHex::from_hex(self.sha256).map(Digest).map_err(|_| Error::NoDigest)
    }

    /// Whether `folder` has it, whole.
    pub fn is_in(&self, folder: &Path, job: &Job) -> Result<bool> {
        let path = folder.join(self.name);
        if !path.metadata().is_ok_and(|it| it.is_file() && it.len() == self.bytes) {
            return Ok(false);
        }
        Ok(digest_of(&File::open(path).map_err(Error::Unreadable)?, job)? == self.digest()?)
    }

    fn save(&self, content: &[u8], folder: &Path) -> Result<()> {
        if Digest::of(content) != self.digest()? {
            return Err(Error::WrongDigest);
        }
        let partial = folder.join(format!("{}.{}.part", self.name, std::process::id()));
        let write = || {
            fs::create_dir_all(folder)?;
            let mut file = File::create(&partial)?;
            file.write_all(content).and_then(|()| umc_worker::flush(&file))?;
            umc_worker::replace(&partial, &folder.join(self.name))
        };
        write().inspect_err(|_| drop(fs::remove_file(&partial))).map_err(Error::Save)
    }
}

fn are_in(files: &[Pinned], folder: &Path, job: &Job) -> Result<bool> {
    files.iter().try_fold(true, |so_far, file| Ok(so_far && file.is_in(folder, job)?))
}

impl SmallModel<'_> {
    /// Where a download goes first.
    pub fn host(&self) -> Result<String> {
        Ok(Address::parse(self.address)?.host().into())
    }

    /// Downloads it into `folder`, with progress in bytes. After a cancel or an error, another call resumes.
    pub fn download(&self, proxy: Option<Proxy>, folder: &Path, job: &Job) -> Result<()> {
        let scratch = folder.join(format!("{}.unfinished", self.name));
        for file in self.published {
            let source = Address::parse(&format!("{}{}", self.address, file.name))?.through(proxy.clone());
            fetch(&source, file.digest()?, file.bytes, &scratch.join(file.name), job)?;
        }
        self.make(&scratch, folder, job)?;
        fs::remove_dir_all(scratch).map_err(Error::Save)
    }

    /// Puts it into `folder`, if `from` has either the app's files or the publisher's. Says whether it had.
    pub fn copy(&self, from: &Path, folder: &Path, job: &Job) -> Result<bool> {
        if are_in(self.files, from, job)? {
            for file in self.files {
                file.save(&fs::read(from.join(file.name)).map_err(Error::Unreadable)?, folder)?;
            }
        } else if are_in(self.published, from, job)? {
            self.make(from, folder, job)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn make(&self, published: &Path, folder: &Path, job: &Job) -> Result<()> {
        for file in self.files {
            job.check()?;
            let content = match self.recipe {
                Recipe::ConvertBert => bert::convert(published, file.name.trim_end_matches(".gguf")),
                Recipe::Unzip { archive, folder } => {
                    unzip(&published.join(archive), &format!("{folder}/{}", file.name))
                }
            };
            file.save(&content.map_err(Error::Unreadable)?, folder)?;
        }
        Ok(())
    }
}

fn unzip(archive: &Path, name: &str) -> io::Result<Vec<u8>> {
    let mut content = Vec::new();
    zip::ZipArchive::new(File::open(archive)?)?.by_name(name)?.read_to_end(&mut content)?;
    Ok(content)
}
