//! GTK, logind and the desktops' screen savers.

use std::thread::spawn;

use gtk::prelude::*;
use tauri::WebviewWindow;
use webkit2gtk::WebViewExt;
use zbus::blocking::{Connection, MessageIterator, Proxy};
use zbus::zvariant::{OwnedFd, OwnedObjectPath};

const LOGIND: &str = "org.freedesktop.login1";

/// Calls `away` when the screen locks or sleep is near. Must be called on the main thread.
pub fn start(_: &WebviewWindow, away: impl Fn() + Clone + Send + 'static) {
    keep_no_recent_files();
    // Without these services there is still the idle lock, and the lock on waking.
    for listen in [before_sleep, on_session_lock, on_screen_saver] {
        let away = away.clone();
        spawn(move || listen(away));
    }
}

/// A picked file's name may be a client's. GTK's setting for this won't do: with it off, a pick empties
/// the list that the user's other programs share. So the method that writes the list is taken away.
#[allow(unsafe_code)]
fn keep_no_recent_files() {
    // SAFETY: the class is public and stays referenced, its method may be null, and only this thread uses GTK.
    unsafe {
        let class = gtk::glib::gobject_ffi::g_type_class_ref(gtk::ffi::gtk_recent_manager_get_type());
        (*class.cast::<gtk::ffi::GtkRecentManagerClass>()).changed = None;
    }
}

fn logind() -> zbus::Result<Proxy<'static>> {
    Proxy::new(&Connection::system()?, LOGIND, "/org/freedesktop/login1", format!("{LOGIND}.Manager"))
}

fn before_sleep(away: impl Fn()) -> zbus::Result<()> {
    let logind = logind()?;
    // Sleep waits, for a few seconds at most, while this is held: the keys go before memory is frozen.
    let delay = || logind.call::<_, _, OwnedFd>("Inhibit", &("sleep", "UMC Vault", "Locking", "delay")).ok();
    let mut _held = delay();
    for signal in logind.receive_signal("PrepareForSleep")? {
        let is_near: bool = signal.body().deserialize()?;
        if is_near {
            away();
        }
        _held = if is_near { None } else { delay() };
    }
    Ok(())
}

fn on_session_lock(away: impl Fn()) -> zbus::Result<()> {
    let logind = logind()?;
    let path: OwnedObjectPath = logind.call("GetSession", &"auto")?;
    let session = Proxy::new(logind.connection(), LOGIND, path, format!("{LOGIND}.Session"))?;
    session.receive_signal("Lock")?.for_each(|_| away());
    Ok(())
}

/// GNOME, KDE, Cinnamon, MATE and Xfce send the same signal, each under a name of its own.
fn on_screen_saver(away: impl Fn()) -> zbus::Result<()> {
    let rule = "type='signal',member='ActiveChanged'";
    for signal in MessageIterator::for_match_rule(rule, &Connection::session()?, None)?.flatten() {
        let is_saver = signal.header().interface().is_some_and(|name| name.ends_with(".ScreenSaver"));
        if is_saver && signal.body().deserialize().unwrap_or(false) {
            away();
        }
    }
    Ok(())
}

pub fn cancel_dialogs(_: &WebviewWindow) {
    let dialogs =
        gtk::Window::list_toplevels().into_iter().filter_map(|it| it.downcast::<gtk::Dialog>().ok());
    dialogs.filter(|it| it.is_visible()).for_each(|it| it.response(gtk::ResponseType::Cancel));
}

/// Loads the page again in a new process. The old one's freed memory holds the passphrase and all that it showed.
pub fn replace_page_process(window: &WebviewWindow) {
    // WebDriver would take it for a crash.
    if !cfg!(feature = "automation") {
        let _ = window.with_webview(|view| {
            view.inner().terminate_web_process();
            view.inner().reload();
        });
    }
}
