//! What leaves the app for an examiner: bundles and receipts.

use std::collections::{BTreeMap, VecDeque};
use std::io::Write;
use std::path::Path;

use jiff::{Timestamp, tz::TimeZone};
use umc_audit::{Disposition, Export, Log, Period, SourceError, Written, zone_name};
use umc_record::{Actor, Content, Draft, EntryNo, Kind, SealedEntry};
use umc_vault::write_atomically;

use crate::consent::confirm;
use crate::conversation::transcripts::CompleteRecord;
use crate::documents::extract::holds_unread_attachment;
use crate::engagement::store::Store;
use crate::home::folders::file_name;
use crate::view::{Expect, ExportPreview, Exported, Filter, LogRow, Verified, Via};
use crate::{Ask, Engagement, Error, Job, Need, Question, Result, count, today};

/// How many entries each list of a preview holds.
const PREVIEW_ROWS: usize = 300;
const MAX_FILE_STEM_CHARS: usize = 80;

/// A store's log as it stands. For all but another program's reads, it comes from [`CompleteRecord::as_log`].
pub(crate) struct StoredLog<'a>(pub &'a Store);

impl CompleteRecord {
    pub fn as_log(&self) -> StoredLog<'_> {
        StoredLog(self)
    }
}

impl Log for StoredLog<'_> {
    fn sealed(&self, from: EntryNo, count: u32) -> Result<Vec<SealedEntry>, SourceError> {
        Ok(self.0.sealed(from, count)?)
    }

    fn document(&self, entry: EntryNo) -> Result<Vec<u8>, SourceError> {
        Ok(self.0.document_bytes(entry)?)
    }

    fn pages(&self, entry: EntryNo) -> Result<Vec<String>, SourceError> {
        Ok(self.0.document_pages(entry)?)
    }

    fn parents(&self) -> Result<BTreeMap<EntryNo, EntryNo>, SourceError> {
        Ok(self.0.parents()?)
    }

    fn holding_refused(&self) -> Result<Vec<(EntryNo, EntryNo)>, SourceError> {
        Ok(self.0.holding_refused()?)
    }
}

/// Checks a bundle, receipt, certificate or index. It needs no vault.
pub fn verify(path: &Path, expect: &Expect, job: &Job) -> Result<Verified> {
    Ok(umc_audit::verify(path, expect, job)?)
}

/// Writes a small file whole, or not at all.
pub fn save_text(path: &Path, text: &str) -> Result<()> {
    write_atomically(path, |file| Ok::<_, Error>(file.write_all(text.as_bytes())?))
        .map_err(|error| error.at(path))
}

/// A bundle's file name, valid on every system.
pub fn bundle_name(stem: &str, encrypted: bool) -> String {
    let safe = |c: char| if c.is_alphanumeric() || " -&".contains(c) { c } else { '_' };
    let stem: String = stem.chars().take(MAX_FILE_STEM_CHARS).map(safe).collect();
    format!("{stem} {}.zip{}", today(), if encrypted { ".age" } else { "" })
}

pub(crate) fn exported(path: &Path, written: &Written) -> Exported {
    let (sha256, fingerprint) = (written.sha256.to_string(), written.fingerprint.clone());
    Exported { path: path.display().to_string(), sha256, fingerprint, other_client: Vec::new() }
}

/// What to say before so many messages leave with attachments that are no documents.
pub(super) fn unread_attachments(messages: usize) -> Option<String> {
    let messages = (messages > 0).then(|| count(messages, "message"))?;
    Some(format!("Attachments that were never read or checked leave inside {messages}."))
}

fn keep_latest<T>(rows: &mut VecDeque<T>, row: T) {
    rows.push_front(row);
    rows.truncate(PREVIEW_ROWS);
}

impl ExportPreview {
    /// How many entries leave.
    pub fn total(&self) -> usize {
        self.disclosed.iter().map(|(_, number)| *number as usize).sum()
    }
}

