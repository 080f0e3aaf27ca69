//! An OpenDocument file's styles, as far as they bear on its text.

use std::collections::HashMap;

use roxmltree::Node;

use crate::text::marks::Look;
use crate::text::numbering::{LEVELS, Level, Numerals};
use crate::text::package::Local;

/// A longer chain of styles is going round in a circle.
const DEEPEST_STYLE: usize = 32;

#[derive(Default)]
pub(super) struct Styles<'a> {
    /// By family and name.
    named: HashMap<(&'a str, &'a str), Node<'a, 'a>>,
    lists: HashMap<&'a str, Vec<Level>>,
    /// The numbering of headings.
    pub outline: Vec<Level>,
}

impl<'a> Styles<'a> {
    pub fn add(&mut self, root: Node<'a, 'a>) {
        for style in root.all("styles").chain(root.all("automatic-styles")).flat_map(|all| all.children()) {
            let name = style.get("name").unwrap_or("");
            match style.name() {
                "style" => self.named.extend(style.get("family").map(|family| ((family, name), style))),
                "list-style" => self.lists.extend([(name, levels(style))]),
                "outline-style" => {
                    self.outline = levels(style);
                    self.lists.insert(name, levels(style));
                }
                _ => {}
            }
        }
    }

    pub fn list(&self, name: &str) -> &[Level] {
        self.lists.get(name).map_or(&[], Vec::as_slice)
    }

    /// An attribute of an element's style or of its properties, or the one that it inherits.
    pub fn get(&self, element: Node<'a, 'a>, attribute: &str) -> Option<&'a str> {
        let family = match element.name() {
            "p" | "h" => "paragraph",
            "span" | "a" => "text",
            other => other,
        };
        let find = |name: Option<&'a str>| self.named.get(&(family, name?)).copied();
        let styles =
            std::iter::successors(find(element.get("style-name")), |it| find(it.get("parent-style-name")));
        let mut holders =
            styles.take(DEEPEST_STYLE).flat_map(|style| [style].into_iter().chain(style.children()));
        holders.find_map(|holder| holder.get(attribute))
    }

    /// How an element's text looks inside text that looks so, or nothing if it is hidden.
    pub fn look(&self, element: Node<'a, 'a>, mut look: Look) -> Option<Look> {
        if let Some(line) =
            ["text-line-through-style", "text-line-through-type"].iter().find_map(|it| self.get(element, it))
        {
            look.struck = line != "none";
        }
        if let Some(position) = self.get(element, "text-position").and_then(|it| it.split([' ', '%']).next())
        {
            let rise = position.parse::<f32>().unwrap_or(0.0);
            (look.raised, look.lowered) =
                (position == "super" || rise > 0.0, position == "sub" || rise < 0.0);
        }
        (self.get(element, "display") != Some("none")).then_some(look)
    }
}

fn levels(style: Node) -> Vec<Level> {
    let at = |depth: usize| style.children().find(|level| level.number("level") == Some(depth as u32 + 1));
    (0..LEVELS).map(|depth| at(depth).map(|node| level(node, depth)).unwrap_or_default()).collect()
}

fn level(node: Node, depth: usize) -> Level {
    let numerals = match node.get("num-format") {
        None => Numerals::Bullet,
        Some("") => Numerals::None,
        Some(first) => Numerals::beginning_with(first),
    };
    // LibreOffice adds a pattern of its own, in which `%1%` is the first level's number.
    let own = node.get("num-list-format").map(|pattern| {
        (1..=LEVELS)
            .fold(pattern.to_owned(), |pattern, at| pattern.replace(&format!("%{at}%"), &format!("%{at}")))
    });
    let first = (depth + 1).saturating_sub(node.number("display-levels").unwrap_or(1) as usize);
    let numbers: Vec<_> = (first..=depth).map(|at| format!("%{}", at + 1)).collect();
    let around =
        [node.get("num-prefix").unwrap_or(""), &numbers.join("."), node.get("num-suffix").unwrap_or("")];
    Level {
        start: node.number("start-value").unwrap_or(1),
        numerals,
        pattern: own.unwrap_or_else(|| around.concat()),
        legal: node.get("is-legal") == Some("true"),
        restarted_by: None,
    }
}
