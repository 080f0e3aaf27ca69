//! The log in plain words, for the window, the report and the spreadsheet alike.

use std::fmt::{self, Display};

use crate::{Actor, Change, Content, Entry, EntryNo, Kind, Place, RefusalCause, RetireCause, Scope, Via};

impl Entry {
    /// What happened, in one sentence. It leaves out the stored text, which [`Entry::text`] gives.
    pub fn sentence(&self) -> String {
        let header = &self.header;
        let what = match &self.content {
            _ if header.kind.is_memory() => {
                let scope = header
                    .scope
                    .filter(|scope| header.kind == Kind::Note && *scope != Scope::Project)
                    .map(|scope| format!("{scope} "));
                let proposed = if header.actor == Actor::Assistant { " proposed by the model" } else { "" };
                let replacing = header.supersedes.map(|old| format!(", in place of entry {old}"));
                let thing = format!("{}{}", scope.unwrap_or_default(), header.kind);
                format!("Saved {}{proposed}{}", with_article(&thing), replacing.unwrap_or_default())
            }
            _ if !header.withholds.is_empty() => {
                format!("Withheld {} from exports", entries(&header.withholds))
            }
            _ if !header.lifts.is_empty() => format!("Stopped withholding {}", entries(&header.lifts)),
            Some(Content::Session(change)) => change.to_string(),
            Some(Content::Transcript(turn)) => turn.sentence(),
            Some(Content::Retire { cause }) => retirement(*cause, &header.retires),
            Some(Content::Done(done)) => done.to_string(),
            Some(Content::Erase) => format!("Erased {}", entries(&header.erases)),
            Some(Content::Declined { proposal }) => format!("Declined a proposed {proposal}"),
            Some(Content::Refused { cause }) => format!("Refused a proposal that {cause}"),
            Some(Content::Retrieval { sent, .. }) => format!("Looked up a topic and found {}", entries(sent)),
            Some(Content::ModelCall { model, sent, retold, named, .. }) => {
                let more = [("earlier replies about", retold), ("only the name in", named)].into_iter();
                let more = more.filter(|(_, numbers)| !numbers.is_empty());
                let sent = more.fold(entries(sent), |all, (what, numbers)| {
                    format!("{all}; {what} {}", entries(numbers))
                });
                match model.place {
                    Place::Clipboard => format!("Copied a briefing with {sent} to the clipboard"),
                    Place::Mcp => format!("“{}” read {sent} through MCP", model.name),
                    _ => format!("Asked {} ({}), sending {sent}", model.name, model.place),
                }
            }
            Some(Content::OffRecord { place }) => format!("A turn took place off the record ({place})"),
            Some(Content::Export { filter, loose: true, .. }) => format!("Exported {filter}"),
            Some(Content::Export { filter, .. }) => format!("Exported a bundle of {filter}"),
            Some(Content::Receipt) => "Issued a receipt".into(),
            Some(Content::Restore { from_backup, known_size }) => {
                let known =
                    known_size.map(|size| format!("; the record was known to have reached entry {size}"));
                let what = if *from_backup { "Restored from a backup" } else { "Accepted a different copy" };
                format!("{what}{}", known.unwrap_or_default())
            }
            _ => format!("Recorded {}", with_article(&header.kind.to_string())),
        };
        match header.consent {
            Some(via) => format!("{what}, confirmed {via}."),
            None => format!("{what}."),
        }
    }
}

fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'o']) { "an" } else { "a" })
}

fn entries(numbers: &[EntryNo]) -> String {
    match numbers {
        [] => "no entries".into(),
        [one] => format!("entry {one}"),
        [most @ .., last] if numbers.len() <= 6 => {
            format!(
                "entries {} and {last}",
                most.iter().map(EntryNo::to_string).collect::<Vec<_>>().join(", ")
            )
        }
        _ => format!("{} entries", numbers.len()),
    }
}

fn retirement(cause: RetireCause, retired: &[EntryNo]) -> String {
    let retired = entries(retired);
    match cause {
        RetireCause::Forgotten => format!("Forgot {retired}"),
        RetireCause::Misfiled => format!("Forgot {retired} as filed in error"),
        RetireCause::Reset => format!("Reset the conversation, dropping {retired}"),
        RetireCause::StepDone => format!("Marked the step done, dropping {retired}"),
        RetireCause::Closed => format!("Dropped {retired} on closing"),
    }
}

