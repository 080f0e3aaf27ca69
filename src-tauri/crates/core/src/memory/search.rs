//! Recall by words and by meaning.

use umc_protocol::reply::Refusal;
use umc_record::{Actor, Content, Draft, EntryNo, Kind};
use umc_vault::{Among, Query};

use crate::consent::screening::{MAX_NOTE_CHARS, screen, within};
use crate::conversation::context::{ContextPlan, CurrentEntries};
use crate::documents::Masking;
use crate::engagement::store::Store;
use crate::engagement::workers::Workers;
use crate::view::{Hit, Note, Results};
use crate::{Engagement, Error, Job, Result};

/// What a model or the command line can recall. The latest state is always sent instead.
pub(crate) const RECALLED: [Kind; 3] = [Kind::Note, Kind::Anchor, Kind::Document];

/// A hit as its user may see it.
pub(super) fn shown(store: &Store, hit: umc_vault::Hit) -> Result<Hit> {
    let entry = store.entry(hit.entry)?.ok_or(Error::NoSuch("entry"))?;
    Ok(Hit {
        id: hit.entry,
        kind: hit.kind,
        text: hit.text,
        relevant: hit.relevant,
        named: hit.named,
        note: matches!(hit.kind, Kind::Note | Kind::Anchor).then(|| Note::from(&entry)),
        document: (hit.kind == Kind::Document).then(|| entry.text().to_owned()),
        page: hit.passage.as_ref().map(|it| it.page),
        passage: hit.passage.as_ref().map(|it| it.number),
        heading: hit.passage.map(|it| it.heading).filter(|it| !it.is_empty()),
    })
}

pub(super) fn for_model(store: &Store, hits: Vec<umc_vault::Hit>) -> Result<Vec<Hit>> {
    let mut masking = Masking::new(store);
    let masked = |mut hit: umc_vault::Hit| {
        if let Some(passage) = &hit.passage {
            hit.text = masking.text(passage)?;
        }
        shown(store, hit)
    };
    hits.into_iter().map(masked).collect()
}

impl Workers {
    pub fn find(&self, text: &str, kinds: &[Kind], limit: usize, job: &Job) -> Result<Results> {
        self.find_in(&[], text, kinds, limit, job)
    }

    /// Searches the given entries only, such as some documents. None means all.
    pub fn find_in(
        &self,
        entries: &[EntryNo],
        text: &str,
        kinds: &[Kind],
        limit: usize,
        job: &Job,
    ) -> Result<Results> {
        let among = Among { entries, ..Among::default() };
        if kinds.contains(&Kind::Document) {
            // Without an embedder, the result says that only words were compared.
            let _ = self.embed_likeliest(among, text, job);
        }
        let query = Query { text, vector: None, kinds, limit };
        let (hits, keywords_only) = match kinds {
            [Kind::Document] => self.best_passages(among, query, job)?,
            _ => {
                let (mut hits, keywords_only) = self.rank(among, query, job, for_model)?;
                self.improve_passages(&mut hits, among, query, job)?;
                (hits, keywords_only)
            }
        };
        Ok(Results { topic: text.to_owned(), hits, keywords_only })
    }

    /// What `read` makes of the best hits by words and meaning, and why only words were compared, if so.
    pub(super) fn rank<T>(
        &self,
        among: Among,
        query: Query,
        job: &Job,
        read: impl FnOnce(&Store, Vec<umc_vault::Hit>) -> Result<T> + Send,
    ) -> Result<(T, Option<String>)> {
        let vector = self
            .with_embedder(job, |embedder| Ok((embedder.query(query.text, job)?, embedder.id().to_owned())));
        job.check()?;
        let query = Query { vector: vector.as_ref().ok().map(|(it, id)| (id.as_str(), &it[..])), ..query };
        let found =
            self.with_store(|store| store.search_in(among, &query).and_then(|it| read(store, it.hits)))?;
        Ok((found, vector.err().map(|why| format!("Searched by words only: {why}."))))
    }
}

impl Engagement {
    /// Answers topics as a model's request would be answered, once pending embeddings are done, and logs it.
    /// Gives each topic's hits, and its context block.
    pub fn recall(&self, topics: &[String], limit: usize, job: &Job) -> Result<Vec<(Results, String)>> {
        topics.iter().try_for_each(|topic| within("topic", MAX_NOTE_CHARS, topic))?;
        let workers = self.workers()?;
        // Without an embedder, or room for vectors, each result says that only words were compared.
        let _ = workers.embed_pending(job);
        let preferences = self.preferences_to_send()?;
        let (mut answers, mut log) = (Vec::new(), Vec::new());
        for topic in topics {
            let results = workers.find(topic, &RECALLED, limit, job)?;
            let (profile, mut memory) = workers.with_store(|store| {
                Ok((store.profile()?, CurrentEntries::read(store, preferences.clone())?))
            })?;
            let mut plan = ContextPlan { topic: Some(topic.clone()), ..memory.always() };
            results.hits.iter().filter(|hit| hit.relevant).for_each(|hit| plan.add(hit));
            workers.with_store(|store| memory.load(store, &plan))?;
            let found = results.hits.iter().map(|hit| hit.id).collect();
            let masked = umc_protocol::guard::mask(topic, profile.allow_sensitive);
            let content = Content::Retrieval { topic: umc_protocol::text::clean(&masked), sent: found };
            log.push(Draft::new(Actor::User, content));
            answers.push((results, memory.context(&plan).block()));
        }
        workers.with_store(|store| if store.read_only()?.is_none() { store.record(&log) } else { Ok(()) })?;
        Ok(answers)
    }
}

/// Refuses a topic that may not be logged.
pub(crate) fn screen_topic(topic: &str, allow_sensitive: bool) -> Result<(), Refusal> {
    screen(&Content::Retrieval { topic: topic.to_owned(), sent: Vec::new() }, allow_sensitive)
        .map_err(|error| Refusal { cause: error.refusal(), why: format!("a look-up was refused: {error}") })
}
