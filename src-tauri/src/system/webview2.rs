//! Keeps what the page shows from leaving through Microsoft's web view: in a crash dump, or by way of its menu.
#![allow(unsafe_code)]

use std::error::Error;
use std::path::Path;
use std::ptr::null;
use std::sync::mpsc::channel;

use tauri::{AppHandle, Manager, WebviewWindow};
use webview2_com::Microsoft::Web::WebView2::Win32::{
    CreateCoreWebView2EnvironmentWithOptions, ICoreWebView2_11, ICoreWebView2ContextMenuItemCollection,
    ICoreWebView2Controller, ICoreWebView2Environment, ICoreWebView2EnvironmentOptions,
};
use webview2_com::{
    ContextMenuRequestedEventHandler, CoreWebView2EnvironmentOptions,
    CreateCoreWebView2EnvironmentCompletedHandler, take_pwstr, wait_with_pump,
};
use windows_core::{HSTRING, Interface, PCWSTR, PWSTR};
use windows_sys::Win32::System::Com::{COINIT_APARTMENTTHREADED, CoInitializeEx};

/// No menu over selected text, and no SmartScreen, which reports addresses to Microsoft.
const ARGUMENTS: &str = "--disable-features=msWebOOUI,msPdfOOUI,msSmartScreenProtection";
/// Under the web view's own folder.
const CRASH_DUMPS: &str = r"EBWebView\Crashpad\reports";
/// The rest of the menu prints, saves, shares or reloads the page.
const MENU_ITEMS: [&str; 8] =
    ["undo", "redo", "cut", "copy", "paste", "pasteAsPlainText", "selectAll", "spellCheck"];

/// An environment that sends no crash dump to Microsoft, as Tauri's own would. Must be made on the main thread.
pub fn private_environment(tauri: &AppHandle) -> Result<ICoreWebView2Environment, Box<dyn Error>> {
    remove_crash_dumps(tauri);
    create_environment(&tauri.path().app_local_data_dir()?).map_err(|error| {
        let advice = "have it installed or repaired, or use `umc` in a terminal";
        format!("the window needs Microsoft's WebView2 runtime, which didn't start ({error}); {advice}")
            .into()
    })
}

fn create_environment(folder: &Path) -> Result<ICoreWebView2Environment, Box<dyn Error>> {
    let (options, (made, environment)) = (CoreWebView2EnvironmentOptions::default(), channel());
    let completed = CreateCoreWebView2EnvironmentCompletedHandler::create(Box::new(move |outcome, it| {
        let _ = made.send(outcome.map(|()| it));
        Ok(())
    }));
    // SAFETY: nothing else has the options yet, and COM is set up as the window will want it.
    unsafe {
        CoInitializeEx(null(), COINIT_APARTMENTTHREADED.cast_unsigned());
        options.set_is_custom_crash_reporting_enabled(true);
        options.set_additional_browser_arguments(ARGUMENTS.into());
        // Dates in the page follow the web view's language.
        options.set_language(sys_locale::get_locale().unwrap_or_default());
        let options = ICoreWebView2EnvironmentOptions::from(options);
        CreateCoreWebView2EnvironmentWithOptions(
            PCWSTR::null(),
            &HSTRING::from(folder),
            &options,
            &completed,
        )?;
    }
    Ok(wait_with_pump(environment)??.ok_or("it gave no reason")?)
}

/// A dump that isn't sent is still written, and can hold what the page showed. One that is still being written
/// can't be removed yet, so this is called again and again.
pub fn remove_crash_dumps(tauri: &AppHandle) {
    let Ok(folder) = tauri.path().app_local_data_dir() else { return };
    for dump in folder.join(CRASH_DUMPS).read_dir().into_iter().flatten().flatten() {
        let _ = std::fs::remove_file(dump.path());
    }
}

/// Leaves only the items for editing in the menu of a field or a selection.
pub fn limit_menu(window: &WebviewWindow) -> tauri::Result<()> {
    // A runtime from before 2022 has no such event.
    window.with_webview(|view| drop(watch_menu(&view.controller())))
}

fn watch_menu(controller: &ICoreWebView2Controller) -> windows_core::Result<()> {
    // SAFETY: the web view calls this on its own thread, with live arguments.
    let requested = ContextMenuRequestedEventHandler::create(Box::new(|_, request| unsafe {
        request.map_or(Ok(()), |request| keep_editing_items(&request.MenuItems()?))
    }));
    // SAFETY: this is the web view's thread, and the token may be thrown away.
    unsafe {
        controller.CoreWebView2()?.cast::<ICoreWebView2_11>()?.add_ContextMenuRequested(&requested, &mut 0)
    }
}

fn keep_editing_items(items: &ICoreWebView2ContextMenuItemCollection) -> windows_core::Result<()> {
    let (mut count, mut name) = (0, PWSTR::null());
    // SAFETY: both outputs are live, and `take_pwstr` frees the name that it is given.
    unsafe {
        items.Count(&mut count)?;
        for index in (0..count).rev() {
            items.GetValueAtIndex(index)?.Name(&mut name)?;
            let name = take_pwstr(name);
            if !MENU_ITEMS.iter().any(|item| item.eq_ignore_ascii_case(&name)) {
                items.RemoveValueAtIndex(index)?;
            }
        }
    }
    Ok(())
}
