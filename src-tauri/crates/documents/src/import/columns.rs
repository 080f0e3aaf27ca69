//! Which column, or which JSON key, holds what.

use crate::Error;

const NAMES: [&str; 4] = ["fact", "scope", "reason", "date"];

/// A row's values as they were written. A missing one is empty.
pub(super) struct Cells {
    pub fact: String,
    pub scope: String,
    pub reason: String,
    pub date: String,
}

pub(super) struct Columns {
    pub fact: usize,
    pub scope: Option<usize>,
    pub reason: Option<usize>,
    pub date: Option<usize>,
}

impl Columns {
    pub fn of(header: &[impl AsRef<str>]) -> Result<Self, Error> {
        let find = |name: &str| {
            let mut matches = (0..header.len()).filter(|&at| is_name(header[at].as_ref(), name));
            match (matches.next(), matches.next()) {
                (first, None) => Ok(first),
                _ => Err(Error::RepeatedColumn(name.into())),
            }
        };
        let fact = find("fact")?.ok_or(Error::NoFactColumn)?;
        Ok(Self { fact, scope: find("scope")?, reason: find("reason")?, date: find("date")? })
    }

    /// How like a header a row is, so that the real one beats a title such as "Facts":
    /// the known columns that it names, then its width. Without "fact" it is no header at all.
    pub fn likeness(row: &[impl AsRef<str>]) -> Option<(usize, usize)> {
        let has = |name: &&&str| row.iter().any(|cell| is_name(cell.as_ref(), name));
        has(&&"fact").then(|| NAMES.iter().filter(has).count()).map(|known| (known, filled(row)))
    }

    /// Whether this row is a header again, as when files are joined. Its order then takes over.
    pub fn follow_repeated_header(&mut self, row: &[impl AsRef<str>]) -> Result<bool, Error> {
        let in_place = row.get(self.fact).is_some_and(|cell| is_name(cell.as_ref(), "fact"));
        let repeated =
            Self::likeness(row).is_some_and(|(known, _)| known > 1 || (in_place && self.only_fact()));
        if repeated {
            *self = Self::of(row)?;
        }
        Ok(repeated)
    }

    pub fn cells(&self, row: &[impl AsRef<str>]) -> Cells {
        let at = |column: Option<usize>| column.and_then(|at| row.get(at)).map_or("", AsRef::as_ref).into();
        Cells {
            fact: at(Some(self.fact)),
            scope: at(self.scope),
            reason: at(self.reason),
            date: at(self.date),
        }
    }

    fn only_fact(&self) -> bool {
        self.scope.or(self.reason).or(self.date).is_none()
    }
}

/// How many of a row's cells hold something.
pub(super) fn filled(row: &[impl AsRef<str>]) -> usize {
    row.iter().filter(|cell| !cell.as_ref().trim().is_empty()).count()
}

/// Case, spacing, punctuation, a plural and a remark in brackets don't matter: `Date (optional)`.
fn is_name(cell: &str, name: &str) -> bool {
    let cell = cell.trim_start_matches(|character: char| !character.is_alphanumeric());
    let Some((word, rest)) = cell.split_at_checked(name.len()) else { return false };
    if !word.eq_ignore_ascii_case(name) {
        return false;
    }
    let rest = rest.strip_prefix(['s', 'S']).unwrap_or(rest).trim();
    !rest.contains(char::is_alphanumeric) || (rest.starts_with('(') && rest.find(')') == Some(rest.len() - 1))
}
