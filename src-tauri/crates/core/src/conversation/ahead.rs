//! Sparing the built-in engine its reading: it reads what is certain of the next prompt while the user types,
//! and keeps on disk what it has read, as far as the vault holds the same words.

use umc_model::{Choice, Message, Model};
use umc_protocol::guard;
use umc_record::Kind;
use umc_vault::{LogFilter, TurnNo};

use super::prompt::History;
use super::turns::Turn;
use crate::engagement::workers::Workers;
use crate::view::Assistant;
use crate::{Engagement, Job, Result};

/// A document with more bytes than this for each token of the context leaves no room for a reply.
const MOST_BYTES_A_TOKEN: usize = 4;

impl Turn {
    /// Whether the turn is among those that the vault has, with nothing masked.
    fn is_kept_as_said(&self, stored: &[TurnNo], allow_sensitive: bool) -> bool {
        let written = self.rounds.iter().flat_map(|round| round.verbatim.iter().chain([&round.prose]));
        let mut said = written.chain([&self.shown.user]).chain(&self.shown.requests);
        self.kept().is_some_and(|kept| stored.binary_search(&kept.id).is_ok())
            && said.all(|text| guard::mask(text, allow_sensitive) == *text)
    }
}

impl Workers {
    /// The messages that the next prompt will begin with, whatever the user says.
    fn prompt_start(&self, history: History, model: &Model) -> Result<Vec<Message>> {
        let mut builder = self.prompt_builder(history)?;
        builder.whole = builder.likely_whole();
        let most =
            (model.context_tokens() as usize * MOST_BYTES_A_TOKEN).min(umc_model::MAX_PROMPT_BYTES / 2);
        for document in builder.whole.clone() {
            if self.load_if_within(&mut builder, document, most)?.is_none() {
                return Ok(builder.compose_opening());
            }
        }
        Ok(builder.compose(None).messages)
    }

    /// Only the built-in engine: a server hears nothing until the user sends a message.
    fn has_engine(&self) -> Result<bool> {
        Ok(matches!(self.engagement.assistant()?, Some(Assistant::Model { choice: Choice::File { .. } })))
    }

    /// Loads the model and has it read the start of the next prompt, until something else needs it.
    pub(crate) fn read_ahead(&self, job: &Job) -> Result<()> {
        if self.has_engine()? {
            self.with_store(|store| store.writable())?;
            let mut model = self.model_when_free(self.job())?;
            job.check()?;
            let history = self.engagement.with_state(|state| History::of(state, None))?;
            let start = self.prompt_start(history, &model)?;
            model.warm(&start, job)?;
            drop(model);
            self.save_engine_state(job)?;
        }
        Ok(())
    }

    /// The conversation up to the first turn that the vault doesn't have as it was said. Another process may have
    /// erased one, or taken it back. Gives nothing off the record.
    fn kept_history(&self) -> Result<Option<History>> {
        let (stored, seen) = self.engagement.with_conversation(|it| (it.first_kept(), it.cleared_through))?;
        let (profile, in_reach) = self.with_store(|store| {
            let erases = store.log(&LogFilter { kinds: &[Kind::Erase], limit: 1, ..LogFilter::default() })?;
            let stored = stored.filter(|_| erases.iter().all(|erase| erase.number() <= seen));
            let in_reach = stored.map(|(id, first)| store.turns_in_reach(id, first)).transpose()?;
            Ok((store.writable()?, in_reach.unwrap_or_default()))
        })?;
        self.engagement.with_state(|state| {
            let mut turns = state.conversation.turns.iter().filter(|turn| !turn.rounds.is_empty());
            let unkept = turns.find(|turn| !turn.is_kept_as_said(&in_reach, profile.allow_sensitive));
            (!state.conversation.off_record).then(|| History::of(state, unkept.map(|turn| turn.shown.id)))
        })
    }

    fn save_engine_state(&self, job: &Job) -> Result<()> {
        // The model has its key first. Whatever is erased from then on takes that key with it.
        let Some(mut model) = self.open_model(job)? else { return Ok(()) };
        let Some(history) = self.kept_history()? else { return Ok(()) };
        let start = self.prompt_start(history, &model)?;
        Ok(model.save(&start, job)?)
    }
}

impl Engagement {
    /// Does work for the active engagement in the background. Whatever fails there costs only time.
    fn in_spare_time(&self, work: fn(&Workers, &Job) -> Result<()>) {
        if let Ok(Some(workers)) = self.kept_workers()
            && workers.has_engine().unwrap_or(false)
        {
            let job = workers.spare_time();
            std::thread::spawn(move || work(&workers, &job));
        }
    }

    pub(super) fn read_ahead_later(&self) {
        self.in_spare_time(Workers::read_ahead);
    }

    pub(super) fn save_engine_state_later(&self) {
        self.in_spare_time(Workers::save_engine_state);
    }

    /// Deletes what was saved, and its key. Nothing more is saved until the workers are replaced.
    pub(crate) fn drop_engine_state(&self) -> Result<()> {
        self.with_store(|store| {
            store.drop_engine_state();
            Ok(())
        })
    }

    /// Returns once the built-in engine has saved what it has read of the open conversation.
    pub fn save_engine_state(&self) -> Result<()> {
        match self.kept_workers()? {
            Some(workers) if workers.has_engine()? => workers.save_engine_state(&workers.spare_time()),
            _ => Ok(()),
        }
    }
}
