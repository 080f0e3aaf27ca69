//! The first stage of adding files: from what the user brought to the text of each document in it.
//! A folder or an archive stands for its members, and a message brings its attachments.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use umc_documents::{
    Contents, InnerFile, MAX_FILES, MAX_UNPACKED_BYTES, READERS_VERSION, Reader, is_clutter, networks_size,
};
use umc_protocol::guard;
use umc_protocol::text::clean;
use umc_record::{Digest, EntryNo};
use umc_vault::Reading;
use walkdir::WalkDir;

use crate::home::folders::file_name;
use crate::{Engagement, Error, Job, Result};

/// How deeply archives and messages may hold one another.
const MAX_DEPTH: usize = 5;
const ATTACHMENT: &str = "The attachment “";

/// Where a document's bytes are until it is stored.
pub(super) enum Bytes {
    /// They are read again then, so that a batch holds one file at a time.
    OnDisk(PathBuf),
    Unpacked(Vec<u8>),
}

impl Bytes {
    pub fn read(&self) -> Result<Cow<'_, [u8]>> {
        Ok(match self {
            Self::OnDisk(path) => umc_documents::read_file(path)?.into(),
            Self::Unpacked(bytes) => bytes.into(),
        })
    }
}

/// The message that a document is attached to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Parent {
    Stored(EntryNo),
    /// By its place in the batch.
    InBatch(usize),
}

/// What makes a file the same as another. Each message has its own attachments, so that none depends on what
/// becomes of another message.
pub(super) type Identity = (Option<Parent>, Digest);

/// A document with its text.
pub(super) struct Extracted {
    /// What it was called before it got a free name.
    pub given_name: String,
    pub bytes: Bytes,
    pub sha256: Digest,
    pub size: u32,
    pub pages: Vec<String>,
    pub reading: Reading,
    pub parent: Option<Parent>,
}

/// One file of a batch, and what came of reading it.
pub(super) struct Item<T> {
    pub name: String,
    /// Which of the paths that the user brought it came from.
    pub brought: usize,
    /// Whether it was found inside that path.
    pub is_inner: bool,
    /// The place in the batch of the same file, if it came twice.
    pub same_as: Option<usize>,
    pub outcome: Result<T>,
}

/// A stored document, as far as a second copy of it matters.
pub(super) struct Stored {
    pub entry: EntryNo,
    pub name: String,
    pub reading: Reading,
}

/// How a file was read, without its text.
pub(super) fn reading_of(contents: &Contents, password: Option<&str>) -> Reading {
    let Contents { recognised, gaps, .. } = contents;
    let (recognised, gaps, password) = (recognised.clone(), gaps.clone(), password.map(Into::into));
    let failed_networks = contents.lacked_networks.then(networks_size);
    Reading {
        readers: READERS_VERSION,
        has_attachments: !contents.files.is_empty(),
        failed_networks,
        recognised,
        gaps,
        password,
        ..Reading::default()
    }
}

/// The files of a folder and its subfolders by name, without those that a file manager hides.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !is_clutter(&entry.file_name().to_string_lossy());
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown);
    let files = entries.filter(|entry| !entry.as_ref().is_ok_and(|it| it.file_type().is_dir()));
    // A subfolder that can't be listed is reported as a file that can't be read.
    let path = |entry: walkdir::Result<walkdir::DirEntry>| {
        entry.map_or_else(|error| error.path().unwrap_or(folder).to_owned(), walkdir::DirEntry::into_path)
    };
    match files.map(path).take(MAX_FILES + 1).collect::<Vec<_>>() {
        files if files.is_empty() => Err(Error::Empty("folder")),
        files if files.len() > MAX_FILES => Err(Error::TooManyFiles),
        files => Ok(files),
    }
}

