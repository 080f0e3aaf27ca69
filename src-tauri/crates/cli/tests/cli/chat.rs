//! Chat and review, with scripted replies.

use serde_json::json;
use umc_testkit::ScriptedServer;

use crate::support::*;
use crate::talk::Talk;

const PROPOSING: &str = r#"Noted.
ANCHOR: The rent is 950.
{"type":"SAVE_NOTE","scope":"project","fact":"The agent prefers mail.","reason":"Habit"}"#;

pub fn chat_with(server: &ScriptedServer) -> String {
    format!("chat alder-lease --endpoint {} --model scripted", server.url())
}

#[test]
fn without_a_terminal_no_proposal_is_stored_whatever_the_options_and_input_say() {
    let (desk, server) = (Desk::new(), ScriptedServer::start());
    server.push(PROPOSING);
    let input = "The rent is 950 and the agent prefers mail.\ny\n/review\nyes\n/remember 1\n";
    let run = desk.piped(&format!("{} --yes --json", chat_with(&server)), input).says("were not stored");
    assert_eq!(run.lines()[0]["reply"], "Noted.");
    assert_eq!(column(&run.lines()[0]["proposals"], "text"), ["The rent is 950.", "The agent prefers mail."]);

    let more = r#"
ANCHOR_UPDATED: The term is five years (was three)
{"type":"STATE_UPDATE","summary":"We renew.","next_steps":[],"blockers":[],"deadline":null}
{"type":"REQUEST_CONTEXT","topic":"deposit"}
{"type":"SAVE_NOTE","session_id":"birch-audit","scope":"project","fact":"Elsewhere."}"#;
    desk.write("reply", PROPOSING.to_owned() + more);
    let review = desk.json("review alder-lease reply --dry-run");
    assert_eq!(column(&review["proposals"], "kind"), ["anchor", "note", "anchor_update", "state"]);
    assert_eq!(column(&review["proposals"], "scope"), ["project"; 4]);
    assert_eq!(json!([review["requests"], review["prose"]]), json!([["deposit"], "Noted."]));
    assert_eq!(column(&review["refused"], "why").len(), 1);
    desk.piped("review alder-lease reply --yes", "y\ny\ny\n").says("were not stored");
    assert!(desk.notes("alder-lease").is_empty() && desk.notes("birch-audit").is_empty());
}

#[test]
fn at_a_terminal_only_y_saves_a_proposal() {
    let (desk, server) = (Desk::new(), ScriptedServer::start());
    let mut talk = Talk::at_terminal(&desk, &format!("{} --yes", chat_with(&server)));
    talk.until("Passphrase: ");
    talk.say(PASSPHRASE, "\n> ");
    for (fact, answer) in [("The rent is 950.", "y"), ("Pets are banned.", "n"), ("Parking costs extra.", "")]
    {
        server.push(&format!("Noted.\nANCHOR: {fact}"));
        let question = talk.say(fact, "[y]");
        assert!(question.contains("Alder Mills") && question.contains(&format!("│ {fact}")), "{question}");
        talk.say(answer, "\n> ");
    }
    assert_eq!(talk.end(), Some(0));
    assert_eq!(desk.notes("alder-lease"), ["The rent is 950."]);
    let log = desk.ok("log alder-lease");
    assert!(log.contains("terminal") && !log.contains("--yes"), "{log}");
}

