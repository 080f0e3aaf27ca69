//! A web page or an email's HTML as a browser shows it.

use std::collections::HashMap;
use std::mem::take;

use ego_tree::NodeId;
use scraper::{ElementRef, Html, Node, Selector};

use super::grid::Grid;
use super::marks::{Look, Marked};
use super::numbering::{BULLET, Counter, Level, Numerals};

const UNSEEN: &[&str] =
    &["head", "script", "style", "template", "title", "svg", "noembed", "iframe", "datalist"];
/// Blocks with a blank line around them.
const SPACED: &[&str] = &["h1", "h2", "h3", "h4", "h5", "h6", "p", "blockquote", "pre", "hr"];
const BLOCKS: &[&str] = &[
    "address",
    "article",
    "aside",
    "caption",
    "center",
    "dd",
    "details",
    "div",
    "dl",
    "dt",
    "fieldset",
    "figcaption",
    "figure",
    "footer",
    "form",
    "header",
    "legend",
    "li",
    "main",
    "nav",
    "ol",
    "section",
    "summary",
    "table",
    "td",
    "th",
    "tr",
    "ul",
];

pub(super) fn text(markup: &str) -> String {
    let page = Html::parse_document(markup);
    let styles = sheet_styles(&page);
    let mut writer = Writer::new(&styles);
    writer.element(page.root_element(), Look::default());
    writer.finish()
}

/// The declarations that the page's style sheets give each element, in their order.
/// Rules under `@media` are for some screens only, and are left out.
fn sheet_styles(page: &Html) -> HashMap<NodeId, String> {
    let sheets =
        page.root_element().descendent_elements().filter(|element| element.value().name() == "style");
    let css: String = sheets.flat_map(|sheet| sheet.text()).collect();
    let css: String =
        css.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, after)| after)).collect();
    let (mut styles, mut depth) = (HashMap::<NodeId, String>::new(), 0_usize);
    for rule in css.replace("<!--", "").replace("-->", "").split('}') {
        if let (0, [selector, declarations]) = (depth, &rule.split('{').collect::<Vec<_>>()[..])
            && ["line-through", "vertical-align", "display"].iter().any(|word| declarations.contains(word))
            && let Ok(selector) = Selector::parse(selector.rsplit(';').next().unwrap_or(selector))
        {
            page.select(&selector)
                .for_each(|one| styles.entry(one.id()).or_default().extend([declarations, ";"]));
        }
        depth = (depth + rule.matches('{').count()).saturating_sub(1);
    }
    styles
}

struct Writer<'a> {
    styles: &'a HashMap<NodeId, String>,
    text: String,
    line: Marked,
    /// What goes before the next words: an item's label, or the space that the markup had.
    owed: String,
    in_line: bool,
    preformatted: bool,
}

impl<'a> Writer<'a> {
    fn new(styles: &'a HashMap<NodeId, String>) -> Self {
        let (text, line, owed) = Default::default();
        Self { styles, text, line, owed, in_line: false, preformatted: false }
    }

    fn finish(mut self) -> String {
        self.end_line();
        self.text
    }

    fn words(&mut self, text: &str, look: Look) {
        if self.preformatted {
            self.in_line = true;
            return self.line.push(text, look);
        }
        for (index, word) in text.split(|it: char| it.is_ascii_whitespace()).enumerate() {
            if index > 0 && self.in_line {
                self.owed = " ".into();
            }
            if !word.is_empty() {
                self.line.push(&take(&mut self.owed), if self.in_line { look } else { Look::default() });
                self.line.push(word, look);
                self.in_line = true;
            }
        }
    }

    fn end_line(&mut self) {
        if take(&mut self.in_line) {
            self.text += &(take(&mut self.line).finish() + "\n");
            self.owed.clear();
        }
    }

    fn boundary(&mut self, name: &str) {
        if SPACED.contains(&name) || BLOCKS.contains(&name) {
            self.end_line();
        }
        if SPACED.contains(&name) && self.owed.is_empty() {
            self.text.push('\n');
        }
    }

    /// How an element's text looks, or nothing if it isn't shown.
    fn look(&self, element: ElementRef, mut look: Look) -> Option<Look> {
        let name = element.value().name();
        let sheet = self.styles.get(&element.id()).map_or("", String::as_str);
        let css = format!("{sheet};{}", element.attr("style").unwrap_or("")).to_lowercase();
        let value = |property: &str| {
            let declarations = css.rsplit(';').filter_map(|declaration| declaration.split_once(':'));
            declarations
                .filter(|(name, _)| name.trim() == property)
                .map(|(_, value)| value.trim())
                .next()
                .unwrap_or("")
        };
        let decoration = [value("text-decoration"), value("text-decoration-line")].concat();
        look.struck |= matches!(name, "s" | "strike" | "del") || decoration.contains("line-through");
        look.raised |= name == "sup" || value("vertical-align").starts_with("super");
        look.lowered |= name == "sub" || value("vertical-align").starts_with("sub");
        let hidden = UNSEEN.contains(&name)
            || element.attr("hidden").is_some()
            || value("display").starts_with("none");
        (!hidden).then_some(look)
    }

