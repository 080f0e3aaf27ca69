//! Writing faster where a reply repeats its prompt. What followed the last few tokens before is read along with
//! the newest one, in one batch. Every token is still chosen by the sampler, from the odds that the model gave
//! for its place, so a draft decides only how many of those odds are ready.

use std::collections::VecDeque;

use llama_cpp_2::token::LlamaToken;

use crate::Result;
use crate::memory::Memory;

/// How many tokens are drafted once so many have been repeated. With the newest, they fill batches of four,
/// which processors compute best.
const LENGTHS: [(usize, usize); 3] = [(16, 15), (6, 7), (2, 3)];
/// A repeat isn't followed further back than this.
const LONGEST_REPEAT: usize = 32;

/// Reads a reply's tokens as they are chosen.
#[derive(Default)]
pub(crate) struct Drafter {
    /// Read already, in the hope that they will be chosen next.
    hoped: VecDeque<LlamaToken>,
}

impl Drafter {
    /// Which of the last batch's odds are those of the next token, counted from its end.
    pub(crate) fn row(&self) -> i32 {
        -1 - self.hoped.len() as i32
    }

    /// Gets the odds of what follows `token`. At most `room` more tokens may be read.
    pub(crate) fn follow(&mut self, memory: &mut Memory, token: LlamaToken, room: usize) -> Result<()> {
        if self.hoped.pop_front_if(|hoped| *hoped == token).is_some() {
            return Ok(());
        }
        memory.cut(memory.held().len() - self.hoped.len());
        let text = [memory.held(), &[token]].concat();
        let draft = if memory.can_be_cut() { draft(&text) } else { &[] };
        let draft = &draft[..draft.len().min(room)];
        self.hoped = draft.iter().copied().collect();
        memory.read(&[&[token], draft].concat(), draft.len() + 1)
    }
}

/// What followed the longest earlier occurrence of the text's end, or of several the latest.
fn draft(text: &[LlamaToken]) -> &[LlamaToken] {
    let repeated = |end: usize| {
        let pairs = text[..end].iter().rev().zip(text.iter().rev());
        pairs.take(LONGEST_REPEAT).take_while(|(earlier, later)| earlier == later).count()
    };
    let (repeat, end) = (1..text.len()).map(|end| (repeated(end), end)).max().unwrap_or_default();
    let length = LENGTHS.iter().find(|(least, _)| repeat >= *least).map_or(0, |(_, length)| *length);
    &text[end..text.len().min(end + length)]
}
