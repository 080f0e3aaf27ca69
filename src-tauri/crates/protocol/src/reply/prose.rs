//! Tidies away what only held events: their fences, tags, headings and brackets.

use std::sync::LazyLock;

use regex::Regex;

use super::lines::{LEAD, NAME};
use crate::pattern;

/// Stands where something was lifted out. A reply's own NULs are gone before then.
pub(super) const GAP: char = '\0';

const TAG: &str = r"</?[A-Za-z][A-Za-z0-9_:=-]*(?: [^<>\n]*)?>|\[/?[A-Z]+_[A-Z]+\]";

pub(super) fn tidy(text: &str, streaming: bool) -> String {
    static WRAPPED: LazyLock<Regex> = LazyLock::new(|| {
        let opening = format!(r"(?:<[A-Za-z][^<>\n]*>|\[[A-Z]+_[A-Z]+\]|[*_`]*(?:{NAME})[*_`]*[:(]?[*_]*) *");
        pattern(&format!(r"(?:{opening})*(?:`+(?:json)? *\x00[\x00 ,]*`+|\x00)(?:[ ,]*\x00| *</[^<>\n]*>)*"))
    });
    static SHARED_FENCE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)(\x00) *(```+)$|([^`\n >]) *(```json)$"));
    let text = if streaming { settled(text) } else { text };
    let text = WRAPPED.replace_all(text, "\0");
    let text = SHARED_FENCE.replace_all(&text, "$1$3\n$2$4");
    let lines: Vec<&str> = text.split('\n').collect();
    let mut gone: Vec<bool> = lines.iter().map(|line| line.contains(GAP) && is_scaffolding(line)).collect();
    spread(&lines, &mut gone);
    drop_empty_fences(&lines, &mut gone, streaming);
    spread(&lines, &mut gone);

    let mut out = String::new();
    let mut after_gap = false;
    for (line, gone) in lines.iter().zip(gone) {
        after_gap = gone || after_gap && is_blank(line);
        if !after_gap {
            out += &line.replace(" \0 ", " ").replace(GAP, "");
            out.push('\n');
        } else if !gone && !out.ends_with("\n\n") {
            out.push('\n');
        }
    }
    out.trim_start_matches('\n').trim_end().into()
}

/// A streaming text without a last few characters that may grow into an event, a tag or a fence.
fn settled(text: &str) -> &str {
    static UNSETTLED: LazyLock<Regex> = LazyLock::new(|| {
        let word = r"[A-Z][A-Z_\\]*(?: [A-Z]*)?|[a-z]+_[a-z]*";
        let line = format!(
            r"(?m:^){LEAD}(?:~+[a-z]*|`[a-z]*|(?:{word})[*_`\]0-9 ]*|(?:{NAME})[*_`]*[:：]?[*_ \n]*)?"
        );
        pattern(&format!(r"(?:{line}|<[^<>\n ]*|[*`]*A[NCHOR_UPDATE]*[*`]*:?)$"))
    });
    UNSETTLED.find(text).map_or(text, |tail| &text[..tail.start()])
}

fn is_blank(line: &str) -> bool {
    line.trim_matches([' ', '\t', '>']).is_empty()
}

fn is_scaffolding(line: &str) -> bool {
    static SCAFFOLDING: LazyLock<Regex> = LazyLock::new(|| {
        let heading = format!(r"(?:{NAME}|(?i-u:state update|save note|request context|json))");
        pattern(&format!(r"^(?:[ \t>#*_•:,;(){{}}\[\]\x00-]|[0-9]+\.|{TAG}|`?{heading}`?)*$"))
    });
    SCAFFOLDING.is_match(line)
}

/// Scaffolding next to a line that is gone goes too.
fn spread(lines: &[&str], gone: &mut [bool]) {
    for order in [Vec::from_iter(0..lines.len()), Vec::from_iter((0..lines.len()).rev())] {
        let mut touching = false;
        for i in order.into_iter().filter(|&i| !is_blank(lines[i])) {
            gone[i] |= touching && is_scaffolding(lines[i]);
            touching = gone[i];
        }
    }
}

fn drop_empty_fences(lines: &[&str], gone: &mut [bool], streaming: bool) {
    let fence = |line: &str| {
        let line = line.trim_start_matches([' ', '\t', '>', '-']);
        ["```", "~~~"]
            .into_iter()
            .find(|mark| line.starts_with(mark) && !line.trim_start_matches('`').contains('`'))
    };
    let mut at = 0;
    while at < lines.len() {
        let Some(mark) = fence(lines[at]) else {
            at += 1;
            continue;
        };
        let close = (at + 1..lines.len()).find(|&i| fence(lines[i]) == Some(mark));
        let mut inside = at + 1..close.unwrap_or(lines.len());
        let held_event = inside.clone().any(|i| gone[i]);
        let end = close.map_or(lines.len(), |close| close + 1);
        let is_comment = |i: usize| held_event && lines[i].trim_start().starts_with("//");
        if inside.all(|i| gone[i] || is_blank(lines[i]) || is_comment(i)) && (held_event || streaming) {
            gone[at..end].fill(true);
        } else if held_event && lines[at].trim_end().ends_with("text") {
            // The contract's own example puts anchors and ordinary prose in one such fence.
            [Some(at), close].into_iter().flatten().for_each(|line| gone[line] = true);
        } else if close.is_none() && gone.get(at + 1) == Some(&true) {
            // Left open, it would turn the rest of the answer into code.
            gone[at] = true;
        }
        at = end;
    }
}
