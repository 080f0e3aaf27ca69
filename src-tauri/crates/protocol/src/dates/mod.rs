//! Dates as people write them: in a sentence, in a search, and in a spreadsheet's cell.

mod scan;
mod words;

use std::ops::Range;

use jiff::civil::Date;

pub(crate) use scan::{Mention, mentions};

/// A date and its place in a text, in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub range: Range<usize>,
    pub date: Date,
}

/// How a column writes its all-number dates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

/// Why a cell gave no date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DateError {
    #[error("the date could have the day or the month first; write it as year-month-day")]
    Ambiguous,
    #[error("the date can't be read; write it as year-month-day")]
    Unreadable,
}

/// The days that a text names. One with no year is the next such day, counting `today`.
/// A date that could have its day or its month first is left out.
pub fn find(text: &str, today: Date) -> Vec<Found> {
    let next = |m: &Mention| {
        // Eight years can pass between two leap days.
        let years = today.year()..=today.year().saturating_add(8);
        years.filter_map(|year| Date::new(year, m.month, m.day?).ok()).find(|&date| date >= today)
    };
    let clear = mentions(text, false).into_iter().filter(|m| !m.is_ambiguous());
    clear
        .filter_map(|m| {
            Some(Found { date: if m.year.is_some() { m.date() } else { next(&m) }?, range: m.range })
        })
        .collect()
}

/// The first and last day of each day, month of a year, and year that a query names.
pub fn periods(text: &str) -> Vec<(Date, Date)> {
    let found = mentions(text, false);
    let mut out = Vec::new();
    for mention in &found {
        let month = mention.year.and_then(|year| Date::new(year, mention.month, 1).ok());
        let day = |m: &Mention| m.date().map(|date| (date, date));
        out.extend(day(mention).or(month.map(|first| (first, first.last_of_month()))));
        out.extend(day(&mention.swapped()).filter(|_| mention.is_ambiguous()));
    }
    for token in scan::tokens(text) {
        let Some(year) = token.number(4..5).filter(|year| (1900..2100).contains(year)) else { continue };
        let next = found.partition_point(|m| m.range.end <= token.range.start);
        let in_date = found.get(next).is_some_and(|m| m.range.contains(&token.range.start));
        if !in_date && !text[..token.range.start].ends_with(crate::text::is_currency) {
            out.extend(Date::new(year, 1, 1).map(|first| (first, first.last_of_year())));
        }
    }
    out
}

/// The date in a cell, which may also hold a weekday and a time. `order` settles dates such as 01/02/2027;
/// without it, only those written with dots are read, day first.
pub fn parse(cell: &str, order: Option<Order>) -> Result<Date, DateError> {
    let compact = cell.trim();
    if compact.len() == 8 && compact.bytes().all(|b| b.is_ascii_digit()) {
        return parse(&format!("{}-{}-{}", &compact[..4], &compact[4..6], &compact[6..]), None);
    }
    let mention = only_date(cell).ok_or(DateError::Unreadable)?;
    let settled = match order {
        None if mention.is_ambiguous() => return Err(DateError::Ambiguous),
        Some(Order::MonthFirst) if mention.swappable => mention.swapped(),
        _ => mention,
    };
    settled.date().ok_or(DateError::Unreadable)
}

/// The order that a cell proves, as 25/03/2027 does.
pub fn order_of(cell: &str) -> Option<Order> {
    only_date(cell).filter(|m| m.day > Some(12))?.order
}

fn only_date(cell: &str) -> Option<Mention> {
    const TIME: &[&str] = &[
        "t", "z", "am", "pm", "a", "p", "m", "at", "h", "um", "uhr", "utc", "gmt", "r", "г", "時", "分", "秒",
    ];
    let [mention] = <[Mention; 1]>::try_from(mentions(cell, true)).ok()?;
    let rest = scan::tokens(cell).into_iter().filter(|token| !mention.range.contains(&token.range.start));
    let has_time = cell[mention.range.end..].contains([':', '.', 'h', '時', 'm', 'M']) || cell.contains(':');
    let mut words = rest.filter(|token| token.text.starts_with(char::is_alphanumeric));
    let harmless = words.all(|token| {
        let is_zone =
            token.text.len() <= 4 && token.text.ends_with('t') && token.range.start > mention.range.end;
        let is_time = is_zone || token.text.bytes().all(|b| b.is_ascii_digit());
        (has_time && is_time) || TIME.contains(&token.text.as_str()) || words::is_weekday(&token.text)
    });
    harmless.then_some(mention)
}
