//! Taking things out of memory: forgetting keeps the record, erasing destroys the text.
//! A fact is a chain of versions, and goes whole.

use umc_record::{Actor, Content, Draft, Entry, EntryNo, Kind, Profile, RetireCause, Scope};

use crate::consent::{Request, refusal};
use crate::conversation::transcripts::CompleteRecord;
use crate::engagement::store::filter;
use crate::memory::facts::{
    Quoting, listed, numbers, show_fact, show_others, sources, versions, with_history,
};
use crate::record::withholding::withholding;
use crate::view::Erased;
use crate::{Answer, Ask, Engagement, Error, Job, Need, Question, Result, count, today};

pub(super) const NOT_RECALLED: &str = "No model will be given it again. It stays in the record.";

pub(super) fn retirement(
    profile: &Profile,
    question: Question,
    cause: RetireCause,
    retires: Vec<EntryNo>,
) -> Request {
    let mut request = Request::new(profile, question);
    request.show(Draft { retires, ..Draft::new(Actor::User, Content::Retire { cause }) });
    request
}

fn forgetting(profile: &Profile, current: &[Entry]) -> Request {
    let question = match current.iter().all(|it| it.header.kind == Kind::Anchor) {
        true => Question::new("Retire this anchor?", "Retire", Need::Courtesy),
        false => Question::new("Forget this?", "Forget", Need::Courtesy),
    };
    let mut request = retirement(profile, question, RetireCause::Forgotten, numbers(current));
    show_fact(&mut request.question, current);
    request.question.gap().say(NOT_RECALLED);
    request
}

/// Exact copies were misfiled too. Memory that says more is pointed out.
fn misfiling(store: &CompleteRecord, profile: &Profile, fact: &[Entry]) -> Result<Request> {
    let Quoting { mut copies, memory, .. } = Quoting::find(store, fact)?;
    copies.retain(|it| store.is_current(it.number()).unwrap_or(true));
    let question = Question::new("Forget this?", "Forget", Need::Courtesy);
    let retires = [numbers(fact), numbers(&copies)].concat();
    let mut request = retirement(profile, question, RetireCause::Misfiled, retires);
    let question = &mut request.question;
    show_fact(question, fact);
    show_others(question, "With it goes the same text in", &copies);
    question.gap().say(NOT_RECALLED);
    question.say("Exports will withhold it, and whatever quotes it, unless you choose otherwise.");
    show_others(question, "A model can still be given it as part of", &memory);
    Ok(request)
}

/// What an erase is about to do.
struct Erasure {
    /// A label and a title, if the entries are a whole conversation's.
    conversation: Option<(String, String)>,
    fact: Vec<Entry>,
    /// What quotes the fact and goes with it.
    others: Vec<Entry>,
    staying: Vec<Entry>,
    /// What exports keep back so far.
    withheld: Vec<EntryNo>,
}

impl Erasure {
    fn request(&self, profile: &Profile) -> Request {
        let Self { conversation, fact, others, staying, withheld } = self;
        let yes = if others.is_empty() { "Erase for good" } else { "Erase them all" };
        let question = Question::new("Erase this for good?", yes, Need::OwnAct);
        let other = (!others.is_empty()).then_some("Keep the quotations");
        let mut request = Request::new(profile, Question { other, ..question });
        let erases = [numbers(fact), numbers(others)].concat();
        let question = request.show(Draft { erases, ..Draft::new(Actor::User, Content::Erase) });
        match conversation {
            Some((label, title)) => {
                _ = question.quote(label, [title]).say("What you saved from it stays in memory.")
            }
            None => show_fact(question, fact),
        }
        show_others(question, "It is quoted in", others);
        show_others(question, "It stays readable in", staying);
        // Once the words are gone, nothing would show that these quote them.
        let orphans: Vec<_> = numbers(staying).into_iter().filter(|it| withheld.contains(it)).collect();
        if !orphans.is_empty() && fact.iter().any(|version| withheld.contains(&version.number())) {
            let words = format!("Exports go on withholding {}.", count(orphans.len(), "such entry"));
            request.show(withholding(orphans, umc_audit::QUOTES_ERASED)).say(words);
        }
        let question = request.question.gap();
        question.say("The text can't be brought back. The record will show that an entry was erased.");
        question.say("Backups and exports made before now still hold it, and so may an entry that says it in quite other words.");
        request
    }
}

fn withheld(record: &CompleteRecord) -> Result<Vec<EntryNo>> {
    Ok(umc_audit::withheld(&record.as_log(), record.size()?, &Job::default())?.into_keys().collect())
}

fn ensure_not_preserved(profile: &Profile) -> Result<()> {
    profile.preservation(today()).map_or(Ok(()), |why| Err(Error::Preserved(why)))
}

/// Whether current memory that quotes a text, and entries that only may hold it, are to be erased with it.
fn erase_these_too(profile: &Profile, memory: &[Entry], doubtful: &[Entry], ask: &dyn Ask) -> Result<bool> {
    let title = match doubtful {
        [] => "Erase the memory that quotes it too?",
        _ => "Erase what seems to say the same too?",
    };
    let question = Question::new(title, "Erase these too", Need::Person);
    let mut request = Request::new(profile, Question { no: Some("Keep these"), ..question });
    request.question.gap().quote("These hold the same words, and more:", listed(memory));
    show_others(&mut request.question, "It may be restated in", doubtful);
    match request.seek(ask) {
        Ok(_) => Ok(true),
        Err(Answer::No | Answer::CouldNotAsk) => Ok(false),
        Err(_) => Err(Error::Declined),
    }
}

