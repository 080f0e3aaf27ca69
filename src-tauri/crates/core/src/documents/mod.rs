//! The client's documents, and reading them.

mod compare;
pub(crate) mod extract;
mod ingest;
mod keeping;
mod key_facts;
mod masking;
mod pages;
mod rereading;
pub(crate) mod resuming;
mod text;
mod timeline;

use std::path::Path;

use umc_record::{Content, Document, EntryNo, Header};
use umc_vault::Reading;

pub(crate) use self::masking::Masking;
use crate::record::files::write_logged;
use crate::view::DocumentRow;
use crate::{Engagement, Error, Result};

/// `name.pdf`, or else `name (2).pdf` and so on.
pub(crate) fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let mut names =
        [name.to_owned()].into_iter().chain((2..).map(|number| format!("{stem} ({number}){extension}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

impl Engagement {
    fn stored_documents(&self) -> Result<Vec<(Header, Document, Reading)>> {
        self.with_store(|store| {
            let documents = store.documents()?.into_iter().filter_map(|entry| match entry.content {
                Some(Content::Document(document)) => Some((entry.header, document)),
                _ => None,
            });
            documents
                .map(|(header, it)| Ok((header.clone(), it, store.document_reading(header.number)?)))
                .collect()
        })
    }

    /// The engagement's documents, oldest first.
    pub fn documents(&self) -> Result<Vec<DocumentRow>> {
        let rows = self.stored_documents()?.into_iter().map(|(header, document, reading)| {
            let (Header { number: id, time, .. }, Document { name, sha256, bytes, .. }) = (header, document);
            let Reading { pages, gaps, recognised, parent, .. } = reading;
            let drawable = umc_documents::is_drawable(&name);
            DocumentRow {
                id,
                name,
                pages,
                bytes,
                sha256: sha256.to_string(),
                time,
                gaps,
                recognised,
                drawable,
                parent,
            }
        });
        Ok(rows.collect())
    }

    /// The document with exactly this name.
    pub fn document_named(&self, name: &str) -> Result<EntryNo> {
        let found = self.documents()?.into_iter().find(|document| document.name == name);
        found.map(|document| document.id).ok_or(Error::NoDocumentNamed(name.into()))
    }

    /// Gives a document's file back as the user brought it, and logs that as an export.
    pub fn save_document(&self, document: EntryNo, path: &Path) -> Result<()> {
        let mut store = self.open()?;
        let original = store.document_bytes(document)?;
        write_logged(
            &mut store,
            path,
            &original,
            format!("a copy of the document in entry {document}"),
            Vec::new(),
        )
    }

    /// One page's text, counted from 1. Nothing in it is masked.
    pub fn document_page(&self, document: EntryNo, page: u32) -> Result<String> {
        self.with_store(|store| Ok(store.document_page(document, page)?))
    }

    /// Every page's text. Nothing in it is masked.
    pub fn document_pages(&self, document: EntryNo) -> Result<Vec<String>> {
        self.with_store(|store| Ok(store.document_pages(document)?))
    }
}
