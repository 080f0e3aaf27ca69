//! An engagement's names and rules, and whether its text may go to another computer.

use umc_record::{Actor, Change, Content, Draft, Place, Profile, RetireCause};

use crate::consent::screening::name;
use crate::consent::{Request, confirm};
use crate::sharing::WHAT_IT_READS;
use crate::{Ask, Engagement, Error, Need, Question, Result, day_of, today};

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
            "Temporary notes, drafts, waiting proposals and conversations that aren't kept are dropped. Project memory is archived until you reopen it.".into(),
        ),
        Change::Host { host, allow: true } => {
            let words = format!(
                "Your messages, this engagement's anchors and state, your preferences, the names of its documents, \
                 the notes and passages that bear on a message, and all of a document that you attach or ask about \
                 will be sent to {host}, with secrets masked. UMC Vault can't see what is \
                 done with them there."
            );
            return Some((Question::new("Send to another computer?", "Allow", Need::Person), words));
        }
        Change::Sharing { on: true } => {
            let words = format!("A program such as Claude Desktop can then connect, each time with your yes. {WHAT_IT_READS}");
            return Some((Question::new("Share with other programs?", "Share", Need::Person), words));
        }
        _ => return None,
    };
    Some((Question::new(title, yes, Need::Courtesy), words))
}

impl Engagement {
    /// Logs a change to an engagement's names or rules.
    pub fn change(&self, change: Change, ask: &dyn Ask) -> Result<()> {
        let change = match change {
            Change::Opened { .. } | Change::Program { .. } => return Err(Error::NoSuch("change")),
            Change::Renamed { client, title } => Change::Renamed {
                client: name("client's name", &client)?,
                title: name("engagement's name", &title)?,
            },
            other => other,
        };
        let (profile, first) = self.with_store(|it| Ok((it.profile()?, it.entry(1)?)))?;
        let mut changed = profile.clone();
        changed.apply(&change);
        if changed == profile {
            return Ok(());
        }
        let opened = first.map_or_else(today, |entry| day_of(entry.header.time));
        let policy = self.unlocked.policy()?;
        if policy.shortfall(&changed, opened).len() > policy.shortfall(&profile, opened).len() {
            return Err(Error::Policy("fixes this rule".into()));
        }
        if change == (Change::Sharing { on: true }) {
            policy.permit(&Place::Mcp)?;
            self.writable()?;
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
            self.complete_record()?;
        }
        if change == Change::Closed {
            self.drop_temporary(RetireCause::Closed)?;
            self.drop_state()?;
            self.drop_engine_state()?;
        }
        self.with_store(|store| match approved {
            Some(approved) => store.commit(approved).map(drop),
            None => store.record(&[draft]),
        })?;
        match change {
            Change::Transcripts { keep } => self.follow_keeping_rule(keep),
            Change::Sharing { .. } => self.with_state(|state| state.connections = Default::default()),
            _ => Ok(()),
        }
    }

    /// Asks before the first byte goes to a host, and before each turn that is off the record.
    pub(crate) fn permit_sending(
        &self,
        profile: &Profile,
        host: &str,
        off_record: bool,
        ask: &dyn Ask,
    ) -> Result<()> {
        if !profile.allowed_hosts.iter().any(|allowed| allowed == host) {
            self.change(Change::Host { host: host.to_owned(), allow: true }, ask)?;
        }
        if off_record {
            let question =
                Question::new("Send this off the record to another computer?", "Send", Need::Person);
            let mut question = question.about(profile);
            question
                .gap()
                .say(format!("This message, and the others since you went off the record, go to {host}."));
            confirm(ask, question.say("UMC Vault stores none of it, but can't see what is kept there."))?;
        }
        Ok(())
    }
}
