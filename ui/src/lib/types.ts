// Generated from the Rust types: UPDATE_BINDINGS=1 cargo test --workspace --test core

/**
 * Who wrote or proposed an entry.
 */
export type Actor = "user" | "assistant" | "system";

/**
 * What became of one file of a batch.
 */
export type Added = { name: string,
/**
 * Which of the batch's paths it came from, counted from 0.
 */
brought: number,
/**
 * Whether it would open with the right password.
 */
needs_password: boolean, id: number | null,
/**
 * The name under which the vault has it already.
 */
stored_as: string | null,
/**
 * Why it didn't go in.
 */
refused: string | null,
/**
 * Such as that it appears to hold a secret.
 */
notice: string | null, };

/**
 * What is due in all open engagements.
 */
export type Agenda = {
/**
 * Earliest first.
 */
open: Array<Deadline>,
/**
 * Deadlines that were met, and tasks that were done in the last week. Latest first.
 */
done: Array<Deadline>,
/**
 * The engagements whose vaults can't be read.
 */
unread: Array<SessionRow>, };

/**
 * One anchor, from its first version to its latest.
 */
export type AnchorHistory = { versions: Array<AnchorVersion>, retired: Moment | null, };

/**
 * One version of an anchor.
 */
export type AnchorVersion = { note: Note,
/**
 * Against the version before; empty for the first.
 */
redline: Array<Piece>, };

/**
 * The wire format that a server speaks.
 */
export type Api = "openai" | "ollama" | "anthropic";

/**
 * The four things that UMC Vault signs.
 */
export type Artifact = "bundle" | "receipt" | "certificate" | "index";

/**
 * The conversations that the user wants in one engagement.
 */
export type Assignment = { session: string, conversations: Array<string>, };

/**
 * How the user works with a model.
 */
export type Assistant = { "mode": "notes_only" } | { "mode": "clipboard" } | { "mode": "model", choice: Choice, };

/**
 * Backups.
 */
export type Backups = {
/**
 * Where the daily backup goes.
 */
folder: string | null, last: string | null,
/**
 * Why the latest daily backup failed.
 */
problem: string | null,
/**
 * Time for a reminder.
 */
due: boolean, };

/**
 * A proposal or a suggestion.
 */
export type Card = { id: number, input: Input,
/**
 * Who chose its words: a model, or the user.
 */
actor: Actor,
/**
 * The model called it an update.
 */
update: boolean,
/**
 * The stored fact that `input` would replace, unless the user keeps both.
 */
similar: Similar | null,
/**
 * Reasons to look twice.
 */
flags: Array<string>,
/**
 * If it belongs to no turn.
 */
source: CardSource | null, status: CardStatus, };

/**
 * Where a card that belongs to no turn comes from.
 */
export type CardSource = { "is": "program", name: string, } | { "is": "document", name: string, spot: Spot, subject: Subject, };

/**
 * Where a card stands.
 */
export type CardStatus = { "is": "suggested" } | { "is": "waiting" } | { "is": "saved", entry: number, } | { "is": "declined" } | { "is": "known" } | { "is": "outdated" } | { "is": "refused", cause: RefusalCause, why: string, };

/**
 * The signed statement that a session was destroyed.
 */
export type Certificate = { vault: string, client: string, title: string, time: string, text: string, };

/**
 * One change to a [`Profile`].
 */
export type Change = { "change": "opened", profile: Profile, } | { "change": "renamed", client: string, title: string, } | { "change": "transcripts", keep: boolean, } | { "change": "sensitive", allow: boolean, } | { "change": "retention", until: string | null, } | { "change": "hold", on: boolean, } | { "change": "closed" } | { "change": "reopened" } | { "change": "host", host: string, allow: boolean, } | { "change": "sharing", on: boolean, } | { "change": "program", name: string, };

/**
 * An anchor that reads differently.
 */
export type Changed = { was: string, now: string, redline: Array<Piece>, };

/**
 * The open conversation.
 */
