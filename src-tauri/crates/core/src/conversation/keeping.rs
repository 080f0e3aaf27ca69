//! Where conversations are kept, the vault follows RAM: each use case that changes a turn, a card or the draft
//! ends by having what differs written, in one transaction. Reading it back is in `reopening`.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use umc_protocol::guard;
use umc_protocol::phrase::{self, OffRecord};
use umc_protocol::prompt::Hint;
use umc_record::{ConversationNo, Digest, EntryNo};
use umc_vault::{Keeping, NewTurn, ProposalNo, TurnNo};

use super::context::ContextPlan;
use super::turns::{Conversation, Turn};
use crate::consent::inbox::Inbox;
use crate::consent::proposal::NAMES_OTHER_CLIENT;
use crate::consent::screening::MAX_MESSAGE_CHARS;
use crate::engagement::state::EngagementState;
use crate::engagement::store::Store;
use crate::view::{Card, DocumentRead, Exchange};
use crate::{Engagement, Result};

const NOT_KEPT: &str =
    "This turn won't enter the record: it drew on an entry that was erased outside this conversation.";

/// How a turn stands with the vault.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) enum Storage {
    /// It is off the record, a reset, or from a time when conversations weren't kept.
    #[default]
    Never,
    /// It is to be stored, in place of this turn if it asks one again.
    Owed(Option<TurnNo>),
    Kept(Kept),
}

/// What the vault has of a turn.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Kept {
    pub id: TurnNo,
    pub proposing: bool,
    pub made: Vec<EntryNo>,
    pub proposals: KeptProposals,
}

/// What the vault has of waiting cards, by card. One that it refused or has removed is never written again.
pub(crate) type KeptProposals = BTreeMap<u32, (Option<ProposalNo>, Digest)>;

/// What a stored turn has besides its two texts.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Details {
    pub plans: Vec<ContextPlan>,
    /// With these two, a reopened conversation gives the prompt that the engine has read before.
    pub hint: Option<Hint>,
    pub opening: Option<ContextPlan>,
    pub read: Vec<DocumentRead>,
    pub notices: Vec<String>,
    pub recalled: u32,
    pub is_pasted: bool,
    pub proposing: bool,
    /// How many turns the model had in full once this one was added.
    pub in_view: Option<usize>,
}

/// The right to write an engagement's conversations, and to change which turns are to be written.
pub(super) struct Writing(());

/// Orders the threads that want a [`Writing`]. It is taken before any other mutex.
pub(crate) type WritingLock = std::sync::Arc<Mutex<()>>;

/// A turn that differs from what the vault has.
struct Unwritten {
    conversation: ConversationNo,
    shown: Exchange,
    storage: Storage,
    asked_after: EntryNo,
    in_reach: bool,
    drew_on: Vec<EntryNo>,
    details: String,
    made: Vec<EntryNo>,
    proposals: BTreeMap<u32, String>,
}

/// A waiting card as it is stored, without the texts that are looked up again when it is read.
pub(super) fn stored_form(card: &Card) -> Result<String> {
    let flags = card.flags.iter().filter(|flag| !flag.starts_with(NAMES_OTHER_CLIENT)).cloned().collect();
    Ok(serde_json::to_string(&Card { id: 0, similar: None, flags, ..card.clone() })?)
}

/// The stored form of each card that waits, by card.
pub(super) fn stored_forms<'a>(cards: impl Iterator<Item = &'a Card>) -> Result<BTreeMap<u32, String>> {
    cards.filter(|card| card.is_open()).map(|card| Ok((card.id, stored_form(card)?))).collect()
}

pub(super) fn are_written(waiting: &BTreeMap<u32, String>, kept: &KeptProposals) -> bool {
    let digests = waiting.iter().map(|(card, json)| (card, Digest::of(json.as_bytes())));
    digests.eq(kept.iter().map(|(card, (_, digest))| (card, *digest)))
}

/// Has the vault hold just the cards that wait with a turn, or with none, and gives what it then has.
pub(super) fn write_proposals(
    vault: &Keeping,
    turn: Option<TurnNo>,
    before: &KeptProposals,
    waiting: &BTreeMap<u32, String>,
) -> umc_vault::Result<KeptProposals> {
    for (card, (row, _)) in before {
        row.map_or(Ok(()), |row| vault.set_proposal(row, waiting.get(card).map(String::as_str)))?;
    }
    let write = |(card, json): (&u32, &String)| {
        let row = before.get(card).map_or_else(|| vault.add_proposal(turn, json), |(row, _)| Ok(*row))?;
        Ok((*card, (row, Digest::of(json.as_bytes()))))
    };
    waiting.iter().map(write).collect()
}

