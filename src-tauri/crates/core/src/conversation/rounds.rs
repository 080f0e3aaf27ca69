//! The rounds of an answer: context, call, parse, and again when the model asks for more.

use std::time::Instant;

use umc_model::{Delta, End, Model, Request, Role};
use umc_protocol::citation;
use umc_protocol::compare::{self, Footing};
use umc_protocol::message::documents::asks_whether;
use umc_protocol::message::{self, Intent};
use umc_protocol::prompt::{Hint, SYSTEM, is_denial, is_recital};
use umc_protocol::reply::{self, Event, Refusal, Reply};
use umc_record::{Actor, Content, Draft, Profile, RefusalCause};

use crate::consent::proposal::Proposed;
use crate::conversation::calling::{Sent, call_entry, for_place, room_after, write};
use crate::conversation::context::ContextPlan;
use crate::conversation::earlier::Earlier;
use crate::conversation::gathering::{FOUND_TOKENS, MAX_REQUESTS, Search};
use crate::conversation::prompt::{Prompt, PromptBuilder};
use crate::conversation::streaming::{ReplyStream, joined};
use crate::conversation::turns::{Round, Turn};
use crate::engagement::workers::Workers;
use crate::memory::search::screen_topic;
use crate::view::{Code, Given};
use crate::{Error, Job, Result};

/// What a prompt leaves free for the reply, at most a quarter of the context.
const REPLY_ROOM: u32 = 2_048;

/// The tokens that a prompt must leave for the reply.
pub(crate) fn reply_room(context: u32) -> u32 {
    REPLY_ROOM.min(context / 4)
}

const UNFOUNDED: &str =
    "This reply gives a figure or a name that isn't on file. Check it before you rely on it.";
const NOT_ON_FILE: &str = "That is not on file.";
const GUESSED: &str =
    "Twice the model gave a figure or a name that isn't on file, so its own reply isn't shown.";
const NO_ANSWER: &str = "The model gave no answer. Try again, reword the message, or choose a larger model.";

/// Parses a finished reply. One that was cut short may end in half an anchor, which would read as whole.
fn read(text: &str, is_whole: bool, session_id: &str) -> Reply {
    let mut whole = reply::parse(text, session_id);
    if !is_whole {
        let before = reply::parse(&text[..text.rfind('\n').unwrap_or(0)], session_id).events;
        let is_cut = |event: &mut Event| matches!(event, Event::Anchor { .. }) && !before.contains(event);
        let cut = whole.events.extract_if(.., is_cut);
        whole.refused.extend(
            cut.map(|_| Refusal { cause: RefusalCause::CutOff, why: "an anchor was cut off".into() }),
        );
    }
    whole
}

/// One turn at work.
pub(super) struct Answering<'a> {
    pub workers: &'a Workers,
    profile: &'a Profile,
    pub model: &'a mut Model,
    pub job: &'a Job,
    pub stream: ReplyStream<'a>,
    pub builder: PromptBuilder,
    pub turn: Turn,
    has_called: bool,
    intent: Intent,
    is_second_try: bool,
    proposed: Proposed,
    /// The last prompt, and what the model has written in answer so far.
    prompt: Prompt,
    text: String,
}

/// A turn whose answer is whole, or was stopped.
pub(super) struct Answered {
    pub turn: Turn,
    pub proposed: Proposed,
    pub builder: PromptBuilder,
}

impl<'a> Answering<'a> {
    pub fn new(
        workers: &'a Workers,
        model: &'a mut Model,
        profile: &'a Profile,
        builder: PromptBuilder,
        turn: Turn,
        stream: ReplyStream<'a>,
        job: &'a Job,
    ) -> Self {
        let intent = message::intent(&turn.shown.user);
        let (is_second_try, proposed, prompt, text) = Default::default();
        Self {
            workers,
            profile,
            model,
            job,
            stream,
            builder,
            turn,
            intent,
            is_second_try,
            proposed,
            prompt,
            has_called: false,
            text,
        }
    }

    /// Goes through the rounds until the model asks for no more.
    pub fn finish(mut self) -> Result<Answered> {
        self.run().or_else(|error| self.stop(error))?;
        if !self.proposed.events.is_empty() {
            self.proposed.sources = self.grounds(|role| role != Role::Assistant);
            self.proposed.passages = self.builder.passages_behind(&self.prompt);
        }
        let Self { turn, proposed, builder, .. } = self;
        Ok(Answered { turn, proposed, builder })
    }

    pub fn found_tokens(&self) -> u32 {
        FOUND_TOKENS.min(self.model.context_tokens() / 8)
    }

    /// What the last prompt holds from some roles, with documents in the place of the model's notes on them.
    fn grounds(&self, is_counted: impl Fn(Role) -> bool) -> Vec<String> {
        let messages = self.prompt.messages.iter().filter(|message| is_counted(message.role));
        let texts = messages.map(|it| {
            let text = it.text.trim_start_matches(SYSTEM).to_owned();
            self.builder.notes().fold(text, |text, notes| text.replace(&notes, ""))
        });
        let noted = self.builder.noted.iter().flat_map(|it| self.builder.memory.shelf.all_of(it.0.document));
        let noted = self.builder.memory.shelf.placed(&noted.collect::<Vec<_>>());
        texts.chain(noted.into_iter().map(|(_, text)| text)).collect()
    }

