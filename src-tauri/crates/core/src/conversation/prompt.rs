//! The prompt. It is built from one open engagement and its conversation, and has no way to name another.
//!
//! A turn remembers which entries it wanted, not their text. Each prompt is composed afresh from those that are
//! still current, each at the first place that wants it. So stale memory drops out, while an unchanged
//! conversation gives the same start, which the engine doesn't read again. Whole documents belong to that start.
//! Passages and notes on documents are long, and go with their own message only.

use std::collections::HashSet;

use jiff::civil::Date;
use umc_model::{Message, Role};
use umc_protocol::prompt::{self, Context, Excerpt, Note, Parties, estimate_tokens};
use umc_record::{Entry, EntryNo, Kind, Profile};

use crate::conversation::calling::Sent;
use crate::conversation::context::{ContextPlan, CurrentEntries};
use crate::conversation::earlier::Earlier;
use crate::conversation::shelf::PassageNo;
use crate::conversation::turns::{Conversation, Round, Turn};
use crate::engagement::state::EngagementState;
use crate::engagement::store::{Store, filter};
use crate::view::{CardStatus, DocumentRead, Input, Profession, ReadAs, Settings};
use crate::{Error, Result, today};

/// The newest notes go with every conversation, up to this many tokens. Older ones have to be relevant.
const RECENT_TOKENS: u32 = 240;
const RECENT_NOTES: u32 = 12;
/// How many of the newest documents are named.
const LISTED_DOCUMENTS: usize = 20;
const SUMMARY_CHARS: usize = 1_600;

/// Messages for a model, with what they hold.
#[derive(Default)]
pub(crate) struct Prompt {
    pub messages: Vec<Message>,
    pub sent: Sent,
    /// Those that a search found, best first.
    pub passages: Vec<PassageNo>,
    preferences: HashSet<EntryNo>,
    today: Option<Date>,
}

impl Prompt {
    /// The text of what no earlier message holds, if anything is left. A request is always answered in full,
    /// and in the contract's form.
    fn block(&mut self, builder: &PromptBuilder, wanted: &ContextPlan, is_new: bool) -> Option<String> {
        let memory = &builder.memory;
        let mut plan = wanted.clone();
        let asked = plan.topic.is_some();
        let mut is_unsent =
            |number: &EntryNo| memory.holds(*number) && (self.sent.entries.insert(*number) || asked);
        plan.always.retain(&mut is_unsent);
        plan.notes.retain(&mut is_unsent);
        plan.preferences
            .retain(|number| memory.holds_preference(*number) && self.preferences.insert(*number));
        plan.listed
            .retain(|&document| memory.shelf.get(document).is_some() && self.sent.named.insert(document));
        plan.unlisted = if self.messages.is_empty() { plan.unlisted } else { 0 };
        plan.passages.retain(|&it| (asked || is_new) && memory.shelf.passage(it).is_some());
        self.sent.entries.extend(plan.entries());
        for passage in &plan.passages {
            self.passages.extend((!self.passages.contains(passage)).then_some(passage));
        }
        plan.today = plan.today.filter(|day| self.today.replace(*day) != Some(*day));
        let is_empty = plan.entries().next().is_none()
            && plan.preferences.is_empty()
            && plan.listed.is_empty()
            && plan.today.is_none();
        let context =
            Context { parties: self.messages.is_empty().then(|| builder.parties()), ..memory.context(&plan) };
        (asked || !is_empty)
            .then(|| if asked || builder.with_protocol { context.block() } else { context.prose() })
    }

    fn push(&mut self, role: Role, parts: impl IntoIterator<Item = String>) {
        self.messages.push(Message { role, text: parts.into_iter().collect::<Vec<_>>().join("\n\n") });
    }
}

/// Everything that the prompts of one turn are composed from.
pub(crate) struct PromptBuilder {
    pub memory: CurrentEntries,
    /// What every turn wants, whatever it is about.
    pub usual: ContextPlan,
    /// The memory in the system message.
    pub opening: ContextPlan,
    pub summarised_through: u32,
    /// For a chat site, which has to write its proposals into its answer.
    pub with_protocol: bool,
    /// The conversation's attachments.
    pub(super) attached: Vec<EntryNo>,
    /// The documents that the turn is about, those that go whole, and those that notes stand in for.
    pub(super) meant: Vec<EntryNo>,
    pub(super) whole: Vec<EntryNo>,
    pub(super) noted: Vec<(DocumentRead, Vec<Note>)>,
    profile: Profile,
    pub user: Settings,
    history: Vec<Turn>,
    /// `None` until they are searched for, and again when the view narrows.
    pub(super) earlier: Option<Earlier>,
    /// The vault has turns before those of `history`.
    has_earlier: bool,
    summary_chars: usize,
}

