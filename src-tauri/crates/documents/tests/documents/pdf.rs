//! A PDF's own text.

use super::*;

pub fn tests() -> Vec<Trial> {
    vec![
        test(clause_is_on_its_own_page),
        test(pdf_reads_by_column_and_keeps_empty_pages_and_form_values),
        test(pdf_reads_right_to_left_text_and_ligatures),
        test(footnote_mark_does_not_change_a_number),
        test(strikes_superscripts_and_tables_read_as_they_look),
        test(columns_and_numbered_lines_read_as_sentences),
        test(arabic_and_hebrew_keep_their_names_figures_and_brackets),
        test(any_table_keeps_its_cells_however_it_is_drawn_and_turned),
        test(no_layout_loses_or_repeats_a_word),
        test(wide_spaces_in_typewritten_text_make_no_columns),
        test(numbers_of_rows_and_clauses_are_not_taken_for_line_numbers),
        test(heading_finds_cells_that_are_aligned_otherwise),
        test(text_that_overflows_its_cell_stays_in_it),
        test(table_carries_its_header_to_the_next_page),
        test(broken_word_loses_its_hyphen_only_on_evidence),
        test(footer_and_bullet_stay_apart_from_their_neighbours),
        test(footer_as_close_as_a_next_line_is_known_from_other_pages),
        test(unnamed_ligature_is_recognised),
        test(answers_ticks_strike_outs_and_comments_are_read),
        test(attached_file_is_given_and_damaged_page_is_named),
    ]
}

/// A PDF of these pages: each one's drawing, and what else its dictionary has. `/F` is Helvetica, and `/G` is
/// too, but with its "fi" named as a private character.
pub fn made_of(pages: &[(&str, &str)], catalogue: &str, objects: &[Vec<u8>]) -> Vec<u8> {
    let font = "/Type/Font/Subtype/Type1/BaseFont/Helvetica";
    let kids: String =
        (0..pages.len()).map(|index| format!("{} 0 R ", 4 + objects.len() + index * 2)).collect();
    let mut all = vec![
        format!("<</Type/Catalog/Pages 2 0 R {catalogue}>>").into_bytes(),
        format!("<</Type/Pages/Count {}/Kids[{kids}]>>", pages.len()).into(),
        stream("", b"begincmap 1 beginbfchar <AE> <E001> endbfchar endcmap"),
    ];
    all.extend_from_slice(objects);
    for (drawing, more) in pages {
        let fonts = format!("/Font<</F<<{font}>>/G<<{font}/ToUnicode 3 0 R>>>>");
        let resources = format!("/Resources<<{fonts}/XObject<</Scan 4 0 R>>>>");
        let contents = all.len() + 2;
        all.push(
            format!(
                "<</Type/Page/Parent 2 0 R/MediaBox[0 0 800 800]{resources}/Contents {contents} 0 R {more}>>"
            )
            .into(),
        );
        all.push(stream(if *drawing == "damaged" { "/Filter/JBIG2Decode" } else { "" }, drawing.as_bytes()));
    }
    let mut file = b"%PDF-1.7\n".to_vec();
    for (number, object) in (1..).zip(all) {
        file.extend([format!("{number} 0 obj\n").as_bytes(), &object, b"\nendobj\n"].concat());
    }
    [&file[..], b"trailer <</Root 1 0 R>>\n%%EOF"].concat()
}

pub fn stream(entries: &str, bytes: &[u8]) -> Vec<u8> {
    [format!("<<{entries}/Length {}>>\nstream\n", bytes.len()).as_bytes(), bytes, b"\nendstream"].concat()
}

/// Draws 10-point text on the line of that number from the top.
pub fn put(x: usize, line: usize, text: &str) -> String {
    format!("BT /F 10 Tf {x} {} Td ({text}) Tj ET\n", 740 - line * 14)
}

fn lines(lines: &[&str]) -> String {
    lines.iter().enumerate().map(|(index, line)| put(60, index, line)).collect()
}

fn read(drawing: &str, more: &str) -> String {
    pages("a.pdf", made_of(&[(drawing, more)], "", &[])).unwrap().remove(0)
}

fn clause_is_on_its_own_page() {
    let job = Job::default();
    let pages = Reader::default().text("a.pdf", &fixture("long-contract.pdf"), None, &job).unwrap().pages;
    let found: Vec<_> =
        (1..).zip(&pages).filter(|(_, page)| page.contains("flooding")).map(|it| it.0).collect();
    assert_eq!((pages.len(), found, job.progress()), (100, vec![73], (99, 100)));
}

