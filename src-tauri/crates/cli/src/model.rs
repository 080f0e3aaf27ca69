//! `umc model`.

use serde_json::json;
use umc_core::view::{Api, Assistant, Choice, EngineStatus, ModelStatus, ModelTrial, Phase};
use umc_core::{App, Error, Result};

use crate::Done;
use crate::args::{Model, Pick};
use crate::console::{Console, secret, tell};

fn choice(app: &App, pick: Pick) -> Result<Option<Choice>> {
    let Some(model) = pick.model else { return Ok(None) };
    if let Some(url) = pick.endpoint {
        return Ok(Some(Choice::Server { api: pick.api.unwrap_or(Api::Openai), url, model }));
    }
    let path = std::path::absolute(&model)?;
    let mut offered = app.model_offers().files.into_iter().filter(|_| !path.exists());
    let named = offered.find(|file| file.name == model.trim_end_matches(".gguf"));
    Ok(Some(named.map_or(Choice::File { path }, |file| file.choice)))
}

/// For this run only, uses the model that was named; else the stored one, or none if that was chosen; else the first file that is here.
pub fn use_for_now(app: &App, pick: Pick) -> Result<()> {
    match (choice(app, pick)?, app.unlocked()?.model()?.assistant) {
        (Some(choice), _) => app.unlocked()?.borrow_model(choice),
        (None, Some(Assistant::Model { .. } | Assistant::NotesOnly)) => Ok(()),
        (None, _) => app
            .unlocked()?
            .borrow_model(app.model_offers().files.into_iter().next().ok_or(Error::NoModel)?.choice),
    }
}

/// Said wherever an install from source would otherwise just seem to work badly.
pub fn warn_of_missing(app: &App) {
    if let Some(missing) = app.missing_models() {
        let how = if missing.may_download { "umc model get" } else { "umc model get --from FOLDER" };
        tell(&format!("{} To mend that: {how}", missing.warning));
    }
}

fn in_use(status: &ModelStatus) -> String {
    let place = status.place.as_ref().map(|place| format!(" ({place})")).unwrap_or_default();
    format!("In use: {}{place}{}", status.name, if status.trial { "; only good for a try" } else { "" })
}

/// The options that choose this model.
fn as_options(choice: &Choice) -> String {
    match choice {
        Choice::File { path } => format!("--model {}", quoted(&path.to_string_lossy())),
        Choice::Server { api, url, model } => {
            let api = format!("{api:?}").to_lowercase();
            format!("--api {api} --endpoint {url} --model {}", quoted(model))
        }
    }
}

/// One word for a shell, whatever a server or a file is called.
fn quoted(name: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./:".contains(c) || c == std::path::MAIN_SEPARATOR;
    if name.chars().all(is_plain) { name.into() } else { format!("'{}'", name.replace('\'', r"'\''")) }
}

fn list(app: &App, console: &Console) -> Done {
    let (status, offers) = (app.unlocked()?.model()?, app.model_offers());
    let files = offers.files.iter().map(|file| format!("Here: {}", as_options(&file.choice)));
    let downloads = offers.downloads.iter().map(|it| {
        let fit = if it.fits { "" } else { " It is too large for this computer." };
        format!("To download: {} ({:.1} GB). {}{fit}", it.id, it.bytes as f64 / 1e9, it.note)
    });
    let lines = [in_use(&status)].into_iter().chain(files).chain(downloads);
    console.show(json!({ "in_use": status, "files": offers.files, "downloads": offers.downloads }), |_| lines)
}

fn trial_lines(trial: &ModelTrial) -> Vec<String> {
    let (first, speed) = (trial.first_token_seconds, trial.tokens_per_second);
    let checks =
        trial.checks.iter().map(|it| format!("{}: {}", it.what, if it.passed { "yes" } else { "no" }));
    [format!("First word after {first:.1} s, then {speed:.0} tokens a second")]
        .into_iter()
        .chain(checks)
        .collect()
}

fn engine_lines(engine: &EngineStatus) -> [String; 2] {
    let how = if engine.automatic { ", one for each performance core" } else { ", as you set" };
    [format!("Instructions: {}", engine.instructions.join(" ")), format!("Threads: {}{how}", engine.threads)]
}

pub fn run(app: &App, console: &Console, command: Model) -> Done {
    // Getting the small models needs nothing from the vault but the user's proxy.
    let may_use_proxy =
        matches!(command, Model::Get { from: None, to: None }) && app.status().phase == Phase::Locked;
    if may_use_proxy || !matches!(command, Model::Get { .. }) {
        console.unlock(app)?;
    }
    let chosen = |status: ModelStatus| console.show(status, |status| [in_use(status)]);
    match command {
        Model::Use { model, key_file, clipboard, .. } => {
            let otherwise = if clipboard { Assistant::Clipboard } else { Assistant::NotesOnly };
            let assistant = choice(app, model)?.map_or(otherwise, |choice| Assistant::Model { choice });
            let key = key_file.map(|file| secret(Some(&file), "")).transpose()?.map(|key| key.to_string());
            chosen(console.watch("Loading", |job| app.unlocked()?.use_model(assistant, key, job))?)
        }
        Model::Download { name } => {
            chosen(console.watch("Downloading", |job| app.unlocked()?.download_model(&name, console, job))?)
        }
        Model::Context { tokens, auto, model } => {
            use_for_now(app, model)?;
            let tokens = console.watch("Loading", |job| match tokens.is_some() || auto {
                true => app.unlocked()?.set_context_tokens(tokens, job),
                false => app.unlocked()?.model_context(job),
            })?;
            console
                .show(json!({ "tokens": tokens }), |_| [format!("The model takes {tokens} tokens at once.")])
        }
        Model::Engine { threads, auto } => {
            if threads.is_some() || auto {
                app.unlocked()?.set_threads(threads)?;
            }
            console.show(console.watch("Starting", |job| app.unlocked()?.engine(job))?, engine_lines)
        }
        Model::Get { from, to } => {
            let folder = console
                .watch("Fetching", |job| app.get_models(from.as_deref(), to.as_deref(), console, job))?;
            match to {
                Some(_) => console.wrote(&folder),
                None => console.done("The models for search and scans are installed."),
            }
        }
        Model::List => list(app, console),
        Model::Find => {
            let found = console.watch("Looking", |job| app.discover_models(job))?;
            console.list(&found, as_options, "Neither Ollama nor LM Studio answered with a model.")
        }
        Model::Test { model } => {
            use_for_now(app, model)?;
            console
                .show(console.watch("Testing", |job| app.unlocked()?.try_model(console, job))?, trial_lines)
        }
    }
}
