//! The second call of a turn, which finds what the user's message holds that is worth remembering.
//! The model is given that message alone: no memory, and never its own answer.

use umc_model::{Message, Model, Request, Role, Shape};
use umc_protocol::propose::{self, Candidates, Form};
use umc_protocol::{guard, prompt};
use umc_record::Place;

use crate::consent::proposal::Proposed;
use crate::conversation::calling::{Sent, call_entry, for_place, room_after, write};
use crate::conversation::turns::{Conversation, Turn};
use crate::engagement::workers::Workers;
use crate::view::Exchange;
use crate::{Engagement, Error, Job, Result};

/// Each takes a slow laptop up to a minute. Rules alone read the rest of a longer message.
const MAX_FORMS: usize = 4;

/// The messages that every such prompt begins with. They name no client.
pub(crate) fn fixed_start() -> Vec<Message> {
    let examples = propose::examples().flat_map(|(question, answer)| {
        [Message::new(Role::User, question), Message::new(Role::Assistant, answer)]
    });
    [Message::new(Role::System, propose::INSTRUCTIONS)].into_iter().chain(examples).collect()
}

/// The prompt that has a model fill in a form.
pub fn form_prompt(form: &Form) -> Vec<Message> {
    [fixed_start(), vec![Message::new(Role::User, prompt::defuse(&form.question))]].concat()
}

/// Has a model fill in one form about the candidates.
pub(crate) fn fill_in(model: &mut Model, form: &Form, candidates: &mut Candidates, job: &Job) -> Result<()> {
    let messages = &for_place(form_prompt(form), &model.usage().place);
    let shape = Some(Shape { grammar: &form.grammar, schema: &propose::SCHEMA });
    let (request, mut answer) =
        (Request { messages, max_tokens: room_after(model, messages, job)?, shape }, String::new());
    write(model, &request, job, &mut answer, &mut |_, _| {})?;
    if candidates.take_answer(&answer) { Ok(()) } else { Err(Error::UnreadableForm) }
}

/// A turn whose proposals are being found.
struct Claim {
    shown: Exchange,
    candidates: Candidates,
    /// False once the turn is out of a model's reach.
    may_be_sent: bool,
}

impl Conversation {
    /// The statements of a turn that is here already, or is about to be added. They are never kept between calls,
    /// since the turn before may be erased or taken back meanwhile.
    pub(crate) fn candidates(&self, turn: &Turn) -> Candidates {
        let is_earlier =
            |it: &&Turn| it.shown.id < turn.shown.id && turn.replaces.is_none_or(|id| it.shown.id < id);
        let before =
            self.turns.iter().rfind(is_earlier).filter(|it| !it.shown.off_record && !it.rounds.is_empty());
        // Whole, since a secret is often known only by the sentence before it.
        let [message, before] =
            [turn.shown.user.as_str(), before.map_or("", |it| &it.shown.user)].map(guard::mask_secrets);
        Candidates::of(&message, &before)
    }

    /// The oldest turn that still waits for its proposals. The next message, a lock or a removal cancels `job`.
    fn claim_for_proposing(&mut self, job: &Job) -> Result<Option<Claim>> {
        job.check()?;
        self.give_way_to_turns(job)?;
        Ok(self.turns.iter().find(|turn| turn.shown.proposing).map(|turn| Claim {
            shown: turn.shown.clone(),
            candidates: self.candidates(turn),
            may_be_sent: !turn.rounds.is_empty(),
        }))
    }
}

impl Engagement {
    /// Finds the proposals of each turn that is `proposing`, while the engagement is the active one.
    /// It gives way to the next message: it then fails as cancelled, and a later call takes the turn up again.
    pub fn propose(&self, job: &Job) -> Result<()> {
        loop {
            self.catch_up()?;
            if !self.is_active()? {
                return Ok(());
            }
            let job = &job.part();
            let Some(mut claim) = self.with_conversation(|it| it.claim_for_proposing(job))?? else {
                return Ok(());
            };
            let workers = self.workers()?;
            match workers.ask_for_proposals(&mut claim, job) {
                Ok(()) | Err(Error::NoModel) => {}
                Err(error @ (Error::Model(_) | Error::UnreadableForm | Error::Policy(_))) => {
                    job.check()?;
                    if matches!(error, Error::Model(_)) {
                        workers.drop_model();
                    }
                    let what =
                        "Only rules looked for things to remember here, and they miss more than a model.";
                    claim.shown.notices.push(format!("{what} {}", error.sentence()));
                }
                Err(error) => return Err(error),
            }
            let proposed = Proposed { candidates: Some(claim.candidates), ..Proposed::default() };
            let cards = self.put_forward(&mut claim.shown, proposed)?;
            self.with_state(|state| job.check().map(|()| state.finish_proposing(claim.shown, cards)))??;
            self.keep_conversations()?;
            self.save_engine_state_later();
        }
    }
}

impl Workers {
    fn ask_for_proposals(&self, claim: &mut Claim, job: &Job) -> Result<()> {
        if !claim.may_be_sent {
            return Ok(());
        }
        let mut model = self.model(job)?;
        let usage = model.usage();
        for form in claim.candidates.forms().iter().take(MAX_FORMS) {
            // The model may have been changed, or its host withdrawn, since the answer. Nobody is asked from here.
            let workers_job = self.job();
            let is_allowed = self.with_store(|store| {
                let allowed = store.writable()?.allowed_hosts;
                if matches!(&usage.place, Place::Remote { host } if !allowed.contains(host)) {
                    return Ok(false);
                }
                job.check().and(workers_job.check())?;
                store.record(&[call_entry(usage.clone(), &Sent::default(), false)]).map(|()| true)
            })?;
            if !is_allowed {
                return Ok(());
            }
            fill_in(&mut model, form, &mut claim.candidates, job)?;
        }
        Ok(())
    }
}
