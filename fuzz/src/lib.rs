//! What several targets share.

use std::path::Path;

/// Each is a place, how many bytes to take out there, and what to put in. With `None` it overwrites.
/// Signed and sealed files are fuzzed as edits of a real one, since no fuzzer would arrive at one.
pub type Edits<'a> = Vec<(u32, Option<u8>, &'a [u8])>;

/// `original` after the edits.
pub fn edited(original: &[u8], edits: &Edits) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for &(at, cut, put) in edits {
        // Odd places count from the end, where zips and backups keep their lists.
        let distance = (at / 2) as usize % (bytes.len() + 1);
        let at = if at % 2 == 0 { distance } else { bytes.len() - distance };
        bytes.splice(at..bytes.len().min(at + cut.map_or(put.len(), usize::from)), put.iter().copied());
    }
    bytes
}

/// A file of the vault, backup and bundle that the tests keep of format 1.
pub fn fixture(name: &str) -> Vec<u8> {
    let folder =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../src-tauri/crates/cli/tests/fixtures/format-1");
    std::fs::read(folder.join(name)).unwrap()
}

/// Asserts that a text can't drive a terminal, add a line to a dialog or reverse what follows it.
pub fn assert_harmless(text: &str) {
    let acts = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    assert!(!text.contains(acts), "{text:?}");
}

/// Asserts that a text is fit to be confirmed and stored as it is.
pub fn assert_clean(text: &str) {
    assert!(!text.is_empty());
    assert_harmless(text);
    assert_eq!(umc_protocol::text::clean(text), text);
}

/// What a text says, without its spacing and marks.
pub fn letters(text: &str) -> String {
    text.chars().filter(|it| it.is_alphanumeric()).collect()
}
