//! Turns a BERT embedding model, as it is published, into the GGUF file that the engine reads.

use std::collections::HashMap;
use std::path::Path;
use std::{fs, io};

use serde::Deserialize;

use super::gguf::{self, Setting, Tensor};

/// The published names of the parts, and llama.cpp's.
const NAMES: [(&str, &str); 12] = [
    ("embeddings.LayerNorm", "token_embd_norm"),
    ("embeddings.position_embeddings", "position_embd"),
    ("embeddings.token_type_embeddings", "token_types"),
    ("embeddings.word_embeddings", "token_embd"),
    ("attention.self.query", "attn_q"),
    ("attention.self.key", "attn_k"),
    ("attention.self.value", "attn_v"),
    ("attention.output.dense", "attn_output"),
    ("attention.output.LayerNorm", "attn_output_norm"),
    ("intermediate.dense", "ffn_up"),
    ("output.dense", "ffn_down"),
    ("output.LayerNorm", "layer_output_norm"),
];
/// The matrices that llama.cpp wants unrounded.
const EXACT: [&str; 2] = ["position_embd.weight", "token_types.weight"];
const MEAN_POOLING: u32 = 1;
const ORDINARY_TOKEN: i32 = 1;
const CONTROL_TOKEN: i32 = 3;

#[derive(Deserialize)]
struct Config {
    num_hidden_layers: u32,
    max_position_embeddings: u32,
    hidden_size: u32,
    intermediate_size: u32,
    num_attention_heads: u32,
    layer_norm_eps: f32,
    type_vocab_size: u32,
}

/// A tensor as a safetensors file lists it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Listed {
    shape: Vec<u64>,
    data_offsets: (usize, usize),
}

/// Reads `config.json`, `vocab.txt` and `model.safetensors` in `folder`.
pub(super) fn convert(folder: &Path, name: &str) -> io::Result<Vec<u8>> {
    let config = serde_json::from_slice(&fs::read(folder.join("config.json"))?)?;
    let settings = settings(name, &config, &fs::read_to_string(folder.join("vocab.txt"))?);
    let tensors = tensors(&fs::read(folder.join("model.safetensors"))?);
    let (settings, tensors) = settings.zip(tensors).ok_or(io::ErrorKind::InvalidData)?;
    Ok(gguf::write(&settings, &tensors))
}

fn settings(name: &str, config: &Config, vocabulary: &str) -> Option<Vec<(&'static str, Setting)>> {
    let is_control = |token: &str| token.starts_with('[') && token.ends_with(']');
    // llama.cpp marks the start of a word where WordPiece marks its continuation.
    let marked = |token: &str| match token.strip_prefix("##") {
        Some(continuation) => continuation.into(),
        None if is_control(token) => token.into(),
        None => format!("\u{2581}{token}"),
    };
    let kind = |token| if is_control(token) { CONTROL_TOKEN } else { ORDINARY_TOKEN };
    let id = |token| Some(Setting::Count(vocabulary.lines().position(|it| it == token)? as u32));
    Some(vec![
        ("general.architecture", Setting::Text("bert".into())),
        ("general.name", Setting::Text(name.into())),
        ("bert.block_count", Setting::Count(config.num_hidden_layers)),
        ("bert.context_length", Setting::Count(config.max_position_embeddings)),
        ("bert.embedding_length", Setting::Count(config.hidden_size)),
        ("bert.feed_forward_length", Setting::Count(config.intermediate_size)),
        ("bert.attention.head_count", Setting::Count(config.num_attention_heads)),
        ("bert.attention.layer_norm_epsilon", Setting::Real(config.layer_norm_eps)),
        ("bert.attention.causal", Setting::Flag(false)),
        ("bert.pooling_type", Setting::Count(MEAN_POOLING)),
        ("tokenizer.ggml.model", Setting::Text("bert".into())),
        ("tokenizer.ggml.tokens", Setting::Texts(vocabulary.lines().map(marked).collect())),
        ("tokenizer.ggml.token_type", Setting::Numbers(vocabulary.lines().map(kind).collect())),
        ("tokenizer.ggml.token_type_count", Setting::Count(config.type_vocab_size)),
        ("tokenizer.ggml.bos_token_id", id("[CLS]")?),
        // The misspelling is llama.cpp's.
        ("tokenizer.ggml.seperator_token_id", id("[SEP]")?),
        ("tokenizer.ggml.unknown_token_id", id("[UNK]")?),
        ("tokenizer.ggml.padding_token_id", id("[PAD]")?),
    ])
}

/// The tensors that the engine uses, in the file's order.
fn tensors(file: &[u8]) -> Option<Vec<Tensor>> {
    let (length, rest) = file.split_first_chunk()?;
    let (list, data) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    let list: HashMap<String, Listed> = serde_json::from_slice(list).ok()?;
    let mut used: Vec<_> =
        list.into_iter().filter_map(|(name, it)| Some((engine_name(&name)?, it))).collect();
    used.sort_by_key(|(_, listed)| listed.data_offsets);
    let tensor = |(name, Listed { shape, data_offsets: (start, end) }): (String, _)| {
        let is_rounded = shape.len() == 2 && !EXACT.contains(&name.as_str());
        let make = if is_rounded { Tensor::rounded } else { Tensor::exact };
        Some(make(name, shape, data.get(start..end)?))
    };
    used.into_iter().map(tensor).collect()
}

/// `encoder.layer.3.output.dense.bias` is `blk.3.ffn_down.bias`.
fn engine_name(published: &str) -> Option<String> {
    let (part, kind) = published.rsplit_once('.')?;
    let (block, part) = match part.strip_prefix("encoder.layer.").and_then(|it| it.split_once('.')) {
        Some((layer, part)) => (format!("blk.{layer}."), part),
        None => (String::new(), part),
    };
    let (_, name) = NAMES.iter().find(|(theirs, _)| *theirs == part)?;
    Some(format!("{block}{name}.{kind}"))
}
