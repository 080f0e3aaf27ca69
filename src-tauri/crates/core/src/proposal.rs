//! From a reply's events to cards: the guard, what memory already holds, and reasons to look twice.

use umc_protocol::reply::{Event, Refusal};
use umc_protocol::{compare, guard, suggest};
use umc_record::{Actor, Content, Draft, Kind, Profile, RefusalCause, Scope};
use umc_vault::Query;

use crate::conversation::{Conversation, Turn};
use crate::screening::screen;
use crate::session::Session;
use crate::view::{Card, CardStatus, Exchange, Input, Note, NoteInput};
use crate::{App, Result};

/// How many notes with like words are compared with a proposal. Every anchor is.
const LIKE_NOTES: usize = 12;

/// What a finished reply put forward.
#[derive(Default)]
pub(crate) struct Put {
    pub events: Vec<Event>,
    pub refused: Vec<Refusal>,
    /// What the user said and the model was given. With none, nothing can be called unfounded.
    pub sources: Vec<String>,
}

fn card(input: Input, update: bool, status: CardStatus) -> Card {
    Card { id: 0, input, update, was: None, flags: Vec::new(), status }
}

fn proposed(event: Event) -> Option<Card> {
    let (fact, scope, anchor, update) = match event {
        Event::Note { fact, scope } => (fact, scope, false, false),
        Event::Anchor { fact, update } => (fact, Scope::Project, true, update),
        Event::State(state) => return Some(card(Input::State(state), false, CardStatus::Waiting)),
        Event::Request { .. } => return None,
    };
    let note = NoteInput { text: fact.text, reason: fact.reason, scope, anchor, replaces: None };
    Some(card(Input::Note(note), update, CardStatus::Waiting))
}

fn lifetime(scope: Scope) -> u8 {
    match scope {
        Scope::Temporary => 0,
        Scope::Project => 1,
        Scope::Permanent => 2,
    }
}

/// Sets a card against current memory: is it there already, or does it seem to replace something?
fn assess(session: &mut Session, card: &mut Card) -> Result<()> {
    let note = match &mut card.input {
        Input::Note(note) => note,
        Input::State(state) => {
            if session.current(Kind::State)?.pop().and_then(|it| it.content)
                == Some(Content::State(state.clone()))
            {
                card.status = CardStatus::Known;
            }
            return Ok(());
        }
    };
    let like =
        session.search(&Query { text: &note.text, vector: None, kinds: &[Kind::Note], limit: LIKE_NOTES })?;
    let like = session.entries(&like.hits.iter().map(|hit| hit.entry).collect::<Vec<_>>())?;
    let mut stored: Vec<_> = session.current(Kind::Anchor)?.iter().chain(&like).map(Note::from).collect();
    let same = stored.iter().filter(|old| compare::restates(&note.text, &old.text));
    let old = match same.max_by_key(|old| lifetime(old.scope)) {
        Some(old) if lifetime(old.scope) >= lifetime(note.scope) => {
            card.status = CardStatus::Known;
            None
        }
        // The same fact for longer: it takes the place of a note, and stands beside an anchor.
        Some(old) => Some(old).filter(|old| !old.anchor),
        None => {
            stored.retain(|old| match note.scope {
                Scope::Temporary => old.scope == Scope::Temporary,
                Scope::Project => true,
                Scope::Permanent => !old.anchor,
            });
            let texts: Vec<_> = stored.iter().map(|old| old.text.as_str()).collect();
            compare::predecessor(&note.text, card.update, &texts).map(|index| &stored[index])
        }
    };
    note.replaces = old.map(|old| old.id);
    note.anchor |= old.is_some_and(|old| old.anchor);
    card.was = old.map(|old| old.text.clone());
    Ok(())
}

/// Refuses a card that may not be stored. A secret's value is dropped at once, so the card can be shown.
fn guard_card(card: &mut Card, profile: &Profile) -> Option<RefusalCause> {
    let error = screen(&card.input.draft(Actor::Assistant).content, profile.allow_sensitive).err()?;
    card.input = card.input.clone().map_texts(|text| guard::mask_secrets(text).into_owned());
    card.status = CardStatus::Refused { cause: error.refusal(), why: error.sentence() };
    Some(error.refusal())
}

fn flags(card: &Card, exchange: &Exchange, sources: &[&str]) -> Vec<String> {
    let text = card.texts().join(".\n");
    let unfounded = if sources.is_empty() { Vec::new() } else { compare::ungrounded(&text, sources) };
    let unfounded =
        (!unfounded.is_empty()).then(|| format!("Nowhere in the conversation: {}", unfounded.join(", ")));
    let lifted = exchange.passages.iter().find(|passage| compare::echoes(card.text(), &passage.text));
    let lifted = lifted.filter(|_| !compare::echoes(card.text(), &exchange.user));
    let lifted =
        lifted.map(|it| format!("These words come from {}, page {}, not from you", it.name, it.page));
    unfounded.into_iter().chain(lifted).collect()
}