export type Chat = {
/**
 * `None` while a new one is still empty.
 */
conversation: number | null,
/**
 * The newest page.
 */
turns: Array<Exchange>,
/**
 * There are more before these.
 */
earlier: boolean,
/**
 * The model is given in full only turns from this id on. `None` if its view takes in the first turn.
 */
view_from: number | null, draft: string,
/**
 * The documents that go with each message.
 */
attached: Array<number>,
/**
 * What was being typed in a sheet, in the page's own form.
 */
sheet: string | null, off_record: boolean,
/**
 * What the app has said about a message that gave no turn. The next turn takes them over.
 */
notices: Array<string>,
/**
 * The proposals that wait and belong to no turn, oldest first.
 */
apart: Array<Card>, };

/**
 * What a check found in one vault.
 */
export type Checked = { session: string, entries: number, problem: string | null, };

/**
 * A model, as settings keep it. It holds no secret.
 */
export type Choice = { "kind": "file", path: string, } | { "kind": "server", api: Api, url: string, model: string, };

/**
 * One way to write a client's name.
 */
export type ClientSpelling = { client: string,
/**
 * Its words run together: in lower case, without accents and without "and".
 */
key: string,
/**
 * Without a capital, it is an ordinary word.
 */
capitals: boolean,
/**
 * Beside a number, it is a date.
 */
month: boolean, };

/**
 * A note or an anchor that bears on a question.
 */
export type Closest = { entry: number, text: string, };

/**
 * What a caller can act on, so that it never matches on words.
 */
export type Code = "cancelled" | "locked" | "wrong_passphrase" | "needs_passphrase" | "secret" | "sensitive" | "no_model" | "failed";

/**
 * Two documents as a redline.
 */
export type Compared = { old: string, new: string, rows: Array<ComparedRow>,
/**
 * What the rows can't show.
 */
notices: Array<string>, };

/**
 * One paragraph of a comparison.
 */
export type ComparedRow = { fate: Fate,
/**
 * From the old wording to the new. Both rows of a move have the same.
 */
pieces: Array<Piece>, old_page: number | null, new_page: number | null,
/**
 * The number that the two rows of a move share, from 1.
 */
moved: number | null, };

/**
 * Another engagement in which a new client's name appears.
 */
export type Conflict = { session: string, client: string, title: string,
/**
 * What was found there, in words that follow the engagement's name.
 */
finding: string, };

/**
 * A conversation in its engagement's list.
 */
export type ConversationRow = { id: number, title: string, turns: number,
/**
 * Of its last turn, or of a later draft.
 */
time: string,
/**
 * How many proposals wait in it.
 */
waiting: number,
/**
 * For a search: the sentence that has the words, unless only the title does.
 */
found: string | null, imported: Site | null, };

/**
 * What goes with every message leaves the model little room, or none.
 */
export type Crowding = {
/**
 * Of the room that a prompt has. From about 100, every turn is refused.
 */
percent: number, warning: string, };

/**
 * How all-number dates are written.
 */
export type DateOrder = "dmy" | "mdy";

/**
 * A date in a document.
 */
export type DatedSentence = { date: string,
/**
 * What it is with day and month the other way round, if the document leaves that open.
 */
or: string | null,
/**
 * It is among the deadlines already.
 */
is_deadline: boolean, quote: string,
/**
 * Its name.
 */
document: string, spot: Spot, };

/**
 * One line of the agenda.
 */
export type Deadline = { date: string, session: SessionRow, entry: number, kind: Kind, text: string,
/**
 * Whether `kind` is an anchor.
 */
anchor: boolean,
/**
 * False for a date in the text of an entry in format 1, which may be no deadline at all.
 */
confirmed: boolean, };

/**
 * How the anchors differ between two points.
 */
export type Diff = { added: Array<string>, changed: Array<Changed>, retired: Array<string>, unchanged: Array<string>,
/**
 * The same in plain text, for a status mail.
 */
text: string, };

/**
 * How much of a document the model had for one turn.
 */
