use umc_protocol::redline::{self, Op};
use umc_protocol::text::{clean, clip, count, fold, is_stop_word, printable};

use crate::jumble;

#[test]
fn clean_text_is_one_visible_line() {
    assert_eq!(clean("\u{feff} Pay\u{202e}\0 Rene\u{301}\r\n\u{2028}\tnow\u{e0041} "), "Pay René now");
    assert_eq!(clean("می\u{200c}خواهم"), "می\u{200c}خواهم");
}

#[test]
fn cleaning_twice_changes_nothing() {
    let pieces = [
        "e", "\u{301}", "\u{323}", "\u{200b}", " ", "\u{2000}", "\n", "\0", "\u{1100}", "\u{1161}",
        "\u{2066}",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2_000 {
        let once = clean(&jumble(&mut rng, &pieces, 10));
        assert_eq!(clean(&once), once);
    }
}

#[test]
fn printable_text_cannot_drive_a_terminal() {
    assert_eq!(printable("a\x1b[31mb\r\nc\td\x07\u{202e}\u{9b}\x1b]0;t\re"), "ab\nc\td]0;t\ne");
}

#[test]
fn folding_ignores_spelling_but_not_value() {
    for (a, b) in
        [("Café  on-site!", "cafe on site"), ("STRASSE", "Straße"), ("it’s ９", "Its 9."), ("€ 9", "€9")]
    {
        assert_eq!(fold(a), fold(b));
    }
    let different =
        [("1.5", "15"), ("1.5", "1 5"), ("-5", "5"), ("€9", "$9"), ("a < b", "a > b"), (".5", "5")];
    for (a, b) in
        different.into_iter().chain([("5%", "5"), ("10²", "102"), ("a ≠ b", "a = b"), ("かき", "かぎ")])
    {
        assert_ne!(fold(a), fold(b));
    }
}

#[test]
fn clipping_never_shortens_a_number() {
    assert_eq!([9, 12].map(|limit| clip("Cap is 40000", limit)), ["Cap is […]", "Cap is 40000"]);
}

#[test]
fn counts_read_as_english() {
    let counts = [(1, "entry"), (0, "note"), (2, "day"), (1_002_003, "entry")].map(|(n, one)| count(n, one));
    assert_eq!(counts, ["1 entry", "0 notes", "2 days", "1,002,003 entries"]);
}

#[test]
fn stop_words_are_function_words() {
    assert!(["a", "the", "must", "with", "yourselves"].into_iter().all(is_stop_word));
    assert!(!["fee", "may", ""].into_iter().any(is_stop_word));
}

#[test]
fn redline_shows_neighbouring_changes_as_one() {
    let pieces = redline::words("Due on 4 May at noon.", "Due on 18 June at noon.");
    let shown: Vec<_> = pieces.iter().map(|piece| (piece.op, piece.text.as_str())).collect();
    assert_eq!(
        shown,
        [(Op::Same, "Due on "), (Op::Removed, "4 May"), (Op::Added, "18 June"), (Op::Same, " at noon.")]
    );
}

#[test]
fn redline_past_its_limit_shows_all_as_replaced() {
    let was = "fee ".repeat(redline::MAX_TOKENS / 4);
    let ops = |now: &str| redline::words(&was, now).iter().map(|piece| piece.op).collect::<Vec<_>>();
    assert_eq!(ops(was.trim_end()), [Op::Same, Op::Removed]);
    assert_eq!(ops(&format!("{was}due")), [Op::Removed, Op::Added]);
}

#[test]
fn redline_spells_both_versions() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..500 {
        let [was, now] = [(); 2].map(|()| jumble(&mut rng, &["fee ", "due", " ", ", ", "1.5", "期"], 12));
        let pieces = redline::words(&was, &now);
        let without = |op| pieces.iter().filter(|p| p.op != op).map(|p| p.text.as_str()).collect::<String>();
        assert_eq!((without(Op::Added), without(Op::Removed)), (was, now));
    }
}
