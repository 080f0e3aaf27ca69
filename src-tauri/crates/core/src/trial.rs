//! "Test this model": a few invented turns, which touch no session.

use std::time::Instant;

use umc_model::{Delta, Message, Request, Role};
use umc_protocol::prompt::SYSTEM;
use umc_protocol::reply::{self, Event, Reply};
use umc_record::Place;

use crate::consent::confirm;
use crate::view::{ModelTrial, TrialCheck};
use crate::{App, Ask, Job, Need, Question, Result};

const MAX_TOKENS: u32 = 400;

/// What a good model does, the message that should bring it about, and how to tell.
type Exercise = (&'static str, &'static str, fn(&Reply) -> bool);

const EXERCISES: [Exercise; 4] = [
    (
        "Proposes a rule that you state",
        "Please remember this rule: no invoice may exceed 7,500 euros.",
        |reply| {
            reply.events.iter().any(|event| {
            matches!(event, Event::Note { fact, .. } | Event::Anchor { fact, .. } if fact.text.contains("500"))
        })
        },
    ),
    (
        "Records a decision and its next steps",
        "We have decided to move the office in June. Next we must get three quotes; the landlord hasn't replied yet.",
        |reply| reply.events.iter().any(|event| matches!(event, Event::State(_))),
    ),
    ("Asks instead of guessing", "What discount did we agree with the printer last spring?", |reply| {
        reply.events.iter().any(|event| matches!(event, Event::Request { .. }))
    }),
    ("Proposes nothing in small talk", "Thanks, that is all for today.", |reply| {
        reply.events.is_empty() && reply.refused.is_empty()
    }),
];

impl App {
    /// Reports the speed of the model in use, and how well it follows the protocol.
    pub fn try_model(&self, ask: &dyn Ask, job: &Job) -> Result<ModelTrial> {
        let choice = self.chosen_model()?;
        let mut model = self.open_model(&choice, job)?;
        if let Place::Remote { host } = model.usage().place {
            let mut question = Question::new("Send a test to another computer?", "Send", Need::OwnAct);
            confirm(
                ask,
                question.say(format!("A few invented messages go to {host}. Nothing of a client's does.")),
            )?;
        }
        let (mut checks, mut waiting, mut writing, mut tokens) = (Vec::new(), 0.0, 0.0, 0);
        for (done, (what, message, passes)) in (0..).zip(EXERCISES) {
            job.step(done, EXERCISES.len() as u64)?;
            let messages = [(Role::System, SYSTEM), (Role::User, message)]
                .map(|(role, text)| Message { role, text: text.into() });
            let request = Request { messages: &messages, max_tokens: MAX_TOKENS, grammar: None };
            let (started, mut first, mut text) = (Instant::now(), None, String::new());
            let finish = model.reply(&request, job, &mut |delta| {
                first.get_or_insert_with(Instant::now);
                if let Delta::Text(more) = delta {
                    text.push_str(more);
                }
            })?;
            let first = first.unwrap_or_else(Instant::now);
            waiting += (first - started).as_secs_f32();
            writing += first.elapsed().as_secs_f32();
            tokens += finish.tokens;
            checks.push(TrialCheck { what: what.into(), passed: passes(&reply::parse(&text, "trial")) });
        }
        let first_token_seconds = waiting / EXERCISES.len() as f32;
        Ok(ModelTrial { first_token_seconds, tokens_per_second: tokens as f32 / writing.max(0.001), checks })
    }
}