export type DocumentRead = { document: number, name: string, read_as: ReadAs, passages: number, of: number,
/**
 * Of the passages that a search found, best first.
 */
numbers: Array<number>,
/**
 * How many passes it took, and how long.
 */
parts: number, seconds: number,
/**
 * The app itself couldn't read all of the file.
 */
has_gaps: boolean, is_attached: boolean,
/**
 * The turn was about it, and didn't only come across it.
 */
is_subject: boolean, };

/**
 * A stored document.
 */
export type DocumentRow = { id: number, name: string, pages: number, bytes: number, sha256: string, time: string,
/**
 * What couldn't be read, in sentences.
 */
gaps: Array<string>,
/**
 * The pages whose text was recognised from a picture.
 */
recognised: Array<number>,
/**
 * Its pages can be shown as they look.
 */
drawable: boolean,
/**
 * The message that it was attached to.
 */
parent: number | null, };

/**
 * What a text says is due.
 */
export type Due = {
/**
 * Earliest first, each once.
 */
dates: string[],
/**
 * Questions for the user, about words that name a time but no one day.
 */
doubts: Array<string>,
/**
 * Whether it names any time at all. If so, that none is a deadline is worth saying.
 */
names_a_time: boolean, };

/**
 * One engagement's part in an export of all.
 */
export type EngagementPreview = { session: string, client: string, title: string, preview: ExportPreview, };

/**
 * How the built-in engine runs on this computer.
 */
export type EngineStatus = {
/**
 * As llama.cpp names them.
 */
instructions: Array<string>, threads: number,
/**
 * The user hasn't set the threads.
 */
automatic: boolean, most_threads: number, };

/**
 * What an erase destroyed, and where the text can still be read.
 */
export type Erased = { erased: Array<number>, still_quoted_in: Array<number>, };

/**
 * One turn, as it is shown.
 */
export type Exchange = { id: number,
/**
 * When it was said.
 */
time: string,
/**
 * Plain text. Empty for a pasted reply that no briefing came before.
 */
user: string,
/**
 * Markdown, without events or reasoning.
 */
prose: string, off_record: boolean, stopped: boolean,
/**
 * Where it was said, if not here.
 */
imported: Site | null, cards: Array<Card>,
/**
 * Its proposals are still to be found.
 */
proposing: boolean,
/**
 * Why events that have no card were refused.
 */
refused: Array<string>,
/**
 * The topics that the model asked for.
 */
requests: Array<string>,
/**
 * How much of which documents the model had.
 */
read: Array<DocumentRead>,
/**
 * For a question about the client: the notes that come closest, if the reply doesn't give the first.
 */
closest: Array<Closest>,
/**
 * How many turns were brought back from beyond the model's view.
 */
recalled: number,
/**
 * What the app itself has to say about this turn.
 */
notices: Array<string>,
/**
 * For a reset: what is kept.
 */
kept: Array<string> | null, };

/**
 * What an export would disclose.
 */
export type ExportPreview = { disclosed: Array<[Kind, number]>, outside_filter: number, erased: number, withheld_count: number,
/**
 * The latest disclosed entries that hold text.
 */
rows: Array<LogRow>,
/**
 * The latest withheld entries, with their reasons.
 */
withheld: Array<[LogRow, string]>,
/**
 * Disclosed entries that name another client.
 */
other_client: Array<LogRow>,
/**
 * Disclosed messages whose files hold an attachment that is no document.
 */
unread_attachments: Array<number>, };

/**
 * A bundle that was written.
 */
export type Exported = { path: string, sha256: string, fingerprint: string,
/**
 * Disclosed entries that name another client.
 */
other_client: Array<number>, };

/**
 * An error, as the page gets it.
 */
export type Failure = { code: Code,
/**
 * A whole sentence or two, with the cause and the next step.
 */
message: string,
/**
 * For `secret`: the same text with the value removed.
 */
offer: string | null, };

/**
 * What happened to a paragraph.
 */
export type Fate = "same" | "renumbered" | "changed" | "added" | "removed" | "moved_away" | "moved_here";

/**
 * Which bodies leave. Every header always does.
 */
