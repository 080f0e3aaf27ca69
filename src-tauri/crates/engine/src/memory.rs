//! What the model has read, and reading as little as possible to get from there to the next prompt.

use std::num::NonZeroU32;
use std::ops::Range;
use std::path::Path;

use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::context::params::LlamaContextParams;
use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::llama_batch::LlamaBatch;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::token::LlamaToken;
use llama_cpp_2::vocab::LlamaVocab;
use llama_cpp_2::{LlamaStateSeqFlags, SeqState};
use umc_model::Dimensions;
use umc_model::wire::{Answer, Failure};

use crate::{Result, inbox, load};

/// A stop is seen between batches, so a processor takes small ones.
const CPU_BATCH: usize = 128;
const GPU_BATCH: usize = 512;
/// llama.cpp's settings for flash attention. On a processor it is slow for fewer than 64 tokens at a time,
/// and so for every token of a reply.
pub(crate) const FLASH_IF_SUPPORTED: i32 = -1;
pub(crate) const NO_FLASH: i32 = 0;
/// A template may write the end of a prompt differently once it is history, so a snapshot is taken before it.
const UNSTABLE_TAIL: usize = 12;
const MOST_SNAPSHOTS: usize = 4;
/// The sequence through which a part of the state goes out or comes in. All else is in sequence 0.
const PART: i32 = 1;

pub(crate) struct Memory<'m> {
    pub(crate) context: LlamaContext<'m>,
    vocab: LlamaVocab<'m>,
    batch: LlamaBatch<'static>,
    batch_size: usize,
    /// Exactly the tokens whose state the context holds.
    held: Vec<LlamaToken>,
    /// A restored state lacks what had left a sliding window, so it can't be cut below its length.
    restored: usize,
    /// A recurrent state can't be cut back, only put back: these are its copies, by length.
    snapshots: Vec<(usize, SeqState)>,
    recurrent: bool,
}

impl<'m> Memory<'m> {
    pub(crate) fn new(
        backend: &LlamaBackend,
        model: &'m LlamaModel,
        tokens: u32,
        threads: usize,
    ) -> Result<Self> {
        let (batch_size, flash) = match backend.supports_gpu_offload() {
            true => (GPU_BATCH, FLASH_IF_SUPPORTED),
            false => (CPU_BATCH, NO_FLASH),
        };
        let recurrent = model.is_recurrent() || model.is_hybrid();
        let params = LlamaContextParams::default()
            .with_n_seq_max(if recurrent { 1 } else { 2 })
            .with_kv_unified(true)
            .with_n_ctx(NonZeroU32::new(tokens.min(model.n_ctx_train())))
            .with_n_batch(batch_size as u32)
            .with_n_ubatch(batch_size as u32)
            .with_n_threads(threads as i32)
            .with_n_threads_batch(threads as i32)
            .with_flash_attention_policy(flash)
            .with_swa_full(true);
        Ok(Self {
            context: model.new_context(backend, params).map_err(|_| Failure::Memory)?,
            vocab: model.vocab(),
            batch: LlamaBatch::new(batch_size, 1),
            batch_size,
            held: Vec::new(),
            restored: 0,
            snapshots: Vec::new(),
            recurrent,
        })
    }

    pub(crate) fn held(&self) -> &[LlamaToken] {
        &self.held
    }

    /// Whether any number of tokens can be taken back.
    pub(crate) fn can_be_cut(&self) -> bool {
        !self.recurrent
    }

    /// The tokens that still fit.
    pub(crate) fn room(&self) -> usize {
        (self.context.n_ctx() as usize).saturating_sub(self.held.len())
    }

    /// Reads the beginning of a coming prompt. If that is held already, so is what follows it.
    pub(crate) fn warm(&mut self, tokens: &[LlamaToken]) -> Result<()> {
        self.fits(tokens.len())?;
        if self.shared(tokens).1 < tokens.len() {
            let new = self.rewind(tokens, 0);
            self.read(new, 0)?;
            self.snapshot();
        }
        Ok(())
    }

