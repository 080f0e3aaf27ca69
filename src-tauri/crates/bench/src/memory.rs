//! Recall and saving, beside mem0.

use std::io::Write;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::json;
use umc_core::Job;

use crate::figures::{Goal, compare, median, median_of, output, since, state, timed};
use crate::given;
use crate::office::Office;

const SAMPLES: u32 = 41;
const HITS: usize = 10;
/// Between two saves, so that the last one's embedding is done, as it is between a user's.
const PAUSE: Duration = Duration::from_millis(60);

/// Milliseconds, as the driver prints them.
#[derive(Deserialize)]
struct Mem0 {
    search: Vec<f64>,
    add: Vec<f64>,
}

fn mem0(task: &str, store: &str, input: &str) -> Result<String> {
    let mut driver = Command::new(given("UMC_MEM0_PYTHON")?);
    output(
        driver.arg(given("UMC_MEM0_DRIVER")?).arg(task).arg(given("UMC_BENCH_CACHE")?.join(store)).arg(input),
    )
}

/// The median times of a search, and of a save.
fn ours(office: &mut Office, count: u32, questions: &[String], more: &[String]) -> Result<(f64, f64)> {
    let id = office.with_notes(count)?;
    office.app.engagement(&id)?.enter()?;
    let first = timed(|| office.app.engagement(&id)?.recall(&questions[..1], HITS, &Job::default()))?;
    state(&format!("First recall after a switch, {count} notes"), first, "ms");
    let search = median_of(questions, |question| {
        let started = Instant::now();
        let found = office.app.engagement(&id)?.search(question, &[], None, HITS)?;
        ensure!(found.keywords_only.is_none(), "the search wasn't a hybrid one");
        Ok(since(started))
    })?;
    let save = median_of(more, |note| {
        std::thread::sleep(PAUSE);
        timed(|| office.save(&id, note.clone(), false, None))
    })?;
    std::thread::sleep(PAUSE);
    Ok((search, save))
}

/// What the disk takes to make one page durable.
fn flush(office: &Office) -> Result<f64> {
    let mut file = std::fs::File::create(office.path("flushed"))?;
    median_of(0..SAMPLES, |_| {
        std::thread::sleep(PAUSE);
        timed(|| file.write_all(&[1; 4096]).and_then(|()| umc_worker::flush(&file)))
    })
}

pub fn run(office: &mut Office) -> Result<()> {
    let (count, runs) = (office.options.notes, office.options.runs);
    let questions: Vec<_> = (0..SAMPLES).map(|_| office.writer.question()).collect();
    let more = office.writer.notes(SAMPLES);

    let store = format!("mem0-{}-{count}", office.options.seed);
    let input = json!({ "notes": office.notes(count), "questions": questions, "more": more });
    let input = office.file("mem0.json", &input.to_string())?;
    let theirs: Mem0 = serde_json::from_str(&mem0("measure", &store, &input.to_string_lossy())?)?;
    let asked = || questions.iter().cycle().take(runs as usize);
    let their_start = median_of(asked(), |question| timed(|| mem0("answer", &store, question)))?;

    let (small, large) = (count / 10, count * 10);
    let (_, small_save) = ours(office, small, &questions, &more)?;
    let (search, save) = ours(office, count, &questions, &more)?;
    let (large_search, large_save) = ours(office, large, &questions, &more)?;
    let id = office.with_notes(count)?;
    let start = median_of(asked(), |question| office.umc(&["recall", &id, question]))?;
    let unlock = median_of(0..runs, |_| office.umc(&["settings"]))?;

    let what = |work: &str, count| format!("{work}, {count} notes");
    compare(&what("Recall", count), search, "ms", ("mem0", median(theirs.search)), Goal::Faster(20.0));
    compare(&what("Recall", large), large_search, "ms", ("a tenth as many", search), Goal::Within(3.0));
    compare(&what("Save", count), save, "ms", ("mem0", median(theirs.add)), Goal::None);
    compare(&what("Save", large), large_save, "ms", ("a hundredth as many", small_save), Goal::Within(1.25));
    state("Writing and flushing one page", flush(office)?, "ms");
    compare(&what("umc recall from its start", count), start, "ms", ("mem0", their_start), Goal::Faster(8.0));
    state("umc, only unlocking", unlock, "ms");
    Ok(())
}
