//! Search by meaning, and what counts as relevant.

use crate::*;

#[test]
fn a_paraphrase_is_found_and_relevant_in_a_store_of_any_size() {
    for others in [0, 2, 300] {
        let mut store = session();
        notes(&mut store, ["Allergic to peanuts"]);
        notes(&mut store, (0..others).map(|n| format!("Item {n}")));
        embed(&mut store, |text| about(&[text]));
        let peanuts = "Allergic to peanuts";
        let hits = search(&mut store, "dietary needs", Some(&about(&[peanuts, peanuts, "diet"])));
        let relevant: Vec<_> = hits.iter().filter(|hit| hit.relevant).collect();
        assert_eq!(relevant, [&hits[0]]);
        assert_eq!(hits[0].text, peanuts);

        let unrelated = search(&mut store, "volcanoes", Some(&about(&["volcanoes"])));
        assert!(!unrelated.is_empty() && unrelated.iter().all(|hit| !hit.relevant));
    }
}

#[test]
fn small_talk_is_relevant_to_nothing() {
    let mut store = session();
    notes(&mut store, ["Good standing was confirmed this morning"]);
    embed(&mut store, |_| about(&["all alike"]));
    for text in ["Good morning!", "Thanks, that's great", "how are you?"] {
        assert!(!search(&mut store, text, Some(&about(&["all alike"])))[0].relevant, "{text}");
    }
}

#[test]
fn a_note_without_a_vector_competes_by_its_words() {
    let mut store = session();
    notes(&mut store, (0..200).map(|n| format!("Item {n}")));
    embed(&mut store, |text| about(&[text]));
    notes(&mut store, ["The easement runs along the north fence", "Parking is free"]);
    let hits = search(&mut store, "where exactly is the easement", Some(&about(&["land"])));
    assert!(hits[0].text.contains("easement") && hits[0].relevant);
    assert!(hits.iter().all(|hit| hit.text != "Parking is free"));
}

#[test]
fn a_vector_from_another_embedder_is_ignored() {
    let mut store = session();
    notes(&mut store, ["Rent is monthly", "Parking is free"]);
    embed(&mut store, |text| about(&[text]));
    let (parking, short) = (about(&["Parking is free"]), [1.0]);
    for vector in [("other", &parking[..]), (EMBEDDER, &short[..])] {
        let hits =
            store.search(&Query { text: "rent", vector: Some(vector), kinds: &[], limit: 5 }).unwrap().hits;
        assert_eq!(hits, search(&mut store, "rent", None));
    }
}

/// Where the note after the only match stands, when every `run` notes in a row share a topic.
fn place_of_the_next_note(run: usize) -> Option<usize> {
    let mut store = session();
    notes(&mut store, (0..200).map(|n| if n == 101 { "101 zeppelin".into() } else { format!("{n} item") }));
    embed(&mut store, |text| {
        let n: usize = text.split(' ').next().unwrap().parse().unwrap();
        about(&[text, &format!("topic {}", n / run)])
    });
    search(&mut store, "zeppelin", Some(&about(&["101 zeppelin"])))
        .iter()
        .position(|hit| hit.text == "102 item")
}

#[test]
fn neighbours_count_only_where_notes_follow_on_from_each_other() {
    assert!(place_of_the_next_note(2).is_some_and(|place| place <= 2));
    assert_eq!(place_of_the_next_note(1), None);
}
