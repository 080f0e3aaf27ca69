//! Receipts, certificates and indexes.

use umc_audit::*;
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