export type Filter = {
/**
 * The first day, on the user's calendar. What was saved earlier and still in memory leaves too.
 */
from: string | null,
/**
 * The last day.
 */
to: string | null,
/**
 * `None` is every kind. Transcripts and documents follow only their own switches.
 */
kinds: Array<Kind> | null, transcripts: boolean, documents: boolean,
/**
 * Besides those that the log withholds.
 */
withheld: Array<Withheld>, };

/**
 * What one engagement holds: its memory first, then its documents, then its conversations.
 */
export type Findings = { session: string, client: string, title: string, matches: Array<Match>,
/**
 * There are more than were asked for.
 */
more: boolean,
/**
 * Why it couldn't be searched, if so.
 */
unread: string | null, };

/**
 * One message of what a model was given.
 */
export type Given = {
/**
 * `system`, `user` or `assistant`.
 */
role: string, text: string, };

/**
 * A preference names someone who has since become a client.
 */
export type HeldBack = { why: string,
/**
 * It holds only part of the name, so the user can say that it means something else.
 */
can_allow: boolean, };

/**
 * An export's conversations, newest first.
 */
export type History = { rows: Array<HistoryRow>,
/**
 * How many more there are that couldn't be read.
 */
unreadable: number, };

/**
 * What became of an [`Assignment`].
 */
export type HistoryOutcome = { session: string,
/**
 * Whether all of it is in the engagement now.
 */
is_done: boolean, sentences: Array<string>, };

/**
 * One conversation of an export.
 */
export type HistoryRow = { id: string, title: string, time: string, turns: number,
/**
 * An engagement of a client whom it names.
 */
suggested: string | null, };

/**
 * How to import.
 */
export type ImportOptions = {
/**
 * Only say what would be stored.
 */
dry_run: boolean,
/**
 * Also store the rows whose note has left memory since an earlier import.
 */
again: boolean, };

/**
 * A row that passes.
 */
export type ImportRow = { row: number,
/**
 * Where it stands, as the program that made the file counts.
 */
place: string, text: string, deadlines: string[], scope: Scope, date: string | null, };

/**
 * What an import stored, or would store.
 */
export type Imported = { saved: number,
/**
 * Rows that memory holds or once held, or that repeat an earlier row.
 */
known: number,
/**
 * Those of them whose note the user has changed or forgotten since.
 */
removed: Array<RefusedRow>,
/**
 * Rows that are left out on a guess: each stands where a note stood that the user erased, but may be new.
 */
maybe_erased: Array<RefusedRow>,
/**
 * How many of the saved rows get a deadline.
 */
with_deadline: number,
/**
 * How many of them seem to set one that they don't get, since its day has passed or isn't certain.
 */
missed_deadline: number, refused: Array<RefusedRow>,
/**
 * The first rows that pass, for a preview.
 */
first: Array<ImportRow>,
/**
 * Rows that name another client. Each import that has any asks about them.
 */
other_client: Array<number>, };

/**
 * A bundle as an index lists it.
 */
export type Indexed = { file: string, sha256: string, fingerprint: string,
/**
 * Whether the file lay beside the index, and so was compared with its digest.
 */
found: boolean, };

/**
 * Something to remember, before consent.
 */
export type Input = { "kind": "note" } & NoteInput | { "kind": "state" } & State;

/**
 * What one search for a document's key facts gave.
 */
export type KeyFacts = {
/**
 * Those that now wait in the inbox.
 */
cards: Array<Card>,
/**
 * How many further sentences another search can draw on.
 */
more: number, notices: Array<string>, };

/**
 * What sort of thing an entry records; one for each variant of [`Content`].
 */
export type Kind = "session" | "note" | "anchor" | "state" | "document" | "transcript" | "retire" | "erase" | "declined" | "refused" | "retrieval" | "model_call" | "off_record" | "export" | "receipt" | "restore" | "withhold" | "task" | "done";

/**
 * One page of the log, newest first.
 */
export type LogQuery = {
/**
 * All kinds, if empty.
 */
kinds: Array<Kind>, from: string | null, to: string | null,
/**
 * Only entries that hold this text. This is how transcripts are searched.
 */
text: string | null, before: number | null, limit: number, };

