//! Finds where a piece of JSON in prose ends, and reads it as models write it. `jsonc-parser` does the parsing;
//! this module respells what it doesn't know (curly quotes, raw line breaks, Python's words, bare values).
//! It never supplies a missing quote or bracket.

use std::sync::LazyLock;

use jsonc_parser::ast::Value;
use regex::Regex;

use super::{MAX_DEPTH, lines};
use crate::pattern;

const KEY: &str = r#"(?:["'“”„‘][^"'“”‘’\n]{1,40}["'“”’]|[A-Za-z_]{1,40})[ \t]*[:：]"#;
const SPACE: &str = r"(?:[ \t\n>]|(?://|\#)[^\n]{0,200}\n|/\*[^*]{0,200}\*/)*";
const QUOTES: [char; 6] = ['"', '\'', '“', '”', '„', '‘'];

/// A value. Numbers are kept as they were written; no field has a use for a boolean, so it is null.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Node {
    Null,
    Text(String),
    List(Vec<Node>),
    /// Keys are lower-case letters only, and may repeat.
    Map(Vec<(String, Node)>),
}

/// The outcome of reading from an opening bracket.
pub(super) struct Read {
    pub value: Option<Node>,
    /// The length of the value, or of what seems to belong to a broken one.
    pub length: usize,
    /// How far the reader looked.
    pub seen: usize,
    /// Whether the text ended first.
    pub cut_off: bool,
}

/// A key or a name in the one form that is compared.
pub(super) fn key(written: &str) -> String {
    written.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase()).collect()
}

/// Whether the text starts with an object that has a key, or with a list of such.
pub(super) fn opens(text: &str) -> bool {
    static OPENS: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"^(?:\[{SPACE})?\{{{SPACE}{KEY}")));
    OPENS.is_match(ahead(text))
}

/// Whether the text is all the start of something that [`opens`] might yet accept.
pub(super) fn may_open(text: &str) -> bool {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(r#"^[\[{{]{SPACE}(?:\{{{SPACE})?(?:/[^\n]*|["'“„‘]?[A-Za-z_]*["'”’]? *)$"#))
    });
    text.len() < 400 && START.is_match(text)
}

/// Reads the value at the start of `text`. In a block quote, each line's `>` is not part of it.
pub(super) fn read(text: &str, in_quote: bool) -> Read {
    let mut reader = Reader { text, at: 0, out: String::new(), in_quote };
    match reader.respell() {
        Ok(()) => {
            let parsed = jsonc_parser::parse_to_ast(&reader.out, &Default::default(), &Default::default());
            let value = parsed.ok().and_then(|parsed| parsed.value).map(node);
            Read { value, length: reader.at, seen: reader.at, cut_off: false }
        }
        Err(failed) => {
            let length = broken_length(text, failed);
            Read { value: None, length, seen: reader.at.max(length), cut_off: reader.at >= text.len() }
        }
    }
}

fn node(value: Value) -> Node {
    match value {
        Value::StringLit(text) => Node::Text(text.value.into_owned()),
        Value::Array(list) => Node::List(list.elements.into_iter().map(node).collect()),
        Value::Object(map) => Node::Map(
            map.properties.into_iter().map(|field| (key(field.name.as_str()), node(field.value))).collect(),
        ),
        _ => Node::Null,
    }
}

/// Enough of a text to look ahead in, so that looking costs the same however long the text is.
fn ahead(text: &str) -> &str {
    &text[..text.floor_char_boundary(400)]
}

fn starts_with_key(text: &str) -> bool {
    static STARTS: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^{SPACE}{KEY}")));
    STARTS.is_match(ahead(text))
}

fn skip_space(text: &str) -> &str {
    static SKIP: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^{SPACE}")));
    &text[SKIP.find(ahead(text)).map_or(0, |space| space.end())..]
}

