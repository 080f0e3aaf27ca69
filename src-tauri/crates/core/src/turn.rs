//! A turn with a model: context, call, parse, and again when the model asks for more.

use umc_model::{Delta, End, Message, Model, Request, Role};
use umc_protocol::guard;
use umc_protocol::prompt::{self, estimate_tokens};
use umc_protocol::reply::{self, Event, Refusal, Reply};
use umc_record::{Actor, Content, Draft, ModelUse, Place, Profile, RefusalCause};

use crate::briefing::{Briefing, History, Prompt};
use crate::context::Sent;
use crate::conversation::{Round, Turn};
use crate::proposal::Put;
use crate::search::screen_topic;
use crate::seat::Seat;
use crate::streaming::{Screen, joined};
use crate::view::{Code, Exchange, Given, Streaming};
use crate::{App, Ask, Error, Job, Result};

pub(crate) const MAX_REQUESTS: usize = 3;
const MAX_REPLY_TOKENS: u32 = 8_192;
/// What a prompt leaves free for the reply, at most a quarter of the context.
const REPLY_ROOM: u32 = 2_048;
/// For the notes and passages of one block, at most an eighth of the context.
pub(crate) const FOUND_TOKENS: u32 = 1_200;

/// Parses a finished reply. One that ran out of room may end in half an anchor, which would read as whole.
fn read(text: &str, end: End, session_id: &str) -> Reply {
    let mut whole = reply::parse(text, session_id);
    if end == End::Length {
        let before = reply::parse(&text[..text.rfind('\n').unwrap_or(0)], session_id).events;
        let is_cut = |event: &mut Event| matches!(event, Event::Anchor { .. }) && !before.contains(event);
        let cut = whole.events.extract_if(.., is_cut);
        whole.refused.extend(
            cut.map(|_| Refusal { cause: RefusalCause::CutOff, why: "an anchor was cut off".into() }),
        );
    }
    whole
}

/// Masks secrets in all that goes to another computer.
pub(crate) fn for_place(mut messages: Vec<Message>, place: &Place) -> Vec<Message> {
    if matches!(place, Place::Remote { .. } | Place::Clipboard) {
        messages
            .iter_mut()
            .for_each(|message| message.text = guard::mask_secrets(&message.text).into_owned());
    }
    messages
}

/// The log entry for a prompt that is about to leave.
pub(crate) fn call_entry(model: ModelUse, prompt: &Prompt, off_record: bool) -> Draft {
    let sent = prompt.entries.iter().copied().collect();
    let content = match off_record {
        true => Content::OffRecord { place: model.place },
        false => Content::ModelCall { model, prompt_version: prompt::VERSION, sent },
    };
    Draft::new(Actor::System, content)
}

/// One turn at work.
struct Answering<'a> {
    app: &'a App,
    seat: &'a Seat,
    profile: &'a Profile,
    model: &'a mut Model,
    job: &'a Job,
    screen: Screen<'a>,
    briefing: Briefing,
    turn: Turn,
    put: Put,
    /// The last prompt, and what the model has written in answer so far.
    messages: Vec<Message>,
    text: String,
}

