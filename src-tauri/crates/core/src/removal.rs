//! Taking things out of memory: forgetting keeps the record, erasing destroys the text.

use umc_protocol::text::{clip, fold};
use umc_record::{Actor, Content, Draft, Entry, EntryNo, Kind, Profile, RetireCause, Scope};
use umc_vault::LogFilter;

use crate::consent::{Request, refusal};
use crate::session::{Session, filter};
use crate::view::Erased;
use crate::{Answer, App, Ask, Error, Need, Question, Result, count, today};

/// How many of the entries that quote a text are shown, and how much of each.
const LISTED: usize = 8;
const EXCERPT_CHARS: usize = 160;

fn excerpt(entry: &Entry) -> String {
    clip(entry.text(), EXCERPT_CHARS)
}

/// Whether `whole` holds `part` as whole words, so that "fee is 10" isn't found in "fee is 100".
fn quotes(whole: &str, part: &str) -> bool {
    let (whole, part) = (fold(whole), fold(part));
    let ends_word = |next: Option<char>| !next.is_some_and(|c| c.is_ascii_alphanumeric());
    whole.match_indices(&part).any(|(start, _)| {
        ends_word(whole[..start].chars().next_back()) && ends_word(whole[start + part.len()..].chars().next())
    })
}

/// The other entries that hold a text.
#[derive(Default)]
struct Quotations {
    /// Transcripts, topics, past versions and exact copies. They go with it.
    copies: Vec<Entry>,
    /// Current memory that says more than the text. It goes only if someone has read it and said so.
    memory: Vec<Entry>,
    documents: Vec<Entry>,
}

fn quotations(session: &Session, entry: &Entry) -> Result<Quotations> {
    let (mut found, text) = (Quotations::default(), entry.text().trim_end_matches(['.', '!', '。']));
    // A document's entry holds only its name, and to mention that is not to quote it.
    if entry.header.kind == Kind::Document || fold(text).is_empty() {
        return Ok(found);
    }
    for other in session.quoting(text)? {
        let is_quotation = other.number() != entry.number()
            && other.header.kind != Kind::Document
            && other.content.iter().flat_map(Content::texts).any(|whole| quotes(whole, text));
        if is_quotation {
            let says_more = other.header.kind == Kind::State || fold(other.text()) != fold(entry.text());
            let is_memory = says_more && session.is_current(other.number())?;
            if is_memory { found.memory.push(other) } else { found.copies.push(other) }
        }
    }
    for document in session.documents()? {
        if session.document_pages(document.number())?.iter().any(|page| quotes(page, text)) {
            found.documents.push(document);
        }
    }
    Ok(found)
}

fn listed(entries: &[Entry]) -> impl Iterator<Item = String> {
    entries.iter().map(|it| format!("{}, {}: {}", it.number(), it.header.kind, excerpt(it)))
}

fn erasure(profile: &Profile, entry: &Entry, others: &[Entry], staying: &[Entry]) -> Request {
    let yes = if others.is_empty() { "Erase for good" } else { "Erase them all" };
    let question = Question::new("Erase this for good?", yes, Need::OwnAct);
    let other = (!others.is_empty()).then_some("Only the first");
    let mut request = Request::new(profile, Question { other, ..question });
    let erases = [entry].into_iter().chain(others).map(Entry::number).collect();
    let question = request.show(Draft { erases, ..Draft::new(Actor::User, Content::Erase) });
    question.quote(&format!("Entry {}, {}:", entry.number(), entry.header.kind), [excerpt(entry)]);
    for (entries, label) in [(others, "It is quoted in"), (staying, "It stays readable in")] {
        question.quote(
            &format!("{label} {}:", count(entries.len(), "other entry")),
            listed(entries).take(LISTED),
        );
        if entries.len() > LISTED {
            question.say(format!("and {} more, which a search of the record lists.", entries.len() - LISTED));
        }
    }
    question.gap().say("The text can't be brought back. The record will show that an entry was erased.");
    question.say("Backups and exports made before now still hold it.");
    request
}

