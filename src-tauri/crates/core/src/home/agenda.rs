//! Deadlines and dated tasks across engagements. They are for the user's eyes only, and never reach a model.

use std::collections::HashSet;
use std::path::Path;

use icalendar::{Alarm, Calendar, Component, Event, EventLike, Property};
use jiff::ToSpan;
use umc_protocol::text::fold;
use umc_record::{Digest, Entry, Kind};

use crate::consent::{confirm, refusal};
use crate::engagement::store::Store;
use crate::memory::{deadlines, tasks};
use crate::view::{Agenda, Deadline, SessionRow};
use crate::{Answer, Ask, Need, Question, Result, Unlocked, count, save_text, today};

/// At nine in the morning: a week before, the day before, and on the day.
const REMINDERS: [&str; 3] = ["-P6DT15H", "-PT15H", "PT9H"];

fn lines_of(store: &Store, session: &SessionRow, entry: &Entry) -> Result<Vec<Deadline>> {
    let (kind, confirmed) = (entry.header.kind, deadlines::confirmed(entry).is_some());
    let line = |(place, date)| {
        Ok(Deadline {
            date,
            session: session.clone(),
            entry: entry.number(),
            kind,
            text: entry.text().to_owned(),
            anchor: kind == Kind::Anchor,
            confirmed,
            identity: (deadlines::identity(store, entry)?, place),
        })
    };
    deadlines::of(entry).into_iter().enumerate().map(line).collect()
}

fn add_engagement(agenda: &mut Agenda, store: &Store, session: &SessionRow) -> Result<()> {
    let met = deadlines::met(store)?;
    let [anchors, status, tasks] = [Kind::Anchor, Kind::State, Kind::Task].map(|kind| store.current(kind));
    for entry in [anchors?, store.notes_with_deadlines()?, status?, tasks?].iter().flatten() {
        for line in lines_of(store, session, entry)? {
            let is_met = met.get(&(line.identity.0, line.date)) == Some(&true);
            if is_met { &mut agenda.done } else { &mut agenda.open }.push(line);
        }
    }
    let finished = tasks::finished(store, Some(today().saturating_sub(7.days())))?;
    for entry in store.entries(&finished.iter().filter_map(|task| task.entry).collect::<Vec<_>>())? {
        agenda.done.extend(lines_of(store, session, &entry)?);
    }
    Ok(())
}

fn event(deadline: &Deadline, secret: &str, with_names: bool) -> Event {
    let Deadline { date, session: SessionRow { profile, .. }, entry, text, identity: (fact, place), .. } =
        deadline;
    let uid = Digest::of(format!("{secret} {} {fact} {place}", profile.id).as_bytes());
    let summary = match deadline.kind {
        _ if with_names => format!("{}: {text}", profile.client),
        Kind::Task => "Task (UMC Vault)".into(),
        _ => "Deadline (UMC Vault)".into(),
    };
    let mut start = Property::new("DTSTART", date.strftime("%Y%m%d").to_string());
    start.add_parameter("VALUE", "DATE");
    let mut event = Event::new();
    // A later version has a higher number, which is what makes a calendar move its event.
    event.uid(&uid.to_string()[..32]).sequence(*entry).summary(&summary).append_property(start);
    if with_names {
        event.description(&profile.title);
    }
    for trigger in REMINDERS {
        let mut alarm = Alarm::display(&summary, icalendar::Trigger::before_start(Default::default()));
        event.alarm(alarm.append_property(Property::new("TRIGGER", trigger)).done());
    }
    event.done()
}

/// Whether the file is to hold names. Unless the user has said so already, they choose in the question.
fn ask_about_names(events: usize, with_names: bool, ask: &dyn Ask) -> Result<bool> {
    const COPIED: &str = "Calendars often copy what they hold to other computers.";
    let holds = format!("The file holds {}, with reminders", count(events, "deadline"));
    if with_names {
        let mut question = Question::new("Export the deadlines?", "Export", Need::OwnAct);
        question.say(format!("{holds}, clients' names and the wording.")).say(COPIED);
        return confirm(ask, &question).map(|_| true);
    }
    let question = Question::new("Put clients' names in the calendar?", "Dates only", Need::OwnAct);
    let mut question = Question { other: Some("With names"), ..question };
    question.say(format!("{holds}.")).gap();
    question.say("With names, each event gives the client and says what is due.").say(COPIED).gap();
    question.say("With dates only, it says just that something is due.");
    match ask.ask(&question) {
        Answer::Yes(_) => Ok(false),
        Answer::Other => Ok(true),
        answer => Err(refusal(&question, answer)),
    }
}

impl Unlocked {
    /// What is due in every open engagement. A damaged vault doesn't hide the others' deadlines.
    pub fn agenda(&self) -> Result<Agenda> {
        let (mut agenda, mut rows) = (Agenda::default(), self.engagements()?);
        rows.retain(|row| !row.profile.closed);
        let read = |home: &Self, row: &SessionRow| {
            let mut own = Agenda::default();
            if home
                .engagement(&row.profile.id)
                .with_store(|store| add_engagement(&mut own, store, row))
                .is_err()
            {
                own.unread.push(row.clone());
            }
            Ok(own)
        };
        self.side_by_side(&rows, read, |own| {
            agenda.open.extend(own.open);
            agenda.done.extend(own.done);
            agenda.unread.extend(own.unread);
        })?;
        agenda.open.sort_by_key(|deadline| deadline.date);
        agenda.done.sort_by_key(|deadline| std::cmp::Reverse(deadline.date));
        Ok(agenda)
    }

    /// Writes what is open as iCalendar. Without names an event says only that something is due, since the
    /// deadline's own words can give the client away.
    pub fn export_agenda(&self, path: &Path, with_names: bool, ask: &dyn Ask) -> Result<()> {
        let (mut open, mut seen) = (self.agenda()?.open, HashSet::new());
        open.retain(|it| seen.insert((it.session.profile.id.clone(), it.date, fold(&it.text))));
        let with_names = ask_about_names(open.len(), with_names, ask)?;
        let secret = self.home()?.signing_key()?.signer().fingerprint();
        let mut calendar = Calendar::new();
        for deadline in &open {
            calendar.push(event(deadline, &secret, with_names));
        }
        save_text(path, &calendar.to_string())
    }
}
