//! The clipboard bridge: a briefing out and a reply in, through the same parser, guard and dialogs.

use umc_protocol::prompt::PROTOCOL;
use umc_protocol::reply::{self, Event, Refusal};
use umc_record::{ModelUse, Place, Profile};

use crate::consent::proposal::Proposed;
use crate::consent::{Approved, Request};
use crate::conversation::attaching::Extent;
use crate::conversation::calling::{call_entry, for_place};
use crate::conversation::gathering::{FOUND_TOKENS, MAX_REQUESTS, Search};
use crate::conversation::off_record::ANSWERS_OFF_RECORD;
use crate::conversation::prompt::{History, Prompt, PromptBuilder};
use crate::conversation::turns::{Message, Round, Turn};
use crate::memory::search::screen_topic;
use crate::view::Exchange;
use crate::{Ask, Engagement, Error, Job, Need, Question, Result, count};

/// What every chat site takes. Passages fill a briefing up to this.
const USUAL_CHARS: usize = 8_000;
/// What passages may take, however much else a briefing holds.
const LEAST_PASSAGE_CHARS: usize = 5_000;
/// What most chat sites take at once. A longer document goes by its best passages.
const WHOLE_BYTES: usize = 100_000;

/// A prompt for a chat site, with what it was made from.
struct Briefing {
    prompt: Prompt,
    builder: PromptBuilder,
    doubt: Option<&'static str>,
}

fn as_text(messages: Vec<umc_model::Message>) -> String {
    messages.into_iter().map(|message| message.text).collect::<Vec<_>>().join("\n\n").trim_end().to_owned()
}

/// Keeps, from the best on, each passage found for the message that the briefing still has room for.
fn fit_passages(builder: &PromptBuilder, turn: &mut Turn) {
    let chars = |turn: &Turn| as_text(builder.compose(Some(turn)).messages).chars().count();
    let found = std::mem::take(&mut turn.rounds[0].plans[0].passages);
    let most = USUAL_CHARS.max(chars(turn) + LEAST_PASSAGE_CHARS);
    for passage in found {
        turn.rounds[0].plans[0].passages.push(passage);
        if chars(turn) > most {
            turn.rounds[0].plans[0].passages.pop();
        }
    }
}

/// Sorts a reply that came from outside into what is shown and what is put forward.
fn take_in(profile: &Profile, text: &str, exchange: &mut Exchange) -> Proposed {
    let reply = reply::parse(text, &profile.id);
    exchange.prose = reply.prose;
    let mut proposed = Proposed { refused: reply.refused, ..Proposed::default() };
    for event in reply.events {
        match event {
            Event::Request { topic } => match screen_topic(&topic, profile.allow_sensitive) {
                Ok(()) => exchange.requests.push(topic),
                Err(refusal) => proposed.refused.push(refusal),
            },
            proposal => proposed.events.push(proposal),
        }
    }
    proposed
}

impl Engagement {
    /// The protocol, this engagement's context and the message. The chat site keeps its own history.
    fn compose_briefing(&self, message: &str) -> Result<Briefing> {
        let (asked, attached) = self.with_conversation(|it| {
            (it.turns.last().map(|turn| turn.shown.requests.clone()).unwrap_or_default(), it.attached.clone())
        })?;
        let (workers, job) = (self.workers()?, Job::default());
        let mut builder = workers.prompt_builder(History::default())?;
        (builder.with_protocol, builder.attached) = (true, attached);
        let mut turn =
            Turn { shown: Exchange { user: message.to_owned(), ..Exchange::default() }, ..Turn::default() };
        let (subject, mut room) = (workers.with_store(|store| builder.subject(store, &turn))?, WHOLE_BYTES);
        for &(document, _) in subject.documents.iter().filter(|it| it.1 == Extent::All) {
            if let Some(text) = workers.load_if_within(&mut builder, document, room)? {
                room = room.saturating_sub(text.len());
                builder.whole.push(document);
            }
        }
        let search = Search::about(&subject, &builder, message, USUAL_CHARS);
        let mut blocks = vec![(builder.usual.clone(), message, search)];
        let topics = asked.iter().take(MAX_REQUESTS).map(String::as_str);
        blocks.extend(topics.map(|it| (builder.memory.for_topic(it), it, Search::anywhere(FOUND_TOKENS))));
        let plans = blocks.into_iter().map(|(plan, about, search)| {
            workers.gather(&mut builder, plan, about, (FOUND_TOKENS, &search), &job)
        });
        turn.rounds = vec![Round { plans: plans.collect::<Result<_>>()?, ..Round::default() }];
        builder.meant = subject.meant;
        fit_passages(&builder, &mut turn);
        Ok(Briefing { prompt: builder.compose(Some(&turn)), builder, doubt: subject.doubt })
    }

