//! Reading a session: entries, current memory, the log and documents. Searching by topic is in `search`.

use jiff::Timestamp;
use rusqlite::{Connection, Params, Row, types::FromSql};
use serde::de::{DeserializeOwned, value};
use umc_record::{Entry, EntryNo, Kind, Scope, SealedEntry, Span};

use super::{Store, word};
use crate::{Error, Result, database};

/// Picks from current memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct MemoryFilter<'a> {
    /// Empty for all.
    pub kinds: &'a [Kind],
    pub scope: Option<Scope>,
    /// Only entries with a lower number.
    pub before: Option<EntryNo>,
    pub limit: Option<u32>,
}

/// Picks from the log.
#[derive(Clone, Copy, Debug, Default)]
pub struct LogFilter<'a> {
    /// Empty for all.
    pub kinds: &'a [Kind],
    /// Inclusive.
    pub from: Option<Timestamp>,
    /// Inclusive.
    pub to: Option<Timestamp>,
    /// Only entries with a lower number.
    pub before: Option<EntryNo>,
    pub limit: u32,
}

/// A body is canonical JSON, and the quotation marks inside its texts are escaped.
pub(super) const HAS_DEADLINES: &str = r#"instr(body, '"deadlines":["') > 0"#;

pub(super) const SPANS: &str = "SELECT entry, kind, scope, supersedes, ended_by FROM memory";

pub(super) fn from_word<T: DeserializeOwned>(word: &str) -> Result<T> {
    T::deserialize(value::StrDeserializer::<value::Error>::new(word)).map_err(|_| Error::Damaged)
}

pub(super) fn to_span(row: &Row) -> Result<Span> {
    let (entry, kind, scope, supersedes, ended_by): (_, String, Option<String>, _, _) = row.try_into()?;
    let scope = scope.as_deref().map(from_word).transpose()?;
    Ok(Span { entry, kind: from_word(&kind)?, scope, supersedes, ended_by })
}

pub(super) fn to_sealed(row: &Row) -> Result<SealedEntry> {
    Ok(SealedEntry { header: row.get(0)?, body: row.get(1)? })
}

pub(super) fn to_entry(row: &Row) -> Result<Entry> {
    to_sealed(row)?.open().map_err(Error::stored)
}

/// Guarded, so that a damaged page is never taken for text.
pub(crate) fn rows<T>(
    db: &Connection,
    sql: &str,
    params: impl Params,
    read: fn(&Row) -> Result<T>,
) -> Result<Vec<T>> {
    database::guarded(db, || db.prepare_cached(sql)?.query_and_then(params, read)?.collect())
}

/// The first column of the one row, if there is one.
pub(crate) fn value<T: FromSql>(db: &Connection, sql: &str, params: impl Params) -> Result<Option<T>> {
    Ok(rows(db, sql, params, |row| Ok(row.get(0)?))?.pop())
}

pub(crate) fn span(db: &Connection, entry: EntryNo) -> Result<Option<Span>> {
    Ok(rows(db, &format!("{SPANS} WHERE entry = ?1"), [entry], to_span)?.pop())
}

/// A condition on `column`. Only the record's own fixed words enter the SQL.
fn among(column: &str, values: &[impl serde::Serialize]) -> Result<String> {
    let words = values.iter().map(word).collect::<Result<Vec<_>>>()?;
    Ok(if words.is_empty() { String::new() } else { format!(" AND {column} IN ('{}')", words.join("', '")) })
}

impl Store {
    /// One entry of any kind.
    pub fn entry(&self, number: EntryNo) -> Result<Option<Entry>> {
        entry(&self.db, number)
    }

    /// The entries in the order asked for. A number that isn't in the log is left out.
    pub fn entries(&self, numbers: &[EntryNo]) -> Result<Vec<Entry>> {
        let _moment = database::snapshot(&self.db)?;
        numbers.iter().filter_map(|&number| self.entry(number).transpose()).collect()
    }

    /// Up to `count` entries in their exact bytes, starting with number `from`.
    pub fn sealed(&self, from: EntryNo, count: u32) -> Result<Vec<SealedEntry>> {
        let sql = "SELECT header, body FROM log WHERE number >= ?1 ORDER BY number LIMIT ?2";
        rows(&self.db, sql, (from, count), to_sealed)
    }

    /// A query for the numbers of live entries below `?1`. Of a closed session, only permanent notes live.
    fn live(&self, filter: &MemoryFilter) -> Result<String> {
        let all = [Kind::Note, Kind::Anchor, Kind::State, Kind::Task, Kind::Document];
        let kinds = among("kind", if filter.kinds.is_empty() { &all } else { filter.kinds })?;
        let scope = among("scope", filter.scope.as_slice())?;
        let closed = if self.profile()?.closed { " AND kind = 'note' AND scope = 'permanent'" } else { "" };
        Ok(format!(
            "SELECT entry FROM memory INDEXED BY memory_live
             WHERE ended_by IS NULL AND entry < ?1{kinds}{scope}{closed}"
        ))
    }

    /// Live entries, newest first.
    pub fn memory(&self, filter: &MemoryFilter) -> Result<Vec<Entry>> {
        let _moment = database::snapshot(&self.db)?;
        let sql = format!(
            "SELECT header, body FROM log WHERE number IN ({} ORDER BY entry DESC LIMIT ?2) ORDER BY number DESC",
            self.live(filter)?
        );
        let bounds = (filter.before.unwrap_or(EntryNo::MAX), filter.limit.unwrap_or(u32::MAX));
        rows(&self.db, &sql, bounds, to_entry)
    }

