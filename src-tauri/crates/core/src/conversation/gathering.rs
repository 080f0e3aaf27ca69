//! What memory adds to a turn: the notes and passages of its prompt.

use umc_protocol::message::documents::follows_up;
use umc_protocol::message::{self, Intent};
use umc_protocol::text::clean;
use umc_record::{EntryNo, Kind};

use super::attaching::Subject;
use super::context::ContextPlan;
use super::prompt::{History, PromptBuilder};
use super::shelf::PassageNo;
use crate::engagement::store::filter;
use crate::engagement::workers::Workers;
use crate::{Job, Result};

pub(crate) const MAX_REQUESTS: usize = 3;
/// For the notes of one block, at most an eighth of the context.
pub(crate) const FOUND_TOKENS: u32 = 1_200;
/// How many notes a context block may draw on.
const HITS: usize = 8;
/// A long message is searched by its start.
const QUERY_CHARS: usize = 1_000;
const MOST_PASSAGE_BYTES: usize = 24_000;
/// About what a passage's label and heading take, and what the shortest take in all.
const LABEL_BYTES: usize = 32;
const SHORT_PASSAGE_BYTES: usize = 200;
/// How many passages of the turn before go with a follow-up, from each document.
const KEPT_PASSAGES: usize = 3;
/// How many other passages go with the clauses that a message names by number.
const BESIDE_NAMED: usize = 2;

/// What the passages that go with a message may take: about a fifth of a context of so many tokens.
pub(super) fn passage_bytes(context: u32) -> usize {
    MOST_PASSAGE_BYTES.min(context as usize * 3 / 4)
}

/// Where passages are looked for, and how many.
#[derive(Default)]
pub(super) struct Search {
    pub bytes: usize,
    /// With `None`, all documents.
    among: Option<Vec<EntryNo>>,
    /// The message is about these, so their best passages go even if none seems to bear on it.
    meant: Vec<EntryNo>,
    /// Those that go first, whatever is found.
    kept: Vec<PassageNo>,
}

impl Search {
    /// For a topic that a model asks for.
    pub fn anywhere(tokens: u32) -> Self {
        Self { bytes: tokens as usize * 3, ..Self::default() }
    }

    /// No search, but the first passages of some documents. They name the parties, which notes tend to lose.
    pub fn openings(documents: &[EntryNo], bytes: usize) -> Self {
        let kept = (1..=2).flat_map(|number| documents.iter().map(move |&document| (document, number)));
        Self { bytes, among: Some(Vec::new()), kept: kept.collect(), ..Self::default() }
    }

    pub fn about(subject: &Subject, builder: &PromptBuilder, message: &str, bytes: usize) -> Self {
        let unread: Vec<_> = subject.meant.iter().copied().filter(|it| !builder.whole.contains(it)).collect();
        let may_be_kept =
            |document| follows_up(message) && (!subject.is_exclusive || unread.contains(document));
        let last = builder.last_read().iter().filter(|it| may_be_kept(&it.document));
        let kept =
            last.flat_map(|it| it.numbers.iter().take(KEPT_PASSAGES).map(|&number| (it.document, number)));
        Self {
            // Who only tells the model something waits for no answer from a document.
            bytes: if message::intent(message) == Intent::Tell { bytes / 4 } else { bytes },
            kept: kept.collect(),
            among: subject.is_exclusive.then(|| unread.clone()),
            meant: unread,
        }
    }
}

impl Workers {
    pub(super) fn prompt_builder(&self, history: History) -> Result<PromptBuilder> {
        let (user, preferences) = (self.engagement.settings()?, self.engagement.preferences_to_send()?);
        self.with_store(|store| PromptBuilder::new(store, user, preferences, history))
    }

    /// Loads all of a document and gives it as a model would have it, unless it has more bytes than `most`.
    pub(super) fn load_if_within(
        &self,
        builder: &mut PromptBuilder,
        document: EntryNo,
        most: usize,
    ) -> Result<Option<String>> {
        let shelf = &mut builder.memory.shelf;
        self.with_store(|store| {
            if store.passages(document)?.iter().map(|it| it.text.len()).sum::<usize>() > most {
                return Ok(None);
            }
            shelf.load_whole(store, document)?;
            Ok(shelf.excerpts(&shelf.all_of(document)).first().map(|it| it.block()))
        })
    }

    /// The passages that bear on a text, best first, as far as they fit.
    fn passages(
        &self,
        builder: &PromptBuilder,
        about: &str,
        search: &Search,
        job: &Job,
    ) -> Result<Vec<PassageNo>> {
        let limit = HITS.max(search.bytes / SHORT_PASSAGE_BYTES);
        let hits = match search.among.as_deref() {
            Some([]) => Vec::new(),
            among => self.find_in(among.unwrap_or_default(), about, &[Kind::Document], limit, job)?.hits,
        };
        // Asked about clause 11 among a dozen others, a small model answers from any of them.
        let named = hits.iter().filter(|hit| hit.named).count();
        let most = if named > 0 { named + BESIDE_NAMED } else { usize::MAX };
        let hits = hits.iter().filter(|hit| hit.relevant || search.meant.contains(&hit.id)).take(most);
        let ranked = hits.filter_map(|hit| Some((hit.id, hit.passage?)));
        let wanted = search.kept.iter().copied().chain(ranked).filter(|it| !builder.whole.contains(&it.0));
        let wanted: Vec<_> = wanted.collect();
        self.with_store(|store| {
            let (mut passages, mut room) = (Vec::new(), search.bytes);
            for (document, number) in wanted {
                let Some(passage) = store.passage(document, number)? else { continue };
                let is_first_of_document = passages.iter().all(|it: &PassageNo| it.0 != document);
                let bytes =
                    clean(&passage.text).len() + LABEL_BYTES * if is_first_of_document { 4 } else { 1 };
                if bytes <= room && !passages.contains(&(document, number)) {
                    room -= bytes;
                    passages.push((document, number));
                }
            }
            Ok(passages)
        })
    }

    /// Adds to a block the notes that bear on a text, in so many tokens, and the passages that a search finds.
    pub(super) fn gather(
        &self,
        builder: &mut PromptBuilder,
        mut plan: ContextPlan,
        about: &str,
        (tokens, search): (u32, &Search),
        job: &Job,
    ) -> Result<ContextPlan> {
        let about = &about[..about.char_indices().nth(QUERY_CHARS).map_or(about.len(), |(end, _)| end)];
        let facts = filter(&[Kind::Note, Kind::Anchor, Kind::State, Kind::Task], None, None);
        let stored = self.with_store(|store| Ok(store.count(&facts)?))? as usize;
        // When all of them are on their way already, a search could add nothing but a wait.
        if plan.topic.is_some() || plan.entries().count() < stored {
            plan = plan.fill(&self.find(about, &[Kind::Note, Kind::Anchor], HITS, job)?.hits, tokens);
        }
        if !builder.usual.listed.is_empty() {
            plan.passages = self.passages(builder, about, search, job)?;
        }
        self.with_store(|store| builder.memory.load(store, &plan))?;
        Ok(plan)
    }
}
