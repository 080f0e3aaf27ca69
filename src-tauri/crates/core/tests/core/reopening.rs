//! Conversations that last: what comes back after a kill, and what must not.

use umc_core::view::*;
use umc_core::{Answer, Error};

use crate::world::*;

fn said(world: &World) -> Vec<String> {
    world.engagement(A).chat().unwrap().turns.into_iter().map(|turn| turn.user).collect()
}

fn titles(world: &World, query: &str) -> Vec<String> {
    world.engagement(A).conversations(query, 9).unwrap().into_iter().map(|row| row.title).collect()
}

fn open(world: &World, conversation: Option<u32>) -> Chat {
    world.engagement(A).open_conversation(conversation).unwrap()
}

fn edit(world: &World, turn: u32, message: &str) {
    world.server.push("Very well.");
    world
        .engagement(A)
        .send_in_place_of(Some(turn), None, Some(message), &user(&[]), &job(), &mut |_| {})
        .unwrap();
}

#[test]
fn untidy_reply_goes_back_to_the_model_the_same_after_a_restart() {
    let mut world = World::new();
    for reply in
        ["Dear walrus,\n\n", "\n Dear heron,\n\n\n\nYours, \t\n", "<think>Hm.</think>\n\nDear otter,"]
    {
        world.turn(A, "Draft a letter.", reply);
    }
    world.turn(A, "Thanks.", "Welcome.");
    let before = world.last_messages();
    world.kill_and_restart();
    world.turn(A, "Thanks again.", "Welcome.");
    assert_eq!(world.last_messages()[..before.len()], before);
}

#[test]
fn two_topics_outlive_a_kill_and_a_model_sees_only_the_open_one() {
    let mut world = World::new();
    let letter = world.turn(A, "Draft a letter on the walrus.", "Dear walrus.");
    open(&world, None);
    world.turn(A, "Now the heron.", &format!("Yes.\n{}", save_note("The heron pays.", "project")));
    assert!(!world.last_messages().concat().contains("walrus"));
    world.engagement(A).set_draft("And the her".into()).unwrap();

    world.kill_and_restart();
    let chat = world.engagement(A).chat().unwrap();
    assert_eq!((chat.draft.as_str(), chat.turns[0].cards[0].text()), ("And the her", "The heron pays."));
    assert_eq!(titles(&world, ""), ["Now the heron.", "Draft a letter on the walrus."]);
    assert_eq!(titles(&world, "DEAR"), ["Draft a letter on the walrus."]);
    let first = open(&world, Some(1));
    assert_eq!(
        (first.draft.as_str(), first.turns[0].time.as_millisecond()),
        ("", letter.time.as_millisecond())
    );
    let prompt = world.next_prompt(A);
    assert!(prompt.contains("Dear walrus.") && !prompt.contains("heron"), "{prompt}");
    assert_eq!(world.rows_of(A, Kind::Transcript)[0].time, first.turns[0].time);

    open(&world, Some(2));
    world.review(A, &[YES]);
    world.kill_and_restart();
    assert_eq!(world.memory(A), ["The heron pays."]);
    assert!(open(&world, Some(2)).turns[0].cards.iter().all(|card| card.text() != "The heron pays."));
    world.app.quit(&user(&[])).unwrap();
}

#[test]
fn nothing_off_the_record_stays_in_the_file_even_under_a_hold() {
    let mut world = World::new();
    world.change(A, Change::Hold { on: true });
    world.turn(A, "Good morning.", "Hello.");
    world.turn(A, "The walrus owes 4,000 euros.", &save_note("The walrus owes 4,000 euros.", "project"));
    world.kill_and_restart();
    assert!(world.file(A).contains("walrus"));
    world.turn(A, "Don't store that.", "Understood.");
    world.engagement(A).set_draft("The walrus again".into()).unwrap();
    world.turn(A, "The walrus again.", "The walrus.");
    assert!(open(&world, None).off_record && !world.file(A).contains("walrus"));

    world.engagement(A).set_off_record(false).unwrap();
    for (typed, sent) in
        [("The heron hid it", "The heron hid it. This is off the record."), ("The heron", "")]
    {
        world.engagement(A).set_draft(typed.into()).unwrap();
        assert!(world.file(A).contains("heron"));
        world.engagement(A).set_draft(sent.into()).unwrap();
        world.engagement(A).set_off_record(sent.is_empty()).unwrap();
        assert!(!world.file(A).contains("heron"), "{typed}");
    }
    world.kill_and_restart();
    assert_eq!(said(&world), ["Good morning."]);
}

