//! Text into passages, and passages and queries into the terms that the index holds.

use std::collections::HashSet;

use rust_stemmers::{Algorithm, Stemmer};
use umc_protocol::text::{fold, is_stop_word};
use umc_record::Digest;
use unicode_segmentation::UnicodeSegmentation;

/// How many different words of a query are looked up. Its vector speaks for the rest.
const MAX_QUERY_TERMS: usize = 64;

/// The usual size of a passage in bytes: about 150 English words, or 300 Chinese characters.
const PASSAGE_BYTES: usize = 900;

/// A word of a query.
pub struct Term {
    pub key: String,
    /// Whether it can say anything of a subject: not a function word, nor a lone letter or digit.
    pub telling: bool,
}

/// The keys of a text's words, in order.
pub fn of_text(text: &str) -> Vec<String> {
    words(text).iter().map(|word| key(word)).collect()
}

/// The different words of a query. Function words count only when there is nothing else.
pub fn of_query(text: &str) -> Vec<Term> {
    let mut words = words(text);
    if !words.iter().all(|word| is_stop_word(word)) {
        words.retain(|word| !is_stop_word(word));
    }
    let mut seen = HashSet::new();
    words
        .iter()
        .map(|word| Term { key: key(word), telling: word.chars().count() > 1 && !is_stop_word(word) })
        .filter(|term| seen.insert(term.key.clone()))
        .take(MAX_QUERY_TERMS)
        .collect()
}

/// A digest of the word's stem. FTS5's page directory keeps the first letters of some terms even after a
/// secure delete, so it is never given the letters. No query can reach its syntax either.
fn key(word: &str) -> String {
    let stem = Stemmer::create(Algorithm::English).stem(word);
    hex::encode(&Digest::of(stem.as_bytes()).0[..6])
}

fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    // `fold` closes up an apostrophe, which would hide the name in "James's" and the noun in "l'accord".
    for word in fold(&text.replace(['\'', '’'], " ")).split(' ') {
        let letters: Vec<char> = word.chars().collect();
        for run in letters.chunk_by(|&a, &b| is_unspaced(a) == is_unspaced(b)) {
            if is_unspaced(run[0]) {
                words.extend(run.windows(1).chain(run.windows(2)).map(String::from_iter));
            } else if run.iter().any(|c| c.is_alphanumeric()) {
                // Only numbers still hold punctuation: 40,000 is 40000, and 2027-0412 is also found by a part.
                let whole: String = run.iter().filter(|&&c| c != ',').collect();
                if whole.contains(['-', '/']) {
                    words.extend(whole.split(['-', '/']).filter(|part| !part.is_empty()).map(String::from));
                }
                words.push(whole);
            }
        }
    }
    words
}

/// Thai, Lao, Burmese, Khmer, Japanese, Chinese and Korean, where spaces don't mark off each word.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{30ff}'
        | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{20000}'..='\u{323af}')
}

/// Cuts a page into passages that together hold all its text.
pub fn passages(page: &str) -> Vec<&str> {
    let mut passages = Vec::new();
    let mut rest = page.trim();
    while !rest.is_empty() {
        let (passage, after) = rest.split_at(first_cut(rest));
        passages.push(passage.trim_end());
        rest = after.trim_start();
    }
    passages
}

/// The best break near the usual size: after a paragraph, a sentence, a line or a word, in that order.
fn first_cut(text: &str) -> usize {
    if text.len() <= PASSAGE_BYTES * 4 / 3 {
        return text.len();
    }
    let size = PASSAGE_BYTES.min(text.len() / 2);
    let (from, to) = (text.floor_char_boundary(size * 2 / 3), text.floor_char_boundary(size * 4 / 3));
    let window = &text[from..to];
    let breaks: [&[&str]; 4] = [&["\n\n"], &[". ", ".\n", "? ", "! ", "。"], &["\n"], &[" "]];
    let cut = breaks
        .iter()
        .find_map(|marks| marks.iter().filter_map(|mark| Some(window.rfind(mark)? + mark.len())).max())
        .or_else(|| Some(window.grapheme_indices(true).next_back()?.0));
    from + cut.unwrap_or_default()
}