impl Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Opened { profile } => write!(f, "Opened “{}” for {}", profile.title, profile.client),
            Self::Renamed { client, title } => write!(f, "Renamed the engagement to “{title}” for {client}"),
            Self::Transcripts { keep: true } => f.write_str("Began keeping conversations in the record"),
            Self::Transcripts { keep: false } => f.write_str("Stopped keeping conversations in the record"),
            Self::Sensitive { allow: true } => f.write_str("Allowed case and health details"),
            Self::Sensitive { allow: false } => f.write_str("Stopped allowing case and health details"),
            Self::Retention { until: Some(date) } => write!(f, "Set the record to be kept until {date}"),
            Self::Retention { until: None } => f.write_str("Removed the retention date"),
            Self::Hold { on: true } => f.write_str("Placed a legal hold"),
            Self::Hold { on: false } => f.write_str("Released the legal hold"),
            Self::Closed => f.write_str("Closed the engagement"),
            Self::Reopened => f.write_str("Reopened the engagement"),
            Self::Host { host, allow: true } => write!(f, "Allowed sending to {host}"),
            Self::Host { host, allow: false } => write!(f, "Stopped allowing sending to {host}"),
            Self::Sharing { on: true } => f.write_str("Began sharing with other programs"),
            Self::Sharing { on: false } => f.write_str("Stopped sharing with other programs"),
            Self::Program { name } => write!(f, "Let “{name}” connect"),
        }
    }
}

impl Display for crate::Done {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entry = self.entry;
        match (self.deadline, self.step) {
            (Some(_), _) if self.undone => {
                write!(f, "Marked a deadline of entry {entry} as not met after all")
            }
            (Some(_), _) => write!(f, "Marked a deadline of entry {entry} as met"),
            (_, Some(step)) => {
                write!(f, "Marked next step {} of entry {entry} as done", step.saturating_add(1))
            }
            _ => write!(f, "Marked the task in entry {entry} as done"),
        }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn => f.write_str("on this computer"),
            Self::LocalProgram { host } => write!(f, "another program on this computer, {host}"),
            Self::Remote { host } => write!(f, "at {host}"),
            Self::Clipboard => f.write_str("through the clipboard"),
            Self::Mcp => f.write_str("read by that program, through MCP"),
        }
    }
}

impl Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Session => "change to the engagement",
            Self::Note => "note",
            Self::Anchor => "anchor",
            Self::State => "status update",
            Self::Task => "task",
            Self::Done => "finished task or deadline",
            Self::Document => "document",
            Self::Transcript => "conversation turn",
            Self::Retire => "removal from memory",
            Self::Erase => "erasure",
            Self::Declined => "declined proposal",
            Self::Refused => "refused proposal",
            Self::Retrieval => "look-up",
            Self::ModelCall => "model call",
            Self::OffRecord => "off-the-record turn",
            Self::Export => "export",
            Self::Receipt => "receipt",
            Self::Restore => "restore",
            Self::Withhold => "decision on withholding",
        })
    }
}

impl Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Temporary => "temporary",
            Self::Project => "project",
            Self::Permanent => "permanent",
        })
    }
}

impl std::str::FromStr for Scope {
    type Err = crate::Error;

    /// Takes a scope's name in any case.
    fn from_str(name: &str) -> Result<Self, Self::Err> {
        [Self::Temporary, Self::Project, Self::Permanent]
            .into_iter()
            .find(|scope| scope.to_string().eq_ignore_ascii_case(name.trim()))
            .ok_or(crate::Error::Malformed("scope"))
    }
}

impl Display for Via {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dialog => "in a dialog",
            Self::Terminal => "at the terminal",
            Self::YesOption => "with the --yes option",
            Self::Command => "by typing the command",
        })
    }
}

impl Display for RefusalCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Malformed => "was malformed",
            Self::CutOff => "was cut off",
            Self::OtherSession => "named another session",
            Self::OtherClient => "may have been misdirected",
            Self::Secret => "held a secret",
            Self::Sensitive => "held case or health details",
            Self::OverLimit => "was past a limit",
        })
    }
}

impl std::fmt::Display for crate::Site {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Self::ChatGpt => "ChatGPT",
            Self::Claude => "Claude",
        })
    }
}

impl crate::Transcript {
    /// Where the turn belongs, and what became of it.
    pub fn sentence(&self) -> String {
        let place = self.conversation.map_or("the conversation".into(), |id| format!("conversation {id}"));
        if let Some(crate::Imported { site, said }) = self.imported {
            return format!("Imported a turn of {place}, which {site}'s export dates {said:.0}");
        }
        let again = self.replaces.map_or(String::new(), |entry| format!(", in place of entry {entry}"));
        format!("Kept a {}turn of {place}{again}", if self.stopped { "stopped " } else { "" })
    }
}
