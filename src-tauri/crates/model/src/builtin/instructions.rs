//! What the engine makes of this computer's processor.

use umc_worker::{Job, Role, Worker};

use super::wire::Answer;
use crate::{Error, Result, Timeouts};

/// The instructions and ways of working that the engine uses here, as llama.cpp names them: `AVX2`, `AVX512_VNNI`.
pub fn instructions(job: &Job) -> Result<Vec<String>> {
    match Worker::start(Role::Instructions)?.receive(job, Timeouts::default().stall)? {
        Answer::Instructions(names) => Ok(names),
        Answer::Failed(failure) => Err(failure.into()),
        _ => Err(Error::WorkerDied),
    }
}
