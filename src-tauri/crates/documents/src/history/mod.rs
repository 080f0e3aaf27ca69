//! A ChatGPT or Claude export, one conversation at a time. It can be far larger than RAM, so the worker opens the
//! file itself: `stream` finds the conversations in it, and `chatgpt` and `claude` read one each.

mod branch;
mod chatgpt;
mod claude;
mod stream;

use std::collections::HashSet;
use std::ffi::OsString;
use std::iter::Sum;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use umc_protocol::names::Names;
use umc_record::Site;
use umc_worker::{Job, Role, Worker};

use crate::serve::{Reply, Request};
use crate::{Error, MAX_STEP_TIME};

/// The most JSON that one conversation of an export may take.
pub const MAX_CONVERSATION_BYTES: u64 = 48 << 20;
/// How much of what the user wrote is searched for a client's name, to suggest an engagement.
const SUGGESTING_BYTES: usize = 20_000;

/// What an import leaves behind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeftOut {
    /// Pictures, recordings and attached files.
    pub files: u32,
    pub tool_calls: u32,
}

impl Sum for LeftOut {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            files: a.files + b.files,
            tool_calls: a.tool_calls + b.tool_calls,
        })
    }
}

/// A message with its reply.
#[derive(Debug, Serialize, Deserialize)]
pub struct PastTurn {
    /// The site's ids for its first and last message.
    pub first_id: String,
    pub last_id: String,
    pub time: Timestamp,
    pub user: String,
    pub assistant: String,
    pub left_out: LeftOut,
}

/// A conversation of an export, without its text. It has at least one turn.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PastConversation {
    pub site: Site,
    pub id: String,
    pub title: String,
    /// Of its last turn.
    pub time: Timestamp,
    pub turns: u32,
    /// The first of the clients asked about that it names.
    pub client: Option<String>,
}

/// What the worker is to do with an export.
#[derive(Serialize, Deserialize)]
pub enum Wanted {
    /// Every conversation without its turns, each with the one of these clients that it names.
    List { clients: Vec<String> },
    /// The conversations with these ids, with their turns.
    Turns(HashSet<String>),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Part {
    /// Turns go singly, which bounds what waits in the pipe.
    Turn(PastTurn),
    /// It follows its turns.
    Conversation(PastConversation),
    End {
        unreadable: u32,
    },
}

/// Gives `each` the conversations of an export in turn, and counts those that couldn't be read.
pub fn read_history<E: From<Error>>(
    path: &Path,
    wanted: Wanted,
    job: &Job,
    mut each: impl FnMut(PastConversation, Vec<PastTurn>) -> Result<(), E>,
) -> Result<u32, E> {
    // Here, since the reason why a file can't be opened doesn't cross the pipe.
    crate::open_file(path)?;
    let mut worker = Worker::start(Role::Documents).map_err(Error::from)?;
    let request = Request::History { path: path.into(), wanted };
    worker.send(&request).and_then(|()| worker.send_bytes(&[])).map_err(Error::from)?;
    let mut turns = Vec::new();
    loop {
        match worker.receive(job, MAX_STEP_TIME).map_err(Error::from)? {
            Reply::Progress { done, total } => job.step(done, total).map_err(Error::from)?,
            Reply::Part(Part::Turn(turn)) => turns.push(turn),
            Reply::Part(Part::Conversation(it)) => each(it, std::mem::take(&mut turns))?,
            Reply::Done(Part::End { unreadable }) => return Ok(unreadable),
            Reply::Failed(error) => return Err(error.into()),
            _ => return Err(Error::WorkerEnded.into()),
        }
    }
}

/// One conversation as its site's reader gives it.
struct Parsed<'a> {
    site: Site,
    id: Option<&'a str>,
    title: &'a str,
    turns: Vec<PastTurn>,
}

fn parse(conversation: &Value) -> Option<Parsed<'_>> {
    chatgpt::parse(conversation).or_else(|| claude::parse(conversation))
}

/// The worker's side of [`read_history`].
pub(crate) fn serve(
    path: OsString,
    wanted: Wanted,
    progress: fn(usize, usize),
    mut send: impl FnMut(Part),
) -> Result<Part, Error> {
    let names = Names::new(if let Wanted::List { clients } = &wanted { clients.clone() } else { Vec::new() });
    let (mut seen, mut readable, mut unreadable) = (HashSet::new(), 0, 0);
    stream::conversations(Path::new(&path), progress, &mut |conversation| {
        let Some(Parsed { site, id, title, turns }) = conversation.as_ref().and_then(parse) else {
            return unreadable += 1;
        };
        readable += 1;
        let (Some(first), Some(last)) = (turns.first(), turns.last()) else { return };
        let id = id.map_or_else(|| format!("{} {}", first.first_id, first.time), Into::into);
        if !seen.insert(id.clone()) {
            return;
        }
        let (time, count) = (last.time, turns.len() as u32);
        let client = match &wanted {
            Wanted::List { clients } if clients.is_empty() => None,
            Wanted::List { .. } => {
                let mut left = SUGGESTING_BYTES;
                let mut texts = [title].into_iter().chain(turns.iter().map(|turn| &*turn.user)).map(|text| {
                    let start = &text[..text.floor_char_boundary(left)];
                    left -= start.len();
                    start
                });
                texts.find_map(|text| names.find(text)).map(Into::into)
            }
            Wanted::Turns(ids) if ids.contains(&id) => {
                turns.into_iter().map(Part::Turn).for_each(&mut send);
                None
            }
            Wanted::Turns(_) => return,
        };
        send(Part::Conversation(PastConversation {
            site,
            id,
            title: title.into(),
            time,
            turns: count,
            client,
        }));
    })?;
    if readable == 0 && unreadable > 0 { Err(Error::NotHistory) } else { Ok(Part::End { unreadable }) }
}