    /// The text for the clipboard, after a yes and once it is logged.
    pub fn briefing(&self, message: &str, ask: &dyn Ask) -> Result<String> {
        let admit = |profile: &Profile, turn: &mut Turn| self.admit_briefing(profile, &turn.shown.user, ask);
        let message = (message.trim(), None);
        self.in_typed_turn(message, ask, &Job::default(), admit, |_, turn, (prompt, approved)| {
            self.with_conversation(|it| {
                it.finish(turn.shown.id)
                    .map(|()| (it.briefed, it.briefed_at) = (turn.shown.user, turn.shown.id))
            })??;
            self.with_store(|store| store.commit(approved))?;
            Ok(as_text(for_place(prompt.messages, &Place::Clipboard)))
        })
    }

    fn admit_briefing(&self, profile: &Profile, message: &str, ask: &dyn Ask) -> Result<(Prompt, Approved)> {
        let Briefing { prompt, builder, doubt } = self.compose_briefing(message)?;
        let off_record = self.is_off_record()?;
        let mut request = Request::new(profile, Question::new("Copy a briefing?", "Copy", Need::OwnAct));
        let model = ModelUse { name: "a chat site".into(), place: Place::Clipboard, sha256: None };
        let question = request.show(call_entry(model, &prompt.sent, off_record));
        let entries = count(prompt.sent.entries.len(), "entry");
        question.say(format!(
            "It holds your message, your preferences and {entries} of memory, with secrets masked."
        ));
        let read = builder.read_in(&prompt);
        if !read.is_empty() {
            question.quote("Of the documents, it holds:", read.iter().map(ToString::to_string));
        }
        if let Some(doubt) = doubt {
            question.say(doubt);
        }
        question.say("Other programs can read the clipboard, and UMC Vault can't see what is done with it.");
        if off_record {
            question.say("You are off the record here, but the place where you paste it may keep it.");
        }
        Ok((prompt, request.require(ask)?))
    }

    /// Takes a text as a model's reply. Its proposals then wait for [`Self::review`].
    pub fn paste_reply(&self, text: &str, ask: &dyn Ask) -> Result<Exchange> {
        if text.trim().is_empty() {
            return Err(Error::Empty("reply"));
        }
        let admit = |profile: &Profile, turn: &mut Turn| {
            if !turn.shown.off_record && self.was_briefed_off_record()? {
                self.with_conversation(|it| it.go_off_record())?;
                turn.shown.notices.push(ANSWERS_OFF_RECORD.into());
            }
            let mut proposed = take_in(profile, text, &mut turn.shown);
            self.check_client(profile, "This reply", &[text], ask)?;
            if !turn.shown.user.is_empty() {
                let Briefing { prompt, builder, .. } = self.compose_briefing(&turn.shown.user)?;
                let given = prompt.messages.iter().map(|message| message.text.trim_start_matches(PROTOCOL));
                proposed.sources = given.map(String::from).collect();
                proposed.passages = builder.passages_behind(&prompt);
                (turn.shown.read, turn.drew_on) =
                    (builder.read_in(&prompt), Vec::from_iter(prompt.sent.entries));
            }
            if !turn.shown.requests.is_empty() {
                turn.shown
                    .notices
                    .push("The model asked to look something up. Your next briefing will answer it.".into());
            }
            Ok(proposed)
        };
        self.in_turn(Message::Briefed, &Job::default(), admit, |_, turn, proposed| {
            self.conclude(turn, Some(proposed), |conversation| conversation.briefed.clear())
        })
    }

    /// What [`Self::paste_reply`] would make of a text, with nothing asked, logged or kept.
    pub fn preview_reply(&self, text: &str) -> Result<Exchange> {
        let (profile, mut exchange) = (self.profile()?, Exchange::default());
        let mut proposed = take_in(&profile, text, &mut exchange);
        if self.was_briefed_off_record()? {
            return Ok(Exchange { off_record: true, notices: vec![ANSWERS_OFF_RECORD.into()], ..exchange });
        }
        if self.unexpected_clients(&profile)?.find(text).is_some() {
            let why =
                "this reply names another client, and is held until you confirm that it belongs here".into();
            proposed.events.clear();
            proposed.refused.push(Refusal { cause: umc_record::RefusalCause::OtherClient, why });
        }
        exchange.cards = self.make_cards(&profile, &mut exchange, proposed)?.0.of_answer;
        Ok(exchange)
    }
}
