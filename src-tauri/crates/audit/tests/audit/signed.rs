//! Receipts, certificates and indexes.

use umc_audit::*;
use umc_record::{Digest, Namespace};
use umc_worker::Job;

use crate::engagement::*;
use crate::support::*;

#[test]
fn receipt_names_nobody_and_survives_the_mail() {
    let (record, text) = (&SIX_MONTHS.0, SIX_MONTHS.0.receipt());
    assert!(text.is_ascii() && !text.contains(&record.profile.id) && !text.contains("Marine"));
    let verified = check(&text).unwrap();
    assert_eq!((verified.what, verified.entries), (Artifact::Receipt, record.checkpoint().size));
    assert_eq!(check(format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))), Ok(verified.clone()));
    assert_eq!(check(text.trim_end()), Ok(verified));
}

#[test]
fn any_changed_byte_in_a_receipt_is_caught() {
    let (mut random, text) = (fastrand::Rng::with_seed(4), SIX_MONTHS.0.receipt());
    for at in 0..text.len() - 1 {
        let mut bytes = text.clone().into_bytes();
        bytes[at] ^= 1 << random.u8(..8);
        assert!(check(bytes).is_err(), "byte {at}");
    }
    assert!(check(text + "Entries: 1\n").is_err());
}

#[test]
fn name_in_a_certificate_cannot_pose_as_a_field() {
    let record = Record::new("Ashby\nEntries: 99\u{1b}", "");
    let text = certificate(&record.profile, &record.checkpoint(), &record.key(), record.now, "Åsa").unwrap();
    let verified = check(&text).unwrap();
    assert_eq!((verified.what, verified.entries), (Artifact::Certificate, 1));
    assert_eq!(verified.client.unwrap(), "Ashby Entries: 99");
    assert_eq!(verified.prepared_by.unwrap(), "Åsa");
    assert!(check(text.replace("certificate of destruction", "receipt")).is_err());
}

#[test]
fn index_is_compared_with_the_bundles_beside_it() {
    let (record, folder) = (Record::new("Ashby Mills", "Audit"), tempfile::tempdir().unwrap());
    let (zip, written) = record.write(&record.checkpoint(), &everything(), None, &Job::default()).unwrap();
    let index = |names: &[&str]| {
        let bundles: Vec<_> = names.iter().map(|name| (name.to_string(), written.clone())).collect();
        index(&bundles, &record.key(), record.now)
    };
    assert!(index(&["../up.zip"]).is_err());
    let path = save(&folder, "index.txt", index(&["Ashby Mills Q1.zip", "sent.zip"]).unwrap());
    let check = || verify(&path, &Expect::default(), &Job::default());
    save(&folder, "Ashby Mills Q1.zip", zip);
    let bundles = check().unwrap().bundles;
    assert_eq!(bundles.iter().map(|bundle| bundle.found).collect::<Vec<_>>(), [true, false]);
    assert_eq!(bundles[1].fingerprint, written.fingerprint);
    save(&folder, "sent.zip", &*BUNDLE);
    assert!(check().unwrap_err().to_string().contains("sent.zip isn't the one"));
}

#[test]
fn certificate_says_who_destroyed_what_and_when() {
    let record = Record::new("Ashby Mills", "Audit");
    let now = "2027-02-03T10:00:00Z".parse().unwrap();
    let text = certificate(&record.profile, &record.checkpoint(), &record.key(), now, "Åsa").unwrap();
    let verified = check(text).unwrap();
    assert_eq!((verified.session.unwrap(), verified.title.unwrap()), (record.profile.id, "Audit".into()));
    assert_eq!(verified.created, now);
}

#[test]
fn signature_doesnt_excuse_another_format_or_a_false_fingerprint() {
    let record = Record::new("Ashby Mills", "Audit");
    let (receipt, key) = (record.receipt(), record.key());
    let with = |from: &str, to: &str| {
        let message = receipt.split_once("-----BEGIN").unwrap().0.replace(from, to);
        check(format!("{message}{}", key.sign(Namespace::Checkpoint, message.as_bytes()).unwrap()))
    };
    with("Keep this file.", "File this.").unwrap();
    assert!(with("Format: 1", "Format: 2").unwrap_err().contains("newer"));
    let (own, other) =
        (key.signer().fingerprint(), Record { seed: 9, ..record }.key().signer().fingerprint());
    for (from, to) in
        [("Format: 1", "Format: 0"), (&*own, &*other), (&own, &format!("{own}\nFingerprint: {other}"))]
    {
        assert_eq!(with(from, to), Err(Error::Altered(Artifact::Receipt).to_string()), "{to}");
    }
}

/// An index that lists one bundle under this name.
pub fn index_of(name: &str) -> Result<String, Error> {
    let record = Record::new("Ashby Mills", "Audit");
    let written = Written { sha256: Digest::of(b""), fingerprint: "SHA256:ab".into(), withheld: Vec::new() };
    index(&[(name.into(), written)], &record.key(), record.now)
}

#[test]
fn index_takes_only_plain_file_names() {
    for name in ["", "a/b.zip", "a\\b.zip", "c:b.zip", " b.zip", "a\nb.zip"] {
        assert!(matches!(index_of(name), Err(Error::Request(_))), "{name:?}");
    }
}