    /// The largest prompt that leaves room for a reply, and that room.
    fn fit(&mut self) -> Result<(Prompt, u32)> {
        let context = self.model.context_tokens();
        loop {
            if self.builder.needs_earlier() {
                let (message, tokens) = (&self.turn.shown.user, self.found_tokens());
                self.builder.earlier =
                    Some(self.workers.earlier(message, self.builder.beyond_view(), tokens)?);
            }
            let prompt = self.builder.compose(Some(&self.turn));
            let room = room_after(self.model, &prompt.messages, self.job)?;
            if room >= reply_room(context) {
                return Ok((prompt, room));
            }
            if !self.builder.shrink(&mut self.turn) {
                return Err(PromptBuilder::overflow(&self.turn, context));
            }
        }
    }

    fn log(&self, drafts: &[Draft]) -> Result<()> {
        self.workers.with_store(|store| store.record(drafts))
    }

    /// Logs a call that is about to be made. Off the record, the log says only that a turn took place.
    pub fn log_call(&mut self, sent: &Sent) -> Result<()> {
        self.turn.drew_on = Vec::from_iter(&sent.drawn_on() | &self.turn.drew_on.iter().copied().collect());
        match std::mem::replace(&mut self.has_called, true) && self.turn.shown.off_record {
            true => Ok(()),
            false => self.log(&[call_entry(self.model.usage(), sent, self.turn.shown.off_record)]),
        }
    }

    /// Calls the model for the turn's last round.
    fn call(&mut self) -> Result<Reply> {
        let (prompt, max_tokens) = self.fit()?;
        self.turn.shown.recalled = self.builder.earlier.as_ref().map_or(0, Earlier::count);
        self.turn.shown.read = self.builder.read_in(&prompt);
        self.log_call(&prompt.sent)?;
        let messages = for_place(prompt.messages.clone(), &self.model.usage().place);
        self.turn.given = messages.iter().map(Given::from).collect();
        self.prompt = prompt;
        self.text.clear();
        let (request, started) = (Request { messages: &messages, max_tokens, shape: None }, Instant::now());
        let mut watch = |text: &str, delta: Delta| match delta {
            Delta::Read { done, total } => self.stream.prompt_read(started, done, total),
            _ => self.stream.update(&self.turn.shown.prose, text, matches!(delta, Delta::Reasoning(_))),
        };
        let end = match write(self.model, &request, self.job, &mut self.text, &mut watch) {
            Err(Error::Model(umc_model::Error::Empty)) => Some(End::Complete),
            finish => finish?.map(|finish| finish.end),
        };
        self.turn.shown.notices.extend(match end {
            Some(End::Complete) => None,
            Some(End::Length) => {
                Some("The reply stopped at its limit of length. Ask for the rest if you need it.".into())
            }
            None => Some("The model began to repeat itself, so its reply was stopped there.".into()),
        });
        Ok(read(&self.text, end == Some(End::Complete), &self.profile.id))
    }

    /// The block that answers a request, unless it has to be refused.
    fn look_up(&mut self, topic: &str) -> Result<Option<ContextPlan>> {
        let refusal = match screen_topic(topic, self.profile.allow_sensitive) {
            Err(refusal) => Some(refusal),
            Ok(()) if self.turn.shown.requests.len() < MAX_REQUESTS => None,
            Ok(()) => Some(Refusal {
                cause: RefusalCause::OverLimit,
                why: format!(
                    "the model asked to look something up more than {MAX_REQUESTS} times in one turn"
                ),
            }),
        };
        if let Some(refusal) = refusal {
            self.proposed.refused.push(refusal);
            return Ok(None);
        }
        self.turn.shown.requests.push(topic.to_owned());
        let (plan, tokens) = (self.builder.memory.for_topic(topic), self.found_tokens());
        let plan = self.workers.gather(
            &mut self.builder,
            plan,
            topic,
            (tokens, &Search::anywhere(tokens)),
            self.job,
        )?;
        // The switch may have been thrown since the turn began.
        if !self.turn.shown.off_record && !self.workers.engagement.is_off_record()? {
            let content = Content::Retrieval { topic: topic.to_owned(), sent: plan.entries().collect() };
            self.log(&[Draft::new(Actor::Assistant, content)])?;
        }
        Ok(Some(plan))
    }

