//! Spreading small jobs over the cores. Each runs on one thread, so that none waits for another.

use umc_model::wire::Failure;

use crate::{Result, load};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Urgency {
    Awaited,
    /// Embedding an import fills every core for long, so it gives way to whatever the user is waiting for.
    Background,
}

/// The results in the order of their items, or the first failure.
pub(crate) fn spread<T: Sync, R: Send>(
    items: &[T],
    urgency: Urgency,
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let mut results: Vec<_> = items.iter().map(|_| Err(Failure::Memory)).collect();
    let queue = parking_lot::Mutex::new(items.iter().zip(&mut results));
    let next = || queue.lock().next();
    let drain = || {
        if urgency == Urgency::Background {
            give_way();
        }
        while let Some((item, result)) = next() {
            *result = work(item);
        }
    };
    // rten divides each product among the threads of the pool that it is called in.
    let alone = || rayon::ThreadPoolBuilder::new().num_threads(1).build().map(|pool| pool.install(drain));
    std::thread::scope(|scope| {
        for _ in 1..load::all_cores().min(items.len()) {
            scope.spawn(alone);
        }
        let _ = alone();
    });
    results.into_iter().collect()
}

/// On Linux this lowers only the calling thread, and so no query. On Windows the process is started so.
fn give_way() {
    #[cfg(unix)]
    let _ = rustix::process::setpriority_process(None, 10);
}
