//! What to offer as "Remember this" when the model proposes nothing: the user's own sentences.

use std::sync::LazyLock;

use regex::Regex;

use crate::compare::{Class, terms};
use crate::text::{self, listed};
use crate::{dates, pattern};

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

/// The sentences of a clean line. Unicode's own rules take quadratic time on a run of brackets or spaces.
pub(crate) fn split(line: &str) -> Vec<&str> {
    static END: LazyLock<Regex> = LazyLock::new(|| pattern(r#"[.!?؟।]["'”’»)\]]* |[。！？]+[」』）”]*"#));
    let (mut out, mut start) = (Vec::new(), 0);
    for mark in END.find_iter(line) {
        if !(mark.as_str().starts_with('.') && runs_on(&line[..mark.start()], &line[mark.end()..])) {
            out.push(line[start..mark.end()].trim());
            start = mark.end();
        }
    }
    out.extend(Some(line[start..].trim()).filter(|rest| !rest.is_empty()));
    out
}

/// Whether a full stop between these leaves its sentence open: "e.g. this", "Dr. Vance", "14. März".
fn runs_on(before: &str, rest: &str) -> bool {
    let last = before.rsplit(' ').next().unwrap_or("");
    let ahead = &rest[..rest.floor_char_boundary(40)];
    let is_day = || {
        let next = ahead.split(' ').next().unwrap_or("");
        dates::mentions(&format!("{last}. {next}"), false).iter().any(|date| date.range.start == 0)
    };
    ahead.chars().find(|c| c.is_alphabetic()).is_some_and(char::is_lowercase)
        || last.len() == 1 && last.starts_with(char::is_uppercase)
        || last.len() <= 2 && is_day()
        || listed(ABBREVIATIONS, &last.to_lowercase())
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
