//! A BERT encoder from a GGUF file. llama.cpp gives the tokens. The products are rten's, since
//! llama.cpp's for eight-bit weights stop to scale every 32 of them.

mod file;
mod parts;
mod words;

use std::io;
use std::path::Path;

use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::model::params::LlamaModelParams;
use rten_gemm::GemmResult;
use rten_simd::SimdUnaryOp;
use rten_vecmath::Gelu;
use umc_model::wire::Failure;

use crate::spread::{Urgency, spread};
use crate::{Result, load};
use file::{Tensor, Tensors, damaged};
pub(crate) use parts::likenesses;
use parts::{Linear, Norm, attend};

struct Layer {
    /// To queries, keys and values.
    ask: Linear,
    merge: Linear,
    after_attention: Norm,
    widen: Linear,
    narrow: Linear,
    after_all: Norm,
}

impl Layer {
    fn read(file: &Tensors, number: usize, width: usize) -> io::Result<Self> {
        let name = |part: &&str| format!("blk.{number}.{part}");
        let linear =
            |parts: &[&str], inputs| Linear::read(file, &Vec::from_iter(parts.iter().map(name)), inputs);
        let widen = linear(&["ffn_up"], width)?;
        let layer = Self {
            ask: linear(&["attn_q", "attn_k", "attn_v"], width)?,
            merge: linear(&["attn_output"], width)?,
            after_attention: Norm::read(file, &name(&"attn_output_norm"), width)?,
            narrow: linear(&["ffn_down"], widen.outputs())?,
            widen,
            after_all: Norm::read(file, &name(&"layer_output_norm"), width)?,
        };
        let outputs = [&layer.ask, &layer.merge, &layer.narrow].map(Linear::outputs);
        if outputs == [3 * width, width, width] { Ok(layer) } else { Err(damaged()) }
    }

    fn apply(&self, rows: &mut [f32], heads: usize) -> GemmResult {
        let attended = attend(&self.ask.apply(rows)?, self.merge.outputs(), heads)?;
        add(rows, &self.merge.apply(&attended)?);
        self.after_attention.apply(rows);
        let mut wide = self.widen.apply(rows)?;
        Gelu {}.map_mut(&mut wide);
        add(rows, &self.narrow.apply(&wide)?);
        self.after_all.apply(rows);
        Ok(())
    }
}

pub(crate) fn add(sums: &mut [f32], terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}

pub(crate) struct Bert {
    vocabulary: LlamaModel,
    heads: usize,
    words: Tensor,
    positions: Tensor,
    /// For the first text of a pair and the second. Only the first is used.
    segments: Tensor,
    first_norm: Norm,
    layers: Vec<Layer>,
}

impl Bert {
    pub fn load(backend: &LlamaBackend, path: &Path) -> Result<Self> {
        let file = &Tensors::open(path).map_err(|_| Failure::Damaged)?;
        let size = |name| file.size(&format!("bert.{name}")).ok_or(Failure::NotEmbedder);
        let (width, heads) = (size("embedding_length")?, size("attention.head_count")?);
        let numbers: Vec<_> = (0..size("block_count")?).collect();
        let layer = |&number: &usize| Layer::read(file, number, width).map_err(|_| Failure::Damaged);
        let table = |name| file.read(name, width).map_err(|_| Failure::Damaged);
        // The first search waits for all this.
        std::thread::scope(|scope| {
            let layers = scope.spawn(|| spread(&numbers, Urgency::Awaited, layer));
            let bert = Self {
                vocabulary: load::model(backend, path, &LlamaModelParams::default().with_vocab_only(true))?,
                heads,
                words: table("token_embd.weight")?,
                positions: table("position_embd.weight")?,
                segments: table("token_types.weight")?,
                first_norm: Norm::read(file, "token_embd_norm", width).map_err(|_| Failure::Damaged)?,
                layers: layers.join().map_err(|_| Failure::Damaged)??,
            };
            if width.is_multiple_of(heads) { Ok(bert) } else { Err(Failure::Damaged) }
        })
    }

    pub fn width(&self) -> usize {
        self.words.columns
    }

    /// A text's first tokens, between the marks for its start and its end.
    pub fn tokens(&self, text: &str) -> Vec<usize> {
        let most = self.positions.rows().max(2);
        let mut tokens = self.vocabulary.vocab().tokenize(text.as_bytes(), true, false);
        if tokens.len() > most {
            tokens.drain(most - 1..tokens.len() - 1);
        }
        tokens.into_iter().map(|token| token.0 as usize).collect()
    }

    /// A row for each token of a text.
    pub fn encode(&self, tokens: &[usize]) -> Result<Vec<f32>> {
        let mut rows = vec![0.0; tokens.len() * self.width()];
        for (position, (row, &token)) in rows.chunks_exact_mut(self.width()).zip(tokens).enumerate() {
            for (table, at) in [(&self.words, token), (&self.positions, position), (&self.segments, 0)] {
                if at >= table.rows() {
                    return Err(Failure::Damaged);
                }
                table.add_row(at, row);
            }
        }
        self.first_norm.apply(&mut rows);
        let applied = self.layers.iter().try_for_each(|layer| layer.apply(&mut rows, self.heads));
        applied.map(|()| rows).map_err(|_| Failure::Damaged)
    }
}
