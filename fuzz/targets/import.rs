//! Any bytes as a file of notes, and any text as a fact in well-formed CSV and JSON Lines.
#![no_main]

use umc_documents::{Row, without_worker};
use umc_fuzz::{assert_clean, assert_harmless};
use umc_protocol::text::clean;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Office files go to other people's parsers, which the worker contains.
    if bytes.starts_with(b"PK") || bytes.starts_with(&[0xd0, 0xcf]) {
        return;
    }
    for (number, Row { row, place, refused_text, note }) in
        (1..).zip(without_worker::notes("notes.csv", bytes).unwrap_or_default())
    {
        assert_eq!(row, number);
        [place, refused_text].iter().for_each(|text| assert_clean(text));
        match note {
            Ok(note) => [note.fact.text].iter().chain(&note.fact.reason).for_each(|text| assert_clean(text)),
            Err(why) => assert_harmless(&why),
        }
    }

    let fact = clean(&format!("Pay {}", String::from_utf8_lossy(bytes).replace('\u{fffd}', "")));
    let csv = format!("fact,scope\n\"{}\",project\nLast.,project\n", fact.replace('"', "\"\""));
    let lines = format!("{}\n{{\"fact\":\"Last.\"}}\n", serde_json::json!({ "fact": fact }));
    for file in [csv, lines] {
        let rows = without_worker::notes("notes.csv", file.as_bytes()).unwrap();
        let facts: Vec<_> = rows.into_iter().map(|row| row.note.unwrap().fact.text).collect();
        assert_eq!(facts, [&fact, "Last."]);
    }
});