impl Turn {
    pub fn kept(&self) -> Option<&Kept> {
        if let Storage::Kept(kept) = &self.storage { Some(kept) } else { None }
    }

    /// Whether quitting would lose the turn or one of its waiting cards.
    pub fn is_unsaved(&self, inbox: &Inbox) -> bool {
        let mut waiting = inbox.of(self.origin()).iter().filter(|card| card.is_open());
        match self.kept() {
            Some(kept) => waiting.any(|card| !kept.proposals.contains_key(&card.id)),
            None => self.is_on_record(),
        }
    }

    fn details(&self, conversation: &Conversation) -> Details {
        let plans = self.rounds.iter().flat_map(|round| &round.plans);
        Details {
            plans: plans
                .map(|plan| ContextPlan { topic: None, passages: Vec::new(), ..plan.clone() })
                .collect(),
            hint: self.rounds.first().and_then(|round| round.hint),
            opening: conversation.opening.clone(),
            read: self.shown.read.clone(),
            notices: self.shown.notices.clone(),
            recalled: self.shown.recalled,
            is_pasted: self.is_pasted,
            proposing: self.shown.proposing,
            in_view: Some(conversation.in_view().filter(|it| it.shown.id <= self.shown.id).count()),
        }
    }

    fn unwritten(&self, conversation: &Conversation, inbox: &Inbox) -> Result<Option<Unwritten>> {
        let (Some(id), Storage::Owed(_) | Storage::Kept(_)) = (conversation.id, &self.storage) else {
            return Ok(None);
        };
        let cards = inbox.of(self.origin());
        let made: Vec<_> = cards.iter().filter_map(Card::entry).chain(self.stored.iter().copied()).collect();
        let proposals = stored_forms(cards.iter())?;
        let is_written = self.kept().is_some_and(|kept| {
            kept.proposing == self.shown.proposing
                && made.iter().all(|entry| kept.made.contains(entry))
                && are_written(&proposals, &kept.proposals)
        });
        if is_written {
            return Ok(None);
        }
        Ok(Some(Unwritten {
            conversation: id,
            shown: self.shown.clone(),
            storage: self.storage.clone(),
            asked_after: self.asked_after,
            in_reach: !self.rounds.is_empty(),
            drew_on: self.drew_on.clone(),
            details: serde_json::to_string(&self.details(conversation))?,
            made,
            proposals,
        }))
    }
}

impl Unwritten {
    /// Gives what the vault then has of the turn, unless it refused it.
    fn write(&self, vault: &Keeping, allow_sensitive: bool) -> umc_vault::Result<Option<Kept>> {
        let Self { conversation, shown, details, .. } = self;
        let mut kept = match self.storage.clone() {
            Storage::Never => return Ok(None),
            Storage::Kept(kept) => vault.set_details(kept.id, details).map(|()| kept)?,
            Storage::Owed(replaces) => {
                let turn = NewTurn {
                    conversation: *conversation,
                    time: shown.time,
                    user: &guard::mask(&shown.user, allow_sensitive),
                    assistant: &guard::mask(&shown.prose, allow_sensitive),
                    stopped: shown.stopped,
                    replaces,
                    began_after: self.asked_after,
                    in_reach: self.in_reach,
                    given: &self.drew_on,
                    details,
                };
                let Some(id) = vault.add_turn(&turn)? else { return Ok(None) };
                Kept { id, ..Kept::default() }
            }
        };
        self.made
            .iter()
            .filter(|it| !kept.made.contains(it))
            .try_for_each(|it| vault.add_made(kept.id, *it))?;
        kept.proposals = write_proposals(vault, Some(kept.id), &kept.proposals, &self.proposals)?;
        Ok(Some(Kept { proposing: shown.proposing, made: self.made.clone(), ..kept }))
    }
}

impl Conversation {
    /// What is in the message box, or was when the switch was thrown, unless it asks to be off the record.
    pub(super) fn draft_to_keep(&self) -> &str {
        let draft = if self.off_record { &self.draft_on_record } else { &self.draft };
        let may_be_kept = draft.chars().count() <= MAX_MESSAGE_CHARS
            && !draft.trim().is_empty()
            && phrase::off_record(draft) == OffRecord::No;
        if may_be_kept { draft } else { "" }
    }

