//! Users' files as text, and as notes to import.
//! The app reads a file once and hands its bytes to a [`Reader`]. Every parser runs in a keyless
//! worker, so a file that crashes one, or never ends, costs one message.

mod contents;
mod error;
mod format;
mod history;
mod import;
mod look;
mod networks;
mod reader;
mod serve;
mod sheets;
mod text;
#[doc(hidden)]
pub mod without_worker;

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::time::Duration;

pub use contents::{Contents, InnerFile, RecognisedPage};
pub use error::Error;
pub use format::decode;
pub use history::{LeftOut, MAX_CONVERSATION_BYTES, PastConversation, PastTurn, Wanted, read_history};
pub use import::{Imported, Row};
pub use look::{PagePicture, WantedPage, is_drawable};
pub use networks::{RECOGNITION_FILES, networks_size};
pub use reader::{Reader, Resuming};
pub use serve::serve;

/// The largest file that is read, and the most text that one may hold.
pub const MAX_FILE_BYTES: u64 = 200 << 20;
/// The most files in one folder, or in one file with all that it holds.
pub const MAX_FILES: usize = 2_000;
/// Files from inside others wait in RAM for the user's yes. This is the most of them in one batch.
pub const MAX_UNPACKED_BYTES: usize = 1 << 30;
/// The most data rows in one import.
pub const MAX_IMPORT_ROWS: usize = 500_000;
/// How many rows from the top an import's header may be.
pub const HEADER_SEARCH: usize = 100;
/// The most memory that the worker may use on one file.
pub const MAX_WORKER_BYTES: u64 = 2 << 30;
/// The longest that the worker may spend on one page of a PDF, or on a whole file of another kind.
pub const MAX_STEP_TIME: Duration = Duration::from_secs(120);
/// The longest that the worker may spend on one file, besides [`PAGE_TIME`].
pub const MAX_FILE_TIME: Duration = Duration::from_secs(600);
/// What each page adds to a file's time, so that a slow computer can recognise a long scan.
pub const PAGE_TIME: Duration = Duration::from_secs(10);

/// Rises when the readers change what they give for a file, so that stored documents are read again.
pub const READERS_VERSION: u32 = 2;

/// What a picker of documents offers.
pub const EXTENSIONS: &[&str] = &[
    "pdf", "jpg", "jpeg", "png", "tif", "tiff", "docx", "doc", "rtf", "odt", "xlsx", "xlsm", "xls", "ods",
    "csv", "tsv", "pptx", "ppt", "odp", "eml", "msg", "ics", "vtt", "srt", "html", "htm", "md", "markdown",
    "txt", "zip",
];
/// What a picker of notes to import offers.
pub const IMPORT_EXTENSIONS: &[&str] = &["csv", "tsv", "txt", "xlsx", "jsonl", "ndjson", "json"];

fn open_file(path: &Path) -> Result<File, Error> {
    // Asked first, since Windows refuses to open a folder as it would a forbidden file.
    if path.is_dir() {
        return Err(Error::Folder);
    }
    File::open(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => Error::Missing,
        _ => Error::Read(error),
    })
}

/// Reads a whole file or pipe, up to [`MAX_FILE_BYTES`].
pub fn read_file(path: impl AsRef<Path>) -> Result<Vec<u8>, Error> {
    let file = open_file(path.as_ref())?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    if size > MAX_FILE_BYTES {
        return Err(Error::TooLarge);
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(Error::Read)?;
    check_size(&bytes)?;
    Ok(bytes)
}

/// Whether a file or folder is one that systems and Office leave beside a user's own, and hide.
pub fn is_clutter(name: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with('.')
        || name.starts_with("~$")
        || matches!(&*name, "thumbs.db" | "desktop.ini" | "__macosx")
}

fn check_size(bytes: &[u8]) -> Result<(), Error> {
    match bytes.len() as u64 {
        0 => Err(Error::Empty),
        1..=MAX_FILE_BYTES => Ok(()),
        _ => Err(Error::TooLarge),
    }
}
