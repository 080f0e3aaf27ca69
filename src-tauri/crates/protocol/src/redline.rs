//! The difference between two versions of a text, word by word, as a lawyer would mark it up.

use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use ts_rs::TS;
use unicode_segmentation::UnicodeSegmentation;

/// Past this many words, spaces and marks in both texts together, the whole text shows as replaced.
pub const MAX_TOKENS: usize = 20_000;

/// What happened to a stretch of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Op {
    Same,
    Removed,
    Added,
}

/// A stretch of a redline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Piece {
    pub op: Op,
    pub text: String,
}

/// The pieces that aren't added spell `was`; those that aren't removed spell `now`.
pub fn words(was: &str, now: &str) -> Vec<Piece> {
    let old: Vec<&str> = was.split_word_bounds().collect();
    let new: Vec<&str> = now.split_word_bounds().collect();
    let mut pieces = Vec::new();
    let mut push = |op, text: String| pieces.extend((!text.is_empty()).then_some(Piece { op, text }));
    let (mut removed, mut added) = (String::new(), String::new());
    if was != now && old.len() + new.len() > MAX_TOKENS {
        (removed, added) = (was.into(), now.into());
    } else {
        let ops = capture_diff_slices(Algorithm::Myers, &old, &new);
        for (i, op) in ops.iter().enumerate() {
            let (before, after) = (old[op.old_range()].concat(), new[op.new_range()].concat());
            // A space or a comma that matches between two changes reads better as part of one change.
            let is_glue = i > 0 && i + 1 < ops.len() && !before.chars().any(char::is_alphanumeric);
            if op.tag() == DiffTag::Equal && !is_glue {
                push(Op::Removed, std::mem::take(&mut removed));
                push(Op::Added, std::mem::take(&mut added));
                push(Op::Same, before);
            } else {
                removed += &before;
                added += &after;
            }
        }
    }
    push(Op::Removed, removed);
    push(Op::Added, added);
    pieces
}
