//! Putting waiting proposals to the user, in as few dialogs as is safe.

use umc_record::{Actor, Content, Draft, Profile, Scope};

use crate::consent::{Approved, Request};
use crate::notes::request_for;
use crate::screening::screen;
use crate::view::{Card, CardStatus, Input};
use crate::{Answer, App, Ask, Error, Need, Question, Result};

/// Whether the user wants to be asked about the rest now.
#[derive(PartialEq)]
enum Next {
    GoOn,
    Later,
}

fn is_plain(card: &Card) -> bool {
    let is_permanent = matches!(&card.input, Input::Note(note) if note.scope == Scope::Permanent);
    card.flags.is_empty() && card.was.is_none() && !is_permanent
}

fn together(profile: &Profile, cards: &[Card]) -> Request {
    let question = Question::new("Remember these?", "Save all", Need::Person);
    let question =
        Question { no: Some("Save none"), other: Some("One by one"), dismiss: "Later", ..question };
    let mut request = Request::new(profile, question);
    for card in cards {
        request.show(card.input.draft(Actor::Assistant));
    }
    request
}

impl App {
    /// Asks about everything that waits, a reply at a time, until the user puts the rest off.
    pub fn review(&self, id: &str, ask: &dyn Ask) -> Result<()> {
        let turns: Vec<_> = self.conversation(id)?.turns.iter().map(|turn| turn.shown.id).collect();
        for turn in turns {
            if self.review_turn(id, turn, ask)? == Next::Later {
                break;
            }
        }
        Ok(())
    }

    /// A turn's waiting cards, set against memory as it is now.
    fn still_waiting(&self, id: &str, turn: u32) -> Result<Vec<Card>> {
        let mut cards =
            self.conversation(id)?.turn(turn).map(|it| it.shown.cards.clone()).unwrap_or_default();
        cards.retain(|card| card.status == CardStatus::Waiting);
        for card in &mut cards {
            self.vet(&self.writable(id)?, card)?;
            match self.conversation(id)?.card(card.id) {
                Ok(shown) if shown.status == CardStatus::Waiting => *shown = card.clone(),
                // Decided or withdrawn meanwhile.
                _ => card.status = CardStatus::Outdated,
            }
        }
        cards.retain(|card| card.status == CardStatus::Waiting);
        Ok(cards)
    }

    fn review_turn(&self, id: &str, turn: u32, ask: &dyn Ask) -> Result<Next> {
        let mut one_by_one = false;
        loop {
            let (mut plain, own): (Vec<_>, Vec<_>) =
                self.still_waiting(id, turn)?.into_iter().partition(is_plain);
            let Some(first) = plain.first().or(own.first()).cloned() else { return Ok(Next::GoOn) };
            let profile = self.writable(id)?;
            // As many as one dialog can show in full.
            let fits = |count: &usize| together(&profile, &plain[..*count]).question.pages().len() == 1;
            plain.truncate((1..=plain.len()).take_while(fits).count());
            if one_by_one || plain.len() < 2 {
                if self.put_card(&profile, first, Actor::Assistant, ask)? == Next::Later {
                    return Ok(Next::Later);
                }
                continue;
            }
            match together(&profile, &plain).seek(ask) {
                Ok(approved) => self.save_cards(id, plain, approved)?,
                Err(Answer::No) => plain.iter().try_for_each(|card| self.decline_card(id, card.id))?,
                Err(Answer::Other) => one_by_one = true,
                Err(_) => return Ok(Next::Later),
            }
        }
    }

    /// One card's own dialog. A replacement can also be kept beside the old text.
    fn put_card(&self, profile: &Profile, mut card: Card, actor: Actor, ask: &dyn Ask) -> Result<Next> {
        loop {
            let mut request =
                request_for(profile, card.input.draft(actor), card.was.as_deref(), Need::Person);
            let question = &mut request.question;
            (question.no, question.dismiss) = (Some("Don't save"), "Later");
            question.other = card.was.is_some().then_some("Keep both");
            if !card.flags.is_empty() {
                question.gap().quote("Look twice:", &card.flags);
            }
            match (request.seek(ask), &mut card.input) {
                (Ok(approved), _) => self.save_cards(&profile.id, vec![card], approved)?,
                (Err(Answer::No), _) => self.decline_card(&profile.id, card.id)?,
                (Err(Answer::Other), Input::Note(note)) if card.was.is_some() => {
                    (note.replaces, card.was) = (None, None);
                    continue;
                }
                _ => return Ok(Next::Later),
            }
            return Ok(Next::GoOn);
        }
    }

    /// Stores nothing if a card was saved or withdrawn while its dialog was open.
    fn save_cards(&self, id: &str, cards: Vec<Card>, approved: Approved) -> Result<()> {
        for card in &cards {
            if !self.conversation(id)?.card(card.id).is_ok_and(|shown| !shown.is_saved()) {
                return Ok(());
            }
        }
        for (card, entry) in cards.into_iter().zip(self.commit(id, approved)?) {
            self.conversation(id)?.mark_saved(card, entry);
        }
        Ok(())
    }

    /// Asks about one card, as it stands or as the user edited it. This is also how a suggestion is taken up,
    /// and a declined or refused card reconsidered.
    pub fn save_card(&self, id: &str, card: u32, edited: Option<Input>, ask: &dyn Ask) -> Result<()> {
        let profile = self.writable(id)?;
        let mut card = self.conversation(id)?.card(card)?.clone();
        if card.is_saved() {
            return Ok(());
        }
        let proposed = card.texts();
        card.input = edited.unwrap_or(card.input);
        let is_edited = card.texts() != proposed;
        let actor =
            if is_edited || card.status == CardStatus::Suggested { Actor::User } else { Actor::Assistant };
        screen(&card.input.draft(actor).content, profile.allow_sensitive)?;
        if is_edited {
            self.check_client(&profile, "This note", &card.texts(), ask)?;
        }
        if card.texts().first() != proposed.first() {
            card.flags.clear();
        }
        self.vet(&profile, &mut card)?;
        if card.status == CardStatus::Known {
            self.conversation(id)?.card(card.id)?.status = CardStatus::Known;
            return Ok(());
        }
        match self.put_card(&profile, card, actor, ask)? {
            Next::GoOn => Ok(()),
            Next::Later => Err(Error::Declined),
        }
    }

    /// Logs that a proposal was declined, without its text. A dismissed suggestion was never proposed.
    pub fn decline_card(&self, id: &str, card: u32) -> Result<()> {
        let Ok(card) = self.conversation(id)?.card(card).cloned() else { return Ok(()) };
        if card.status == CardStatus::Waiting {
            let proposal = card.input.draft(Actor::Assistant).content.kind();
            self.with_session(id, |it| {
                it.record(&[Draft::new(Actor::User, Content::Declined { proposal })])
            })?;
        }
        if !card.is_saved() {
            self.conversation(id)?.card(card.id)?.status = CardStatus::Declined;
        }
        Ok(())
    }
}
