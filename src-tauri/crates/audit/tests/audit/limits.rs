//! Each limit lets through what is at it, and refuses what is just past it.
//! A zip only has to claim a size, so one at a limit is refused too, but for another cause.

use umc_audit::*;
use umc_worker::Job;

use crate::signed::index_of;
use crate::support::*;
use crate::zips::*;

/// Why a zip is refused whose one file is packed in `packed` bytes, and claims to unpack to `size`.
fn refusal(packed: usize, size: u64) -> String {
    let file =
        Member { size: size as u32, method: 8, ..Member::new("data/allowed_signers", &vec![0; packed]) };
    check(RawZip::of(&[file]).bytes()).unwrap_err()
}

#[test]
fn file_unpacks_to_at_most_so_many_times_its_size() {
    assert!(refusal(10, 10 * MAX_RATIO).contains("is damaged"));
    assert!(refusal(10, 10 * MAX_RATIO + 1).contains("unpacks to far more"));
}

#[test]
fn file_that_is_read_whole_has_a_limit() {
    assert!(refusal(1 << 19, MAX_LINE_BYTES).contains("is damaged"));
    assert!(refusal(1 << 19, MAX_LINE_BYTES + 1).contains("is far larger"));
}

#[test]
fn all_files_together_have_a_limit() {
    let refusal = |size: u64| {
        let large = Member { size: size as u32, method: 8, ..Member::new("data/report.pdf", b"x") };
        check(RawZip::of(&[Member::new("bagit.txt", b"x"), large]).bytes()).unwrap_err()
    };
    assert!(refusal(MAX_BUNDLE_BYTES - 1).contains("unpacks to far more"));
    assert!(refusal(MAX_BUNDLE_BYTES).contains("limit of 3 GiB"));
}

#[test]
fn list_of_files_has_room_for_the_most_documents_and_little_more() {
    let refusal = |count: usize, bytes| {
        check(RawZip { files: b"PK".into(), list: vec![0; bytes], count: count as u16 }.bytes()).unwrap_err()
    };
    let most = MAX_DOCUMENTS + 32;
    assert!(refusal(most, most * 256).contains("damaged list"));
    assert!(refusal(most + 1, 0).contains("limit of 20000 documents"));
    assert!(refusal(1, most * 256 + 1).contains("limit of 20000 documents"));
}

#[test]
fn zip_may_be_as_long_as_32_bits_can_say() {
    let folder = tempfile::tempdir().unwrap();
    let path = save(&folder, "long.zip", b"PK");
    let check = |length| {
        std::fs::File::options().write(true).open(&path).unwrap().set_len(length).unwrap();
        verify(&path, &Expect::default(), &Job::default())
    };
    assert!(matches!(check((4 << 30) - 1), Err(Error::Zip(_))));
    assert!(matches!(check(4 << 30), Err(Error::Limit(..))));
}

#[test]
fn longest_index_that_can_be_signed_can_be_checked() {
    let room = MAX_SIGNED_BYTES as usize - index_of("a").unwrap().len() + 1;
    let longest = index_of(&"a".repeat(room)).unwrap();
    assert_eq!(check(&longest).unwrap().bundles.len(), 1);
    assert_eq!(check(longest + "\n"), Err(Error::Unrecognised.to_string()));
    assert!(index_of(&"a".repeat(room + 1)).unwrap_err().to_string().contains("limit of 4 MiB"));
}
