//! Reading many engagements at once. Most of the time goes to opening each vault, so every core takes some.

use std::sync::mpsc;

use crate::{Error, Result, Unlocked};

impl Unlocked {
    /// Hands over each item's result in the items' order, as soon as it is known. The first error ends the work.
    pub(super) fn side_by_side<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&Self, &I) -> Result<T> + Sync,
        mut each: impl FnMut(T),
    ) -> Result<()> {
        let (senders, receivers): (Vec<_>, Vec<_>) = items.iter().map(|_| mpsc::sync_channel(1)).unzip();
        let queue = parking_lot::Mutex::new(items.iter().zip(senders));
        let next = || queue.lock().next();
        std::thread::scope(|scope| {
            for _ in 0..std::thread::available_parallelism().map_or(1, usize::from).min(items.len()) {
                let (home, work, next) = (self.clone(), &work, &next);
                scope.spawn(move || {
                    std::iter::from_fn(next).try_for_each(|(it, to)| to.send(work(&home, it)).ok())
                });
            }
            for receiver in receivers {
                each(receiver.recv().map_err(|_| Error::Internal)??);
            }
            Ok(())
        })
    }
}
