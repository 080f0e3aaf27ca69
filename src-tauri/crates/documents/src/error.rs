//! Why a file gave no text. The caller names the file.

use serde::{Deserialize, Serialize};

use crate::{HEADER_SEARCH, MAX_FILE_BYTES, MAX_FILES, MAX_IMPORT_ROWS, RECOGNITION_FILES};

/// Why a file couldn't be read. A parser's own message can quote the file, so none is passed on.
#[derive(Debug, thiserror::Error, Serialize, Deserialize)]
pub enum Error {
    #[error("there is no such file; check its name and folder")]
    Missing,
    #[error("this is a folder; choose the files inside it")]
    Folder,
    #[error("the file is empty; if it is kept in the cloud, download it first")]
    Empty,
    #[error("the file is over the limit of {} MB; split it into smaller files", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("the file has no text in it; check that it is the right one")]
    NoText,
    #[error("no text could be recognised in the picture; check that it is sharp, and in print")]
    Scan,
    #[error(
        "text recognition needs {} and {}, which are missing or damaged; get them in the settings for the \
         model, or with `umc model get`",
        RECOGNITION_FILES[0],
        RECOGNITION_FILES[1]
    )]
    NoRecognition,
    #[error("the file is password-protected; open it, save a copy without the password and use that")]
    Password,
    #[error("the PDF is password-protected; give its password")]
    NeedsPassword,
    #[error("that isn't the PDF's password; check it and try again")]
    WrongPassword,
    #[error(
        "the helper process that reads files ended early, twice; try again, or save a new copy of the file"
    )]
    WorkerEnded,
    #[error("the file is damaged or incomplete; open it in the program that made it and save a new copy")]
    Damaged,
    #[error("the archive holds more than {MAX_FILES} files; unpack it and add its folders one at a time")]
    TooManyMembers,
    #[error("this type of file isn't supported; save it as PDF, Word, Excel, PowerPoint or UTF-8 text")]
    Unsupported,
    #[error("the file needs too much memory to read; split it, or save a new copy of it")]
    TooComplex,
    #[error("the file took too long to read; split it, or save a new copy of it")]
    TooSlow,
    #[error("notes can't be imported from this type of file; save it as CSV (UTF-8), XLSX or JSON Lines")]
    NotATable,
    #[error(
        "no column is headed \"fact\"; name it in a header row above the notes, within the first {HEADER_SEARCH} rows"
    )]
    NoFactColumn,
    #[error("two columns are headed \"{0}\"; rename or remove one")]
    RepeatedColumn(String),
    #[error("the file has no notes in it; put one in each row below the header")]
    NoRows,
    #[error("the file has more than {MAX_IMPORT_ROWS} rows; split it into smaller files")]
    TooManyRows,
    #[error("the file's quotation marks don't pair up, so its rows run together; correct them and try again")]
    Tangled,
    #[error(
        "this isn't a ChatGPT or Claude export; choose the zip that holds conversations.json, or that file"
    )]
    NotHistory,
    #[error(
        "this only lists the parts of an export; download the conversations zip that it names, and choose that"
    )]
    OnlyIndex,
    #[error("the export is damaged: {0}; download it again")]
    BrokenHistory(String),
    #[error("one conversation of the export is over the limit of {} MB; delete it on the site and export again", crate::MAX_CONVERSATION_BYTES >> 20)]
    ConversationTooLarge,
    #[serde(skip)]
    #[error("the file couldn't be read: {0}")]
    Read(#[source] std::io::Error),
    #[serde(skip)]
    #[error("the helper process that reads files couldn't be started: {0}")]
    Start(#[source] std::io::Error),
    #[serde(skip)]
    #[error(transparent)]
    Cancelled(#[from] umc_worker::Cancelled),
}

impl From<umc_worker::Error> for Error {
    fn from(error: umc_worker::Error) -> Self {
        match error {
            umc_worker::Error::Start(error) => Self::Start(error),
            umc_worker::Error::Died => Self::WorkerEnded,
            umc_worker::Error::TimedOut => Self::TooSlow,
            umc_worker::Error::Cancelled(cancelled) => Self::Cancelled(cancelled),
        }
    }
}

/// Stands in for any parser's error.
pub(crate) fn damaged<E>(_: E) -> Error {
    Error::Damaged
}
