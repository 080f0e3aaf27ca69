//! Notes, anchors, documents and searches.

use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use umc_protocol::redline::Piece;

use super::{Actor, EntryNo, Kind, Scope, State, Stretch, Via};

/// A stored note or anchor, with its origin.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Note {
    pub id: EntryNo,
    /// Empty once erased.
    pub text: String,
    pub scope: Scope,
    pub anchor: bool,
    pub reason: Option<String>,
    #[ts(type = "string | null")]
    pub date: Option<Date>,
    #[ts(type = "string[]")]
    pub deadlines: Vec<Date>,
    /// When it was approved.
    #[ts(type = "string")]
    pub time: Timestamp,
    pub actor: Actor,
    pub consent: Option<Via>,
    pub replaces: Option<EntryNo>,
}

/// One of My preferences.
#[derive(Debug, Serialize, TS)]
pub struct Preference {
    #[serde(flatten)]
    pub note: Note,
    /// Why no model is given it.
    pub held_back: Option<HeldBack>,
}

/// A preference names someone who has since become a client.
#[derive(Debug, Serialize, TS)]
pub struct HeldBack {
    pub why: String,
    /// It holds only part of the name, so the user can say that it means something else.
    pub can_allow: bool,
}

/// The latest state.
#[derive(Clone, Debug, Serialize, TS)]
pub struct StoredState {
    pub id: EntryNo,
    #[ts(type = "string")]
    pub time: Timestamp,
    #[serde(flatten)]
    pub state: State,
}

/// One page of current notes and anchors, newest first.
#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct NoteQuery {
    pub scope: Option<Scope>,
    pub before: Option<EntryNo>,
    pub limit: Option<u32>,
}

/// What a search found, best first.
#[derive(Debug, Serialize, TS)]
pub struct Results {
    pub topic: String,
    pub hits: Vec<Hit>,
    /// Why only words were compared, if so.
    pub keywords_only: Option<String>,
}

/// What the search box of one engagement finds.
#[derive(Debug, Serialize, TS)]
pub struct Searched {
    /// Those that have every word, or lie in a clause that is named.
    pub matches: Vec<MarkedHit>,
    /// There are more matches than were asked for.
    pub more: bool,
    /// Those that may bear on it all the same.
    pub related: Vec<MarkedHit>,
    /// Why only words were compared, if so.
    pub keywords_only: Option<String>,
}

/// A result with the words that were searched for.
#[derive(Debug, Serialize, TS)]
pub struct MarkedHit {
    #[serde(flatten)]
    pub hit: Hit,
    /// All of a note, and the part of a passage around the first word found.
    pub marked: Vec<Stretch>,
}

/// One result.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Hit {
    pub id: EntryNo,
    pub kind: Kind,
    pub text: String,
    /// Whether it really bears on the topic, and isn't merely the nearest.
    pub relevant: bool,
    /// Whether it lies in a clause that the topic names by its number.
    #[serde(skip)]
    pub named: bool,
    /// For a note or an anchor.
    pub note: Option<Note>,
    /// For a passage: the document's name.
    pub document: Option<String>,
    pub page: Option<u32>,
    /// Its number in the document, from 1.
    pub passage: Option<u32>,
    pub heading: Option<String>,
}

/// One anchor, from its first version to its latest.
#[derive(Debug, Serialize, TS)]
pub struct AnchorHistory {
    pub versions: Vec<AnchorVersion>,
    pub retired: Option<Moment>,
}

/// One version of an anchor.
#[derive(Debug, Serialize, TS)]
pub struct AnchorVersion {
    pub note: Note,
    /// Against the version before; empty for the first.
    pub redline: Vec<Piece>,
}

/// A point in the log: just after `entry`.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Moment {
    pub label: String,
    pub entry: EntryNo,
    #[ts(type = "string")]
    pub time: Timestamp,
}

