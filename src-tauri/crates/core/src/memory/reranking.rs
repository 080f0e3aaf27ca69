//! A closer look at the best passages, before they go to a model. Notes are short, and keep their places.

use umc_record::Kind;
use umc_vault::{Among, Query};

use super::search::for_model;
use crate::engagement::workers::Workers;
use crate::view::Hit;
use crate::{Job, Result};

/// How many passages are looked at again. More found no more clauses.
const CANDIDATES: usize = 24;
/// What a standard deviation of the second score counts for. Only the first one knows how contracts put a question.
const WEIGHT: f32 = 0.6;

/// Puts items in order again, by their scores in standard deviations less the logarithm of their former place.
fn reorder<T>(items: Vec<T>, scores: &[f32]) -> Vec<T> {
    let count = scores.len() as f32;
    let mean = scores.iter().sum::<f32>() / count;
    let spread = (scores.iter().map(|score| (score - mean).powi(2)).sum::<f32>() / count).sqrt().max(1e-3);
    let fused =
        |at: usize| scores.get(at).map_or(f32::MIN, |it| WEIGHT * (it - mean) / spread - (at as f32).ln_1p());
    let mut placed: Vec<_> = items.into_iter().enumerate().collect();
    placed.sort_by(|a, b| fused(b.0).total_cmp(&fused(a.0)));
    placed.into_iter().map(|(_, item)| item).collect()
}

impl Workers {
    /// The best passages as a model may have them, and why only words were compared, if so.
    pub(super) fn best_passages(
        &self,
        among: Among,
        query: Query,
        job: &Job,
    ) -> Result<(Vec<Hit>, Option<String>)> {
        let wider = Query { kinds: &[Kind::Document], limit: query.limit.max(CANDIDATES), ..query };
        let ((mut hits, named, texts), keywords_only) = self.rank(among, wider, job, |store, hits| {
            // A clause that is asked for by its number stays first.
            let named = hits.iter().take_while(|it| it.named).count();
            let candidates = hits.iter().take(CANDIDATES).skip(named).flat_map(|it| &it.passage);
            let texts = candidates.map(|it| store.text_in_context(it)).collect::<Result<Vec<_>, _>>()?;
            Ok((for_model(store, hits)?, named, texts))
        })?;
        if keywords_only.is_none() && texts.len() > 1 && hits.iter().any(|it| it.relevant) {
            let texts: Vec<_> = texts.iter().map(String::as_str).collect();
            // If the embedder fails now, the first order stands.
            let scores = self.with_embedder(job, |embedder| Ok(embedder.align(query.text, &texts, job)?));
            job.check()?;
            let others = hits.split_off(named);
            hits.extend(reorder(others, &scores.unwrap_or_default()));
        }
        hits.truncate(query.limit);
        Ok((hits, keywords_only))
    }

    /// Gives the places that passages have among some hits to the best passages.
    pub(super) fn improve_passages(
        &self,
        hits: &mut [Hit],
        among: Among,
        query: Query,
        job: &Job,
    ) -> Result<()> {
        let places: Vec<_> = hits.iter_mut().filter(|it| it.kind == Kind::Document).collect();
        if !places.is_empty() {
            let (best, _) = self.best_passages(among, Query { limit: places.len(), ..query }, job)?;
            places.into_iter().zip(best).for_each(|(place, passage)| *place = passage);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::reorder;

    #[test]
    fn only_a_clearly_better_score_moves_an_item_up_and_the_unscored_stay_behind() {
        let items = || vec!['a', 'b', 'c', 'd', 'e', 'f'];
        assert_eq!(reorder(items(), &[0.30, 0.31, 0.70, 0.30]), ['c', 'a', 'b', 'd', 'e', 'f']);
        assert_eq!(reorder(items(), &[0.30, 0.40, 0.10, 0.35]), ['a', 'b', 'd', 'c', 'e', 'f']);
        assert_eq!(reorder(items(), &[0.5; 4]), items());
        assert_eq!(reorder(items(), &[]), items());
    }
}
