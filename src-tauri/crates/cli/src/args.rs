//! The command line's grammar, which is also its help.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use jiff::civil::Date;
use umc_core::view::{Api, DateOrder, EntryNo, Kind, Scope};

/// Work with a language model for many clients, each in an encrypted vault.
///
/// Exit status: 0 done, 1 refused or failed, 2 wrong usage. UMC_MODELS names a folder of GGUF files.
#[derive(Parser)]
#[command(name = "umc", version)]
pub struct Cli {
    #[command(flatten)]
    pub options: Options,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Options {
    /// The folder of the vaults
    #[arg(long, global = true, env = "UMC_HOME", value_name = "DIR")]
    pub home: Option<PathBuf>,
    /// Read the passphrase from this file's first line, and don't prompt
    #[arg(long, global = true, env = "UMC_PASSPHRASE_FILE", value_name = "FILE")]
    pub passphrase_file: Option<PathBuf>,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Confirm your own act (add, import, erase, export, destroy). It never approves a model's proposal
    #[arg(long, global = true)]
    pub yes: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Set up your vault, and print its recovery key
    Init,
    /// Open, list and change sessions. A session is an engagement: one matter for one client
    #[command(subcommand)]
    Session(Session),
    /// Talk with a model, a message a line
    ///
    /// [RESET] clears the turns so far and the temporary notes. /off goes off the record, and /on back.
    /// /review asks about the proposals that wait. /remember N takes up suggestion N.
    /// /all asks again with all of the document read. /NAME sends a saved prompt.
    Chat {
        id: String,
        /// Go on with a kept conversation, in place of starting one
        #[arg(long, value_name = "N|last")]
        conversation: Option<Which>,
        /// Have all of this document read for the messages
        #[arg(long, value_name = "NAME")]
        attach: Vec<String>,
        #[command(flatten)]
        model: Pick,
    },
    /// List, read, rename and erase kept conversations
    #[command(subcommand)]
    Conversation(Conversation),
    /// Take a file as a model's reply, and ask about what it proposes
    Review {
        id: String,
        /// The reply, or - for standard input
        file: PathBuf,
        /// Only say what it proposes
        #[arg(long)]
        dry_run: bool,
    },
    /// Print instructions and the engagement's memory, to paste into a chat site
    Briefing {
        id: String,
        /// Your question, to put after the memory, or - for standard input
        #[arg(allow_hyphen_values = true, value_parser = text)]
        message: Option<String>,
        /// Put all of this document into it
        #[arg(long, value_name = "NAME")]
        attach: Vec<String>,
    },
    /// Add, import, list, forget and erase notes, and anchors (facts that the model is always given)
    #[command(subcommand)]
    Note(Note),
    /// Your own house style, which the model is given in every engagement
    #[command(subcommand)]
    Preference(Preference),
    /// Your saved prompts, which `chat` sends for /NAME
    #[command(subcommand)]
    Prompt(Prompt),
    /// Add, list, read and remove a client's documents
    #[command(subcommand)]
    Doc(Doc),
    /// Search the memory, documents and conversations of every engagement
    Find {
        /// The words, or - for standard input
        #[arg(allow_hyphen_values = true, value_parser = text)]
        text: String,
    },
    /// Find what memory holds on a topic
    Recall(Recall),
    /// Show how the anchors changed
    Diff {
        id: String,
        /// A date (from its start), an RFC 3339 time, or an entry number (just after that entry)
        #[arg(long, value_name = "WHEN")]
        from: Option<String>,
        /// Likewise; a date counts to its end
        #[arg(long, value_name = "WHEN")]
        to: Option<String>,
    },
    /// Drop the temporary notes, and list what is kept
    Reset { id: String },
    /// Add, list and tick off tasks
    #[command(subcommand)]
    Task(Task),
    /// List every date in an engagement's documents
    Timeline { id: String },
    /// Write one page for a meeting: the status, deadlines, tasks, anchors and recent changes
    Brief {
        id: String,
        #[arg(long, value_name = "FILE.docx")]
        out: PathBuf,
    },
    /// List the deadlines and dated tasks of all open engagements
    Agenda {
        /// Write them as a calendar file (.ics)
        #[arg(long, value_name = "FILE.ics")]
        out: Option<PathBuf>,
        /// Put clients' names and the wording in that file
        #[arg(long, requires = "out")]
        with_names: bool,
    },
    /// Show the record in plain words
    Log {
        id: String,
        /// How many of the latest entries
        #[arg(long, default_value_t = 100)]
        limit: u32,
    },
    /// Export the record as a bundle: one signed file that anyone can check
    Export(Export),
    /// Keep an entry out of every export, with its other versions and whatever quotes them
    Withhold {
        id: String,
        n: EntryNo,
        /// Printed in each bundle, such as "Legal privilege"
        reason: String,
    },
    /// Stop withholding an entry
    Disclose { id: String, n: EntryNo },
    /// Write a small signed file with no content, which later shows that the record wasn't rewritten
    Receipt {
        id: String,
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Check a bundle, receipt, certificate or index. It needs no vault
    Verify(Verify),
    /// Check that no engagement's record is damaged or was altered
    Check,
    /// Write one encrypted file of everything
    Backup { file: PathBuf },
    /// Bring back everything from a backup, or the engagements that are missing here
    Restore {
        file: PathBuf,
        /// Open the backup with the recovery key. The passphrase given becomes the new one
        #[arg(long, value_name = "FILE")]
        recovery_key_file: Option<PathBuf>,
    },
    /// Change the passphrase
    Passphrase(Passphrase),
    /// Let the system's keyring unlock the vault, or stop it
    Keyring { state: Switch },
    /// Show or change your name on reports, the order of day and month, and the folder of daily backups
    Settings(Settings),
    /// Choose, download and test a model
    #[command(subcommand)]
    Model(Model),
    /// Serve MCP on standard input and output, for another program to start
    ///
    /// It holds no key, and passes each call to the unlocked window.
    Mcp {
        /// The id that the window gives for a shared engagement, which isn't its session id
        id: String,
    },
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Switch {
    On,
    Off,
}

impl Switch {
    pub fn is_on(self) -> bool {
        matches!(self, Self::On)
    }
}

#[derive(Subcommand)]
pub enum Session {
    /// Open an engagement
    New {
        id: String,
        #[arg(long, value_name = "NAME")]
        client: String,
        /// The engagement's name for people [default: the id]
        #[arg(long)]
        title: Option<String>,
        /// Keep conversations in the record
        #[arg(long)]
        keep_transcripts: bool,
        /// Allow case and health details in notes
        #[arg(long)]
        allow_sensitive: bool,
        /// Allow no erasing until this day has passed
        #[arg(long, value_name = "DATE")]
        retain_until: Option<Date>,
    },
    /// List the engagements, most recently used first
    List,
    /// Change an engagement's names or rules
    Set(SessionSet),
    /// Place a legal hold, which blocks erasing and destroying
    Hold(Target),
    /// Release a legal hold
    Release(Target),
    /// Drop the temporary notes and archive the rest of its memory
    Close { id: String },
    /// Bring its memory back
    Reopen { id: String },
    /// Go on from a vault that is read-only because it is an older or different copy
    Accept { id: String },
    /// Delete the key and the vault for good, and print a signed certificate
    Destroy { id: String },
    /// Print the certificates of destroyed engagements
    Certificates,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Target {
    pub id: Option<String>,
    /// Every engagement
    #[arg(long)]
    pub all: bool,
}

#[derive(Args)]
pub struct SessionSet {
    pub id: String,
    #[arg(long, value_name = "NAME")]
    pub client: Option<String>,
    #[arg(long)]
    pub title: Option<String>,
    /// Keep conversations in the record
    #[arg(long)]
    pub transcripts: Option<Switch>,
    /// Allow case and health details in notes
    #[arg(long)]
    pub sensitive: Option<Switch>,
    /// Allow no erasing until this day has passed
    #[arg(long, value_name = "DATE")]
    pub retain_until: Option<Date>,
    /// Remove that date
    #[arg(long, conflicts_with = "retain_until")]
    pub no_retention: bool,
    /// Ask again about the other clients' names that you said belong here
    #[arg(long)]
    pub recheck_names: bool,
    /// Allow sending to a model on this host
    #[arg(long, value_name = "HOST", value_parser = host)]
    pub allow_host: Option<String>,
    /// Withdraw that permission
    #[arg(long, value_name = "HOST", value_parser = host)]
    pub forbid_host: Option<String>,
}

#[derive(Subcommand)]
pub enum Note {
    /// Store a note in your own words
    Add {
        id: String,
        /// The note, or - for standard input
        #[arg(allow_hyphen_values = true, value_parser = text)]
        text: String,
        /// temporary, project or permanent [default: project, or that of the note it replaces]
        #[arg(long, value_parser = scope)]
        scope: Option<Scope>,
        /// Make it an anchor, which the model is given with every message
        #[arg(long)]
        anchor: bool,
        /// The note or anchor that it replaces
        #[arg(long, value_name = "N")]
        replaces: Option<EntryNo>,
        /// Don't look for a stored fact that it may replace
        #[arg(long, conflicts_with = "replaces")]
        keep_both: bool,
        /// Why it matters [default: the reason of the note it replaces]
        #[arg(long)]
        reason: Option<String>,
        /// A deadline, in place of those that the text gives
        #[arg(long, value_name = "DATE")]
        due: Vec<String>,
        /// Set no deadline, whatever the text gives
        #[arg(long, conflicts_with = "due")]
        no_due: bool,
    },
    /// Store the rows of a CSV, XLSX or JSON Lines file with `fact` and optional `scope`, `reason` and `date`
    Import {
        id: String,
        file: PathBuf,
        /// Only say what would be stored
        #[arg(long)]
        dry_run: bool,
        /// Also store rows whose note was changed, forgotten or erased since an earlier import
        #[arg(long)]
        again: bool,
    },
    /// Make notes of anchors, so that they are sent only when they bear on a message
    Demote {
        id: String,
        #[arg(required = true)]
        n: Vec<EntryNo>,
    },
    /// List current memory, oldest first
    List { id: String },
    /// Stop an entry from being recalled. It stays in the record
    Forget {
        id: String,
        n: EntryNo,
        /// It was filed under the wrong client: withhold it from exports too
        #[arg(long)]
        misfiled: bool,
    },
    /// Destroy an entry's text for good, with its other versions and the entries that quote them
    Erase { id: String, n: EntryNo },
}

#[derive(Subcommand)]
pub enum Preference {
    /// Store a preference. It can't name a client
    Add {
        /// The preference, or - for standard input
        #[arg(allow_hyphen_values = true, value_parser = text)]
        text: String,
    },
    /// List them
    List,
    /// Use one that is held back because a word in it is part of a client's name
    Allow { n: EntryNo },
    /// Erase one
    Remove { n: EntryNo },
}

#[derive(Clone, Copy)]
pub enum Which {
    Number(u32),
    Last,
}

impl std::str::FromStr for Which {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text == "last" {
            Ok(Self::Last)
        } else {
            text.parse().map(Self::Number).or(Err("use a conversation's number, or last"))
        }
    }
}

#[derive(Subcommand)]
pub enum Conversation {
    /// List them, newest first
    List {
        id: String,
        /// Only those whose title or turns have these words
        #[arg(long, value_name = "TEXT")]
        search: Option<String>,
    },
    /// Print one
    Show { id: String, n: u32 },
    /// Save one as a Word file
    Export {
        id: String,
        n: u32,
        #[arg(long, value_name = "FILE.docx")]
        out: PathBuf,
        /// Only the reply of this turn, counted from 1
        #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
        reply: Option<u32>,
    },
    /// Give one a title. With an empty one, its first message stands in again
    Rename { id: String, n: u32, title: String },
    /// Bring in the conversations of a ChatGPT or Claude export
    Import {
        id: String,
        /// The zip that the site gave, or its conversations.json
        file: PathBuf,
        /// Only those with this title; may be repeated
        #[arg(long, value_name = "TITLE", allow_hyphen_values = true)]
        only: Vec<String>,
    },
    /// Destroy its text. What was saved from it stays in memory
    Erase { id: String, n: u32 },
}

#[derive(Subcommand)]
pub enum Doc {
    /// Store documents, scans or emails, or a folder or zip of them
    Add {
        id: String,
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// A file whose first line opens protected PDFs
        #[arg(long, value_name = "FILE")]
        password_file: Option<PathBuf>,
    },
    /// List them
    List { id: String },
    /// Print a document's text
    Text { id: String, name: String },
    /// Show how two documents differ
    Compare {
        id: String,
        old: String,
        new: String,
        /// Write it as a Word file with tracked changes
        #[arg(long, value_name = "FILE.docx")]
        out: Option<PathBuf>,
    },
    /// Propose a document's parties, amounts, dates and duties, and ask about them
    Facts { id: String, name: String },
    /// Write a copy of the original file
    Save {
        id: String,
        name: String,
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Erase a document for good
    Remove { id: String, name: String },
}

#[derive(Args)]
pub struct Recall {
    pub id: String,
    /// What to look for, or - for standard input
    #[arg(required_unless_present = "topics", conflicts_with = "topics")]
    #[arg(allow_hyphen_values = true, value_parser = text)]
    pub topic: Option<String>,
    /// A file of topics, one a line, or - for standard input
    #[arg(long, value_name = "FILE")]
    pub topics: Option<PathBuf>,
    /// The most results for each topic
    #[arg(long, value_name = "K", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    pub limit: u32,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Extra {
    Transcripts,
    Documents,
}

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    pub target: Target,
    /// The bundle; with --all, a folder for the bundles and their index
    #[arg(long, value_name = "FILE.zip", required_unless_present = "dry_run")]
    pub out: Option<PathBuf>,
    /// The first day, in this computer's time zone
    #[arg(long, value_name = "DATE")]
    pub from: Option<Date>,
    /// The last day
    #[arg(long, value_name = "DATE")]
    pub to: Option<Date>,
    /// Include what is withheld by default
    #[arg(long, value_delimiter = ',')]
    pub with: Vec<Extra>,
    /// Only these kinds of entry, such as note,anchor,state
    #[arg(long, value_delimiter = ',', value_parser = kind)]
    pub kinds: Option<Vec<Kind>>,
    /// Withhold an entry for a stated reason, from this export and later ones
    #[arg(long, value_name = "N=REASON", value_parser = withheld, conflicts_with = "all")]
    pub withhold: Vec<(EntryNo, String)>,
    /// Encrypt the bundle with age, to the passphrase in this file
    #[arg(long, value_name = "FILE", conflicts_with = "all")]
    pub bundle_passphrase_file: Option<PathBuf>,
    /// Only say what would be disclosed
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Args)]
pub struct Verify {
    pub file: PathBuf,
    /// An earlier bundle or receipt that this one must extend
    #[arg(long, value_name = "OLDER")]
    pub extends: Option<PathBuf>,
    /// The key that must have signed it
    #[arg(long, value_name = "FINGERPRINT")]
    pub signer: Option<String>,
    /// The passphrase of an encrypted bundle; otherwise it prompts
    #[arg(long, value_name = "FILE")]
    pub bundle_passphrase_file: Option<PathBuf>,
}

#[derive(Args)]
pub struct Passphrase {
    /// Read the new passphrase from this file, and don't prompt
    #[arg(long, value_name = "FILE")]
    pub new_passphrase_file: Option<PathBuf>,
    /// For a forgotten passphrase
    #[arg(long, value_name = "FILE")]
    pub recovery_key_file: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Task {
    /// Store something to do
    Add {
        id: String,
        /// The task, or - for standard input
        #[arg(allow_hyphen_values = true, value_parser = text)]
        text: String,
        /// Such as 2027-03-14 or "next Friday" [default: the day that the text gives]
        #[arg(long, value_name = "DATE")]
        due: Option<String>,
    },
    /// Tick one off. It stays in the record
    Done { id: String, t: u32 },
    /// List the open ones, soonest first, and then the finished ones
    List { id: String },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Dates {
    Dmy,
    Mdy,
    System,
}

impl Dates {
    pub fn order(self) -> Option<DateOrder> {
        match self {
            Self::Dmy => Some(DateOrder::DayFirst),
            Self::Mdy => Some(DateOrder::MonthFirst),
            Self::System => None,
        }
    }
}

#[derive(Args)]
pub struct Settings {
    /// Who prepares the reports
    #[arg(long)]
    pub name: Option<String>,
    /// Whether 05/04/2027 has the day or the month first
    #[arg(long)]
    pub dates: Option<Dates>,
    /// The proxy for servers on other computers; with "", the system's
    #[arg(long, value_name = "HOST:PORT")]
    pub proxy: Option<String>,
    /// Where the window makes a backup each day
    #[arg(long, value_name = "DIR")]
    pub backup_folder: Option<PathBuf>,
    /// Turn daily backups off
    #[arg(long, conflicts_with = "backup_folder")]
    pub no_daily_backups: bool,
}

#[derive(Args)]
pub struct Pick {
    /// A GGUF file, or with --endpoint the model's name there
    #[arg(long, value_name = "FILE.gguf|NAME")]
    pub model: Option<String>,
    /// A server's address. For openai it ends in /v1
    #[arg(long, value_name = "URL", requires = "model")]
    pub endpoint: Option<String>,
    /// openai, ollama or anthropic [default: openai]
    #[arg(long, requires = "endpoint")]
    pub api: Option<Api>,
}

#[derive(Subcommand)]
pub enum Prompt {
    /// Show your own prompts and the ready-made ones
    List,
    /// Save a prompt, which may not name a client
    Add {
        name: String,
        /// The prompt, or - for standard input
        #[arg(allow_hyphen_values = true, value_parser = text)]
        text: String,
    },
    /// Remove one of your own
    Remove { name: String },
}

#[derive(Subcommand)]
pub enum Model {
    /// Show or set how many tokens a model takes at once
    Context {
        tokens: Option<u32>,
        /// Leave it to UMC Vault again
        #[arg(long, conflicts_with = "tokens")]
        auto: bool,
        #[command(flatten)]
        model: Pick,
    },
    /// Show the instructions and threads that a model file runs with, or set the threads
    Engine {
        #[arg(long)]
        threads: Option<u32>,
        /// Leave the threads to UMC Vault again: one for each performance core
        #[arg(long, conflicts_with = "threads")]
        auto: bool,
    },
    /// Show the model in use, the files that are here, and what can be downloaded
    List,
    /// Make a model the one that the window and `chat` use
    Use {
        #[command(flatten)]
        model: Pick,
        /// Store the API key in this file for that endpoint
        #[arg(long, value_name = "FILE", requires = "endpoint")]
        key_file: Option<PathBuf>,
        /// Work through a chat site, by copying and pasting
        #[arg(long, conflicts_with_all = ["model", "notes_only"])]
        clipboard: bool,
        /// Work without a model
        #[arg(long, conflicts_with = "model", required_unless_present_any = ["model", "clipboard"])]
        notes_only: bool,
    },
    /// Look for Ollama and LM Studio on this computer
    Find,
    /// Download a recommended model, and use it
    Download {
        /// A name that `umc model list` shows
        name: String,
    },
    /// Get the small models for search and scans, which an install from source lacks
    Get {
        /// Take them from this folder, and download nothing
        #[arg(long, value_name = "DIR")]
        from: Option<PathBuf>,
        /// Put them all in this folder, as for another computer. It needs no vault
        #[arg(long, value_name = "DIR")]
        to: Option<PathBuf>,
    },
    /// Run a few invented turns, and report the speed and what the model gets right
    Test {
        #[command(flatten)]
        model: Pick,
    },
}

/// Text may start with a dash, but a mistyped option mustn't be stored as a note.
fn text(value: &str) -> Result<String, &'static str> {
    let name = value.strip_prefix("--").filter(|name| name.starts_with(|c: char| c.is_ascii_alphabetic()));
    match name.is_some_and(|name| !name.contains(' ')) {
        true => Err("there is no such option; if this is the text, give - and send it on standard input"),
        false => Ok(value.to_owned()),
    }
}

fn kind(name: &str) -> serde_json::Result<Kind> {
    serde_json::from_value(name.into())
}

fn withheld(value: &str) -> Result<(EntryNo, String), &'static str> {
    let (entry, reason) = value.split_once('=').ok_or("write it as 12=Privileged")?;
    Ok((entry.parse().map_err(|_| "it must begin with an entry number")?, reason.to_owned()))
}

fn scope(name: &str) -> Result<Scope, &'static str> {
    name.parse().map_err(|_| "use temporary, project or permanent")
}

/// A host as the record keeps it. A whole address would never match one.
fn host(value: &str) -> Result<String, &'static str> {
    let name = value.trim().trim_end_matches('.').to_lowercase();
    let has_port = name.contains(':') && !name.ends_with(']');
    match name.is_empty() || has_port || name.contains(['/', '@', ' ']) {
        true => Err("give the host's name alone, such as llm.example.org"),
        false => Ok(name),
    }
}
