//! What exports keep back: the user's decisions, which last until they are lifted and cover every version of a
//! fact, and the entries through which the same words or a former client's name would leave.

use std::collections::{BTreeMap, HashMap};

use umc_protocol::names::Names;
use umc_protocol::quotation::{
    Quotations, Retelling, Retellings, Source, began_with, holds_task, shares_a_figure,
};
use umc_record::{Change, Content, Entry, EntryNo, Header, Kind, RetireCause, SealedEntry};

use crate::disclosure::Reader;
use crate::{Error, Naming, Withheld};

/// The reason for an entry that is kept back only for what it holds of another, which can't be looked for any more.
pub const QUOTES_ERASED: &str = "Quotes an entry that was withheld and then erased";
const MISFILED: &str = "Filed in error";
const FORMER_NAME: &str = "Gives a name that the engagement no longer has";
const EARLIER_EXPORT: &str = "Withheld from an earlier export";
const HOLDS_REFUSED: &str = "Its file holds an attachment that was refused";
const REASON_GONE: &str = "The reason is itself withheld or erased";

/// The latest word on a fact or another entry.
struct Decision {
    /// The entry that records it.
    at: EntryNo,
    /// `None` if withholding was lifted.
    reason: Option<String>,
}

/// The decisions in a log, gathered as it is read.
#[derive(Default)]
pub struct Decisions {
    /// The first version of each later one.
    first_versions: HashMap<EntryNo, EntryNo>,
    /// By first version.
    latest: HashMap<EntryNo, Decision>,
    changes: Vec<(EntryNo, Change)>,
    /// Each erased entry, and the one that erased it.
    erased: HashMap<EntryNo, EntryNo>,
    /// Each attachment, and the document whose file holds it.
    parents: BTreeMap<EntryNo, EntryNo>,
    /// Each document whose file holds a refused attachment, and the log's size at the refusal.
    holding_refused: Vec<(EntryNo, EntryNo)>,
}

impl Decisions {
    /// Takes the next entry.
    pub fn push(&mut self, header: &Header, sealed: &SealedEntry) -> Result<(), Error> {
        let at = header.number;
        if let Some(old) = header.supersedes {
            self.first_versions.insert(at, self.first_version(old));
        }
        self.erased.extend(header.erases.iter().map(|&entry| (entry, at)));
        if !matches!(header.kind, Kind::Session | Kind::Retire | Kind::Export | Kind::Withhold) {
            return Ok(());
        }
        match sealed.open()?.content {
            Some(Content::Session(change)) => self.changes.push((at, change)),
            Some(Content::Retire { cause: RetireCause::Misfiled }) => {
                self.decide(&header.retires, at, Some(MISFILED));
            }
            Some(Content::Export { mut withheld, reports_only: false, .. }) => {
                withheld.retain(|&entry| self.on(entry).is_none_or(|it| it.reason.is_none()));
                self.decide(&withheld, at, Some(EARLIER_EXPORT));
            }
            Some(Content::Withhold { reason: Some(reason) }) => {
                self.decide(&header.withholds, at, Some(&reason))
            }
            _ => self.decide(&header.withholds, at, Some(REASON_GONE)),
        }
        self.decide(&header.lifts, at, None);
        Ok(())
    }

    /// Takes decisions that aren't in the log.
    pub fn add(&mut self, withheld: &[Withheld]) {
        withheld.iter().for_each(|one| self.decide(&[one.entry], EntryNo::MAX, Some(one.reason.trim())));
    }

    /// Extends each decision on a status to the tasks that began as its next steps.
    pub fn reach_tasks(&mut self, reader: &Reader) -> Result<(), Error> {
        for (status, reason) in self.decided() {
            let Some(&Decision { at, .. }) = self.on(status).filter(|_| reason != QUOTES_ERASED) else {
                continue;
            };
            let status = reader.entry(status)?;
            if status.header.kind != Kind::State {
                continue;
            }
            for number in status.number() + 1..=reader.size {
                let task = reader.entry(number)?;
                if task.header.time != status.header.time {
                    break;
                }
                let is_undecided = self.on(number).is_none_or(|it| it.reason.is_none() && it.at < at);
                if is_undecided && began_with(&task, &status) {
                    let reason = format!("A next step of entry {}, which is withheld", status.number());
                    self.decide(&[number], at, Some(&reason));
                }
            }
        }
        Ok(())
    }

    /// Every version of what is withheld by a decision, with the reason.
    fn decided(&self) -> BTreeMap<EntryNo, String> {
        let entries = self.latest.keys().chain(self.first_versions.keys());
        entries.filter_map(|&entry| Some((entry, self.on(entry)?.reason.clone()?))).collect()
    }

