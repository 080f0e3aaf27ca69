//! Working memory: one conversation's turns and draft, in RAM. What of it is stored is in `keeping`.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use umc_protocol::prompt::Hint;
use umc_protocol::quotation::REMOVED;
use umc_record::{ConversationNo, EntryNo};
use umc_vault::TurnNo;

use crate::consent::inbox::{Inbox, Origin};
use crate::conversation::context::ContextPlan;
use crate::conversation::keeping::Storage;
use crate::view::{Exchange, Given};
use crate::{Error, Job, Result};

/// A turn that is read from the vault has its id there. The turns of this run count from here, so ids rise
/// within a conversation and never repeat in an inbox.
const FRESH_IDS: u32 = 1_000_000_000;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Conversation {
    /// From its first turn or draft on the record.
    pub id: Option<ConversationNo>,
    /// If the user gave it one in this run.
    pub title: Option<String>,
    /// False while it only stands in for the latest conversation, which hasn't been read yet.
    pub is_chosen: bool,
    pub turns: Vec<Turn>,
    /// The vault has turns before these.
    pub has_earlier: bool,
    pub draft: String,
    /// The documents that go with each message.
    pub attached: Vec<EntryNo>,
    /// The draft that the vault has, before masking.
    pub kept_draft: String,
    /// The vault's file may hold words that were typed since the last turn on the record.
    pub draft_left_traces: bool,
    /// What is being typed in a sheet, in the page's own form.
    pub sheet: Option<String>,
    pub off_record: bool,
    /// What was in the message box when the switch was thrown to off.
    pub draft_on_record: String,
    /// What the app has said that no turn carries yet.
    pub notices: Vec<String>,
    /// The memory in the system message. It is fixed at the first turn, so the prompt's start stays the same.
    pub opening: Option<ContextPlan>,
    /// Turns up to this id reach the model only as a summary.
    pub summarised_through: u32,
    /// The message that the last clipboard briefing ended with.
    pub briefed: String,
    /// That briefing's place among the turns' ids.
    pub briefed_at: u32,
    /// The size of the log when removals were last cleared from the turns.
    pub cleared_through: EntryNo,
    last_id: u32,
    #[serde(skip)]
    running: Option<Running>,
    /// The search for a finished turn's proposals.
    #[serde(skip)]
    proposing: Job,
}

/// What a turn begins with. Text that the conversation already holds is read as the turn claims it, so it
/// can't be carried across the end of off the record.
pub(crate) enum Message<'a> {
    Typed(&'a str),
    /// In place of this turn, and of all after it.
    Edited(&'a str, u32),
    /// The last turn's.
    Again,
    /// The last clipboard briefing's.
    Briefed,
}

struct Running {
    turn: u32,
    message: String,
    job: Job,
}

/// It holds all of its own text, so that dropping it leaves nothing behind.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Turn {
    /// Without its cards, which are in the inbox.
    pub shown: Exchange,
    /// Its reply came from a chat site.
    pub is_pasted: bool,
    /// More than one when the model asked for context. None once the turn is out of the model's reach.
    pub rounds: Vec<Round>,
    /// The exact messages behind the reply.
    pub given: Vec<Given>,
    /// The turn that this one asks again.
    pub replaces: Option<u32>,
    /// A document that the user wants read in full for it, however long that takes.
    pub read_all: Option<EntryNo>,
    pub storage: Storage,
    /// The entries that the model was given.
    pub drew_on: Vec<EntryNo>,
    /// The size of the log when it was asked this time.
    pub asked_after: EntryNo,
    /// The size of the log when it was first asked.
    pub began_after: EntryNo,
    /// The documents made from it, also from before it was asked again.
    pub stored: Vec<EntryNo>,
}

/// One model call: the context that came with it, and the answer.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Round {
    pub plans: Vec<ContextPlan>,
    pub hint: Option<Hint>,
    pub prose: String,
    /// As the model wrote it, if it has events and is fit to be sent back so.
    pub verbatim: Option<String>,
}

impl Turn {
    /// What the inbox knows its cards by.
    pub fn origin(&self) -> Origin {
        if self.is_pasted { Origin::PastedReply(self.shown.id) } else { Origin::Turn(self.shown.id) }
    }

    /// The entries that went with it to the model, as long as it is within reach.
    pub fn sent(&self) -> impl Iterator<Item = EntryNo> {
        let read = self.shown.read.iter().filter(|_| !self.rounds.is_empty()).map(|it| it.document);
        self.rounds.iter().flat_map(|round| &round.plans).flat_map(ContextPlan::entries).chain(read)
    }

    /// A reset is the app's own, and no part of what was said.
    pub fn is_on_record(&self) -> bool {
        !self.shown.off_record && self.shown.kept.is_none()
    }

    /// Takes the turn off the record after the fact.
    pub fn take_off_record(&mut self) {
        self.storage = Storage::Never;
        (self.shown.off_record, self.shown.proposing) = (true, false);
        self.disown_events();
    }

    /// Has later prompts hold only the reply's prose, because its events aren't what became of them.
    pub fn disown_events(&mut self) {
        self.rounds.iter_mut().for_each(|round| round.verbatim = None);
    }
}

impl Conversation {
    /// One that the vault has, before its turns are read.
    pub fn stored(id: ConversationNo, draft: String) -> Self {
        let (kept_draft, draft_left_traces) = (draft.clone(), !draft.is_empty());
        Self { id: Some(id), draft, kept_draft, draft_left_traces, ..Self::default() }
    }

