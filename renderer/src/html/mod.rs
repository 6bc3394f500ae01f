//! Writes the tree as HTML.
//!
//! Names of tags and attributes are this crate's own constants, and all text and values are escaped.
//! Wherever the message itself has a tag, ammonia also parses and checks the block around it.

mod attributes;
mod chunks;
mod sanitize;
mod slots;

use askback_renderer_common::document::{Document, Reader};
use askback_renderer_common::invisible::{MARK_END, MARK_START};
use askback_renderer_common::scan;
use askback_renderer_common::verbatim::{self, HUGE_WEIGHT};

use self::slots::Slots;
use crate::tag;
use crate::tree::{self, Element, Node};

/// How much HTML may wait to go into the document, so that a huge message is not held twice.
const BUFFER_BYTES: usize = 8 << 10;

pub fn write(nodes: Vec<Node>, reader: Reader) -> Document {
    let mut writer = Writer {
        reader,
        document: Document::default(),
        html: String::new(),
        slots: Slots::default(),
        is_huge: tree::is_heavier(&nodes, HUGE_WEIGHT),
        is_in_block: false,
        is_in_code: false,
    };
    writer.nodes(nodes);
    writer.flush();
    writer.document
}

struct Writer {
    reader: Reader,
    document: Document,
    /// What is not in the document yet. It has a placeholder for each slot.
    html: String,
    slots: Slots,
    /// Whether heavy nodes still need cutting here. Inside a chunk they don't.
    is_huge: bool,
    /// Inside something that ammonia gets either whole or not at all.
    is_in_block: bool,
    is_in_code: bool,
}

impl Writer {
    fn flush(&mut self) {
        self.slots.fill(&sanitize::respell(&self.html), &mut self.document);
        self.html.clear();
    }

    fn nodes(&mut self, nodes: Vec<Node>) {
        if self.is_heavy(&nodes) {
            self.chunks(nodes, |group| group);
        } else {
            for node in nodes {
                self.node(node);
            }
        }
    }

    fn node(&mut self, node: Node) {
        match node {
            Node::Text(text) => self.text(&text),
            Node::Element(element)
                if matches!(element.name, "ol" | "ul" | "table")
                    && self.is_heavy(&element.children) =>
            {
                self.in_parts(element);
            }
            Node::Element(element) => self.element(element),
        }
    }

    fn element(&mut self, element: Element) {
        if self.is_in_block || is_container(&element) {
            return self.write_element(element);
        }
        let needs_check = sanitize::is_needed(&element);
        let start = self.html.len();
        self.is_in_block = true;
        self.write_element(element);
        self.is_in_block = false;
        if needs_check {
            let clean = sanitize::clean(&self.html[start..]);
            self.html.replace_range(start.., &clean);
        }
        if self.html.len() > BUFFER_BYTES {
            self.flush();
        }
    }

    fn write_element(&mut self, mut element: Element) {
        let ends_line = element.is_line();
        let is_for_page = self.reader == Reader::Page;
        self.html.push('<');
        self.html.push_str(element.name);
        attributes::write(&mut element, &mut self.html);
        if is_for_page && ends_line {
            attributes::write_lines(element.lines, &mut self.html);
        }
        self.html.push('>');
        let was_in_code = self.is_in_code;
        self.is_in_code |= element.is_verbatim();
        match element.name {
            "pre" => self.slots.code(&element, is_for_page, &mut self.html),
            _ if element.is_formula() => self.slots.formula(&element, &mut self.html),
            "table" => self.table_parts(element.children),
            // No chunk can stand directly inside these.
            name if matches!(name, "ol" | "ul") || tag::holds_only_table_parts(name) => {
                for child in element.children {
                    self.node(child);
                }
            }
            _ => self.nodes(element.children),
        }
        self.is_in_code = was_in_code;
        if !matches!(element.name, "hr" | "img" | "input" | "wbr") {
            self.html.push_str("</");
            self.html.push_str(element.name);
            self.html.push('>');
        }
        if ends_line {
            self.html.push('\n');
        }
    }

    /// Bare rows get the `tbody` that a browser would give them.
    fn table_parts(&mut self, parts: Vec<Node>) {
        let mut is_in_body = false;
        for part in parts {
            let is_row = part.element().is_some_and(|part| part.name == "tr");
            if part.is_block() && is_row != is_in_body {
                self.html.push_str(if is_row { "<tbody>" } else { "</tbody>" });
                is_in_body = is_row;
            }
            self.node(part);
        }
        if is_in_body {
            self.html.push_str("</tbody>");
        }
    }

    fn text(&mut self, mut text: &str) {
        let escape = if self.is_in_code { verbatim::in_order } else { verbatim::escape };
        let html = &mut self.html;
        while let Some((at, stop)) = scan::find_char(text, ['\n', MARK_END]) {
            let (piece, rest) = text.split_at(at + stop.len_utf8());
            if stop == '\n' {
                escape(&piece[..at], html);
                html.push_str("<br>\n");
            } else if let Some(start) = piece.rfind(MARK_START) {
                escape(&piece[..start], html);
                html.push_str("<span class=\"invisible\">");
                verbatim::escape(&piece[start..], html);
                html.push_str("</span>");
            } else {
                escape(piece, html);
            }
            text = rest;
        }
        escape(text, html);
    }
}

/// Whether a parser reads each child of `element` as it would read that child alone.
fn is_container(element: &Element) -> bool {
    matches!(element.name, "blockquote" | "div" | "li" | "ol" | "ul") && element.typed.is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As if the message had spelled each of them in HTML.
    fn as_typed(nodes: &mut [Node]) {
        for element in nodes.iter_mut().filter_map(Node::element_mut) {
            element.typed.get_or_insert_default();
            as_typed(&mut element.children);
        }
    }

    /// The HTML, cut at each tag. ammonia puts a checkbox's attributes in no fixed order.
    fn parts(nodes: Vec<Node>) -> Vec<String> {
        let html = write(nodes, Reader::Page).html;
        let in_order = |part: &str| {
            let mut words = Vec::from_iter(part.split(' '));
            if part.starts_with("input ") {
                words.sort_unstable();
            }
            words.join(" ")
        };
        html.split(['<', '>']).map(in_order).collect()
    }

    #[test]
    fn ammonia_would_change_nothing_in_what_it_is_spared() {
        let small = "# a&nbsp;&#13;b\n\n> [!TIP]\n> *c* ~~d~~ `<e>` $f<g$ \u{202E}[^h]\n\n[^h]: i\n\n---\n\n\
                     - [x] שלום .env\n\n100. j\n102. k\n\n|l|m n|\n|:-|-|\n|o|p|\n\n\
                     [q[^h] <http://r>](https://s.example/?t&u \"v\") ![\"<w>](data:image/png,\") \
                     ![x](https://y.example) [z](javascript:a())\n\n```my file.py\na\n```\n\n\
                     --- a/b\n+++ b/b\n@@@ -1 -1 +1 @@@\n+ c\n\n--- a/d\n+++ b/d\n@@ -1 +1 @@\n-e\n\n";
        let huge = small.repeat(200) + "|a|\n|-|\n" + &"|b|\n".repeat(2000);
        for message in [small, &huge, include_str!("../../../docs/rendering.md")] {
            let mut typed = crate::laid_out(message);
            as_typed(&mut typed);
            assert_eq!(parts(crate::laid_out(message)), parts(typed));
        }
    }
}
