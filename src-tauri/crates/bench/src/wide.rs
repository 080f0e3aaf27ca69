//! Every other feature through `umc` and the window, in a home of the usual size and in one of ten times that.

use anyhow::Result;
use serde_json::json;

use crate::figures::{Goal, compare, median};
use crate::office::{CLIENTS, Office, PASSPHRASE};
use crate::{Options, drafts, window};

/// Each piece of work's name and time, in a home that is `scale` times the usual size.
fn measure(options: &Options, scale: u32) -> Result<Vec<(String, f64)>> {
    let mut office = Office::open(options)?;
    office.grow_to(CLIENTS / 10 * scale)?;
    let (notes, id) = (options.notes * scale, &office.session(0)?);
    office.import(id, notes)?;
    for _ in 0..50 * scale {
        let (old, new) = (office.writer.anchor(), office.writer.anchor());
        office.save(id, new, true, Some(office.save(id, old, true, None)?))?;
    }
    let bytes = |kilobytes: u32| (kilobytes * scale) as usize * 1000;
    let (document, reply) = (office.writer.prose(bytes(300)), office.writer.prose(bytes(100)));
    office.file("report.txt", &document)?;
    office.file("reply.txt", &reply)?;
    let (drafts, question) =
        (&drafts::with_drafts(&mut office, 50 * scale as usize)?, &office.writer.question());

    let mut runs = Vec::new();
    // Entry 1 opened the session, and the notes follow.
    for note in (2..2 + options.runs.min(3)).map(|entry| entry.to_string()) {
        let (spare, home) = (&office.session(0)?, &format!("restored-{note}"));
        let (word, original) = (&format!("{note}.docx"), &format!("{note}.txt"));
        let commands: [(_, &[&str]); _] = [
            ("settings (only unlocking)", &["settings"]),
            ("session list", &["session", "list"]),
            ("agenda", &["agenda"]),
            ("note import", &["note", "import", spare, "notes.jsonl"]),
            ("note import, all known", &["note", "import", spare, "notes.jsonl"]),
            ("session close", &["session", "close", spare]),
            ("session reopen", &["session", "reopen", spare]),
            ("session destroy", &["session", "destroy", spare]),
            ("note list", &["note", "list", id]),
            ("note add", &["note", "add", id, "The lease ends in spring."]),
            ("note erase", &["note", "erase", id, &note]),
            ("doc add", &["doc", "add", id, "report.txt"]),
            ("doc text", &["doc", "text", id, "report.txt"]),
            ("doc remove", &["doc", "remove", id, "report.txt"]),
            ("doc save", &["doc", "save", drafts, "first.txt", "--out", original]),
            ("doc compare", &["doc", "compare", drafts, "first.txt", "second.txt"]),
            ("doc compare --out", &["doc", "compare", drafts, "first.txt", "second.txt", "--out", word]),
            ("timeline", &["timeline", drafts]),
            ("briefing", &["briefing", drafts, question]),
            ("find", &["find", "lease spring"]),
            ("task add", &["task", "add", id, &format!("Send letter {note}."), "--due", "2041-03-01"]),
            ("task list", &["task", "list", id]),
            ("diff", &["diff", id, "--from", &(notes + 50 * scale).to_string()]),
            ("log", &["log", id]),
            ("review", &["review", id, "reply.txt", "--dry-run"]),
            ("check", &["check"]),
            ("backup", &["backup", &format!("{note}.umcbackup")]),
            ("restore", &["restore", &format!("{note}.umcbackup"), "--home", home]),
        ];
        let times = commands.iter().map(|&(name, arguments)| Ok((name, office.umc(arguments)?)));
        runs.push(times.collect::<Result<Vec<_>>>()?);
    }
    let across = |at: usize| median(runs.iter().map(|times| times[at].1).collect());
    let commands = runs[0].iter().enumerate().map(|(at, &(name, _))| (format!("umc {name}"), across(at)));

    let (note, spare) = ("The sluice is opened at dawn.", office.session(0)?);
    office.save(id, note.into(), false, None)?;
    let plan = json!({
        "folder": office.path(""), "passphrase": PASSPHRASE, "session": id, "spare": spare,
        "note": note, "question": question, "drafts": drafts,
    });
    let in_window =
        window::drive("features.js", &plan)?.into_iter().map(|(name, times)| (name, median(times)));
    Ok(commands.chain(in_window).collect())
}

pub fn run(options: &Options) -> Result<()> {
    for ((name, usual), (_, large)) in measure(options, 1)?.into_iter().zip(measure(options, 10)?) {
        compare(&format!("{name}, ten times the size"), large, "ms", ("usual", usual), Goal::None);
    }
    Ok(())
}
