//! A reply on its way to the screen.

use std::time::{Duration, Instant};

use umc_protocol::reply;

use crate::view::{ReadingProgress, Streaming};

/// Smooth enough for text. Painting more often takes the cores that the model is writing with.
const FRAME: Duration = Duration::from_millis(200);
const FIRST_WORD_BYTES: usize = 16;

/// A shorter prompt is read before a bar could be.
const LONG_PROMPT_TOKENS: u64 = 512;
/// An estimate from less than this would be a guess.
const LEAST_MEASURED: Duration = Duration::from_secs(3);

/// How long work that began then will still take, if so much of it is done.
pub(super) fn seconds_left(started: Instant, done: f32) -> Option<u32> {
    let taken = Some(started.elapsed()).filter(|taken| *taken >= LEAST_MEASURED && done > 0.0)?;
    Some((taken.as_secs_f32() * (1.0 - done) / done).ceil() as u32)
}

/// Turns the text so far into updates for the screen, no more often than is worth the parsing.
pub(crate) struct ReplyStream<'a> {
    show: &'a mut dyn FnMut(Streaming),
    shown: String,
    due: Instant,
    /// The same for progress, which mustn't hold back the first word.
    progress_due: Instant,
    off_record: bool,
}

impl<'a> ReplyStream<'a> {
    pub fn new(show: &'a mut dyn FnMut(Streaming), off_record: bool) -> Self {
        Self { show, shown: String::new(), due: Instant::now(), progress_due: Instant::now(), off_record }
    }

    /// Tells how far the model has read. Only the start of a part `is_news` that can't wait.
    pub fn reading(&mut self, progress: ReadingProgress, is_news: bool) {
        if is_news || Instant::now() >= self.progress_due {
            self.progress_due = Instant::now() + 5 * FRAME;
            (self.show)(Streaming {
                keep: self.shown.encode_utf16().count() as u32,
                more: String::new(),
                cards: Vec::new(),
                thinking: false,
                reading: Some(progress),
                off_record: self.off_record,
            });
        }
    }

    /// The same, for the tokens of a prompt that the engine began to read then.
    pub fn prompt_read(&mut self, started: Instant, done: u64, total: u64) {
        if total >= LONG_PROMPT_TOKENS {
            let done = done as f32 / total as f32;
            let seconds_left = seconds_left(started, done);
            self.reading(ReadingProgress { name: None, part: 0, parts: 0, done, seconds_left }, false);
        }
    }

    pub fn update(&mut self, earlier: &str, partial: &str, reasoning: bool) {
        let started = Instant::now();
        if started < self.due {
            return;
        }
        let preview = reply::preview(partial);
        let prose = joined(earlier, &preview.prose);
        let same =
            prose.chars().zip(self.shown.chars()).take_while(|(new, old)| new == old).map(|(new, _)| new);
        let (bytes, keep) =
            same.fold((0, 0), |(bytes, units), c| (bytes + c.len_utf8(), units + c.len_utf16() as u32));
        let (thinking, off_record) = (preview.thinking || reasoning, self.off_record);
        (self.show)(Streaming {
            keep,
            more: prose[bytes..].to_owned(),
            cards: preview.cards,
            thinking,
            reading: None,
            off_record,
        });
        // A reply's first letters are held back in case they begin an event, and mustn't use up a frame.
        let awaits_first_word = prose.is_empty() && partial.len() < FIRST_WORD_BYTES && !thinking;
        self.due = if awaits_first_word { started } else { started + FRAME.max(started.elapsed() * 20) };
        self.shown = prose;
    }
}

/// Two texts as paragraphs of one.
pub(crate) fn joined(earlier: &str, later: &str) -> String {
    if earlier.is_empty() || later.is_empty() {
        [earlier, later].concat()
    } else {
        [earlier, later].join("\n\n")
    }
}
