//! A user's message, as far as rules can read it: its parts, what each does, and what the whole is after.

pub mod documents;
mod parts;
pub(crate) mod statements;
pub(crate) mod wording;

use std::sync::LazyLock;

use regex::Regex;

pub use self::statements::{MAX_SENTENCE_CHARS, MAX_STATEMENTS};
use self::wording::{Act, Weight};
use crate::pattern;

/// A longer message brings its own material, whatever it ends with.
const MAX_QUESTION_CHARS: usize = 300;

/// What a message is after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    /// It states facts, and asks for nothing.
    Tell,
    /// It asks for a detail of the client's affairs, which only the file can give.
    LookUp,
    /// It asks how things are in general, or for advice.
    Learn,
    Other,
}

/// Where the wording leaves doubt, it is [`Intent::Other`].
pub fn intent(message: &str) -> Intent {
    let parts: Vec<_> = parts::of(message).into_iter().filter(|part| !part.is_heading).collect();
    let weights: Option<Vec<_>> = parts
        .iter()
        .map(|part| match wording::act(&part.text, part.is_listed) {
            Act::Tells(told) if part.is_listed || !wording::is_order(told) => {
                Some(wording::weight(told, part.is_listed))
            }
            _ => None,
        })
        .collect();
    match (weights, parts.last()) {
        (Some(weights), _) if weights.contains(&Weight::Plain) => Intent::Tell,
        (None, Some(last)) if message.len() <= MAX_QUESTION_CHARS => {
            let is_supposed = parts.iter().any(|part| matches!(wording::act(&part.text, false), Act::Quotes));
            if is_supposed { Intent::Other } else { of_question(wording::without_opener(&last.text)) }
        }
        _ => Intent::Other,
    }
}

/// Whether any sentence of a message asks for an answer, whatever it is about.
pub fn has_question(message: &str) -> bool {
    parts::of(message).iter().any(|part| wording::is_question(&part.text))
}

fn of_question(question: &str) -> Intent {
    static QUESTION: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?xi) ^(?:(?:can|could)\ you\ )?(?: wh(?:at|en|o|ich|ere|y)(?:['’]?s)? | how | any\w* | is | are | was | were
                    | did | do | does | has | have | (?:remind|tell)\ me | explain )\b",
        )
    });
    static ADVICE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)\b(?:should|would|might|options|risks|think|thoughts|ideas|tips|ways|suggest|recommend|best)\b|\bhow (?:do|can|could) (?:i|we|you)\b|%",
        )
    });
    static OWN: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)\b(?:we|us|our|they|them|their|he|him|his|she|her|this|client)\b"));
    static GENERAL: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)^explain\b|\b(?:an?|differ\w*|mean|general\w*|typical\w*|usual\w*|normal\w*|statutory)\b",
        )
    });
    match QUESTION.is_match(question) {
        is_opened if ADVICE.is_match(question) && (is_opened || question.ends_with('?')) => {
            // Urged to use its knowledge of somebody, a small model makes it up.
            if wording::has_name(question) { Intent::Other } else { Intent::Learn }
        }
        false => Intent::Other,
        true if GENERAL.is_match(question) && !OWN.is_match(question) => Intent::Learn,
        true => Intent::LookUp,
    }
}
