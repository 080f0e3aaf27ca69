//! Carrying a client's permanent notes over to another of their engagements.

use umc_protocol::text::fold;
use umc_record::{Actor, Content, Draft, Entry, Kind, Scope};

use crate::consent::Request;
use crate::screening::screen;
use crate::session::filter;
use crate::{Answer, App, Ask, Need, Question, Result};

impl App {
    /// The permanent notes of the client's other engagements that this one lacks and may hold.
    pub fn carriable(&self, id: &str) -> Result<Vec<Content>> {
        let profile = self.profile(id)?;
        let permanent = |id: &str| -> Result<Vec<Entry>> {
            self.with_session(id, |it| Ok(it.memory(&filter(&[Kind::Note], Some(Scope::Permanent), None))?))
        };
        let mut known: Vec<_> = permanent(id)?.iter().map(|note| fold(note.text())).collect();
        let mut notes = Vec::new();
        for other in self.home()?.sessions()?.into_iter().map(|listing| listing.profile) {
            if other.id != profile.id && fold(&other.client) == fold(&profile.client) {
                // A damaged vault is reported when it is opened, and doesn't stand in this one's way.
                for note in permanent(&other.id).into_iter().flatten().filter_map(|entry| entry.content) {
                    if !known.contains(&fold(note.text())) && screen(&note, profile.allow_sensitive).is_ok() {
                        known.push(fold(note.text()));
                        notes.push(note);
                    }
                }
            }
        }
        Ok(notes)
    }

    /// Offers each of [`Self::carriable`], until the user puts the rest off.
    pub fn carry_over(&self, id: &str, ask: &dyn Ask) -> Result<()> {
        let profile = self.writable(id)?;
        for note in self.carriable(id)? {
            let question = Question::new("Carry this permanent note over?", "Carry over", Need::Person);
            let mut request =
                Request::new(&profile, Question { no: Some("Skip"), dismiss: "Later", ..question });
            request.show(Draft { scope: Some(Scope::Permanent), ..Draft::new(Actor::User, note) });
            match request.seek(ask) {
                Ok(approved) => drop(self.commit(id, approved)?),
                Err(Answer::No) => {}
                Err(_) => break,
            }
        }
        Ok(())
    }
}
