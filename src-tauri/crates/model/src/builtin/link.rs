//! Orders and answers with one worker, kept in step across cancellations.

use std::time::Duration;

use umc_worker::{Job, Role, Worker};

use super::wire::{Answer, Order};
use crate::{Delta, Result};

pub(super) struct Link {
    worker: Worker,
    patience: Duration,
    /// A stopped order's last answer is still to come. The caller didn't wait for it; the next order does.
    owed: bool,
}

impl Link {
    pub(super) fn start(role: Role, patience: Duration) -> Result<Self> {
        Ok(Self { worker: Worker::start(role)?, patience, owed: false })
    }

    pub(super) fn worker_id(&self) -> u32 {
        self.worker.id()
    }

    /// Sends an order that has no answer.
    pub(super) fn tell(&mut self, order: &Order) -> Result<()> {
        Ok(self.worker.send(order)?)
    }

    pub(super) fn ask(&mut self, order: &Order, job: &Job) -> Result<Answer> {
        self.stream(order, job, &mut |_| {})
    }

    pub(super) fn stream(&mut self, order: &Order, job: &Job, emit: &mut dyn FnMut(Delta)) -> Result<Answer> {
        job.check()?;
        if self.owed {
            self.last_answer(job, &mut |_| {})?;
        }
        self.tell(order)?;
        self.owed = true;
        match self.last_answer(job, emit) {
            Ok(Answer::Failed(failure)) => Err(failure.into()),
            Ok(answer) => Ok(answer),
            Err(error) => self.tell(&Order::Stop).and(Err(error)),
        }
    }

    fn last_answer(&mut self, job: &Job, emit: &mut dyn FnMut(Delta)) -> Result<Answer> {
        loop {
            match self.worker.receive(job, self.patience)? {
                Answer::Progress { done, total } => {
                    job.step(done, total)?;
                    emit(Delta::Read { done, total });
                }
                Answer::Text(text) => emit(Delta::Text(&text)),
                answer => {
                    self.owed = false;
                    return Ok(answer);
                }
            }
        }
    }
}
