//! The forms of a text: as it is stored and shown, as it is printed, and as it is compared.

use unicode_normalization::UnicodeNormalization;

/// The last letters of an English ordinal, as in "1st" and "second".
pub(crate) const ORDINAL_ENDINGS: [&str; 4] = ["st", "nd", "rd", "th"];

/// One line that shows as exactly what it holds: what a dialog displays and a vault stores. Idempotent.
pub fn clean(text: &str) -> String {
    let visible: String = text.chars().filter(|&c| c.is_whitespace() || !is_hidden(c)).nfc().collect();
    single_spaced(&visible)
}

/// Text of many lines that can't drive a terminal or reorder what it shows.
pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\n' | '\t' => out.push(c),
            '\r' if chars.peek() == Some(&'\n') => {}
            '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => out.push('\n'),
            // Without its escape character a sequence is harmless; a colour code's rest is only noise.
            '\u{1b}' if chars.next_if_eq(&'[').is_some() => {
                while chars.next_if(|c| (' '..='?').contains(c)).is_some() {}
                chars.next_if(|c| ('@'..='~').contains(c));
            }
            _ if is_hidden(c) => {}
            _ => out.push(c),
        }
    }
    out
}

/// A key that is equal for texts that differ only in case, accents, punctuation or spacing.
/// Signs, symbols and the punctuation inside numbers stay.
pub fn fold(text: &str) -> String {
    let mut letters = Vec::with_capacity(text.len());
    for c in text.chars().filter(|&c| c.is_whitespace() || !is_hidden(c)) {
        // Decomposing would run a power or a fraction into the digits before it.
        if c.is_ascii() || matches!(c, '²' | '³' | '¹' | '¼'..='¾' | '⁰'..='₉' | '⅐'..='⅞') {
            letters.push(c.to_ascii_lowercase());
        } else {
            letters.extend(c.nfkd().flat_map(char::to_lowercase).filter(|&c| !is_accent(c)));
        }
    }
    let mut out = String::with_capacity(text.len());
    for (i, &c) in letters.iter().enumerate() {
        let before = i.checked_sub(1).map_or(' ', |i| letters[i]);
        let after = letters.get(i + 1).copied().unwrap_or(' ');
        let starts_number = !before.is_alphanumeric() && (after.is_ascii_digit() || is_currency(after));
        let in_number = before.is_ascii_digit() && after.is_ascii_digit();
        match c {
            '-' | '−' | '‐'..='–' if starts_number || in_number => out.push('-'),
            '.' if before == ' ' && after.is_ascii_digit() => out.push(c),
            '.' | ',' | ':' | '/' if in_number => out.push(c),
            '!' if after == '=' => out.push_str(" !"),
            '\'' | '‘' | '’' | 'ʼ' | '\u{200c}' | '\u{200d}' => {}
            '%' | '+' | '<' | '=' | '>' | '≤' | '≥' | '±' => out.extend([' ', c, ' ']),
            _ if is_currency(c) => out.extend([' ', c, ' ']),
            _ if is_punctuation(c) => out.push(' '),
            _ => push_plain(c, &mut out),
        }
    }
    single_spaced(&out).nfc().collect()
}

/// At most `limit` characters, and a mark if there were more. It spares a word, lest 40000 read as 40.
pub fn clip(text: &str, limit: usize) -> String {
    let Some((end, _)) = text.char_indices().nth(limit) else { return text.into() };
    let space = text[..end].rfind(' ').filter(|space| end - space < 40);
    format!("{} […]", &text[..space.unwrap_or(end)])
}

/// "1 note", "2 days", "1,200 entries".
pub fn count(number: usize, one: &str) -> String {
    match one.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        _ if number == 1 => format!("1 {one}"),
        Some(stem) => format!("{} {stem}ies", grouped(number)),
        None => format!("{} {one}s", grouped(number)),
    }
}

/// "1,200".
pub fn grouped(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// Whether `word` is one of the `words`, which have white space between them.
pub(crate) fn listed(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|listed| listed == word)
}

/// Adds a lower-case letter, in its plain form where taking off accents doesn't give one.
pub(crate) fn push_plain(c: char, out: &mut String) {
    match c {
        'ß' => out.push_str("ss"),
        'æ' => out.push_str("ae"),
        'œ' => out.push_str("oe"),
        'ø' => out.push('o'),
        'ł' => out.push('l'),
        'đ' => out.push('d'),
        'ı' => out.push('i'),
        'ς' => out.push('σ'),
        _ => out.push(c),
    }
}

/// Whether a lower-case word is an English function word, which says nothing of a text's subject.
pub fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.binary_search(&word).is_ok()
}

/// Whether `c` is a currency sign.
pub(crate) fn is_currency(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '₠'..='\u{20cf}' | '฿')
}

/// Whether `c` belongs to a script in which spaces don't mark off words, or particles stick to them.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{e4f}' | '\u{e80}'..='\u{ecf}' | '\u{1000}'..='\u{103f}' | '\u{1780}'..='\u{17df}'
        | '\u{3005}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}'
        | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Controls, direction marks and characters that draw nothing. The two joiners are spelling, and stay.
pub(crate) fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180e}'
            | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
            | '\u{3164}' | '\u{feff}' | '\u{ffa0}' | '\u{fff0}'..='\u{fffb}' | '\u{1bca0}'..='\u{1bca3}'
            | '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e00ff}')
}

/// Marks of other scripts are letters in their own right, and U+0338 is the stroke of "≠".
fn is_accent(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{337}' | '\u{339}'..='\u{36f}')
}

fn is_punctuation(c: char) -> bool {
    c.is_ascii_punctuation()
        || matches!(c, '¡' | '«' | '·' | '»' | '¿' | '،' | '؟' | '।' | '‐'..='‧' | '‹' | '›' | '、' | '。' | '〈'..='】')
}

/// Sorted.
#[rustfmt::skip]
const STOP_WORDS: &[&str] = &[
    "a", "about", "above", "after", "again", "against", "all", "also", "am", "an", "and", "any", "are", "as",
    "at", "be", "because", "been", "before", "being", "below", "between", "both", "but", "by", "can", "could",
    "d", "did", "do", "does", "doing", "down", "during", "each", "few", "for", "from", "further", "had", "has",
    "have", "having", "he", "her", "here", "hers", "herself", "him", "himself", "his", "how", "i", "if", "in",
    "into", "is", "it", "its", "itself", "just", "ll", "m", "me", "might", "more", "most", "must", "my",
    "myself", "no", "nor", "not", "now", "of", "off", "on", "once", "only", "or", "other", "our", "ours",
    "ourselves", "out", "over", "own", "re", "s", "same", "shall", "she", "should", "so", "some", "such", "t",
    "than", "that", "the", "their", "theirs", "them", "themselves", "then", "there", "these", "they", "this",
    "those", "through", "to", "too", "under", "until", "up", "us", "ve", "very", "was", "we", "were", "what",
    "when", "where", "which", "while", "who", "whom", "whose", "why", "will", "with", "would", "you", "your",
    "yours", "yourself", "yourselves",
];
