//! Opening a stranger's zip. Whatever is odd is refused before anything is unpacked.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};

use umc_record::Digest;
use umc_worker::Job;
use zip::ZipArchive;
use zip::read::{ArchiveOffset, Config};

use crate::Error;
use crate::format::*;
use crate::tally::Tally;

const DAMAGED: &str = "is damaged and can't be unpacked";
const MAX_FILES: u64 = MAX_DOCUMENTS as u64 + 32;

/// A zip that holds nothing but plainly named files in the bundle's folder.
pub struct Archive<'a, R> {
    zip: ZipArchive<R>,
    /// The place in the zip and the size of each file, by its name inside the folder.
    pub files: BTreeMap<String, (usize, u64)>,
    job: &'a Job,
    done: u64,
    total: u64,
}

impl<'a, R: Read + Seek> Archive<'a, R> {
    pub fn open(mut source: R, job: &'a Job) -> Result<Self, Error> {
        check_end(&mut source)?;
        let damaged = |_| Error::Zip("has a damaged list of files");
        let config = Config { archive_offset: ArchiveOffset::Known(0) };
        let mut zip = ZipArchive::with_config(config, source).map_err(damaged)?;
        if zip.has_duplicate_names() {
            return Err(Error::Zip("holds two files of the same name"));
        }
        let (mut files, mut total) = (BTreeMap::new(), 0);
        for index in 0..zip.len() {
            let file = zip.by_index_data(index).map_err(damaged)?;
            let path = String::from_utf8_lossy(file.name_raw());
            let Some(name) = path.strip_prefix(FOLDER).filter(|name| is_plain(name)) else {
                return Err(Error::file(&path, "has an unsafe name, or lies outside the bundle's folder"));
            };
            if ["", "data/", DOCUMENTS].contains(&name) && file.size() == 0 {
                continue;
            }
            if file.is_symlink() || file.encrypted() {
                return Err(Error::file(
                    name,
                    "is a link or has a zip password, which no bundle's file does",
                ));
            }
            total = file.size().saturating_add(total);
            if total > MAX_BUNDLE_BYTES {
                return Err(Error::Limit(MAX_BUNDLE_BYTES >> 30, "GiB in a bundle"));
            }
            if file.size() > file.compressed_size().saturating_mul(MAX_RATIO) {
                return Err(Error::file(name, "unpacks to far more than any bundle's file does"));
            }
            files.insert(name.to_owned(), (index, file.size()));
        }
        // Otherwise another program could unpack other files than the ones checked here.
        if zip.validate_header_consistency().is_err() {
            return Err(Error::Zip("holds files that don't agree with its list of them"));
        }
        Ok(Self { zip, files, job, done: 0, total })
    }

    /// Hands over each line without its line feed, and returns the file's digest.
    pub fn lines(
        &mut self,
        name: &str,
        mut each: impl FnMut(&str) -> Result<(), Error>,
    ) -> Result<Digest, Error> {
        let mut line = Vec::new();
        self.unpack(name, |file| {
            line.clear();
            file.take(MAX_LINE_BYTES).read_until(b'\n', &mut line).map_err(|_| Error::file(name, DAMAGED))?;
            let text = line.strip_suffix(b"\n").and_then(|line| str::from_utf8(line).ok());
            each(text.ok_or_else(|| Error::file(name, "has a line that is cut off, too long or not text"))?)?;
            Ok(line.len())
        })
    }

    /// A small file, whole.
    pub fn text(&mut self, name: &str) -> Result<String, Error> {
        if self.files.get(name).is_some_and(|&(_, size)| size > MAX_LINE_BYTES) {
            return Err(Error::file(name, "is far larger than it can be in a bundle"));
        }
        let mut text = String::new();
        self.unpack(name, |file| file.read_to_string(&mut text).map_err(|_| Error::file(name, DAMAGED)))?;
        Ok(text)
    }

    pub fn digest(&mut self, name: &str) -> Result<Digest, Error> {
        self.unpack(name, |file| {
            let length = file.fill_buf().map_err(|_| Error::file(name, DAMAGED))?.len();
            file.consume(length);
            Ok(length)
        })
    }

    /// Calls `take` until the file is used up. It says how many bytes it took.
    fn unpack(
        &mut self,
        name: &str,
        mut take: impl FnMut(&mut dyn BufRead) -> Result<usize, Error>,
    ) -> Result<Digest, Error> {
        let &(index, size) = self.files.get(name).ok_or_else(|| Error::file(name, "is missing"))?;
        let packed = self.zip.by_index(index).map_err(|_| Error::file(name, DAMAGED))?;
        // The stated size is only a claim. One byte more shows a false one.
        let mut file = BufReader::with_capacity(1 << 16, Tally::new(packed.take(size + 1)));
        while !file.fill_buf().map_err(|_| Error::file(name, DAMAGED))?.is_empty() {
            self.done += take(&mut file)? as u64;
            self.job.step(self.done.min(self.total), self.total)?;
        }
        let tally = file.into_inner();
        if tally.bytes == size { Ok(tally.digest()) } else { Err(Error::file(name, DAMAGED)) }
    }
}

fn is_plain(name: &str) -> bool {
    name.split('/').all(|part| part.chars().all(is_portable) && !part.ends_with('.'))
}

/// Looks at the zip's last record, so that the library never searches a long file or loads a huge list.
fn check_end(source: &mut (impl Read + Seek)) -> Result<(), Error> {
    let mut end = [0; 22];
    let position = source.seek(SeekFrom::End(-22)).and_then(|at| source.read_exact(&mut end).map(|()| at));
    let [count, list_bytes, list_start] = [10..12, 12..16, 16..20].map(|place| number(&end[place]));
    if !end.starts_with(b"PK\x05\x06") {
        return Err(Error::Zip("is cut short, or has something added at its end"));
    }
    if count > MAX_FILES || list_bytes > MAX_FILES * 256 {
        return Err(Error::Limit(MAX_DOCUMENTS as u64, "documents in a bundle"));
    }
    let mut list = vec![0; list_bytes as usize];
    let is_sound = position.ok() == Some(list_start + list_bytes)
        && source.seek(SeekFrom::Start(list_start)).and_then(|_| source.read_exact(&mut list)).is_ok()
        && has_one_reading(&list, count);
    if is_sound { Ok(()) } else { Err(Error::Zip("has a damaged list of files")) }
}

/// Whether every program finds the same files in the list. The library stops at the count, but others
/// read on to the list's end, or follow a pointer there to a 64-bit list.
fn has_one_reading(list: &[u8], count: u64) -> bool {
    let rest = (0..count).try_fold(list, |rest, _| {
        // A record has 46 bytes, and then a name, extra fields and a comment, whose lengths it gives.
        let lengths: u64 = rest.get(28..34)?.chunks(2).map(number).sum();
        rest.get(46 + lengths as usize..)
    });
    rest.is_some_and(<[u8]>::is_empty)
        && list.last_chunk::<20>().is_none_or(|pointer| !pointer.starts_with(b"PK\x06\x07"))
}

fn number(little_endian: &[u8]) -> u64 {
    little_endian.iter().rfold(0, |number, &byte| number * 256 + u64::from(byte))
}
