//! Finds the terms of a word list in a text.
//!
//! A list has `[Section]` lines, `#` comments, and terms between commas. Case, accents and punctuation
//! don't count, except that a term in capitals needs them, or a number right after it. A `*` lets the word go
//! on at that end. A longer term hides those inside it, so a harmless phrase can switch off a cue.

use std::cmp::Reverse;
use std::ops::{Deref, Range};

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use crate::words::Words;

/// A set of sections, one bit each.
pub type Tags = u32;

/// A word list, ready for searching.
pub struct Lexicon {
    searcher: AhoCorasick,
    entries: Vec<Entry>,
}

struct Entry {
    tag: Tags,
    words: usize,
    capitals: bool,
}

/// A term found in a text.
pub struct Term {
    pub tags: Tags,
    pub words: Range<usize>,
}

/// A text's words, with the terms among them.
pub struct Tagged<'a> {
    words: Words<'a>,
    tags: Vec<Tags>,
    /// In the order of the text.
    pub terms: Vec<Term>,
}

impl Lexicon {
    /// Reads lists that are compiled in, so a fault in them is the program's and panics.
    pub fn new(lists: &[&str], sections: &[(&str, Tags)]) -> Self {
        let (mut patterns, mut entries, mut tag) = (Vec::new(), Vec::new(), 0);
        for line in lists.iter().flat_map(|list| list.lines()).filter(|line| !line.starts_with('#')) {
            if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                tag = sections.iter().find(|section| section.0 == name).expect("a known section").1;
                continue;
            }
            for term in line.split(',').map(str::trim).filter(|term| !term.is_empty()) {
                let Words { folded: mut pattern, list, .. } = Words::new(term);
                if term.ends_with('*') {
                    pattern.pop();
                }
                if term.starts_with('*') {
                    pattern.remove(0);
                }
                patterns.push(pattern);
                entries.push(Entry {
                    tag,
                    words: list.len(),
                    capitals: term.bytes().all(|b| b.is_ascii_uppercase()),
                });
            }
        }
        // A DFA would search faster, but takes too long to build for a process that checks one note.
        let searcher = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .prefilter(false)
            .build(patterns)
            .expect("a small list");
        Self { searcher, entries }
    }

    pub fn read<'a>(&self, text: &'a str) -> Tagged<'a> {
        let words = Words::new(text);
        let (mut terms, mut end) = (Vec::new(), 0);
        for found in self.searcher.find_overlapping_iter(&words.folded) {
            while words.list.get(end).is_some_and(|word| word.at < found.end()) {
                end += 1;
            }
            let entry = &self.entries[found.pattern()];
            let start = end.saturating_sub(entry.words);
            let cased =
                !entry.capitals || !words.raw(start).contains(char::is_lowercase) || words.has_digit(end);
            if cased && words.together(start, end.wrapping_sub(1)) {
                terms.push(Term { tags: entry.tag, words: start..end });
            }
        }
        terms.sort_by_key(|term| (term.words.start, Reverse(term.words.end)));
        terms.dedup_by(|term, kept| {
            if term.words == kept.words {
                kept.tags |= term.tags;
            }
            term.words.end <= kept.words.end
        });
        let mut tags = vec![0; words.count()];
        for term in &terms {
            tags[term.words.clone()].iter_mut().for_each(|tags| *tags |= term.tags);
        }
        Tagged { words, tags, terms }
    }
}

impl Tagged<'_> {
    /// Whether word `i` exists and is part of a term from one of these sections.
    pub fn is(&self, i: usize, tags: Tags) -> bool {
        self.tags.get(i).is_some_and(|own| own & tags != 0)
    }

    /// The nearest word before `i` that is not from these sections, looking a few words back in its sentence.
    pub fn before(&self, i: usize, skip: Tags) -> Option<usize> {
        (i.saturating_sub(8)..i).rev().take_while(|&j| self.together(j, i)).find(|&j| !self.is(j, skip))
    }

    /// Whether a word from these sections stands within `reach` words of a term, in its sentence.
    pub fn near(&self, term: &Term, reach: usize, tags: Tags) -> bool {
        let Range { start, end } = term.words;
        (start.saturating_sub(reach)..start)
            .chain(end..end + reach)
            .any(|i| self.is(i, tags) && self.together(i, start))
    }
}

impl<'a> Deref for Tagged<'a> {
    type Target = Words<'a>;

    fn deref(&self) -> &Words<'a> {
        &self.words
    }
}