/// What a prompt takes from a conversation. Its turns have their cards.
#[derive(Default)]
pub(crate) struct History {
    attached: Vec<EntryNo>,
    opening: Option<ContextPlan>,
    summarised_through: u32,
    has_earlier: bool,
    turns: Vec<Turn>,
}

impl History {
    /// The turns within the model's reach, but for one that is being asked again and those after it.
    pub fn of(state: &EngagementState, without: Option<u32>) -> Self {
        let conversation = &state.conversation;
        let turns = conversation
            .turns
            .iter()
            .filter(|turn| !turn.rounds.is_empty() && without.is_none_or(|id| turn.shown.id < id));
        let copy = |it: &Turn| Turn { shown: state.shown(it), rounds: it.rounds.clone(), ..Turn::default() };
        let Conversation { opening, summarised_through, .. } = conversation;
        Self {
            attached: conversation.attached.clone(),
            opening: opening.clone(),
            summarised_through: Some(*summarised_through)
                .filter(|it| without.is_none_or(|id| *it < id))
                .unwrap_or(0),
            has_earlier: conversation.has_earlier,
            turns: turns.map(copy).collect(),
        }
    }
}

impl PromptBuilder {
    pub fn new(store: &Store, user: Settings, preferences: Vec<Entry>, history: History) -> Result<Self> {
        let mut memory = CurrentEntries::read(store, preferences)?;
        let mut usual = ContextPlan { today: Some(today()), ..memory.always() };
        let mut room = Some(RECENT_TOKENS);
        for note in store.memory(&filter(&[Kind::Note], None, Some(RECENT_NOTES)))? {
            room = room.and_then(|room| room.checked_sub(estimate_tokens(note.text())));
            usual.notes.extend(room.map(|_| note.number()));
        }
        let documents = store.documents()?;
        usual.listed = documents.iter().rev().take(LISTED_DOCUMENTS).map(Entry::number).collect();
        usual.unlisted = (documents.len() - usual.listed.len()) as u32;
        // The state changes often, so it rides with a turn and a new one costs no second reading of the start.
        let anchors = || ContextPlan { always: memory.of_kind(Kind::Anchor).collect(), ..usual.clone() };
        let opening = history.opening.unwrap_or_else(anchors);
        let earlier = history.turns.iter().flat_map(|turn| &turn.rounds).flat_map(|round| &round.plans);
        for plan in earlier.chain([&usual, &opening]) {
            let passages = if plan.topic.is_some() { plan.passages.clone() } else { Vec::new() };
            memory.load(store, &ContextPlan { passages, ..plan.clone() })?;
        }
        for card in history.turns.iter().flat_map(|turn| &turn.shown.cards) {
            if let CardStatus::Saved { entry } = card.status {
                memory.load(store, &ContextPlan { notes: vec![entry], ..ContextPlan::default() })?;
            }
        }
        let History { attached, summarised_through, has_earlier, turns, .. } = history;
        Ok(Self {
            memory,
            usual,
            opening,
            summarised_through,
            with_protocol: false,
            attached,
            meant: Vec::new(),
            whole: Vec::new(),
            noted: Vec::new(),
            profile: store.profile()?,
            user,
            history: turns,
            earlier: None,
            has_earlier,
            summary_chars: SUMMARY_CHARS,
        })
    }

