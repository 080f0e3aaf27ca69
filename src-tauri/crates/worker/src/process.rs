//! The app's end of a worker.

use std::io::BufReader;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use serde::{Serialize, de::DeserializeOwned};

use crate::pipe::{read_frame, write_frame};
use crate::{CANCEL_POLL, Error, Job};

/// What a worker is started to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Chat,
    Embed,
    Documents,
    /// Says which of the processor's instructions the engine uses, and ends.
    Instructions,
}

impl Role {
    fn argument(self) -> &'static str {
        match self {
            Self::Chat => "--worker=chat",
            Self::Embed => "--worker=embed",
            Self::Documents => "--worker=documents",
            Self::Instructions => "--worker=instructions",
        }
    }

    /// The role that this process was started with. `main` asks before it does anything else.
    pub fn of_this_process() -> Option<Self> {
        let argument = std::env::args_os().nth(1)?;
        [Self::Chat, Self::Embed, Self::Documents, Self::Instructions]
            .into_iter()
            .find(|role| argument == role.argument())
    }
}

/// Keeps a crash from writing this process's memory, or a worker's, to disk or into a report.
pub fn forbid_core_dumps() -> std::io::Result<()> {
    #[cfg(unix)]
    rlimit::Resource::CORE.set(0, 0)?;
    #[cfg(windows)]
    #[allow(unsafe_code)]
    // SAFETY: these only set flags of this process.
    unsafe {
        use windows_sys::Win32::System::Diagnostics::Debug::{
            SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
        };
        use windows_sys::Win32::System::ErrorReporting::{WER_FAULT_REPORTING_FLAG_NOHEAP, WerSetFlags};
        // Windows Error Reporting is left out of a crash, here and in children, which inherit the mode.
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
        // Should it be called in all the same, it takes no copy of the heap.
        WerSetFlags(WER_FAULT_REPORTING_FLAG_NOHEAP);
    }
    Ok(())
}

/// Ends the process without the C libraries' exit handlers, which free what a background thread may still be using.
pub fn exit(status: i32) -> ! {
    let is_flushed = std::io::Write::flush(&mut std::io::stdout()).is_ok();
    signal_hook::low_level::exit(if is_flushed { status } else { 1 })
}

/// A running worker. Dropping it ends the process, and with it all that the worker has seen.
pub struct Worker {
    child: Child,
    input: ChildStdin,
    frames: Receiver<Vec<u8>>,
}

impl Worker {
    /// Starts this program again in the given role.
    pub fn start(role: Role) -> Result<Self, Error> {
        let program = std::env::current_exe().map_err(Error::Start)?;
        // An upgrade may have replaced the file since this process began. Linux can still start the old one.
        let is_replaced = cfg!(target_os = "linux") && !program.exists();
        let mut command = Command::new(if is_replaced { "/proc/self/exe".into() } else { program });
        // Parsers and engines print what they choke on, so their standard error goes nowhere.
        command.arg(role.argument()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        command.env_remove("UMC_PASSPHRASE_FILE");
        // It would have the engine load a library from elsewhere.
        command.env_remove("GGML_BACKEND_PATH");
        // By default OpenMP's threads spin for milliseconds before they sleep, on a core that the awaited thread
        // may need. This is a fraction of a millisecond: enough for the usual wait between two steps.
        command.env("GOMP_SPINCOUNT", "10000");
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            const BELOW_NORMAL_PRIORITY: u32 = 0x0000_4000;
            let priority = if role == Role::Embed { BELOW_NORMAL_PRIORITY } else { 0 };
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW | priority);
        }
        let mut child = command.spawn().map_err(Error::Start)?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(Error::Died)?;
        let (sender, frames) = sync_channel(256);
        std::thread::spawn(move || {
            let mut output = BufReader::new(output);
            while read_frame(&mut output).is_ok_and(|frame| sender.send(frame).is_ok()) {}
        });
        Ok(Self { child, input, frames })
    }

    /// The process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Sends one message.
    pub fn send(&mut self, message: &impl Serialize) -> Result<(), Error> {
        self.send_bytes(&serde_json::to_vec(message).map_err(|error| Error::Start(error.into()))?)
    }

    /// Sends one frame of raw bytes.
    pub fn send_bytes(&mut self, bytes: &[u8]) -> Result<(), Error> {
        write_frame(&mut self.input, bytes).map_err(|_| Error::Died)
    }

    /// Waits for the next message.
    pub fn receive<T: DeserializeOwned>(&mut self, job: &Job, patience: Duration) -> Result<T, Error> {
        serde_json::from_slice(&self.receive_bytes(job, patience)?).map_err(|_| Error::Died)
    }

    /// Waits for the next frame of raw bytes.
    pub fn receive_bytes(&mut self, job: &Job, patience: Duration) -> Result<Vec<u8>, Error> {
        let started = Instant::now();
        while started.elapsed() < patience {
            job.check()?;
            match self.frames.recv_timeout(CANCEL_POLL) {
                Ok(frame) => return Ok(frame),
                Err(RecvTimeoutError::Disconnected) => return Err(Error::Died),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(Error::TimedOut)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Both fail only when the process has already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
