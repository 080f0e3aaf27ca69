//! Questions in everyday words, turned towards the clauses that answer them.

// The vault's own code, which it keeps private.
mod learn;
#[path = "../../../../vault/src/search/provisions.rs"]
mod learned;
#[allow(dead_code)]
#[path = "../../../../vault/src/search/vector.rs"]
mod vector;

use std::path::Path;

use libtest_mimic::Trial;
use umc_model::Embedder;
use umc_worker::Job;

use learned::as_drafted;
use vector::Vector;

pub fn trials() -> Vec<Trial> {
    vec![
        crate::trial(everyday_words_find_more_clauses),
        crate::trial(questions_about_other_papers_find_what_they_did),
        crate::trial(any_vector_stays_finite_and_one_of_another_width_stays_as_it_is),
        crate::trial(learn_the_provisions).with_ignored_flag(true),
    ]
}

fn embedder() -> Embedder {
    Embedder::open(crate::embedder_file(), &Job::default()).unwrap()
}

/// How many questions of one set have their own text nearest among those of all sets: as asked, and once turned.
fn found(set: usize) -> [usize; 2] {
    let (mut embedder, job) = (embedder(), Job::default());
    let pairs = |set: &'static str| set.lines().skip(1).map(|line| line.split_once(" | ").unwrap());
    let sets: Vec<_> = include_str!("unseen.txt").split("\n[").skip(1).map(str::trim).collect();
    let texts: Vec<_> = sets.iter().flat_map(|set| pairs(set)).map(|(_, text)| text).collect();
    let vectors = embedder.passages(&texts, &job).unwrap();
    let nearest = |aim: &[f32]| {
        let cosine = |at: usize| Vector::from_values(&vectors[at]).likeness(&Vector::from_values(aim));
        texts[(0..texts.len()).max_by(|&a, &b| cosine(a).partial_cmp(&cosine(b)).unwrap()).unwrap()]
    };
    let mut found = [0; 2];
    for (question, text) in pairs(sets[set]) {
        let asked = embedder.query(question, &job).unwrap();
        found[0] += usize::from(nearest(&asked) == text);
        found[1] += usize::from(nearest(&as_drafted(&asked)) == text);
    }
    println!(
        "Of {}, {} are found as asked and {} once turned.",
        pairs(sets[set]).count(),
        found[0],
        found[1]
    );
    found
}

fn everyday_words_find_more_clauses() {
    let [as_asked, turned] = found(0);
    assert!(turned >= 13 && turned > as_asked);
}

fn questions_about_other_papers_find_what_they_did() {
    let [as_asked, turned] = found(1);
    assert!(turned + 1 >= as_asked && as_asked >= 8);
}

fn any_vector_stays_finite_and_one_of_another_width_stays_as_it_is() {
    let mut rng = fastrand::Rng::with_seed(1);
    for width in [0, 1, 383, 384, 385] {
        for size in [0.0, 1e-20, 0.1, 1e20] {
            let vector: Vec<_> = (0..width).map(|_| size * (rng.f32() - 0.5)).collect();
            let turned = as_drafted(&vector);
            assert!(turned.len() == width && turned.iter().all(|value| value.is_finite()));
            assert!(width == 384 || turned == vector);
        }
    }
}

/// Rewrites `provisions.bin` in the vault crate.
fn learn_the_provisions() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = std::fs::read_dir(package.join("tests/engine/provisions/examples")).unwrap();
    let files = std::collections::BTreeSet::from_iter(folder.map(|it| it.unwrap().path()));
    let examples: String = files.iter().map(|it| std::fs::read_to_string(it).unwrap() + "\n").collect();
    let learned = learn::learn(&examples, &mut embedder());
    std::fs::write(package.join("../vault/src/search/provisions.bin"), learned).unwrap();
}