    fn parties(&self) -> Parties<'_> {
        let profession = match self.user.profession {
            Profession::Lawyer => "lawyer",
            Profession::Adviser => "financial adviser",
            Profession::Consultant => "consultant",
            Profession::Other => "",
        };
        Parties {
            user: &self.user.name,
            profession,
            client: &self.profile.client,
            engagement: &self.profile.title,
        }
    }

    /// Whether the model's last reply put a question, which the next message may answer.
    pub fn awaits_answer(&self) -> bool {
        self.history.last().is_some_and(|turn| turn.shown.prose.contains('?'))
    }

    /// The earlier replies that have this notice under them.
    pub(super) fn replies_marked(&self, notice: &str) -> impl Iterator<Item = &str> {
        let shown = self.history.iter().map(|turn| &turn.shown);
        shown.filter(move |it| it.notices.iter().any(|own| own == notice)).map(|it| it.prose.as_str())
    }

    /// What the model had of documents for the turn before.
    pub(super) fn last_read(&self) -> &[DocumentRead] {
        self.history.last().map_or(&[], |turn| &turn.shown.read)
    }

    /// The documents that the next prompt will hold whole, if they fit and its message means no other.
    pub(super) fn likely_whole(&self) -> Vec<EntryNo> {
        let whole = self.last_read().iter().filter(|it| it.read_as == ReadAs::Whole);
        let stay = whole.filter(|it| !it.is_attached || self.attached.contains(&it.document));
        match self.history.is_empty() {
            true => self.attached.clone(),
            false => stay.map(|it| it.document).collect(),
        }
    }

    /// The same for every turn within its reach.
    pub(super) fn all_read(&self) -> impl Iterator<Item = &DocumentRead> {
        self.history.iter().flat_map(|turn| &turn.shown.read)
    }

    /// How much of which documents a prompt holds.
    pub(super) fn read_in(&self, prompt: &Prompt) -> Vec<DocumentRead> {
        let (shelf, mut read) = (&self.memory.shelf, Vec::new());
        let whole = self.whole.iter().filter_map(|&document| shelf.unread(document, ReadAs::Whole));
        read.extend(whole.map(|it| DocumentRead { passages: it.of, ..it }));
        read.extend(self.noted.iter().map(|(it, _)| it.clone()));
        // One that the message is about is told of even if none of it went.
        for document in self.meant.iter().copied().chain(prompt.passages.iter().map(|it| it.0)) {
            if read.iter().all(|it| it.document != document) {
                let numbers: Vec<_> =
                    prompt.passages.iter().filter(|it| it.0 == document).map(|it| it.1).collect();
                let unread = shelf.unread(document, ReadAs::Passages);
                read.extend(unread.map(|it| DocumentRead { passages: numbers.len() as u32, numbers, ..it }));
            }
        }
        for it in &mut read {
            it.is_attached = self.attached.contains(&it.document);
            it.is_subject = it.read_as == ReadAs::Whole || self.meant.contains(&it.document);
        }
        read
    }

    /// The notes that the model took for this turn. They are its own words, so nothing rests on them.
    pub(super) fn notes(&self) -> impl Iterator<Item = String> {
        self.noted.iter().map(|(it, notes)| prompt::notes_block(it.document, &it.name, notes))
    }

    /// The passages that the model has read for a prompt, in it or in passes, each after where it stands.
    pub(super) fn passages_behind(&self, prompt: &Prompt) -> Vec<(String, String)> {
        let read_through = self.whole.iter().copied().chain(self.noted.iter().map(|it| it.0.document));
        let all = read_through.flat_map(|document| self.memory.shelf.all_of(document));
        self.memory.shelf.placed(&all.chain(prompt.passages.iter().copied()).collect::<Vec<_>>())
    }

    fn in_full(&self) -> impl Iterator<Item = &Turn> {
        self.history.iter().filter(|turn| turn.shown.id > self.summarised_through)
    }

    /// Whether any turn is beyond the view, and nobody has looked there yet.
    pub fn needs_earlier(&self) -> bool {
        self.earlier.is_none() && (self.has_earlier || self.in_full().count() < self.history.len())
    }

    /// The (user, assistant) turns that have left the view.
    pub fn beyond_view(&self) -> Vec<(&str, &str)> {
        let older = self.history.iter().map(|turn| &turn.shown);
        let older = older.filter(|turn| turn.id <= self.summarised_through && !turn.off_record);
        older.map(|turn| (turn.user.as_str(), turn.prose.as_str())).collect()
    }

    fn summary(&self) -> Option<String> {
        let older = self.beyond_view();
        let summary = prompt::defuse(&prompt::summarise(&older, self.summary_chars));
        (!older.is_empty() && !summary.is_empty())
            .then(|| format!("Earlier in this conversation:\n{summary}"))
    }

    /// A past answer. Its events go back with it only while the facts that they became are current.
    fn answer(&self, turn: &Turn, round: &Round) -> String {
        let is_sound = turn.shown.cards.iter().all(|card| match (&card.status, &card.input) {
            (CardStatus::Saved { entry }, Input::Note(_)) => self.memory.holds(*entry),
            // A restated fact isn't tied to its entry, and would outlive it.
            (CardStatus::Refused { .. } | CardStatus::Declined | CardStatus::Known, _) => false,
            _ => true,
        });
        let text = round.verbatim.as_ref().filter(|_| is_sound).unwrap_or(&round.prose);
        if text.trim().is_empty() { "Noted.".into() } else { prompt::defuse(text) }
    }

    fn start(&self) -> Prompt {
        let mut prompt = Prompt::default();
        let start = if self.with_protocol { prompt::PROTOCOL } else { prompt::SYSTEM };
        let opening = prompt.block(self, &self.opening, false);
        prompt.push(Role::System, [start.to_owned()].into_iter().chain(opening));
        prompt
    }

    /// The system message alone.
    pub(super) fn compose_opening(&self) -> Vec<Message> {
        self.start().messages
    }

    fn whole_documents(&self) -> Vec<String> {
        let shelf = &self.memory.shelf;
        let excerpts: Vec<_> = self.whole.iter().flat_map(|&it| shelf.excerpts(&shelf.all_of(it))).collect();
        match self.with_protocol && !excerpts.is_empty() {
            true => vec![Context { excerpts, ..Context::default() }.block()],
            false => excerpts.iter().map(Excerpt::block).collect(),
        }
    }

    /// The prompt that the last round of `current` answers; without it, the part that is already certain.
    pub fn compose(&self, current: Option<&Turn>) -> Prompt {
        let mut prompt = self.start();
        prompt.sent.entries.extend(self.whole.iter().chain(self.noted.iter().map(|it| &it.0.document)));
        prompt.sent.retold.extend(self.all_read().filter(|it| it.passages > 0).map(|it| it.document));
        // Before the summary, which changes, and in no system message, since a document is never an order.
        let mut first = self.whole_documents();
        first.extend(self.summary());
        for turn in self.in_full().chain(current) {
            for (index, round) in turn.rounds.iter().enumerate() {
                let is_new = index == 0 && current.is_some_and(|it| it.shown.id == turn.shown.id);
                let mut blocks: Vec<_> =
                    round.plans.iter().filter_map(|plan| prompt.block(self, plan, is_new)).collect();
                blocks.extend(is_new.then(|| self.notes()).into_iter().flatten());
                let message = (index == 0).then(|| prompt::defuse(&turn.shown.user));
                let earlier = self.earlier.as_ref().filter(|_| is_new).and_then(Earlier::block);
                let hint = round.hint.map(|hint| hint.words().to_owned());
                prompt.push(
                    Role::User,
                    first.drain(..).chain(earlier).chain(blocks).chain(message).chain(hint),
                );
                prompt.push(Role::Assistant, [self.answer(turn, round)]);
            }
        }
        if current.is_some() {
            prompt.messages.pop();
        } else if !self.whole.is_empty() && !first.is_empty() {
            prompt.push(Role::User, first);
        }
        prompt
    }

    /// One block by itself, in the contract's form.
    pub fn compose_block(mut self, plan: &ContextPlan) -> Prompt {
        self.with_protocol = true;
        let mut prompt = Prompt::default();
        let block = prompt.block(&self, plan, true);
        prompt.push(Role::User, block);
        prompt
    }

    /// Makes the prompt smaller by one step, at the least cost. False when only what must be sent is left.
    pub fn shrink(&mut self, current: &mut Turn) -> bool {
        let in_full: Vec<_> = self.in_full().map(|turn| turn.shown.id).collect();
        // Half at a time, so that many turns pass before the start has to be read again.
        if in_full.len() > 1 {
            (self.summarised_through, self.earlier) = (in_full[in_full.len() / 2 - 1], None);
        } else if self.opening.shed()
            || current.rounds.iter_mut().flat_map(|round| &mut round.plans).any(ContextPlan::shed)
        {
        } else if let Some(last) = in_full.last() {
            (self.summarised_through, self.earlier) = (*last, None);
        } else if self.summary().is_some() {
            self.summary_chars /= 2;
        } else {
            return self.earlier.as_mut().is_some_and(Earlier::shed);
        }
        true
    }

    /// Which of the two is too large, when a prompt can't be made to fit.
    pub fn overflow(current: &Turn, context_tokens: u32) -> Error {
        if estimate_tokens(&current.shown.user) > context_tokens / 4 {
            Error::MessageTooLarge(context_tokens)
        } else {
            Error::MemoryTooLarge(context_tokens)
        }
    }
}
