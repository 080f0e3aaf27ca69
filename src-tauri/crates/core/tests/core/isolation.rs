//! What keeps one session from another: its own model, and the check for another client's name.

use umc_core::view::*;
use umc_core::{Error, Line};

use crate::world::*;

/// Whether the next turn opens the model anew, as the built-in engine then starts a new worker. Only a new model
/// learns that the server's context has shrunk.
fn is_replaced_by(action: impl FnOnce(&World)) -> bool {
    let world = World::new();
    world.add(A, note("Labels are green.", Scope::Project));
    world.turn(A, "Hello.", "Hello.");
    world.server.set_context(2_048);
    action(&world);
    world.server.push("Very well.");
    match world.send(A, &"The harvest is late. ".repeat(400), &user(&[])) {
        Ok(_) => false,
        Err(Error::MessageTooLarge(2_048)) => true,
        Err(error) => panic!("{error}"),
    }
}

#[test]
fn a_model_is_replaced_at_a_switch_a_lock_an_erase_a_failure_and_the_end_of_off_the_record() {
    let actions: [fn(&World); _] = [
        |it| drop(it.app.enter(B).unwrap()),
        |it| it.app.lock().map(|()| it.unlock()).unwrap(),
        |it| drop(it.app.erase(A, 2, &yes()).unwrap()),
        |it| {
            it.server.push_error_after("Half");
            it.send(A, "Go on.", &user(&[])).unwrap_err();
        },
        |it| it.app.set_off_record(A, true).and_then(|()| it.app.set_off_record(A, false)).unwrap(),
    ];
    assert_eq!(actions.map(is_replaced_by), [true; 5]);
}

#[test]
fn work_in_another_session_leaves_the_active_one_its_model() {
    assert!(!is_replaced_by(|it| {
        it.app.erase(B, it.add(B, note("Fares rise in May.", Scope::Project)), &yes()).unwrap();
        it.app.enter(A).unwrap();
    }));
}

#[test]
fn a_client_is_looked_for_under_the_name_that_it_has_now() {
    let world = World::new();
    let is_held = |text: &str| {
        let asked = yes();
        world.app.remember(A, Input::Note(note(text, Scope::Project)), &asked).unwrap();
        asked.asked().len() == 2
    };
    assert!(
        is_held("Ask Marram Ferries.")
            && !is_held("Ask Tessel Foundry.")
            && !is_held("Ask Quillon Orchards.")
    );
    world.change(B, Change::Renamed { client: "Tessel Foundry".into(), title: "Advice".into() });
    assert!(!is_held("Ring Marram Ferries.") && is_held("Ring Tessel Foundry."));
}

#[test]
fn only_a_new_text_that_names_nobody_and_holds_no_secret_is_offered_as_a_preference() {
    let world = World::new();
    let asked = yes();
    world.app.add_preference("Use British spelling.", &asked).unwrap();
    assert!(matches!(&asked.asked()[0].lines[0], Line::Said(words) if words.starts_with("My preferences")));
    let offered = |text| world.app.can_be_preference(text).unwrap();
    assert!(offered("Number every paragraph."));
    for text in ["use british spelling", "Copy Marram Ferries.", "The password is Tr1ck-88x!"] {
        assert!(!offered(text), "{text}");
    }
}
