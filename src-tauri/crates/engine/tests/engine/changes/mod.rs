//! Changed facts, as the real embedder helps to find them.

mod descent;
mod learn;
// The judge's own network, compiled here with optimisation.
#[allow(dead_code)]
#[path = "../../../../protocol/src/compare/judge/network.rs"]
mod network;
#[path = "../../../../protocol/tests/protocol/pairs.rs"]
mod pairs;
mod sets;

use std::path::Path;

use libtest_mimic::Trial;
use umc_model::Embedder;
use umc_protocol::compare::{Embed, predecessor};
use umc_worker::Job;

use sets::{Matter, others, sets};

pub fn trials() -> Vec<Trial> {
    vec![
        crate::trial(most_changes_are_linked_and_few_look_alikes),
        crate::trial(among_an_engagements_facts_the_changed_one_is_shown),
        crate::trial(each_word_has_its_own_vector),
        crate::trial(learn_the_judge).with_ignored_flag(true),
    ]
}

fn with_embedder(work: impl FnOnce(Embed)) {
    let job = Job::default();
    let mut embedder = Embedder::open(crate::embedder_file(), &job).unwrap();
    work(&mut |texts| Some(embedder.words(texts, &job).unwrap()));
}

fn most_changes_are_linked_and_few_look_alikes() {
    with_embedder(|embed| pairs::assert_links(0.9, 0.2, embed));
}

fn among_an_engagements_facts_the_changed_one_is_shown() {
    let (mut right, mut wrong, mut offered, mut count) = (0, 0, 0, 0);
    with_embedder(|embed| {
        for set in sets(include_str!("unseen.txt")) {
            for (at, matter) in set.iter().enumerate() {
                let unrelated: Vec<_> = others(&set, at).flat_map(Matter::stored).collect();
                let all: Vec<_> = matter.stored().chain(unrelated.iter().copied()).collect();
                for new in &matter.versions[1..] {
                    let shown = predecessor(new, false, &all, Some(embed));
                    right += usize::from(shown == Some(0));
                    wrong += usize::from(shown > Some(0));
                    offered += usize::from(predecessor(new, false, &unrelated, Some(embed)).is_some());
                    count += 1;
                }
            }
        }
    });
    println!("Of {count} changes, {right} are shown beside the old fact and {wrong} beside another.");
    println!("With no old fact, {offered} are offered as a replacement.");
    assert!(right * 100 >= count * 75 && wrong * 100 <= count * 20 && offered * 100 <= count * 25);
}

fn each_word_has_its_own_vector() {
    let long = vec!["incomprehensibilities"; 400];
    let texts = [vec!["subcontractors", "river"], vec!["river", "", "subcontractors"], vec![], long];
    with_embedder(|embed| {
        let vectors = embed(&texts).unwrap();
        assert!(vectors.iter().map(Vec::len).eq(texts.iter().map(Vec::len)));
        let length = |word: &[f32]| network::dot(word, word).sqrt();
        let nearness = |own: usize, other: usize| {
            network::dot(&vectors[0][own], &vectors[1][other]) / length(&vectors[1][other])
        };
        assert!(nearness(0, 2) > nearness(0, 0) && nearness(1, 0) > nearness(1, 2));
        assert!(length(&vectors[3][0]) > 0.0);
        assert_eq!([length(&vectors[1][1]), length(&vectors[3][399])], [0.0; 2]);
    });
}

/// Rewrites the judge's files in the protocol crate.
fn learn_the_judge() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../protocol/src/compare/judge");
    with_embedder(|embed| {
        for (name, text) in learn::learn(&sets(include_str!("facts.txt")), embed) {
            std::fs::write(folder.join(name), text).unwrap();
        }
    });
}
