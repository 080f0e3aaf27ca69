//! What to offer as "Remember this" when the model proposes nothing: the user's own sentences.

use unicode_segmentation::UnicodeSegmentation;

use crate::compare::{Class, listed, terms};
use crate::text;

/// The most suggestions from one message.
pub const MAX_SUGGESTIONS: usize = 4;
/// A longer sentence is pasted material more often than a rule.
pub const MAX_SENTENCE_CHARS: usize = 300;

const RULES: &str = "must mustnt never always shall should shouldnt cannot only due deadline required requires \
    prefer prefers insists forbidden prohibited mandatory allowed agreed decided every remember avoid \
    muss mussen darf durfen immer niemals doit doivent toujours jamais debe deben siempre nunca deve sempre moet";
const RULE_PAIRS: [&str; 8] =
    ["has to", "have to", "needs to", "need to be", "may not", "from now on", "at most", "at least"];
const REQUESTS: &str = "write draft summarise summarize list give show tell explain make create prepare help \
    find check review translate rewrite calculate compare suggest send read look fix add edit generate outline \
    can could would what whats when where who why how which is are does did thanks thank";
const OPENERS: &str = "please also and now then ok okay so hi hello just";
const ABBREVIATIONS: &str =
    "mr mrs ms dr prof st no art sec approx vs incl ca jan feb mar apr aug sept oct nov dec";

/// The sentences of a message that state a rule, a date or an amount, in order.
pub fn sentences(user_message: &str) -> Vec<String> {
    let mut out: Vec<String> = Vec::new();
    let mut in_code = false;
    for line in user_message.lines().map(text::clean) {
        in_code ^= line.starts_with("```");
        if in_code || line.starts_with('>') {
            continue;
        }
        for sentence in split(line.trim_start_matches(['*', '•']).trim_start_matches("- ")) {
            if is_worth_keeping(sentence) && !out.iter().any(|kept| kept == sentence) {
                out.push(sentence.into());
            }
            if out.len() == MAX_SUGGESTIONS {
                return out;
            }
        }
    }
    out
}

fn split(line: &str) -> Vec<&str> {
    let mut out = Vec::new();
    let mut start = 0;
    for (at, piece) in line.split_sentence_bound_indices() {
        let end = at + piece.len();
        let last = piece.trim_end().rsplit(' ').next().and_then(|word| word.strip_suffix('.')).unwrap_or("");
        let is_initial = last.len() == 1 && last.starts_with(char::is_uppercase);
        let is_day = matches!(last.len(), 1 | 2)
            && !crate::dates::mentions(window(line, end, last.len() + 2), false).is_empty();
        if end == line.len() || !(is_initial || is_day || listed(ABBREVIATIONS, &last.to_lowercase())) {
            out.push(line[start..end].trim());
            start = end;
        }
    }
    out
}

/// The day number before `at` and the word after it, as in "14. März".
fn window(line: &str, at: usize, back: usize) -> &str {
    let word = line[at..].find(' ').map_or(line.len(), |length| at + length);
    line.get(at.saturating_sub(back)..word).unwrap_or("")
}

fn is_worth_keeping(sentence: &str) -> bool {
    if sentence.chars().count() > MAX_SENTENCE_CHARS || sentence.contains(['?', '？']) {
        return false;
    }
    let folded = text::fold(sentence);
    let words: Vec<&str> = folded.split(' ').skip_while(|word| listed(OPENERS, word)).collect();
    let terms = terms(sentence);
    let has = |class| terms.iter().any(|term| term.class == class);
    let opening = words.iter().take(2).copied().collect::<Vec<_>>().join(" ");
    let forbids = ["do not", "dont ", "no ", "make sure"].iter().any(|start| opening.starts_with(start));
    // "Draft is due on Friday" opens with a noun.
    let is_statement = words.iter().skip(1).take(3).any(|word| listed("is are must due deadline", word))
        && words.get(1).is_some_and(|word| !text::is_stop_word(word) || listed("is are must", word))
        && !text::is_stop_word(words[0]);
    let is_request = words.first().is_some_and(|word| listed(REQUESTS, word)) && !is_statement && !forbids;
    let is_standing = words.iter().any(|word| listed("always never every", word));
    let is_rule = forbids && !listed("worry worries problem thanks", words.get(1).unwrap_or(&""))
        || words.iter().any(|word| listed(RULES, word))
        || RULE_PAIRS.iter().any(|pair| format!(" {folded} ").contains(&format!(" {pair} ")));
    let has_figure = sentence.contains(|c: char| c.is_ascii_digit()) && has(Class::Number);
    let is_whole = words.len() >= 3 || sentence.contains(text::is_unspaced);
    is_whole
        && (!is_request || is_standing)
        && (is_rule || has_figure || has(Class::Date) || has(Class::Weekday))
}
