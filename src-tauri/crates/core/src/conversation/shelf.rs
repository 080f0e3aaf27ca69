//! The documents that one prompt draws on. All of their text that goes to a model is loaded here, and masked.

use std::collections::BTreeMap;

use umc_protocol::prompt::{Excerpt, Listed, Passage};
use umc_record::EntryNo;

use crate::Result;
use crate::documents::Masking;
use crate::engagement::store::Store;
use crate::view::{DocumentRead, ReadAs};

/// A document and the number of one of its passages.
pub(crate) type PassageNo = (EntryNo, u32);

/// A current document, with those of its passages that were asked for.
pub(crate) struct Shelved {
    pub name: String,
    gaps: Vec<String>,
    /// How many passages it has.
    pub of: u32,
    pub passages: BTreeMap<u32, Passage>,
}

#[derive(Default)]
pub(crate) struct Shelf(BTreeMap<EntryNo, Shelved>);

impl Shelf {
    pub fn get(&self, document: EntryNo) -> Option<&Shelved> {
        self.0.get(&document)
    }

    /// Reads what there is to know about a document but its text, if it is current.
    pub fn load(&mut self, store: &Store, document: EntryNo) -> Result<()> {
        if !self.0.contains_key(&document)
            && store.is_current(document)?
            && let Some(entry) = store.entry(document)?
        {
            let (name, gaps) = (entry.text().to_owned(), store.document_reading(document)?.gaps);
            let of = store.passage_count(document)?;
            self.0.insert(document, Shelved { name, gaps, of, passages: BTreeMap::new() });
        }
        Ok(())
    }

    pub fn load_passages(&mut self, store: &Store, wanted: &[PassageNo]) -> Result<()> {
        let mut passages = Vec::new();
        for &(document, number) in wanted {
            self.load(store, document)?;
            if self.get(document).is_some_and(|it| !it.passages.contains_key(&number)) {
                passages.extend(store.passage(document, number)?);
            }
        }
        self.shelve(store, &passages)
    }

    pub fn load_whole(&mut self, store: &Store, document: EntryNo) -> Result<()> {
        self.load(store, document)?;
        self.shelve(store, &store.passages(document)?)
    }

    fn shelve(&mut self, store: &Store, passages: &[umc_vault::Passage]) -> Result<()> {
        let mut masking = Masking::new(store);
        for stored in passages {
            let Some(shelved) = self.0.get_mut(&stored.document) else { continue };
            let (number, page, heading) = (stored.number, stored.page, stored.heading.clone());
            shelved.passages.insert(number, Passage { number, page, heading, text: masking.text(stored)? });
        }
        Ok(())
    }

    pub fn passage(&self, (document, number): PassageNo) -> Option<&Passage> {
        self.get(document)?.passages.get(&number)
    }

    /// Every passage of a document that was loaded whole.
    pub fn all_of(&self, document: EntryNo) -> Vec<PassageNo> {
        self.get(document)
            .iter()
            .flat_map(|it| it.passages.keys())
            .map(|&number| (document, number))
            .collect()
    }

    pub fn listed(&self, document: EntryNo) -> Option<Listed<'_>> {
        self.get(document).map(|it| Listed { name: &it.name, gaps: &it.gaps })
    }

    /// Passages by document, and in each one's own order.
    pub fn excerpts(&self, passages: &[PassageNo]) -> Vec<Excerpt<'_>> {
        let mut sorted = passages.to_vec();
        sorted.sort_unstable();
        let excerpts = sorted.chunk_by(|a, b| a.0 == b.0).filter_map(|own| {
            let (document, shelved) = (own[0].0, self.get(own[0].0)?);
            let passages = own.iter().filter_map(|&it| self.passage(it)).collect();
            Some(Excerpt { document, name: &shelved.name, of: shelved.of, passages })
        });
        excerpts.collect()
    }

    /// Passages that were loaded, each after where it stands.
    pub fn placed(&self, passages: &[PassageNo]) -> Vec<(String, String)> {
        let placed = passages.iter().filter_map(|&it| Some((&self.get(it.0)?.name, self.passage(it)?)));
        placed.map(|(name, it)| (format!("{name}, page {}", it.page), it.text.clone())).collect()
    }

    /// What the user is told of a document, before any of it is counted as read.
    pub fn unread(&self, document: EntryNo, read_as: ReadAs) -> Option<DocumentRead> {
        self.get(document).map(|it| DocumentRead {
            document,
            name: it.name.clone(),
            read_as,
            of: it.of,
            has_gaps: !it.gaps.is_empty(),
            ..DocumentRead::default()
        })
    }
}
