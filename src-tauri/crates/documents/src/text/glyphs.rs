//! Corrections to a PDF page's text, from where its glyphs stand.

use pdf_oxide::layout::TextChar;
use pdf_oxide::text::bidi::looks_rtl;

const RAISED_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// `glyphs` run from the top of the page down, and from left to right along each baseline.
pub(super) fn correct(text: String, glyphs: &[TextChar]) -> String {
    let text = raise_marks(text, glyphs);
    if !looks_rtl(&text) {
        return text;
    }
    let letters: String = glyphs.iter().map(|glyph| glyph.char).filter(char::is_ascii_alphabetic).collect();
    let line = |line: &str| if looks_rtl(line) { turn_latin(line, &letters) } else { line.into() };
    text.split_inclusive('\n').map(line).collect()
}

/// The parser runs a footnote mark into the number before it, which would turn 4,000¹ into 4,0001.
fn raise_marks(mut text: String, glyphs: &[TextChar]) -> String {
    let numeric = |glyph: &TextChar| matches!(glyph.char, '0'..='9' | ',' | '.');
    let level = |a: &TextChar, b: &TextChar| {
        (a.origin_y - b.origin_y).abs() < 0.1 && !smaller(b, a) && !smaller(a, b)
    };
    let joined = |a: &TextChar, b: &TextChar| numeric(a) && numeric(b) && level(a, b) && touch(a, b);
    let numbers: Vec<_> = glyphs.chunk_by(joined).filter(|run| numeric(&run[0])).collect();
    let spell = |run: &[TextChar]| run.iter().map(|glyph| glyph.char).collect::<String>();
    for mark in &numbers {
        let first = &mark[0];
        // The mark's own baseline counts, since a glyph's position leaves out its text rise.
        let line = numbers.partition_point(|run| run[0].origin_y > first.origin_y + 0.1);
        let near =
            numbers[line..].iter().take_while(|run| first.origin_y - run[0].origin_y < first.font_size);
        let mut bases =
            near.filter(|run| run.last().is_some_and(|last| smaller(first, last) && touch(last, first)));
        let Some(base) = bases.next() else { continue };
        let (base, mark) = (spell(base), spell(mark));
        let glued = format!("{base}{mark}");
        // Where the page also has that very number, there is no telling which is which.
        if base.contains(|it: char| it.is_ascii_digit())
            && !numbers.iter().any(|run| spell(run).contains(&glued))
        {
            let raised =
                mark.chars().map(|it| it.to_digit(10).map_or(it, |digit| RAISED_DIGITS[digit as usize]));
            text = text.replacen(&glued, &base.chars().chain(raised).collect::<String>(), 1);
        }
    }
    text
}

fn smaller(glyph: &TextChar, than: &TextChar) -> bool {
    glyph.font_size < than.font_size * 0.9
}

fn touch(glyph: &TextChar, next: &TextChar) -> bool {
    (next.origin_x - glyph.origin_x - glyph.bbox.width).abs() < glyph.font_size * 0.2
}

/// The parser can reverse a Latin name along with the right-to-left line around it.
/// `drawn` is the page's Latin letters as they stand from left to right.
fn turn_latin(line: &str, drawn: &str) -> String {
    let letters = |text: &str| text.chars().filter(char::is_ascii_alphabetic).collect::<String>();
    let mut turned = line.to_string();
    let mut start = 0;
    for stretch in line.split(|it: char| !it.is_ascii() || it.is_ascii_digit()) {
        let phrase = stretch.trim_matches(|it: char| !it.is_ascii_alphabetic());
        let at = start + line[start..].find(phrase).unwrap_or(0);
        start = at + phrase.len();
        let reversed: String = phrase.chars().rev().collect();
        if !drawn.contains(&letters(phrase)) && drawn.contains(&letters(&reversed)) {
            turned.replace_range(at..start, &reversed);
        }
    }
    turned
}
