//! Keyless child processes that speak over pipes, and the handle that stops long work.
//! A worker is this same program, started again with a role. What each role does lives in
//! `umc-engine` and `umc-documents`.

mod disk;
mod job;
mod models;
mod pipe;
mod process;

pub use disk::{flush, replace};
pub use job::{CANCEL_POLL, Cancelled, Job};
pub use models::{fetched_models_folder, model_folders};
pub use pipe::Pipe;
pub use process::{Role, Worker, exit, forbid_core_dumps};

/// Why a worker gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the helper process couldn't be started: {0}")]
    Start(#[source] std::io::Error),
    #[error("the helper process stopped unexpectedly")]
    Died,
    #[error("the helper process took too long")]
    TimedOut,
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
