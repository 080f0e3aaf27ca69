//! Opening a conversation, and reading its stored turns back a page at a time. One that the vault has whole
//! leaves RAM when another is opened; any other is set aside there until the app quits.

use umc_record::{ConversationNo, Digest};
use umc_vault::{KeptTurn, ProposalNo, TurnNo};

use super::context::ContextPlan;
use super::keeping::{Details, Kept, Storage, Writing, stored_form};
use super::turns::{Conversation, Round, Turn};
use crate::engagement::state::EngagementState;
use crate::engagement::store::Store;
use crate::view::{Card, Chat, Exchange, Input, Note, Similar, Turns};
use crate::{Engagement, Error, Result};

/// How many turns are read, and shown, at a time.
const PAGE: usize = 30;

/// Stored turns, oldest first, with the cards that wait.
#[derive(Default)]
struct Page {
    turns: Vec<(Turn, Vec<(ProposalNo, Card)>)>,
    has_earlier: bool,
    /// How many of the last turns the model had in full.
    in_view: Option<usize>,
    opening: Option<ContextPlan>,
}

fn reopened(stored: KeptTurn, details: Details) -> Turn {
    let KeptTurn { id, time, said, in_reach, .. } = stored;
    let Details { plans, hint, read, notices, recalled, is_pasted, proposing, .. } = details;
    let round = in_reach.then(|| Round { plans, hint, prose: said.assistant.clone(), ..Round::default() });
    let (user, prose, stopped) = (said.user, said.assistant, said.stopped);
    let shown = Exchange { id, time, user, prose, stopped, read, notices, recalled, ..Exchange::default() };
    Turn {
        shown: Exchange {
            proposing: proposing && in_reach,
            imported: said.imported.map(|it| it.site),
            ..shown
        },
        is_pasted,
        rounds: Vec::from_iter(round),
        storage: Storage::Kept(Kept { id, proposing: proposing && in_reach, ..Kept::default() }),
        // The vault knows which topics are its own.
        began_after: u32::MAX,
        ..Turn::default()
    }
}

pub(super) fn read_card(store: &Store, json: &str) -> Result<Card> {
    let mut card: Card = serde_json::from_str(json)?;
    if let Input::Note(note) = &card.input
        && let Some(old) = note.replaces
        && store.is_current(old)?
    {
        card.similar = store.entry(old)?.map(|entry| Similar::new(&Note::from(&entry), &note.text));
    }
    Ok(card)
}

fn read_page(store: &Store, conversation: ConversationNo, before: Option<TurnNo>) -> Result<Page> {
    let mut stored = store.turns(conversation, before, PAGE as u32 + 1)?;
    let mut page = Page { has_earlier: stored.len() > PAGE, ..Page::default() };
    for turn in stored.drain(usize::from(page.has_earlier)..) {
        let mut details: Details =
            turn.details.as_deref().map_or(Ok(Details::default()), serde_json::from_str)?;
        (page.in_view, page.opening) = (details.in_view, details.opening.take().filter(|_| turn.in_reach));
        let cards =
            store.proposals(turn.id)?.into_iter().map(|(row, json)| Ok((row, read_card(store, &json)?)));
        page.turns.push((reopened(turn, details), cards.collect::<Result<_>>()?));
    }
    Ok(page)
}

impl EngagementState {
    /// Puts stored turns before those of the open conversation.
    fn prepend(&mut self, page: Page) -> Result<()> {
        for (mut turn, cards) in page.turns.into_iter().rev() {
            let (rows, cards): (Vec<_>, _) = cards.into_iter().unzip();
            let cards = self.inbox.restore(turn.origin(), cards);
            if let Storage::Kept(kept) = &mut turn.storage {
                for (row, card) in rows.into_iter().zip(cards) {
                    kept.proposals.insert(card.id, (Some(row), Digest::of(stored_form(card)?.as_bytes())));
                }
            }
            self.conversation.turns.insert(0, turn);
        }
        self.conversation.has_earlier = page.has_earlier;
        Ok(())
    }

    /// Opens `next`. The conversation that was open is set aside, unless the vault has all of it.
    pub(super) fn switch_to(&mut self, next: Conversation) {
        let left = self.conversation.give_way_to(next);
        if left.id.is_some() && left.has_unsaved_work(&self.inbox) {
            self.set_aside.push(left);
        } else {
            self.drop_cards_of(&left);
        }
    }

    pub(super) fn drop_cards_of(&mut self, conversation: &Conversation) {
        conversation.turns.iter().for_each(|turn| self.inbox.remove(turn.origin()));
    }

    /// The page of the open conversation that ends before a turn, as far as RAM has it.
    pub(super) fn page(&self, before: u32) -> Turns {
        let turns = &self.conversation.turns;
        let end = turns.partition_point(|turn| turn.shown.id < before);
        let start = end.saturating_sub(PAGE);
        Turns {
            turns: turns[start..end].iter().map(|turn| self.shown(turn)).collect(),
            earlier: start > 0 || self.conversation.has_earlier,
        }
    }
}

