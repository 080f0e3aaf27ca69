//! Tests of the engine, with real models, and of the providers against real servers.
//! A worker is this same program, so there is no standard test harness.
#![allow(clippy::unwrap_used)]

mod changes;
mod chat;
mod embed;
mod files;
mod provisions;
mod saved;
mod servers;
mod template;

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use libtest_mimic::{Arguments, Trial};
use umc_model::{Choice, Delta, Finish, Message, Model, Options, Request, Result, Role, Shape};
use umc_worker::Job;

const SYSTEM: &str = "You are a careful assistant to a lawyer. You answer in plain words, and briefly.";

fn main() {
    umc_engine::serve_if_worker();
    let trials = [
        changes::trials(),
        chat::trials(),
        embed::trials(),
        files::trials(),
        provisions::trials(),
        saved::trials(),
        servers::trials(),
        template::trials(),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials.into_iter().flatten().collect()).exit()
}

fn trial<F: Fn() + Send + 'static>(test: F) -> Trial {
    Trial::test(std::any::type_name::<F>().trim_start_matches("engine::"), move || {
        test();
        Ok(())
    })
}

/// A process can start llama.cpp only once at a time, so the tests that do it here take turns.
fn turn_at_llama_cpp() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn model_file(name: &str) -> PathBuf {
    let folder = std::env::var_os("UMC_MODELS").expect("UMC_MODELS must name the folder of test models");
    let path = PathBuf::from(folder).join(name);
    assert!(path.is_file(), "{} is missing; run `cargo xtask test`", path.display());
    path
}

fn chat_file() -> PathBuf {
    model_file("SmolLM2-135M-Instruct-Q8_0.gguf")
}

fn embedder_file() -> PathBuf {
    model_file("e5-small-v2-Q8_0.gguf")
}

/// Shared by the tests that don't look at the cache, so that the model is hashed once.
/// Tests run side by side, so each has one thread.
fn options() -> Options {
    Options {
        system: SYSTEM,
        cache: PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("engine"),
        threads: std::num::NonZeroU8::new(1),
        ..Options::default()
    }
}

fn open(path: impl Into<PathBuf>, options: &Options) -> Result<Model> {
    Model::open(&Choice::File { path: path.into() }, options, &Job::default())
}

fn conversation(question: &str) -> Vec<Message> {
    vec![
        Message::new(Role::System, format!("{SYSTEM}\n\nThe client is Quillon Ferries.")),
        Message::new(Role::User, question),
    ]
}

fn shape(grammar: &str) -> Shape<'_> {
    Shape { grammar, schema: &serde_json::Value::Null }
}

fn ask(
    model: &mut Model,
    messages: &[Message],
    max_tokens: u32,
    grammar: Option<&str>,
) -> Result<(String, Finish)> {
    let mut text = String::new();
    let finish = model.reply(
        &Request { messages, max_tokens, shape: grammar.map(shape) },
        &Job::default(),
        &mut |delta| {
            if let Delta::Text(more) = delta {
                text.push_str(more);
            }
        },
    )?;
    Ok((text, finish))
}

/// Ends a worker that the test itself started.
fn kill(worker: u32) {
    use sysinfo::{Pid, ProcessesToUpdate, System};
    let (mut system, worker) = (System::new().unwrap(), Pid::from_u32(worker));
    system.refresh_processes(ProcessesToUpdate::Some(&[worker]), true);
    assert!(system.process(worker).unwrap().kill());
}