#[test]
fn taking_back_a_logged_turn_of_a_reopened_conversation_offers_all_that_came_of_it() {
    let mut world = World::new();
    world.turn(A, "About the walrus.", &save_note("The walrus signs.", "project"));
    world.review(A, &[YES]);
    world.app.lock().unwrap();
    world.kill_and_restart();
    world.server.push("Understood.");
    world.send(A, "Don't store that.", &yes()).unwrap();
    assert!(world.memory(A).is_empty() && !world.file(A).contains("walrus"));
}

#[test]
fn removals_hold_for_conversations_that_are_not_open() {
    let mut world = World::new();
    world.turn(A, "Good morning.", "Hello.");
    let walrus = world.add(A, note("The walrus signs on Friday.", Scope::Project));
    world.turn(A, "Who is it?", "A tusked mammal puts its name to it.");
    open(&world, None);
    world.turn(A, "The heron pays the rent.", "Noted.");
    world.engagement(A).rename_conversation(2, "The walrus signs on Friday").unwrap();
    open(&world, None);
    world.engagement(A).forget(walrus, true, &yes()).unwrap();
    world.kill_and_restart();
    assert_eq!(open(&world, Some(1)).turns.len(), 2);
    let prompt = world.next_prompt(A);
    assert!(prompt.contains("Good morning.") && !prompt.contains("tusked"), "{prompt}");
    world.engagement(A).erase(walrus, &yes()).unwrap();
    assert!(
        !world.file(A).contains("walrus") && titles(&world, "").contains(&"The heron pays the rent.".into())
    );
}

#[test]
fn turn_that_drew_on_what_another_process_erased_meanwhile_is_not_stored() {
    let world = World::new();
    let other = world.under(Ok(Default::default()));
    other.unlock(Some(umc_core::Key::new(PASSPHRASE, None))).unwrap();
    let heron = world.add(A, note("The heron pays.", Scope::Project));
    let erase = |_: &_| drop(other.engagement(A).unwrap().erase(heron, &yes()).unwrap());
    let turn = world.interrupt(A, "Who pays?", "The heron does.", erase).unwrap();
    assert!(turn.notices.concat().contains("won't enter the record") && !world.file(A).contains("heron"));
}

#[test]
fn erased_conversation_leaves_no_trace_but_keeps_its_notes_and_yields_to_a_hold() {
    let world = World::new();
    world.server.push(&request_context("walrus tusks"));
    world.turn(A, "About the walrus.", &save_note("The rent is 950.", "project"));
    world.review(A, &[YES]);
    world.turn(A, "More on the walrus.", &save_note("The walrus waits.", "project"));
    world.engagement(A).rename_conversation(1, "Walrus matters").unwrap();
    world.engagement(A).set_draft("One more walrus".into()).unwrap();
    world.change(A, Change::Hold { on: true });
    assert!(matches!(world.engagement(A).erase_conversation(1, &yes()), Err(Error::Preserved(_))));
    world.change(A, Change::Hold { on: false });
    assert!(world.engagement(A).erase_conversation(1, &user(&[Answer::No])).is_err());
    assert_eq!(titles(&world, ""), ["Walrus matters"]);

    world.engagement(A).erase_conversation(1, &yes()).unwrap();
    assert!(
        !(world.file(A) + &world.shown(A)).to_lowercase().contains("walrus") && titles(&world, "").is_empty()
    );
    assert_eq!(world.memory(A), ["The rent is 950."]);
    assert!(matches!(world.engagement(A).open_conversation(Some(1)), Err(Error::NoSuch(_))));
}

#[test]
fn edited_message_takes_the_place_of_the_rest_and_the_record_keeps_both() {
    let mut world = World::new();
    for message in ["One.", "The walrus.", "Three."] {
        world.turn(A, message, "Noted.");
    }
    world.kill_and_restart();
    edit(&world, world.engagement(A).chat().unwrap().turns[1].id, "The heron.");
    let prompt = world.last_messages().concat();
    assert!(prompt.contains("One.") && !prompt.contains("walrus") && !prompt.contains("Three."), "{prompt}");
    let stopped = world.interrupt(A, "Stopped.", "Half a long reply.", |job| job.cancel()).unwrap();
    world.kill_and_restart();
    assert_eq!(said(&world), ["One.", "The heron.", "Stopped."]);
    assert!(stopped.stopped && world.engagement(A).chat().unwrap().turns[2].stopped);
    assert_eq!(world.rows_of(A, Kind::Transcript).len(), 4);
}

