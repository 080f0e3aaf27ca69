//! A document's stored passages. How they come about is in `umc_protocol::passages`.

use std::ops::Range;

use rusqlite::{Connection, Row};
use umc_record::EntryNo;

use super::index;
use crate::store::read::{self, rows, value};
use crate::{Result, Store};

/// A piece of a document that is small enough to embed and to quote. It never spans pages.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    pub document: EntryNo,
    /// Counted from 1 through the whole document. It changes only if the document is read again.
    pub number: u32,
    /// Counted from 1.
    pub page: u32,
    /// The bytes of the page's text that it covers.
    pub range: Range<usize>,
    /// The clause or section that it lies in, such as "9.2 Termination for cause". It may be empty.
    pub heading: String,
    /// Those bytes. Where they go on with a table, its header comes first.
    pub text: String,
}

const PASSAGES: &str = "SELECT entry, number, page, start, end, heading, text FROM passages
                        CROSS JOIN places ON passage = id CROSS JOIN words ON words.rowid = id";

fn to_passage(row: &Row) -> Result<Passage> {
    let (document, number, page, start, end, heading, text): (_, _, _, u32, u32, _, _) = row.try_into()?;
    Ok(Passage { document, number, page, range: start as usize..end as usize, heading, text })
}

/// The passage in a row of the index, unless that row is a fact or a state.
pub(super) fn by_id(db: &Connection, id: i64) -> Result<Option<Passage>> {
    Ok(rows(db, &format!("{PASSAGES} WHERE id = ?1"), [id], to_passage)?.pop())
}

/// Cuts a document anew from its stored pages, in the transaction that changed them. One that isn't current has
/// no passages, and gets none.
pub fn replace_passages(db: &Connection, document: EntryNo) -> Result<()> {
    index::remove(db, &[document])?;
    index_stored(db, document)
}

/// Indexes any entry of current memory from what is stored.
pub(super) fn index_stored(db: &Connection, number: EntryNo) -> Result<()> {
    let is_current = read::span(db, number)?.is_some_and(|span| span.ended_by.is_none());
    if let Some(entry) = read::entry(db, number)?.filter(|_| is_current)
        && let Some(content) = &entry.content
    {
        index::add(db, number, content, entry.header.time, &read::pages(db, number)?)?;
    }
    Ok(())
}

impl Store {
    /// A current document's passages in order. Together they hold all its text.
    pub fn passages(&self, document: EntryNo) -> Result<Vec<Passage>> {
        rows(&self.db, &format!("{PASSAGES} WHERE entry = ?1 ORDER BY number"), [document], to_passage)
    }

    /// How many [`Self::passages`] would give.
    pub fn passage_count(&self, document: EntryNo) -> Result<u32> {
        let sql = "SELECT count(*) FROM passages WHERE entry = ?1 AND number > 0";
        Ok(value(&self.db, sql, [document])?.unwrap_or(0))
    }

    /// What is embedded of a passage: the titles that it lies under, and its text.
    pub fn text_in_context(&self, passage: &Passage) -> Result<String> {
        let sql =
            "SELECT context FROM passages CROSS JOIN places ON passage = id WHERE entry = ?1 AND number = ?2";
        let context: Option<String> = value(&self.db, sql, (passage.document, passage.number))?;
        Ok(context.unwrap_or_default() + &passage.text)
    }

    /// One passage of a current document.
    pub fn passage(&self, document: EntryNo, number: u32) -> Result<Option<Passage>> {
        let sql = format!("{PASSAGES} WHERE entry = ?1 AND number = ?2");
        Ok(rows(&self.db, &sql, (document, number), to_passage)?.pop())
    }
}
