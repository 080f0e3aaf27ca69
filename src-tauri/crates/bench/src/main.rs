//! Times UMC Vault and its peers in one run, on input made from a seed. `cargo xtask bench` builds and installs
//! what it needs, and starts it in the checkout's root. The method is in `docs/speed.md`.

mod chat;
mod conversations;
mod drafts;
mod embedding;
mod figures;
mod find;
mod hostile;
mod memory;
mod office;
mod record;
mod scans;
mod talk;
mod wide;
mod window;
mod writer;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};

use crate::office::Office;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Row {
    /// The first token after a switch, beside llama-server
    Switch,
    /// The first token of a later turn
    Turn,
    /// What the laptop model answers and proposes, on messages with known results
    Talk,
    /// Recall, saving, and `umc recall` from its start, beside mem0
    Memory,
    /// The search over every engagement, beside a search of one
    Find,
    /// Opening many conversations, and a long one
    Conversations,
    /// Comparing documents and their timeline, at two lengths
    Drafts,
    /// Embedding a PDF beside fastembed, and the first question about a new one
    Embedding,
    /// Export and verify
    Record,
    /// Launch, idle memory, switching, tokens a second, long replies and paging
    Window,
    /// Every other command, at two sizes
    Wide,
    /// Recognising clean and poor scans, beside Tesseract
    Scans,
    /// The reply parser and the guard on their worst input
    Hostile,
}

#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Options {
    /// The rows to run; all, if none is named
    rows: Vec<Row>,
    /// The usual number of notes. A tenth and ten times as many are used too.
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(100..=50_000))]
    notes: u32,
    /// How many notes are really embedded. The others get one of those vectors, perturbed.
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..))]
    embedded: u32,
    /// How often slow work is repeated for a median
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..=50))]
    runs: u32,
    /// Decides all of the input
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The memory contract's own prompt, for llama-server. Without it, `switch` is skipped.
    #[arg(long, value_name = "FILE")]
    contract: Option<PathBuf>,
}

/// A path that `cargo xtask bench` passes on.
fn given(variable: &str) -> Result<PathBuf> {
    let path = std::env::var_os(variable).map(PathBuf::from);
    path.ok_or_else(|| anyhow::anyhow!("{variable} isn't set; start this as `cargo xtask bench`"))
}

fn main() {
    umc_engine::serve_if_worker();
    let outcome = run().inspect_err(|error| eprintln!("{error:#}"));
    umc_worker::exit(if outcome.is_ok() { 0 } else { 1 })
}

fn run() -> Result<()> {
    let options = Options::parse();
    let rows = if options.rows.is_empty() { Row::value_variants() } else { &options.rows };
    let (mut office, mut failed) = (Office::open(&options)?, Vec::new());
    for row in rows {
        let outcome = match row {
            Row::Switch => chat::after_switch(&mut office),
            Row::Turn => chat::later_turns(&mut office),
            Row::Talk => talk::run(&mut office),
            Row::Memory => memory::run(&mut office),
            Row::Find => find::run(&options),
            Row::Conversations => conversations::run(&mut office),
            Row::Drafts => drafts::run(&mut office),
            Row::Embedding => embedding::run(&mut office),
            Row::Record => record::run(&mut office),
            Row::Window => window::run(&mut office),
            Row::Wide => wide::run(&options),
            Row::Scans => scans::run(&options),
            Row::Hostile => hostile::run(&options),
        };
        if let Err(error) = outcome.and_then(|()| office.rest()) {
            eprintln!("{row:?}: {error:#}");
            failed.push(row);
        }
    }
    ensure!(failed.is_empty(), "these rows couldn't be measured: {failed:?}");
    Ok(())
}
