//! A home full of clients, which is thrown away afterwards.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::json;
use tempfile::TempDir;
use umc_core::view::{Assistant, Choice, EntryNo, Input, NewSession, NoteInput, Via};
use umc_core::{Answer, App, Ask, Folders, Job, Key, Policy, Question, make_recovery_key};
use umc_model::{Embedder, Model};
use umc_protocol::prompt::SYSTEM;
use umc_vault::Home;

use crate::figures::{output, state, timed};
use crate::writer::Writer;
use crate::{Options, given};

pub const PASSPHRASE: &str = "a passphrase for timing only";
pub const CLIENTS: u32 = 200;
/// The most that is added to each dimension of a borrowed vector.
const NOISE: f32 = 0.02;

/// A user who agrees at once.
pub struct Yes;

impl Ask for Yes {
    fn ask(&self, _: &Question) -> Answer {
        Answer::Yes(Via::Dialog)
    }
}

pub struct Office<'a> {
    pub options: &'a Options,
    pub app: App,
    pub writer: Writer,
    folder: TempDir,
    sessions: u32,
    /// The sessions of notes, by size.
    filled: HashMap<u32, String>,
    /// The real vectors of the first notes, in order.
    vectors: Vec<Vec<f32>>,
}

fn app_in(folder: &Path) -> Result<App> {
    Ok(App::new(Folders::new(folder.join("home"), vec![given("UMC_MODELS")?]), Ok(Policy::default())))
}

impl<'a> Office<'a> {
    /// An empty home. It lies in the cache folder, since a temporary folder may be in RAM, where a flush is free.
    pub fn open(options: &'a Options) -> Result<Self> {
        let folder = tempfile::tempdir_in(given("UMC_BENCH_CACHE")?)?;
        let app = app_in(folder.path())?;
        app.create(PASSPHRASE, &make_recovery_key(PASSPHRASE)?)?;
        std::fs::write(folder.path().join("passphrase"), PASSPHRASE)?;
        let (writer, filled) = (Writer::new(!options.seed), HashMap::new());
        Ok(Self { options, app, writer, folder, sessions: 0, filled, vectors: Vec::new() })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn file(&self, name: &str, text: &str) -> Result<PathBuf> {
        std::fs::write(self.path(name), text)?;
        Ok(self.path(name))
    }

    /// Ends the workers, and forgets the conversations' model.
    pub fn rest(&self) -> Result<()> {
        self.app.lock()?;
        self.app.unlock(Some(Key::new(PASSPHRASE, None)))?;
        self.app.unlocked()?.use_model(Assistant::NotesOnly, None, &Job::default())?;
        Ok(())
    }

    /// Ends the workers, and starts an app that has nothing in RAM.
    pub fn restart(&mut self) -> Result<()> {
        self.app.lock()?;
        self.app = app_in(self.folder.path())?;
        self.app.unlock(Some(Key::new(PASSPHRASE, None)))?;
        Ok(())
    }

    pub fn use_engine(&self) -> Result<()> {
        let choice = Choice::File { path: given("UMC_LAPTOP_MODEL")? };
        self.app.unlocked()?.use_model(Assistant::Model { choice }, None, &Job::default())?;
        Ok(())
    }

    /// The engine with no app around it.
    pub fn bare_engine(&self) -> Result<Model> {
        let options =
            umc_model::Options { system: SYSTEM, cache: self.path("home/cache"), ..Default::default() };
        Ok(Model::open(&Choice::File { path: given("UMC_LAPTOP_MODEL")? }, &options, &Job::default())?)
    }

    /// A new client's session, with so many anchors. Its title is its id.
    pub fn session(&mut self, anchors: u32) -> Result<String> {
        self.sessions += 1;
        let (title, client) = (format!("matter-{:04}", self.sessions), self.writer.client());
        let id = Some(title.clone());
        let new = NewSession { id, client, title, allow_sensitive: true, ..NewSession::default() };
        let id = self.app.unlocked()?.new_engagement(new)?;
        for _ in 0..anchors {
            let text = self.writer.anchor();
            self.save(&id, text, true, None)?;
        }
        Ok(id)
    }

    pub fn grow_to(&mut self, clients: u32) -> Result<()> {
        (self.sessions..clients).try_for_each(|_| self.session(3).map(drop))
    }

    pub fn save(&self, id: &str, text: String, anchor: bool, replaces: Option<EntryNo>) -> Result<EntryNo> {
        let note = NoteInput { anchor, replaces, keep_both: true, ..NoteInput::new(text) };
        Ok(self.app.engagement(id)?.remember(Input::Note(note), &Yes)?)
    }

    /// The notes that we and the peer are given. A longer list starts with a shorter one.
    pub fn notes(&self, count: u32) -> Vec<String> {
        Writer::new(self.options.seed).notes(count)
    }

    pub fn notes_file(&self, count: u32) -> Result<PathBuf> {
        let rows = self.notes(count).into_iter().map(|fact| format!("{}\n", json!({ "fact": fact })));
        self.file("notes.jsonl", &rows.collect::<String>())
    }

    pub fn import(&self, id: &str, count: u32) -> Result<()> {
        let imported = self.app.engagement(id)?.import(
            &self.notes_file(count)?,
            Default::default(),
            &Yes,
            &Job::default(),
        )?;
        ensure!(imported.saved == count, "notes were refused: {:?}", imported.refused.first());
        Ok(())
    }

    /// The session that has so many notes, each with a vector, among all of the clients.
    pub fn with_notes(&mut self, count: u32) -> Result<String> {
        if let Some(id) = self.filled.get(&count) {
            return Ok(id.clone());
        }
        self.grow_to(CLIENTS)?;
        let (id, job) = (self.session(0)?, Job::default());
        self.import(&id, count)?;
        let mut embedder = Embedder::open(given("UMC_EMBEDDER")?, &job)?;
        let real = self.notes(count.min(self.options.embedded));
        let texts: Vec<_> = real.iter().skip(self.vectors.len()).map(String::as_str).collect();
        if !texts.is_empty() {
            let time = timed(|| embedder.passages(&texts, &job).map(|more| self.vectors.extend(more)))?;
            state(&format!("Embedding {} notes", texts.len()), texts.len() as f64 / time * 1e3, "a second");
        }
        let mut store = Home::unlock(&self.path("home"), PASSPHRASE)?.open(&id)?;
        let mut random = fastrand::Rng::with_seed(self.options.seed);
        let rows = store.pending(embedder.id(), count)?.into_iter().rev().enumerate().map(|(at, row)| {
            let noise = if at < self.vectors.len() { 0.0 } else { NOISE };
            let vector = self.vectors[at % self.vectors.len()].iter();
            (row.id, vector.map(|value| value + noise * (2.0 * random.f32() - 1.0)).collect())
        });
        store.put_vectors(embedder.id(), &rows.collect::<Vec<_>>())?;
        self.filled.insert(count, id.clone());
        Ok(id)
    }

    /// Has a program start in the office's folder, where `umc` would find this home.
    pub fn at_home<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        command.env("UMC_HOME", self.path("home")).env("UMC_PASSPHRASE_FILE", self.path("passphrase"));
        command.current_dir(self.folder.path())
    }

    /// Runs a program there.
    pub fn run(&self, command: &mut Command) -> Result<String> {
        output(self.at_home(command))
    }

    /// The time of one `umc` command, from the start of its process to the end.
    pub fn umc(&self, arguments: &[&str]) -> Result<f64> {
        let mut command = Command::new(given("UMC_BIN")?);
        timed(|| self.run(command.args(["--json", "--yes"]).args(arguments)))
    }
}
