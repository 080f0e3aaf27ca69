//! The first call of a turn, from the permission to send it until its reply shows. `rounds` talks to the model.

use umc_model::Message;
use umc_record::{Place, Profile};

use super::prompt::History;
use super::rounds::{Answered, Answering};
use super::streaming::ReplyStream;
use super::turns::{Conversation, Turn};
use crate::engagement::workers::Workers;
use crate::view::{Code, Exchange, Given, Streaming};
use crate::{Ask, Engagement, Error, Job, Result};

/// Workers whose model may be sent a turn, for as long as it runs in this place.
pub(super) struct Admitted {
    workers: Workers,
    place: Place,
}

impl From<&Message> for Given {
    fn from(message: &Message) -> Self {
        Self { role: format!("{:?}", message.role).to_lowercase(), text: message.text.clone() }
    }
}

impl Engagement {
    /// Opens the model, and asks if the turn would leave this computer.
    pub(super) fn admit_to_model(
        &self,
        profile: &Profile,
        turn: &mut Turn,
        ask: &dyn Ask,
        job: &Job,
    ) -> Result<Admitted> {
        turn.shown.off_record |= self.is_off_record()?;
        let mut workers = self.workers()?;
        let place = workers.model(job)?.usage().place;
        if let Place::Remote { host } = &place {
            // They hold a key, which a lock must be able to drop while the question is open.
            drop(workers);
            self.permit_sending(profile, host, turn.shown.off_record, ask)?;
            workers = self.workers()?;
        }
        Ok(Admitted { workers, place })
    }

    /// Has the model answer a turn that holds the conversation.
    pub(super) fn answer(
        &self,
        profile: &Profile,
        turn: Turn,
        admitted: Admitted,
        job: &Job,
        show: &mut dyn FnMut(Streaming),
    ) -> Result<Exchange> {
        // The same ones, unless they were replaced while the model was loading.
        let workers = self.workers()?;
        drop(admitted.workers);
        let mut model = workers.model(job)?;
        // The model may have been changed while the question was open.
        if model.usage().place != admitted.place {
            return Err(Error::Declined);
        }
        model.learn_context(job)?;
        let builder = workers.prompt_builder(self.with_state(|state| History::of(state, turn.replaces))?)?;
        let stream = ReplyStream::new(show, turn.shown.off_record);
        let outcome = Answering::new(&workers, &mut model, profile, builder, turn, stream, job).finish();
        drop(model);
        if matches!(&outcome, Err(error @ Error::Model(_)) if error.code() != Code::Cancelled) {
            workers.drop_model();
        }
        let Answered { turn, mut proposed, builder } = outcome?;

        // What the user said in turns that the prompt no longer holds may ground a proposal too.
        let said =
            |it: &mut Conversation| it.turns.iter().map(|turn| turn.shown.user.clone()).collect::<Vec<_>>();
        proposed.sources.extend(self.with_conversation(said)?);
        let exchange = self.conclude(turn, Some(proposed), |conversation| {
            conversation.opening = Some(builder.opening);
            conversation.summarised_through = builder.summarised_through;
        })?;
        // Otherwise the proposals come first.
        if !exchange.proposing {
            self.save_engine_state_later();
        }
        Ok(exchange)
    }
}
