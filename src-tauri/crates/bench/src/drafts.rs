//! Comparing two drafts, and their timeline. The time should follow their length.

use anyhow::{Result, ensure};
use umc_core::Job;
use umc_core::view::Fate;

use crate::figures::{Goal, compare, median_of, timed};
use crate::office::Office;

const PAGE_BYTES: usize = 3_000;
const GOAL: Goal = Goal::Within(12.0);
const WORK: [&str; 4] = [
    "Comparing drafts",
    "Saving that for Word",
    "Comparing unrelated texts",
    "The timeline of three documents",
];

/// A later draft: of every forty clauses two are reworded, one goes, one comes and one moves.
fn revised(office: &mut Office, clauses: &[String]) -> Vec<String> {
    let mut later = clauses.to_vec();
    for run in later.chunks_exact_mut(40) {
        run[3] = run[3].replacen(" the ", " each ", 2);
        run[11] = format!("{} {}", run[11], office.writer.note());
        run[17..30].rotate_left(1);
        run[32..].rotate_left(1);
        run[39] = office.writer.anchor();
    }
    later
}

fn clauses(office: &mut Office, pages: usize) -> Vec<String> {
    office.writer.prose(pages * PAGE_BYTES).split_terminator("\n\n").map(String::from).collect()
}

fn add(office: &Office, id: &str, name: &str, clauses: &[String]) -> Result<()> {
    let numbered =
        clauses.iter().enumerate().map(|(at, text)| format!("{}.{} {text}\n", at / 20 + 1, at % 20 + 1));
    office.file(name, &numbered.collect::<String>())?;
    office.umc(&["doc", "add", id, name]).map(drop)
}

/// A new session with two drafts of so many pages: `first.txt` and `second.txt`.
pub fn with_drafts(office: &mut Office, pages: usize) -> Result<String> {
    let first = clauses(office, pages);
    let (second, id) = (revised(office, &first), office.session(0)?);
    add(office, &id, "first.txt", &first)?;
    add(office, &id, "second.txt", &second)?;
    Ok(id)
}

fn times(office: &mut Office, pages: usize) -> Result<[f64; 4]> {
    let (id, other) = (with_drafts(office, pages)?, clauses(office, pages));
    add(office, &id, "other.txt", &other)?;
    let (engagement, out, job) = (office.app.engagement(&id)?, office.path("changes.docx"), Job::default());
    let named = |name| engagement.document_named(name);
    let (first, second, other) = (named("first.txt")?, named("second.txt")?, named("other.txt")?);
    let rows = engagement.compare_documents(first, second)?.rows;
    ensure!(rows.iter().any(|row| row.fate == Fate::MovedHere), "no move was found");
    ensure!(engagement.timeline(&job)?.dates.len() > pages, "too few dates were found");
    let median = |work: &dyn Fn() -> umc_core::Result<()>| median_of(0..office.options.runs, |_| timed(work));
    Ok([
        median(&|| engagement.compare_documents(first, second).map(drop))?,
        median(&|| engagement.save_comparison(first, second, &out, &job).map(drop))?,
        median(&|| engagement.compare_documents(first, other).map(drop))?,
        median(&|| engagement.timeline(&job).map(drop))?,
    ])
}

pub fn run(office: &mut Office) -> Result<()> {
    let (short, long) = (times(office, 50)?, times(office, 500)?);
    for ((what, long), short) in WORK.into_iter().zip(long).zip(short) {
        compare(&format!("{what}, 500 pages"), long, "ms", ("50 pages", short), GOAL);
    }
    Ok(())
}
