//! Opening engagements, and changing their names and rules.

use jiff::ToSpan;
use umc_protocol::text::fold;
use umc_record::{Actor, Change, Content, Draft, Profile, RetireCause};

use crate::consent::{Request, confirm};
use crate::screening::name;
use crate::view::{NewSession, Profession};
use crate::{App, Ask, Error, Need, Question, Result, count, day_of, today};

const MAX_ID_CHARS: usize = 64;

/// An id made from the names, with a number if that one is taken.
fn make_id(profile: &Profile, taken: &[String]) -> String {
    let words = fold(&format!("{} {}", profile.client, profile.title));
    let words: Vec<_> =
        words.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).take(4).collect();
    let stem: String = words.join("-").chars().take(MAX_ID_CHARS - 8).collect();
    let numbered = (2..).map(|number| format!("{stem}-{number}"));
    let is_free = |id: &String| !id.is_empty() && !taken.iter().any(|it| it.eq_ignore_ascii_case(id));
    [stem.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
}

/// What to ask before a change that loosens a protection or drops something.
fn caution(change: &Change) -> Option<(Question, String)> {
    let (title, yes, words) = match change {
        Change::Hold { on: false } => ("Release the legal hold?", "Release", "Entries can be erased again.".into()),
        Change::Retention { .. } => {
            ("Change the retention date?", "Change", format!("{change}. Nothing can be erased before such a date."))
        }
        Change::Sensitive { allow: true } => (
            "Allow case and health details?",
            "Allow",
            "Notes may then hold them, and a model may be sent them. Passwords and account numbers stay refused.".into(),
        ),
        Change::Closed => (
            "Close this engagement?",
            "Close it",
            "Temporary notes and the conversation are dropped. Project memory is archived until you reopen it.".into(),
        ),
        Change::Host { host, allow: true } => {
            let words = format!(
                "Your messages, this engagement's anchors and state, your preferences, and the notes and passages \
                 that bear on a message will be sent to {host}, with secrets masked. UMC Vault can't see what is \
                 done with them there."
            );
            return Some((Question::new("Send to another computer?", "Allow", Need::Person), words));
        }
        _ => return None,
    };
    Some((Question::new(title, yes, Need::Courtesy), words))
}

impl App {
    /// The rules that the user's profession and the policy preset for a new engagement.
    pub fn session_preset(&self) -> Result<NewSession> {
        let (keep_transcripts, allow_sensitive, years) = match self.settings()?.profession {
            Profession::Lawyer => (true, true, None),
            Profession::Adviser => (true, false, Some(5)),
            Profession::Consultant | Profession::Other => (false, false, None),
        };
        let retain_until = years.map(|years: i16| today().saturating_add(years.years()));
        let profile = self.within_policy(Profile { keep_transcripts, retain_until, ..Profile::default() })?;
        let Profile { keep_transcripts, retain_until, .. } = profile;
        Ok(NewSession { keep_transcripts, allow_sensitive, retain_until, ..NewSession::default() })
    }

    fn within_policy(&self, mut profile: Profile) -> Result<Profile> {
        self.policy()?.shortfall(&profile, today()).iter().for_each(|change| profile.apply(change));
        Ok(profile)
    }

    /// Opens an engagement in a vault of its own, and gives its id.
    pub fn new_session(&self, new: NewSession) -> Result<String> {
        let NewSession { keep_transcripts, allow_sensitive, retain_until, .. } = new;
        let is_id = |id: &str| {
            (1..=MAX_ID_CHARS).contains(&id.chars().count())
                && id.chars().all(|c| c.is_alphanumeric() || "._-".contains(c))
        };
        if !new.id.as_deref().is_none_or(is_id) {
            return Err(Error::BadSessionId);
        }
        let (client, title) = (name("client's name", &new.client)?, name("engagement's name", &new.title)?);
        let profile =
            Profile { client, title, keep_transcripts, allow_sensitive, retain_until, ..Profile::default() };
        let home = self.home()?;
        let taken: Vec<_> = home.sessions()?.into_iter().map(|listing| listing.profile.id).collect();
        let id = new.id.unwrap_or_else(|| make_id(&profile, &taken));
        home.create_session(self.within_policy(Profile { id: id.clone(), ..profile })?, None)?;
        // The engagement exists, and has a colour even if this fails.
        let _ = self.give_colour(&id, taken.len());
        Ok(id)
    }

    /// Logs a change to an engagement's names or rules.
    pub fn change_session(&self, id: &str, change: Change, ask: &dyn Ask) -> Result<()> {
        let change = match change {
            Change::Opened { .. } => return Err(Error::NoSuch("change")),
            Change::Renamed { client, title } => Change::Renamed {
                client: name("client's name", &client)?,
                title: name("engagement's name", &title)?,
            },
            other => other,
        };
        let (profile, first) = self.with_session(id, |it| Ok((it.profile()?, it.entry(1)?)))?;
        let mut changed = profile.clone();
        changed.apply(&change);
        if changed == profile {
            return Ok(());
        }
        let opened = first.map_or_else(today, |entry| day_of(entry.header.time));
        let policy = self.policy()?;
        if policy.shortfall(&changed, opened).len() > policy.shortfall(&profile, opened).len() {
            return Err(Error::Policy("fixes this rule".into()));
        }
        let draft = Draft::new(Actor::User, Content::Session(change.clone()));
        let approved = match caution(&change) {
            Some((question, words)) => {
                let mut request = Request::new(&profile, question);
                request.show(draft.clone()).say(words);
                Some(request.require(ask)?)
            }
            None => None,
        };
        // A turn is kept, or not, by the rule under which it took place.
        if matches!(change, Change::Closed | Change::Transcripts { .. }) {
            self.write_transcripts(id)?;
        }
        if change == Change::Closed {
            self.drop_temporary(id, RetireCause::Closed)?;
            self.end_conversation(id)?;
        }
        self.with_session(id, |session| match approved {
            Some(approved) => session.commit(approved).map(drop),
            None => session.record(&[draft]),
        })
    }

    /// Places or releases a legal hold on every engagement. One that fails doesn't stop the others.
    pub fn hold_all(&self, on: bool, ask: &dyn Ask) -> Result<()> {
        let mut listings = self.home()?.sessions()?;
        listings.retain(|listing| listing.profile.hold != on);
        let (title, yes) =
            if on { ("Place a legal hold on all?", "Hold") } else { ("Release all holds?", "Release") };
        let mut question = Question::new(title, yes, Need::Courtesy);
        question.say(format!("This changes {}.", count(listings.len(), "engagement")));
        confirm(ask, question.say("Under a hold, nothing can be erased or destroyed."))?;
        let hold = |id| {
            self.with_session(id, |it| it.record_one(Actor::User, Content::Session(Change::Hold { on })))
        };
        listings.iter().map(|listing| hold(&listing.profile.id)).collect::<Vec<_>>().into_iter().collect()
    }
}
