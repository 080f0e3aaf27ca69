//! What a session gives a model, as prose. Each stored text is one line after a dash, so it can't pass for a
//! heading or for the user's message.

use jiff::civil::Date;
use umc_record::{Fact, State};

use super::context::inert;
use super::{Context, Excerpt, Parties};

impl Parties<'_> {
    pub(super) fn prose(&self) -> String {
        let parts = [
            ("The user's name", self.user),
            ("The user's profession", self.profession),
            ("The client", self.client),
            ("The matter", self.engagement),
        ];
        let given = parts.into_iter().filter(|(_, text)| !text.is_empty());
        given.map(|(what, text)| format!("{what} is “{}”.", inert(text))).collect::<Vec<_>>().join(" ")
    }
}

impl Context<'_> {
    /// The paragraphs that have something to say.
    pub fn prose(&self) -> String {
        let today = self.today.map(|today| format!("Today is {} {}.", today.strftime("%A"), day(today)));
        let notes = self.notes.iter().map(|(fact, _)| fact);
        let lists = [
            ("The user's house style", self.preferences.iter().copied().map(fact).collect()),
            ("On file", self.anchors.iter().chain(notes).copied().map(fact).collect()),
            ("Where things stand", self.standing().as_ref().map(state).unwrap_or_default()),
            ("Documents on file, of which you know only the text that you are shown", self.document_list()),
        ];
        let lists = lists.into_iter().filter(|(_, items)| !items.is_empty()).map(|(heading, items)| {
            items.iter().fold(format!("{heading}:"), |list, item| format!("{list}\n- {}", inert(item)))
        });
        // The day comes after what seldom changes, which the engine then needn't read again.
        let opening = self.parties.map(|parties| parties.prose()).into_iter();
        opening
            .chain(lists)
            .chain(today)
            .chain(self.excerpts.iter().map(Excerpt::block))
            .collect::<Vec<_>>()
            .join("\n\n")
    }
}

fn day(date: Date) -> String {
    date.strftime("%-d %B %Y").to_string()
}

fn fact(fact: &Fact) -> String {
    let date = fact.date.map(|date| format!(" (Noted on {}.)", day(date))).unwrap_or_default();
    let reason = fact.reason.as_ref().map(|reason| format!(" (Why: {reason})")).unwrap_or_default();
    let deadlines = super::context::unsaid(&fact.text, &fact.deadlines);
    let deadlines: String = deadlines.map(|date| format!(" (Date: {}.)", day(date))).collect();
    format!("{}{deadlines}{reason}{date}", fact.text)
}

fn state(state: &State) -> Vec<String> {
    let steps = state.next_steps.iter().map(|step| format!("Still to do: {step}"));
    let blockers = state.blockers.iter().map(|blocker| format!("Held up by: {blocker}"));
    let deadline = state.deadline.iter().map(|deadline| format!("Next deadline: {deadline}"));
    Some(state.summary.clone())
        .filter(|summary| !summary.is_empty())
        .into_iter()
        .chain(steps)
        .chain(blockers)
        .chain(deadline)
        .collect()
}
