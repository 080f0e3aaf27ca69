//! What is left in the process once the home is locked.

use std::alloc::System;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use umc_record::Namespace;
use umc_vault::{Backup, Home, RecoveryKey, Secret};
use zeroizing_alloc::ZeroAlloc;

use crate::support::*;
use crate::{process, reader};

/// As in the window, which is the only program that locks.
#[global_allocator]
static ALLOCATOR: ZeroAlloc<System> = ZeroAlloc(System);

/// The copies of the key file that the child leaves, with their passphrases.
const KEY_FILES: [(&str, &str); 4] = [
    ("created", PASSPHRASE),
    ("changed", NEW_PASSPHRASE),
    ("recovered", PASSPHRASE),
    ("restored", PASSPHRASE),
];

/// The bytes that a recovery key spells, five bits to a character.
fn seed_of(recovery: &str) -> Vec<u8> {
    let digit = |c| "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L".find(c).unwrap();
    let bits: String =
        recovery.rsplit_once('1').unwrap().1.chars().map(|c| format!("{:05b}", digit(c))).collect();
    (0..32).map(|at| u8::from_str_radix(&bits[at * 8..][..8], 2).unwrap()).collect()
}

#[test]
fn every_key_leaves_the_process_with_the_last_home_and_store() {
    let scratch = tempfile::tempdir().unwrap();
    let mut command = Command::new(std::env::current_exe().unwrap());
    as_child(&mut command, "memory::work_and_lock");
    command.env("UMC_TEST_HOME", scratch.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.ends_with("unlocked")));

    let text = fs::read_to_string(scratch.path().join("recovery")).unwrap();
    let recovery = RecoveryKey::parse(&text).unwrap();
    let mut keys = vec![("recovery".to_owned(), seed_of(&text)), ("its text".into(), text[30..62].into())];
    for (name, passphrase) in KEY_FILES {
        let file = reader::key_file(&scratch.path().join(name));
        keys.push((format!("{name}: root"), reader::root_by_recovery_key(&file, &recovery)));
        keys.push((format!("{name}: from the passphrase"), reader::passphrase_key(&file, passphrase)));
        let labels = file["wrapped"].as_object().unwrap().keys().filter(|_| name == "restored");
        keys.extend(labels.map(|label| (label.clone(), reader::key(&file, &recovery, label))));
    }
    // Halves, because an allocator writes over the start of a freed block.
    let forms = |key: &[u8]| [&key[..16], &key[16..], &hex::encode(key).as_bytes()[32..]].map(<[u8]>::to_vec);
    let needles: Vec<_> = keys.iter().flat_map(|(_, key)| forms(key)).collect();
    let pid = child.id();
    let present = || {
        let found = process::found_in(pid, &needles);
        let labels = keys.iter().zip(found.chunks(3)).filter(|(_, forms)| forms.contains(&true));
        labels.map(|((label, _), _)| label.as_str()).collect::<Vec<_>>()
    };
    assert!(present().contains(&"recovered: root"), "the search must find a key that is in use");

    writeln!(child.stdin.as_ref().unwrap()).unwrap();
    assert!(lines.any(|line| line == "locked"));
    let left = present();
    assert!(child.wait().unwrap().success());
    assert_eq!(left, [""; 0]);
}

/// Runs work on a thread that then waits for ever, as the window's do, so that nothing overwrites its stack.
fn on_own_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, result) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        sender.send(work()).unwrap();
        loop {
            std::thread::park();
        }
    });
    result.recv().unwrap()
}

#[test]
#[ignore = "a child process of every_key_leaves_the_process_with_the_last_home_and_store"]
fn work_and_lock() {
    let pause = |state| {
        println!("{state}");
        std::io::stdin().read_line(&mut String::new()).unwrap();
    };
    let path = |name: &str| PathBuf::from(std::env::var_os("UMC_TEST_HOME").unwrap()).join(name);
    let keep_key_file = move |name| copy_folder(&path("home"), &path(name));
    let recovery = move || RecoveryKey::parse(&fs::read_to_string(path("recovery")).unwrap()).unwrap();

    on_own_thread(move || fs::write(path("recovery"), RecoveryKey::make().reveal()).unwrap());
    on_own_thread(move || Home::create(&path("home"), PASSPHRASE, &recovery()).unwrap());
    keep_key_file("created");
    let home = on_own_thread(move || Home::unlock(&path("home"), PASSPHRASE).unwrap());
    let steps: [fn(Home); _] = [
        |home| drop(home.create_session(profile("lease"), YES).unwrap()),
        |home| drop(home.open("lease").unwrap().append(&[note("The rent is 950.")], YES).unwrap()),
        |home| {
            drop(home.open("lease").unwrap().signing_key().unwrap().sign(Namespace::Bundle, b"A manifest"))
        },
        |home| drop(home.signing_key().unwrap().signer()),
        |home| drop(home.seal(b"A draft").unwrap()),
        |home| home.change_passphrase(PASSPHRASE, NEW_PASSPHRASE).unwrap(),
    ];
    for step in steps {
        let home = home.clone();
        on_own_thread(move || step(home));
    }
    keep_key_file("changed");
    on_own_thread(move || drop(home.backup(&path("backup"), &job()).unwrap()));
    on_own_thread(move || {
        let backup = Backup::open(&path("backup"), Secret::Recovery(&recovery())).unwrap();
        backup.restore_new(&path("restored"), PASSPHRASE, &job()).unwrap()
    });
    let home = on_own_thread(move || Home::recover(&path("home"), &recovery(), PASSPHRASE).unwrap());
    keep_key_file("recovered");
    let store = home.open("lease").unwrap();
    pause("unlocked");
    drop((home, store));
    pause("locked");
}