    /// Extends each decision on a message to its attachments.
    pub fn reach_attachments(&mut self, reader: &Reader) -> Result<(), Error> {
        let mut parents = reader.log.parents().map_err(Error::Source)?;
        parents.retain(|&attachment, _| attachment <= reader.size);
        for (&attachment, &message) in &parents {
            if let Some(Decision { at, reason: Some(reason) }) = self.on(message)
                && reason != QUOTES_ERASED
                && self.on(attachment).is_none_or(|own| own.reason.is_none() && own.at < *at)
            {
                let (at, reason) = (*at, format!("Attached to entry {message}, which is withheld"));
                self.decide(&[attachment], at, Some(&reason));
            }
        }
        self.parents = parents;
        self.holding_refused = reader.log.holding_refused().map_err(Error::Source)?;
        self.holding_refused.retain(|&(message, _)| message <= reader.size);
        Ok(())
    }

    pub fn naming(&self) -> Naming {
        Naming::of(self.changes.iter().map(|(_, change)| change))
    }

    pub fn was_shared(&self) -> bool {
        self.changes.iter().any(|(_, change)| matches!(change, Change::Sharing { .. }))
    }

    fn first_version(&self, entry: EntryNo) -> EntryNo {
        self.first_versions.get(&entry).copied().unwrap_or(entry)
    }

    fn on(&self, entry: EntryNo) -> Option<&Decision> {
        self.latest.get(&self.first_version(entry))
    }

    fn decide(&mut self, entries: &[EntryNo], at: EntryNo, reason: Option<&str>) {
        for &entry in entries {
            self.latest.insert(self.first_version(entry), Decision { at, reason: reason.map(str::to_owned) });
        }
    }

    /// Whether the user has let an entry go since entry `since` gave cause to keep it back.
    fn is_lifted(&self, entry: EntryNo, since: EntryNo) -> bool {
        self.on(entry).is_some_and(|it| it.reason.is_none() && it.at > since)
    }

    /// Each withheld entry and the reason. Only entries that `could_leave` are searched for quotations, in the
    /// reader's second pass.
    pub fn withheld(
        &self,
        reader: &Reader,
        could_leave: impl Fn(EntryNo) -> bool,
    ) -> Result<BTreeMap<EntryNo, String>, Error> {
        let mut withheld = self.decided();
        // What was kept back for another's sake keeps nothing back itself.
        let decided = withheld.iter().filter(|(_, reason)| *reason != QUOTES_ERASED).map(|(entry, _)| entry);
        let entries = decided.map(|&entry| reader.entry(entry)).collect::<Result<Vec<_>, _>>()?;
        let pages = |entry| reader.log.pages(entry).map_err(Error::Source);
        let sources = Source::all(&entries, pages)?;
        let former_clients = self.naming().former_clients();
        // Since which entry each one is kept back.
        let mut causes: HashMap<_, _> =
            withheld.keys().filter_map(|&entry| Some((entry, self.on(entry)?.at))).collect();
        if !sources.is_empty() || former_clients.is_some() {
            let (quotations, mut retellings) = (Quotations::of(&sources), Retellings::of(&sources));
            reader.pass(1, |sealed| {
                let entry = sealed.open()?;
                let number = entry.number();
                retellings.read(&entry);
                // A reason is printed even where the entry that records it is outside the filter.
                // An attachment that is outside it can leave too, inside its message.
                let is_attachment = self.parents.contains_key(&number) && !self.erased.contains_key(&number);
                if (could_leave(number) || entry.header.kind == Kind::Withhold || is_attachment)
                    && !withheld.contains_key(&number)
                {
                    let own = Source::read(&entry, pages)?;
                    let quoted = self
                        .quoted_by(&own, &quotations)
                        .or_else(|| self.task_held_by(&entry, &entries))
                        .or_else(|| self.copied_by(&entry, &entries))
                        .or_else(|| self.betrayed_by(&entry, &sources));
                    let cause = quoted.and_then(|source| self.on(source)).map(|it| it.at);
                    causes.extend(cause.or_else(|| self.last_renaming()).map(|at| (number, at)));
                    let quotes = quoted.map(|source| format!("Quotes entry {source}, which is withheld"));
                    let names =
                        || self.names_one_of(former_clients.as_ref()?, &own).then(|| FORMER_NAME.into());
                    withheld.extend(quotes.or_else(names).map(|reason| (number, reason)));
                }
                Ok(())
            })?;
            for Retelling { turn, of, .. } in retellings.found().filter(|it| self.reaches(it.of, it.turn)) {
                withheld
                    .entry(turn)
                    .or_insert_with(|| format!("Appears to restate entry {of}, which is withheld"));
            }
        }
        for source in entries.iter().map(Entry::number) {
            if self.on(source).is_some_and(|it| withheld.contains_key(&it.at)) {
                withheld.insert(source, REASON_GONE.into());
            }
        }
        self.add_former_names(&mut withheld);
        causes.retain(|entry, _| withheld.contains_key(entry));
        self.add_messages(&causes, &mut withheld);
        Ok(withheld)
    }