    /// The live notes that have a deadline, oldest first, without reading the others.
    pub fn notes_with_deadlines(&self) -> Result<Vec<Entry>> {
        let sql = format!(
            "SELECT header, body FROM log INDEXED BY log_with_deadlines CROSS JOIN memory ON entry = number
             WHERE {HAS_DEADLINES} AND ended_by IS NULL AND memory.kind = 'note' ORDER BY number"
        );
        rows(&self.db, &sql, [], to_entry)
    }

    /// How many entries [`Self::memory`] would give with no limit.
    pub fn count(&self, filter: &MemoryFilter) -> Result<u32> {
        let _moment = database::snapshot(&self.db)?;
        let sql = format!("SELECT count(*) FROM ({})", self.live(filter)?);
        Ok(value(&self.db, &sql, [filter.before.unwrap_or(EntryNo::MAX)])?.unwrap_or(0))
    }

    /// Everything of one kind that was ever in memory, oldest first.
    pub fn spans(&self, kind: Kind) -> Result<Vec<Span>> {
        let sql = format!("{SPANS} WHERE entry IN (SELECT number FROM log WHERE kind = ?1) ORDER BY entry");
        rows(&self.db, &sql, [word(kind)?], to_span)
    }

    /// When an entry was in memory, if ever.
    pub fn span(&self, number: EntryNo) -> Result<Option<Span>> {
        span(&self.db, number)
    }

    /// Every version of the fact that an entry belongs to, oldest first. Any other entry is its only version.
    pub fn versions(&self, number: EntryNo) -> Result<Vec<EntryNo>> {
        versions(&self.db, number)
    }

    /// Entries of the log, newest first.
    pub fn log(&self, filter: &LogFilter) -> Result<Vec<Entry>> {
        // With no dates, the unary plus keeps SQLite from choosing the index of times.
        let time = if filter.from.or(filter.to).is_some() { "time" } else { "+time" };
        let sql = format!(
            "SELECT header, body FROM log WHERE number IN (
                 SELECT number FROM log WHERE number < ?1 AND {time} BETWEEN ?2 AND ?3{}
                 ORDER BY number DESC LIMIT ?4)
             ORDER BY number DESC",
            among("kind", filter.kinds)?
        );
        let from = filter.from.map_or(i64::MIN, Timestamp::as_millisecond);
        let to = filter.to.map_or(i64::MAX, Timestamp::as_millisecond);
        rows(&self.db, &sql, (filter.before.unwrap_or(EntryNo::MAX), from, to, filter.limit), to_entry)
    }

    /// The highest number among entries made at or before `time`, or 0. A transcript doesn't count, since it
    /// enters the log after entries that are younger than its turn.
    pub fn last_entry_at(&self, time: Timestamp) -> Result<EntryNo> {
        let sql = "SELECT coalesce(max(number), 0) FROM log INDEXED BY log_by_time
                   WHERE time <= ?1 AND number NOT IN (SELECT number FROM log WHERE kind = 'transcript')";
        Ok(value(&self.db, sql, [time.as_millisecond()])?.unwrap_or(0))
    }

    /// Whether the latest briefing that was copied to the clipboard was off the record.
    pub fn was_briefed_off_record(&self) -> Result<bool> {
        let is_briefing = r#"instr(body, '"place":{"at":"clipboard"}') > 0"#;
        let sql = format!(
            "SELECT NOT EXISTS (SELECT 1 FROM log WHERE kind = 'model_call' AND number > latest AND {is_briefing})
             FROM (SELECT max(number) AS latest FROM log WHERE kind = 'off_record' AND {is_briefing})
             WHERE latest NOT NULL"
        );
        Ok(value(&self.db, &sql, [])?.unwrap_or(false))
    }

    /// The erasable entries, live or not and oldest first, that have a text of their own which `is_wanted`.
    pub fn with_text(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Entry>> {
        let mut found = Vec::new();
        database::guarded(&self.db, || {
            let mut query =
                self.db.prepare("SELECT header, body, kind FROM log WHERE body NOT NULL ORDER BY number")?;
            let mut rows = query.query([])?;
            while let Some(row) = rows.next()? {
                if from_word::<Kind>(&row.get::<_, String>(2)?)?.is_erasable() {
                    let entry = to_entry(row)?;
                    if entry.content.iter().flat_map(|it| it.texts()).any(&is_wanted) {
                        found.push(entry);
                    }
                }
            }
            Ok(found)
        })
    }
}

pub(crate) fn pages(db: &Connection, number: EntryNo) -> Result<Vec<String>> {
    rows(
        db,
        "SELECT text FROM document_pages WHERE entry = ?1 ORDER BY page",
        [number],
        |row| Ok(row.get(0)?),
    )
}

pub(crate) fn entry(db: &Connection, number: EntryNo) -> Result<Option<Entry>> {
    Ok(rows(db, "SELECT header, body FROM log WHERE number = ?1", [number], to_entry)?.pop())
}

pub(super) fn versions(db: &Connection, number: EntryNo) -> Result<Vec<EntryNo>> {
    let sql = "WITH RECURSIVE chain (entry) AS (
                   VALUES (?1)
                   UNION SELECT supersedes FROM chain JOIN memory USING (entry) WHERE supersedes NOT NULL
                   UNION SELECT next.entry FROM chain JOIN memory AS this USING (entry)
                       JOIN memory AS next ON next.entry = this.ended_by AND next.supersedes = this.entry)
               SELECT entry FROM chain ORDER BY entry";
    rows(db, sql, [number], |row| Ok(row.get(0)?))
}