/// Reads one batch, in one worker.
pub(super) struct Extraction<'a> {
    engagement: &'a Engagement,
    reader: Reader,
    stored: &'a HashMap<Identity, Stored>,
    password: Option<&'a str>,
    job: &'a Job,
    items: Vec<Item<Extracted>>,
    /// The path being read, and how many files it has given.
    brought: (usize, usize),
    unpacked_bytes: usize,
}

impl<'a> Extraction<'a> {
    /// Every document in the paths. A message comes before its attachments.
    pub fn run(
        engagement: &'a Engagement,
        paths: &[PathBuf],
        stored: &'a HashMap<Identity, Stored>,
        password: Option<&'a str>,
        job: &'a Job,
    ) -> Result<Vec<Item<Extracted>>> {
        let mut this = Self {
            engagement,
            reader: Reader::default(),
            stored,
            password,
            job,
            items: Vec::new(),
            brought: (0, 0),
            unpacked_bytes: 0,
        };
        let listed =
            paths.iter().map(|path| if path.is_dir() { files_in(path) } else { Ok(vec![path.clone()]) });
        let listed: Vec<_> = listed.collect();
        let (mut done, total) = (0, listed.iter().flatten().map(Vec::len).sum::<usize>());
        for (index, (path, files)) in paths.iter().zip(listed).enumerate() {
            this.brought = (index, 0);
            let files = files.map_err(|error| _ = this.push(file_name(path), false, Err(error)));
            for file in files.unwrap_or_default() {
                job.step(done, total as u64)?;
                done += 1;
                let (name, depth) = (file_name(&file), usize::from(file != *path));
                if let Err(error) = this.read(&name, Bytes::OnDisk(file), None, depth) {
                    this.push(name, depth > 0, Err(error));
                }
            }
        }
        job.check()?;
        Ok(this.items)
    }

    fn push(&mut self, name: String, is_inner: bool, outcome: Result<Extracted>) -> &mut Item<Extracted> {
        self.items.push_mut(Item { name, brought: self.brought.0, is_inner, same_as: None, outcome })
    }

    /// The contents, and the password if they needed it.
    fn contents(&mut self, file: (&str, &[u8], Digest)) -> Result<(Contents, Option<&'a str>)> {
        let mut read = |password| self.engagement.read_resuming(&mut self.reader, file, password, self.job);
        match read(None) {
            Err(error) if error.is_about_password() && self.password.is_some() => {
                Ok((read(self.password)?, self.password))
            }
            contents => Ok((contents?, None)),
        }
    }

    /// The place of the same file in the batch so far.
    fn place_of(&self, identity: Identity) -> Option<usize> {
        let is_same =
            |item: &Item<Extracted>| item.outcome.as_ref().is_ok_and(|it| (it.parent, it.sha256) == identity);
        self.items.iter().position(is_same)
    }

    fn read(&mut self, name: &str, bytes: Bytes, parent: Option<Parent>, depth: usize) -> Result<()> {
        let original = bytes.read()?;
        let (sha256, size) = (Digest::of(&original), original.len() as u32);
        if let Some(at) = self.place_of((parent, sha256)) {
            let outcome = Err(Error::AlreadyStored(self.items[at].name.clone()));
            self.push(name.into(), depth > 0, outcome).same_as = Some(at);
            return Ok(());
        }
        if let Some(stored) = self.stored.get(&(parent, sha256)) {
            return self.look_again(stored, (name, &original, sha256), depth);
        }
        if self.was_taken_back((parent, sha256)) {
            return Ok(());
        }
        let (contents, password) = self.contents((name, &original, sha256))?;
        drop(original);
        let reading = reading_of(&contents, password);
        let Contents { pages, files, gaps, .. } = contents;
        // An archive is no document: it stands for its members.
        if pages.is_empty() {
            gaps.into_iter()
                .for_each(|gap| self.leave_out(name.into(), (parent, sha256), Error::Unread(gap)));
            return self.read_inner(files, parent, depth);
        }
        let own = Parent::InBatch(self.items.len());
        let document = Extracted { given_name: name.into(), bytes, sha256, size, pages, reading, parent };
        self.push(name.into(), depth > 0, Ok(document));
        self.read_inner(files, Some(own), depth)
    }

