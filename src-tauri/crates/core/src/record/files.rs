//! Files other than bundles that take a client's text out of the app. Each is logged as an export.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;

use umc_record::{Actor, Content, EntryNo};
use umc_vault::write_atomically;

use crate::conversation::transcripts::CompleteRecord;
use crate::engagement::store::Store;
use crate::{Engagement, Error, Job, Result, count, today};

/// The name to offer for a Word file of some kind.
pub fn word_name(kind: &str) -> String {
    format!("{kind} {}.docx", today())
}

/// Tells the user what a file lacks, given how many things are left out and why.
pub(crate) fn left_out(reasons: [(usize, &str); 2], thing: &str) -> Option<String> {
    let reasons = reasons.into_iter().filter(|(number, _)| *number > 0);
    let notices = reasons.map(|(number, why)| format!("Left out {why}: {}.", count(number, thing)));
    notices.reduce(|first, second| format!("{first} {second}"))
}

/// Writes a file and logs it. `what` goes into the log, so it holds no client's text.
pub(crate) fn write_logged(
    store: &mut Store,
    path: &Path,
    bytes: &[u8],
    what: String,
    withheld: Vec<EntryNo>,
) -> Result<()> {
    let write = |file: &mut std::fs::File| {
        file.write_all(bytes)?;
        // Before the file gets its name, so that none exists that the log doesn't know of.
        store.record_one(
            Actor::User,
            Content::Export { filter: what, withheld, reports_only: true, loose: true },
        )
    };
    write_atomically(path, write).map_err(|error| error.at(path))
}

/// A file that is being put together from the record. It notes each entry that it had to leave out.
pub(crate) struct FileExport {
    pub record: CompleteRecord,
    pub withheld: BTreeSet<EntryNo>,
    pub left_out: BTreeSet<EntryNo>,
}

impl FileExport {
    pub fn may_hold(&mut self, entry: EntryNo) -> bool {
        let is_withheld = self.withheld.contains(&entry);
        self.left_out.extend(is_withheld.then_some(entry));
        !is_withheld
    }

    /// Writes the file.
    pub fn write(mut self, path: &Path, bytes: &[u8], what: String) -> Result<()> {
        write_logged(&mut self.record, path, bytes, what, self.left_out.into_iter().collect())
    }
}

impl Engagement {
    pub(crate) fn begin_file_export(&self, job: &Job) -> Result<FileExport> {
        let record = self.complete_record()?;
        if let Some(why) = record.read_only()? {
            return Err(Error::ReadOnly(why));
        }
        let withheld = umc_audit::withheld(&record.as_log(), record.size()?, job)?.into_keys().collect();
        Ok(FileExport { record, withheld, left_out: BTreeSet::new() })
    }
}
