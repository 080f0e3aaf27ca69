//! `umc chat`, `review`, `briefing` and `reset`.

use std::io::{BufRead, IsTerminal, Read, stdin};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use umc_core::view::{Card, CardStatus, Code, EntryNo, Exchange, Input, Overview, Streaming};
use umc_core::{App, Engagement, Error, Job, MAX_MESSAGE_CHARS, Result};

use crate::args::{Pick, Which};
use crate::console::{Console, complain, read_text, tell, text_of};
use crate::memory::{marked, warn_of_crowding};
use crate::sources::{Sources, progress_line, read_as_json};
use crate::{Done, days};

fn proposal(card: &Card) -> Value {
    match &card.input {
        Input::State(state) => {
            json!({ "kind": "state", "text": state.summary, "scope": "project", "state": state, "similar": null })
        }
        Input::Note(note) => {
            let is_anchor = note.anchor || card.replaced().is_some_and(|old| old.anchor);
            let kind = match (is_anchor, card.update || card.replaced().is_some()) {
                (true, true) => "anchor_update",
                (true, false) => "anchor",
                (false, _) => "note",
            };
            let (similar, redline) = card.similar.as_ref().map(|old| (&old.text, &old.redline)).unzip();
            json!({ "kind": kind, "text": note.text, "scope": note.scope, "replaces": note.replaces, "similar": similar, "redline": redline, "flags": card.flags, "deadlines": note.deadlines })
        }
    }
}

fn refusals(exchange: &Exchange) -> impl Iterator<Item = &String> {
    let by_guard = exchange.cards.iter().filter_map(|card| match &card.status {
        CardStatus::Refused { why, .. } => Some(why),
        _ => None,
    });
    exchange.refused.iter().chain(by_guard)
}

fn as_json(exchange: &Exchange) -> Value {
    let with = |status| exchange.cards.iter().filter(move |card| card.status == status);
    json!({
        "proposals": with(CardStatus::Waiting).map(proposal).collect::<Vec<_>>(),
        "suggestions": with(CardStatus::Suggested).map(Card::text).collect::<Vec<_>>(),
        "suggested": with(CardStatus::Suggested).map(proposal).collect::<Vec<_>>(),
        "known": with(CardStatus::Known).map(Card::text).collect::<Vec<_>>(),
        "requests": exchange.requests,
        "refused": refusals(exchange).map(|why| json!({ "why": why })).collect::<Vec<_>>(),
        "notices": exchange.notices,
        "off_record": exchange.off_record,
        "read": exchange.read.iter().map(read_as_json).collect::<Vec<_>>(),
    })
}

/// What the app has to say under a reply.
fn remarks(exchange: &Exchange) -> Vec<String> {
    let beside = |card: &Card| match &card.similar {
        Some(old) => format!("{}\n  Beside entry {}: {}", days::dated(card), old.entry, marked(&old.redline)),
        None => days::dated(card),
    };
    let cards = exchange.cards.iter().filter_map(|card| match card.status {
        CardStatus::Waiting => Some(format!("Proposed: {}", beside(card))),
        CardStatus::Suggested => Some(format!("Remember this? /remember {}: {}", card.id, beside(card))),
        CardStatus::Known => Some(format!("Already in memory: {}", card.text())),
        _ => None,
    });
    let requests = exchange.requests.iter().map(|topic| format!("Looked up: {topic}"));
    let refusals = refusals(exchange).map(|why| format!("Refused: {why}"));
    exchange
        .notices
        .iter()
        .cloned()
        .chain(exchange.read.iter().map(|read| format!("Rests on {read}.")))
        .chain(requests)
        .chain(refusals)
        .chain(cards)
        .map(|it| format!("* {it}"))
        .collect()
}

/// The reply with the notes that are shown under it. For a reset it is the app's own.
fn reply(exchange: &Exchange) -> String {
    match exchange.kept.as_deref() {
        None if exchange.closest.is_empty() => exchange.prose.clone(),
        None => {
            let notes: String = exchange.closest.iter().map(|note| format!("\n- {}", note.text)).collect();
            format!("{}\n\nClosest on file:{notes}", exchange.prose)
        }
        Some([]) => "The turns so far and the temporary notes are cleared. Memory holds nothing else.".into(),
        Some(kept) => {
            format!(
                "The turns so far and the temporary notes are cleared. Still kept:\n- {}",
                kept.join("\n- ")
            )
        }
    }
}

