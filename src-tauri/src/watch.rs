//! What happens with time: the automatic lock and the daily backup.

use std::thread::{sleep, spawn};
use std::time::{Duration, SystemTime};

use crate::shell::{JobId, Shell};

const TICK: Duration = Duration::from_secs(1);
/// A tick that comes this late means that the computer slept.
const SLEPT: Duration = Duration::from_secs(15);
const BACKUP_CHECK: Duration = Duration::from_mins(2);
/// Above any id that the page can make up.
const BACKUP_JOB: JobId = JobId::MAX;

fn lock_if_due(shell: &Shell, away: bool) {
    if shell.app.should_lock(SystemTime::now(), away) {
        let _ = shell.lock();
    }
}

pub fn start(shell: Shell) {
    let left = shell.clone();
    crate::system::start(&shell.window, move || lock_if_due(&left, true));
    let backer = shell.clone();
    spawn(move || {
        loop {
            sleep(BACKUP_CHECK);
            // `umc` may have closed or destroyed the last engagement that was shared.
            backer.follow_sharing();
            // A failure is kept for Settings to show.
            let _ = backer.with_job(BACKUP_JOB, |job| backer.app.unlocked()?.back_up_daily(false, job));
        }
    });
    spawn(move || {
        loop {
            let before = SystemTime::now();
            sleep(TICK);
            let slept = before.elapsed().is_ok_and(|waited| waited > SLEPT);
            lock_if_due(&shell, slept);
            #[cfg(windows)]
            crate::system::webview2::remove_crash_dumps(tauri::Manager::app_handle(&shell.window));
        }
    });
}
