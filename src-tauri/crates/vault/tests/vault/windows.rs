//! Files that another program has open, which Windows alone minds.

use std::fs::{self, File};
use std::io::Write;
use std::os::windows::fs::OpenOptionsExt;
use std::time::Duration;

use umc_vault::write_atomically;

#[test]
fn file_is_replaced_once_a_scanner_lets_go_and_kept_while_an_editor_has_it() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("letter.docx");
    let write = |text: &str| write_atomically(&path, |file| file.write_all(text.as_bytes()));
    let hold = || File::options().read(true).share_mode(0).open(&path).unwrap();
    write("first").unwrap();

    let scanned = hold();
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(300));
        drop(scanned);
    });
    write("second").unwrap();

    let edited = hold();
    assert!(write("third").unwrap_err().to_string().contains("open in another program"));
    drop(edited);
    assert_eq!(fs::read_to_string(&path).unwrap(), "second");
    assert_eq!(dir.path().read_dir().unwrap().count(), 1);
}
