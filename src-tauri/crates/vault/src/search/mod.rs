//! Hybrid recall: an index of words and vectors inside a session's own file, and search over it.

mod cache;
mod index;
mod rank;
mod terms;
mod vector;

use rusqlite::Connection;
use umc_protocol::dates::periods;
use umc_record::{EntryNo, Kind};

pub(crate) use cache::Cache;
pub use index::Pending;
pub(crate) use index::{add, create, remove};

use crate::{Error, Store};

/// The most hits that one search returns.
pub const MAX_HITS: usize = 1_000;

/// What to look for.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub text: &'a str,
    /// An embedder's id and its vector for the text. Without it, or with no stored vectors from that embedder,
    /// the search is by words alone.
    pub vector: Option<(&'a str, &'a [f32])>,
    /// The kinds of entry to return; empty means all.
    pub kinds: &'a [Kind],
    pub limit: usize,
}

/// What a search found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Found {
    /// Best first.
    pub hits: Vec<Hit>,
}

/// A note, an anchor, a state, or one passage of a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    pub entry: EntryNo,
    pub kind: Kind,
    /// Counted from 1, for a document.
    pub page: Option<u32>,
    /// Exactly as stored: a fact without its reason, a state's summary, or the passage.
    pub text: String,
    /// Whether it bears on the query, rather than just being the best that there is.
    pub relevant: bool,
}

impl Store {
    /// Searches current memory by words and, given a vector, by meaning.
    pub fn search(&mut self, query: &Query) -> Result<Found, Error> {
        // One snapshot, so that the cache and the tables agree whatever another process writes meanwhile.
        let snapshot = self.db.unchecked_transaction()?;
        let found = self.index.refresh(&snapshot).and_then(|()| find(&snapshot, &self.index, query));
        Ok(found?)
    }
}

fn find(db: &Connection, cache: &Cache, query: &Query) -> rusqlite::Result<Found> {
    let words = terms::of_query(query.text).into_iter().map(|term| {
        let ids = index::occurrences(db, &term.key)?;
        Ok(rank::Word { term, rows: cache.tally(&ids) })
    });
    let clues = rank::Clues {
        words: words.collect::<rusqlite::Result<_>>()?,
        vector: query.vector.filter(|&(by, vector)| cache.can_compare(by, vector)).map(|(_, vector)| vector),
        periods: periods(query.text),
    };
    let wanted = |kind| query.kinds.is_empty() || query.kinds.contains(&kind);
    let hits =
        rank::best(cache, &clues, wanted, query.limit.min(MAX_HITS)).into_iter().map(|(row, relevant)| {
            let (page, text) = index::passage(db, row.id)?;
            Ok(Hit { entry: row.entry, kind: row.kind, page, text, relevant })
        });
    Ok(Found { hits: hits.collect::<rusqlite::Result<_>>()? })
}
