//! The log, and what leaves the app.

use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Actor, EntryNo, Kind};

/// One page of the log, newest first.
#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct LogQuery {
    /// All kinds, if empty.
    pub kinds: Vec<Kind>,
    #[ts(type = "string | null")]
    pub from: Option<Date>,
    #[ts(type = "string | null")]
    pub to: Option<Date>,
    /// Only entries that hold this text. This is how transcripts are searched.
    pub text: Option<String>,
    pub before: Option<EntryNo>,
    pub limit: u32,
}

/// One entry in plain words.
#[derive(Clone, Debug, Serialize, TS)]
pub struct LogRow {
    pub number: EntryNo,
    #[ts(type = "string")]
    pub time: Timestamp,
    pub kind: Kind,
    pub actor: Actor,
    pub sentence: String,
    /// The stored text. For a transcript: the user's side, then the model's.
    pub texts: Vec<String>,
    pub erased: bool,
    pub erasable: bool,
    /// The header and content as JSON, shown only on request.
    pub raw: String,
}

/// A log that has just passed a full check.
#[derive(Debug, Serialize, TS)]
pub struct SoundRecord {
    pub entries: u32,
    pub fingerprint: String,
}

/// What an export would disclose.
#[derive(Debug, Default, Serialize, TS)]
pub struct ExportPreview {
    pub disclosed: Vec<(Kind, u32)>,
    pub outside_filter: u32,
    pub erased: u32,
    pub withheld_count: u32,
    /// The latest disclosed entries that hold text.
    pub rows: Vec<LogRow>,
    /// The latest withheld entries, with their reasons.
    pub withheld: Vec<(LogRow, String)>,
    /// Disclosed entries that name another client.
    pub other_client: Vec<LogRow>,
    /// Disclosed messages whose files hold an attachment that is no document.
    pub unread_attachments: Vec<EntryNo>,
}

/// One engagement's part in an export of all.
#[derive(Debug, Serialize, TS)]
pub struct EngagementPreview {
    pub session: String,
    pub client: String,
    pub title: String,
    pub preview: ExportPreview,
}

/// A bundle that was written.
#[derive(Debug, Serialize, TS)]
pub struct Exported {
    pub path: String,
    pub sha256: String,
    pub fingerprint: String,
    /// Disclosed entries that name another client.
    pub other_client: Vec<EntryNo>,
}

/// The signed statement that a session was destroyed.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Certificate {
    pub vault: String,
    pub client: String,
    pub title: String,
    #[ts(type = "string")]
    pub time: Timestamp,
    pub text: String,
}
