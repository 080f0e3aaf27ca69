//! Off the record is never written, and is gone when it ends.

use umc_core::view::*;
use umc_core::{Answer, Error, Question};

use crate::world::*;

/// Goes back on the record, and looks for the word everywhere.
fn assert_gone(world: &World, word: &str) {
    world.app.set_off_record(A, false).unwrap();
    let pasted = world.app.paste_reply(A, "A pasted reply.", &user(&[])).unwrap().user;
    for text in [pasted, world.shown(A), world.next_prompt(A), world.next_prompt(A), world.record(A)] {
        assert!(!text.contains(word), "{text}");
    }
}

#[test]
fn a_phrase_throws_the_switch_and_nothing_said_after_it_survives() {
    let world = World::new();
    world.turn(A, "The harvest starts soon.", "Good.");
    let worst =
        format!("A walrus!\nANCHOR: A walrus.\n{}\n{}", state_update("Walrus."), request_context("walrus"));
    let first = world.turn(A, "Off the record: the walrus must go by 3 May.", &worst);
    assert!(first.off_record && first.cards.is_empty() && !first.notices.is_empty());
    assert!(world.turn(A, "More on the walrus.", &worst).cards.is_empty());
    assert!(world.last_messages().concat().contains("must go by"));
    let retried = world.retry(A, "The walrus again.");
    assert!(matches!(world.app.keep_reply(A, retried.id, "Memo", &yes()), Err(Error::OffRecord)));
    world.server.push_error_after("The walrus ");
    world.app.set_draft(A, "A failing walrus.".into()).unwrap();
    world.send(A, "A failing walrus.", &user(&[])).unwrap_err();
    world.app.briefing(A, "A walrus for the clipboard.", &yes()).unwrap();

    assert_eq!(world.rows_of(A, Kind::OffRecord).len(), 5);
    assert_gone(&world, "alrus");
    assert!(world.next_prompt(A).contains("The harvest starts soon."));
}

#[test]
fn dont_store_that_takes_back_the_turn_before_and_no_other() {
    let world = World::new();
    world.turn(A, "The harvest starts soon.", "ANCHOR: Crates are returnable.");
    world.turn(A, "The walrus is ill-tempered.", "ANCHOR: The walrus is ill-tempered.");
    world.turn(A, "Don't store that.", "I won't.");
    world.turn(A, "Don't store that.", "I still won't.");
    assert_gone(&world, "walrus");
    world.review(A, &[YES]);
    assert_eq!(world.memory(A), ["Crates are returnable."]);
}

#[test]
fn dont_store_that_says_so_when_it_comes_too_late() {
    let world = World::new();
    world.turn(A, "What about the walrus?", &request_context("walrus"));
    assert!(world.turn(A, "Don't store that.", "I won't.").notices.concat().contains("already stored"));
}

#[test]
fn a_phrase_in_pasted_text_is_asked_about_before_anything_is_sent() {
    let world = World::new();
    let message = "Summarise this mail:\n> Off the record, we can go lower.\n> Regards";
    assert!(world.send(A, message, &user(&[Answer::Dismissed])).is_err());
    assert!(world.server.requests().is_empty());
    assert!(!world.send(A, message, &yes()).unwrap().off_record);
    assert!(world.send(A, message, &user(&[Answer::Other])).unwrap().off_record);
    world.app.set_off_record(A, false).unwrap();
    assert!(world.send(A, message, &user(&[Answer::CouldNotAsk])).unwrap().off_record);
}

#[test]
fn the_switch_holds_in_the_middle_of_a_reply_or_a_dialog() {
    let world = World::new();
    let switch = |on| world.app.set_off_record(A, on).unwrap();
    let reply = format!("A walrus.\nANCHOR: A walrus.\n{}", request_context("walrus"));
    assert!(world.interrupt(A, "A walrus.", &reply, |_| switch(true)).unwrap().cards.is_empty());
    assert!(world.interrupt(A, "A walrus.", &reply, |_| switch(false)).is_err());
    assert_gone(&world, "walrus");

    switch(true);
    let back_on = Busy(|_: &Question| {
        switch(false);
        YES
    });
    assert!(world.app.briefing(A, "A walrus.", &back_on).is_err());
    assert_gone(&world, "walrus");
}

#[test]
fn asking_again_off_the_record_costs_no_turn_on_it() {
    let world = World::new();
    world.turn(A, "Hello.", "ANCHOR: Crates are returnable.");
    world.app.set_off_record(A, true).unwrap();
    world.retry(A, "A walrus.");
    assert_gone(&world, "walrus");
    assert_eq!(world.app.overview(A).unwrap().session.waiting, 1);
}

#[test]
fn off_the_record_turns_are_never_summarised() {
    let world = World::new();
    world.server.set_context(2_048);
    world.turn(A, "Off the record: the walrus must go by 3 May.", "Understood.");
    let filler = "We talked it over and then went for a walk by the river. ".repeat(12);
    (0..10).for_each(|_| drop(world.turn(A, &filler, "Understood.")));
    assert!(!world.next_prompt(A).contains("walrus"));
}
