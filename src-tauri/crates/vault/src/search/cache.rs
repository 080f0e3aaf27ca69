//! What a search needs of every passage, kept in RAM and brought up to date from the tables. It holds no text.

use rusqlite::Connection;
use umc_record::{EntryNo, Kind};

use super::{index::KINDS, vector::Vector};

/// One passage: a note, an anchor, a state or a piece of a document.
pub struct Row {
    pub id: i64,
    pub entry: EntryNo,
    pub kind: Kind,
    pub day: i32,
    /// In terms.
    pub length: u32,
    pub vector: Vector,
}

/// The index as of the last search.
#[derive(Default)]
pub struct Cache {
    /// In the order in which they were saved.
    pub(super) rows: Vec<Row>,
    embedder: String,
    /// The last number read from each table.
    last_passage: i64,
    last_vector: i64,
    last_removal: i64,
    /// The sum of the rows' vectors.
    sum: Vec<f64>,
}

impl Cache {
    /// Reads what any process has added or removed since the last call.
    pub(super) fn refresh(&mut self, db: &Connection) -> rusqlite::Result<()> {
        let embedder: String =
            db.prepare_cached("SELECT id FROM embedder")?.query_row([], |row| row.get(0))?;
        // Taken, so that a read that fails halfway leaves an empty cache rather than a wrong one.
        let mut cache = std::mem::take(self);
        if cache.embedder != embedder || cache.rows.is_empty() {
            let last_removal =
                db.query_row("SELECT ifnull(max(number), 0) FROM removals", [], |row| row.get(0))?;
            cache = Self { embedder, last_removal, ..Self::default() };
        }
        cache.read_removals(db)?;
        cache.read_passages(db)?;
        cache.read_vectors(db)?;
        *self = cache;
        Ok(())
    }

    fn read_removals(&mut self, db: &Connection) -> rusqlite::Result<()> {
        let mut statement = db.prepare_cached("SELECT number, passage FROM removals WHERE number > ?")?;
        let mut found = statement.query([self.last_removal])?;
        let mut gone = std::collections::HashSet::<i64>::new();
        while let Some(removal) = found.next()? {
            self.last_removal = self.last_removal.max(removal.get(0)?);
            gone.insert(removal.get(1)?);
        }
        if !gone.is_empty() {
            for row in self.rows.extract_if(.., |row| gone.contains(&row.id)) {
                self.sum
                    .iter_mut()
                    .zip(row.vector.values())
                    .for_each(|(sum, value)| *sum -= f64::from(value));
            }
        }
        Ok(())
    }

    fn read_passages(&mut self, db: &Connection) -> rusqlite::Result<()> {
        let mut statement =
            db.prepare_cached("SELECT id, entry, kind, day, length FROM passages WHERE id > ? ORDER BY id")?;
        let mut found = statement.query([self.last_passage])?;
        while let Some(passage) = found.next()? {
            let (id, entry, kind, day, length): (_, _, u8, _, _) = passage.try_into()?;
            let kind = *KINDS
                .get(usize::from(kind))
                .ok_or(rusqlite::Error::IntegralValueOutOfRange(2, kind.into()))?;
            self.rows.push(Row { id, entry, kind, day, length, vector: Vector::default() });
            self.last_passage = id;
        }
        Ok(())
    }

    fn read_vectors(&mut self, db: &Connection) -> rusqlite::Result<()> {
        let mut statement =
            db.prepare_cached("SELECT number, passage, steps FROM vectors WHERE number > ? ORDER BY number")?;
        let mut found = statement.query([self.last_vector])?;
        while let Some(stored) = found.next()? {
            self.last_vector = stored.get(0)?;
            let Ok(at) = self.rows.binary_search_by_key(&stored.get(1)?, |row| row.id) else { continue };
            let vector = Vector::from_bytes(stored.get_ref(2)?.as_blob()?);
            self.sum.resize(self.sum.len().max(vector.len()), 0.0);
            self.sum.iter_mut().zip(vector.values()).for_each(|(sum, value)| *sum += f64::from(value));
            self.rows[at].vector = vector;
        }
        Ok(())
    }

    /// Whether a query's vector lives in the same space as the stored ones.
    pub(super) fn can_compare(&self, embedder: &str, vector: &[f32]) -> bool {
        self.embedder == embedder && self.sum.len() == vector.len()
    }

    /// For each different id of an ascending list, its place in `rows` and how often it occurs.
    pub(super) fn tally(&self, ids: &[i64]) -> Vec<(usize, u32)> {
        ids.chunk_by(i64::eq)
            .filter_map(|same| {
                Some((self.rows.binary_search_by_key(&same[0], |row| row.id).ok()?, same.len() as u32))
            })
            .collect()
    }
}
