//! The one way in which a vault changes: entries are appended, and all else follows in the same transaction.

use jiff::{Timestamp, tz::TimeZone};
use rusqlite::{Connection, Transaction};
use umc_record::{Change, Content, Draft, EntryNo, Kind, Profile, Via};

use super::{DocumentFile, Store, conversations, documents, head, read, word};
use crate::database::{self, to_json};
use crate::{Error, Result, search};

impl Store {
    /// Appends all of the drafts durably, or none, and gives their numbers. Memory needs a consent.
    pub fn append(&mut self, drafts: &[Draft], consent: Option<Via>) -> Result<Vec<EntryNo>> {
        self.commit(drafts, consent, None)
    }

    /// Appends a document's entry, and keeps its bytes and text beside it.
    pub fn append_document(&mut self, draft: &Draft, file: &DocumentFile, consent: Via) -> Result<EntryNo> {
        Ok(self.commit(std::slice::from_ref(draft), Some(consent), Some(file))?[0])
    }

    fn commit(
        &mut self,
        drafts: &[Draft],
        consent: Option<Via>,
        file: Option<&DocumentFile>,
    ) -> Result<Vec<EntryNo>> {
        if drafts.is_empty() {
            return Ok(Vec::new());
        }
        self.change(|db| append(db, drafts, consent, file))
    }

    /// Does `work` in one durable transaction, on a vault that is sound.
    pub(super) fn change<T>(&mut self, work: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let transaction = database::guarded(&self.db, || database::write(&self.db))?;
        self.soundness = self.current_soundness()?;
        self.soundness.ensure_sound()?;
        let (size, scrub) = (self.size()?, database::scrub_due(&self.db)?);
        let done = database::guarded(&self.db, || work(&transaction))?;
        let (summary, asks_scrub) = (self.summary()?, database::scrub_due(&self.db)? != scrub);
        transaction.commit()?;
        // The change is safe, so nothing may report failure now. The next open catches up on both.
        if summary.checkpoint.size != size {
            let _ = self.home.catalogue().advance(&self.slot.file, &summary);
        }
        if asks_scrub {
            let _ = self.scrub();
        }
        Ok(done)
    }
}

/// Whether a draft ends the keeping of conversations.
fn stops_keeping(draft: &Draft) -> bool {
    matches!(draft.content, Content::Session(Change::Closed | Change::Transcripts { keep: false }))
}

pub(super) fn append(
    db: &Transaction,
    drafts: &[Draft],
    consent: Option<Via>,
    file: Option<&DocumentFile>,
) -> Result<Vec<EntryNo>> {
    if drafts.iter().any(|draft| draft.content.kind() == Kind::Transcript) {
        return Err(Error::Internal("a transcript enters the log only from its conversation"));
    }
    let (now, is_last) = (Timestamp::now(), drafts.iter().any(stops_keeping));
    // No entry of a later day goes before a turn, so a period's entries stay together.
    let day = |time: Timestamp| time.to_zoned_datetime(TimeZone::system()).date();
    conversations::log_waiting(db, |said| is_last || day(said) < day(now))?;
    if is_last {
        conversations::drop_unsettled(db)?;
    }
    append_at(db, drafts, consent, file, now)
}

