//! Two texts, parted by `^` and each into pages by `$$`, as two versions of a document and as a reply about one.
#![no_main]

use std::ops::Range;

use umc_audit::word::{Style, WordFile};
use umc_documents::without_worker::contents;
use umc_fuzz::{assert_harmless, letters};
use umc_protocol::citation::{self, Support};
use umc_protocol::comparison::{ComparedRow, Fate, compare};
use umc_protocol::dates::{self, Order};
use umc_protocol::message::{self, documents};
use umc_protocol::paragraphs::{self, Pages};
use umc_protocol::quotation::Verbatim;
use umc_protocol::text::{clean, printable};
use umc_protocol::{extracts, passages};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The first byte chooses what reads them, and how they were set.
    let Some((choice, bytes)) = bytes.split_first() else { return };
    let text = printable(&String::from_utf8_lossy(bytes));
    let (one, other) = text.split_once('^').unwrap_or((&text, ""));
    let [old, new] = [one, other].map(|text| Vec::from_iter(text.split("$$").map(String::from)));
    let (old, new) = (
        Pages { pages: &old, is_typeset: choice & 1 == 1 },
        Pages { pages: &new, is_typeset: choice & 2 == 2 },
    );
    match (choice >> 2) & 7 {
        0 | 1 => passages_hold_all_in_order(old.pages),
        2 => quotes_stand_on_their_pages(old),
        3 => deadlines_are_in_order(&clean(other)),
        4 | 5 => a_comparison_gives_both_versions(old, new),
        6 => citations_and_quotations_have_their_places(other, one),
        _ => word_opens_any_reply(other),
    }
});

fn assert_in_order(text: &str, places: impl IntoIterator<Item = Range<usize>>) {
    places.into_iter().fold(0, |done, place| {
        assert!(place.start >= done && !text[place.clone()].is_empty());
        place.end
    });
}

fn passages_hold_all_in_order(pages: &[String]) {
    let cuts = passages::cut(pages);
    assert!(cuts.is_sorted_by_key(|it| it.page));
    for (number, page) in (1..).zip(pages) {
        let own = || cuts.iter().filter(|it| it.page == number);
        assert_in_order(page, own().map(|it| it.range.clone()));
        assert!(own().all(|it| it.text.ends_with(&page[it.range.clone()])));
        let held: String = own().map(|it| &page[it.range.clone()]).collect();
        assert_eq!(String::from_iter(held.split_whitespace()), String::from_iter(page.split_whitespace()));
    }
}

fn quotes_stand_on_their_pages(document: Pages) {
    let (dates, facts) =
        (extracts::dates(document, Order::MonthFirst), extracts::key_facts(document, Order::DayFirst));
    let quotes = dates.dated.into_iter().map(|it| it.quote).chain(dates.incomplete);
    for quote in quotes.chain(facts.into_iter().map(|it| it.quote)) {
        assert_harmless(&quote.text);
        assert!(quote.spans.contains(&quote.span));
        assert!(
            quote.spans.iter().all(|it| document.pages[it.page as usize - 1].get(it.range.clone()).is_some())
        );
    }
}

fn deadlines_are_in_order(text: &str) {
    let due = dates::due(text, jiff::civil::date(2028, 2, 29), Order::DayFirst);
    assert!(due.dates.is_sorted_by(|a, b| a < b));
    assert!(due.names_a_time || due.dates.is_empty());
}

fn a_comparison_gives_both_versions(old: Pages, new: Pages) {
    assert!(compare(old, old).rows.iter().all(|row| row.fate == Fate::Same));
    let rows = compare(old, new).rows;
    let version = |elsewhere, text: fn(&ComparedRow) -> String| {
        letters(&rows.iter().filter(|row| row.fate != elsewhere).map(text).collect::<String>())
    };
    let expected = paragraphs::of_versions(old, new)
        .map(|flow| letters(&flow.paragraphs.into_iter().map(|it| it.text).collect::<String>()));
    assert_eq!(
        [version(Fate::MovedHere, ComparedRow::was), version(Fate::MovedAway, ComparedRow::now)],
        expected
    );
}

fn citations_and_quotations_have_their_places(reply: &str, document: &str) {
    assert_in_order(reply, citation::citations(reply).map(|it| it.place));
    assert!(citation::citations(reply).all(|it| !it.references.is_empty()));
    assert_eq!(citation::replace(reply, |it| reply[it.place.clone()].into()), reply);
    assert_in_order(reply, citation::statements(reply));
    let (quoted, verbatim) = (citation::quoted(reply), Verbatim::of(document));
    assert_in_order(reply, quoted.iter().map(|it| it.place.clone()));
    quoted.iter().for_each(|it| assert_in_order(document, verbatim.find(it.words)));
    assert!(Support::of([document]).closest(reply, &[]).is_none_or(|index| index == 0));

    passages::clauses_named(reply).iter().for_each(|clause| assert_harmless(clause));
    let title = documents::title(document);
    documents::meant(
        reply,
        &[documents::OnFile { name: "Lease 2.pdf", title: &title, ..Default::default() }],
    );
    message::intent(reply);
}

fn word_opens_any_reply(reply: &str) {
    let file =
        WordFile::new(reply, "").paragraph(Style::Normal, "Start").markdown(reply, &str::to_owned).finish();
    let read = contents("reply.docx", &file.unwrap()).unwrap();
    assert!(read.pages[0].contains("Start") && read.gaps.is_empty());
}
