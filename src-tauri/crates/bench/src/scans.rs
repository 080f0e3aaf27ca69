//! Text recognition beside Tesseract, on pages of a contract that are scanned in simulation at 200 dpi.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use umc_documents::Reader;
use umc_worker::Job;

use crate::Options;
use crate::figures::{Goal, compare, median_of, output, timed};

const CONTRACT: &str = "src-tauri/crates/documents/tests/fixtures/long-contract.pdf";
/// A page's font, size in points, columns, and letters to a line.
type Page = (&'static str, usize, usize, usize);
pub const PAGES: [Page; 4] =
    [("Times-Roman", 11, 1, 92), ("Helvetica", 10, 1, 94), ("Courier", 10, 1, 76), ("Times-Roman", 9, 2, 54)];
const LINES: usize = 44;
/// ImageMagick's options for each kind of scan, and the share of words that may be wrong in it.
const SCANS: [(&str, &str, f64); 2] = [
    ("clean", "", 1.0),
    ("skewed, noisy", "-rotate 1.8 +repage -blur 0x0.8 +level 12%,92% -attenuate 0.6 +noise Gaussian", 2.0),
];

pub fn run(options: &Options) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let source = output(Command::new("pdftotext").args([CONTRACT, "-"]))?;
    let words: Vec<_> = source.split_whitespace().skip(options.seed as usize % 100 * 100).collect();
    let (pdf, count) = typeset(&words, &PAGES);
    std::fs::write(folder.path().join("pages.pdf"), pdf)?;
    output(Command::new("pdftoppm").args(["-r", "200", "-gray", "pages.pdf", "page"]).current_dir(&folder))?;
    for (kind, damage, most_wrong) in SCANS {
        let mut convert = Command::new("convert");
        convert.args(["-seed", &options.seed.to_string(), "page-*.pgm"]).args(damage.split_whitespace());
        output(convert.args(["-depth", "8", "-compress", "zip", "scan.tif"]).current_dir(&folder))?;
        let (scan, runs) = (folder.path().join("scan.tif"), 0..options.runs.min(3));
        let (mut ours, mut theirs) = (String::new(), String::new());
        let our_time = median_of(runs.clone(), |_| timed(|| recognise(&scan).map(|text| ours = text)))?;
        let mut their_time = f64::INFINITY;
        // Its threads slow it down on some machines, so it gets the better of one and all.
        for threads in [1, std::thread::available_parallelism()?.get()] {
            let mut tesseract = Command::new("tesseract");
            tesseract.arg(&scan).arg("-").env("OMP_THREAD_LIMIT", threads.to_string());
            let time =
                median_of(runs.clone(), |_| timed(|| output(&mut tesseract).map(|text| theirs = text)))?;
            their_time = their_time.min(time);
        }
        let [wrong, their_wrong] = [ours, theirs].map(|text| percent_wrong(&words[..count], &text));
        let verdict = if wrong <= most_wrong { "met" } else { "NOT MET" };
        println!(
            "Words wrong of {count}, {kind}: {wrong:.2}% | Tesseract: {their_wrong:.2}% | goal at most {most_wrong}%: {verdict}"
        );
        let [time, their_time] = [our_time, their_time].map(|it| it / PAGES.len() as f64);
        compare(
            &format!("Recognise a page, {kind}"),
            time,
            "ms",
            ("Tesseract", their_time),
            Goal::Within(1.5),
        );
    }
    Ok(())
}

/// With a new worker, so that loading the networks counts.
fn recognise(scan: &Path) -> Result<String> {
    Ok(Reader::default().text("scan.tif", &std::fs::read(scan)?, None, &Job::default())?.pages.join("\n"))
}

/// Words that are changed, lost, added or out of order.
fn percent_wrong(expected: &[&str], text: &str) -> f64 {
    let changes = capture_diff_slices(Algorithm::Myers, expected, &Vec::from_iter(text.split_whitespace()));
    let changes = changes.iter().filter(|change| change.tag() != DiffTag::Equal);
    let wrong: usize = changes.map(|change| change.old_range().len().max(change.new_range().len())).sum();
    wrong as f64 * 100.0 / expected.len() as f64
}

/// A PDF of full pages, and how many of the words it took.
pub fn typeset(words: &[&str], pages: &[Page]) -> (String, usize) {
    let (mut objects, mut kids, mut taken) = (String::new(), String::new(), 0);
    for (&(font, size, columns, letters), number) in pages.iter().zip((3..).step_by(2)) {
        let mut drawing = String::new();
        for (column, row) in (0..columns * LINES).map(|line| (line / LINES, line % LINES)) {
            let mut line = String::new();
            while line.len() + words[taken].len() < letters {
                line = line + words[taken] + " ";
                taken += 1;
            }
            drawing += &format!(
                "BT /F {size} Tf {} {} Td ({line}) Tj ET\n",
                72 + column * 240,
                720 - row * (size + 3)
            );
        }
        let font = format!("<</Type/Font/Subtype/Type1/BaseFont/{font}/Encoding/WinAnsiEncoding>>");
        let (contents, length) = (number + 1, drawing.len());
        objects += &format!(
            "{number} 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F{font}>>>>\
             /Contents {contents} 0 R>> endobj\n{contents} 0 obj <</Length {length}>> stream\n{drawing}endstream endobj\n"
        );
        kids += &format!("{number} 0 R ");
    }
    let tree = format!("2 0 obj <</Type/Pages/Count {}/Kids[{kids}]>> endobj", pages.len());
    let catalogue = "1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj";
    (format!("%PDF-1.7\n{catalogue}\n{tree}\n{objects}trailer <</Root 1 0 R>>\n%%EOF"), taken)
}
