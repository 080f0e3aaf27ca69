//! Saving what the engine has read, and going on from it in another worker.

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::Trial;
use umc_model::{Message, Model, Role};
use umc_worker::Job;

use crate::{ask, chat_file, conversation, open, options, trial};

const KEY: [u8; 32] = [7; 32];
const BOAT: &str = r#"root ::= "The boat is called " ("Marigold" | "Tempest")"#;

pub fn trials() -> Vec<Trial> {
    vec![
        trial(new_worker_reads_only_what_was_not_saved),
        trial(only_what_is_named_is_saved),
        trial(wrong_key_or_damaged_piece_costs_only_time),
    ]
}

fn worker(all: &Path, key: [u8; 32]) -> Model {
    fs::create_dir_all(all.join("one")).unwrap();
    let mut model = open(chat_file(), &options()).unwrap();
    model.save_in((all.join("one"), key.into()), &Job::default()).unwrap();
    model
}

fn pieces(all: &Path) -> Vec<PathBuf> {
    fs::read_dir(all.join("one")).unwrap().map(|file| file.unwrap().path()).collect()
}

/// The name stands in the second of three pieces.
fn about(name: &str) -> Vec<Message> {
    let filler =
        |days: std::ops::Range<u32>| days.map(|day| format!(" Day {day} was calm.")).collect::<String>();
    let mut messages =
        conversation(&format!("{} The boat is called {name}.{}", filler(10..26), filler(30..46)));
    messages.push(Message::new(Role::Assistant, "Noted."));
    messages
}

/// The tokens that were read to answer rightly.
fn read_to_answer(model: &mut Model, name: &str) -> u32 {
    let messages = [about(name), vec![Message::new(Role::User, "What is the boat called?")]].concat();
    let (text, finish) = ask(model, &messages, 20, Some(BOAT)).unwrap();
    assert_eq!(text, format!("The boat is called {name}"));
    finish.read.unwrap()
}

fn new_worker_reads_only_what_was_not_saved() {
    let all = tempfile::tempdir().unwrap();
    let mut first = worker(all.path(), KEY);
    for name in ["Marigold", "Tempest", "Marigold"] {
        read_to_answer(&mut first, name);
        first.save(&about(name), &Job::default()).unwrap();
    }
    // The two conversations share their first piece, and saving one again added nothing.
    assert_eq!(pieces(all.path()).len(), 5);
    let mut second = worker(all.path(), KEY);
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..6 {
        assert!(read_to_answer(&mut second, random.choice(["Marigold", "Tempest"]).unwrap()) <= 12);
    }
}

fn only_what_is_named_is_saved() {
    let all = tempfile::tempdir().unwrap();
    let mut first = worker(all.path(), KEY);
    let whole = read_to_answer(&mut first, "Marigold");
    first.save(&about("Tempest"), &Job::default()).unwrap();
    let read = read_to_answer(&mut worker(all.path(), KEY), "Marigold");
    assert!(read > whole * 2 / 5 && read < whole * 3 / 5, "{read} of {whole}");
}

fn wrong_key_or_damaged_piece_costs_only_time() {
    let all = tempfile::tempdir().unwrap();
    let mut first = worker(all.path(), KEY);
    let whole = read_to_answer(&mut first, "Tempest");
    first.save(&about("Tempest"), &Job::default()).unwrap();
    assert_eq!(read_to_answer(&mut worker(all.path(), [8; 32]), "Tempest"), whole);

    let smallest = pieces(all.path()).into_iter().min_by_key(|path| path.metadata().unwrap().len()).unwrap();
    let mut bytes = fs::read(&smallest).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    fs::write(&smallest, bytes).unwrap();
    let read = read_to_answer(&mut worker(all.path(), KEY), "Tempest");
    assert!(read > 12 && read < whole / 2, "{read} of {whole}");
    assert!(!smallest.exists());
}