impl Engagement {
    /// What an export with this filter would disclose.
    pub fn preview_export(&self, filter: &Filter, job: &Job) -> Result<ExportPreview> {
        if filter.from.zip(filter.to).is_some_and(|(from, to)| from > to) {
            return Err(Error::Backwards);
        }
        let store = self.complete_record()?;
        let others = self.other_clients(&store.profile()?)?;
        let (mut preview, mut kinds) = (ExportPreview::default(), BTreeMap::new());
        let (mut rows, mut withheld) = (VecDeque::new(), VecDeque::new());
        umc_audit::preview(
            &store.as_log(),
            store.size()?,
            filter,
            &TimeZone::system(),
            job,
            &mut |entry, disposition| match disposition {
                Disposition::OutsideFilter => preview.outside_filter += 1,
                Disposition::Erased => preview.erased += 1,
                Disposition::Withheld(why) => {
                    preview.withheld_count += 1;
                    keep_latest(&mut withheld, (entry.clone(), why.clone()));
                }
                Disposition::Disclosed => {
                    *kinds.entry(entry.header.kind).or_default() += 1;
                    let texts = entry.content.as_ref().map(Content::texts).unwrap_or_default();
                    // A document that can't be read fails the export itself.
                    let document = (entry.header.kind == Kind::Document).then(|| entry.number());
                    let pages = document.and_then(|it| store.document_pages(it).ok()).unwrap_or_default();
                    let reading = document.and_then(|it| store.document_reading(it).ok());
                    preview
                        .unread_attachments
                        .extend(document.filter(|_| reading.iter().any(holds_unread_attachment)));
                    if texts
                        .iter()
                        .copied()
                        .chain(pages.iter().map(String::as_str))
                        .any(|it| others.find(it).is_some())
                    {
                        preview.other_client.push(LogRow::from(entry));
                    }
                    if !texts.is_empty() {
                        keep_latest(&mut rows, entry.clone());
                    }
                }
            },
        )?;
        preview.disclosed = kinds.into_iter().collect();
        preview.rows = rows.iter().map(LogRow::from).collect();
        preview.withheld = withheld.into_iter().map(|(entry, why)| (LogRow::from(&entry), why)).collect();
        Ok(preview)
    }

    /// Writes one engagement's bundle, after a yes. What the filter withholds stays withheld from later ones.
    pub fn export(
        &self,
        filter: &Filter,
        passphrase: Option<&str>,
        path: &Path,
        ask: &dyn Ask,
        job: &Job,
    ) -> Result<Exported> {
        passphrase.map(umc_vault::check_passphrase).transpose()?;
        let decisions = filter.withheld.iter().map(|withheld| self.draft_withholding(withheld));
        let decisions = decisions.collect::<Result<Vec<_>>>()?;
        let preview = self.preview_export(filter, job)?;
        let question = Question::new("Export this record?", "Export", Need::OwnAct);
        let mut question = question.about(&self.profile()?);
        question
            .gap()
            .say(format!("It is saved as a bundle, one signed file, which covers {}.", filter.describe()));
        question.say(format!(
            "It discloses {} and withholds {}.",
            count(preview.total(), "entry"),
            preview.withheld_count
        ));
        question.quote("Its name is:", [file_name(path)]);
        if !preview.other_client.is_empty() {
            question
                .gap()
                .say(format!("Another client is named in {}.", count(preview.other_client.len(), "entry")));
        }
        if let Some(warning) = unread_attachments(preview.unread_attachments.len()) {
            question.gap().say(warning);
        }
        if passphrase.is_none() {
            question.gap().say("It isn't encrypted: anyone who has the file can read it.");
        }
        let via = confirm(ask, &question)?;
        // First, so that the decisions outlast an export that fails.
        self.with_store(|store| decisions.into_iter().try_for_each(|it| store.record_act(it, via)))?;
        let filter = &Filter { withheld: Vec::new(), ..filter.clone() };
        let other_client = preview.other_client.iter().map(|row| row.number).collect();
        Ok(Exported {
            other_client,
            ..exported(path, &self.write_bundle(filter, passphrase, path, via, job)?)
        })
    }

    pub(crate) fn write_bundle(
        &self,
        filter: &Filter,
        passphrase: Option<&str>,
        path: &Path,
        via: Via,
        job: &Job,
    ) -> Result<Written> {
        let mut store = self.complete_record()?;
        if let Some(why) = store.read_only()? {
            return Err(Error::ReadOnly(why));
        }
        let (profile, checkpoint, key) = (store.profile()?, store.checkpoint()?, store.signing_key()?);
        let (prepared_by, zone) = (&self.settings()?.name, &TimeZone::system());
        let now = Timestamp::from_second(Timestamp::now().as_second())?;
        let write = |file: &mut std::fs::File| {
            let (profile, checkpoint, key) = (&profile, &checkpoint, &key);
            let export = Export {
                log: &store.as_log(),
                profile,
                checkpoint,
                key,
                filter,
                prepared_by,
                now,
                zone,
                passphrase,
            };
            let written = umc_audit::write_bundle(file, &export, job)?;
            // Before the file gets its name, so that no bundle exists that the log doesn't know of.
            let filter =
                filter.describe_exactly(&zone_name(zone, now), Period::of(filter.from, filter.to, zone));
            let content = Content::Export {
                filter,
                withheld: written.withheld.clone(),
                reports_only: true,
                loose: false,
            };
            store.record_act(Draft::new(Actor::User, content), via)?;
            Ok(written)
        };
        write_atomically(path, write).map_err(|error: Error| error.at(path))
    }

    /// Writes a signed checkpoint, free of content, and logs that it was issued.
    pub fn save_receipt(&self, path: &Path) -> Result<()> {
        self.with_store(|store| {
            let receipt = umc_audit::receipt(&store.checkpoint()?, &store.signing_key()?, Timestamp::now())?;
            let write = |file: &mut std::fs::File| {
                file.write_all(receipt.as_bytes())?;
                store.record_one(Actor::User, Content::Receipt)
            };
            write_atomically(path, write).map_err(|error| error.at(path))
        })
    }
}
