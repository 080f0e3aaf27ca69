//! `umc session` and `umc agenda`.

use std::path::PathBuf;

use serde_json::json;
use umc_core::view::{Change, NewSession, SessionRow};
use umc_core::{App, Result};

use crate::Done;
use crate::args::{Session, SessionSet, Target};
use crate::console::Console;

fn line(SessionRow { profile, .. }: &SessionRow) -> String {
    let marks = [(profile.closed, "  (closed)"), (profile.hold, "  (on hold)")];
    let marks: String = marks.iter().filter(|(is, _)| *is).map(|(_, mark)| *mark).collect();
    format!("{}\t{}\t{}{marks}", profile.id, profile.client, profile.title)
}

fn hold(app: &App, console: &Console, target: Target, on: bool) -> Result<()> {
    match target.id {
        Some(id) => app.change_session(&id, Change::Hold { on }, console),
        None => app.hold_all(on, console),
    }
}

fn set(app: &App, console: &Console, set: SessionSet) -> Result<()> {
    let profile = app.overview(&set.id)?.session.profile;
    let (client, title) = (set.client.unwrap_or(profile.client), set.title.unwrap_or(profile.title));
    let host = |host: String, allow| Change::Host { host: host.to_lowercase(), allow };
    let changes = [
        Some(Change::Renamed { client, title }),
        set.transcripts.map(|it| Change::Transcripts { keep: it.is_on() }),
        set.sensitive.map(|it| Change::Sensitive { allow: it.is_on() }),
        (set.no_retention || set.retain_until.is_some())
            .then_some(Change::Retention { until: set.retain_until }),
        set.allow_host.map(|it| host(it, true)),
        set.forbid_host.map(|it| host(it, false)),
    ];
    changes.into_iter().flatten().try_for_each(|change| app.change_session(&set.id, change, console))
}

pub fn run(app: &App, console: &Console, command: Session) -> Done {
    match command {
        Session::New { id, client, title, keep_transcripts, allow_sensitive, retain_until } => {
            let (title, id) = (title.unwrap_or_else(|| id.clone()), Some(id));
            let id = app.new_session(NewSession {
                id,
                client,
                title,
                keep_transcripts,
                allow_sensitive,
                retain_until,
            })?;
            app.carry_over(&id, console)?;
            return console.show(json!({ "id": id }), |_| []);
        }
        Session::List => {
            return console.show(app.sessions()?, |rows| rows.iter().map(line).collect::<Vec<_>>());
        }
        Session::Destroy { id } => {
            let text = app.destroy(&id, console)?.map(|certificate| certificate.text);
            return console
                .show(json!({ "certificate": text }), |_| text.as_deref().map(|it| it.trim_end().into()));
        }
        Session::Certificates => {
            return console
                .show(app.certificates()?, |all| all.iter().map(|it| it.text.clone()).collect::<Vec<_>>());
        }
        Session::Set(changes) => set(app, console, changes)?,
        Session::Hold(target) => hold(app, console, target, true)?,
        Session::Release(target) => hold(app, console, target, false)?,
        Session::Close { id } => app.change_session(&id, Change::Closed, console)?,
        Session::Reopen { id } => app.change_session(&id, Change::Reopened, console)?,
        Session::Accept { id } => app.accept_record(&id, console)?,
    }
    console.done()
}

pub fn agenda(app: &App, console: &Console, out: Option<PathBuf>, with_names: bool) -> Done {
    if let Some(path) = out {
        return app.export_agenda(&path, with_names, console).and_then(|()| console.done());
    }
    console.show(app.agenda()?, |deadlines| {
        deadlines
            .iter()
            .map(|it| format!("{}\t{}\t{}", it.date, it.session.profile.client, it.text))
            .collect::<Vec<_>>()
    })
}
