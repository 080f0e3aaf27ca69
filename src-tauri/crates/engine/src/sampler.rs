//! Choosing a reply's next token.

use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::sampling::LlamaSampler;
use llama_cpp_2::token::LlamaToken;
use llama_cpp_2::token::data::LlamaTokenData;
use llama_cpp_2::token::data_array::LlamaTokenDataArray;
use umc_model::wire::Failure;

use crate::Result;

/// Tells llama.cpp to choose a seed.
const ANY_SEED: u32 = u32::MAX;

pub(crate) enum Sampler {
    /// Cool, and only mildly against repeats: names and amounts have to be repeated exactly.
    Prose(LlamaSampler),
    /// The likeliest token that a grammar allows.
    Grammar(LlamaSampler),
}

impl Sampler {
    pub(crate) fn new(model: &LlamaModel, grammar: Option<&str>) -> Result<Self> {
        match grammar {
            Some(grammar) => {
                LlamaSampler::grammar(model, grammar, "root").map(Self::Grammar).map_err(|_| Failure::Grammar)
            }
            None => Ok(Self::Prose(LlamaSampler::chain_simple([
                LlamaSampler::top_k(40),
                LlamaSampler::penalties(model.n_vocab(), 64, 1.05, 0.0, 0.0),
                LlamaSampler::min_p(0.2, 1),
                LlamaSampler::temp(0.3),
                LlamaSampler::dist(ANY_SEED),
            ]))),
        }
    }

    /// From the odds at a place in the last batch.
    pub(crate) fn next(&mut self, context: &LlamaContext, row: i32) -> LlamaToken {
        let grammar = match self {
            Self::Prose(sampler) => return sampler.sample(context, row),
            Self::Grammar(grammar) => grammar,
        };
        // Setting a whole vocabulary against a grammar is slow, and the likeliest token nearly always fits.
        let mut all = context.token_data_array_ith(row);
        let likeliest = LlamaTokenData::new(all.sample_token_greedy(), 0.0, 0.0);
        let alone = LlamaTokenDataArray::new(vec![likeliest], false).with_sampler(grammar);
        let token = match alone.data[0].logit().is_finite() {
            true => likeliest.id(),
            false => all.with_sampler(grammar).sample_token_greedy(),
        };
        grammar.accept(token);
        token
    }
}
