//! What the wording of one sentence shows: whether it tells, asks or supposes, and whether it leans on another.
//! These rules know English, and a few words of other languages. What they can't settle is left to the model.

use std::sync::LazyLock;

use regex::Regex;

use crate::compare::{Class, content, terms};
use crate::text::{self, listed};
use crate::{dates, pattern};

const REQUESTS: &str = "write draft summarise summarize list give show tell explain make create prepare help find \
    check review translate rewrite reword rephrase redraft proofread shorten calculate compare suggest read look fix \
    add edit generate outline describe define brainstorm convert turn put remind walk work sketch build produce \
    recommend estimate tidy polish simplify expand answer reply respond analyse analyze assess identify \
    highlight improve continue chase invent";
const QUESTIONS: &str = "what whats when whens where wheres who whos why how hows which can could would should is are \
    was were does did do have has any anything";
const FIRM: &str = "must mustnt never always shall cannot cant wont dont no not only required requires insists \
    refuses forbidden prohibited mandatory every all cap capped limit muss mussen darf durfen immer niemals doit \
    doivent toujours jamais debe deben siempre nunca deve sempre moet";
const FIRM_PAIRS: [&str; 6] =
    [" has to ", " have to ", " make sure ", " from now on ", " at most ", " at least "];
/// These mark a fact of the engagement even where there is no figure or name.
const TELLING: &str = "must mustnt never always shall should shouldnt cannot due deadline requires prefer prefers \
    insists refuses wants needs likes dislikes hates agreed decided avoid client clients";
const STANDING: &str = "always never every";
const PERIODS: &str = "days day weeks week months month years year yrs";
const VERBS: &str = "is are was were has have had will itll isnt arent hasnt havent doesnt";
const PERSONAL: &str = "i im ive ill id my you your youre youve thanks thank";
const PRONOUNS: &str =
    "he she it they his her its their him them hes shes theyre hed shed theyd theyve theyll itll";
/// These open an instruction about the reply as often as a rule of the engagement.
const ORDERS: &str =
    "keep use be change remove cut drop delete try start stop send include mention stick need";
/// What follows the verb of an order.
const OBJECTS: &str = "me it this that them up out down together a an the";

/// How plainly a statement holds something to remember.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Weight {
    /// Offered only if a model says so.
    Doubtful,
    /// Offered unless a model says otherwise.
    Likely,
    /// Offered whatever a model says.
    Plain,
}

/// What a sentence does.
pub(crate) enum Act<'a> {
    Tells(&'a str),
    /// It may still state something on the way: "Chase them, as the reply is due on 4 May."
    Asks {
        stating: Option<&'a str>,
    },
    /// It hands over text to work on, or begins an example. What follows it isn't the user's own word.
    Quotes,
}

fn words(sentence: &str) -> Vec<String> {
    text::fold(sentence).split(' ').map(String::from).collect()
}

/// A sentence without the words that only lead up to it.
pub(crate) fn without_opener(sentence: &str) -> &str {
    static OPENER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?xi) ^(?: (?: please | pls | also | and | but | then | ok | okay | so | oh | hi | hello | fyi | just\ so\ you\ know | btw
                | sorry | actually | by\ the\ way | for\ the\ (?:file|record) | so\ you\ know | for\ (?:context|background|info) | heads\ up | nb
                | (?:remember|don['’]?t\ forget|bear\ in\ mind|keep\ in\ mind)(?:\ that|\ this)? | note\ that
                ) (?: [,:!]?\ (?:[-–—]\ )? )
              | (?: right | well | now | note | update | correction | reminder | thanks | great | yes | no ) (?: [,:!]\  | \ [-–—]\  ) )+",
        )
    });
    &sentence[OPENER.find(sentence).map_or(0, |opener| opener.end())..]
}

/// Whether a clause opens as a question or a request does.
fn asks(clause: &str) -> bool {
    let words = words(without_opener(clause).trim_start_matches("Just ").trim_start_matches("just "));
    let word = |index: usize| words.get(index).map_or("", String::as_str);
    let is_wish = word(0) == "lets"
        || ["i need", "i want", "id like"].contains(&&*format!("{} {}", word(0), word(1)))
        || clause.contains(" please:");
    // "Draft is due on Friday" and "Review meeting moved to 4 May" open with a noun.
    let is_noun = listed(VERBS, word(1))
        || !text::is_stop_word(word(1))
            && (1..4).any(|it| listed("is are must due deadline moved", word(it)));
    let is_rule = listed("not sure", word(1)) || words.iter().any(|word| listed("always never", word));
    // "Has two children" has lost its subject.
    let is_inverted = !listed("was were has have can", word(0))
        || listed("you we i there this that the it he she they", word(1));
    is_wish
        || !is_rule && (listed(QUESTIONS, word(0)) && is_inverted || listed(REQUESTS, word(0)) && !is_noun)
}

