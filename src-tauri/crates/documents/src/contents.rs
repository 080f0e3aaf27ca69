//! What reading a file gives.

use serde::{Deserialize, Serialize};

/// A file's text, what is missing from it, and the files that it carries. It has text, or files, or both.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contents {
    /// A string a page; an empty page keeps its place. An archive has none.
    pub pages: Vec<String>,
    /// The pages, counted from 1, whose text was recognised from a picture.
    pub recognised: Vec<u32>,
    /// What couldn't be read, each as a sentence for the user and the model: "Page 3 has no text."
    pub gaps: Vec<String>,
    /// Whether some of it needed the networks for text recognition, and they were missing or didn't work.
    pub lacked_networks: bool,
    /// Attachments or an archive's members, still unread. They cross the pipe as raw bytes.
    #[serde(skip)]
    pub files: Vec<InnerFile>,
}

/// A file inside another.
#[derive(Debug, PartialEq, Eq)]
pub struct InnerFile {
    /// Without its folders.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl From<Vec<String>> for Contents {
    fn from(pages: Vec<String>) -> Self {
        Self { pages, ..Self::default() }
    }
}

/// A page whose text was recognised. That is slow, so a reading that was cut short can be handed these again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RecognisedPage {
    pub(crate) index: usize,
    pub(crate) text: String,
    pub(crate) gaps: Vec<crate::text::Gap>,
}
