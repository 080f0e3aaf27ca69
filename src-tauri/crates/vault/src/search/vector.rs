//! Vectors as they are stored and compared: a byte for each dimension, and one scale.

/// A unit-length vector, rounded. The default one is empty, and stands for a row not yet embedded.
#[derive(Default)]
pub struct Vector {
    steps: Box<[i8]>,
    scale: f32,
}

impl Vector {
    /// Reads what [`quantise`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let steps: Box<[i8]> = bytes.iter().map(|byte| byte.cast_signed()).collect();
        let length = (dot(&steps, &steps) as f32).sqrt();
        Self { steps, scale: 1.0 / length.max(1.0) }
    }

    pub fn from_values(values: &[f32]) -> Self {
        Self::from_bytes(&quantise(values))
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn values(&self) -> impl Iterator<Item = f32> {
        self.steps.iter().map(|&step| f32::from(step) * self.scale)
    }

    /// The cosine of the two, if they can be compared.
    pub fn likeness(&self, other: &Self) -> Option<f32> {
        (self.len() == other.len() && !self.steps.is_empty())
            .then(|| dot(&self.steps, &other.steps) as f32 * self.scale * other.scale)
    }
}

/// A vector's direction, with its largest value at the end of a signed byte's range.
pub fn quantise(values: &[f32]) -> Vec<u8> {
    let largest = values.iter().fold(f32::MIN_POSITIVE, |largest, value| value.abs().max(largest));
    values.iter().map(|value| ((value / largest * 127.0).round() as i8).cast_unsigned()).collect()
}

pub fn add(to: &mut [f32], times: f32, other: &[f32]) {
    to.iter_mut().zip(other).for_each(|(value, other)| *value += times * other);
}

/// Blocks of a fixed size compile to the multiply-and-add instructions that every processor has.
fn dot(a: &[i8], b: &[i8]) -> i32 {
    let part = |a: &[i8], b: &[i8]| a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum::<i32>();
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<32>(), b.as_chunks::<32>());
    a.iter().zip(b).fold(part(a_rest, b_rest), |sum, (a, b)| sum.wrapping_add(part(a, b)))
}