/// How the anchors differ between two points.
#[derive(Debug, Default, Serialize, TS)]
pub struct Diff {
    pub added: Vec<String>,
    pub changed: Vec<Changed>,
    pub retired: Vec<String>,
    pub unchanged: Vec<String>,
    /// The same in plain text, for a status mail.
    pub text: String,
}

/// An anchor that reads differently.
#[derive(Debug, Serialize, TS)]
pub struct Changed {
    pub was: String,
    pub now: String,
    pub redline: Vec<Piece>,
}

/// What an erase destroyed, and where the text can still be read.
#[derive(Debug, Serialize, TS)]
pub struct Erased {
    pub erased: Vec<EntryNo>,
    pub still_quoted_in: Vec<EntryNo>,
}

/// How to import.
#[derive(Clone, Copy, Debug, Default, Deserialize, TS)]
pub struct ImportOptions {
    /// Only say what would be stored.
    pub dry_run: bool,
    /// Also store the rows whose note has left memory since an earlier import.
    pub again: bool,
}

/// What an import stored, or would store.
#[derive(Debug, Default, Serialize, TS)]
pub struct Imported {
    pub saved: u32,
    /// Rows that memory holds or once held, or that repeat an earlier row.
    pub known: u32,
    /// Those of them whose note the user has changed or forgotten since.
    pub removed: Vec<RefusedRow>,
    /// Rows that are left out on a guess: each stands where a note stood that the user erased, but may be new.
    pub maybe_erased: Vec<RefusedRow>,
    /// How many of the saved rows get a deadline.
    pub with_deadline: u32,
    /// How many of them seem to set one that they don't get, since its day has passed or isn't certain.
    pub missed_deadline: u32,
    pub refused: Vec<RefusedRow>,
    /// The first rows that pass, for a preview.
    pub first: Vec<ImportRow>,
    /// Rows that name another client. Each import that has any asks about them.
    pub other_client: Vec<u32>,
}

/// A row that passes.
#[derive(Debug, Serialize, TS)]
pub struct ImportRow {
    pub row: u32,
    /// Where it stands, as the program that made the file counts.
    pub place: String,
    pub text: String,
    #[ts(type = "string[]")]
    pub deadlines: Vec<Date>,
    pub scope: Scope,
    #[ts(type = "string | null")]
    pub date: Option<Date>,
}

/// A row that doesn't.
#[derive(Debug, Serialize, TS)]
pub struct RefusedRow {
    pub row: u32,
    pub place: String,
    /// Its start, with any secret masked.
    pub text: String,
    pub why: String,
}

/// A stored document.
#[derive(Clone, Debug, Serialize, TS)]
pub struct DocumentRow {
    pub id: EntryNo,
    pub name: String,
    pub pages: u32,
    pub bytes: u32,
    pub sha256: String,
    #[ts(type = "string")]
    pub time: Timestamp,
    /// What couldn't be read, in sentences.
    pub gaps: Vec<String>,
    /// The pages whose text was recognised from a picture.
    pub recognised: Vec<u32>,
    /// Its pages can be shown as they look.
    pub drawable: bool,
    /// The message that it was attached to.
    pub parent: Option<EntryNo>,
}

/// A document's page as it looks.
#[derive(Clone, Serialize, TS)]
pub struct PagePicture {
    /// A `data:` address that holds the picture.
    pub url: String,
    pub width: u32,
    pub height: u32,
    /// The left, top, width and height of each marked line, as shares of the page.
    pub marks: Vec<[f64; 4]>,
}

/// What became of one file of a batch.
#[derive(Debug, Default, Serialize, TS)]
pub struct Added {
    pub name: String,
    /// Which of the batch's paths it came from, counted from 0.
    pub brought: u32,
    /// Whether it would open with the right password.
    pub needs_password: bool,
    pub id: Option<EntryNo>,
    /// The name under which the vault has it already.
    pub stored_as: Option<String>,
    /// Why it didn't go in.
    pub refused: Option<String>,
    /// Such as that it appears to hold a secret.
    pub notice: Option<String>,
}
