//! Puts passages in order for a query.

use jiff::civil::Date;
use umc_record::Kind;

use super::{
    cache::{Cache, Row},
    index::day_number,
    terms::Term,
    vector::{Vector, quantise},
};

/// A word of the query, with the rows that hold it and how often.
pub struct Word {
    pub term: Term,
    pub rows: Vec<(usize, u32)>,
}

/// What a query gives to go on.
pub struct Clues<'a> {
    pub words: Vec<Word>,
    pub vector: Option<&'a [f32]>,
    pub periods: Vec<(Date, Date)>,
}

/// The best rows of the wanted kinds, each with whether it is relevant.
pub fn best<'a>(
    cache: &'a Cache,
    clues: &Clues,
    wanted: impl Fn(Kind) -> bool,
    limit: usize,
) -> Vec<(&'a Row, bool)> {
    let rows = &cache.rows;
    let query = clues.vector.map(|vector| Vector::from_bytes(&quantise(vector))).unwrap_or_default();
    let mut scores: Vec<f32> =
        rows.iter().map(|row| row.vector.likeness(&query).map_or(0.0, |c| 40.0 * c)).collect();
    let mut relevant = vec![false; rows.len()];
    for word in &clues.words {
        let rarity = (1.0 + rows.len() as f32 / word.rows.len() as f32).ln();
        for &(at, _) in &word.rows {
            scores[at] += rarity / (1.0 + rows[at].length as f32).ln().max(1.0);
            relevant[at] |= word.term.telling;
        }
    }
    for &(first, last) in &clues.periods {
        let days = day_number(first)..=day_number(last);
        rows.iter()
            .zip(&mut scores)
            .filter(|(row, _)| days.contains(&row.day))
            .for_each(|(_, score)| *score += 1.0);
    }
    let mut order: Vec<usize> =
        (0..rows.len()).filter(|&at| scores[at] > 0.0 && wanted(rows[at].kind)).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    order.into_iter().take(limit).map(|at| (&rows[at], relevant[at])).collect()
}