/**
 * One entry in plain words.
 */
export type LogRow = { number: number, time: string, kind: Kind, actor: Actor, sentence: string,
/**
 * The stored text. For a transcript: the user's side, then the model's.
 */
texts: Array<string>, erased: boolean, erasable: boolean,
/**
 * The header and content as JSON, shown only on request.
 */
raw: string, };

/**
 * A result with the words that were searched for.
 */
export type MarkedHit = {
/**
 * All of a note, and the part of a passage around the first word found.
 */
marked: Array<Stretch>, id: number, kind: Kind, text: string,
/**
 * Whether it really bears on the topic, and isn't merely the nearest.
 */
relevant: boolean,
/**
 * For a note or an anchor.
 */
note: Note | null,
/**
 * For a passage: the document's name.
 */
document: string | null, page: number | null,
/**
 * Its number in the document, from 1.
 */
passage: number | null, heading: string | null, };

/**
 * A text that has what was searched for.
 */
export type Match = {
/**
 * `transcript` for a turn.
 */
kind: Kind,
/**
 * Its entry, or a turn's conversation.
 */
id: number,
/**
 * The whole note, passage or message.
 */
text: string,
/**
 * The part of it around the first word found, on one line.
 */
excerpt: Array<Stretch>,
/**
 * When it was saved or said.
 */
time: string,
/**
 * For a passage: the document's name.
 */
document: string | null, page: number | null, passage: number | null, };

/**
 * The small models for search and scans that an install from source has yet to get.
 */
export type MissingModels = { warning: string,
/**
 * The policy lets the app reach their publishers.
 */
may_download: boolean, };

/**
 * A chat model found in one of the model folders.
 */
export type ModelFile = { name: string, choice: Choice, megabytes: number, trial: boolean, };

/**
 * What the model picker offers without opening a connection.
 */
export type ModelOffers = { files: Array<ModelFile>, downloads: Array<Recommendation>, };

/**
 * The model in use, for the band.
 */
export type ModelStatus = {
/**
 * Absent until the user has picked.
 */
assistant: Assistant | null, name: string, place: Place | null,
/**
 * Too small for real work.
 */
trial: boolean, has_key: boolean,
/**
 * The context size that the user has set for it, in tokens.
 */
context: number | null, missing: MissingModels | null, };

/**
 * How a model did on a few invented turns.
 */
export type ModelTrial = { first_token_seconds: number, tokens_per_second: number, checks: Array<TrialCheck>, };

/**
 * A point in the log: just after `entry`.
 */
export type Moment = { label: string, entry: number, time: string, };

/**
 * A new engagement.
 */
export type NewSession = {
/**
 * Made from the names if absent.
 */
id: string | null, client: string, title: string, keep_transcripts: boolean, allow_sensitive: boolean, retain_until: string | null, };

/**
 * A stored note or anchor, with its origin.
 */
export type Note = { id: number,
/**
 * Empty once erased.
 */
text: string, scope: Scope, anchor: boolean, reason: string | null, date: string | null, deadlines: string[],
/**
 * When it was approved.
 */
time: string, actor: Actor, consent: Via | null, replaces: number | null, };

/**
 * A note or an anchor, before consent.
 */
export type NoteInput = { text: string, reason: string | null, scope: Scope, anchor: boolean, replaces: number | null,
/**
 * The day that it dates from, which an import can give.
 */
date: string | null,
/**
 * If absent, they are read from the text.
 */
deadlines?: Array<string>,
/**
 * The user wants it beside whatever it is like, and not in its place.
 */
keep_both: boolean, };

/**
 * One page of current notes and anchors, newest first.
 */
export type NoteQuery = { scope: Scope | null, before: number | null, limit: number | null, };

/**
 * What happened to a stretch of text.
 */
export type Op = "same" | "removed" | "added";

/**
 * Where things stand in one session.
 */
