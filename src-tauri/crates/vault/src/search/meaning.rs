//! What vectors say: how near each row is to a query, and whether notes follow on from each other.

use umc_record::Kind;

use super::cache::Row;
use super::provisions::as_drafted;
use super::vector::{Vector, add};

/// How many rows, evenly spread, stand for the whole store.
const SAMPLE: usize = 256;
/// The weight of a passage's surroundings beside its own, which is 1.
const AROUND: f32 = 0.3;

/// From 0 where notes are saved in no particular order, to 1 where each is much more like the next than like
/// one further on, as in the notes of a meeting.
pub fn flow(rows: &[Row]) -> f32 {
    const FURTHER: usize = 8;
    const FULL_FLOW: f32 = 0.15;
    // A few pairs prove nothing, so they count as if this many showed no order.
    const MIN_PAIRS: f32 = 50.0;
    let (mut near, mut far, mut pairs) = (0.0, 0.0, 0.0);
    let notes: Vec<&Row> = rows.iter().filter(|row| row.kind != Kind::Document).collect();
    for run in notes.windows(FURTHER + 1).step_by(notes.len() / SAMPLE + 1) {
        let to = |other: &Row| run[0].vector.likeness(&other.vector);
        if let (Some(next), Some(further)) = (to(run[1]), to(run[FURTHER])) {
            (near, far, pairs) = (near + next, far + further, pairs + 1.0);
        }
    }
    let closer = (near - far) / (pairs - far).max(1e-3);
    (closer / FULL_FLOW).clamp(0.0, 1.0) * (pairs / MIN_PAIRS).min(1.0)
}

/// Each row's nearness to the query in standard deviations, or `None` where it has no vector.
pub fn nearness(rows: &[Row], query: &[f32], flow: f32) -> Vec<Option<f32>> {
    let is_passage = |row: &Row| row.kind == Kind::Document;
    let cosines = |aim: &[f32]| {
        let aim = Vector::from_values(aim);
        rows.iter().map(|row| row.vector.likeness(&aim)).collect::<Vec<_>>()
    };
    let of_facts = || standardised(cosines(&sharpen(rows, query, flow)));
    if !rows.iter().any(is_passage) {
        return of_facts();
    }
    // The directions in which a contract's passages vary most are their subjects, so the query isn't whitened.
    let plain = cosines(&as_drafted(query));
    let around = standardised((0..rows.len()).map(|at| with_neighbours(rows, &plain, at)).collect());
    let mixed = |(own, around): (Option<f32>, Option<f32>)| Some((own? + AROUND * around?) / (1.0 + AROUND));
    let of_passages = standardised(plain).into_iter().zip(around).map(mixed);
    if rows.iter().all(is_passage) {
        return of_passages.collect();
    }
    let both = rows.iter().zip(of_passages.zip(of_facts()));
    both.map(|(row, (passage, fact))| if is_passage(row) { passage } else { fact }).collect()
}

/// The cosine that a passage would have if it were embedded together with the one before and the one after.
fn with_neighbours(rows: &[Row], cosines: &[Option<f32>], at: usize) -> Option<f32> {
    let own = cosines[at]?;
    if rows[at].kind != Kind::Document {
        return Some(own);
    }
    let near = at.saturating_sub(1)..rows.len().min(at + 2);
    let near =
        || near.clone().filter(|&other| rows[other].entry == rows[at].entry && cosines[other].is_some());
    let weight = |at: usize| rows[at].length as f32 + 1.0;
    let (mut sum, mut square) = (0.0, 0.0);
    for a in near() {
        sum += weight(a) * cosines[a]?;
        square += weight(a).powi(2);
        for b in near().filter(|&b| b > a) {
            square += 2.0 * weight(a) * weight(b) * rows[a].vector.likeness(&rows[b].vector)?;
        }
    }
    Some(sum / square.max(1e-6).sqrt())
}

fn standardised(mut scores: Vec<Option<f32>>) -> Vec<Option<f32>> {
    let known = || scores.iter().flatten().map(|&score| f64::from(score));
    let count = known().count().max(1) as f64;
    let mean = known().sum::<f64>() / count;
    let spread = (known().map(|score| (score - mean).powi(2)).sum::<f64>() / count).sqrt().max(1e-3);
    scores.iter_mut().flatten().for_each(|score| *score = (*score - mean as f32) / spread as f32);
    scores
}

/// Turns the query away from the directions in which all of this store's rows vary most, such as style and
/// who is speaking, and so towards its subject. This is whitening: it solves (I + C / ridge) x = query for the
/// rows' covariance C, by two steps of conjugate gradients.
fn sharpen(rows: &[Row], query: &[f32], flow: f32) -> Vec<f32> {
    const RIDGE: f32 = 0.05;
    // In running notes, the rows that are near the average are filler.
    const AVERAGE: f32 = 0.4;
    let spread_out =
        rows.iter().step_by(rows.len() / SAMPLE + 1).filter(|row| row.vector.len() == query.len());
    let mut sample: Vec<Vec<f32>> = spread_out.map(|row| row.vector.values().collect()).collect();
    // In a handful of rows, each direction is one row's subject.
    if sample.len() < 30 {
        return query.to_vec();
    }
    let mut mean = vec![0.0; query.len()];
    sample.iter().for_each(|row| add(&mut mean, 1.0 / sample.len() as f32, row));
    sample.iter_mut().for_each(|row| add(row, -1.0, &mean));
    let ridge = (RIDGE * sample.iter().map(|row| dot(row, row)).sum::<f32>()).max(1e-3);

    let mut rest = query.to_vec();
    add(&mut rest, -AVERAGE * flow, &mean);
    let (mut aim, mut heading) = (vec![0.0; query.len()], rest.clone());
    for _ in 0..2 {
        let mut image = heading.clone();
        sample.iter().for_each(|row| add(&mut image, dot(row, &heading) / ridge, row));
        let before = dot(&rest, &rest).max(1e-9);
        let step = before / dot(&heading, &image).max(1e-9);
        add(&mut aim, step, &heading);
        add(&mut rest, -step, &image);
        let keep = dot(&rest, &rest) / before;
        heading.iter_mut().zip(&rest).for_each(|(value, rest)| *value = rest + keep * *value);
    }
    aim
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
