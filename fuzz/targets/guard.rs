//! Any text through the guard.
#![no_main]

use umc_protocol::guard::{Class, check, mask};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let [strict, lenient] = [false, true].map(|allow_sensitive| {
        let (found, masked) = (check(&text, allow_sensitive), mask(&text, allow_sensitive));
        assert_eq!(check(&masked, allow_sensitive), None, "{masked:?}");
        match &found {
            Some(found) => assert!(!text[found.range.clone()].is_empty() && masked != text),
            None => assert_eq!(masked, text),
        }
        found
    });
    // Allowing details lets no secret through.
    assert_eq!(lenient, strict.filter(|found| found.class == Class::Secret));
});
