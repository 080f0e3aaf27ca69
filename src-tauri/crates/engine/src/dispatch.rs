//! A worker is the same program started again, so each program that starts workers must also be able to be one.

use umc_model::wire::Failure;
use umc_worker::Role;

use crate::{inbox, instructions};

/// Gives the reason at once, and again for each order, so that the app never finds the worker merely gone.
fn refuse(failure: Failure) -> std::io::Result<()> {
    inbox::conclude(Err(failure))?;
    inbox::orders().try_for_each(|_| inbox::conclude(Err(failure)))
}

fn serve(role: Role) -> std::io::Result<()> {
    umc_worker::forbid_core_dumps()?;
    if role != Role::Documents
        && let Err(failure) = instructions::choose()
    {
        return refuse(failure);
    }
    match role {
        Role::Chat => crate::serve_chat(),
        Role::Embed => crate::serve_embed(),
        Role::Documents => umc_documents::serve(),
        Role::Instructions => instructions::serve(),
    }
}

/// The first thing that `main` does. If this process was started as a worker, it serves and never returns.
pub fn serve_if_worker() {
    if let Some(role) = Role::of_this_process() {
        umc_worker::exit(if serve(role).is_ok() { 0 } else { 1 });
    }
}
