//! The processes that have seen an engagement's text, and the connection that they work with. A switch, a lock
//! or an erase replaces them all, so no worker ever serves two clients.
//!
//! The active engagement keeps its workers. Any other has some only for as long as a use case needs them, so
//! work there takes nothing from the active one.

use std::sync::{Arc, Weak};

use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use umc_model::{Choice, Embedder, Model};
use umc_worker::CANCEL_POLL;

use super::store::Store;
use crate::{Engagement, Job, Result};

type ModelSlot = Option<(Choice, Model)>;

pub(super) struct Processes {
    store: Mutex<Store>,
    model: Mutex<ModelSlot>,
    embedder: Mutex<Option<Embedder>>,
    /// Held by the one thread that embeds what is pending.
    indexing: Mutex<()>,
    job: Job,
    /// Work that the model does while nobody waits for it.
    spare_time: Mutex<Job>,
}

/// Where an engagement's state has its workers.
#[derive(Default)]
pub(super) struct WorkerSlot {
    running: Weak<Processes>,
    /// Only while the engagement is the active one.
    kept: Option<Arc<Processes>>,
}

impl WorkerSlot {
    pub fn keep(&mut self) {
        self.kept = self.running.upgrade();
    }

    /// Cancels their background work and empties the slot. They exit once the result, and any use case that
    /// has them, lets go.
    pub fn end(&mut self) -> Self {
        self.running.upgrade().inspect(|processes| processes.job.cancel());
        std::mem::take(self)
    }
}

/// The handle on one engagement's workers.
#[derive(Clone)]
pub(crate) struct Workers {
    pub engagement: Engagement,
    processes: Arc<Processes>,
}

/// Waits for a mutex that background work may hold for long, unless the job is cancelled first.
fn wait_for<'a, T>(mutex: &'a Mutex<T>, job: &Job) -> Result<MutexGuard<'a, T>> {
    wait_for_with(mutex, job, || {})
}

/// The same, and calls `urge` before each try.
fn wait_for_with<'a, T>(mutex: &'a Mutex<T>, job: &Job, urge: impl Fn()) -> Result<MutexGuard<'a, T>> {
    loop {
        job.check()?;
        urge();
        if let Some(guard) = mutex.try_lock_for(CANCEL_POLL) {
            return Ok(guard);
        }
    }
}

impl Workers {
    /// Their background work, which is cancelled when they are replaced.
    pub fn job(&self) -> &Job {
        &self.processes.job
    }

    pub fn with_store<T>(&self, work: impl FnOnce(&mut Store) -> Result<T> + Send) -> Result<T> {
        work(&mut self.processes.store.lock())
    }

    /// A job for the model that ends when it is wanted for anything else.
    pub fn spare_time(&self) -> Job {
        let job = self.job().part();
        std::mem::replace(&mut *self.processes.spare_time.lock(), job.clone()).cancel();
        job
    }

