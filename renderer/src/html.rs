//! Writes the tree as HTML, in chunks if it is huge, and has ammonia check all of it.

use std::{iter, mem};

use askback_renderer_common::invisible::{MARK_END, MARK_START};
use askback_renderer_common::verbatim::{self, CHUNK_WEIGHT, HUGE_WEIGHT};

use crate::sanitize;
use crate::tree::{self, Element, Node};

/// The chunks of a table line up by having equal columns, which are too narrow past this many.
const MAX_EVEN_COLUMNS: usize = 10;
/// The chunks in a bundle.
const BUNDLE: usize = 32;

pub fn write(nodes: Vec<Node>) -> String {
    let mut writer = Writer {
        sanitizer: sanitize::sanitizer(),
        clean: String::new(),
        unchecked: String::new(),
        depth: 0,
        is_huge: tree::weight(&nodes) > HUGE_WEIGHT,
    };
    writer.nodes(nodes);
    writer.sanitize();
    writer.clean
}

struct Writer {
    sanitizer: ammonia::Builder<'static>,
    clean: String,
    unchecked: String,
    depth: usize,
    /// Whether heavy nodes still need cutting here. Inside a chunk they don't.
    is_huge: bool,
}

impl Writer {
    fn sanitize(&mut self) {
        self.clean += &self.sanitizer.clean(&self.unchecked).to_string();
        self.unchecked.clear();
    }

    fn is_heavy(&self, nodes: &[Node]) -> bool {
        self.is_huge && tree::weight(nodes) > 4 * CHUNK_WEIGHT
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

    /// A chunk can't stand between a list and its items, or a table and its rows, so each chunk gets
    /// a list or a table of its own.
    fn in_parts(&mut self, mut whole: Element) {
        let mut parts = Vec::new();
        for child in mem::take(&mut whole.children) {
            match child {
                Node::Element(body) if body.name == "tbody" => parts.extend(body.children),
                child => parts.push(child),
            }
        }
        let rows = parts.iter().filter_map(Node::element).filter(|part| part.name == "tr");
        if rows
            .map(|row| row.children.len())
            .max()
            .is_some_and(|columns| columns <= MAX_EVEN_COLUMNS)
        {
            whole = whole.with("class", "even");
        }
        self.chunks(parts, |group| {
            vec![
                Element { attributes: whole.attributes.clone(), ..Element::new(whole.name) }
                    .holding(group)
                    .into(),
            ]
        });
    }

    /// Heavy elements are cut in their turn. The nodes between them go into chunks, and those into
    /// bundles, because the browser checks every chunk that is not inside a skipped one on each frame.
    fn chunks(&mut self, nodes: Vec<Node>, wrap: impl Fn(Vec<Node>) -> Vec<Node>) {
        let mut nodes = nodes.into_iter().flat_map(cut_text).peekable();
        while nodes.peek().is_some() {
            let is_light = |node: &Node| {
                node.element().is_none_or(|element| !self.is_heavy(&element.children))
            };
            let groups = iter::from_fn(|| next_group(iter::from_fn(|| nodes.next_if(is_light))));
            let bundle: Vec<_> =
                groups.take(BUNDLE).map(|group| chunk("chunk", wrap(group))).collect();
            if !bundle.is_empty() {
                self.bundle(bundle);
                continue;
            }
            for node in wrap(nodes.next().into_iter().collect()) {
                match node {
                    Node::Element(list) if list.children.len() == 1 => self.element(list),
                    node => self.node(node),
                }
            }
        }
    }

    fn bundle(&mut self, chunks: Vec<Node>) {
        self.is_huge = false;
        if chunks.len() == BUNDLE {
            self.node(chunk("bundle", chunks));
        } else {
            self.nodes(chunks);
        }
        self.is_huge = true;
        // ammonia's tree of a whole huge message would not fit in the sandbox.
        if self.depth == 0 {
            self.sanitize();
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
        self.unchecked.push('>');
        self.depth += 1;
        match element.name {
            "pre" => verbatim::code(&tree::text(&element.children), &mut self.unchecked),
            "ol" | "ul" => element.children.into_iter().for_each(|item| self.node(item)),
            name if crate::tag::holds_only_table_parts(name) => {
                element.children.into_iter().for_each(|part| self.node(part));
            }
            _ => self.nodes(element.children),
        }
        self.depth -= 1;
        if !matches!(element.name, "hr" | "img" | "input") {
            self.unchecked.extend(["</", element.name, ">"]);
        }
        if ends_line {
            self.unchecked.push('\n');
        }
    }

    fn text(&mut self, text: &str) {
        for piece in text.split_inclusive('\n').flat_map(|line| line.split_inclusive(MARK_END)) {
            let html = &mut self.unchecked;
            if let Some(line) = piece.strip_suffix('\n') {
                verbatim::escape(line, html);
                html.push_str("<br>\n");
            } else if let Some(start) =
                piece.rfind(MARK_START).filter(|_| piece.ends_with(MARK_END))
            {
                verbatim::escape(&piece[..start], html);
                html.push_str("<span class=\"invisible\">");
                verbatim::escape(&piece[start..], html);
                html.push_str("</span>");
            } else {
                verbatim::escape(piece, html);
            }
        }
    }
}

fn chunk(class: &'static str, children: Vec<Node>) -> Node {
    let name = if children.iter().any(Node::is_block) { "div" } else { "span" };
    Element::new(name).with("class", class).holding(children).into()
}

/// The nodes of one chunk. Its end is a line break, so it waits for a place where that does least harm.
fn next_group(nodes: impl Iterator<Item = Node>) -> Option<Vec<Node>> {
    let (mut group, mut weight) = (Vec::new(), 0);
    for node in nodes {
        weight += node.weight();
        let enough = match &node {
            Node::Text(text) if text.ends_with('\n') => CHUNK_WEIGHT / 2,
            Node::Text(text) if text.ends_with([' ', '。']) => CHUNK_WEIGHT,
            node if node.is_block() => CHUNK_WEIGHT,
            _ => 2 * CHUNK_WEIGHT,
        };
        group.push(node);
        if weight >= enough {
            break;
        }
    }
    (!group.is_empty()).then_some(group)
}

/// Text becomes pieces that a chunk can end after.
fn cut_text(node: Node) -> Vec<Node> {
    let Node::Text(text) = node else { return vec![node] };
    let (lines, rest) = text.split_at(text.rfind('\n').map_or(0, |index| index + 1));
    verbatim::pieces(lines)
        .chain(verbatim::pieces(rest))
        .map(|piece| Node::Text(piece.to_owned()))
        .collect()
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
