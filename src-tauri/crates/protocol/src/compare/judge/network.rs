//! A small neural network that scores two lists of words. One layer reads each word's signs, its mean and its
//! maximum are taken over each list, and a second layer weighs those.

/// The units in each layer.
pub const WIDTH: usize = 32;
pub type Row = [f32; WIDTH];

// The rows of weights: first one for each pooled number, then these two, then one for each sign.
pub const BIAS: usize = 4 * WIDTH;
pub const OUTPUT: usize = BIAS + 1;
pub const FIRST_SIGN: usize = OUTPUT + 1;

/// The number and strength of each sign that a word shows.
pub type Word = Vec<(usize, f32)>;

pub struct Network {
    pub rows: Vec<Row>,
}

impl Network {
    /// The log odds that the pair is of the kind sought.
    pub fn odds(&self, pair: &[Vec<Word>; 2]) -> f32 {
        let pooled = pair.each_ref().map(|words| pool(&self.read(words)));
        self.output(&self.weigh(pooled.as_flattened().as_flattened()))
    }

    /// The first layer's units for each word.
    pub fn read(&self, words: &[Word]) -> Vec<Row> {
        words.iter().map(|word| self.layer(word.iter().map(|&(sign, by)| (FIRST_SIGN + sign, by)))).collect()
    }

    /// The second layer's units.
    pub fn weigh(&self, pooled: &[f32]) -> Row {
        self.layer(pooled.iter().copied().enumerate().chain([(BIAS, 1.0)]))
    }

    pub fn output(&self, units: &Row) -> f32 {
        dot(units, &self.rows[OUTPUT])
    }

    fn layer(&self, inputs: impl Iterator<Item = (usize, f32)>) -> Row {
        let mut sums = [0.0; WIDTH];
        inputs.for_each(|(row, by)| add(&mut sums, &self.rows[row], by));
        sums.map(|sum| sum.max(0.0))
    }
}

/// The mean and the maximum of each unit.
pub fn pool(words: &[Row]) -> [Row; 2] {
    let [mut mean, mut most] = [[0.0; WIDTH]; 2];
    for units in words {
        add(&mut mean, units, 1.0 / words.len() as f32);
        most.iter_mut().zip(units).for_each(|(most, unit)| *most = unit.max(*most));
    }
    [mean, most]
}

pub fn add(sums: &mut [f32], terms: &[f32], by: f32) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += by * term);
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
