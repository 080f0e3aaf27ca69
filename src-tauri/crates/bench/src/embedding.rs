//! Embedding a PDF, beside fastembed, and the first question about one that has no vectors yet.

use std::process::Command;

use anyhow::{Result, ensure};
use serde::Deserialize;
use umc_core::Job;
use umc_model::Embedder;
use umc_vault::Home;

use crate::figures::{Goal, compare, median, median_of, output, state, timed};
use crate::given;
use crate::office::{Office, PASSPHRASE, Yes};
use crate::scans::{PAGES, typeset};

/// More than a page holds.
const PAGE_BYTES: usize = 4_200;
/// As many as a search looks at again.
const RERANKED: usize = 24;

/// As the driver prints it.
#[derive(Deserialize)]
struct Fastembed {
    /// In milliseconds.
    times: Vec<f64>,
    /// The vector of the first text.
    first: Vec<f32>,
}

/// A new session with a PDF of so many full pages.
fn with_pdf(office: &mut Office, pages: usize) -> Result<String> {
    let (id, text) = (office.session(0)?, office.writer.prose(pages * PAGE_BYTES));
    // The page's font has no other letters, and a bracket would end a line's string.
    let text: String = text.chars().filter(|c| c.is_ascii() && !"()\\".contains(*c)).collect();
    let (pdf, _) = typeset(&Vec::from_iter(text.split_whitespace()), &vec![PAGES[0]; pages]);
    office.umc(&["doc", "add", &id, &office.file("minutes.pdf", &pdf)?.to_string_lossy()])?;
    Ok(id)
}

/// What is still to be embedded of a session.
fn pending(office: &Office, id: &str, embedder: &Embedder) -> Result<Vec<String>> {
    let store = Home::unlock(&office.path("home"), PASSPHRASE)?.open(id)?;
    Ok(store.pending(embedder.id(), u32::MAX)?.into_iter().map(|row| row.text).collect())
}

fn embedding(office: &mut Office, embedder: &mut Embedder) -> Result<()> {
    let (runs, job, mut texts) = (office.options.runs, Job::default(), Vec::new());
    // A recall of no topics starts the embedder, and stores every vector.
    let ours = median_of(0..runs, |_| {
        let id = with_pdf(office, 50)?;
        texts = pending(office, &id, embedder)?;
        let time = timed(|| office.app.engagement(&id)?.recall(&[], 1, &job))?;
        ensure!(
            !texts.is_empty() && pending(office, &id, embedder)?.is_empty(),
            "it wasn't embedded in that time"
        );
        Ok(time)
    })?;
    let mut driver = Command::new(given("UMC_FASTEMBED_PYTHON")?);
    driver.arg(given("UMC_FASTEMBED_DRIVER")?).arg(given("UMC_BENCH_CACHE")?.join("e5-onnx"));
    driver.arg(office.file("texts.json", &serde_json::to_string(&texts)?)?).arg(runs.to_string());
    let theirs: Fastembed = serde_json::from_str(&output(&mut driver)?)?;
    let texts: Vec<_> = texts.iter().take(RERANKED).map(String::as_str).collect();
    let first = embedder.passages(&texts[..1], &job)?.concat();
    let cosine: f32 = first.iter().zip(&theirs.first).map(|(a, b)| a * b).sum();
    ensure!(cosine > 0.995, "fastembed's vector has a cosine of {cosine} with ours");
    compare("Embedding a 50-page PDF", ours, "ms", ("fastembed", median(theirs.times)), Goal::Faster(2.0));

    let reranking =
        median_of(0..runs, |_| timed(|| embedder.align(&office.writer.question(), &texts, &job)))?;
    state(&format!("Reranking {RERANKED} of its passages"), reranking, "ms");
    Ok(())
}

/// From a question until its prompt is ready. A model's reading would add the same to every length.
fn first_question(office: &mut Office, embedder: &Embedder, pages: usize) -> Result<f64> {
    median_of(0..office.options.runs, |_| {
        let (id, question, mut prompt) = (with_pdf(office, pages)?, office.writer.question(), String::new());
        let time = timed(|| office.app.engagement(&id)?.briefing(&question, &Yes).map(|it| prompt = it))?;
        ensure!(prompt.contains("DOCUMENT_PASSAGES"), "no passage was found");
        ensure!(pages < 100 || !pending(office, &id, embedder)?.is_empty(), "it waited for every vector");
        Ok(time)
    })
}

pub fn run(office: &mut Office) -> Result<()> {
    let mut embedder = Embedder::open(given("UMC_EMBEDDER")?, &Job::default())?;
    embedding(office, &mut embedder)?;
    let (short, long) = (first_question(office, &embedder, 5)?, first_question(office, &embedder, 500)?);
    let what = "First question about a new 500-page PDF, until its prompt is ready";
    compare(what, long, "ms", ("5 pages", short), Goal::Within(3.0));
    Ok(())
}
