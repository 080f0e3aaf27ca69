//! Word documents as they now read. The parser applies tracked changes; this adds pages and
//! clause numbers, and puts each footnote and comment after the paragraph that it belongs to.

use std::collections::HashMap;
use std::io::{Cursor, Read, Write};

use office_oxide::docx::{
    BlockElement, BreakType, DocxDocument, NoteBody, Paragraph, ParagraphContent, RunContent, Table,
};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::CELL_GAP;
use super::numbering::Counters;
use crate::Error;
use crate::error::damaged;

/// Where a page began when Word last laid the document out. Both marks are Unicode noncharacters.
const RECORDED_BREAK: char = '\u{fdd0}';
/// Where the author ended a page.
const TYPED_BREAK: char = '\u{fdd1}';

pub(super) fn pages(bytes: &[u8]) -> Result<Vec<String>, Error> {
    let marked = mark_recorded_breaks(bytes).map_err(damaged)?;
    let document = DocxDocument::from_reader(Cursor::new(marked)).map_err(damaged)?;
    if !document.unreadable_parts.is_empty() {
        return Err(Error::Damaged);
    }
    let mut walk = Walk::new(&document);
    let text = [walk.margins(true), walk.blocks(&document.body.elements), walk.margins(false)].concat();
    if text.trim().is_empty() && !document.images.is_empty() {
        return Err(Error::Scan);
    }
    let mut pages = Vec::new();
    for (index, part) in text.split(TYPED_BREAK).enumerate() {
        // Word usually records the page that a typed break begins, which is then one break, not two.
        let part = part.trim_start().strip_prefix(RECORDED_BREAK).filter(|_| index > 0).unwrap_or(part);
        pages.extend(part.split(RECORDED_BREAK).map(String::from));
    }
    Ok(pages)
}

/// The parser skips Word's record of where pages began, so each becomes a character that it keeps.
fn mark_recorded_breaks(bytes: &[u8]) -> zip::result::ZipResult<Vec<u8>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let mut marked = ZipWriter::new(Cursor::new(Vec::new()));
    let mark = format!("<w:t>{RECORDED_BREAK}</w:t>");
    for index in 0..archive.len() {
        let name = archive.by_index_raw(index)?.name()?.into_owned();
        let mut xml = String::new();
        if name.starts_with("word/document") && archive.by_index(index)?.read_to_string(&mut xml).is_ok() {
            marked.start_file(
                name,
                SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
            )?;
            let xml = xml.replace("<w:lastRenderedPageBreak/>", &mark);
            marked.write_all(xml.replace("<w:lastRenderedPageBreak />", &mark).as_bytes())?;
        } else {
            marked.raw_copy_file(archive.by_index_raw(index)?)?;
        }
    }
    Ok(marked.finish()?.into_inner())
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Aside {
    Footnote,
    Endnote,
    Comment,
}

struct Walk<'a> {
    document: &'a DocxDocument,
    counters: Counters,
    /// Each is taken out when it is shown, so none repeats or refers to itself.
    asides: HashMap<(Aside, u32), &'a NoteBody>,
    shown: HashMap<Aside, u32>,
}

impl<'a> Walk<'a> {
    fn new(document: &'a DocxDocument) -> Self {
        let kinds = [
            (Aside::Footnote, &document.footnotes),
            (Aside::Endnote, &document.endnotes),
            (Aside::Comment, &document.comments),
        ];
        let asides =
            kinds.into_iter().flat_map(|(kind, all)| all.iter().map(move |one| ((kind, one.id), one)));
        Self { document, counters: Counters::default(), asides: asides.collect(), shown: HashMap::new() }
    }

    /// The headers or the footers, each once.
    fn margins(&mut self, headers: bool) -> String {
        let parts =
            self.document.headers_footers.iter().filter(|part| part.active && part.is_header == headers);
        let mut texts = Vec::new();
        for part in parts {
            let text = self.inset(&part.content) + "\n";
            if !texts.contains(&text) {
                texts.push(text);
            }
        }
        texts.concat()
    }

    fn blocks(&mut self, blocks: &[BlockElement]) -> String {
        let text = |block: &BlockElement| match block {
            BlockElement::Paragraph(paragraph) => self.paragraph(paragraph),
            BlockElement::Table(table) => self.table(table),
        };
        blocks.iter().map(text).collect()
    }

    /// Text outside the main flow, which turns no page.
    fn inset(&mut self, blocks: &[BlockElement]) -> String {
        self.blocks(blocks).replace([RECORDED_BREAK, TYPED_BREAK], "").trim().into()
    }

