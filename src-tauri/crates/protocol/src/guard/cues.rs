//! Secrets that a word announces: "her PIN is …", "… as the password".
//! This finds the words that may hold the value, and how firmly each is tied to its cue.

use std::ops::Range;

use super::fit::{Tie, value};
use super::tags::*;
use super::{A_KEY, A_PASSWORD, ACCOUNT_NUMBER, CARD_NUMBER, Finding, GOVERNMENT_NUMBER};
use crate::lexicon::{Tagged, Tags, Term};

/// How many words after and before a cue may hold its value.
const AHEAD: usize = 18;
const BEHIND: usize = 9;

const CUES: [(Tags, &str); 11] = [
    (PASSWORD, A_PASSWORD),
    (KEY, A_KEY),
    (MAYBE_KEY, A_KEY),
    (LOGIN, A_PASSWORD),
    (PIN, "a PIN or access code"),
    (CODE, "a PIN or access code"),
    (LOCK, "a PIN or access code"),
    (CARD, CARD_NUMBER),
    (BRANCH, "a bank routing number"),
    (ACCOUNT, ACCOUNT_NUMBER),
    (ID, GOVERNMENT_NUMBER),
];

pub fn find(text: &Tagged) -> Vec<Finding> {
    let mut found = Vec::new();
    let cues: Vec<_> =
        text.terms.iter().filter(|term| CUES.iter().any(|cue| term.tags & cue.0 != 0)).collect();
    for (kind, what) in CUES {
        let mut covered = 0;
        for cue in cues.iter().filter(|cue| cue.tags & kind != 0) {
            if text.list[cue.words.start].start < covered {
                continue;
            }
            let is_topic = text.is(cue.words.end, TOPIC) && !text.breaks_before(cue.words.end);
            let kind = match kind {
                PASSWORD | LOGIN if is_topic => LOGIN,
                _ if is_topic => continue,
                CODE if text.near(cue, 8, LOCK) => PIN,
                MAYBE_KEY if text.word(cue.words.start) == "pass" && text.near(cue, 8, LOGIN) => PASSWORD,
                MAYBE_KEY if text.near(cue, 8, LOGIN) => KEY,
                _ => kind,
            };
            for (i, tie) in behind(text, cue, kind).chain(ahead(text, cue, kind)) {
                if text.list[i].start >= covered
                    && let Some(range) = value(text, cue, kind, i, tie)
                {
                    covered = range.end;
                    found.push(Finding::secret(what, range));
                }
            }
        }
    }
    found
}

fn ahead<'a>(text: &'a Tagged, cue: &Term, kind: Tags) -> impl Iterator<Item = (usize, Tie)> + 'a {
    let next = cue.words.end;
    // In "password policy" the cue only describes another word.
    let is_subject =
        text.is(next, IS | TO | OF | FILLER) || text.breaks_before(next) || text.gap_has(next, "=");
    // The next cue of its kind takes over. Routing and account numbers come in pairs, each with its own cue.
    let rivals = if kind & (ACCOUNT | BRANCH) == 0 { kind } else { ACCOUNT | BRANCH };
    let mut from = next - 1;
    let in_reach = move |&i: &usize| {
        // "I changed the PIN. It is now 4821."
        let goes_on = |j| matches!(text.word(j), "it" | "new" | "use");
        if from < next && !text.together(from, i) && (goes_on(i) || goes_on(i + 1)) {
            from = i;
        }
        (!text.is(i, rivals) || text.gap(i) == "/")
            && (text.together(from, i) || i == next && !text.gap_has(i, ".!"))
    };
    (next..text.count().min(next + AHEAD)).take_while(in_reach).map(move |i| {
        let link = text.before(i, FILLER).filter(|&j| j >= next);
        let marked =
            text.gap_has(i, ":=→") || text.gap(i).contains(char::is_whitespace) && text.gap_has(i, "-");
        let stated = marked
            || link.is_some_and(|j| text.is(j, IS))
            || i > next && (text.is(i - 1, IS) || text.word(next) == "s" && link.is_none());
        let tie = match link {
            _ if stated && is_subject => Tie::Stated,
            None if i == next || text.together(i - 1, i) => Tie::Next,
            Some(j) if stated || text.is(j, TO) || text.gap_has(i, "(,") => Tie::Linked,
            _ => Tie::Near,
        };
        (i, tie)
    })
}

fn behind<'a>(text: &'a Tagged, cue: &Term, kind: Tags) -> impl Iterator<Item = (usize, Tie)> + 'a {
    let Range { start, end } = cue.words;
    let is_subject = text.breaks_before(end) || text.is(end, IS | TO | OF | FILLER | AND | COMMON);
    let reach = if kind & (MAYBE_KEY | CODE | LOCK) == 0 && is_subject { BEHIND + 4 } else { 0 };
    (start.saturating_sub(reach)..start).filter(move |&i| text.together(i, start)).filter_map(move |i| {
        let after = (i + 1..start).find(|&j| {
            !text.has_digit(j) && text.gap(j).contains(char::is_whitespace) || text.is(j, IS | TO)
        });
        let after = after.unwrap_or(start);
        let direct = (after..start).filter(|&j| !text.is(j, IS | TO | FILLER | PERSON | LOCK)).count() <= 2;
        let linked = text.is(after, IS)
            || matches!(text.word(after), "as" | "als" | "comme" | "como" | "come")
            || text.gap_has(after, "(")
            || kind == PIN && text.is(i.wrapping_sub(1), LOCK);
        (start - after <= BEHIND).then_some((i, if linked && direct { Tie::Linked } else { Tie::Near }))
    })
}