fn restatement(overview: &Overview) -> String {
    let profile = &overview.session.profile;
    let mut lines = vec![format!("{}: {}", profile.client, profile.title)];
    lines.extend(overview.anchors.iter().map(|anchor| format!("Anchor: {}", anchor.text)));
    if let Some(state) = overview.state.as_ref().map(|stored| &stored.state) {
        lines.push(format!("Where things stand: {}", state.summary));
        lines.extend(state.blockers.iter().map(|blocker| format!("Blocker: {blocker}")));
        lines.extend(state.deadline.iter().map(|deadline| format!("Deadline: {deadline}")));
    }
    lines.extend(overview.tasks.iter().filter(|task| !task.done).map(|task| format!("Next: {}", task.text)));
    lines.join("\n")
}

fn turn(engagement: &Engagement, console: &Console, message: &str) -> Result<()> {
    ask(engagement, console, Some(message), None)
}

/// Asks the last message again, with all of the first document that the model had only a part of.
fn read_all(engagement: &Engagement, console: &Console) -> Result<()> {
    let read = engagement.chat()?.turns.pop().map(|turn| turn.read).unwrap_or_default();
    let partial = read.iter().find(|it| it.passages < it.of).ok_or(Error::NoSuch("document left to read"))?;
    ask(engagement, console, None, Some(partial.document))
}

fn ask(
    engagement: &Engagement,
    console: &Console,
    message: Option<&str>,
    read_all: Option<EntryNo>,
) -> Result<()> {
    // A terminal can't take text back, so a reply that changes its start is printed anew.
    let (mut printed, live) = (String::new(), !console.options.json && std::io::stdout().is_terminal());
    let mut print = |prose: &str| {
        let _ =
            console.write(&prose.strip_prefix(&printed).map_or_else(|| format!("\n{prose}"), str::to_owned));
        printed = prose.to_owned();
    };
    let (mut units, started, mut first_token) = (Vec::new(), Instant::now(), None);
    let status = console.status_line();
    status.set_message("Waiting for the model…");
    let mut show = |update: Streaming| {
        if let Some(progress) = &update.reading {
            return status.set_message(progress_line(progress));
        }
        if first_token.is_none() {
            status.finish_and_clear();
        }
        first_token.get_or_insert_with(|| started.elapsed().as_secs_f64());
        if live {
            units.truncate(update.keep as usize);
            units.extend(update.more.encode_utf16());
            print(String::from_utf16_lossy(&units).trim_end());
        }
    };
    let exchange = engagement.send_in_place_of(None, read_all, message, console, &Job::default(), &mut show);
    status.finish_and_clear();
    let exchange = exchange?;
    if !console.options.json {
        print(&(reply(&exchange) + "\n"));
    }
    engagement.propose(&Job::default())?;
    let exchange = engagement.chat()?.turns.pop().unwrap_or(exchange);
    let mut line = as_json(&exchange);
    line["first_token_seconds"] = first_token.into();
    line["prose"] = exchange.prose.as_str().into();
    line["closest"] = exchange.closest.iter().map(|note| note.text.as_str()).collect();
    line["reply"] = reply(&exchange).into();
    let sources = Sources::of(engagement.sourced_reply(exchange.id)?);
    sources.add_to(&mut line);
    console.show(line, |_| sources.remarks().chain(remarks(&exchange)))?;
    let proposed = exchange.cards.iter().filter(|card| card.status == CardStatus::Waiting);
    engagement.review_cards(&proposed.map(|card| card.id).collect::<Vec<_>>(), console)
}

/// What the app had to say about a message that gave no turn.
fn tell_notices(engagement: &Engagement) {
    engagement.chat().iter().flat_map(|chat| &chat.notices).for_each(|notice| tell(notice));
}

/// The saved prompt that a line names after its slash. Any other line is a message as it stands.
fn message_of(app: &App, line: &str) -> Result<String> {
    match line.strip_prefix('/').map(|name| app.unlocked()?.saved_prompt(name)) {
        None | Some(Err(Error::NoSuch(_))) => Ok(line.to_owned()),
        Some(prompt) => Ok(prompt?.text),
    }
}

fn attach(engagement: &Engagement, names: &[String]) -> Result<()> {
    let documents = names.iter().map(|name| engagement.document_named(name)).collect::<Result<Vec<_>>>()?;
    if documents.is_empty() { Ok(()) } else { engagement.attach(&documents) }
}

fn obey(app: &App, engagement: &Engagement, console: &Console, line: &str) -> Result<()> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let (word, rest) = (word.trim_end_matches([':', ',']).to_lowercase(), rest.trim());
    match (word.as_str(), rest.parse()) {
        ("/off" | "/on", _) => {
            let off = word == "/off";
            engagement.set_off_record(off)?;
            tell(if off { "Off the record: nothing is stored until /on." } else { "Back on the record." });
            if rest.is_empty() { Ok(()) } else { turn(engagement, console, rest) }
        }
        ("/review", _) if rest.is_empty() => engagement.review(console),
        ("/all", _) if rest.is_empty() => read_all(engagement, console),
        ("/remember", Ok(card)) => engagement.save_card(card, None, console),
        _ if line.is_empty() => Ok(()),
        _ => turn(engagement, console, &message_of(app, line)?),
    }
}

