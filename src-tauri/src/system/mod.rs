//! What Tauri doesn't offer: hearing that the user has left, and taking a dialog or the page's process away.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod native;
#[cfg(windows)]
pub mod webview2;

pub use native::*;
