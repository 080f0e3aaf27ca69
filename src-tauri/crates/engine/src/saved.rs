//! The state of an engagement's prompts, kept on disk in sealed pieces. A piece holds the state of a few tokens
//! and names all that came before them, so a turn adds only its own, and conversations share their beginning.
//! A piece that is lost, damaged or can't be written costs only time.

use std::cmp::Reverse;
use std::ops::Range;
use std::time::SystemTime;

use llama_cpp_2::token::LlamaToken;
use serde::{Deserialize, Serialize};
use umc_record::Digest;
use umc_vault::{StateFile, StateFolder};

use crate::memory::{Memory, in_common};
use crate::{ENGINE_VERSION, Result, inbox};

/// No sliding window is shorter, so a piece leaves nothing out.
const PIECE_TOKENS: usize = 128;

#[derive(Serialize, Deserialize)]
struct Title {
    /// The model and the engine that computed it.
    maker: String,
    /// The prompt up to the piece's end.
    tokens: Vec<i32>,
    from: usize,
}

struct Piece {
    file: StateFile,
    tokens: Vec<LlamaToken>,
    from: usize,
}

impl Piece {
    /// The part of `tokens` whose state it has.
    fn part_of(&self, tokens: &[LlamaToken]) -> Range<usize> {
        self.from..in_common(&self.tokens, tokens)
    }
}

pub(crate) struct Saved {
    folder: StateFolder,
    maker: String,
    pieces: Vec<Piece>,
}

impl Saved {
    pub(crate) fn open(folder: StateFolder, model: Digest) -> Self {
        let maker = format!("{model} {ENGINE_VERSION}");
        let piece = |file: StateFile| {
            let title = serde_json::from_slice::<Title>(&file.title).ok().filter(|it| it.maker == maker)?;
            Some(Piece { file, tokens: title.tokens.into_iter().map(LlamaToken).collect(), from: title.from })
        };
        Self { pieces: folder.list().into_iter().filter_map(piece).collect(), folder, maker }
    }

    /// The piece that takes `tokens` furthest from position `at`, and the part of them that it has.
    fn piece_at(&self, tokens: &[LlamaToken], at: usize) -> Option<(usize, Range<usize>)> {
        let parts = self.pieces.iter().map(|piece| piece.part_of(tokens)).enumerate();
        parts.filter(|(_, part)| part.contains(&at)).max_by_key(|(_, part)| part.end)
    }

    /// Brings a memory as near to `wanted` as the pieces can.
    pub(crate) fn restore(&mut self, memory: &mut Memory, wanted: &[LlamaToken]) -> Result<()> {
        let near = self.pieces.iter().map(|piece| (&piece.tokens, memory.shared_by(&piece.tokens, wanted)));
        let nearest = near.max_by_key(|(_, (_, covered))| *covered);
        let Some((tokens, (length, _))) = nearest.filter(|(_, it)| it.1 > memory.shared(wanted).1) else {
            return Ok(());
        };
        let target = tokens[..length].to_vec();
        while let Some((index, part)) = self.piece_at(&target, in_common(memory.held(), &target)) {
            inbox::check()?;
            let Piece { file, tokens, .. } = &self.pieces[index];
            let Some(state) = self.folder.read(file) else {
                self.pieces.swap_remove(index).file.delete();
                continue;
            };
            memory.cut(part.start);
            // A memory that can't be cut there is emptied, and the next round starts from the first piece.
            if memory.held().len() == part.start {
                if !memory.take_state(&state, &tokens[part.start..]) {
                    break;
                }
                memory.cut(part.end);
            }
        }
        Ok(())
    }

    /// Saves what a memory holds of `wanted`, and nothing else.
    pub(crate) fn save(&mut self, memory: &mut Memory, wanted: &[LlamaToken]) -> Result<()> {
        let (tokens, began) = (memory.held()[..memory.shared(wanted).0].to_vec(), SystemTime::now());
        let mut from = 0;
        while from < tokens.len() {
            inbox::check()?;
            match self.piece_at(&tokens, from) {
                Some((index, part)) if self.pieces[index].file.touch() => from = part.end,
                Some((index, _)) => drop(self.pieces.swap_remove(index)),
                None => {
                    let tokens = &tokens[..tokens.len().min(from + PIECE_TOKENS)];
                    let Some(piece) = self.write(memory, tokens, from, began) else { break };
                    self.pieces.push(piece);
                    from = tokens.len();
                }
            }
        }
        // Last to first, so that a conversation that has to make room loses its end before its beginning.
        let mut used: Vec<_> = self.pieces.iter().filter(|it| !it.part_of(&tokens).is_empty()).collect();
        used.sort_by_key(|piece| Reverse(piece.from));
        used.iter().for_each(|piece| _ = piece.file.touch());
        Ok(())
    }

    fn write(
        &self,
        memory: &mut Memory,
        tokens: &[LlamaToken],
        from: usize,
        began: SystemTime,
    ) -> Option<Piece> {
        let title = Title { maker: self.maker.clone(), tokens: tokens.iter().map(|it| it.0).collect(), from };
        let (title, state) = (serde_json::to_vec(&title).ok()?, memory.state_of(from..tokens.len())?);
        Some(Piece { file: self.folder.write(title, &state, began).ok()?, tokens: tokens.to_vec(), from })
    }
}
