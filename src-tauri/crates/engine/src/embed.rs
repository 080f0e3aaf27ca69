//! The embedding worker.

use std::io;
use std::num::NonZeroU32;

use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::context::params::LlamaContextParams;
use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::llama_batch::LlamaBatch;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::model::params::LlamaModelParams;
use llama_cpp_2::token::LlamaToken;
use umc_model::wire::{Answer, Failure, Order};

use crate::{Result, inbox, load};

const MAX_TOKENS: u32 = 512;
/// Attention is computed across a whole batch and then masked, so short texts share only small batches.
const BATCH_TOKENS: usize = 96;
const BATCH_TEXTS: usize = 16;
/// Each context has buffers of its own.
const MOST_CONTEXTS: usize = 8;
/// Without OpenMP, threads spin while they wait for each other: a second one would save milliseconds on an
/// idle computer and cost seconds on a busy one.
const QUERY_THREADS: usize = if cfg!(target_os = "linux") { 4 } else { 1 };

/// Serves the embedding role until the app goes.
pub fn serve_embed() -> io::Result<()> {
    let mut orders = inbox::orders();
    let backend = load::backend()?;
    let Some(Order::LoadEmbedder { path }) = orders.next() else { return Ok(()) };
    // A model this small is done before a graphics processor has started.
    let model = load::model(&backend, &path, &LlamaModelParams::default().with_n_gpu_layers(0));
    let mut embedder =
        model.as_ref().map_err(|failure| *failure).and_then(|model| Embedder::new(&backend, model));
    orders.try_for_each(|order| {
        inbox::conclude(match (&mut embedder, order) {
            (Ok(embedder), Order::Embed(texts)) => embedder.embed(&texts).map(Answer::Vectors),
            (Ok(_), _) => Err(Failure::NotChat),
            (Err(failure), _) => Err(*failure),
        })
    })
}

struct Embedder<'m> {
    backend: &'m LlamaBackend,
    model: &'m LlamaModel,
    /// For a query, or any other single batch.
    quick: LlamaContext<'m>,
    /// For many batches: up to one a core, each with a single thread, so that none waits for another.
    contexts: Vec<LlamaContext<'m>>,
}

impl<'m> Embedder<'m> {
    fn new(backend: &'m LlamaBackend, model: &'m LlamaModel) -> Result<Self> {
        if !load::pools(model) {
            return Err(Failure::NotEmbedder);
        }
        Ok(Self {
            backend,
            model,
            quick: context(backend, model, load::cores().min(QUERY_THREADS))?,
            contexts: Vec::new(),
        })
    }

    fn embed(&mut self, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        let texts: Vec<_> = texts.iter().map(|text| self.tokens(text)).collect();
        let batches = batches(&texts);
        if let [batch] = batches[..] {
            return vectors(&mut self.quick, batch);
        }
        while self.contexts.len() < load::all_cores().min(MOST_CONTEXTS) {
            self.contexts.push(context(self.backend, self.model, 1)?);
        }
        let mut results = vec![Err(Failure::Memory); batches.len()];
        // The longest go first, so that the cores finish together.
        let mut queue: Vec<_> = batches.iter().zip(&mut results).collect();
        queue.sort_by_key(|(batch, _)| batch.iter().map(Vec::len).sum::<usize>());
        let queue = parking_lot::Mutex::new(queue);
        let next = || queue.lock().pop();
        std::thread::scope(|scope| {
            for context in &mut self.contexts {
                scope.spawn(|| {
                    give_way();
                    while let Some((batch, result)) = next() {
                        *result = vectors(context, batch);
                    }
                });
            }
        });
        Ok(results.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    fn tokens(&self, text: &str) -> Vec<LlamaToken> {
        let mut tokens = self.model.vocab().tokenize(text.as_bytes(), true, false);
        let most = MAX_TOKENS.min(self.model.n_ctx_train()).max(2) as usize;
        if tokens.len() > most {
            // The last token marks the end, and stays.
            tokens.drain(most - 1..tokens.len() - 1);
        }
        tokens
    }
}

/// Embedding an import fills every core for minutes, so it gives way to whatever the user is waiting for. On
/// Linux this lowers only the calling thread, and so no query. On Windows the process is started so.
fn give_way() {
    #[cfg(unix)]
    let _ = rustix::process::setpriority_process(None, 10);
}

fn context<'m>(backend: &LlamaBackend, model: &'m LlamaModel, threads: usize) -> Result<LlamaContext<'m>> {
    let params = LlamaContextParams::default()
        .with_embeddings(true)
        .with_n_ctx(NonZeroU32::new(MAX_TOKENS))
        .with_n_batch(MAX_TOKENS)
        .with_n_ubatch(MAX_TOKENS)
        .with_n_seq_max(BATCH_TEXTS as u32)
        .with_kv_unified(true)
        .with_op_offload(false)
        .with_n_threads(threads as i32)
        .with_n_threads_batch(threads as i32);
    model.new_context(backend, params).map_err(|_| Failure::Memory)
}

fn batches(mut texts: &[Vec<LlamaToken>]) -> Vec<&[Vec<LlamaToken>]> {
    let mut batches = Vec::new();
    while !texts.is_empty() {
        let mut tokens = 0;
        let fitting = texts.iter().take(BATCH_TEXTS).take_while(|text| {
            tokens += text.len();
            tokens <= BATCH_TOKENS
        });
        let (batch, rest) = texts.split_at(fitting.count().max(1));
        batches.push(batch);
        texts = rest;
    }
    batches
}

fn vectors(context: &mut LlamaContext, texts: &[Vec<LlamaToken>]) -> Result<Vec<Vec<f32>>> {
    inbox::check()?;
    let mut batch = LlamaBatch::new(texts.iter().map(Vec::len).sum(), 1);
    for (sequence, tokens) in (0..).zip(texts) {
        batch.add_sequence(tokens, sequence, true).map_err(|_| Failure::Memory)?;
    }
    context.clear_kv_cache();
    context.decode(&mut batch).map_err(|_| Failure::Memory)?;
    let unit = |sequence| {
        let vector = context.embeddings_seq_ith(sequence).map_err(|_| Failure::NotEmbedder)?;
        let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt();
        if length.is_normal() {
            Ok(vector.iter().map(|x| x / length).collect())
        } else {
            Err(Failure::Damaged)
        }
    };
    (0..texts.len() as i32).map(unit).collect()
}
