//! No change to a bundle goes unnoticed.

use umc_audit::Expect;

use crate::engagement::*;
use crate::forgery::*;
use crate::support::*;

#[test]
fn forgery_is_refused_by_the_entry_or_file_at_fault() {
    check(Files::of(&BUNDLE).sign_again().zip()).unwrap();
    for (zip, cause) in forgeries() {
        let error = check(zip).unwrap_err();
        assert!(error.to_lowercase().contains(cause), "{cause}: {error}");
    }
}

#[test]
fn signature_doesnt_excuse_a_malformed_bundle() {
    for (zip, cause) in malformed_bundles() {
        let error = check(zip).unwrap_err();
        assert!(error.to_lowercase().contains(cause), "{cause}: {error}");
    }
}

#[test]
fn missing_document_is_named_by_its_entry_alone() {
    let files = Files::of(&BUNDLE).without("data/documents/15-Heads_of_terms_signed.pdf");
    assert_eq!(check(files.zip()).unwrap_err(), "the file of entry 15 in data/documents is missing");
}

#[test]
fn changing_or_dropping_any_file_is_caught_even_with_new_manifests() {
    let (mut random, good) = (fastrand::Rng::with_seed(1), Files::of(&BUNDLE));
    for (name, bytes) in &good.0 {
        let mut altered =
            vec![good.clone().without(name), good.clone().with(name, &[bytes, &b"\n"[..]].concat())];
        for _ in 0..4 {
            let mut files = good.clone();
            files.bytes(name)[random.usize(..bytes.len())] ^= 1 << random.u8(..8);
            altered.push(files);
        }
        for files in altered {
            assert!(check(files.zip()).is_err(), "{name}");
            assert!(name.ends_with("sha256.txt") || check(files.redo_manifests().zip()).is_err(), "{name}");
        }
    }
}

#[test]
fn changing_dropping_adding_or_moving_any_entry_is_caught_even_when_signed_again() {
    let (mut random, good) = (fastrand::Rng::with_seed(2), Files::of(&BUNDLE));
    for name in [LOG, BODIES] {
        let count = good.text(name).lines().count();
        for at in 0..count {
            let (how, other) = (random.u8(..4), (at + random.usize(1..count)) % count);
            let altered = good.clone().edit_lines(name, |lines| match how {
                0 => _ = lines.remove(at),
                1 => lines.insert(other, lines[at].clone()),
                2 => lines.swap(at, other),
                _ => {
                    let places =
                        lines[at].match_indices(|c: char| c.is_ascii_digit()).map(|(place, _)| place);
                    let place = random.choice(places.collect::<Vec<_>>()).unwrap();
                    let digit = if &lines[at][place..=place] == "1" { "2" } else { "1" };
                    lines[at].replace_range(place..=place, digit);
                }
            });
            assert!(check(altered.sign_again().zip()).is_err(), "{name}, line {at}, way {how}");
        }
    }
}

/// A file, an earlier one, and the size that it continues or words of the refusal.
pub type Succession = (Vec<u8>, Vec<u8>, Result<u32, &'static str>);

pub fn successions() -> Vec<Succession> {
    let mut record = Record::new("Ashby Mills", "Audit");
    let mut rewritten = record.clone();
    let note = record.note("The fee is 10.");
    record.note("Paid in March.");
    let (old_bundle, old_receipt) = (record.bundle(&everything()), record.receipt().into_bytes());
    record.erase(note);
    record.note("Closed.");
    for text in ["The fee is 12.", "Paid in March.", "More.", "Closed."] {
        rewritten.note(text);
    }
    let (bundle, receipt) = (record.bundle(&everything()), record.receipt().into_bytes());
    let rewritten = rewritten.bundle(&everything());
    check(&rewritten).unwrap();
    let elsewhere = umc_record::Checkpoint { origin: "umc-vault/other".into(), ..record.checkpoint() };
    let elsewhere = umc_audit::receipt(&elsewhere, &record.key(), record.now).unwrap();
    vec![
        (bundle.clone(), old_bundle.clone(), Ok(3)),
        (bundle.clone(), old_receipt.clone(), Ok(3)),
        (bundle.clone(), receipt.clone(), Ok(5)),
        (receipt.clone(), bundle.clone(), Ok(5)),
        (rewritten.clone(), old_receipt.clone(), Err("rewritten")),
        (rewritten.clone(), old_bundle.clone(), Err("rewritten")),
        (rewritten, receipt.clone(), Err("rewritten")),
        (old_bundle, receipt.clone(), Err("rolled back")),
        (receipt, old_receipt.clone(), Err("only a bundle")),
        (bundle.clone(), elsewhere.into(), Err("different vaults")),
        (bundle.clone(), Record { seed: 9, ..record }.receipt().into(), Err("different keys")),
        (bundle, old_receipt[1..].into(), Err("earlier file can't be used")),
    ]
}

#[test]
fn rewritten_or_rolled_back_history_is_caught_given_an_earlier_file() {
    for (file, earlier, expected) in successions() {
        match (check_after(file, earlier), expected) {
            (Ok(verified), Ok(size)) => assert_eq!(verified.extends, Some(size)),
            (Err(error), Err(cause)) => assert!(error.contains(cause), "{cause}: {error}"),
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn two_receipts_of_one_size_show_a_rewriting() {
    // Salts differ, so these are two histories.
    let [one, other] = [(); 2].map(|()| Record::new("Ashby Mills", "Audit").receipt());
    assert_eq!(check_after(&one, &one).unwrap().extends, Some(1));
    assert!(check_after(&one, &other).unwrap_err().contains("rewritten"));
}

#[test]
fn only_the_expected_signer_passes() {
    let fingerprint = SIX_MONTHS.0.key().signer().fingerprint();
    let check =
        |signer: &str| check_with(&*BUNDLE, &Expect { signer: Some(signer.into()), ..Expect::default() });
    check(&fingerprint).unwrap();
    check(&format!(" {}\n", &fingerprint["SHA256:".len()..])).unwrap();
    for other in ["", &fingerprint[..20], &fingerprint.to_uppercase()] {
        assert!(check(other).unwrap_err().contains(&fingerprint));
    }
}
