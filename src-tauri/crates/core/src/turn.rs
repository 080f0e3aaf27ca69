//! A turn with a model: context, call, parse, and again when the model asks for more.

use std::time::{Duration, Instant};

use umc_model::{Delta, End, Message, Model, Request, Role};
use umc_protocol::guard;
use umc_protocol::prompt::{self, estimate_tokens};
use umc_protocol::reply::{self, Event, Refusal, Reply};
use umc_record::{Actor, Content, Draft, ModelUse, Place, Profile, RefusalCause};

use crate::briefing::{Briefing, History, Prompt, Sent};
use crate::conversation::{Round, Turn};
use crate::proposal::Put;
use crate::search::{RECALLED, screen_topic};
use crate::seat::Seat;
use crate::view::{Code, Exchange, Given, Streaming};
use crate::{App, Ask, Job, Result};

const MAX_REQUESTS: usize = 3;
const MAX_REPLY_TOKENS: u32 = 8_192;
/// What a prompt leaves free for the reply, at most a quarter of the context.
const REPLY_ROOM: u32 = 2_048;
/// For the notes and passages of one block, at most an eighth of the context.
pub(crate) const FOUND_TOKENS: u32 = 1_200;
const HITS: usize = 8;
/// A long message is searched by its start.
const QUERY_CHARS: usize = 1_000;
const FRAME: Duration = Duration::from_millis(16);

/// Turns the text so far into updates for the screen, no more often than is worth the parsing.
struct Screen<'a> {
    show: &'a mut dyn FnMut(Streaming),
    shown: String,
    due: Instant,
    off_record: bool,
}

impl Screen<'_> {
    fn update(&mut self, earlier: &str, partial: &str, reasoning: bool) {
        let started = Instant::now();
        if started < self.due {
            return;
        }
        let preview = reply::preview(partial);
        let prose = joined(earlier, &preview.prose);
        let same =
            prose.chars().zip(self.shown.chars()).take_while(|(new, old)| new == old).map(|(new, _)| new);
        let (bytes, keep) =
            same.fold((0, 0), |(bytes, units), c| (bytes + c.len_utf8(), units + c.len_utf16() as u32));
        let (thinking, off_record) = (preview.thinking || reasoning, self.off_record);
        (self.show)(Streaming {
            keep,
            more: prose[bytes..].to_owned(),
            cards: preview.cards,
            thinking,
            off_record,
        });
        self.shown = prose;
        self.due = started + FRAME.max(started.elapsed() * 20);
    }
}

