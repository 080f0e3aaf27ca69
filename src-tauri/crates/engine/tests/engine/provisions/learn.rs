//! Learning what questions about each provision have in common, and what its clauses have.
//!
//! In the examples, "# " opens a provision, "? " a question about it and "> " a wording of it. All are invented,
//! model-written and model-labelled. A group with no wording stands for questions about other papers than contracts.

use nalgebra::{DMatrix, DVector};
use umc_model::Embedder;
use umc_worker::Job;

use super::vector::quantise;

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

/// The bytes of `provisions.bin`: both vectors of each provision in turn.
pub fn learn(examples: &str, embedder: &mut Embedder) -> Vec<u8> {
    let provisions: Vec<_> = examples.trim().split("\n\n").map(|it| embed(it, embedder)).collect();
    let pairs = asked(&provisions).into_iter().zip(drafted(&provisions));
    pairs.flat_map(<[_; 2]>::from).flat_map(|vector| quantise(vector.as_slice())).collect()
}
