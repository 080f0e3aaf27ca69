//! Numbers by their value: "7,500.00", "7.500,00", "7 500", "7.5k" and "seven thousand five hundred".

use super::{Form, gap};
use crate::text::{ORDINAL_ENDINGS, is_currency};

#[rustfmt::skip]
const UP_TO_NINETEEN: [&str; 20] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
/// More groups than this are a list of numbers.
const MOST_GROUPS: usize = 6;

/// Makes one word of each number's runs of digits, and adds its other forms.
pub(super) fn read(text: &str, mut runs: &[Form], others: &mut Vec<Form>) -> Vec<Form> {
    let mut words = Vec::with_capacity(runs.len());
    while let Some(first) = runs.first() {
        let is_per_cent = first.text == "per" && runs.get(1).is_some_and(|next| next.text == "cent");
        let used = if first.is_number() {
            number(text, runs, &mut words, others)
        } else if is_per_cent {
            words.push(Form::over(&runs[..2], "percent"));
            2
        } else {
            words.push(first.clone());
            1
        };
        runs = &runs[used..];
    }
    for pair in words.windows(2).filter(|pair| pair[0].is_number()) {
        // "5 m" is a length, unless it is money.
        let is_attached = gap(text, &pair[0], &pair[1]).is_empty();
        let may_scale = pair[1].text.len() > 1 || is_attached || currency_before(text, &pair[0]).is_some();
        let zeros = zeros(&pair[1].text).filter(|_| may_scale && is_next(text, &pair[0], &pair[1]));
        others.extend(zeros.map(|zeros| Form::over(pair, scaled(&pair[0].text, zeros))));
    }
    let mut rest = &words[..];
    while !rest.is_empty() {
        let (value, used) = in_words(text, rest);
        others.extend((used > 0).then(|| Form::over(&rest[..used], value.to_string())));
        rest = &rest[used.max(1)..];
    }
    words
}

/// Reads the number that `runs` start with, and says how many of them it took.
fn number(text: &str, runs: &[Form], words: &mut Vec<Form>, others: &mut Vec<Form>) -> usize {
    let mark = |at: usize| runs.get(at).filter(|it| it.is_number()).map(|it| gap(text, &runs[at - 1], it));
    let is_point = |at: usize| matches!(mark(at), Some("." | ","));
    let groups = groups(runs, mark);
    let has_decimals = is_point(groups) && !is_point(groups + 1);
    // 9.2.1 and 14.03.2027 are several numbers.
    if is_point(groups) && !has_decimals {
        let count = (1..).take_while(|&at| is_point(at)).count() + 1;
        words.extend_from_slice(&runs[..count]);
        return count;
    }
    let mut used = groups + usize::from(has_decimals);
    let whole: String = runs[..groups].iter().map(|run| run.text.as_str()).collect();
    let decimals = if has_decimals { runs[groups].text.as_str() } else { "" };
    let mut word = Form::over(&runs[..used], with_decimals(&whole, decimals));

    let after = text[word.range.end..].strip_prefix([' ', '\u{a0}']).unwrap_or(&text[word.range.end..]);
    let sign_after = after.chars().next().filter(|&c| c == '%' || is_currency(c));
    let sign_after = sign_after.map(|c| (text.len() - after.len(), c));
    let sign = currency_before(text, &word).or(sign_after);
    let mut also =
        |form: String| others.extend((form != word.text).then(|| Form::new(word.range.clone(), form)));
    // Clause 9.10 isn't clause 9.1.
    if sign.is_some() || whole.len() > 2 || decimals.bytes().all(|digit| digit == b'0') {
        also(with_decimals(&whole, decimals.trim_end_matches('0')));
    }
    if groups == 2 && !has_decimals && mark(1) == Some(".") {
        also(with_decimals(&runs[0].text, &runs[1].text));
    }
    if whole.len() > 3 && !has_decimals && whole.bytes().any(|digit| digit != b'0') {
        also(whole.trim_start_matches('0').into());
    }
    // "12 500" and "1,2" may also be two numbers.
    if groups > 1 && mark(1) == Some(" ") || groups == 1 && has_decimals && mark(1) == Some(",") {
        others.extend_from_slice(&runs[..used]);
    }
    if let Some(ending) = runs.get(used).filter(|it| it.range.start == word.range.end)
        && ORDINAL_ENDINGS.contains(&ending.text.as_str())
    {
        (word.range.end, used) = (ending.range.end, used + 1);
    }
    words.push(word);
    let form = |(at, sign): (usize, char), name: &str| Form::new(at..at + sign.len_utf8(), name);
    others.extend(sign.iter().flat_map(|&sign| names_of(sign.1).iter().map(move |name| form(sign, name))));
    words.extend(sign_after.filter(|(_, sign)| *sign == '%').map(|sign| form(sign, "percent")));
    used
}

