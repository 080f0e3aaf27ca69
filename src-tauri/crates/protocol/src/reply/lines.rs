//! Events written without JSON: `ANCHOR:` lines, a name above `key: value` lines, XML, and function calls.

use std::sync::LazyLock;

use regex::Regex;

use super::event::Name;
use super::json::{self, Node};
use crate::pattern;

/// An event's name where no ordinary sentence would spell it so.
pub(crate) const NAME: &str = concat!(
    r"ANCHOR(?:(?:\\?_|[ -])UPDATED?| \((?i-u:updated)\))?|UPDATED[_ ]ANCHOR|SAVE[ -]NOTE|STATE[ -]UPDATE|REQUEST[ -]CONTEXT",
    r"|(?i-u:save\\?_note|state\\?_update|request\\?_context|anchor\\?_updated)"
);
/// What may stand between the start of a line and its first word: quotes, bullets, numbers, headings, emoji.
pub(super) const LEAD: &str = r"(?:[ \t>#*_`+•·–—\[\x00\u{fe0f}\p{So}-]|[0-9]{1,3}[.)]|[ xX]\])*";
const FIELD: &str = r"(?i-u:session[_ ]?id|scope|fact|reason|summary|next[_ ]steps|blockers|deadline|topic)";

/// An event read from the start of a text.
pub(super) struct Written {
    pub name: Name,
    /// `None` if it can't be read.
    pub value: Option<Node>,
    pub length: usize,
}

/// The name that opens a line, the emphasis still open after it, and the rest of the line.
pub(super) fn opening(line: &str) -> Option<(Name, &str, &str)> {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(
            r"^({LEAD})(?:(?i-u:type|event)[*_]*: *[*_`]*)?({NAME})(?: [0-9]{{1,2}})?([*_`\]]* *(?:[:：]|$))"
        ))
    });
    let (whole, [lead, name, colon]) = OPENING.captures(line)?.extract();
    let marks = ['*', '_', '`'];
    let open = &lead[lead.trim_end_matches(marks).len()..];
    let rest = &line[whole.len()..];
    let closed_after =
        rest.get(open.len()..).filter(|_| rest.bytes().take(open.len()).eq(open.bytes().rev()));
    match closed_after {
        _ if colon.starts_with(marks) => Some((Name::of(name)?, "", rest.trim())),
        Some(rest) => Some((Name::of(name)?, "", rest.trim())),
        None => Some((Name::of(name)?, open, rest.trim())),
    }
}

/// Reads an event whose name opens the first line of `text`.
pub(super) fn labelled(text: &str) -> Option<Written> {
    let line = first_sentence(text);
    let (name, open, rest) = opening(line)?;
    let is_anchor = matches!(name, Name::Anchor | Name::AnchorUpdate);
    let below = &text[line.len()..];
    if rest.is_empty() {
        let (value, length) =
            fields(below).or_else(|| bullets(below).filter(|_| is_anchor && line.contains([':', '：'])))?;
        return Some(Written { name, value: Some(value), length: line.len() + length });
    }
    // "`SAVE_NOTE`: proposes a note" explains the protocol.
    if !is_anchor
        && rest.starts_with(char::is_lowercase)
        && pairs(rest).is_empty()
        && !line.starts_with(['S', 'R'])
    {
        return None;
    }
    let closer: String = open.chars().rev().collect();
    let rest = rest.rsplit_once(&closer).filter(|_| !open.is_empty()).map_or(rest, |(inside, _)| inside);
    static HAS_FIELD: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?:^|[ (]){FIELD} ?[=:]")));
    let mut length = line.len();
    let value = if is_anchor {
        Some(Node::Text(plain(rest)))
    } else if HAS_FIELD.is_match(rest) {
        Some(pairs(rest)).filter(|pairs| !pairs.is_empty()).map(Node::Map)
    } else {
        let mut all = vec![(name.text_keys()[0].into(), Node::Text(plain(rest)))];
        if let Some((Node::Map(more), more_length)) = fields(below) {
            all.extend(more);
            length += more_length;
        }
        Some(Node::Map(all))
    };
    Some(Written { name, value, length })
}