fn pdf_reads_by_column_and_keeps_empty_pages_and_form_values() {
    let column = |side| (1..30).map(move |number| format!("The {side} column has sentence {number}."));
    let expected = column("left").chain(column("right")).collect::<Vec<_>>().join(" ");
    for name in ["layout.pdf", "print-restricted.pdf"] {
        let pages = fixture_pages(name).unwrap();
        assert_eq!(pages[0].split_whitespace().collect::<Vec<_>>().join(" "), expected);
        assert_eq!(pages[1..], ["", "Name of tenant\n\nOttilie Marsh"]);
    }
}

fn pdf_reads_right_to_left_text_and_ligatures() {
    let pages = fixture_pages("scripts.pdf").unwrap();
    let expected = [
        "يدفع المستأجر 950 دينار كل شهر",
        "השוכר ישלם 950 שקלים לחברת Marsh Quill בכל חודש",
        "The official files the affidavit",
    ];
    assert_eq!(pages[0].lines().filter(|line| !line.is_empty()).collect::<Vec<_>>(), expected);
}

fn footnote_mark_does_not_change_a_number() {
    assert_eq!(fixture_pages("footnote.pdf").unwrap(), ["The fee is 4,000¹ for 12 months."]);
}

pub const TABLES: [&str; 2] = [
    "Invoice | Work | Paid | Owed\n--- | --- | --- | ---\n\
     A-17 | Moving the cold store from Aldermoor to Brackwell | | 1,200.00\n\
     Deposit, which is held until the term ends | | 300.00 | 0.00",
    "Month | Item | Out | In\n--- | --- | --- | ---\n\
     January | Credit for the pallets that came late | | 85.50\nFebruary | Labels | 40.00 | 12.00",
];

fn strikes_superscripts_and_tables_read_as_they_look() {
    let expected = [
        "STORAGE AGREEMENT",
        "1.1 The term is ~~3~~6 months from the 1st of May, at $450² a month for each bay, and the Customer \
         shall report its CO₂ to the Operator without difficulties.",
        "1.2 The Operator insures the goods. ~~The Customer waives every claim for loss or damage that arises \
         while the goods are in the warehouse.~~ Notices are in writing.",
        TABLES[0],
        "The account stands as follows at the end of the first quarter of the year, before any interest.",
        TABLES[1],
    ];
    assert_eq!(fixture_pages("agreement.pdf").unwrap()[0], expected.join("\n\n"));
}

fn columns_and_numbered_lines_read_as_sentences() {
    let (pages, source) = (fixture_pages("agreement.pdf").unwrap(), fixture("agreement.fodt"));
    let source = String::from_utf8(source).unwrap().replace("<text:tab/>", " ");
    let paragraphs = source.lines().skip_while(|line| !line.contains("These general terms"));
    let paragraphs = paragraphs.filter_map(|line| Some(line.strip_suffix("</text:p>")?.split_once('>')?.1));
    assert_eq!(pages[1..3].join("\n\n"), paragraphs.take(7).collect::<Vec<_>>().join("\n\n"));
}

fn arabic_and_hebrew_keep_their_names_figures_and_brackets() {
    let expected = "يلتزم المستأجر بدفع الإيجار (950 دينار) إلى شركة Marsh Quill خلال ثلاثة أيام.\n\n\
        השוכר ישלם 1,200 שקלים (כולל מס) בכל חודש.";
    assert_eq!(fixture_pages("agreement.pdf").unwrap()[3], expected);
}

