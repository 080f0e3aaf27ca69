//! Whether the words near a cue are the secret that it announces.
//! The more loosely a value is tied to its cue, the more it must look like a secret.

use std::ops::Range;

use super::tags::*;
use super::values::{Chunk, Number, is_labelled, quoted};
use crate::lexicon::{Tagged, Tags, Term};
use crate::text::is_unspaced;

/// A seed phrase has up to 24 words, and each may be numbered.
const LONGEST_PHRASE: usize = 50;

/// How many words a code that is spelt out may take.
const LONGEST_SPELLING: usize = 18;

/// How firmly the text says that a value belongs to a cue.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Tie {
    /// Only in the same sentence.
    Near,
    /// "the password policy is …", "send the password to …", "… is the password"
    Linked,
    /// "password …"
    Next,
    /// "the password for the portal is …"
    Stated,
}

/// The bytes of the secret of this `kind` that starts at word `i`, if one does.
pub fn value(text: &Tagged, cue: &Term, kind: Tags, i: usize, tie: Tie) -> Option<Range<usize>> {
    match kind {
        PASSWORD => seed(text, i)
            .filter(|_| tie == Tie::Stated)
            .or_else(|| string(text, cue, kind, i, tie))
            .or_else(|| number(text, cue, PIN, i, tie).filter(|_| tie > Tie::Near))
            .or_else(|| {
                // "locked with the password ochre"
                let used = text
                    .before(cue.words.start, FILLER)
                    .is_some_and(|j| matches!(text.word(j), "with" | "using"));
                let last = i == cue.words.end && !text.together(i, i + 1) && !text.word(i - 1).ends_with('s');
                phrase(text, i, if used && last { Tie::Stated } else { tie })
            }),
        KEY | MAYBE_KEY | LOGIN => string(text, cue, kind, i, tie),
        PIN => string(text, cue, PASSWORD, i, tie)
            .filter(|range| tie == Tie::Stated && text.text[range.clone()].contains(char::is_lowercase))
            .or_else(|| number(text, cue, kind, i, tie))
            .or_else(|| spelt_out(text, i).filter(|_| tie > Tie::Near)),
        _ => number(text, cue, kind, i, tie),
    }
}

fn number(text: &Tagged, cue: &Term, kind: Tags, i: usize, tie: Tie) -> Option<Range<usize>> {
    let previous = i.wrapping_sub(1);
    let inside = i != cue.words.end
        && !text.gap(i).is_empty()
        && (text.gap(i).chars().all(|c| "-./_".contains(c))
            || text.has_digit(previous) && !text.breaks_before(i));
    if inside && i > 0 {
        return None;
    }
    let number = Number::at(text, i).filter(|number| !number.is_ordinary(text))?;
    let (digits, len) = (number.digits, number.compact.len());
    let loose = tie == Tie::Near;
    let fits = match kind {
        PIN if loose => {
            let placed =
                text.is(previous, OF | COMMON) || i < cue.words.start || text.is(number.words.end, IS);
            number.is_numeric() && (4..=8).contains(&digits) && !number.is_year() && !placed
        }
        PIN if number.is_year() && tie < Tie::Stated => {
            tie == Tie::Next || text.breaks_before(number.words.end)
        }
        PIN => (digits >= 3 || digits >= 2 && len >= 8) && !text.is(i, HARMLESS) || digits >= 6,
        // "The code is 4821" and "the alarm is 4821", but not "the cost code is 4821".
        CODE | LOCK if kind == CODE || !number.is_year() && text.breaks_before(number.words.end) => {
            let bare = text.before(cue.words.start, FILLER | PERSON).is_none();
            (bare || cue.tags & LOGIN != 0 || text.near(cue, 4, LOCK))
                && tie == Tie::Stated
                && i <= cue.words.end + 2
                && number.is_numeric()
                && (4..=8).contains(&digits)
        }
        LOCK => false,
        // "Call the bank on …", "the account grew to 400000"
        ACCOUNT | ID
            if loose && text.is(previous, OF)
                || digits < 9 && number.compact.ends_with("000") && tie < Tie::Next =>
        {
            false
        }
        CARD => number.is_numeric() && (12..=23).contains(&digits) && (!loose || digits >= 15),
        BRANCH => digits >= 5 && !loose || digits >= 6 && i > cue.words.start,
        ACCOUNT => {
            let coded = number.shape.starts_with("AAA") || number.shape.starts_with("AA-");
            !coded && (digits >= 6 && !loose || digits >= 7 && i > cue.words.start)
        }
        _ if loose => digits >= 7 && i > cue.words.start,
        _ => digits >= 6 || digits >= 3 && len >= 8,
    };
    let mut range = text.span(number.words.clone());
    // Keypads end a code with one of these.
    range.end += usize::from(kind == PIN && text.gap(number.words.end).starts_with(['#', '*']));
    fits.then_some(range)
}

