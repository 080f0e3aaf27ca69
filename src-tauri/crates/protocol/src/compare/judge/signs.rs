//! What the judge sees of two facts: for each word, what kind it is and what stands for it in the other fact.

use super::network::{Word, add, dot};
use crate::compare::outline::{Measure, Outline, Part, Role};
use crate::compare::terms::Class;
use crate::compare::{CHANGE, without_was};

/// The judge reads no further, since it sets each word against every other.
const MAX_WORDS: usize = 64;

/// A fact without its old value, ready to be compared.
pub struct Fact {
    text: String,
    pub(in crate::compare) parts: Vec<Part>,
    meaning: Option<Meaning>,
}

/// Vectors of unit length.
struct Meaning {
    whole: Vec<f32>,
    /// What sets each word apart from the whole, which colours them all alike.
    words: Vec<Vec<f32>>,
}

impl Fact {
    pub fn new(text: &str) -> Self {
        let text = without_was(text).into_owned();
        Self { parts: Outline::of(&text).parts, text, meaning: None }
    }

    fn read(&self) -> &[Part] {
        &self.parts[..self.parts.len().min(MAX_WORDS)]
    }

    /// Its words as written. A date is one word.
    pub fn words(&self) -> Vec<&str> {
        self.read().iter().map(|part| &self.text[part.term.range.clone()]).collect()
    }

    /// Its words in one spelling, without its values.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.read().iter().filter(|part| !part.is_value()).map(|part| &*part.term.key)
    }

    /// Takes an embedder's vector for each of its [`words`](Self::words).
    pub fn set_meaning(&mut self, vectors: Vec<Vec<f32>>) {
        let mut words: Vec<_> = vectors.into_iter().map(unit).collect();
        let whole = direction(words.iter());
        words.iter_mut().for_each(|word| add(word, &whole, -1.0));
        let words: Vec<_> = words.into_iter().map(unit).collect();
        self.meaning = (words.len() == self.read().len()).then_some(Meaning { whole, words });
    }

    pub(super) fn has_meaning(&self) -> bool {
        self.meaning.is_some()
    }

    /// The signs of each word of the two facts. They are numbered: first the `common` words, then the signs of
    /// wording, and then those of meaning if both facts have it.
    pub fn signs(old: &Self, new: &Self, common: &[&str]) -> [Vec<Word>; 2] {
        let sides = [Side::new(old, new, false), Side::new(new, old, true)];
        [(0, 1), (1, 0)].map(|(this, other)| {
            let (this, other) = (&sides[this], &sides[other]);
            let mut meanings = this.meanings(other).into_iter().flatten();
            let word = |(at, part): (usize, &Part)| {
                let signs = this.wording(at, other).into_iter().chain(meanings.next().into_iter().flatten());
                let shown = (common.len()..).zip(signs).filter(|&(_, strength)| strength != 0.0);
                let known = common.iter().position(|&word| word == part.term.key);
                known.map(|number| (number, 1.0)).into_iter().chain(shown).collect()
            };
            this.parts.iter().enumerate().map(word).collect()
        })
    }
}

/// One fact of a pair.
struct Side<'a> {
    is_new: bool,
    parts: &'a [Part],
    meaning: Option<&'a Meaning>,
    /// For each word, the nearest place at which the other fact has it too.
    twins: Vec<Option<usize>>,
    /// The places of the words, names and values that the other fact lacks, and of those that it has.
    own: Vec<usize>,
    shared: Vec<usize>,
}

impl<'a> Side<'a> {
    fn new(fact: &'a Fact, other: &Fact, is_new: bool) -> Self {
        let (parts, others) = (fact.read(), other.read());
        let twin = |at: usize| {
            (0..others.len()).filter(|&it| parts[at].matches(&others[it])).min_by_key(|it| it.abs_diff(at))
        };
        let twins: Vec<_> = (0..parts.len()).map(twin).collect();
        let content = (0..parts.len()).filter(|&at| parts[at].role != Role::Grammar);
        let (own, shared) = content.partition(|&at| twins[at].is_none());
        Self { is_new, parts, meaning: fact.meaning.as_ref(), twins, own, shared }
    }

    /// The word before or after a place.
    fn neighbour(&self, at: usize, step: isize) -> Option<&str> {
        Some(&self.parts.get(at.checked_add_signed(step)?)?.term.key)
    }

    fn has_own(&self, kind: impl Fn(&Part) -> bool) -> bool {
        self.own.iter().any(|&at| kind(&self.parts[at]))
    }

