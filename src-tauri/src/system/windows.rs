//! The session and power messages of Win32, which has no safe interface.
#![allow(unsafe_code)]

use std::ptr::{null, null_mut};

use tauri::WebviewWindow;
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::System::RemoteDesktop::{NOTIFY_FOR_THIS_SESSION, WTSRegisterSessionNotification};
use windows_sys::Win32::UI::Shell::{DefSubclassProc, SetWindowSubclass};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    FindWindowExW, GetWindowThreadProcessId, PBT_APMSUSPEND, PostMessageW, WM_CLOSE, WM_POWERBROADCAST,
    WM_WTSSESSION_CHANGE, WTS_CONSOLE_DISCONNECT, WTS_REMOTE_DISCONNECT, WTS_SESSION_LOCK,
};
use windows_sys::w;

/// Calls `away` when the screen locks or sleep is near. Must be called on the main thread.
pub fn start<F: Fn() + 'static>(window: &WebviewWindow, away: F) {
    let Ok(window) = window.hwnd() else { return };
    let away = Box::into_raw(Box::new(away));
    // SAFETY: this thread owns the window, and `away` is never freed.
    unsafe {
        SetWindowSubclass(window.0, Some(on_message::<F>), 0, away as usize);
        WTSRegisterSessionNotification(window.0, NOTIFY_FOR_THIS_SESSION);
    }
}

unsafe extern "system" fn on_message<F: Fn()>(
    window: HWND,
    message: u32,
    event: WPARAM,
    detail: LPARAM,
    _: usize,
    away: usize,
) -> LRESULT {
    if let (WM_WTSSESSION_CHANGE, WTS_SESSION_LOCK | WTS_CONSOLE_DISCONNECT | WTS_REMOTE_DISCONNECT)
    | (WM_POWERBROADCAST, PBT_APMSUSPEND) = (message, event as u32)
    {
        // SAFETY: `start` passed a pointer to an `F`.
        unsafe { (*(away as *const F))() };
    }
    // SAFETY: the message is passed on as it came.
    unsafe { DefSubclassProc(window, message, event, detail) }
}

/// Questions and file pickers both have the system's dialog class, and take closing as Cancel.
pub fn cancel_dialogs(_: &WebviewWindow) {
    let (mut dialog, mut owner) = (null_mut(), 0);
    // SAFETY: a handle that has gone stale only makes these calls fail.
    unsafe {
        loop {
            dialog = FindWindowExW(null_mut(), dialog, w!("#32770"), null());
            if dialog.is_null() {
                break;
            }
            if GetWindowThreadProcessId(dialog, &mut owner) != 0 && owner == std::process::id() {
                PostMessageW(dialog, WM_CLOSE, 0, 0);
            }
        }
    }
}
