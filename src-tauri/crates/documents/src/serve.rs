//! The worker's side: a request and a file's bytes come in, then progress and one answer go out.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;
use std::{io, thread};

use serde::{Deserialize, Serialize};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use umc_worker::Pipe;

use crate::{
    Contents, Error, InnerFile, MAX_WORKER_BYTES, RecognisedPage, WantedPage, history, import, text,
};

const MEMORY_POLL: Duration = Duration::from_millis(25);
/// Parsers recurse as deeply as a document nests.
const PARSER_STACK: usize = 64 << 20;

#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    Text { name: String, password: Option<String>, earlier: Vec<RecognisedPage> },
    Notes { name: String },
    Page(WantedPage),
    History { path: std::ffi::OsString, wanted: history::Wanted },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Reply<T> {
    Progress {
        done: u64,
        total: u64,
    },
    /// The next frame holds its bytes.
    InnerFile {
        name: String,
    },
    Recognised(RecognisedPage),
    /// Of an answer that comes in pieces.
    Part(T),
    Done(T),
    Failed(Error),
}

/// Answers a [`Reader`](crate::Reader) until it goes away. `main` calls this for `Role::Documents`.
pub fn serve() -> io::Result<()> {
    umc_worker::forbid_core_dumps()?;
    // This thread only listens, so the process ends with the app even while a parser is stuck.
    while let Ok(request) = Pipe.receive() {
        let bytes = Pipe.receive_bytes()?;
        thread::spawn(move || match request {
            Request::Text { name, password, earlier } => answer(move || {
                let recognised = |page| _ = Pipe.send(&Reply::<()>::Recognised(page));
                let progress = &text::Progress { step: report_progress, recognised, earlier };
                text::contents(&name, bytes, password.as_deref(), progress).inspect(send_inner_files)
            }),
            Request::Page(wanted) => {
                answer(move || text::page_picture(bytes, &wanted).inspect(|page| send_file("", &page.png)))
            }
            Request::History { path, wanted } => {
                let send = |part| _ = Pipe.send(&Reply::Part(part));
                answer(move || history::serve(path, wanted, report_progress, send))
            }
            Request::Notes { name } => answer(move || import::rows(&name, &bytes)),
        });
    }
    Ok(())
}

fn send_inner_files(contents: &Contents) {
    contents.files.iter().for_each(|InnerFile { name, bytes }| send_file(name, bytes));
}

fn send_file(name: &str, bytes: &[u8]) {
    let _ = Pipe.send(&Reply::<()>::InnerFile { name: name.into() }).and_then(|()| Pipe.send_bytes(bytes));
}

pub(crate) fn report_progress(done: usize, total: usize) {
    // A broken pipe ends the process through `serve`.
    let _ = Pipe.send(&Reply::<()>::Progress { done: done as u64, total: total as u64 });
}

/// Runs a parser and watches its memory, since only Linux would enforce a resource limit.
/// The reader ends this process on any failure, which is what stops a parser that has run away.
fn answer<T: Serialize + Send + 'static>(
    parse: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> io::Result<()> {
    let (sender, result) = channel();
    // A thread that can't start, like one that panics, drops the sender.
    let _ = thread::Builder::new().stack_size(PARSER_STACK).spawn(move || sender.send(parse()).is_ok());
    let mut system = System::new().ok();
    let result = loop {
        match result.recv_timeout(MEMORY_POLL) {
            Ok(result) => break result,
            Err(RecvTimeoutError::Disconnected) => break Err(Error::Damaged),
            Err(_) if system.as_mut().map_or(0, memory_in_use) > MAX_WORKER_BYTES => {
                break Err(Error::TooComplex);
            }
            Err(_) => {}
        }
    };
    Pipe.send(&result.map_or_else(Reply::Failed, Reply::Done))
}

fn memory_in_use(system: &mut System) -> u64 {
    let id = Pid::from_u32(std::process::id());
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, memory);
    system.process(id).map_or(0, sysinfo::Process::memory)
}