fn joined(earlier: &str, later: &str) -> String {
    if earlier.is_empty() || later.is_empty() {
        [earlier, later].concat()
    } else {
        [earlier, later].join("\n\n")
    }
}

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
        if !self.turn.shown.off_record || self.turn.rounds.len() == 1 {
            self.log(&[call_entry(usage.clone(), &prompt, self.turn.shown.off_record)])?;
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
            let restated = self.restate(&prompt.entries)?;
            reply.events.extend(restated);
        }
        Ok(reply)
    }

    /// Asks for broken events again, under a grammar. What comes back is still only proposed.
    fn restate(&mut self, entries: &std::collections::BTreeSet<u32>) -> Result<Vec<Event>> {
        let answer = Message { role: Role::Assistant, text: self.text.clone() };
        let again = Message { role: Role::User, text: prompt::REPAIR.to_owned() };
        let messages = [&self.messages[..], &[answer, again]].concat();
        let max_tokens =
            self.model.context_tokens().saturating_sub(self.tokens(&messages)?).min(REPLY_ROOM / 4);
        if max_tokens < REPLY_ROOM / 16 {
            return Ok(Vec::new());
        }
        let (model, sent) = (self.model.usage(), entries.iter().copied().collect());
        self.log(&[Draft::new(
            Actor::System,
            Content::ModelCall { model, prompt_version: prompt::VERSION, sent },
        )])?;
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

    /// Adds to a block the notes and passages that bear on a text.
    pub(crate) fn gather(
        &self,
        seat: &Seat,
        briefing: &mut Briefing,
        sent: Sent,
        about: &str,
        tokens: u32,
        job: &Job,
    ) -> Result<Sent> {
        let about = &about[..about.char_indices().nth(QUERY_CHARS).map_or(about.len(), |(end, _)| end)];
        let searchable = seat.session.lock().count(&crate::session::filter(&RECALLED, None, None))? as usize;
        let has_state =
            seat.session.lock().count(&crate::session::filter(&[umc_record::Kind::State], None, None))?;
        // When all of memory is on its way already, a search could add nothing but a wait.
        let is_complete = sent.topic.is_none() && sent.entries().count() >= searchable + has_state as usize;
        let hits = if is_complete { Vec::new() } else { self.find(seat, about, &RECALLED, HITS, job)?.hits };
        let sent = sent.fill(&hits, tokens);
        briefing.known.load(&seat.session.lock(), &sent)?;
        Ok(sent)
    }

    /// Has the model answer a turn that holds the conversation. `again` is the turn that it replaces.
    pub(crate) fn answer(
        &self,
        profile: &Profile,
        mut turn: Turn,
        again: Option<u32>,
        ask: &dyn Ask,
        job: &Job,
        show: &mut dyn FnMut(Streaming),
    ) -> Result<Exchange> {
        let id = &profile.id;
        let off_record = self.conversation(id)?.off_record;
        turn.shown.off_record = off_record;
        let place = self.seated_model(&*self.seat(id)?, job)?.usage().place;
        self.permit_sending(profile, &place, off_record, ask)?;
        self.write_transcripts(id)?;

        let seat = self.seat(id)?;
        let mut model = self.seated_model(&seat, job)?;
        // The model may have been changed while the question was open.
        if model.usage().place != place {
            return Err(crate::Error::Declined);
        }
        let history = History::of(&*self.conversation(id)?, again);
        let briefing = self.briefing_for(&seat, history)?;
        let screen = Screen { show, shown: String::new(), due: Instant::now(), off_record };
        let (put, messages, text) = Default::default();
        let mut work = Answering {
            app: self,
            seat: &seat,
            profile,
            model: &mut model,
            job,
            screen,
            briefing,
            turn,
            put,
            messages,
            text,
        };
        match work.run() {
            Ok(()) => {}
            Err(error) if error.code() == Code::Cancelled && !work.turn.rounds.is_empty() => {
                work.turn.shown.stopped = true;
                work.end_round(reply::preview(&work.text).prose, false);
            }
            Err(error) => {
                drop(work);
                drop(model);
                seat.drop_model();
                return Err(error);
            }
        }

        let Answering { turn, mut put, briefing, messages, .. } = work;
        drop(model);
        let said =
            self.conversation(id)?.turns.iter().map(|it| joined(&it.shown.user, &it.shown.prose)).collect();
        let given = messages.iter().filter(|message| message.role != Role::Assistant);
        put.sources = given
            .map(|it| it.text.trim_start_matches(prompt::SYSTEM).to_owned())
            .chain::<Vec<_>>(said)
            .collect();
        put.sources.push(format!("{} {}", profile.client, profile.title));
        if let Some(old) = again {
            self.conversation(id)?.turns.retain(|turn| turn.shown.id != old);
        }
        let is_finished = !turn.shown.stopped;
        let exchange = self.conclude(id, turn, is_finished.then_some(put))?;
        let mut conversation = self.conversation(id)?;
        (conversation.standing, conversation.summarised_through) =
            (Some(briefing.standing), briefing.summarised_through);
        let given = messages
            .into_iter()
            .map(|it| Given { role: format!("{:?}", it.role).to_lowercase(), text: it.text });
        conversation.given.insert(exchange.id, given.collect());
        Ok(exchange)
    }
}
