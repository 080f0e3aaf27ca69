//! What the built-in engine keeps on disk of a conversation, and when that goes.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::support::*;

/// What the test model's state takes for one token.
const TOKEN_BYTES: u64 = 23_040;

fn desk() -> Desk {
    let mut desk = Desk::new();
    desk.with_models = true;
    desk.ok("note add alder-lease 'The rent is 900 a month.' --anchor --yes");
    desk
}

fn chat(desk: &Desk, before: &str, arguments: &str, messages: &str) {
    let line = format!("{before} \"$UMC\" chat {arguments} --model \"$UMC_MODELS\"/{CHAT_MODEL}");
    desk.shell(&line, messages).status(0);
}

fn pieces(desk: &Desk) -> BTreeSet<PathBuf> {
    let files = walk(&desk.path("home/engine-state")).into_iter();
    files.filter(|path| path.is_file() && !path.ends_with("key")).collect()
}

fn tokens_in<'a>(pieces: impl IntoIterator<Item = &'a PathBuf>) -> u64 {
    pieces.into_iter().map(|path| path.metadata().unwrap().len() / TOKEN_BYTES).sum()
}

/// A message of over 100 tokens that asks for no long reply.
fn long(start: &str) -> String {
    format!(
        "{start} Say only yes or no: is this list in order? {}\n",
        "1, 2, 3, 4, 5, 6, 7, 8, 9. ".repeat(5)
    )
}

#[test]
fn conversation_that_is_reopened_on_another_day_gives_the_prompt_that_was_saved() {
    let desk = desk();
    chat(&desk, "", "alder-lease", &long("Hello."));
    let saved = pieces(&desk);
    assert!(tokens_in(&saved) > 200);
    desk.ok("note add alder-lease 'The break clause is in year three.' --yes");
    // Long enough for the engine to read all that it lacks.
    chat(&desk, "sleep 4 | faketime -f +2d", "alder-lease --conversation last", "");
    assert!(tokens_in(pieces(&desk).difference(&saved)) < 12);
}

#[test]
fn turn_that_the_vault_lacks_or_has_masked_is_not_saved() {
    let kept = desk();
    chat(&kept, "", "alder-lease", &long("Hello."));
    for (session, start) in [("birch-audit", "Hello."), ("alder-lease", "The password is Tr0ub4dor-77!")] {
        let desk = desk();
        chat(&desk, "", session, &long(start));
        let (opening, whole) = (tokens_in(&pieces(&desk)), tokens_in(&pieces(&kept)));
        assert!(opening > 0 && opening + 100 < whole, "{session}: {opening} of {whole}");
    }
}

#[test]
fn it_goes_with_an_erase_a_close_a_destroy_or_anything_off_the_record_and_is_in_no_backup() {
    let saved = desk();
    saved.ok("preference add 'Sign as Rowan.' --yes");
    chat(&saved, "", "alder-lease", "Say yes.\n");
    saved.ok("backup backup");
    assert!(saved.path("backup").metadata().unwrap().len() < tokens_in(&pieces(&saved)) * TOKEN_BYTES / 2);

    let entry = |list: &str| saved.json(list)[0]["id"].clone();
    for command in [
        format!("note erase alder-lease {} --yes", entry("note list alder-lease")),
        format!("preference remove {} --yes", entry("preference list")),
        "session close alder-lease --yes".into(),
        "session destroy alder-lease --yes".into(),
    ] {
        let desk = saved.copy();
        desk.ok(&command);
        assert_eq!(walk(&desk.path("home/engine-state")), Vec::<PathBuf>::new(), "{command}");
    }
    chat(&saved, "", "alder-lease --conversation last", "Off the record: say yes.\n");
    assert_eq!(pieces(&saved), BTreeSet::new());
}
