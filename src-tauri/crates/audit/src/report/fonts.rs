//! Turning text into lines of glyphs, in fonts that a PDF/A file may embed.

use std::collections::HashMap;
use std::sync::Arc;

use cosmic_text::fontdb::{Database, ID, Source};
use cosmic_text::skrifa::raw::TableProvider;
use cosmic_text::{
    Align, Attrs, AttrsList, Family, FeatureTag, FontFeatures, FontSystem, Hinting, LayoutGlyph, Metrics,
    ShapeLine, Shaping, Weight, Wrap, skrifa,
};
use krilla::text::{Font, Tag};

use super::style::{BODY, Face, Style, Text};
use crate::text::one_line;

/// Under names of their own, so that another version on the system is never taken for them.
const BUILT_IN: [(&str, Weight, &[u8]); 3] = [
    ("Report Sans", Weight::NORMAL, include_bytes!("../../assets/fonts/Inter-Regular.otf")),
    ("Report Sans", Weight::BOLD, include_bytes!("../../assets/fonts/Inter-SemiBold.otf")),
    ("Report Serif", Weight::NORMAL, include_bytes!("../../assets/fonts/NotoSerif-Regular.ttf")),
];

const LEFT_TO_RIGHT: &str = "\u{200e}";

/// One line of a paragraph.
pub struct Line {
    /// The whole paragraph, which the glyphs point into.
    pub source: Arc<str>,
    /// From left to right.
    pub glyphs: Vec<(LayoutGlyph, Style)>,
}

/// The fonts of one report.
pub struct Fonts {
    system: FontSystem,
    embedded: HashMap<(ID, Weight), Option<Font>>,
    /// Looking for a character that no font has tries every font, so it is done once.
    printable: HashMap<char, bool>,
}

impl Fonts {
    pub fn new(with_system_fonts: bool) -> Self {
        let mut db = Database::new();
        for (family, weight, bytes) in BUILT_IN {
            let mut loaded = Database::new();
            loaded.load_font_source(Source::Binary(Arc::new(bytes)));
            for mut face in loaded.faces().cloned() {
                face.families.iter_mut().for_each(|(name, _)| *name = family.into());
                face.weight = weight;
                db.push_face_info(face);
            }
        }
        if with_system_fonts {
            db.load_system_fonts();
        }
        let system = FontSystem::new_with_locale_and_db("en".into(), db);
        Self { system, embedded: HashMap::new(), printable: HashMap::new() }
    }

    /// Breaks text into lines of at most `width` points.
    pub fn lines(&mut self, text: &Text, width: f32, align: Align) -> Vec<Line> {
        let mut paragraphs = vec![Text::new()];
        for (style, stretch) in text {
            for (index, part) in stretch.split('\n').enumerate() {
                paragraphs.extend((index > 0).then(Text::new));
                let part = (*style, self.spell_out_unprintable(&one_line(part)));
                if let Some(last) = paragraphs.last_mut() {
                    last.push(part);
                }
            }
        }
        paragraphs.retain(|paragraph| paragraph.iter().any(|(_, part)| !part.trim().is_empty()));
        paragraphs.iter().flat_map(|paragraph| self.set(paragraph, width, align)).collect()
    }

    /// The font of a glyph, if it may be embedded.
    pub fn embedded(&mut self, glyph: &LayoutGlyph) -> Option<Font> {
        let (id, weight) = (glyph.font_id, glyph.font_weight);
        let db = self.system.db();
        let load = |bytes: &[u8], index| {
            let font = skrifa::FontRef::from_index(bytes, index).ok()?;
            let has = |table| font.table_data(skrifa::Tag::new(table)).is_some();
            let is_outline = [b"glyf", b"CFF ", b"CFF2"].into_iter().any(has)
                && ![b"COLR", b"CBDT", b"sbix", b"SVG "].into_iter().any(has);
            let is_restricted = font.os2().is_ok_and(|os2| os2.fs_type() & 0xf == 2);
            if !is_outline || is_restricted || db.face(id)?.post_script_name == "LastResort" {
                return None;
            }
            Font::new_variable(bytes.to_vec().into(), index, &[(Tag::new(b"wght"), weight.0.into())])
        };
        self.embedded.entry((id, weight)).or_insert_with(|| db.with_face_data(id, load).flatten()).clone()
    }

