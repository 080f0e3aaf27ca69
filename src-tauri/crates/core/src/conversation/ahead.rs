//! Sparing the built-in engine its reading: it reads what is certain of the next prompt while the user types,
//! and keeps on disk what it has read, as far as the vault holds the same words.

use umc_model::{Choice, Message, Model};
use umc_protocol::guard;

use super::prompt::History;
use super::turns::Turn;
use crate::engagement::workers::Workers;
use crate::view::Assistant;
use crate::{Engagement, Job, Result};

/// A document with more bytes than this for each token of the context leaves no room for a reply.
const MOST_BYTES_A_TOKEN: usize = 4;

impl Turn {
    /// Whether the vault has the turn, with nothing masked.
    fn is_kept_as_said(&self, allow_sensitive: bool) -> bool {
        let written = self.rounds.iter().flat_map(|round| round.verbatim.iter().chain([&round.prose]));
        let mut said = written.chain([&self.shown.user]).chain(&self.shown.requests);
        self.kept().is_some() && said.all(|text| guard::mask(text, allow_sensitive) == *text)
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
    pub(crate) fn read_ahead(&self) -> Result<()> {
        if self.has_engine()? {
            self.with_store(|store| store.writable())?;
            let job = &self.spare_time();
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

    fn save_engine_state(&self, job: &Job) -> Result<()> {
        let Some(mut model) = self.open_model(job)? else { return Ok(()) };
        // After the model has its key, so that what was erased before then isn't among the words that it may save.
        self.engagement.catch_up()?;
        let profile = self.with_store(|store| store.writable())?;
        let history = self.engagement.with_state(|state| {
            let turns = state.conversation.turns.iter().filter(|turn| !turn.rounds.is_empty());
            let mut unkept = turns.filter(|turn| !turn.is_kept_as_said(profile.allow_sensitive));
            let first_unkept = unkept.next().map(|turn| turn.shown.id);
            (!state.conversation.off_record).then(|| History::of(state, first_unkept))
        })?;
        let Some(history) = history else { return Ok(()) };
        let start = self.prompt_start(history, &model)?;
        Ok(model.save(&start, job)?)
    }
}

impl Engagement {
    /// Does work for the active engagement in the background. Whatever fails there costs only time.
    fn in_spare_time(&self, work: fn(&Workers) -> Result<()>) {
        if let Ok(Some(workers)) = self.kept_workers() {
            std::thread::spawn(move || work(&workers));
        }
    }

    pub(super) fn read_ahead_later(&self) {
        self.in_spare_time(Workers::read_ahead);
    }

    pub(super) fn save_engine_state_later(&self) {
        self.in_spare_time(|workers| workers.engagement.save_engine_state());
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