/// How many runs make up a whole number, such as the three of 1,250,000 or 12,50,000.
fn groups<'a>(runs: &[Form], mark: impl Fn(usize) -> Option<&'a str>) -> usize {
    let separates =
        |it: &&str| matches!(*it, "," | "." | "'" | "’" | " " | "\u{a0}" | "\u{202f}" | "\u{2009}");
    let may_lead = runs[0].text.len() <= 3 && !runs[0].text.starts_with('0');
    let Some(separator) = mark(1).filter(separates).filter(|_| may_lead) else { return 1 };
    let sizes: Vec<_> = (1..=MOST_GROUPS)
        .take_while(|&at| mark(at) == Some(separator))
        .map(|at| runs[at].text.len())
        .collect();
    match sizes[..] {
        [2, 3] | [2, 2, 3] | [2, 2, 2, 3] if separator == "," => 1 + sizes.len(),
        _ => 1 + sizes.iter().take_while(|&&size| size == 3).count(),
    }
}

fn with_decimals(whole: &str, decimals: &str) -> String {
    if decimals.is_empty() { whole.into() } else { format!("{whole}.{decimals}") }
}

/// The currency sign before a number, and where it stands.
fn currency_before(text: &str, number: &Form) -> Option<(usize, char)> {
    let before = &text[..number.range.start];
    before
        .strip_suffix([' ', '\u{a0}'])
        .unwrap_or(before)
        .char_indices()
        .next_back()
        .filter(|it| is_currency(it.1))
}

fn names_of(sign: char) -> &'static [&'static str] {
    match sign {
        '$' => &["usd", "dollar"],
        '€' => &["eur", "euro"],
        '£' => &["gbp", "pound"],
        _ => &[],
    }
}

/// How many zeros a word adds to the number before it.
fn zeros(word: &str) -> Option<usize> {
    match word {
        "k" | "thousand" => Some(3),
        "lakh" | "lakhs" => Some(5),
        "m" | "mn" | "mm" | "mio" | "million" | "millions" | "millionen" => Some(6),
        "crore" | "crores" => Some(7),
        "b" | "bn" | "mrd" | "billion" => Some(9),
        _ => None,
    }
}

fn scaled(number: &str, zeros: usize) -> String {
    let (whole, decimals) = number.split_once('.').unwrap_or((number, ""));
    let decimals = format!("{decimals:0<zeros$}");
    let (moved, left) = decimals.split_at(decimals.floor_char_boundary(zeros));
    with_decimals(format!("{whole}{moved}").trim_start_matches('0'), left.trim_end_matches('0'))
}

fn is_next(text: &str, a: &Form, b: &Form) -> bool {
    gap(text, a, b).chars().all(|c| c.is_whitespace() || c == '-')
}

/// The value of the English number that `words` start with, and how many of them it takes.
fn in_words(text: &str, words: &[Form]) -> (u64, usize) {
    // A word must be worth less than `room`, so that "five six" stays two numbers.
    let (mut total, mut group, mut room, mut used, mut scale) = (0, 0, 100, 0, usize::MAX);
    for (at, word) in words.iter().enumerate() {
        let place = |list: &[&str]| list.iter().position(|it| *it == word.text).map(|it| it as u64);
        let small = place(&UP_TO_NINETEEN).or_else(|| Some(20 + 10 * place(&TENS)?));
        match (small, zeros(&word.text).filter(|_| word.text.len() > 3)) {
            _ if at > 0 && !is_next(text, &words[at - 1], word) => break,
            (Some(value), _) if value < room => {
                (group, room) = (group + value, if value < 20 { 0 } else { 10 })
            }
            _ if word.text == "hundred" && (1..100).contains(&group) => (group, room) = (group * 100, 100),
            (_, Some(zeros)) if group > 0 && zeros < scale => {
                (total, group, room, scale) = (total + group * 10u64.pow(zeros as u32), 0, 100, zeros);
            }
            _ if word.text == "and" && at > 0 && at == used && room == 100 => continue,
            _ => break,
        }
        used = at + 1;
    }
    (total + group, used)
}
