//! The numbers that a word processor shows before clauses and list items, which its files don't store as text.

use std::collections::{HashMap, HashSet};

pub(super) const LEVELS: usize = 10;
pub(super) const BULLET: &str = "-";

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Numerals {
    #[default]
    Arabic,
    TwoDigits,
    LowerLetters,
    UpperLetters,
    LowerRoman,
    UpperRoman,
    Bullet,
    None,
}

impl Numerals {
    /// By a list's first number, as HTML and OpenDocument name them.
    pub fn beginning_with(first: &str) -> Self {
        match first {
            "a" => Self::LowerLetters,
            "A" => Self::UpperLetters,
            "i" => Self::LowerRoman,
            "I" => Self::UpperRoman,
            _ if first.starts_with("01") => Self::TwoDigits,
            _ => Self::Arabic,
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Level {
    pub start: u32,
    pub numerals: Numerals,
    /// The label, with `%1` for the first level's number and so on.
    pub pattern: String,
    /// Every number in the label is arabic: Section 1.01 under Article I.
    pub legal: bool,
    /// How many levels from the top make this one start again. Without it, all above do.
    pub restarted_by: Option<usize>,
}

/// How far one list has counted on each level.
#[derive(Clone, Default)]
pub(super) struct Counter([Option<u32>; LEVELS]);

impl Counter {
    /// The label of the next item, such as `4.2` or `(b)`. `restart` is a number that the item is given.
    pub fn next(&mut self, levels: &[Level], depth: usize, restart: Option<u32>) -> Option<String> {
        let (level, count) = (levels.get(depth)?, self.0.get_mut(depth)?);
        *count = restart.or(count.map(|count| count.saturating_add(1))).or(Some(level.start));
        for (inner, count) in levels.iter().zip(&mut self.0).skip(depth + 1) {
            count.take_if(|_| inner.restarted_by.is_none_or(|top| depth < top));
        }
        if level.numerals == Numerals::Bullet {
            return Some(BULLET.into());
        }
        let mut label = level.pattern.clone();
        for (index, outer) in levels[..=depth].iter().enumerate().rev() {
            let count = *self.0[index].get_or_insert(outer.start);
            let arabic = level.legal && outer.numerals != Numerals::TwoDigits;
            let number = spell(count, if arabic { Numerals::Arabic } else { outer.numerals });
            label = label.replace(&format!("%{}", index + 1), &number);
        }
        Some(label)
    }
}

/// A list as a Word paragraph names it: a shared definition, perhaps with changes.
#[derive(Default)]
pub(super) struct List {
    pub definition: u32,
    pub levels: Vec<Level>,
    /// The levels that start again where this list first uses them.
    pub restarts: HashSet<usize>,
}

/// A Word document's lists. Those that share a definition continue each other.
#[derive(Default)]
pub(super) struct Lists {
    pub by_id: HashMap<u32, List>,
    counters: HashMap<u32, Counter>,
}

impl Lists {
    pub fn next(&mut self, id: u32, depth: usize) -> Option<String> {
        let list = self.by_id.get_mut(&id)?;
        let start = list.levels.get(depth)?.start;
        let restart = list.restarts.remove(&depth).then_some(start);
        self.counters.entry(list.definition).or_default().next(&list.levels, depth, restart)
    }
}

fn spell(count: u32, numerals: Numerals) -> String {
    match numerals {
        Numerals::None | Numerals::Bullet => String::new(),
        Numerals::TwoDigits => format!("{count:02}"),
        _ if !(1..4000).contains(&count) => count.to_string(),
        Numerals::Arabic => count.to_string(),
        Numerals::LowerLetters => letters(count),
        Numerals::UpperLetters => letters(count).to_uppercase(),
        Numerals::LowerRoman => roman(count),
        Numerals::UpperRoman => roman(count).to_uppercase(),
    }
}

/// After z, Word goes on with aa and bb.
fn letters(count: u32) -> String {
    char::from(b'a' + ((count - 1) % 26) as u8).to_string().repeat(count.div_ceil(26) as usize)
}

fn roman(mut count: u32) -> String {
    let values = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let numerals = ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"];
    let mut text = String::new();
    for (value, numeral) in values.into_iter().zip(numerals) {
        text += &numeral.repeat((count / value) as usize);
        count %= value;
    }
    text
}
