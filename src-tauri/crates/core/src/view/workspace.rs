//! The app as a whole: its lock, settings, models and list of sessions.

use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Choice, DateOrder, Diff, Note, Place, Profile, Recommendation, StoredState, Task};
use crate::Policy;

/// An error, as the page gets it.
#[derive(Debug, Serialize, TS)]
pub struct Failure {
    pub code: Code,
    /// A whole sentence or two, with the cause and the next step.
    pub message: String,
    /// For `secret`: the same text with the value removed.
    pub offer: Option<String>,
}

/// What a caller can act on, so that it never matches on words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// The user said no, or stopped the work. Nothing needs showing.
    Cancelled,
    Locked,
    WrongPassphrase,
    /// The bundle is encrypted.
    NeedsPassphrase,
    Secret,
    /// It would go through if the engagement allowed sensitive details.
    Sensitive,
    NoModel,
    Failed,
}

/// Which screen the app opens on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Fresh,
    Locked,
    Unlocked,
}

/// What can be known without a key.
#[derive(Debug, Serialize, TS)]
pub struct Status {
    pub phase: Phase,
    /// The first run ended before the user said who they are.
    pub needs_introduction: bool,
    /// Whether the system's keyring unlocks the app.
    pub keyring: bool,
    pub home: String,
    /// Where the data folder is, if a vault can be damaged there: a service such as OneDrive, or a network share.
    pub unsafe_place: Option<String>,
    /// The folder on offer instead.
    pub local_home: Option<String>,
    pub policy: Policy,
    /// Why the administrator's policy can't be read. The app doesn't unlock until it can.
    pub policy_problem: Option<String>,
    pub version: String,
}

/// Presets the rules of new engagements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Profession {
    Lawyer,
    Adviser,
    Consultant,
    #[default]
    Other,
}

/// Light or dark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

/// What the user sets directly.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Settings {
    /// Printed on reports as who prepared them.
    pub name: String,
    pub profession: Profession,
    /// Lock after this long without input; never, if absent.
    pub idle_minutes: Option<u32>,
    pub lock_on_sleep: bool,
    pub theme: Theme,
    /// How 05/04/2027 is read. The system says, if absent.
    pub dates: Option<DateOrder>,
    /// For servers on other computers. The system says, if absent.
    pub proxy: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        let (name, profession, theme) = Default::default();
        Self {
            name,
            profession,
            idle_minutes: Some(10),
            lock_on_sleep: true,
            theme,
            dates: None,
            proxy: None,
        }
    }
}

/// How the user works with a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "mode", rename_all = "snake_case")]
pub enum Assistant {
    NotesOnly,
    Clipboard,
    Model { choice: Choice },
}

/// The model in use, for the band.
#[derive(Clone, Debug, Serialize, TS)]
pub struct ModelStatus {
    /// Absent until the user has picked.
    pub assistant: Option<Assistant>,
    pub name: String,
    pub place: Option<Place>,
    /// Too small for real work.
    pub trial: bool,
    pub has_key: bool,
    /// The context size that the user has set for it, in tokens.
    pub context: Option<u32>,
    pub missing: Option<MissingModels>,
}

/// The small models for search and scans that an install from source has yet to get.
#[derive(Clone, Debug, Serialize, TS)]
pub struct MissingModels {
    pub warning: String,
    /// The policy lets the app reach their publishers.
    pub may_download: bool,
}

/// How the built-in engine runs on this computer.
#[derive(Debug, Serialize, TS)]
pub struct EngineStatus {
    /// As llama.cpp names them.
    pub instructions: Vec<String>,
    pub threads: u32,
    /// The user hasn't set the threads.
    pub automatic: bool,
    pub most_threads: u32,
}

/// A message that the user can pick by its name.
#[derive(Clone, Debug, Serialize, TS)]
pub struct SavedPrompt {
    pub name: String,
    pub text: String,
    /// The user wrote it.
    pub own: bool,
}