    /// Writes a character that no font has as `[U+1F9FE]`, so that the reader still learns which it was.
    fn spell_out_unprintable(&mut self, text: &str) -> String {
        let mut spelled = String::with_capacity(text.len());
        for c in text.chars() {
            if !c.is_ascii() && !self.printable.contains_key(&c) {
                let lines = self.set(&BODY.of(c), f32::MAX, Align::Left);
                let found = lines.iter().flat_map(|line| &line.glyphs).all(|(glyph, _)| glyph.glyph_id != 0);
                self.printable.insert(c, found);
            }
            match self.printable.get(&c) {
                Some(false) => spelled += &format!("[U+{:04X}]", u32::from(c)),
                _ => spelled.push(c),
            }
        }
        spelled
    }

    fn set(&mut self, paragraph: &Text, width: f32, align: Align) -> Vec<Line> {
        // An English sentence that opens with an Arabic name still runs from left to right.
        let letters = paragraph.iter().flat_map(|(_, part)| part.chars()).filter(|c| c.is_alphabetic());
        let (latin, other): (Vec<_>, Vec<_>) = letters.partition(char::is_ascii);
        let mut source =
            String::from(if !other.is_empty() && latin.len() > other.len() { LEFT_TO_RIGHT } else { "" });
        let mut spans = AttrsList::new(&attributes(BODY));
        for (index, (style, part)) in paragraph.iter().enumerate() {
            let start = if index == 0 { 0 } else { source.len() };
            source += part;
            spans.add_span(start..source.len(), &attributes(*style).metadata(index));
        }

        let shaped = ShapeLine::new(&mut self.system, &source, &spans, Shaping::Advanced, 4);
        let lay_out = |align| {
            shaped.layout(BODY.size, Some(width), Wrap::WordOrGlyph, Some(align), None, Hinting::Disabled)
        };
        let mut lines = lay_out(align);
        if shaped.rtl && lines.len() > 1 {
            lines = lay_out(Align::Right);
        }
        let mut glyphs = lines.iter().flat_map(|line| &line.glyphs);
        if let Some(unfit) = glyphs.find(|glyph| self.embedded(glyph).is_none())
            && self.system.db().face(unfit.font_id).is_some()
        {
            self.system.db_mut().remove_face(unfit.font_id);
            return self.set(paragraph, width, align);
        }

        let source = Arc::<str>::from(source);
        let styled = |mut glyphs: Vec<LayoutGlyph>| {
            // A direction mark draws nothing, but would split its word for a reader who searches.
            glyphs.retain(|glyph| source.get(glyph.start..glyph.end) != Some(LEFT_TO_RIGHT));
            glyphs.sort_by(|left, right| left.x.total_cmp(&right.x));
            let glyphs = glyphs.into_iter().map(|glyph| {
                let style = paragraph.get(glyph.metadata).map_or(BODY, |(style, _)| *style);
                (glyph, style)
            });
            Line { source: source.clone(), glyphs: glyphs.collect() }
        };
        lines.into_iter().map(|line| styled(line.glyphs)).collect()
    }
}

fn attributes(style: Style) -> Attrs<'static> {
    let (family, weight, _) = match style.face {
        Face::Sans | Face::Code => BUILT_IN[0],
        Face::Bold => BUILT_IN[1],
        Face::Serif => BUILT_IN[2],
    };
    // Inter would otherwise draw "->" as an arrow, and the x in "3x4" as a times sign.
    let mut features = FontFeatures::new();
    features.disable(FeatureTag::CONTEXTUAL_ALTERNATES);
    if style.face == Face::Code {
        features.enable(FeatureTag::new(b"ss02"));
    }
    let metrics = Metrics::new(style.size, style.size);
    Attrs::new().family(Family::Name(family)).weight(weight).metrics(metrics).font_features(features)
}
