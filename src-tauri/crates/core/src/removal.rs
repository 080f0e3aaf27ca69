//! Taking things out of memory: forgetting keeps the record, erasing destroys the text.

use umc_protocol::text::fold;
use umc_record::{Actor, Content, Draft, Entry, EntryNo, Kind, Profile, RetireCause, Scope};

use crate::consent::{Request, refusal};
use crate::session::filter;
use crate::{Answer, App, Ask, Error, Need, Question, Result, count, today};

/// How many of the entries that quote a text are shown, and how much of each.
const LISTED: usize = 8;
const EXCERPT_CHARS: usize = 160;

fn excerpt(text: &str) -> String {
    match text.char_indices().nth(EXCERPT_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Whether `whole` holds `part` as whole words, so that "fee is 10" isn't found in "fee is 100".
fn quotes(whole: &str, part: &str) -> bool {
    let (whole, part) = (fold(whole), fold(part));
    let ends_word = |next: Option<char>| !next.is_some_and(|c| c.is_ascii_alphanumeric());
    whole.match_indices(&part).any(|(start, _)| {
        ends_word(whole[..start].chars().next_back()) && ends_word(whole[start + part.len()..].chars().next())
    })
}

fn erasure(profile: &Profile, entry: &Entry, others: &[Entry]) -> Request {
    let yes = if others.is_empty() { "Erase for good" } else { "Erase them all" };
    let question = Question::new("Erase this for good?", yes, Need::OwnAct);
    let other = (!others.is_empty()).then_some("Only the first");
    let mut request = Request::new(profile, Question { other, ..question });
    let erases = [entry].into_iter().chain(others).map(Entry::number).collect();
    let question = request.show(Draft { erases, ..Draft::new(Actor::User, Content::Erase) });
    question.quote(&format!("Entry {}, {}:", entry.number(), entry.header.kind), [excerpt(entry.text())]);
    let listed = others.iter().take(LISTED);
    let listed = listed.map(|it| format!("{}, {}: {}", it.number(), it.header.kind, excerpt(it.text())));
    question.quote(&format!("It is quoted in {}:", count(others.len(), "other entry")), listed);
    if others.len() > LISTED {
        question.say(format!("and {} more, which a search of the record lists.", others.len() - LISTED));
    }
    question.gap().say("The text can't be brought back. The record will show that an entry was erased.");
    question.say("Backups and exports made before now still hold it.");
    request
}

impl App {
    fn erasable(&self, id: &str, entry: EntryNo) -> Result<(Profile, Entry)> {
        // First, so that a turn that quotes the entry is kept whole by a forget, and found by an erase.
        self.write_transcripts(id)?;
        self.with_session(id, |session| {
            let found =
                session.entry(entry)?.filter(|it| it.header.kind.is_erasable() && it.content.is_some());
            Ok((session.profile()?, found.ok_or(Error::NotErasable(entry))?))
        })
    }

    /// Stops an entry from being recalled. A misfiled one is also withheld from exports by default.
    pub fn forget(&self, id: &str, number: EntryNo, misfiled: bool, ask: &dyn Ask) -> Result<()> {
        if !misfiled && !self.with_session(id, |session| session.is_current(number))? {
            return Err(Error::NotCurrent(number));
        }
        let (profile, entry) = self.erasable(id, number)?;
        let question = match entry.header.kind {
            Kind::Anchor if !misfiled => Question::new("Retire this anchor?", "Retire", Need::Courtesy),
            _ => Question::new("Forget this?", "Forget", Need::Courtesy),
        };
        let cause = if misfiled { RetireCause::Misfiled } else { RetireCause::Forgotten };
        let mut request = Request::new(&profile, question);
        let draft = Draft { retires: vec![number], ..Draft::new(Actor::User, Content::Retire { cause }) };
        let question = request.show(draft).quote(&format!("Entry {number}:"), [excerpt(entry.text())]).gap();
        question.say("No model will be given it again. It stays in the record.");
        if misfiled {
            question.say("Exports will withhold it unless you choose otherwise.");
        }
        self.commit(id, request.require(ask)?)?;
        self.conversation(id)?.purge(&[entry]);
        Ok(())
    }

    /// Destroys an entry's text and, if the user confirms, the other entries that quote it.
    pub fn erase(&self, id: &str, number: EntryNo, ask: &dyn Ask) -> Result<Vec<EntryNo>> {
        let (profile, entry) = self.erasable(id, number)?;
        if let Some(why) = profile.preservation(today()) {
            return Err(Error::Preserved(why));
        }
        let text = entry.text().trim_end_matches(['.', '!', '。']);
        let mut others = if text.is_empty() { Vec::new() } else { self.open(id)?.quoting(text)? };
        // Another document that merely has a like name quotes nothing.
        others.retain(|other| other.number() != number && other.header.kind != Kind::Document);
        others.retain(|other| other.content.iter().flat_map(Content::texts).any(|whole| quotes(whole, text)));

        let request = erasure(&profile, &entry, &others);
        let question = request.question.clone();
        let approved = match request.seek(ask) {
            Ok(approved) => approved,
            Err(Answer::Other) => {
                others.clear();
                erasure(&profile, &entry, &others).require(ask)?
            }
            Err(answer) => return Err(refusal(&question, answer)),
        };
        self.commit(id, approved)?;
        others.insert(0, entry);
        self.conversation(id)?.purge(&others);
        self.replace_workers(id)?;
        // The entry is erased by now, so a vault that can't be asked mustn't read as a failed erase.
        if self.with_session(id, |session| Ok(session.erase_is_unfinished()?)).unwrap_or(true) {
            return Err(Error::EraseUnfinished);
        }
        Ok(others.iter().map(Entry::number).collect())
    }

    /// The user has finished the step that the temporary notes were for.
    pub fn step_done(&self, id: &str) -> Result<()> {
        self.drop_temporary(id, RetireCause::StepDone)
    }

    pub(crate) fn drop_temporary(&self, id: &str, cause: RetireCause) -> Result<()> {
        self.with_session(id, |session| {
            let temporary = session.memory(&filter(&[Kind::Note], Some(Scope::Temporary), None))?;
            let retires: Vec<_> = temporary.iter().rev().map(Entry::number).collect();
            if retires.is_empty() && cause != RetireCause::Reset {
                return Ok(());
            }
            session.record(&[Draft { retires, ..Draft::new(Actor::User, Content::Retire { cause }) }])
        })
    }
}
