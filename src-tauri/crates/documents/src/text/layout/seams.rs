//! What only the whole document can settle: footers, words broken over two lines, and tables over two pages.

use std::collections::HashSet;

/// Follows a hyphen at which a line wrapped, until the document is mended.
pub(super) const BREAK: &str = "\u{2028}";
/// How many lines of header or footer may stand between a table and the edge of its page.
const MARGIN_LINES: usize = 3;
const FOOTER_BYTES: usize = 160;

pub(in crate::text) fn mend(pages: &mut [String]) {
    part_footers(pages);
    join_broken_words(pages);
    for index in 1..pages.len() {
        if let Some(page) = with_header_of(&pages[index - 1], &pages[index]) {
            pages[index] = page;
        }
    }
}

/// A footer that stands as close as a next line would is joined to a full page's text. It is known by standing
/// alone at the end of some page, and by ending most pages, with any figures.
fn part_footers(pages: &mut [String]) {
    let last_line = |page: &String| page.trim_end().rsplit('\n').next().unwrap_or_default().to_owned();
    let endings: Vec<_> = pages.iter().map(last_line).collect();
    let is_wordy = |line: &&String| {
        line.len() <= FOOTER_BYTES && line.chars().filter(|it| it.is_alphabetic()).count() > 3
    };
    let is_common = |footer: &&String| {
        let ended = endings.iter().filter(|line| start_of(footer, line).is_some()).count();
        ended >= 2 && ended * 3 >= endings.len() * 2
    };
    let Some(footer) = endings.iter().filter(is_wordy).filter(is_common).min_by_key(|it| it.len()) else {
        return;
    };
    for (page, line) in pages.iter_mut().zip(&endings) {
        if let Some(start @ 1..) = start_of(footer, line) {
            let (text, footer) = line.split_at(start);
            let above = &page[..page.trim_end().len() - line.len()];
            *page = format!("{above}{}\n\n{footer}\n\n", text.trim_end());
        }
    }
}

/// Where the words of `footer` begin at the end of a line, if they do.
fn start_of(footer: &str, line: &str) -> Option<usize> {
    let letters = |word: &str| word.replace(char::is_numeric, "");
    let (mut words, mut start) = (line.rsplit(char::is_whitespace), None);
    for wanted in footer.rsplit(char::is_whitespace) {
        let word = words.next().filter(|word| letters(word) == letters(wanted))?;
        start = Some(word.as_ptr().addr() - line.as_ptr().addr());
    }
    // In a table's row it is a cell.
    start.filter(|_| !line.contains(" | "))
}

/// The hyphen goes only where the document has the word only without it, so "third-party" keeps its own.
fn join_broken_words(pages: &mut [String]) {
    if !pages.iter().any(|page| page.contains(BREAK)) {
        return;
    }
    let is_gap = |it: char| !it.is_alphabetic();
    let words = pages.iter().flat_map(|page| page.split(|it| is_gap(it) && it != '-'));
    let words: HashSet<_> = words.map(str::to_lowercase).collect();
    for page in pages {
        let mut mended = String::with_capacity(page.len());
        for line in page.split(BREAK) {
            let before = mended.strip_suffix('-').filter(|it| it.ends_with(char::is_alphanumeric));
            if let Some(before) = before.filter(|_| line.starts_with(char::is_alphanumeric)) {
                let halves =
                    [before.rsplit(is_gap).next(), line.split(is_gap).next()].map(Option::unwrap_or_default);
                let occurs = |joint| words.contains(&halves.join(joint).to_lowercase());
                let is_one_word = !halves.contains(&"") && occurs("") && !occurs("-");
                mended.truncate(before.len() + usize::from(!is_one_word));
            }
            mended.push_str(line);
        }
        *page = mended;
    }
}

/// The page with the header of the table that runs over from the page before, if it doesn't repeat it.
fn with_header_of(before: &str, page: &str) -> Option<String> {
    let cells = |line: &str| line.trim_start_matches("| ").trim_end_matches(" |").matches('|').count();
    let is_table = |block: &&str| block.trim().lines().filter(|line| line.contains(" |")).count() > 1;
    let is_near_edge = |lines: &mut usize, block| {
        let is_near = *lines <= MARGIN_LINES;
        *lines += str::lines(block).count().max(str::len(block) / 60);
        is_near.then_some(block)
    };
    let ending = before.trim_end().rsplit("\n\n").scan(0, is_near_edge).find(is_table)?;
    let start = page.split("\n\n").scan(0, is_near_edge).find(is_table)?;
    let is_dashes = |line: &&str| line.starts_with("--- |");
    let lines: Vec<_> = ending.lines().collect();
    let dashes = lines.iter().position(is_dashes).filter(|at| *at > 0)?;
    let is_the_same = start.lines().all(|line| !is_dashes(&line) && cells(line) == cells(lines[dashes]));
    is_the_same
        .then(|| page.replacen(start, &format!("{}\n{}\n{start}", lines[dashes - 1], lines[dashes]), 1))
}
