//! Searching a child process's memory, on Linux.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;

use aho_corasick::AhoCorasick;

/// Which of the needles are in the memory that a process can write to.
pub fn found_in(pid: u32, needles: &[impl AsRef<[u8]>]) -> Vec<bool> {
    let (search, mut found) = (AhoCorasick::new(needles).unwrap(), vec![false; needles.len()]);
    let memory = File::open(format!("/proc/{pid}/mem")).unwrap();
    for line in fs::read_to_string(format!("/proc/{pid}/maps")).unwrap().lines() {
        let Some((range, _)) = line.split_once(" rw") else { continue };
        let (start, end) = range.split_once('-').unwrap();
        let [start, end] = [start, end].map(|it| u64::from_str_radix(it, 16).unwrap());
        let mut bytes = vec![0; (end - start) as usize];
        // A region may have been given back since the list was read.
        if memory.read_exact_at(&mut bytes, start).is_ok() {
            search.find_iter(&bytes).for_each(|hit| found[hit.pattern().as_usize()] = true);
        }
    }
    found
}
