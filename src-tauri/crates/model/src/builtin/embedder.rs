//! Text to vectors, for search, with an e5 model in its own worker.

use std::path::Path;
use std::sync::LazyLock;

use umc_worker::{Job, Role};

use super::file;
use super::link::Link;
use super::wire::{Answer, Order};
use crate::{Error, Result, Timeouts};

/// Texts in one order: enough to keep every core busy.
const TEXTS_AN_ORDER: usize = 256;
/// More than the model's 512 tokens hold, so that the rest needn't be sent.
const MAX_TEXT_BYTES: usize = 8 << 10;

/// e5 was trained to tell the two kinds of text apart by these.
const QUERY: &str = "query: ";
const PASSAGE: &str = "passage: ";

fn prefixed(prefix: &str, texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| [prefix, &text[..text.floor_char_boundary(MAX_TEXT_BYTES)]].concat()).collect()
}

/// An embedding model. A text's vector has unit length. Dropping it ends its worker.
pub struct Embedder {
    link: Link,
    id: LazyLock<String, Box<dyn FnOnce() -> String + Send>>,
}

impl Embedder {
    /// Starts the worker and returns at once. If the model can't be loaded, the first use says so.
    pub fn open(path: impl AsRef<Path>, job: &Job) -> Result<Self> {
        job.check()?;
        let (path, file) = file::open(path.as_ref())?;
        let mut link = Link::start(Role::Embed, Timeouts::default().first)?;
        link.tell(&Order::LoadEmbedder { path })?;
        let hashing = std::thread::spawn(move || file::digest_of(&file, &Job::default()));
        // A file that can't be read to its end makes no vectors either, so its id labels none.
        let id =
            move || hashing.join().ok().and_then(Result::ok).map(|id| id.to_string()).unwrap_or_default();
        Ok(Self { link, id: LazyLock::new(Box::new(id)) })
    }

    /// The file's SHA-256, computed while the model loads. Vectors are comparable only under one id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The process id of the worker.
    pub fn worker_id(&self) -> u32 {
        self.link.worker_id()
    }

    /// The vector of something searched for.
    pub fn query(&mut self, text: &str, job: &Job) -> Result<Vec<f32>> {
        self.embed(QUERY, &[text], job)?.pop().ok_or(Error::WorkerDied)
    }

    /// The vectors of texts to be found, in order. Only a text's first 512 tokens count.
    pub fn passages(&mut self, texts: &[&str], job: &Job) -> Result<Vec<Vec<f32>>> {
        let mut vectors = Vec::with_capacity(texts.len());
        for some in texts.chunks(TEXTS_AN_ORDER) {
            vectors.extend(self.embed(PASSAGE, some, job)?);
        }
        Ok(vectors)
    }

    /// For each text, how well the query's words are matched by its words, each in its context. Higher is better.
    /// It takes as long as embedding them.
    pub fn align(&mut self, query: &str, texts: &[&str], job: &Job) -> Result<Vec<f32>> {
        let order =
            Order::Align { query: prefixed(QUERY, &[query]).concat(), texts: prefixed(PASSAGE, texts) };
        match self.link.ask(&order, job)? {
            Answer::Scores(scores) if scores.len() == texts.len() => Ok(scores),
            _ => Err(Error::WorkerDied),
        }
    }

    /// A vector for each word of each text, as it is meant there. These are of any length, and zero for words past
    /// a text's first 512 tokens.
    pub fn words(&mut self, texts: &[Vec<&str>], job: &Job) -> Result<Vec<Vec<Vec<f32>>>> {
        let marked = |words: &Vec<&str>| [QUERY].iter().chain(words).map(|&word| word.into()).collect();
        match self.link.ask(&Order::EmbedWords(texts.iter().map(marked).collect()), job)? {
            Answer::WordVectors(vectors) if vectors.len() == texts.len() => {
                Ok(vectors.into_iter().map(|words| words.into_iter().skip(1).collect()).collect())
            }
            _ => Err(Error::WorkerDied),
        }
    }

    fn embed(&mut self, prefix: &str, texts: &[&str], job: &Job) -> Result<Vec<Vec<f32>>> {
        match self.link.ask(&Order::Embed(prefixed(prefix, texts)), job)? {
            Answer::Vectors(vectors) if vectors.len() == texts.len() => Ok(vectors),
            _ => Err(Error::WorkerDied),
        }
    }
}