/// "four nine two seven", "12 right, 40 left, 7 right"
fn spelt_out(text: &Tagged, first: usize) -> Option<Range<usize>> {
    let is_step = |i| text.is(i, DIGIT) || text.word(i).len() <= 2 && text.word(i).parse::<u8>().is_ok();
    let goes_on = |&i: &usize| is_step(i) || matches!(text.word(i), "left" | "right");
    let end = (first..first + LONGEST_SPELLING).take_while(goes_on).last()? + 1;
    let dated = (first + 1..end).any(|i| text.gap_has(i, "/.:"));
    ((first..end).filter(|&i| is_step(i)).count() >= 3 && !dated).then(|| text.span(first..end))
}

fn string(text: &Tagged, cue: &Term, kind: Tags, i: usize, tie: Tie) -> Option<Range<usize>> {
    let paired =
        kind == LOGIN && i > cue.words.start && text.gap_has(i, "/|") || kind == LOGIN && text.gap(i) == ":";
    let opens = i == 0
        || text.gap(i).contains(char::is_whitespace)
        || text.raw(i - 1).starts_with(is_unspaced)
        || text.gap_has(i, "=\"")
        || i == cue.words.end && text.gap_has(i, ":");
    if !opens && !paired || text.raw(i).starts_with(is_unspaced) && tie < Tie::Stated {
        return None;
    }
    if kind & (PASSWORD | KEY) != 0
        && tie >= Tie::Next
        && let Some(range) = quoted(text, i)
    {
        return Some(range);
    }
    let chunk = Chunk::at(text, i);
    // "14-character", "SHA-256", "1Password"
    let known = !chunk.has_symbol()
        && (text.is(i, HARMLESS) || text.has_digit(i) && text.is(i + 1, UNIT) && text.gap(i + 1) == "-");
    if known || chunk.is_reference(text) || is_labelled(text, i) && !chunk.has_symbol() {
        return None;
    }
    let lettered = chunk.is_mixed() && chunk.text.contains(char::is_lowercase);
    let fits = match (kind, tie) {
        (PASSWORD, Tie::Stated) => chunk.is_mixed(),
        (PASSWORD, Tie::Next | Tie::Linked) => lettered || chunk.is_mixed() && chunk.has_symbol(),
        (PASSWORD, Tie::Near) => {
            chunk.is_strong() && (chunk.has_symbol() || i > cue.words.start && !text.is(i - 1, OF))
        }
        (KEY, Tie::Stated | Tie::Next) => {
            chunk.is_mixed() && chunk.text.len() >= 8 || chunk.text.matches(char::is_numeric).count() >= 16
        }
        (KEY, _) => chunk.is_random() || chunk.is_strong() && chunk.has_symbol(),
        (MAYBE_KEY, Tie::Stated | Tie::Next) => {
            let assigned = text.gap(i) == "=" && lettered && chunk.text.len() >= 10;
            chunk.is_random() || chunk.is_strong() || assigned
        }
        (LOGIN, _) if paired => {
            let second = !text.is(i - 1, LOGIN)
                || i - 1 == cue.words.start && matches!(text.word(i - 1), "admin" | "root");
            let address =
                text.gap(i) == "/" && matches!(text.gap(i - 1), "/" | "." | "-") && !chunk.is_strong();
            second && !address && (lettered || text.word(i) == text.word(i - 1)) && i <= cue.words.end + 8
        }
        // A command line's -p
        (LOGIN, _) if text.gap(i).trim_start() == "-" && text.gap(i) != "-" => {
            text.raw(i).starts_with('p') && chunk.is_strong()
        }
        (LOGIN, _) => {
            chunk.is_strong()
                && (chunk.has_symbol()
                    || text.is(i.wrapping_sub(1), AND | TO)
                        && (cue.words.end + 2..cue.words.end + 6).contains(&i))
        }
        _ => false,
    };
    fits.then(|| chunk.range(text))
}

