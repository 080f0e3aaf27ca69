//! A fact in parts: what it is about, its other words, its values, and the grammar that joins them.

use super::CHANGE;
use super::terms::{Class, Term, with_filler};
use crate::{dates, text};

/// What a fact is about ends at one of these.
const AUXILIARIES: &str = "is are was were will would shall should must may might can could cannot has have had does \
    do did now";
/// Words after which a number or a letter says which one is meant.
const LABELS: &str = "phase stage clause section article invoice room unit option tranche milestone version part item \
    step schedule year week floor flat lot site plan round tier annex appendix exhibit building project no number";
const PERIODS: &str = "minute hour day night week fortnight month quarter year annum hourly daily weekly fortnightly \
    monthly quarterly yearly annually annual";
const MONTHS: &str = "january february march april may june july august september october november december";
const TITLES: &str = "mr mrs ms miss dr prof";
/// Words that may stand for whom a fact is about.
const SOMEBODY: &str = "client he she we they i it";

/// A stem this long is seldom the start of an unrelated word.
const ROOT_BYTES: usize = 9;

/// What a value tells. Only values of one measure can stand in for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Measure {
    Time,
    Length,
    Share,
    Amount,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Grammar,
    Word,
    Name,
    Value(Measure),
}

pub(super) struct Part {
    pub term: Term,
    pub role: Role,
    /// It belongs to the phrase that opens the fact and says what it is about.
    pub in_topic: bool,
    /// A value that says which of several is meant: Unit 4, or the accounts for 2031.
    pub is_label: bool,
}

impl Part {
    pub fn is_value(&self) -> bool {
        matches!(self.role, Role::Value(_))
    }

    pub fn is_wording(&self) -> bool {
        matches!(self.role, Role::Word | Role::Name)
    }

    pub fn matches(&self, other: &Self) -> bool {
        let (own, other) = (&self.term, &other.term);
        // As "subcontracting" is akin to "subcontractors".
        let is_root =
            |root: &Term, word: &Term| root.stem().len() >= ROOT_BYTES && word.key.starts_with(root.stem());
        let is_akin = || own.stem() == other.stem() || is_root(own, other) || is_root(other, own);
        own.is_said_by(other) || other.is_said_by(own) || self.role == Role::Word && is_akin()
    }
}

pub(super) struct Outline {
    pub parts: Vec<Part>,
}

impl Outline {
    pub fn of(fact: &str) -> Self {
        let terms = with_filler(fact);
        let part = |(at, term): (usize, &Term)| {
            let role = role(&terms, at);
            Part { term: term.clone(), role, in_topic: false, is_label: is_label(&terms, at, role) }
        };
        let mut parts: Vec<_> = terms.iter().enumerate().map(part).collect();
        let topic = topic_length(&parts, fact);
        parts[..topic].iter_mut().for_each(|part| part.in_topic = true);
        Self { parts }
    }

    /// Its words, names and values.
    pub fn content(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| part.role != Role::Grammar)
    }

    pub fn holds(&self, part: &Part) -> bool {
        self.content().any(|own| part.matches(own))
    }
}

fn role(terms: &[Term], at: usize) -> Role {
    let term = &terms[at];
    let is_period =
        |term: &Term| term.class == Class::Word && text::listed(PERIODS, term.key.trim_end_matches('s'));
    let mut next = terms[at + 1..].iter();
    match term.class {
        Class::Date | Class::Weekday => Role::Value(Measure::Time),
        Class::Unit if term.key == "%" => Role::Value(Measure::Share),
        Class::Unit => Role::Value(Measure::Amount),
        Class::Number => Role::Value(match next.next() {
            Some(unit) if unit.key == "%" => Measure::Share,
            Some(unit) if unit.class == Class::Unit => Measure::Amount,
            // "30 business days" is a length, and "900 a month" an amount.
            Some(word) if is_period(word) || !word.is_light() && next.next().is_some_and(is_period) => {
                Measure::Length
            }
            _ if term.key.contains(':') || is_year(term) => Measure::Time,
            _ => Measure::Amount,
        }),
        Class::Name if term.is_any(MONTHS) => Role::Value(Measure::Time),
        _ if is_period(term) => Role::Value(Measure::Length),
        _ if term.class == Class::Negation || term.is_any(TITLES) || term.is_any(CHANGE) => Role::Grammar,
        Class::Name => Role::Name,
        _ if term.is_light() || term.is_any(AUXILIARIES) || term.key == "per" => Role::Grammar,
        _ => Role::Word,
    }
}

/// Four digits with no mark between them.
fn is_year(term: &Term) -> bool {
    term.range.len() == 4 && dates::is_year(&term.key)
}

fn is_label(terms: &[Term], at: usize, role: Role) -> bool {
    let term = &terms[at];
    let is_noun =
        |word: &Term| word.is_any(LABELS) || word.capital && word.class != Class::Date && !word.is_light();
    match role {
        Role::Value(Measure::Time) => {
            is_year(term) || term.is_any(MONTHS) || term.date.as_ref().is_some_and(|date| date.day.is_none())
        }
        Role::Value(Measure::Amount) if term.class == Class::Number => {
            let is_plain = term.range.len() == term.key.len();
            let is_sum = !is_plain || terms.get(at + 1).is_some_and(|next| next.class == Class::Unit);
            let label =
                terms[..at].last().filter(|word| term.range.start.saturating_sub(word.range.end) <= 1);
            !is_sum
                && label.is_some_and(|word| is_noun(word) && (word.is_any(LABELS) || at + 1 < terms.len()))
        }
        Role::Name => term.key.len() == 1 || term.key.contains(|c: char| c.is_ascii_digit()),
        _ => false,
    }
}

/// How many parts stand before the verb. It is 0 for a sentence whose verb can't be told, as in other languages.
fn topic_length(parts: &[Part], fact: &str) -> usize {
    let is_auxiliary = |part: &Part| part.role == Role::Grammar && part.term.is_any(AUXILIARIES);
    let auxiliary = parts.iter().skip(1).position(is_auxiliary).map(|at| at + 1);
    let is_verb = |&at: &usize| {
        let (Part { term, role, .. }, before) = (&parts[at], &parts[at - 1]);
        let has_ending = term.key.ends_with("ed") || term.key.ends_with('s') && !term.key.ends_with("ss");
        let has_subject = before.is_wording() || before.is_label || before.term.is_any(SOMEBODY);
        // Before an auxiliary it is a noun, as in "witness statements are", unless an object follows it.
        let has_object = parts.get(at + 1).is_some_and(|next| next.term.is_any("the a an to that"));
        (*role == Role::Word || term.is_any(CHANGE))
            && has_ending
            && has_subject
            && !before.term.possessive
            && (auxiliary.is_none() || has_object)
    };
    let is_english = fact.is_ascii() && parts.len() < 6
        || parts.iter().any(|part| part.term.is_light() && part.term.key.len() > 1);
    let verb = (1..auxiliary.unwrap_or(parts.len())).find(is_verb).filter(|_| is_english);
    let colon =
        fact.find(": ").map(|colon| parts.iter().take_while(|it| it.term.range.start < colon).count());
    // A plural takes a verb with no ending: "Invoices go out on Fridays".
    let plural = parts.iter().position(|part| part.is_wording() && part.term.key.ends_with('s'));
    verb.or(auxiliary).or(colon).or(plural.filter(|&at| is_english && at < 3).map(|at| at + 1)).unwrap_or(0)
}
