//! Finds another client's name in a text.
//!
//! Names and text are compared as their folded words run together, and a match must start and end with a word.
//! So "O'Hare & Sons", "OHare and Sons" and "o'hare & sons'" are one name.

use std::ops::Range;

use aho_corasick::AhoCorasick;
use unicode_normalization::UnicodeNormalization;

use crate::text::{is_unspaced, listed};
use crate::words::Words;

const LEGAL_FORMS: &str = "ltd limited llc llp lllp lp plc inc incorporated corp corporation co company pc pllc \
    pty pte pvt gmbh mbh ag kg kgaa ug ohg gbr ev se sa sas sarl sl slu srl spa lda ltda bv nv vof ab as asa aps oy \
    oyj spzoo sro kk ооо ао 株式会社 有限会社 有限公司 股份有限公司 有限责任公司 주식회사";

/// Words that are also names, where a capital at the start of a sentence proves nothing.
const EVERYDAY: &str = include_str!("lists/everyday.txt");

/// What a client does, and an apple or next week doesn't.
const ACTS: &str =
    "s has had wants wanted needs asked asks said says signed agreed pays paid owes will prefers";

/// A set of names to look for.
#[derive(Clone, Debug)]
pub struct Names {
    spellings: Vec<Spelling>,
    searcher: AhoCorasick,
}

#[derive(Clone, Debug)]
struct Spelling {
    /// `None` for the active client's own name.
    name: Option<String>,
    key: String,
    /// It may also be ordinary words, so it needs its capitals.
    ambiguous: bool,
    /// The name has a full stop of its own, so one in the text needn't end a sentence.
    dotted: bool,
}

impl Names {
    /// Looks for these client names or session ids.
    pub fn new(names: impl IntoIterator<Item = String>) -> Self {
        Self::build(names.into_iter().flat_map(|name| spellings(&name, Some(&name))).collect())
    }

    /// Ignores matches that lie within `own`, the active client's name. Can be called more than once.
    #[must_use]
    pub fn excluding(mut self, own: &str) -> Self {
        self.spellings.extend(spellings(own, None));
        Self::build(self.spellings)
    }

    fn build(spellings: Vec<Spelling>) -> Self {
        let keys = spellings.iter().map(|spelling| &spelling.key);
        Self { searcher: AhoCorasick::new(keys).expect("names total far less than 2 GB"), spellings }
    }

    /// The first name that `text` holds whole, as it was given to [`Names::new`].
    pub fn find(&self, text: &str) -> Option<&str> {
        let words = Words::new(text);
        let (mut joined, mut starts) = (String::with_capacity(text.len()), Vec::with_capacity(words.count()));
        for i in (0..words.count()).filter(|&i| !is_and(words.word(i))) {
            starts.push((joined.len(), i));
            joined.push_str(words.word(i));
        }
        starts.push((joined.len(), words.count()));
        let place = |at| starts.binary_search_by_key(&at, |start| start.0).ok();
        let mut matches: Vec<_> = self
            .searcher
            .find_overlapping_iter(&joined)
            .filter_map(|found| {
                let range = starts[place(found.start())?].1..starts[place(found.end())? - 1].1 + 1;
                let spelling = &self.spellings[found.pattern()];
                (spelling.name.is_none() || spelling.is_meant(&words, &range))
                    .then_some((range, &spelling.name))
            })
            .collect();
        // The longest comes first, and the client's own before an equal one, so that it hides what it holds.
        matches.sort_by_key(|(range, name)| (range.start, usize::MAX - range.end, name.is_some()));
        let mut own_until = 0;
        matches.into_iter().find_map(|(range, name)| {
            if name.is_none() {
                own_until = own_until.max(range.end);
            }
            name.as_deref().filter(|_| range.end > own_until)
        })
    }
}

impl Spelling {
    fn is_meant(&self, words: &Words, range: &Range<usize>) -> bool {
        let (first, last) = (range.start, range.end - 1);
        if !self.dotted && !words.together(first, last) && (first..last).any(|i| words.gap_has(i + 1, ".!?"))
        {
            return false;
        }
        if !self.ambiguous {
            return true;
        }
        let capital =
            |i| words.raw(i).contains(char::is_uppercase) || !words.raw(i).contains(char::is_lowercase);
        let opens = !words.together(first.wrapping_sub(1), first) || words.gap_has(first, ":\"\n");
        range.clone().all(|i| capital(i) || is_and(words.word(i)))
            && (!opens || !listed(EVERYDAY, &self.key) || listed(ACTS, words.word(range.end)))
    }
}

/// The name in full, and without each legal form, article and possessive that people leave out.
fn spellings(text: &str, name: Option<&String>) -> Vec<Spelling> {
    let words = Words::new(text);
    let is_form = |parts: &[&str]| listed(LEGAL_FORMS, &parts.concat().nfc().collect::<String>());
    let all: Vec<_> = (0..words.count()).map(|i| words.word(i)).filter(|word| !is_and(word)).collect();
    let mut parts = all.as_slice();
    let mut ways = vec![parts.to_vec()];
    loop {
        let mut sizes = (1..parts.len().min(7)).rev();
        let leads = |&n: &usize| parts[..n] == ["the"] || !parts[0].is_ascii() && is_form(&parts[..n]);
        parts = match (sizes.clone().find(|n| is_form(&parts[parts.len() - n..])), sizes.find(leads)) {
            (Some(n), _) => &parts[..parts.len() - n],
            (None, Some(n)) => &parts[n..],
            (None, None) => break,
        };
        ways.push(parts.to_vec());
    }
    if parts.len() > 2 && parts.contains(&"s") {
        ways.push(parts.iter().copied().filter(|&part| part != "s").collect());
    }
    let spell = |way: Vec<&str>| {
        let key = way.concat();
        // One letter, or a number as short as a year, is in every text.
        let distinctive = key.chars().count() > if key.bytes().all(|b| b.is_ascii_digit()) { 4 } else { 1 };
        let initials = way.iter().all(|part| part.len() == 1);
        let everyday = way.len() < all.len() && way.iter().all(|part| listed(EVERYDAY, part));
        let ambiguous = (way.len() == 1 || initials || everyday)
            && !key.contains(|c: char| c.is_ascii_digit() || is_unspaced(c));
        distinctive.then(|| Spelling {
            name: name.cloned(),
            key,
            ambiguous,
            dotted: text.contains(['.', '!']),
        })
    };
    // "The Gap" is no more distinctive than "Gap", which is looked for too.
    ways.into_iter().filter(|way| !matches!(way[..], ["the", _])).filter_map(spell).collect()
}

fn is_and(word: &str) -> bool {
    matches!(word, "and" | "und" | "et")
}
