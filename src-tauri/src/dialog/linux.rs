//! A message dialog on Linux, with a response of its own for each button.

use std::sync::mpsc::channel;

use gtk::prelude::*;
use gtk::{MessageDialog, ResponseType};
use tauri::WebviewWindow;

/// Waits, away from the main thread, for the index of the button that is pressed. Any other end gives `None`.
pub fn show(window: &WebviewWindow, title: String, text: String, labels: Vec<&'static str>) -> Option<usize> {
    let (parent, (respond, response)) = (window.clone(), channel());
    let open = move || {
        let Ok(parent) = parent.gtk_window() else { return };
        let dialog = MessageDialog::builder().transient_for(&parent).modal(true);
        let dialog = dialog.title(&title).text(&title).secondary_text(&text).build();
        for (index, label) in (0..).zip(labels) {
            let button = dialog.add_button(label, ResponseType::Other(index));
            if index == 0 {
                button.grab_focus();
            }
        }
        dialog.connect_response(move |dialog, pressed| {
            let _ = respond.send(pressed);
            dialog.close();
        });
        dialog.show_all();
    };
    window.run_on_main_thread(open).ok()?;
    match response.recv().ok()? {
        ResponseType::Other(index) => Some(index.into()),
        _ => None,
    }
}