    /// The model in use, opened if need be.
    pub fn model(&self, job: &Job) -> Result<MappedMutexGuard<'_, Model>> {
        self.opened(
            wait_for_with(&self.processes.model, job, || self.processes.spare_time.lock().cancel())?,
            job,
        )
    }

    /// The model, if it is open.
    pub fn open_model(&self, job: &Job) -> Result<Option<MappedMutexGuard<'_, Model>>> {
        let slot = wait_for(&self.processes.model, job)?;
        Ok(MutexGuard::try_map(slot, |slot| slot.as_mut().map(|(_, model)| model)).ok())
    }

    /// The model in use, opened if need be, once what it does in its spare time is over.
    pub fn model_when_free(&self, job: &Job) -> Result<MappedMutexGuard<'_, Model>> {
        self.opened(wait_for(&self.processes.model, job)?, job)
    }

    fn opened<'a>(
        &self,
        mut slot: MutexGuard<'a, ModelSlot>,
        job: &Job,
    ) -> Result<MappedMutexGuard<'a, Model>> {
        let unlocked = &self.engagement.unlocked;
        let choice = unlocked.chosen_model()?;
        let loaded = match slot.take().filter(|(loaded, _)| *loaded == choice) {
            Some(loaded) => loaded,
            None => {
                let mut model = unlocked.open_model(&choice, job)?;
                // A full or read-only disk costs only time.
                if matches!(choice, Choice::File { .. })
                    && let Ok(folder) = self.with_store(|store| Ok(store.engine_state()?))
                {
                    model.save_in(folder, job)?;
                }
                let opened = Some((choice.clone(), model.usage().place));
                unlocked.with_state(|state| state.opened_model = opened)?;
                (choice, model)
            }
        };
        Ok(MutexGuard::map(slot, |slot| &mut slot.insert(loaded).1))
    }

    /// Returns once no turn or read-ahead is using the model.
    pub fn wait_for_model(&self, job: &Job) -> Result<()> {
        wait_for(&self.processes.model, job).map(drop)
    }

    /// Ends the chat worker, so that the next turn starts a fresh one.
    pub fn drop_model(&self) {
        *self.processes.model.lock() = None;
    }

    /// Runs work on the embedder, opened if need be, and ends one that failed.
    pub fn with_embedder<T>(
        &self,
        job: &Job,
        work: impl FnOnce(&mut Embedder) -> Result<T> + Send,
    ) -> Result<T> {
        let mut slot = wait_for(&self.processes.embedder, job)?;
        let mut embedder = slot.take().map_or_else(|| self.engagement.unlocked.fresh_embedder(job), Ok)?;
        work(&mut embedder).inspect(|_| *slot = Some(embedder))
    }

    /// Waits to be the one thread that embeds what is pending.
    pub fn claim_indexing(&self, job: &Job) -> Result<MutexGuard<'_, ()>> {
        wait_for(&self.processes.indexing, job)
    }

    pub fn is_indexing(&self) -> bool {
        self.processes.indexing.is_locked()
    }

    /// Loads the model and reads the start of the prompt while the user is still reading or typing.
    pub(super) fn warm_up(self) {
        // Whatever fails here fails again, with its message, when the user asks for it.
        let job = self.spare_time();
        std::thread::spawn(move || {
            let _ = self.read_ahead(&job);
            let _ = self.engagement.read_documents_again(self.job());
            // With nothing to embed and no turn to come, the embedder takes no memory until the first search.
            let has_unembedded = || self.with_store(|store| Ok(store.has_unembedded()?)).unwrap_or(false);
            if self.engagement.unlocked.chosen_model().is_ok() || has_unembedded() {
                let _ = self.embed_pending(self.job());
            }
        });
    }
}

impl Engagement {
    pub(crate) fn is_active(&self) -> Result<bool> {
        let key = self.key.as_str();
        self.unlocked.with_state(|state| state.engagements.active() == Some(key))
    }

    pub(super) fn running_workers(&self) -> Result<Option<Workers>> {
        let processes = self.with_state(|state| state.workers.running.upgrade())?;
        Ok(processes.map(|processes| Workers { engagement: self.clone(), processes }))
    }

    /// The workers, if they outlast the use case.
    pub(crate) fn kept_workers(&self) -> Result<Option<Workers>> {
        let processes = self.with_state(|state| state.workers.kept.clone())?;
        Ok(processes.map(|processes| Workers { engagement: self.clone(), processes }))
    }

    /// The engagement's workers. No process starts until it is needed.
    pub(crate) fn workers(&self) -> Result<Workers> {
        if let Some(workers) = self.running_workers()? {
            return Ok(workers);
        }
        let (model, embedder, indexing, job, spare_time) = Default::default();
        let store = Mutex::new(self.open()?);
        let fresh = Arc::new(Processes { store, model, embedder, indexing, job, spare_time });
        let key = self.key.as_str();
        let processes = self.unlocked.with_state(|state| {
            let is_active = state.engagements.active() == Some(key);
            let slot = &mut state.engagements.state_of(key).workers;
            // Another thread may have been quicker.
            let processes = slot.running.upgrade().unwrap_or_else(|| fresh.clone());
            *slot = WorkerSlot {
                running: Arc::downgrade(&processes),
                kept: is_active.then(|| processes.clone()),
            };
            processes
        })?;
        Ok(Workers { engagement: self.clone(), processes })
    }

    /// Makes this the active engagement, unless its vault can't be opened.
    pub(super) fn activate(&self) -> Result<Workers> {
        let (workers, key) = (self.workers()?, &self.key);
        let before = self.unlocked.with_state(|state| state.engagements.activate(key))?;
        // Ending the other's workers takes a moment that the switch needn't wait for.
        std::thread::spawn(move || drop(before));
        Ok(workers)
    }

    /// Ends the workers. Says whether they were kept ones.
    pub(super) fn end_workers(&self) -> Result<bool> {
        Ok(self.with_state(|state| state.workers.end())?.kept.is_some())
    }

    /// Replaces the workers with ones that have seen nothing.
    pub(crate) fn replace_workers(&self) -> Result<()> {
        if self.end_workers()? {
            self.workers()?.warm_up();
        }
        Ok(())
    }
}
