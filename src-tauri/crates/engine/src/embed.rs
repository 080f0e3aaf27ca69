//! The embedding worker.

use std::io;

use umc_model::wire::{Answer, Failure, Order};

use crate::align::align;
use crate::bert::{Bert, add};
use crate::spread::{Urgency, spread};
use crate::{Result, inbox, load};

/// An order for no more than this is a query or a new note, which someone is waiting for.
const AWAITED_BYTES: usize = 400;

/// Serves the embedding role until the app goes.
pub fn serve_embed() -> io::Result<()> {
    let mut orders = inbox::orders();
    let backend = load::backend()?;
    let Some(Order::LoadEmbedder { path }) = orders.next() else { return Ok(()) };
    let embedder = Bert::load(&backend, &path);
    orders.try_for_each(|order| {
        inbox::conclude(match (&embedder, order) {
            (Ok(embedder), Order::Embed(texts)) => embed(embedder, &texts).map(Answer::Vectors),
            (Ok(embedder), Order::Align { query, texts }) => {
                align(embedder, &query, &texts).map(Answer::Scores)
            }
            (Ok(embedder), Order::EmbedWords(texts)) => {
                spread(&texts, Urgency::Awaited, |words| embedder.words(words)).map(Answer::WordVectors)
            }
            (Ok(_), _) => Err(Failure::NotChat),
            (Err(failure), _) => Err(*failure),
        })
    })
}

fn embed(embedder: &Bert, texts: &[String]) -> Result<Vec<Vec<f32>>> {
    let is_small = texts.len() == 1 || texts.iter().map(String::len).sum::<usize>() <= AWAITED_BYTES;
    spread(texts, if is_small { Urgency::Awaited } else { Urgency::Background }, |text| {
        inbox::check()?;
        let mut sum = vec![0.0; embedder.width()];
        let rows = embedder.encode(&embedder.tokens(text))?;
        rows.chunks_exact(embedder.width()).for_each(|row| add(&mut sum, row));
        let length = sum.iter().map(|x| x * x).sum::<f32>().sqrt();
        if length.is_normal() { Ok(sum.iter().map(|x| x / length).collect()) } else { Err(Failure::Damaged) }
    })
}
