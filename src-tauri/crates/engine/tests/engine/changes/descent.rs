//! Fitting the judge's network to examples, by gradient descent with AdamW.

use fastrand::Rng;

use super::network::{BIAS, FIRST_SIGN, Network, OUTPUT, Row, WIDTH, Word, add, dot, pool};

const EPOCHS: usize = 12;
const BATCH: usize = 64;
/// The first step's size. It falls evenly to nothing.
const RATE: f32 = 0.005;
const DECAY: f32 = 0.15;
/// How far a label is doubted.
const DOUBT: f32 = 0.005;
/// How often a sign is hidden, so that the network leans on none alone.
const DROPOUT: f32 = 0.15;

pub struct Example {
    pub pair: [Vec<Word>; 2],
    pub is_change: bool,
}

pub fn fit(examples: &[Example], rng: &mut Rng) -> Network {
    let signs = examples.iter().flat_map(|it| it.pair.iter().flatten().flatten());
    let count = FIRST_SIGN + signs.map(|&(sign, _)| sign + 1).max().unwrap();
    let mut network =
        Network { rows: (0..count).map(|_| [(); WIDTH].map(|()| (rng.f32() - 0.5) / 5.0)).collect() };
    // The running means of each weight's slope and of its square.
    let mut means = vec![(0.0, 0.0); count * WIDTH];
    let mut order: Vec<_> = examples.iter().collect();
    let (steps, mut step) = (EPOCHS * order.len().div_ceil(BATCH), 0_i32);
    for _ in 0..EPOCHS {
        rng.shuffle(&mut order);
        for batch in order.chunks(BATCH) {
            let mut slopes = vec![[0.0; WIDTH]; count];
            batch.iter().for_each(|example| add_slopes(&network, &example.thinned(rng), &mut slopes));
            let rate = RATE * (1.0 - step as f32 / steps as f32);
            step += 1;
            let settled = (1.0 - 0.9_f32.powi(step), 1.0 - 0.999_f32.powi(step));
            let weights = network.rows.as_flattened_mut().iter_mut().zip(slopes.as_flattened());
            for ((weight, slope), (mean, square)) in weights.zip(&mut means) {
                // The small term keeps the means of an idle weight clear of the slow, subnormal numbers.
                *mean += 0.1 * (slope - *mean) + 1e-20;
                *square += 0.001 * (slope * slope - *square);
                *weight -=
                    rate * (*mean / settled.0 / ((*square / settled.1).sqrt() + 1e-6) + DECAY * *weight);
            }
        }
    }
    network
}

impl Example {
    fn thinned(&self, rng: &mut Rng) -> Self {
        let mut thin = |word: &Word| {
            let kept = word.iter().filter(|_| rng.f32() >= DROPOUT);
            kept.map(|&(sign, strength)| (sign, strength / (1.0 - DROPOUT))).collect()
        };
        Self { pair: self.pair.each_ref().map(|words| words.iter().map(&mut thin).collect()), ..*self }
    }
}

/// Adds the slope of the example's cross-entropy in each weight.
fn add_slopes(network: &Network, example: &Example, slopes: &mut [Row]) {
    let firsts = example.pair.each_ref().map(|words| network.read(words));
    let pooled = firsts.each_ref().map(|units| pool(units));
    let inputs = pooled.as_flattened().as_flattened();
    let second = network.weigh(inputs);
    let chance = 1.0 / (1.0 + (-network.output(&second)).exp());
    let error = chance - if example.is_change { 1.0 - DOUBT } else { DOUBT };

    add(&mut slopes[OUTPUT], &second, error);
    let in_second = where_active(&second, |unit| error * network.rows[OUTPUT][unit]);
    add(&mut slopes[BIAS], &in_second, 1.0);
    slopes.iter_mut().zip(inputs).for_each(|(row, &input)| add(row, &in_second, input));
    let in_pooled: Vec<_> = network.rows[..BIAS].iter().map(|row| dot(row, &in_second)).collect();
    for (side, in_pooled) in in_pooled.chunks(2 * WIDTH).enumerate() {
        let (words, [_, most]) = (&example.pair[side], &pooled[side]);
        let (in_mean, in_most) = in_pooled.split_at(WIDTH);
        for (word, units) in words.iter().zip(&firsts[side]) {
            let in_first = where_active(units, |unit| {
                in_mean[unit] / words.len() as f32 + in_most[unit] * f32::from(units[unit] == most[unit])
            });
            word.iter()
                .for_each(|&(sign, strength)| add(&mut slopes[FIRST_SIGN + sign], &in_first, strength));
        }
    }
}

/// A unit that is off has no slope.
fn where_active(units: &Row, slope: impl Fn(usize) -> f32) -> Row {
    std::array::from_fn(|unit| if units[unit] > 0.0 { slope(unit) } else { 0.0 })
}
