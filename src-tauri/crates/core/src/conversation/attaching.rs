//! Which documents a turn is about: those that are attached to the conversation, and those that its message means.

use umc_protocol::message::documents::{self, Meant, OnFile};
use umc_protocol::message::{self, Intent};
use umc_record::{Entry, EntryNo};

use super::prompt::PromptBuilder;
use super::turns::{Conversation, Turn};
use crate::engagement::store::Store;
use crate::view::{DocumentRead, ReadAs};
use crate::{Engagement, Error, Result};

/// Only so many of the newest documents are known by their first words as well as by their names.
const TITLED_DOCUMENTS: usize = 200;
/// A title is looked for in so many passages.
const OPENING_PASSAGES: u32 = 2;
/// A document that took longer to read in passes isn't read so again for every question.
const PATIENCE_SECONDS: u32 = 30;

const WHICH_DOCUMENT: &str =
    "It isn't clear which document you mean, so none was read whole. Attach it, or name it after an @.";
const WHICH_ATTACHMENT: &str =
    "No attachment is on file with that email, so none was read. Attach the document, or name it after an @.";

/// How much of a document a turn should have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Extent {
    /// All of it, in passes if need be.
    All,
    /// All of it if it fits, and otherwise its best passages.
    WhatFits,
}

/// The documents that a turn is about.
#[derive(Default)]
pub(super) struct Subject {
    pub documents: Vec<(EntryNo, Extent)>,
    /// Those that the message itself is about. The others are left from the turn before.
    pub meant: Vec<EntryNo>,
    /// No other document is to be searched.
    pub is_exclusive: bool,
    /// What to ask the user, if the message means a document that can't be told.
    pub doubt: Option<&'static str>,
}

impl Subject {
    fn add(&mut self, document: EntryNo, extent: Extent) {
        match self.documents.iter_mut().find(|it| it.0 == document) {
            Some(known) if extent == Extent::All => known.1 = extent,
            Some(_) => {}
            None => self.documents.push((document, extent)),
        }
    }
}

/// The current documents, oldest first, that a message means.
fn meant(store: &Store, on_file: &[Entry], message: &str, recent: &[EntryNo]) -> Result<Meant> {
    let mut titles = vec![String::new(); on_file.len()];
    for (title, entry) in titles.iter_mut().zip(on_file).rev().take(TITLED_DOCUMENTS) {
        let opening = (1..=OPENING_PASSAGES).filter_map(|it| store.passage(entry.number(), it).transpose());
        let opening = opening.map(|passage| Ok(passage?.text)).collect::<Result<Vec<_>>>()?;
        *title = documents::title(&opening.join("\n"));
    }
    let mut files = Vec::new();
    for (entry, title) in on_file.iter().zip(&titles) {
        let parent = store.document_reading(entry.number())?.parent;
        files.push(OnFile {
            name: entry.text(),
            title,
            is_recent: recent.contains(&entry.number()),
            parent: parent.and_then(|parent| on_file.iter().position(|it| it.number() == parent)),
        });
    }
    Ok(documents::meant(message, &files))
}

/// How much of a document to read that the user has pointed at.
fn extent_of_chosen<'a>(document: EntryNo, mut earlier: impl Iterator<Item = &'a DocumentRead>) -> Extent {
    let was_slow =
        |it: &DocumentRead| it.document == document && it.passages == it.of && it.seconds > PATIENCE_SECONDS;
    if earlier.any(was_slow) { Extent::WhatFits } else { Extent::All }
}

impl PromptBuilder {
    /// What a turn is about.
    pub(super) fn subject(&self, store: &Store, turn: &Turn) -> Result<Subject> {
        let (on_file, message) = (store.documents()?, turn.shown.user.as_str());
        if on_file.is_empty() {
            return Ok(Subject::default());
        }
        let last = self.last_read();
        let spoken_of = last.iter().filter(|it| it.is_subject).map(|it| it.document);
        let recent: Vec<_> =
            if self.attached.is_empty() { spoken_of.collect() } else { self.attached.to_vec() };
        let numbers = |places: &[usize]| places.iter().map(|&it| on_file[it].number()).collect::<Vec<_>>();
        let (asks, meant) =
            (message::intent(message) != Intent::Tell, meant(store, &on_file, message, &recent)?);
        let needs_all = asks && documents::needs_all(message);

        let mut chosen = [&self.attached[..], turn.read_all.as_slice()].concat();
        let mut described = Vec::new();
        match &meant {
            Meant::Named(places) => chosen.extend(numbers(places)),
            Meant::WithoutAttachments(places) if asks => chosen.extend(numbers(places)),
            Meant::Described(places) if asks => described = numbers(places),
            _ => {}
        }
        chosen.retain(|&it| on_file.iter().any(|entry| entry.number() == it));
        // With one attached, "the contract" is that one, or came with it.
        if !chosen.is_empty() && !needs_all {
            let enclosed =
                chosen.iter().map(|&it| store.attachments(it)).collect::<Result<Vec<_>, _>>()?.concat();
            described.retain(|it| enclosed.contains(it));
        }

        let mut subject = Subject {
            is_exclusive: !chosen.is_empty() || needs_all && !described.is_empty(),
            doubt: match meant {
                Meant::Unclear if needs_all && chosen.is_empty() => Some(WHICH_DOCUMENT),
                Meant::WithoutAttachments(_) if asks => Some(WHICH_ATTACHMENT),
                _ => None,
            },
            ..Subject::default()
        };
        for document in chosen {
            let extent = match needs_all || turn.read_all == Some(document) {
                true => Extent::All,
                false if asks => extent_of_chosen(document, self.all_read()),
                false => Extent::WhatFits,
            };
            subject.add(document, extent);
        }
        for document in described {
            subject.add(document, if needs_all { Extent::All } else { Extent::WhatFits });
        }
        subject.meant = subject.documents.iter().map(|it| it.0).collect();
        if subject.meant.is_empty() {
            let stays = |it: &&DocumentRead| it.read_as == ReadAs::Whole && !it.is_attached;
            last.iter().filter(stays).for_each(|it| subject.add(it.document, Extent::WhatFits));
        }
        Ok(subject)
    }
}

impl Conversation {
    /// For one that was read from the vault.
    pub(super) fn attach_as_last_time(&mut self) {
        let last = self.turns.last().filter(|turn| !turn.rounds.is_empty());
        let read = last.into_iter().flat_map(|turn| &turn.shown.read);
        self.attached = read.filter(|it| it.is_attached).map(|it| it.document).collect();
    }
}

impl Engagement {
    /// Has these documents, and no others, go with each message of the open conversation from now on.
    pub fn attach(&self, documents: &[EntryNo]) -> Result<()> {
        let on_file = self.with_store(|store| store.documents())?;
        let mut attached = Vec::new();
        for &document in documents {
            on_file.iter().find(|it| it.number() == document).ok_or(Error::NoSuch("document"))?;
            attached.extend((!attached.contains(&document)).then_some(document));
        }
        self.open_latest()?;
        self.with_conversation(|it| it.attached = attached)?;
        self.read_ahead_later();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_slow_and_finished_reading_is_not_repeated_for_every_question() {
        let read = |document, passages, seconds| DocumentRead {
            document,
            passages,
            of: 60,
            seconds,
            ..Default::default()
        };
        assert_eq!(extent_of_chosen(4, [read(4, 60, 200)].iter()), Extent::WhatFits);
        assert_eq!(
            extent_of_chosen(4, [read(4, 60, 5), read(4, 20, 200), read(5, 60, 200)].iter()),
            Extent::All
        );
    }
}