export type Overview = { session: SessionRow,
/**
 * Oldest first.
 */
anchors: Array<Note>, state: StoredState | null,
/**
 * The open ones, soonest first, and then those that were done today.
 */
tasks: Array<TaskRow>,
/**
 * The newest few.
 */
notes: Array<Note>, note_count: number, temporary_count: number, since_last_time: Recap | null,
/**
 * Why nothing can be written until the user accepts this copy of the vault.
 */
read_only: string | null, receipt_due: boolean, crowding: Crowding | null, };

/**
 * A document's page as it looks.
 */
export type PagePicture = {
/**
 * A `data:` address that holds the picture.
 */
url: string, width: number, height: number,
/**
 * The left, top, width and height of each marked line, as shares of the page.
 */
marks: Array<[number, number, number, number]>, };

/**
 * Which screen the app opens on.
 */
export type Phase = "fresh" | "locked" | "unlocked";

/**
 * A stretch of a redline.
 */
export type Piece = { op: Op, text: string, };

/**
 * Where a model runs.
 */
export type Place = { "at": "built_in" } | { "at": "local_program", host: string, } | { "at": "remote", host: string, } | { "at": "clipboard" } | { "at": "mcp" };

/**
 * What an administrator has fixed. An unknown key is an error, so that a typing slip can't lift a rule.
 */
export type Policy = {
/**
 * No connection at all, not even to another program on this computer.
 */
no_network: boolean,
/**
 * No engagement is shared with other programs. `no_network` implies it.
 */
no_sharing: boolean,
/**
 * The only other computers that may be reached.
 */
allowed_hosts: Array<string> | null,
/**
 * In place of the system's, and of any that the user has set.
 */
proxy: string | null, longest_idle_minutes: number | null, no_keyring: boolean,
/**
 * Counted from the day that an engagement was opened.
 */
least_retention_days: number | null, transcripts_required: boolean, };

/**
 * One of My preferences.
 */
export type Preference = {
/**
 * Why no model is given it.
 */
held_back: HeldBack | null, id: number,
/**
 * Empty once erased.
 */
text: string, scope: Scope, anchor: boolean, reason: string | null, date: string | null, deadlines: string[],
/**
 * When it was approved.
 */
time: string, actor: Actor, consent: Via | null, replaces: number | null, };

/**
 * Presets the rules of new engagements.
 */
export type Profession = "lawyer" | "adviser" | "consultant" | "other";

/**
 * What the `session` entries of a log add up to.
 */
export type Profile = {
/**
 * The contract's `session_id`. It never changes.
 */
id: string, client: string,
/**
 * The engagement's name for people.
 */
title: string, keep_transcripts: boolean, allow_sensitive: boolean, retain_until: string | null, hold: boolean, closed: boolean, allowed_hosts: Array<string>,
/**
 * Other programs may ask to connect.
 */
shared?: boolean, };

/**
 * A program that is connected to an engagement, or asks to be.
 */
export type Program = { connection: number,
/**
 * What it calls itself.
 */
name: string, stage: ProgramStage, };

/**
 * How far a program has got.
 */
export type ProgramStage = "new" | "asking" | "connected";

/**
 * How a document reached the model.
 */
export type ReadAs = "passages" | "whole" | "passes";

/**
 * How far a model has come with a long text.
 */
export type ReadingProgress = {
/**
 * The document, if it reads just one.
 */
name: string | null,
/**
 * Counted from 1. Both are 0 unless it reads in passes.
 */
part: number, parts: number,
/**
 * From 0 to 1.
 */
done: number,
/**
 * Once there is something to go by.
 */
seconds_left: number | null, };

/**
 * What has changed since the visit before this one began.
 */
export type Recap = { since: string, anchors: Diff, notes_added: number,
/**
 * The tasks and deadlines that were ticked off.
 */
done: Array<string>, };

/**
 * A model file on the hub.
 */
export type Recommendation = { id: string, name: string, repo: string, file: string,
/**
 * For display. The hub gives the exact size.
 */
bytes: number, licence: string, note: string,
/**
 * Whether this computer has the memory for it.
 */
fits: boolean, };

