//! A running `umc`, answered line by line.

use std::fs;
use std::io::{Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::support::Desk;

/// Only so that a hang ends in a message.
const PATIENCE: Duration = Duration::from_secs(600);

pub struct Talk {
    child: Child,
    output: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

impl Talk {
    /// Over pipes, with both kinds of output in one.
    pub fn piped(desk: &Desk, arguments: &str) -> Self {
        Self::start(desk, &format!("exec \"$UMC\" {arguments} 2>&1"))
    }

    /// At a real terminal, and with no passphrase file unless the arguments name one.
    pub fn at_terminal(desk: &Desk, arguments: &str) -> Self {
        Self::start(
            desk,
            &format!("unset UMC_PASSPHRASE_FILE; exec script -qec '\"$UMC\" {arguments}' /dev/null"),
        )
    }

    /// Any command line of a shell.
    pub fn start(desk: &Desk, line: &str) -> Self {
        let mut child = desk.command(line).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut from, (sender, output)) = (child.stdout.take().unwrap(), channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = from.read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        Self { child, output, unread: Vec::new() }
    }

    /// Waits for these words, and gives the output up to their end.
    #[track_caller]
    pub fn until(&mut self, words: &str) -> String {
        loop {
            if let Some(start) = self.unread.windows(words.len()).position(|it| it == words.as_bytes()) {
                return String::from_utf8(self.unread.drain(..start + words.len()).collect()).unwrap();
            }
            let Ok(more) = self.output.recv_timeout(PATIENCE) else {
                panic!("no {words:?} in {}", String::from_utf8_lossy(&self.unread))
            };
            self.unread.extend(more);
        }
    }

    /// Types a line, and waits for these words.
    #[track_caller]
    pub fn say(&mut self, line: &str, until: &str) -> String {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
        self.until(until)
    }

    /// The process ids of the workers that have this role.
    pub fn workers(&self, role: &str) -> Vec<u32> {
        let tasks = fs::read_dir(format!("/proc/{}/task", self.child.id())).unwrap();
        let lists = tasks.filter_map(|task| fs::read_to_string(task.unwrap().path().join("children")).ok());
        let has_role = |pid: &&str| {
            let arguments = fs::read_to_string(format!("/proc/{pid}/cmdline"));
            arguments.is_ok_and(|it| it.contains(&format!("--worker={role}")))
        };
        lists.collect::<String>().split_whitespace().filter(has_role).map(|it| it.parse().unwrap()).collect()
    }

    /// Ends the input, and gives the status.
    pub fn end(mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

impl Drop for Talk {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
