//! Drawing finished pages as PDF/A-2b.

use cosmic_text::LayoutGlyph;
use jiff::{Timestamp, tz::TimeZone};
use krilla::configure::{Archival, ConfigurationBuilder};
use krilla::destination::XyzDestination;
use krilla::geom::{PathBuilder, Point, Rect};
use krilla::metadata::{DateTime, Metadata};
use krilla::outline::{Outline, OutlineNode};
use krilla::page::PageSettings;
use krilla::paint::Fill;
use krilla::surface::Surface;
use krilla::text::{GlyphId, KrillaGlyph};
use krilla::{Document, SerializeSettings, color::rgb};

use super::flow::{Bookmark, Item, PAGE};
use super::fonts::{Fonts, Line};
use super::style::{Colour, Style};
use crate::Error;

pub fn draw(
    pages: &[Vec<Item>],
    bookmarks: &[Bookmark],
    fonts: &mut Fonts,
    now: Timestamp,
) -> Result<Vec<u8>, Error> {
    let configuration = ConfigurationBuilder::new().with_archival_validator(Archival::A2_B).finish();
    let configuration = configuration.map_err(|error| Error::Report(format!("{error:?}")))?;
    let mut document = Document::new_with(SerializeSettings { configuration, ..Default::default() });

    let now = TimeZone::UTC.to_datetime(now);
    let date = DateTime::new(now.year() as u16).month(now.month() as u8).day(now.day() as u8);
    let date = date.hour(now.hour() as u8).minute(now.minute() as u8).utc_offset_hour(0);
    let metadata =
        Metadata::new().title("Engagement record".into()).language("en".into()).creator("UMC Vault".into());
    document.set_metadata(metadata.creation_date(date));
    let mut outline = Outline::new();
    for Bookmark { title, page, y } in bookmarks {
        outline
            .push_child(OutlineNode::new(title.clone(), XyzDestination::new(*page, Point::from_xy(0.0, *y))));
    }
    document.set_outline(outline);

    for items in pages {
        let mut page = document.start_page_with(PageSettings::from_wh(PAGE.0, PAGE.1).unwrap_or_default());
        let mut surface = page.surface();
        for item in items {
            match *item {
                Item::Bar { x, y, width, height, colour } => bar(&mut surface, [x, y, width, height], colour),
                Item::Line { x, baseline, ref line } => text(&mut surface, fonts, x, baseline, line),
            }
        }
    }
    document.finish().map_err(|error| Error::Report(error.to_string()))
}

fn ink(surface: &mut Surface, [red, green, blue]: Colour) {
    surface.set_fill(Some(Fill { paint: rgb::Color::new(red, green, blue).into(), ..Default::default() }));
}

fn bar(surface: &mut Surface, [x, y, width, height]: [f32; 4], colour: Colour) {
    let mut path = PathBuilder::new();
    Rect::from_xywh(x, y, width, height).into_iter().for_each(|rect| path.push_rect(rect));
    ink(surface, colour);
    path.finish().iter().for_each(|path| surface.draw_path(path));
}

fn text(surface: &mut Surface, fonts: &mut Fonts, left: f32, baseline: f32, line: &Line) {
    let likeness = |(glyph, style): &(LayoutGlyph, Style)| (glyph.font_id, glyph.glyph_id == 0, *style);
    for run in line.glyphs.chunk_by(|one, next| likeness(one) == likeness(next)) {
        let (Some((first, style)), Some((last, _))) = (run.first(), run.last()) else { continue };
        let (x, width, size) = (left + first.x, last.x + last.w - first.x, style.size);
        // PDF/A forbids the missing-character glyph. It remains where no one font has a letter and its accent.
        let Some(font) = fonts.embedded(first).filter(|_| first.glyph_id != 0) else {
            bar(surface, [x, baseline - size * 0.6, width * 0.9, size * 0.6], super::style::HAIRLINE);
            continue;
        };
        let ends = run.iter().skip(1).map(|(next, _)| next.x).chain([last.x + last.w]);
        let glyphs = run.iter().zip(ends).map(|((glyph, _), end)| KrillaGlyph {
            glyph_id: GlyphId::new(glyph.glyph_id.into()),
            text_range: glyph.start..glyph.end,
            x_advance: (end - glyph.x) / size,
            x_offset: glyph.x_offset,
            y_offset: glyph.y_offset,
            y_advance: 0.0,
            location: None,
        });
        ink(surface, style.colour);
        surface.draw_glyphs(
            Point::from_xy(x, baseline),
            &glyphs.collect::<Vec<_>>(),
            font,
            &line.source,
            size,
            false,
        );
        if let Some(height) = style.rule {
            bar(surface, [x, baseline - size * height - 0.3, width, 0.6], style.colour);
        }
    }
}