#[test]
fn off_the_record_a_reset_and_a_failed_turn_leave_the_next_prompt() {
    let (desk, server) = (Desk::new(), ScriptedServer::start());
    desk.ok("note add alder-lease 'The rent is 950.' --anchor --yes");
    desk.ok("note add alder-lease 'Ring the locksmith.' --scope temporary --yes");
    for reply in ["First.", "ANCHOR: The quokka is private.", "Third."] {
        server.push(reply);
    }
    server.push_error_after("ANCHOR: The cut reply counts.\n");
    let input =
        "About the gutters.\n\n/OFF The quokka is private.\n/on\nAnd now?\n[RESET]\nFail.\nStill there?";
    let run = desk
        .piped(&format!("--json {}", chat_with(&server)), input)
        .status(1)
        .says("Anchor: The rent is 950.");
    let turns = run.lines();
    assert_eq!(turns.len(), 6);
    assert_eq!(turns[1]["proposals"], json!([]));
    assert!(turns[3]["reply"].as_str().unwrap().ends_with("Still kept:\n- The rent is 950."));
    assert!(turns[4]["error"].is_string() && turns[5]["reply"] == "Understood.");

    let prompts: Vec<_> = server.requests().iter().map(ToString::to_string).collect();
    let seen = |word| prompts.iter().map(|prompt| u8::from(prompt.contains(word))).collect::<Vec<_>>();
    assert_eq!(seen("quokka"), [0, 1, 0, 0, 0]);
    assert_eq!(seen("gutters"), [1, 1, 1, 0, 0]);
    assert_eq!(seen("locksmith")[3..], [0, 0]);
    assert_eq!(seen("950"), [1; 5]);
    let stored = String::from_utf8_lossy(&desk.vault("alder-lease").decrypted()).into_owned();
    assert!(stored.contains("gutters") && stored.contains("Still there?") && !stored.contains("quokka"));
}

#[test]
fn a_document_is_asked_about_by_name_and_pages() {
    let desk = Desk::new();
    desk.write("survey.txt", "The roof is sound.");
    let mut talk = Talk::at_terminal(&desk, "doc add alder-lease survey.txt");
    talk.until("Passphrase: ");
    let question = talk.say(PASSPHRASE, "[y]");
    assert!(question.contains("1 page") && question.contains("│ survey.txt"), "{question}");
    talk.say("y", "Stored survey.txt");
    assert_eq!(talk.end(), Some(0));
}

#[test]
fn an_interrupted_chat_still_writes_its_last_turn() {
    let (desk, server) = (Desk::new(), ScriptedServer::start());
    let mut talk = Talk::at_terminal(&desk, &chat_with(&server));
    talk.until("Passphrase: ");
    talk.say(PASSPHRASE, "\n> ");
    talk.say("About the gutters.", "\n> ");
    talk.say("\u{3}", "^C");
    talk.end();
    assert!(desk.ok("log alder-lease").contains("gutters"));
}

#[test]
fn a_document_is_searched_for_quotations_and_other_clients_but_its_name_erases_nothing() {
    let desk = Desk::new();
    desk.write("lease.txt", "The walkaway figure is high. Carthage Mills is the guarantor.");
    desk.ok("doc add alder-lease lease.txt --yes");
    desk.ok("note add alder-lease 'The cap is 950, per lease.txt' --yes");
    desk.ok("note add alder-lease 'The walkaway figure is high.' --yes");
    assert_eq!(desk.json("note erase alder-lease 4 --yes"), json!({"erased": [4], "still_quoted_in": [2]}));
    desk.ok("session new carthage --client 'Carthage Mills'");
    let export = desk.json("export alder-lease --out all.zip --with documents --yes");
    assert_eq!(export["other_client"], json!([2]));
    desk.ok("session close alder-lease");
    assert_eq!(desk.json("doc remove alder-lease lease.txt --yes")["erased"], json!([2]));
}

#[test]
fn nothing_that_is_printed_can_steer_the_terminal() {
    let (desk, server) = (Desk::new(), ScriptedServer::start());
    let text = "a\u{1b}]0;title\u{7}b\u{1b}[2Jc\u{9b}2Jd\u{202e}e\u{8}f\rg";
    desk.write("reply", format!("{text}\nANCHOR: {text}"));
    desk.write(&format!("{text}.txt"), text);
    server.push(text);
    let runs = [
        desk.piped(&chat_with(&server), "Hello"),
        desk.run("review alder-lease reply --dry-run"),
        desk.run(&format!("note add alder-lease '{text}' --yes")),
        desk.run(&format!("doc add alder-lease '{text}.txt' '{text}.pdf' --yes")),
        desk.run(&format!("recall alder-lease '{text}' --json")),
        desk.run(&format!("verify '{text}'")),
        desk.run(&format!("note list alder-lease '{text}'")),
        desk.run("log alder-lease"),
    ];
    assert_eq!(runs[4].json()["topic"], text);
    for run in runs {
        let steers = |c: char| (c.is_control() && !"\n\t".contains(c)) || c == '\u{202e}';
        assert!(!run.out.contains(steers) && !run.err.contains(steers), "{run:#?}");
    }
}
