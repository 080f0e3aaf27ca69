//! llama.cpp driven as llama-server drives it: large batches, a prompt's cached beginning not read again, and one
//! token at a time. The app doesn't use this. It is what the benchmark times the engine against, and what a test
//! compares its replies with.

use std::num::NonZeroU32;
use std::path::Path;
use std::time::{Duration, Instant};

use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::context::params::LlamaContextParams;
use llama_cpp_2::llama_batch::LlamaBatch;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::model::params::LlamaModelParams;
use llama_cpp_2::token::LlamaToken;
use umc_model::Request;
use umc_model::wire::Failure;

use crate::memory::{FLASH_IF_SUPPORTED, NO_FLASH, in_common};
use crate::prompt::Prompter;
use crate::sampler::Sampler;
use crate::{Result, instructions, load};

const CONTEXT: u32 = 8_192;
const BATCH: usize = 2_048;

/// What it is set up to do best. On a processor, flash attention reads a long prompt faster and all else slower.
#[derive(Clone, Copy)]
pub enum BestAt {
    LongPrompts,
    FewTokens,
}

/// A model that is loaded in this process.
pub struct Plain<'m> {
    model: &'m LlamaModel,
    context: LlamaContext<'m>,
    prompter: Prompter<'m>,
    cached: Vec<LlamaToken>,
}

/// A reply, and how long it took.
pub struct Written {
    pub text: String,
    pub tokens: u32,
    pub until_first: Duration,
    pub until_last: Duration,
}

impl Plain<'_> {
    /// Loads a model for as long as `work` takes. A process can have only one at a time.
    pub fn with<T>(
        path: &Path,
        threads: Option<usize>,
        best_at: BestAt,
        work: impl FnOnce(&mut Plain) -> T,
    ) -> Result<T> {
        let backend = load::backend().map_err(|_| Failure::Memory)?;
        let model = &load::model(&backend, path, &LlamaModelParams::default())?;
        let threads = threads.unwrap_or_else(load::cores) as i32;
        let params = LlamaContextParams::default().with_n_ctx(NonZeroU32::new(CONTEXT));
        let params = params.with_n_batch(BATCH as u32).with_n_threads(threads).with_n_threads_batch(threads);
        let params = params.with_flash_attention_policy(match best_at {
            BestAt::LongPrompts => FLASH_IF_SUPPORTED,
            BestAt::FewTokens => NO_FLASH,
        });
        let context = model.new_context(&backend, params).map_err(|_| Failure::Memory)?;
        Ok(work(&mut Plain { model, context, prompter: Prompter::new(model)?, cached: Vec::new() }))
    }

    pub fn instructions(&self) -> Vec<String> {
        instructions::in_use()
    }

    /// Empties the prompt cache.
    pub fn forget(&mut self) {
        self.context.clear_kv_cache();
        self.cached.clear();
    }

    pub fn reply(&mut self, request: &Request) -> Result<Written> {
        let (started, grammar) = (Instant::now(), request.shape.map(|shape| shape.grammar));
        let mut sampler = Sampler::new(self.model, grammar)?;
        let prompt = self.prompter.prompt(request.messages, grammar.is_some())?.tokens;
        let kept = in_common(&self.cached, &prompt).min(prompt.len() - 1);
        self.context.clear_kv_cache_seq(Some(0), Some(kept as u32), None).map_err(|_| Failure::Memory)?;
        self.cached.truncate(kept);
        prompt[kept..].chunks(BATCH).try_for_each(|tokens| self.read(tokens))?;

        let (vocab, mut bytes, mut times) = (self.model.vocab(), Vec::new(), Vec::new());
        loop {
            let token = sampler.next(&self.context, -1);
            if vocab.is_eog(token) {
                break;
            }
            bytes.extend(vocab.token_to_piece(token, false, None));
            times.push(started.elapsed());
            if times.len() as u32 == request.max_tokens {
                break;
            }
            self.read(&[token])?;
        }
        let [until_first, until_last] =
            [times.first(), times.last()].map(|time| time.copied().unwrap_or_else(|| started.elapsed()));
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Ok(Written { text, tokens: times.len() as u32, until_first, until_last })
    }

    fn read(&mut self, tokens: &[LlamaToken]) -> Result<()> {
        let (mut batch, end) = (LlamaBatch::new(tokens.len(), 1), self.cached.len() + tokens.len());
        for (at, &token) in (self.cached.len()..).zip(tokens) {
            batch.add(token, at as i32, &[0], at + 1 == end).map_err(|_| Failure::Memory)?;
        }
        self.context.decode(&mut batch).map_err(|_| Failure::Memory)?;
        self.cached.extend(tokens);
        Ok(())
    }
}