    /// Whether words that were written as a draft may have gone off the record since.
    fn must_withdraw_draft(&self) -> bool {
        self.draft_left_traces
            && self.draft_to_keep().is_empty()
            && (self.off_record || phrase::off_record(&self.draft) != OffRecord::No)
    }
}

impl EngagementState {
    fn unwritten(&self) -> Result<Vec<Unwritten>> {
        let turns = self.conversations().flat_map(|it| it.turns.iter().map(move |turn| (it, turn)));
        turns.filter_map(|(it, turn)| turn.unwritten(it, &self.inbox).transpose()).collect()
    }

    fn note_written(&mut self, turn: u32, kept: Option<Kept>) {
        for turn in self.turns_mut().filter(|it| it.shown.id == turn) {
            turn.shown.notices.extend(kept.is_none().then(|| NOT_KEPT.into()));
            turn.storage = kept.clone().map_or(Storage::Never, Storage::Kept);
        }
    }

    /// The vault has dropped the drafts and proposals, if it had any.
    fn note_not_kept(&mut self) {
        self.conversation.kept_draft.clear();
        self.apart.kept.clear();
        for turn in self.turns_mut() {
            match &mut turn.storage {
                Storage::Kept(kept) => kept.proposals.clear(),
                storage => *storage = Storage::Never,
            }
        }
    }
}

impl Engagement {
    /// Does `work` while no other thread writes the conversations.
    pub(super) fn while_writing<T>(&self, work: impl FnOnce(&Writing) -> Result<T>) -> Result<T> {
        let lock = self.with_state(|state| state.writing.clone())?;
        let _guard = lock.lock();
        work(&Writing(()))
    }

    /// Brings the vault up to date. What can't be written stays owed, and is tried again the next time.
    pub(crate) fn keep_conversations(&self) -> Result<()> {
        self.while_writing(|writing| self.write_conversations(writing))
    }

    pub(super) fn write_conversations(&self, writing: &Writing) -> Result<()> {
        self.write_apart(writing)?;
        let (id, has_text, is_off) = self.with_conversation(|it| (it.id, it.has_text(), it.off_record))?;
        if is_off {
            self.drop_engine_state()?;
        }
        if id.is_none() && has_text && self.with_store(|store| Ok(store.read_only()?.is_none()))? {
            let id = self.with_store(Store::start_conversation)?;
            self.with_conversation(|it| it.id = Some(id))?;
        }
        let (turns, draft, withdraws) = self.with_state(|state| {
            let it = &state.conversation;
            let draft = Some(it.draft_to_keep()).filter(|draft| *draft != it.kept_draft).map(str::to_owned);
            (state.unwritten(), it.id.zip(draft), it.id.filter(|_| it.must_withdraw_draft()))
        })?;
        if let Some(id) = withdraws {
            self.with_store(|store| store.withdraw_draft(id, false))?;
            self.with_conversation(|it| it.draft_left_traces = false)?;
        }
        let turns = turns?;
        if turns.is_empty() && draft.is_none() {
            return Ok(());
        }
        let written = self.with_store(|store| {
            let allow_sensitive = store.profile()?.allow_sensitive;
            store.keep(|vault| {
                draft
                    .iter()
                    .try_for_each(|(id, text)| vault.set_draft(*id, &guard::mask(text, allow_sensitive)))?;
                turns.iter().map(|turn| turn.write(vault, allow_sensitive)).collect::<Result<Vec<_>, _>>()
            })
        })?;
        self.with_state(|state| {
            let Some(written) = written else { return state.note_not_kept() };
            turns.iter().zip(written).for_each(|(turn, kept)| state.note_written(turn.shown.id, kept));
            if let Some((_, text)) = draft {
                state.conversation.draft_left_traces |= !text.is_empty();
                state.conversation.kept_draft = text;
            }
        })
    }

    /// For a change of the rule on keeping conversations, once it is logged.
    pub(crate) fn follow_keeping_rule(&self, keep: bool) -> Result<()> {
        if keep {
            self.keep_conversations()
        } else {
            self.while_writing(|_| self.with_state(|it| it.note_not_kept()))?;
            self.drop_engine_state()
        }
    }
}
