//! Answering a program's call: a block of context, or a proposal for the inbox.
//!
//! No answer tells what the app found of a proposal, since its warnings can name another client.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use serde_json::Value;
use umc_protocol::reply::{self, Event};
use umc_record::{Digest, EntryNo, Kind, ModelUse, Place};
use umc_vault::LogFilter;

use super::connections::Entrance;
use super::{Call, Denial};
use crate::consent::proposal::Proposed;
use crate::consent::screening::{MAX_NOTE_CHARS, within};
use crate::conversation::calling::call_entry;
use crate::engagement::store::Store;
use crate::record::export::StoredLog;
use crate::view::{CardSource, CardStatus, Exchange};
use crate::{Engagement, Error, Job, Result};

const LOOK_AGAIN: Duration = Duration::from_millis(50);
const MAX_WAITING: usize = 100;

const WAITING: &str =
    "waiting: the proposal is in UMC Vault's inbox. It is stored only if the user says yes there.";
const SOME_WITHHELD: &str = "\nThe user withholds some of this engagement's memory from other programs.";
const NOTHING_NEW: &str = "not offered: the user has already decided on this.";

/// What was withheld at a connection's last read. Working that out takes the whole log.
#[derive(Default)]
pub(super) struct Withholdings {
    /// Of the log.
    size: EntryNo,
    /// A document's text and its refused attachments can change while the log stays as it is.
    readings: Option<Digest>,
    entries: BTreeSet<EntryNo>,
}

impl Withholdings {
    /// The newest turn may still be outside the log, but is no memory that could be sent.
    fn update(&mut self, store: &Store, job: &Job) -> Result<()> {
        let (size, readings) = (store.size()?, Some(store.digest_of_readings()?));
        if readings != self.readings || has_changed_since(store, self.size)? {
            self.entries = umc_audit::withheld(&StoredLog(store), size, job)?.into_keys().collect();
        }
        (self.size, self.readings) = (size, readings);
        Ok(())
    }
}

/// Whether anything that bears on what may leave has been logged since the log had this size.
fn has_changed_since(store: &Store, size: EntryNo) -> Result<bool> {
    let newer = store.log(&LogFilter { limit: store.size()? - size, ..LogFilter::default() })?;
    let is_talk = |kind| matches!(kind, Kind::ModelCall | Kind::Retrieval | Kind::Transcript | Kind::Refused);
    Ok(!newer.iter().all(|entry| is_talk(entry.header.kind)))
}

impl Engagement {
    /// Answers one call of a connection. `changed` is told when the window has something new to show.
    pub(super) fn answer_program(
        &self,
        (id, name): (u32, &str),
        call: Call,
        withheld: &mut Withholdings,
        changed: &dyn Fn(),
    ) -> Result<String> {
        self.shared_profile()?;
        let is_news = self.with_state(|state| state.connections.knock(id, name, Instant::now()))?;
        if !matches!(is_news, Ok(false)) {
            // A lock may have come between, and with it a restore of another history.
            *withheld = Withholdings::default();
            changed();
        }
        is_news?;
        let name = self.allowed_name(id)?;
        let answer = match call {
            Call::Context { topic } => self.give_context(id, name, topic.trim(), withheld),
            Call::Propose { event } => self.take_proposal(name, &event),
        };
        changed();
        answer
    }

    /// The name under which the user allowed a connection. It waits a while for their answer.
    fn allowed_name(&self, id: u32) -> Result<String> {
        loop {
            match self.with_state(|state| state.connections.entrance(id, Instant::now()))?? {
                Entrance::Allowed(name) => return self.shared_profile().map(|_| name),
                Entrance::Wait => std::thread::sleep(LOOK_AGAIN),
            }
        }
    }

    fn give_context(
        &self,
        id: u32,
        name: String,
        topic: &str,
        withheld: &mut Withholdings,
    ) -> Result<String> {
        within("topic", MAX_NOTE_CHARS, topic)?;
        self.with_state(|state| state.connections.count_read(Instant::now()))??;
        // A connection of its own, so that a reply in progress doesn't wait for the whole log to be read.
        let (store, job) = (self.open()?, Job::default());
        let model = ModelUse { name, place: Place::Mcp, sha256: None };
        // The user may erase, withhold or end it all while the block is put together.
        for _ in 0..3 {
            withheld.update(&store, &job)?;
            let (size, withheld) = (withheld.size, &withheld.entries);
            let (mut block, sent) = self.context_for_program(topic, |it| !withheld.contains(it), &job)?;
            // Whatever the topic, or this would tell what the withheld entries are about.
            if withheld.iter().any(|&entry| store.is_current(entry).unwrap_or(true)) {
                block += SOME_WITHHELD;
            }
            self.allowed_name(id)?;
            let entry = call_entry(model.clone(), &sent, false);
            let logged = self.with_store(|store| {
                (!has_changed_since(store, size)?).then(|| store.record(&[entry])).transpose()
            })?;
            if logged.is_some() {
                return Ok(block);
            }
        }
        Err(Denial::TooSlow.into())
    }

    fn take_proposal(&self, name: String, event: &Value) -> Result<String> {
        if self.cards_apart()?.len() >= MAX_WAITING {
            let (what, advice) = ("proposals that wait", "ask the user to review them");
            return Err(Denial::Limit { limit: MAX_WAITING, what, advice }.into());
        }
        self.with_state(|state| state.connections.count_proposal(Instant::now()))??;
        let reply = reply::parse(&event.to_string(), &self.profile()?.id);
        let proposal = reply.events.into_iter().find(|event| !matches!(event, Event::Request { .. }));
        let proposed =
            Proposed { events: Vec::from_iter(proposal), refused: reply.refused, ..Proposed::default() };
        let mut outcome = Exchange { time: jiff::Timestamp::now(), ..Exchange::default() };
        let mut cards = self.put_forward(&mut outcome, proposed)?;
        let Some(card) = cards.of_answer.first_mut() else {
            return Err(outcome
                .refused
                .pop()
                .map_or(Error::Empty("proposal"), |why| Denial::Told(why).into()));
        };
        if let CardStatus::Refused { why, .. } = &card.status {
            return Err(Denial::Told(why.clone()).into());
        }
        card.source = Some(CardSource::Program { name });
        Ok(if self.offer_apart(cards)?.is_empty() { NOTHING_NEW } else { WAITING }.into())
    }
}