    fn element(&mut self, element: ElementRef, look: Look) {
        let Some(look) = self.look(element, look) else { return };
        let name = element.value().name();
        self.boundary(name);
        match name {
            "br" if self.in_line => self.end_line(),
            "br" => self.text.push('\n'),
            "img" => self.words(element.attr("alt").unwrap_or(""), look),
            "input" => self.words(field(element), look),
            "option" if element.attr("selected").is_none() => {}
            "ol" | "ul" => self.list(element, look),
            "table" if !is_layout(element) => self.table(element, look),
            "pre" => {
                let before = std::mem::replace(&mut self.preformatted, true);
                self.children(element, look);
                self.preformatted = before;
            }
            _ => self.children(element, look),
        }
        self.boundary(name);
    }

    fn children(&mut self, element: ElementRef, look: Look) {
        element.children().for_each(|child| self.node(child, look));
    }

    fn node(&mut self, node: ego_tree::NodeRef<Node>, look: Look) {
        match (node.value(), ElementRef::wrap(node)) {
            (Node::Text(text), _) => self.words(text, look),
            (_, Some(element)) => self.element(element, look),
            _ => {}
        }
    }

    fn list(&mut self, list: ElementRef, look: Look) {
        let numerals = Numerals::beginning_with(list.attr("type").unwrap_or("1"));
        let start = number(list, "start").unwrap_or(1);
        let levels = [Level { start, numerals, pattern: "%1.".into(), ..Level::default() }];
        let mut counter = Counter::default();
        for child in list.children() {
            let item = ElementRef::wrap(child).filter(|item| item.value().name() == "li");
            if let Some(item) = item.filter(|item| self.look(*item, look).is_some()) {
                self.end_line();
                let label =
                    counter.next(&levels, 0, number(item, "value")).filter(|_| list.value().name() == "ol");
                self.owed = format!("{} ", label.as_deref().unwrap_or(BULLET));
            }
            self.node(child, look);
        }
        self.owed.clear();
    }

    fn table(&mut self, table: ElementRef, look: Look) {
        table
            .child_elements()
            .filter(|one| one.value().name() == "caption")
            .for_each(|one| self.element(one, look));
        let (mut grid, mut header) = (Grid::default(), None);
        for row in rows_of(table) {
            let Some(look) = self.look(row, look) else { continue };
            let cells: Vec<_> =
                row.child_elements().filter(|cell| self.look(*cell, look).is_some()).collect();
            if cells.len() > 1 {
                header.get_or_insert(cells.iter().all(|cell| cell.value().name() == "th"));
            }
            grid.push(cells.into_iter().map(|cell| {
                let mut inner = Writer::new(self.styles);
                inner.element(cell, look);
                (inner.finish(), number(cell, "colspan").unwrap_or(1), number(cell, "rowspan").unwrap_or(1))
            }));
        }
        self.text += &grid.text(header == Some(true));
    }
}

fn number(element: ElementRef, attribute: &str) -> Option<u32> {
    element.attr(attribute)?.trim().parse().ok()
}

fn rows_of(table: ElementRef) -> impl Iterator<Item = ElementRef> {
    let rows = table.child_elements().flat_map(|group| group.child_elements());
    rows.filter(|row| row.value().name() == "tr")
}

/// Mail lays out whole pages with tables around tables, whose cells are blocks of text and not data.
fn is_layout(table: ElementRef) -> bool {
    let has_text = |cell: &ElementRef| cell.text().any(|text| !text.trim().is_empty());
    let is_wide = |row: ElementRef| row.child_elements().filter(has_text).count() > 1;
    let holds_table = |row: ElementRef| {
        row.descendent_elements().any(|inner| inner.value().name() == "table" && rows_of(inner).any(is_wide))
    };
    rows_of(table).any(holds_table) || !rows_of(table).any(is_wide)
}

/// What a form's field shows.
fn field<'a>(input: ElementRef<'a>) -> &'a str {
    match input.attr("type").unwrap_or("").to_lowercase().as_str() {
        "checkbox" | "radio" if input.attr("checked").is_some() => "☒",
        "checkbox" | "radio" => "☐",
        "hidden" | "password" => "",
        _ => input.attr("value").unwrap_or(""),
    }
}