/// Whether current memory that quotes a text is to be erased with it.
fn erase_memory_too(profile: &Profile, memory: &[Entry], ask: &dyn Ask) -> Result<bool> {
    let question = Question::new("Erase the memory that quotes it too?", "Erase these too", Need::Person);
    let mut request = Request::new(profile, Question { no: Some("Keep these"), ..question });
    request.question.gap().quote("These hold the same words, and more:", listed(memory));
    match request.seek(ask) {
        Ok(_) => Ok(true),
        Err(Answer::No | Answer::CouldNotAsk) => Ok(false),
        Err(_) => Err(Error::Declined),
    }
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
        let question = request.show(draft).quote(&format!("Entry {number}:"), [excerpt(&entry)]).gap();
        question.say("No model will be given it again. It stays in the record.");
        if misfiled {
            question.say("Exports will withhold it unless you choose otherwise.");
        }
        let logged = self.commit(id, request.require(ask)?)?;
        self.conversation(id)?.purge(&[entry], &logged);
        Ok(())
    }

    /// Destroys an entry's text and, if the user confirms, the other entries that quote it.
    pub fn erase(&self, id: &str, number: EntryNo, ask: &dyn Ask) -> Result<Erased> {
        let (profile, entry) = self.erasable(id, number)?;
        if let Some(why) = profile.preservation(today()) {
            return Err(Error::Preserved(why));
        }
        let Quotations { copies: mut others, memory, documents: mut staying } =
            quotations(&self.open(id)?, &entry)?;
        let goes = memory.is_empty() || erase_memory_too(&profile, &memory, ask)?;
        if goes {
            others.extend(memory)
        } else {
            staying.extend(memory)
        }

        let request = erasure(&profile, &entry, &others, &staying);
        let question = request.question.clone();
        let approved = match request.seek(ask) {
            Ok(approved) => approved,
            Err(Answer::Other) => {
                staying.append(&mut others);
                erasure(&profile, &entry, &others, &staying).require(ask)?
            }
            Err(answer) => return Err(refusal(&question, answer)),
        };
        let logged = self.commit(id, approved)?;
        others.insert(0, entry);
        self.conversation(id)?.purge(&others, &logged);
        self.replace_workers(id)?;
        // The entry is erased by now, so a vault that can't be asked mustn't read as a failed erase.
        if self.with_session(id, |session| Ok(session.erase_is_unfinished()?)).unwrap_or(true) {
            return Err(Error::EraseUnfinished);
        }
        let numbers = |entries: &[Entry]| entries.iter().map(Entry::number).collect();
        Ok(Erased { erased: numbers(&others), still_quoted_in: numbers(&staying) })
    }

    /// Clears from working memory what another process has forgotten or erased since the last look.
    pub(crate) fn catch_up(&self, id: &str) -> Result<()> {
        let Some(seen) = self.conversation(id)?.seen() else { return Ok(()) };
        let (ended, erased, logged) = self.with_session(id, |session| {
            let (kinds, limit) = (&[Kind::Retire, Kind::Erase], session.size()?.saturating_sub(seen));
            let mut removals =
                session.log(&LogFilter { kinds, from: None, to: None, before: None, limit })?;
            removals.retain(|removal| {
                let lapsed = matches!(removal.content, Some(Content::Retire { cause })
                    if !matches!(cause, RetireCause::Forgotten | RetireCause::Misfiled));
                removal.number() > seen && !lapsed
            });
            let ended: Vec<_> = removals.iter().flat_map(|removal| removal.header.ends()).collect();
            let erased: Vec<_> = removals.iter().flat_map(|removal| removal.header.erases.clone()).collect();
            Ok((session.entries(&ended)?, erased, removals.iter().map(Entry::number).collect::<Vec<_>>()))
        })?;
        if !erased.is_empty() {
            self.conversation(id)?.purge_unknown(&erased);
            self.replace_workers(id)?;
        }
        if !ended.is_empty() {
            self.conversation(id)?.purge(&ended, &logged);
        }
        Ok(())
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
