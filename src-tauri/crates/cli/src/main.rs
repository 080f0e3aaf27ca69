//! `umc`: UMC Vault at the command line. Each subcommand reads its arguments, calls a use case, and prints.

mod args;
mod chat;
mod console;
mod conversation;
mod days;
mod documents;
mod find;
mod home;
mod mcp;
mod memory;
mod model;
mod prompt;
mod record;
mod session;
mod sources;

use clap::{CommandFactory, Parser};
use umc_core::{App, Error, Folders, Result};
use umc_worker::exit;

use crate::args::{Cli, Command, Model};
use crate::console::Console;

/// Whether all of the work was done. Part of a batch may be refused without an error.
type Done = Result<bool>;

fn run(command: Command, console: &Console) -> Done {
    let folders = Folders::find(console.options.home.clone())?;
    let app = App::under_system_policy(folders.clone());
    if matches!(command, Command::Recall(_)) {
        app.prepare_search();
    }
    if matches!(
        command,
        Command::Init | Command::Chat { .. } | Command::Recall(_) | Command::Model(Model::List)
    ) {
        model::warn_of_missing(&app);
    }
    let unlocked = || console.unlock(&app).map(|()| &app);
    let home = || unlocked()?.unlocked();
    let engagement = |id: &str| unlocked()?.engagement(id);
    let reading = |id: &str| memory::with_documents_read(engagement(id)?, console);
    match command {
        Command::Init => home::init(&app, console),
        Command::Passphrase(change) => home::passphrase(&app, console, &change),
        Command::Keyring { state } => {
            home()?.set_keyring(state.is_on(), console)?;
            console.done(if state.is_on() { "The keyring is in use." } else { "The keyring isn't in use." })
        }
        Command::Settings(settings) => home::settings(unlocked()?, console, settings),
        Command::Check => home::check(unlocked()?, console),
        Command::Backup { file } => home::backup(&home()?, console, &file),
        Command::Restore { file, recovery_key_file } => {
            home::restore(&app, console, &file, recovery_key_file)
        }
        Command::Session(command) => session::run(&home()?, console, command),
        Command::Task(command) => days::task(&home()?, console, command),
        Command::Agenda { out, with_names } => days::agenda(&home()?, console, out, with_names),
        Command::Chat { id, conversation, attach, model } => {
            chat::chat(&app, &reading(&id)?, console, conversation, &attach, model)
        }
        Command::Conversation(command) => conversation::run(&home()?, console, command),
        Command::Review { id, file, dry_run } => {
            chat::review(&app, &engagement(&id)?, console, &file, dry_run)
        }
        Command::Briefing { id, message, attach } => {
            chat::briefing(&reading(&id)?, console, message, &attach)
        }
        Command::Reset { id } => chat::reset(&engagement(&id)?, console),
        Command::Note(command) => memory::note(&home()?, console, command),
        Command::Preference(command) => memory::preference(&home()?, console, command),
        Command::Prompt(command) => prompt::run(&home()?, console, command),
        Command::Doc(command) => memory::document(&home()?, console, command),
        Command::Find { text } => find::find(&home()?, console, text),
        Command::Brief { id, out } => documents::brief(&engagement(&id)?, console, &out),
        Command::Timeline { id } => documents::timeline(&reading(&id)?, console),
        Command::Recall(recall) => memory::recall(&home()?, console, recall),
        Command::Diff { id, from, to } => memory::diff(&engagement(&id)?, console, from, to),
        Command::Log { id, limit } => record::log(&engagement(&id)?, console, limit),
        Command::Export(export) => record::export(&home()?, console, export),
        Command::Withhold { id, n, reason } => record::withhold(&engagement(&id)?, console, n, reason),
        Command::Disclose { id, n } => record::disclose(&engagement(&id)?, console, n),
        Command::Receipt { id, out } => {
            engagement(&id)?.save_receipt(&out).and_then(|()| console.wrote(&out))
        }
        Command::Verify(verify) => record::verify(console, verify),
        Command::Model(command) => model::run(&app, console, command),
        Command::Mcp { id } => mcp::serve(&folders, id),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "umc", &mut script);
            console.write(&String::from_utf8_lossy(&script)).map(|()| true)
        }
    }
}

/// Like clap's own exit, but an argument that it quotes can't steer the terminal.
fn usage(error: &clap::Error) -> ! {
    if !error.use_stderr() {
        error.exit();
    }
    console::tell(error.to_string().trim_end());
    std::process::exit(error.exit_code())
}

fn main() {
    umc_engine::serve_if_worker();
    let outcome = umc_worker::forbid_core_dumps().map_err(Error::from).and_then(|()| {
        let Cli { options, command } = Cli::try_parse().unwrap_or_else(|error| usage(&error));
        run(command, &Console::new(options))
    });
    match outcome {
        Ok(true) => exit(0),
        // Whoever read the output has seen enough.
        Err(Error::Io(error)) if error.kind() == std::io::ErrorKind::BrokenPipe => {}
        Err(error) => console::complain(&error),
        Ok(false) => {}
    }
    exit(1)
}
