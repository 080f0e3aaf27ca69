//! Tests of the providers and of set-up, against servers on loopback that follow the wire formats.
#![allow(clippy::unwrap_used)]

mod cores;
mod download;
mod egress;
mod faults;
mod mock;
mod probe;
mod quirks;
mod scripted;
mod small_models;
mod wire;

use std::time::Duration;

use umc_model::{
    Api, ApiKey, Choice, Delta, Finish, Message, Model, Options, Request, Result, Role, Timeouts,
};
use umc_worker::Job;

const KEY: &str = "key-7Hq2LmZx90PvTt41";
const QUESTION: &str = "When does the Harrowgate Mills lease end?";
const APIS: [Api; 3] = [Api::Openai, Api::Ollama, Api::Anthropic];

fn options() -> Options {
    let timeouts = Timeouts { retry: Duration::from_millis(1), ..Timeouts::default() };
    Options { key: Some(ApiKey::new(format!(" {KEY}\n"))), system: "Rules.", timeouts, ..Options::default() }
}

fn choice(api: Api, url: &str) -> Choice {
    Choice::Server { api, url: url.into(), model: "tern".into() }
}

fn open(api: Api, url: &str) -> Model {
    Model::open(&choice(api, url), &options(), &Job::default()).unwrap()
}

#[derive(Debug)]
struct Reply {
    text: String,
    reasoning: String,
    finish: Finish,
}

fn ask(model: &mut Model) -> Result<Reply> {
    ask_about(model, QUESTION, &Job::default())
}

fn ask_about(model: &mut Model, question: &str, job: &Job) -> Result<Reply> {
    let messages = [Message::new(Role::System, "Rules."), Message::new(Role::User, question)];
    let (mut text, mut reasoning) = (String::new(), String::new());
    let finish =
        model.reply(&Request { messages: &messages, max_tokens: 50, shape: None }, job, &mut |delta| {
            match delta {
                Delta::Text(more) => text.push_str(more),
                Delta::Reasoning(more) => reasoning.push_str(more),
                Delta::Read { .. } => {}
            }
        })?;
    Ok(Reply { text, reasoning, finish })
}

const fn sendable<T: Send>() {}
const _: () = sendable::<(Model, umc_model::Embedder, umc_model::Error)>();
