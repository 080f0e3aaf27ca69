//! An engagement's cards, whatever their origin, and how new ones stand to those that are there.

use serde::{Deserialize, Serialize};
use umc_protocol::compare;
use umc_protocol::text::fold;
use umc_record::{Actor, EntryNo, Scope, State};

use crate::view::{Card, CardSource, CardStatus, Input};
use crate::{Error, Result};

const MAY_BE_STALE: &str = "A later message may have changed this";

/// Where cards come from.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Origin {
    /// The turn with this id.
    Turn(u32),
    /// A reply from a chat site, which shows as the turn with this id.
    PastedReply(u32),
    /// No turn, but the offer with this number. Each card names its own source.
    Apart(u32),
}

/// The proposals that wait for the user, and what became of the others.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Inbox {
    /// Oldest origin first.
    groups: Vec<Group>,
    last_id: u32,
}

#[derive(Serialize, Deserialize)]
struct Group {
    origin: Origin,
    cards: Vec<Card>,
}

/// New cards, by what they rest on.
#[derive(Default)]
pub(crate) struct NewCards {
    /// Events that a model wrote in its answer.
    pub of_answer: Vec<Card>,
    pub of_message: Vec<Card>,
}

pub(crate) fn lifetime(scope: Scope) -> u8 {
    match scope {
        Scope::Temporary => 0,
        Scope::Project => 1,
        Scope::Permanent => 2,
    }
}

/// Whether a status has every next step and deadline of an older one.
fn covers(new: &State, old: &State) -> bool {
    old.steps().all(|(step, due)| {
        new.steps().any(|(own, day)| fold(own) == fold(step) && (due.is_none() || due == day))
    }) && old.deadlines.iter().flatten().all(|day| new.deadlines.iter().flatten().any(|own| own == day))
        && (old.deadline.is_none() || new.deadline.is_some())
}

impl Card {
    /// A note's text, or a state's summary.
    pub fn text(&self) -> &str {
        match &self.input {
            Input::Note(note) => &note.text,
            Input::State(state) => &state.summary,
        }
    }

    /// Whether it is on offer, and the user hasn't decided yet.
    pub fn is_open(&self) -> bool {
        matches!(self.status, CardStatus::Waiting | CardStatus::Suggested)
    }

    /// Every text that would be stored.
    pub(crate) fn texts(&self) -> Vec<String> {
        self.input.draft(Actor::Assistant).content.texts().into_iter().map(str::to_owned).collect()
    }

    pub(crate) fn is_saved(&self) -> bool {
        matches!(self.status, CardStatus::Saved { .. })
    }

    /// The entry that it became.
    pub(crate) fn entry(&self) -> Option<EntryNo> {
        if let CardStatus::Saved { entry } = self.status { Some(entry) } else { None }
    }

    fn says_the_same(&self, other: &Self) -> bool {
        match (&self.input, &other.input) {
            (Input::Note(own), Input::Note(other)) => compare::restates(&own.text, &other.text),
            (own, other) => own == other,
        }
    }

    fn program(&self) -> Option<&str> {
        if let Some(CardSource::Program { name }) = &self.source { Some(name) } else { None }
    }

    fn flag_as_stale(&mut self) {
        if !self.flags.iter().any(|flag| flag == MAY_BE_STALE) {
            self.flags.push(MAY_BE_STALE.into());
        }
    }

    /// Has an open card give way to a newer one that says the same, or warn of one that says otherwise.
    fn give_way_to(&mut self, new: &Self) {
        match (&self.input, &new.input) {
            (Input::State(old), Input::State(state))
                if self.program() == new.program() && covers(state, old) =>
            {
                self.status = CardStatus::Outdated;
            }
            (Input::State(_), Input::State(_)) => self.flag_as_stale(),
            (Input::Note(old), Input::Note(note))
                if new.says_the_same(self) && lifetime(note.scope) >= lifetime(old.scope) =>
            {
                self.status = CardStatus::Outdated;
            }
            (Input::Note(old), Input::Note(note)) if !new.says_the_same(self) && new.spot().is_none() => {
                let is_changed = compare::clearly_changes(&note.text, new.update, &old.text);
                if is_changed {
                    self.flag_as_stale();
                }
            }
            _ => {}
        }
    }
}

impl Inbox {
    pub fn cards(&self) -> impl Iterator<Item = &Card> {
        self.groups.iter().flat_map(|group| &group.cards)
    }

    pub fn cards_mut(&mut self) -> impl Iterator<Item = &mut Card> {
        self.groups.iter_mut().flat_map(|group| &mut group.cards)
    }

