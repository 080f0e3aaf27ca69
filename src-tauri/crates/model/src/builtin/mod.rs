//! The app's side of the built-in engine. A model file is only ever parsed in a worker.

mod embedder;
mod file;
mod instructions;
mod link;
pub mod wire;

use std::path::Path;

use umc_record::{ModelUse, Place};
use umc_worker::{Job, Role};

pub use embedder::Embedder;
pub use file::digest_of;
pub use instructions::instructions;
use link::Link;
use wire::{Answer, Load, Order};

use crate::{Delta, Error, Finish, Message, Options, Request, Result};

pub(crate) struct Builtin {
    pub(crate) usage: ModelUse,
    pub(crate) context: u32,
    link: Link,
}

impl Builtin {
    pub(crate) fn open(path: &Path, options: &Options, job: &Job) -> Result<Self> {
        let (path, file) = file::open(path)?;
        let mut link = Link::start(Role::Chat, options.timeouts.first)?;
        let digest = file::cached_digest(&path, file, &options.cache, job)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let (system, aside, cache) =
            (options.system.to_owned(), options.aside.clone(), options.cache.clone());
        let Options { threads, context, .. } = *options;
        let load = Order::LoadChat(Load { path, digest, system, aside, cache, threads, context });
        let Answer::Loaded { context } = link.ask(&load, job)? else { return Err(Error::WorkerDied) };
        Ok(Self { usage: ModelUse { name, place: Place::BuiltIn, sha256: Some(digest) }, context, link })
    }

    pub(crate) fn worker_id(&self) -> u32 {
        self.link.worker_id()
    }

    pub(crate) fn count(&mut self, messages: &[Message], job: &Job) -> Result<u32> {
        match self.link.ask(&Order::Count(messages.to_vec()), job)? {
            Answer::Counted(tokens) => Ok(tokens),
            _ => Err(Error::WorkerDied),
        }
    }

    pub(crate) fn carry_out(&mut self, order: &Order, job: &Job) -> Result<()> {
        self.link.ask(order, job).map(drop)
    }

    pub(crate) fn reply(
        &mut self,
        request: &Request,
        job: &Job,
        emit: &mut dyn FnMut(Delta),
    ) -> Result<Finish> {
        let order = Order::Reply {
            messages: request.messages.to_vec(),
            max_tokens: request.max_tokens,
            grammar: request.shape.map(|shape| shape.grammar.to_owned()),
        };
        match self.link.stream(&order, job, emit)? {
            Answer::Finished(finish) => Ok(finish),
            _ => Err(Error::WorkerDied),
        }
    }
}
