//! Adding files, in four stages: [`Extraction`], [`Engagement::screen`], [`consent`] and [`commit`].
//! Each takes what only the one before it makes.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use umc_protocol::guard;
use umc_protocol::text::clean;
use umc_record::{Actor, Content, Digest, Document, Draft, EntryNo, Profile, Scope};
use umc_vault::{DocumentFile, Reading};

use super::extract::{Extracted, Extraction, Item, Parent, Stored, forget_gap, note_gap};
use super::free_name;
use crate::consent::{Approved, Request};
use crate::engagement::store::Store;
use crate::home::folders::file_name;
use crate::view::{Added, Code};
use crate::{Ask, Engagement, Error, Job, Need, Question, Result, count};

/// A dialog names this many documents of one folder, archive or message. It counts more.
const NAMED_IN_DIALOG: usize = 6;
const REFUSED: &str =
    "It names another client and stays inside the message's file, so exports withhold the message.";

/// A file that may be offered, under the name that it will have.
struct Screened(Extracted);

impl Screened {
    fn draft(&self, name: &str) -> Draft {
        let Extracted { sha256, size, pages, .. } = &self.0;
        let document =
            Document { name: name.into(), sha256: *sha256, bytes: *size, pages: pages.len() as u32 };
        Draft { scope: Some(Scope::Project), ..Draft::new(Actor::User, Content::Document(document)) }
    }

    /// What the user should know before saying yes.
    fn notice(&self) -> Option<String> {
        let Extracted { pages, reading, .. } = &self.0;
        let secret = (1..).zip(pages).find_map(|(number, page): (u32, _)| {
            let what = guard::check(page, true)?.what;
            Some(format!(
                "Page {number} appears to hold {what}. Such values are masked in what a model gets."
            ))
        });
        let recognised = (!reading.recognised.is_empty()).then(|| {
            let pages = count(reading.recognised.len(), "page");
            format!(
                "The text of {pages} was recognised from a picture, so check figures against the original."
            )
        });
        reading.gaps.iter().cloned().chain(recognised).chain(secret).reduce(|a, b| format!("{a} {b}"))
    }
}

/// Asks once about all the files, and gives an approval for each that was screened.
fn consent(
    profile: &Profile,
    paths: &[PathBuf],
    items: &[Item<Screened>],
    report: &[Added],
    ask: &dyn Ask,
) -> Result<Vec<Approved>> {
    let mut request = Request::new(profile, Question::new("Add to this engagement?", "Add", Need::OwnAct));
    let ready = items.iter().zip(report).filter_map(|(item, line)| {
        Some((item.brought, item.outcome.as_ref().ok()?.draft(&item.name), line.notice.as_ref()))
    });
    for files in ready.collect::<Vec<_>>().chunk_by(|a, b| a.0 == b.0) {
        if files.len() <= NAMED_IN_DIALOG {
            for (_, draft, notice) in files {
                // A gap names attachments, which are somebody else's words.
                request.show(draft.clone()).quote("Note:", notice);
            }
            continue;
        }
        let drafts = files.iter().map(|(_, draft, _)| draft.clone()).collect();
        let question = request.show_file(&file_name(&paths[files[0].0]), drafts);
        if let noted @ 1.. = files.iter().filter(|(.., notice)| notice.is_some()).count() {
            question.say(format!("There is a note about {noted} of them, which you will see next."));
        }
    }
    if let refused @ 1.. = report.iter().filter(|line| line.refused.is_some()).count() {
        request
            .question
            .gap()
            .say(format!("{} can't be added. You will see why next.", count(refused, "file")));
    }
    Ok(request.require(ask)?.split().collect())
}

/// Stores one file, if it is still the one that was approved.
fn commit(
    store: &mut Store,
    Screened(file): &Screened,
    parent: Option<EntryNo>,
    approved: Approved,
    job: &Job,
) -> Result<EntryNo> {
    job.check()?;
    let original = file.bytes.read()?;
    if Digest::of(&original) != file.sha256 {
        return Err(Error::FileChanged);
    }
    let reading = Reading { parent, ..file.reading.clone() };
    store.commit_document(approved, &DocumentFile { original: &original, pages: &file.pages, reading })
}

/// Notes in a message's reading that its file holds what the user wouldn't have in this engagement.
fn note_refusal(message: &mut Reading, attachment: &Extracted, log_size: EntryNo) {
    forget_gap(message, attachment.sha256);
    note_gap(message, &attachment.given_name, attachment.sha256, REFUSED);
    message.refused.push((attachment.sha256, log_size));
}

fn amend(store: &mut Store, message: EntryNo, change: impl FnOnce(&mut Reading)) -> Result<()> {
    let (pages, mut reading) = (store.document_pages(message)?, store.document_reading(message)?);
    change(&mut reading);
    store.replace_text(message, &pages, reading)
}

