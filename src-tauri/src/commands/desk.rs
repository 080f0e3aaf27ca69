//! What the page can't do for itself: pick files, copy, zoom, and watch long work.

use crate::files::{self, Picked, Purpose};
use crate::shell::{JobId, Reply, Shell};

/// Opens the system's picker. Dropped files come the same way, in the `dropped` event.
#[tauri::command]
pub async fn pick(shell: Shell, purpose: Purpose) -> Reply<Vec<Picked>> {
    shell.run(move |shell| files::pick(shell, purpose)).await
}

#[tauri::command]
pub async fn copy(shell: Shell, text: String, html: Option<String>) -> Reply<()> {
    shell.run(move |shell| shell.copy(&text, html.as_deref())).await
}

/// `[done, total]`; the total is 0 while it isn't known.
#[tauri::command]
pub fn progress(shell: Shell, job: JobId) -> (u64, u64) {
    shell.find_job(job).map(|job| job.progress()).unwrap_or_default()
}

/// Also stops a reply.
#[tauri::command]
pub fn cancel(shell: Shell, job: JobId) {
    shell.cancel(job);
}

#[tauri::command]
pub fn zoom(window: tauri::WebviewWindow, factor: f64) -> tauri::Result<()> {
    window.set_zoom(factor.clamp(0.5, 3.0))
}
