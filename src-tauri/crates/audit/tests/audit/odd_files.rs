//! Files that are broken, hostile or encrypted.

use umc_audit::*;
use umc_record::Digest;
use umc_worker::Job;

use crate::engagement::*;
use crate::forgery::odd_zips;
use crate::support::*;

#[test]
fn odd_zip_is_refused_with_its_cause() {
    for (zip, cause) in odd_zips() {
        let error = check(zip).unwrap_err();
        assert!(error.to_lowercase().contains(cause), "{cause}: {error}");
    }
}

#[test]
fn oversized_file_and_folder_are_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    let path = save(&folder, "huge.zip", b"PK");
    std::fs::File::options().write(true).open(&path).unwrap().set_len(5 << 30).unwrap();
    let check = |path| verify(path, &Expect::default(), &Job::default());
    assert!(matches!(check(&path), Err(Error::Limit(..))));
    assert!(matches!(check(folder.path()), Err(Error::Request(_))));
}

#[test]
fn damage_anywhere_in_a_zip_is_refused_or_changes_no_file() {
    let (mut random, good) = (fastrand::Rng::with_seed(3), Files::of(&BUNDLE));
    for round in 0..150 {
        let mut zip = BUNDLE.clone();
        // Every other round hits the list of files at the end.
        let at = random.usize(if round % 2 == 0 { 0 } else { zip.len() - 1500 }..zip.len());
        zip[at] ^= 1 << random.u8(..8);
        assert!(check(&zip).is_err() || Files::of(&zip).0 == good.0, "byte {at}");
    }
}

#[test]
fn encrypted_bundle_opens_with_its_passphrase_alone() {
    let (record, passphrase) = (Record::new("Ashby Mills", "Audit"), "plum orchard sixty");
    let write =
        |passphrase| record.write(&record.checkpoint(), &everything(), Some(passphrase), &Job::default());
    assert!(matches!(write(""), Err(Error::Request(_))));
    let (file, written) = write(passphrase).unwrap();
    assert_eq!(written.sha256, Digest::of(&file));
    let with = |passphrase: &str| Expect { passphrase: Some(passphrase.into()), ..Expect::default() };
    assert_eq!(check(&file), Err(Error::NeedsPassphrase.to_string()));
    assert_eq!(check_with(&file, &with("wrong")), Err(Error::WrongPassphrase.to_string()));
    assert_eq!(check_with(&file[..file.len() - 9], &with(passphrase)), Err(Error::Undecryptable.to_string()));
    assert_eq!(check_with(&file, &with(passphrase)).unwrap().fingerprint, written.fingerprint);

    // The age program takes a passphrase only from a terminal, which `script` provides.
    let folder = tempfile::tempdir().unwrap();
    save(&folder, "bundle.age", &file);
    let line = format!("echo '{passphrase}' | script -qec 'age -d -o bundle.zip bundle.age' /dev/null");
    shell(folder.path(), &line).unwrap();
    check(std::fs::read(folder.path().join("bundle.zip")).unwrap()).unwrap();
}
