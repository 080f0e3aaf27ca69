//! A document's text, page by page. This runs in the worker.

mod archive;
mod binary;
mod captions;
mod delimited;
mod doc;
mod docx;
mod flow;
mod grid;
mod html;
mod layout;
mod mail;
mod marks;
mod numbering;
mod ocr;
mod odf;
mod package;
mod paged;
mod pasted;
mod pdf;
mod picture;
mod rtf;
mod slides;
mod table;
mod tiff;
mod workbook;

use office_oxide::DocumentFormat;
use umc_protocol::guard::mask_secrets;
use umc_protocol::text::{clean, printable};
use unicode_normalization::UnicodeNormalization;

pub(crate) use self::paged::{Gap, Progress};
use crate::format::{self, Format};
use crate::{Contents, Error, MAX_FILE_BYTES, PagePicture, WantedPage};

const DAMAGE_GAP: &str = "Part of the file is damaged, so some of its text may be missing.";

pub(crate) fn contents(
    name: &str,
    bytes: Vec<u8>,
    password: Option<&str>,
    progress: &Progress,
) -> Result<Contents, Error> {
    let mut contents = read(name, bytes, password, progress)?;
    // A gap can name an attachment, a member or a sheet, and goes to a model as it is.
    contents.gaps.iter_mut().for_each(|gap| *gap = clean(&mask_secrets(gap)));
    Ok(contents)
}

fn read(name: &str, bytes: Vec<u8>, password: Option<&str>, progress: &Progress) -> Result<Contents, Error> {
    let mut contents: Contents = match format::of(name, &bytes)? {
        Format::Pdf => pdf::contents(bytes, password, progress)?,
        Format::Picture => picture::contents(&bytes, progress)?,
        Format::Word => packaged(&bytes, docx::contents)?,
        Format::Slides => packaged(&bytes, |bytes| slides::contents(bytes, DocumentFormat::Pptx))?,
        Format::Sheets => packaged(&bytes, workbook::xlsx::contents)?,
        Format::OpenDocument => packaged(&bytes, odf::contents)?,
        Format::OldWord => doc::contents(&bytes)?,
        Format::OldSlides => slides::contents(&bytes, DocumentFormat::Ppt)?,
        Format::OldSheets => workbook::xls::contents(&bytes)?,
        Format::RichText => rtf::contents(&bytes),
        Format::Outlook => mail::outlook::contents(&bytes)?,
        Format::Winmail => mail::tnef::contents(&bytes),
        Format::Archive => return archive::contents(&bytes, progress.step),
        Format::Text(text) => markup_or_plain(&format::extension(name), &bytes, text)?,
    };
    contents.pages.iter_mut().for_each(|page| *page = tidy(page));
    match contents.pages.iter().map(|page| page.len() as u64).sum() {
        0 if contents.files.is_empty() && contents.gaps.iter().any(|gap| gap == DAMAGE_GAP) => {
            Err(Error::Damaged)
        }
        0 if contents.files.is_empty() => Err(Error::NoText),
        0..=MAX_FILE_BYTES => Ok(contents),
        _ => Err(Error::TooLarge),
    }
}

/// A page as it looks. Only PDFs and pictures have one.
pub(crate) fn page_picture(bytes: Vec<u8>, wanted: &WantedPage) -> Result<PagePicture, Error> {
    let index = (wanted.number as usize).checked_sub(1).ok_or(Error::Damaged)?;
    match format::of(&wanted.name, &bytes)? {
        Format::Pdf => pdf::page_picture(bytes, wanted.password.as_deref(), index, &wanted.passages),
        Format::Picture => picture::page_picture(&bytes, index, &wanted.passages),
        _ => Err(Error::Unsupported),
    }
}

/// A zipped document's contents, with its pictures accounted for.
fn packaged(bytes: &[u8], read: impl Fn(&[u8]) -> Result<Contents, Error>) -> Result<Contents, Error> {
    pasted::account_for(pasted::in_package(bytes)?, read(bytes)?)
}

fn markup_or_plain(extension: &str, bytes: &[u8], text: String) -> Result<Contents, Error> {
    let start = text.trim_start().chars().take(16).collect::<String>().to_lowercase();
    let opens_with = |signs: &[&str]| signs.iter().any(|sign| start.starts_with(sign));
    let page = match extension {
        "eml" | "msg" => return mail::mime::contents(bytes, &text),
        "html" | "htm" | "xhtml" => html::text(&text),
        // Such a file is most often a failed download: a sign-in page, or only its first bytes.
        _ if format::is_never_text(extension) => return Err(Error::Damaged),
        _ if opens_with(&["<!doctype html", "<html"]) => html::text(&text),
        // Web sites offer their pages and tables under these names, since Office opens them.
        "doc" | "xls" if opens_with(&["<?xml"]) && !text.contains("<html") => return Err(Error::Unsupported),
        "doc" | "xls" if opens_with(&["<"]) => html::text(&text),
        _ if mail::mime::is_mime(&text) => return mail::mime::contents(bytes, &text),
        _ if opens_with(&["begin:vcalendar"]) => mail::calendar::text(&text).unwrap_or(text),
        "csv" | "tsv" | "xls" => delimited::text(text),
        _ if matches!(extension, "vtt" | "srt") || captions::is_transcript(&text) => {
            captions::text(&text).unwrap_or(text)
        }
        _ => text,
    };
    Ok(vec![page].into())
}

/// Text as it would be typed, so that a search finds it: no ligatures, soft hyphens or control characters.
fn tidy(page: &str) -> String {
    let page = printable(&page.replace(['\x0b', '\x0c'], "\n"));
    let mut text = String::with_capacity(page.len());
    for line in page.lines().map(str::trim_end) {
        if line.is_empty() && text.ends_with("\n\n") {
            continue;
        }
        if line.is_ascii() {
            text.push_str(line);
        } else {
            for character in line.nfc() {
                match character {
                    '\u{a0}' | '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => {
                        text.extend(character.nfkc())
                    }
                    _ => text.push(character),
                }
            }
        }
        text.push('\n');
    }
    text.trim().into()
}
