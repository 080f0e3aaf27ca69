//! The only way into memory. [`Approved`] can be made nowhere else, and only from a yes to a question that
//! this module wrote from the very drafts that it then holds.

use umc_record::{Actor, Content, Digest, Document, Draft, Fact, Profile, Scope, State, Task, Via};

use crate::memory::deadlines::{show_deadlines, show_due, show_status_deadline};
use crate::{Answer, Ask, Error, Need, Question, Result, count};

/// Drafts that the user has said yes to, for one engagement.
pub(crate) struct Approved {
    engagement: String,
    drafts: Vec<Draft>,
    via: Via,
}

impl Approved {
    /// The drafts and how they were approved, but only for the engagement that the question named.
    pub fn open(&self, engagement: &str) -> Result<(&[Draft], Via)> {
        if self.engagement == engagement { Ok((&self.drafts, self.via)) } else { Err(Error::Declined) }
    }

    /// Whether somebody saw the question.
    pub fn was_read(&self) -> bool {
        self.via.was_read()
    }

    /// Each file of a batch is stored by itself, so that one failure doesn't cost the rest.
    pub fn split(self) -> impl Iterator<Item = Self> {
        let Self { engagement, drafts, via } = self;
        drafts.into_iter().map(move |draft| Self { engagement: engagement.clone(), drafts: vec![draft], via })
    }
}

/// A question, with what a yes to it will store.
#[derive(Clone)]
pub(crate) struct Request {
    pub question: Question,
    engagement: String,
    drafts: Vec<Draft>,
}

impl Request {
    /// Opens the question with whose engagement it is about.
    pub fn new(profile: &Profile, question: Question) -> Self {
        Self { question: question.about(profile), engagement: profile.id.clone(), drafts: Vec::new() }
    }

    /// Adds a draft, and shows every word of it. A new kind or field doesn't compile until it is shown here.
    #[deny(clippy::wildcard_enum_match_arm)]
    pub fn show(&mut self, draft: Draft) -> &mut Question {
        let question = if self.drafts.is_empty() { self.question.gap() } else { &mut self.question };
        match &draft.content {
            Content::Note(Fact { text, reason, date, deadlines })
            | Content::Anchor(Fact { text, reason, date, deadlines }) => {
                let label = match (&draft.content, draft.scope) {
                    (Content::Anchor(_), _) => "Anchor, for this engagement (always given to the model):",
                    (_, Some(Scope::Temporary)) => "Temporary note, until this step is done:",
                    (_, Some(Scope::Permanent)) => "Permanent note, kept until you forget it:",
                    _ => "Note, for this engagement:",
                };
                question.quote(label, [text]).quote("Reason:", reason);
                question.quote("Dated:", date.map(|date| date.to_string()));
                show_deadlines(question, text, deadlines.as_deref());
            }
            Content::State(
                state @ State { summary, next_steps: _, steps_due: _, blockers, deadline, deadlines },
            ) => {
                question.quote("Where things stand:", [summary]);
                for (step, due) in state.steps() {
                    show_due(question.quote("Next steps:", [step]), due);
                }
                question.quote("Blockers:", blockers);
                show_status_deadline(question, deadline.as_deref(), deadlines.as_deref());
            }
            Content::Task(Task { text, due }) => show_due(question.quote("Task:", [text]), *due),
            // A file that the user brought is confirmed by its name. Anybody else's text needs `show_reply`.
            Content::Document(Document { name, pages, sha256: _, bytes: _ }) => {
                question.quote(&format!("Document, {}:", count(*pages as usize, "page")), [name]);
            }
            Content::Transcript(_) | Content::Retrieval { .. } | Content::Withhold { .. } => {
                question.quote("For the record:", draft.content.texts());
            }
            // Acts, which hold nobody's text: the caller says in its own words what they do.
            Content::Session(_)
            | Content::Retire { .. }
            | Content::Done(_)
            | Content::Erase
            | Content::Declined { .. }
            | Content::Refused { .. }
            | Content::ModelCall { .. }
            | Content::OffRecord { .. }
            | Content::Export { .. }
            | Content::Receipt
            | Content::Restore { .. } => {}
        }
        self.drafts.push(draft);
        &mut self.question
    }

    /// Adds a model's text as a document of one page, and shows every line of it.
    pub fn show_reply(&mut self, name: String, text: &str) -> &mut Question {
        let document =
            Document { name, sha256: Digest::of(text.as_bytes()), bytes: text.len() as u32, pages: 1 };
        let draft = Draft::new(Actor::Assistant, Content::Document(document));
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        self.show(Draft { scope: Some(Scope::Project), ..draft }).quote("The model wrote:", lines)
    }

    /// Adds the drafts from a file that the user brought, and shows its name and their count.
    pub fn show_file(&mut self, name: &str, drafts: Vec<Draft>) -> &mut Question {
        self.question.gap().quote(&format!("{} from:", count(drafts.len(), "item")), [name]);
        self.drafts.extend(drafts);
        &mut self.question
    }

    /// Asks, and gives any answer but yes back to the caller.
    pub fn seek(self, ask: &dyn Ask) -> Result<Approved, Answer> {
        match ask.ask(&self.question) {
            Answer::Yes(via) if via.was_read() || self.question.need != Need::Person => {
                Ok(Approved { engagement: self.engagement, drafts: self.drafts, via })
            }
            Answer::Yes(_) => Err(Answer::CouldNotAsk),
            other => Err(other),
        }
    }

    /// Asks, and makes any answer but yes an error.
    pub fn require(self, ask: &dyn Ask) -> Result<Approved> {
        let question = self.question.clone();
        self.seek(ask).map_err(|answer| refusal(&question, answer))
    }
}

/// Asks about an act that stores nothing by itself.
pub(crate) fn confirm(ask: &dyn Ask, question: &Question) -> Result<Via> {
    let request = Request { question: question.clone(), engagement: String::new(), drafts: Vec::new() };
    Ok(request.require(ask)?.via)
}

/// The error for an answer that wasn't yes.
pub(crate) fn refusal(question: &Question, answer: Answer) -> Error {
    match (answer, question.need) {
        (Answer::CouldNotAsk, Need::Person) => Error::NeedsPerson(question.title.into()),
        (Answer::CouldNotAsk, _) => Error::NeedsYes,
        _ => Error::Declined,
    }
}
