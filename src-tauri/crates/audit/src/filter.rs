//! What the user asks an export to cover.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use umc_record::{EntryNo, Kind};

use crate::Error;
use crate::text::{count, long_date};

/// The longest reason for withholding an entry.
pub const MAX_REASON_CHARS: usize = 1000;

/// Which bodies leave. Every header always does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Filter {
    /// The first day, in UTC. What was saved earlier and still in memory leaves too.
    #[ts(type = "string | null")]
    pub from: Option<Date>,
    /// The last day, in UTC.
    #[ts(type = "string | null")]
    pub to: Option<Date>,
    /// `None` is every kind. Transcripts and documents follow only their own switches.
    pub kinds: Option<Vec<Kind>>,
    pub transcripts: bool,
    pub documents: bool,
    pub withheld: Vec<Withheld>,
    /// Entries filed in error that leave all the same.
    pub disclose: Vec<EntryNo>,
}

/// An entry that is kept back. The reason is printed in the bundle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Withheld {
    pub entry: EntryNo,
    pub reason: String,
}

impl Filter {
    /// The filter in words that can follow "a bundle of". It gives no reason for withholding.
    pub fn describe(&self) -> String {
        let period = self.period().map(|period| format!(" {period}"));
        let kinds = self.kinds.as_ref().map(|kinds| {
            let named = kinds.iter().filter(|kind| !matches!(kind, Kind::Transcript | Kind::Document));
            let named = named.map(Kind::to_string).collect::<Vec<_>>().join(", ");
            format!(" (kinds: {})", if named.is_empty() { "none" } else { &named })
        });
        let extras = match (self.transcripts, self.documents) {
            (true, true) => "with conversations and documents",
            (true, false) => "with conversations but without documents",
            (false, true) => "with documents but without conversations",
            (false, false) => "without conversations or documents",
        };
        let withheld = match self.withheld.len() {
            0 => String::new(),
            some => format!(", withholding {}", count(some as u32, "entry")),
        };
        format!("the record{}{}, {extras}{withheld}", period.unwrap_or_default(), kinds.unwrap_or_default())
    }

    pub(crate) fn period(&self) -> Option<String> {
        match (self.from.map(long_date), self.to.map(long_date)) {
            (Some(from), Some(to)) => Some(format!("from {from} to {to}")),
            (Some(from), None) => Some(format!("from {from} on")),
            (None, to) => to.map(|to| format!("up to {to}")),
        }
    }

    pub(crate) fn takes(&self, kind: Kind) -> bool {
        match kind {
            Kind::Transcript => self.transcripts,
            Kind::Document => self.documents,
            _ => self.kinds.as_ref().is_none_or(|kinds| kinds.contains(&kind)),
        }
    }

    pub(crate) fn is_before(&self, day: Date) -> bool {
        self.from.is_some_and(|from| day < from)
    }

    pub(crate) fn is_after(&self, day: Date) -> bool {
        self.to.is_some_and(|to| day > to)
    }

    pub(crate) fn spans(&self, day: Date) -> bool {
        !self.is_before(day) && !self.is_after(day)
    }

    /// Refuses a filter that is surely a slip: a mistyped number would let the entry meant leave.
    pub(crate) fn check(&self, size: EntryNo) -> Result<(), Error> {
        let refuse = |why: String| Err(Error::Request(why));
        if self.from.is_some_and(|from| self.is_after(from)) {
            return refuse("the period ends before it begins; swap the dates".into());
        }
        for Withheld { entry, reason } in &self.withheld {
            if !(1..=size).contains(entry) {
                return refuse(format!("there is no entry {entry} to withhold; check the number"));
            }
            if reason.trim().is_empty() || reason.chars().count() > MAX_REASON_CHARS {
                return refuse(format!(
                    "give a reason for withholding entry {entry}, in at most {MAX_REASON_CHARS} characters"
                ));
            }
        }
        Ok(())
    }
}