/**
 * Why a proposal or a request was refused.
 */
export type RefusalCause = "malformed" | "cut_off" | "other_session" | "other_client" | "secret" | "sensitive" | "over_limit";

/**
 * A row that doesn't.
 */
export type RefusedRow = { row: number, place: string,
/**
 * Its start, with any secret masked.
 */
text: string, why: string, };

/**
 * What to put into another program's settings.
 */
export type RelayLines = { name: string, command: string, args: Array<string>,
/**
 * All three, as a file of MCP servers has them.
 */
json: string, };

/**
 * A stretch of a reply's Markdown, or a mark between two.
 */
export type ReplyPart = { "is": "text", text: string, } | { "is": "cited", sources: Array<Source>, } | { "is": "closest", source: Source, } | { "is": "misquoted", words: string, names: string, };

/**
 * What a restore did with one session.
 */
export type Restored = { session: string, restored: boolean,
/**
 * It was left as it is, though the backup's copy is the better one.
 */
still_needed: boolean, outcome: string, };

/**
 * A message that the user can pick by its name.
 */
export type SavedPrompt = { name: string, text: string,
/**
 * The user wrote it.
 */
own: boolean, };

/**
 * How long a note lives.
 */
export type Scope = "temporary" | "project" | "permanent";

/**
 * What the search box of one engagement finds.
 */
export type Searched = {
/**
 * Those that have every word, or lie in a clause that is named.
 */
matches: Array<MarkedHit>,
/**
 * There are more matches than were asked for.
 */
more: boolean,
/**
 * Those that may bear on it all the same.
 */
related: Array<MarkedHit>,
/**
 * Why only words were compared, if so.
 */
keywords_only: string | null, };

/**
 * A sentence of a document.
 */
export type Sentence = { quote: string,
/**
 * Its name.
 */
document: string, spot: Spot, };

/**
 * One line of the rail.
 */
export type SessionRow = {
/**
 * One of twelve, fixed for the engagement's life.
 */
colour: number, last_used: string, sample: boolean,
/**
 * Proposals that wait for a decision.
 */
waiting: number, programs: Array<Program>,
/**
 * The contract's `session_id`. It never changes.
 */
id: string, client: string,
/**
 * The engagement's name for people.
 */
title: string, keep_transcripts: boolean, allow_sensitive: boolean, retain_until: string | null, hold: boolean, closed: boolean, allowed_hosts: Array<string>,
/**
 * Other programs may ask to connect.
 */
shared?: boolean, };

/**
 * What the user sets directly.
 */
export type Settings = {
/**
 * Printed on reports as who prepared them.
 */
name: string, profession: Profession,
/**
 * Lock after this long without input; never, if absent.
 */
idle_minutes: number | null, lock_on_sleep: boolean, theme: Theme,
/**
 * How 05/04/2027 is read. The system says, if absent.
 */
dates: DateOrder | null,
/**
 * For servers on other computers. The system says, if absent.
 */
proxy: string | null, };

/**
 * A stored fact that is shown beside a new one.
 */
export type Similar = { entry: number, text: string, scope: Scope, anchor: boolean,
/**
 * From its text to the new one.
 */
redline: Array<Piece>,
/**
 * It has the same words, so the new one would add nothing.
 */
known: boolean, };

/**
 * A chat site whose exports can be imported.
 */
export type Site = "ChatGPT" | "Claude";

/**
 * A log that has just passed a full check.
 */
export type SoundRecord = { entries: number, fingerprint: string, };

/**
 * A place in a document that a reply leads to.
 */
export type Source = {
/**
 * `None` if it isn't on file.
 */
document: number | null, name: string,
/**
 * Such as "9. Termination, page 3". Empty for all of the document.
 */
place: string,
/**
 * The page to open, and the passages to mark on it.
 */
page: number, passages: Array<string>,
/**
 * Why the citation can't be trusted.
 */
doubt: string | null, };

/**
 * Some bytes of a document's page.
 */
export type Spot = { document: number, page: number, start: number, end: number, };