    /// How far through the fact a place is, from 0 to 1.
    fn place(&self, at: usize) -> f32 {
        at as f32 / self.parts.len() as f32
    }

    fn wording(&self, at: usize, other: &Self) -> Vec<f32> {
        let (part, twin) = (&self.parts[at], self.twins[at]);
        let roles = [Role::Grammar, Role::Word, Role::Name];
        let values = [Measure::Time, Measure::Length, Measure::Share, Measure::Amount].map(Role::Value);
        let kind = [
            !self.is_new,
            self.is_new,
            part.in_topic,
            part.is_label,
            part.term.capital && at > 0,
            part.term.class == Class::Negation,
            part.term.possessive,
            part.term.is_any(CHANGE),
            self.parts[..at].iter().all(|it| it.role == Role::Grammar),
        ];
        // Whether the other fact has a word of its own in this one's stead.
        let has_rival = |is_rival: &dyn Fn(usize) -> bool| {
            twin.is_none() && (0..other.parts.len()).any(|it| other.twins[it].is_none() && is_rival(it))
        };
        let is_beside = |it, step| other.neighbour(it, step) == self.neighbour(at, step);
        let counterpart = [
            twin.is_some(),
            twin.is_some_and(|it| other.parts[it].in_topic),
            twin.is_some_and(|it| is_beside(it, -1)),
            self.own.contains(&at),
            self.own.contains(&at) && part.in_topic,
            has_rival(&|it| other.parts[it].role == part.role),
            has_rival(&|it| other.parts[it].is_label && part.is_label),
            has_rival(&|it| is_beside(it, -1)),
            has_rival(&|it| is_beside(it, 1)),
            at > 0 && self.twins[at - 1].is_some(),
            self.twins.get(at + 1).is_some_and(Option::is_some),
            other.has_own(|it| it.in_topic),
            other.has_own(Part::is_value),
            !self.has_own(Part::is_wording) && !other.has_own(Part::is_wording),
        ];
        let few = |count: usize| count.min(3) as f32 / 2.0;
        let lengths = [self.parts.len() as f32, other.parts.len() as f32];
        let amounts = [
            self.place(at),
            few(self.own.iter().filter(|&&it| it < at).count()),
            few(self.own.iter().filter(|&&it| it > at).count()),
            few(self.shared.iter().filter(|&&it| it < at).count()),
            few(self.shared.iter().filter(|&&it| it > at).count()),
            few(other.own.len()),
            2.0 * self.shared.len() as f32 / (self.shared.len() + self.own.len()).max(1) as f32,
            2.0 * (lengths[0] - lengths[1]).abs() / lengths[0].max(lengths[1]),
        ];
        let role = roles.into_iter().chain(values).map(|role| part.role == role);
        role.chain(kind).chain(counterpart).map(f32::from).chain(amounts).collect()
    }

    /// The signs of meaning for each word. Cosines are shifted and stretched to vary about as much as other signs.
    fn meanings(&self, other: &Self) -> Option<Vec<[f32; 8]>> {
        let (mine, theirs) = (self.meaning?, other.meaning?);
        let wholes = dot(&mine.whole, &theirs.whole);
        let differences = dot(
            &direction(self.own.iter().map(|&at| &mine.words[at])),
            &direction(other.own.iter().map(|&at| &theirs.words[at])),
        );
        let signs = |(at, word): (usize, &Vec<f32>)| {
            let cosines: Vec<_> = theirs.words.iter().map(|it| dot(word, it)).collect();
            let nearest = (0..cosines.len()).max_by(|&a, &b| cosines[a].total_cmp(&cosines[b]))?;
            Some([
                20.0 * (wholes - 0.85),
                4.0 * differences,
                10.0 * dot(word, &theirs.whole),
                4.0 * (cosines[nearest] - 0.4),
                4.0 * other.own.iter().map(|&it| cosines[it]).fold(0.0, f32::max),
                f32::from(other.parts[nearest].in_topic),
                f32::from(other.twins[nearest].is_some()),
                3.0 * (other.place(nearest) - self.place(at)).abs(),
            ])
        };
        mine.words.iter().enumerate().map(signs).collect()
    }
}

fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    let length = dot(&vector, &vector).sqrt().max(1e-3);
    vector.iter_mut().for_each(|x| *x /= length);
    vector
}

/// The direction of a sum of vectors.
fn direction<'a>(mut vectors: impl Iterator<Item = &'a Vec<f32>>) -> Vec<f32> {
    let mut sum = vectors.next().cloned().unwrap_or_default();
    vectors.for_each(|vector| add(&mut sum, vector, 1.0));
    unit(sum)
}
