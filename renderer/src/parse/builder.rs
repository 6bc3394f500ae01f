//! The stack of open elements. Markdown always closes what it opens. An HTML tag may not be
//! closed, and then it goes back to being text.

use crate::link::{self, Target};
use crate::tag::{self, Tag};
use crate::tree::{Element, Lines, Node};

/// Tags nested deeper than this are text, so that nothing is indented out of sight.
const MAX_TAG_DEPTH: usize = 16;

pub struct Builder {
    root: Element,
    open: Vec<Open>,
    /// Where the block or tag that is being read lies.
    pub lines: Lines,
}

struct Open {
    element: Element,
    /// Where an `a` or an `img` leads.
    target: Option<Box<Target>>,
}

impl Builder {
    pub fn new() -> Self {
        Builder { root: Element::new("div"), open: Vec::new(), lines: [1, 1] }
    }

    pub fn finish(mut self) -> Vec<Node> {
        self.abandon_tags_above(0);
        self.root.trim_breaks();
        self.root.children
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// Forgets everything that was opened since the depth was `depth`.
    pub fn rewind(&mut self, depth: usize) {
        self.open.truncate(depth);
    }

    pub fn current(&mut self) -> &mut Element {
        self.open.last_mut().map_or(&mut self.root, |open| &mut open.element)
    }

    pub fn text(&mut self, text: &str) {
        self.current().push_text(text);
    }

    pub fn add(&mut self, node: impl Into<Node>) {
        self.current().push(node.into());
    }

    pub fn add_all(&mut self, nodes: Vec<Node>) {
        for node in nodes {
            self.add(node);
        }
    }

    pub fn open(&mut self, element: Element, target: Option<Target>) {
        self.open
            .push(Open { element: element.with_lines(self.lines), target: target.map(Box::new) });
    }

    /// Ends the innermost element, and leaves it to the caller to add.
    pub fn take(&mut self) -> Element {
        self.open.pop().map_or_else(|| Element::new("p"), |open| open.element)
    }

    /// Ends the innermost Markdown element.
    pub fn close(&mut self) {
        self.abandon_tags_above(self.first_open_tag());
        self.complete();
    }

    /// Handles `typed`, which is one HTML tag.
    pub fn tag(&mut self, tag: &Tag, typed: &str) {
        let value = |name| tag.attribute(name).map(|value| value.replace("&amp;", "&"));
        let target = |name| Some(Target::new(&value(name)?, &value("title").unwrap_or_default()));
        match tag.name {
            name if tag.closes => self.close_tag(name, typed),
            "br" => self.text("\n"),
            "img" => match target("src") {
                Some(target) => {
                    let alt = value("alt").map(Node::Text).into_iter().collect();
                    self.add_all(from_tag(link::image(target, alt)));
                }
                None => self.text(typed),
            },
            "a" if tag.attribute("href").is_none() => self.text(typed),
            name if self.depth() >= MAX_TAG_DEPTH || !self.may_hold(name) => self.text(typed),
            _ => self.open(element(tag, typed), target("href")),
        }
    }

    fn may_hold(&mut self, name: &str) -> bool {
        let parent = self.current();
        tag::parents(name)
            .is_none_or(|parents| parent.typed.is_some() && parents.contains(&parent.name))
    }

    fn close_tag(&mut self, name: &str, typed: &str) {
        let mut tags = self.first_open_tag()..self.open.len();
        let Some(index) = tags.rfind(|&index| self.open[index].element.name == name) else {
            if !self.close_around_paragraph(name, typed) {
                self.text(typed);
            }
            return;
        };
        self.abandon_tags_above(index + 1);
        let last_line = self.lines[1];
        let element = self.current();
        element.lines[1] = last_line;
        if let Some(tags) = &mut element.typed {
            typed.clone_into(&mut tags[1]);
        }
        if has_fitting_content(element) { self.complete() } else { self.abandon_tags_above(index) }
    }

    /// `</details>` often ends the last line of a paragraph rather than a line of its own.
    fn close_around_paragraph(&mut self, name: &str, typed: &str) -> bool {
        let [.., outer, inner] = &self.open[..] else { return false };
        let fits = inner.element.name == "p" && outer.element.name == name && name == "details";
        if fits {
            self.complete();
            self.close_tag(name, typed);
            self.open(Element::new("p"), None);
        }
        fits
    }

    /// Where the tags that are open inside the innermost Markdown element start.
    fn first_open_tag(&self) -> usize {
        self.open.iter().rposition(|open| open.element.typed.is_none()).map_or(0, |index| index + 1)
    }

    fn complete(&mut self) {
        let Some(Open { mut element, target }) = self.open.pop() else { return };
        element.trim_breaks();
        let nodes = match target {
            Some(target) if element.name == "img" => link::image(*target, element.children),
            Some(target) => link::link(*target, element.children),
            None if element.name == "p" && element.children.is_empty() => return,
            None => {
                // A browser ends a paragraph at the first block in it.
                if element.name == "p" && element.children.iter().any(Node::is_block) {
                    element.name = "div";
                }
                return self.add(element);
            }
        };
        self.add_all(if element.typed.is_some() { from_tag(nodes) } else { nodes });
    }

    fn abandon_tags_above(&mut self, depth: usize) {
        while self.open.len() > depth
            && let Some(open) = self.open.pop()
        {
            self.spell_out(open.element);
        }
    }

    /// Adds an element's tags as text, and those of the children that can't stand without it.
    fn spell_out(&mut self, element: Element) {
        let [opening, closing] = *element.typed.unwrap_or_default();
        self.text(&opening);
        for child in element.children {
            match child {
                Node::Element(part) if tag::parents(part.name).is_some() => self.spell_out(part),
                child => self.add(child),
            }
        }
        self.text(&closing);
    }
}

fn element(tag: &Tag, typed: &str) -> Element {
    let mut element = Element::new(tag.name);
    element.typed = Some(Box::new([typed.to_owned(), String::new()]));
    for &(name, value) in &tag.attributes {
        if matches!(name, "align" | "colspan" | "rowspan") {
            element = element.with(name, value.to_owned());
        }
    }
    element
}

/// Marks what an `<a>` or an `<img>` became as the message's own HTML, so that ammonia checks it.
fn from_tag(mut nodes: Vec<Node>) -> Vec<Node> {
    for element in nodes.iter_mut().filter_map(Node::element_mut) {
        element.typed.get_or_insert_default();
    }
    nodes
}

/// An empty `<b></b>` is being talked about, and text between the rows of a table would be moved.
fn has_fitting_content(element: &Element) -> bool {
    let is_blank = |node: &Node| matches!(node, Node::Text(text) if text.trim().is_empty());
    let is_part =
        |node: &Node| node.element().is_some_and(|child| tag::parents(child.name).is_some());
    let mut content = element.children.iter().filter(|node| !is_blank(node)).peekable();
    matches!(element.name, "td" | "th")
        || content.peek().is_some()
            && (!tag::holds_only_table_parts(element.name) || content.all(is_part))
}
