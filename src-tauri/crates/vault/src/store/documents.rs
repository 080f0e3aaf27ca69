//! What is kept beside a document's entry: its bytes, its text, and how that text was read.
//! The text isn't in the log, so a better reader can replace it.

use std::collections::BTreeMap;

use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use umc_record::{Content, Digest, EntryNo};

use super::Store;
use super::read::{self, pages, rows, value};
use crate::database::{self, from_json, to_json};
use crate::{Error, Result, search};

/// How a document's text came about.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    /// The version of the readers that gave the text.
    pub readers: u32,
    /// Set if text went unrecognised for want of working networks: their size then, or 0 if they were missing.
    pub failed_networks: Option<u64>,
    pub pages: u32,
    /// The pages whose text was recognised from a picture.
    pub recognised: Vec<u32>,
    /// What couldn't be read, in sentences.
    pub gaps: Vec<String>,
    /// The document that it was attached to.
    pub parent: Option<EntryNo>,
    /// Whether its file holds other files.
    pub has_attachments: bool,
    /// The attachments that became documents, whatever has become of those since.
    pub added: Vec<Digest>,
    /// The gaps that are about an attachment, each after that file's digest, since two can have one name.
    pub left_out: Vec<(Digest, String)>,
    /// The attachments that the user wouldn't have in this engagement, each with the log's size at the refusal.
    /// Its file still holds them.
    pub refused: Vec<(Digest, EntryNo)>,
    /// The last day on which reading it again was cut short, and how often it was that day.
    pub cut_short: Option<(String, u32)>,
    /// What opens a protected PDF. It is needed to draw the pages, and is never exported.
    pub password: Option<String>,
}

/// A document's bytes and what was read from them.
pub struct DocumentFile<'a> {
    pub original: &'a [u8],
    pub pages: &'a [String],
    pub reading: Reading,
}

/// Adds the table. What format 1 stored was read by the first readers.
pub(super) fn format_2(db: &Connection) -> Result<()> {
    Ok(db.execute_batch(
        "CREATE TABLE document_readings (entry INTEGER PRIMARY KEY, reading TEXT NOT NULL);
         INSERT INTO document_readings
             SELECT entry, json_object('readers', 1, 'pages', count(*)) FROM document_pages GROUP BY entry;",
    )?)
}

/// Stores a document's file, and gives its pages.
pub(super) fn add<'a>(
    db: &Connection,
    content: &Content,
    number: EntryNo,
    file: Option<&DocumentFile<'a>>,
) -> Result<&'a [String]> {
    match (content, file) {
        (Content::Document(document), Some(file))
            if document.sha256 == Digest::of(file.original)
                && document.pages as usize == file.pages.len() =>
        {
            db.execute("INSERT INTO document_files VALUES (?1, ?2)", (number, file.original))?;
            put_text(db, number, file.pages, file.reading.clone())?;
            if let Some(parent) = file.reading.parent {
                note_added(db, parent, document.sha256)?;
            }
            Ok(file.pages)
        }
        (Content::Document(_), _) | (_, Some(_)) => {
            Err(Error::Internal("a document and its entry don't match"))
        }
        _ => Ok(&[]),
    }
}

fn put_text(db: &Connection, number: EntryNo, pages: &[String], reading: Reading) -> Result<()> {
    db.prepare_cached("DELETE FROM document_pages WHERE entry = ?1")?.execute([number])?;
    let mut insert = db.prepare_cached("INSERT INTO document_pages VALUES (?1, ?2, ?3)")?;
    for (page, text) in (1u32..).zip(pages) {
        insert.execute((number, page, text))?;
    }
    put_reading(db, number, &Reading { pages: pages.len() as u32, ..reading })
}

fn put_reading(db: &Connection, number: EntryNo, reading: &Reading) -> Result<()> {
    let reading = to_json(reading)?;
    db.prepare_cached("REPLACE INTO document_readings VALUES (?1, ?2)")?.execute((number, reading))?;
    Ok(())
}

fn note_added(db: &Connection, parent: EntryNo, attachment: Digest) -> Result<()> {
    let mut reading = reading(db, parent)?;
    reading.added.push(attachment);
    put_reading(db, parent, &reading)
}

