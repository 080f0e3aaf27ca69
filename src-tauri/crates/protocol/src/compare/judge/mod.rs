//! The learned judge of whether one fact changes another.
//!
//! The text files beside this one are learned from `engine/tests/engine/changes/facts.txt`. Any change to those
//! facts, to the signs or to the embedder needs them learned again, as docs/recall.md tells.

mod network;
mod signs;

use std::sync::LazyLock;

use network::Network;
pub use signs::Fact;

/// The commonest words, each of which is a sign of its own.
static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| include_str!("words.txt").lines().collect());
static BY_WORDING: LazyLock<Network> = LazyLock::new(|| parse(include_str!("wording.txt")));
static BY_MEANING: LazyLock<Network> = LazyLock::new(|| parse(include_str!("meaning.txt")));

fn parse(weights: &str) -> Network {
    let numbers: Vec<f32> = weights.split_ascii_whitespace().flat_map(str::parse).collect();
    Network { rows: numbers.as_chunks().0.to_vec() }
}

/// The log odds that `new` changes or rewords `old`. Their meaning counts if both have it.
pub(super) fn odds(old: &Fact, new: &Fact) -> f32 {
    let network = if old.has_meaning() && new.has_meaning() { &BY_MEANING } else { &BY_WORDING };
    network.odds(&Fact::signs(old, new, &WORDS))
}
