//! My preferences: the professional's own house style, and the only memory that crosses clients.

use umc_protocol::names::Names;
use umc_protocol::text::fold;
use umc_record::{Actor, Content, Draft, Entry, EntryNo, Fact, Kind, Scope};

use crate::consent::Request;
use crate::screening::screen;
use crate::session::Session;
use crate::view::Note;
use crate::{App, Ask, Error, Need, Question, Result};

impl App {
    fn preference_vault(&self) -> Result<Session> {
        Ok(Session::new(self.home()?.preferences()?))
    }

    fn preference_request(&self, question: Question) -> Result<Request> {
        Ok(Request::new(&self.preference_vault()?.profile()?, question))
    }

    /// Every client's name and every session's id.
    fn all_names(&self) -> Result<Names> {
        let profiles = self.home()?.sessions()?.into_iter().map(|listing| listing.profile);
        Ok(Names::new(profiles.flat_map(|profile| [profile.client, profile.id])))
    }

    /// What a model may be given. A preference that names someone who has since become a client is left out.
    pub(crate) fn preferences_to_send(&self) -> Result<Vec<Entry>> {
        let mut entries = self.preference_vault()?.current(Kind::Note)?;
        if !entries.is_empty() {
            let names = self.all_names()?;
            entries.retain(|entry| names.find(entry.text()).is_none());
        }
        Ok(entries)
    }

    /// All preferences, oldest first.
    pub fn preferences(&self) -> Result<Vec<Note>> {
        Ok(self.preference_vault()?.current(Kind::Note)?.iter().map(Note::from).collect())
    }

    fn preference(&self, text: &str) -> Result<Content> {
        let content = Content::Note(Fact::new(umc_protocol::text::clean(text)));
        match screen(&content, false) {
            Err(Error::Sensitive(_)) => Err(Error::NotAPreference),
            Ok(()) if self.all_names()?.find(text).is_some() => Err(Error::NotAPreference),
            result => result.map(|()| content),
        }
    }

    /// Whether a text could be added, and isn't there yet.
    pub fn can_be_preference(&self, text: &str) -> Result<bool> {
        Ok(self.preference(text).is_ok()
            && self.preferences()?.iter().all(|known| fold(&known.text) != fold(text)))
    }

    /// Stores a preference, after a yes.
    pub fn add_preference(&self, text: &str, ask: &dyn Ask) -> Result<EntryNo> {
        let draft =
            Draft { scope: Some(Scope::Permanent), ..Draft::new(Actor::User, self.preference(text)?) };
        let mut request =
            self.preference_request(Question::new("Use this for every client?", "Save", Need::OwnAct))?;
        request.show(draft);
        let approved = request.require(ask)?;
        self.preference_vault()?.commit(approved)?.pop().ok_or(Error::Declined)
    }

    /// Erases a preference, after a yes.
    pub fn remove_preference(&self, entry: EntryNo, ask: &dyn Ask) -> Result<()> {
        let note =
            self.preferences()?.into_iter().find(|note| note.id == entry).ok_or(Error::NotCurrent(entry))?;
        let mut request =
            self.preference_request(Question::new("Remove this preference?", "Remove", Need::OwnAct))?;
        let draft = Draft { erases: vec![entry], ..Draft::new(Actor::User, Content::Erase) };
        request.show(draft).quote("It will be erased for good:", [note.text]);
        let approved = request.require(ask)?;
        let mut vault = self.preference_vault()?;
        vault.commit(approved)?;
        if vault.erase_is_unfinished()? { Err(Error::EraseUnfinished) } else { Ok(()) }
    }
}
