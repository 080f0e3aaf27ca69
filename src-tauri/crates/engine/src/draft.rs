//! Writing faster where a reply repeats its prompt. What followed the last few tokens before is read along with
//! the newest one, in one batch. Every token is still chosen by the sampler, from the odds that the model gave
//! for its place, so a draft decides only how many of those odds are ready.

use std::collections::VecDeque;

use llama_cpp_2::token::LlamaToken;

use crate::Result;
use crate::memory::{Memory, in_common};

/// A repeat isn't followed further back than this.
const LONGEST_REPEAT: usize = 32;
/// A shorter repeat is usually chance, unless most of the reply's recent tokens were copied.
const TELLING_REPEAT: usize = 4;
const RECENT_TOKENS: i32 = 8;
/// How many tokens are drafted, once so many were repeated and the earlier text agrees on so many more. With the
/// newest they fill batches of four, which processors compute best. Batches of 4, 8 and 16 take about as long as
/// 2, 3 and 5 single tokens.
const LENGTHS: [Length; 3] = [
    Length { drafted: 15, repeated: 16, agreed: 12 },
    Length { drafted: 7, repeated: 1, agreed: 4 },
    Length { drafted: 3, repeated: 1, agreed: 2 },
];

struct Length {
    drafted: usize,
    repeated: usize,
    agreed: usize,
}

/// Reads a reply's tokens as they are chosen.
#[derive(Default)]
pub(crate) struct Drafter {
    /// Read already, in the hope that they will be chosen next.
    hoped: VecDeque<LlamaToken>,
    /// What the earlier text suggests for the next token, whether that was read or not.
    expected: Option<LlamaToken>,
    /// How many more of the reply's recent tokens were as expected than weren't.
    copied: i32,
}

impl Drafter {
    /// Which of the last batch's odds are those of the next token, counted from its end.
    pub(crate) fn row(&self) -> i32 {
        -1 - self.hoped.len() as i32
    }

    /// Gets the odds of what follows `token`. At most `room` more tokens may be read.
    pub(crate) fn follow(&mut self, memory: &mut Memory, token: LlamaToken, room: usize) -> Result<()> {
        let step = if self.expected == Some(token) { 1 } else { -1 };
        self.copied = (self.copied + step).clamp(-RECENT_TOKENS, RECENT_TOKENS);
        let is_read = self.hoped.pop_front_if(|hoped| *hoped == token).is_some();
        let chosen = memory.held().len() - self.hoped.len() - usize::from(is_read);
        let text = [&memory.held()[..chosen], &[token]].concat();
        let echo = Echo::in_text(&text);
        self.expected = echo.sequel.first().copied();
        if is_read {
            return Ok(());
        }
        memory.cut(chosen);
        let is_worth_it = memory.can_be_cut() && (echo.repeated >= TELLING_REPEAT || self.copied >= 0);
        let draft = echo.draft(if is_worth_it { room } else { 0 });
        self.hoped = draft.iter().copied().collect();
        memory.read(&[&[token], draft].concat(), draft.len() + 1)
    }
}

/// The longest earlier occurrence of a text's end, or of several the latest.
#[derive(Default)]
struct Echo<'t> {
    repeated: usize,
    /// What followed it.
    sequel: &'t [LlamaToken],
    /// How far the other likely occurrences went on in the same way. In a form, they part at each blank.
    agreed: usize,
}

impl<'t> Echo<'t> {
    fn in_text(text: &'t [LlamaToken]) -> Self {
        let repeated = |end: usize| {
            let pairs = text[..end].iter().rev().zip(text.iter().rev());
            pairs.take(LONGEST_REPEAT).take_while(|(earlier, later)| earlier == later).count()
        };
        let all: Vec<_> = (1..text.len()).map(|end| (repeated(end), end)).filter(|it| it.0 > 0).collect();
        let Some(&(repeated, end)) = all.iter().max() else { return Self::default() };
        let sequel = &text[end..text.len().min(end + LENGTHS[0].drafted)];
        let likely = all.iter().filter(|it| it.0 >= repeated.min(TELLING_REPEAT));
        let agreed = likely.map(|&(_, other)| in_common(sequel, &text[other..])).min().unwrap_or(0);
        Self { repeated, sequel, agreed }
    }

    fn draft(&self, most: usize) -> &'t [LlamaToken] {
        let length = LENGTHS.iter().find(|it| self.repeated >= it.repeated && self.agreed >= it.agreed);
        &self.sequel[..length.map_or(0, |it| it.drafted).min(most).min(self.sequel.len())]
    }
}

#[cfg(test)]
mod tests {
    use super::{Echo, LlamaToken};

    /// With a token for each letter.
    fn draft(text: &str) -> String {
        let tokens: Vec<_> = text.bytes().map(|letter| LlamaToken(letter.into())).collect();
        Echo::in_text(&tokens).draft(usize::MAX).iter().map(|token| char::from(token.0 as u8)).collect()
    }

    #[test]
    fn draft_grows_with_the_repeat_and_is_left_out_where_the_earlier_text_disagrees() {
        let clause = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOP";
        assert_eq!(draft(&format!("{clause} abc")), "defghij");
        assert_eq!(draft(&format!("{clause} abcdefghijklmnop")), "qrstuvwxyzABCDE");
        assert_eq!(draft("name=Ida;name=Piet;name="), "");
        assert_eq!(draft("abc"), "");
    }
}
