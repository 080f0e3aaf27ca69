//! Hybrid recall: an index of words and vectors inside a session's own file, and search over it.

mod cache;
mod finding;
mod index;
mod meaning;
mod passages;
mod provisions;
mod rank;
mod sought;
mod terms;
mod turns;
mod upgrade;
mod vector;

use std::collections::HashSet;

use rusqlite::Connection;
use umc_protocol::{dates::periods, passages::clauses_named};
use umc_record::{EntryNo, Kind, Scope};

pub(crate) use cache::Cache;
pub(crate) use finding::{drop_gone_turns, index_turn};
pub use index::{KINDS as INDEXED, Pending};
pub(crate) use index::{add, remove};
pub use passages::Passage;
pub(crate) use passages::replace_passages;
pub use sought::Sought;
pub use turns::{Recalled, bearing_on};
pub(crate) use upgrade::format_2;

use crate::store::{read::rows, word};
use crate::{Result, Store, database};

/// How many of a query's dates are looked up, and how many of its clauses.
const MAX_PERIODS: usize = 8;
const MAX_CLAUSES: usize = 24;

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
    /// For a document.
    pub passage: Option<Passage>,
    /// Exactly as stored: a fact without its reason, a state's summary, or the passage.
    pub text: String,
    /// Whether it bears on the query, rather than just being the best that there is.
    pub relevant: bool,
    /// It lies in a clause or schedule that the query names by its number.
    pub named: bool,
}

/// Narrows a search, before any limit on its hits.
#[derive(Clone, Copy, Default)]
pub struct Among<'a> {
    /// Such as some documents; empty means all.
    pub entries: &'a [EntryNo],
    /// Only notes and anchors of this scope.
    pub scope: Option<Scope>,
    /// Also what closing the session has archived, which is for its user and never for a model.
    pub archived: bool,
}

impl Store {
    /// Searches current memory by words and, given a vector, by meaning. Of a closed session, only permanent
    /// notes are found.
    pub fn search(&mut self, query: &Query) -> Result<Found> {
        self.search_in(Among::default(), query)
    }

    /// The same among some entries.
    pub fn search_in(&mut self, among: Among, query: &Query) -> Result<Found> {
        // The cache and the tables must agree, whatever another process writes meanwhile.
        let _snapshot = database::snapshot(&self.db)?;
        let is_wanted = self.filter(query.kinds, among)?;
        database::guarded(&self.db, || {
            self.index.refresh(&self.db)?;
            let clues = clues(&self.db, &self.index, query)?;
            let best =
                rank::best(&self.index.rows, &clues, |row| is_wanted(row.entry, row.kind), query.limit);
            let hits = best.into_iter().map(|rank::Ranked { row, relevant, named }| {
                Ok(Hit { relevant, named, ..hit(&self.db, row.id, row.entry, row.kind)? })
            });
            Ok(Found { hits: hits.collect::<Result<_>>()? })
        })
    }

    /// Up to `limit` passages that have no vector from this embedder. Those that share the most with the
    /// question's words come first, and then those of the newest document.
    pub fn pending_passages(
        &mut self,
        embedder: &str,
        among: Among,
        question: &str,
        limit: usize,
    ) -> Result<Vec<Pending>> {
        let _snapshot = database::snapshot(&self.db)?;
        let is_wanted = self.filter(&[Kind::Document], among)?;
        database::guarded(&self.db, || {
            self.index.refresh(&self.db)?;
            let is_known = self.index.embedder == embedder;
            let waits =
                |row: &cache::Row| is_wanted(row.entry, row.kind) && (!is_known || row.vector.len() == 0);
            if !self.index.rows.iter().any(waits) {
                return Ok(Vec::new());
            }
            let clues =
                clues(&self.db, &self.index, &Query { text: question, vector: None, kinds: &[], limit })?;
            let likely = rank::best(&self.index.rows, &clues, waits, limit).into_iter().map(|it| it.row);
            let (all, mut seen) =
                (likely.chain(self.index.rows.iter().rev().filter(|row| waits(row))), HashSet::new());
            all.filter(|row| seen.insert(row.id))
                .take(limit)
                .map(|row| index::pending(&self.db, row.id))
                .collect()
        })
    }

    fn filter<'a>(
        &self,
        kinds: &'a [Kind],
        among: Among<'a>,
    ) -> Result<impl Fn(EntryNo, Kind) -> bool + use<'a>> {
        let is_archived = !among.archived && self.profile()?.closed;
        let scopes = among.scope.into_iter().chain(is_archived.then_some(Scope::Permanent));
        let lists = scopes.map(|scope| facts_of(&self.db, scope)).collect::<Result<Vec<_>>>()?;
        Ok(move |entry, kind| {
            (kinds.is_empty() || kinds.contains(&kind))
                && (among.entries.is_empty() || among.entries.contains(&entry))
                && (!is_archived || kind == Kind::Note)
                && lists.iter().all(|list| list.binary_search(&entry).is_ok())
        })
    }
}

fn hit(db: &Connection, id: i64, entry: EntryNo, kind: Kind) -> Result<Hit> {
    Ok(Hit {
        entry,
        kind,
        passage: passages::by_id(db, id)?,
        text: index::text(db, id)?,
        relevant: true,
        named: false,
    })
}

/// The current notes and anchors of a scope, in order.
fn facts_of(db: &Connection, scope: Scope) -> Result<Vec<EntryNo>> {
    let sql = "SELECT entry FROM memory WHERE ended_by IS NULL AND kind IN ('note', 'anchor') AND scope = ?1 ORDER BY entry";
    rows(db, sql, [word(scope)?], |row| Ok(row.get(0)?))
}

fn clues<'a>(db: &Connection, cache: &Cache, query: &Query<'a>) -> Result<rank::Clues<'a>> {
    let vector = query.vector.filter(|(embedder, _)| *embedder == cache.embedder).map(|(_, vector)| vector);
    let mut clues = rank::Clues { words: Vec::new(), periods: Vec::new(), clauses: Vec::new(), vector };
    for term in terms::of_query(query.text) {
        clues.words.push((term.telling, cache.holders_of_any(db, &term.keys)?));
    }
    for (first, last) in periods(query.text).into_iter().take(MAX_PERIODS) {
        let days = index::day_number(first)..=index::day_number(last);
        clues.periods.push((days, cache.holders(db, &terms::of_period(first, last))?));
    }
    for name in clauses_named(query.text).into_iter().take(MAX_CLAUSES) {
        clues.clauses.push(cache.holders(db, &terms::of_clause(&name))?);
    }
    Ok(clues)
}
