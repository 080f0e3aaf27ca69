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
mod writing;

use std::path::PathBuf;
use std::sync::Once;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use umc_core::Job;
use umc_engine::BestAt::{self, FewTokens, LongPrompts};
use umc_engine::Plain;

use crate::office::Office;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Row {
    /// The first word after a switch of client
    Switch,
    /// The first word in a long conversation, reopened after a restart
    Restart,
    /// A second question about an attached document
    Attached,
    /// Tokens a second in revising, quoting, proposing and other replies
    Writing,
    /// From the end of a reply to its cards
    Cards,
    /// Tokens a second through the window
    Replies,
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
    /// Launch, idle memory, switching, long replies and paging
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
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=50))]
    runs: u32,
    /// Decides all of the input
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The memory contract's own prompt, for the peer. Without it, `switch` is skipped.
    #[arg(long, value_name = "FILE")]
    contract: Option<PathBuf>,
}

/// A path that `cargo xtask bench` passes on.
fn given(variable: &str) -> Result<PathBuf> {
    let path = std::env::var_os(variable).map(PathBuf::from);
    path.ok_or_else(|| anyhow::anyhow!("{variable} isn't set; start this as `cargo xtask bench`"))
}

/// Runs a row that has llama.cpp as its peer, with the model file that the app is given.
fn beside_peer(
    office: &mut Office,
    best_at: BestAt,
    row: fn(&mut Office, &mut Plain) -> Result<()>,
) -> Result<()> {
    static INTRODUCTION: Once = Once::new();
    let ours = umc_model::instructions(&Job::default())?.join(" ");
    Plain::with(&given("UMC_LAPTOP_MODEL")?, None, best_at, |peer| {
        let theirs = peer.instructions().join(" ");
        INTRODUCTION
            .call_once(|| println!("Our engine's instructions: {ours}\nThe peer's instructions: {theirs}"));
        row(office, peer)
    })?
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
            Row::Switch => beside_peer(&mut office, LongPrompts, chat::after_switch),
            Row::Restart => beside_peer(&mut office, LongPrompts, chat::after_restart),
            Row::Attached => beside_peer(&mut office, FewTokens, chat::second_question),
            Row::Writing => beside_peer(&mut office, FewTokens, writing::run),
            Row::Cards => beside_peer(&mut office, FewTokens, writing::cards),
            Row::Replies => beside_peer(&mut office, FewTokens, window::replies),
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
