//! The RFC 6962 Merkle tree over headers.

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::{Digest, EntryNo};

/// An append-only tree that keeps just the roots of its full subtrees, so an append costs the same at any size.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tree {
    size: EntryNo,
    peaks: Vec<Digest>,
}

fn node(left: Digest, right: Digest) -> Digest {
    Digest(Sha256::new().chain_update([1]).chain_update(left.0).chain_update(right.0).finalize().into())
}

impl Tree {
    /// The number of leaves.
    pub fn size(&self) -> EntryNo {
        self.size
    }

    /// Adds a header's canonical bytes as the next leaf.
    pub fn push(&mut self, header: &[u8]) {
        let leaf = Digest(Sha256::new().chain_update([0]).chain_update(header).finalize().into());
        let kept = self.peaks.len().saturating_sub(self.size.trailing_ones() as usize);
        let merged = self.peaks.drain(kept..).rfold(leaf, |right, left| node(left, right));
        self.peaks.push(merged);
        self.size += 1;
    }

    /// The root over all leaves so far.
    pub fn root(&self) -> Digest {
        self.peaks
            .iter()
            .copied()
            .rev()
            .reduce(|right, left| node(left, right))
            .unwrap_or_else(|| Digest::of(&[]))
    }
}
