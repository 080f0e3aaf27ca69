//! The user's own search over every engagement, and the conflict check that rests on it. There is no shared
//! index: each vault is opened and searched under its own key, and no model sees the results.

use std::cmp::Reverse;

use umc_protocol::names::Names;
use umc_protocol::text::fold;
use umc_record::{Kind, Profile};
use umc_vault::Sought;

use crate::consent::screening::{MAX_NOTE_CHARS, name, within};
use crate::memory::finding::Judge;
use crate::view::{Conflict, Findings, Match};
use crate::{Error, Job, Result, Unlocked};

/// What to look for across engagements.
#[derive(Clone, Copy)]
pub struct Find<'a> {
    pub text: &'a str,
    /// The last word may be unfinished.
    pub is_typing: bool,
    /// One engagement's id, in place of all.
    pub only: Option<&'a str>,
    /// For each engagement's memory, documents and conversations.
    pub limit: usize,
}

/// Where a name stands, with its surroundings.
fn mention(found: &Match) -> String {
    let place = match (&found.document, found.kind) {
        (Some(document), _) => document,
        (None, Kind::Transcript) => "a conversation",
        (None, _) => "its memory",
    };
    format!("in {place}: “{}”", found.excerpt.iter().map(|it| it.text.as_str()).collect::<String>())
}

impl Unlocked {
    /// Hands over what each engagement holds as soon as it is known, beginning with the active one. One that
    /// holds nothing is left out, and one that can't be opened says so.
    pub fn find(&self, find: Find, job: &Job, each: impl FnMut(Findings)) -> Result<()> {
        within("search", MAX_NOTE_CHARS, find.text)?;
        if find.text.trim().is_empty() {
            return Err(Error::Empty("search"));
        }
        let sought = if find.is_typing { Sought::as_typed(find.text) } else { Sought::new(find.text) };
        let judge = |text: &str, label: &str| {
            let (marks, has_all) = sought.marks(text, label);
            has_all.then_some(marks)
        };
        let profiles = match find.only {
            Some(id) => vec![self.engagement(id).listing()?.profile],
            None => self.likeliest_first()?,
        };
        self.search_each(&profiles, (&sought, &judge), find.limit, job, each)
    }

    /// The engagements of other clients in which a client's name appears, the surest first.
    pub fn conflicts(&self, client: &str, job: &Job) -> Result<Vec<Conflict>> {
        let client = name("client's name", client)?;
        let mut others = self.likeliest_first()?;
        others.retain(|profile| fold(&profile.client) != fold(&client));
        let (names, words) = (Names::new([client.clone()]), Sought::any_of(&client));
        let is_named = |text: &str, in_full: bool| {
            names.mentions(&[text]).iter().any(|mention| !in_full || mention.part.is_none())
        };
        let mut conflicts: Vec<Conflict> = Vec::new();
        for in_full in [true, false] {
            let what = if in_full { "has the name" } else { "has part of the name" };
            let (named, unnamed): (Vec<_>, Vec<_>) = others
                .into_iter()
                .partition(|it| is_named(&it.client, in_full) || is_named(&it.title, in_full));
            conflicts.extend(named.into_iter().map(|Profile { id, client, title, .. }| Conflict {
                session: id,
                client,
                title,
                finding: format!("{what} in its own"),
            }));
            let judge = |text: &str, label: &str| {
                let marks = || names.places(text);
                is_named(text, in_full).then(marks).or_else(|| is_named(label, in_full).then(Vec::new))
            };
            self.search_each(&unnamed, (&words, &judge), 1, job, |it| {
                let unread = || format!("couldn't be checked: {}", it.unread.unwrap_or_default());
                let finding =
                    it.matches.first().map_or_else(unread, |found| format!("{what} {}", mention(found)));
                conflicts.push(Conflict { session: it.session, client: it.client, title: it.title, finding });
            })?;
            others = unnamed;
            others.retain(|profile| conflicts.iter().all(|known| known.session != profile.id));
        }
        Ok(conflicts)
    }

    /// The active engagement, then the open ones, each by its latest change.
    fn likeliest_first(&self) -> Result<Vec<Profile>> {
        let (mut listings, active) = (self.home()?.sessions()?, self.last_active()?);
        listings.sort_by_cached_key(|it| {
            (Some(it.profile.id.to_lowercase()) != active, it.profile.closed, Reverse(it.changed))
        });
        Ok(listings.into_iter().map(|listing| listing.profile).collect())
    }

    /// Searches on every core, and hands the findings over in the order of `profiles`.
    fn search_each(
        &self,
        profiles: &[Profile],
        (sought, judge): (&Sought, &impl Judge),
        limit: usize,
        job: &Job,
        mut each: impl FnMut(Findings),
    ) -> Result<()> {
        let search = |home: &Self, profile: &Profile| {
            job.check()?;
            let ((matches, more), unread) = match home.engagement(&profile.id).matches(sought, judge, limit) {
                Err(Error::Locked) => return Err(Error::Locked),
                Err(error) => (Default::default(), Some(error.to_string())),
                Ok(found) => (found, None),
            };
            let Profile { id: session, client, title, .. } = profile.clone();
            Ok(Findings { session, client, title, matches, more, unread })
        };
        self.side_by_side(profiles, search, |findings| {
            if !findings.matches.is_empty() || findings.unread.is_some() {
                each(findings);
            }
        })
    }
}