    fn table(&mut self, table: &Table) -> String {
        let mut text = String::new();
        for row in &table.rows {
            let cells =
                row.cells.iter().filter(|cell| !cell.properties.as_ref().is_some_and(|it| it.deleted));
            let cells: Vec<_> =
                cells.map(|cell| self.blocks(&cell.content).replace(TYPED_BREAK, "")).collect();
            // A row that runs over a page records the same break in each of its cells. One that
            // begins a page may record it in the first cell only.
            let begins_page = cells.first().is_some_and(|cell| cell.starts_with(RECORDED_BREAK));
            text.extend(begins_page.then_some(RECORDED_BREAK));
            let cells = cells
                .iter()
                .map(|cell| cell.strip_prefix(RECORDED_BREAK).filter(|_| begins_page).unwrap_or(cell));
            let cells: Vec<Vec<_>> =
                cells.map(|cell| cell.split(RECORDED_BREAK).map(str::trim).collect()).collect();
            for page in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
                text.extend((page > 0).then_some(RECORDED_BREAK));
                let parts: Vec<_> = cells.iter().map(|cell| *cell.get(page).unwrap_or(&"")).collect();
                if parts.iter().any(|part| !part.is_empty()) {
                    text += &(parts.join(CELL_GAP).replace('\n', " ") + "\n");
                }
            }
        }
        text
    }

    fn paragraph(&mut self, paragraph: &Paragraph) -> String {
        let style = paragraph.properties.as_ref().and_then(|properties| properties.style_id.as_deref());
        let label = self.label(paragraph).unwrap_or_default();
        let (mut line, mut below) = (String::new(), String::new());
        let runs = paragraph.content.iter().flat_map(|content| match content {
            ParagraphContent::Run(run) => std::slice::from_ref(run),
            ParagraphContent::Hyperlink(link) => &link.runs,
        });
        for run in runs {
            let hidden = match &self.document.styles {
                Some(styles) => styles.effective_hidden(style, run.properties.as_ref()),
                None => run.properties.as_ref().is_some_and(|properties| properties.hidden == Some(true)),
            };
            for content in run.content.iter().filter(|_| !hidden) {
                self.content(content, &mut line, &mut below);
            }
        }
        if !label.is_empty() {
            let start = line.len() - line.trim_start_matches([RECORDED_BREAK, TYPED_BREAK]).len();
            line.insert_str(start, &(label + " "));
        }
        format!("{line}\n{below}")
    }

    fn label(&mut self, paragraph: &Paragraph) -> Option<String> {
        let list = match &self.document.styles {
            Some(styles) => {
                styles.effective_paragraph_properties(paragraph.properties.as_ref()).numbering_ref
            }
            None => paragraph.properties.as_ref()?.numbering_ref.clone(),
        }?;
        self.counters.next(self.document.numbering.as_ref()?, list.num_id, list.ilvl)
    }

    fn content(&mut self, content: &RunContent, line: &mut String, below: &mut String) {
        match content {
            RunContent::Text(text) => match text.split_once(RECORDED_BREAK) {
                // What is owed to this page goes in before the next one begins.
                Some((end, start)) if !below.is_empty() => {
                    *line += &format!("{end}\n{}{RECORDED_BREAK}{start}", std::mem::take(below));
                }
                _ => line.push_str(text),
            },
            RunContent::Tab => line.push('\t'),
            RunContent::Break(BreakType::Page) => line.push(TYPED_BREAK),
            RunContent::Break(_) => line.push('\n'),
            RunContent::FormField(field) => line.extend(field.display_text.as_deref()),
            RunContent::TextBox(blocks) => *below += &(self.inset(blocks) + "\n"),
            RunContent::Drawing(drawing) => {
                below.extend(
                    drawing.chart_text.iter().chain(&*drawing.dgm_text).map(|text| format!("{text}\n")),
                );
            }
            RunContent::FootnoteRef(id, _) => self.aside(Aside::Footnote, *id, line, below),
            RunContent::EndnoteRef(id, _) => self.aside(Aside::Endnote, *id, line, below),
            RunContent::CommentRef(id) | RunContent::CommentRangeStart(id) => {
                self.aside(Aside::Comment, *id, line, below);
            }
            _ => {}
        }
    }

    fn aside(&mut self, kind: Aside, id: u32, line: &mut String, below: &mut String) {
        let Some(aside) = self.asides.remove(&(kind, id)) else { return };
        let number = self.shown.entry(kind).and_modify(|number| *number += 1).or_insert(1);
        let label = match (kind, &aside.author) {
            (Aside::Footnote, _) => format!("[{number}]"),
            (Aside::Endnote, _) => format!("[endnote {number}]"),
            (Aside::Comment, Some(author)) if !author.is_empty() => format!("Comment by {author}:"),
            (Aside::Comment, _) => "Comment:".into(),
        };
        if kind != Aside::Comment {
            line.push_str(&label);
        }
        *below += &format!("{label} {}\n", self.inset(&aside.content));
    }
}
