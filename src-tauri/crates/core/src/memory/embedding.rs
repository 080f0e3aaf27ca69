//! Keeping the vectors of notes and passages up to date.

use umc_vault::{Among, Pending};

use crate::engagement::store::Store;
use crate::engagement::workers::Workers;
use crate::{Engagement, Job, Result};

/// What each core embeds at a time: little, since a search or a turn has to wait for it.
const BATCH_TEXTS: u32 = 32;
const BATCH_BYTES: usize = 8_000;
/// How many passages a question waits for: a contract of fifteen pages, in under a second.
const LIKELIEST: usize = 64;

/// The newest texts that have no vector.
fn next_batch(store: &Store, embedder: &str) -> Result<Vec<Pending>> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let (mut pending, mut bytes) = (store.pending(embedder, BATCH_TEXTS * cores as u32)?, 0);
    let fitting = pending.iter().take_while(|row| {
        bytes += row.text.len();
        bytes <= BATCH_BYTES * cores
    });
    pending.truncate(fitting.count().max(cores));
    Ok(pending)
}

impl Workers {
    fn embedder_id(&self, job: &Job) -> Result<String> {
        self.with_embedder(job, |embedder| Ok(embedder.id().to_owned()))
    }

    /// Gives a vector to the newest few rows that have none, and counts them.
    pub fn embed_batch(&self, job: &Job) -> Result<usize> {
        let embedder = self.embedder_id(job)?;
        let pending = self.with_store(|store| next_batch(store, &embedder))?;
        self.embed(&embedder, &pending, job).map(|()| pending.len())
    }

    /// Gives a vector to the passages that are likeliest to answer a question, so that a document which was
    /// only just added is searched by meaning too, and a very long one holds nobody up.
    pub(super) fn embed_likeliest(&self, among: Among, question: &str, job: &Job) -> Result<()> {
        let embedder = self.embedder_id(job)?;
        let pending =
            self.with_store(|store| store.pending_passages(&embedder, among, question, LIKELIEST))?;
        self.embed(&embedder, &pending, job)
    }

    fn embed(&self, embedder: &str, pending: &[Pending], job: &Job) -> Result<()> {
        if pending.is_empty() {
            return Ok(());
        }
        let texts: Vec<_> = pending.iter().map(|row| row.text.as_str()).collect();
        let vectors = self.with_embedder(job, |embedder| Ok(embedder.passages(&texts, job)?))?;
        let vectors: Vec<_> = pending.iter().map(|row| row.id).zip(vectors).collect();
        self.with_store(|store| store.put_vectors(embedder, &vectors))
    }

    /// Gives a vector to every row that has none.
    pub fn embed_pending(&self, job: &Job) -> Result<()> {
        let _claim = self.claim_indexing(job)?;
        let embedder = self.embedder_id(job)?;
        let (mut done, total) = (0, u64::from(self.with_store(|store| Ok(store.pending_count(&embedder)?))?));
        loop {
            // The model gets every core for as long as it reads or writes.
            self.wait_for_model(job)?;
            match self.embed_batch(job)? {
                0 => return Ok(()),
                more => done += more as u64,
            }
            job.step(done, total.max(done))?;
        }
    }
}

impl Engagement {
    /// Embeds in the background, if this is the active engagement. Search finds a row by its words meanwhile.
    pub(crate) fn embed_later(&self) {
        if let Ok(Some(workers)) = self.kept_workers() {
            std::thread::spawn(move || workers.embed_pending(workers.job()));
        }
    }
}