    /// Puts `next` in this one's place, with what belongs to the engagement rather than to either. Gives this one.
    pub fn give_way_to(&mut self, next: Self) -> Self {
        self.abandon();
        let mut left = std::mem::replace(self, next);
        (self.is_chosen, self.last_id, self.cleared_through) = (true, left.last_id, left.cleared_through);
        (self.sheet, self.briefed) = (left.sheet.take(), std::mem::take(&mut left.briefed));
        self.briefed_at = left.briefed_at;
        left.draft_on_record.clear();
        if std::mem::take(&mut left.off_record) {
            self.go_off_record();
        }
        left
    }

    /// Whether anything was said or typed on the record.
    pub fn has_text(&self) -> bool {
        self.has_turn_on_record() || !self.draft_to_keep().is_empty()
    }

    /// Its id, and the first of the stored turns that are in RAM.
    pub fn first_kept(&self) -> Option<(ConversationNo, TurnNo)> {
        self.id.zip(self.turns.iter().find_map(|turn| Some(turn.kept()?.id)))
    }

    /// The same, if the vault has turns before that.
    pub fn unread(&self) -> Option<(ConversationNo, TurnNo)> {
        self.first_kept().filter(|_| self.has_earlier)
    }

    /// The turns that the model is given in full.
    pub fn in_view(&self) -> impl DoubleEndedIterator<Item = &Turn> {
        self.turns.iter().filter(|turn| !turn.rounds.is_empty() && turn.shown.id > self.summarised_through)
    }

    /// Leaves at most so many turns in view.
    pub fn narrow_view(&mut self, turns: usize) {
        let beyond = self.in_view().nth_back(turns).map(|turn| turn.shown.id);
        self.summarised_through = beyond.unwrap_or(self.summarised_through);
    }

    /// The id from which the model's view begins, unless it takes in the first turn.
    pub fn view_from(&self) -> Option<u32> {
        let (first, last) = (self.turns.first()?.shown.id, self.turns.last()?.shown.id);
        let from = self.in_view().next().map_or(last + 1, |turn| turn.shown.id);
        (from > first || self.has_earlier).then_some(from)
    }

    pub fn turn(&self, id: u32) -> Result<&Turn> {
        self.turns.iter().find(|turn| turn.shown.id == id).ok_or(Error::NoSuch("turn"))
    }

    pub fn turn_mut(&mut self, id: u32) -> Result<&mut Turn> {
        self.turns.iter_mut().find(|turn| turn.shown.id == id).ok_or(Error::NoSuch("turn"))
    }

    /// Whether it has anything that the vault doesn't.
    pub fn has_unsaved_work(&self, inbox: &Inbox) -> bool {
        let is_typed = self.draft.trim() != self.kept_draft.trim() && !self.draft.trim().is_empty();
        is_typed
            || self.sheet.is_some()
            || self.running.is_some()
            || self.turns.iter().any(|turn| turn.is_unsaved(inbox))
    }

    /// Claims the conversation for one turn.
    pub fn begin(&mut self, message: Message, job: &Job) -> Result<Turn> {
        if self.running.is_some() {
            return Err(Error::Busy);
        }
        let is_pasted = matches!(message, Message::Briefed);
        let (user, replaces) = match message {
            Message::Typed(text) => (text.to_owned(), None),
            Message::Edited(text, turn) if self.turn(turn)?.shown.kept.is_none() => {
                (text.to_owned(), Some(turn))
            }
            Message::Edited(..) => return Err(Error::NoSuch("turn to ask again")),
            Message::Briefed => (self.briefed.clone(), None),
            Message::Again => {
                let last = self
                    .turns
                    .last()
                    .filter(|it| !["", REMOVED].contains(&&*it.shown.user) && it.shown.kept.is_none());
                let last = &last.ok_or(Error::NoSuch("turn to ask again"))?.shown;
                (last.user.clone(), Some(last.id))
            }
        };
        (self.last_id, self.is_chosen) = (self.last_id.max(FRESH_IDS) + 1, true);
        let (id, time) = (self.last_id, Timestamp::now());
        self.proposing.cancel();
        self.running = Some(Running { turn: id, message: user.clone(), job: job.clone() });
        let shown = Exchange { id, time, user, off_record: self.off_record, ..Exchange::default() };
        Ok(Turn { shown, is_pasted, replaces, ..Turn::default() })
    }

    /// Whether the message box still holds the very message whose reply is on its way.
    pub fn is_sending_draft(&self) -> bool {
        self.running.as_ref().is_some_and(|running| running.message == self.draft.trim())
    }

    /// Gives up the claim. It fails if the turn was abandoned meanwhile, and must then leave no trace.
    pub fn finish(&mut self, turn: u32) -> Result<()> {
        self.running.take_if(|running| running.turn == turn).map(drop).ok_or(umc_worker::Cancelled.into())
    }

    /// Has the next turn cancel a job, in place of the one before. It fails if a turn is on its way already.
    pub fn give_way_to_turns(&mut self, job: &Job) -> Result<()> {
        std::mem::replace(&mut self.proposing, job.clone()).cancel();
        self.running.as_ref().map_or(Ok(()), |_| Err(umc_worker::Cancelled.into()))
    }

    /// Stops a reply on its way, and puts its message back in the box.
    pub fn abandon(&mut self) {
        self.proposing.cancel();
        if let Some(Running { message, job, .. }) = self.running.take() {
            job.cancel();
            if !self.draft.contains(&message) {
                self.draft = format!("{message}\n\n{}", self.draft).trim_end().to_owned();
            }
        }
    }

    /// Takes every turn out of the model's reach. They stay on screen, with their proposals.
    pub fn reset(&mut self) {
        self.turns.iter_mut().for_each(|turn| turn.rounds.clear());
        self.opening = None;
        self.attached.clear();
    }

    /// Whether a reply is on its way.
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }
}