/// Reads `<SAVE_NOTE scope="…">…</SAVE_NOTE>` or `save_note(fact="…")`, unless it wraps JSON.
pub(super) fn marked_up(text: &str) -> Option<Written> {
    static START: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r"^(?:<({NAME})(?: [^<>]*)?>|({NAME})\( *{FIELD} ?=)")));
    static CALL: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^[^(]*\((?:"[^"]*"|'[^']*'|[^"'()])*\)"#));
    static CHILD: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?s)<({FIELD})>(.*?)</{FIELD}>")));
    static TAG: LazyLock<Regex> = LazyLock::new(|| pattern("</?[a-z]+>"));
    let start = START.captures(text)?;
    let name = Name::of(start.get(1).or(start.get(2))?.as_str())?;
    let (tag, body) = text.split_at(start.get_match().end());
    let mut all = pairs(tag);
    let length = if !tag.starts_with('<') {
        let call = CALL.find(text).map(|call| call.as_str());
        all = call.map_or(all, pairs);
        call.map(str::len)
    } else if tag.ends_with("/>") {
        Some(tag.len())
    } else if json::opens(
        body.trim_start().trim_start_matches("```json").trim_start_matches(['`', '\n', ' ']),
    ) {
        return None;
    } else {
        let closer = format!("</{}>", &start[1]);
        let inner = body.find(&closer).map(|end| &body[..end]);
        if inner.is_none() && body.starts_with(' ') {
            return None;
        }
        inner.map(|inner| {
            let children = CHILD.captures_iter(inner).map(|child| child.extract().1);
            all.extend(
                children
                    .map(|[key, value]| (json::key(key), Node::Text(TAG.replace_all(value, "\n").into()))),
            );
            if !CHILD.is_match(inner) {
                all.push((name.text_keys()[0].into(), Node::Text(inner.into())));
            }
            tag.len() + inner.len() + closer.len()
        })
    };
    let paragraph = || text.find("\n\n").unwrap_or(text.len());
    Some(Written { name, value: length.map(|_| Node::Map(all)), length: length.unwrap_or_else(paragraph) })
}

/// The first line, up to where another event starts on it.
fn first_sentence(text: &str) -> &str {
    static END: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"\n|[.!。*`]( )[*`]*ANCHOR(?:_UPDATED)?[*`]*[:：]|(\{) *["'“](?:type|fact|scope|summary|topic|session_id)["'”]"#,
        )
    });
    let label = text.find([':', '：', '\n']).unwrap_or(text.len());
    let end = END.captures_at(text, label);
    end.map_or(text, |end| &text[..end.get(1).or(end.get(2)).unwrap_or(end.get_match()).start()])
}

/// The text without Markdown's emphasis around it or bold inside it.
fn plain(text: &str) -> String {
    static BOLD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\*\*([^* ][^*]*)\*\*"));
    let text = BOLD.replace_all(text.trim(), "$1");
    let inside = |mark| text.strip_prefix(mark)?.strip_suffix(mark).filter(|inside| !inside.contains(mark));
    ['`', '*', '_'].into_iter().find_map(inside).unwrap_or(&text).into()
}

/// `key="value"` pairs.
fn pairs(text: &str) -> Vec<(String, Node)> {
    static PAIR: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(
            r#"({FIELD}) ?[=:] ?(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|(\[[^\]]*\])|([A-Za-z0-9_-]+)(?:[,;)]|$))"#
        ))
    });
    let pairs = PAIR.captures_iter(text).map(|pair| pair.extract().1);
    pairs.map(|[key, written]| (json::key(key), value(&written.replace("\\\"", "\"")))).collect()
}

fn value(written: &str) -> Node {
    let read = written.starts_with('[').then(|| json::read(written, false));
    let list = read.filter(|read| read.length == written.len()).and_then(|read| read.value);
    let inside =
        |mark| written.strip_prefix(mark)?.strip_suffix(mark).filter(|inside| !inside.contains(mark));
    list.unwrap_or_else(|| Node::Text(plain(inside('"').or(inside('\'')).unwrap_or(written))))
}

/// The `key: value` lines after a line break, with the bullets under each.
fn fields(text: &str) -> Option<(Node, usize)> {
    static LINE: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r"^\n\n?[ \t>*_`-]*({FIELD})[*_`]*[:：][*_]* *([^\n]*)")));
    static ITEM: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\n(?: *(?:[-*•]|[0-9]+\.) +| {2,})([^\n]*)"));
    let (mut all, mut at) = (Vec::new(), 0);
    while let Some((line, [key, written])) = LINE.captures(&text[at..]).map(|line| line.extract()) {
        at += line.len();
        let mut items = vec![value(written.trim().trim_start_matches(['|', '>']))];
        while let Some(item) = ITEM.captures(&text[at..]).filter(|_| !LINE.is_match(&text[at..])) {
            at += item[0].len();
            items.push(value(item[1].trim()));
        }
        let key = json::key(key);
        if matches!(key.as_str(), "nextsteps" | "blockers") {
            all.extend(items.into_iter().map(|item| (key.clone(), item)));
        } else {
            let parts = items
                .iter()
                .filter_map(|item| if let Node::Text(part) = item { Some(&**part) } else { None });
            all.push((key, Node::Text(parts.collect::<Vec<_>>().join(" "))));
        }
    }
    (at > 0).then_some((Node::Map(all), at))
}

/// The bullets, or else the one line, under a bare `ANCHOR:`.
fn bullets(text: &str) -> Option<(Node, usize)> {
    static BULLET: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\n\n?[ >]*(?:[-*•]|[0-9]+\.) +([^\n]+)"));
    static LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\n[ >]*([^\n`~{\[ ][^\n]*)"));
    let (mut items, mut at) = (Vec::new(), 0);
    while let Some(item) = BULLET.captures(&text[at..]).or_else(|| LINE.captures(text).filter(|_| at == 0)) {
        if opening(&item[1]).is_some() {
            break;
        }
        at += item[0].len();
        items.push(Node::Text(plain(&item[1])));
    }
    (at > 0).then_some((Node::List(items), at))
}
