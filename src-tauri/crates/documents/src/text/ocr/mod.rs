//! Text recognition with PP-OCR's two networks: one finds the lines in a picture, and one reads each.

mod find;
mod read;

use std::f64::consts::PI;
use std::sync::{Arc, OnceLock};

use hayro::kurbo::{Affine, Point, Vec2};
use image::GrayImage;
use rayon::prelude::*;
use rten::{Model, ModelOptions, RunOptions, ThreadPool};
use rten_tensor::{NdTensor, Tensor};

use super::layout::{Page, median};
use crate::{Error, networks};
use read::Reading;

/// A certainty that leaves no doubt.
const CERTAIN: f32 = 0.95;
const MOST_THREADS: usize = 8;

/// A slanted rectangle of a picture, around one line of text.
#[derive(Clone, Copy)]
pub(super) struct Strip {
    pub centre: Point,
    /// The direction of reading, as a unit vector.
    pub along: Vec2,
    pub length: f64,
    pub height: f64,
}

impl Strip {
    fn turned_over(self) -> Self {
        Self { along: -self.along, ..self }
    }

    fn is_line(&self) -> bool {
        self.length > self.height * 3.0
    }
}

pub(super) struct Recognised {
    pub page: Page,
    /// Some lines were found that couldn't be read.
    pub is_partial: bool,
}

pub(super) struct Recogniser {
    finder: Model,
    reader: Model,
    /// What each of the reader's outputs stands for. The first is no letter at all.
    alphabet: Vec<String>,
    threads: Arc<ThreadPool>,
}

impl Recogniser {
    /// Loaded once, when a picture first needs it.
    pub fn get() -> Result<&'static Self, Error> {
        static LOADED: OnceLock<Option<Recogniser>> = OnceLock::new();
        LOADED.get_or_init(Self::load).as_ref().ok_or(Error::NoRecognition)
    }

    fn load() -> Option<Self> {
        let load = |file| ModelOptions::with_all_ops().prepack_weights(true).load_file(file).ok();
        let [finder, reader] = networks::files()?;
        let (finder, reader) = std::thread::scope(|scope| {
            let finder = scope.spawn(|| load(finder));
            let reader = load(reader);
            Some((finder.join().ok()??, reader?))
        })?;
        let letters = reader.metadata().get("character")?.lines();
        let alphabet = [""].into_iter().chain(letters).chain([" "]).map(String::from).collect();
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = Arc::new(ThreadPool::with_num_threads(cores.min(MOST_THREADS)));
        Some(Self { finder, reader, alphabet, threads })
    }

    /// Reads the lines whose centres are wanted, whichever way up the picture is.
    /// `to_page` takes its pixels to the units of `is_wanted` and of the result.
    pub fn recognise(
        &self,
        picture: &GrayImage,
        to_page: Affine,
        is_wanted: impl Fn(Point) -> bool,
    ) -> Result<Recognised, Error> {
        let (mut strips, mut along) = self.find(picture)?;
        strips.retain(|strip| is_wanted(to_page * strip.centre));
        strips.sort_by(|a, b| b.length.total_cmp(&a.length));
        let (samples, rest) = strips.split_at(strips.len().min(4));
        let mut lines = self.read_all(picture, samples.to_vec())?;
        let mut rest = rest.to_vec();
        if sureness(&lines) < 0.5 {
            let turned = self.read_all(picture, samples.iter().map(|it| it.turned_over()).collect())?;
            if sureness(&turned) > sureness(&lines) + 0.1 {
                (lines, along) = (turned, -along);
                rest.iter_mut().for_each(|strip| *strip = strip.turned_over());
            }
        }
        lines.extend(self.read_all(picture, rest)?);
        let is_sideways = |line: &Reading| line.strip.along.dot(along).abs() < 0.5;
        for line in lines.iter_mut().filter(|line| is_sideways(line) && line.certainty < CERTAIN) {
            let turned = self.read(picture, line.strip.turned_over())?;
            if turned.certainty > line.certainty {
                *line = turned;
            }
        }
        let is_partial = lines.iter().any(|line| !line.is_legible() && !line.is_speck());
        lines.retain(Reading::is_legible);
        Ok(Recognised { page: page(&lines, along, to_page), is_partial })
    }

    /// The text of one strip, if it is legible.
    pub fn read_words(&self, picture: &GrayImage, strip: Strip) -> Option<String> {
        let line = self.read(picture, strip).ok().filter(Reading::is_legible)?;
        Some(line.words.into_iter().map(|word| word.text).collect())
    }

    fn read_all(&self, picture: &GrayImage, strips: Vec<Strip>) -> Result<Vec<Reading>, Error> {
        self.threads.run(|| strips.into_par_iter().with_max_len(1).map(|it| self.read(picture, it)).collect())
    }

    /// Both networks take the same grey in three channels, from -1 for black to 1 for white.
    fn run(&self, model: &Model, grey: &[f32], width: usize) -> Result<Vec<f32>, Error> {
        let input = NdTensor::from_data([1, 3, grey.len() / width, width], grey.repeat(3));
        let options = RunOptions::default().with_thread_pool(Some(self.threads.clone()));
        let output = model.run_one(input.into(), Some(options)).map_err(|_| Error::NoRecognition)?;
        Ok(Tensor::<f32>::try_from(output).map_err(|_| Error::NoRecognition)?.into_data())
    }
}

/// From 0 to 1. Guesses count for next to nothing, so that lines in an unknown script have no say.
fn sureness(lines: &[Reading]) -> f32 {
    lines.iter().map(|line| line.certainty.powi(10)).sum::<f32>() / lines.len().max(1) as f32
}

/// Lines that are nearly parallel, or nearly of one size, were so on paper.
fn page(lines: &[Reading], along: Vec2, to_page: Affine) -> Page {
    let mut sizes: Vec<_> = lines.iter().flat_map(|line| line.words.iter().map(|_| line.size())).collect();
    let usual = median(&mut sizes).unwrap_or(1.0);
    let mut page = Page::default();
    for line in lines {
        let size = if (0.7..1.3).contains(&(line.size() / usual)) { usual } else { line.size() };
        let is_parallel = line.strip.along.dot(along) > (PI / 18.0).cos();
        line.draw(if is_parallel { along } else { line.strip.along }, size, to_page, &mut page);
    }
    page
}