/**
 * Where the work stands.
 */
export type State = { summary: string, next_steps: Array<string>, blockers: Array<string>,
/**
 * As it was written: not always a date.
 */
deadline: string | null,
/**
 * The days that `deadline` stands for, as the user confirmed them. Absent in format 1.
 */
deadlines?: Array<string>,
/**
 * When each next step is due. Absent in format 1, whose steps weren't also stored as tasks.
 */
steps_due?: Array<string | null>, };

/**
 * What can be known without a key.
 */
export type Status = { phase: Phase,
/**
 * The first run ended before the user said who they are.
 */
needs_introduction: boolean,
/**
 * Whether the system's keyring unlocks the app.
 */
keyring: boolean, home: string,
/**
 * Where the data folder is, if a vault can be damaged there: a service such as OneDrive, or a network share.
 */
unsafe_place: string | null,
/**
 * The folder on offer instead.
 */
local_home: string | null, policy: Policy,
/**
 * Why the administrator's policy can't be read. The app doesn't unlock until it can.
 */
policy_problem: string | null, version: string, };

/**
 * The latest state.
 */
export type StoredState = { id: number, time: string, summary: string, next_steps: Array<string>, blockers: Array<string>,
/**
 * As it was written: not always a date.
 */
deadline: string | null,
/**
 * The days that `deadline` stands for, as the user confirmed them. Absent in format 1.
 */
deadlines?: Array<string>,
/**
 * When each next step is due. Absent in format 1, whose steps weren't also stored as tasks.
 */
steps_due?: Array<string | null>, };

/**
 * A reply on its way: the prose so far is the first `keep` UTF-16 units of the last one, then `more`.
 */
export type Streaming = { keep: number, more: string,
/**
 * One for each event begun.
 */
cards: Array<Kind>, thinking: boolean,
/**
 * While the model reads something long, before its reply.
 */
reading: ReadingProgress | null, off_record: boolean, };

/**
 * A stretch of a text, which is one of the words searched for or lies between them.
 */
export type Stretch = { text: string, marked: boolean, };

/**
 * What a key fact is about.
 */
export type Subject = "party" | "amount" | "date" | "duty";

/**
 * Something to do, or that was done.
 */
export type TaskRow = { id: number,
/**
 * The same as `id`, but absent for a next step of a status in format 1, which has no entry of its own.
 */
entry: number | null, text: string, due: string | null, done: boolean, };

/**
 * Light or dark.
 */
export type Theme = "system" | "light" | "dark";

/**
 * The dates in an engagement's documents.
 */
export type Timeline = {
/**
 * Oldest first.
 */
dates: Array<DatedSentence>,
/**
 * The sentences with a date that lacks its year or its day.
 */
incomplete: Array<Sentence>,
/**
 * Where dates may be missing or misread.
 */
notices: Array<string>, };

/**
 * One thing that a good model does.
 */
export type TrialCheck = { what: string, passed: boolean, };

/**
 * A page of turns, oldest first.
 */
export type Turns = { turns: Array<Exchange>,
/**
 * There are more before these.
 */
earlier: boolean, };

/**
 * A file that passed every check. Its texts are single lines, free of control characters.
 */
export type Verified = { what: Artifact,
/**
 * Of the key that signed it. Only comparing it with a trusted copy shows whose key that is.
 */
fingerprint: string, client: string | null, session: string | null, title: string | null, prepared_by: string | null,
/**
 * By the signer's own clock.
 */
created: string,
/**
 * The size of the log; 0 for an index.
 */
entries: number, disclosed: number, withheld: number, erased: number,
/**
 * A bundle's filter in words.
 */
filter: string,
/**
 * The size of the older log that this one was shown to continue.
 */
extends: number | null,
/**
 * What an index lists.
 */
bundles: Array<Indexed>, };

/**
 * How the user said yes.
 */
export type Via = "dialog" | "terminal" | "yes_option" | "command";

/**
 * An entry that is kept back. The reason is printed in the bundle.
 */
export type Withheld = { entry: number, reason: string, };
