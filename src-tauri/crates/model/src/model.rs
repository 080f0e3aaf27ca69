//! One open chat model, of either kind.

use std::num::NonZeroU8;
use std::path::PathBuf;
use std::time::Duration;

use umc_record::ModelUse;
use umc_worker::Job;
use zeroize::Zeroizing;

use crate::builtin::Builtin;
use crate::builtin::wire::Order;
use crate::reasoning::Splitter;
use crate::server::Server;
use crate::{ApiKey, Choice, Delta, Error, Finish, Message, Proxy, Request, Result};

/// Above what any model's context holds. A longer prompt is refused before it is looked at.
pub const MAX_PROMPT_BYTES: usize = 2 << 20;

/// What opening a model needs besides the choice.
#[derive(Clone, Default)]
pub struct Options {
    pub key: Option<ApiKey>,
    /// The constant, client-free start of a conversation's prompts. Its state is written to disk.
    pub system: &'static str,
    /// The constant, client-free messages that begin every other prompt. The built-in engine reads such prompts
    /// apart, so that they cost a conversation nothing. The state after these messages is written to disk too.
    pub aside: Vec<Message>,
    /// A folder for client-free files.
    pub cache: PathBuf,
    /// For the built-in engine; by default one a performance core. Fewer are faster while other programs keep cores busy.
    pub threads: Option<NonZeroU8>,
    /// The context that the user has set. It is cut to what the model is known to have.
    pub context: Option<u32>,
    /// In place of the system's.
    pub proxy: Option<Proxy>,
    pub timeouts: Timeouts,
}

/// How long to wait.
#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    /// For a local server to describe itself.
    pub probe: Duration,
    /// For the first word, which may wait for a model to load and read a long prompt.
    pub first: Duration,
    /// For each later word.
    pub stall: Duration,
    /// For a server's whole reply.
    pub whole: Duration,
    /// Before the first retry, when the server names no time. It doubles.
    pub retry: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        Self {
            probe: Duration::from_secs(3),
            first: Duration::from_mins(10),
            stall: Duration::from_mins(2),
            whole: Duration::from_mins(45),
            retry: Duration::from_millis(500),
        }
    }
}

/// An open model. Dropping a built-in one ends its worker, and with it all that the model has read.
pub struct Model(Kind);

enum Kind {
    Builtin(Box<Builtin>),
    Server(Box<Server>),
}

impl Model {
    /// Loads a file, or asks a server on this computer what it is. A remote host isn't contacted.
    pub fn open(choice: &Choice, options: &Options, job: &Job) -> Result<Self> {
        job.check()?;
        Ok(Self(match choice {
            Choice::File { path } => Kind::Builtin(Box::new(Builtin::open(path, options, job)?)),
            Choice::Server { api, url, model } => {
                Kind::Server(Box::new(Server::open(*api, url, model, options, job)?))
            }
        }))
    }

    /// The model as the record names it. Its place is the one to ask consent for.
    pub fn usage(&self) -> ModelUse {
        match &self.0 {
            Kind::Builtin(builtin) => builtin.usage.clone(),
            Kind::Server(server) => server.usage.clone(),
        }
    }

    /// Has a remote server asked for its context size. Call it only once the user has allowed that host.
    pub fn learn_context(&mut self, job: &Job) -> Result<()> {
        match &mut self.0 {
            Kind::Builtin(_) => Ok(()),
            Kind::Server(server) => server.learn_context(job),
        }
    }

    /// How many tokens the prompt and the reply may take together.
    pub fn context_tokens(&self) -> u32 {
        match &self.0 {
            Kind::Builtin(builtin) => builtin.context,
            Kind::Server(server) => server.context,
        }
    }

    /// The process id of the built-in engine's worker.
    pub fn worker_id(&self) -> Option<u32> {
        match &self.0 {
            Kind::Builtin(builtin) => Some(builtin.worker_id()),
            Kind::Server(_) => None,
        }
    }

    /// The exact size of the prompt, template included. Servers can't tell.
    pub fn count_tokens(&mut self, messages: &[Message], job: &Job) -> Result<Option<u32>> {
        match &mut self.0 {
            Kind::Builtin(builtin) => builtin.count(within_limit(messages)?, job).map(Some),
            Kind::Server(_) => Ok(None),
        }
    }

    /// Has the built-in engine read the start of a coming prompt. What it read before a cancel is kept.
    /// A server is sent nothing.
    pub fn warm(&mut self, messages: &[Message], job: &Job) -> Result<()> {
        self.tell_engine(&Order::Warm(within_limit(messages)?.to_vec()), job)
    }

    /// Gives the built-in engine a folder for its state, and the key that seals it. What is there isn't read again.
    pub fn save_in(&mut self, (folder, key): (PathBuf, Zeroizing<[u8; 32]>), job: &Job) -> Result<()> {
        self.tell_engine(&Order::SaveIn { folder, key }, job)
    }

    /// Has it save there what it has read of the prompts that begin with these messages, and nothing else.
    pub fn save(&mut self, messages: &[Message], job: &Job) -> Result<()> {
        self.tell_engine(&Order::Save(within_limit(messages)?.to_vec()), job)
    }

    fn tell_engine(&mut self, order: &Order, job: &Job) -> Result<()> {
        match &mut self.0 {
            Kind::Builtin(builtin) => builtin.carry_out(order, job),
            Kind::Server(_) => Ok(()),
        }
    }

    /// Streams a reply. After an error, what was streamed is not a reply and nothing may be taken from it.
    pub fn reply(&mut self, request: &Request, job: &Job, on_delta: &mut dyn FnMut(Delta)) -> Result<Finish> {
        job.check()?;
        within_limit(request.messages)?;
        let mut splitter = Splitter::default();
        let mut split = |delta: Delta| match delta {
            Delta::Text(text) => splitter.push(text, on_delta),
            Delta::Reasoning(_) | Delta::Read { .. } => on_delta(delta),
        };
        let finish = match &mut self.0 {
            Kind::Builtin(builtin) => builtin.reply(request, job, &mut split),
            Kind::Server(server) => server.reply(request, job, &mut split),
        }?;
        job.check()?;
        splitter.finish(on_delta);
        Ok(finish)
    }
}

pub(crate) fn bytes_in(messages: &[Message]) -> usize {
    messages.iter().map(|message| message.text.len()).sum()
}

fn within_limit(messages: &[Message]) -> Result<&[Message]> {
    if bytes_in(messages) > MAX_PROMPT_BYTES { Err(Error::Overflow) } else { Ok(messages) }
}
