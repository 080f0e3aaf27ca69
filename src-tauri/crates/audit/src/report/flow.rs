//! Flowing headings, paragraphs and tables down A4 pages. Measures are points from the top left.

use cosmic_text::Align;
use umc_worker::Job;

use super::fonts::{Fonts, Line};
use super::style::*;

pub const PAGE: (f32, f32) = (595.28, 841.89);
pub const LEFT: f32 = 62.0;
pub const WIDTH: f32 = PAGE.0 - 2.0 * LEFT;
const TOP: f32 = 78.0;
const BOTTOM: f32 = PAGE.1 - 68.0;
const GUTTER: f32 = 10.0;
const PADDING: f32 = 4.5;
const LEADING: f32 = 1.42;
/// A row taller than this may break across pages.
const MAX_UNBROKEN: f32 = 160.0;

/// Something on a page.
pub enum Item {
    Line { x: f32, baseline: f32, line: Line },
    Bar { x: f32, y: f32, width: f32, height: f32, colour: Colour },
}

/// A column's heading and width. Width 0 takes what the others leave.
pub type Column = (&'static str, f32);

/// A section's title, and where it starts.
pub struct Bookmark {
    pub title: String,
    pub page: usize,
    pub y: f32,
}

/// Pages being filled.
pub struct Flow<'a> {
    fonts: &'a mut Fonts,
    job: &'a Job,
    pub pages: Vec<Vec<Item>>,
    pub bookmarks: Vec<Bookmark>,
    pub y: f32,
    columns: Vec<Column>,
    /// Whether the table's head must be set before its next row.
    head_is_due: bool,
}

impl<'a> Flow<'a> {
    pub fn new(fonts: &'a mut Fonts, job: &'a Job) -> Self {
        let (pages, bookmarks, columns) = (vec![Vec::new()], Vec::new(), Vec::new());
        Self { fonts, job, pages, bookmarks, y: TOP, columns, head_is_due: false }
    }

    /// Starts a numbered section, with a paragraph that says how to read it.
    pub fn section(&mut self, title: &str, introduction: Text) {
        self.space(26.0);
        self.need(170.0);
        let title = format!("{}.  {title}", self.bookmarks.len() + 1);
        self.bookmarks.push(Bookmark { title: title.clone(), page: self.pages.len() - 1, y: self.y });
        self.paragraph(HEADING.of(title));
        self.rule(0.8, NAVY);
        self.space(7.0);
        self.paragraph(introduction);
    }

    pub fn subheading(&mut self, title: Text) {
        self.space(12.0);
        self.need(90.0);
        self.paragraph(title);
    }

    pub fn paragraph(&mut self, text: Text) {
        self.table(&[("", 0.0)]);
        self.cells(&[text], 0.0);
        self.y += 4.0;
    }

    /// Starts a table. Its head, if the columns have headings, is repeated on each page.
    pub fn table(&mut self, columns: &[Column]) {
        let rest = WIDTH + GUTTER - columns.iter().map(|(_, width)| width + GUTTER).sum::<f32>();
        let sized = |&(head, width): &Column| (head, if width == 0.0 { rest } else { width });
        self.columns = columns.iter().map(sized).collect();
        self.head_is_due = true;
    }

    /// Adds a row with a line under it.
    pub fn row(&mut self, cells: &[Text]) {
        self.cells(cells, PADDING);
        self.rule(0.4, HAIRLINE);
    }

    /// Adds a row without a line.
    pub fn cells(&mut self, cells: &[Text], padding: f32) {
        if self.job.check().is_err() {
            return;
        }
        // A band is the nth line of every cell, so that they share a baseline.
        let (mut bands, mut x) = (Vec::<(f32, Vec<_>)>::new(), LEFT);
        for (cell, &(_, width)) in cells.iter().zip(&self.columns) {
            for (index, line) in self.fonts.lines(cell, width, Align::Left).into_iter().enumerate() {
                bands.resize_with(bands.len().max(index + 1), Default::default);
                let (size, lines) = &mut bands[index];
                *size = line.glyphs.iter().map(|(_, style)| style.size).fold(*size, f32::max);
                lines.push((x, line));
            }
            x += width + GUTTER;
        }
        let height = bands.iter().map(|(size, _)| size * LEADING).sum::<f32>() + 2.0 * padding;
        self.need(
            if height > MAX_UNBROKEN { 60.0 } else { height } + if self.head_is_due { 20.0 } else { 0.0 },
        );
        self.head(padding);
        self.y += padding;
        for (size, lines) in bands {
            self.need(size * LEADING);
            if self.head_is_due {
                self.head(padding);
                self.y += padding;
            }
            let baseline = self.y + size * 1.07;
            lines.into_iter().for_each(|(x, line)| self.put(Item::Line { x, baseline, line }));
            self.y += size * LEADING;
        }
        self.y += padding;
    }

    fn head(&mut self, padding: f32) {
        if std::mem::take(&mut self.head_is_due) && self.columns.iter().any(|(head, _)| !head.is_empty()) {
            self.cells(&self.columns.iter().map(|(head, _)| LABEL.of(head)).collect::<Vec<_>>(), padding);
            self.rule(0.6, GREY);
        }
    }

    /// Runs `fill`, which must stay on this page, over a tinted ground.
    pub fn panel(&mut self, fill: impl FnOnce(&mut Self)) {
        let (page, y) = (self.pages.len() - 1, self.y);
        fill(self);
        let ground = Item::Bar { x: LEFT, y, width: WIDTH, height: (self.y - y).max(0.0), colour: TINT };
        self.pages[page].insert(0, ground);
    }

    pub fn rule(&mut self, height: f32, colour: Colour) {
        self.put(Item::Bar { x: LEFT, y: self.y, width: WIDTH, height, colour });
    }

    /// Leaves a gap, unless this is the top of a page.
    pub fn space(&mut self, height: f32) {
        if self.y > TOP {
            self.y += height;
        }
    }

    /// Turns the page unless this much room is left.
    pub fn need(&mut self, height: f32) {
        if self.y + height > BOTTOM {
            self.pages.push(Vec::new());
            (self.y, self.head_is_due) = (TOP, true);
        }
    }

    fn put(&mut self, item: Item) {
        if let Some(page) = self.pages.last_mut() {
            page.push(item);
        }
    }
}

/// Adds the running header, from the second page on, and the footer.
pub fn add_margins(pages: &mut [Vec<Item>], fonts: &mut Fonts, header: [&str; 2], footer: &str) {
    let total = pages.len();
    for (number, page) in (1..).zip(pages) {
        let mut put = |texts: [&str; 2], baseline, left_width: f32| {
            let halves = [
                (LEFT, left_width - GUTTER, Align::Left),
                (LEFT + left_width, WIDTH - left_width, Align::Right),
            ];
            for (text, (x, width, align)) in texts.into_iter().zip(halves) {
                let first = fonts.lines(&SMALL.of(text), width, align).into_iter().next();
                page.extend(first.map(|line| Item::Line { x, baseline, line }));
            }
        };
        put([footer, &format!("Page {number} of {total}")], PAGE.1 - 40.0, WIDTH - 90.0);
        if number > 1 {
            put(header, 46.0, WIDTH / 2.0);
            page.push(Item::Bar { x: LEFT, y: 53.0, width: WIDTH, height: 0.4, colour: HAIRLINE });
        }
    }
}