    /// Whether a file that isn't stored once was, as an attachment: it has been erased or misfiled.
    fn was_taken_back(&self, (parent, sha256): Identity) -> bool {
        let Some(Parent::Stored(message)) = parent else { return false };
        self.stored.values().any(|it| it.entry == message && it.reading.added.contains(&sha256))
    }

    /// A stored document may hold attachments, at any depth, that were refused, unreadable or cut off by a stop.
    /// Otherwise it is only a second copy.
    fn look_again(&mut self, stored: &Stored, file: (&str, &[u8], Digest), depth: usize) -> Result<()> {
        let before = self.items.len();
        if stored.reading.has_attachments
            && let Ok((contents, _)) = self.contents(file)
        {
            self.read_inner(contents.files, Some(Parent::Stored(stored.entry)), depth)?;
        }
        if self.items[before..].iter().all(|it| matches!(it.outcome, Err(Error::AlreadyStored(_)))) {
            self.items.truncate(before);
            return Err(Error::AlreadyStored(stored.name.clone()));
        }
        Ok(())
    }

    fn read_inner(&mut self, files: Vec<InnerFile>, parent: Option<Parent>, depth: usize) -> Result<()> {
        for InnerFile { name, bytes } in files {
            self.job.check()?;
            let identity = (parent, Digest::of(&bytes));
            if let Err(error) = self.unpack(&name, bytes, parent, depth + 1) {
                self.leave_out(name, identity, error);
            }
        }
        Ok(())
    }

    fn unpack(&mut self, name: &str, bytes: Vec<u8>, parent: Option<Parent>, depth: usize) -> Result<()> {
        (self.brought.1, self.unpacked_bytes) = (self.brought.1 + 1, self.unpacked_bytes + bytes.len());
        if depth > MAX_DEPTH {
            Err(Error::TooDeep)
        } else if self.brought.1 > MAX_FILES || self.unpacked_bytes > MAX_UNPACKED_BYTES {
            Err(Error::TooManyFiles)
        } else {
            self.read(name, Bytes::Unpacked(bytes), parent, depth)
        }
    }

    /// An attachment that can't be read is a gap in its message. Any other inner file has a line of its own.
    fn leave_out(&mut self, name: String, (parent, sha256): Identity, error: Error) {
        if let Some(Parent::InBatch(message)) = parent
            && let Ok(message) = &mut self.items[message].outcome
            && !matches!(error, Error::AlreadyStored(_))
        {
            note_gap(&mut message.reading, &name, sha256, &error.sentence());
            if !error.is_about_password() {
                return;
            }
        }
        self.push(name, true, Err(error));
    }
}

/// Says in a message's reading why an attachment is no document.
pub(super) fn note_gap(message: &mut Reading, name: &str, attachment: Digest, why: &str) {
    let gap = format!("{ATTACHMENT}{}” isn't among the documents. {why}", clean(&guard::mask_secrets(name)));
    message.gaps.push(gap.clone());
    message.left_out.push((attachment, gap));
}

/// Takes from a message's reading what it says of an attachment. Another of that name keeps its gap.
pub(super) fn forget_gap(message: &mut Reading, attachment: Digest) {
    for (_, gap) in message.left_out.extract_if(.., |(it, _)| *it == attachment) {
        if let Some(at) = message.gaps.iter().position(|it| *it == gap) {
            message.gaps.remove(at);
        }
    }
    message.refused.retain(|(it, _)| *it != attachment);
}

/// Whether a message's file holds an attachment that is no document, and that nothing has therefore checked.
pub(crate) fn holds_unread_attachment(reading: &Reading) -> bool {
    reading.gaps.iter().any(|gap| gap.starts_with(ATTACHMENT))
}
