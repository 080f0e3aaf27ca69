//! The chat worker.

use std::io;

use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::model::params::LlamaModelParams;
use llama_cpp_2::sampling::LlamaSampler;
use umc_model::reasoning::TAGS;
use umc_model::wire::{Answer, Failure, Load, Order};
use umc_model::{End, Finish, Message};

use crate::memory::Memory;
use crate::prompt::Prompter;
use crate::{Result, inbox, load, start};

/// A prompt that leaves less room than this for its reply doesn't fit.
const LEAST_REPLY: u32 = 64;
/// Tells llama.cpp to choose a seed.
const ANY_SEED: u32 = u32::MAX;

/// Serves the chat role until the app goes.
pub fn serve_chat() -> io::Result<()> {
    let mut orders = inbox::orders();
    let backend = load::backend()?;
    let Some(Order::LoadChat(order)) = orders.next() else { return Ok(()) };
    // The defaults put every layer on the graphics processor, where the build has one: Apple silicon.
    let model = load::model(&backend, &order.path, &LlamaModelParams::default());
    let chat = model.as_ref().map_err(|failure| *failure);
    let mut chat = match chat.and_then(|model| Chat::new(&backend, model, &order)) {
        Ok(chat) => chat,
        Err(failure) => return inbox::conclude(Err(failure)),
    };
    inbox::conclude(Ok(Answer::Loaded { context: chat.memory.context.n_ctx() }))?;
    orders.try_for_each(|order| inbox::conclude(chat.carry_out(order)))
}

struct Chat<'m> {
    model: &'m LlamaModel,
    prompter: Prompter<'m>,
    memory: Memory<'m>,
}

impl<'m> Chat<'m> {
    fn new(backend: &LlamaBackend, model: &'m LlamaModel, order: &Load) -> Result<Self> {
        if load::pools(model)
            || load::setting(model, "attention.causal").is_some_and(|causal| causal == "false")
        {
            return Err(Failure::NotChat);
        }
        let prompter = Prompter::new(model)?;
        let threads = order.threads.map_or_else(load::cores, |threads| threads.get().into());
        let mut memory = Memory::new(backend, model, threads)?;
        start::reach(&mut memory, &prompter.start(&order.system)?, order.digest, &order.cache)?;
        Ok(Self { model, prompter, memory })
    }

    fn carry_out(&mut self, order: Order) -> Result<Answer> {
        match order {
            Order::Count(messages) => {
                Ok(Answer::Counted(self.prompter.prompt(&messages, false)?.tokens.len() as u32))
            }
            Order::Warm(messages) => {
                self.memory.warm(&self.prompter.beginning(&messages)?).map(|()| Answer::Warmed)
            }
            Order::Reply { messages, max_tokens, grammar } => {
                self.reply(&messages, max_tokens, grammar.as_deref()).map(Answer::Finished)
            }
            _ => Err(Failure::NotEmbedder),
        }
    }

    fn reply(&mut self, messages: &[Message], max_tokens: u32, grammar: Option<&str>) -> Result<Finish> {
        let mut sampler = self.sampler(grammar)?;
        let prompt = self.prompter.prompt(messages, grammar.is_some())?;
        let read = Some(self.memory.prepare(&prompt.tokens, max_tokens.min(LEAST_REPLY) as usize)? as u32);
        if let Some(tag) = prompt.opened {
            inbox::report(&Answer::Text(tag.into()))?;
        }
        let vocab = self.model.vocab();
        // A token can end inside a character. The decoder holds those bytes until the rest comes.
        let mut decoder = encoding_rs::UTF_8.new_decoder_without_bom_handling();
        let most = max_tokens.min(self.memory.room() as u32);
        for tokens in 0..most {
            let token = sampler.sample(&self.memory.context, -1);
            if vocab.is_eog(token) {
                return Ok(Finish { end: End::Complete, tokens, read });
            }
            let bytes = vocab.token_to_piece(token, true, None);
            let mut text =
                String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
            let _ = decoder.decode_to_string(&bytes, &mut text, false);
            if !vocab.is_control(token)
                || TAGS.iter().any(|(open, close)| open.contains(&text) || close.contains(&text))
            {
                inbox::report(&Answer::Text(text))?;
            }
            if tokens + 1 < most {
                self.memory.read(&[token], true)?;
            }
        }
        Ok(Finish { end: End::Length, tokens: most, read })
    }

    /// Cool, and only mildly against repeats: names, amounts and JSON have to be repeated exactly.
    fn sampler(&self, grammar: Option<&str>) -> Result<LlamaSampler> {
        let grammar = grammar.map(|grammar| LlamaSampler::grammar(self.model, grammar, "root"));
        let grammar = grammar.transpose().map_err(|_| Failure::Grammar)?;
        Ok(LlamaSampler::chain_simple(grammar.into_iter().chain([
            LlamaSampler::top_k(40),
            LlamaSampler::penalties(self.model.n_vocab(), 64, 1.05, 0.0, 0.0),
            LlamaSampler::min_p(0.05, 1),
            LlamaSampler::temp(0.5),
            LlamaSampler::dist(ANY_SEED),
        ])))
    }
}
