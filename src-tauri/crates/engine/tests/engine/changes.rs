//! Changed facts, as the real embedder helps to find them.

#[path = "../../../protocol/tests/protocol/pairs.rs"]
mod pairs;

use libtest_mimic::Trial;
use umc_model::Embedder;
use umc_worker::Job;

pub fn trials() -> Vec<Trial> {
    vec![crate::trial(most_changes_are_linked_and_few_look_alikes)]
}

fn most_changes_are_linked_and_few_look_alikes() {
    let job = Job::default();
    let mut embedder = Embedder::open(crate::embedder_file(), &job).unwrap();
    pairs::assert_links(0.87, 0.2, &mut |text| Some(embedder.query(text, &job).unwrap()));
}