    /// Gets ready to predict what follows `tokens`, with room for `spare` more. Gives the number that it read.
    pub(crate) fn prepare(&mut self, tokens: &[LlamaToken], spare: usize) -> Result<usize> {
        self.fits(tokens.len() + spare)?;
        // The last token is always read, because reading it gives the prediction.
        let (_, before) = tokens.split_last().ok_or(Failure::Template)?;
        let count = self.rewind(before, spare + 1).len() + 1;
        let new = &tokens[tokens.len() - count..];
        let (body, tail) = new.split_at(if self.recurrent { count.saturating_sub(UNSTABLE_TAIL) } else { 0 });
        self.read(body, 0)?;
        self.snapshot();
        self.read(tail, 1)?;
        Ok(count)
    }

    /// Adds tokens, and computes what follows each of the last `predicted`. What was read before a stop is kept.
    pub(crate) fn read(&mut self, tokens: &[LlamaToken], predicted: usize) -> Result<()> {
        let (first, end) = (self.held.len(), self.held.len() + tokens.len());
        for some in tokens.chunks(self.batch_size) {
            inbox::check()?;
            self.batch.clear();
            for (at, &token) in (self.held.len()..).zip(some) {
                self.batch.add(token, at as i32, &[0], at + predicted >= end).map_err(|_| Failure::Memory)?;
            }
            if self.context.decode(&mut self.batch).is_err() {
                self.clear();
                return Err(Failure::Memory);
            }
            self.held.extend(some);
            if tokens.len() > self.batch_size {
                inbox::report(&Answer::Progress {
                    done: (self.held.len() - first) as u64,
                    total: tokens.len() as u64,
                })?;
            }
        }
        Ok(())
    }

    /// Writes the state to `path`, but only if it is that of `tokens` and nothing else.
    pub(crate) fn save(&self, path: &Path, tokens: &[LlamaToken]) -> bool {
        self.held == tokens && self.context.state_seq_save_file(path, 0, tokens).is_ok()
    }

    /// Takes the state of `tokens` from `path`, if that is what it holds.
    pub(crate) fn restore(&mut self, path: &Path, tokens: &[LlamaToken]) -> bool {
        let sound =
            self.context.state_seq_load_file(path, 0, tokens.len()).is_ok_and(|(held, _)| held == tokens);
        if sound {
            (self.held, self.restored) = (tokens.to_vec(), tokens.len());
            self.snapshot();
        } else {
            self.clear();
        }
        sound
    }

    /// The state of some of the held tokens.
    pub(crate) fn state_of(&mut self, part: Range<usize>) -> Option<Vec<u8>> {
        let (from, to) = (Some(part.start as u32), Some(part.end as u32));
        self.can_be_cut().then(|| self.context.copy_kv_cache_seq(0, PART, from, to))?.ok()?;
        let flags = LlamaStateSeqFlags::empty();
        let mut state = vec![0; self.context.state_seq_get_size_ext(PART, flags)];
        // SAFETY: `state` has the size that llama.cpp has just given for this sequence and these flags.
        #[allow(unsafe_code)]
        let written = unsafe { self.context.state_seq_get_data_ext(state.as_mut_ptr(), PART, flags) };
        self.context.llama_kv_cache_seq_keep(0);
        (written == state.len()).then_some(state)
    }

    /// Adds tokens by their state, which [`Self::state_of`] gave when it held what is held now, and then these.
    pub(crate) fn take_state(&mut self, state: &[u8], tokens: &[LlamaToken]) -> bool {
        // SAFETY: llama.cpp wrote these bytes, as their seal has shown, and it checks them against this context.
        #[allow(unsafe_code)]
        let is_set = unsafe { self.context.state_seq_set_data_ext(state, PART, LlamaStateSeqFlags::empty()) };
        let (first, last) =
            (self.context.kv_cache_seq_pos_min(PART), self.context.kv_cache_seq_pos_max(PART));
        let sound = is_set
            && (first as usize, (last + 1) as usize) == (self.held.len(), self.held.len() + tokens.len())
            && self.context.copy_kv_cache_seq(PART, 0, None, None).is_ok();
        self.context.llama_kv_cache_seq_keep(0);
        if sound {
            self.held.extend(tokens);
        }
        sound
    }

    fn fits(&self, tokens: usize) -> Result<()> {
        if tokens > self.context.n_ctx() as usize { Err(Failure::Overflow) } else { Ok(()) }
    }

