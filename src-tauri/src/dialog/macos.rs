//! An alert on macOS, as a sheet of the window.

use std::sync::mpsc::channel;

use block2::RcBlock;
use objc2_app_kit::{NSAlert, NSAlertFirstButtonReturn, NSTextField};
use objc2_foundation::{MainThreadMarker, NSString, ns_string};
use tauri::WebviewWindow;

/// Waits, away from the main thread, for the index of the button that is pressed. Any other end gives `None`.
pub fn show(window: &WebviewWindow, title: String, text: String, labels: Vec<&'static str>) -> Option<usize> {
    let (parent, (respond, response)) = (window.clone(), channel());
    let open = move || {
        let Some(main) = MainThreadMarker::new() else { return };
        let Some(parent) = crate::system::native_window(&parent, main) else { return };
        let alert = NSAlert::new(main);
        alert.setMessageText(&NSString::from_str(&title));
        // An alert's own text is half as wide as a page, so a quotation would be broken again and lose its indent.
        // A label breaks no line, and the alert grows to fit it.
        let page = NSTextField::labelWithString(&NSString::from_str(&text), main);
        page.setUsesSingleLineMode(false);
        page.sizeToFit();
        alert.setAccessoryView(Some(&page));
        let buttons: Vec<_> =
            labels.iter().map(|label| alert.addButtonWithTitle(&NSString::from_str(label))).collect();
        // AppKit gives Escape only to a button that is titled "Cancel".
        if let Some(dismiss) = buttons.last() {
            dismiss.setKeyEquivalent(ns_string!("\u{1b}"));
        }
        let ended = RcBlock::new(move |pressed| _ = respond.send(pressed - NSAlertFirstButtonReturn));
        alert.beginSheetModalForWindow_completionHandler(parent, Some(&ended));
    };
    window.run_on_main_thread(open).ok()?;
    usize::try_from(response.recv().ok()?).ok()
}