fn any_table_keeps_its_cells_however_it_is_drawn_and_turned() {
    let mut random = fastrand::Rng::with_seed(18);
    for _ in 0..40 {
        let (width, height, is_ruled) = (random.usize(3..7), random.usize(3..20), random.bool());
        let mut cell = |row: usize, column: usize| match (row, column) {
            (0, _) => format!("Head {}", char::from(b'A' + column as u8)),
            (_, 0) => format!("Item {}", random.u8(..)),
            _ if column > 1 && random.bool() => String::new(),
            _ => format!("{}.50", random.u16(..)),
        };
        let cells: Vec<Vec<_>> =
            (0..height).map(|row| (0..width).map(|it| cell(row, it)).collect()).collect();
        let at = |index: usize| (index / width, index % width);
        let cell = |(row, column): (usize, usize)| put(60 + column * 70, row, &cells[row][column]);
        let mut drawing: Vec<_> = (0..width * height).map(at).map(cell).collect();
        for column in (0..=width).filter(|_| is_ruled) {
            drawing.push(format!("{0} 751 m {0} {1} l S\n", 57 + column * 70, 751 - height * 14));
        }
        random.shuffle(&mut drawing);
        let turns = ["1 0 0 1 0 0", "0 1 -1 0 800 0", "-1 0 0 -1 800 800", "0 -1 1 0 0 800"];
        let drawing = format!("{} cm {}", turns[random.usize(..4)], drawing.concat());
        let text = read(&drawing, &format!("/Rotate {}", random.usize(..4) * 90));
        let found = text.lines().filter(|line| !line.starts_with("---"));
        let found: Vec<Vec<_>> =
            found.map(|line| line.split('|').take(width).map(str::trim).collect()).collect();
        assert_eq!(found, cells, "{text}");
    }
}

fn no_layout_loses_or_repeats_a_word() {
    let (mut random, mut reader) = (fastrand::Rng::with_seed(7), Reader::default());
    for _ in 0..200 {
        let (mut drawing, mut count) = (String::new(), 0);
        let grid = [1, 40, 130, 250][random.usize(..4)];
        for _ in 0..random.usize(1..70) {
            let (x, line) = (20 + random.usize(..500) / grid * grid, random.usize(..30));
            let length = [1, 2, 6][random.usize(..3)];
            let words =
                (count..count + length).map(|it| format!("{}q{it}", ["n", "Y", "7"][random.usize(..3)]));
            let text = words.collect::<Vec<_>>().join(" ");
            count += length;
            drawing += &format!("q 1 0 0 1 0 {} cm {} Q ", random.f32() * 3.0, put(x, line, &text));
            let (y, length) = (752 - line * 14, random.usize(..300));
            drawing += &match random.usize(..8) {
                0 => format!("{x} {y} m {x} {} l S ", y - length),
                1 => format!("{x} {y} m {} {y} l S ", x + length),
                _ => String::new(),
            };
        }
        let read = reader.text("a.pdf", &made_of(&[(&drawing, "")], "", &[]), None, &Job::default()).unwrap();
        assert_eq!(read.pages[0].matches('q').count(), count, "{drawing}");
    }
}

fn wide_spaces_in_typewritten_text_make_no_columns() {
    let line = "each party bears their costs under every order which names those goods";
    assert_eq!(read(&format!("7 Tw {}", lines(&[line; 6])), ""), [line; 6].join(" "));
}

fn numbers_of_rows_and_clauses_are_not_taken_for_line_numbers() {
    let numbered = |rest: &dyn Fn(usize) -> String| -> String {
        (1..29).map(|line| put(40, line, &line.to_string()) + &rest(line)).collect()
    };
    let clauses = numbered(&|line| put(70, line, "The Operator keeps the goods dry and safe."));
    assert!(read(&clauses, "").ends_with("\n28 The Operator keeps the goods dry and safe."));
    let table =
        numbered(&|line| put(70, line, "pallets of tinned fruit and of rice") + &put(300, line, "9.50"));
    assert!(read(&table, "").ends_with("\n28 | pallets of tinned fruit and of rice | 9.50"));
}

fn heading_finds_cells_that_are_aligned_otherwise() {
    for (heading, figures) in [(200, 240), (240, 200)] {
        let row = |line, name, x, sum| put(60, line, name) + &put(x, line, sum);
        let drawing =
            row(0, "Item", heading, "Owed") + &row(1, "Rent", figures, "95") + &row(2, "Keys", figures, "4");
        assert_eq!(read(&drawing, ""), "Item | Owed\n--- | ---\nRent | 95\nKeys | 4");
    }
}

fn text_that_overflows_its_cell_stays_in_it() {
    let row = |line, name| {
        format!(
            "q 58 0 80 800 re W n {} Q {} 139 0 m 139 800 l S ",
            put(60, line, name),
            put(141, line, "2027-09-02")
        )
    };
    let text = read(&(row(0, "Aldermoor Cold Storage Limited") + &row(1, "Quill")), "");
    assert_eq!(text, "Aldermoor Cold Storage Limited | 2027-09-02\nQuill | 2027-09-02");
}

