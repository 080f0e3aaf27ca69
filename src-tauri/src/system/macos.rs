//! AppKit's notifications and sheets.
#![allow(unsafe_code)]

use std::ptr::NonNull;

use block2::RcBlock;
use objc2_app_kit::{
    NSModalResponseCancel, NSWindow, NSWorkspace, NSWorkspaceSessionDidResignActiveNotification,
    NSWorkspaceWillSleepNotification,
};
use objc2_foundation::{
    MainThreadMarker, NSDistributedNotificationCenter, NSNotification, NSNotificationCenter, ns_string,
};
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

/// AppKit's side of the window.
pub fn native_window(window: &WebviewWindow, _: MainThreadMarker) -> Option<&NSWindow> {
    // SAFETY: Tauri gives a live window, and this is the main thread.
    unsafe { window.ns_window().ok()?.cast::<NSWindow>().as_ref() }
}

/// Questions and file pickers are both sheets of the one window.
pub fn cancel_dialogs(window: &WebviewWindow) {
    let Some(window) = MainThreadMarker::new().and_then(|main| native_window(window, main)) else { return };
    if let Some(sheet) = window.attachedSheet() {
        window.endSheet_returnCode(&sheet, NSModalResponseCancel);
    }
}
