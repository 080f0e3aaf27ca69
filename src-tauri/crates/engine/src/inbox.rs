//! The worker's end of the pipe. A thread reads it, so that a stop is seen in the middle of the work.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{IntoIter, channel};

use umc_model::wire::{Answer, Failure, Order};
use umc_worker::Pipe;

use crate::Result;

static STOPPED: AtomicBool = AtomicBool::new(false);

/// The orders other than `Stop`, until the app goes.
pub(crate) fn orders() -> IntoIter<Order> {
    let (sender, orders) = channel();
    std::thread::spawn(move || {
        while let Ok(order) = Pipe.receive() {
            let stop = matches!(order, Order::Stop);
            STOPPED.store(stop, Relaxed);
            if !stop && sender.send(order).is_err() {
                break;
            }
        }
        STOPPED.store(true, Relaxed);
    });
    orders.into_iter()
}

/// Fails once the order in hand is no longer wanted.
pub(crate) fn check() -> Result<()> {
    if STOPPED.load(Relaxed) { Err(Failure::Stopped) } else { Ok(()) }
}

/// Sends part of an answer.
pub(crate) fn report(part: &Answer) -> Result<()> {
    Pipe.send(part).map_err(|_| Failure::Stopped)
}

/// Sends an order's last answer.
pub(crate) fn conclude(result: Result<Answer>) -> io::Result<()> {
    Pipe.send(&result.unwrap_or_else(Answer::Failed))
}
