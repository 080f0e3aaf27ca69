//! Off the record: the switch, the phrases that throw it, and what is dropped when it ends.
//! What "don't store that" does to the turn before is in `taking_back`.

use umc_protocol::phrase::{self, OffRecord, OnRecord};
use umc_record::Profile;

use crate::consent::Request;
use crate::consent::screening::{MAX_MESSAGE_CHARS, within};
use crate::conversation::taking_back::EARLIER_STAYS;
use crate::conversation::turns::{Conversation, Message, Turn};
use crate::engagement::state::EngagementState;
use crate::{Answer, Ask, Engagement, Error, Job, Need, Question, Result};

const OFF: &str = "You are off the record. Nothing from here on is stored, and it is all dropped when you go \
                   back on the record.";
const BACK_ON: &str = "You are back on the record. What was said off it is gone.";
const STILL_OFF: &str = "You are still off the record. To end it, start a message with “Back on the record.”";
pub(crate) const ANSWERS_OFF_RECORD: &str = "The last briefing was off the record, so this reply is too, and \
                                             nothing in it is kept. For one that counts, copy a briefing on the \
                                             record first.";

impl Conversation {
    /// Throws the switch to off. What is in the message box was typed on the record, and is set aside,
    /// unless it is the message on its way, which goes off the record with its turn.
    pub fn go_off_record(&mut self) {
        if !std::mem::replace(&mut self.off_record, true) && !self.is_sending_draft() {
            self.draft_on_record.clone_from(&self.draft);
        }
    }
}

impl EngagementState {
    /// Removes everything that was said or typed off the record.
    fn drop_off_record(&mut self) {
        let Self { conversation, inbox, .. } = self;
        conversation.abandon();
        conversation.draft.clone_from(&conversation.draft_on_record);
        conversation.sheet = None;
        conversation.briefed.clear();
        conversation.notices.clear();
        for turn in conversation.turns.extract_if(.., |turn| turn.shown.off_record) {
            inbox.retain_of(turn.origin(), |_| false);
        }
    }

    /// For a lock, or before another conversation is opened.
    pub fn stop_conversation(&mut self) {
        if self.conversation.off_record { self.drop_off_record() } else { self.conversation.abandon() }
    }
}

/// Whether words that only may ask to go off the record do.
fn is_meant(profile: &Profile, phrase: OffRecord, ask: &dyn Ask) -> Result<bool> {
    let question = Question::new("Send this on the record?", "Stay on the record", Need::Person);
    let mut request = Request::new(profile, Question { other: Some("Go off the record"), ..question });
    request
        .question
        .gap()
        .say("The message has words such as “off the record”, which may not be meant for UMC Vault.");
    if phrase == OffRecord::UnsureLastTurn {
        request.question.say("Going off the record takes back the turn before too.");
    }
    match request.seek(ask) {
        Ok(_) => Ok(false),
        // With nobody to ask, or on a stray key, storing nothing is the safe reading.
        Err(Answer::Other | Answer::CouldNotAsk) => Ok(true),
        Err(_) => Err(Error::Declined),
    }
}

impl Engagement {
    /// Throws the switch. Going back on the record drops what was said, and the worker that heard it.
    pub fn set_off_record(&self, on: bool) -> Result<()> {
        if on {
            self.with_conversation(Conversation::go_off_record)?;
            return self.keep_conversations();
        }
        let was_off = self.with_state(|state| {
            let was_off = std::mem::take(&mut state.conversation.off_record);
            if was_off {
                state.drop_off_record();
                state.conversation.draft_on_record.clear();
            }
            was_off
        })?;
        if was_off { self.replace_workers() } else { Ok(()) }
    }

    pub(crate) fn is_off_record(&self) -> Result<bool> {
        self.with_conversation(|it| it.off_record)
    }

    /// A turn for a message that the user typed, maybe in place of a turn, once its size, its phrases and its
    /// client have been seen to.
    pub(super) fn in_typed_turn<A, T>(
        &self,
        (message, replaces): (&str, Option<u32>),
        ask: &dyn Ask,
        job: &Job,
        admit: impl FnOnce(&Profile, &mut Turn) -> Result<A>,
        work: impl FnOnce(&Profile, Turn, A) -> Result<T>,
    ) -> Result<T> {
        within("message", MAX_MESSAGE_CHARS, message)?;
        // The draft that was set aside may be the very text that is now sent off the record.
        self.with_conversation(|it| it.draft_on_record.clear())?;
        let is_off = self.obey_phrases(message, ask, job)?;
        if is_off {
            self.keep_conversations()?;
        }
        let admit = |profile: &Profile, turn: &mut Turn| {
            // The switch may have gone back meanwhile, and this message must go with the rest.
            if is_off && !turn.shown.off_record {
                return Err(umc_worker::Cancelled.into());
            }
            self.check_client(profile, "This message", &[message], ask)?;
            admit(profile, turn)
        };
        self.in_turn(
            replaces.map_or(Message::Typed(message), |turn| Message::Edited(message, turn)),
            job,
            admit,
            work,
        )
    }

    /// Does what a message asks of the app, and says whether the message is then off the record.
    /// This comes before its turn, so that it holds whatever becomes of that.
    fn obey_phrases(&self, message: &str, ask: &dyn Ask, job: &Job) -> Result<bool> {
        let was_off = self.is_off_record()?;
        let (phrase, back) = (phrase::off_record(message), phrase::on_record(message));
        if phrase == OffRecord::No && (back == OnRecord::No || !was_off) {
            return Ok(was_off);
        }
        // Holding the conversation keeps the turn before from a proposing call while a question is open.
        let (is_off, taken) = self.holding_conversation(Message::Typed(message), job, |profile, turn| {
            let is_meant = match phrase {
                OffRecord::No => false,
                OffRecord::Yes | OffRecord::LastTurn => true,
                _ if was_off && !self.with_conversation(|it| it.has_turn_to_take_back(phrase))? => false,
                OffRecord::Unsure | OffRecord::UnsureLastTurn => is_meant(profile, phrase, ask)?,
            };
            let takes_back = is_meant && phrase.confirmed() == OffRecord::LastTurn;
            self.while_writing(|writing| {
                let is_off = self.with_conversation(|conversation| {
                    conversation.finish(turn.shown.id)?;
                    if is_meant && !std::mem::replace(&mut conversation.off_record, true) {
                        conversation.notices.push(OFF.into());
                        let stays = !takes_back && conversation.has_turn_on_record();
                        conversation.notices.extend(stays.then(|| EARLIER_STAYS.into()));
                    } else if was_off && back == OnRecord::Unclear {
                        conversation.notices.push(STILL_OFF.into());
                    }
                    Ok::<_, Error>(conversation.off_record)
                })??;
                Ok((is_off, takes_back.then(|| self.take_back(writing)).transpose()?))
            })
        })?;
        if let Some(taken) = taken {
            self.settle_taken_back(taken, ask)?;
        }
        if back == OnRecord::Yes {
            self.set_off_record(false)?;
            self.with_conversation(|it| it.notices.push(BACK_ON.into()))?;
            return Ok(false);
        }
        Ok(is_off)
    }

    /// Whether the chat site was last briefed off the record. The log knows, also after a lock or in a later `umc`.
    pub(crate) fn was_briefed_off_record(&self) -> Result<bool> {
        self.with_store(|store| Ok(store.was_briefed_off_record()?))
    }
}
