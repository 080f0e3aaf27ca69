//! Deciding what becomes of each entry in an export. The preview and the writer share the one plan.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;
use ts_rs::TS;
use umc_record::{Content, Entry, EntryNo, Kind, RetireCause, SealedEntry};
use umc_worker::Job;

use crate::headers::{Headers, Selection};
use crate::{Error, Filter};

/// Entries read at a time: few, since one can be a long conversation turn.
const BATCH: u32 = 256;
const MISFILED: &str = "Filed in error";

/// Why a [`Log`] couldn't be read.
pub type SourceError = Box<dyn std::error::Error + Send + Sync>;

/// One session's record. It may grow while it is read.
pub trait Log {
    /// Up to `count` entries, in order, starting with entry `from`.
    fn sealed(&self, from: EntryNo, count: u32) -> Result<Vec<SealedEntry>, SourceError>;
    /// The original file of a document entry.
    fn document(&self, entry: EntryNo) -> Result<Vec<u8>, SourceError>;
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
    job: &Job,
    each: &mut dyn FnMut(&Entry, &Disposition),
) -> Result<(), Error> {
    let reader = Reader { log, size, job, passes: 2 };
    let plan = Plan::make(&reader, filter, |_| Ok(()))?;
    reader.pass(1, |sealed| {
        let entry = sealed.open()?;
        each(&entry, &plan.disposition(entry.number()));
        Ok(())
    })
}

/// Reads the start of a log several times over, and reports the progress of all passes as one.
pub struct Reader<'a> {
    pub log: &'a dyn Log,
    pub size: EntryNo,
    pub job: &'a Job,
    pub passes: u64,
}

impl Reader<'_> {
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
    pub selection: Selection,
    /// Only entries that would otherwise leave: the reason for any other is nobody's business.
    pub withheld: BTreeMap<EntryNo, String>,
}

impl Plan {
    /// Makes the plan in the reader's first pass, handing over each header once it is checked.
    pub fn make(
        reader: &Reader,
        filter: &Filter,
        mut each_header: impl FnMut(&str) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        filter.check(reader.size)?;
        let disclose: HashSet<_> = filter.disclose.iter().collect();
        let (mut headers, mut withheld) = (Headers::default(), BTreeMap::new());
        reader.pass(0, |sealed| {
            let header = headers.push(&sealed.header)?;
            if header.kind == Kind::Retire
                && sealed.open()?.content == Some(Content::Retire { cause: RetireCause::Misfiled })
            {
                let misfiled = header.retires.iter().filter(|entry| !disclose.contains(entry));
                withheld.extend(misfiled.map(|&entry| (entry, MISFILED.to_owned())));
            }
            each_header(&sealed.header)
        })?;
        withheld.extend(filter.withheld.iter().map(|one| (one.entry, one.reason.trim().to_owned())));
        let selection = headers.select(filter);
        withheld.retain(|entry, _| selection.contains(*entry) && !headers.erased.contains_key(entry));
        Ok(Self { headers, selection, withheld })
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
