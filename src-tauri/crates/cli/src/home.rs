//! The home as a whole: its keys, settings, checks and backups.

use std::path::{Path, PathBuf};

use serde_json::json;
use umc_core::view::{Code, DateOrder, Phase, Status};
use umc_core::{App, Error, Key, Unlocked, count};

use crate::Done;
use crate::args::{Dates, Passphrase, Settings};
use crate::console::{Console, new_secret, read_text, tell, unlock_with};

fn warn_of_folder(status: &Status) {
    let Some(place) = &status.unsafe_place else { return };
    tell(&format!("{} is on {place}, where an open vault can be damaged.", status.home));
    if let Some(better) = &status.local_home {
        tell(&format!("A better place is {better}."));
    }
}

pub fn init(app: &App, console: &Console) -> Done {
    let status = app.status();
    if status.phase != Phase::Fresh {
        return Err(Error::Vault(umc_vault::Error::HomeExists));
    }
    warn_of_folder(&status);
    let passphrase = new_secret(console.options.passphrase_file.as_deref(), "Choose a passphrase")?;
    let key = umc_core::make_recovery_key(&passphrase)?;
    let advice = "This is your recovery key. Keep it away from this computer: it is the only other way in.";
    // Printed first, so that no home exists whose recovery key nobody was given.
    console.show(json!({ "recovery_key": *key }), |_| [advice.to_owned(), String::new(), key.to_string()])?;
    let created = app.create(&passphrase, &key);
    if app.status().phase == Phase::Fresh {
        tell("The vault wasn't set up.");
    }
    created?;
    tell(&format!(
        "Your vaults are in {}. Open an engagement with: umc session new ID --client NAME",
        status.home
    ));
    Ok(true)
}

pub fn passphrase(app: &App, console: &Console, change: &Passphrase) -> Done {
    let new = || new_secret(change.new_passphrase_file.as_deref(), "New passphrase");
    match &change.recovery_key_file {
        Some(file) => unlock_with(app, Some(Key::new(&new()?, Some(&read_text(file)?))))?,
        None => {
            let old = console.passphrase()?;
            unlock_with(app, Some(Key::new(&old, None)))?;
            app.unlocked()?.change_passphrase(&old, &new()?)?;
        }
    }
    console.done(
        "The passphrase is changed. The recovery key is the same, and older backups keep the old passphrase.",
    )
}

pub fn settings(app: &App, console: &Console, change: Settings) -> Done {
    if let Some(name) = change.name {
        app.unlocked()?.set_settings(&umc_core::view::Settings { name, ..app.unlocked()?.settings()? })?;
    }
    if let Some(dates) = change.dates.map(Dates::order) {
        app.unlocked()?.set_settings(&umc_core::view::Settings { dates, ..app.unlocked()?.settings()? })?;
    }
    if let proxy @ Some(_) = change.proxy {
        app.unlocked()?.set_settings(&umc_core::view::Settings { proxy, ..app.unlocked()?.settings()? })?;
    }
    if change.backup_folder.is_some() || change.no_daily_backups {
        console.watch("Backing up", |job| app.unlocked()?.set_backup_folder(change.backup_folder, job))?;
    }
    let (settings, backups) = (app.unlocked()?.settings()?, app.unlocked()?.backups()?);
    let order = app.unlocked()?.date_order()?;
    let first = if order == DateOrder::DayFirst { "day" } else { "month" };
    let lines = [
        format!("Name on reports: {}", if settings.name.is_empty() { "none" } else { &settings.name }),
        format!("Dates: {first} first{}", if settings.dates.is_none() { ", as on this system" } else { "" }),
        format!("Daily backups: {}", backups.folder.as_deref().unwrap_or("off")),
        format!("Last backup: {}", backups.last.map_or("never".into(), |time| format!("{time:.0}"))),
    ];
    console
        .show(json!({ "settings": settings, "date_order": order, "backups": backups, "policy": app.status().policy }), |_| lines)
}

pub fn check(app: &App, console: &Console) -> Done {
    warn_of_folder(&app.status());
    let home = app.unlocked()?;
    let checked = console.watch("Checking", |job| home.check(job))?;
    let line = |it: &umc_core::view::Checked| match &it.problem {
        Some(problem) => format!("{}: {problem}", it.session),
        None => format!("{}: sound, {}", it.session, count(it.entries as usize, "entry")),
    };
    console.list(&checked, line, "There is no vault to check yet.")?;
    Ok(checked.iter().all(|it| it.problem.is_none()))
}

pub fn backup(home: &Unlocked, console: &Console, file: &Path) -> Done {
    console.watch("Backing up", |job| home.back_up(file, job))?;
    console.wrote(file)
}

pub fn restore(app: &App, console: &Console, file: &Path, recovery_key_file: Option<PathBuf>) -> Done {
    let recovery_key = recovery_key_file.as_deref().map(read_text).transpose()?;
    let passphrase = match app.status().phase {
        Phase::Fresh if recovery_key.is_some() => {
            new_secret(console.options.passphrase_file.as_deref(), "Choose a new passphrase")?
        }
        _ => console.passphrase()?,
    };
    warn_of_folder(&app.status());
    if app.status().phase == Phase::Locked {
        match unlock_with(app, Some(Key::new(&passphrase, None))) {
            Err(error) if error.code() == Code::WrongPassphrase && recovery_key.is_some() => {
                unlock_with(app, Some(Key::new(&passphrase, recovery_key.as_ref())))?
            }
            unlocked => unlocked?,
        }
    }
    let key = Key::new(&passphrase, recovery_key.as_ref());
    let restored = console.watch("Restoring", |job| app.restore(file, key, console, job))?;
    console.list(
        &restored,
        |it| format!("{}: {}", it.session, it.outcome),
        "The backup holds no engagement.",
    )?;
    Ok(restored.iter().all(|it| !it.still_needed))
}