    /// Keeps back each file that holds a withheld, erased or refused attachment, at any depth.
    fn add_messages(&self, causes: &HashMap<EntryNo, EntryNo>, withheld: &mut BTreeMap<EntryNo, String>) {
        let entered = self.parents.iter().filter_map(|(attachment, message)| {
            let erased = self.erased.get(attachment).map(|since| (since, "was erased"));
            let (since, fate) = erased.or_else(|| Some((causes.get(attachment)?, "is withheld")))?;
            Some((message, *since, format!("Its file holds entry {attachment}, which {fate}")))
        });
        let refused =
            self.holding_refused.iter().map(|(message, size)| (message, *size, HOLDS_REFUSED.into()));
        for (message, since, reason) in entered.chain(refused) {
            let holders = std::iter::successors(Some(message), |it| self.parents.get(*it));
            for &holder in holders.filter(|&&it| !self.is_lifted(it, since)) {
                withheld.entry(holder).or_insert_with(|| reason.clone());
            }
        }
    }

    /// A withheld document that is the same file as this one, however little text it has.
    fn copied_by(&self, entry: &Entry, withheld: &[Entry]) -> Option<EntryNo> {
        let same = withheld.iter().filter(|it| it.is_same_file_as(entry));
        same.map(Entry::number).find(|&source| self.reaches(source, entry.number()))
    }

    /// Whether the decision on `source` keeps back another entry that holds it.
    fn reaches(&self, source: EntryNo, entry: EntryNo) -> bool {
        self.on(source).is_some_and(|it| !self.is_lifted(entry, it.at))
    }

    /// A withheld entry that this one quotes.
    fn quoted_by(&self, own: &Source, quotations: &Quotations) -> Option<EntryNo> {
        let texts = own.entry.content.iter().flat_map(Content::texts);
        let quoted = texts.flat_map(|text| quotations.find(text)).map(|(source, _)| source);
        quoted
            .chain(quotations.in_document(&own.pages))
            .find(|&source| self.reaches(source, own.entry.number()))
    }

    /// A withheld task that is one of a status's next steps, however short it is.
    fn task_held_by(&self, status: &Entry, withheld: &[Entry]) -> Option<EntryNo> {
        let held = withheld.iter().filter(|task| holds_task(status, task));
        held.map(Entry::number).find(|&task| self.reaches(task, status.number()))
    }

    /// A withheld entry whose figure is in the reason for withholding it. A later version can make it so.
    fn betrayed_by(&self, decision: &Entry, sources: &[Source]) -> Option<EntryNo> {
        let decided: Vec<_> = decision.header.withholds.iter().map(|&it| self.first_version(it)).collect();
        let versions = sources.iter().filter(|it| decided.contains(&self.first_version(it.entry.number())));
        let betrayed = versions.filter(|version| shares_a_figure(decision.text(), version));
        betrayed.map(|it| it.entry.number()).find(|&source| self.reaches(source, decision.number()))
    }

    /// Whether a renaming can keep an entry back: there was one, and the user hasn't let the entry go since.
    fn renaming_reaches(&self, entry: EntryNo) -> bool {
        self.last_renaming().is_some_and(|at| !self.is_lifted(entry, at))
    }

    fn last_renaming(&self) -> Option<EntryNo> {
        self.changes.iter().rfind(|(_, change)| matches!(change, Change::Renamed { .. })).map(|(at, _)| *at)
    }

    fn names_one_of(&self, former_clients: &Names, own: &Source) -> bool {
        own.texts().any(|text| former_clients.find(text).is_some())
            && self.renaming_reaches(own.entry.number())
    }

    fn add_former_names(&self, withheld: &mut BTreeMap<EntryNo, String>) {
        let naming = self.naming();
        for (entry, change) in &self.changes {
            if self.renaming_reaches(*entry) && naming.is_betrayed_by(change) {
                withheld.entry(*entry).or_insert_with(|| FORMER_NAME.into());
            }
        }
    }
}
