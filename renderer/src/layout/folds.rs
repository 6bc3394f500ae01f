//! Puts a mark in place of each long run of nothing: breaks, spaces, rules, and empty blocks.

use std::collections::BTreeSet;
use std::mem;

use askback_renderer_common::blank::{self, Fold, MOST_LINES, MOST_WIDTH, Size, is_blank};

use crate::tree::{Element, Node};

/// The room that something blank takes up.
#[derive(Clone, Copy, Default)]
struct Room {
    lines: usize,
    width: usize,
}

impl Room {
    fn plus(self, other: Room) -> Room {
        Room { lines: self.lines + other.lines, width: self.width + other.width }
    }
}

/// `parent` is the name of the element that holds `nodes`.
pub fn apply(nodes: &mut Vec<Node>, parent: &'static str) {
    // Taking a cell out would move the others to the wrong column.
    if parent != "tr" && nodes.iter().any(may_be_folded) {
        let mut folder = Folder::new(parent);
        for node in mem::take(nodes) {
            folder.node(node);
        }
        folder.end_run();
        *nodes = folder.parent.children;
    }
    for element in nodes.iter_mut().filter_map(Node::element_mut) {
        // Blocks of code are folded as they are written, so that copying still gives all of them.
        if element.name != "pre" && !element.has_class("diff") {
            apply(&mut element.children, element.name);
        }
    }
}

/// The size of the run that `element` stands for, if it is a mark.
pub fn size(element: &Element) -> Option<Size> {
    for size in [Size::Lines, Size::Spaces] {
        let (name, _) = size(0).attribute();
        if let Some(count) = element.attribute(name) {
            return count.parse().ok().map(size);
        }
    }
    None
}

fn may_be_folded(node: &Node) -> bool {
    match node {
        Node::Text(text) => !blank::folds(text).is_empty(),
        Node::Element(element) => element_room(element).is_some() || empty_fence(element).is_some(),
    }
}

/// `None` if it shows anything.
fn room(node: &Node) -> Option<Room> {
    match node {
        Node::Text(text) if text.chars().all(is_blank) => {
            Some(Room { lines: text.matches('\n').count(), width: text.chars().count() })
        }
        Node::Text(_) => None,
        Node::Element(element) => element_room(element),
    }
}

fn element_room(element: &Element) -> Option<Room> {
    let room = content_room(element).or_else(|| empty_task_room(element))?;
    let has_label =
        element.attribute("value").is_some() || element.attribute("data-lang").is_some();
    if has_label || matches!(element.name, "img" | "input") || size(element).is_some() {
        return None;
    }
    Some(room)
}

fn total_room(nodes: &[Node]) -> Option<Room> {
    let mut total = Room::default();
    for node in nodes {
        total = total.plus(room(node)?);
    }
    Some(total)
}

fn content_room(element: &Element) -> Option<Room> {
    let Room { lines, width } = total_room(&element.children)?;
    Some(Room { lines: lines.max(element.is_line().into()), width })
}

/// A checkbox says nothing without its words. In a loose list it has a paragraph around it.
fn empty_task_room(item: &Element) -> Option<Room> {
    if item.name != "li" {
        return None;
    }
    let content = match &item.children[..] {
        [Node::Element(paragraph)] if paragraph.name == "p" => &paragraph.children,
        _ => &item.children,
    };
    let (first, rest) = content.split_first()?;
    if first.element()?.name != "input" {
        return None;
    }
    Some(total_room(rest)?.plus(Room { lines: 1, width: 0 }))
}

/// The language of a fence that has no code, and its room.
fn empty_fence(element: &Element) -> Option<(&str, Room)> {
    Some((element.attribute("data-lang")?, content_room(element)?))
}

struct Folder {
    parent: Element,
    /// The blank nodes since the last that showed anything.
    run: Vec<Node>,
    room: Room,
    /// Those of the empty fences so far. A language is a word, so each is shown once.
    languages: BTreeSet<String>,
}

impl Folder {
    fn new(parent: &'static str) -> Folder {
        let parent = Element::new(parent);
        Folder { parent, run: Vec::new(), room: Room::default(), languages: BTreeSet::new() }
    }

    fn node(&mut self, node: Node) {
        let mut room = room(&node);
        if let Some((language, fence_room)) = node.element().and_then(empty_fence)
            && !self.languages.insert(language.to_owned())
        {
            room = Some(fence_room);
        }
        match (room, node) {
            (Some(room), node) => {
                self.room = self.room.plus(room);
                self.run.push(node);
            }
            (None, Node::Text(text)) => self.text(&text),
            (None, element) => {
                self.end_run();
                self.parent.push(element);
            }
        }
    }

    /// Its blank ends join the runs around it.
    fn text(&mut self, text: &str) {
        let (leading, rest) = text.split_at(text.len() - text.trim_start_matches(is_blank).len());
        let (inside, trailing) = rest.split_at(rest.trim_end_matches(is_blank).len());
        self.node(Node::Text(leading.to_owned()));
        self.end_run();
        let mut written = 0;
        for Fold { range, size } in blank::folds(inside) {
            let before = &inside[written..range.start];
            self.parent.push_text(before.strip_suffix('\n').unwrap_or(before));
            self.mark(size);
            written = range.end;
        }
        self.parent.push_text(&inside[written..]);
        self.node(Node::Text(trailing.to_owned()));
    }

    fn end_run(&mut self) {
        let (run, Room { lines, width }) = (mem::take(&mut self.run), mem::take(&mut self.room));
        // The first break only ends a line.
        if lines > MOST_LINES + 1 {
            self.mark(Size::Lines(lines));
        } else if width > MOST_WIDTH {
            self.mark(Size::Spaces(width));
        } else {
            for node in run {
                self.parent.push(node);
            }
        }
    }

    fn mark(&mut self, size: Size) {
        let (name, count) = size.attribute();
        let wrap = |name, inner: Element| Element::new(name).with_children(vec![inner.into()]);
        let mark = Element::new("span").with(name, count.to_string());
        let mark = match self.parent.name {
            "ul" | "ol" => wrap("li", mark),
            "table" | "thead" | "tbody" | "tfoot" => wrap("tr", wrap("td", mark)),
            _ => mark,
        };
        self.parent.push(mark.into());
    }
}
