//! Deciding what becomes of each entry in an export. The preview and the writer share the one plan.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;
use serde::Serialize;
use ts_rs::TS;
use umc_record::{Entry, EntryNo, SealedEntry};
use umc_worker::Job;

use crate::headers::{Headers, Selection};
use crate::withholding::Decisions;
use crate::{Error, Filter, Naming, Period};

/// Entries read at a time: few, since one can be a long conversation turn.
const BATCH: u32 = 256;

/// Why a [`Log`] couldn't be read.
pub type SourceError = Box<dyn std::error::Error + Send + Sync>;

/// One session's record. It may grow while it is read.
pub trait Log {
    /// Up to `count` entries, in order, starting with entry `from`.
    fn sealed(&self, from: EntryNo, count: u32) -> Result<Vec<SealedEntry>, SourceError>;
    /// The original file of a document entry.
    fn document(&self, entry: EntryNo) -> Result<Vec<u8>, SourceError>;
    /// The text of that file's pages.
    fn pages(&self, entry: EntryNo) -> Result<Vec<String>, SourceError>;
    /// Each attachment, erased or not, and the earlier document whose file holds it.
    fn parents(&self) -> Result<BTreeMap<EntryNo, EntryNo>, SourceError>;
    /// For each attachment that was refused, and so has no entry: the document whose file holds it, and the
    /// log's size at the refusal.
    fn holding_refused(&self) -> Result<Vec<(EntryNo, EntryNo)>, SourceError>;
}

/// What an export does with an entry's body.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(tag = "is", content = "reason", rename_all = "snake_case")]
pub enum Disposition {
    Disclosed,
    OutsideFilter,
    /// Inside the filter, but kept back for this reason.
    Withheld(String),
    Erased,
}

/// Shows each of the first `size` entries, with its content whether it would leave or not, and its fate.
pub fn preview(
    log: &dyn Log,
    size: EntryNo,
    filter: &Filter,
    zone: &TimeZone,
    job: &Job,
    each: &mut dyn FnMut(&Entry, &Disposition),
) -> Result<(), Error> {
    let reader = Reader { log, size, job, passes: Plan::PASSES + 1 };
    let plan = Plan::make(&reader, filter, zone, |_| Ok(()))?;
    reader.pass(Plan::PASSES, |sealed| {
        let entry = sealed.open()?;
        each(&entry, &plan.disposition(entry.number()));
        Ok(())
    })
}

/// The entries that an export of everything would keep back, each with the reason.
pub fn withheld(log: &dyn Log, size: EntryNo, job: &Job) -> Result<BTreeMap<EntryNo, String>, Error> {
    let everything = Filter { transcripts: true, documents: true, ..Filter::default() };
    let reader = Reader { log, size, job, passes: Plan::PASSES };
    Ok(Plan::make(&reader, &everything, &TimeZone::UTC, |_| Ok(()))?.withheld)
}

/// Reads the start of a log several times over, and reports the progress of all passes as one.
pub struct Reader<'a> {
    pub log: &'a dyn Log,
    pub size: EntryNo,
    pub job: &'a Job,
    pub passes: u64,
}

impl Reader<'_> {
    pub fn entry(&self, number: EntryNo) -> Result<Entry, Error> {
        let sealed = self.log.sealed(number, 1).map_err(Error::Source)?;
        Ok(sealed.first().ok_or(Error::Unsound)?.open()?)
    }

    /// Hands over every entry in order. Passes count from 0.
    pub fn pass(
        &self,
        pass: u64,
        mut each: impl FnMut(SealedEntry) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (size, mut done) = (u64::from(self.size), 0);
        while done < self.size {
            let count = BATCH.min(self.size - done);
            let batch = self.log.sealed(done + 1, count).map_err(Error::Source)?;
            if batch.is_empty() {
                return Err(Error::Unsound);
            }
            for sealed in batch.into_iter().take(count as usize) {
                each(sealed)?;
                done += 1;
            }
            self.job.step(pass * size + u64::from(done), self.passes * size)?;
        }
        Ok(())
    }
}

/// The fate of every entry.
pub struct Plan {
    pub headers: Headers,
    pub period: Period,
    pub selection: Selection,
    pub naming: Naming,
    /// The engagement has at some time been shared with other programs.
    pub was_shared: bool,
    /// Only entries that would otherwise leave: the reason for any other is nobody's business.
    pub withheld: BTreeMap<EntryNo, String>,
}

impl Plan {
    pub const PASSES: u64 = 2;

    /// Makes the plan in the reader's first passes, handing over each header once it is checked.
    pub fn make(
        reader: &Reader,
        filter: &Filter,
        zone: &TimeZone,
        mut each_header: impl FnMut(&str) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        filter.check(reader.size)?;
        let (mut headers, mut decisions) = (Headers::default(), Decisions::default());
        reader.pass(0, |sealed| {
            decisions.push(&headers.push(&sealed.header)?, &sealed)?;
            each_header(&sealed.header)
        })?;
        decisions.add(&filter.withheld);
        decisions.reach_attachments(reader)?;
        decisions.reach_tasks(reader)?;
        let period = Period::of(filter.from, filter.to, zone);
        let selection = headers.select(filter, period);
        let could_leave = |entry| selection.contains(entry) && !headers.erased.contains_key(&entry);
        let mut withheld = decisions.withheld(reader, could_leave)?;
        withheld.retain(|entry, _| could_leave(*entry));
        Ok(Self {
            headers,
            period,
            selection,
            naming: decisions.naming(),
            was_shared: decisions.was_shared(),
            withheld,
        })
    }

    pub fn disposition(&self, entry: EntryNo) -> Disposition {
        if self.headers.erased.contains_key(&entry) {
            Disposition::Erased
        } else if !self.selection.contains(entry) {
            Disposition::OutsideFilter
        } else {
            self.withheld.get(&entry).cloned().map_or(Disposition::Disclosed, Disposition::Withheld)
        }
    }

    /// Takes away the body unless it leaves. All that the writer prints comes through here.
    pub fn redact(&self, number: EntryNo, sealed: &mut SealedEntry) -> Result<Disposition, Error> {
        let disposition = self.disposition(number);
        if disposition != Disposition::Disclosed {
            sealed.body = None;
        } else if sealed.body.is_none() {
            // It was erased after the checkpoint, so this bundle couldn't account for it.
            return Err(Error::Unsound);
        }
        Ok(disposition)
    }
}
