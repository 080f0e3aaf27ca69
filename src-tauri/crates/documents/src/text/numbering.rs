//! The numbers that Word shows before clauses and list items, which its files don't store as text.

use std::collections::{HashMap, HashSet};

use office_oxide::docx::{NumberFormat, NumberingDefinitions};

const LEVELS: u8 = 9;

/// How far each list has counted.
#[derive(Default)]
pub(super) struct Counters {
    /// By definition: lists that share one continue each other, unless they say to restart.
    counts: HashMap<u32, [Option<u32>; LEVELS as usize]>,
    started: HashSet<(u32, u8)>,
}

impl Counters {
    /// The label of a list's next item, such as `4.2` or `(b)`.
    pub fn next(&mut self, lists: &NumberingDefinitions, list: u32, level: u8) -> Option<String> {
        let instance = lists.instances.get(&list)?;
        let definition = lists.resolve_level(list, level).filter(|_| level < LEVELS)?;
        let counts = self.counts.entry(instance.abstract_num_id).or_default();
        let start = |level| lists.resolve_start(list, level).unwrap_or(1);
        let restarts = self.started.insert((list, level)) && instance.start_overrides.contains_key(&level);
        let previous = counts[usize::from(level)].filter(|_| !restarts);
        counts[usize::from(level)] = Some(previous.map_or(start(level), |count| count.saturating_add(1)));
        counts[usize::from(level) + 1..].fill(None);
        if matches!(definition.format, NumberFormat::Bullet) {
            return Some("-".into());
        }
        let mut label = definition.level_text.clone();
        for outer in 0..=level {
            let count = *counts[usize::from(outer)].get_or_insert(start(outer));
            let format =
                lists.resolve_level(list, outer).map_or(&NumberFormat::Decimal, |outer| &outer.format);
            label = label.replace(&format!("%{}", outer + 1), &spell(count, format));
        }
        Some(label)
    }
}

fn spell(count: u32, format: &NumberFormat) -> String {
    match format {
        NumberFormat::None => String::new(),
        _ if !(1..4000).contains(&count) => count.to_string(),
        NumberFormat::LowerLetter => letters(count),
        NumberFormat::UpperLetter => letters(count).to_uppercase(),
        NumberFormat::LowerRoman => roman(count),
        NumberFormat::UpperRoman => roman(count).to_uppercase(),
        NumberFormat::Other(name) if name == "decimalZero" => format!("{count:02}"),
        _ => count.to_string(),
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
