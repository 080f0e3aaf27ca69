//! Any bytes as a chat site's export. What its list promises is what an import gets.
#![no_main]

use std::collections::HashSet;
use std::sync::LazyLock;

use tempfile::NamedTempFile;
use umc_documents::Wanted;
use umc_documents::without_worker::history;
use umc_protocol::text::printable;

static FILE: LazyLock<NamedTempFile> = LazyLock::new(|| NamedTempFile::new().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    std::fs::write(FILE.path(), bytes).unwrap();
    let Ok((listed, _)) = history(FILE.path(), Wanted::List { clients: vec!["Alder Mills".into()] }) else {
        return;
    };
    let ids: HashSet<_> = listed.iter().map(|it| it.id.clone()).collect();
    assert_eq!(ids.len(), listed.len());
    let (imported, turns) = history(FILE.path(), Wanted::Turns(ids)).unwrap();
    assert!(listed.iter().map(|it| (&it.id, it.turns)).eq(imported.iter().map(|it| (&it.id, it.turns))));
    assert_eq!(listed.iter().map(|it| it.turns as usize).sum::<usize>(), turns.len());
    turns.iter().flat_map(|it| [&it.user, &it.assistant]).for_each(|text| assert_eq!(&printable(text), text));
});
