//! Files that aren't what they should be, and the saved start of the prompt.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::Trial;
use umc_model::wire::Failure;
use umc_model::{Error, Options};
use umc_record::{Digest, Place};

use crate::{ask, chat_file, conversation, embedder_file, open, options, trial};

pub fn trials() -> Vec<Trial> {
    vec![
        trial(each_wrong_file_has_its_own_error),
        trial(only_the_client_free_start_is_saved),
        trial(damaged_or_stale_cache_is_made_again),
        trial(model_works_on_every_core_and_without_a_cache),
        trial(engine_version_is_the_locked_one),
    ]
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, (Digest, std::time::SystemTime)> {
    let paths = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    let state =
        |path: &Path| (Digest::of(&fs::read(path).unwrap()), path.metadata().unwrap().modified().unwrap());
    paths.map(|path| (path.clone(), state(&path))).collect()
}

fn each_wrong_file_has_its_own_error() {
    let folder = tempfile::tempdir().unwrap();
    let options = Options { cache: folder.path().join("cache"), ..options() };
    let path = folder.path().join("model.gguf");
    assert!(matches!(open(&path, &options), Err(Error::Unreadable(_))));
    assert!(matches!(open(folder.path(), &options), Err(Error::NotGguf)));
    for text in ["", "GG", "<html>Not found</html>"] {
        fs::write(&path, text).unwrap();
        assert!(matches!(open(&path, &options), Err(Error::NotGguf)));
    }
    let whole = fs::read(chat_file()).unwrap();
    for length in [4, 30, 100_000, 9_000_000] {
        fs::write(&path, &whole[..length]).unwrap();
        assert!(matches!(open(&path, &options), Err(Error::Engine(Failure::Damaged))), "{length}");
    }
    assert!(matches!(open(embedder_file(), &options), Err(Error::Engine(Failure::NotChat))));
}

fn only_the_client_free_start_is_saved() {
    let cache = tempfile::tempdir().unwrap();
    let options = Options { cache: cache.path().into(), ..options() };
    let mut model = open(chat_file(), &options).unwrap();
    assert_eq!(model.usage().place, Place::BuiltIn);
    assert_eq!(model.usage().sha256, Some(Digest::of(&fs::read(chat_file()).unwrap())));
    let before = contents(cache.path());
    assert_eq!(before.len(), 2, "a digest and a state");
    #[cfg(unix)]
    for state in before.keys().filter(|path| path.to_string_lossy().contains("-start-")) {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&state.metadata().unwrap()) & 0o077, 0);
    }

    let messages = conversation("Hello");
    let first = ask(&mut model, &messages, 3, None).unwrap().1.read.unwrap();
    let whole = model.count_tokens(&messages, &umc_worker::Job::default()).unwrap().unwrap();
    assert!(first + 15 < whole, "the start was read again: {first} of {whole}");
    // A new worker has the start, and nothing of the client.
    let mut model = open(chat_file(), &options).unwrap();
    assert_eq!(ask(&mut model, &messages, 3, None).unwrap().1.read, Some(first));
    assert_eq!(contents(cache.path()), before);
}

fn damaged_or_stale_cache_is_made_again() {
    let cache = tempfile::tempdir().unwrap();
    let options = Options { cache: cache.path().into(), ..options() };
    let digest = open(chat_file(), &options).unwrap().usage().sha256;
    let mut damaged = Vec::new();
    for path in contents(cache.path()).keys() {
        let mut bytes = fs::read(path).unwrap();
        let at = bytes.len() / 4;
        bytes[at] = if bytes[at] == b'0' { b'1' } else { b'0' };
        fs::write(path, &bytes).unwrap();
        damaged.push(Digest::of(&bytes));
    }
    assert_eq!(open(chat_file(), &options).unwrap().usage().sha256, digest);
    let mended = contents(cache.path());
    assert!(mended.len() == 2 && mended.values().all(|(content, _)| !damaged.contains(content)));

    open(chat_file(), &Options { system: "You help an accountant.", ..options }).unwrap();
    let other = contents(cache.path());
    assert!(other.len() == 2 && other != mended);
}

fn model_works_on_every_core_and_without_a_cache() {
    let not_a_folder = tempfile::NamedTempFile::new().unwrap();
    let mut model = open(
        chat_file(),
        &Options { cache: not_a_folder.path().join("cache"), threads: None, system: "", ..options() },
    )
    .unwrap();
    assert_eq!(ask(&mut model, &conversation("Hello"), 1, Some(r#"root ::= "A""#)).unwrap().0, "A");
}

fn engine_version_is_the_locked_one() {
    let lock = include_str!("../../../../../Cargo.lock").replace('\r', "");
    assert!(
        lock.contains(&format!("name = \"llama-cpp-sys-2\"\nversion = \"{}\"", umc_engine::ENGINE_VERSION))
    );
}
