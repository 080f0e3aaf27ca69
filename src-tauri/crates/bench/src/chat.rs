//! The wait for a reply's first token, with the built-in engine.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{from_value, json};
use umc_core::Job;
use umc_core::view::{Assistant, Change, ReadAs};
use umc_engine::Plain;
use umc_model::{Api, Choice, Message, Request};
use umc_protocol::prompt::SYSTEM;
use umc_testkit::ScriptedServer;

use crate::figures::{Goal, compare, median, median_of, since, state};
use crate::office::{Office, Yes};

const ANCHORS: u32 = 20;
const CONVERSATION_TOKENS: u32 = 2_500;
const DOCUMENT_BYTES: usize = 6_000;
/// What typing a question takes a quick typist.
const TYPING: Duration = Duration::from_secs(5);
/// For the work that follows a turn to end.
const PAUSE: Duration = Duration::from_millis(500);

/// Sends a message. Gives the time from `started` to the first token, and the messages that the model had.
/// The reply is stopped there, unless it is to be `whole`.
fn send(office: &Office, id: &str, text: &str, started: Instant, whole: bool) -> Result<(f64, Vec<Message>)> {
    let (engagement, job, mut first) = (office.app.engagement(id)?, Job::default(), None);
    let turn = engagement.send(Some(text), &Yes, &job, &mut |update| {
        if !update.more.is_empty() {
            first.get_or_insert_with(|| since(started));
            (!whole).then(|| job.cancel());
        }
    })?;
    let given = engagement.given(turn.id)?.into_iter();
    let messages = from_value(given.map(|it| json!({ "role": it.role, "content": it.text })).collect())?;
    ensure!(turn.requests.is_empty(), "the model asked for context, so its first prompt isn't known");
    engagement.save_engine_state()?;
    Ok((first.context("the model said nothing")?, messages))
}

/// Enters an engagement, types for a while, and asks a question there.
fn enter_and_ask(office: &mut Office, id: &str, typing: Duration) -> Result<(f64, Vec<Message>)> {
    let (question, started) = (office.writer.question(), Instant::now());
    office.app.engagement(id)?.enter()?;
    sleep(typing);
    send(office, id, &question, if typing.is_zero() { started } else { Instant::now() }, false)
}

fn first_token(peer: &mut Plain, messages: &[Message]) -> Result<f64> {
    sleep(PAUSE);
    Ok(peer.reply(&Request { messages, max_tokens: 1, shape: None })?.until_first.as_secs_f64() * 1e3)
}

pub fn after_switch(office: &mut Office, peer: &mut Plain) -> Result<()> {
    let Some(contract) = &office.options.contract else {
        println!("First word after a switch: skipped, since it needs --contract FILE");
        return Ok(());
    };
    let contract = std::fs::read_to_string(contract).context("the contract can't be read")?;
    let clients = (0..=office.options.runs).map(|_| office.session(ANCHORS)).collect::<Result<Vec<_>>>()?;
    office.use_engine()?;
    let (mut first_visits, mut theirs) = (Vec::new(), Vec::new());
    for id in &clients {
        let (time, mut messages) = enter_and_ask(office, id, Duration::ZERO)?;
        messages[0].text = messages[0].text.replacen(SYSTEM, &contract, 1);
        first_visits.push(time);
        theirs.push(first_token(peer, &messages)?);
    }
    // In its first call the peer has read the contract, which it keeps from then on.
    let theirs = ("the peer", median(theirs.split_off(1)));
    let what = |when| format!("First word after a switch, {when}");
    for (when, typing) in [("once a question is typed", TYPING), ("sent at that instant", Duration::ZERO)] {
        office.restart()?;
        let ours = median_of(&clients[1..], |id| Ok(enter_and_ask(office, id, typing)?.0))?;
        compare(&what(when), ours, "ms", theirs, Goal::Faster(5.0));
    }
    let first_visit = median(first_visits.split_off(1));
    compare(&what("at that instant, to a client never seen"), first_visit, "ms", theirs, Goal::None);
    Ok(())
}

/// An engagement whose conversation fills so many tokens. A scripted server has written its replies.
fn long_conversation(office: &mut Office) -> Result<String> {
    let (id, server) = (office.session(3)?, ScriptedServer::start());
    office.app.engagement(&id)?.change(Change::Transcripts { keep: true }, &Yes)?;
    let choice = Choice::Server { api: Api::Openai, url: server.url(), model: "scripted".into() };
    office.app.unlocked()?.use_model(Assistant::Model { choice }, None, &Job::default())?;
    let mut counter = office.bare_engine()?;
    loop {
        let reply = office.writer.prose(300);
        server.push(&reply);
        let (_, messages) = send(office, &id, &format!("Tidy this up: {reply}"), Instant::now(), true)?;
        if counter.count_tokens(&messages, &Job::default())? >= Some(CONVERSATION_TOKENS - 150) {
            return Ok(id);
        }
    }
}

pub fn after_restart(office: &mut Office, peer: &mut Plain) -> Result<()> {
    let id = long_conversation(office)?;
    office.use_engine()?;
    let (again, messages) = enter_and_ask(office, &id, Duration::ZERO)?;
    let tokens = office.bare_engine()?.count_tokens(&messages, &Job::default())?.unwrap_or_default();
    peer.forget();
    let theirs = ("the peer reading it again", first_token(peer, &messages)?);
    for (when, typing) in [("once a question is typed", TYPING), ("sent at that instant", Duration::ZERO)] {
        let ours = median_of(0..office.options.runs, |_| {
            office.restart()?;
            Ok(enter_and_ask(office, &id, typing)?.0)
        })?;
        let what = format!("First word in a reopened conversation of {tokens} tokens, {when}");
        compare(&what, ours, "ms", theirs, Goal::Faster(10.0));
    }
    state("The same with nothing saved", again, "ms");
    Ok(())
}

/// The floor is the peer with all but the last message in its cache.
pub fn second_question(office: &mut Office, peer: &mut Plain) -> Result<()> {
    let (id, text) = (office.session(3)?, office.writer.prose(DOCUMENT_BYTES));
    office.umc(&["doc", "add", &id, &office.file("minutes.txt", &text)?.to_string_lossy()])?;
    office.use_engine()?;
    let engagement = office.app.engagement(&id)?;
    engagement.enter()?;
    engagement.attach(&[engagement.document_named("minutes.txt")?])?;
    let mut pairs = Vec::new();
    for _ in 0..=office.options.runs {
        let question = office.writer.question();
        let (ours, messages) = send(office, &id, &question, Instant::now(), false)?;
        let last = engagement.chat()?.turns.pop().and_then(|turn| turn.read.into_iter().next());
        ensure!(last.is_some_and(|it| it.read_as == ReadAs::Whole), "the document wasn't sent whole");
        let mut earlier = messages.clone();
        earlier.last_mut().context("the prompt is empty")?.text.clear();
        first_token(peer, &earlier)?;
        pairs.push((ours, if pairs.is_empty() { ours } else { first_token(peer, &messages)? }));
        sleep(PAUSE);
    }
    state("First question about an attached document", pairs.remove(0).0, "ms");
    // Questions differ in length, so this is the one with the median ratio.
    pairs.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
    let (ours, least) = pairs[pairs.len() / 2];
    compare("A later question about it", ours, "ms", ("only the new tokens", least), Goal::Within(1.2));
    Ok(())
}
