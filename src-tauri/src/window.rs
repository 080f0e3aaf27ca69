//! The one window. It keeps nothing on disk, goes nowhere, and opens nothing.

use std::error::Error;

use tauri::webview::NewWindowResponse;
use tauri::{
    AppHandle, DragDropEvent, Emitter, Manager, RunEvent, Url, WebviewUrl, WebviewWindow, WindowEvent,
};
use umc_core::view::Code;

use crate::shell::Shell;
#[cfg(windows)]
use crate::system::webview2;

fn is_own_page(url: &Url) -> bool {
    let own = if cfg!(windows) { ("http", Some("tauri.localhost")) } else { ("tauri", Some("localhost")) };
    (url.scheme(), url.host_str()) == own
}

pub fn open(tauri: &AppHandle) -> Result<WebviewWindow, Box<dyn Error>> {
    let window = WebviewWindow::builder(tauri, "main", WebviewUrl::default())
        .title("UMC Vault")
        .inner_size(1280.0, 800.0)
        .min_inner_size(800.0, 520.0)
        .prevent_overflow()
        .incognito(!cfg!(feature = "automation"))
        .general_autofill_enabled(false)
        .on_navigation(is_own_page)
        .on_new_window(|_, _| NewWindowResponse::Deny)
        .on_download(|_, _| false)
        // F5 would drop what is being typed, and Ctrl+P would hand the page to the print spooler.
        .browser_accelerator_keys(false);
    #[cfg(windows)]
    let window = window.with_environment(webview2::private_environment(tauri)?);
    let window = window.build()?;
    #[cfg(windows)]
    webview2::limit_menu(&window)?;
    Ok(window)
}

/// Ends the app, unless the user wants to keep unsaved work.
fn quit(shell: &Shell) {
    let shell = shell.for_new_work();
    std::thread::spawn(move || {
        if !shell.app.quit(&shell).is_err_and(|error| error.code() == Code::Cancelled) {
            shell.listener.stop();
            shell.window.app_handle().exit(0);
        }
    });
}

pub fn listen(shell: &Shell) {
    let (window, shell) = (shell.window.clone(), shell.clone());
    window.on_window_event(move |event| match event {
        WindowEvent::CloseRequested { api, .. } => {
            api.prevent_close();
            quit(&shell);
        }
        WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) => {
            let files: Vec<_> = paths.iter().map(|path| shell.admit(path.clone())).collect();
            let _ = shell.window.emit("dropped", files);
        }
        _ => {}
    });
}

/// Quitting from the system's menu asks as closing the window does.
pub fn on_exit_request(tauri: &AppHandle, event: RunEvent) {
    if let (RunEvent::ExitRequested { code: None, api, .. }, Some(shell)) =
        (event, tauri.try_state::<Shell>())
    {
        api.prevent_exit();
        quit(&shell);
    }
}
