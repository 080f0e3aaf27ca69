//! Reading stored documents again, from their originals, once the readers have become better or the
//! networks for text recognition have arrived.

use umc_documents::{Contents, Error as FileError, READERS_VERSION, Reader, networks_size};
use umc_protocol::names::Names;
use umc_record::{Digest, EntryNo};
use umc_vault::Reading;

use super::extract::{note_gap, reading_of};
use crate::engagement::store::Store;
use crate::{Engagement, Job, Result, today};

const HOW_TO_ADD: &str = "To add it, save a copy of this message and add that.";
const NOT_YET: &str =
    "Reading it again was cut short, so its text may be incomplete. It will be tried again.";
/// It doesn't say which client, since a model is given the gaps.
const NAMES_ANOTHER: &str =
    "More of it has been read, and that names another of your clients. Check that it belongs here.";
/// A file that always ends the worker or takes too long mustn't hold up every command.
const TRIES_A_DAY: u32 = 3;

impl Engagement {
    /// Brings the text of every outdated document up to date. Each is durable by itself.
    pub fn read_documents_again(&self, job: &Job) -> Result<()> {
        let mut outdated = self.with_store(|store| match store.read_only()? {
            None => Ok(store.documents_read_in_part(READERS_VERSION)?),
            Some(_) => Ok(Vec::new()),
        })?;
        outdated.retain(|(_, reading)| is_due(reading));
        if outdated.is_empty() {
            return Ok(());
        }
        let stored = self.stored_documents()?;
        let others = self.unexpected_clients(&self.with_store(|store| Ok(store.profile()?))?)?;
        let mut reader = Reader::default();
        for (done, &(document, _)) in outdated.iter().enumerate() {
            job.step(done as u64, outdated.len() as u64)?;
            // No connection stays open while the worker reads, so a lock leaves no key behind.
            let Some(original) = Original::of(&self.open()?, document)? else { continue };
            let attached = stored.iter().filter(|(.., reading)| reading.parent == Some(document));
            let attached: Vec<_> = attached.map(|(_, it, _)| it.sha256).collect();
            let (pages, reading) = original.read(&mut reader, &attached, &others, job)?;
            self.open()?.replace_text(document, &pages, reading)?;
        }
        Ok(())
    }
}

/// The networks are tried again only once others are there than those that failed.
fn is_due(reading: &Reading) -> bool {
    let has_new_networks = |failed| ![0, failed].contains(&networks_size());
    (reading.readers < READERS_VERSION || reading.failed_networks.is_some_and(has_new_networks))
        && tries_today(reading) < TRIES_A_DAY
}

fn tries_today(reading: &Reading) -> u32 {
    reading.cut_short.as_ref().filter(|(day, _)| *day == today().to_string()).map_or(0, |(_, tries)| *tries)
}

/// A stored document with the text that it has now.
struct Original {
    name: String,
    bytes: Vec<u8>,
    pages: Vec<String>,
    reading: Reading,
}

impl Original {
    /// Nothing, if it was erased meanwhile or another thread has read it.
    fn of(store: &Store, document: EntryNo) -> Result<Option<Self>> {
        let Some(entry) = store.entry(document)?.filter(|it| it.content.is_some()) else { return Ok(None) };
        let Some(reading) = Some(store.document_reading(document)?).filter(is_due) else { return Ok(None) };
        let (bytes, pages) = (store.document_bytes(document)?, store.document_pages(document)?);
        Ok(Some(Self { name: entry.text().into(), bytes, pages, reading }))
    }

    /// A file that today's readers refuse keeps its text, with a gap that says so.
    fn read(
        self,
        reader: &mut Reader,
        attached: &[Digest],
        others: &Names,
        job: &Job,
    ) -> Result<(Vec<String>, Reading)> {
        let password = self.reading.password.as_deref();
        // The user was asked about the names in the text that was stored.
        let is_unchecked = self.reading.gaps.iter().any(|gap| gap == NAMES_ANOTHER);
        let accepted = if is_unchecked { Vec::new() } else { others.mentions(&self.pages) };
        let mut contents = match reader.text(&self.name, &self.bytes, password, job) {
            Ok(contents) if !contents.pages.is_empty() => contents,
            Err(error @ (FileError::Cancelled(_) | FileError::Start(_))) => return Err(error.into()),
            Err(FileError::WorkerEnded | FileError::TooSlow) => return Ok(self.left_for_later()),
            refused => {
                let lacked_networks = matches!(refused, Err(FileError::NoRecognition));
                let gap = "It couldn't be read again with this version, so its text may be incomplete.";
                Contents { gaps: vec![gap.into()], lacked_networks, ..self.pages.into() }
            }
        };
        if others.mentions(&contents.pages).iter().any(|mention| !accepted.contains(mention)) {
            contents.gaps.insert(0, NAMES_ANOTHER.into());
        }
        let mut reading = Reading {
            parent: self.reading.parent,
            added: self.reading.added.clone(),
            refused: self.reading.refused.clone(),
            ..reading_of(&contents, password)
        };
        // Storing an attachment takes a yes, and nobody is asked here.
        for file in &contents.files {
            let sha256 = Digest::of(&file.bytes);
            if !attached.contains(&sha256) && !reading.added.contains(&sha256) {
                note_gap(&mut reading, &file.name, sha256, HOW_TO_ADD);
            }
        }
        Ok((contents.pages, reading))
    }

    /// The same text, still outdated.
    fn left_for_later(self) -> (Vec<String>, Reading) {
        let Self { pages, mut reading, .. } = self;
        reading.cut_short = Some((today().to_string(), tries_today(&reading) + 1));
        reading.gaps.retain(|gap| gap != NOT_YET);
        reading.gaps.push(NOT_YET.into());
        (pages, reading)
    }
}
