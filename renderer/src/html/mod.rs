//! Writes the tree as HTML, and has ammonia check it.

mod chunks;
mod sanitize;
mod slots;

use std::fmt::Write;

use askback_renderer_common::document::{Document, Reader};
use askback_renderer_common::invisible::{MARK_END, MARK_START};
use askback_renderer_common::verbatim::{self, HUGE_WEIGHT};

use self::slots::Slots;
use crate::tree::{self, Element, Node};

pub fn write(nodes: Vec<Node>, reader: Reader) -> Document {
    let mut writer = Writer {
        sanitizer: sanitize::sanitizer(),
        reader,
        document: Document::default(),
        unchecked: String::new(),
        slots: Slots::default(),
        depth: 0,
        is_huge: tree::weight(&nodes) > HUGE_WEIGHT,
        is_in_code: false,
    };
    writer.nodes(nodes);
    writer.sanitize();
    writer.document
}

struct Writer {
    sanitizer: ammonia::Builder<'static>,
    reader: Reader,
    document: Document,
    unchecked: String,
    slots: Slots,
    depth: usize,
    /// Whether heavy nodes still need cutting here. Inside a chunk they don't.
    is_huge: bool,
    is_in_code: bool,
}

impl Writer {
    fn sanitize(&mut self) {
        let clean = self.sanitizer.clean(&self.unchecked).to_string();
        self.slots.fill(&clean, &mut self.document);
        self.unchecked.clear();
    }

    fn nodes(&mut self, nodes: Vec<Node>) {
        if self.is_heavy(&nodes) {
            self.chunks(nodes, |group| group);
        } else {
            nodes.into_iter().for_each(|node| self.node(node));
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
        let element = with_page_attributes(element);
        let ends_line = element.is_block() && !matches!(element.name, "td" | "th");
        self.unchecked.extend(["<", element.name]);
        for (name, value) in &element.attributes {
            let value = value.replace('&', "&amp;").replace('"', "&quot;");
            self.unchecked.extend([" ", name, "=\"", &value, "\""]);
        }
        let is_for_page = self.reader == Reader::Page;
        if is_for_page && ends_line {
            _ = match element.lines {
                [0, _] => Ok(()),
                [first, last] if last > first => {
                    write!(self.unchecked, " data-lines=\"{first}-{last}\"")
                }
                [only, _] => write!(self.unchecked, " data-lines=\"{only}\""),
            };
        }
        self.unchecked.push('>');
        self.depth += 1;
        let was_in_code = self.is_in_code;
        self.is_in_code |= element.is_verbatim();
        match element.name {
            "pre" => self.slots.code(&element, is_for_page, &mut self.unchecked),
            _ if element.is_formula() => self.slots.formula(&element, &mut self.unchecked),
            "ol" | "ul" => element.children.into_iter().for_each(|item| self.node(item)),
            name if crate::tag::holds_only_table_parts(name) => {
                element.children.into_iter().for_each(|part| self.node(part));
            }
            _ => self.nodes(element.children),
        }
        self.depth -= 1;
        self.is_in_code = was_in_code;
        if !matches!(element.name, "hr" | "img" | "input" | "wbr") {
            self.unchecked.extend(["</", element.name, ">"]);
        }
        if ends_line {
            self.unchecked.push('\n');
        }
    }

    fn text(&mut self, text: &str) {
        let escape = if self.is_in_code { verbatim::in_order } else { verbatim::escape };
        for piece in text.split_inclusive('\n').flat_map(|line| line.split_inclusive(MARK_END)) {
            let html = &mut self.unchecked;
            if let Some(line) = piece.strip_suffix('\n') {
                escape(line, html);
                html.push_str("<br>\n");
            } else if let Some(start) =
                piece.rfind(MARK_START).filter(|_| piece.ends_with(MARK_END))
            {
                escape(&piece[..start], html);
                html.push_str("<span class=\"invisible\">");
                verbatim::escape(&piece[start..], html);
                html.push_str("</span>");
            } else {
                escape(piece, html);
            }
        }
    }
}

fn with_page_attributes(mut element: Element) -> Element {
    match element.name {
        "a" => {
            match element.attribute("href").filter(|href| !href.starts_with('#')).map(str::to_owned)
            {
                Some(href) => element
                    .with("title", href)
                    .with("target", "_blank")
                    .with("rel", "noopener noreferrer"),
                None => element,
            }
        }
        // Folded text could be approved unread.
        "details" => element.with("open", ""),
        // A wide table scrolls, and the keyboard must be able to do that.
        "table" if !element.is("even") => element.with("tabindex", "0"),
        "ol" => {
            let is_wide =
                |item: &Element| item.attribute("value").is_some_and(|value| value.len() > 2);
            if element.children.iter().filter_map(Node::element).any(is_wide) {
                element = element.with("class", "wide");
            }
            let start = leave_counting_to_the_browser(&mut element.children);
            if start == 1 { element } else { element.with("start", start.to_string()) }
        }
        _ => element,
    }
}

/// Takes the number off each item that follows on from the last, and returns the first number.
fn leave_counting_to_the_browser(items: &mut [Node]) -> u64 {
    let number = |item: &Element| item.attribute("value").and_then(|value| value.parse().ok());
    let start = items.first().and_then(Node::element).and_then(number).unwrap_or(1);
    let mut expected = start;
    for item in items {
        if let Node::Element(item) = item {
            let typed = number(item).unwrap_or(expected);
            if typed == expected {
                item.attributes.clear();
            }
            expected = typed + 1;
        }
    }
    start
}