/// Twelve or more short words in a row, perhaps numbered or between commas, with hardly any of a sentence's glue.
fn seed(text: &Tagged, first: usize) -> Option<Range<usize>> {
    let is_short =
        |i| text.word(i).is_ascii() && (text.has_digit(i) || (3..=8).contains(&text.word(i).len()));
    let goes_on =
        |&i: &usize| is_short(i) && (i == first || text.together(first, i) && !text.gap_has(i, ";:("));
    let end = (first..text.count().min(first + LONGEST_PHRASE)).take_while(goes_on).last()? + 1;
    let glue = (first..end).filter(|&i| text.is(i, AND | FILLER | IS | OF | TO)).count();
    let is_sentence = (first..end).any(|i| matches!(text.word(i), "the" | "and" | "for" | "with"));
    (end - first >= 12 && glue <= 2 && !is_sentence).then(|| text.span(first..end))
}

/// Plain words as a password: they fill the rest of the clause, and don't read as talk about one.
fn phrase(text: &Tagged, first: usize, tie: Tie) -> Option<Range<usize>> {
    let is_talk =
        |i| text.is(i, !(LOCK | DIGIT | CONDITION | COURT | TRADE | LABEL | MAYBE_KEY | LOGIN | PASSWORD));
    let opens = text.gap(first).contains(char::is_whitespace)
        || text.gap_has(first, ":=")
        || text.gap(first).is_empty();
    let is_named = matches!(text.word(first), "word" | "words");
    if tie < Tie::Next || !opens || is_talk(first) && !is_named || text.raw(first).starts_with(is_unspaced) {
        return None;
    }
    let clause = |i| text.breaks_before(i) || text.is(i, AND) || text.raw(i).starts_with(is_unspaced);
    let talk = |end| (first..end).filter(|&i| is_talk(i)).count();
    let end = (first + 1..first + LONGEST_PHRASE).find(|&i| clause(i))?;
    // "the password is the word ochre followed by 42"
    if tie == Tie::Stated && is_named && end > first + 1 {
        return Some(text.span(first + 1..end));
    }
    let described = [
        "ed", "ing", "ble", "ly", "ive", "ous", "ory", "ful", "less", "ado", "ada", "ato", "ata", "ert", "é",
        "ée", "ido", "ida",
    ]
    .iter()
    .any(|ending| text.raw(first).ends_with(ending) && text.raw(first).len() > ending.len() + 3);
    // German and Dutch participles
    let described =
        described || text.raw(first).starts_with("ge") && text.raw(first).ends_with(['t', 'd', 'n']);
    let hyphenated = end - first >= 3 && (first + 1..end).all(|i| matches!(text.gap(i), "-" | "_"));
    let stated = tie == Tie::Stated
        && (talk(end) == 0 || end - first >= 4 && talk(end) == 1 && !text.is(first + 1, OF | TO | FILLER))
        && (!described || text.is_capitalised(first) || text.gap_has(first, "="));
    let plain = (first..end).all(|i| !text.has_digit(i) || i > first) && text.span(first..end).len() >= 3;
    ((stated || hyphenated && talk(end) == 0) && plain && !Chunk::at(text, first).is_reference(text))
        .then(|| text.span(first..end))
}