    pub fn card(&mut self, id: u32) -> Result<&mut Card> {
        self.cards_mut().find(|card| card.id == id).ok_or(Error::NoSuch("proposal"))
    }

    pub fn waiting(&self) -> impl Iterator<Item = &Card> {
        self.cards().filter(|card| card.is_open())
    }

    /// The cards of one origin.
    pub fn of(&self, origin: Origin) -> &[Card] {
        self.groups.iter().rfind(|group| group.origin == origin).map_or(&[], |group| &group.cards)
    }

    /// Drops those of an origin's cards that `keep` doesn't pass.
    pub fn retain_of(&mut self, origin: Origin, keep: impl Fn(&Card) -> bool) {
        let groups = self.groups.iter_mut().filter(|group| group.origin == origin);
        groups.for_each(|group| group.cards.retain(&keep));
    }

    /// The same, for every origin.
    pub fn retain(&mut self, keep: impl Fn(&Card) -> bool) {
        self.groups.iter_mut().for_each(|group| group.cards.retain(&keep));
    }

    /// The cards that belong to no turn.
    pub fn apart(&self) -> impl Iterator<Item = &Card> {
        self.groups.iter().filter(|it| matches!(it.origin, Origin::Apart(_))).flat_map(|group| &group.cards)
    }

    /// Drops those of them that `keep` doesn't pass.
    pub fn retain_apart(&mut self, keep: impl Fn(&Card) -> bool) {
        self.groups.retain_mut(|group| {
            let is_apart = matches!(group.origin, Origin::Apart(_));
            group.cards.retain(|card| !is_apart || keep(card));
            !is_apart || !group.cards.is_empty()
        });
    }

    /// Forgets an origin, with its cards.
    pub fn remove(&mut self, origin: Origin) {
        self.groups.retain(|group| group.origin != origin);
    }

    /// Takes back cards that were stored, as older than all that are here, and gives them with their new ids.
    pub fn restore(&mut self, origin: Origin, mut cards: Vec<Card>) -> &[Card] {
        for card in &mut cards {
            self.last_id += 1;
            card.id = self.last_id;
        }
        self.groups.insert(0, Group { origin, cards });
        &self.groups[0].cards
    }

    /// For an origin that takes another's place: the user's decisions pass to it, and the other cards go.
    pub fn hand_over(&mut self, from: Origin, to: Origin) {
        self.retain_of(from, |card| card.is_saved() || card.status == CardStatus::Declined);
        self.groups.iter_mut().filter(|group| group.origin == from).for_each(|group| group.origin = to);
    }

    /// Gives an origin its place in the order, so that cards that it offers late don't pass for the newest.
    pub fn reserve(&mut self, origin: Origin) -> usize {
        self.groups.iter().rposition(|group| group.origin == origin).unwrap_or_else(|| {
            self.groups.push(Group { origin, cards: Vec::new() });
            self.groups.len() - 1
        })
    }

    /// Shows a card as it was stored. Gives its origin if that isn't as it was proposed.
    pub fn mark_saved(&mut self, saved: Card, entry: EntryNo) -> Option<Origin> {
        let (origin, card) = self.groups.iter_mut().find_map(|group| {
            Some((group.origin, group.cards.iter_mut().find(|card| card.id == saved.id)?))
        })?;
        let is_altered = card.texts() != saved.texts() || matches!(card.status, CardStatus::Refused { .. });
        *card = Card { status: CardStatus::Saved { entry }, ..saved };
        is_altered.then_some(origin)
    }

    /// Adds cards, and says whether it took them all. A model can't offer again what the user has declined, but
    /// the user can say it again.
    pub fn offer(&mut self, origin: Origin, new: NewCards) -> bool {
        let mut took_all = true;
        let of_answer = new.of_answer.into_iter().map(|card| (card, true));
        for (card, is_of_answer) in of_answer.chain(new.of_message.into_iter().map(|card| (card, false))) {
            let is_declined = |old: &Card| old.status == CardStatus::Declined && card.says_the_same(old);
            let is_twin = |old: &Card| !old.is_open() && card.says_the_same(old) || old.input == card.input;
            if self.of(origin).iter().any(is_twin) || is_of_answer && self.cards().any(is_declined) {
                took_all = false;
                continue;
            }
            let index = self.reserve(origin);
            if card.is_open() || card.status == CardStatus::Known {
                let earlier = self.groups[..index].iter_mut().flat_map(|group| &mut group.cards);
                earlier.filter(|old| old.is_open()).for_each(|old| old.give_way_to(&card));
            }
            self.last_id += 1;
            self.groups[index].cards.push(Card { id: self.last_id, ..card });
        }
        took_all
    }
}