    fn run(&mut self) -> Result<()> {
        let mut plans = vec![self.read_documents()?];
        let is_an_answer = self.intent == Intent::Tell && self.builder.awaits_answer();
        // Urged to use its knowledge of a document, a small model makes it up.
        let has_text = !plans[0].passages.is_empty() || !self.builder.whole.is_empty();
        let is_about_one = !self.builder.meant.is_empty() || has_text && asks_whether(&self.turn.shown.user);
        let is_on_file = self.intent == Intent::Learn && is_about_one;
        let mut hint = Hint::for_intent(self.intent).filter(|_| !is_an_answer && !is_on_file);
        while !plans.is_empty() {
            self.turn.rounds.push(Round { plans, hint: hint.take(), ..Round::default() });
            plans = self.round()?;
        }
        self.add_unused_notes();
        if self.intent == Intent::LookUp && !self.turn.shown.prose.is_empty() {
            self.workers.add_closest(&mut self.turn, self.job)?;
        }
        Ok(())
    }

    /// Only a question about the client, or one whose answer is said to rest on a document, is checked.
    fn footing(&self, prose: &str) -> Footing {
        let is_of_document = !self.turn.shown.read.is_empty() && message::has_question(&self.turn.shown.user);
        if self.intent != Intent::LookUp && !is_of_document {
            return Footing::Given;
        }
        // An earlier guess grounds nothing, though an earlier calculation does.
        let marked = self.builder.replies_marked(UNFOUNDED);
        let guesses: Vec<_> = marked.filter(|it| compare::footing(it, &[]) == Footing::Guessed).collect();
        let without_guesses = |text: String| guesses.iter().fold(text, |text, it| text.replace(it, ""));
        let given: Vec<_> = self.grounds(|_| true).into_iter().map(without_guesses).collect();
        let given: Vec<_> = given.iter().map(String::as_str).collect();
        compare::footing(&citation::replace(prose, |_| String::new()), &given)
    }

    /// Has the last round answered, and gives the context that the model asks for. Once in a turn, a model
    /// that says nothing, guesses, or only asks for what it can't have is asked again with a hint.
    fn round(&mut self) -> Result<Vec<ContextPlan>> {
        let Reply { mut prose, mut events, refused } = self.call()?;
        if prose.chars().all(|c| c.is_whitespace() || c.is_ascii_punctuation()) || is_recital(&prose) {
            prose.clear();
        }
        let (mut plans, mut has_asked, mut is_sound) = (Vec::new(), false, refused.is_empty());
        let is_silent = prose.is_empty() && events.is_empty() && is_sound;
        self.proposed.refused.extend(refused);
        for event in events.extract_if(.., |event| matches!(event, Event::Request { .. })) {
            if let Event::Request { topic } = event {
                has_asked = true;
                plans.extend(self.look_up(&topic)?);
            }
        }
        let footing = self.footing(&prose);
        let hint = match plans.is_empty() {
            true if is_silent || has_asked => Some(Hint::AnswerNow),
            // Other questions may rightly draw on general knowledge, so their answers are only marked.
            true if footing == Footing::Guessed && self.intent == Intent::LookUp => Some(Hint::DontGuess),
            _ => None,
        };
        // What comes with a guess rests on it.
        self.proposed.events.extend(events.into_iter().filter(|_| hint != Some(Hint::DontGuess)));
        if let Some(round) = self.turn.rounds.last_mut().filter(|_| hint.is_some())
            && !std::mem::replace(&mut self.is_second_try, true)
        {
            round.hint = hint;
            return self.round();
        }
        let notice = match hint {
            Some(Hint::AnswerNow) => Some(NO_ANSWER),
            Some(_) if !is_denial(&prose) => {
                (prose, is_sound) = (NOT_ON_FILE.into(), false);
                Some(GUESSED)
            }
            _ => (footing != Footing::Given).then_some(UNFOUNDED),
        };
        self.turn.shown.notices.extend(notice.map(String::from));
        self.end_round(prose, is_sound);
        Ok(plans)
    }

    /// Keeps the message and the prose of a turn that was stopped, unless it would take a whole one's place.
    /// Any other error stands.
    fn stop(&mut self, error: Error) -> Result<()> {
        if error.code() != Code::Cancelled || self.turn.replaces.is_some() {
            return Err(error);
        }
        (self.turn.shown.stopped, self.proposed) = (true, Proposed::default());
        if self.turn.rounds.is_empty() {
            self.turn.rounds.push(Round::default());
        }
        if !self.text.is_empty() {
            self.end_round(reply::preview(&self.text).prose, false);
        }
        self.turn.disown_events();
        Ok(())
    }

    fn end_round(&mut self, prose: String, keep_verbatim: bool) {
        let prose = reply::signed(&prose, &self.builder.user.name);
        self.turn.shown.prose = joined(&self.turn.shown.prose, &prose);
        let text = std::mem::take(&mut self.text);
        // Without events it goes back as the vault keeps it, so that a reopened conversation gives the same prompt.
        let keep_verbatim = keep_verbatim && !reply::preview(&text).cards.is_empty();
        if let Some(round) = self.turn.rounds.last_mut() {
            (round.prose, round.verbatim) = (prose, reply::verbatim(&text).filter(|_| keep_verbatim));
        }
    }
}
