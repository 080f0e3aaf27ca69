//! What Tauri doesn't offer: hearing that the user has left, and taking a native dialog away.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod native;

use std::thread::{sleep, spawn};
use std::time::{Duration, Instant};

pub use native::start;

use crate::shell::Shell;

/// Time for a question that was on its way to the screen to arrive there.
const ON_ITS_WAY: Duration = Duration::from_millis(400);
const AGAIN: Duration = Duration::from_millis(50);

/// Cancels every open dialog, and the questions waiting behind it. To the asker, each was dismissed.
pub fn cancel_dialogs(shell: Shell) {
    spawn(move || {
        let started = Instant::now();
        while started.elapsed() < ON_ITS_WAY || shell.asking.is_locked() {
            let window = shell.window.clone();
            let _ = shell.window.run_on_main_thread(move || native::cancel_dialogs(&window));
            sleep(AGAIN);
        }
    });
}