/// Whether a new card says what an earlier one still offers, or what the user has turned down.
fn repeats(new: &Card, old: &Card) -> bool {
    let (is_same, is_longer) = match (&new.input, &old.input) {
        (Input::Note(new), Input::Note(old)) => {
            (compare::restates(&new.text, &old.text), lifetime(new.scope) > lifetime(old.scope))
        }
        (new, old) => (new == old, false),
    };
    match old.status {
        CardStatus::Declined => is_same,
        CardStatus::Waiting => is_same && !is_longer,
        CardStatus::Suggested => is_same && new.status == CardStatus::Suggested,
        _ => false,
    }
}

impl Conversation {
    /// Adds a finished turn. What already waits or was declined isn't offered again, and a newer state
    /// replaces one that waits.
    fn add(&mut self, mut turn: Turn) -> Exchange {
        if self.off_record {
            turn.take_off_record();
        }
        let proposed = std::mem::take(&mut turn.shown.cards);
        // A turn on the record never gives way to one that will be dropped, and decisions outlast their reply.
        let gives_way = |old: &mut Turn| {
            Some(old.shown.id) == turn.replaces && old.shown.off_record == turn.shown.off_record
        };
        if let Some(old) = self.turns.pop_if(gives_way) {
            turn.shown.cards = old.shown.cards;
            turn.shown.cards.retain(|card| card.is_saved() || card.status == CardStatus::Declined);
        }
        for card in proposed {
            if self.cards().chain(&turn.shown.cards).any(|old| repeats(&card, old)) {
                turn.disown_events();
                continue;
            }
            let is_state = |card: &Card| matches!(card.input, Input::State(_));
            if is_state(&card) && matches!(card.status, CardStatus::Waiting | CardStatus::Known) {
                let waiting =
                    self.cards_mut().filter(|old| is_state(old) && old.status == CardStatus::Waiting);
                waiting.for_each(|old| old.status = CardStatus::Outdated);
            }
            turn.shown.cards.push(Card { id: self.next_id(), ..card });
        }
        let shown = turn.shown.clone();
        self.turns.push(turn);
        shown
    }
}

impl App {
    /// Sets a card against the guard and against memory. Gives the cause if it is refused.
    pub(crate) fn vet(&self, profile: &Profile, card: &mut Card) -> Result<Option<RefusalCause>> {
        match guard_card(card, profile) {
            None => self.with_session(&profile.id, |session| assess(session, card)).map(|()| None),
            refused => Ok(refused),
        }
    }

    /// Fills in an exchange's cards and refusals, and gives the log entries for the refusals.
    pub(crate) fn propose(&self, profile: &Profile, exchange: &mut Exchange, put: Put) -> Result<Vec<Draft>> {
        let others = self.other_clients(profile)?;
        let sources: Vec<_> = put.sources.iter().map(String::as_str).collect();
        let mut causes: Vec<_> = put.refused.iter().map(|refusal| refusal.cause).collect();
        exchange.refused.extend(put.refused.iter().map(|refusal| crate::error::sentence(&refusal.why)));
        let mut cards: Vec<_> = put.events.into_iter().filter_map(proposed).collect();
        for card in &mut cards {
            causes.extend(self.vet(profile, card)?);
            card.flags = flags(card, exchange, &sources);
        }
        // A reply that only restates memory has proposed nothing.
        if cards.iter().all(|card| card.status == CardStatus::Known) {
            for text in suggest::sentences(&exchange.user) {
                let note =
                    NoteInput { text, reason: None, scope: Scope::Project, anchor: false, replaces: None };
                let mut card = card(Input::Note(note), false, CardStatus::Suggested);
                self.vet(profile, &mut card)?;
                cards.extend((card.status == CardStatus::Suggested).then_some(card));
            }
        }
        for card in &mut cards {
            let other = card.texts().iter().find_map(|text| others.find(text));
            card.flags.extend(other.map(|other| format!("It names another of your clients: {other}")));
        }
        exchange.cards = cards;
        Ok(causes.into_iter().map(|cause| Draft::new(Actor::System, Content::Refused { cause })).collect())
    }

    /// Ends the turn that holds the conversation: works out its proposals, and shows it. All that it changes
    /// in the conversation, `settle` included, happens in one step, and not at all if it was abandoned.
    pub(crate) fn conclude(
        &self,
        id: &str,
        mut turn: Turn,
        put: Option<Put>,
        settle: impl FnOnce(&mut Conversation),
    ) -> Result<Exchange> {
        let profile = self.profile(id)?;
        turn.transcribed = !profile.keep_transcripts || turn.shown.kept.is_some();
        turn.shown.off_record |= self.conversation(id)?.off_record;
        if let Some(put) = put.filter(|_| !turn.shown.off_record) {
            let refusals = self.propose(&profile, &mut turn.shown, put)?;
            self.with_session(id, |session| session.record(&refusals))?;
        }
        let mut conversation = self.conversation(id)?;
        conversation.finish(turn.shown.id)?;
        settle(&mut conversation);
        if conversation.draft.trim() == turn.shown.user {
            conversation.draft.clear();
        }
        Ok(conversation.add(turn))
    }
}
