//! Splits text into folded words that keep their place in it. The guard, the client-name check and the
//! off-the-record phrases all read text through this.

use std::ops::Range;

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use crate::text::{is_hidden, is_unspaced, push_plain};

/// A run of letters and digits, or one character of a script that is written without spaces.
pub struct Word {
    pub start: usize,
    pub end: usize,
    /// Where it starts in [`Words::folded`].
    pub at: usize,
    /// Words of one sentence share this number.
    pub sentence: usize,
}

/// A text and its words.
pub struct Words<'a> {
    pub text: &'a str,
    /// The words in lower case, without accents and with ASCII digits, each between two spaces.
    pub folded: String,
    pub list: Vec<Word>,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut words = Self {
            text,
            folded: String::with_capacity(text.len() + 2),
            list: Vec::with_capacity(text.len() / 5),
        };
        let (mut in_word, mut alone) = (false, false);
        for (start, c) in text.char_indices() {
            let ascii = c.is_ascii();
            if !ascii && is_invisible(c) {
                continue;
            }
            let mark = !ascii && in_word && is_combining_mark(c);
            if !mark && (!c.is_alphanumeric() || matches!(c, 'º' | 'ª')) {
                in_word = false;
                continue;
            }
            if !mark {
                let unspaced = !ascii && is_unspaced(c);
                if !in_word || alone || unspaced {
                    words.begin(start, c);
                }
                (in_word, alone) = (true, unspaced);
            }
            if ascii {
                words.folded.push(c.to_ascii_lowercase());
            } else {
                decompose_compatible(c, |part| part.to_lowercase().for_each(|c| fold(c, &mut words.folded)));
            }
            if let Some(word) = words.list.last_mut() {
                word.end = start + c.len_utf8();
            }
        }
        words.folded.push(' ');
        words
    }

    fn begin(&mut self, start: usize, first: char) {
        let sentence = self.list.last().map_or(0, |last| {
            let gap = &self.text[last.end..start];
            last.sentence + usize::from(gap != " " && ends_sentence(&self.folded[last.at..], gap, first))
        });
        self.folded.push(' ');
        self.list.push(Word { start, end: start, at: self.folded.len(), sentence });
    }

    pub fn count(&self) -> usize {
        self.list.len()
    }

    /// Word `i`, folded; empty past the end.
    pub fn word(&self, i: usize) -> &str {
        let end = self.list.get(i.saturating_add(1)).map_or(self.folded.len(), |next| next.at) - 1;
        self.list.get(i).map_or("", |word| &self.folded[word.at..end])
    }

    /// Word `i` as it was written; empty past the end.
    pub fn raw(&self, i: usize) -> &'a str {
        self.list.get(i).map_or("", |word| &self.text[word.start..word.end])
    }

    /// What stands between word `i` and the word before it, or the text's edge.
    pub fn gap(&self, i: usize) -> &'a str {
        let start = self.list.get(i.wrapping_sub(1)).map_or(0, |word| word.end);
        &self.text[start..self.list.get(i).map_or(self.text.len(), |word| word.start)]
    }

    /// Whether the gap before word `i` holds one of these marks, in any width.
    pub fn gap_has(&self, i: usize, marks: &str) -> bool {
        self.gap(i).chars().any(|c| marks.contains(plain(c)))
    }

    /// Where these words stand in the text. The range must not be empty.
    pub fn span(&self, words: Range<usize>) -> Range<usize> {
        self.list[words.start].start..self.list[words.end - 1].end
    }

    /// Whether both words exist and share a sentence.
    pub fn together(&self, a: usize, b: usize) -> bool {
        self.list.get(a).zip(self.list.get(b)).is_some_and(|(a, b)| a.sentence == b.sentence)
    }

    /// Whether punctuation or the text's edge stands before word `i`.
    pub fn breaks_before(&self, i: usize) -> bool {
        !self.together(i.wrapping_sub(1), i)
            || self.gap_has(i, ",.;:!?()[]\"\n")
            || self.gap(i).contains(char::is_whitespace) && self.gap_has(i, "-'")
    }

    pub fn is_capitalised(&self, i: usize) -> bool {
        self.raw(i).starts_with(char::is_uppercase)
    }

    pub fn has_digit(&self, i: usize) -> bool {
        self.word(i).bytes().any(|b| b.is_ascii_digit())
    }
}

/// The ASCII form of a full-width or typographic mark.
pub fn plain(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '‘' | '’' | '‚' | '´' | '`' => '\'',
        '“' | '”' | '„' | '«' | '»' | '「' | '」' | '『' | '』' => '"',
        '、' | '،' => ',',
        '。' | '।' => '.',
        _ => c,
    }
}

/// Whether a word that holds `c` looks just as it would without: joiners and variation selectors count too.
fn is_invisible(c: char) -> bool {
    is_hidden(c) && !c.is_whitespace()
        || matches!(c, '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

fn fold(c: char, out: &mut String) {
    match c {
        // Accents and Arabic vowel points go. Other marks stay: in Indic scripts they are the vowels.
        '\u{300}'..='\u{36f}' | '\u{64b}'..='\u{65f}' | '\u{640}' | '\u{93c}' | ' ' => {}
        '٠'..='٩' | '۰'..='۹' => out.extend(char::from_digit(u32::from(c) & 0xf, 10)),
        '०'..='९' => out.extend(char::from_digit(u32::from(c) - u32::from('०'), 10)),
        _ => push_plain(c, out),
    }
}

fn ends_sentence(before: &str, gap: &str, next: char) -> bool {
    let runs_on = next.is_lowercase() || next.is_numeric();
    if gap.contains('\n') {
        // A wrapped line, or a label with its value below, goes on.
        return !gap.contains([':', '：'])
            && (!runs_on || gap.contains('.') || gap.matches('\n').count() > 1);
    }
    let abbreviated = before.chars().nth(1).is_none() && !before.starts_with(|c: char| c.is_numeric())
        || matches!(before, "mr" | "mrs" | "ms" | "dr" | "st" | "no" | "nr" | "vs" | "sr" | "sra" | "az");
    let marks = gap.rsplit_once(char::is_whitespace).map_or("", |parts| parts.0);
    gap.contains(['。', '！', '？', '।', '؟'])
        || marks.contains(['!', '?']) && !runs_on
        || marks.contains('.') && !abbreviated && (!runs_on || before.len() > 4 && !next.is_numeric())
}
