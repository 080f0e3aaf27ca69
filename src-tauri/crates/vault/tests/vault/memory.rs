//! What is left in the process once the home is locked.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use umc_vault::Home;

use crate::support::*;
use crate::{process, reader};

#[test]
fn keys_leave_the_process_with_the_last_home_and_store() {
    let it = Fixture::new();
    it.session("lease", &[]);
    let mut command = Command::new(std::env::current_exe().unwrap());
    as_child(&mut command, "memory::work_and_lock");
    command.env("UMC_TEST_HOME", &it.dir).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.ends_with("unlocked")));

    let file = reader::key_file(&it.dir);
    let labels = file["wrapped"].as_object().unwrap().keys();
    let mut keys: Vec<_> =
        labels.map(|label| (label.as_str(), reader::key(&file, &it.recovery, label))).collect();
    keys.push(("root", reader::root_by_recovery_key(&file, &it.recovery)));
    // Halves, because an allocator writes over the start of a freed block.
    let forms = |key: &[u8]| [&key[..16], &key[16..], &hex::encode(key).as_bytes()[32..]].map(<[u8]>::to_vec);
    let needles: Vec<_> = keys.iter().flat_map(|(_, key)| forms(key)).collect();
    let pid = child.id();
    let present = || {
        let found = process::found_in(pid, &needles);
        let labels = keys.iter().zip(found.chunks(3)).filter(|(_, forms)| forms.contains(&true));
        labels.map(|((label, _), _)| *label).collect::<Vec<_>>()
    };
    assert!(present().contains(&"root"), "the search must find a key that is in use");

    writeln!(child.stdin.as_ref().unwrap()).unwrap();
    assert!(lines.any(|line| line == "locked"));
    let left = present();
    assert!(child.wait().unwrap().success());
    assert_eq!(left, [""; 0]);
}

#[test]
#[ignore = "a child process of keys_leave_the_process_with_the_last_home_and_store"]
fn work_and_lock() {
    let pause = |state| {
        println!("{state}");
        std::io::stdin().read_line(&mut String::new()).unwrap();
    };
    let dir = PathBuf::from(std::env::var_os("UMC_TEST_HOME").unwrap());
    let home = Home::unlock(&dir, PASSPHRASE).unwrap();
    let work = |home: Home| {
        let mut store = home.open("lease").unwrap();
        store.append(&[note("The rent is 950.")], YES).unwrap();
        home.unseal(&home.seal(b"A draft").unwrap()).unwrap();
        let _ = home.backup(&dir.with_file_name("backup"), &job()).unwrap();
        // Last, so that no other work overwrites what signing leaves.
        for key in [store.signing_key().unwrap(), home.signing_key().unwrap()] {
            key.sign(umc_record::Namespace::Bundle, b"A manifest").unwrap();
        }
        store
    };
    // The window works on other threads than the one that locks, and their stacks outlive the work.
    let other = home.clone();
    let store = std::thread::scope(|scope| scope.spawn(|| work(other)).join().unwrap());
    home.create_session(profile("second"), YES).unwrap();
    pause("unlocked");
    drop((home, store));
    pause("locked");
}
