//! Learning what questions about each provision have in common, and what its clauses have.
//!
//! In the examples, "# " opens a provision, "? " a question about it and "> " a wording of it. All are invented,
//! model-written and model-labelled. A group with no wording stands for questions about other papers than contracts.

// The vault's own code, which it keeps private.
#[allow(dead_code)]
#[path = "../../../../vault/src/search/vector.rs"]
mod vector;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use libtest_mimic::Trial;
use nalgebra::{DMatrix, DVector};
use umc_model::Embedder;
use umc_worker::Job;

/// How much of the mean variance is added in every direction, since a dozen questions each show little of it.
const SHRINKAGE: f32 = 2.0;

type Vector = DVector<f32>;

/// The vectors of one provision's examples.
struct Provision {
    questions: Vec<Vector>,
    clauses: Vec<Vector>,
}

fn embed(examples: &str, embedder: &mut Embedder) -> Provision {
    let (job, marked) = (Job::default(), |mark| examples.lines().filter_map(move |it| it.strip_prefix(mark)));
    let questions = marked("? ").map(|it| embedder.query(it, &job).unwrap().into()).collect();
    let clauses = embedder.passages(&Vec::from_iter(marked("> ")), &job).unwrap();
    Provision { questions, clauses: clauses.into_iter().map(Vector::from).collect() }
}

fn mean(vectors: &[Vector]) -> Vector {
    vectors.iter().sum::<Vector>() / vectors.len() as f32
}

/// For each provision, the direction that tells its questions from the others' (Fisher's linear discriminant).
fn asked(provisions: &[Provision]) -> Vec<Vector> {
    let means: Vec<_> = provisions.iter().map(|it| mean(&it.questions)).collect();
    let rewordings = provisions.iter().zip(&means);
    let rewordings = rewordings.flat_map(|(it, mean)| it.questions.iter().map(move |one| one - mean));
    let rewordings = DMatrix::from_columns(&Vec::from_iter(rewordings));
    let (scatter, width) = (&rewordings * rewordings.transpose(), rewordings.nrows());
    let shrunk = DMatrix::identity(width, width) * (SHRINKAGE * scatter.trace() / width as f32) + scatter;
    let (shrunk, usual) = (shrunk.cholesky().unwrap(), mean(&means));
    // At right angles to the usual question, so that this needn't be taken off a question first.
    let across = |it: Vector| &it - &usual * (it.dot(&usual) / usual.norm_squared());
    means.iter().map(|mean| across(shrunk.solve(&(mean - &usual)))).collect()
}

/// For each provision, how its clauses differ from the usual clause.
fn drafted(provisions: &[Provision]) -> Vec<Vector> {
    let usual = mean(&Vec::from_iter(provisions.iter().flat_map(|it| it.clauses.clone())));
    let own = |it: &Provision| match it.clauses.is_empty() {
        true => Vector::zeros(usual.len()),
        false => mean(&it.clauses) - &usual,
    };
    provisions.iter().map(own).collect()
}

pub fn trials() -> Vec<Trial> {
    vec![crate::trial(learn_the_provisions).with_ignored_flag(true)]
}

/// Rewrites `provisions.bin` in the vault crate: both vectors of each provision in turn.
fn learn_the_provisions() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = fs::read_dir(package.join("tests/engine/provisions/examples")).unwrap();
    let files = BTreeSet::from_iter(folder.map(|it| it.unwrap().path()));
    let examples: String = files.iter().map(|it| fs::read_to_string(it).unwrap() + "\n").collect();
    let mut embedder = Embedder::open(crate::embedder_file(), &Job::default()).unwrap();
    let provisions: Vec<_> = examples.trim().split("\n\n").map(|it| embed(it, &mut embedder)).collect();
    let vectors = asked(&provisions).into_iter().zip(drafted(&provisions)).flat_map(<[_; 2]>::from);
    let bytes: Vec<_> = vectors.flat_map(|it| vector::quantise(it.as_slice())).collect();
    fs::write(package.join("../vault/src/search/provisions.bin"), bytes).unwrap();
}