/// A broken value runs on from where reading failed to its closing brace, the next object, or the next prose.
fn broken_length(text: &str, failed: usize) -> usize {
    let from = text[..failed].trim_end_matches([' ', '\t', '\n', '>']).len();
    for (i, c) in text[from..].char_indices().map(|(i, c)| (from + i, c)) {
        let rest = &text[i + c.len_utf8()..];
        match c {
            '{' if i > 0 && opens(&text[i..]) => return i,
            '}' if !skip_space(rest).starts_with([',', '}', ']']) => return i + 1,
            '\n' => {
                let line = ahead(rest).lines().next().unwrap_or("").trim_start_matches([' ', '\t', '>']);
                let is_field = starts_with_key(line) && lines::opening(line).is_none();
                if !(is_field || line.starts_with(QUOTES) || line.starts_with(['}', ']'])) {
                    return i;
                }
            }
            _ => {}
        }
    }
    text.len()
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    out: String,
    in_quote: bool,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Copies one bracketed value to `out`, or gives the place of the token that can't be part of it.
    fn respell(&mut self) -> Result<(), usize> {
        let mut open: Vec<char> = Vec::new();
        let mut after_colon = false;
        loop {
            let (start, rest) = (self.at, self.rest());
            let c = rest.chars().next().ok_or(start)?;
            let in_list = open.last() != Some(&'}');
            let is_key = !in_list && !after_colon;
            self.at += c.len_utf8();
            match c {
                _ if c.is_whitespace() || c == '>' && self.in_quote => continue,
                '#' | '/' if c == '#' || rest.starts_with("//") || rest.starts_with("/*") => {
                    let closer = if rest.starts_with("/*") { "*/" } else { "\n" };
                    self.at = rest.find(closer).map_or(self.text.len(), |end| start + end + closer.len());
                    continue;
                }
                '{' | '[' if !is_key && open.len() < MAX_DEPTH => {
                    open.push(if c == '{' { '}' } else { ']' });
                    self.out.push(c);
                }
                '}' | ']' if open.pop() == Some(c) => self.out.push(c),
                ':' | '：' => self.out.push(':'),
                ',' | '，' => self.out.push(','),
                _ if QUOTES.contains(&c) => self.string(c, is_key, in_list).ok_or(start)?,
                _ if c.is_alphanumeric() || "_-+.<".contains(c) => self.bare(start, is_key).ok_or(start)?,
                _ => {
                    self.at = start;
                    return Err(start);
                }
            }
            after_colon = matches!(c, ':' | '：');
            if open.is_empty() {
                return Ok(());
            }
        }
    }

    /// A word or number without quotes.
    fn bare(&mut self, start: usize, is_key: bool) -> Option<()> {
        let rest = &self.text[start..];
        let length = rest.find(|c: char| !c.is_alphanumeric() && !"_-+.<>".contains(c)).unwrap_or(rest.len());
        let (word, after) = rest.split_at(length);
        let after = after.trim_start_matches(' ');
        self.at = self.text.len() - after.len();
        let fits = if is_key {
            // An ANCHOR line after an object that was never closed is not one of its fields.
            after.starts_with(':')
                && (!word.starts_with("ANCHOR") || skip_space(&after[1..]).starts_with(QUOTES))
        } else {
            after.starts_with([',', '}', ']', '\n', '#']) || after.starts_with("//")
        };
        match word {
            "null" | "None" | "NULL" | "undefined" | "true" | "True" | "false" | "False" if !is_key => {
                self.out += " null"
            }
            _ => self.out.extend([" \"", word, "\""]),
        }
        fits.then_some(())
    }

    /// A quotation mark closes a string only where the JSON can go on after it; any others must pair up.
    fn string(&mut self, opener: char, is_key: bool, in_list: bool) -> Option<()> {
        let closers: &[char] = match opener {
            '"' => &['"'],
            '\'' => &['\''],
            '‘' => &['’', '\''],
            _ => &['”', '“', '"'],
        };
        let pairs_up = closers.contains(&'"');
        let mut inner = 0;
        self.out += " \"";
        loop {
            let here = self.rest();
            let c = here.chars().next()?;
            self.at += c.len_utf8();
            let rest = self.rest();
            match c {
                '\\' => self.escape()?,
                _ if closers.contains(&c) && (is_key || can_end(rest, in_list)) && inner % 2 == 0 => break,
                _ if closers.contains(&c)
                    && rest.starts_with(':')
                    && skip_space(&rest[1..]).starts_with(opener) =>
                {
                    return None;
                }
                '{' if skip_space(rest).starts_with(opener) && opens(here) => return None,
                '\n' if is_key => return None,
                '\n' | '\t' => {
                    self.out.push(' ');
                    if self.in_quote {
                        self.at = self.text.len() - rest.trim_start_matches([' ', '>']).len();
                    }
                }
                _ => {
                    inner += usize::from(pairs_up && closers.contains(&c));
                    self.out.extend((c == '"').then_some('\\').into_iter().chain([c]));
                }
            }
        }
        self.out.push('"');
        Some(())
    }

    /// A backslash that starts no escape is a backslash, as in a Windows path.
    fn escape(&mut self) -> Option<()> {
        let rest = self.rest();
        let next = rest.chars().next()?;
        let is_code = rest.get(1..5).is_some_and(|digits| digits.bytes().all(|b| b.is_ascii_hexdigit()));
        match next {
            '"' | '\\' | '/' | 'n' | 'r' | 't' => self.out.extend(['\\', next]),
            'u' if is_code => self.out += "\\u",
            '\'' | '_' | '*' | '$' => self.out.push(next),
            _ => {
                self.out += "\\\\";
                return Some(());
            }
        }
        self.at += 1;
        Some(())
    }
}

/// Whether JSON can go on with `rest` after a value.
fn can_end(rest: &str, in_list: bool) -> bool {
    let next = skip_space(rest);
    let after_comma = next.strip_prefix([',', '，']).map(skip_space);
    let is_spaced = next.len() < rest.len();
    let next = after_comma.unwrap_or(next);
    let starts_item = if in_list {
        let after_word = next.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
        next.starts_with(QUOTES) || next.starts_with(['{', '[']) || after_word.starts_with([',', ']'])
    } else {
        starts_with_key(next) && (after_comma.is_some() || next.starts_with(QUOTES))
    };
    let ends_line = rest.trim_start_matches([' ', ',']).starts_with('\n') && !in_list;
    next.is_empty()
        || next.starts_with(['}', ']'])
        || ends_line
        || starts_item && (is_spaced || after_comma.is_some())
}
