//! A log in memory, and ways to export it and to take a bundle apart.

use std::collections::{BTreeMap, HashMap};
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use tempfile::TempDir;
use umc_audit::*;
use umc_record::*;
use umc_worker::Job;
use zip::write::SimpleFileOptions;

#[derive(Clone)]
pub struct Record {
    pub entries: Vec<SealedEntry>,
    pub documents: HashMap<EntryNo, Vec<u8>>,
    pub profile: Profile,
    pub now: Timestamp,
    pub zone: TimeZone,
    pub seed: u8,
}

impl Log for Record {
    fn holding_refused(&self) -> Result<Vec<(EntryNo, EntryNo)>, SourceError> {
        Ok(Vec::new())
    }

    fn sealed(&self, from: EntryNo, count: u32) -> Result<Vec<SealedEntry>, SourceError> {
        Ok(self.entries.iter().skip(from as usize - 1).take(count as usize).cloned().collect())
    }

    fn document(&self, entry: EntryNo) -> Result<Vec<u8>, SourceError> {
        Ok(self.documents.get(&entry).ok_or("no such document")?.clone())
    }

    fn pages(&self, entry: EntryNo) -> Result<Vec<String>, SourceError> {
        Ok(vec![String::from_utf8_lossy(&self.document(entry)?).into()])
    }

    fn parents(&self) -> Result<BTreeMap<EntryNo, EntryNo>, SourceError> {
        Ok(BTreeMap::new())
    }
}

impl Record {
    /// Entry 1 opens the engagement, on 5 January 2026.
    pub fn new(client: &str, title: &str) -> Self {
        let (id, client, title) = ("matter-2026-014".into(), client.into(), title.into());
        let profile = Profile { id, client, title, keep_transcripts: true, ..Profile::default() };
        let now = "2026-01-05T09:00:00Z".parse().unwrap();
        let mut record = Self {
            entries: Vec::new(),
            documents: HashMap::new(),
            profile,
            now,
            zone: TimeZone::UTC,
            seed: 7,
        };
        record.change(Change::Opened { profile: record.profile.clone() });
        record
    }

    pub fn on(&mut self, day: &str) -> &mut Self {
        self.now = format!("{day}T09:00:00Z").parse().unwrap();
        self
    }

    pub fn push(&mut self, draft: Draft) -> EntryNo {
        let (number, kind) = (self.entries.len() as EntryNo + 1, draft.content.kind());
        let consent = (kind.is_memory() || kind == Kind::Erase).then_some(Via::Dialog);
        self.now += SignedDuration::from_millis(187_250);
        self.entries.push(draft.seal(number, self.now, consent).unwrap());
        draft.erases.iter().for_each(|erased| self.entries[*erased as usize - 1].body = None);
        number
    }

    pub fn log(&mut self, actor: Actor, content: Content) -> EntryNo {
        self.push(Draft::new(actor, content))
    }

    pub fn change(&mut self, change: Change) -> EntryNo {
        self.profile.apply(&change);
        self.log(Actor::User, Content::Session(change))
    }

    pub fn note(&mut self, text: &str) -> EntryNo {
        self.push(Draft {
            scope: Some(Scope::Project),
            ..Draft::new(Actor::User, Content::Note(Fact::new(text)))
        })
    }

    pub fn anchor(&mut self, text: &str, supersedes: Option<EntryNo>) -> EntryNo {
        let draft = Draft::new(Actor::Assistant, Content::Anchor(Fact::new(text)));
        self.push(Draft { scope: Some(Scope::Project), supersedes, ..draft })
    }

    pub fn turn(&mut self, user: &str, assistant: &str) -> EntryNo {
        self.log(Actor::System, Content::Transcript(umc_record::Transcript::new(user, assistant)))
    }

    pub fn add_document(&mut self, name: &str, bytes: &[u8]) -> EntryNo {
        let document =
            Document { name: name.into(), sha256: Digest::of(bytes), bytes: bytes.len() as u32, pages: 1 };
        let entry = self.log(Actor::User, Content::Document(document));
        self.documents.insert(entry, bytes.into());
        entry
    }

    pub fn retire(&mut self, entry: EntryNo, cause: RetireCause) -> EntryNo {
        self.push(Draft { retires: vec![entry], ..Draft::new(Actor::User, Content::Retire { cause }) })
    }

    pub fn erase(&mut self, entry: EntryNo) -> EntryNo {
        self.push(Draft { erases: vec![entry], ..Draft::new(Actor::User, Content::Erase) })
    }

