//! Any bytes as a client's file, as parts of an Office file or a PDF's page, and any text as what a file says.
#![no_main]

use std::io::{Cursor, Read, Write};
use std::path::Path;
use std::sync::LazyLock;

use umc_documents::without_worker::contents;
use umc_fuzz::{assert_harmless, letters};
use umc_protocol::text::printable;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

type Parts = Vec<(String, Vec<u8>)>;

/// The parts of the files that the tests keep, without their pictures.
static PACKAGES: LazyLock<[Parts; 3]> = LazyLock::new(|| {
    let folder =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../src-tauri/crates/documents/tests/fixtures/saved");
    ["terms.docx", "fees.xlsx", "costs.pptx"].map(|name| {
        let mut archive = ZipArchive::new(std::fs::File::open(folder.join(name)).unwrap()).unwrap();
        let part = |index| {
            let (mut file, mut bytes) = (archive.by_index(index).ok()?, Vec::new());
            file.read_to_end(&mut bytes).unwrap();
            Some((file.name().unwrap().into_owned(), bytes))
        };
        (0..).map_while(part).filter(|(name, _)| !name.contains("slideLayout")).collect()
    })
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Each input takes one way, by how it begins, since reading is slow.
    match as_part(bytes).or_else(|| as_page(bytes)).or_else(|| as_message(bytes)) {
        Some(file) => all_that_comes_out_is_clean("file", &file),
        None if bytes.starts_with(b"Pay") => no_letter_is_lost(&String::from_utf8_lossy(bytes)),
        None => {
            all_that_comes_out_is_clean(if bytes.starts_with(b"\"") { "file.csv" } else { "file" }, bytes)
        }
    }
});

/// The name of the first element.
fn root(xml: &[u8]) -> Option<&[u8]> {
    let tag = xml
        .starts_with(b"<")
        .then(|| xml.split(|it| *it == b'<').skip(1))?
        .find(|it| !it.starts_with(b"?"))?;
    tag.split(|it| it.is_ascii_whitespace() || *it == b'>').next()
}

/// No fuzzer gets past a zip's checksums, so XML takes the place of the part with the same root.
fn as_part(xml: &[u8]) -> Option<Vec<u8>> {
    let own = root(xml)?;
    if own.starts_with(b"office:") {
        return Some(zipped([("mimetype", &[][..]), ("content.xml", xml)]));
    }
    let is_like = |part: &[u8]| root(part) == Some(own);
    let parts = PACKAGES.iter().find(|parts| parts.iter().any(|(_, part)| is_like(part)))?;
    Some(zipped(parts.iter().map(|(name, part)| (&**name, if is_like(part) { xml } else { &**part }))))
}

fn zipped<'a>(parts: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        archive
            .start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))
            .unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Drawing that begins with text, as both pages of a PDF.
fn as_page(drawing: &[u8]) -> Option<Vec<u8>> {
    let start = format!(
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n\
         2 0 obj <</Type/Pages/Count 2/Kids[3 0 R 4 0 R]/MediaBox[0 0 595 842]\
         /Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj\n\
         3 0 obj <</Type/Page/Parent 2 0 R/Contents 5 0 R>> endobj\n\
         4 0 obj <</Type/Page/Parent 2 0 R/Contents 5 0 R>> endobj\n5 0 obj <</Length {}>> stream\n",
        drawing.len()
    );
    let end = b"\nendstream endobj\ntrailer <</Root 1 0 R>>\n%%EOF";
    drawing.starts_with(b"BT").then(|| [start.as_bytes(), drawing, end].concat())
}

/// Outlook's streams, each after a line with its path. A line of `=` parts them.
fn as_message(streams: &[u8]) -> Option<Vec<u8>> {
    let mut rest = streams.starts_with(b"__").then_some(streams)?;
    let mut file = cfb::CompoundFile::create_with_version(cfb::Version::V3, Cursor::new(Vec::new())).unwrap();
    while let Some(line) = rest.iter().position(|it| *it == b'\n') {
        let (path, after) = (Path::new(str::from_utf8(&rest[..line]).ok()?), &rest[line + 1..]);
        let end = after.windows(3).position(|it| it == b"\n=\n").unwrap_or(after.len());
        let is_name = |name: &std::ffi::OsStr| {
            name.len() < 32
                && name.as_encoded_bytes().iter().all(|it| it.is_ascii_alphanumeric() || b"_.#".contains(it))
        };
        path.iter().all(is_name).then_some(())?;
        file.create_storage_all(path.parent()?).ok()?;
        file.create_stream(path).ok()?.write_all(&after[..end]).ok()?;
        rest = after.get(end + 3..).unwrap_or_default();
    }
    Some(file.into_inner().into_inner())
}

fn all_that_comes_out_is_clean(name: &str, bytes: &[u8]) {
    let Ok(read) = contents(name, bytes) else { return };
    assert!(
        read.pages.iter().any(|page| !page.is_empty()) || !read.files.is_empty() || !read.gaps.is_empty()
    );
    read.pages.iter().for_each(|page| assert_eq!(&printable(page), page));
    read.gaps.iter().for_each(|gap| assert_harmless(gap));
    assert!(read.recognised.iter().all(|page| (1..=read.pages.len()).contains(&(*page as usize))));
    assert!(read.files.iter().all(|file| !file.name.contains(['/', '\\'])));
}

/// Each format spells every character in its own escapes.
fn no_letter_is_lost(text: &str) {
    let text = format!("Pay\n\n{}", printable(text));
    let rtf: String = text.encode_utf16().map(|unit| format!(r"\u{}?", unit as i16)).collect();
    let xml: String = text
        .chars()
        .filter(|it| !matches!(it, '\u{fffe}' | '\u{ffff}'))
        .map(|it| format!("&#{};", it as u32))
        .collect();
    let quoted: String = text.bytes().map(|byte| format!("={byte:02X}")).collect();
    let odt = format!(
        r#"<office:document xmlns:office="o"><body><text><p>{xml}</p></text></body></office:document>"#
    );
    let mime = "MIME-Version: 1.0\nContent-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: quoted-printable";
    let expected = letters(&contents("file.txt", text.as_bytes()).unwrap().pages.concat());
    for file in [
        format!(r"{{\rtf1 {rtf}}}").into(),
        as_part(odt.as_bytes()).unwrap(),
        format!("{mime}\n\n{quoted}").into(),
    ] {
        assert_eq!(letters(&contents("file", &file).unwrap().pages.concat()), expected, "{text:?}");
    }
}
