//! Where the words of a proposal or an answer come from: nowhere in the conversation, or straight out of a document.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{Class, Term, content, terms};
use crate::{dates, pattern, sentences, text};

/// What follows these is explanation, which may rightly draw on general knowledge.
const OPENING_SENTENCES: usize = 2;
const OPENING_LINES: usize = 8;
/// An answer of up to this length explains nothing, so all of it is its opening.
const SHORT_BYTES: usize = 400;

/// The names, dates and numbers of a proposal, as it writes them, that no source holds.
pub fn ungrounded(proposal: &str, sources: &[&str]) -> Vec<String> {
    let loose = |term: &Term| match term.class {
        Class::Number if term.key.contains(['.', ':']) => {
            let whole = term.key.strip_suffix(":00").map(str::to_owned);
            let grouped =
                term.key.split('.').skip(1).all(|group| group.len() == 3).then(|| term.key.replace('.', ""));
            whole.or(grouped).unwrap_or_else(|| term.key.trim_end_matches('0').into())
        }
        _ => term.stem().trim_start_matches('-').to_owned(),
    };
    let (mut known, mut days) = (HashSet::new(), HashSet::new());
    for source in sources {
        for term in terms(source) {
            known.insert(loose(&term));
            let Some(date) = &term.date else { continue };
            // Its month's name and its year may stand alone. "4 May" is no ground for "4 staff".
            let parts = text::fold(&source[term.range.clone()]);
            known.extend(parts.split([' ', '-', '/', '.']).filter(|it| it.len() > 2).map(str::to_owned));
            for date in [Some(date.clone()), date.swappable.then(|| date.swapped())].into_iter().flatten() {
                days.extend([(date.year, date.month, date.day), (date.year, date.month, None)]);
                days.insert((Some(0), date.month, date.day));
            }
        }
    }
    let mut missing: Vec<(Class, Range<usize>)> = Vec::new();
    let is_day = |key: &str| days.iter().any(|it| it.2.is_some_and(|day| key.parse() == Ok(day)));
    let mut terms = terms(proposal).into_iter().peekable();
    while let Some(term) = terms.next() {
        let grounded = match (&term.date, term.class) {
            // Year 0 stands for any year, and a source that gave no year grounds them all.
            (Some(d), _) => {
                [d.year.or(Some(0)), None].iter().any(|&year| days.contains(&(year, d.month, d.day)))
            }
            (_, Class::Name | Class::Number | Class::Weekday) => {
                let written = proposal[term.range.clone()].to_ascii_lowercase();
                // "the 4th", "between 4 and 6 May"
                let may_be_day = text::ORDINAL_ENDINGS.iter().any(|it| written.ends_with(it))
                    || terms.peek().is_some_and(|next| next.class == Class::Date);
                written == "one"
                    || may_be_day && is_day(&term.key)
                    || known.contains(&loose(&term))
                    || known.contains(&term.key)
            }
            _ => true,
        };
        match missing.last_mut() {
            _ if grounded => {}
            Some((Class::Name, last))
                if term.class == Class::Name && proposal.get(last.end..term.range.start) == Some(" ") =>
            {
                last.end = term.range.end;
            }
            _ => missing.push((term.class, term.range)),
        }
    }
    let mut seen = HashSet::new();
    let written = missing.into_iter().map(|(_, range)| &proposal[range]);
    written.filter(|text| seen.insert(*text)).map(str::to_owned).collect()
}

/// Whether the sources hold any of the words that give a proposal its meaning.
pub fn rests_on(proposal: &str, sources: &[&str]) -> bool {
    let known: Vec<_> = sources.iter().flat_map(|source| content(source)).collect();
    let known: HashSet<_> = known.iter().map(Term::stem).collect();
    content(proposal).iter().any(|term| known.contains(term.stem()))
}

/// Whether a text holds all of a sentence's figures and names, and half of its other words.
pub fn is_covered(sentence: &str, text: &str) -> bool {
    let (said, held) = (content(sentence), content(text));
    let is_held = |term: &Term| held.iter().any(|it| term.is_said_by(it) || term.stem() == it.stem());
    let missing: Vec<_> = said.iter().filter(|term| !is_held(term)).collect();
    missing.len() * 2 <= said.len()
        && missing.iter().all(|term| matches!(term.class, Class::Word | Class::Negation))
}

/// Whether a note looks like a question's answer: they share a word, the question has none that points to one
/// of the `others` instead, and the note has a value of the kind that is asked for.
pub fn may_answer(note: &str, question: &str, others: &[&str]) -> bool {
    let (own, others) = (content(note), content(&others.join("\n")));
    let (shared, rest): (Vec<_>, Vec<_>) =
        content(question).into_iter().partition(|asked| is_in(&own, asked));
    let asks = |words| text::fold(question).split(' ').any(|word| text::listed(words, word));
    let has_value = if asks("when whens date deadline") {
        own.iter().any(|term| term.class == Class::Date || dates::is_year(&term.key))
    } else {
        asks("who whos where which why anything")
            || !asks("long") && own.iter().any(|it| it.class == Class::Number)
    };
    has_value && !shared.is_empty() && !rest.iter().any(|asked| is_in(&others, asked))
}

/// Whether a note speaks of something in a question that `another` doesn't.
pub fn adds_to(note: &str, question: &str, another: &str) -> bool {
    let (own, another) = (content(note), content(another));
    content(question).iter().any(|asked| is_in(&own, asked) && !is_in(&another, asked))
}

fn is_in(terms: &[Term], wanted: &Term) -> bool {
    terms.iter().any(|term| term.stem() == wanted.stem())
}

/// What the details that an answer opens with rest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Footing {
    /// The sources hold each of its figures and full names.
    Given,
    /// They don't, but it shows a calculation.
    WorkedOut,
    Guessed,
}

/// Sets the opening of an answer against what the model was given.
pub fn footing(answer: &str, sources: &[&str]) -> Footing {
    static LIST_MARK: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*[0-9]+[.)] "));
    static SUM: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)[0-9%] ?(?:[x×*+=÷]|times|plus|minus) ?[^ ]?[0-9]|multipl|divid(?:ed|ing) ")
    });
    let lines: Vec<_> =
        answer.lines().take(OPENING_LINES).map(|line| text::clean(&LIST_MARK.replace(line, ""))).collect();
    let sentences = lines.iter().flat_map(|line| sentences::split(line)).filter(|it| !it.ends_with(':'));
    let opening = sentences
        .take(if answer.len() > SHORT_BYTES { OPENING_SENTENCES } else { usize::MAX })
        .collect::<Vec<_>>()
        .join("\n");
    match ungrounded(&opening, sources).iter().any(|it| it.contains(|c: char| c.is_ascii_digit() || c == ' '))
    {
        false => Footing::Given,
        true if SUM.is_match(answer) => Footing::WorkedOut,
        true => Footing::Guessed,
    }
}

/// Whether most of a proposal's wording stands in `source`.
pub fn echoes(proposal: &str, source: &str) -> bool {
    let (proposal, source) = (terms(proposal), terms(source));
    let pairs: HashSet<_> = source.windows(2).map(|pair| (pair[0].stem(), pair[1].stem())).collect();
    let lifted = proposal.windows(2).filter(|pair| pairs.contains(&(pair[0].stem(), pair[1].stem()))).count();
    lifted > 0 && lifted * 5 >= (proposal.len() - 1) * 3
}
