//! A message dialog on Windows, where rfd names a button only if it was really pressed.

use std::sync::mpsc::channel;

use rfd::{AsyncMessageDialog, MessageButtons, MessageDialogResult};
use tauri::WebviewWindow;

/// Waits, away from the main thread, for the index of the button that is pressed. Any other end gives `None`.
pub fn show(window: &WebviewWindow, title: String, text: String, labels: Vec<&'static str>) -> Option<usize> {
    let buttons = match labels[..] {
        [first, second] => MessageButtons::OkCancelCustom(first.into(), second.into()),
        [first, second, third] => {
            MessageButtons::YesNoCancelCustom(first.into(), second.into(), third.into())
        }
        _ => return None,
    };
    let (parent, (opened, dialog)) = (window.clone(), channel());
    let open = move || {
        let dialog = AsyncMessageDialog::new().set_title(title).set_description(text).set_buttons(buttons);
        let _ = opened.send(dialog.set_parent(&parent).show());
    };
    window.run_on_main_thread(open).ok()?;
    match tauri::async_runtime::block_on(dialog.recv().ok()?) {
        MessageDialogResult::Custom(pressed) => labels.iter().position(|label| *label == pressed),
        _ => None,
    }
}
