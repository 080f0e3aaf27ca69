//! What the worker does with a file, done in the caller's process. Only the fuzzer calls these.

use std::path::Path;

use crate::history::{self, Part};
use crate::{Contents, Error, PastConversation, PastTurn, Row, Wanted, import, text};

pub fn notes(name: &str, bytes: &[u8]) -> Result<Vec<Row>, Error> {
    import::rows(name, bytes)
}

pub fn contents(name: &str, bytes: &[u8]) -> Result<Contents, Error> {
    text::contents(name, bytes.into(), None, &text::Progress::unreported())
}

pub fn history(path: &Path, wanted: Wanted) -> Result<(Vec<PastConversation>, Vec<PastTurn>), Error> {
    let (mut conversations, mut turns) = (Vec::new(), Vec::new());
    let take = |part| match part {
        Part::Conversation(it) => conversations.push(it),
        Part::Turn(it) => turns.push(it),
        Part::End { .. } => {}
    };
    history::serve(path.into(), wanted, |_, _| {}, take)?;
    Ok((conversations, turns))
}