fn table_carries_its_header_to_the_next_page() {
    let row = |line, name, sum| put(60, line, name) + &put(200, line, sum);
    let first = row(0, "Item", "Owed") + &row(1, "Rent", "950.00") + &put(300, 40, "Page 1");
    let second = row(0, "Keys", "40.00") + &row(1, "Fees", "12.00");
    let pages = pages("a.pdf", made_of(&[(&first, ""), (&second, "")], "", &[])).unwrap();
    assert_eq!(pages[1], "Item | Owed\n--- | ---\nKeys | 40.00\nFees | 12.00");
}

fn broken_word_loses_its_hyphen_only_on_evidence() {
    let drawing = lines(&[
        "The indemnity is given by the Operator, and this indem-",
        "nity covers all of the claims that are brought by third-",
        "party carriers.",
    ]);
    let expected = "The indemnity is given by the Operator, and this indemnity covers all of the claims that are \
        brought by third-party carriers.";
    assert_eq!(read(&drawing, ""), expected);
}

fn footer_and_bullet_stay_apart_from_their_neighbours() {
    let full = "and the Operator shall keep the goods dry and safe for the";
    assert_eq!(read(&lines(&[full, full, "Page 1 of 9"]), ""), format!("{full} {full}\n\nPage 1 of 9"));
    assert_eq!(read(&lines(&["-2-", "3", r"\267First"]), ""), "-2-\n3\n• First");
}

fn footer_as_close_as_a_next_line_is_known_from_other_pages() {
    let full = "and the Operator shall keep the goods dry and safe for the";
    let read = |drawings: [String; 3]| {
        let drawn: Vec<_> = drawings.iter().map(|drawing| (&**drawing, "")).collect();
        pages("a.pdf", made_of(&drawn, "", &[])).unwrap()
    };
    for footer in ["Storage terms, draft 2, sheet", "www.example.org/terms -"] {
        let filled = |number| lines(&[full, full, &format!("{footer} {number}")]);
        let short = put(60, 0, "Owner.") + &put(60, 40, &format!("{footer} 11"));
        assert_eq!(read([filled(9), filled(10), short])[1], format!("{full} {full}\n\n{footer} 10"));
    }
    let same = || lines(&[full, full, "whole term."]);
    assert_eq!(read([same(), same(), lines(&["Signed"])])[0], format!("{full} {full} whole term."));
}

fn unnamed_ligature_is_recognised() {
    let drawing = lines(&[r"The \256rm had dif\256culties at the of\256ce."]).replace("/F", "/G");
    assert_eq!(read(&drawing, ""), "The firm had difficulties at the office.");
}

fn answers_ticks_strike_outs_and_comments_are_read() {
    let drawing = put(60, 0, "Tenant") + &put(80, 3, "Pets allowed") + &put(60, 6, "Rent 900 950");
    let notes = "/Annots[<</Subtype/Widget/Rect[95 736 300 750]/Parent<</FT/Tx/V(Ottilie Marsh)>>>>
        <</Subtype/Widget/FT/Btn/AS/Yes/Rect[68 696 78 706]>>
        <</Subtype/StrikeOut/Rect[83 653 101 665]/QuadPoints[83 665 101 665 83 653 101 653]>>
        <</Subtype/Text/Rect[0 0 9 9]/T(Ines)/Contents<FEFF005A006F00EB>>>]";
    let expected = "Tenant Ottilie Marsh\n\n☒ Pets allowed\n\nRent ~~900~~ 950\n\nComment by Ines: Zoë";
    assert_eq!(read(&drawing, notes), expected);
}

fn attached_file_is_given_and_damaged_page_is_named() {
    let names = "/Names<</EmbeddedFiles<</Names[(a)<</F(in/terms.txt)/EF<</F 4 0 R>>>>]>>>>";
    let file = made_of(&[(&put(60, 0, "Cover"), ""), ("damaged", "")], names, &[stream("", b"Net 30")]);
    let Contents { pages, gaps, files, .. } = contents("a.pdf", file).unwrap();
    assert_eq!((&*files[0].name, &*files[0].bytes), ("terms.txt", &b"Net 30"[..]));
    assert_eq!(pages, ["Cover", ""]);
    assert_eq!(gaps, ["Some or all of page 2 is damaged and couldn't be read."]);
}
