//! Comparing a query with texts token by token. One vector blurs a long passage's subjects, while a clause that
//! answers a question has a counterpart for each of its words.

use umc_model::wire::Failure;

use crate::bert::{Bert, add, likenesses};
use crate::spread::{Urgency, spread};
use crate::{Result, inbox};

/// For each text, the mean cosine of each of the query's tokens with the nearest of its own.
pub(crate) fn align(embedder: &Bert, query: &str, texts: &[String]) -> Result<Vec<f32>> {
    let width = embedder.width();
    let asked = spread(&[query], Urgency::Awaited, |query| particulars(embedder, query))?.concat();
    spread(texts, Urgency::Awaited, |text| {
        inbox::check()?;
        let said = particulars(embedder, text)?;
        let cosines = likenesses(&asked, &said, width).map_err(|_| Failure::Damaged)?;
        let nearest = |row: &[f32]| row.iter().copied().fold(-1.0, f32::max);
        let sum: f32 = cosines.chunks_exact((said.len() / width).max(1)).map(nearest).sum();
        Ok(sum / (asked.len() / width).max(1) as f32)
    })
}

/// For each token, the direction in which it differs from its text's mean. e5 is trained only on that mean, so
/// each token's own vector is mostly a copy of it.
fn particulars(embedder: &Bert, text: &str) -> Result<Vec<f32>> {
    let (mut rows, width) = (embedder.encode(&embedder.tokens(text))?, embedder.width());
    let (mut sum, tokens) = (vec![0.0; width], (rows.len() / width) as f32);
    rows.chunks_exact(width).for_each(|row| add(&mut sum, row));
    for row in rows.chunks_exact_mut(width) {
        row.iter_mut().zip(&sum).for_each(|(value, sum)| *value -= sum / tokens);
        let length = row.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-6);
        row.iter_mut().for_each(|value| *value /= length);
    }
    Ok(rows)
}