/// Has Ctrl-C end the conversation as the end of input does, so that its last turn enters the record.
fn end_on_interrupt(app: &App) -> Result<()> {
    let (app, caught) = (app.clone(), Arc::new(AtomicBool::new(false)));
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, caught.clone())?;
    }
    std::thread::spawn(move || {
        while !caught.load(Ordering::Relaxed) {
            std::thread::sleep(Duration::from_millis(50));
        }
        let _ = app.end();
        signal_hook::low_level::exit(1);
    });
    Ok(())
}

/// The next line of input. One past the limit is cut there, for the use case to refuse.
fn next_line() -> Result<Option<String>> {
    let (mut input, mut line) = (stdin().lock(), Vec::new());
    let limit = 4 * MAX_MESSAGE_CHARS + 4;
    if (&mut input).take(limit as u64).read_until(b'\n', &mut line)? == limit && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok((!line.is_empty()).then(|| umc_documents::decode(&line)))
}

/// Ends the conversation, whose last turn then enters the record where conversations are kept.
fn end(app: &App, engagement: &Engagement, console: &Console) -> Result<()> {
    let session = engagement.overview()?.session;
    if session.waiting > 0 {
        tell("The proposals that had no yes at a terminal were not stored in memory.");
        if let Some(id) = engagement.chat()?.conversation.filter(|_| session.profile.keep_transcripts) {
            tell(&format!("They wait in conversation {id}."));
        }
    }
    // Without it, the next run only takes longer.
    let _ = engagement.save_engine_state();
    app.quit(console)
}

pub fn chat(
    app: &App,
    engagement: &Engagement,
    console: &Console,
    which: Option<Which>,
    attached: &[String],
    model: Pick,
) -> Done {
    crate::conversation::open(engagement, which)?;
    attach(engagement, attached)?;
    crate::model::use_for_now(app, model)?;
    end_on_interrupt(app)?;
    let restatement = restatement(&engagement.enter()?);
    if console.options.json {
        tell(&restatement)
    } else {
        console.write(&(restatement + "\n"))?
    }
    if engagement.chat()?.view_from.is_some() {
        tell("The model doesn't see all of this conversation. Say again whatever it needs.");
    }
    let (mut all_answered, mut has_warned) = (true, false);
    loop {
        has_warned = has_warned || warn_of_crowding(engagement);
        if stdin().is_terminal() {
            eprint!("\n{}> ", if engagement.chat()?.off_record { "(off the record) " } else { "" });
        }
        let Some(line) = next_line()? else { break };
        let outcome = obey(app, engagement, console, line.trim());
        if outcome.is_err() {
            tell_notices(engagement);
        }
        match outcome {
            Err(Error::Io(error)) => return app.quit(console).and(Err(error.into())),
            Err(error) if error.code() != Code::Cancelled => {
                all_answered = false;
                complain(&error);
                console.show(json!({ "reply": "", "error": error.sentence() }), |_| [])?;
            }
            _ => {}
        }
    }
    end(app, engagement, console).map(|()| all_answered)
}

pub fn review(app: &App, engagement: &Engagement, console: &Console, file: &Path, dry_run: bool) -> Done {
    let text = read_text(file)?;
    if text.trim().is_empty() {
        tell("The reply is empty; copy it again.");
    }
    let exchange =
        if dry_run { engagement.preview_reply(&text)? } else { engagement.paste_reply(&text, console)? };
    let mut result = as_json(&exchange);
    result["prose"] = exchange.prose.as_str().into();
    let sources = Sources::of(if dry_run { Vec::new() } else { engagement.sourced_reply(exchange.id)? });
    sources.add_to(&mut result);
    console.show(result, |_| {
        [exchange.prose.clone()].into_iter().chain(sources.remarks()).chain(remarks(&exchange))
    })?;
    if !dry_run {
        engagement.review(console)?;
        end(app, engagement, console)?;
    }
    Ok(true)
}

pub fn briefing(
    engagement: &Engagement,
    console: &Console,
    message: Option<String>,
    attached: &[String],
) -> Done {
    attach(engagement, attached)?;
    let text = engagement.briefing(&text_of(message.unwrap_or_default())?, console);
    tell_notices(engagement);
    let text = text?;
    console.show(json!({ "briefing": text }), |_| [text.clone()])
}

pub fn reset(engagement: &Engagement, console: &Console) -> Done {
    let exchange = engagement.reset()?;
    console.show(json!({ "kept": exchange.kept }), |_| [reply(&exchange)])
}