impl Engagement {
    /// The profile, and every version of the entry. A message comes after its attachments.
    fn erasable(&self, entry: EntryNo) -> Result<(Profile, Vec<Entry>)> {
        // So that a turn that quotes the entry is kept whole by a forget.
        let record = self.complete_record()?;
        let fact = [record.entries(&record.attachments(entry)?)?, versions(&record, entry)?].concat();
        match fact.iter().any(|it| it.number() == entry && it.header.kind.is_erasable()) {
            true => Ok((record.profile()?, fact)),
            false => Err(Error::NotErasable(entry)),
        }
    }

    /// Stops an entry from being recalled. Of a misfiled one, exports also withhold every version and quotation.
    pub fn forget(&self, number: EntryNo, misfiled: bool, ask: &dyn Ask) -> Result<()> {
        if !misfiled && !self.with_store(|store| store.is_current(number))? {
            return Err(Error::NotCurrent(number));
        }
        let (profile, fact) = self.erasable(number)?;
        let request = match misfiled {
            true => misfiling(&self.complete_record()?, &profile, &fact)?,
            false if fact[0].header.kind == Kind::Document => forgetting(&profile, &fact),
            false => forgetting(&profile, &fact[fact.len() - 1..]),
        };
        let logged = self.commit(request.require(ask)?)?;
        let sources = self.with_store(|store| sources(store, &fact))?;
        self.purging(|state| {
            if misfiled {
                state.cut_off_since_given(&numbers(&fact));
            }
            state.purge(&sources, &logged);
        })
    }

    fn plan_erasure(&self, profile: &Profile, fact: Vec<Entry>, ask: &dyn Ask) -> Result<Erasure> {
        let Quoting { mut copies, memory, doubtful, mut staying } =
            Quoting::find(&self.complete_record()?, &fact)?;
        let goes =
            memory.is_empty() && doubtful.is_empty() || erase_these_too(profile, &memory, &doubtful, ask)?;
        let list = if goes { &mut copies } else { &mut staying };
        list.extend(memory.into_iter().chain(doubtful));
        let store = self.complete_record()?;
        let withheld = if copies.is_empty() && staying.is_empty() { Vec::new() } else { withheld(&store)? };
        Ok(Erasure { conversation: None, fact, others: with_history(&store, copies)?, staying, withheld })
    }

    /// Destroys the text of every version of an entry and, if the user confirms, the other entries that quote one.
    pub fn erase(&self, number: EntryNo, ask: &dyn Ask) -> Result<Erased> {
        let (profile, fact) = self.erasable(number)?;
        ensure_not_preserved(&profile)?;
        self.carry_out(self.plan_erasure(&profile, fact, ask)?, &profile, ask)
    }

    /// Destroys the text of a conversation's entries, which a label and its title stand for. Quotations stay.
    pub(crate) fn erase_entries_of(
        &self,
        label: String,
        title: String,
        fact: Vec<Entry>,
        ask: &dyn Ask,
    ) -> Result<()> {
        let record = self.complete_record()?;
        let profile = record.profile()?;
        ensure_not_preserved(&profile)?;
        let Quoting { copies, memory, doubtful, staying } = Quoting::find(&record, &fact)?;
        let staying = [copies, memory, doubtful, staying].concat();
        let withheld = if staying.is_empty() { Vec::new() } else { withheld(&record)? };
        drop(record);
        let erasure =
            Erasure { conversation: Some((label, title)), fact, others: Vec::new(), staying, withheld };
        self.carry_out(erasure, &profile, ask).map(drop)
    }

    fn carry_out(&self, mut erasure: Erasure, profile: &Profile, ask: &dyn Ask) -> Result<Erased> {
        let request = erasure.request(profile);
        let question = request.question.clone();
        let approved = match request.seek(ask) {
            Ok(approved) => approved,
            Err(Answer::Other) => {
                erasure.staying.append(&mut erasure.others);
                erasure.request(profile).require(ask)?
            }
            Err(answer) => return Err(refusal(&question, answer)),
        };
        let erased = [erasure.fact, erasure.others].concat();
        // While a document's text can still be read.
        let mut sources = self.with_store(|store| sources(store, &erased))?;
        // An erased conversation leaves RAM whole, and the same words in another are that one's own.
        sources.retain(|_| erasure.conversation.is_none());
        let logged = self.commit(approved)?;
        self.purging(|state| {
            state.cut_off_since_given(&numbers(&erased));
            state.purge(&sources, &logged);
        })?;
        self.replace_workers()?;
        // The entry is erased by now, so a vault that can't be asked mustn't read as a failed erase.
        if self.with_store(|store| Ok(store.erase_is_unfinished()?)).unwrap_or(true) {
            return Err(Error::EraseUnfinished);
        }
        Ok(Erased { erased: numbers(&erased), still_quoted_in: numbers(&erasure.staying) })
    }

    /// The user has finished the step that the temporary notes were for.
    pub fn step_done(&self) -> Result<()> {
        self.drop_temporary(RetireCause::StepDone)
    }

    pub(crate) fn drop_temporary(&self, cause: RetireCause) -> Result<()> {
        self.with_store(|store| {
            let temporary = store.memory(&filter(&[Kind::Note], Some(Scope::Temporary), None))?;
            let retires: Vec<_> = temporary.iter().rev().map(Entry::number).collect();
            if retires.is_empty() && cause != RetireCause::Reset {
                return Ok(());
            }
            store.record(&[Draft { retires, ..Draft::new(Actor::User, Content::Retire { cause }) }])
        })
    }
}