/// What the model picker offers without opening a connection.
#[derive(Debug, Serialize, TS)]
pub struct ModelOffers {
    pub files: Vec<ModelFile>,
    pub downloads: Vec<Recommendation>,
}

/// A chat model found in one of the model folders.
#[derive(Debug, Serialize, TS)]
pub struct ModelFile {
    pub name: String,
    pub choice: Choice,
    pub megabytes: u32,
    pub trial: bool,
}

/// How a model did on a few invented turns.
#[derive(Debug, Serialize, TS)]
pub struct ModelTrial {
    pub first_token_seconds: f32,
    pub tokens_per_second: f32,
    pub checks: Vec<TrialCheck>,
}

/// One thing that a good model does.
#[derive(Debug, Serialize, TS)]
pub struct TrialCheck {
    pub what: String,
    pub passed: bool,
}

/// A new engagement.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct NewSession {
    /// Made from the names if absent.
    pub id: Option<String>,
    pub client: String,
    pub title: String,
    pub keep_transcripts: bool,
    pub allow_sensitive: bool,
    #[ts(type = "string | null")]
    pub retain_until: Option<Date>,
}

/// One line of the rail.
#[derive(Clone, Debug, Serialize, TS)]
pub struct SessionRow {
    #[serde(flatten)]
    pub profile: Profile,
    /// One of twelve, fixed for the engagement's life.
    pub colour: u8,
    #[ts(type = "string")]
    pub last_used: Timestamp,
    pub sample: bool,
    /// Proposals that wait for a decision.
    pub waiting: u32,
    pub programs: Vec<super::Program>,
}

/// One way to write a client's name.
#[derive(Debug, Serialize, TS)]
pub struct ClientSpelling {
    pub client: String,
    /// Its words run together: in lower case, without accents and without "and".
    pub key: String,
    /// Without a capital, it is an ordinary word.
    pub capitals: bool,
    /// Beside a number, it is a date.
    pub month: bool,
}

/// Where things stand in one session.
#[derive(Debug, Serialize, TS)]
pub struct Overview {
    pub session: SessionRow,
    /// Oldest first.
    pub anchors: Vec<Note>,
    pub state: Option<StoredState>,
    /// The open ones, soonest first, and then those that were done today.
    pub tasks: Vec<Task>,
    /// The newest few.
    pub notes: Vec<Note>,
    pub note_count: u32,
    pub temporary_count: u32,
    pub since_last_time: Option<Recap>,
    /// Why nothing can be written until the user accepts this copy of the vault.
    pub read_only: Option<String>,
    pub receipt_due: bool,
    pub crowding: Option<Crowding>,
}

/// What goes with every message leaves the model little room, or none.
#[derive(Debug, Serialize, TS)]
pub struct Crowding {
    /// Of the room that a prompt has. From about 100, every turn is refused.
    pub percent: u32,
    pub warning: String,
}

/// What has changed since the visit before this one began.
#[derive(Debug, Serialize, TS)]
pub struct Recap {
    #[ts(type = "string")]
    pub since: Timestamp,
    pub anchors: Diff,
    pub notes_added: u32,
    /// The tasks and deadlines that were ticked off.
    pub done: Vec<String>,
}

/// Backups.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Backups {
    /// Where the daily backup goes.
    pub folder: Option<String>,
    #[ts(type = "string | null")]
    pub last: Option<Timestamp>,
    /// Why the latest daily backup failed.
    pub problem: Option<String>,
    /// Time for a reminder.
    pub due: bool,
}

/// What a restore did with one session.
#[derive(Debug, Serialize, TS)]
pub struct Restored {
    pub session: String,
    pub restored: bool,
    /// It was left as it is, though the backup's copy is the better one.
    pub still_needed: bool,
    pub outcome: String,
}

/// What a check found in one vault.
#[derive(Debug, Serialize, TS)]
pub struct Checked {
    pub session: String,
    pub entries: u32,
    pub problem: Option<String>,
}
