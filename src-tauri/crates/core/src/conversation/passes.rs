//! Reading a document that is too long for the model, a part at a time. The model takes notes on each part, and
//! on its notes for as long as they are too long. They serve one turn, and are stored nowhere.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::time::Instant;

use umc_model::{Delta, End, Message, Request, Role};
use umc_protocol::citation::{Support, label, statements};
use umc_protocol::message::documents::needs_all;
use umc_protocol::prompt::{self, Excerpt, Note, estimate_tokens};
use umc_protocol::reply;
use umc_record::EntryNo;

use super::calling::{Sent, for_place, room_after, write};
use super::prompt::PromptBuilder;
use super::rounds::Answering;
use super::streaming::seconds_left;
use crate::view::{Code, ReadAs, ReadingProgress};
use crate::{Error, Result, count};

/// A part takes a third of the context, up to this. Models overlook more in a longer one.
const MOST_PART_TOKENS: u32 = 24_000;
/// Notes are at least so many times shorter than their part.
const SHRINKING: u32 = 6;
/// About what a passage's label takes.
const LABEL_TOKENS: u32 = 12;
const BYTES_A_TOKEN: usize = 4;
/// About how much of a pass a small computer spends on reading, and not on writing.
const READING_SHARE: f32 = 0.6;

/// What the model reads in one pass.
struct Part {
    passages: RangeInclusive<u32>,
    lines: String,
    /// Of the document's own text, so none where it is made of notes.
    tokens: u32,
}

/// How far the passes of one turn have come.
struct Meter {
    started: Instant,
    part: u32,
    parts: u32,
    done_tokens: u32,
    /// With a part's worth for the answer.
    all_tokens: u32,
    /// The parts whose notes ran past their limit.
    cut: usize,
}

impl Meter {
    /// When so much of the pass over a part is done.
    fn progress(&self, name: &str, part: &Part, share: f32) -> ReadingProgress {
        let done = (self.done_tokens as f32 + share * part.tokens as f32) / self.all_tokens as f32;
        let seconds_left = seconds_left(self.started, done);
        ReadingProgress { name: Some(name.into()), part: self.part, parts: self.parts, done, seconds_left }
    }
}

/// Runs of items of about the same size, none above `most` tokens unless it has only `least` items.
fn runs<T>(items: &[T], tokens: impl Fn(&T) -> u32, most: u32, least: usize) -> Vec<(&[T], u32)> {
    let sizes: Vec<_> = items.iter().map(|item| tokens(item) + LABEL_TOKENS).collect();
    let all: u32 = sizes.iter().sum();
    // With a little to spare, since no cut falls exactly, and what is left over would be a run of its own.
    let even = all.div_ceil(all.div_ceil(most - most / 10).max(1));
    let (mut runs, mut start, mut taken, mut so_far) = (Vec::new(), 0, 0, 0);
    for (at, size) in sizes.into_iter().enumerate() {
        let is_due = so_far + size / 2 > even * (runs.len() as u32 + 1);
        if at - start >= least && (is_due || taken + size > most) {
            runs.push((&items[start..at], taken));
            (start, taken) = (at, 0);
        }
        (taken, so_far) = (taken + size, so_far + size);
    }
    runs.extend((start < items.len()).then(|| (&items[start..], taken)));
    runs
}

fn parts_of(whole: &Excerpt, most: u32) -> Vec<Part> {
    let parts =
        runs(&whole.passages, |it| estimate_tokens(&it.text), most, 1).into_iter().map(|(run, tokens)| {
            Part {
                passages: run[0].number..=run[run.len() - 1].number,
                lines: Excerpt { passages: run.to_vec(), document: whole.document, ..Excerpt::default() }
                    .lines(),
                tokens,
            }
        });
    parts.collect()
}

fn parts_of_notes(document: EntryNo, notes: &[Note], most: u32) -> Vec<Part> {
    let parts = runs(notes, |it| estimate_tokens(&it.text), most, 2).into_iter().map(|(run, _)| Part {
        passages: *run[0].passages.start()..=*run[run.len() - 1].passages.end(),
        lines: prompt::note_lines(document, run),
        tokens: 0,
    });
    parts.collect()
}

/// A text that was cut off, up to its last whole sentence, lest 40000 read as 40.
fn whole_sentences(text: &str) -> &str {
    let ends = [". ", "\n", "。"].into_iter().filter_map(|end| Some(text.rfind(end)? + end.len()));
    &text[..ends.max().or_else(|| text.rfind(' ')).unwrap_or(0)]
}

