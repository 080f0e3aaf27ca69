//! Which stored fact a new one changes.
//!
//! A change keeps what a fact is about and alters what is said of it. A look-alike fills the same form with another
//! subject and another value, and is often nearer in meaning than a change that is worded anew. The learned
//! [`judge`] tells them apart: first by wording alone, and then the likeliest few by meaning as well.

use std::cmp::Ordering;

use super::MAX_FACT_BYTES;
use super::judge::{self, Fact};
use super::old_values::told_as_old;
use super::outline::Part;
use super::terms::Term;

/// Gives a vector for each word of each text, as it is meant there, or nothing if there is no embedder.
pub type Embed<'a> = &'a mut dyn FnMut(&[Vec<&str>]) -> Option<Vec<Vec<Vec<f32>>>>;

/// How many stored facts the embedder is asked about.
const SHORTLIST: usize = 8;

// These are log odds.
/// A fact that its wording leaves less likely than this isn't worth the embedder's time.
const HOPELESS: f32 = -5.0;
/// From here a fact is shown. It is below even odds, since a missed change costs more than a needless question.
const LIKELY: f32 = -1.2;
/// From here a change is worth a warning where the user gets no choice.
const CLEAR: f32 = 0.5;
/// The more facts there are, the likelier one is to seem changed by chance. This is for the logarithm of their count.
const CROWD: f32 = 0.25;
/// For a fact that is said to be an update.
const UPDATE: f32 = 1.5;
/// For a stored fact that has the value which the new one tells of as old. It outweighs any wording.
const QUOTED: f32 = 100.0;

struct Candidate {
    index: usize,
    fact: Fact,
    odds: f32,
}

impl Candidate {
    fn rank(&self, other: &Self) -> Ordering {
        self.odds.total_cmp(&other.odds).then(self.index.cmp(&other.index))
    }
}

/// Which of the `stored` facts `new` changes, rewords or contradicts, if any. The later wins a tie.
pub fn predecessor(new: &str, is_update: bool, stored: &[&str], embed: Option<Embed>) -> Option<usize> {
    let (index, odds) = likeliest(new, is_update, stored, embed)?;
    (odds > LIKELY + CROWD * (stored.len() as f32).ln()).then_some(index)
}

/// Whether the wording alone leaves little doubt that `new` changes `old`.
pub fn clearly_changes(new: &str, is_update: bool, old: &str) -> bool {
    likeliest(new, is_update, &[old], None).is_some_and(|(_, odds)| odds > CLEAR)
}

/// The place of the stored fact that `new` is likeliest to change, and the odds that it does.
fn likeliest(new: &str, is_update: bool, stored: &[&str], embed: Option<Embed>) -> Option<(usize, f32)> {
    if new.len() > MAX_FACT_BYTES {
        return None;
    }
    let (was, mut new) = (told_as_old(new), Fact::new(new));
    let (mut sure, mut open) = (Vec::new(), Vec::new());
    for (index, text) in stored.iter().enumerate().filter(|(_, text)| text.len() <= MAX_FACT_BYTES) {
        let fact = Fact::new(text);
        let (odds, is_quoted) = (judge::odds(&fact, &new), is_quoted(&fact, &was, &new));
        if is_quoted || differ_only_in_values(&fact, &new) {
            sure.push(Candidate { index, fact, odds: odds + QUOTED * f32::from(is_quoted) });
        } else if odds > HOPELESS && !fact.parts.is_empty() && !new.parts.is_empty() {
            open.push(Candidate { index, fact, odds });
        }
    }
    if let Some(sure) = sure.into_iter().max_by(Candidate::rank) {
        return Some((sure.index, f32::INFINITY));
    }
    open.sort_by(|a, b| b.rank(a));
    open.truncate(SHORTLIST);
    if let Some(embed) = embed.filter(|_| !open.is_empty()) {
        judge_by_meaning(&mut new, &mut open, embed);
    }
    let best = open.into_iter().max_by(Candidate::rank)?;
    Some((best.index, best.odds + UPDATE * f32::from(is_update || !was.is_empty())))
}

fn judge_by_meaning(new: &mut Fact, open: &mut [Candidate], embed: Embed) {
    let texts: Vec<_> = open.iter().map(|old| old.fact.words()).chain([new.words()]).collect();
    let Some(mut vectors) = embed(&texts) else { return };
    new.set_meaning(vectors.pop().unwrap_or_default());
    for (old, vectors) in open.iter_mut().zip(vectors) {
        old.fact.set_meaning(vectors);
        old.odds = judge::odds(&old.fact, new);
    }
}

/// Whether `old` has most of what `new` says it `was`. Any fact may have the same amount by chance, so they must
/// also share a word, unless it is a date.
fn is_quoted(old: &Fact, was: &[Term], new: &Fact) -> bool {
    let recalled = was.iter().filter(|term| old.parts.iter().any(|it| term.is_said_by(&it.term))).count();
    let is_shared = |part: &Part| part.is_wording() && old.parts.iter().any(|it| part.matches(it));
    recalled * 2 > was.len() && (new.parts.iter().any(is_shared) || was.iter().any(|it| it.date.is_some()))
}

/// Whether two facts give other dates or amounts, of the same measures, in the very same words.
fn differ_only_in_values(old: &Fact, new: &Fact) -> bool {
    let is_said = |part: &Part| part.is_value() && !part.is_label && !part.in_topic;
    let agree =
        |(a, b): (&Part, &Part)| a.term.key == b.term.key || is_said(a) && is_said(b) && a.role == b.role;
    old.parts.len() == new.parts.len()
        && old.parts.iter().any(Part::is_wording)
        && old.parts.iter().zip(&new.parts).all(agree)
}