/// An attachment leaves its parent's number behind, since that file still holds it.
pub(super) fn erase(db: &Connection, number: EntryNo) -> Result<()> {
    for sql in [
        "DELETE FROM document_files WHERE entry = ?1",
        "DELETE FROM document_pages WHERE entry = ?1",
        "DELETE FROM document_readings WHERE entry = ?1 AND reading ->> 'parent' ISNULL",
        "UPDATE document_readings SET reading = json_object('parent', reading ->> 'parent') WHERE entry = ?1",
    ] {
        db.prepare_cached(sql)?.execute([number])?;
    }
    Ok(())
}

pub(super) fn bytes(db: &Connection, number: EntryNo) -> Result<Option<Vec<u8>>> {
    value(db, "SELECT bytes FROM document_files WHERE entry = ?1", [number])
}

pub(super) fn reading(db: &Connection, number: EntryNo) -> Result<Reading> {
    let sql = "SELECT reading FROM document_readings JOIN document_files USING (entry) WHERE entry = ?1";
    let json = value::<String>(db, sql, [number])?;
    from_json(&json.ok_or(Error::NoDocument(number))?)
}

impl Store {
    /// A document's file as the user brought it.
    pub fn document_bytes(&self, number: EntryNo) -> Result<Vec<u8>> {
        bytes(&self.db, number)?.ok_or(Error::NoDocument(number))
    }

    /// The text of all of a document's pages.
    pub fn document_pages(&self, number: EntryNo) -> Result<Vec<String>> {
        let _moment = database::snapshot(&self.db)?;
        reading(&self.db, number)?;
        pages(&self.db, number)
    }

    /// The text of one page, counted from 1.
    pub fn document_page(&self, number: EntryNo, page: u32) -> Result<String> {
        let sql = "SELECT text FROM document_pages WHERE entry = ?1 AND page = ?2";
        value(&self.db, sql, (number, page))?.ok_or(Error::NoDocument(number))
    }

    /// How a document was read.
    pub fn document_reading(&self, number: EntryNo) -> Result<Reading> {
        reading(&self.db, number)
    }

    /// The current documents that were read by readers older than these, or without the networks they needed.
    pub fn documents_read_in_part(&self, readers: u32) -> Result<Vec<(EntryNo, Reading)>> {
        let sql = "SELECT entry, reading FROM document_readings JOIN memory USING (entry)
                   WHERE ended_by IS NULL AND (reading ->> 'readers' < ?1 OR reading ->> 'failed_networks' NOTNULL)
                   ORDER BY entry DESC";
        rows(&self.db, sql, [readers], |row| Ok((row.get(0)?, from_json(&row.get::<_, String>(1)?)?)))
    }

    /// The documents that were attached to one, at any depth, and aren't erased.
    pub fn attachments(&self, number: EntryNo) -> Result<Vec<EntryNo>> {
        let sql = "WITH RECURSIVE family (member) AS (
                       VALUES (?1) UNION SELECT entry FROM document_readings JOIN family ON reading ->> 'parent' = member)
                   SELECT member FROM family JOIN document_files ON entry = member WHERE member != ?1 ORDER BY member";
        rows(&self.db, sql, [number], |row| Ok(row.get(0)?))
    }

    /// Each attachment, erased or not, and the earlier document that it was attached to.
    pub fn parents(&self) -> Result<BTreeMap<EntryNo, EntryNo>> {
        let sql = "SELECT entry, reading ->> 'parent' AS parent FROM document_readings WHERE parent < entry";
        let pairs: Vec<(EntryNo, EntryNo)> = rows(&self.db, sql, [], |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(pairs.into_iter().collect())
    }

    /// For each refused attachment, the document whose file holds it, and the log's size at the refusal.
    pub fn holding_refused(&self) -> Result<Vec<(EntryNo, EntryNo)>> {
        let sql = "SELECT entry, value ->> 1 FROM document_readings, json_each(reading, '$.refused')";
        rows(&self.db, sql, [], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    /// Differs once any document has been read again.
    pub fn digest_of_readings(&self) -> Result<Digest> {
        let sql = "SELECT coalesce(group_concat(reading), '') FROM document_readings";
        Ok(Digest::of(value::<String>(&self.db, sql, [])?.unwrap_or_default().as_bytes()))
    }

    /// Puts a new reading in place of a current document's text. The log stays as it is.
    pub fn replace_text(&mut self, number: EntryNo, new: &[String], reading: Reading) -> Result<()> {
        self.change(|db| {
            if read::span(db, number)?.is_none_or(|span| span.ended_by.is_some()) {
                return Ok(());
            }
            let is_changed = pages(db, number)? != new;
            put_text(db, number, new, reading)?;
            if is_changed { search::replace_passages(db, number) } else { Ok(()) }
        })
    }
}
