//! A message as elements and text. Both writers start from it.

use std::borrow::Cow;

use askback_renderer_common::verbatim::{self, LINE_WEIGHT};

/// Typesetting one takes a browser as long as this many bytes of text.
const FORMULA_WEIGHT: usize = 1000;

pub enum Node {
    /// A newline in it is a line break.
    Text(String),
    Element(Element),
}

pub struct Element {
    pub name: &'static str,
    pub attributes: Vec<(&'static str, Cow<'static, str>)>,
    pub children: Vec<Node>,
    /// The opening and closing tag, if the message spelled this element in HTML. They are empty in
    /// what a link or an image became.
    pub typed: Option<Box<[String; 2]>>,
    pub lines: Lines,
}

/// The first and last line of a block in the message, from 1. Zeros if it has none of its own.
pub type Lines = [u32; 2];

impl Element {
    pub fn new(name: &'static str) -> Self {
        Self { name, attributes: Vec::new(), children: Vec::new(), typed: None, lines: [0, 0] }
    }

    pub fn span(class: &'static str) -> Self {
        Self::new("span").with("class", class)
    }

    pub fn with(mut self, name: &'static str, value: impl Into<Cow<'static, str>>) -> Self {
        self.set(name, value);
        self
    }

    /// Adds an attribute that it doesn't have yet.
    pub fn set(&mut self, name: &'static str, value: impl Into<Cow<'static, str>>) {
        self.attributes.reserve_exact(1);
        self.attributes.push((name, value.into()));
    }

    pub fn with_children(mut self, children: Vec<Node>) -> Self {
        self.children = children;
        self
    }

    pub fn with_lines(mut self, lines: Lines) -> Self {
        self.lines = lines;
        self
    }

    pub fn with_text(self, text: impl Into<String>) -> Self {
        self.with_children(vec![Node::Text(text.into())])
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| *key == name).map(|(_, value)| &**value)
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.attribute("class") == Some(class)
    }

    pub fn remove(&mut self, name: &str) {
        self.attributes.retain(|(key, _)| *key != name);
    }

    /// Whether it holds code, a diff or a formula, where no rule for prose applies.
    pub fn is_verbatim(&self) -> bool {
        matches!(self.name, "code" | "kbd" | "pre") || self.has_class("diff") || self.is_formula()
    }

    pub fn is_picture(&self) -> bool {
        self.has_class("image") || self.has_class("remote-image")
    }

    pub fn is_formula(&self) -> bool {
        self.has_class("maths") || self.has_class("maths display")
    }

    pub fn is_block(&self) -> bool {
        let inline = matches!(
            self.name,
            "a" | "b" | "code" | "del" | "em" | "i" | "img" | "input" | "ins" | "kbd" | "mark"
        );
        !inline && !matches!(self.name, "s" | "span" | "strong" | "sub" | "sup" | "wbr")
    }

    /// Whether it has a line to itself, which a cell shares with the rest of its row.
    pub fn is_line(&self) -> bool {
        self.is_block() && !matches!(self.name, "td" | "th")
    }

    /// Text joins the text before it.
    pub fn push(&mut self, node: Node) {
        match (self.children.last_mut(), node) {
            (Some(Node::Text(last)), Node::Text(text)) => last.push_str(&text),
            (_, Node::Text(text)) if text.is_empty() => {}
            (last, node) => {
                if last.is_none() {
                    // Most cells and items have one child, and a table can have half a million cells.
                    self.children.reserve_exact(1);
                }
                self.children.push(node);
            }
        }
    }

    pub fn push_text(&mut self, text: &str) {
        match self.children.last_mut() {
            Some(Node::Text(last)) => last.push_str(text),
            _ => self.push(Node::Text(text.to_owned())),
        }
    }

    /// Takes out the line breaks beside blocks, which need none, and just inside a block's HTML tags.
    pub fn trim_breaks(&mut self) {
        let at_edge = self.typed.is_some() && self.is_block();
        if !at_edge && !self.children.iter().any(Node::is_block) {
            return;
        }
        for index in 0..self.children.len() {
            let is_boundary = |index| self.children.get(index).map_or(at_edge, Node::is_block);
            let follows_block = is_boundary(index.wrapping_sub(1));
            let precedes_block = is_boundary(index + 1);
            let Node::Text(text) = &mut self.children[index] else { continue };
            if precedes_block {
                text.truncate(text.trim_end().len());
            }
            if follows_block {
                text.drain(..text.len() - text.trim_start().len());
            }
        }
        self.children.retain(|child| !matches!(child, Node::Text(text) if text.is_empty()));
    }
}

impl Node {
    pub fn element(&self) -> Option<&Element> {
        match self {
            Node::Text(_) => None,
            Node::Element(element) => Some(element),
        }
    }

    pub fn element_mut(&mut self) -> Option<&mut Element> {
        match self {
            Node::Text(_) => None,
            Node::Element(element) => Some(element),
        }
    }

    pub fn is_block(&self) -> bool {
        self.element().is_some_and(Element::is_block)
    }

    /// How much work it is to lay out, in the units of `verbatim`.
    pub fn weight(&self) -> usize {
        match self {
            Node::Text(text) => verbatim::weight(text),
            Node::Element(element) if element.is_formula() => FORMULA_WEIGHT,
            Node::Element(element) => LINE_WEIGHT + weight(&element.children),
        }
    }
}

impl From<Element> for Node {
    fn from(element: Element) -> Self {
        Node::Element(element)
    }
}

fn weight(nodes: &[Node]) -> usize {
    nodes.iter().map(Node::weight).sum()
}

/// It weighs no more of `nodes` than it has to.
pub fn is_heavier(nodes: &[Node], limit: usize) -> bool {
    let mut total = 0;
    for node in nodes {
        total += node.weight();
        if total > limit {
            return true;
        }
    }
    false
}

/// Whether any element in `nodes`, at any depth, `matches`.
pub fn any(nodes: &[Node], matches: fn(&Element) -> bool) -> bool {
    let mut elements = nodes.iter().filter_map(Node::element);
    elements.any(|element| matches(element) || any(&element.children, matches))
}

/// All the text, without its structure.
pub fn text(nodes: &[Node]) -> Cow<'_, str> {
    match nodes {
        [Node::Text(text)] => text.into(),
        [Node::Element(element)] => text(&element.children),
        _ => nodes.chunks(1).map(text).collect::<String>().into(),
    }
}
