//! AppKit's notifications and sheets.
#![allow(unsafe_code)]

use std::ptr::NonNull;

use block2::RcBlock;
use objc2_app_kit::{
    NSModalResponseCancel, NSWindow, NSWorkspace, NSWorkspaceSessionDidResignActiveNotification,
    NSWorkspaceWillSleepNotification,
};
use objc2_foundation::{NSDistributedNotificationCenter, NSNotification, NSNotificationCenter, ns_string};
use tauri::WebviewWindow;

/// Calls `away` when the screen locks or sleep is near. Must be called on the main thread.
pub fn start(_: &WebviewWindow, away: impl Fn() + Send + Sync + 'static) {
    let block = RcBlock::new(move |_: NonNull<NSNotification>| away());
    let (workspace, system) = (
        NSWorkspace::sharedWorkspace().notificationCenter(),
        NSDistributedNotificationCenter::defaultCenter(),
    );
    // SAFETY: the names are constants of AppKit, and the block may run on any thread.
    unsafe {
        let observed: [(&NSNotificationCenter, _); 3] = [
            (&workspace, NSWorkspaceWillSleepNotification),
            (&workspace, NSWorkspaceSessionDidResignActiveNotification),
            (&system, ns_string!("com.apple.screenIsLocked")),
        ];
        for (center, name) in observed {
            // The center keeps the observer for as long as the app runs.
            center.addObserverForName_object_queue_usingBlock(Some(name), None, None, &block);
        }
    }
}

/// Questions and file pickers are both sheets of the one window.
pub fn cancel_dialogs(window: &WebviewWindow) {
    let Ok(window) = window.ns_window() else { return };
    // SAFETY: Tauri gave a live window, and this is the main thread.
    let window = unsafe { &*window.cast::<NSWindow>() };
    if let Some(sheet) = window.attachedSheet() {
        window.endSheet_returnCode(&sheet, NSModalResponseCancel);
    }
}
