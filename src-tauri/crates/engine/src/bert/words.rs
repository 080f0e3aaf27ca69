//! A vector for each word of a text, as it is meant there.

use super::{Bert, add};
use crate::Result;

impl Bert {
    /// The sum of each word's rows. It is zero for a word that has no tokens, or for which the model has no room.
    pub fn words(&self, words: &[String]) -> Result<Vec<Vec<f32>>> {
        let (mut tokens, mut places) = (self.tokens(""), Vec::new());
        let end = tokens.pop();
        for word in words {
            let (marked, start) = (self.tokens(word), tokens.len());
            let room = self.positions.rows().saturating_sub(start + 1);
            tokens.extend(marked.iter().skip(1).take(marked.len().saturating_sub(2).min(room)));
            places.push(start..tokens.len());
        }
        tokens.extend(end);
        let rows = self.encode(&tokens)?;
        let rows: Vec<_> = rows.chunks_exact(self.width()).collect();
        let mut sums = vec![vec![0.0; self.width()]; words.len()];
        for (sum, place) in sums.iter_mut().zip(places) {
            rows[place].iter().for_each(|row| add(sum, row));
        }
        Ok(sums)
    }
}
