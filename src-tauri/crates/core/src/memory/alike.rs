//! Setting a new fact against memory: is it there already, or does it seem to change something?

use umc_protocol::{compare, redline};
use umc_record::Kind;
use umc_vault::Query;

use crate::consent::inbox::lifetime;
use crate::consent::screening::{MAX_NOTE_CHARS, within};
use crate::engagement::store::{Store, filter};
use crate::memory::deadlines;
use crate::view::{Card, CardStatus, Input, Note, NoteInput, Similar};
use crate::{Engagement, Result};

/// A new fact is compared with every anchor, with this many notes that have like words, and with the newest few,
/// which may say the same in other words.
const LIKE_NOTES: usize = 24;
const NEWEST_NOTES: u32 = 12;

impl Similar {
    pub(crate) fn new(stored: &Note, new: &str) -> Self {
        let Note { id: entry, scope, anchor, .. } = *stored;
        let redline = redline::words(&stored.text, new);
        Self { entry, text: stored.text.clone(), scope, anchor, redline, known: false }
    }
}

/// The stored facts that are worth a closer look, oldest first.
fn candidates(store: &mut Store, text: &str) -> Result<Vec<Note>> {
    let like = store.search(&Query { text, vector: None, kinds: &[Kind::Note], limit: LIKE_NOTES })?;
    let mut entries = store.entries(&like.hits.iter().map(|hit| hit.entry).collect::<Vec<_>>())?;
    entries.extend(store.memory(&filter(&[Kind::Note], None, Some(NEWEST_NOTES)))?);
    entries.extend(store.current(Kind::Anchor)?);
    let mut notes: Vec<_> = entries.iter().map(Note::from).collect();
    notes.sort_by_key(|note| note.id);
    notes.dedup_by_key(|note| note.id);
    Ok(notes)
}

impl Engagement {
    /// The stored fact to show beside one that the user is typing.
    pub fn similar(&self, note: &NoteInput) -> Result<Option<Similar>> {
        within("text", MAX_NOTE_CHARS, &note.text)?;
        let mut similar = self.find_similar(note, false)?;
        // Making an anchor of a note is a change, though a model that only repeats the note brings no news.
        similar.iter_mut().for_each(|it| it.known &= it.anchor || !note.anchor);
        Ok(similar)
    }

    fn find_similar(&self, note: &NoteInput, is_update: bool) -> Result<Option<Similar>> {
        let stored = self.with_store(|store| candidates(store, &note.text))?;
        let beside =
            |old: &Note| Similar::new(old, &compare::only_now(&note.text, is_update, Some(&old.text)));
        let now = compare::only_now(&note.text, is_update, None);
        let same = stored.iter().filter(|old| compare::restates(&now, &old.text));
        if let Some(old) = same.max_by_key(|old| (lifetime(old.scope), old.anchor)) {
            // The same fact for longer takes the place of a note, and stands beside an anchor.
            let known = lifetime(old.scope) >= lifetime(note.scope);
            if deadlines::falls_due_again(note, old) {
                return Ok(Some(beside(old)));
            }
            return Ok((known || !old.anchor).then(|| Similar { known, ..beside(old) }));
        }
        // A replacement stays one however it is edited, for as long as there is something to replace.
        if let Some(named) = note.replaces.and_then(|entry| self.note(entry).ok()) {
            return Ok(Some(beside(&named)));
        }
        let texts: Vec<_> = stored.iter().map(|old| old.text.as_str()).collect();
        // Without an embedder, the wording decides alone.
        let mut embed = |texts: &[Vec<&str>]| {
            let workers = self.workers().ok()?;
            let job = workers.job();
            workers.with_embedder(job, |embedder| Ok(embedder.words(texts, job)?)).ok()
        };
        Ok(compare::predecessor(&note.text, is_update, &texts, Some(&mut embed))
            .map(|at| beside(&stored[at])))
    }

    /// Marks a card that memory holds already, sets it beside the fact that it changes, and cuts its old value.
    pub(crate) fn assess(&self, card: &mut Card) -> Result<()> {
        let known = match &mut card.input {
            Input::State(state) => self.with_store(|store| deadlines::is_current_status(store, state))?,
            Input::Note(note) => {
                card.similar = self.find_similar(note, card.update)?;
                note.cut_old_value(card.update, card.similar.as_ref());
                let known = card.similar.take_if(|it| it.known).is_some();
                note.replaces = card.similar.as_ref().map(|it| it.entry);
                known
            }
        };
        if known {
            card.status = CardStatus::Known;
        }
        Ok(())
    }
}

impl NoteInput {
    pub(crate) fn cut_old_value(&mut self, is_update: bool, similar: Option<&Similar>) {
        self.text = compare::only_now(&self.text, is_update, similar.map(|it| it.text.as_str()));
    }
}
