//! A real bundle after edits: to the zip, to a file inside it, or by someone who then signs it anew.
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
const CHECKPOINT: &str = "data/checkpoint";
const MANIFEST: &str = "manifest-sha256.txt";
const TAGS: &str = "tagmanifest-sha256.txt";
/// The files that are parsed only once a signature holds.
const PARSED: [&str; 6] = [LOG, BODIES, "data/export.json", CHECKPOINT, MANIFEST, TAGS];

static KEY: LazyLock<SigningKey> = LazyLock::new(|| SigningKey::derive_from(&[7; 32]));
static ZIP: LazyLock<Vec<u8>> = LazyLock::new(|| pack(&FILES, CompressionMethod::Deflated));
static FILES: LazyLock<Files> = LazyLock::new(|| {
    let mut files = unpack(&fixture("bundle.zip"));
    // These are only hashed, and would draw nine edits in ten.
    for name in ["data/report.pdf", "data/verify.html", "data/VERIFY.txt", "data/records.csv"] {
        files.get_mut(name).unwrap().truncate(40);
    }
    signed_anew(files, "", &Edits::new())
});

libfuzzer_sys::fuzz_target!(|input: (u8, u8, Edits)| {
    let (how, which, edits) = input;
    match how % 3 {
        0 => {
            let zip = edited(&ZIP, &edits);
            assert!(verify(&zip).is_none() || unpack(&zip) == *FILES);
        }
        1 => {
            let mut files = FILES.clone();
            let file = files.values_mut().nth(usize::from(which) % FILES.len()).unwrap();
            *file = edited(file, &edits);
            assert_eq!(verify(&pack(&files, CompressionMethod::Stored)).is_some(), files == *FILES);
        }
        _ => {
            let files = signed_anew(FILES.clone(), PARSED[usize::from(which) % PARSED.len()], &edits);
            let Some(verified) = verify(&pack(&files, CompressionMethod::Stored)) else {
                return assert!(files != *FILES);
            };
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

fn pack(files: &Files, method: CompressionMethod) -> Vec<u8> {
    let mut zip = ZipWriter::new_stream(Vec::new());
    let options = SimpleFileOptions::default().compression_method(method);
    for (name, bytes) in files {
        zip.start_file(format!("{FOLDER}{name}"), options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Edits one file, and mends every digest and signature over it, so that only the format's rules are left.
fn signed_anew(mut files: Files, target: &str, edits: &Edits) -> Files {
    let put = |files: &mut Files, name: &str, bytes: &[u8]| {
        files.insert(name.into(), if name == target { edited(bytes, edits) } else { bytes.into() });
    };
    let put_signed = |files: &mut Files, name: &str, text: String, namespace| {
        put(files, name, text.as_bytes());
        files.insert(format!("{name}.sig"), KEY.sign(namespace, &files[name]).unwrap().into());
    };
    let old = Checkpoint::parse(str::from_utf8(&files[CHECKPOINT]).unwrap()).unwrap();
    for name in &PARSED[..3] {
        let bytes = files[*name].clone();
        put(&mut files, name, &bytes);
    }
    let tree = mend_log(&mut files);
    let checkpoint = Checkpoint { size: tree.size(), root: tree.root(), ..old };
    put_signed(&mut files, CHECKPOINT, checkpoint.to_text(), Namespace::Checkpoint);
    let signers = format!("vault {}\n", KEY.signer().to_openssh().unwrap());
    put(&mut files, "data/allowed_signers", signers.as_bytes());

    let list = |files: &Files, is_payload| -> String {
        let listed = files.iter().filter(|(name, _)| name.starts_with("data/") == is_payload);
        let listed = listed.filter(|(name, _)| !name.starts_with(TAGS));
        listed.map(|(name, bytes)| format!("{}  {name}\n", Digest::of(bytes))).collect()
    };
    let manifest = list(&files, true);
    put(&mut files, MANIFEST, manifest.as_bytes());
    let tags = list(&files, false);
    put_signed(&mut files, TAGS, tags, Namespace::Bundle);
    files
}

/// Gives each header the digest of its body.
fn mend_log(files: &mut Files) -> Tree {
    let [headers, bodies] = [LOG, BODIES].map(|name| String::from_utf8_lossy(&files[name]));
    let (mut log, mut tree) = (String::new(), Tree::default());
    for line in headers.split_terminator('\n') {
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
    files.insert(LOG.into(), log.into());
    tree
}
