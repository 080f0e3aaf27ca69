//! Sentences that give a party's legal case or a person's health.
//! A word for a lawsuit or an illness isn't enough: it must be somebody's, and not their line of business.

use std::ops::Range;

use super::tags::*;
use super::{Class, Finding};
use crate::lexicon::{Tagged, Term};

/// How many words around a term bear on it.
const REACH: usize = 20;

pub fn find(text: &Tagged) -> Vec<Finding> {
    let (mut found, mut covered) = (Vec::new(), 0);
    for term in
        text.terms.iter().filter(|term| term.tags & (CASE | MAYBE_CASE | COURT | HEALTH | CONDITION) != 0)
    {
        if term.words.start < covered {
            continue;
        }
        let what = match () {
            () if is_health(text, term) => "health details",
            () if is_case(text, term) => "legal case details",
            () => continue,
        };
        let words = sentence(text, term.words.start);
        covered = words.end;
        found.push(Finding { class: Class::Sensitive, what, range: text.span(words) });
    }
    found
}

fn sentence(text: &Tagged, word: usize) -> Range<usize> {
    let number = text.list[word].sentence;
    text.list.partition_point(|word| word.sentence < number)
        ..text.list.partition_point(|word| word.sentence <= number)
}

fn is_health(text: &Tagged, term: &Term) -> bool {
    term.tags & HEALTH != 0 && is_fact(text, term) || term.tags & CONDITION != 0 && is_somebodys(text, term)
}

fn is_case(text: &Tagged, term: &Term) -> bool {
    let backed = || {
        text.near(term, REACH, COURT | MAYBE_CASE) && !text.near(term, REACH, TRADE) && is_fact(text, term)
    };
    term.tags & CASE != 0 && is_fact(text, term)
        || term.tags & MAYBE_CASE != 0 && (is_somebodys(text, term) || backed())
        || term.tags & COURT != 0 && (is_citation(text, term) || backed())
}

/// "Okoro v. Lindqvist", "1:27-cv-00412", "case no. 27/1184"
fn is_citation(text: &Tagged, term: &Term) -> bool {
    let (before, after) = (term.words.start.wrapping_sub(1), term.words.end);
    match text.raw(term.words.start) {
        "v" => {
            let is_party = |i| text.is_capitalised(i) && !text.is(i, LABEL);
            is_party(before) && is_party(after) && text.word(before.wrapping_sub(1)) != text.word(after)
        }
        "cv" | "cr" | "CV" | "CR" => {
            text.gap(after) == "-" && text.has_digit(before) && text.word(after).len() >= 4
        }
        _ => term.tags & LABEL != 0 && (after..after + 3).any(|i| text.has_digit(i)),
    }
}

/// Not supposed, denied, or part of a name like "divorce software".
fn is_fact(text: &Tagged, term: &Term) -> bool {
    let Range { start, end } = term.words;
    let mut clause = (start.saturating_sub(8)..start).rev().take_while(|&i| !text.breaks_before(i + 1));
    !clause.any(|i| text.is(i, SUPPOSE))
        && (!text.is(end, TRADE) || text.breaks_before(end) || term.words.len() > 1)
}

fn is_somebodys(text: &Tagged, term: &Term) -> bool {
    let Range { start, end } = term.words;
    let is_named = |i: usize| text.is_capitalised(i) && !text.is(i, !0) && text.together(i, start);
    let had = (start.saturating_sub(3)..start).any(|i| text.is(i, HAS) && text.together(i, start));
    let trade_beside = text.near(term, 2, TRADE);
    let someone = text.near(term, REACH, PERSON)
        || (start.saturating_sub(REACH)..start).any(is_named) && text.near(term, REACH, HAS | IS)
        || text.is(end, OF) && is_named(end + 1)
        || (start.saturating_sub(4)..start).any(|i| is_named(i) && text.word(i + 1) == "s");
    is_fact(text, term) && (had && !trade_beside || someone && !text.near(term, REACH, TRADE))
}