impl Answering<'_> {
    /// Has the model take notes on all of some documents, in about `share` tokens for each.
    pub(super) fn read_in_passes(&mut self, documents: &[EntryNo], share: u32) -> Result<()> {
        let most = MOST_PART_TOKENS.min(self.model.context_tokens() / 3);
        let mut all = Vec::new();
        for &document in documents {
            let shelf = &mut self.builder.memory.shelf;
            self.workers.with_store(|store| shelf.load_whole(store, document))?;
            let whole = shelf.excerpts(&shelf.all_of(document)).pop().unwrap_or_default();
            all.extend(shelf.unread(document, ReadAs::Passes).map(|read| (read, parts_of(&whole, most))));
        }
        let parts = || all.iter().flat_map(|(_, parts)| parts);
        let (all_tokens, parts) = (parts().map(|it| it.tokens).sum::<u32>() + most, parts().count() as u32);
        let mut meter = Meter { started: Instant::now(), part: 0, parts, done_tokens: 0, all_tokens, cut: 0 };
        let limit = share.min(most / SHRINKING);

        for (mut read, parts) in all {
            let (started, mut notes) = (Instant::now(), Vec::new());
            let (document, name) = (read.document, read.name.clone());
            read.parts = parts.len() as u32;
            for part in parts {
                meter.part += 1;
                let note = self.take_notes((document, &name), &part, limit, &mut meter)?;
                meter.done_tokens += part.tokens;
                read.passages += note.as_ref().map_or(0, |it| it.passages.clone().count() as u32);
                notes.extend(note);
            }
            while notes.len() > 1 && estimate_tokens(&prompt::note_lines(document, &notes)) > share {
                for part in parts_of_notes(document, &std::mem::take(&mut notes), most) {
                    let note = self.take_notes((document, &name), &part, limit, &mut meter)?;
                    notes.push(note.ok_or(Error::Model(umc_model::Error::Empty))?);
                }
            }
            read.seconds = started.elapsed().as_secs() as u32;
            self.builder.noted.push((read, notes));
        }
        self.turn.shown.notices.extend((meter.cut > 0).then(|| {
            format!(
                "The model's notes on {} ran long and were cut short, so it may have missed what comes late there.",
                count(meter.cut, "part")
            )
        }));
        Ok(())
    }

    /// A small model's summary often ends after the first of its notes. If a reply that should take in all of a
    /// document draws on no more than half of them, the others follow it, each with a citation of its part.
    pub(super) fn add_unused_notes(&mut self) {
        let noted = self.builder.noted.iter();
        let notes: Vec<_> =
            noted.flat_map(|(read, notes)| notes.iter().map(|it| (read.document, it))).collect();
        let shown = &mut self.turn.shown;
        if notes.is_empty() || !needs_all(&shown.user) {
            return;
        }
        let support = Support::of(notes.iter().map(|(_, note)| note.text.as_str()));
        let sentences = statements(&shown.prose).into_iter();
        let used: HashSet<_> = sentences.filter_map(|it| support.closest(&shown.prose[it], &[])).collect();
        if used.is_empty() || used.len() * 2 > notes.len() {
            return;
        }
        shown.prose += "\n\n### The other parts";
        for (_, (document, note)) in notes.iter().enumerate().filter(|(at, _)| !used.contains(at)) {
            shown.prose +=
                &format!("\n\n{}\n\n{}", label(*document, note.passages.clone()), note.text.trim());
        }
        shown.notices.push(format!(
            "The model's reply seemed to draw on only {} of the {} parts, so its notes on the others follow it.",
            used.len(),
            notes.len()
        ));
    }

    /// One pass, for a note of at most `limit` tokens. Gives none if the model wrote nothing.
    fn take_notes(
        &mut self,
        (document, name): (EntryNo, &str),
        part: &Part,
        limit: u32,
        meter: &mut Meter,
    ) -> Result<Option<Note>> {
        // Another process may have erased it since the last pass.
        if !self.workers.with_store(|store| store.is_current(document))? {
            return Err(Error::NoSuch("document"));
        }
        let question = prompt::ask_for_notes(name, &part.lines, &self.turn.shown.user, limit * 2 / 5);
        let messages =
            vec![Message::new(Role::System, prompt::NOTE_TAKER), Message::new(Role::User, question)];
        let messages = for_place(messages, &self.model.usage().place);
        let max_tokens = room_after(self.model, &messages, self.job)?;
        if max_tokens < limit {
            return Err(PromptBuilder::overflow(&self.turn, self.model.context_tokens()));
        }
        self.log_call(&Sent { entries: [document].into(), ..Sent::default() })?;
        self.stream.reading(meter.progress(name, part, 0.0), true);

        // The limit is on the notes alone, since a model may reason at length before it writes them.
        let (job, most_bytes, mut text) = (self.job.part(), limit as usize * BYTES_A_TOKEN, String::new());
        let mut watch = |text: &str, delta: Delta| {
            let share = match delta {
                Delta::Read { done, total } => READING_SHARE * done as f32 / total as f32,
                _ => READING_SHARE + (1.0 - READING_SHARE) * (text.len() as f32 / most_bytes as f32).min(1.0),
            };
            self.stream.reading(meter.progress(name, part, share), false);
            if text.len() > most_bytes {
                job.cancel();
            }
        };
        let request = Request { messages: &messages, max_tokens, shape: None };
        let outcome = write(self.model, &request, &job, &mut text, &mut watch);
        self.job.check()?;
        let is_cut = match outcome {
            Err(Error::Model(umc_model::Error::Empty)) => false,
            Err(error) if error.code() == Code::Cancelled => true,
            finish => finish?.is_none_or(|it| it.end == End::Length),
        };
        meter.cut += usize::from(is_cut);
        // Only its prose: nothing that a model writes in a pass is ever proposed.
        let text = reply::preview(if is_cut { whole_sentences(&text) } else { &text }).prose;
        Ok(text.contains(char::is_alphanumeric).then(|| Note { passages: part.passages.clone(), text }))
    }
}
