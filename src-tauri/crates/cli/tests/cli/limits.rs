//! Input past its limit is refused with the limit, under a cap on memory and processor time.

use std::fs::File;

use umc_testkit::ScriptedServer;

use crate::chat::chat_with;
use crate::support::*;

#[test]
fn input_past_a_limit_is_refused_under_a_cap() {
    let (desk, server) = (Desk::new(), ScriptedServer::start());
    let capped = |input: &str, arguments: &str| {
        desk.shell(&format!("{input} | prlimit --data=400000000 --cpu=20 \"$UMC\" {arguments}"), "")
    };
    for name in ["huge.txt", "huge.csv", "huge.zip"] {
        File::create(desk.path(name)).unwrap().set_len(8 << 30).unwrap();
    }
    let letters = |count: usize| format!("head -c {count} /dev/zero | tr '\\0' a");
    let cases = [
        (letters(4_001), "note add alder-lease - --yes".into(), "limit of 4000"),
        ("yes".into(), "note add alder-lease - --yes".into(), "limit of"),
        ("yes".into(), "check --passphrase-file -".into(), "limit of"),
        (letters(4_097), "init --home other --passphrase-file -".into(), "at most 4096"),
        (letters(4_001), "recall alder-lease -".into(), "limit of 4000"),
        ("yes | head -c 16000000".into(), "recall alder-lease --topics -".into(), "topics"),
        (letters(500 << 20), chat_with(&server), "limit of 200000"),
        (":".into(), format!("session new cedar --client {}", "c".repeat(201)), "limit of 200"),
        (":".into(), format!("session new {} --client Cedar", "c".repeat(65)), "up to 64"),
        (":".into(), "doc add alder-lease huge.txt --yes".into(), "limit of 200 MB"),
        (":".into(), "note import alder-lease huge.csv --yes".into(), "limit of 200 MB"),
        (":".into(), "review alder-lease huge.txt".into(), "limit of"),
        (":".into(), "verify huge.zip".into(), "limit of 4 GiB"),
        (":".into(), "restore huge.zip".into(), "isn't a backup"),
    ];
    for (input, arguments, words) in cases {
        capped(&input, &arguments).status(1).says(words);
    }
    let deep =
        format!(r#"{{"type":"SAVE_NOTE","fact":"Deep.","more":{}{}}}"#, "[".repeat(40), "]".repeat(40));
    for reply in ["{".repeat(10 << 20), deep] {
        desk.write("reply", reply);
        let review = capped(":", "review alder-lease reply --dry-run --json").json();
        assert!(review["proposals"][0].is_null() && review["refused"][0].is_object());
    }
    assert_eq!(server.requests().len(), 0);
    desk.run("check").status(0).says("alder-lease: sound, 1 entry");
}
