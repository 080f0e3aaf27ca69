//! Whole notes and their classes, from the files in `notes/`.

use umc_protocol::guard::{Class, check};

pub const SECRET: &str = include_str!("notes/secret.txt");
pub const SENSITIVE: &str = include_str!("notes/sensitive.txt");
pub const FINE: &str = include_str!("notes/fine.txt");

/// The notes in a file, less those that the guard is known to get wrong.
pub fn notes(file: &str) -> Vec<String> {
    file.lines().filter(|line| !line.starts_with(['#', '?'])).map(|line| line.replace("\\n", "\n")).collect()
}

fn assert_all(file: &str, allow_sensitive: bool, expected: Option<Class>) {
    let mut wrong = notes(file);
    wrong.retain(|note| check(note, allow_sensitive).map(|finding| finding.class) != expected);
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn secrets_are_refused_whatever_the_engagement_allows() {
    assert_all(SECRET, false, Some(Class::Secret));
    assert_all(SECRET, true, Some(Class::Secret));
}

#[test]
fn details_are_refused_unless_allowed() {
    assert_all(SENSITIVE, false, Some(Class::Sensitive));
    assert_all(SENSITIVE, true, None);
}

#[test]
fn ordinary_notes_pass() {
    assert_all(FINE, false, None);
}

#[test]
fn odd_spaces_hide_no_secret() {
    for space in ["\u{a0}", "\u{202f}", "  ", "\t", "\u{3000}"] {
        let mut missed = notes(SECRET);
        missed.retain(|note| !note.contains("BEGIN") && check(&note.replace(' ', space), true).is_none());
        assert!(missed.is_empty(), "{space:?} {missed:#?}");
    }
}

#[test]
fn invisible_characters_hide_no_secret() {
    for unseen in
        ['\u{ad}', '\u{34f}', '\u{200d}', '\u{206a}', '\u{3164}', '\u{fe0f}', '\u{e0041}', '\u{e0100}']
    {
        for note in ["Her P|IN is 6041.", "Try 4242 42|42 4242 4242.", "The pass|word is Moss!Gate7"] {
            let note = note.replace('|', &unseen.to_string());
            assert_eq!(check(&note, true).map(|finding| finding.class), Some(Class::Secret), "{note:?}");
        }
    }
}

#[test]
fn secret_outranks_an_earlier_detail() {
    let text = "She has epilepsy. Her PIN is 6041.";
    let finding = check(text, false).unwrap();
    assert_eq!((finding.what, &text[finding.range]), ("a PIN or access code", "6041"));
}

#[test]
fn every_network_s_cards_are_found_without_a_cue() {
    let mut rng = fastrand::Rng::with_seed(1);
    let kinds = [
        ("4", 13),
        ("4", 16),
        ("4", 19),
        ("53", 16),
        ("2400", 16),
        ("37", 15),
        ("36", 14),
        ("3530", 16),
        ("6759", 12),
        ("62", 19),
    ];
    for (start, len) in kinds.into_iter().cycle().take(300) {
        let mut card: String =
            start.chars().chain(std::iter::repeat_with(|| rng.digit(10))).take(len - 1).collect();
        let doubled = [0, 2, 4, 6, 8, 1, 3, 5, 7, 9];
        let digits = card.bytes().rev().map(|b| usize::from(b - b'0'));
        let sum: usize = digits.enumerate().map(|(i, d)| if i % 2 == 0 { doubled[d] } else { d }).sum();
        card += &((10 - sum % 10) % 10).to_string();
        let groups: Vec<_> = card.as_bytes().chunks(4).map(|group| str::from_utf8(group).unwrap()).collect();
        let text = format!("Try {} next.", groups.join(rng.choice(["", " ", "-"]).unwrap()));
        assert_eq!(check(&text, true).map(|finding| finding.what), Some("a card number"), "{text}");
    }
}
