//! Secrets that need no cue, because their form or checksum gives them away.

use std::ops::Range;

use iban::Iban;

use super::tags::CARD;
use super::values::{Chunk, Number, is_labelled, joiner};
use super::{A_KEY, A_PASSWORD, ACCOUNT_NUMBER, CARD_NUMBER, Finding, GOVERNMENT_NUMBER, REMOVED};
use crate::lexicon::Tagged;

/// How the keys of well-known services begin.
const KEY_PREFIXES: &[&str] = &[
    "sk-",
    "sk_",
    "rk_",
    "whsec_",
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "xox",
    "xapp-",
    "AKIA",
    "ASIA",
    "AIza",
    "GOCSPX-",
    "ya29.",
    "eyJ",
    "hf_",
    "npm_",
    "pypi-",
    "SG.",
    "shpat_",
    "dop_v1_",
    "dapi",
    "hvs.",
    "gsk_",
    "xai-",
    "ATATT",
    "lin_api_",
    "ntn_",
    "sq0",
    "AGE-SECRET-KEY-",
    "hooks.slack.com/",
];

pub fn find(text: &Tagged) -> Vec<Finding> {
    let mut found = private_keys(text.text);
    found.extend(url_passwords(text.text));
    let (mut covered, mut next_number) = (0, 0);
    for (i, word) in text.list.iter().enumerate() {
        if word.start < covered {
            continue;
        }
        let mut finding = known_key(text, i).or_else(|| bare_password(text, i));
        // A number may open with letters, but one of its first two groups has a digit.
        if finding.is_none() && (text.has_digit(i) || text.has_digit(i + 1)) {
            finding = iban(text, i).or_else(|| card(text, i));
            if finding.is_none()
                && i >= next_number
                && let Some(number) = Number::at(text, i)
            {
                next_number = if text.has_digit(i) { number.words.end } else { i + 1 };
                finding = known_number(&number)
                    .filter(|_| !is_labelled(text, i) && text.gap(i) != "-")
                    .map(|what| Finding::secret(what, text.span(number.words)));
            }
        }
        if let Some(finding) = finding {
            covered = finding.range.end;
            found.push(finding);
        }
    }
    found
}

fn private_keys(text: &str) -> Vec<Finding> {
    let (mut found, mut covered) = (Vec::new(), 0);
    for (start, _) in text.match_indices("-----BEGIN ") {
        let rest = &text[start..];
        if start >= covered && rest[..rest.floor_char_boundary(40)].contains("PRIVATE KEY") {
            let footer = rest.find("-----END ").map(|at| at + "-----END ".len());
            let end = footer.and_then(|at| Some(at + rest[at..].find("-----")? + "-----".len()));
            covered = start + end.unwrap_or(rest.len());
            found.push(Finding::secret("a private key", start..covered));
        }
    }
    found
}

fn url_passwords(text: &str) -> impl Iterator<Item = Finding> {
    text.match_indices("://").filter_map(|(at, scheme)| {
        let start = at + scheme.len();
        let authority = text[start..].split(|c: char| c == '/' || c.is_whitespace()).next()?;
        let (user, password) = authority.rsplit_once('@')?.0.split_once(':')?;
        let start = start + user.len() + 1;
        let stands_in = matches!(password, "" | "password" | "pass" | REMOVED)
            || password.starts_with(['<', '{', '*'])
            || password.starts_with("${");
        (!stands_in).then(|| Finding::secret(A_PASSWORD, start..start + password.len()))
    })
}

fn known_key(text: &Tagged, i: usize) -> Option<Finding> {
    let rest = &text.text[text.list[i].start..];
    let long = rest.as_bytes().get(..16)?.iter().all(u8::is_ascii_graphic);
    if !long || !KEY_PREFIXES.iter().any(|prefix| rest.starts_with(prefix)) {
        return None;
    }
    let chunk = Chunk::at(text, i);
    let unbroken = chunk.text.split(['-', '_', '.', '/']).any(|part| part.len() >= 16);
    (unbroken || chunk.is_random()).then(|| Finding::secret(A_KEY, chunk.range(text)))
}

fn bare_password(text: &Tagged, i: usize) -> Option<Finding> {
    let opens = matches!(text.gap(i + 1), "!" | "@" | "$" | "%" | "^")
        && (i == 0 || text.gap(i).contains(char::is_whitespace));
    let chunk = opens.then(|| Chunk::at(text, i)).filter(Chunk::is_unmistakable)?;
    Some(Finding::secret(A_PASSWORD, chunk.range(text)))
}

fn iban(text: &Tagged, first: usize) -> Option<Finding> {
    let mut compact = String::new();
    let mut fours = 0;
    for i in (first..).take_while(|&i| i == first || joiner(text, i).is_some()) {
        compact.push_str(text.word(i));
        let opens = compact.bytes().take(4).enumerate().all(|(at, b)| b.is_ascii_digit() == (at >= 2));
        if !opens || compact.len() > 34 || !compact.is_ascii() {
            break;
        }
        compact.make_ascii_uppercase();
        if compact.len() >= 15 && compact.parse::<Iban>().is_ok() {
            return Some(Finding::secret(ACCOUNT_NUMBER, text.span(first..i + 1)));
        }
        fours += usize::from(i == first + fours && text.word(i).len() == 4);
    }
    // One with a slip in it fails its checksum, and still gives the account away.
    let number = Number::at(text, first).filter(|number| fours >= 4 && number.digits >= 12)?;
    (!is_labelled(text, first)).then(|| Finding::secret(ACCOUNT_NUMBER, text.span(number.words)))
}