/// Whether a sentence asks for an answer. "Can you draft a reply?" asks for a piece of work.
pub(crate) fn is_question(sentence: &str) -> bool {
    let words = words(without_opener(sentence));
    let is_polite = |word: &&String| listed("can could would will you please", word);
    let verb = words.iter().find(|word| !is_polite(word)).map_or("", String::as_str);
    let is_asked = sentence.ends_with(['?', '？']) || listed(QUESTIONS, &words[0]) && asks(sentence);
    listed("tell remind find", verb) || is_asked && !listed(REQUESTS, verb)
}

fn supposes(sentence: &str) -> bool {
    static SUPPOSING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?xi) ^(?: suppos(?:e|ing) | imagine | pretend | assum(?:e|ing) | (?:let['’]?s\ )?say\ [a-z0-9] | what\ if
                       | for\ (?:example|instance) | e\.g\. | picture\ a | take\ a | if\ .*\b(?:would|were|what|how)\b )
              | hypothetical | \bas\ an\ example | for\ (?:the\ sake\ of\ )?argument | \bmade-up\b",
        )
    });
    SUPPOSING.is_match(sentence)
}

/// The fact that a request gives as its reason or its subject.
fn stated_within(request: &str) -> Option<&str> {
    static LINK: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?xi) \b(?: (?: given | (?:bearing|keeping)\ in\ mind | considering | seeing\ as | because | since | confirming
                            | noting | mentioning | now\ that ) (?:\ that)?
                        | (?: know | (?:telling|reminding)\ \w+ ) \ that )\  | ,\ as\  | (?<comma>,\ )(?:we|they|he|she|the|our|their)\b | \ [-–—]\  | :\ ",
        )
    });
    let link = LINK.captures(request)?;
    let clause = request[link.name("comma").unwrap_or(link.get_match()).end()..].trim_end_matches(['?', '.']);
    (!asks(clause) && !supposes(clause) && !request.contains(['"', '“']) && clause.split(' ').count() > 3)
        .then_some(clause)
}

/// A statement without a remark of the user's about themselves before it: "I misspoke - the cap is 5%."
fn without_aside(statement: &str) -> &str {
    static ASIDE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^[^0-9:]*?\b(?:I|[Mm]y)\b[^0-9]*?(?: [-–—]|:) "));
    &statement[ASIDE.find(statement).map_or(0, |aside| aside.end())..]
}

/// Whether a request goes on with text that is to be worked on, and not with the user's own word.
fn hands_over(request: &str) -> bool {
    static POINTS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i):$|\b(?:the following|below|this (?:\w+ )?(?:text|paragraph|email|line|sentence))\b")
    });
    // After "Draft a chaser:" come the facts for it.
    static COMPOSES: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)\b(?:draft|write|prepare|chase) (?:an?|the|to|them)\b"));
    let has_colon = request.split_once(": ").is_some_and(|(lead, _)| !COMPOSES.is_match(lead));
    has_colon || POINTS.is_match(request) || request.matches(['"', '“', '”']).count() % 2 == 1
}

pub(crate) fn act(sentence: &str, is_listed: bool) -> Act<'_> {
    static BREAK: LazyLock<Regex> = LazyLock::new(|| pattern(r"[,;:] | [-–—] | so "));
    let sentence = without_opener(sentence);
    let is_question = sentence.ends_with(['?', '？']);
    if supposes(sentence) {
        return Act::Quotes;
    } else if is_listed && !is_question {
        return Act::Tells(sentence);
    } else if asks(sentence) {
        return if hands_over(sentence) {
            Act::Quotes
        } else {
            Act::Asks { stating: stated_within(sentence) }
        };
    }
    // "The reply is due on 4 May, can you chase them?"
    let is_opening =
        |rest: &str| asks(rest) && (is_question || !listed("which who where when", &words(rest)[0]));
    match BREAK.find_iter(sentence).find(|it| is_opening(&sentence[it.end()..])) {
        Some(turn) if hands_over(&sentence[turn.end()..]) => Act::Quotes,
        Some(turn) if turn.start() > 0 && sentence[..turn.start()].split(' ').count() > 3 => {
            let told = &sentence[..turn.start()];
            Act::Asks { stating: Some(stated_within(told).unwrap_or(told)) }
        }
        Some(turn) => Act::Asks { stating: stated_within(&sentence[turn.end()..]) },
        None if is_question => Act::Asks { stating: None },
        None => Act::Tells(without_aside(sentence)),
    }
}

/// A statement's clauses, where a pronoun begins a second fact.
pub(crate) fn clauses(statement: &str) -> Vec<&str> {
    static AND: LazyLock<Regex> = LazyLock::new(|| pattern(r"(,? and )(?:he|she|it|they)\b"));
    match AND.captures(statement).and_then(|found| found.get(1)) {
        Some(and) => vec![&statement[..and.start()], &statement[and.end()..]],
        None => vec![statement],
    }
}

