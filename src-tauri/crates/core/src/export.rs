//! What leaves the app for an examiner: bundles and receipts.

use std::collections::{BTreeMap, VecDeque};
use std::io::Write;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use umc_audit::{Disposition, Export, Log, SourceError, Written};
use umc_record::{Actor, Content, Draft, EntryNo, Kind, Profile, SealedEntry};
use umc_vault::{LogFilter, write_atomically};

use crate::anchors::day_bounds;
use crate::consent::confirm;
use crate::places::file_name;
use crate::session::Session;
use crate::view::{Expect, ExportPreview, Exported, Filter, LogRow, Verified, Via};
use crate::{App, Ask, Error, Job, Need, Question, Result, count, today};

/// How many entries each list of a preview holds.
const PREVIEW_ROWS: usize = 300;
const MAX_FILE_STEM_CHARS: usize = 80;

impl Log for Session {
    fn sealed(&self, from: EntryNo, count: u32) -> Result<Vec<SealedEntry>, SourceError> {
        Ok((**self).sealed(from, count)?)
    }

    fn document(&self, entry: EntryNo) -> Result<Vec<u8>, SourceError> {
        Ok(self.document_bytes(entry)?)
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

fn exported(path: &Path, written: &Written) -> Exported {
    let (sha256, fingerprint) = (written.sha256.to_string(), written.fingerprint.clone());
    Exported { path: path.display().to_string(), sha256, fingerprint, other_client: Vec::new() }
}

fn keep_latest<T>(rows: &mut VecDeque<T>, row: T) {
    rows.push_front(row);
    rows.truncate(PREVIEW_ROWS);
}

impl App {
    /// What an export with this filter would disclose.
    pub fn preview_export(&self, id: &str, filter: &Filter, job: &Job) -> Result<ExportPreview> {
        if filter.from.zip(filter.to).is_some_and(|(from, to)| from > to) {
            return Err(Error::Backwards);
        }
        self.write_transcripts(id)?;
        let session = self.open(id)?;
        let others = self.other_clients(&session.profile()?)?;
        let (mut preview, mut kinds) = (ExportPreview::default(), BTreeMap::new());
        let (mut rows, mut withheld) = (VecDeque::new(), VecDeque::new());
        umc_audit::preview(
            &session,
            session.size()?,
            filter,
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
                    let pages =
                        (entry.header.kind == Kind::Document).then(|| session.document_pages(entry.number()));
                    let pages = pages.and_then(Result::ok).unwrap_or_default();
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

    /// Writes one engagement's bundle, after a yes.
    pub fn export(
        &self,
        id: &str,
        filter: &Filter,
        passphrase: Option<&str>,
        path: &Path,
        ask: &dyn Ask,
        job: &Job,
    ) -> Result<Exported> {
        passphrase.map(umc_vault::check_passphrase).transpose()?;
        let preview = self.preview_export(id, filter, job)?;
        let question = Question::new("Export this record?", "Export", Need::OwnAct);
        let mut question = question.about(&self.profile(id)?);
        let disclosed = preview.disclosed.iter().map(|(_, number)| *number as usize).sum();
        question.gap().say(format!("The bundle covers {}.", filter.describe()));
        question.say(format!(
            "It discloses {} and withholds {}.",
            count(disclosed, "entry"),
            preview.withheld_count
        ));
        question.quote("It is saved as:", [file_name(path)]);
        if !preview.other_client.is_empty() {
            question
                .gap()
                .say(format!("Another client is named in {}.", count(preview.other_client.len(), "entry")));
        }
        if passphrase.is_none() {
            question.gap().say("It isn't encrypted: anyone who has the file can read it.");
        }
        let via = confirm(ask, &question)?;
        let other_client = preview.other_client.iter().map(|row| row.number).collect();
        Ok(Exported {
            other_client,
            ..exported(path, &self.write_bundle(id, filter, passphrase, path, via, job)?)
        })
    }

    fn write_bundle(
        &self,
        id: &str,
        filter: &Filter,
        passphrase: Option<&str>,
        path: &Path,
        via: Via,
        job: &Job,
    ) -> Result<Written> {
        let mut session = self.open(id)?;
        if let Some(why) = session.read_only()? {
            return Err(Error::ReadOnly(why));
        }
        let (profile, checkpoint, key) = (session.profile()?, session.checkpoint()?, session.signing_key()?);
        let (prepared_by, now) = (&self.settings()?.name, Timestamp::now());
        let write = |file: &mut std::fs::File| {
            let (profile, checkpoint, key) = (&profile, &checkpoint, &key);
            let export =
                Export { log: &session, profile, checkpoint, key, filter, prepared_by, now, passphrase };
            let written = umc_audit::write_bundle(file, &export, job)?;
            // Before the file gets its name, so that no bundle exists that the log doesn't know of.
            let content = Content::Export { filter: filter.describe(), withheld: written.withheld.clone() };
            session.record_act(Draft::new(Actor::User, content), via)?;
            Ok(written)
        };
        write_atomically(path, write).map_err(|error: Error| error.at(path))
    }

    /// One bundle for each engagement that was active between the filter's dates, and a signed index of them.
    /// An entry that names another client is withheld, since nobody previews it.
    pub fn export_all(
        &self,
        filter: &Filter,
        folder: &Path,
        ask: &dyn Ask,
        job: &Job,
    ) -> Result<Vec<Exported>> {
        let from = filter.from.map(day_bounds).transpose()?.map(|(start, _)| start);
        let to = filter.to.map(day_bounds).transpose()?.map(|(_, end)| end);
        let mut active: Vec<Profile> = Vec::new();
        for row in self.sessions()?.into_iter().filter(|row| !row.sample) {
            let any = LogFilter { kinds: &[], from, to, before: None, limit: 1 };
            if !self
                .open(&row.profile.id)
                .and_then(|it| Ok(it.log(&any)?))
                .map_err(|it| it.of(&row.profile))?
                .is_empty()
            {
                active.push(row.profile);
            }
        }
        if active.is_empty() {
            return Err(Error::NoSuch("engagement with entries in that period"));
        }
        let mut question = Question::new("Export every engagement?", "Export", Need::OwnAct);
        question.say(format!(
            "This writes {}, each covering {}.",
            count(active.len(), "bundle"),
            filter.describe()
        ));
        question.say("They aren't encrypted. Each is named after its client, and the index lists them all.");
        let via = confirm(ask, question.quote("They are saved in:", [folder.display().to_string()]))?;

        let (mut bundles, mut done): (Vec<(String, Written)>, _) = Default::default();
        let mut write = |profile: &Profile| {
            let mut filter = Filter { withheld: Vec::new(), disclose: Vec::new(), ..filter.clone() };
            let named = self.preview_export(&profile.id, &filter, job)?.other_client.into_iter();
            filter.withheld = named
                .map(|row| umc_audit::Withheld { entry: row.number, reason: "Confidential".into() })
                .collect();
            let path = unused(folder, &bundle_name(&format!("{} - {}", profile.client, profile.id), false));
            let written = self.write_bundle(&profile.id, &filter, None, &path, via, job)?;
            Vec::push(&mut done, exported(&path, &written));
            bundles.push((file_name(&path), written));
            Ok(())
        };
        active.iter().try_for_each(|profile| write(profile).map_err(|error: Error| error.of(profile)))?;
        let index = umc_audit::index(&bundles, &self.home()?.signing_key()?, Timestamp::now())?;
        save_text(&unused(folder, &format!("Index {}.txt", today())), &index)?;
        Ok(done)
    }

    /// Writes a signed checkpoint, free of content, and logs that it was issued.
    pub fn save_receipt(&self, id: &str, path: &Path) -> Result<()> {
        self.with_session(id, |session| {
            let receipt =
                umc_audit::receipt(&session.checkpoint()?, &session.signing_key()?, Timestamp::now())?;
            let write = |file: &mut std::fs::File| {
                file.write_all(receipt.as_bytes())?;
                session.record_one(Actor::User, Content::Receipt)
            };
            write_atomically(path, write).map_err(|error| error.at(path))
        })
    }
}

/// A path in the folder that replaces nothing.
fn unused(folder: &Path, name: &str) -> PathBuf {
    folder.join(crate::documents::free_name(name, |name| folder.join(name).exists()))
}
