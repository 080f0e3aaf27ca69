//! Everything that a use case can answer instead of a result.

use umc_documents::MAX_FILES;
use umc_protocol::guard::{Class, Finding};
use umc_record::{EntryNo, RefusalCause};

use crate::view::{Code, Failure};

/// The result of a use case.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Each message names the cause and, where there is one, the next step.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("UMC Vault is locked")]
    Locked,
    #[error("there is no vault in {0} yet; set one up, or restore a backup")]
    NoHome(String),
    #[error("nothing was changed")]
    Declined,
    #[error("this needs your yes, and there was no way to ask for it")]
    NeedsYes,
    #[error("this needs a yes from someone who has read it, and there was no way to ask: {0}")]
    NeedsPerson(String),
    #[error(transparent)]
    Cancelled(#[from] umc_worker::Cancelled),

    #[error("this holds {what}, which is never stored; remove the value and try again")]
    Secret { what: &'static str, offer: Option<String> },
    #[error("this holds {0}; to keep such things, allow case and health details for this engagement")]
    Sensitive(&'static str),
    #[error(
        "a preference is read in every engagement, so it can't name a client or hold case or health details"
    )]
    NotAPreference,
    #[error("a saved prompt is offered in every engagement, so it can't name a client")]
    PromptNamesClient,
    #[error("a context size is from {} to {} tokens", umc_model::CONTEXT_SIZES.start(), umc_model::CONTEXT_SIZES.end())]
    BadContextSize,
    #[error("this computer can run from 1 to {0} threads")]
    BadThreads(u8),
    #[error("the {0} is empty")]
    Empty(&'static str),
    #[error("the {what} is longer than the limit of {limit} characters")]
    TooLong { what: &'static str, limit: usize },
    #[error("a session id is up to 64 letters, digits, dots, dashes and underscores")]
    BadSessionId,
    #[error("“{0}” isn't a date (2027-03-14), a time (2027-03-14T09:30:00Z) or an entry number")]
    BadMoment(String),
    #[error("“{0}” doesn't name one day; write it as 2027-03-14")]
    BadDay(String),
    #[error("the start is later than the end")]
    Backwards,
    #[error("an anchor lasts as long as its engagement, so its scope is always project")]
    AnchorScope,
    #[error("entry {0} isn't a note or anchor in current memory")]
    NotCurrent(EntryNo),
    #[error("entry {0} isn't an anchor in current memory")]
    NotAnchor(EntryNo),
    #[error("entry {0} doesn't exist, is already erased, or holds no text to erase")]
    NotErasable(EntryNo),
    #[error("entry {0} isn't withheld")]
    NotWithheld(EntryNo),
    #[error("{0} is withheld from exports, or quotes what is; stop withholding it first")]
    Withheld(&'static str),
    #[error("the reason is printed in the bundle, so it can't {0}")]
    TellingReason(&'static str),
    #[error("there is no document called “{0}”")]
    NoDocumentNamed(String),
    #[error(
        "there are more than {MAX_FILES} files, or more than 1 GB packed in other files; add them in parts"
    )]
    TooManyFiles,
    #[error("it is packed too many times over; unpack it and add it by itself")]
    TooDeep,
    #[error("the message that it is attached to wasn't added")]
    MessageNotAdded,
    /// A gap in an archive.
    #[error("{0}")]
    Unread(String),
    #[error("the export has no conversation titled “{0}”")]
    NoConversationTitled(String),
    #[error("this engagement doesn't keep conversations; switch that on first")]
    ConversationsNotKept,
    #[error("there is no such {0}")]
    NoSuch(&'static str),
    #[error("this engagement is closed; reopen it first")]
    Closed,
    #[error("nothing can be erased or destroyed while {0}; you can forget the entry instead")]
    Preserved(String),
    #[error(
        "it is erased, but a full or read-only disk, or another program, kept its traces from being wiped from the \
         encrypted file; once that is put right, they go when the file is next opened"
    )]
    EraseUnfinished,
    #[error("{0}")]
    ReadOnly(String),
    #[error("what was said off the record can't be kept")]
    OffRecord,
    #[error("a reply is still on its way; wait for it, or stop it")]
    Busy,
    #[error("no model is set up; pick one first")]
    NoModel,
    #[error("the model's answer wasn't in the form that was asked for")]
    UnreadableForm,
    #[error("the model that compares meanings isn't installed")]
    NoEmbedder,
    #[error(
        "that folder has no sound copy of {0}; `umc model get --to FOLDER` on another computer makes one"
    )]
    ModelsNotInFolder(String),
    #[error("the model at {0} is damaged; delete or replace that file, and try again")]
    DamagedModel(String),
    #[error(
        "the anchors, preferences and status don't fit this model's {0} tokens; retire some anchors or make notes of them, or use a model with a larger context"
    )]
    MemoryTooLarge(u32),
    #[error("this message doesn't fit this model's {0} tokens; shorten it, or add the text as a document")]
    MessageTooLarge(u32),
    #[error("so many documents don't fit this model's {0} tokens, even as notes; ask about fewer at a time")]
    TooManyDocuments(u32),
    #[error("your administrator's policy {0}")]
    Policy(String),
    #[error("{path} can't be used: {source}")]
    File { path: String, source: std::io::Error },
    #[error("this file is already here, as “{0}”")]
    AlreadyStored(String),
    #[error("it is the same file as “{0}”, which wasn't added")]
    SameAsRefused(String),
    #[error("the file changed while it was being added; add it again")]
    FileChanged,
    #[error("{id}: {source}")]
    InEngagement { id: String, source: Box<Error> },
    #[error("UMC Vault is already open; switch to its window, or close that one first")]
    AlreadyOpen,
    #[error("something went wrong inside UMC Vault; nothing that you confirmed is lost, so try again")]
    Internal,
    #[error("the backup was written, but without {0}, which is damaged; restore that from an older backup")]
    PartialBackup(String),
    #[error("the clipboard can't be used: {0}")]
    Clipboard(String),

    #[error(transparent)]
    Denied(#[from] crate::Denial),
    #[error(transparent)]
    Vault(#[from] umc_vault::Error),
    #[error(transparent)]
    Audit(#[from] umc_audit::Error),
    #[error(transparent)]
    Model(#[from] umc_model::Error),
    #[error(transparent)]
    Documents(#[from] umc_documents::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Time(#[from] jiff::Error),
}

impl Error {
    pub(crate) fn from_guard(finding: &Finding, offer: Option<String>) -> Self {
        match finding.class {
            Class::Secret => Self::Secret { what: finding.what, offer },
            Class::Sensitive => Self::Sensitive(finding.what),
        }
    }

    /// Adds the file's path to an I/O error.
    pub fn at(self, path: &std::path::Path) -> Self {
        match self {
            Self::Io(source) | Self::Vault(umc_vault::Error::Io(source)) => {
                Self::File { path: path.display().to_string(), source }
            }
            other => other,
        }
    }

    /// Says which engagement an error is about, in work that spans several.
    pub(crate) fn of(self, profile: &umc_record::Profile) -> Self {
        match self.code() {
            Code::Failed => Self::InEngagement { id: profile.id.clone(), source: Box::new(self) },
            _ => self,
        }
    }

    /// How the log names this error when it refuses a proposal.
    pub(crate) fn refusal(&self) -> RefusalCause {
        match self {
            Self::Secret { .. } => RefusalCause::Secret,
            Self::Sensitive(_) => RefusalCause::Sensitive,
            Self::TooLong { .. } => RefusalCause::OverLimit,
            _ => RefusalCause::Malformed,
        }
    }

    /// Whether the file would open with the right password.
    pub(crate) fn is_about_password(&self) -> bool {
        use umc_documents::Error::{NeedsPassword, WrongPassword};
        matches!(self, Self::Documents(NeedsPassword | WrongPassword))
    }

    /// What a caller can act on.
    pub fn code(&self) -> Code {
        match self {
            Self::Declined
            | Self::Cancelled(_)
            | Self::Vault(umc_vault::Error::Cancelled(_))
            | Self::Audit(umc_audit::Error::Cancelled(_))
            | Self::Model(umc_model::Error::Cancelled)
            | Self::Documents(umc_documents::Error::Cancelled(_)) => Code::Cancelled,
            Self::Locked => Code::Locked,
            Self::Vault(umc_vault::Error::WrongPassphrase)
            | Self::Audit(umc_audit::Error::WrongPassphrase) => Code::WrongPassphrase,
            Self::Audit(umc_audit::Error::NeedsPassphrase) => Code::NeedsPassphrase,
            Self::Secret { .. } => Code::Secret,
            Self::Sensitive(_) => Code::Sensitive,
            Self::NoModel => Code::NoModel,
            _ => Code::Failed,
        }
    }

    /// The message as a sentence of its own.
    pub fn sentence(&self) -> String {
        sentence(&self.to_string())
    }
}

/// A message with a capital and a full stop.
pub fn sentence(message: &str) -> String {
    let stop = (!message.ends_with('?')).then_some('.');
    let mut letters = message.trim_end_matches('.').chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(stop).collect()
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let (code, message) = (error.code(), error.sentence());
        let offer = if let Error::Secret { offer, .. } = error { offer } else { None };
        Self { code, message, offer }
    }
}
