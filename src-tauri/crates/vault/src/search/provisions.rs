//! Turns a question towards the way that contracts put it. The embedder alone finds little in common between
//! "Can they bump the price?" and a clause on indexation.
//!
//! `provisions.bin` is learned from the examples in `engine/tests/engine/provisions/`. Any change to those or to the
//! embedder needs it learned again, as docs/recall.md tells.

use std::sync::LazyLock;

use super::vector::{Vector, add};

/// The dimensions of e5-small-v2's vectors.
const WIDTH: usize = 384;
/// A provision whose cosine with the question is lower by this much counts 1/e as much.
const TEMPERATURE: f32 = 0.012;
/// The weight of the clauses beside the question's own, which is 1.
const PULL: f32 = 1.0;

/// A kind of clause, such as a rent review.
struct Provision {
    /// What sets the questions about it apart from other questions.
    asked: Vector,
    /// What sets its clauses apart from other clauses. It is zero for a subject that no contract deals with.
    drafted: Vector,
}

static PROVISIONS: LazyLock<Vec<Provision>> = LazyLock::new(|| {
    let vectors = include_bytes!("provisions.bin").as_chunks::<WIDTH>().0;
    let provision = |[asked, drafted]: &[[u8; WIDTH]; 2]| Provision {
        asked: Vector::from_bytes(asked),
        drafted: Vector::from_bytes(drafted),
    };
    vectors.as_chunks().0.iter().map(provision).collect()
});

/// The question's vector, plus the clauses of the provisions that it is likely to be about.
pub fn as_drafted(question: &[f32]) -> Vec<f32> {
    let (asked, mut aim) = (Vector::from_values(question), question.to_vec());
    let cosines: Vec<_> = PROVISIONS.iter().filter_map(|it| it.asked.likeness(&asked)).collect();
    let best = cosines.iter().copied().fold(f32::MIN, f32::max);
    let odds: Vec<_> = cosines.iter().map(|cosine| ((cosine - best) / TEMPERATURE).exp()).collect();
    let all: f32 = odds.iter().sum();
    for (provision, odds) in PROVISIONS.iter().zip(odds) {
        add(&mut aim, PULL * odds / all, &Vec::from_iter(provision.drafted.values()));
    }
    aim
}

#[cfg(test)]
mod tests {
    use super::{WIDTH, as_drafted};

    #[test]
    fn any_vector_stays_finite_and_one_of_another_width_stays_as_it_is() {
        let mut rng = fastrand::Rng::with_seed(1);
        for width in [0, 1, WIDTH - 1, WIDTH, WIDTH + 1] {
            for size in [0.0, 1e-20, 0.1, 1e20] {
                let vector: Vec<_> = (0..width).map(|_| size * (rng.f32() - 0.5)).collect();
                let turned = as_drafted(&vector);
                assert!(turned.len() == width && turned.iter().all(|value| value.is_finite()));
                assert!(width == WIDTH || turned == vector);
            }
        }
    }
}
