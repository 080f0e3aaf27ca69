//! How the built-in engine uses this computer's processor.

use std::num::NonZeroU8;

use crate::view::EngineStatus;
use crate::{Error, Job, Result, Unlocked};

const THREADS: &str = "engine-threads";

fn most_threads() -> u8 {
    umc_model::most_threads().try_into().unwrap_or(u8::MAX)
}

impl Unlocked {
    /// The threads that the user has set. A portable home may have come from a larger computer.
    pub(super) fn threads(&self) -> Result<Option<NonZeroU8>> {
        Ok(self.stored::<Option<NonZeroU8>>(THREADS)?.filter(|it| it.get() <= most_threads()))
    }

    /// Starts the engine, without a model, to ask it.
    pub fn engine(&self, job: &Job) -> Result<EngineStatus> {
        let set = self.threads()?;
        Ok(EngineStatus {
            instructions: umc_model::instructions(job)?,
            threads: set.map_or(umc_model::performance_cores() as u32, |it| it.get().into()),
            automatic: set.is_none(),
            most_threads: most_threads().into(),
        })
    }

    /// Sets how many threads a model file runs on, or with `None` leaves it to the app.
    pub fn set_threads(&self, threads: Option<u32>) -> Result<()> {
        if threads.is_some_and(|it| !(1..=most_threads().into()).contains(&it)) {
            return Err(Error::BadThreads(most_threads()));
        }
        self.home()?.set_setting(THREADS, &threads)?;
        self.restart_models()
    }
}
