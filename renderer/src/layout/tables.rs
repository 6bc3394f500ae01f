//! Makes a table fit: long words may wrap, no column gets too narrow, and no cell lies over another.

use std::mem;

use crate::tree::{self, Element, Node};

/// In columns of text, where a Chinese character takes two. A shorter cell never wraps.
const SHORT_CELL: usize = 12;
/// A longer word may wrap after a slash, and a longer part of one after any punctuation.
const LONG_WORD: usize = 20;
/// No cell spans anything past this column.
const MOST_COLUMNS: usize = 64;

pub fn apply(nodes: &mut [Node]) {
    for element in nodes.iter_mut().filter_map(Node::element_mut) {
        match element.name {
            "td" | "th" => fit(element),
            "table" | "thead" | "tbody" | "tfoot" if element.typed.is_some() => {
                separate(&mut element.children);
            }
            _ => {}
        }
        apply(&mut element.children);
    }
}

fn fit(cell: &mut Element) {
    let text = tree::text(&cell.children);
    // One short word has nowhere to wrap.
    if text.len() <= SHORT_CELL && text.is_ascii() && !text.contains([' ', '-']) {
        return;
    }
    let width: usize = text.chars().map(|c| if c >= '\u{2E80}' { 2 } else { 1 }).sum();
    let has_long_word = text.split_whitespace().any(|word| word.len() > LONG_WORD);
    cell.set("class", if width > SHORT_CELL { "long" } else { "brief" });
    if has_long_word {
        allow_breaks(cell);
    }
}

fn allow_breaks(element: &mut Element) {
    for mut child in mem::take(&mut element.children) {
        match &mut child {
            Node::Text(text) => {
                for word in text.split_inclusive(|c: char| c.is_whitespace() || c >= '\u{2E80}') {
                    add_word(word, element);
                }
                continue;
            }
            // A table inside this one has its own turn.
            Node::Element(inner)
                if matches!(inner.name, "pre" | "table")
                    || inner.has_class("diff")
                    || inner.is_formula() => {}
            Node::Element(inner) => allow_breaks(inner),
        }
        element.push(child);
    }
}

fn add_word(word: &str, parent: &mut Element) {
    if word.chars().count() <= LONG_WORD {
        return parent.push_text(word);
    }
    let mut pieces = Vec::new();
    for part in word.split_inclusive(['/', '\\']) {
        if part.chars().count() <= LONG_WORD + 4 {
            pieces.push(part);
            continue;
        }
        for mut rest in part.split_inclusive(|c: char| c.is_ascii_punctuation()) {
            while let Some((end, _)) =
                rest.char_indices().filter(|(_, c)| c.is_ascii()).nth(LONG_WORD)
            {
                pieces.push(&rest[..end]);
                rest = &rest[end..];
            }
            pieces.push(rest);
        }
    }
    for (index, piece) in pieces.into_iter().enumerate() {
        if index > 0 {
            parent.push(Element::new("wbr").into());
        }
        parent.push_text(piece);
    }
}

/// Ends each `colspan` before the first column that a `rowspan` from above still fills.
fn separate(rows: &mut [Node]) {
    // For each column, how many more rows are filled.
    let mut filled = [0; MOST_COLUMNS];
    for row in rows.iter_mut().filter_map(Node::element_mut) {
        if row.name != "tr" {
            filled.fill(0);
            continue;
        }
        let mut column = 0;
        for cell in row.children.iter_mut().filter_map(Node::element_mut) {
            let span =
                |name| cell.attribute(name).and_then(|it| it.parse().ok()).unwrap_or(1).max(1);
            let (wanted, height) = (span("colspan"), span("rowspan"));
            column += filled[column..].iter().take_while(|&&rows| rows > 0).count();
            let width = filled[column..].iter().take(wanted).take_while(|&&rows| rows == 0).count();
            let height = if width > 0 { height } else { 1 };
            filled[column..column + width].fill(height);
            column += width;
            for (name, span) in [("colspan", width), ("rowspan", height)] {
                cell.remove(name);
                if span > 1 {
                    cell.set(name, span.to_string());
                }
            }
        }
        filled.iter_mut().for_each(|rows| *rows = rows.saturating_sub(1));
    }
}
