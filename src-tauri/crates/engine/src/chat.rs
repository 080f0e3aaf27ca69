//! The chat worker.

use std::io;

use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::model::params::LlamaModelParams;
use llama_cpp_2::token::LlamaToken;
use umc_model::reasoning::TAGS;
use umc_model::wire::{ASIDE_CONTEXT, Answer, Failure, Load, Order};
use umc_model::{End, Finish, Message};
use umc_vault::StateFolder;

use crate::draft::Drafter;
use crate::memory::{Memory, context_that_fits};
use crate::prompt::Prompter;
use crate::sampler::Sampler;
use crate::saved::Saved;
use crate::{Result, inbox, load, start};

/// A prompt that leaves less room than this for its reply doesn't fit.
const LEAST_REPLY: u32 = 64;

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
    backend: &'m LlamaBackend,
    model: &'m LlamaModel,
    order: &'m Load,
    prompter: Prompter<'m>,
    memory: Memory<'m>,
    /// For the prompts that begin with [`Load::aside`], from the first of them on.
    aside: Option<Memory<'m>>,
    saved: Option<Saved>,
}

impl<'m> Chat<'m> {
    fn new(backend: &'m LlamaBackend, model: &'m LlamaModel, order: &'m Load) -> Result<Self> {
        if load::pools(model)
            || load::setting(model, "attention.causal").is_some_and(|causal| causal == "false")
        {
            return Err(Failure::NotChat);
        }
        let prompter = Prompter::new(model)?;
        let context = order.context.unwrap_or_else(|| context_that_fits(model));
        let mut memory = Memory::new(backend, model, context, threads(order))?;
        start::reach(&mut memory, "start", &prompter.start(&order.system)?, order)?;
        Ok(Self { backend, model, order, prompter, memory, aside: None, saved: None })
    }

    /// The memory in which a prompt is read, with what was saved of it.
    fn memory_for(&mut self, messages: &[Message], tokens: &[LlamaToken]) -> Result<&mut Memory<'m>> {
        if self.order.aside.is_empty() || !messages.starts_with(&self.order.aside) {
            self.saved.as_mut().map_or(Ok(()), |saved| saved.restore(&mut self.memory, tokens))?;
            return Ok(&mut self.memory);
        }
        let new = || Memory::new(self.backend, self.model, ASIDE_CONTEXT, threads(self.order));
        let aside = self.aside.take().map_or_else(new, Ok)?;
        let (aside, start) = (self.aside.insert(aside), self.prompter.beginning(&self.order.aside)?);
        // Reading the start can be stopped, and then goes on with the next such prompt.
        if aside.held().len() < start.len() {
            start::reach(aside, "aside", &start, self.order)?;
        }
        Ok(aside)
    }

    fn carry_out(&mut self, order: Order) -> Result<Answer> {
        match order {
            Order::Count(messages) => {
                Ok(Answer::Counted(self.prompter.prompt(&messages, false)?.tokens.len() as u32))
            }
            Order::Warm(messages) => {
                let tokens = self.prompter.beginning(&messages)?;
                self.memory_for(&messages, &tokens)?.warm(&tokens).map(|()| Answer::Done)
            }
            Order::SaveIn { folder, key } => {
                self.saved = StateFolder::new(folder, &key).map(|it| Saved::open(it, self.order.digest));
                Ok(Answer::Done)
            }
            Order::Save(messages) => {
                let tokens = self.prompter.beginning(&messages)?;
                self.saved.as_mut().map_or(Ok(()), |saved| saved.save(&mut self.memory, &tokens))?;
                Ok(Answer::Done)
            }
            Order::Reply { messages, max_tokens, grammar } => {
                self.reply(&messages, max_tokens, grammar.as_deref()).map(Answer::Finished)
            }
            _ => Err(Failure::NotEmbedder),
        }
    }

    fn reply(&mut self, messages: &[Message], max_tokens: u32, grammar: Option<&str>) -> Result<Finish> {
        let (mut sampler, vocab) = (Sampler::new(self.model, grammar)?, self.model.vocab());
        let prompt = self.prompter.prompt(messages, grammar.is_some())?;
        let memory = self.memory_for(messages, &prompt.tokens)?;
        let read = Some(memory.prepare(&prompt.tokens, max_tokens.min(LEAST_REPLY) as usize)? as u32);
        if let Some(tag) = prompt.opened {
            inbox::report(&Answer::Text(tag.into()))?;
        }
        // A token can end inside a character. The decoder holds those bytes until the rest comes.
        let mut decoder = encoding_rs::UTF_8.new_decoder_without_bom_handling();
        let most = max_tokens.min(memory.room() as u32);
        let mut drafter = Drafter::default();
        for tokens in 0..most {
            let token = sampler.next(&memory.context, drafter.row());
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
                drafter.follow(memory, token, (most - tokens - 2) as usize)?;
            }
        }
        Ok(Finish { end: End::Length, tokens: most, read })
    }
}

fn threads(order: &Load) -> usize {
    order.threads.map_or_else(load::cores, |threads| threads.get().into())
}