fn card(text: &Tagged, first: usize) -> Option<Finding> {
    let numeric = |i| !text.word(i).is_empty() && text.word(i).bytes().all(|b| b.is_ascii_digit());
    let continues = |i: usize| numeric(i.wrapping_sub(1)) && numeric(i) && joiner(text, i).is_some();
    let size = text.word(first).len();
    let inside = matches!(text.gap(first), "-" | "." | "/") && text.has_digit(first.wrapping_sub(1))
        || continues(first) && size < 12 && (size != 4 || text.word(first - 1).len() == 4);
    if !numeric(first) || inside || text.gap(first).ends_with(['+', '•']) {
        return None;
    }
    let (mut digits, mut best) = (String::new(), None::<Range<usize>>);
    for i in (first..).take_while(|&i| i == first || continues(i)) {
        digits.push_str(text.word(i));
        if digits.len() > 19 {
            break;
        }
        let printed = i == first || (first..i).all(|j| matches!(text.word(j).len(), 4 | 6));
        let whole = !continues(first) && !continues(i + 1) && matches!(digits.len(), 15 | 16);
        if (printed || whole) && is_issued(&digits) && passes_luhn(&digits) {
            best = Some(first..i + 1);
        }
    }
    // One number in ten passes by chance, so a label wins, except over a card's own print of four fours,
    // or in a sentence about a card.
    let of_card = || (first.saturating_sub(8)..first).any(|i| text.is(i, CARD) && text.together(i, first));
    let words =
        best.filter(|words| words.len() == 4 && size == 4 || !is_labelled(text, first) || of_card())?;
    Some(Finding::secret(CARD_NUMBER, text.span(words)))
}

/// Whether some card network issues numbers with this start and length.
fn is_issued(digits: &str) -> bool {
    let start = digits.get(..4).and_then(|start| start.parse().ok()).unwrap_or(0);
    matches!(
        (start, digits.len()),
        (4000..=4999, 13 | 16 | 19)
            | (5100..=5599 | 2200..=2720 | 8100..=8299 | 9792, 16)
            | (3400..=3499 | 3700..=3799 | 1800 | 2131, 15)
            | (3000..=3099 | 3600..=3699 | 3800..=3999, 14 | 16)
            | (3500..=3599, 16..=19)
            | (604 | 5000..=5099 | 5600..=6999, 12..=19)
    )
}

fn values(digits: &str) -> impl DoubleEndedIterator<Item = u32> {
    digits.chars().filter_map(|c| c.to_digit(10))
}

fn passes_luhn(digits: &str) -> bool {
    let sum: u32 =
        values(digits).rev().zip([1, 2].iter().cycle()).map(|(d, by)| d * by / 10 + d * by % 10).sum();
    sum.is_multiple_of(10)
}

fn known_number(number: &Number) -> Option<&'static str> {
    // A British sort code and account.
    if number.shape == "99-99-99 99999999" {
        return Some(ACCOUNT_NUMBER);
    }
    is_government_number(number).then_some(GOVERNMENT_NUMBER)
}

fn is_government_number(number: &Number) -> bool {
    let id = number.compact.as_str();
    let part = |range: Range<usize>| id.get(range).and_then(|part| part.parse::<usize>().ok()).unwrap_or(0);
    let is_birthday =
        |at: usize| (1..=12).contains(&part(at..at + 2)) && (1..=31).contains(&part(at + 2..at + 4));
    let spanish = |value: usize| id.ends_with(char::from(b"trwagmyfpdxbnjzsqvhlcke"[value % 23]));
    match number.shape.as_str() {
        // United States, Brazil
        "999-99-9999" | "999.999.999-99" => true,
        // United Kingdom
        "AA 99 99 99 A" | "AA999999A" | "AA 999999 A" => {
            id.ends_with(['a', 'b', 'c', 'd']) && !id.starts_with("po")
        }
        // Italy, Mexico
        "AAAAAA99A99A999A" | "AAA AAA 99A99 A999A" | "AAAA999999AAAAAA99" => true,
        // India: the fourth letter marks a person
        "AAAAA9999A" => id[3..].starts_with('p'),
        // Spain
        "99999999A" | "99999999-A" | "99.999.999-A" => spanish(part(0..8)),
        "A9999999A" | "A-9999999-A" => {
            "xyz".find(&id[..1]).is_some_and(|x| spanish(x * 10_000_000 + part(1..8)))
        }
        // Switzerland
        "999.9999.9999.99" => id.starts_with("756"),
        // Sweden, South Korea
        "999999-9999" => is_birthday(2) && passes_luhn(id),
        "99999999-9999" => is_birthday(4) && passes_luhn(&id[2..]),
        "999999-9999999" => is_birthday(2) && (1..=8).contains(&part(6..7)),
        // France
        "9 99 99 99 999 999 99" => id.starts_with(['1', '2']),
        // China (ISO 7064 MOD 11-2)
        "999999999999999999" | "99999999999999999A" => {
            let sum = id.chars().fold(0, |sum, c| (sum * 2 + c.to_digit(10).unwrap_or(10)) % 11);
            is_birthday(10) && sum == 1
        }
        _ => false,
    }
}
