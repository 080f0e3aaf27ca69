//! What a model is told for an answer, and what becomes of a bad one.

use umc_core::view::*;

use crate::world::*;

#[test]
fn the_prompt_is_prose_that_names_the_user_and_the_client_and_holds_no_protocol() {
    let world = World::new();
    let settings =
        Settings { name: "Ida Crewe".into(), profession: Profession::Lawyer, ..Settings::default() };
    world.home().set_settings(&settings).unwrap();
    world.add(A, anchor("Crates are returnable."));
    let state =
        State { summary: "We rent the barn.".into(), next_steps: vec!["Sign".into()], ..State::default() };
    world.engagement(A).remember(Input::State(state), &yes()).unwrap();
    let prompt = world.next_prompt(A);
    for wanted in ["Ida Crewe", "lawyer", "Quillon Orchards", "Advice", "- Crates are returnable.", "barn"] {
        assert!(prompt.contains(wanted), "{prompt}");
    }
    assert!(!prompt.contains(['_', '{', '<']) && !prompt.contains("ANCHOR"), "{prompt}");
    assert_eq!(world.turn(A, "Draft a note.", "Yours,\n[Your Name]").prose, "Yours,\nIda Crewe");
}

#[test]
fn a_loop_is_stopped_and_cut_back() {
    let world = World::new();
    let turn =
        world.turn(A, "Hello.", &format!("Good day.\n{}", "I will check the file again.\n".repeat(5_000)));
    assert_eq!(turn.prose, "Good day.\nI will check the file again.");
    assert!(turn.notices[0].contains("repeat") && !turn.stopped);
    assert_eq!(world.turn(A, "Again.", "Fine.").prose, "Fine.");
}

#[test]
fn an_empty_reply_is_tried_once_more_and_then_explained() {
    let world = World::new();
    for empty in ["", "<think>Hm.</think>", " \n...", umc_protocol::prompt::SYSTEM] {
        world.server.push(empty);
        assert_eq!(world.turn(A, "Hello.", "Good day.").prose, "Good day.");
    }
    world.server.push("");
    let turn = world.turn(A, "Hello.", "");
    assert!(turn.prose.is_empty() && turn.notices[0].contains("no answer"));
    assert_eq!(world.server.requests().len(), 10);

    ["", &request_context("barn")].iter().for_each(|reply| world.server.push(reply));
    let late = world.turn(A, "Hello.", "Good day.");
    assert_eq!((late.requests.len(), late.prose.as_str()), (1, "Good day."));
}

#[test]
fn a_guess_about_the_client_is_asked_again_and_never_stands_unmarked() {
    let world = World::new();
    world.add(A, anchor("The rent is 900 euros."));
    world.server.push("It is due on 15 April.");
    let turn = world.turn(A, "When is their tax return due?", "That is not on file.");
    assert_eq!((turn.prose.as_str(), turn.notices.len()), ("That is not on file.", 0));
    assert!(world.last_messages().last().unwrap().contains("Don't guess"));

    world.server.push("In May 2031.\nANCHOR: The audit is in May 2031.");
    let stubborn = world.turn(A, "When is their audit?", "In May 2031.");
    assert!(
        stubborn.prose == "That is not on file." && stubborn.notices.len() == 1 && stubborn.cards.is_empty()
    );
    assert!(!world.next_prompt(A).contains("2031"));
    let sum = world.turn(A, "What is our rent for a year?", "10,800 euros (900 x 12).");
    assert!(sum.prose.starts_with("10,800") && sum.notices[0].contains("isn't on file"));
    assert!(world.turn(A, "How long is a usual notice period?", "30 days.").notices.is_empty());
    assert!(world.turn(A, "What is the rent?", "It is 900 euros.").notices.is_empty());
    assert_eq!(world.turn(A, "What was that total?", "10,800 euros.").prose, "10,800 euros.");
    assert_eq!(world.server.requests().len(), 9);
}

#[test]
fn the_closest_notes_stand_under_a_reply_that_misses_them_until_they_are_forgotten() {
    let world = World::new();
    let rent = world.add(A, anchor("The barn's rent is 900 euros."));
    assert!(world.turn(A, "What is the rent?", "The barn costs 900 euros.").closest.is_empty());
    let quoted = world.turn(A, "What is the rent?", "That is not on file.").prose;
    assert_eq!(
        quoted,
        "I found no exact match on file. The closest note says: “The barn's rent is 900 euros.”"
    );
    let missed = world.turn(A, "When is the rent due?", "That is not on file.");
    assert_eq!(missed.prose, "That is not on file.");
    assert_eq!(missed.closest.iter().map(|note| note.entry).collect::<Vec<_>>(), [rent]);
    let deposit = world.add(A, anchor("The deposit is 300 euros."));
    let half = world.turn(A, "What is the barn's rent, and the deposit?", "The barn's rent is 900 euros.");
    assert_eq!(half.closest.iter().map(|note| note.entry).collect::<Vec<_>>(), [deposit]);
    world.engagement(A).forget(rent, false, &yes()).unwrap();
    assert!(!world.shown(A).contains("rent is 900"));
}

#[test]
fn retry_then_stop_keeps_the_earlier_reply() {
    let world = World::new();
    world.turn(A, "Hello.", "The first reply.");
    world.server.push("A second one, cut short.");
    let job = job();
    let stopped = world.engagement(A).send(None, &user(&[]), &job, &mut |_| job.cancel());
    assert_eq!(stopped.unwrap_err().code(), Code::Cancelled);
    let turns = world.engagement(A).chat().unwrap().turns;
    assert_eq!(turns.iter().map(|turn| turn.prose.as_str()).collect::<Vec<_>>(), ["The first reply."]);
}

#[test]
fn an_event_that_rests_on_the_models_own_words_is_flagged() {
    let world = World::new();
    world.turn(A, "How many staff do they have?", "They have 4 pickers.");
    let turn = world.turn(A, "Thanks.", "ANCHOR: They have 4 pickers.\nANCHOR: Labels are green.");
    let flags: Vec<_> = turn.cards.iter().map(|card| card.flags.concat()).collect();
    assert!(flags[0].ends_with(": 4") && flags[1].contains("not yours"), "{flags:?}");
}
