//! Keeping entries out of every export, and letting them go again. What follows from it is `umc-audit`'s to say.

use umc_protocol::quotation::{Quotations, Search, shares_a_figure};
use umc_protocol::text::clean;
use umc_record::{Actor, Content, Draft, Entry, EntryNo, Kind};

use crate::consent::Request;
use crate::consent::screening::screen;
use crate::memory::facts::{show_fact, sources, versions};
use crate::view::Withheld;
use crate::{Ask, Engagement, Error, Job, Need, Question, Result};

/// The entry that withholds others.
pub(crate) fn withholding(entries: Vec<EntryNo>, reason: &str) -> Draft {
    Draft { withholds: entries, ..Draft::new(Actor::User, Content::Withhold { reason: Some(clean(reason)) }) }
}

impl Engagement {
    /// The entry for a decision whose reason is fit to be printed in every bundle.
    pub(crate) fn draft_withholding(&self, withheld: &Withheld) -> Result<Draft> {
        let (profile, fact) = self.with_store(|store| {
            withheld.check(store.size()?)?;
            Ok((store.profile()?, versions(store, withheld.entry)?))
        })?;
        let draft = withholding(vec![withheld.entry], &withheld.reason);
        screen(&draft.content, profile.allow_sensitive)?;
        let sources = self.with_store(|store| sources(store, &fact))?;
        let is_named_task =
            |it: &Entry| it.header.kind == Kind::Task && Search::new(it.text()).is_in(&withheld.reason);
        if Quotations::of(&sources).are_in(&withheld.reason) || fact.iter().any(is_named_task) {
            return Err(Error::TellingReason("repeat what is withheld"));
        }
        if sources.iter().any(|version| shares_a_figure(&withheld.reason, version)) {
            return Err(Error::TellingReason("give a figure or a date from what is withheld"));
        }
        if self.other_clients(&profile)?.find(&withheld.reason).is_some() {
            return Err(Error::TellingReason("name another client"));
        }
        Ok(draft)
    }

    /// Keeps an entry out of every export until that is lifted, with its other versions and all that quotes them.
    pub fn withhold(&self, withheld: &Withheld) -> Result<()> {
        let draft = self.draft_withholding(withheld)?;
        self.with_store(|store| store.record(&[draft]))
    }

    /// Lets exports disclose a withheld entry again, after a yes.
    pub fn lift_withholding(&self, number: EntryNo, ask: &dyn Ask, job: &Job) -> Result<()> {
        let (profile, reason, fact) = {
            let store = self.complete_record()?;
            let reason = umc_audit::withheld(&store.as_log(), store.size()?, job)?.remove(&number);
            (store.profile()?, reason.ok_or(Error::NotWithheld(number))?, versions(&store, number)?)
        };
        let mut request =
            Request::new(&profile, Question::new("Stop withholding this?", "Include", Need::OwnAct));
        let draft =
            Draft { lifts: vec![number], ..Draft::new(Actor::User, Content::Withhold { reason: None }) };
        let question = request.show(draft);
        show_fact(question, &fact);
        question.quote("Why it is withheld:", [reason]).gap();
        question.say("Exports will disclose it from now on, with whatever was withheld only for quoting it.");
        self.commit(request.require(ask)?).map(drop)
    }
}