#[test]
fn long_conversation_opens_by_pages_and_brings_back_its_early_facts() {
    let mut world = World::new();
    world.turn(A, "The guarantor is Zoë Marsh.", "Noted.");
    for number in 1..70 {
        world.turn(
            A,
            &format!("Draft clause {number}. {}", "It should be plain and short. ".repeat(60)),
            "Done.",
        );
    }
    for is_reopened in [false, true] {
        let chat = world.engagement(A).chat().unwrap();
        assert!(
            chat.earlier && chat.turns.len() == 30 && chat.view_from > Some(chat.turns[0].id),
            "{is_reopened}"
        );
        let turn = world.turn(A, "Draft a line that names the guarantor.", "Here it is.");
        assert!(turn.recalled > 0 && world.last_messages().last().unwrap().contains("Zoë Marsh"));
        world.kill_and_restart();
    }
    let mut turns = world.engagement(A).chat().unwrap().turns;
    for is_more in [true, false] {
        let page = world.engagement(A).earlier_turns(turns[0].id).unwrap();
        assert_eq!(page.earlier, is_more);
        turns.splice(..0, page.turns);
    }
    assert!(turns.len() == 72 && turns.is_sorted_by_key(|turn| turn.id) && turns[0].user.contains("Zoë"));

    world.engagement(A).reset().unwrap();
    world.kill_and_restart();
    world.turn(A, "Draft a line that names the guarantor.", "Here it is.");
    assert!(!world.last_messages().concat().contains("Marsh"));
    assert_eq!(world.engagement(A).conversations("", 9).unwrap()[0].turns, 73);
}

#[test]
fn conversations_that_are_not_kept_live_in_ram_and_quitting_asks() {
    let world = World::new();
    world.change(A, Change::Transcripts { keep: false });
    let signs = world.add(A, note("The seal signs.", Scope::Project));
    world.turn(A, "About the walrus.", &save_note("The walrus waits.", "project"));
    world.turn(A, "Who signs?", "The seal signs.");
    world.engagement(A).set_draft("More walrus".into()).unwrap();
    world.engagement(A).rename_conversation(1, "Walrus").unwrap();
    open(&world, None);
    world.turn(A, "About the heron.", "Yes.");
    world.engagement(A).erase(signs, &yes()).unwrap();
    assert_eq!(titles(&world, ""), ["About the heron.", "Walrus"]);
    assert!(world.app.quit(&user(&[Answer::No])).is_err());
    world.app.lock().unwrap();
    world.unlock();
    assert_eq!(open(&world, Some(1)).draft, "More walrus");
    assert!(!(world.next_prompt(A) + &world.shown(A)).contains("seal signs"));
    assert!(!world.file(A).to_lowercase().contains("walrus"));
    for conversation in [1, 2] {
        world.engagement(A).erase_conversation(conversation, &yes()).unwrap();
    }
    world.app.quit(&user(&[])).unwrap();
}

#[test]
fn erasing_a_conversation_leaves_the_same_words_in_another_alone() {
    let mut world = World::new();
    let message = "Please make the letter a little shorter.";
    world.turn(A, message, "Dear walrus.");
    open(&world, None);
    world.turn(A, message, "Dear heron.");
    world.engagement(A).erase_conversation(1, &yes()).unwrap();
    assert_eq!(said(&world), [message]);
    world.kill_and_restart();
    let prompt = world.next_prompt(A);
    assert!(prompt.contains("heron") && !(prompt + &world.record(A)).contains("walrus"));
}

#[test]
fn a_lock_leaves_the_newest_turn_to_be_taken_back_under_a_hold() {
    let world = World::new();
    world.change(A, Change::Hold { on: true });
    world.turn(A, "The walrus lied to us.", "Noted.");
    world.app.lock().unwrap();
    world.unlock();
    world.engagement(A).enter().unwrap();
    world.server.push("Very well.");
    world.send(A, "Don't store that.", &yes()).unwrap();
    world.app.quit(&yes()).unwrap();
    assert!(!world.file(A).contains("walrus"));
}

#[test]
fn retry_sends_nothing_of_a_conversation_that_another_process_erased() {
    let world = World::new();
    world.turn(A, "The walrus lied to us.", &format!("So.\n{}", save_note("The walrus lied.", "project")));
    let other = world.under(Ok(umc_core::Policy::default()));
    other.unlock(Some(umc_core::Key::new(PASSPHRASE, None))).unwrap();
    other.engagement(A).unwrap().erase_conversation(1, &yes()).unwrap();

    assert!(world.engagement(A).send(None, &user(&[]), &job(), &mut |_| {}).is_err());
    assert!(!world.shown(A).contains("walrus"));
    assert!(!world.next_prompt(A).contains("walrus"));
    assert!(!world.file(A).contains("walrus"));
}

#[test]
fn a_conversation_whose_only_turn_was_taken_back_too_late_can_be_erased() {
    let world = World::new();
    world.turn(A, "The walrus lied to us.", "Noted.");
    world.engagement(A).preview_export(&Filter::default(), &job()).unwrap();
    world.server.push("Very well.");
    world.send(A, "Don't store that.", &user(&[Answer::Dismissed])).unwrap();
    assert!(world.record(A).contains("walrus"));
    world.engagement(A).erase_conversation(1, &yes()).unwrap();
    assert!(!world.file(A).contains("walrus"));
}
