//! What a layer is made of. Each part takes a row of values for each token, end to end.

use std::io;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, GemmResult, PackedBMatrix, QuantParams};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::{MinMax, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use super::file::{Tensor, Tensors};

thread_local! {
    /// Making one asks the processor what it can do, which is slow in a virtual machine.
    static INTEGERS: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
    static FLOATS: GemmExecutor<f32> = GemmExecutor::new();
}

/// A matrix of weights, and a bias. Weights and inputs are rounded to bytes with one scale a row, so that a
/// whole product is summed in integers.
pub struct Linear {
    /// What each input is multiplied by, and its weights were divided by.
    balance: Vec<f32>,
    weights: PackedBMatrix<i8>,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Linear {
    /// One for the outputs of all the named matrices, side by side.
    pub fn read(file: &Tensors, names: &[String], inputs: usize) -> io::Result<Self> {
        // Without an instruction for dot products, two full bytes can overflow when they are multiplied and added.
        let largest = if INTEGERS.with(GemmExecutor::may_saturate) { 63.0 } else { 127.0 };
        let (mut weights, mut scales, mut bias) = (Vec::new(), Vec::new(), Vec::new());
        let read = |name| file.read(&format!("{name}.weight"), inputs);
        let tensors = names.iter().map(read).collect::<io::Result<Vec<_>>>()?;
        let (balance, mut row) = (usual_weights(&tensors, inputs), vec![0.0; inputs]);
        let inverse: Vec<_> = balance.iter().map(|it| it.recip()).collect();
        for (name, tensor) in names.iter().zip(tensors) {
            weights.reserve(tensor.rows() * inputs);
            bias.extend(file.vector(&format!("{name}.bias"), tensor.rows())?);
            for at in 0..tensor.rows() {
                row.fill(0.0);
                tensor.add_row(at, &mut row);
                row.iter_mut().zip(&inverse).for_each(|(weight, times)| *weight *= times);
                let (least, most) = MinMax::new(&row).dispatch();
                let scale = most.max(-least).max(f32::MIN_POSITIVE) / largest;
                round_to_bytes(&row, scale, 128, &mut weights);
                scales.push(scale);
            }
        }
        let weights: Vec<_> = weights.into_iter().map(|it| it.wrapping_sub(128) as i8).collect();
        let weights = INTEGERS.with(|it| it.prepack_b(matrix(&weights, [inputs, scales.len()], [1, inputs])));
        Ok(Self { balance, weights, scales, bias })
    }

    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    pub fn apply(&self, rows: &[f32]) -> GemmResult<Vec<f32>> {
        let inputs = self.balance.len();
        let (mut bytes, mut row) = (Vec::with_capacity(rows.len()), Vec::new());
        let round = |given: &[f32]| {
            row.clear();
            row.extend(given.iter().zip(&self.balance).map(|(value, times)| value * times));
            let (least, most) = MinMax::new(&row).dispatch();
            let scale = (most.max(0.0) - least.min(0.0)).max(1e-12) / 255.0;
            let zero = (-least / scale).round() as u8;
            round_to_bytes(&row, scale, zero, &mut bytes);
            (scale, zero)
        };
        let (scales, zeros): (Vec<_>, Vec<_>) = rows.chunks_exact(inputs).map(round).unzip();
        let mut sums = vec![0; scales.len() * self.outputs()];
        let rounded = GemmInputA::Unpacked(matrix(&bytes, [scales.len(), inputs], [inputs, 1]));
        let options =
            GemmOptions { a_quant: Some(QuantParams { zero_point: &zeros }), ..GemmOptions::default() };
        INTEGERS.with(|it| it.gemm(&mut sums, rounded, GemmInputB::Packed(&self.weights), options))?;
        let mut values = Vec::with_capacity(sums.len());
        for (sums, of_row) in sums.chunks_exact(self.outputs()).zip(scales) {
            let terms = sums.iter().zip(&self.scales).zip(&self.bias);
            values.extend(terms.map(|((&sum, of_column), bias)| sum as f32 * of_row * of_column + bias));
        }
        Ok(values)
    }
}

/// The size of each input's weights, from a sample of rows. A few inputs are always huge and have tiny weights.
/// Moving this factor from the weights to the inputs evens out both, and halves the error of rounding.
fn usual_weights(tensors: &[Tensor], inputs: usize) -> Vec<f32> {
    const EVERY: usize = 8;
    let (mut squares, mut row) = (vec![1e-12; inputs], vec![0.0; inputs]);
    for tensor in tensors {
        for at in (0..tensor.rows()).step_by(EVERY) {
            row.fill(0.0);
            tensor.add_row(at, &mut row);
            squares.iter_mut().zip(&row).for_each(|(sum, weight)| *sum += weight * weight);
        }
    }
    squares.into_iter().map(f32::sqrt).collect()
}

fn round_to_bytes(row: &[f32], scale: f32, zero: u8, bytes: &mut Vec<u8>) {
    // Adding 2²³ leaves the nearest whole number in the lowest bits, and unlike a cast it is vectorised.
    const WHOLE: f32 = 8_388_608.0;
    let (times, zero) = (scale.recip(), f32::from(zero));
    bytes.extend(row.iter().map(|value| ((value * times + zero).clamp(0.0, 255.0) + WHOLE).to_bits() as u8));
}

fn matrix<T>(values: &[T], shape: [usize; 2], strides: [usize; 2]) -> Matrix<'_, T> {
    Matrix::from_slice_with_strides(shape, values, strides).expect("shapes are checked on loading")
}

/// Layer normalisation.
pub struct Norm {
    scale: Vec<f32>,
    bias: Vec<f32>,
}

impl Norm {
    const EPSILON: f32 = 1e-12;

    pub fn read(file: &Tensors, name: &str, width: usize) -> io::Result<Self> {
        let vector = |part| file.vector(&format!("{name}.{part}"), width);
        Ok(Self { scale: vector("weight")?, bias: vector("bias")? })
    }

    pub fn apply(&self, rows: &mut [f32]) {
        for row in rows.chunks_exact_mut(self.scale.len()) {
            let mean = Sum::new(row).dispatch() / row.len() as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / row.len() as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + Self::EPSILON).sqrt().recip(),
                element_scale: Some(&self.scale),
                element_bias: Some(&self.bias),
                bias: 0.0,
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

fn multiply(into: &mut [f32], a: Matrix, b: Matrix, alpha: f32) -> GemmResult {
    let options = GemmOptions { alpha, ..GemmOptions::default() };
    FLOATS.with(|it| it.gemm(into, GemmInputA::Unpacked(a), GemmInputB::Unpacked(b), options))
}

/// For each of some rows, its dot product with each of the others.
pub fn likenesses(some: &[f32], others: &[f32], width: usize) -> GemmResult<Vec<f32>> {
    let (rows, columns) = (some.len() / width, others.len() / width);
    let (some, others) =
        (matrix(some, [rows, width], [width, 1]), matrix(others, [width, columns], [1, width]));
    let mut products = vec![0.0; rows * columns];
    multiply(&mut products, some, others, 1.0).map(|()| products)
}

/// Self-attention over rows that each hold a query, a key and a value of `width`.
pub fn attend(rows: &[f32], width: usize, heads: usize) -> GemmResult<Vec<f32>> {
    let (stride, size) = (3 * width, width / heads);
    let tokens = rows.len() / stride;
    let (mut shares, mut of_head) = (vec![0.0; tokens * tokens], vec![0.0; tokens * size]);
    let mut mixed = vec![0.0; tokens * width];
    for start in (0..width).step_by(size) {
        let queries = matrix(&rows[start..], [tokens, size], [stride, 1]);
        let keys = matrix(&rows[width + start..], [size, tokens], [1, stride]);
        let values = matrix(&rows[2 * width + start..], [tokens, size], [stride, 1]);
        multiply(&mut shares, queries, keys, (size as f32).sqrt().recip())?;
        for row in shares.chunks_exact_mut(tokens) {
            Softmax::new_mut(row).dispatch();
        }
        multiply(&mut of_head, matrix(&shares, [tokens, tokens], [tokens, 1]), values, 1.0)?;
        for (mixed, of_head) in mixed.chunks_exact_mut(width).zip(of_head.chunks_exact(size)) {
            mixed[start..][..size].copy_from_slice(of_head);
        }
    }
    Ok(mixed)
}
