//! Any text as a receipt, certificate or index: signed by a stranger, and then changed at one place.
#![no_main]

use std::sync::LazyLock;

use umc_audit::{Expect, Verified};
use umc_fuzz::assert_harmless;
use umc_record::{Namespace, SigningKey};

static KEY: LazyLock<SigningKey> = LazyLock::new(|| SigningKey::derive_from(&[7; 32]));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert_eq!(verify(bytes), None);
    let (text, signer) = (String::from_utf8_lossy(bytes), KEY.signer());
    let namespace = match text.lines().next() {
        Some("UMC Vault index") => Namespace::Index,
        Some("UMC Vault receipt") => Namespace::Checkpoint,
        _ => Namespace::Certificate,
    };
    let text =
        format!("{text}Fingerprint: {}\nSigner: {}\n", signer.fingerprint(), signer.to_openssh().unwrap());
    let mut file = [&*text, &KEY.sign(namespace, text.as_bytes()).unwrap()].concat().into_bytes();
    let Some(verified) = verify(&file) else { return };
    assert_eq!(verified.fingerprint, signer.fingerprint());
    let listed = verified.bundles.iter().flat_map(|bundle| [&bundle.file, &bundle.fingerprint]);
    let shown = [&verified.client, &verified.session, &verified.title, &verified.prepared_by];
    shown.into_iter().flatten().chain(listed).for_each(|text| assert_harmless(text));
    assert!(verified.bundles.iter().all(|bundle| !bundle.file.contains(['/', '\\'])));

    let at = bytes.iter().map(|&byte| usize::from(byte)).sum::<usize>() % text.len();
    if file[at].is_ascii() {
        file[at] ^= 1;
        assert_eq!(verify(&file), None);
    }
});

fn verify(bytes: &[u8]) -> Option<Verified> {
    // A folder of its own, since an index has the files beside it read.
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("signed.txt");
    std::fs::write(&path, bytes).unwrap();
    let verified = umc_audit::verify(&path, &Expect::default(), &Default::default());
    verified.map_err(|error| assert_harmless(&error.to_string())).ok()
}
