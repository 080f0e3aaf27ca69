//! Keeping the index and its cache in step with memory.

use crate::*;

#[test]
fn a_text_is_pending_until_this_embedder_has_seen_it() {
    let mut store = session();
    notes(&mut store, ["one", "two", "three"]);
    let first = store.pending("a", 2).unwrap();
    assert_eq!(first.iter().map(|row| row.text.as_str()).collect::<Vec<_>>(), ["three", "two"]);
    store.put_vectors("a", &first.iter().map(|row| (row.id, about(&["x"]))).collect::<Vec<_>>()).unwrap();
    assert_eq!((store.pending_count("a").unwrap(), store.pending_count("b").unwrap()), (1, 3));
    assert_eq!(store.pending("a", 9).unwrap()[0].text, "one");

    store.put_vectors("b", &[(first[0].id, vec![1.0])]).unwrap();
    assert_eq!((store.pending_count("a").unwrap(), store.pending_count("b").unwrap()), (3, 2));
}

#[test]
fn a_late_vector_never_lands_on_another_note() {
    let mut store = session();
    let old = notes(&mut store, ["old"]);
    let id = store.pending(EMBEDDER, 1).unwrap()[0].id;
    forget(&mut store, &old);
    notes(&mut store, ["new"]);
    store.put_vectors(EMBEDDER, &[(id, about(&["old"]))]).unwrap();
    assert_eq!(store.pending_count(EMBEDDER).unwrap(), 1);
    assert_eq!(search(&mut store, "anything", Some(&about(&["old"]))), []);
}

#[test]
fn a_removed_document_is_found_by_neither_words_nor_meaning() {
    let mut store = session();
    let entry = document(&mut store, "deed.pdf", &["The vineyard passes to the niece. ".repeat(200)]);
    embed(&mut store, |_| about(&["wine"]));
    assert!(search(&mut store, "vineyard", Some(&about(&["wine"]))).len() > 1);
    let erase = Draft { erases: vec![entry], ..Draft::new(Actor::User, Content::Erase) };
    store.append(&[erase], Some(Via::Dialog)).unwrap();
    assert_eq!(search(&mut store, "vineyard", Some(&about(&["wine"]))), []);
    assert_eq!(store.pending_count("other").unwrap(), 0);
}

#[test]
fn a_warm_cache_answers_as_a_fresh_one_whoever_wrote() {
    let mut warm = session();
    let id = warm.profile().unwrap().id;
    let mut other = HOME.open(&id).unwrap();
    let words = ["lease", "bond", "audit", "venue", "tariff"];
    let mut random = fastrand::Rng::with_seed(3);
    let mut live = Vec::new();
    for step in 0..80 {
        let writer = if random.bool() { &mut warm } else { &mut other };
        let word = words[random.usize(..words.len())];
        match random.u8(..10) {
            0..5 => live.extend(notes(writer, (0..3).map(|n| format!("{word} {step} {n}")))),
            5..7 if !live.is_empty() => forget(writer, &[live.swap_remove(random.usize(..live.len()))]),
            7 => writer.put_vectors("other", &[]).unwrap(),
            _ => embed(writer, |text| about(&[text, &format!("{step}")])),
        }
        // Some changes pile up unseen.
        if random.bool() {
            let hits = search(&mut warm, word, Some(&about(&[word])));
            assert_eq!(
                hits,
                search(&mut HOME.open(&id).unwrap(), word, Some(&about(&[word]))),
                "step {step}"
            );
            assert!(hits.iter().all(|hit| live.contains(&hit.entry)));
        }
    }
}