    pub fn withhold(&mut self, entry: EntryNo) -> EntryNo {
        let content = Content::Withhold { reason: Some(withhold(entry).reason) };
        self.push(Draft { withholds: vec![entry], ..Draft::new(Actor::User, content) })
    }

    pub fn lift(&mut self, entry: EntryNo) -> EntryNo {
        self.push(Draft { lifts: vec![entry], ..Draft::new(Actor::User, Content::Withhold { reason: None }) })
    }

    pub fn key(&self) -> SigningKey {
        SigningKey::derive_from(&[self.seed; 32])
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let mut tree = Tree::default();
        self.entries.iter().for_each(|entry| tree.push(entry.header.as_bytes()));
        Checkpoint {
            origin: "umc-vault/5f0c9a1be2d7483c96a4e07b31d8c2f5".into(),
            size: tree.size(),
            root: tree.root(),
        }
    }

    pub fn receipt(&self) -> String {
        receipt(&self.checkpoint(), &self.key(), self.now).unwrap()
    }

    pub fn write(
        &self,
        checkpoint: &Checkpoint,
        filter: &Filter,
        passphrase: Option<&str>,
        job: &Job,
    ) -> Result<(Vec<u8>, Written), umc_audit::Error> {
        let (profile, key, now, prepared_by) = (&self.profile, &self.key(), self.now, "Zoë Lindqvist-Okafor");
        let zone = &self.zone;
        let export =
            Export { log: self, profile, checkpoint, key, filter, prepared_by, now, zone, passphrase };
        let mut zip = Vec::new();
        write_bundle(&mut zip, &export, job).map(|written| (zip, written))
    }

    pub fn bundle(&self, filter: &Filter) -> Vec<u8> {
        self.write(&self.checkpoint(), filter, None, &Job::default()).unwrap().0
    }
}

pub fn everything() -> Filter {
    Filter { transcripts: true, documents: true, ..Filter::default() }
}

pub fn withhold(entry: EntryNo) -> Withheld {
    Withheld { entry, reason: "Legal professional privilege".into() }
}

pub fn save(folder: &TempDir, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

pub fn check_with(bytes: impl AsRef<[u8]>, expect: &Expect) -> Result<Verified, String> {
    let folder = TempDir::new().unwrap();
    verify(&save(&folder, "file", bytes), expect, &Job::default()).map_err(|error| error.to_string())
}

pub fn check(bytes: impl AsRef<[u8]>) -> Result<Verified, String> {
    check_with(bytes, &Expect::default())
}

pub fn check_after(bytes: impl AsRef<[u8]>, earlier: impl AsRef<[u8]>) -> Result<Verified, String> {
    let folder = TempDir::new().unwrap();
    check_with(bytes, &Expect { extends: Some(save(&folder, "earlier", earlier)), ..Expect::default() })
}

/// A bundle's files, by their names inside its folder.
#[derive(Clone)]
pub struct Files(pub Vec<(String, Vec<u8>)>);

impl Files {
    pub fn of(zip: &[u8]) -> Self {
        let mut zip = zip::ZipArchive::new(Cursor::new(zip)).unwrap();
        let count = zip.len();
        let read = |index| {
            let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
            file.read_to_end(&mut bytes).unwrap();
            (file.name().unwrap().strip_prefix("umc-bundle/").unwrap().to_owned(), bytes)
        };
        Self((0..count).map(read).collect())
    }

    pub fn bytes(&mut self, name: &str) -> &mut Vec<u8> {
        &mut self.0.iter_mut().find(|(known, _)| known == name).unwrap().1
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.0.iter().find(|(known, _)| known == name).unwrap().1.clone()).unwrap()
    }

    pub fn zip(&self) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in &self.0 {
            let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
            zip.start_file(format!("umc-bundle/{name}"), stored).unwrap();
            zip.write_all(bytes).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    /// The report as `pdftotext` reads it, on one line.
    pub fn report(&mut self) -> String {
        let folder = TempDir::new().unwrap();
        save(&folder, "report.pdf", self.bytes("data/report.pdf"));
        let text = shell(folder.path(), "pdftotext -layout report.pdf -").unwrap();
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

/// Runs a command line. `Err` holds what a failing one printed; a missing program fails the test.
pub fn shell(folder: &Path, line: &str) -> Result<String, String> {
    let output =
        Command::new("sh").args(["-c", line]).current_dir(folder).stdin(Stdio::null()).output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_ne!(output.status.code(), Some(127), "install the program and put it on PATH: {printed}");
    if output.status.success() { Ok(printed) } else { Err(printed) }
}