/// Whether a sentence that isn't plainly a request may still be one: "Tone it down", "Keep the table".
pub(crate) fn is_order(statement: &str) -> bool {
    let words = words(statement);
    let may_be_verb =
        !listed(PRONOUNS, &words[0]) && !text::is_stop_word(&words[0]) && !words[0].ends_with("ed");
    listed(ORDERS, &words[0]) && !words.iter().any(|word| listed(VERBS, word))
        || may_be_verb && words.get(1).is_some_and(|word| listed(OBJECTS, word))
}

pub(crate) fn weight(statement: &str, is_listed: bool) -> Weight {
    let (words, terms) = (words(statement), terms(statement));
    let says = |list| words.iter().any(|word| listed(list, word));
    let has = |class| terms.iter().any(|term| term.class == class);
    let is_order = is_order(statement);
    // "Ines Duarte, their depot manager".
    let gives_role = terms.iter().any(|term| {
        let after = &statement[term.range.end..];
        term.class == Class::Name && [", the ", ", their ", ", our "].iter().any(|it| after.starts_with(it))
    });
    let is_of_somebody = words.len() > 3 && leans_on(statement).is_some_and(|word| !is_of_thing(&word));
    let has_year = words.iter().any(|word| dates::is_year(word));
    let is_amount = has(Class::Number) && (has(Class::Unit) || says(PERIODS) || has_year);
    let has_value = has(Class::Date) || is_amount;
    if is_listed {
        Weight::Plain
    } else if words.len() < 3 && !statement.contains(text::is_unspaced) && !has_value {
        Weight::Doubtful
    } else if says(PERSONAL) || is_order {
        match is_order {
            true if says(STANDING) => Weight::Plain,
            true if has(Class::Unit) || has_day(statement) => Weight::Likely,
            false if has(Class::Unit) || has_day(statement) && says(TELLING) => Weight::Plain,
            false if has_value => Weight::Likely,
            _ => Weight::Doubtful,
        }
    } else if has_value || says(TELLING) || gives_role || is_of_somebody || has(Class::Name) && says(VERBS) {
        Weight::Plain
    } else if is_firm(statement)
        || has(Class::Name)
        || content(statement).len() > 1 && (says(VERBS) || words.len() > 5)
    {
        Weight::Likely
    } else {
        Weight::Doubtful
    }
}

/// Whether a statement is worded as a rule or a limit.
pub(crate) fn is_firm(statement: &str) -> bool {
    let spaced = format!(" {} ", text::fold(statement));
    spaced.split(' ').any(|word| listed(FIRM, word)) || FIRM_PAIRS.iter().any(|pair| spaced.contains(pair))
}

/// Whether a statement is worded as news of a change.
pub(crate) fn tells_change(statement: &str) -> bool {
    static CHANGE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)\b(?:moved|changed|postponed|rescheduled|pushed|slipped|put back|brought forward|instead|rather than|no longer|now\b.*[0-9]|, not\b.*[0-9])",
        )
    });
    CHANGE.is_match(statement)
}

pub(crate) fn has_day(statement: &str) -> bool {
    terms(statement).iter().any(|term| term.date.as_ref().is_some_and(|date| date.day.is_some()))
}

/// Whether a statement gives a day by which something has to happen.
pub(crate) fn is_deadline(statement: &str) -> bool {
    has_day(statement) && words(statement).iter().any(|word| listed("due deadline by before expires", word))
}

pub(crate) fn has_name(sentence: &str) -> bool {
    terms(sentence).iter().any(|term| term.class == Class::Name)
}

/// Whether a word of [`leans_on`] stands for one person.
pub(crate) fn is_of_person(pronoun: &str) -> bool {
    pronoun.starts_with(['h', 's'])
}

/// Whether it stands for a thing.
pub(crate) fn is_of_thing(pronoun: &str) -> bool {
    listed("it its itll this that these those", pronoun)
}

/// The pronoun that a sentence leans on, if it can't be understood without an earlier one.
pub(crate) fn leans_on(sentence: &str) -> Option<String> {
    let words = words(sentence);
    let is_pointer =
        listed("this that these those", &words[0]) && words.get(1).is_some_and(|it| listed(VERBS, it));
    // Only a pronoun that comes before any word that it could stand for.
    let mut opening = words.iter().take_while(|word| text::is_stop_word(word) || listed(PRONOUNS, word));
    let is_named = has_name(sentence);
    let personal = words.iter().skip(1).take(3).find(|word| !is_named && listed("he she hes shes", word));
    opening.find(|word| listed(PRONOUNS, word)).or(personal).or(is_pointer.then(|| &words[0])).cloned()
}
