//! The app's side of the worker.

use std::time::Instant;

use serde::de::DeserializeOwned;
use umc_worker::{Job, Role, Worker};

use crate::serve::{Reply, Request};
use crate::{Error, MAX_FILE_TIME, MAX_STEP_TIME, Row, check_size};

/// Reads files in a worker, started on first use and replaced after any failure.
/// The worker's memory can hold what it has read, so drop the reader when a client's batch is done.
#[derive(Default)]
pub struct Reader {
    worker: Option<Worker>,
}

impl Reader {
    /// A document's text, a string a page. An empty page keeps its place, and at least one has text.
    pub fn text(&mut self, name: &str, bytes: &[u8], job: &Job) -> Result<Vec<String>, Error> {
        self.ask(&Request::Text { name: name.into() }, bytes, job)
    }

    /// The data rows of a file of notes, of which there is at least one.
    pub fn notes(&mut self, name: &str, bytes: &[u8], job: &Job) -> Result<Vec<Row>, Error> {
        self.ask(&Request::Notes { name: name.into() }, bytes, job)
    }

    fn ask<T: DeserializeOwned>(&mut self, request: &Request, bytes: &[u8], job: &Job) -> Result<T, Error> {
        check_size(bytes)?;
        job.check()?;
        let mut worker = self.worker_for(request)?;
        worker.send_bytes(bytes)?;
        let started = Instant::now();
        loop {
            let patience = MAX_FILE_TIME.saturating_sub(started.elapsed()).min(MAX_STEP_TIME);
            match worker.receive(job, patience)? {
                Reply::Progress { done, total } => job.step(done, total)?,
                Reply::Failed(error) => return Err(error),
                Reply::Done(answer) => {
                    self.worker = Some(worker);
                    return Ok(answer);
                }
            }
        }
    }

    /// A worker that has taken the request. One that died while idle mustn't get a sound file blamed.
    fn worker_for(&mut self, request: &Request) -> Result<Worker, Error> {
        if let Some(mut worker) = self.worker.take()
            && worker.send(request).is_ok()
        {
            return Ok(worker);
        }
        let mut worker = Worker::start(Role::Documents)?;
        worker.send(request)?;
        Ok(worker)
    }
}