    /// Drops what doesn't lead to `wanted`, and gives the part of it that is still to be read.
    fn rewind<'t>(&mut self, wanted: &'t [LlamaToken], spare: usize) -> &'t [LlamaToken] {
        let (mut keep, covered) = self.shared(wanted);
        if self.fits(keep + wanted.len() - covered + spare).is_err() {
            keep = in_common(&self.held, wanted);
        }
        loop {
            self.cut(keep);
            // A snapshot may end in the middle of one of the wanted tokens.
            let (kept, covered) = self.shared(wanted);
            if kept == self.held.len() {
                return &wanted[covered..];
            }
            keep = kept;
        }
    }

    /// How many held tokens, and how many wanted ones, spell the same start. The two can differ, because a
    /// model doesn't always write a word with the tokens that the tokeniser would choose.
    pub(crate) fn shared(&self, wanted: &[LlamaToken]) -> (usize, usize) {
        self.shared_by(&self.held, wanted)
    }

    /// The same, if `held` were held.
    pub(crate) fn shared_by(&self, held: &[LlamaToken], wanted: &[LlamaToken]) -> (usize, usize) {
        let (mut i, mut j) = (0, 0);
        let mut shared = (0, 0);
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        loop {
            if ours == theirs {
                let same = in_common(&held[i..], &wanted[j..]);
                (i, j) = (i + same, j + same);
                shared = (i, j);
                ours.clear();
                theirs.clear();
            }
            let (token, at, text) = if theirs.starts_with(&ours) {
                (held.get(i), &mut i, &mut ours)
            } else if ours.starts_with(&theirs) {
                (wanted.get(j), &mut j, &mut theirs)
            } else {
                return shared;
            };
            // A control token has no text here, so it equals only itself.
            let piece = token.map(|&token| self.vocab.token_to_piece(token, false, None));
            let Some(piece) = piece.filter(|piece| !piece.is_empty()) else { return shared };
            text.extend(piece);
            *at += 1;
        }
    }

    /// Keeps at most the first `keep` tokens.
    pub(crate) fn cut(&mut self, mut keep: usize) {
        if keep == self.held.len() {
            return;
        }
        self.snapshots.retain(|(length, _)| *length <= keep);
        let mut sound = keep >= self.restored;
        if self.recurrent {
            let snapshot = self.snapshots.last();
            sound &= snapshot.is_some_and(|(_, state)| self.context.state_seq_set(state, 0).is_ok());
            keep = snapshot.map_or(0, |(length, _)| *length);
        }
        if sound && self.context.clear_kv_cache_seq(Some(0), Some(keep as u32), None).unwrap_or(false) {
            self.held.truncate(keep);
        } else {
            self.clear();
        }
    }

    fn clear(&mut self) {
        self.context.clear_kv_cache();
        self.held.clear();
        self.snapshots.clear();
        self.restored = 0;
    }

    fn snapshot(&mut self) {
        if self.recurrent
            && self.held.len() > self.snapshots.last().map_or(0, |(length, _)| *length)
            && let Ok(state) = self.context.state_seq_get(0, LlamaStateSeqFlags::PARTIAL_ONLY)
        {
            // The first two are the shared start and this client's, which stay useful the longest.
            if self.snapshots.len() == MOST_SNAPSHOTS {
                self.snapshots.remove(2);
            }
            self.snapshots.push((self.held.len(), state));
        }
    }
}

/// How many tokens two texts begin with alike.
pub(crate) fn in_common(ours: &[LlamaToken], theirs: &[LlamaToken]) -> usize {
    ours.iter().zip(theirs).take_while(|(ours, theirs)| ours == theirs).count()
}

/// The largest context that this computer has the memory for.
pub(crate) fn context_that_fits(model: &LlamaModel) -> u32 {
    let head = load::setting(model, "attention.key_length").and_then(|length| length.parse().ok());
    let head: u64 = head.unwrap_or(model.n_embd() as u64 / u64::from(model.n_head().max(1)));
    let (layers, heads) = (model.n_layer().into(), model.n_head_kv().into());
    Dimensions { weights: model.size(), layers, heads, head_width: head }.context_that_fits()
}
