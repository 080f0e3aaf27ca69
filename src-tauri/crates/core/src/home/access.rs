//! Creating, unlocking and locking the home.

use std::time::{Duration, SystemTime};

use umc_vault::{Home, RecoveryKey};
use zeroize::Zeroizing;

use crate::consent::confirm;
use crate::engagement::state::Engagements;
use crate::home::app::{State, UnlockedState};
use crate::home::disk::unsafe_place;
use crate::home::settings::SETTINGS;
use crate::view::{Phase, Status};
use crate::{App, Ask, Error, Need, Question, Result, Unlocked};

/// What the user typed to get in.
#[derive(Clone, Copy)]
pub struct Key<'a> {
    pub(crate) passphrase: &'a str,
    pub(crate) recovery_key: Option<&'a str>,
}

impl<'a> Key<'a> {
    /// With a recovery key, the passphrase becomes the new one.
    pub fn new(passphrase: &'a str, recovery_key: Option<&'a Zeroizing<String>>) -> Self {
        Self { passphrase, recovery_key: recovery_key.map(|key| key.as_str()) }
    }
}

/// Checks a new passphrase, and gives the recovery key to keep before [`App::create`] writes anything.
pub fn make_recovery_key(passphrase: &str) -> Result<Zeroizing<String>> {
    umc_vault::check_passphrase(passphrase)?;
    Ok(RecoveryKey::make().reveal())
}

impl App {
    /// What can be known without a key.
    pub fn status(&self) -> Status {
        let home = self.folders.home();
        let policy = self.policy().cloned();
        let needs_introduction = self.unlocked().and_then(|it| it.needs_introduction()).unwrap_or(false);
        Status {
            phase: match self.unlocked() {
                Ok(_) => Phase::Unlocked,
                Err(_) if Home::exists(home) => Phase::Locked,
                Err(_) => Phase::Fresh,
            },
            needs_introduction,
            keyring: Home::uses_keyring(home) && policy.as_ref().is_ok_and(|policy| !policy.no_keyring),
            home: home.display().to_string(),
            unsafe_place: unsafe_place(home).map(str::to_owned),
            local_home: self.folders.local().map(|folder| folder.display().to_string()),
            policy_problem: policy.as_ref().err().map(Error::sentence),
            policy: policy.unwrap_or_default(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
        }
    }

    /// Moves a home that holds nothing yet out of a synced or shared folder.
    pub fn use_local_home(&self) -> Result<()> {
        if self.status().phase == Phase::Fresh { self.folders.use_local() } else { Err(Error::Declined) }
    }

    /// Makes the home, and leaves it unlocked.
    pub fn create(&self, passphrase: &str, recovery_key: &str) -> Result<()> {
        self.policy()?;
        self.admit(Home::create(self.folders.home(), passphrase, &RecoveryKey::parse(recovery_key)?)?)
    }

    /// Unlocks with a key, or else with the keyring. Gives what had to be mended.
    pub fn unlock(&self, key: Option<Key>) -> Result<Vec<String>> {
        let (folder, no_keyring) = (self.folders.home(), self.policy()?.no_keyring);
        if !Home::exists(folder) {
            return Err(Error::NoHome(folder.display().to_string()));
        }
        let home = match key {
            Some(Key { passphrase, recovery_key: None }) => Home::unlock(folder, passphrase)?,
            Some(Key { passphrase, recovery_key: Some(key) }) => {
                Home::recover(folder, &RecoveryKey::parse(key)?, passphrase)?
            }
            None if no_keyring => return Err(Error::Policy("doesn't allow the keyring".into())),
            None => Home::unlock_with_keyring(folder)?,
        };
        let mut repairs = home.repairs();
        // A keyring that doesn't answer mustn't stand in the passphrase's way. The next unlock tries again.
        if no_keyring
            && Home::uses_keyring(folder)
            && let Err(error) = home.set_keyring(false)
        {
            repairs.push(format!(
                "the policy doesn't allow the keyring, but switching it off met a problem: {error}"
            ));
        }
        self.admit(home)?;
        Ok(repairs)
    }

    pub(super) fn admit(&self, home: Home) -> Result<()> {
        let mut state = self.state.lock();
        if let State::Locked { sealed, .. } = &*state {
            let engagements = match sealed {
                Some(sealed) => serde_json::from_slice(&home.unseal(sealed)?)?,
                None => Engagements::default(),
            };
            let (settings, last_input) = (home.setting(SETTINGS)?.unwrap_or_default(), SystemTime::now());
            let (borrowed_model, opened_model, names) = Default::default();
            let unlocked = UnlockedState {
                home,
                settings,
                engagements,
                borrowed_model,
                opened_model,
                last_input,
                names,
            };
            *state = State::Unlocked(Box::new(unlocked));
        }
        Ok(())
    }

    /// Drops the keys and the workers. Conversations are sealed in RAM, without what was off the record.
    pub fn lock(&self) -> Result<()> {
        // The computer may never be unlocked again. A turn that can't be written stays sealed, as unsaved work.
        // The newest stays out of the log: whoever comes back from a break can still take it back.
        let _ = self.unlocked().and_then(|it| it.keep_all_conversations());
        let mut state = self.state.lock();
        if let State::Unlocked(unlocked) = &mut *state {
            let unsaved = unlocked.engagements.prepare_for_lock();
            let sealed = unlocked.home.seal(&Zeroizing::new(serde_json::to_vec(&unlocked.engagements)?));
            // The keys go even if the sealing failed.
            *state = State::Locked { sealed: sealed.as_ref().ok().cloned(), unsaved };
            sealed?;
        }
        Ok(())
    }

    /// Ends every conversation, after asking if that would lose anything that isn't stored.
    pub fn quit(&self, ask: &dyn Ask) -> Result<()> {
        // What can't be written counts as unsaved.
        let _ = self.unlocked().and_then(|it| it.keep_all_conversations());
        let unsaved = match &*self.state.lock() {
            State::Locked { unsaved, .. } => *unsaved,
            State::Unlocked(unlocked) => unlocked.engagements.have_unsaved_work(),
        };
        if unsaved {
            let mut question = Question::new("Quit with unsaved work?", "Quit", Need::Courtesy);
            question
                .say("Conversations, drafts and proposals that aren't stored will be lost. Memory is safe.");
            confirm(ask, &question)?;
        }
        self.end()
    }

    /// Completes every record and locks, for a process that is about to end.
    pub fn end(&self) -> Result<()> {
        let _ = self.unlocked().and_then(|it| it.complete_records());
        self.lock()
    }

    /// The user is there.
    pub fn touch(&self) {
        if let State::Unlocked(unlocked) = &mut *self.state.lock() {
            unlocked.last_input = SystemTime::now();
        }
    }

    /// Whether the settings call for a lock now. `away` says that the computer slept or its screen locked.
    pub fn should_lock(&self, now: SystemTime, away: bool) -> bool {
        let read = |it: Unlocked| Ok((it.settings()?, it.with_state(|state| state.last_input)?));
        let Ok((settings, since)) = self.unlocked().and_then(read) else {
            return false;
        };
        // A clock that was set back counts as time away, so that it can't put off the lock.
        let idle = now.duration_since(since).unwrap_or_else(|back| back.duration());
        let limit = settings.idle_minutes.map(|minutes| Duration::from_mins(minutes.into()));
        (away && settings.lock_on_sleep) || limit.is_some_and(|limit| idle >= limit)
    }
}
