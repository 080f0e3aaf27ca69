//! The window's rows. This prepares the homes and the peer's figure; the scripts in `tests/bench` drive the window.

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};
use umc_engine::Plain;
use umc_model::Request;
use umc_testkit::ScriptedServer;

use crate::figures::{Goal, compare, median, output};
use crate::office::{Office, PASSPHRASE};
use crate::writing::{prose_prompt, rate};

const STORY: &str = "Write a long story about a lighthouse keeper, in twenty chapters.";
const TOKENS: u32 = 150;

/// Runs a script that uses the window, and gives its samples by name.
pub fn drive(script: &str, plan: &Value) -> Result<BTreeMap<String, Vec<f64>>> {
    let samples = output(Command::new("node").arg(format!("tests/bench/{script}")).arg(plan.to_string()))?;
    Ok(serde_json::from_str(&samples)?)
}

pub fn replies(office: &mut Office, peer: &mut Plain) -> Result<()> {
    let request = Request { messages: &prose_prompt(STORY), max_tokens: TOKENS, shape: None };
    let runs = 0..office.options.runs;
    let theirs = rate(&runs.clone().map(|_| peer.reply(&request)).collect::<Result<Vec<_>, _>>()?);
    // A home of its own, in which the window finds no other work.
    let mut own = Office::open(office.options)?;
    let sessions = runs.map(|_| own.session(0)).collect::<Result<Vec<_>>>()?;
    own.use_engine()?;
    own.app.lock()?;
    let plan = json!({
        "passphrase": PASSPHRASE, "home": own.path("home"), "sessions": sessions, "message": STORY, "tokens": TOKENS,
    });
    let ours = median(drive("replies.js", &plan)?.remove("tokens").unwrap_or_default());
    compare("A reply through the window", ours, "tokens a second", ("the peer", theirs), Goal::Reaches(0.95));
    Ok(())
}

pub fn run(office: &mut Office) -> Result<()> {
    let (count, runs) = (office.options.notes, office.options.runs);
    let mut bare = Office::open(office.options)?;
    let empty = [bare.session(0)?, bare.session(0)?];
    let full = [office.with_notes(count)?, office.with_notes(count + 1)?];
    let talks = (0..runs).map(|_| office.session(0)).collect::<Result<Vec<_>>>()?;
    office.rest()?;

    let server = ScriptedServer::start();
    server.set_context(200_000);
    for bytes in [3_000, 30_000] {
        (0..runs).for_each(|_| server.push(&office.writer.prose(bytes)));
    }
    let plan = json!({
        "runs": runs, "passphrase": PASSPHRASE, "server": server.url(),
        "bare": { "home": bare.path("home"), "sessions": empty },
        "busy": { "home": office.path("home"), "sessions": full },
        "talks": talks,
    });
    let samples = drive("window.js", &plan)?;
    let of = |name: &str| median(samples.get(name).cloned().unwrap_or_default());

    let empty = "an empty Tauri window";
    compare("Launch to the unlock screen", of("launch"), "ms", (empty, of("emptyLaunch")), Goal::None);
    compare("Idle memory, locked", of("locked"), "MB", (empty, of("emptyMemory")), Goal::None);
    compare("Idle memory, unlocked", of("unlocked"), "MB", (empty, of("emptyMemory")), Goal::None);
    let what = format!("Switch until painted, {count} notes");
    compare(&what, of("busySwitch"), "ms", ("two empty sessions", of("bareSwitch")), Goal::Within(2.0));
    compare(
        "A reply of 30 kB until painted",
        of("longReply"),
        "ms",
        ("3 kB", of("reply")),
        Goal::Within(12.0),
    );
    compare("The record's 20th page", of("latePage"), "ms", ("its 2nd", of("earlyPage")), Goal::None);
    Ok(())
}
