//! How fast the built-in engine writes where it can draft, and how soon a reply's cards follow it.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use umc_core::{Job, form_prompt};
use umc_engine::{Plain, Written};
use umc_model::{Delta, Message, Model, Request, Role, Shape};
use umc_protocol::prompt::SYSTEM;
use umc_protocol::propose::{Candidates, Form, SCHEMA};

use crate::figures::{Goal, compare, median, timed};
use crate::office::{Office, Yes};

const MAX_TOKENS: u32 = 200;

/// Model-written messages of each kind.
#[derive(Deserialize)]
struct Messages {
    revise: Vec<String>,
    quote: Vec<String>,
    tell: Vec<String>,
    other: Vec<String>,
}

fn messages() -> Result<Messages> {
    Ok(serde_json::from_str(include_str!("../writing.json"))?)
}

fn form_of(message: &str) -> Result<Form> {
    Candidates::of(message, "").forms().into_iter().next().context("a message has nothing to propose")
}

fn write(model: &mut Model, request: &Request) -> Result<Written> {
    let (started, mut text, mut times) = (Instant::now(), String::new(), Vec::new());
    let finish = model.reply(request, &Job::default(), &mut |delta| {
        if let Delta::Text(more) = delta {
            text.push_str(more);
            times.push(started.elapsed());
        }
    })?;
    let (&until_first, &until_last) = times.first().zip(times.last()).context("the model said nothing")?;
    Ok(Written { text, tokens: finish.tokens, until_first, until_last })
}

/// Tokens a second over some replies, each from its first token on.
pub fn rate(replies: &[Written]) -> f64 {
    let seconds: f64 = replies.iter().map(|it| (it.until_last - it.until_first).as_secs_f64()).sum();
    replies.iter().map(|it| f64::from(it.tokens.saturating_sub(1))).sum::<f64>() / seconds
}

pub fn prose_prompt(message: &str) -> Vec<Message> {
    vec![Message::new(Role::System, SYSTEM), Message::new(Role::User, message)]
}

pub fn run(office: &mut Office, peer: &mut Plain) -> Result<()> {
    let (Messages { revise, quote, tell, other }, mut model) = (messages()?, office.bare_engine()?);
    let prose = |messages: &[String]| messages.iter().map(|it| (prose_prompt(it), None)).collect::<Vec<_>>();
    let forms = tell.iter().map(|it| form_of(it).map(|form| (form_prompt(&form), Some(form.grammar))));
    for (what, prompts, goal) in [
        ("Revising a letter", prose(&revise), 2.0),
        ("Quoting a clause", prose(&quote), 2.0),
        ("Writing proposals", forms.collect::<Result<_>>()?, 2.0),
        ("Other replies", prose(&other), 0.95),
    ] {
        let (mut ours, mut theirs, mut same) = (Vec::new(), Vec::new(), 0);
        for (messages, grammar) in &prompts {
            let shape = grammar.as_deref().map(|grammar| Shape { grammar, schema: &SCHEMA });
            let request = Request { messages, max_tokens: MAX_TOKENS, shape };
            let (our, their) = (write(&mut model, &request)?, peer.reply(&request)?);
            same += usize::from(our.text == their.text);
            ours.push(our);
            theirs.push(their);
        }
        compare(what, rate(&ours), "tokens a second", ("the peer", rate(&theirs)), Goal::Reaches(goal));
        // Prose is sampled, so only these can be expected to agree.
        if prompts[0].1.is_some() {
            println!("  Word for word the peer's: {same} of {}", prompts.len());
        }
    }
    Ok(())
}

pub fn cards(office: &mut Office, peer: &mut Plain) -> Result<()> {
    let id = office.session(3)?;
    office.use_engine()?;
    let (engagement, job) = (office.app.engagement(&id)?, Job::default());
    engagement.enter()?;
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for message in messages()?.tell {
        engagement.open_conversation(None)?;
        ensure!(engagement.send(Some(&message), &Yes, &job, &mut |_| {})?.proposing, "no second call is due");
        ours.push(timed(|| engagement.propose(&job))?);
        engagement.save_engine_state()?;
        let form = form_of(&message)?;
        let shape = Some(Shape { grammar: &form.grammar, schema: &SCHEMA });
        peer.forget();
        theirs.push(timed(|| {
            peer.reply(&Request { messages: &form_prompt(&form), max_tokens: MAX_TOKENS, shape })
        })?);
    }
    let cold = ("the same call made cold", median(theirs));
    compare("From the end of a reply to its cards", median(ours), "ms", cold, Goal::Within(0.5));
    Ok(())
}
