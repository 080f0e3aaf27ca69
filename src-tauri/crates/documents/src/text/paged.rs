//! What PDFs and pictures share: pages that are read one by one, and that can be shown as they look.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use hayro::kurbo::{Rect, Size};
use hayro::vello_cpu::Pixmap;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::layout::{self, Written};
use super::ocr::Recogniser;
use crate::error::damaged;
use crate::{Contents, Error, PagePicture, RecognisedPage};

/// A page is shown at up to this many pixels, which is sharp in the reader on a dense screen.
pub(super) const SHOWN_PIXELS: f64 = 2_800_000.0;
/// A shorter piece of a passage could be found in the wrong place. In letters.
const SHORTEST_PIECE: usize = 8;

/// Why a page's text is incomplete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Gap {
    NoRecognition,
    Damaged,
    Illegible,
    PartlyIllegible,
    UnknownLetters,
    Blank,
}

impl Gap {
    fn sentence(self, pages: &[u32]) -> String {
        let runs = pages.chunk_by(|page, next| page + 1 == *next).map(|run| match run {
            [first, .., last] => format!("{first}–{last}"),
            _ => run[0].to_string(),
        });
        let pages =
            format!("page{} {}", if pages.len() > 1 { "s" } else { "" }, Vec::from_iter(runs).join(", "));
        match self {
            Self::NoRecognition => format!("Pictures on {pages} weren't read: {}.", Error::NoRecognition),
            Self::Damaged => format!("Some or all of {pages} is damaged and couldn't be read."),
            Self::Illegible => format!("No text could be recognised in the picture on {pages}."),
            Self::PartlyIllegible => format!(
                "Some lines on {pages} couldn't be recognised; they may be handwritten, faint or in another script."
            ),
            Self::Blank => format!("There is no text on {pages}."),
            Self::UnknownLetters => {
                format!("Some characters on {pages} couldn't be read, and show as \u{fffd}.")
            }
        }
    }
}

#[derive(Default)]
pub(super) struct PageText {
    pub written: Written,
    pub is_recognised: bool,
    pub gaps: Vec<Gap>,
}

impl From<Gap> for PageText {
    fn from(gap: Gap) -> Self {
        Self { gaps: vec![gap], ..Self::default() }
    }
}

/// How far the reading of a file has come, in this run and in one that was cut short.
pub(crate) struct Progress {
    pub step: fn(usize, usize),
    pub recognised: fn(RecognisedPage),
    pub earlier: Vec<RecognisedPage>,
}

impl Progress {
    /// For a picture inside a document, which is no page of its own.
    pub fn unreported() -> Self {
        Self { step: |_, _| {}, recognised: |_| {}, earlier: Vec::new() }
    }

    fn page(&self, index: usize, read: impl FnOnce(usize) -> PageText) -> PageText {
        if let Some(RecognisedPage { text, gaps, .. }) =
            self.earlier.iter().find(|it| it.index == index).cloned()
        {
            return PageText { written: Written { text, words: Vec::new() }, is_recognised: true, gaps };
        }
        let page = read(index);
        if page.is_recognised {
            (self.recognised)(RecognisedPage {
                index,
                text: page.written.text.clone(),
                gaps: page.gaps.clone(),
            });
        }
        page
    }
}

/// Reads every page. One that fails is named, and fails the file only if no other has text.
pub(super) fn contents(
    count: usize,
    progress: &Progress,
    mut read: impl FnMut(usize) -> PageText,
) -> Result<Contents, Error> {
    let (mut contents, mut gaps) = (Contents::default(), BTreeMap::<Gap, Vec<u32>>::new());
    for (number, index) in (1..).zip(0..count) {
        (progress.step)(index, count);
        let mut page = progress.page(index, |index| {
            catch_unwind(AssertUnwindSafe(|| read(index))).unwrap_or_else(|_| Gap::Damaged.into())
        });
        if page.gaps.is_empty() && page.written.text.trim().is_empty() {
            page.gaps.push(Gap::Blank);
        }
        contents.pages.push(page.written.text);
        contents.recognised.extend(page.is_recognised.then_some(number));
        page.gaps.into_iter().for_each(|gap| gaps.entry(gap).or_default().push(number));
    }
    match gaps.keys().next().filter(|_| contents.pages.iter().all(|page| page.trim().is_empty())) {
        Some(Gap::NoRecognition) => return Err(Error::NoRecognition),
        Some(Gap::Damaged) => return Err(Error::Damaged),
        Some(Gap::Blank) => return Err(Error::NoText),
        Some(_) => return Err(Error::Scan),
        None => layout::mend(&mut contents.pages),
    }
    contents.lacked_networks = gaps.contains_key(&Gap::NoRecognition)
        || (gaps.contains_key(&Gap::UnknownLetters) && Recogniser::get().is_err());
    contents.gaps = gaps.iter().map(|(gap, pages)| gap.sentence(pages)).collect();
    Ok(contents)
}

/// The page as it looks, with the places of `passages`. `read` gives its words, on a page of `size`.
pub(super) fn picture(
    look: Pixmap,
    size: Size,
    passages: &[String],
    read: impl FnOnce() -> PageText,
) -> Result<PagePicture, Error> {
    let words = if passages.is_empty() { Vec::new() } else { read().written.words };
    let share = |it: Rect| {
        [it.x0 / size.width, it.y0 / size.height, it.width() / size.width, it.height() / size.height]
    };
    let marks = passages.iter().flat_map(|passage| places(&words, passage)).map(share).collect();
    let (width, height) = (look.width().into(), look.height().into());
    Ok(PagePicture { png: look.into_png().map_err(damaged)?, width, height, marks })
}

/// A rectangle for each line of a passage. Only letters and digits are compared, since the stored text has
/// marks and bars that the page lacks. Where it also has other words, such as a table's header, each of its
/// lines is looked for alone.
fn places(words: &[(String, Rect)], passage: &str) -> Vec<Rect> {
    let letters = |text: &str| text.nfkd().filter(|it| it.is_alphanumeric()).collect::<String>();
    let (mut page, mut starts) = (String::new(), Vec::new());
    for (word, _) in words {
        starts.push(page.len());
        page += &letters(word);
    }
    let mut pieces = vec![letters(passage)];
    if !page.contains(&pieces[0]) {
        pieces = passage.lines().map(letters).filter(|piece| piece.len() >= SHORTEST_PIECE).collect();
    }
    let (mut marks, mut from) = (Vec::<Rect>::new(), 0);
    for piece in pieces.iter().filter(|piece| !piece.is_empty()) {
        let Some(start) = page[from..].find(piece).map(|at| from + at) else { continue };
        from = start + piece.len();
        let found = starts.partition_point(|at| *at <= start) - 1..starts.partition_point(|at| *at < from);
        for &(_, place) in &words[found] {
            match marks.last_mut() {
                Some(mark) if is_in_line(*mark, place) => *mark = mark.union(place),
                _ => marks.push(place),
            }
        }
    }
    marks
}

/// Close together, and no thicker as one, whichever way the line runs.
fn is_in_line(mark: Rect, word: Rect) -> bool {
    let (both, thickness) = (mark.union(word), mark.size().min_side().max(word.size().min_side()));
    both.size().min_side() < thickness * 1.25 && mark.inflate(thickness, thickness).overlaps(word)
}