impl Answering<'_> {
    fn found_tokens(&self) -> u32 {
        FOUND_TOKENS.min(self.model.context_tokens() / 8)
    }

    fn tokens(&mut self, messages: &[Message]) -> Result<u32> {
        let estimate = || messages.iter().map(|message| estimate_tokens(&message.text) + 8).sum();
        Ok(self.model.count_tokens(messages, self.job)?.unwrap_or_else(estimate))
    }

    /// The largest prompt that leaves room for a reply, and that room.
    fn fit(&mut self) -> Result<(Prompt, u32)> {
        let context = self.model.context_tokens();
        loop {
            let prompt = self.briefing.compose(Some(&self.turn));
            let room = context.saturating_sub(self.tokens(&prompt.messages)?);
            if room >= REPLY_ROOM.min(context / 4) {
                return Ok((prompt, room.min(MAX_REPLY_TOKENS)));
            }
            if !self.briefing.shrink(&mut self.turn) {
                return Err(Briefing::overflow(&self.turn, context));
            }
        }
    }

    fn log(&self, drafts: &[Draft]) -> Result<()> {
        self.seat.session.lock().record(drafts)
    }

    /// Calls the model for the turn's last round.
    fn call(&mut self) -> Result<Reply> {
        let (prompt, max_tokens) = self.fit()?;
        let usage = self.model.usage();
        let call = call_entry(usage.clone(), &prompt, self.turn.shown.off_record);
        if !self.turn.shown.off_record || self.turn.rounds.len() == 1 {
            self.log(std::slice::from_ref(&call))?;
        }
        self.messages = for_place(prompt.messages, &usage.place);
        self.turn.shown.passages = prompt.passages;
        self.text.clear();
        let request = Request { messages: &self.messages, max_tokens, grammar: None };
        let finish = self.model.reply(&request, self.job, &mut |delta| {
            if let Delta::Text(more) = delta {
                self.text.push_str(more);
            }
            self.screen.update(&self.turn.shown.prose, &self.text, matches!(delta, Delta::Reasoning(_)));
        })?;
        if finish.end == End::Length {
            self.turn.shown.notices.push("The reply stopped because the model ran out of room.".into());
        }
        let mut reply = read(&self.text, finish.end, &self.profile.id);
        let is_broken = reply.refused.iter().any(|refusal| refusal.cause == RefusalCause::Malformed);
        if is_broken && self.model.has_grammar() && !self.turn.shown.off_record {
            let restated = self.restate(call)?;
            reply.events.extend(restated);
        }
        Ok(reply)
    }

    /// Asks for broken events again, under a grammar. What comes back is still only proposed.
    fn restate(&mut self, call: Draft) -> Result<Vec<Event>> {
        let answer = Message { role: Role::Assistant, text: self.text.clone() };
        let again = Message { role: Role::User, text: prompt::REPAIR.to_owned() };
        let messages = [&self.messages[..], &[answer, again]].concat();
        let max_tokens =
            self.model.context_tokens().saturating_sub(self.tokens(&messages)?).min(REPLY_ROOM / 4);
        if max_tokens < REPLY_ROOM / 16 {
            return Ok(Vec::new());
        }
        self.log(&[call])?;
        let (request, mut text) =
            (Request { messages: &messages, max_tokens, grammar: Some(reply::GRAMMAR) }, String::new());
        self.model.reply(&request, self.job, &mut |delta| {
            if let Delta::Text(more) = delta {
                text.push_str(more);
            }
        })?;
        let mut events = reply::parse(&text, &self.profile.id).events;
        events.retain(|event| !matches!(event, Event::Request { .. }));
        Ok(events)
    }

    /// The block that answers a request, unless it has to be refused.
    fn look_up(&mut self, topic: &str) -> Result<Option<Sent>> {
        let refusal = match screen_topic(topic, self.profile.allow_sensitive) {
            Err(refusal) => Some(refusal),
            Ok(()) if self.turn.shown.requests.len() < MAX_REQUESTS => None,
            Ok(()) => Some(Refusal {
                cause: RefusalCause::OverLimit,
                why: format!("the model asked for context more than {MAX_REQUESTS} times in one turn"),
            }),
        };
        if let Some(refusal) = refusal {
            self.put.refused.push(refusal);
            return Ok(None);
        }
        self.turn.shown.requests.push(topic.to_owned());
        let (sent, tokens) = (self.briefing.known.for_topic(topic), self.found_tokens());
        let sent = self.app.gather(self.seat, &mut self.briefing, sent, topic, tokens, self.job)?;
        // The switch may have been thrown since the turn began.
        if !self.turn.shown.off_record && !self.app.conversation(&self.profile.id)?.off_record {
            let content = Content::Retrieval { topic: topic.to_owned(), sent: sent.entries().collect() };
            self.log(&[Draft::new(Actor::Assistant, content)])?;
        }
        Ok(Some(sent))
    }

    fn run(&mut self) -> Result<()> {
        let (usual, tokens) = (self.briefing.usual.clone(), self.found_tokens());
        let mut sent = vec![self.app.gather(
            self.seat,
            &mut self.briefing,
            usual,
            &self.turn.shown.user,
            tokens,
            self.job,
        )?];
        while !sent.is_empty() {
            self.turn.rounds.push(Round { sent: std::mem::take(&mut sent), ..Round::default() });
            let Reply { prose, events, refused, .. } = self.call()?;
            self.end_round(prose, refused.is_empty());
            self.put.refused.extend(refused);
            for event in events {
                match event {
                    Event::Request { topic } => sent.extend(self.look_up(&topic)?),
                    proposal => self.put.events.push(proposal),
                }
            }
        }
        Ok(())
    }

    /// Keeps the prose of a reply that the user stopped. Any other error stands.
    fn stop(&mut self, error: Error) -> Result<()> {
        if error.code() != Code::Cancelled || self.turn.rounds.is_empty() {
            return Err(error);
        }
        self.turn.shown.stopped = true;
        if !self.text.is_empty() {
            self.end_round(reply::preview(&self.text).prose, false);
        }
        self.turn.disown_events();
        Ok(())
    }

    fn end_round(&mut self, prose: String, keep_verbatim: bool) {
        self.turn.shown.prose = joined(&self.turn.shown.prose, &prose);
        let text = std::mem::take(&mut self.text);
        if let Some(round) = self.turn.rounds.last_mut() {
            (round.prose, round.verbatim) = (prose, reply::verbatim(&text).filter(|_| keep_verbatim));
        }
    }
}

