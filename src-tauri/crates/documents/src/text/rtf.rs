//! The visible text of RTF, which is the only body that some Outlook messages have.

use encoding_rs::{Encoding, WINDOWS_1252};

/// Groups that hold no text for a reader, beside those that `\*` marks.
const UNSEEN: &[&str] =
    &["fonttbl", "colortbl", "stylesheet", "info", "pict", "object", "fldinst", "deleted"];

#[derive(Clone, Copy)]
struct Group {
    seen: bool,
    /// How many stand-in characters follow each `\u`.
    stand_ins: i32,
}

struct Output {
    units: Vec<u16>,
    /// Escaped bytes wait here, since one character can take several.
    bytes: Vec<u8>,
    encoding: &'static Encoding,
}

impl Output {
    fn push(&mut self, units: impl IntoIterator<Item = u16>) {
        self.units.extend(self.encoding.decode_without_bom_handling(&self.bytes).0.encode_utf16());
        self.bytes.clear();
        self.units.extend(units);
    }
}

pub(super) fn text(mut rest: &str) -> String {
    let mut output = Output { units: Vec::new(), bytes: Vec::new(), encoding: WINDOWS_1252 };
    let (mut group, mut outer, mut skip) = (Group { seen: true, stand_ins: 1 }, Vec::new(), 0);
    while let Some(token) = token(&mut rest) {
        match token {
            Token::Open => outer.push(group),
            Token::Close => (group, skip) = (outer.pop().unwrap_or(group), 0),
            _ if !group.seen => {}
            Token::Byte(_) if skip > 0 => skip -= 1,
            Token::Byte(byte) => output.bytes.push(byte),
            Token::Word("uc", count) => group.stand_ins = count,
            Token::Word("u", unit) => {
                output.push([unit as u16]);
                skip = group.stand_ins;
            }
            Token::Word("ansicpg", page) => {
                output.encoding = codepage::to_encoding(page as u16).unwrap_or(WINDOWS_1252)
            }
            Token::Word(word, _) if word == "*" || UNSEEN.contains(&word) => group.seen = false,
            Token::Word(word, _) => output.push(symbol(word).encode_utf16()),
        }
    }
    output.push([]);
    String::from_utf16_lossy(&output.units)
}

fn symbol(word: &str) -> &str {
    match word {
        "par" | "line" | "row" | "sect" | "page" | "\n" | "\r" => "\n",
        "tab" | "cell" => "\t",
        "~" => " ",
        "_" | "bullet" => "-",
        "endash" => "–",
        "emdash" => "—",
        "lquote" => "‘",
        "rquote" => "’",
        "ldblquote" => "“",
        "rdblquote" => "”",
        _ => "",
    }
}

enum Token<'a> {
    Open,
    Close,
    Byte(u8),
    Word(&'a str, i32),
}

fn token<'a>(rest: &mut &'a str) -> Option<Token<'a>> {
    let mut take = |length: fn(&str) -> Option<usize>| {
        let (taken, after) = rest.split_at(length(rest).unwrap_or(rest.len()));
        *rest = after;
        taken
    };
    let one = |text: &str| text.chars().next().map(char::len_utf8);
    take(|text| text.find(|it| it != '\r' && it != '\n'));
    Some(match take(one).chars().next()? {
        '{' => Token::Open,
        '}' => Token::Close,
        '\\' => match take(|text| text.find(|it: char| !it.is_ascii_alphabetic())) {
            "" => match take(one) {
                "'" => Token::Byte(
                    u8::from_str_radix(take(|text| Some(text.get(..2)?.len())), 16).unwrap_or(b'?'),
                ),
                escaped @ ("\\" | "{" | "}") => Token::Byte(escaped.as_bytes()[0]),
                other => Token::Word(other, 0),
            },
            word => {
                let number = take(|text| {
                    text.char_indices().position(|(at, it)| !(it.is_ascii_digit() || (at, it) == (0, '-')))
                });
                take(|text| Some(usize::from(text.starts_with(' '))));
                Token::Word(word, number.parse().unwrap_or(0))
            }
        },
        other => Token::Byte(u8::try_from(other).unwrap_or(b'?')),
    })
}