impl Engagement {
    fn stored_page(&self, conversation: ConversationNo, before: Option<TurnNo>) -> Result<Page> {
        let mut page = self.with_store(|store| read_page(store, conversation, before))?;
        if page.turns.iter().any(|(_, cards)| !cards.is_empty()) {
            let cards = page.turns.iter_mut().flat_map(|(_, cards)| cards).map(|(_, card)| card);
            self.flag_other_clients(&self.profile()?, cards)?;
        }
        Ok(page)
    }

    fn open_stored(&self, _: &Writing, id: ConversationNo) -> Result<()> {
        // First, so that a removal that comes while the page is read is caught up with.
        let (size, draft) = self.with_store(|store| Ok((store.size()?, store.draft(id)?)))?;
        let (draft, mut page) = (draft.ok_or(Error::NoSuch("conversation"))?, self.stored_page(id, None)?);
        self.with_state(|state| {
            let (in_view, opening) = (page.in_view, page.opening.take());
            state.switch_to(Conversation::stored(id, draft));
            state.conversation.opening = opening;
            state.prepend(page)?;
            state.conversation.narrow_view(in_view.unwrap_or(usize::MAX));
            state.conversation.attach_as_last_time();
            if state.set_aside.is_empty() {
                state.conversation.cleared_through = size;
            }
            Ok(())
        })?
    }

    /// Opens the latest conversation, unless one was opened or begun in this run.
    pub(crate) fn open_latest(&self) -> Result<()> {
        if self.with_conversation(|it| it.is_chosen)? {
            return Ok(());
        }
        self.while_writing(|writing| match self.with_store(|store| Ok(store.latest_conversation()?))? {
            Some(id) if !self.with_conversation(|it| it.is_chosen)? => self.open_stored(writing, id),
            _ => self.with_conversation(|it| it.is_chosen = true),
        })
    }

    /// Opens a conversation, or with `None` a new one. A reply on its way is stopped, and what was said off the
    /// record is dropped, though the switch stays as it is.
    pub fn open_conversation(&self, id: Option<ConversationNo>) -> Result<Chat> {
        if id.is_some() && id == self.with_conversation(|it| it.id)? {
            return self.chat();
        }
        let is_set_aside = |state: &EngagementState| state.set_aside.iter().position(|it| it.id == id);
        if let Some(id) = id
            && self.with_state(|state| is_set_aside(state))?.is_none()
        {
            self.with_store(|store| store.draft(id)?.ok_or(Error::NoSuch("conversation")))?;
        }
        self.with_state(EngagementState::stop_conversation)?;
        self.catch_up()?;
        self.while_writing(|writing| {
            self.write_conversations(writing)?;
            let next = self.with_state(|state| is_set_aside(state).map(|at| state.set_aside.remove(at)))?;
            match (next, id) {
                (None, Some(id)) => self.open_stored(writing, id),
                (next, _) => self.with_state(|state| state.switch_to(next.unwrap_or_default())),
            }
        })?;
        if self.is_off_record()? {
            self.replace_workers()?;
        } else {
            self.read_ahead_later();
        }
        self.chat()
    }

    /// The turns of the open conversation that come just before turn `before`.
    pub fn earlier_turns(&self, before: u32) -> Result<Turns> {
        self.catch_up()?;
        self.while_writing(|_| {
            let unread = self.with_conversation(|it| {
                let is_needed = it.turns.partition_point(|turn| turn.shown.id < before) < PAGE;
                it.unread().filter(|_| is_needed)
            })?;
            let Some((id, first)) = unread else { return Ok(()) };
            let page = self.stored_page(id, Some(first))?;
            self.with_state(|state| {
                // Scrolling back doesn't widen the model's view.
                let in_view = state.conversation.in_view().count();
                state.prepend(page).map(|()| state.conversation.narrow_view(in_view))
            })?
        })?;
        self.with_state(|state| state.page(before))
    }

    /// Takes out of the model's reach each turn that the vault has, whose rules cover the turns that aren't in RAM.
    pub(super) fn follow_stored_reach(&self) -> Result<()> {
        self.while_writing(|_| {
            let Some((id, first)) = self.with_conversation(|it| it.first_kept())? else { return Ok(()) };
            let in_reach = self.with_store(|store| Ok(store.turns_in_reach(id, first)?))?;
            self.with_conversation(|it| {
                let is_out =
                    |turn: &&mut Turn| turn.kept().is_some_and(|it| in_reach.binary_search(&it.id).is_err());
                it.turns.iter_mut().filter(is_out).for_each(|turn| turn.rounds.clear());
            })
        })
    }
}