impl App {
    pub(crate) fn briefing_for(&self, seat: &Seat, history: History) -> Result<Briefing> {
        let preferences = self.preferences_to_send()?;
        Briefing::new(&seat.session.lock(), preferences, history)
    }

    /// The messages that the next prompt will begin with, whatever the user says.
    pub(crate) fn prompt_start(&self, seat: &Seat) -> Result<Vec<Message>> {
        let history = History::of(&*self.conversation(&seat.id)?, None);
        Ok(self.briefing_for(seat, history)?.compose(None).messages)
    }

    /// What a turn's proposals may rest on: all that the model was given or said before, but for the protocol.
    fn sources(&self, profile: &Profile, messages: &[Message]) -> Result<Vec<String>> {
        let given = messages.iter().filter(|message| message.role != Role::Assistant);
        let given = given.map(|message| message.text.trim_start_matches(prompt::SYSTEM).to_owned());
        let conversation = self.conversation(&profile.id)?;
        let said = conversation.turns.iter().map(|turn| joined(&turn.shown.user, &turn.shown.prose));
        Ok(given.chain(said).chain([format!("{} {}", profile.client, profile.title)]).collect())
    }

    /// Has the model answer a turn that holds the conversation.
    pub(crate) fn answer(
        &self,
        profile: &Profile,
        mut turn: Turn,
        ask: &dyn Ask,
        job: &Job,
        show: &mut dyn FnMut(Streaming),
    ) -> Result<Exchange> {
        let id = &profile.id;
        turn.shown.off_record |= self.conversation(id)?.off_record;
        let place = self.seated_model(&*self.seat(id)?, job)?.usage().place;
        self.permit_sending(profile, &place, turn.shown.off_record, ask)?;
        self.write_transcripts(id)?;

        let seat = self.seat(id)?;
        let mut model = self.seated_model(&seat, job)?;
        // The model may have been changed while the question was open.
        if model.usage().place != place {
            return Err(Error::Declined);
        }
        let history = History::of(&*self.conversation(id)?, turn.replaces);
        let mut work = Answering {
            app: self,
            seat: &seat,
            profile,
            model: &mut model,
            job,
            screen: Screen::new(show, turn.shown.off_record),
            briefing: self.briefing_for(&seat, history)?,
            turn,
            put: Put::default(),
            messages: Vec::new(),
            text: String::new(),
        };
        let outcome = work.run().or_else(|error| work.stop(error));
        let Answering { mut turn, mut put, briefing, messages, .. } = work;
        drop(model);
        if let Err(Error::Model(_)) = outcome {
            seat.drop_model();
        }
        outcome?;

        put.sources = self.sources(profile, &messages)?;
        let role = |message: &Message| format!("{:?}", message.role).to_lowercase();
        turn.given = messages.into_iter().map(|it| Given { role: role(&it), text: it.text }).collect();
        let put = (!turn.shown.stopped).then_some(put);
        self.conclude(id, turn, put, |conversation| {
            conversation.standing = Some(briefing.standing);
            conversation.summarised_through = briefing.summarised_through;
        })
    }
}
