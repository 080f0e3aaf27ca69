//! A real bundle after edits: to the zip, to a file inside it, or to its record by someone who signs it anew.
#![no_main]

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::sync::LazyLock;

use umc_audit::{Expect, Verified};
use umc_fuzz::{Edits, assert_harmless, edited, fixture};
use umc_record::{Checkpoint, Digest, Header, Namespace, SigningKey, Tree};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// By their names inside the bundle's folder.
type Files = BTreeMap<String, Vec<u8>>;

const FOLDER: &str = "umc-bundle/";
const LOG: &str = "data/log.jsonl";
const BODIES: &str = "data/bodies.jsonl";

static ZIP: LazyLock<Vec<u8>> = LazyLock::new(|| fixture("bundle.zip"));
static FILES: LazyLock<Files> = LazyLock::new(|| unpack(&ZIP));
static KEY: LazyLock<SigningKey> = LazyLock::new(|| SigningKey::derive_from(&[7; 32]));

libfuzzer_sys::fuzz_target!(|input: (u8, u8, Edits)| {
    let (how, which, edits) = input;
    let mut files = FILES.clone();
    match how % 3 {
        0 => {
            let zip = edited(&ZIP, &edits);
            assert!(verify(&zip).is_none() || unpack(&zip) == files);
        }
        1 => {
            let file = files.values_mut().nth(usize::from(which) % FILES.len()).unwrap();
            *file = edited(file, &edits);
            assert_eq!(verify(&pack(&files)).is_some(), files == *FILES);
        }
        _ => {
            let file = files.get_mut([LOG, BODIES, "data/export.json"][usize::from(which) % 3]).unwrap();
            *file = edited(file, &edits);
            let is_same = files == *FILES;
            sign_anew(&mut files);
            let Some(verified) = verify(&pack(&files)) else { return assert!(!is_same) };
            let lines = |name| files[name].iter().filter(|&&byte| byte == b'\n').count() as u32;
            assert_eq!([verified.entries, verified.disclosed], [lines(LOG), lines(BODIES)]);
            assert!(verified.disclosed + verified.withheld + verified.erased <= verified.entries);
            assert_eq!(verified.fingerprint, KEY.signer().fingerprint());
        }
    }
});

fn verify(zip: &[u8]) -> Option<Verified> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(zip).unwrap();
    let verified = umc_audit::verify(file.path(), &Expect::default(), &Default::default());
    let verified = verified.map_err(|error| assert_harmless(&error.to_string())).ok()?;
    let shown = [&verified.client, &verified.session, &verified.title, &verified.prepared_by];
    shown.into_iter().flatten().chain([&verified.filter]).for_each(|text| assert_harmless(text));
    Some(verified)
}

fn unpack(zip: &[u8]) -> Files {
    let mut zip = ZipArchive::new(Cursor::new(zip)).unwrap();
    let count = zip.len();
    let read = |index| {
        let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (str::from_utf8(file.name_raw()).unwrap().strip_prefix(FOLDER).unwrap().to_owned(), bytes)
    };
    (0..count).map(read).collect()
}

fn pack(files: &Files) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, bytes) in files {
        zip.start_file(format!("{FOLDER}{name}"), stored).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Mends every digest and signature, so that only the record's own rules are left to refuse it.
fn sign_anew(files: &mut Files) {
    let text = |files: &Files, name: &str| String::from_utf8_lossy(&files[name]).into_owned();
    let (bodies, mut log, mut tree) = (text(files, BODIES), String::new(), Tree::default());
    for line in text(files, LOG).split_terminator('\n') {
        let mut line = line.to_owned();
        if let Ok(header) = Header::parse(&line) {
            let start = format!(r#"{{"entry":{},"body":"#, header.number);
            let body = bodies.lines().find_map(|line| line.strip_prefix(&start)?.strip_suffix('}'));
            let digest = body.map_or(header.body, |body| Digest::of(body.as_bytes()));
            line = line.replace(&header.body.to_string(), &digest.to_string());
        }
        tree.push(line.as_bytes());
        log += &(line + "\n");
    }
    let old = Checkpoint::parse(&text(files, "data/checkpoint")).unwrap();
    let checkpoint = Checkpoint { size: tree.size(), root: tree.root(), ..old }.to_text();
    files.insert(LOG.into(), log.into());
    files.insert(
        "data/allowed_signers".into(),
        format!("vault {}\n", KEY.signer().to_openssh().unwrap()).into(),
    );
    put_signed(files, "data/checkpoint", checkpoint, Namespace::Checkpoint);

    let mended = |files: &Files, manifest| -> String {
        let line = |(_, name): (&str, &str)| format!("{}  {name}\n", Digest::of(&files[name]));
        text(files, manifest).lines().filter_map(|line| line.split_once("  ")).map(line).collect()
    };
    files.insert("manifest-sha256.txt".into(), mended(files, "manifest-sha256.txt").into());
    let tags = mended(files, "tagmanifest-sha256.txt");
    put_signed(files, "tagmanifest-sha256.txt", tags, Namespace::Bundle);
}

fn put_signed(files: &mut Files, name: &str, text: String, namespace: Namespace) {
    files.insert(format!("{name}.sig"), KEY.sign(namespace, text.as_bytes()).unwrap().into());
    files.insert(name.into(), text.into());
}
