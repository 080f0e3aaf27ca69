//! Choosing and trying a model.

use umc_core::Job;
use umc_core::view::{Assistant, Choice, EngineStatus, ModelOffers, ModelStatus, ModelTrial};

use crate::files::{self, Handle};
use crate::shell::{JobId, Reply, Shell};

#[tauri::command]
pub async fn model(shell: Shell) -> Reply<ModelStatus> {
    shell.run(|shell| shell.app.unlocked()?.model()).await
}

#[tauri::command]
pub async fn model_offers(shell: Shell) -> Reply<ModelOffers> {
    shell.run(|shell| Ok(shell.app.model_offers())).await
}

/// Looks for Ollama and LM Studio on this computer.
#[tauri::command]
pub async fn discover_models(shell: Shell, job: JobId) -> Reply<Vec<Choice>> {
    shell.job(job, |shell, job| shell.app.discover_models(job)).await
}

/// The API key goes one way. Without one, the key already stored for that address stays.
#[tauri::command]
pub async fn use_model(
    shell: Shell,
    assistant: Assistant,
    key: Option<String>,
    job: JobId,
) -> Reply<ModelStatus> {
    shell.job(job, move |shell, job| shell.app.unlocked()?.use_model(assistant, key, job)).await
}

#[tauri::command]
pub async fn use_model_file(shell: Shell, file: Handle, job: JobId) -> Reply<ModelStatus> {
    let work = move |shell: &Shell, job: &_| {
        shell.app.unlocked()?.use_model(
            Assistant::Model { choice: Choice::File { path: shell.picked(file)? } },
            None,
            job,
        )
    };
    shell.job(job, work).await
}

/// Downloads one of `ModelOffers::downloads`, and uses it. Progress is in bytes.
#[tauri::command]
pub async fn download_model(shell: Shell, id: String, job: JobId) -> Reply<ModelStatus> {
    shell.job(job, move |shell, job| shell.app.unlocked()?.download_model(&id, shell, job)).await
}

/// Gets the small models that are missing, from their publishers or a folder that it asks for. Progress is in bytes.
#[tauri::command]
pub async fn get_models(shell: Shell, download: bool, job: JobId) -> Reply<()> {
    let work = move |shell: &Shell, job: &_| {
        shell.app.unlocked()?;
        let from = if download { None } else { Some(files::folder(shell)?) };
        shell.app.get_models(from.as_deref(), None, shell, job).map(drop)
    };
    shell.job(job, work).await
}

#[tauri::command]
pub async fn try_model(shell: Shell, job: JobId) -> Reply<ModelTrial> {
    shell.job(job, |shell, job| shell.app.unlocked()?.try_model(shell, job)).await
}

/// Without `tokens`, the app chooses. Gives what the model then has.
#[tauri::command]
pub async fn set_context_tokens(shell: Shell, tokens: Option<u32>, job: JobId) -> Reply<u32> {
    shell.job(job, move |shell, job| shell.app.unlocked()?.set_context_tokens(tokens, job)).await
}

#[tauri::command]
pub async fn engine(shell: Shell) -> Reply<EngineStatus> {
    shell.run(|shell| shell.app.unlocked()?.engine(&Job::default())).await
}

/// Without `threads`, the app chooses.
#[tauri::command]
pub async fn set_threads(shell: Shell, threads: Option<u32>) -> Reply<()> {
    shell.run(move |shell| shell.app.unlocked()?.set_threads(threads)).await
}