impl Item<Screened> {
    fn line(&self) -> Added {
        let (name, brought) = (self.name.clone(), self.brought as u32);
        let stored_as =
            if let Err(Error::AlreadyStored(name)) = &self.outcome { Some(name.clone()) } else { None };
        let line = Added { name, brought, stored_as, ..Added::default() };
        match &self.outcome {
            Ok(screened) => Added { notice: screened.notice(), ..line },
            // The same letter twice in a folder, or a folder that is brought again, is no failure.
            Err(error @ Error::AlreadyStored(_)) if self.is_inner => {
                Added { notice: Some(error.sentence()), ..line }
            }
            Err(error) => {
                Added { refused: Some(error.sentence()), needs_password: error.is_about_password(), ..line }
            }
        }
    }
}

impl Engagement {
    /// Holds each file that names another client, and gives the others names that `taken` lacks.
    fn screen(
        &self,
        profile: &Profile,
        extracted: Vec<Item<Extracted>>,
        mut taken: HashSet<String>,
        ask: &dyn Ask,
    ) -> Result<Vec<Item<Screened>>> {
        let mut items: Vec<Item<Screened>> = Vec::new();
        let log_size = || self.with_store(|store| Ok(store.size()?));
        for Item { name, brought, is_inner, same_as, outcome } in extracted {
            let mut name = clean(&guard::mask_secrets(&name));
            let outcome = match same_as.map(|at| &items[at]) {
                Some(Item { name, outcome: Ok(_), .. }) => Err(Error::AlreadyStored(name.clone())),
                Some(Item { name, .. }) => Err(Error::SameAsRefused(name.clone())),
                None => outcome,
            };
            let outcome = outcome.and_then(|file| {
                let message =
                    if let Some(Parent::InBatch(at)) = file.parent { items.get_mut(at) } else { None };
                if message.as_ref().is_some_and(|it| it.outcome.is_err()) {
                    return Err(Error::MessageNotAdded);
                }
                let texts: Vec<_> = [&name].into_iter().chain(&file.pages).collect();
                let checked = self.check_client(profile, &format!("The file “{name}”"), &texts, ask);
                match (&checked, message, file.parent) {
                    (Err(_), Some(Item { outcome: Ok(Screened(message)), .. }), _) => {
                        note_refusal(&mut message.reading, &file, log_size()?)
                    }
                    (Err(_), _, Some(Parent::Stored(message))) => {
                        let size = log_size()?;
                        amend(&mut self.open()?, message, |it| note_refusal(it, &file, size))?
                    }
                    _ => {}
                }
                checked.map(|()| Screened(file))
            });
            match outcome {
                Err(error) if error.code() == Code::Locked => return Err(error),
                Err(_) => {}
                Ok(_) => {
                    name = free_name(&name, |name| taken.contains(name));
                    taken.insert(name.clone());
                }
            }
            items.push(Item { name, brought, is_inner, same_as, outcome });
        }
        Ok(items)
    }

    /// Adds what can be read of files, folders and archives, after one yes. The result has a line for each file.
    /// The password is tried on each PDF that asks for one.
    pub fn add_documents(
        &self,
        paths: &[PathBuf],
        password: Option<&str>,
        ask: &dyn Ask,
        job: &Job,
    ) -> Result<Vec<Added>> {
        self.while_adding(paths, || self.add_batch(paths, password, ask, job))
    }

    fn add_batch(
        &self,
        paths: &[PathBuf],
        password: Option<&str>,
        ask: &dyn Ask,
        job: &Job,
    ) -> Result<Vec<Added>> {
        let profile = self.writable()?;
        self.read_documents_again(job)?;
        let stored =
            self.stored_documents()?.into_iter().map(|(header, Document { name, sha256, .. }, reading)| {
                ((reading.parent.map(Parent::Stored), sha256), Stored { entry: header.number, name, reading })
            });
        let stored: HashMap<_, _> = stored.collect();
        let extracted = Extraction::run(self, paths, &stored, password, job)?;
        let items =
            self.screen(&profile, extracted, stored.into_values().map(|it| it.name).collect(), ask)?;
        let mut report: Vec<_> = items.iter().map(Item::line).collect();
        if items.iter().all(|item| item.outcome.is_err()) {
            return Ok(report);
        }
        let approvals = consent(&profile, paths, &items, &report, ask)?;
        let mut store = self.open()?;
        let ready = items.iter().enumerate().filter_map(|(line, it)| Some((line, it.outcome.as_ref().ok()?)));
        for ((line, screened), approved) in ready.zip(approvals) {
            let stored = match screened.0.parent {
                None => commit(&mut store, screened, None, approved, job),
                Some(Parent::InBatch(at)) => match report[at].id {
                    None => Err(Error::MessageNotAdded),
                    message => commit(&mut store, screened, message, approved, job),
                },
                Some(Parent::Stored(message)) => commit(&mut store, screened, Some(message), approved, job)
                    .inspect(|_| _ = amend(&mut store, message, |it| forget_gap(it, screened.0.sha256))),
            };
            match stored {
                Ok(entry) => report[line].id = Some(entry),
                Err(error) => report[line].refused = Some(error.sentence()),
            }
        }
        self.embed_later();
        Ok(report)
    }
}
