//! Keeping people's text in its place in a line, a cell or a page.

use jiff::{Timestamp, civil::Date, tz::TimeZone};

/// Turns control characters into spaces, and drops the ones that override the direction of text.
pub fn one_line(text: &str) -> String {
    text.chars()
        .filter(|c| !matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}'))
        .map(|c| if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') { ' ' } else { c })
        .collect()
}

/// At most `limit` characters, and a mark if there were more. It spares a word, lest 40000 read as 40.
pub fn clip(text: &str, limit: usize) -> String {
    let Some((end, _)) = text.char_indices().nth(limit) else { return text.into() };
    let space = text[..end].rfind(' ').filter(|space| end - space < 40);
    format!("{} […]", &text[..space.unwrap_or(end)])
}

/// "1 entry", "1,200 entries".
pub fn count(number: u32, one: &str, many: &str) -> String {
    format!("{} {}", grouped(number), if number == 1 { one } else { many })
}

/// "1,200".
pub fn grouped(number: u32) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// "4 March 2026", which reads the same in every country.
pub fn long_date(date: Date) -> String {
    date.strftime("%-d %B %Y").to_string()
}

/// The day in UTC.
pub fn day(time: Timestamp) -> Date {
    TimeZone::UTC.to_datetime(time).date()
}