pub(super) fn append_at(
    db: &Transaction,
    drafts: &[Draft],
    consent: Option<Via>,
    file: Option<&DocumentFile>,
    time: Timestamp,
) -> Result<Vec<EntryNo>> {
    let (mut profile, mut tree) = head(db)?;
    let mut insert = db.prepare_cached("INSERT INTO log VALUES (?1, ?2, ?3, ?4, ?5, ?6)")?;
    let mut numbers = Vec::with_capacity(drafts.len());
    for draft in drafts {
        let number = tree.size() + 1;
        check(db, draft, number, &profile, time)?;
        let sealed = draft.seal(number, time, consent)?;
        tree.push(sealed.header.as_bytes());
        let kind = word(draft.content.kind())?;
        insert.execute((
            number,
            &kind,
            time.as_millisecond(),
            tree.root().0,
            &sealed.header,
            &sealed.body,
        ))?;
        if let Content::Session(change) = &draft.content {
            profile.apply(change);
        }
        conversations::removal::clear(db, draft)?;
        end_entries(db, draft, number)?;
        erase(db, &draft.erases)?;
        let pages = documents::add(db, &draft.content, number, file)?;
        if draft.content.kind().is_memory() {
            let span = (number, &kind, draft.scope.map(word).transpose()?, draft.supersedes);
            db.prepare_cached("INSERT INTO memory VALUES (?1, ?2, ?3, ?4, NULL)")?.execute(span)?;
            search::add(db, number, &draft.content, time, pages)?;
        }
        numbers.push(number);
    }
    db.prepare_cached("UPDATE head SET tree = ?1, profile = ?2")?
        .execute((to_json(&tree)?, to_json(&profile)?))?;
    Ok(numbers)
}

/// The rules that only the write lock can uphold, since another process may have moved first.
fn check(db: &Connection, draft: &Draft, number: EntryNo, profile: &Profile, time: Timestamp) -> Result<()> {
    if matches!(draft.content, Content::Session(Change::Opened { .. })) != (number == 1) {
        return Err(Error::Internal("a session is opened by its first entry, and only by that"));
    }
    if profile.closed && draft.content.kind().is_memory() {
        return Err(Error::Closed);
    }
    if let Some(old) = draft.supersedes {
        let is_alike = |kind| match draft.content {
            Content::Task(_) => kind == Kind::Task,
            _ => matches!(kind, Kind::Note | Kind::Anchor),
        };
        if !read::span(db, old)?.is_some_and(|span| span.ended_by.is_none() && is_alike(span.kind)) {
            return Err(Error::Stale(old));
        }
    }
    let mut named = [&draft.retires, &draft.erases, &draft.withholds, &draft.lifts].into_iter().flatten();
    if let Some(&entry) = named.find(|entry| !(1..number).contains(entry)) {
        return Err(Error::NoEntry(entry));
    }
    if !draft.erases.is_empty()
        && let Some(why) = profile.preservation(time.to_zoned_datetime(TimeZone::system()).date())
    {
        return Err(Error::Preserved(why));
    }
    for &entry in &draft.erases {
        let kind: String = db
            .prepare_cached("SELECT kind FROM log WHERE number = ?1")?
            .query_row([entry], |row| row.get(0))?;
        if !read::from_word::<Kind>(&kind)?.is_erasable() {
            return Err(Error::NotErasable(entry));
        }
    }
    Ok(())
}

/// Takes out of memory what the draft supersedes, retires or erases, and the state before a new state.
fn end_entries(db: &Connection, draft: &Draft, number: EntryNo) -> Result<()> {
    let old_state: Option<EntryNo> = match draft.content {
        Content::State(_) => {
            read::value(db, "SELECT entry FROM memory WHERE kind = 'state' AND ended_by IS NULL", [])?
        }
        _ => None,
    };
    let ended = draft.supersedes.iter().chain(&draft.retires).chain(&draft.erases).chain(&old_state);
    let ended: Vec<_> = ended.copied().collect();
    for &entry in &ended {
        db.prepare_cached("UPDATE memory SET ended_by = ?2 WHERE entry = ?1 AND ended_by IS NULL")?
            .execute((entry, number))?;
    }
    Ok(search::remove(db, &ended)?)
}

fn erase(db: &Connection, entries: &[EntryNo]) -> Result<()> {
    for entry in entries {
        db.prepare_cached("UPDATE log SET body = NULL WHERE number = ?1")?.execute([entry])?;
        documents::erase(db, *entry)?;
    }
    if entries.is_empty() { Ok(()) } else { database::ask_scrub(db) }
}
